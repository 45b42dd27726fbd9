-- Opening a file of version 1 runs this, and then derives every table from the log again.

-- An operation is an import or an assignment. The ids of its events all begin with its own id.
CREATE TABLE taken_back (
    operation TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;
ALTER TABLE unfinished_import ADD COLUMN operation TEXT NOT NULL DEFAULT '';

-- Only operations that were taken back have named them.
ALTER TABLE people ADD COLUMN taken_back INTEGER NOT NULL DEFAULT 0;

-- It is finished, or was before it was changed or skipped.
ALTER TABLE rounds ADD COLUMN handed_in INTEGER NOT NULL DEFAULT 0;

CREATE TABLE erased_texts (
    text_hash INTEGER PRIMARY KEY
) STRICT;

-- The reviews that an erasure names, and any other that was met with one of its texts.
CREATE TABLE erased_reviews (
    key TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

DROP TRIGGER events_never_leave;
CREATE TRIGGER events_never_leave BEFORE DELETE ON events
WHEN NOT EXISTS (SELECT 1 FROM unfinished_import WHERE old.serial > after AND old.serial <= last)
 AND NOT EXISTS (SELECT 1 FROM erased_reviews WHERE key = old.review)
BEGIN SELECT raise(ABORT, 'events are never deleted'); END;

-- `seen` is the serial of the newest event that its training could read. A model is withdrawn while
-- something that it learned has been set aside since.
ALTER TABLE models ADD COLUMN seen INTEGER NOT NULL DEFAULT 0;
ALTER TABLE models ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;

-- It is given words that are already folded and set apart by spaces.
DROP TABLE review_search;
CREATE VIRTUAL TABLE review_search USING fts5 (
    words, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '$%&+<=>^`|~#@'"
);
