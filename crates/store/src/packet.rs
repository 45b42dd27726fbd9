//! Copies of part of a project, and taking their events back.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use clausa_corpus::AnnotationKind;
use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

use crate::event::Body;
use crate::log::{EVENT_COLUMNS, Log, event_from, events_where, since_1970};
use crate::{Audience, Error, Event, PersonId, Project, Setup, Viewer, read};

/// Picks the events of [`Project::share`]: `?1` is the person, and `?2` their audience.
pub(crate) const SHARE: &str = "audience = 'everyone' OR audience = ?2 AND review IS NULL
    OR audience IN (?2, 'review')
       AND review IN (SELECT review FROM assignments WHERE person = ?1
                      UNION SELECT review FROM rounds WHERE person = ?1 AND kind = 'annotation')
       AND (kind <> 'review_added'
           OR review IN (SELECT key FROM assignments JOIN reviews ON key = review
                         WHERE person = ?1 AND active AND NOT excluded)
           OR review IN (SELECT review FROM rounds WHERE person = ?1 AND kind = 'annotation'))";

/// What a merge brought.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Merged {
    /// Whose packet it was; `None` for another copy of the lead's file.
    pub annotator: Option<String>,
    /// New events. 0 for a packet that was merged before, or is older than one that was.
    pub events: usize,
    pub new_reviews: usize,
    /// Reviews that any new event is about.
    pub changed_reviews: usize,
    /// Rounds that were not finished before.
    pub finished_rounds: usize,
    pub new_flags: usize,
    pub new_guidelines: usize,
    /// Changed reviews with a round that two copies edited apart.
    pub conflicts: usize,
    /// Changed reviews whose gold came first, and was not altered.
    pub after_gold: usize,
    /// Events in a packet that were not its annotator's own work.
    pub left_out: usize,
}

impl Project {
    /// Writes one annotator's share as a project file. It holds nobody else's work, no hidden
    /// gold and no model. If `out` is already their packet, it is updated and keeps their work.
    pub fn write_packet(&self, out: &Path, person: &PersonId) -> Result<Project, Error> {
        let setup = self.setup()?;
        setup.require_lead("packets are made")?;
        let events = self.share(person)?;
        if !out.exists() {
            return Project::create_packet_with(out, person, |packet| {
                packet.absorb(events).map(drop)
            });
        }
        let mut packet = Project::open(out).map_err(|_| Error::Exists(out.to_owned()))?;
        let theirs = packet.setup()?;
        if theirs.project != setup.project || theirs.packet_owner.as_ref() != Some(person) {
            return Err(Error::Exists(out.to_owned()));
        }
        packet.absorb(events)?;
        Ok(packet)
    }

    /// Writes a copy with no trace of the given reviews or their history, and with no model,
    /// since a model may have learned them.
    pub fn write_clean_copy(
        &self,
        out: &Path,
        without: &BTreeSet<String>,
    ) -> Result<Project, Error> {
        self.setup()?.require_lead("clean copies are made")?;
        let mut events = self.events(&Viewer::Lead)?;
        events.retain(|event| event.review.as_ref().is_none_or(|key| !without.contains(key)));
        Project::create_with(out, |copy| copy.absorb(events).map(drop))
    }

    /// Takes the events of a packet or of another copy, which is left as it is.
    pub fn merge(&mut self, path: &Path) -> Result<Merged, Error> {
        let (other, theirs) = open_to_merge(path)?;
        self.transact(|log| {
            let ours = Setup::read(&log.transaction)?;
            if ours.project != theirs.project {
                return Err(Error::OtherProject(path.to_owned()));
            }
            if ours.packet_owner.is_some() && ours.packet_owner != theirs.packet_owner {
                return Err(Error::OtherPacket(path.to_owned()));
            }
            // The lead takes from a packet only what its annotator may write.
            let sender = theirs.packet_owner.as_ref().filter(|_| ours.packet_owner.is_none());
            let mut statement =
                other.connection.prepare(&format!("SELECT {EVENT_COLUMNS} FROM events"))?;
            let mut merged = log.take_in(sender, statement.query_map([], event_from)?)?;
            merged.annotator =
                theirs.packet_owner.as_ref().and_then(|id| Some(theirs.person(id)?.name.clone()));
            merged.new_guidelines =
                Setup::read(&log.transaction)?.guidelines.len() - ours.guidelines.len();
            Ok(merged)
        })
    }

    /// Whether the person was ever assigned a review.
    pub fn has_share(&self, person: &PersonId) -> Result<bool, Error> {
        Ok(self
            .connection
            .prepare_cached("SELECT 1 FROM assignments WHERE person = ?")?
            .exists([&person.0])?)
    }

    /// The events that an annotator needs. A withdrawn review's text is left out unless they
    /// worked on it, but the withdrawal itself must reach a file that already has the review.
    pub fn share(&self, person: &PersonId) -> Result<Vec<Event>, Error> {
        events_where(
            &self.connection,
            SHARE,
            [&person.0, &Audience::Person(person.clone()).to_string()],
        )
    }
}

/// Finds damage before the merge begins, when it is still clear which of the two files has it.
fn open_to_merge(path: &Path) -> Result<(Project, Setup), Error> {
    let open = || {
        let other = Project::open_as_it_is(path)?;
        let verdict: String =
            other.connection.query_row("PRAGMA quick_check(events)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Error::Damaged("part of its log can't be read".into()));
        }
        let setup = other.setup()?;
        Ok((other, setup))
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
        let before = Tally::read(&self.transaction)?;
        let (mut merged, mut changed) = (Merged::default(), BTreeMap::new());
        let highest_clock = highest_clock();
        for event in events {
            let event = event?;
            if sender.is_some_and(|sender| !event.is_work_of(sender) || event.clock > highest_clock)
            {
                merged.left_out +=
                    usize::from(events_where(&self.transaction, "id = ?", [&event.id])?.is_empty());
            } else if self.insert(&event)? {
                merged.events += 1;
                if let Some(key) = event.review {
                    *changed.entry(key).or_default() |=
                        event.audience == Audience::Lead.to_string();
                }
            }
        }
        self.derive()?;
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

struct Tally {
    reviews: u32,
    finished: BTreeSet<String>,
    flagged: BTreeSet<String>,
}

impl Tally {
    fn read(connection: &Connection) -> Result<Self, Error> {
        let rounds = |condition: &str| {
            let sql = format!("SELECT id FROM rounds WHERE kind = 'annotation' AND {condition}");
            connection.prepare(&sql)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()
        };
        Ok(Self {
            reviews: connection.query_row("SELECT count(*) FROM reviews", [], |row| row.get(0))?,
            finished: rounds("status = 'finished'")?,
            flagged: rounds("flagged")?,
        })
    }
}

impl Merged {
    /// `changed` says of each review whether a new event was the lead's own, as gold is.
    fn describe(
        &mut self,
        connection: &Connection,
        before: &Tally,
        changed: &BTreeMap<String, bool>,
    ) -> Result<(), Error> {
        let after = Tally::read(connection)?;
        self.new_reviews = (after.reviews - before.reviews) as usize;
        self.finished_rounds = after.finished.difference(&before.finished).count();
        self.new_flags = after.flagged.difference(&before.flagged).count();
        for (key, by_lead) in changed {
            let stored = match read::as_written(connection, &Viewer::Lead, key) {
                Ok((stored, _)) => stored,
                // Its events wait for it.
                Err(Error::NoSuchReview) => continue,
                Err(error) => return Err(error),
            };
            self.changed_reviews += 1;
            self.conflicts +=
                usize::from(stored.rounds.iter().any(|round| !round.conflicts.is_empty()));
            self.after_gold += usize::from(stored.has_gold() && !by_lead);
        }
        Ok(())
    }
}
