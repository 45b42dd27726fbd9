//! A clause's lexical and syntactic terms, hashed into a fixed number of buckets.

use super::clause::Clause;
use crate::hashing::{BUCKETS, combine, of_bytes};

/// Stands for the edge of a clause, or for a word that is not there.
const NOTHING: u64 = 0;

pub(super) fn of(clauses: &[Clause], index: usize) -> Vec<(u16, f32)> {
    let clause = &clauses[index];
    let words = &clause.hashes;
    // Each family has a fixed squared length, so that long clauses don't outweigh short ones.
    let families: [(f32, Vec<u64>); _] = [
        (0.06, words.clone()),
        (0.5, words.windows(2).map(|pair| combine([pair[0], pair[1]])).collect()),
        (0.25, letter_runs(clause)),
        (0.3, edges(clause)),
        (0.35, placed_words(clauses, index)),
        (0.2, tag_runs(clause)),
        (0.2, dependencies(clause)),
        (0.35, predicate(clause)),
        (0.04, neighbours(clauses, index)),
    ];
    let mut terms = Vec::new();
    for (family, (weight, mut keys)) in families.into_iter().enumerate() {
        keys.sort_unstable();
        keys.dedup();
        let value = (weight / keys.len() as f32).sqrt();
        terms.extend(keys.into_iter().map(|key| {
            let hash = combine([family as u64, key]);
            // With a random sign, collisions cancel on average.
            ((hash % BUCKETS as u64) as u16, if hash >> 63 == 0 { value } else { -value })
        }));
    }
    terms
}

fn word(clause: &Clause, index: usize) -> u64 {
    clause.hashes.get(index).copied().unwrap_or(NOTHING)
}

/// Runs of four letters, which survive inflection and misspelling.
fn letter_runs(clause: &Clause) -> Vec<u64> {
    let mut runs = Vec::new();
    for form in &clause.forms {
        let letters: Vec<char> = format!(" {form} ").chars().collect();
        runs.extend(letters.windows(4).map(|run| combine(run.iter().map(|&c| u64::from(c)))));
    }
    runs
}

fn edges(clause: &Clause) -> Vec<u64> {
    let from_end = |back: usize| word(clause, clause.hashes.len().wrapping_sub(back));
    vec![
        combine([1, word(clause, 0)]),
        combine([2, word(clause, 0), word(clause, 1)]),
        combine([3, from_end(1)]),
        combine([4, from_end(1), from_end(2)]),
    ]
}

/// Words joined with the part of the review that they are in.
fn placed_words(clauses: &[Clause], index: usize) -> Vec<u64> {
    let clause = &clauses[index];
    let last = clauses.last().map_or(0, |last| last.paragraph);
    let (opens, closes) = match last {
        0 | 1 => (index == 0, index + 2 >= clauses.len()),
        _ => (clause.paragraph <= 1, clause.paragraph == last),
    };
    clause.hashes.iter().map(|&word| combine([opens.into(), closes.into(), word])).collect()
}

fn tag_runs(clause: &Clause) -> Vec<u64> {
    let tags = clause.words.iter().map(|word| of_bytes(word.penn.as_str()));
    let tags: Vec<u64> = [NOTHING].into_iter().chain(tags).chain([NOTHING]).collect();
    (1..=3).flat_map(|length| tags.windows(length)).map(|run| combine(run.to_vec())).collect()
}

/// Arcs of the tree, which stand in for the production rules of a constituency parse.
fn dependencies(clause: &Clause) -> Vec<u64> {
    let mut arcs = Vec::new();
    for (index, dependent) in clause.words.iter().enumerate() {
        let Some(head) = dependent.head.filter(|&head| head < clause.words.len()) else { continue };
        let relation = of_bytes(dependent.relation.as_str());
        let tag = |index: usize| of_bytes(clause.words[index].penn.as_str());
        arcs.push(combine([relation, tag(head), word(clause, index)]));
        arcs.push(combine([relation, word(clause, head), word(clause, index)]));
    }
    arcs
}

/// The main predicate with its tense, and the words that hang from it.
fn predicate(clause: &Clause) -> Vec<u64> {
    let Some(root) = clause.root() else { return Vec::new() };
    let tag = of_bytes(clause.words[root].penn.as_str());
    let mut keys = vec![tag, word(clause, root)];
    for (index, child) in clause.words.iter().enumerate().filter(|(_, w)| w.head == Some(root)) {
        let relation = of_bytes(child.relation.as_str());
        keys.extend([combine([relation, tag]), combine([relation, word(clause, index)])]);
    }
    keys
}

fn neighbours(clauses: &[Clause], index: usize) -> Vec<u64> {
    let sides = [index.wrapping_sub(1), index + 1].into_iter().zip(0..);
    let present = sides.filter_map(|(other, side)| Some((edges(clauses.get(other)?), side)));
    present.flat_map(|(keys, side)| keys.into_iter().map(move |key| combine([side, key]))).collect()
}
