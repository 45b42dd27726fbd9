//! Reads one whole review, with the rounds that a viewer may see.

use clausa_corpus::{Annotation, AnnotationKind, Meta, Review, Span, Status};
use rusqlite::{Connection, OptionalExtension, params};

use crate::{Assignment, Error, PersonId, Round, Setup, Viewer};

/// A review, with the rounds that one viewer may see.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredReview {
    pub key: String,
    pub id: String,
    pub text: String,
    pub meta: Meta,
    /// The import's cuts.
    pub clauses: Vec<Span>,
    /// By kind, annotator and number; gold by number, and then in the order of import.
    pub rounds: Vec<Round>,
    /// The withdrawn ones too.
    pub assignments: Vec<Assignment>,
    /// The lead has set the review aside.
    pub excluded: bool,
    /// Those to whom it is a hidden check. An annotator is never told.
    pub checks: Vec<PersonId>,
}

impl StoredReview {
    /// The review as it counts in agreement, training and export: without what the lead set aside.
    pub fn counted(mut self) -> Option<Review> {
        self.rounds.retain(|round| !round.excluded);
        (!self.excluded).then(|| self.into())
    }

    pub fn active_assignment(&self, person: &PersonId) -> Option<&Assignment> {
        self.assignments.iter().find(|assignment| assignment.active && assignment.person == *person)
    }

    /// An annotator's last round.
    pub fn last_round(&self, name: &str) -> Option<&Round> {
        self.rounds.iter().rfind(|round| round.is_by(name))
    }

    /// Whether an annotator has finished a round that was not practice.
    pub fn has_finished(&self, name: &str) -> bool {
        let theirs = self.rounds.iter().filter(|round| round.is_by(name));
        let mut theirs = theirs.map(|round| &round.annotation);
        theirs.any(|round| round.status() == Status::Finished && !round.conditions.practice)
    }

    /// Whether a person has it to do, or has done it.
    pub fn is_held_by(&self, person: &PersonId, name: &str) -> bool {
        self.active_assignment(person).is_some() || self.has_finished(name)
    }

    /// In an annotator's view, the round that the lead has asked for.
    pub fn wanted_round(&self) -> u32 {
        self.assignments.first().filter(|asked| asked.active).map_or(1, |asked| asked.round)
    }

    /// In an annotator's view, the number of the round that they would begin.
    pub fn next_round(&self) -> u32 {
        let last = self.rounds.last().map_or(0, |last| last.annotation.round);
        last.saturating_add(1).max(self.wanted_round())
    }

    /// In an annotator's view, whether there is work to do on it.
    pub fn is_open(&self) -> bool {
        let is_unfinished = |Round { annotation, .. }: &Round| {
            annotation.round < self.wanted_round() || annotation.status() == Status::Draft
        };
        !self.excluded
            && self.assignments.first().is_none_or(|assignment| assignment.active)
            && self.rounds.last().is_none_or(is_unfinished)
    }

    /// In an annotator's view, the cuts that a new round starts from. An imported round may have none.
    pub fn latest_cuts(&self) -> &[Span] {
        let mut cuts = self.rounds.iter().rev().map(|round| &round.clauses);
        cuts.find(|cuts| !cuts.is_empty()).unwrap_or(&self.clauses)
    }

    /// As [`Review::gold`].
    pub fn has_gold(&self) -> bool {
        let rounds = self.rounds.iter().map(|round| &round.annotation);
        let latest = rounds.filter(|a| a.gold_rank().is_some()).max_by_key(|a| a.gold_rank());
        latest.is_some_and(|gold| !gold.is_open())
    }

    /// The rounds with a conflict that can still be settled: no later round has taken their place.
    pub fn conflicted_rounds(&self) -> impl Iterator<Item = &Round> {
        let follows = |later: &Annotation, own: &Annotation| {
            (later.kind == own.kind && later.round > own.round)
                && (own.kind == AnnotationKind::Gold || later.annotator == own.annotator)
        };
        self.rounds.iter().filter(move |round| {
            !round.conflicts.is_empty()
                && !round.excluded
                && !self.rounds.iter().any(|later| follows(&later.annotation, &round.annotation))
        })
    }
}

impl From<StoredReview> for Review {
    fn from(stored: StoredReview) -> Self {
        let StoredReview { id, text, meta, clauses, rounds, .. } = stored;
        let annotation = |round: Round| Annotation {
            clauses: (round.clauses != clauses).then_some(round.clauses),
            conflicts: round.conflicts,
            ..round.annotation
        };
        let annotations = rounds.into_iter().map(annotation).collect();
        Review { id, text, meta, clauses, annotations }
    }
}

/// A review as people read it: with names, and with merged labels read as what they went into.
/// Its gold is yet to be counted.
pub(crate) fn review(
    connection: &Connection,
    setup: &Setup,
    viewer: &Viewer,
    key: &str,
) -> Result<StoredReview, Error> {
    let (mut stored, people) = as_written(connection, viewer, key)?;
    for (mut round, person) in std::mem::take(&mut stored.rounds).into_iter().zip(people) {
        if *viewer == Viewer::Lead {
            if round.operation.as_ref().is_some_and(|import| setup.unfinished.contains(import)) {
                continue;
            }
            round.read_as_handed_in();
        }
        let annotation = &mut round.annotation;
        if annotation.kind == AnnotationKind::Annotation {
            let known = setup.person(&person);
            annotation.annotator = known.map_or(person.0.clone(), |person| person.name.clone());
            round.is_check = stored.checks.contains(&person);
            round.excluded = *viewer == Viewer::Lead && known.is_some_and(|person| person.excluded);
        }
        setup.scheme.apply_merges(annotation);
        setup.name_terms(&round.terms, &mut annotation.conditions);
        stored.rounds.push(round);
    }
    let order = |round: &Round| {
        let Annotation { kind, annotator, round: number, .. } = &round.annotation;
        let gold = (*kind == AnnotationKind::Gold).then_some((*number, round.gold_clock));
        (*kind, gold, annotator.clone(), *number)
    };
    stored.rounds.sort_by_cached_key(order);
    Ok(stored)
}

/// A review as its events left it, and whose each round is.
pub(crate) fn as_written(
    connection: &Connection,
    viewer: &Viewer,
    key: &str,
) -> Result<(StoredReview, Vec<PersonId>), Error> {
    let (id, text, meta, clauses, excluded, checks): (_, _, String, String, _, String) = connection
        .prepare_cached(
            "SELECT id, text, meta, clauses, excluded, checks FROM reviews WHERE key = ?",
        )?
        .query_row([key], |row| row.try_into())
        .optional()?
        .ok_or(Error::NoSuchReview)?;
    let only = viewer.person().map(|person| &person.0);
    let mut rounds = connection.prepare_cached(
        "SELECT state, person FROM rounds
         WHERE review = ?1 AND (?2 IS NULL OR person = ?2 AND kind = 'annotation')
         ORDER BY person, kind, number",
    )?;
    let rounds = rounds.query_and_then(params![key, only], |row| {
        Ok((json::<Round>(row)?, PersonId(row.get(1)?)))
    })?;
    let (rounds, people) = rounds.collect::<Result<_, Error>>()?;
    let mut assignments = connection
        .prepare_cached("SELECT state FROM assignments WHERE review = ?1 AND (?2 IS NULL OR person = ?2) ORDER BY person")?;
    let stored = StoredReview {
        key: key.to_owned(),
        id,
        text,
        meta: serde_json::from_str(&meta)?,
        clauses: serde_json::from_str(&clauses)?,
        rounds,
        assignments: assignments
            .query_and_then(params![key, only], json)?
            .collect::<Result<_, _>>()?,
        excluded,
        checks: if only.is_none() { serde_json::from_str(&checks)? } else { Vec::new() },
    };
    Ok((stored, people))
}

/// The JSON in a row's first column.
fn json<T: serde::de::DeserializeOwned>(row: &rusqlite::Row<'_>) -> Result<T, Error> {
    let text = row.get_ref(0)?.as_str().map_err(|cause| Error::Damaged(cause.to_string()))?;
    Ok(serde_json::from_str(text)?)
}
