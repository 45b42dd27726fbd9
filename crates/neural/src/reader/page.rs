//! Cuts a review into pages: runs of whole clauses that the encoder takes as one sequence.

use std::ops::Range;

use clausa_corpus::{Span, TextIndex};

use super::Passage;
use crate::dpgnn::Graph;
use crate::encoder::{Sequence, Token};
use crate::{Encoder, Error, Result};

/// Every two clauses of a page are compared, so this bounds the work.
const MOST_CLAUSES: usize = 48;
const MOST_PIECES_A_CLAUSE: usize = 128;
/// How many code points are read of the text between two clauses.
const MOST_GAP: usize = 64;
/// How many of a clause's pieces are vertices for DPGNN.
const MOST_VERTICES: usize = 24;

/// The most tokens in a pair's graph.
pub(super) const PAIR_TOKENS: usize = 2 * MOST_VERTICES;
/// How many numbers describe a clause's place.
pub(super) const PLACE: usize = 8;

pub(super) struct Page<'a> {
    pub passage: Passage<'a>,
    /// The number, in the review, of its first clause.
    pub first: usize,
    pub sequence: Sequence,
    /// Each clause's tokens. None is empty.
    pub clauses: Vec<Range<usize>>,
}

/// Pages of about equal length.
pub(super) fn pages<'a>(encoder: &Encoder, passage: Passage<'a>) -> Result<Vec<Page<'a>>> {
    if passage.components.len() != passage.clauses.len() {
        return Err(Error::Reader("a passage needs one tree a clause".into()));
    }
    let (text, room) = (TextIndex::new(passage.text), encoder.pieces.room());
    let mut clauses = Vec::with_capacity(passage.clauses.len());
    let mut end = 0;
    for clause in passage.clauses {
        let start = clause.start.saturating_sub(MOST_GAP).max(end).min(clause.start);
        let with_gap = text.slice(Span::new(start, clause.end));
        clauses.push(pieces(
            encoder,
            with_gap,
            clause.start - start,
            room.min(MOST_PIECES_A_CLAUSE),
        )?);
        end = clause.end;
    }
    let total: usize = clauses.iter().map(Vec::len).sum();
    let count = total.div_ceil(room).max(clauses.len().div_ceil(MOST_CLAUSES));
    let (mut pages, mut first) = (Vec::new(), 0);
    while first < clauses.len() {
        let (mut tokens, mut ranges) = (Vec::new(), Vec::new());
        for clause in clauses[first..].iter().take(MOST_CLAUSES) {
            if tokens.len() + clause.len() > room || tokens.len() * count >= total {
                break;
            }
            let own = clause.iter().filter(|token| token.origin.is_some()).count();
            tokens.extend(clause);
            // A sequence starts with one special token.
            ranges.push(1 + tokens.len() - own..1 + tokens.len());
        }
        let sequence = encoder.pieces.enclose(tokens);
        let next = first + ranges.len();
        pages.push(Page { passage, first, sequence, clauses: ranges });
        first = next;
    }
    Ok(pages)
}

/// The pieces of a clause that follows `gap` code points. Only its own have an origin.
fn pieces(encoder: &Encoder, text: &str, gap: usize, room: usize) -> Result<Vec<Token>> {
    let mut tokens = encoder.pieces.split(text, 0, room - 1)?;
    for token in &mut tokens {
        let own = token.origin.filter(|(_, span)| span.end > gap);
        token.origin =
            own.map(|(_, span)| (0, Span::new(span.start.saturating_sub(gap), span.end - gap)));
    }
    if tokens.last().is_none_or(|token| token.origin.is_none()) {
        tokens.push(Token { origin: Some((0, Span::new(0, 0))), ..encoder.pieces.separator() });
    }
    Ok(tokens)
}

impl Page<'_> {
    pub fn len(&self) -> usize {
        self.clauses.len()
    }

    /// A clause of the review, as a clause of this page.
    pub fn find(&self, clause: usize) -> Option<usize> {
        clause.checked_sub(self.first).filter(|&own| own < self.len())
    }

    /// Where a clause stands in the review, and how long it and the review are.
    pub fn place(&self, clause: usize) -> [f32; PLACE] {
        let (count, before) = (self.passage.clauses.len(), self.first + clause);
        let after = count - 1 - before;
        [
            2.0 * f32::from(before == 0),
            2.0 * f32::from(before == 1),
            2.0 * f32::from(after == 1),
            2.0 * f32::from(after == 0),
            2.0 * (before as f32 - after as f32) / count as f32,
            (before.min(after) as f32).ln_1p() - 1.0,
            (self.clauses[clause].len() as f32).ln() - 2.5,
            (count as f32).ln() - 2.4,
        ]
    }

    /// The graph of a source and a target, and the token that each of its vertices is.
    pub fn graph(&self, pair: [usize; 2]) -> (Graph, Vec<usize>) {
        let (mut tokens, mut rows) = (Vec::new(), Vec::new());
        for (side, clause) in pair.into_iter().enumerate() {
            for row in self.clauses[clause].clone().take(MOST_VERTICES) {
                let token = self.sequence.tokens[row];
                let span = token.origin.map_or(Span::new(0, 0), |(_, span)| span);
                tokens.push(Token { origin: Some((side, span)), ..token });
                rows.push(row);
            }
        }
        let trees = pair.map(|clause| &self.passage.components[self.first + clause].words[..]);
        (Graph::over(Sequence { tokens, is_cut: false }, trees), rows)
    }
}
