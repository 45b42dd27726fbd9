//! A greedy arc-hybrid dependency parser. It finds heads; `labeller` names the relations.

use crate::form::near;
use crate::tagger::Tagged;
use crate::weights::{Weights, best, extend};
use crate::word::Tag;

/// Pushes the next word onto the stack.
pub const SHIFT: usize = 0;
/// Pops the stack's top, as a dependent of the next word.
pub const LEFT: usize = 1;
/// Pops the stack's top, as a dependent of the word under it.
pub const RIGHT: usize = 2;
pub const MOVES: usize = RIGHT + 1;

/// The dependents found so far on one side of a word.
#[derive(Clone, Copy, Default)]
struct Side {
    outer: Tagged,
    second: Tagged,
    count: u64,
    /// Their universal tags, as bits.
    tags: u64,
}

impl Side {
    fn add(&mut self, word: Tagged) {
        let (count, tags) = ((self.count + 1).min(4), self.tags | 1 << word.coarse);
        *self = Self { outer: word, second: self.outer, count, tags };
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    own: Tagged,
    left: Side,
    right: Side,
}

pub struct State<'a> {
    words: &'a [Tagged],
    nodes: Vec<Node>,
    /// For each position, the next verb or auxiliary, which tells a clause from a phrase early.
    verbs: Vec<usize>,
    pub stack: Vec<usize>,
    pub next: usize,
    pub heads: Vec<Option<usize>>,
}

impl<'a> State<'a> {
    pub fn new(words: &'a [Tagged]) -> Self {
        let nodes = words.iter().map(|&own| Node { own, ..Node::default() }).collect();
        let mut verbs = vec![words.len(); words.len() + 1];
        for (index, word) in words.iter().enumerate().rev() {
            let stops = [Tag::Verb, Tag::Aux, Tag::Punct, Tag::Cconj, Tag::Sconj];
            let stop = stops.iter().any(|&tag| tag as u64 + 1 == word.coarse);
            verbs[index] = if stop { index } else { verbs[index + 1] };
        }
        Self { words, nodes, verbs, stack: Vec::new(), next: 0, heads: vec![None; words.len()] }
    }

    /// The one word left on the stack is the root.
    pub fn is_done(&self) -> bool {
        self.next == self.words.len() && self.stack.len() <= 1
    }

    pub fn allows(&self, step: usize) -> bool {
        match step {
            SHIFT => self.next < self.words.len(),
            LEFT => self.next < self.words.len() && !self.stack.is_empty(),
            _ => self.stack.len() > 1,
        }
    }

    pub fn apply(&mut self, step: usize) {
        if step == SHIFT {
            self.stack.push(self.next);
            self.next += 1;
        } else if let Some(top) = self.stack.pop() {
            let head = if step == LEFT { self.next } else { self.stack[self.stack.len() - 1] };
            let node = &mut self.nodes[head];
            if step == LEFT { &mut node.left } else { &mut node.right }.add(self.words[top]);
            self.heads[top] = Some(head);
        }
    }

    /// In the templates, `s` is the stack from its top and `n` the words to come.
    pub fn features(&self, features: &mut Vec<u32>) {
        let stacked = |depth: usize| self.stack.iter().rev().nth(depth).copied();
        let node = |at: Option<usize>| at.map(|at| near(&self.nodes, at, 0)).unwrap_or_default();
        let [s0, s1, s2, n0] = [stacked(0), stacked(1), stacked(2), Some(self.next)].map(node);
        let [n1, n2, n3] = [1, 2, 3].map(|by| near(self.words, self.next, by));
        let beside = |at: Option<usize>, by| at.map_or(0, |at| near(self.words, at, by).fine);
        let distance = |from: Option<usize>, to: Option<usize>| match from.zip(to) {
            Some((from, to)) if to - from < 5 => (to - from) as u64,
            Some((from, to)) => 5 + u64::from(to - from > 8),
            None => 0,
        };
        let (d, d1) = (distance(stacked(0), Some(self.next)), distance(stacked(1), stacked(0)));
        let verb = near(self.words, self.verbs[(self.next + 1).min(self.words.len())], 0).fine;
        let (s0w, s1w, n0w) = (s0.own.word, s1.own.word, n0.own.word);
        let (s0t, s1t, s2t, n0t) = (s0.own.fine, s1.own.fine, s2.own.fine, n0.own.fine);
        let (s0c, s1c, s2c, n0c) = (s0.own.coarse, s1.own.coarse, s2.own.coarse, n0.own.coarse);
        let (s0l, s0r, s1l, s1r, n0l) = (s0.left, s0.right, s1.left, s1.right, n0.left);
        features.clear();
        #[rustfmt::skip]
        extend(features, &[
            &[s0w], &[s0t], &[s0w, s0t], &[s1w], &[s1t], &[s1w, s1t], &[n0w], &[n0t], &[n0w, n0t],
            &[n1.word], &[n1.fine], &[n2.word], &[s2.own.word],
            &[s0w, n0w], &[s0t, n0t], &[s0w, n0t], &[s0t, n0w], &[s0c, n0c], &[n0w, n1.word],
            &[s0w, s1w], &[s0t, s1t], &[s0w, s1t], &[s0t, s1w], &[s0c, s1c], &[s1w, n0w],
            &[s0.own.suffix, s1c, n0c], &[s1.own.suffix, s0c],
            &[n0t, n1.fine], &[n0t, n1.fine, n2.fine], &[s0t, n0t, n1.fine], &[s0t, n0w, n1.fine],
            &[s0w, n0t, n1.fine], &[s0t, n0t, n1.word], &[s1t, s0t, n0t], &[s1c, s0c, n0c],
            &[s1t, s0w, n0t], &[s1t, s0t, n0w], &[s1w, s0c, n0c], &[s2t, s1t, s0t],
            &[s2c, s1c, s0c, n0c], &[s1c, s0c, n0c, n1.coarse],
            &[s0c, n0c, n1.coarse, n2.coarse], &[s0c, n0c, n1.coarse, n2.coarse, n3.coarse],
            &[s0t, n0t, verb], &[s1c, s0c, n0t, verb], &[s0c, s0l.tags, n0w, verb],
            &[s0t, d], &[s0w, d], &[n0w, d], &[s0t, n0t, d], &[s0t, s1t, d1], &[s1w, d1],
            &[s0t, s0l.count], &[s0t, s0r.count], &[s1t, s1r.count], &[n0t, n0l.count],
            &[s0t, s0l.tags], &[s0t, s0r.tags], &[s1w, s1r.tags], &[s0w, s0r.tags, n0c],
            &[s0c, n0t, n0l.tags], &[s1c, s0c, s0l.tags], &[s1t, s1l.tags, s0c],
            &[s0c, s0l.tags, n0c, n0l.tags], &[s1c, s1l.tags, s0c, s0l.tags],
            &[s0l.outer.word], &[s0r.outer.word], &[n0l.outer.word], &[s1r.outer.word],
            &[s0t, s0l.outer.fine, n0t], &[s0t, s0r.outer.fine, n0t], &[s0t, n0t, n0l.outer.fine],
            &[s1t, s0t, s0l.outer.fine], &[s1t, s0t, s0r.outer.fine], &[s1t, s1r.outer.fine, s0t],
            &[s1t, s1l.outer.fine, s0t], &[s1w, s0l.outer.word], &[s1t, s0l.outer.word, s0c],
            &[s0l.outer.word, s0w], &[s0l.outer.word, s0c, n0t], &[s0t, n0l.outer.word, n0c],
            &[s0w, n0l.outer.word], &[s1l.outer.word, s1c, s0l.outer.word, s0c],
            &[s2c, s1c, s0l.outer.word, s0c], &[s2.own.word, s1c, s0l.outer.word],
            &[s0t, s0l.outer.fine, s0l.second.fine], &[s0t, s0r.outer.fine, s0r.second.fine],
            &[n0t, n0l.outer.fine, n0l.second.fine], &[s1c, s0c, s0l.second.word],
            &[beside(stacked(0), -1), s0t, n0t], &[s0t, beside(Some(self.next), -1), n0t],
            &[s0t, beside(stacked(0), 1), n0t], &[s1t, beside(stacked(1), 1), s0t],
            &[self.stack.len().min(5) as u64, s0c, n0t],
        ]);
    }
}

/// Each word's head. The result is always one projective tree.
pub fn heads(weights: &Weights, words: &[Tagged]) -> Vec<Option<usize>> {
    let mut state = State::new(words);
    let (mut features, mut scores) = (Vec::new(), [0; MOVES]);
    while !state.is_done() {
        state.features(&mut features);
        weights.score(&features, &mut scores);
        state.apply(best(&scores, |step| state.allows(step)).unwrap_or(SHIFT));
    }
    state.heads
}
