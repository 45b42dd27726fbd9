//! State as a pure function of events. Each function takes them in (clock, id) order.

use std::collections::{BTreeMap, BTreeSet};

use clausa_corpus::{Annotation, AnnotationKind, Review, Scheme, TextIndex, best_overlap, digest};

use crate::event::{Body, RoundRef};
use crate::gold::Settlement;
use crate::{Assignment, Event, GuidelinesVersion, PersonId, Round, Stage, schemes};

#[derive(Default)]
pub(crate) struct ProjectState {
    pub id: Option<String>,
    /// With the id of the event that set it.
    pub scheme: Option<(Scheme, String)>,
    pub people: BTreeMap<PersonId, String>,
    pub excluded_people: BTreeSet<PersonId>,
    pub guidelines: Vec<GuidelinesVersion>,
    pub stages: Vec<Stage>,
}

pub(crate) struct ReviewState<'a> {
    pub added_by: &'a Event,
    /// With no annotations: they are in `rounds`.
    pub review: Review,
    pub rounds: BTreeMap<RoundRef, Round>,
    pub assignments: BTreeMap<PersonId, Assignment>,
    pub excluded: bool,
    /// Those to whom it was ever shared out, and not only returned for another round.
    pub shared_with: BTreeSet<PersonId>,
    pub checks: BTreeSet<PersonId>,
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
            Some(Body::SchemeSet { scheme, replaces }) => {
                let scheme = match (&state.scheme, replaces) {
                    (Some((current, _)), Some(seen)) => schemes::combine(current, &seen, scheme),
                    _ => scheme,
                };
                state.scheme = Some((scheme, event.id.clone()));
            }
            Some(Body::PersonAdded { person, name }) => {
                state.people.entry(person).or_insert(name);
            }
            Some(Body::PersonExcluded { person, excluded: true }) => {
                state.excluded_people.insert(person);
            }
            Some(Body::PersonExcluded { person, excluded: false }) => {
                state.excluded_people.remove(&person);
            }
            Some(Body::GuidelinesSet { guidelines }) => {
                let number = state.guidelines.len() as u32 + 1;
                state.guidelines.push(GuidelinesVersion {
                    id: event.id.clone(),
                    number,
                    guidelines,
                });
            }
            Some(Body::StageSet { stage }) => {
                match state.stages.iter_mut().find(|known| known.id == stage.id) {
                    Some(known) => *known = stage,
                    None => state.stages.push(stage),
                }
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
    let fits = |annotation: &Annotation| annotation.validate(&review.clauses, text.len()).is_ok();
    let mut rounds: BTreeMap<RoundRef, Round> = BTreeMap::new();
    let (mut assignments, mut excluded, mut gold) = (BTreeMap::new(), false, Settlement::default());
    let (mut shared_with, mut checks) = (BTreeSet::new(), BTreeSet::new());
    for (event, body) in decoded.into_iter().filter(|(event, _)| !undone.contains_key(&event.id)) {
        match body {
            Body::ReviewExcluded { excluded: now } => excluded = now,
            Body::CheckSet { person } => drop(checks.insert(person)),
            Body::Assigned { assignment } => {
                shared_with.extend((assignment.round == 1).then(|| assignment.person.clone()));
                assignments.insert(assignment.person.clone(), assignment);
            }
            Body::FlagAnswered { round, answer } => {
                if let Some(round) = rounds.get_mut(&round) {
                    round.answers.push(answer);
                }
            }
            Body::VotesCounted { annotation, .. } if annotation.as_ref().is_none_or(fits) => {
                gold.voted = annotation;
            }
            Body::ClauseRuled { clause, ruling, replaces, .. } => {
                if let Some(clause) = best_overlap(clause, &review.clauses) {
                    gold.rulings.entry(clause).or_default().decide(&event.id, &replaces, ruling);
                }
            }
            Body::GoldExplained { text, replaces } => {
                gold.explanation.decide(&event.id, &replaces, Some(text));
            }
            Body::RoundImported { round, annotation, .. } if fits(&annotation) => {
                let mut imported = Round::imported(&round, annotation, &review.clauses);
                imported.gold_clock = (round.kind == AnnotationKind::Gold).then_some(event.clock);
                match rounds.get_mut(&round) {
                    Some(known) => known.meet_import(&imported, &event.id),
                    None => drop(rounds.insert(round, imported)),
                }
            }
            // Nobody edits an annotation but its own annotator.
            Body::RoundEdited { round, edits, active_ms, settles, terms, .. }
                if round.person == event.author && round.kind == AnnotationKind::Annotation =>
            {
                let state = rounds.entry(round).or_insert_with_key(|round| {
                    Round::begun(round, &edits, &review.clauses, &text)
                });
                state.work_under(terms, active_ms);
                state.replay(&event.id, &edits, active_ms, &settles, &text);
            }
            _ => {}
        }
    }
    drop(text);
    gold.add_to(&mut rounds, &review.clauses);
    Some(ReviewState {
        added_by,
        review,
        rounds,
        assignments,
        excluded,
        shared_with,
        checks,
        undone,
    })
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
