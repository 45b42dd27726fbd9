//! Carries what the annotator's links show over to the proposals for other clauses.
//!
//! The models judge each link on its own, but err in runs. With no link entered, nothing changes.

use clausa_corpus::{Argument, Link, Scheme};

use super::links::{Beliefs, Candidate, LinkScorer};
use crate::model::linker::PairScore;

/// How much of the belief that a clause shares with the one beside it goes to that one's target.
const CARRIED: f32 = 0.85;
/// What is left of that after each clause between them that has their label, and after any other.
const PAST_A_PEER: f32 = 0.75;
const PAST_ANOTHER: f32 = 0.5;
/// Further than this, too little is left to matter.
const REACH: usize = 12;

/// The probability that the annotator reads a target as leaning the other way, so that support and
/// attack change places: for a plain target, and what a wholly lukewarm one adds.
const REVERSED: f32 = 0.005;
const REVERSED_IF_LUKEWARM: f32 = 0.2;
/// However sure the models are of a type, they may be wrong about that one link.
const LEAST_DOUBT: f32 = 0.01;

pub struct Corrections<'a> {
    labels: &'a [Option<String>],
    /// For each clause that has a link.
    entered: Vec<Option<Entered<'a>>>,
    /// For each clause that is a target: the log-odds that it is reversed, and how many links say.
    reversals: Vec<(f32, usize)>,
}

struct Entered<'a> {
    target: usize,
    beliefs: Beliefs<'a>,
    /// What its type adds to the log-odds that its target is reversed.
    evidence: f32,
}

impl<'a> Corrections<'a> {
    pub fn new(scorer: &LinkScorer<'a>, scheme: &Scheme, argument: Argument<'a>) -> Self {
        let count = argument.labels.len();
        let mut entered: Vec<_> = (0..count).map(|_| None).collect();
        let mut reversals = vec![(0.0, 0); count];
        for &Link { source, target, ref kind } in argument.links {
            if entered[source].is_some() {
                continue;
            }
            let beliefs = scorer.beliefs(scheme, argument, source);
            let expected =
                candidate(&beliefs, target).and_then(|own| chance_of_two(&own.score, kind));
            let evidence =
                expected.map_or(0.0, |p| -logit(p.clamp(LEAST_DOUBT, 1.0 - LEAST_DOUBT)));
            let (odds, links) = &mut reversals[target];
            if *links == 0 {
                *odds = logit(REVERSED + REVERSED_IF_LUKEWARM * scorer.lukewarmth(target));
            }
            (*odds, *links) = (*odds + evidence, *links + 1);
            entered[source] = Some(Entered { target, beliefs, evidence });
        }
        Self { labels: argument.labels, entered, reversals }
    }

    /// What the models believed of a clause that has a link.
    pub fn beliefs(&self, source: usize) -> Option<&Beliefs<'a>> {
        Some(&self.entered[source].as_ref()?.beliefs)
    }

    /// A clause's own link has no part in this.
    pub fn follow(&self, beliefs: &mut Beliefs<'_>) {
        let source = beliefs.source;
        let after = self.nearest(source, source + 1..self.labels.len());
        let mut sides: Vec<_> =
            self.nearest(source, (0..source).rev()).into_iter().chain(after).collect();
        // The nearer has the last word.
        sides.sort_by(|a, b| a.1.total_cmp(&b.1));
        sides.into_iter().for_each(|(neighbour, share)| carry(beliefs, neighbour, share));
        for Candidate { target, score, .. } in &mut beliefs.candidates {
            let (mut odds, mut links) = self.reversals[*target];
            if let Some(own) = self.entered[source].as_ref().filter(|own| own.target == *target) {
                (odds, links) = (odds - own.evidence, links - 1);
            }
            if let ([(_, first), (_, second)], 1..) = (&mut score.kinds[..], links) {
                let moved = (*second - *first) / (1.0 + (-odds).exp());
                (*first, *second) = (*first + moved, *second - moved);
            }
        }
    }

    /// The first of `others` that has a link and this clause's label, and how much it carries over.
    fn nearest(
        &self,
        source: usize,
        others: impl Iterator<Item = usize>,
    ) -> Option<(&Entered<'a>, f32)> {
        let mut share = CARRIED;
        for other in others.take(REACH) {
            match (self.labels[other] == self.labels[source], &self.entered[other]) {
                (true, Some(entered)) => return Some((entered, share)),
                (true, None) => share *= PAST_A_PEER,
                (false, _) => share *= PAST_ANOTHER,
            }
        }
        None
    }
}

/// Two clauses that the models would link alike probably have the same target, whichever it is.
fn carry(beliefs: &mut Beliefs<'_>, neighbour: &Entered<'_>, share: f32) {
    let Some(chosen) = beliefs.candidates.iter().position(|own| own.target == neighbour.target)
    else {
        return;
    };
    let mut carried = 0.0;
    for own in &mut beliefs.candidates {
        let theirs = candidate(&neighbour.beliefs, own.target).map_or(0.0, |theirs| theirs.chance);
        let moved = share * own.chance.min(theirs);
        (own.chance, carried) = (own.chance - moved, carried + moved);
    }
    beliefs.candidates[chosen].chance += carried;
}

fn candidate<'b, 'a>(beliefs: &'b Beliefs<'a>, target: usize) -> Option<&'b Candidate<'a>> {
    beliefs.candidates.iter().find(|candidate| candidate.target == target)
}

/// The probability of a link type, where the models choose between it and one other.
fn chance_of_two(score: &PairScore<'_>, kind: &str) -> Option<f32> {
    let found = score.kinds.iter().find(|(own, _)| *own == kind);
    found.filter(|_| score.kinds.len() == 2).map(|&(_, chance)| chance)
}

fn logit(chance: f32) -> f32 {
    (chance / (1.0 - chance)).ln()
}
