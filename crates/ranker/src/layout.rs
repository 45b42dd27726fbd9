//! What the ranker knows of a review before any clause is labelled.

use std::sync::Arc;

use clausa_corpus::{Span, TextIndex};

/// Too frequent to show that two clauses share a subject.
const STOP_WORDS: [&str; 30] = [
    "the", "and", "was", "were", "for", "with", "that", "this", "had", "have", "are", "but", "not",
    "very", "they", "there", "our", "you", "from", "all", "which", "would", "has", "its", "can",
    "will", "their", "when", "out", "too",
];

/// Openings that tie a clause to the one before it.
const CONTINUATIONS: [&str; 14] = [
    "it", "they", "he", "she", "this", "that", "which", "because", "as", "since", "for", "even",
    "and", "with",
];

/// Openings that draw a conclusion from what came before.
const CONCLUSIONS: [&str; 8] =
    ["so", "therefore", "thus", "hence", "overall", "all", "what", "that"];

const LANES: usize = 16;

/// The clauses of one review, with their places and contents.
#[derive(Clone, Debug)]
pub struct Layout(pub(crate) Vec<Clause>);

#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub sentence: usize,
    pub paragraph: usize,
    pub words: usize,
    pub continues: bool,
    pub concludes: bool,
    /// Sorted and distinct.
    stems: Vec<String>,
    /// Empty without an encoder.
    state: Arc<[f32]>,
}

impl Layout {
    /// `states` are the encoder's unit vectors, one a clause.
    pub fn new(text: &str, clauses: &[Span], states: Option<&[Arc<[f32]>]>) -> Self {
        let text = TextIndex::new(text);
        let (mut sentence, mut paragraph, mut last_end) = (0, 0, 0);
        let clauses = clauses.iter().enumerate().map(|(index, &span)| {
            if text.slice(Span::new(last_end, span.start)).contains('\n') {
                paragraph += 1;
                sentence += 1;
            }
            last_end = span.end;
            let lower = text.slice(span).to_lowercase();
            let words: Vec<_> =
                lower.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
            let opens_with = |list: &[&str]| words.first().is_some_and(|word| list.contains(word));
            let content = words.iter().filter(|word| word.len() > 2 && !STOP_WORDS.contains(word));
            let mut stems: Vec<String> =
                content.map(|word| word.trim_end_matches('s').chars().take(6).collect()).collect();
            stems.sort();
            stems.dedup();
            let clause = Clause {
                sentence,
                paragraph,
                words: words.len(),
                continues: opens_with(&CONTINUATIONS),
                concludes: opens_with(&CONCLUSIONS),
                stems,
                state: states.and_then(|states| states.get(index)).cloned().unwrap_or_default(),
            };
            sentence += usize::from(
                lower.trim_end_matches(['"', ')', '\'', '”']).ends_with(['.', '!', '?', '…']),
            );
            clause
        });
        Self(clauses.collect())
    }
}

impl Clause {
    pub fn similarity(&self, other: &Clause) -> f32 {
        // Separate sums let the compiler use vector instructions.
        let mut sums = [0.0; LANES];
        for (own, other) in self.state.chunks(LANES).zip(other.state.chunks(LANES)) {
            sums.iter_mut().zip(own.iter().zip(other)).for_each(|(sum, (a, b))| *sum += a * b);
        }
        sums.iter().sum()
    }

    pub fn shared_stems(&self, other: &Clause) -> usize {
        self.stems.iter().filter(|stem| other.stems.binary_search(stem).is_ok()).count()
    }
}
