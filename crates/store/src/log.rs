//! The one write path: append events, and derive the tables in the same transaction.

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use clausa_corpus::Scheme;
use rusqlite::{Connection, Params, Row, Transaction, TransactionBehavior};

use crate::event::{BODY_VERSION, Body, new_id};
use crate::file::check_length;
use crate::transcribe::write_event;
use crate::{Actor, Audience, Error, Event, PersonId, Project, Viewer, derive};

pub(crate) const EVENT_COLUMNS: &str =
    "id, kind, version, clock, author, device, time, audience, review, body";

/// Long enough for a program that waits for the write lock to look again.
const TURN: Duration = Duration::from_millis(15);

/// Reviews' clocks are this far apart, so that no gap shows an annotator which came with gold.
const REVIEW_STRIDE: i64 = 1024;

/// The log, under the write lock.
pub(crate) struct Log<'a> {
    pub transaction: Transaction<'a>,
    /// The reviews whose derived rows are behind; `None` stands for the project itself.
    stale: BTreeSet<Option<String>>,
}

impl Project {
    /// Runs `change` and commits it with all that derives from it, or on an error does nothing.
    pub(crate) fn transact<T, E: From<Error>>(
        &mut self,
        change: impl FnOnce(&mut Log<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        // A transaction that began by reading could not wait for the write lock, only fail.
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate);
        let mut log =
            Log { transaction: transaction.map_err(Error::from)?, stale: BTreeSet::new() };
        check_length(&log.transaction, &self.path)?;
        let outcome = change(&mut log)?;
        log.derive()?;
        log.transaction.commit().map_err(Error::from)?;
        Ok(outcome)
    }

    /// Adds another copy's events, in any order. Returns how many were new.
    pub fn absorb(&mut self, events: impl IntoIterator<Item = Event>) -> Result<usize, Error> {
        self.transact(|log| {
            events.into_iter().map(|event| Ok(usize::from(log.insert(&event)?))).sum()
        })
    }

    /// The events that `viewer` may see, in order.
    pub fn events(&self, viewer: &Viewer) -> Result<Vec<Event>, Error> {
        match viewer {
            Viewer::Lead => events_where(&self.connection, "true", []),
            Viewer::Annotator(person) => {
                let audiences =
                    [Audience::Everyone, Audience::Review, Audience::Person(person.clone())];
                events_where(
                    &self.connection,
                    "audience IN (?, ?, ?)",
                    audiences.map(|a| a.to_string()),
                )
            }
        }
    }

    /// Makes a person known to the project, unless they are.
    pub fn add_person(&mut self, actor: &Actor, name: &str) -> Result<PersonId, Error> {
        self.transact(|log| log.add_person(actor, name))
    }
}

impl Log<'_> {
    pub fn append(
        &mut self,
        actor: &Actor,
        audience: Audience,
        review: Option<&str>,
        body: &Body,
    ) -> Result<(), Error> {
        let newest: Option<i64> = self
            .transaction
            .prepare_cached("SELECT max(clock) FROM events")?
            .query_row([], |row| row.get(0))?;
        let stride = if matches!(body, Body::ReviewAdded { .. }) { REVIEW_STRIDE } else { 1 };
        let (kind, body) = body.encode()?;
        self.insert(&Event {
            id: new_id(),
            kind,
            version: BODY_VERSION,
            clock: (newest.unwrap_or(0) / stride).saturating_add(1).saturating_mul(stride),
            author: actor.person.clone(),
            device: actor.device.clone(),
            time: since_1970().as_millis() as i64,
            audience: audience.to_string(),
            review: review.map(str::to_owned),
            body,
        })?;
        Ok(())
    }

    /// Returns whether the event was new.
    pub fn insert(&mut self, event: &Event) -> Result<bool, Error> {
        let is_new = write_event(&self.transaction, event, None)?;
        if is_new {
            self.stale.insert(event.review.clone());
        } else if events_where(&self.transaction, "id = ?", [&event.id])?.first() != Some(event) {
            return Err(Error::AlteredEvent(event.id.clone()));
        }
        Ok(is_new)
    }

    /// Brings the derived tables up to date, for a change that reads what it has written.
    pub fn derive(&mut self) -> Result<(), Error> {
        // `None` sorts first, so reviews are checked against the newest scheme.
        let mut stale = std::mem::take(&mut self.stale).into_iter().peekable();
        if stale.next_if(Option::is_none).is_some() {
            derive::project(&self.transaction)?;
        }
        let scheme = derive::scheme(&self.transaction)?;
        stale.flatten().try_for_each(|key| derive::review(&self.transaction, &key, scheme.as_ref()))
    }

    /// For events that were taken back.
    pub fn mark_stale(&mut self, reviews: Vec<Option<String>>) {
        self.stale.extend(reviews);
    }

    /// Commits what has been written, gives other programs a turn, and takes the lock again.
    pub fn let_others_write(&mut self) -> Result<(), Error> {
        self.derive()?;
        self.transaction.execute_batch("COMMIT")?;
        std::thread::sleep(TURN);
        Ok(self.transaction.execute_batch("BEGIN IMMEDIATE")?)
    }

    pub fn set_scheme(&mut self, actor: &Actor, scheme: &Scheme) -> Result<(), Error> {
        let replaces = derive::scheme(&self.transaction)?.map(Box::new);
        let body = Body::SchemeSet { scheme: scheme.clone(), replaces };
        self.append(actor, Audience::Everyone, None, &body)?;
        self.derive()
    }

    pub fn add_person(&mut self, actor: &Actor, name: &str) -> Result<PersonId, Error> {
        let person = PersonId::named(name);
        let known = self
            .transaction
            .prepare_cached("SELECT 1 FROM people WHERE id = ?")?
            .exists([&person.0])?;
        if !known {
            let body = Body::PersonAdded { person: person.clone(), name: name.to_owned() };
            self.append(actor, Audience::Person(person.clone()), None, &body)?;
            self.derive()?;
        }
        Ok(person)
    }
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

pub(crate) fn since_1970() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}
