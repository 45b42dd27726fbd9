//! Scores a model against a treebank.

use std::fmt;

use clausa_corpus::Span;

use super::noise::Style;
use super::treebank::Sentence;
use crate::cuts::Splitter;
use crate::model::Model;
use crate::sentences;
use crate::tokens::tokenise;

/// So many right out of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub right: usize,
    pub total: usize,
}

impl Share {
    fn count(&mut self, right: bool) {
        self.right += usize::from(right);
        self.total += 1;
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.total {
            0 => write!(formatter, "undefined"),
            total => write!(formatter, "{:.2}%", 100.0 * self.right as f64 / total as f64),
        }
    }
}

#[derive(Debug, Default)]
pub struct TreeScores {
    pub tags: Share,
    pub penn_tags: Share,
    pub unlabelled: Share,
    pub labelled: Share,
}

/// With gold words and sentences, and predicted tags. Punctuation counts.
pub fn score_trees(model: &Model, treebank: &[Sentence]) -> TreeScores {
    let mut scores = TreeScores::default();
    for sentence in treebank {
        let forms = sentence.forms();
        let words =
            model.tree_of(&forms, &model.tagger.tag(&forms), |index| Span::new(index, index + 1));
        for (word, gold) in words.iter().zip(&sentence.words) {
            scores.tags.count(word.tag == gold.tag);
            scores.penn_tags.count(word.penn == gold.penn);
            scores.unlabelled.count(word.head == gold.head);
            scores.labelled.count(word.head == gold.head && word.relation == gold.relation);
        }
    }
    scores
}

#[derive(Debug, Default)]
pub struct CutScores {
    pub precision: Share,
    pub recall: Share,
}

impl CutScores {
    /// Adds one text's starts, both in rising order. The first of each is no cut.
    pub fn add(&mut self, found: &[usize], gold: &[usize]) {
        for start in found.iter().skip(1) {
            self.precision.count(gold.binary_search(start).is_ok());
        }
        for start in gold.iter().skip(1) {
            self.recall.count(found.binary_search(start).is_ok());
        }
    }
}

/// Sentence starts found in each document, written as one line in `style`.
pub fn score_sentences(model: &Model, treebank: &[Sentence], style: Style) -> CutScores {
    let mut scores = CutScores::default();
    for document in treebank.chunk_by(|_, next| !next.starts_document) {
        let (text, gold) = style.join(&document.iter().map(Sentence::text).collect::<Vec<_>>());
        let tokens = tokenise(&text);
        let ranges = sentences::ranges(&model.sentences(&tokens).0);
        let found: Vec<usize> = ranges.iter().map(|range| tokens[range.start].span.start).collect();
        scores.add(&found, &gold);
    }
    scores
}

/// Clause starts against GUM's discourse units. Sentences are joined by one space, and
/// paragraphs by `paragraph_gap`.
pub fn score_clauses(splitter: &Splitter, treebank: &[Sentence], paragraph_gap: &str) -> CutScores {
    let mut scores = CutScores::default();
    for document in treebank.chunk_by(|_, next| !next.starts_document) {
        let (mut text, mut gold, mut length) = (String::new(), Vec::new(), 0);
        for sentence in document {
            let mut gap = if sentence.starts_paragraph { paragraph_gap } else { " " };
            for word in &sentence.words {
                length += gap.chars().count();
                if word.starts_discourse_unit {
                    gold.push(length);
                }
                length += word.written.chars().count();
                text.extend([gap, &word.written]);
                gap = if word.space_after { " " } else { "" };
            }
        }
        let found: Vec<usize> = splitter.split(&text).iter().map(|clause| clause.start).collect();
        scores.add(&found, &gold);
    }
    scores
}
