//! Rewrites clean sentences the way reviews are typed and exported.

use rand::Rng;

use super::treebank::{GoldWord, Sentence};
use crate::word::Tag;

impl Sentence {
    pub fn in_lower_case(mut self) -> Self {
        self.words.iter_mut().for_each(|word| word.written = word.written.to_lowercase());
        self
    }

    /// Drops each mark that heads nothing.
    pub fn without_punctuation(mut self) -> Self {
        let words = &self.words;
        let needed =
            |at: usize| words[at].head.is_none() || words.iter().any(|w| w.head == Some(at));
        let keep = |&at: &usize| words[at].tag != Tag::Punct || needed(at);
        let kept: Vec<usize> = (0..words.len()).filter(keep).collect();
        let moved = |&at: &usize| GoldWord {
            head: words[at].head.and_then(|head| kept.binary_search(&head).ok()),
            ..words[at].clone()
        };
        self.words = kept.iter().map(moved).collect();
        self
    }

    pub(super) fn roughened(&self, random: &mut impl Rng) -> Self {
        match random.random_range(0..10) {
            0..3 => self.clone().in_lower_case(),
            3..6 => self.clone().without_punctuation(),
            6..9 => self.clone().without_punctuation().in_lower_case(),
            _ => {
                let mut loud = self.clone();
                loud.words.iter_mut().for_each(|word| word.written = word.written.to_uppercase());
                loud
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    AsWritten,
    /// Only the marks that end a sentence are gone.
    NoStops,
    /// A space stands for every mark, as in Booking.com extracts.
    NoPunctuation,
    /// The same, with no capitals either.
    NoPunctuationLowerCase,
}

impl Style {
    pub const ALL: [Self; 4] =
        [Self::AsWritten, Self::NoStops, Self::NoPunctuation, Self::NoPunctuationLowerCase];

    /// The parts as one line, and the code point at which each starts.
    pub(super) fn join(self, parts: &[String]) -> (String, Vec<usize>) {
        let (mut text, mut starts, mut length) = (String::new(), Vec::new(), 0);
        for part in parts {
            let bare = || {
                let words = part.split(|c: char| !c.is_alphanumeric());
                words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
            };
            let part = match self {
                Self::AsWritten => part.clone(),
                Self::NoStops => part.trim_end_matches(['.', '!', '?', ' ']).to_owned(),
                Self::NoPunctuation => bare(),
                Self::NoPunctuationLowerCase => bare().to_lowercase(),
            };
            if !part.is_empty() {
                starts.push(length);
                length += part.chars().count() + 1;
                text.extend([&part, " "]);
            }
        }
        (text, starts)
    }
}
