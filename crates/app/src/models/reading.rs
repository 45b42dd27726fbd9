//! All that the models need to know of one way of splitting a review.

use clausa_corpus::{Span, TextIndex, text_hash};
use clausa_lspi::Features;
use clausa_ranker::Layout;
use clausa_syntax::Word;

use crate::neural::{Pair, Parsed};

pub(crate) struct Reading {
    pub text_hash: u64,
    pub clauses: Vec<Span>,
    pub features: Features,
    pub layout: Layout,
    texts: Vec<String>,
    hashes: Vec<u64>,
    parses: Vec<Vec<Word>>,
}

impl Reading {
    /// `states` has one vector a clause, where there is an encoder.
    pub fn new(text: &str, clauses: &[Span], states: Option<&[Vec<f32>]>) -> Self {
        let texts = clause_texts(text, clauses);
        let parses: Vec<_> = texts.iter().map(|text| clausa_syntax::parse(text)).collect();
        Self {
            text_hash: text_hash(text),
            clauses: clauses.to_vec(),
            features: Features::new(&clausa_lspi::Reading {
                text,
                clauses,
                parses: &parses,
                states,
            }),
            layout: Layout::new(text, clauses, states),
            hashes: texts.iter().map(|text| text_hash(text)).collect(),
            texts: texts.into_iter().map(str::to_owned).collect(),
            parses,
        }
    }

    pub fn pair(&self, (source, target): (usize, usize)) -> Pair<'_> {
        let parsed =
            |clause: usize| Parsed { text: &self.texts[clause], words: &self.parses[clause] };
        Pair { source: parsed(source), target: parsed(target) }
    }

    /// The same for the same two texts, wherever they stand.
    pub fn pair_key(&self, (source, target): (usize, usize)) -> (u64, u64) {
        (self.hashes[source], self.hashes[target])
    }
}

pub(crate) fn clause_texts<'a>(text: &'a str, clauses: &[Span]) -> Vec<&'a str> {
    let index = TextIndex::new(text);
    clauses.iter().map(|&clause| index.slice(clause)).collect()
}
