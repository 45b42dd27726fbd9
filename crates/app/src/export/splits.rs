//! Seeded train, dev and test splits that keep related reviews together.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use clausa_corpus::{Review, digest, text_hash};
use serde::Deserialize;
use ts_rs::TS;

use crate::Error;

const NAMES: [&str; 3] = ["train", "dev", "test"];

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Splits {
    /// For train, dev and test, in any unit.
    pub shares: [f64; 3],
    /// A metadata field, such as `hotel`, whose reviews stay on one side. Identical texts always do.
    pub by: Option<String>,
    pub seed: u32,
}

impl Splits {
    /// Writes each review's split into its metadata, as `split`.
    pub(super) fn mark(&self, reviews: &mut [Review]) -> Result<(), Error> {
        let sum: f64 = self.shares.iter().sum();
        if !sum.is_finite() || sum <= 0.0 || self.shares.iter().any(|share| *share < 0.0) {
            return Err(Error::bad_input(
                "the shares of train, dev and test must be 0 or more, and not all 0",
            ));
        }
        let mut groups = self.groups(reviews)?;
        let seed = self.seed.to_string();
        groups.sort_by_cached_key(|group| digest(&[&seed, &reviews[group[0]].id]));
        let mut lacking = self.shares.map(|share| share / sum * reviews.len() as f64);
        for group in groups {
            // The split that is furthest from full, for its size.
            let need = |split: usize| {
                if self.shares[split] > 0.0 {
                    lacking[split] / self.shares[split]
                } else {
                    f64::NEG_INFINITY
                }
            };
            let split =
                (0..NAMES.len()).rev().max_by(|&a, &b| need(a).total_cmp(&need(b))).unwrap_or(0);
            lacking[split] -= group.len() as f64;
            for index in group {
                reviews[index].meta.insert("split".into(), NAMES[split].into());
            }
        }
        Ok(())
    }

    /// The reviews that are joined, directly or not, by their text or by the field.
    fn groups(&self, reviews: &[Review]) -> Result<Vec<Vec<usize>>, Error> {
        let mut parents: Vec<_> = (0..reviews.len()).collect();
        let mut firsts = HashMap::new();
        for (index, review) in reviews.iter().enumerate() {
            let field = self.by.as_ref().map(|by| field(review, by)).transpose()?;
            for tie in [Some(Ok(text_hash(&review.text))), field.map(Err)].into_iter().flatten() {
                let first = *firsts.entry(tie).or_insert(index);
                let (a, b) = (root(&mut parents, first), root(&mut parents, index));
                parents[a.max(b)] = a.min(b);
            }
        }
        let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        (0..reviews.len())
            .for_each(|index| groups.entry(root(&mut parents, index)).or_default().push(index));
        Ok(groups.into_values().collect())
    }
}

fn field(review: &Review, name: &str) -> Result<String, Error> {
    let value = review.meta.get(name).or_else(|| {
        review.meta.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    });
    value.map(ToString::to_string).ok_or_else(|| {
        let (id, fields) = (&review.id, review.meta.keys().collect::<Vec<_>>());
        Error::bad_input(format!(
            "the review {id:?} has no field {name:?} to split by; it has {fields:?}"
        ))
    })
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

/// One file for each split, named after `out`.
pub(super) fn files(mut reviews: Vec<Review>, out: &Path) -> Vec<(PathBuf, Vec<Review>)> {
    let file = |name: &str| {
        let extension = out
            .extension()
            .map_or(name.to_owned(), |extension| format!("{name}.{}", extension.display()));
        let own: Vec<_> = reviews
            .extract_if(.., |review| review.meta.get("split").is_some_and(|split| split == name))
            .collect();
        (out.with_extension(extension), own)
    };
    NAMES.into_iter().map(file).collect()
}
