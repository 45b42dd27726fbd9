//! What a review's clauses look like to any policy, after Stab and Gurevych (2014).
//!
//! Saved weights refer to these features, so any change here needs a new format version.

mod clause;
mod indicators;
mod kernel;
mod measures;
mod terms;

use clausa_corpus::{Span, text_hash};
use clausa_syntax::Word;

pub(crate) use terms::BUCKETS;

/// How many dense hand-built features a clause has: a constant, its measures and their kernel.
pub(crate) const DENSE: usize = 1 + measures::COUNT + kernel::WIDTH;

/// A review, with what the parser and the encoder made of it.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'a> {
    pub text: &'a str,
    pub clauses: &'a [Span],
    /// One parse a clause, with spans that count from the clause's start.
    pub parses: &'a [Vec<Word>],
    /// One vector a clause, of any length and scale.
    pub states: Option<&'a [Vec<f32>]>,
}

/// The features of one review. They hold no label, and serve any policy.
#[derive(Clone, Debug)]
pub struct Features {
    pub(crate) hash: u64,
    pub(crate) clauses: Vec<ClauseFeatures>,
    /// One unit vector a clause.
    pub(crate) states: Option<Vec<Vec<f32>>>,
}

#[derive(Clone, Debug)]
pub(crate) struct ClauseFeatures {
    pub(crate) paragraph: usize,
    /// Buckets with their values.
    pub(crate) terms: Vec<(u16, f32)>,
    pub(crate) dense: Vec<f32>,
}

impl Features {
    /// A clause with no parse has no words. States count as absent unless there is one a clause,
    /// all finite and of one length.
    pub fn new(reading: &Reading) -> Self {
        let clauses = clause::read(reading);
        let review = measures::Review::new(&clauses);
        let describe = |index: usize| {
            let measures = review.measure(index);
            let mut dense = Vec::with_capacity(DENSE);
            dense.push(1.0);
            let scale = crate::knob("ms", 0.2);
            dense.extend(measures.iter().map(|measure| scale * measure));
            dense.extend(kernel::expand(&measures));
            let paragraph = clauses[index].paragraph;
            ClauseFeatures { paragraph, terms: terms::of(&clauses, index), dense }
        };
        Self {
            hash: text_hash(reading.text),
            clauses: (0..clauses.len()).map(describe).collect(),
            states: reading.states.and_then(|states| unit_states(states, clauses.len())),
        }
    }

    /// How many clauses the review has.
    pub fn len(&self) -> usize {
        self.clauses.len()
    }

    pub fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }

    pub(crate) fn state_width(&self) -> Option<usize> {
        Some(self.states.as_ref()?.first()?.len())
    }
}

fn unit_states(states: &[Vec<f32>], clauses: usize) -> Option<Vec<Vec<f32>>> {
    let width = states.first()?.len();
    let sound = |state: &Vec<f32>| state.len() == width && state.iter().all(|x| x.is_finite());
    let unit = |state: &Vec<f32>| {
        let length = state.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>().sqrt();
        state.iter().map(|&x| (f64::from(x) / length.max(f64::MIN_POSITIVE)) as f32).collect()
    };
    (width > 0 && states.len() == clauses && states.iter().all(sound))
        .then(|| states.iter().map(unit).collect())
}
