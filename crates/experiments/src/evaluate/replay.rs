//! Enters an annotation from top to bottom, to see what the models make of its earlier answers.

use clausa_corpus::{Argument, Error, Link, Scheme};
use clausa_suggest::Advisor;

/// How often something held, and out of how many times.
#[derive(Clone, Copy, Default)]
pub struct Share {
    pub yes: u32,
    pub of: u32,
}

impl Share {
    pub fn add(&mut self, held: bool) {
        (self.yes, self.of) = (self.yes + u32::from(held), self.of + 1);
    }
}

#[derive(Default)]
pub struct Replay {
    /// The labels that are right with those above them entered.
    pub first_round: Share,
    /// And with nothing entered, but the annotation as the last round. A clause's own is hidden.
    pub second_round: Share,
    /// The proposals after a corrected one that were wrong, and that were right.
    pub mended: Share,
    pub broken: Share,
}

impl Replay {
    pub fn new(scheme: &Scheme, advisor: &Advisor, expected: Argument<'_>) -> Result<Self, Error> {
        let (mut replay, mut entered) = (Self::default(), vec![None; expected.labels.len()]);
        let second = advisor.labels(scheme, &entered, Some(expected.labels));
        for (clause, label) in expected.labels.iter().enumerate() {
            let Some(label) = label else { continue };
            replay
                .first_round
                .add(advisor.labels(scheme, &entered, None)[clause].0.value == *label);
            replay.second_round.add(second[clause].0.value == *label);
            entered[clause] = Some(label.clone());
        }

        let mut links = expected.links.to_vec();
        links.sort_by_key(|link| link.source);
        let rightness = |entered: usize| {
            let advice = advisor.advise_fully(scheme, expected.labels, &links[..entered])?;
            let is_right = |link: &Link| {
                advice[link.source].links.first().is_some_and(|shown| {
                    shown.target == Some(expected.clauses[link.target]) && shown.value == link.kind
                })
            };
            Ok::<Vec<_>, Error>(links.iter().map(is_right).collect())
        };
        let mut before = rightness(0)?;
        for at in 0..links.len() {
            let after = rightness(at + 1)?;
            for (&was_right, &is_right) in
                before.iter().zip(&after).skip(at + 1).filter(|_| !before[at])
            {
                if was_right { replay.broken.add(!is_right) } else { replay.mended.add(is_right) }
            }
            before = after;
        }
        Ok(replay)
    }
}
