//! What the linear model is told of a place: the words at it, and the pieces of text on each side.

use std::ops::Range;

use super::parsed::Parsed;
use super::places::{Divider, Place};
use crate::form::near;
use crate::weights::{extend, mix};
use crate::word::{Penn, Relation, Tag};

/// How many tokens of a piece are looked at, which keeps the time linear.
const REACH: usize = 30;
const LENGTHS: [usize; 9] = [0, 1, 2, 3, 4, 5, 7, 10, 15];

/// What a run of tokens is like, as hashes and small numbers. The default stands for none.
#[derive(Clone, Copy, Default)]
struct Piece {
    /// Its first one, two, three and four kinds of word, with repeats dropped.
    opening: [u64; 4],
    /// 1 if it has a finite verb, and 2 if a subject comes before that.
    clause: u64,
    length: u64,
    first: u64,
    /// Its first finite verb, that verb's tag, and how many it has.
    verb: u64,
    tense: u64,
    verbs: u64,
    /// The tag of its last verb of any kind.
    last_verb: u64,
    /// Its first word whose head is outside, and that word's role.
    head: u64,
    role: u64,
    /// The last word that opens a subordinate clause.
    binder: u64,
    /// The tags of its content words, as bits.
    tags: u64,
}

impl Piece {
    fn new(text: &Parsed, range: Range<usize>) -> Self {
        use Tag::{Adj, Adp, Adv, Aux, Cconj, Noun, Num, Part, Pron, Propn, Sconj, Verb};
        let mut piece = Self::default();
        let (mut kinds, mut last_kind, mut count, mut has_subject) = (0, 0, 0, false);
        for at in range.clone().take(REACH).filter(|&at| text.tokens[at].is_word()) {
            let (word, tagged) = (&text.words[at], &text.tagged[at]);
            count += 1;
            if count == 1 {
                piece.first = tagged.word;
            }
            if piece.head == 0 && word.head.is_none_or(|head| !range.contains(&head)) {
                (piece.head, piece.role) = (tagged.word, text.role(at));
            }
            if word.tag == Sconj || matches!(word.penn, Penn::Wdt | Penn::Wp | Penn::Wrb | Penn::To)
            {
                piece.binder = tagged.word;
            }
            if matches!(word.tag, Verb | Aux) {
                piece.last_verb = tagged.fine;
            }
            if matches!(word.tag, Adj | Noun | Verb | Adp | Pron | Propn) {
                piece.tags |= 1 << tagged.coarse;
            }
            has_subject |= matches!(word.relation, Relation::Nsubj | Relation::Expl);
            if word.penn.is_finite() {
                if piece.verbs == 0 {
                    piece.clause = 1 + u64::from(has_subject);
                    (piece.verb, piece.tense) = (tagged.word, tagged.fine);
                }
                piece.verbs = (piece.verbs + 1).min(3);
            }
            let kind = match word.tag {
                _ if word.penn.is_finite() => u64::MAX,
                Verb | Aux => tagged.fine,
                Noun | Propn | Num => Noun as u64 + 1,
                Adv | Part | Cconj => continue,
                _ => tagged.coarse,
            };
            if kind != last_kind && kinds < piece.opening.len() {
                let so_far = mix(piece.opening[kinds], kind);
                piece.opening[kinds..].fill(so_far);
                kinds += 1;
            }
            last_kind = kind;
        }
        piece.length = LENGTHS.partition_point(|&most| most < count) as u64;
        piece
    }
}

/// In the templates, `j` is the place's joint, `m` its marks and `d` its divider. `b` are the words
/// before it and `w` those after. The pieces `l` and `r` run left and right to the next divider,
/// `l2` and `r2` to the next mark, and `l3` and `r3` to the sentence's ends. `ll` and `rr` lie
/// beyond `l` and `r`.
pub fn cues(text: &Parsed, places: &[Place], index: usize) -> Vec<u32> {
    let place = &places[index];
    let (b, w) = (place.last_word, place.word);
    let before = |from: usize, least| {
        (0..from).rev().take(2 * REACH).find(|&at| places[at].divider >= least)
    };
    let after = |from: usize, least| {
        (from + 1..places.len()).take(2 * REACH).find(|&at| places[at].divider >= least)
    };
    let start = |at: Option<usize>| at.map_or(w.saturating_sub(2 * REACH), |at| places[at].word);
    let end = |at: Option<usize>| at.map_or(text.tokens.len(), |at| places[at].word);
    let dividers = [Divider::Conjunction, Divider::Mark, Divider::Sentence];
    let [left, left2, left3] = dividers.map(|least| before(index, least));
    let [right, right2, right3] = dividers.map(|least| after(index, least));
    let [l, l2, l3] = [left, left2, left3].map(|at| Piece::new(text, start(at)..b + 1));
    let [r, r2, r3] = [right, right2, right3].map(|at| Piece::new(text, w..end(at)));
    let is_inside = |&at: &usize| places[at].divider < Divider::Sentence;
    let ll = left.filter(is_inside).map(|at| start(before(at, dividers[0]))..places[at].word);
    let rr = right.filter(is_inside).map(|at| places[at].word..end(after(at, dividers[0])));
    let [ll, rr] = [ll, rr].map(|range| Piece::new(text, range.unwrap_or_default()));
    let [lj, lj2, rj, rj2] =
        [left, left2, right, right2].map(|at| at.map_or(1, |at| places[at].joint));

    let (j, m, d) = (place.joint, place.marks, place.divider as u64);
    let (kept, habits) = (text.breaks[place.token] as u64, text.habits);
    let [b2, b1] = [-1, 0].map(|by| near(&text.tagged, b, by));
    let [w1, w2, w3] = [0, 1, 2].map(|by| near(&text.tagged, w, by));
    let [b1_shape, w1_shape, w2_shape] = [b, w, w + 1].map(|at| near(&text.forms, at, 0).shape);
    let (top, closed) = (text.starting[w], text.ending[b]);
    let above = top.and_then(|top| text.words[top].head);
    let [top_role, closed_role, above_role] =
        [top, closed, above].map(|at| at.map_or(0, |at| text.role(at)));
    let [top_kind, above_kind] = [top, above].map(|at| at.map_or(0, |at| text.kind(at)));
    let far = above.map_or(0, |at| u64::from(at.abs_diff(w).max(1).ilog2()) + 1);
    let [top, above] = [top, above].map(|at| at.map(|at| text.tagged[at]).unwrap_or_default());

    let mut cues = Vec::new();
    #[rustfmt::skip]
    extend(&mut cues, &[
        &[], &[j], &[m, kept], &[j, kept], &[m, w1.word], &[m, b1.word], &[w1.word], &[d, w1.fine],
        &[d, b1.fine], &[j, b1.word], &[j, b1.fine], &[j, w2.word], &[j, w2.fine],
        &[d, w1.word, w2.word], &[d, w1.word, w2.fine], &[d, w1.fine, w2.word],
        &[d, w1.word, w2.word, w3.word], &[j, w2.fine, w3.fine], &[d, w1.fine, w2.fine, w3.fine],
        &[d, b2.word, b1.word], &[d, b2.fine, b1.fine], &[d, b1.fine, w1.fine],
        &[j, b1.coarse, w2.coarse], &[d, b1.word, w1.word], &[d, b1.fine, w1.word],
        &[d, b1.word, w1.fine], &[m, b1_shape, w1_shape], &[d, b1_shape, w1_shape, w2_shape],
        &[d, w1_shape, w1.word], &[d, w1_shape, w1.fine, b1.coarse],
        &[j, habits], &[d, habits, w1_shape], &[d, habits, w1_shape, w1.coarse],

        &[j, top_role], &[j, top_role, top_kind], &[d, top_role, top_kind, above_kind],
        &[j, top.fine, above.fine], &[j, top.word], &[j, above.word], &[j, closed_role],
        &[d, closed_role, top_role], &[j, top_role, above_role], &[j, top_role, far],
        &[d, text.role(w), text.role(b)],

        &[j, r.opening[0]], &[j, r.opening[1]], &[j, r.opening[2]], &[d, r.opening[3]],
        &[d, r2.opening[2], l.clause], &[j, r2.opening[1], r2.length], &[j, l.opening[1]],
        &[d, l.opening[3]], &[j, l2.opening[1], l2.clause], &[d, l3.opening[1], l3.clause, r.clause],
        &[j, l.opening[0], r.opening[0]], &[j, l.opening[1], r.opening[1]], &[j, l.clause, r.clause],
        &[j, l2.clause, r2.clause, l3.clause], &[d, l.clause, l3.clause, r.clause, r3.clause],
        &[j, r.length], &[j, r2.length], &[j, r3.length], &[j, l.length], &[j, l3.length],
        &[d, l2.length, l2.clause], &[d, r2.length, r2.clause], &[d, r.length, r.clause, l.clause],
        &[j, lj], &[j, rj], &[j, lj, l.clause, r.clause], &[j, rj, r.clause], &[j, lj2, l2.clause],
        &[j, rj2, r2.clause], &[j, rj, r.clause, rr.clause], &[d, lj, l.clause, ll.clause, r.clause],
        &[j, lj, rj, l.clause, r.clause], &[j, l.first], &[d, l.first, r.clause], &[j, l2.first],
        &[d, l3.first, u64::from(left2 == left3), r.clause], &[j, l3.first], &[j, r.verb],
        &[j, l.verb], &[j, l3.verb], &[j, l.tense, r.tense, r.clause], &[j, r.head], &[j, l.head],
        &[d, r.head], &[d, l2.head], &[j, l2.binder, r.clause], &[j, l3.binder], &[j, r2.binder],
        &[j, l2.verbs, r2.verbs], &[d, l3.verbs, l3.first, r.clause], &[j, l3.verbs, r3.verbs],
        &[j, l.last_verb, r.opening[0]], &[j, l.tags], &[j, r.tags], &[d, l.tags, r.tags],
        &[d, l3.binder, l3.verbs, r.clause], &[j, r.clause, r.first, w2.word], &[j, r.role],
        &[j, l.role], &[d, l2.role, r2.role], &[j, rr.opening[1]], &[j, ll.opening[1]],
    ]);
    if place.divider > Divider::None {
        // Each word of the two pieces, wherever it stands.
        for (side, piece) in [(0, start(left)..b + 1), (1, w..end(right))] {
            let cue = |at: usize| (mix(mix(mix(side, d), text.forms[at].word), 0) >> 32) as u32;
            cues.extend(piece.take(12).map(cue));
        }
    }
    cues
}
