//! The parser's four trained parts, their file, and the way from a text to its trees.

use std::io;

use clausa_corpus::Span;
use serde::{Deserialize, Serialize};

use crate::boundary::Break;
use crate::form::Form;
use crate::run_ons::Stretch;
use crate::tagger::{Tagged, Tagger};
use crate::tokens::Token;
use crate::weights::{Weights, pack, unpack};
use crate::word::{Penn, Tag, Word};
use crate::{labeller, other_languages, parser, sentences};

#[derive(Serialize, Deserialize)]
pub struct Model {
    pub(crate) tagger: Tagger,
    pub(crate) parser: Weights,
    pub(crate) labeller: Weights,
    pub(crate) run_ons: Weights,
}

impl Model {
    pub fn from_bytes(bytes: &[u8]) -> io::Result<Self> {
        unpack(bytes)
    }

    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        pack(self)
    }

    /// Each token's break, and its word in the tree of its sentence.
    pub(crate) fn trees(&self, tokens: &[Token]) -> (Vec<Break>, Vec<Word>) {
        let mut words = Vec::with_capacity(tokens.len());
        let (breaks, tags) = self.sentences(tokens);
        for sentence in sentences::ranges(&breaks) {
            let tree = self.tree(&tokens[sentence.clone()], &tags[sentence.clone()]).into_iter();
            words.extend(tree.map(|w| Word { head: w.head.map(|at| at + sentence.start), ..w }));
        }
        (breaks, words)
    }

    /// Each token's break and tags. The break at a sentence's start is certain.
    pub(crate) fn sentences(&self, tokens: &[Token]) -> (Vec<Break>, Vec<(Tag, Penn)>) {
        let mut breaks = sentences::breaks(tokens, &self.tagger.lexicon);
        let mut tags = Vec::with_capacity(tokens.len());
        for range in sentences::ranges(&breaks) {
            let stretch = Stretch::new(tokens, &breaks, range.clone(), &self.tagger);
            let is_english = other_languages::is_english(&tokens[range.clone()]);
            let starts = if is_english { stretch.starts(&self.run_ons) } else { Vec::new() };
            tags.extend(stretch.into_tags(&starts, &self.tagger));
            for start in starts {
                breaks[range.start + start] = Break::Certain;
            }
        }
        (breaks, tags)
    }

    fn tree(&self, tokens: &[Token], tags: &[(Tag, Penn)]) -> Vec<Word> {
        let forms: Vec<Form> = tokens.iter().map(Token::form).collect();
        self.tree_of(&forms, tags, |index| tokens[index].span)
    }

    /// One sentence's words, with heads counted from its start.
    pub(crate) fn tree_of(
        &self,
        forms: &[Form],
        tags: &[(Tag, Penn)],
        span: impl Fn(usize) -> Span,
    ) -> Vec<Word> {
        let tagged = Tagged::all(forms, tags);
        let heads = parser::heads(&self.parser, &tagged);
        let relations = labeller::relations(&self.labeller, &tagged, &heads);
        let word = |(index, (tag, penn))| Word {
            span: span(index),
            tag,
            penn,
            head: heads[index],
            relation: relations[index],
        };
        tags.iter().copied().enumerate().map(word).collect()
    }
}
