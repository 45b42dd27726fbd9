//! State as a pure function of events. Each function takes them in (clock, id) order.

use std::collections::BTreeMap;

use clausa_corpus::{Review, Scheme, TextIndex, digest};

use crate::event::{Body, RoundRef};
use crate::{Event, PersonId, Round};

#[derive(Default)]
pub(crate) struct ProjectState {
    pub id: Option<String>,
    /// With the id of the event that set it.
    pub scheme: Option<(Scheme, String)>,
    pub people: BTreeMap<PersonId, String>,
}

pub(crate) struct ReviewState<'a> {
    pub added_by: &'a Event,
    /// With no annotations: they are in `rounds`.
    pub review: Review,
    pub rounds: BTreeMap<RoundRef, Round>,
    /// The undo that stands against each action, by the action's id.
    pub undone: BTreeMap<String, &'a Event>,
}

/// Covers the text too, so that copies that gave one id to two texts keep both reviews.
pub(crate) fn review_key(id: &str, text: &str) -> String {
    digest(&["review", id, text])
}

pub(crate) fn project(events: &[Event]) -> ProjectState {
    let mut state = ProjectState::default();
    for event in events {
        match event.decode() {
            Some(Body::ProjectCreated { project }) => {
                state.id.get_or_insert(project);
            }
            Some(Body::SchemeSet { scheme }) => state.scheme = Some((scheme, event.id.clone())),
            Some(Body::PersonAdded { person, name }) => {
                state.people.entry(person).or_insert(name);
            }
            _ => {}
        }
    }
    state
}

/// Replays one review's events. Until the review itself has arrived, they all wait.
pub(crate) fn review<'a>(key: &str, events: &'a [Event]) -> Option<ReviewState<'a>> {
    let decoded: Vec<_> =
        events.iter().filter_map(|event| Some((event, event.decode()?))).collect();
    let mut additions =
        decoded.iter().filter_map(|(event, body)| Some((*event, added(key, body)?)));
    let (added_by, review) = additions.next()?;
    let undone = undone(&decoded);
    let text = TextIndex::new(&review.text);
    let mut rounds: BTreeMap<RoundRef, Round> = BTreeMap::new();
    for (event, body) in decoded.into_iter().filter(|(event, _)| !undone.contains_key(&event.id)) {
        match body {
            Body::RoundImported { round, annotation, .. } => {
                if annotation.validate(&review.clauses, text.len()).is_err() {
                    continue;
                }
                let imported = Round::imported(&round, annotation, &review.clauses);
                match rounds.get_mut(&round) {
                    Some(known) => known.meet_import(&imported, &event.id),
                    None => drop(rounds.insert(round, imported)),
                }
            }
            // Nobody edits an annotation but its own annotator.
            Body::RoundEdited { round, edits, active_ms, settles, .. }
                if round.person == event.author =>
            {
                let state = rounds.entry(round).or_insert_with_key(|round| {
                    Round::begun(round, &edits, &review.clauses, &text)
                });
                state.replay(&event.id, &edits, active_ms, &settles, &text);
            }
            _ => {}
        }
    }
    drop(text);
    Some(ReviewState { added_by, review, rounds, undone })
}

fn added(key: &str, body: &Body) -> Option<Review> {
    let Body::ReviewAdded { id, text, meta, clauses } = body else { return None };
    let (id, text, meta, clauses) = (id.clone(), text.clone(), meta.clone(), clauses.clone());
    let review = Review { id, text, meta, clauses, annotations: Vec::new() };
    (review_key(&review.id, &review.text) == key && review.validate().is_ok()).then_some(review)
}

/// The last word on each action stands. Only the action's author has one.
fn undone<'a>(events: &[(&'a Event, Body)]) -> BTreeMap<String, &'a Event> {
    let authors: BTreeMap<_, _> = events
        .iter()
        .filter(|(_, body)| matches!(body, Body::RoundEdited { .. }))
        .map(|(event, _)| (&event.id, &event.author))
        .collect();
    let mut undone = BTreeMap::new();
    for &(event, ref body) in events {
        let is_own = |action| authors.get(action) == Some(&&event.author);
        match body {
            Body::Undone { action } if is_own(action) => drop(undone.insert(action.clone(), event)),
            Body::Redone { action } if is_own(action) => drop(undone.remove(action)),
            _ => {}
        }
    }
    undone
}
