//! Takes in the events of a packet, another copy or a hub, and says what they brought.

use std::collections::BTreeSet;
use std::path::Path;

use clausa_corpus::AnnotationKind;
use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

use crate::event::{Body, since_1970};
use crate::log::Log;
use crate::replay::ProjectState;
use crate::rows::{EVENT_COLUMNS, IS_FINISHED, event_from, events_where, packet_owner};
use crate::sender::{has_always_had_key, sender};
use crate::{Audience, Error, Event, PersonId, Project, Setup, Viewer, read, replay};

/// What a merge brought.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Merged {
    /// Whose packet it was; `None` for another copy of the lead's file.
    pub annotator: Option<String>,
    /// New events. 0 for a packet that was merged before, or is older than one that was.
    pub events: usize,
    pub new_reviews: usize,
    /// Reviews that went, since the other file had erased them.
    pub erased_reviews: usize,
    /// Reviews that any new event is about.
    pub changed_reviews: usize,
    /// Rounds that were not finished before.
    pub finished_rounds: usize,
    pub new_flags: usize,
    pub new_guidelines: usize,
    /// Changed reviews with a round that two copies edited apart.
    pub conflicts: usize,
    /// Events in a packet that were not its annotator's own work.
    pub left_out: usize,
    /// Events were left out of a file that names no annotator. Two copies of the lead's file that
    /// parted under format version 1 can't always be told from a packet.
    pub may_be_copy: bool,
}

impl Project {
    /// Takes the events of a packet or of another copy, which is left as it is.
    pub fn merge(&mut self, path: &Path) -> Result<Merged, Error> {
        self.merge_as(path, false)
    }

    /// The annotator, with their name, if the file is a packet of this project.
    pub fn owner_of_packet(&self, path: &Path) -> Option<(PersonId, String)> {
        let (other, ours) = (Project::open_as_it_is(path).ok()?, self.setup().ok()?);
        let owner = packet_owner(&other.connection).ok()??;
        let events = events_where(&other.connection, "review IS NULL", []).ok()?;
        let mut theirs = replay::project(&events);
        theirs.id.filter(|id| *id == ours.project)?;
        let name = ours.person(&owner).map(|person| person.name.clone());
        name.or(theirs.people.remove(&owner)).map(|name| (owner, name))
    }

    /// With `is_own_copy`, a file that names no annotator is taken whole.
    pub fn merge_as(&mut self, path: &Path, is_own_copy: bool) -> Result<Merged, Error> {
        let (other, theirs, claimed) = open_to_merge(path)?;
        self.transact(|log| {
            let ours = Setup::read(&log.transaction)?;
            if Some(&ours.project) != theirs.id.as_ref() {
                return Err(Error::OtherProject(path.to_owned()));
            }
            // The lead takes from a packet only what its annotator may write.
            let sender = match &ours.packet_owner {
                None if is_own_copy && claimed.is_none() => None,
                None => sender(&log.transaction, &other.connection, claimed.as_ref(), path)?,
                Some(owner) if claimed.as_ref() == Some(owner) => None,
                Some(_) => return Err(Error::OtherPacket(path.to_owned())),
            };
            let sql = format!("SELECT {EVENT_COLUMNS} FROM events WHERE {IS_FINISHED}");
            let mut statement = other.connection.prepare(&sql)?;
            let mut merged = log.take_in(sender.as_ref(), statement.query_map([], event_from)?)?;
            merged.may_be_copy =
                claimed.is_none() && merged.left_out > 0 && !has_always_had_key(&log.transaction)?;
            merged.annotator = sender.or(claimed).map(|id| {
                let known = ours.person(&id).map(|person| &person.name);
                known.or(theirs.people.get(&id)).cloned().unwrap_or(id.0)
            });
            merged.new_guidelines =
                Setup::read(&log.transaction)?.guidelines.len() - ours.guidelines.len();
            Ok(merged)
        })
    }
}

/// Finds damage before the merge begins, when it is still clear which of the two files has it.
/// The file may be of an older version, so only its log and the owner that it names are read.
fn open_to_merge(path: &Path) -> Result<(Project, ProjectState, Option<PersonId>), Error> {
    let open = || {
        let other = Project::open_as_it_is(path)?;
        let verdict: String =
            other.connection.query_row("PRAGMA quick_check(events)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Error::Damaged("part of its log can't be read".into()));
        }
        let state = replay::project(&events_where(&other.connection, "review IS NULL", [])?);
        let owner = packet_owner(&other.connection)?;
        Ok((other, state, owner))
    };
    open().map_err(|cause| match cause {
        Error::Sqlite(_) | Error::Damaged(_) => {
            Error::NotMerged { path: path.to_owned(), cause: Box::new(cause) }
        }
        named => named,
    })
}

impl Log<'_> {
    /// Adds events from a packet or a hub. From a `sender`, it takes only their own work.
    pub(crate) fn take_in(
        &mut self,
        sender: Option<&PersonId>,
        events: impl IntoIterator<Item = rusqlite::Result<Event>>,
    ) -> Result<Merged, Error> {
        let (mut merged, mut changed) = (Merged::default(), BTreeSet::new());
        let highest_clock = highest_clock();
        for event in events {
            let event = event?;
            if self.erasure.covers(&self.transaction, &event)? {
                continue;
            } else if sender
                .is_some_and(|sender| !event.is_work_of(sender) || event.clock > highest_clock)
            {
                merged.left_out +=
                    usize::from(events_where(&self.transaction, "id = ?", [&event.id])?.is_empty());
            } else if self.insert(&event)? {
                merged.events += 1;
                changed.extend(event.review);
            }
        }
        // The tables are as they were until they are derived.
        let before = Tally::read(&self.transaction, changed.iter())?;
        self.derive()?;
        merged.erased_reviews = std::mem::take(&mut self.erasure.reviews);
        merged.describe(&self.transaction, &before, &changed)?;
        Ok(merged)
    }
}

/// Everyone's clock follows the highest, so under a fixed limit one damaged event could use it up.
/// This one rises by a million a second, as the hub's does.
fn highest_clock() -> i64 {
    // A computer with no battery can think that it is 1970.
    (since_1970().as_micros() as i64).max(1 << 50)
}

impl Event {
    /// Whether this is something that an annotator may write: a decision on a round of their
    /// own. An event of a kind that we don't know passes if nobody else would see it.
    pub fn is_work_of(&self, person: &PersonId) -> bool {
        self.audience == Audience::Person(person.clone()).to_string()
            && match self.decode() {
                Some(Body::RoundEdited { round, .. } | Body::RoundImported { round, .. }) => {
                    round.person == *person && round.kind == AnnotationKind::Annotation
                }
                Some(Body::Undone { .. } | Body::Redone { .. }) | None => self.author == *person,
                Some(_) => false,
            }
    }
}

/// Of some reviews: how many are there, and the ids of their finished and flagged rounds.
#[derive(Default)]
struct Tally {
    reviews: usize,
    finished: BTreeSet<String>,
    flagged: BTreeSet<String>,
}

impl Tally {
    fn read<'a>(
        connection: &Connection,
        keys: impl Iterator<Item = &'a String>,
    ) -> Result<Self, Error> {
        let mut review = connection.prepare_cached("SELECT 1 FROM reviews WHERE key = ?")?;
        let mut rounds = connection.prepare_cached(
            "SELECT id, handed_in, flagged FROM rounds
             WHERE review = ? AND kind = 'annotation'",
        )?;
        let mut tally = Self::default();
        for key in keys {
            tally.reviews += usize::from(review.exists([key])?);
            for round in rounds.query_map([key], |row| row.try_into())? {
                let (id, is_finished, is_flagged): (String, bool, bool) = round?;
                tally.finished.extend(is_finished.then(|| id.clone()));
                tally.flagged.extend(is_flagged.then_some(id));
            }
        }
        Ok(tally)
    }
}

impl Merged {
    /// Adds a later batch's counts. A review that both changed counts twice.
    pub fn add(&mut self, later: &Merged) {
        self.events += later.events;
        self.new_reviews += later.new_reviews;
        self.erased_reviews += later.erased_reviews;
        self.changed_reviews += later.changed_reviews;
        self.finished_rounds += later.finished_rounds;
        self.new_flags += later.new_flags;
        self.conflicts += later.conflicts;
        self.left_out += later.left_out;
    }

    fn describe(
        &mut self,
        connection: &Connection,
        before: &Tally,
        changed: &BTreeSet<String>,
    ) -> Result<(), Error> {
        let after = Tally::read(connection, changed.iter())?;
        self.new_reviews = after.reviews.saturating_sub(before.reviews);
        self.finished_rounds = after.finished.difference(&before.finished).count();
        self.new_flags = after.flagged.difference(&before.flagged).count();
        for key in changed {
            let stored = match read::as_written(connection, &Viewer::Lead, key) {
                Ok((stored, _)) => stored,
                // Its events wait for it.
                Err(Error::NoSuchReview) => continue,
                Err(error) => return Err(error),
            };
            self.changed_reviews += 1;
            self.conflicts +=
                usize::from(stored.rounds.iter().any(|round| !round.conflicts.is_empty()));
        }
        Ok(())
    }
}
