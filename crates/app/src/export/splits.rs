//! Train, dev and test splits. A review's side comes from a hash of its text or group, so it stays
//! the same as the corpus grows, whatever else is exported.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clausa_corpus::{Meta, text_hash};
use clausa_formats::Format;
use clausa_store::StoredReview;
use serde::Deserialize;
use ts_rs::TS;

use crate::Error;

pub(super) const NAMES: [&str; 3] = ["train", "dev", "test"];

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Splits {
    /// For train, dev and test, in any unit.
    pub shares: [f64; 3],
    /// A metadata field, such as `hotel`, whose reviews stay on one side. Identical texts always do.
    pub by: Option<String>,
    pub seed: u32,
}

/// Is shown every review of the project, in the order of import. Sides are indices into [`NAMES`].
pub(super) struct Splitter<'a> {
    splits: &'a Splits,
    groups: HashMap<String, usize>,
    texts: HashMap<u64, usize>,
}

impl<'a> Splitter<'a> {
    pub fn new(splits: &'a Splits) -> Result<Self, Error> {
        let sum: f64 = splits.shares.iter().sum();
        if !sum.is_finite() || sum <= 0.0 || splits.shares.iter().any(|share| *share < 0.0) {
            return Err(Error::bad_input(
                "the shares of train, dev and test must be 0 or more, and not all 0",
            ));
        }
        Ok(Self { splits, groups: HashMap::new(), texts: HashMap::new() })
    }

    /// `None` for a review that would bring a text to a second side. An error matters only if the
    /// review is exported.
    pub fn place(&mut self, review: &StoredReview) -> Result<Option<usize>, Error> {
        let (text, given) = (text_hash(&review.text), side_of(&review.meta));
        let group = match &self.splits.by {
            Some(by) => field(review, by)?,
            None => text.to_string(),
        };
        let drawn = given.unwrap_or_else(|| self.draw(&group));
        let side = given.unwrap_or(*self.groups.entry(group).or_insert(drawn));
        Ok((*self.texts.entry(text).or_insert(side) == side).then_some(side))
    }

    fn draw(&self, group: &str) -> usize {
        let Splits { shares, seed, .. } = self.splits;
        let draw = (text_hash(&format!("{seed} {group}")) >> 11) as f64 / (1u64 << 53) as f64;
        let place = draw * shares.iter().sum::<f64>();
        let is_past = |side: &usize| place >= shares[..*side].iter().sum() && shares[*side] > 0.0;
        (0..NAMES.len()).rfind(is_past).unwrap_or(0)
    }
}

/// The side that a review's `split` names.
pub(super) fn side_of(meta: &Meta) -> Option<usize> {
    match meta.get("split")?.as_str()?.trim().to_lowercase().as_str() {
        "train" | "training" => Some(0),
        "dev" | "development" | "val" | "valid" | "validation" => Some(1),
        "test" | "testing" => Some(2),
        _ => None,
    }
}

/// Writes the side as `split`. Any other value that the review came with moves to `original_split`.
pub(super) fn mark(meta: &mut Meta, side: usize) {
    if let Some(old) = meta.insert("split".into(), NAMES[side].into())
        && old != NAMES[side]
    {
        meta.entry("original_split").or_insert(old);
    }
}

fn field(review: &StoredReview, name: &str) -> Result<String, Error> {
    let value = review.meta.get(name).or_else(|| {
        review.meta.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    });
    // One file has 12 where another has "12".
    let text = |value: &serde_json::Value| value.as_str().map_or(value.to_string(), str::to_owned);
    value.map(text).ok_or_else(|| {
        let (id, fields) = (&review.id, review.meta.keys().collect::<Vec<_>>());
        Error::bad_input(format!(
            "the review {id:?} has no field {name:?} to split by; it has {fields:?}"
        ))
    })
}

/// `NAME.EXT` becomes `NAME.train.EXT`. The end of a name such as "corpus v1.2" is no extension.
pub(super) fn path(out: &Path, format: Format, side: usize) -> PathBuf {
    let extension = out.extension().and_then(|extension| extension.to_str()).filter(|extension| {
        extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric)
    });
    match extension {
        Some(extension) => out.with_extension(NAMES[side]).with_added_extension(extension),
        None => out.with_added_extension(NAMES[side]).with_added_extension(format.extension()),
    }
}
