-- One project's schema. Its owner is the lead, and the search path names it.

CREATE TABLE migrations (
    version integer PRIMARY KEY
);

-- The login of each invited annotator.
CREATE TABLE members (
    person text PRIMARY KEY,
    name text NOT NULL,
    login text NOT NULL UNIQUE,
    revoked boolean NOT NULL DEFAULT false
);

-- The events, in streams that each have one writer:
--   lead          what the lead's file holds, for the lead alone
--   to:PERSON     the annotator's share, as their packet would hold it
--   from:PERSON   the annotator's own work
--
-- A review that is assigned late is appended to the annotator's stream then, so no row ever
-- becomes visible behind a reader's cursor.
--
-- An event is one jsonb value on purpose. PostgreSQL may test a plain column before it applies
-- a policy, and EXPLAIN ANALYZE then tells whether a hidden row matched. It never does so with
-- jsonb's operators.
CREATE TABLE events (
    stream text NOT NULL,
    place bigint NOT NULL,
    -- Tells this row from one that took its place after the database was restored.
    stamp uuid NOT NULL DEFAULT gen_random_uuid(),
    event jsonb NOT NULL,
    PRIMARY KEY (stream, place)
);
ALTER TABLE events ALTER event SET STATISTICS 0;
-- An id is unique only within a stream, so nobody can take one from somebody else.
CREATE UNIQUE INDEX events_once_a_stream ON events ((event ->> 'id'), stream);

-- Numbers from a sequence can commit out of order, and a reader's cursor would pass over the late
-- one. This place can be taken only by a writer who sees the one before it, and a rival for it
-- waits on the primary key. So each stream commits in order, and holds up no other.
CREATE FUNCTION take_next_place() RETURNS trigger LANGUAGE plpgsql
SET search_path FROM CURRENT SET enable_seqscan = off SET enable_sort = off AS $$
BEGIN
    NEW.place := 1 + coalesce(
        (SELECT place FROM events WHERE stream = NEW.stream ORDER BY place DESC LIMIT 1), 0);
    RETURN NEW;
END $$;
CREATE TRIGGER take_next_place BEFORE INSERT ON events
FOR EACH ROW EXECUTE FUNCTION take_next_place();

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'events are never changed or deleted' USING ERRCODE = 'insufficient_privilege';
END $$;
CREATE TRIGGER events_never_change BEFORE UPDATE OR DELETE OR TRUNCATE ON events
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- Whether an event is well formed, and a decision on a round of the person's own. Whoever takes
-- it in checks that again, as for a packet. A new kind for annotators needs a migration.
CREATE FUNCTION is_work_of(event jsonb, person text) RETURNS boolean LANGUAGE plpgsql
SET search_path FROM CURRENT AS $$
DECLARE
    kind text := event ->> 'kind';
    body jsonb;
BEGIN
    -- A note may hold a NUL, which jsonb can't.
    body := replace(event ->> 'body', '\u0000', '\u0020')::jsonb;
    RETURN coalesce(
        event - '{id,kind,version,clock,author,device,time,audience,review,body}'::text[] = '{}'
        AND event @@ '$.id.type() == "string" && $.device.type() == "string"
            && $.kind.type() == "string" && $.author.type() == "string"
            && $.body.type() == "string" && $.version.type() == "number"
            && $.clock.type() == "number" && $.time.type() == "number"'
        AND event ->> 'review' ~ '^[0-9a-f]{24}$' AND jsonb_typeof(event -> 'review') = 'string'
        AND jsonb_typeof(body) = 'object'
        -- The conversion also refuses broken UTF-8, which an SQL_ASCII database would keep.
        AND length(convert_to(event::text, 'UTF8')) <= 16 * 1024 * 1024
        AND event ->> 'id' ~ '^[0-9a-f]{32}$'
        AND event ->> 'version' ~ '^[0-9]{1,9}$'
        AND event ->> 'time' ~ '^[0-9]{1,18}$'
        AND event ->> 'clock' ~ '^[0-9]{1,18}$'
        -- Everyone's clock follows the highest. Under a fixed limit, one event could use it up.
        AND (event ->> 'clock')::bigint <= extract(epoch FROM clock_timestamp()) * 1000000
        AND event ->> 'audience' = 'person:' || person
        AND (event ->> 'author' = person
            OR kind = 'round_imported' AND event ->> 'author' IN ('command-line', 'window'))
        AND CASE WHEN kind IN ('round_edited', 'round_imported')
            THEN body #>> '{round,person}' = person AND body #>> '{round,kind}' = 'annotation'
            ELSE kind IN ('undone', 'redone')
        END,
        false);
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
    RETURN false;
END $$;

-- The policies bind everyone but the owner. An invitation grants SELECT, and INSERT on the
-- columns `stream` and `event`.
ALTER TABLE migrations ENABLE ROW LEVEL SECURITY;
CREATE POLICY anyone_reads ON migrations FOR SELECT USING (true);

ALTER TABLE members ENABLE ROW LEVEL SECURITY;
CREATE POLICY reads_own_row ON members FOR SELECT USING (login = current_user);

ALTER TABLE events ENABLE ROW LEVEL SECURITY;
CREATE POLICY reads_own_streams ON events FOR SELECT USING (
    stream = ANY (ARRAY(
        SELECT unnest(ARRAY['to:' || person, 'from:' || person])
        FROM members WHERE login = current_user AND NOT revoked))
);
CREATE POLICY writes_own_work ON events FOR INSERT WITH CHECK (
    stream = (SELECT 'from:' || person FROM members WHERE login = current_user AND NOT revoked)
    AND is_work_of(event, substr(stream, length('from:') + 1))
);
