//! A parsed text, with the phrases that start and end at each word.

use std::ops::Range;

use crate::boundary::{Break, Gap};
use crate::form::{Form, near};
use crate::model::Model;
use crate::tagger::Tagged;
use crate::tokens::{Kind, Token, part_joined_words, tokenise};
use crate::weights::{extend, mix};
use crate::word::{Relation, Word};

/// A word with all that depends on it.
struct Phrase {
    tokens: Range<usize>,
    /// Which of a clause's parts it has, as bits.
    parts: u64,
}

/// Each list has one entry a token.
pub struct Parsed<'a> {
    pub tokens: Vec<Token<'a>>,
    pub breaks: Vec<Break>,
    pub words: Vec<Word>,
    pub forms: Vec<Form>,
    pub tagged: Vec<Tagged>,
    /// The head of the longest phrase that starts with the word, marks aside.
    pub starting: Vec<Option<usize>>,
    pub ending: Vec<Option<usize>>,
    /// Whether the writer uses capitals, full stops and commas, as bits. Without that, nothing
    /// can be read into their absence.
    pub habits: u64,
    phrases: Vec<Phrase>,
    possible_tags: Vec<u32>,
}

impl<'a> Parsed<'a> {
    pub fn new(parser: &Model, text: &'a str) -> Self {
        let tokens = part_joined_words(tokenise(text));
        let (breaks, words) = parser.trees(&tokens);
        let forms: Vec<Form> = tokens.iter().map(Token::form).collect();
        let tags: Vec<_> = words.iter().map(|word| (word.tag, word.penn)).collect();
        let (tagged, phrases) = (Tagged::all(&forms, &tags), phrases(&words));
        let (mut starting, mut ending) = (vec![None; words.len()], vec![None; words.len()]);
        for (head, phrase) in phrases.iter().enumerate() {
            let first = phrase.tokens.clone().take(4).find(|&at| tokens[at].is_word());
            let last = phrase.tokens.clone().rev().take(4).find(|&at| tokens[at].is_word());
            let is_shorter = |other: usize| phrases[other].tokens.len() < phrase.tokens.len();
            for (edge, longest) in [(first, &mut starting), (last, &mut ending)] {
                if let Some(edge) = edge.filter(|&edge| longest[edge].is_none_or(is_shorter)) {
                    longest[edge] = Some(head);
                }
            }
        }
        let uses = |test: fn(&Token) -> bool| u64::from(tokens.iter().any(test));
        let habits = uses(|token| token.is_capitalised() && token.normal != "i")
            | uses(|token| token.is_stop()) << 1
            | uses(|token| token.normal == ",") << 2;
        let possible_tags = forms.iter().map(|form| parser.tagger.lexicon.tags(form)).collect();
        Self {
            tokens,
            breaks,
            words,
            forms,
            tagged,
            starting,
            ending,
            habits,
            phrases,
            possible_tags,
        }
    }

    /// A word's relation to its head, and the side that the head is on.
    pub fn role(&self, at: usize) -> u64 {
        1 + 2 * self.words[at].relation as u64 + u64::from(self.words[at].head > Some(at))
    }

    /// A word's tag, and which of a clause's parts depend on it.
    pub fn kind(&self, at: usize) -> u64 {
        mix(self.tagged[at].coarse, self.phrases[at].parts)
    }

    /// What the network is told of a token.
    pub fn features(&self, at: usize) -> Vec<u32> {
        let (token, form) = (&self.tokens[at], self.forms[at]);
        let [back, own, next] = [-1, 0, 1].map(|by| near(&self.tagged, at, by));
        let word = if token.kind == Kind::Emoji { 0 } else { form.word };
        let (top, closed) = (self.starting[at], self.ending[at]);
        let above = top.and_then(|top| self.words[top].head);
        let [top_role, closed_role] = [top, closed].map(|at| at.map_or(0, |at| self.role(at)));
        let [top_kind, above_kind, closed_kind] =
            [top, above, closed].map(|at| at.map_or(0, |at| self.kind(at)));
        let [top_tag, above_tag] = [top, above].map(|at| at.map_or(0, |at| self.tagged[at].fine));
        let phrase = top.map(|top| &self.phrases[top]);
        let size = phrase.map_or(0, |phrase| (phrase.tokens.len().min(16) * 3 / 2).ilog2().into());
        let mut features = Vec::with_capacity(18);
        #[rustfmt::skip]
        extend(&mut features, &[
            &[word], &[form.suffixes[2]], &[form.shape], &[own.fine], &[self.habits],
            &[self.possible_tags[at].into()], &[word, next.word], &[back.coarse, word],
            &[token.gap.min(Gap::Space) as u64, self.breaks[at] as u64], &[self.role(at)],
            &[top_role, size], &[top_role, top_kind], &[top_role, above_kind], &[top_tag],
            &[top_tag, above_tag], &[word, top_role, phrase.map_or(0, |phrase| phrase.parts)],
            &[closed_role], &[closed_kind],
        ]);
        features
    }
}

fn phrases(words: &[Word]) -> Vec<Phrase> {
    let alone = |at| Phrase { tokens: at..at + 1, parts: 0 };
    let mut phrases: Vec<_> = (0..words.len()).map(alone).collect();
    let arcs = || words.iter().enumerate().filter_map(|(at, word)| Some((at, word.head?)));
    // The trees are projective, so a phrase's edge is that of its outermost dependent.
    for (at, head) in arcs() {
        phrases[head].tokens.start = phrases[head].tokens.start.min(phrases[at].tokens.start);
        phrases[head].parts |= match words[at].relation {
            Relation::Nsubj | Relation::Csubj | Relation::Expl => 1,
            Relation::Cop | Relation::Aux => 2,
            Relation::Mark => 4,
            Relation::Cc => 8,
            _ => 0,
        };
    }
    for (at, head) in arcs().rev() {
        phrases[head].tokens.end = phrases[head].tokens.end.max(phrases[at].tokens.end);
    }
    phrases
}
