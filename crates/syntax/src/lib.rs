//! Tokens, tags, dependency trees and clause splitting, for English. Other text is cut at its marks.

mod boundary;
mod clauses;
mod form;
mod labeller;
mod markup;
mod model;
mod other_languages;
mod parser;
mod phrases;
mod run_ons;
mod sentences;
mod spelling;
mod tagger;
mod tokens;
#[doc(hidden)]
pub mod training;
mod weights;
mod word;

use std::sync::LazyLock;

use clausa_corpus::Span;
use model::Model;
pub use word::{Penn, Relation, Tag, Word};

static SHIPPED: LazyLock<Model> = LazyLock::new(|| {
    Model::from_bytes(include_bytes!("../../../assets/models/syntax/weights.bin"))
        .expect("the embedded weights are written by this crate's syntax-train example")
});

/// The words of `text`, in order, with one tree for each sentence.
pub fn parse(text: &str) -> Vec<Word> {
    SHIPPED.parse(text)
}

/// A review's clauses: in order, trimmed and never empty. Only white space lies between them.
pub fn split(text: &str) -> Vec<Span> {
    SHIPPED.split(text)
}
