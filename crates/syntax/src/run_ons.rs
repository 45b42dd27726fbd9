//! Finds the sentence starts that no punctuation marks.

use std::ops::Range;

use crate::boundary::{Break, Gap};
use crate::form::{Form, near};
use crate::sentences::DANGLING;
use crate::tagger::{Tagged, Tagger};
use crate::tokens::Token;
use crate::weights::{Weights, extend};
use crate::word::{Penn, Tag};

/// The tokens between two certain breaks, tagged as if they were one sentence.
pub struct Stretch<'a> {
    tokens: &'a [Token<'a>],
    breaks: &'a [Break],
    forms: Vec<Form>,
    tags: Vec<(Tag, Penn)>,
    stopped: bool,
    /// Where a writer uses capitals, a small letter speaks against a start.
    capitals: usize,
}

impl<'a> Stretch<'a> {
    pub fn new(tokens: &'a [Token], breaks: &'a [Break], at: Range<usize>, by: &Tagger) -> Self {
        let (tokens, breaks) = (&tokens[at.clone()], &breaks[at]);
        let forms: Vec<Form> = tokens.iter().map(Token::form).collect();
        let stopped = tokens.iter().rev().take(3).any(Token::is_stop);
        let capitals = tokens.iter().filter(|token| has_capital(token)).count();
        Self { tokens, breaks, tags: by.tag(&forms), forms, stopped, capitals }
    }

    pub fn starts(&self, weights: &Weights) -> Vec<usize> {
        let mut scores = [0; 2];
        let mut start = 0;
        self.walk(|index, features| {
            weights.score(features, &mut scores);
            let found =
                scores[1] - scores[0] > self.lead(index) && !self.is_unfinished(start..index);
            if found {
                start = index;
            }
            found
        })
    }

    /// The tags once the stretch is cut at `starts`, which changes the words' contexts.
    pub fn into_tags(self, starts: &[usize], tagger: &Tagger) -> Vec<(Tag, Penn)> {
        if starts.is_empty() {
            return self.tags;
        }
        let edges = [&[0], starts, &[self.forms.len()]].concat();
        edges.windows(2).flat_map(|pair| tagger.tag(&self.forms[pair[0]..pair[1]])).collect()
    }

    /// By how much a start must outscore no start. A missed cut costs an annotator less than a
    /// cut inside a phrase, and a stretch that has a full stop is probably one sentence.
    fn lead(&self, index: usize) -> i32 {
        match (self.stopped, has_capital(&self.tokens[index])) {
            _ if self.breaks[index] == Break::Possible => -40,
            (false, true) => 0,
            (false, false) if self.capitals == 0 => 20,
            (false, false) => 50,
            (true, true) => 130,
            (true, false) => 260,
        }
    }

    /// "If it were cheaper" and "to be honest" need the words that follow.
    fn is_unfinished(&self, piece: Range<usize>) -> bool {
        let before = &self.tokens[piece.end - 1];
        let mut recent = piece.clone().rev().take(12);
        let opener = recent.find(|&at| at == piece.start || self.tokens[at].is("and but so , -"));
        let opener = opener.map(|at| at + usize::from(self.tokens[at].is("and but so , -")));
        let introduces = opener.filter(|&at| at < piece.end).is_some_and(|at| {
            let verbs = (at..piece.end).filter(|&at| self.tags[at].1.is_finite()).count();
            let condition = self.tokens[at].is("if when although once while");
            (condition && verbs < 2)
                || (verbs == 0 && matches!(self.tags[at].1, Penn::In | Penn::To))
        });
        before.is(DANGLING) || (introduces && !has_capital(&self.tokens[piece.end]))
    }

    /// After a comma or a dash, the cut model decides.
    fn may_start(&self, index: usize) -> bool {
        let (before, token) = (&self.tokens[index - 1], &self.tokens[index]);
        let after_word = before.is_word() || before.is(") % *");
        let open = self.breaks[index] == Break::Possible
            || (self.breaks[index] == Break::Unmarked && after_word && token.gap >= Gap::Space);
        open && token.is_word() && token.is_latin()
    }

    /// The tokens that `decide` takes for starts, asked left to right.
    pub fn walk(&self, mut decide: impl FnMut(usize, &[u32]) -> bool) -> Vec<usize> {
        let words = Tagged::all(&self.forms, &self.tags);
        let finite = |index: usize| self.tags[index].1.is_finite();
        let style = (self.capitals.min(2) + 3 * usize::from(self.stopped)) as u64;
        let (mut starts, mut features) = (Vec::new(), Vec::new());
        let (mut start, mut verb_seen) = (0, false);
        for index in 1..words.len() {
            verb_seen |= finite(index - 1);
            if !self.may_start(index) {
                continue;
            }
            let [b3, b2, b1, w, n1, n2] = [-3, -2, -1, 0, 1, 2].map(|by| near(&words, index, by));
            let [back, shape, next] = [-1, 0, 1].map(|by| near(&self.forms, index, by).shape);
            let ahead = (index..words.len()).take(6).position(finite).map_or(9, |at| at as u64);
            let (length, left) =
                ((index - start).min(8) as u64, (words.len() - index).min(4) as u64);
            let (seen, first) = (u64::from(verb_seen), words[start]);
            let capital = u64::from(has_capital(&self.tokens[index]));
            features.clear();
            #[rustfmt::skip]
            extend(&mut features, &[
                &[style], &[w.word], &[b1.word], &[n1.word], &[b2.word], &[w.fine], &[b1.fine],
                &[b1.suffix], &[w.suffix, capital], &[b1.word, w.word], &[w.word, n1.word],
                &[b2.word, b1.word], &[b1.fine, w.fine], &[b1.word, w.fine], &[b1.fine, w.word],
                &[w.word, n1.fine], &[b2.fine, b1.word], &[w.fine, n1.word], &[b2.fine, b1.fine],
                &[b2.coarse, b1.coarse, w.coarse], &[b1.coarse, w.fine, n1.fine],
                &[w.fine, n1.fine, n2.fine], &[b3.coarse, b2.coarse, b1.coarse],
                &[b2.coarse, b1.coarse, w.coarse, n1.coarse],
                &[capital, style], &[shape, style, w.coarse], &[shape, w.word], &[shape, w.fine],
                &[back, shape, next], &[back, shape, b1.coarse], &[capital, b1.fine],
                &[shape, next, n1.coarse], &[capital, style, ahead], &[back, shape, next, style],
                &[length, seen], &[left, capital], &[seen, ahead], &[seen, ahead, w.fine],
                &[seen, ahead, b1.coarse], &[first.word, seen, ahead.min(3)],
                &[first.fine, seen, length.min(4)], &[length.min(4), b1.fine],
            ]);
            if decide(index, &features) {
                starts.push(index);
                (start, verb_seen) = (index, false);
            }
        }
        starts
    }
}

fn has_capital(token: &Token) -> bool {
    token.is_capitalised() && !token.is("i")
}
