//! The documents of a study, and their folds.

use std::collections::{BTreeMap, BTreeSet};

use clausa_corpus::{Error, digest};
use clausa_lspi::Features;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

#[derive(Clone, Debug, Default)]
pub struct Corpus {
    pub labels: Vec<String>,
    pub documents: Vec<Document>,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub text_hash: u64,
    pub features: Features,
    /// One a clause, counting the corpus's labels. An unlabelled clause is not scored.
    pub labels: Vec<Option<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Plan {
    pub folds: usize,
    pub repeats: usize,
    pub seed: u64,
}

impl Corpus {
    /// For each repeat, each document's fold. Identical texts share one.
    pub fn folds(&self, plan: Plan) -> Result<Vec<Vec<usize>>, Error> {
        if !(2..=1000).contains(&plan.folds) || !(1..=1000).contains(&plan.repeats) {
            return Err(Error::bad_input(
                "cross-validation needs 2 to 1000 folds, and 1 to 1000 repeats",
            ));
        }
        let texts: BTreeSet<u64> = self.documents.iter().map(|d| d.text_hash).collect();
        if texts.len() < plan.folds {
            return Err(Error::bad_input(format!(
                "{} folds need as many different labelled texts, and there are {}; use fewer folds, or a larger corpus",
                plan.folds,
                texts.len()
            )));
        }
        let (mut texts, mut generator) =
            (Vec::from_iter(texts), ChaCha8Rng::seed_from_u64(plan.seed));
        let repeat = |_| {
            texts.shuffle(&mut generator);
            let fold_of: BTreeMap<_, _> = texts.iter().zip((0..plan.folds).cycle()).collect();
            self.documents.iter().map(|document| fold_of[&document.text_hash]).collect()
        };
        Ok((0..plan.repeats).map(repeat).collect())
    }

    /// Names these documents in these folds, so that a rival's predictions can be checked.
    pub fn digest(&self, plan: Plan) -> String {
        let documents: Vec<_> = self.documents.iter().map(|d| (d.text_hash, &d.labels)).collect();
        digest(&[&format!("{plan:?} {:?} {documents:?}", self.labels)])
    }
}
