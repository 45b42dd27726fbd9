-- The keys of the reviews that the lead has erased. Every annotator's file learns them too.
CREATE TABLE erased (
    review text PRIMARY KEY
);
GRANT SELECT ON erased TO PUBLIC;

CREATE FUNCTION is_erased(event jsonb) RETURNS boolean LANGUAGE plpgsql
SET search_path FROM CURRENT AS $$
BEGIN
    RETURN EXISTS (SELECT FROM erased WHERE review = event ->> 'review');
END $$;

-- An event of an erased review gives way to JSON's null. Its row keeps its place and its stamp,
-- on which someone's cursor may rest. Nothing else is ever changed.
DROP TRIGGER events_never_change ON events;
CREATE TRIGGER events_never_go BEFORE DELETE OR TRUNCATE ON events
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER events_never_move BEFORE UPDATE OF stream, place, stamp ON events
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
FOR EACH ROW WHEN (NEW.event <> 'null' OR NOT is_erased(OLD.event))
EXECUTE FUNCTION refuse_change();

-- A file that has not heard of the erasure yet may still send such an event. Refusing it would
-- fail the rest of its batch, so it is passed over.
CREATE FUNCTION skip_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RETURN NULL;
END $$;
CREATE TRIGGER erased_events_stay_out BEFORE INSERT ON events
FOR EACH ROW WHEN (is_erased(NEW.event)) EXECUTE FUNCTION skip_row();
