//! Reads and writes the rows that are not derived: the events, and the few tables beside them.

use rusqlite::types::{FromSql, Value};
use rusqlite::{Connection, OptionalExtension, Params, Row, params, params_from_iter};

use crate::{Error, Event, PersonId};

pub(crate) const EVENT_COLUMNS: &str =
    "id, kind, version, clock, author, device, time, audience, review, body";

/// Picks the events of the operation `?1`. Ids are hexadecimal, so all of them sort before "g".
pub(crate) const EVENTS_OF: &str = "id > ?1 AND id < ?1 || 'g'";

/// Picks the events that are not part of an import which has yet to finish.
pub(crate) const IS_FINISHED: &str =
    "NOT EXISTS (SELECT 1 FROM unfinished_import WHERE serial > after AND serial <= last)";

/// What a long import has saved so far may yet be taken back, so it and all after it wait.
pub(crate) const SETTLED: &str = "SELECT coalesce((SELECT min(after) FROM unfinished_import),
                                       (SELECT max(serial) FROM events), 0)";

/// A table outside the log, with its columns.
pub(crate) type Table = (&'static str, &'static str);

pub(crate) const PACKET: Table = ("packet", "owner");
pub(crate) const SEATS: Table = ("seats", "device, person, suggestions");
pub(crate) const BOOKMARKS: Table = ("bookmarks", "person, review, start, end");
pub(crate) const UNFINISHED_IMPORT: Table = ("unfinished_import", "after, last");

/// An event, and its place in its file's order of arrival.
pub(crate) struct Entry {
    pub serial: i64,
    pub event: Event,
}

impl Entry {
    pub fn query(condition: &str) -> String {
        format!("SELECT {EVENT_COLUMNS}, serial FROM events WHERE {condition} ORDER BY serial")
    }

    pub fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self { serial: row.get("serial")?, event: event_from(row)? })
    }

    pub fn write(&self, to: &Connection) -> Result<bool, Error> {
        write_event(to, &self.event, Some(self.serial))
    }
}

/// The first column of each row that a query finds.
pub(crate) fn column<T: FromSql, C: FromIterator<T>>(
    connection: &Connection,
    sql: &str,
    values: impl Params,
) -> Result<C, Error> {
    let mut statement = connection.prepare_cached(sql)?;
    Ok(statement.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// The events that meet an SQL condition, in the order in which they replay.
pub(crate) fn events_where(
    connection: &Connection,
    condition: &str,
    values: impl Params,
) -> Result<Vec<Event>, Error> {
    let sql = format!("SELECT {EVENT_COLUMNS} FROM events WHERE {condition} ORDER BY clock, id");
    Ok(connection.prepare_cached(&sql)?.query_map(values, event_from)?.collect::<Result<_, _>>()?)
}

pub(crate) fn event_from(row: &Row<'_>) -> rusqlite::Result<Event> {
    Ok(Event {
        id: row.get(0)?,
        kind: row.get(1)?,
        version: row.get(2)?,
        clock: row.get(3)?,
        author: PersonId(row.get(4)?),
        device: row.get(5)?,
        time: row.get(6)?,
        audience: row.get(7)?,
        review: row.get(8)?,
        body: row.get(9)?,
    })
}

pub(crate) fn last_serial(connection: &Connection) -> Result<i64, Error> {
    Ok(connection.query_row("SELECT coalesce(max(serial), 0) FROM events", [], |row| row.get(0))?)
}

/// Whose packet the file is; `None` for a lead's file.
pub(crate) fn packet_owner(connection: &Connection) -> Result<Option<PersonId>, Error> {
    let mut statement = connection.prepare_cached("SELECT owner FROM packet")?;
    Ok(statement.query_row([], |row| row.get(0).map(PersonId)).optional()?)
}

/// Returns whether the event was new. With no `serial`, it comes last.
pub(crate) fn write_event(
    to: &Connection,
    event: &Event,
    serial: Option<i64>,
) -> Result<bool, Error> {
    let Event { id, kind, version, clock, author, device, time, audience, review, body } = event;
    let sql = format!(
        "INSERT INTO events ({EVENT_COLUMNS}, serial) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO NOTHING"
    );
    let values =
        params![id, kind, version, clock, author.0, device, time, audience, review, body, serial];
    Ok(to.prepare_cached(&sql)?.execute(values)? == 1)
}

pub(crate) fn copy_table(
    from: &Connection,
    to: &Connection,
    (table, columns): Table,
) -> Result<(), Error> {
    let mut select = from.prepare(&format!("SELECT {columns} FROM {table}"))?;
    let width = select.column_count();
    let places = vec!["?"; width].join(", ");
    let mut insert = to.prepare(&format!("INSERT INTO {table} ({columns}) VALUES ({places})"))?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let values: Vec<Value> = (0..width).map(|i| row.get(i)).collect::<Result<_, _>>()?;
        insert.execute(params_from_iter(values))?;
    }
    Ok(())
}
