//! What goes into and comes out of a reader: adapters and heads that read a whole review at once.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::Passage;

pub struct ReaderWeights {
    /// Different weights have different ids.
    pub id: String,
    pub bytes: Cow<'static, [u8]>,
}

/// A reader's output for one review. `states`, `chances` and `targets` have one entry for each clause.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReaderOutput {
    pub labels: Vec<String>,
    pub link_types: Vec<String>,
    /// Unit vectors.
    pub states: Vec<Vec<f32>>,
    /// The probability of each of `labels`.
    pub chances: Vec<Vec<f32>>,
    /// The other clauses that were encoded with it, the likeliest target first.
    pub targets: Vec<Vec<Target>>,
    /// For each field, and then each clause, the probability of each value.
    pub fields: Vec<(Field, Vec<Vec<f32>>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub clause: usize,
    /// What to add to the ranker's log-probability of this target.
    pub score: f32,
    /// The probability of each link type, given that there is a link.
    pub types: Vec<f32>,
    /// For the likeliest targets, DPGNN's probability of each link type, and then of no link.
    pub dpgnn: Option<Vec<f32>>,
    /// The probability that the source links to it, whatever their labels.
    pub chance: f32,
    /// For each label of the source, and then each of this clause: what this clause's having that
    /// label adds to the source's log-probability. Empty where the reader did not learn it.
    pub sway: Vec<f32>,
}

pub struct ReaderDataset<'a> {
    pub labels: Vec<String>,
    pub link_types: Vec<String>,
    pub fields: Vec<Field>,
    pub examples: Vec<ReaderExample<'a>>,
    /// A starter is trained once, for as long as it takes. Any other reader has a few minutes.
    pub is_for_starter: bool,
}

/// Something that a reader learns of each clause beside its label, such as its polarity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub values: Vec<String>,
}

/// A review with one annotation. Each list has one entry for each clause.
#[derive(Clone, Debug)]
pub struct ReaderExample<'a> {
    pub passage: Passage<'a>,
    /// A clause with no label adds nothing to the loss.
    pub labels: Vec<Option<usize>>,
    /// The target of the clause's link, and its type.
    pub links: Vec<Option<(usize, usize)>>,
    /// The targets that the labels allow, each with the ranker's log-probability. The reader
    /// learns what to add to that.
    pub candidates: Vec<Vec<(usize, f32)>>,
    /// One such list for each field.
    pub fields: Vec<Vec<Option<usize>>>,
}
