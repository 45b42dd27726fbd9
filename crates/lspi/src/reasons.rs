//! Why a policy prefers one label to another. Q is linear in the state, so the parts are exact.

use crate::features::DENSE;
use crate::first_look::{dense_rows, dense_width};
use crate::{Error, Features, Guesses, Policy};

/// A clause, two labels, and what [`crate::Prepared::suggest`] was given.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    pub clause: usize,
    pub label: usize,
    pub rival: usize,
    pub current: &'a [Option<usize>],
    pub last_round: Option<&'a [Option<usize>]>,
}

/// They add up to Q(label) - Q(rival). Each is what one more source changes in the state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reasons {
    /// The clause's own terms, encoder state and guesses.
    pub words: f32,
    /// Its place and shape, and how the policy sees the other clauses.
    pub position: f32,
    pub last_round: f32,
    pub this_round: f32,
}

impl Policy {
    /// `None` where the question names a clause or a label that there is not.
    pub fn reasons(
        &self,
        features: &Features,
        second: Option<(&Guesses, f32)>,
        Question { clause, label, rival, current, last_round }: Question,
    ) -> Result<Option<Reasons>, Error> {
        let (model, labels) = (&*self.0, self.labels().len());
        if clause >= features.len() || label.max(rival) >= labels {
            return Ok(None);
        }
        let mut rows = dense_rows(features, model.scaling.as_ref())?;
        let whole = model.prepare(features, &rows, second);
        // A row starts with a constant, and then come the measures of place and shape.
        rows.chunks_mut(dense_width(model.scaling.as_ref()))
            .for_each(|row| row[1..DENSE].fill(0.0));
        let bare = model.prepare(features, &rows, second).terms(&[], None, clause, [label, rival]);
        // A state starts with a constant, and then the clause's own scores and chances.
        let words: f32 = bare[..1 + 2 * labels].iter().sum();
        let margin = |current, last_round| {
            whole.terms(current, last_round, clause, [label, rival]).iter().sum::<f32>()
        };
        let (unaided, with_last) = (margin(&[], None), margin(&[], last_round));
        Ok(Some(Reasons {
            words,
            position: unaided - words,
            last_round: with_last - unaided,
            this_round: margin(current, last_round) - with_last,
        }))
    }
}
