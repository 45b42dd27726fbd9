//! Train, dev and test splits. A review's side comes from a hash of its text or group, so it stays
//! the same as the corpus grows, whatever else is exported. A side that was released is for good.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clausa_corpus::{Meta, text_hash};
use clausa_formats::Format;
use clausa_store::{Project, Released, Splits, StoredReview, Viewer};

use crate::Error;
use crate::metadata::{listed, value_of};

pub(super) const NAMES: [&str; 3] = ["train", "dev", "test"];

/// Is shown every review of the project, in the order of import. Sides are indices into [`NAMES`].
pub(super) struct Splitter<'a> {
    splits: &'a Splits,
    groups: HashMap<String, usize>,
    texts: HashMap<u64, usize>,
    released: HashMap<u64, usize>,
}

impl<'a> Splitter<'a> {
    pub fn new(project: &Project, splits: &'a Splits) -> Result<Self, Error> {
        let sum: f64 = splits.shares.iter().sum();
        if !sum.is_finite() || sum <= 0.0 || splits.shares.iter().any(|share| *share < 0.0) {
            return Err(Error::bad_input(
                "the shares of train, dev and test must be 0 or more, and not all 0",
            ));
        }
        let (mut groups, mut released) = (HashMap::new(), HashMap::new());
        for (_, release) in project.releases()? {
            for Released { key, text_hash, side, .. } in release.reviews {
                if released.contains_key(&text_hash) || side >= NAMES.len() {
                    continue;
                }
                released.insert(text_hash, side);
                let Some(by) = &splits.by else { continue };
                match project.review(&Viewer::Lead, &key) {
                    Ok(review) => {
                        _ = value_of(&review.meta, by).map(|own| groups.entry(own).or_insert(side))
                    }
                    Err(clausa_store::Error::NoSuchReview) => {}
                    Err(error) => return Err(error.into()),
                }
            }
        }
        Ok(Self { splits, groups, texts: released.clone(), released })
    }

    /// `None` for a review that would bring a text to a second side. An error matters only if the
    /// review is exported.
    pub fn place(&mut self, review: &StoredReview) -> Result<Option<usize>, Error> {
        let text = text_hash(&review.text);
        let given = side_of(&review.meta).or(self.released.get(&text).copied());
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
pub(crate) fn side_of(meta: &Meta) -> Option<usize> {
    match value_of(meta, "split")?.trim().to_lowercase().as_str() {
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
    value_of(&review.meta, name).ok_or_else(|| {
        let (id, fields) = (&review.id, listed(review.meta.keys()));
        Error::bad_input(format!(
            "the review {id:?} has no field {name:?} to split by; it has {fields}"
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
