//! What a review's clauses look like to any policy, after Stab and Gurevych (2014).
//!
//! Saved weights refer to these features, so any change here needs a new format version.

mod clause;
mod indicators;
mod kernel;
mod measures;
mod terms;

use std::sync::Arc;

use clausa_corpus::{Span, text_hash};
use clausa_syntax::Word;

use crate::Guesses;

/// How many dense hand-built features a clause has: a constant, its measures and their kernel.
pub(crate) const DENSE: usize = 1 + measures::COUNT + kernel::WIDTH;
/// Small, because the kernel covers most of what the measures say.
const LINEAR_SCALE: f32 = 0.2;

/// A review, with what the parser and the encoder made of it.
#[derive(Clone, Copy, Debug)]
pub struct FeatureInput<'a> {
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
    pub(crate) states: Option<Vec<Arc<[f32]>>>,
    pub(crate) guesses: Option<Arc<Guesses>>,
}

#[derive(Clone, Debug)]
pub struct Vector<'a> {
    /// Hashed terms: each one's bucket, and its value.
    pub terms: &'a [(u16, f32)],
    pub dense: Vec<f32>,
}

#[derive(Clone, Debug)]
pub(crate) struct ClauseFeatures {
    pub(crate) paragraph: usize,
    /// Buckets with their values.
    pub(crate) terms: Vec<(u16, f32)>,
    measures: [f32; measures::COUNT],
    has_kernel: bool,
}

impl ClauseFeatures {
    /// Made on demand, since they are ten times the size of the measures.
    pub(crate) fn dense(&self) -> impl Iterator<Item = f32> {
        let (scale, waves) = if self.has_kernel { (LINEAR_SCALE, kernel::WIDTH) } else { (1.0, 0) };
        let linear = self.measures.iter().map(move |measure| scale * measure);
        let kernel = kernel::expand(&self.measures).take(waves).chain(std::iter::repeat(0.0));
        [1.0].into_iter().chain(linear).chain(kernel).take(DENSE)
    }
}

impl Features {
    /// A clause with no parse has no words. States count as absent unless there is one a clause,
    /// all finite and of one length.
    pub fn new(input: &FeatureInput) -> Self {
        let clauses = clause::read(input);
        let review = measures::Review::new(&clauses);
        let describe = |index: usize| ClauseFeatures {
            paragraph: clauses[index].paragraph,
            terms: terms::of(&clauses, index),
            measures: review.measure(index),
            has_kernel: true,
        };
        Self {
            hash: text_hash(input.text),
            clauses: (0..clauses.len()).map(describe).collect(),
            states: input.states.and_then(|states| unit_states(states, clauses.len())),
            guesses: None,
        }
    }

    /// The first look then starts from these guesses, and learns only what they get wrong. A
    /// policy that was trained with guesses needs them for every review, from the same model.
    #[must_use]
    pub fn with_guesses(self, guesses: Guesses) -> Self {
        Self { guesses: Some(Arc::new(guesses)), ..self }
    }

    /// What the clauses say, with no guesses and no measures of where they stand. For polarity
    /// those only mislead, most of all in a review that is shorter than any that was learned.
    #[must_use]
    pub fn wording(mut self) -> Self {
        self.clauses.iter_mut().for_each(|clause| clause.measures.fill(0.0));
        Self { guesses: None, ..self.without_kernel() }
    }

    /// Adds the guesses, if there are any, to a first look's scores.
    pub(crate) fn guided(&self, mut scores: Vec<f32>, labels: &[String]) -> Vec<f32> {
        self.guesses.iter().for_each(|guesses| guesses.add_to(&mut scores, labels, 1.0));
        scores
    }

    /// The linear basis of the paper, for experiments. No saved policy understands it.
    #[must_use]
    pub fn without_kernel(mut self) -> Self {
        self.clauses.iter_mut().for_each(|clause| clause.has_kernel = false);
        self
    }

    #[must_use]
    pub fn without_states(self) -> Self {
        Self { states: None, ..self }
    }

    /// Each clause's hand-built features, for another learner.
    pub fn vectors(&self) -> impl Iterator<Item = Vector<'_>> {
        self.clauses.iter().map(|clause| {
            let width = if clause.has_kernel { DENSE } else { DENSE - kernel::WIDTH };
            Vector { terms: &clause.terms, dense: clause.dense().take(width).collect() }
        })
    }

    /// How many clauses the review has.
    pub fn len(&self) -> usize {
        self.clauses.len()
    }

    pub fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }

    /// One unit vector a clause. They are much of a review's size, so other models share them.
    pub fn states(&self) -> Option<&[Arc<[f32]>]> {
        self.states.as_deref()
    }

    pub(crate) fn state_width(&self) -> Option<usize> {
        Some(self.states.as_ref()?.first()?.len())
    }
}

fn unit_states(states: &[Vec<f32>], clauses: usize) -> Option<Vec<Arc<[f32]>>> {
    let width = states.first()?.len();
    let sound = |state: &Vec<f32>| state.len() == width && state.iter().all(|x| x.is_finite());
    let unit = |state: &Vec<f32>| {
        let length = state.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>().sqrt();
        state.iter().map(|&x| (f64::from(x) / length.max(f64::MIN_POSITIVE)) as f32).collect()
    };
    (width > 0 && states.len() == clauses && states.iter().all(sound))
        .then(|| states.iter().map(unit).collect())
}
