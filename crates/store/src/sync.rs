//! What a hub is known to hold: which events still have to go there, and taking in what came.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rusqlite::{ErrorCode, OptionalExtension, TransactionBehavior, params};

use crate::event::Body;
use crate::packet::SHARE;
use crate::rows::{EVENT_COLUMNS, SETTLED, event_from, events_where};
use crate::{Audience, Error, Event, Merged, PersonId, Project, replay};

/// No label can be committed during a read, so a long log is searched a part at a time.
const SERIALS_A_READ: i64 = 20_000;

/// A run of events on a hub, with one writer. It only ever grows at its end.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stream {
    /// What the lead's file holds, for the lead alone.
    Lead,
    /// An annotator's share, as their packet would hold it.
    To(PersonId),
    /// An annotator's own work.
    From(PersonId),
}

impl Stream {
    pub fn named(name: &str) -> Option<Self> {
        match name.split_once(':') {
            Some(("to", person)) => Some(Self::To(PersonId(person.into()))),
            Some(("from", person)) => Some(Self::From(PersonId(person.into()))),
            _ => (name == "lead").then_some(Self::Lead),
        }
    }

    /// The annotator who writes it. Only their own work is taken from it.
    fn sender(&self) -> Option<&PersonId> {
        if let Self::From(person) = self { Some(person) } else { None }
    }
}

impl fmt::Display for Stream {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lead => out.write_str("lead"),
            Self::To(person) => write!(out, "to:{}", person.0),
            Self::From(person) => write!(out, "from:{}", person.0),
        }
    }
}

/// The last row of a stream that this file has dealt with. The default is before the first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub place: i64,
    /// The row's own random id. A hub that no longer has it there has lost part of the stream.
    pub stamp: String,
}

/// An event's place in the order in which this file got them. The default is before the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Serial(pub(crate) i64);

impl Serial {
    #[must_use]
    pub fn before(self) -> Self {
        Self(self.0 - 1)
    }
}

impl PersonId {
    /// As [`crate::Setup::id_of`], before there is a file: from the events that name people.
    pub fn among(mut events: Vec<Event>, name: &str) -> Self {
        events.sort_by(|a, b| (a.clock, &a.id).cmp(&(b.clock, &b.id)));
        let mut people = replay::project(&events).people.into_iter();
        let found = people.find(|(_, known)| known.to_lowercase() == name.trim().to_lowercase());
        found.map_or_else(|| Self::named(name), |(person, _)| person)
    }
}

/// What came of some events from a hub.
#[derive(Debug, Default)]
pub struct Received {
    /// `left_out` counts every event that was refused.
    pub merged: Merged,
    /// The ids of the others, new or not.
    pub held: Vec<String>,
}

impl Project {
    /// The newest event that is ready to be sent.
    pub fn newest_serial(&self) -> Result<Serial, Error> {
        Ok(Serial(self.connection.prepare_cached(SETTLED)?.query_row([], |row| row.get(0))?))
    }

    /// Everyone who has a share.
    pub fn sharers(&self) -> Result<Vec<PersonId>, Error> {
        let sql =
            "SELECT id FROM people WHERE EXISTS (SELECT 1 FROM assignments WHERE person = id)";
        let mut statement = self.connection.prepare_cached(sql)?;
        Ok(statement.query_map([], |row| row.get(0).map(PersonId))?.collect::<Result<_, _>>()?)
    }

    /// The events that belong in a stream and are not known to be on the hub, in the order in
    /// which they replay. It looks only at what the events since `after` may have changed.
    pub fn unsent(&self, stream: &Stream, after: Serial) -> Result<Vec<Serial>, Error> {
        let held = "SELECT 1 FROM hub_holdings WHERE event = events.id";
        let held_for_them = format!("{held} AND stream IN ('to:' || ?1, 'from:' || ?1)");
        let (settled, mut step) = (self.newest_serial()?.0, SERIALS_A_READ);
        let (person, condition) = match stream {
            Stream::Lead => {
                (None, format!("serial > ?3 AND NOT EXISTS ({held} AND stream NOT GLOB 'to:*')"))
            }
            Stream::To(person) if after == Serial(0) => (
                Some(person),
                format!("serial > ?3 AND ({SHARE}) AND NOT EXISTS ({held_for_them})"),
            ),
            Stream::To(_) if self.has_only_received(after)? => return Ok(Vec::new()),
            // An assignment brings a review's older events into the share.
            Stream::To(person) => {
                step = settled.max(1);
                let condition = format!(
                    "serial IN (SELECT serial FROM events WHERE serial > ?3 UNION ALL
                               SELECT serial FROM events
                               WHERE review IN (SELECT review FROM events NOT INDEXED WHERE serial > ?3))
                     AND ({SHARE}) AND NOT EXISTS ({held_for_them})"
                );
                (Some(person), condition)
            }
            // Anything else in a packet came from the lead's file, which sends it itself.
            Stream::From(person) => (
                Some(person),
                format!(
                    "serial > ?3 AND audience = ?2 AND author IN (?1, 'command-line', 'window')
                     AND NOT EXISTS ({held_for_them})"
                ),
            ),
        };
        let audience = person.map(|person| Audience::Person(person.clone()).to_string());
        let mut statement = self.connection.prepare_cached(&format!(
            "SELECT clock, id, serial FROM events NOT INDEXED WHERE {condition} AND serial <= ?4"
        ))?;
        let mut found: Vec<(i64, String, i64)> = Vec::new();
        for from in (after.0..settled).step_by(step as usize) {
            let values =
                params![person.map(|person| &person.0), audience, from, settled.min(from + step)];
            for row in statement.query_map(values, |row| row.try_into())? {
                found.push(row?);
            }
        }
        found.sort_unstable();
        let mut unsent: Vec<_> = found.into_iter().map(|(.., serial)| Serial(serial)).collect();
        if let Some(sender) = stream.sender() {
            let mut own = Vec::new();
            for serials in unsent.chunks(256) {
                let events = serials.iter().zip(self.events_at(serials)?);
                own.extend(events.filter(|(_, event)| event.is_work_of(sender)).map(|(at, _)| *at));
            }
            unsent = own;
        }
        Ok(unsent)
    }

    pub fn events_at(&self, serials: &[Serial]) -> Result<Vec<Event>, Error> {
        let snapshot = self.connection.unchecked_transaction()?;
        let sql = format!("SELECT {EVENT_COLUMNS} FROM events WHERE serial = ?");
        let mut statement = snapshot.prepare_cached(&sql)?;
        serials.iter().map(|serial| Ok(statement.query_row([serial.0], event_from)?)).collect()
    }

    /// Takes in some of a stream's events, as a merge would a packet's.
    ///
    /// A packet that can't be taken in is refused whole. A stream can't be sent again, so here
    /// only the events at fault are left out, and they hold up no others. Another project's stream
    /// is refused whole: it begins by naming its project, and no cursor of ours leads past that.
    pub fn receive(&mut self, stream: &Stream, mut events: Vec<Event>) -> Result<Received, Error> {
        let mut received = Received::default();
        let offered = events.len();
        events.retain(|event| stream.sender().is_none_or(|sender| event.is_work_of(sender)));
        if self.names_another_project(&events)? {
            return Err(Error::OtherProject(self.path.clone()));
        }
        self.receive_sound(&events, &mut received)?;
        received.merged.left_out = offered - received.held.len();
        Ok(received)
    }

    pub fn cursors(&self) -> Result<Vec<(Stream, Cursor)>, Error> {
        let mut statement = self.connection.prepare_cached("SELECT * FROM hub_cursors")?;
        let rows = statement.query_map([], |row| row.try_into())?;
        let rows: Vec<(String, i64, String)> = rows.collect::<Result<_, _>>()?;
        let cursor = |(name, place, stamp): (String, _, _)| {
            Some((Stream::named(&name)?, Cursor { place, stamp }))
        };
        Ok(rows.into_iter().filter_map(cursor).collect())
    }

    /// Moves a stream's cursor, and records the events that it passed. Does nothing if another
    /// program has moved it meanwhile.
    pub fn advance(
        &mut self,
        stream: &Stream,
        (from, to): (&Cursor, &Cursor),
        held: &[String],
    ) -> Result<(), Error> {
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let name = stream.to_string();
        let stamp: Option<String> = transaction
            .prepare_cached("SELECT stamp FROM hub_cursors WHERE stream = ?")?
            .query_row([&name], |row| row.get(0))
            .optional()?;
        if stamp.unwrap_or_default() == from.stamp {
            transaction
                .prepare_cached("REPLACE INTO hub_cursors VALUES (?, ?, ?)")?
                .execute(params![name, to.place, to.stamp])?;
            let mut hold =
                transaction.prepare_cached("INSERT OR IGNORE INTO hub_holdings VALUES (?, ?)")?;
            held.iter().try_for_each(|id| hold.execute([id, &name]).map(drop))?;
        }
        Ok(transaction.commit()?)
    }

    /// Forgets all that a stream was known to hold, so that it is read again and refilled.
    pub fn forget_stream(&mut self, stream: &Stream) -> Result<(), Error> {
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for table in ["hub_cursors", "hub_holdings"] {
            let sql = format!("DELETE FROM {table} WHERE stream = ?");
            transaction.execute(&sql, [stream.to_string()])?;
        }
        Ok(transaction.commit()?)
    }

    /// Whether every event since `after` is work that its annotator sent, which changes no share.
    fn has_only_received(&self, after: Serial) -> Result<bool, Error> {
        let sql = "SELECT 1 FROM events WHERE serial > ? AND NOT EXISTS
                   (SELECT 1 FROM hub_holdings WHERE event = events.id AND stream GLOB 'from:*')";
        Ok(!self.connection.prepare_cached(sql)?.exists([after.0])?)
    }

    /// Whether these events create a project other than the one that this file holds, or would hold.
    fn names_another_project(&self, events: &[Event]) -> Result<bool, Error> {
        let created = |events: &[Event]| -> Vec<String> {
            let creations = events.iter().filter(|event| event.kind == "project_created");
            let project = |event: &Event| match event.decode()? {
                Body::ProjectCreated { project } => Some(project),
                _ => None,
            };
            creations.filter_map(project).collect()
        };
        let theirs = created(events);
        let Some(first) = theirs.first() else { return Ok(false) };
        let creation = "review IS NULL AND kind = 'project_created'";
        let ours = created(&events_where(&self.connection, creation, [])?);
        Ok(theirs.iter().any(|project| project != ours.first().unwrap_or(first)))
    }

    /// Halves a batch that fails until the events at fault stand alone.
    fn receive_sound(&mut self, events: &[Event], received: &mut Received) -> Result<(), Error> {
        if events.is_empty() {
            return Ok(());
        }
        let take = || self.transact(|log| log.take_in(None, events.iter().cloned().map(Ok)));
        match catch_unwind(AssertUnwindSafe(take)) {
            Ok(Ok(merged)) => {
                received.merged.add(&merged);
                received.held.extend(events.iter().map(|event| event.id.clone()));
                Ok(())
            }
            Ok(Err(error)) if !is_fault_of_events(&error) => Err(error),
            // If an empty change fails too, this file is at fault.
            _ if events.len() == 1 => self.transact(|_| Ok(())),
            _ => {
                let (first, second) = events.split_at(events.len() / 2);
                self.receive_sound(first, received)?;
                self.receive_sound(second, received)
            }
        }
    }
}

/// As opposed to a fault of the disk or the file, which must stop the sync.
fn is_fault_of_events(error: &Error) -> bool {
    match error {
        Error::Sqlite(error) => error
            .sqlite_error_code()
            .is_none_or(|code| matches!(code, ErrorCode::ConstraintViolation | ErrorCode::TooBig)),
        Error::Interrupted => false,
        _ => true,
    }
}
