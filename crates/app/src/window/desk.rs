//! Lays a stored review out for the annotation screen.

use clausa_corpus::{Annotation, Argument, Scheme};
use clausa_ranker::nearest_target;
use clausa_store::{Round, StoredReview};

use crate::{Aligned, Desk, RoundView, Suggestions};

/// The desk, with no suggestions yet.
pub(super) fn lay_out(scheme: &Scheme, stored: StoredReview, number: usize) -> Desk {
    let rounds = rounds(scheme, &stored);
    let (current, earlier) = rounds.split_last().expect("there is always a round");
    // A round that was skipped, or left untouched, has nothing to stand beside this one.
    let last_round = earlier.iter().rfind(|round| round.labels.iter().any(Option::is_some));
    let default_target = |source: usize| {
        let neighbour = source.checked_sub(1).or((current.clauses.len() > 1).then_some(1));
        nearest_target(scheme, current.argument(), source).or(neighbour)
    };
    Desk {
        review: stored.key,
        id: stored.id,
        number,
        text: stored.text,
        meta: stored.meta,
        last_round: last_round.map(|last| align(last, current)),
        default_targets: (0..current.clauses.len()).map(default_target).collect(),
        rounds,
        suggestions: Suggestions::default(),
    }
}

/// The viewer's rounds, or where there is none a blank first one.
pub(super) fn rounds(scheme: &Scheme, stored: &StoredReview) -> Vec<RoundView> {
    let view = |round: &Round| RoundView {
        number: round.annotation.round,
        status: round.annotation.status,
        clauses: round.clauses.clone(),
        labels: round.annotation.labels.clone(),
        links: round.annotation.links.clone(),
        notes: round.annotation.notes.clone(),
        breaches: scheme.breaches(round.argument()),
        override_reason: round.annotation.override_reason.clone(),
        conflicts: round.conflicts.clone(),
    };
    if stored.rounds.is_empty() {
        let annotation = Annotation::new("", vec![None; stored.clauses.len()], Vec::new());
        return vec![view(&Round {
            clauses: stored.clauses.clone(),
            annotation,
            conflicts: Vec::new(),
        })];
    }
    stored.rounds.iter().map(view).collect()
}

pub(super) fn align(round: &RoundView, onto: &RoundView) -> Aligned {
    let (argument, clauses) = (round.argument(), &onto.clauses);
    Aligned {
        number: round.number,
        labels: argument.labels_on(clauses),
        links: argument.links_on(clauses),
    }
}

impl RoundView {
    pub(super) fn argument(&self) -> Argument<'_> {
        Argument { clauses: &self.clauses, labels: &self.labels, links: &self.links }
    }
}
