-- The log is the truth. Order is by (clock, id), never by arrival.
CREATE TABLE events (
    serial INTEGER PRIMARY KEY AUTOINCREMENT, -- the order of arrival in this file
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    version INTEGER NOT NULL,
    clock INTEGER NOT NULL,
    author TEXT NOT NULL,
    device TEXT NOT NULL,
    time INTEGER NOT NULL, -- milliseconds since 1970, by the author's computer
    audience TEXT NOT NULL,
    review TEXT, -- the key of the review that it is about; null for the project itself
    body TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_review ON events (review, clock, id);
CREATE INDEX events_by_author ON events (author, kind, clock, id);
CREATE INDEX events_by_clock ON events (clock);
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
BEGIN SELECT raise(ABORT, 'events never change'); END;

-- The events that a long import has saved so far: serials above `after`, up to `last`. They are
-- taken back unless it finishes.
CREATE TABLE unfinished_import (
    after INTEGER NOT NULL,
    last INTEGER NOT NULL
) STRICT;
CREATE TRIGGER events_never_leave BEFORE DELETE ON events
WHEN NOT EXISTS (SELECT 1 FROM unfinished_import WHERE old.serial > after AND old.serial <= last)
BEGIN SELECT raise(ABORT, 'events are never deleted'); END;

-- Derived from the log, in the transaction that appends to it.

CREATE TABLE project (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    excluded INTEGER NOT NULL
) STRICT;

CREATE TABLE reviews (
    row INTEGER PRIMARY KEY, -- ties the row to the search index, and means nothing else
    key TEXT NOT NULL UNIQUE,
    id TEXT NOT NULL,
    position TEXT NOT NULL UNIQUE, -- sorts as the (clock, id) of the event that added it
    excluded INTEGER NOT NULL,
    checks TEXT NOT NULL, -- the people to whom it is a hidden check
    clause_count INTEGER NOT NULL,
    clauses TEXT NOT NULL,
    meta TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX reviews_by_id ON reviews (id);
CREATE INDEX reviews_in_order ON reviews (position, key, excluded);

CREATE VIRTUAL TABLE review_search USING fts5 (
    text, id, content = 'reviews', content_rowid = 'row', tokenize = 'unicode61 remove_diacritics 2'
);

CREATE TABLE rounds (
    id TEXT PRIMARY KEY,
    review TEXT NOT NULL REFERENCES reviews (key) DEFERRABLE INITIALLY DEFERRED,
    person TEXT NOT NULL,
    kind TEXT NOT NULL,
    number INTEGER NOT NULL,
    is_last INTEGER NOT NULL, -- of this person's rounds of this kind
    status TEXT NOT NULL,
    clause_count INTEGER NOT NULL,
    labelled INTEGER NOT NULL,
    flagged INTEGER NOT NULL,
    breached INTEGER NOT NULL,
    state TEXT NOT NULL
) STRICT;
CREATE INDEX rounds_by_review ON rounds (review, person, kind, number);
CREATE INDEX last_rounds ON rounds (person, review, status, flagged, breached)
WHERE is_last AND kind = 'annotation';

CREATE TABLE assignments (
    person TEXT NOT NULL,
    review TEXT NOT NULL REFERENCES reviews (key),
    active INTEGER NOT NULL,
    round INTEGER NOT NULL,
    practice INTEGER NOT NULL,
    was_shared INTEGER NOT NULL, -- it was shared out, and not only returned for another round
    state TEXT NOT NULL,
    PRIMARY KEY (person, review)
) STRICT, WITHOUT ROWID;
CREATE INDEX assignments_by_review ON assignments (review);

CREATE TABLE undone (
    action TEXT PRIMARY KEY REFERENCES events (id),
    review TEXT NOT NULL,
    author TEXT NOT NULL,
    clock INTEGER NOT NULL -- of the undo
) STRICT;
CREATE INDEX undone_by_review ON undone (review);
CREATE INDEX undone_by_author ON undone (author, clock);

-- Outside the log: no person's decision is here.

-- One row in a packet, and none in a lead's file.
CREATE TABLE packet (
    owner TEXT NOT NULL
) STRICT;

CREATE TABLE models (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    part TEXT NOT NULL,
    card TEXT NOT NULL,
    weights BLOB NOT NULL
) STRICT;

-- Whose labels a model learned, for which texts.
CREATE TABLE model_lessons (
    model TEXT NOT NULL REFERENCES models (id) ON DELETE CASCADE,
    text_hash INTEGER NOT NULL,
    teacher TEXT NOT NULL, -- a person's id, or 'gold'
    PRIMARY KEY (model, text_hash, teacher)
) STRICT, WITHOUT ROWID;

-- Who annotates on each device, and where they are.
CREATE TABLE seats (
    device TEXT PRIMARY KEY,
    person TEXT NOT NULL,
    suggestions INTEGER NOT NULL DEFAULT 1
) STRICT;

CREATE TABLE bookmarks (
    person TEXT PRIMARY KEY,
    review TEXT NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL
) STRICT;

-- How far each of a hub's streams has been read, and the events that were in it.
CREATE TABLE hub_cursors (
    stream TEXT PRIMARY KEY,
    place INTEGER NOT NULL,
    stamp TEXT NOT NULL
) STRICT;

CREATE TABLE hub_holdings (
    event TEXT NOT NULL,
    stream TEXT NOT NULL,
    PRIMARY KEY (event, stream)
) STRICT, WITHOUT ROWID;
