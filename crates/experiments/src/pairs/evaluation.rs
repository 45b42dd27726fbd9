//! How well pairs were typed, with intervals, since test sets of pairs are small.

use std::collections::BTreeMap;

use clausa_corpus::score::Classes;
use serde::Serialize;

use crate::Estimate;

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

impl PairEvaluation {
    /// `outcomes` has each pair's true type and its predicted one.
    pub fn new(outcomes: &[(String, String)], warning: Option<String>) -> Self {
        let whole = tally(outcomes.iter());
        let estimate = |figure: &dyn Fn(&Classes) -> Option<f64>| {
            Estimate::of(outcomes, |outcomes| figure(&tally(outcomes.iter().copied())))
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
