-- A backup holds the log and the little that a replay can't give back. It is written once, and
-- only ever read from end to end, so it has no index.

CREATE TABLE about (
    project TEXT NOT NULL, -- where the project file was
    project_id TEXT NOT NULL,
    annotator TEXT, -- the name of a packet's owner
    time INTEGER NOT NULL, -- milliseconds since 1970
    occasion TEXT NOT NULL,
    events INTEGER NOT NULL,
    reviews INTEGER NOT NULL,
    edits INTEGER NOT NULL,
    last_event TEXT NOT NULL,
    seal TEXT NOT NULL -- the sum of the events' digests
) STRICT;

CREATE TABLE events (
    serial INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    version INTEGER NOT NULL,
    clock INTEGER NOT NULL,
    author TEXT NOT NULL,
    device TEXT NOT NULL,
    time INTEGER NOT NULL,
    audience TEXT NOT NULL,
    review TEXT,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE unfinished_import (after INTEGER NOT NULL, last INTEGER NOT NULL) STRICT;
CREATE TABLE packet (owner TEXT NOT NULL) STRICT;
CREATE TABLE seats (device TEXT NOT NULL, person TEXT NOT NULL, suggestions INTEGER NOT NULL) STRICT;
CREATE TABLE bookmarks (
    person TEXT NOT NULL,
    review TEXT NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL
) STRICT;
