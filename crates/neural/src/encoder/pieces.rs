//! Turns texts into sequences of word pieces between special tokens.

use std::path::Path;

use clausa_corpus::Span;
use serde::{Deserialize, Serialize};
use tokenizers::Tokenizer;

use super::{Config, broken};
use crate::{Error, Result};

/// Text past this many code points for each piece allowed is not even tokenized.
const CODE_POINTS_A_PIECE: usize = 64;

/// How the encoder reads a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PairEncoding {
    /// As one sequence, `[CLS] P [SEP] Q [SEP]`: the paper's way.
    Together,
    /// Each text's states are what they would be alone. Attention still spans the pair, from the
    /// same queries and keys, but carries nothing across.
    Apart,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Token {
    pub id: u32,
    pub segment: u32,
    pub position: u32,
    /// Tokens take in only the states of their own group.
    pub group: u8,
    /// Which text a piece comes from, and from where in it. `None` for a special token.
    pub origin: Option<(usize, Span)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Sequence {
    pub tokens: Vec<Token>,
    /// Whether it is a pair that lost some of its text.
    pub is_cut: bool,
}

impl Sequence {
    pub fn len(&self) -> usize {
        self.tokens.len()
    }
}

pub(crate) struct Pieces {
    tokenizer: Tokenizer,
    /// The special tokens around one text and around two, with a stand-in for each text.
    single: Vec<Token>,
    pair: Vec<Token>,
    longest: usize,
}

impl Pieces {
    pub fn read(path: &Path, config: &Config) -> Result<Self> {
        let mut tokenizer = Tokenizer::from_file(path).map_err(|cause| broken(path, cause))?;
        tokenizer.with_padding(None).with_truncation(None).map_err(|cause| broken(path, cause))?;
        // A review that says "[SEP]" is still text.
        tokenizer.set_encode_special_tokens(true);
        if tokenizer.get_vocab(true).values().any(|&id| id as usize >= config.vocabulary) {
            return Err(broken(path, "it has more word pieces than the encoder has"));
        }
        let template = |encoding: tokenizers::Result<tokenizers::Encoding>, texts: usize| {
            let tokens = template(&encoding.map_err(|cause| broken(path, cause))?, config);
            let is_special = |token: Option<&Token>| token.is_some_and(|t| t.origin.is_none());
            let sound = is_special(tokens.first())
                && is_special(tokens.last())
                && tokens.iter().filter(|token| token.origin.is_some()).count() == texts
                && tokens.len() <= 3 * texts
                && tokens.iter().all(|token| (token.id as usize) < config.vocabulary);
            let unsupported = "has a tokenizer that does not mark where texts start and end";
            sound.then_some(tokens).ok_or_else(|| Error::UnsupportedEncoder(unsupported.into()))
        };
        let single = template(tokenizer.encode("a", true), 1)?;
        let pair = template(tokenizer.encode(("a", "a"), true), 2)?;
        Ok(Self { tokenizer, single, pair, longest: config.longest() })
    }

    pub fn single(&self, text: &str) -> Result<Sequence> {
        Ok(self.enclose(self.split(text, 0, self.room())?))
    }

    /// At most `limit` tokens, cutting the longer text first.
    pub fn pair(&self, texts: [&str; 2], reading: PairEncoding, limit: usize) -> Result<Sequence> {
        let special = match reading {
            PairEncoding::Together => self.pair.len() - 2,
            PairEncoding::Apart => 2 * (self.single.len() - 1),
        };
        let room = limit.min(self.longest).saturating_sub(special);
        let (mut first, mut second) =
            (self.split(texts[0], 0, room + 1)?, self.split(texts[1], 1, room + 1)?);
        let is_cut = first.len() + second.len() > room;
        first.truncate(room - second.len().min(room / 2));
        second.truncate(room - first.len());
        let tokens = match reading {
            PairEncoding::Together => fill(&self.pair, &[first, second], 0),
            PairEncoding::Apart => {
                [fill(&self.single, &[first], 0), fill(&self.single, &[second], 1)].concat()
            }
        };
        Ok(Sequence { tokens, is_cut })
    }

    /// The most pieces that fit between one text's special tokens.
    pub fn room(&self) -> usize {
        self.longest - (self.single.len() - 1)
    }

    /// These pieces as one text, between its special tokens.
    pub fn enclose(&self, pieces: Vec<Token>) -> Sequence {
        Sequence { tokens: fill(&self.single, &[pieces], 0), is_cut: false }
    }

    /// The special token that ends a text.
    pub fn separator(&self) -> Token {
        self.single[self.single.len() - 1]
    }

    /// The first `room` pieces of a text, whose origin is `side`.
    pub fn split(&self, text: &str, side: usize, room: usize) -> Result<Vec<Token>> {
        let cut = text.char_indices().nth(room * CODE_POINTS_A_PIECE);
        let text = cut.map_or(text, |(byte, _)| &text[..byte]);
        let encoding = self.tokenizer.encode_char_offsets(text, false);
        let encoding = encoding.map_err(|cause| Error::Compute(cause.to_string()))?;
        let token = |(&id, &(start, end))| Token {
            id,
            origin: Some((side, Span::new(start, end))),
            ..Token::default()
        };
        Ok(encoding.get_ids().iter().zip(encoding.get_offsets()).take(room).map(token).collect())
    }
}

fn template(encoding: &tokenizers::Encoding, config: &Config) -> Vec<Token> {
    let mut tokens: Vec<Token> = (0..encoding.len())
        .map(|index| Token {
            id: encoding.get_ids()[index],
            segment: encoding.get_type_ids()[index].min(config.segments as u32 - 1),
            origin: (encoding.get_special_tokens_mask()[index] == 0)
                .then_some((0, Span::new(0, 0))),
            ..Token::default()
        })
        .collect();
    tokens.dedup_by(|next, last| next.origin.is_some() && last.origin.is_some());
    tokens
}

fn fill(template: &[Token], texts: &[Vec<Token>], group: u8) -> Vec<Token> {
    let mut texts = texts.iter();
    let mut tokens = Vec::new();
    for &slot in template {
        match slot.origin.and_then(|_| texts.next()) {
            Some(text) => tokens.extend(text.iter().map(|&t| Token { segment: slot.segment, ..t })),
            None => tokens.push(slot),
        }
    }
    tokens
        .into_iter()
        .zip(0..)
        .map(|(token, position)| Token { position, group, ..token })
        .collect()
}
