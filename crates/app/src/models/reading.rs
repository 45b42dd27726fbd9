//! All that the models need to know of one way of splitting a review.

use std::sync::Arc;

use clausa_corpus::{Span, TextIndex, text_hash};
use clausa_lspi::{Features, Guesses};
use clausa_ranker::Layout;
use clausa_syntax::Word;

use crate::neural::{Impression, Pair, Parsed, Passage};

/// A review whose clauses are parsed.
pub(crate) struct Parse {
    pub text: String,
    pub clauses: Vec<Span>,
    pub texts: Vec<String>,
    trees: Vec<Vec<Word>>,
}

pub(crate) struct Reading {
    pub text_hash: u64,
    pub parse: Parse,
    pub features: Features,
    pub layout: Layout,
    /// The starter reader's, where the features were made from it.
    pub impression: Option<Arc<Impression>>,
}

impl Parse {
    pub fn new(text: &str, clauses: &[Span]) -> Self {
        let index = TextIndex::new(text);
        let texts: Vec<_> = clauses.iter().map(|&clause| index.slice(clause).to_owned()).collect();
        let trees = texts.iter().map(|text| clausa_syntax::parse(text)).collect();
        Self { text: text.to_owned(), clauses: clauses.to_vec(), texts, trees }
    }

    pub fn passage(&self) -> Passage<'_> {
        Passage { text: &self.text, clauses: &self.clauses, trees: &self.trees }
    }

    pub fn pair(&self, (source, target): (usize, usize)) -> Pair<'_> {
        let parsed =
            |clause: usize| Parsed { text: &self.texts[clause], words: &self.trees[clause] };
        Pair { source: parsed(source), target: parsed(target) }
    }

    /// The same for the same two texts, wherever they stand.
    pub fn pair_key(&self, (source, target): (usize, usize)) -> (u64, u64) {
        (text_hash(&self.texts[source]), text_hash(&self.texts[target]))
    }

    pub fn words(&self, clause: usize) -> Vec<String> {
        let text = TextIndex::new(&self.texts[clause]);
        self.trees[clause].iter().map(|word| text.slice(word.span).to_owned()).collect()
    }
}

impl Reading {
    /// `states` has one vector a clause, where there is an encoder.
    pub fn new(parse: Parse, states: Option<&[Vec<f32>]>) -> Self {
        let Parse { text, clauses, trees: parses, .. } = &parse;
        Self {
            text_hash: text_hash(text),
            features: Features::new(&clausa_lspi::Reading { text, clauses, parses, states }),
            layout: Layout::new(text, clauses, states),
            impression: None,
            parse,
        }
    }

    /// With `is_guided`, the policy starts from the reader's labels. Otherwise it gets only the
    /// reader's states.
    pub fn impressed(parse: Parse, impression: Arc<Impression>, is_guided: bool) -> Self {
        let mut reading = Self::new(parse, Some(&impression.states));
        if is_guided {
            reading.features = reading.features.with_guesses(guesses(&impression));
        }
        Self { impression: Some(impression), ..reading }
    }
}

/// A reader is too sure of itself on reviews that are unlike those it learned.
const SOFTENING: f32 = 0.35;

pub(super) fn guesses(impression: &Impression) -> Guesses {
    let soften = |chances: &Vec<f32>| {
        let soft = chances.iter().map(|chance| chance.powf(SOFTENING));
        let sum: f32 = soft.clone().sum();
        soft.map(|chance| chance / sum).collect()
    };
    Guesses {
        labels: impression.labels.clone(),
        chances: impression.chances.iter().map(soften).collect(),
    }
}
