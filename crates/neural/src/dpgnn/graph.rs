//! A pair as a graph whose vertices are its word pieces.

use candle_core::{Device, Tensor};
use clausa_corpus::Span;
use clausa_encoder::{Node, Pair};
use rayon::prelude::*;

use super::Shape;
use crate::encoder::{MASKED, Sequence};
use crate::{Encoder, Error, Result};

#[derive(Clone, Copy, Default)]
struct Vertex {
    /// 0 in the source and 1 in the target.
    side: usize,
    word: Option<usize>,
    head: Option<usize>,
}

impl Vertex {
    /// Pieces of one word are joined, and so are those of a word and of its head.
    fn is_joined_to(self, other: Self) -> bool {
        let same = |a: Option<usize>, b| a.is_some() && a == b;
        self.side == other.side
            && (same(self.word, other.word)
                || same(self.head, other.word)
                || same(other.head, self.word))
    }
}

pub(crate) struct Graph {
    pub sequence: Sequence,
    /// One for each token, but `None` for a special one.
    vertices: Vec<Option<Vertex>>,
}

impl Shape {
    /// Whether the pair is too long to be read whole.
    pub fn cuts(&self, encoder: &Encoder, pair: Pair) -> Result<bool> {
        self.check().map_err(|cause| Error::Training(cause.into()))?;
        Ok(Graph::new(encoder, self, pair)?.sequence.is_cut)
    }
}

impl Graph {
    pub fn new(encoder: &Encoder, shape: &Shape, pair: Pair) -> Result<Self> {
        let texts = [pair.source, pair.target].map(|component| component.text.as_str());
        let sequence = encoder.pieces.pair(texts, shape.reading, shape.max_tokens)?;
        Ok(Self::over(sequence, [&pair.source.words, &pair.target.words]))
    }

    /// On all cores, since a GPU would wait for one.
    pub fn of_each(encoder: &Encoder, shape: &Shape, pairs: &[Pair]) -> Result<Vec<Self>> {
        pairs.par_iter().map(|&pair| Self::new(encoder, shape, pair)).collect()
    }

    /// `trees` are the source's and the target's.
    pub fn over(sequence: Sequence, trees: [&[Node]; 2]) -> Self {
        let vertex = |(side, piece): (usize, Span)| {
            let words = trees[side].iter().enumerate();
            let touched = words.filter(|(_, word)| word.span.overlap(piece) > 0);
            let best = touched.max_by_key(|(_, word)| word.span.overlap(piece));
            Vertex {
                side,
                word: best.map(|(at, _)| at),
                head: best.and_then(|(_, word)| word.head),
            }
        };
        let mut vertices: Vec<_> = sequence.tokens.iter().map(|t| t.origin.map(vertex)).collect();
        // The special token at its end of the sequence stands for a text with no pieces.
        for (side, end) in [(0, 0), (1, sequence.len() - 1)] {
            if !vertices.iter().flatten().any(|vertex| vertex.side == side) {
                vertices[end] = Some(Vertex { side, ..Vertex::default() });
            }
        }
        Self { sequence, vertices }
    }

    /// Sums attention between tokens into attention from each of the source's `words` to each of
    /// the target's. A row sums to 1, or for a word that was cut off to 0.
    pub fn by_word(&self, attention: &[Vec<f32>], words: [usize; 2]) -> Vec<Vec<f32>> {
        let word = |token, side| self.vertex(token).filter(|vertex| vertex.side == side)?.word;
        let mut table = vec![vec![0.0; words[1]]; words[0]];
        for (from, row) in attention.iter().enumerate() {
            for (to, share) in row.iter().enumerate() {
                if let (Some(source), Some(target)) = (word(from, 0), word(to, 1)) {
                    table[source][target] += share;
                }
            }
        }
        for row in &mut table {
            let sum = row.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            row.iter_mut().for_each(|share| *share /= sum);
        }
        table
    }

    pub fn len(&self) -> usize {
        self.vertices.len()
    }

    fn vertex(&self, token: usize) -> Option<Vertex> {
        *self.vertices.get(token)?
    }
}

/// The graphs of a batch, padded to one length.
///
/// The paper cuts each matrix into four by component. Masks on the whole pair do the same, for
/// both components at once. They are added to scores, and are [batch, length, length].
pub(crate) struct Masks {
    /// Leaves the vertices of the same component.
    pub within: Tensor,
    /// Leaves those of the other component.
    pub across: Tensor,
    /// Leaves a vertex itself, and its neighbours in the dependency tree.
    pub dependency: Tensor,
    /// Takes the mean of the source's vertices, and of the target's: [batch, 2, length].
    pub side_means: Tensor,
    /// Takes the mean of all vertices: [batch, 1, length].
    pub mean: Tensor,
    /// 1 in the source, else 0: [batch, length, 1].
    pub in_source: Tensor,
}

impl Masks {
    pub fn new(graphs: &[&Graph], device: &Device) -> candle_core::Result<Self> {
        let length = graphs.iter().map(|graph| graph.len()).max().unwrap_or(0);
        let table = |rows: usize, cell: &dyn Fn(&Graph, usize, usize) -> f32| {
            let mut cells = Vec::with_capacity(graphs.len() * rows * length);
            for graph in graphs {
                for row in 0..rows {
                    cells.extend((0..length).map(|column| cell(graph, row, column)));
                }
            }
            Tensor::from_vec(cells, (graphs.len(), rows, length), device)
        };
        let mask = |joined: fn(Vertex, Vertex, bool) -> bool| {
            table(length, &|graph, row, column| match (graph.vertex(row), graph.vertex(column)) {
                (Some(a), Some(b)) if joined(a, b, row == column) => 0.0,
                // No vertex reads such a row. Masked whole, it would lose its scores to rounding.
                (None, _) => 0.0,
                _ => MASKED,
            })
        };
        let sides = table(2, &|graph, side, token| {
            f32::from(graph.vertex(token).is_some_and(|vertex| vertex.side == side))
        })?;
        let all = sides.sum_keepdim(1)?;
        Ok(Self {
            within: mask(|a, b, _| a.side == b.side)?,
            across: mask(|a, b, _| a.side != b.side)?,
            dependency: mask(|a, b, same| same || a.is_joined_to(b))?,
            side_means: sides.broadcast_div(&sides.sum_keepdim(2)?)?,
            mean: all.broadcast_div(&all.sum_keepdim(2)?)?,
            in_source: sides.narrow(1, 0, 1)?.reshape((graphs.len(), length, 1))?,
        })
    }
}
