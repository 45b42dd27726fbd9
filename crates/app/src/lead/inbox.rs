//! What waits for the lead: annotators' flags, and decisions that two copies made apart.

use clausa_corpus::{Note, TextIndex};
use clausa_store::{Answer, Directive, Round, StoredReview, Viewer};

use super::{Lead, OpenConflict, RaisedFlag, known_person};
use crate::Error;

impl Lead {
    pub fn inbox(&mut self) -> Result<Vec<RaisedFlag>, Error> {
        let mut inbox = Vec::new();
        for review in self.project.annotated_reviews(&Viewer::Lead) {
            inbox.extend(Some(review?).filter(|review| !review.excluded).iter().flat_map(flags));
        }
        inbox.sort_by_key(|flag| flag.answer.is_some());
        Ok(inbox)
    }

    pub fn conflicts(&mut self) -> Result<Vec<OpenConflict>, Error> {
        let mut open = Vec::new();
        for review in self.project.annotated_reviews(&Viewer::Lead) {
            let review = review?;
            for round in review.conflicted_rounds().filter(|_| !review.excluded) {
                open.extend(round.conflicts.iter().map(|conflict| OpenConflict {
                    id: review.id.clone(),
                    annotator: round.annotation.annotator.clone(),
                    kind: round.annotation.kind,
                    round: round.annotation.round,
                    conflict: conflict.clone(),
                }));
            }
        }
        Ok(open)
    }

    pub fn answer(
        &mut self,
        review: String,
        annotator: String,
        clause: Option<usize>,
        text: String,
    ) -> Result<(), Error> {
        if text.trim().is_empty() {
            return Err(Error::bad_input("the answer is empty"));
        }
        let setup = self.project.setup()?;
        let person = known_person(&setup, &annotator)?;
        let stored = self.project.review(&Viewer::Lead, &review)?;
        let flagged = stored.last_round(&person.name).and_then(|round| {
            Some((
                round,
                round.annotation.notes.iter().find(|note| note.flagged && note.clause == clause)?,
            ))
        });
        let (round, note) = flagged.ok_or_else(|| {
            Error::bad_input(format!("{annotator:?} has no flag there; see the inbox"))
        })?;
        let answer = Answer {
            clause: clause.map(|clause| round.clauses[clause]),
            question: note.text.clone(),
            text,
        };
        self.direct([Directive::Answer {
            review,
            person: person.id.clone(),
            round: round.annotation.round,
            answer,
        }])
    }
}

/// The flags in each annotator's last round.
pub(super) fn flags(review: &StoredReview) -> Vec<RaisedFlag> {
    let raise = |round: &Round, note: &Note| {
        let span = note.clause.map(|clause| round.clauses[clause]);
        let answer = round
            .answers
            .iter()
            .rfind(|answer| answer.clause == span && answer.question == note.text);
        RaisedFlag {
            review: review.key.clone(),
            id: review.id.clone(),
            annotator: round.annotation.annotator.clone(),
            clause: note.clause,
            text: span
                .map_or(&*review.text, |span| TextIndex::new(&review.text).slice(span))
                .to_owned(),
            note: note.text.clone(),
            answer: answer.map(|answer| answer.text.clone()),
        }
    };
    let mut raised = Vec::new();
    for round in &review.rounds {
        let is_last = || {
            review
                .last_round(&round.annotation.annotator)
                .is_some_and(|last| std::ptr::eq(last, round))
        };
        raised.extend(
            round
                .annotation
                .notes
                .iter()
                .filter(|note| note.flagged && is_last())
                .map(|note| raise(round, note)),
        );
    }
    raised
}
