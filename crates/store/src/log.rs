//! The one write path: append events, and derive the tables in the same transaction.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, Instant};

use clausa_corpus::Scheme;
use rusqlite::{Connection, Transaction, TransactionBehavior};

use crate::erasure::Erasure;
use crate::event::{BODY_VERSION, Body, new_id, since_1970};
use crate::rows::{column, events_where, write_event};
use crate::{Actor, Audience, Error, Event, PersonId, Setup, derive, interrupt, search};

/// Long enough for a program that waits for the write lock to look again.
const TURN: Duration = Duration::from_millis(15);

/// Reviews' clocks are this far apart, so that no gap shows an annotator which came with gold.
const REVIEW_STRIDE: i64 = 1024;

/// The log, under the write lock.
pub(crate) struct Log<'a> {
    pub transaction: Transaction<'a>,
    pub path: &'a Path,
    /// The reviews whose derived rows are behind; `None` stands for the project itself.
    stale: BTreeSet<Option<String>>,
    /// The stale reviews that an import has added, each with all of its events.
    imported: BTreeMap<String, Vec<(Event, Body)>>,
    /// The id of the operation under way.
    pub operation: Option<String>,
    /// The highest clock in the log, once it has been asked for.
    newest: Option<i64>,
    has_inserted: bool,
    /// Work may have been set aside or restored, which changes the models that may be used.
    has_exclusions: bool,
    pub erasure: Erasure,
}

impl<'a> Log<'a> {
    pub fn begin(connection: &'a mut Connection, path: &'a Path) -> Result<Self, Error> {
        Ok(Self {
            path,
            // A transaction that began by reading could not wait for the write lock, only fail.
            transaction: connection.transaction_with_behavior(TransactionBehavior::Immediate)?,
            stale: BTreeSet::new(),
            imported: BTreeMap::new(),
            operation: None,
            newest: None,
            has_inserted: false,
            has_exclusions: false,
            erasure: Erasure::default(),
        })
    }

    /// Returns whether anything was erased.
    pub fn commit(self) -> Result<bool, Error> {
        if self.erasure.has_deleted {
            search::index_again(&self.transaction)?;
        }
        self.transaction.commit()?;
        Ok(self.erasure.has_deleted)
    }

    pub fn append(
        &mut self,
        actor: &Actor,
        audience: Audience,
        review: Option<&str>,
        body: &Body,
    ) -> Result<(), Error> {
        let event = self.next_event(actor, audience, review, body)?;
        self.insert(&event).map(drop)
    }

    /// Appends a review or a round. A new review's events are kept for its replay.
    pub fn append_imported(
        &mut self,
        actor: &Actor,
        audience: Audience,
        key: &str,
        body: Body,
    ) -> Result<(), Error> {
        let sql = "SELECT 1 FROM events WHERE review = ?";
        let earlier = match body {
            Body::ReviewAdded { .. } if !self.transaction.prepare_cached(sql)?.exists([key])? => {
                Some(Vec::new())
            }
            _ => self.imported.remove(key),
        };
        let event = self.next_event(actor, audience, Some(key), &body)?;
        if self.insert(&event)?
            && let Some(mut events) = earlier
        {
            events.push((event, body));
            self.imported.insert(key.to_owned(), events);
        }
        Ok(())
    }

    fn next_event(
        &mut self,
        actor: &Actor,
        audience: Audience,
        review: Option<&str>,
        body: &Body,
    ) -> Result<Event, Error> {
        let sql = "SELECT coalesce(max(clock), 0) FROM events";
        let newest = match self.newest {
            Some(newest) => newest,
            None => self.transaction.prepare_cached(sql)?.query_row([], |row| row.get(0))?,
        };
        self.newest = Some(newest);
        let stride = if matches!(body, Body::ReviewAdded { .. }) { REVIEW_STRIDE } else { 1 };
        let (kind, body) = body.encode()?;
        let (mut id, operation) = (new_id(), self.operation.as_deref().unwrap_or_default());
        id.replace_range(..operation.len(), operation);
        Ok(Event {
            id,
            kind,
            version: BODY_VERSION,
            clock: (newest / stride).saturating_add(1).saturating_mul(stride),
            author: actor.person.clone(),
            device: actor.device.clone(),
            time: since_1970().as_millis() as i64,
            audience: audience.to_string(),
            review: review.map(str::to_owned),
            body,
        })
    }

    /// Returns whether the event was new.
    pub fn insert(&mut self, event: &Event) -> Result<bool, Error> {
        interrupt::check()?;
        if self.erasure.covers(&self.transaction, event)? {
            return Ok(false);
        }
        let is_new = write_event(&self.transaction, event, None)?;
        if is_new {
            self.has_inserted = true;
            self.newest = self.newest.map(|newest| newest.max(event.clock));
            self.has_exclusions |=
                matches!(&*event.kind, "person_excluded" | "review_excluded" | "taken_back");
            self.stale.insert(event.review.clone());
            event.review.as_ref().and_then(|key| self.imported.remove(key));
        } else if events_where(&self.transaction, "id = ?", [&event.id])?.first() != Some(event) {
            return Err(Error::AlteredEvent(event.id.clone()));
        }
        Ok(is_new)
    }

    /// Brings the derived tables up to date, for a change that reads what it has written.
    pub fn derive(&mut self) -> Result<(), Error> {
        // The project comes first, so that reviews are checked against the newest scheme.
        if self.stale.remove(&None) {
            let state = derive::project(&self.transaction)?;
            self.stale.extend(derive::note_taken_back(&self.transaction, &state)?);
            self.erasure.carry_out(&self.transaction, &state)?;
        }
        let context = derive::Context::read(&self.transaction)?;
        for key in std::mem::take(&mut self.stale).into_iter().flatten() {
            // Taking back an import that was interrupted must go on.
            if self.has_inserted {
                interrupt::check()?;
            }
            match self.imported.remove(&key) {
                Some(events) => derive::imported_review(&self.transaction, &key, events, &context)?,
                None => derive::review(&self.transaction, &key, &context)?,
            }
        }
        if std::mem::take(&mut self.has_exclusions) {
            derive::mark_withdrawn(&self.transaction)?;
        }
        Ok(())
    }

    /// For events that were taken back.
    pub fn mark_stale(&mut self, reviews: Vec<Option<String>>) {
        self.stale.extend(reviews);
    }

    /// Has everything replayed, after events were written straight to the table.
    pub fn mark_all_stale(&mut self) -> Result<(), Error> {
        self.mark_stale(column(&self.transaction, "SELECT DISTINCT review FROM events", [])?);
        (self.newest, self.has_exclusions) = (None, true);
        Ok(())
    }

    /// Commits what has been written, gives other programs a turn, and takes the lock again.
    /// Returns how long the commit took.
    pub fn let_others_write(&mut self) -> Result<Duration, Error> {
        self.derive()?;
        let began = Instant::now();
        self.transaction.execute_batch("COMMIT")?;
        let took = began.elapsed();
        std::thread::sleep(TURN);
        self.transaction.execute_batch("BEGIN IMMEDIATE")?;
        (self.newest, self.erasure.has_none) = (None, false);
        Ok(took)
    }

    pub fn set_scheme(&mut self, actor: &Actor, scheme: &Scheme) -> Result<(), Error> {
        let replaces = derive::scheme(&self.transaction)?.map(Box::new);
        let body = Body::SchemeSet { scheme: scheme.clone(), replaces };
        self.append(actor, Audience::Everyone, None, &body)?;
        self.derive()
    }

    pub fn add_person(&mut self, actor: &Actor, name: &str) -> Result<PersonId, Error> {
        let setup = Setup::read(&self.transaction)?;
        let person = setup.id_of(name);
        if setup.person(&person).is_none() {
            let body = Body::PersonAdded { person: person.clone(), name: name.to_owned() };
            self.append(actor, Audience::Person(person.clone()), None, &body)?;
            self.derive()?;
        }
        Ok(person)
    }
}
