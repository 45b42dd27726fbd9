//! Reading, appending to and erasing from a project's streams.

use std::collections::BTreeMap;

use clausa_store::{Cursor, Event, Stream};
use sqlx::query;

use crate::Error;
use crate::connection::{BRIEF, Connection, LONG};

/// Taking a batch in holds the project's write lock, which a key press may be waiting for.
pub(crate) const BATCH_EVENTS: usize = 500;
const BATCH_BYTES: usize = 2 << 20;

/// Longer than any id of ours, and short enough for an index.
const LONGEST_ID: usize = 256;

/// What a row holds once its event has been erased.
const ERASED: &str = "null";

/// How far a stream has grown.
pub(crate) struct Head {
    pub place: i64,
    /// False if the row at our cursor is not the one that we read there.
    pub is_intact: bool,
}

/// Neighbouring rows of a stream.
pub(crate) struct Run<T> {
    pub last: Cursor,
    pub items: Vec<T>,
}

/// For the lead: every stream that has rows, by one step through the index for each, and the share
/// of everyone who was invited.
pub(crate) fn names(connection: &mut Connection) -> Result<Vec<Stream>, Error> {
    let names: Vec<(String,)> = connection.ask(
        "WITH RECURSIVE found AS (
             SELECT min(stream) AS stream FROM events
             UNION ALL
             SELECT (SELECT min(stream) FROM events WHERE stream > found.stream)
             FROM found WHERE stream IS NOT NULL)
         SELECT stream FROM found WHERE stream IS NOT NULL
         UNION SELECT 'to:' || person FROM members",
    )?;
    Ok(names.iter().filter_map(|(name,)| Stream::named(name)).collect())
}

/// In the order of `cursors`.
pub(crate) fn heads(
    connection: &mut Connection,
    cursors: &BTreeMap<Stream, Cursor>,
) -> Result<Vec<Head>, Error> {
    let heads = query(
        "SELECT coalesce((SELECT place FROM events WHERE stream = ours.stream
                          ORDER BY place DESC LIMIT 1), 0),
                ours.stamp = coalesce((SELECT stamp::text FROM events
                                       WHERE stream = ours.stream AND place = ours.place), '')
         FROM unnest($1::text[], $2::bigint[], $3::text[]) WITH ORDINALITY
              AS ours (stream, place, stamp, turn)
         ORDER BY turn",
    )
    .bind(cursors.keys().map(Stream::to_string).collect::<Vec<_>>())
    .bind(cursors.values().map(|cursor| cursor.place).collect::<Vec<_>>())
    .bind(cursors.values().map(|cursor| cursor.stamp.clone()).collect::<Vec<_>>());
    let heads = connection.rows(BRIEF, heads)?.into_iter();
    Ok(heads.map(|(place, is_intact)| Head { place, is_intact }).collect())
}

/// The next batch after a cursor, if there is one. A row that is no event is `None`, and one that
/// was erased is passed over.
pub(crate) fn read(
    connection: &mut Connection,
    stream: &Stream,
    after: &Cursor,
) -> Result<Option<Run<Option<Event>>>, Error> {
    // Row by row, so that the server unpacks no more large events than it sends.
    let batch = query(
        "WITH RECURSIVE batch (place, stamp, event, bytes_before) AS (
             SELECT $2::bigint, '', '', 0::bigint
             UNION ALL
             SELECT next.*, bytes_before + octet_length(batch.event)
             FROM batch, LATERAL (SELECT place, stamp::text, event::text FROM events
                                  WHERE stream = $1 AND place > batch.place
                                  ORDER BY place LIMIT 1) AS next
             WHERE batch.place < $2 + $3 AND bytes_before + octet_length(batch.event) < $4)
         SELECT place, stamp, event FROM batch WHERE place > $2 ORDER BY place",
    );
    let batch = batch
        .bind(stream.to_string())
        .bind(after.place)
        .bind(BATCH_EVENTS as i64)
        .bind(BATCH_BYTES as i64);
    let rows: Vec<(i64, String, String)> = connection.rows(LONG, batch)?;
    let standing = rows.iter().filter(|(.., json)| json != ERASED);
    let items = standing.map(|(.., json)| serde_json::from_str(json).ok()).collect();
    Ok(run(rows, items))
}

/// The events that give people their names, of those that the login can see.
pub(crate) fn namings(connection: &mut Connection) -> Result<Vec<Event>, Error> {
    let sql = "SELECT DISTINCT event::text FROM events
               WHERE stream NOT LIKE 'from:%' AND event ->> 'kind' IN ('person_added', 'person_renamed')";
    let rows: Vec<(String,)> = connection.rows(LONG, query(sql))?;
    Ok(rows.iter().filter_map(|(json,)| serde_json::from_str(json).ok()).collect())
}

/// Has the hub take no more events of these reviews, and erases those that it has, in every
/// stream. Returns how many.
pub(crate) fn erase(connection: &mut Connection, reviews: &[String]) -> Result<usize, Error> {
    connection.transaction(|connection| {
        let sql =
            "INSERT INTO erased SELECT unnest($1::text[]) ON CONFLICT DO NOTHING RETURNING true";
        let new: Vec<(bool,)> = connection.rows(LONG, query(sql).bind(reviews))?;
        // The search reads every row, so it is made only once for a review.
        if new.is_empty() {
            return Ok(0);
        }
        let sql = "UPDATE events SET event = 'null'
                   WHERE event ->> 'review' IN (SELECT review FROM erased) RETURNING true";
        Ok(connection.rows::<(bool,)>(LONG, query(sql))?.len())
    })
}

/// Erases the rows between two cursors that were still being committed when [`erase`] ran.
pub(crate) fn erase_latecomers(
    connection: &mut Connection,
    stream: &Stream,
    (after, last): (&Cursor, &Cursor),
) -> Result<usize, Error> {
    let update = query(
        "UPDATE events SET event = 'null'
         WHERE stream = $1 AND place > $2 AND place <= $3 AND is_erased(event) RETURNING true",
    );
    let update = update.bind(stream.to_string()).bind(after.place).bind(last.place);
    Ok(connection.rows::<(bool,)>(LONG, update)?.len())
}

/// Appends as many of `events` as make a batch, and removes them from it. Returns the ids of those
/// that were new to the stream and fit for it.
pub(crate) fn append(
    connection: &mut Connection,
    stream: &Stream,
    events: &mut Vec<Event>,
) -> Result<Option<Run<String>>, Error> {
    const UNIQUE_VIOLATION: &str = "23505";
    let mut bytes = 0;
    let fitting = events.iter().take_while(|event| {
        let has_room = bytes < BATCH_BYTES;
        bytes += event.body.len();
        has_room
    });
    let batch: Vec<_> = events.drain(..fitting.count()).filter(can_travel).collect();
    let json = serde_json::to_string(&batch).map_err(clausa_store::Error::from)?;
    let sender = if let Stream::From(person) = stream { Some(&person.0) } else { None };
    loop {
        // The policy would refuse the whole batch for one unfit event.
        let insert = query(
            "WITH added AS (
                 INSERT INTO events (stream, event)
                 SELECT $1, event FROM jsonb_array_elements($2::jsonb) AS event
                 WHERE $3::text IS NULL OR is_work_of(event, $3)
                 ON CONFLICT ((event ->> 'id'), stream) DO NOTHING
                 RETURNING place, stamp::text, event ->> 'id')
             SELECT * FROM added ORDER BY place",
        );
        match connection.rows(LONG, insert.bind(stream.to_string()).bind(&json).bind(sender)) {
            // Another of the writer's devices took the place first, and has committed.
            Err(error) if error.has_code(UNIQUE_VIOLATION) => {}
            outcome => {
                let rows: Vec<(i64, String, String)> = outcome?;
                let items = rows.iter().map(|(.., id)| id.clone()).collect();
                return Ok(run(rows, items));
            }
        }
    }
}

fn run<T>(mut rows: Vec<(i64, String, String)>, items: Vec<T>) -> Option<Run<T>> {
    rows.pop().map(|(place, stamp, _)| Run { last: Cursor { place, stamp }, items })
}

/// Clausa writes no event that PostgreSQL can't store, but an altered packet may have brought one.
fn can_travel(event: &Event) -> bool {
    let Event { id, kind, author, device, audience, review, body, .. } = event;
    let mut texts = [id, kind, &author.0, device, audience, body].into_iter().chain(review);
    id.len() <= LONGEST_ID && !texts.any(|text| text.contains('\0'))
}
