//! Sequences packed end to end, so that no layer works on padding.

use std::ops::Range;
use std::sync::Arc;

use candle_core::{Device, Result, Tensor};

use super::{Config, Sequence, Token};

/// Where each sequence is among the packed tokens.
pub(crate) struct Packing {
    pub rows: Vec<Range<usize>>,
    /// Each token's group.
    pub groups: Vec<u8>,
    pub heads: usize,
    pub width: usize,
}

impl Packing {
    pub fn tokens(&self) -> usize {
        self.groups.len()
    }

    pub fn longest(&self) -> usize {
        self.rows.iter().map(Range::len).max().unwrap_or(0)
    }
}

pub(crate) struct Input {
    pub ids: Tensor,
    pub segments: Tensor,
    pub positions: Tensor,
    pub packing: Arc<Packing>,
    /// For each token, its sequence.
    owners: Tensor,
    /// For each token, its place among the padded ones.
    places: Tensor,
    /// For each padded place, its token. Padding repeats a sequence's last.
    sources: Tensor,
}

impl Input {
    pub fn new(sequences: &[&Sequence], config: &Config, device: &Device) -> Result<Self> {
        let tokens = || sequences.iter().flat_map(|sequence| &sequence.tokens);
        let column = |field: &dyn Fn(&Token) -> u32| Tensor::from_iter(tokens().map(field), device);
        let mut end = 0;
        let rows = sequences.iter().map(|sequence| {
            end += sequence.len();
            end - sequence.len()..end
        });
        let groups = tokens().map(|token| token.group).collect();
        let packing =
            Packing { rows: rows.collect(), groups, heads: config.heads, width: config.width };
        let longest = packing.longest();
        let (mut owners, mut places, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        for (sequence, rows) in packing.rows.iter().enumerate() {
            owners.resize(rows.end, sequence as u32);
            places.extend((0..rows.len()).map(|at| (sequence * longest + at) as u32));
            sources.extend((0..longest).map(|at| (rows.start + at).min(rows.end - 1) as u32));
        }
        Ok(Self {
            ids: column(&|token| token.id)?,
            segments: column(&|token| token.segment)?,
            positions: column(&|token| token.position + config.first_position as u32)?,
            packing: Arc::new(packing),
            owners: Tensor::new(owners, device)?,
            places: Tensor::new(places, device)?,
            sources: Tensor::new(sources, device)?,
        })
    }

    /// From [tokens, width] to [sequences, longest, width].
    pub fn pad(&self, packed: &Tensor) -> Result<Tensor> {
        let shape = (self.packing.rows.len(), self.packing.longest(), packed.dim(1)?);
        packed.index_select(&self.sources, 0)?.reshape(shape)
    }

    pub fn unpad(&self, padded: &Tensor) -> Result<Tensor> {
        padded.contiguous()?.flatten_to(1)?.index_select(&self.places, 0)
    }

    /// The sum of each sequence's rows: [sequences, width].
    pub fn sum_each(&self, packed: &Tensor) -> Result<Tensor> {
        let shape = (self.packing.rows.len(), packed.dim(1)?);
        Tensor::zeros(shape, packed.dtype(), packed.device())?.index_add(&self.owners, packed, 0)
    }
}
