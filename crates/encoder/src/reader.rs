//! What goes into and comes out of a reader: adapters and heads that read a whole review at once.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::Passage;

pub struct ReaderWeights {
    /// Different weights have different ids.
    pub id: String,
    pub bytes: Cow<'static, [u8]>,
}

/// A reader's output for one review. The last three lists have one entry for each clause.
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
}

pub struct ReaderDataset<'a> {
    pub labels: Vec<String>,
    pub link_types: Vec<String>,
    pub examples: Vec<ReaderExample<'a>>,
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
}
