//! What waits for the lead: annotators' flags, and decisions that two copies made apart.

use clausa_corpus::{AnnotationKind, TextIndex};
use clausa_store::{Answer, Directive, Flag, StoredReview, Viewer};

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
        let mut flags = stored.flags(&person.name);
        flags.retain(|flag| flag.note.clause == clause);
        let flag = flags.iter().min_by_key(|flag| flag.answer.is_some()).ok_or_else(|| {
            Error::bad_input(format!("{annotator:?} has no flag there; see the inbox"))
        })?;
        let answer = Answer { clause: flag.clause(), question: flag.note.text.clone(), text };
        let (person, round) = (person.id.clone(), flag.round.annotation.round);
        self.direct([Directive::Answer { review, person, round, answer }])
    }
}

/// The flags of every annotator whose work counts.
pub(super) fn flags(review: &StoredReview) -> Vec<RaisedFlag> {
    let raise = |flag: Flag<'_>| RaisedFlag {
        review: review.key.clone(),
        id: review.id.clone(),
        annotator: flag.round.annotation.annotator.clone(),
        clause: flag.note.clause,
        text: flag
            .clause()
            .map_or(&*review.text, |span| TextIndex::new(&review.text).slice(span))
            .to_owned(),
        note: flag.note.text.clone(),
        answer: flag.answer.map(|answer| answer.text.clone()),
    };
    let counted =
        review.rounds.iter().filter(|round| !round.excluded).map(|round| &round.annotation);
    let flagged = counted.filter(|round| {
        round.kind == AnnotationKind::Annotation && round.notes.iter().any(|note| note.flagged)
    });
    let mut names: Vec<_> = flagged.map(|round| &round.annotator).collect();
    names.dedup();
    names.into_iter().flat_map(|name| review.flags(name)).map(raise).collect()
}
