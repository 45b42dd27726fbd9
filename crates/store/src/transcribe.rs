//! Copies rows between files, for backups and repairs. No derived row is ever copied.

use rusqlite::types::Value;
use rusqlite::{Connection, Row, params, params_from_iter};

use crate::log::{EVENT_COLUMNS, Log, event_from};
use crate::{Error, Event};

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

impl Log<'_> {
    /// Has everything replayed, after events were written straight to the table.
    pub fn mark_all_stale(&mut self) -> Result<(), Error> {
        let reviews = self
            .transaction
            .prepare("SELECT DISTINCT review FROM events")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        self.mark_stale(reviews);
        self.has_exclusions = true;
        Ok(())
    }
}
