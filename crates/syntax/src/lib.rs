//! Tokens, tags, dependency trees and clause splitting, for English. Other text is cut at its marks.

mod boundary;
mod cuts;
mod form;
mod labeller;
mod markup;
mod model;
mod network;
mod other_languages;
mod parser;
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
use cuts::CutModel;
pub use cuts::{Cut, Example, Splitter};
use model::Model;
pub use word::{Penn, Relation, Tag, Word};

static SHIPPED: LazyLock<Model> = LazyLock::new(|| {
    Model::from_bytes(include_bytes!("../../../assets/models/syntax/weights.bin"))
        .expect("the embedded weights are written by this crate's syntax-train example")
});

static SHIPPED_CUTS: LazyLock<CutModel> = LazyLock::new(|| {
    CutModel::from_bytes(include_bytes!("../../../assets/models/syntax/cuts.bin"))
        .expect("the embedded weights are written by this crate's syntax-train-cuts example")
});

/// The words of `text`, in order, with one tree for each sentence.
pub fn parse(text: &str) -> Vec<Word> {
    SHIPPED.trees(&tokens::tokenise(text)).1
}

/// A review's clauses: in order, trimmed and never empty. Only white space lies between them.
pub fn split(text: &str) -> Vec<Span> {
    splitter().split(text)
}

/// Every place where a clause other than the first could start, in order.
pub fn cut_probabilities(text: &str) -> Vec<Cut> {
    splitter().cut_probabilities(text)
}

/// The splitter behind [`split`], which a project's own cuts can teach.
pub fn splitter() -> Splitter<'static> {
    Splitter::new(&SHIPPED, &SHIPPED_CUTS)
}
