//! The places where a clause could start, and those that the model has no say in.

use clausa_corpus::Span;

use super::parsed::Parsed;
use crate::boundary::{Break, Gap};
use crate::other_languages;
use crate::sentences::{list_markers, ranges};
use crate::tagger::Lexicon;
use crate::tokens::{Kind, opens};
use crate::weights::mix;
use crate::word::{Penn, Tag};

/// What divides a text at a place, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Divider {
    None,
    Conjunction,
    Mark,
    Sentence,
}

/// The place between two words. Marks alone give an annotator nothing to label, so however many
/// lie between, there is one place.
pub struct Place {
    pub last_word: usize,
    /// The token that a clause would start with.
    pub token: usize,
    pub word: usize,
    /// Whether it is a cut, where rules decide.
    pub ruled: Option<bool>,
    pub divider: Divider,
    /// A hash of the marks between the words.
    pub marks: u64,
    /// The same, with the conjunction after them if there is one.
    pub joint: u64,
}

pub fn places(text: &Parsed, lexicon: &Lexicon) -> Vec<Place> {
    let Parsed { tokens, breaks, .. } = text;
    let mut english = vec![false; tokens.len()];
    if other_languages::has_english_words(tokens, lexicon) {
        for sentence in ranges(breaks) {
            english[sentence.clone()].fill(other_languages::is_english(&tokens[sentence]));
        }
    }
    let mut listed = vec![None; tokens.len()];
    for marker in list_markers(tokens) {
        listed[marker.start] = Some(true);
        listed[marker.start + 1..=marker.end].fill(Some(false));
    }
    let place = |pair: &[usize]| {
        let (last_word, word) = (pair[0], pair[1]);
        let between = last_word + 1..word;
        let certain = (last_word + 1..=word).rfind(|&at| breaks[at] == Break::Certain);
        let leads = |&at: &usize| opens(tokens, at) && !tokens[at].is_dash();
        let token = certain.or(between.clone().rev().take_while(leads).last()).unwrap_or(word);
        if tokens[token].gap == Gap::Bound {
            return None;
        }
        let is_read = |at: usize| english[at] && tokens[at].is_latin();
        // The model learned from reviews with no line breaks, and hardly any emoji.
        let is_laid_out = tokens[last_word + 1..=word]
            .iter()
            .any(|t| t.gap >= Gap::Line || t.kind == Kind::Emoji);
        let ruled = if certain.is_some() && is_laid_out {
            Some(true)
        } else if is_read(last_word) && is_read(word) {
            listed[token]
        } else {
            Some(certain.is_some() || (tokens[token - 1].is(";") && breaks[token] != Break::Never))
        };

        let is_hyphen = between.len() == 1
            && tokens[word - 1].written == "-"
            && tokens[word - 1..=word].iter().all(|token| token.gap == Gap::None);
        let is_joined = is_hyphen || (between.is_empty() && tokens[word].gap == Gap::None);
        let marks = between.clone().take(3).fold(u64::from(is_joined), |state, at| {
            mix(mix(state, text.forms[at].shape), tokens[at].normal.len().min(2) as u64)
        });
        let joins = matches!(text.words[word].tag, Tag::Cconj | Tag::Sconj)
            || matches!(text.words[word].penn, Penn::Wdt | Penn::Wp | Penn::Wrb)
            || matches!(
                &*tokens[word].normal,
                "so" | "as" | "then" | "however" | "though" | "yet" | "plus"
            );
        let divider = match certain {
            Some(_) => Divider::Sentence,
            None if !between.is_empty() && !is_hyphen => Divider::Mark,
            None if joins => Divider::Conjunction,
            None => Divider::None,
        };
        let is_named = joins || tokens[word].normal == "with";
        let joint = mix(marks, if is_named { text.forms[word].word } else { 0 });
        Some(Place { last_word, token, word, ruled, divider, marks, joint })
    };
    let words: Vec<usize> = (0..tokens.len()).filter(|&at| tokens[at].is_word()).collect();
    words.windows(2).filter_map(place).collect()
}

impl Place {
    /// Whether one of `clauses` starts or ends between the two words, so that it makes no
    /// difference which side a mark was put on. `None` inside a gap that the clauses leave.
    pub fn is_cut(&self, text: &Parsed, clauses: &[Span]) -> Option<bool> {
        let (after, before) =
            (text.tokens[self.last_word].span.end, text.tokens[self.word].span.start);
        let clause = clauses.get(clauses.partition_point(|clause| clause.end < after))?;
        (clause.start <= before).then_some(clause.start >= after || clause.end <= before)
    }
}
