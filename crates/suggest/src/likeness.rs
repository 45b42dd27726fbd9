//! How alike two clauses are, by their words alone.

use std::collections::BTreeSet;

/// A clause's distinct words, in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordSet(pub BTreeSet<String>);

impl WordSet {
    pub fn new(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.map(str::to_lowercase).collect())
    }

    /// The share of their words that both have.
    pub fn likeness(&self, other: &Self) -> f32 {
        let shared = self.0.intersection(&other.0).count();
        shared as f32 / (self.0.len() + other.0.len() - shared).max(1) as f32
    }
}

/// Of unit vectors.
pub fn cosine(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}
