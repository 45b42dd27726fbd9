//! Agreement, bias and gold aggregation over a team's annotations. This crate does no I/O.

mod results;

use clausa_corpus::{Annotation, Review, Scheme};
pub use results::*;

// Signatures only, so that dependent crates compile. The next commit replaces them.
pub fn agreement(_: &Scheme, _: &[Review], _: &Scope) -> Agreement {
    Agreement::default()
}
pub fn trend(_: &Scheme, _: &[Review]) -> Trend {
    Trend::default()
}
pub fn confusion_cell(
    _: &Scheme,
    _: &[Review],
    _: &Scope,
    _pair: Option<[&str; 2]>,
    _row: &str,
    _column: &str,
) -> Vec<CellClause> {
    Vec::new()
}
pub fn review_agreement(_: &Review) -> Option<f64> {
    None
}
pub fn annotators(_: &Scheme, _: &[Review], _checks: &[bool]) -> Vec<AnnotatorStats> {
    Vec::new()
}
pub fn bias(_: &Scheme, _: &[Review]) -> Bias {
    Bias::default()
}
pub fn corpus_statistics(_: &Scheme, _: &[Review]) -> CorpusStatistics {
    CorpusStatistics::default()
}
pub fn html_report(
    _title: &str,
    _: &Scheme,
    _: &[Review],
    _checks: &[bool],
    _named: bool,
) -> String {
    String::new()
}
pub fn dataset_card(_title: &str, _: &Scheme, _reviews: &[Review], _team: &[Review]) -> String {
    String::new()
}
pub struct Voters;
impl Voters {
    pub fn fit(_: &Scheme, _: &[Review], _: Method) -> Self {
        Self
    }
    pub fn gold(&self, _: &Scheme, _: &Review, _fixed: &[Ruling]) -> Option<Annotation> {
        None
    }
    pub fn disputes(&self, _: &Scheme, _: &Review, _fixed: &[Ruling]) -> Vec<Dispute> {
        Vec::new()
    }
}
