//! Reads and writes what a corpus is published with: its card, its draws and its releases.
//!
//! These are the lead's alone and seldom read, so they come straight from the log.

use std::collections::BTreeSet;

use clausa_agreement::Card;
use clausa_corpus::{Review, Scheme};
use rusqlite::Connection;

use crate::event::{Body, since_1970};
use crate::rows::{column, events_where};
use crate::{Actor, Audience, Draw, Error, Event, Project, Release, Released, Setup};

impl Project {
    pub fn card(&self) -> Result<Card, Error> {
        let cards = standing(&self.connection, "card_set")?;
        let newest = cards.iter().rev().find_map(|event| match event.decode()? {
            Body::CardSet { card } => Some(card),
            _ => None,
        });
        Ok(newest.unwrap_or_default())
    }

    /// Each change to the scheme, as it was before and after. The oldest is first.
    pub fn scheme_changes(&self) -> Result<Vec<[Scheme; 2]>, Error> {
        let events = events_where(&self.connection, "review IS NULL AND kind = 'scheme_set'", [])?;
        let change = |event: &Event| match event.decode()? {
            Body::SchemeSet { scheme, replaces } => Some([*replaces?, scheme]),
            _ => None,
        };
        Ok(events.iter().filter_map(change).collect())
    }

    /// Those that were not undone, each with its clock. The oldest is first.
    pub fn draws(&self) -> Result<Vec<(Draw, i64)>, Error> {
        let draw = |event: &Event| match event.decode()? {
            Body::ReviewsDrawn { draw } => Some((draw, event.clock)),
            _ => None,
        };
        Ok(standing(&self.connection, "reviews_drawn")?.iter().filter_map(draw).collect())
    }

    /// The keys of the reviews that had been imported by then.
    pub fn added_before(&self, clock: i64) -> Result<BTreeSet<String>, Error> {
        let sql = "SELECT key FROM reviews WHERE position < ?";
        column(&self.connection, sql, [format!("{clock:019}")])
    }

    /// The oldest first. Where two copies gave one name to two releases, each has a suffix, since
    /// the name alone must not come to mean other files.
    pub fn releases(&self) -> Result<Vec<(String, Release)>, Error> {
        releases(&self.connection)
    }

    /// A review as a release has it. `None` if it was erased.
    pub fn released(
        &self,
        Released { key, digest, .. }: &Released,
    ) -> Result<Option<Review>, Error> {
        let is_erased = "SELECT 1 FROM erased_reviews WHERE key = ?";
        match frozen(&self.connection, key, digest)? {
            None if !self.connection.prepare_cached(is_erased)?.exists([key])? => {
                Err(Error::Refused(
                    "this file lacks part of that release; sync it, or merge the file that made the release"
                        .into(),
                ))
            }
            review => Ok(review),
        }
    }

    /// Keeps a release, whose reviews are `contents`. It was planned when the project had `earlier`
    /// releases.
    pub fn release(
        &mut self,
        actor: &Actor,
        release: Release,
        contents: Vec<Review>,
        earlier: usize,
    ) -> Result<(), Error> {
        self.transact(|log| {
            Setup::read(&log.transaction)?.require_lead("releases are made")?;
            if releases(&log.transaction)?.len() != earlier {
                return Err(Error::Refused(
                    "another release was made meanwhile, so this one was not; look at that first"
                        .into(),
                ));
            }
            for (Released { key, digest, .. }, review) in release.reviews.iter().zip(contents) {
                if frozen(&log.transaction, key, digest)?.is_none() {
                    let body = Body::ReviewFrozen { digest: digest.clone(), review };
                    log.append(actor, Audience::Lead, Some(key), &body)?;
                }
            }
            log.append(actor, Audience::Lead, None, &Body::ReleaseMade { release: release.into() })
        })
    }
}

/// In UTC, as `2026-03-31`.
pub fn today() -> String {
    let now = chrono::DateTime::from_timestamp(since_1970().as_secs().cast_signed(), 0);
    now.unwrap_or_default().date_naive().to_string()
}

fn standing(connection: &Connection, kind: &str) -> Result<Vec<Event>, Error> {
    let condition =
        "review IS NULL AND kind = ? AND audience = 'lead' AND substr(id, 1, 12) NOT IN taken_back";
    events_where(connection, condition, [kind])
}

fn releases(connection: &Connection) -> Result<Vec<(String, Release)>, Error> {
    let made = |event: Event| match event.decode()? {
        Body::ReleaseMade { release } => Some((event.id, *release)),
        _ => None,
    };
    let mut releases: Vec<_> =
        standing(connection, "release_made")?.into_iter().filter_map(made).collect();
    let names: Vec<_> = releases.iter().map(|(_, own)| own.name.to_lowercase()).collect();
    for (called, Release { name, .. }) in &mut releases {
        let is_shared = names.iter().filter(|own| **own == name.to_lowercase()).count() > 1;
        *called = if is_shared { format!("{name}+{called:.6}") } else { name.clone() };
    }
    Ok(releases)
}

fn frozen(connection: &Connection, key: &str, wanted: &str) -> Result<Option<Review>, Error> {
    let condition = "review = ? AND kind = 'review_frozen' AND audience = 'lead'";
    let events = events_where(connection, condition, [key])?;
    Ok(events.iter().rev().find_map(|event| match event.decode()? {
        Body::ReviewFrozen { digest, review } if digest == wanted => Some(review),
        _ => None,
    }))
}
