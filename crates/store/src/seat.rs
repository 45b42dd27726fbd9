//! Who annotates on a device, and where they left off. None of this is in the log.

use clausa_corpus::Span;
use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;
use ts_rs::TS;

use crate::{Error, PersonId, Project};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seat {
    pub person: PersonId,
    pub suggestions_on: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Bookmark {
    pub review: String,
    /// Find the clause by overlap: it may have been split or merged since.
    pub clause: Span,
}

impl Project {
    pub fn seat(&self, device: &str) -> Result<Option<Seat>, Error> {
        let sql = "SELECT person, suggestions FROM seats WHERE device = ?";
        let seat = |row: &rusqlite::Row<'_>| {
            Ok(Seat { person: PersonId(row.get(0)?), suggestions_on: row.get(1)? })
        };
        let seat = self.connection.query_row(sql, [device], seat).optional()?;
        // A packet knows whose it is, on any device.
        Ok(seat.or(self.setup()?.packet_owner.map(|person| Seat { person, suggestions_on: true })))
    }

    pub fn set_seat(&mut self, device: &str, seat: &Seat) -> Result<(), Error> {
        let values = params![device, seat.person.0, seat.suggestions_on];
        self.connection.execute("REPLACE INTO seats VALUES (?, ?, ?)", values)?;
        Ok(())
    }

    pub fn bookmark(&self, person: &PersonId) -> Result<Option<Bookmark>, Error> {
        let sql = "SELECT review, start, end FROM bookmarks JOIN reviews ON key = review WHERE person = ?";
        let place = self.connection.query_row(sql, [&person.0], |row| row.try_into()).optional()?;
        Ok(place.map(|(review, start, end): (String, u32, u32)| Bookmark {
            review,
            clause: Span::new(start as usize, end as usize),
        }))
    }

    pub fn set_bookmark(
        &mut self,
        person: &PersonId,
        review: &str,
        clause: Span,
    ) -> Result<(), Error> {
        write_bookmark(&self.connection, person, review, clause)
    }
}

pub(crate) fn write_bookmark(
    connection: &Connection,
    person: &PersonId,
    review: &str,
    clause: Span,
) -> Result<(), Error> {
    let [start, end] =
        [clause.start, clause.end].map(|offset| u32::try_from(offset).unwrap_or(u32::MAX));
    connection
        .prepare_cached("REPLACE INTO bookmarks VALUES (?, ?, ?, ?)")?
        .execute(params![person.0, review, start, end])?;
    Ok(())
}
