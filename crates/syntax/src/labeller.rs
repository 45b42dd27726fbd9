//! Names the arcs of a finished tree, so that each choice sees the dependents on both sides.

use crate::form::near;
use crate::tagger::Tagged;
use crate::weights::{Weights, best, extend};
use crate::word::Relation;

pub fn relations(weights: &Weights, words: &[Tagged], heads: &[Option<usize>]) -> Vec<Relation> {
    let mut scores = vec![0; Relation::ALL.len()];
    walk(words, heads, |_, features| {
        weights.score(features, &mut scores);
        let class = best(&scores, |class| class != Relation::Root as usize);
        class.map_or(Relation::Dep, |class| Relation::ALL[class])
    })
}

#[derive(Clone, Copy, Default)]
struct Dependents {
    first: Tagged,
    second: Tagged,
    last: Tagged,
    /// Universal tags on each side, as bits.
    left: u64,
    right: u64,
    /// The relation of the latest dependent to be named.
    named: u64,
}

/// Has `decide` name the arc of each word but the root, left to right.
pub fn walk(
    words: &[Tagged],
    heads: &[Option<usize>],
    mut decide: impl FnMut(usize, &[u32]) -> Relation,
) -> Vec<Relation> {
    let mut dependents = vec![Dependents::default(); words.len()];
    let mut next_sibling = vec![Tagged::default(); words.len()];
    for (index, &word) in words.iter().enumerate().rev() {
        let Some(head) = heads[index] else { continue };
        let of_head = &mut dependents[head];
        next_sibling[index] = of_head.first;
        if of_head.left | of_head.right == 0 {
            of_head.last = word;
        }
        (of_head.second, of_head.first) = (of_head.first, word);
        *if index < head { &mut of_head.left } else { &mut of_head.right } |= 1 << word.coarse;
    }
    let mut relations = vec![Relation::Root; words.len()];
    let mut features = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let Some(at) = heads[index] else { continue };
        let (head, own, siblings) = (words[at], dependents[index], dependents[at]);
        let above = heads[at].map_or(0, |above| words[above].coarse);
        let (side, distance) = (u64::from(index < at), index.abs_diff(at).min(5) as u64);
        let pair = side | word.coarse << 8 | head.coarse << 16;
        let [back, next] = [-1, 1].map(|by| near(words, index, by));
        features.clear();
        #[rustfmt::skip]
        extend(&mut features, &[
            &[pair], &[side, word.word], &[side, word.fine], &[pair, word.word], &[pair, head.word],
            &[side, word.fine, head.fine], &[word.word, head.word], &[pair, word.suffix],
            &[pair, distance], &[pair, above], &[pair, own.left], &[pair, own.right],
            &[side, word.fine, own.left], &[pair, own.first.word], &[pair, own.second.word],
            &[pair, own.first.fine, own.second.fine], &[pair, own.last.fine],
            &[head.word, own.first.word], &[pair, siblings.left], &[pair, siblings.named],
            &[pair, next_sibling[index].fine], &[pair, next_sibling[index].word],
            &[pair, back.fine, next.fine], &[word.word, next.word], &[pair, own.named],
        ]);
        relations[index] = decide(index, &features);
        dependents[at].named = relations[index] as u64 + 1;
    }
    relations
}
