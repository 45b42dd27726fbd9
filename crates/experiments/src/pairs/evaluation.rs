//! How well pairs were typed, with intervals, since test sets of pairs are small.

use std::collections::BTreeMap;

use clausa_corpus::score::Classes;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

const RESAMPLES: usize = 1000;

/// An undefined figure is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PairEvaluation {
    pub pairs: usize,
    pub accuracy: Option<Estimate>,
    pub macro_f1: Option<Estimate>,
    /// By type.
    pub f1: BTreeMap<String, Option<Estimate>>,
    pub warning: Option<String>,
}

/// With its 95% percentile interval, from resampling the pairs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl PairEvaluation {
    /// `outcomes` has each pair's true type and its predicted one.
    pub fn new(outcomes: &[(String, String)], warning: Option<String>) -> Self {
        let whole = tally(outcomes.iter());
        let mut generator = ChaCha8Rng::seed_from_u64(0);
        let resample = |_| tally(outcomes.iter().filter_map(|_| outcomes.choose(&mut generator)));
        let resamples: Vec<_> = (0..RESAMPLES).map(resample).collect();
        let estimate = |figure: &dyn Fn(&Classes) -> Option<f64>| {
            let mut figures: Vec<_> = resamples.iter().filter_map(figure).collect();
            figures.sort_by(f64::total_cmp);
            let tail = figures.len() / 40;
            let (low, high) = (*figures.get(tail)?, figures[figures.len() - 1 - tail]);
            Some(Estimate { value: figure(&whole)?, low, high })
        };
        let f1 = |kind: &String| (kind.clone(), estimate(&|tally| tally.0.get(kind)?.f1()));
        Self {
            pairs: outcomes.len(),
            accuracy: estimate(&Classes::accuracy),
            macro_f1: estimate(&Classes::macro_f1),
            f1: whole.0.keys().map(f1).collect(),
            warning,
        }
    }
}

fn tally<'a>(outcomes: impl Iterator<Item = &'a (String, String)>) -> Classes {
    let mut tally = Classes::default();
    outcomes.for_each(|(expected, predicted)| tally.add(expected, Some(predicted)));
    tally
}
