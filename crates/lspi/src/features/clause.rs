//! A clause's words and its place in the review, which every kind of feature starts from.

use clausa_corpus::{Span, TextIndex};
use clausa_syntax::Word;

use super::{FeatureInput, indicators};
use crate::hashing::of_bytes;

pub(super) struct Clause<'a> {
    pub text: &'a str,
    pub words: &'a [Word],
    /// Each word in lower case, with every digit a zero.
    pub forms: Vec<String>,
    pub hashes: Vec<u64>,
    pub paragraph: usize,
    pub indicators: [bool; indicators::COUNT],
}

impl Clause<'_> {
    pub fn ends_sentence(&self) -> bool {
        self.text.trim_end_matches(['"', '\'', ')', '”', '’', ' ']).ends_with(['.', '!', '?', '…'])
    }

    pub fn root(&self) -> Option<usize> {
        self.words.iter().position(|word| word.head.is_none())
    }
}

pub(super) fn read<'a>(input: &FeatureInput<'a>) -> Vec<Clause<'a>> {
    let review = TextIndex::new(input.text);
    let mut paragraph = 0;
    let mut previous: Option<Span> = None;
    let read_one = |(index, &span): (usize, &Span)| {
        let span = review.trim(span);
        if let Some(previous) = previous.replace(span) {
            let gap = review.slice(Span::new(previous.end, span.start));
            paragraph += usize::from(gap.contains('\n'));
        }
        let words = input.parses.get(index).map_or(&[][..], Vec::as_slice);
        let own = TextIndex::new(review.slice(input.clauses[index]));
        let forms: Vec<String> = words.iter().map(|word| form(own.slice(word.span))).collect();
        Clause {
            text: review.slice(span),
            words,
            hashes: forms.iter().map(of_bytes).collect(),
            indicators: indicators::find(&forms),
            forms,
            paragraph,
        }
    };
    input.clauses.iter().enumerate().map(read_one).collect()
}

fn form(word: &str) -> String {
    let plain = |character: char| match character {
        '0'..='9' => '0',
        '’' => '\'',
        other => other,
    };
    word.chars().flat_map(char::to_lowercase).map(plain).collect()
}
