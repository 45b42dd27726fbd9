//! Sequences laid end to end. The CPU's path packs them, so that no layer works on padding. The
//! others pad them, since their attention would otherwise do so anew in every layer.

use std::iter::repeat_n;
use std::ops::Range;
use std::sync::Arc;

use candle_core::{Device, Result, Tensor};

use super::{Config, Sequence, Token};

/// Where each sequence is among the tokens.
pub(crate) struct Packing {
    pub rows: Vec<Range<usize>>,
    /// Each token's group.
    pub groups: Vec<u8>,
    pub heads: usize,
    pub width: usize,
}

impl Packing {
    /// With any padding.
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
}

impl Input {
    pub(super) fn new(
        sequences: &[&Sequence],
        config: &Config,
        device: &Device,
        pads: bool,
    ) -> Result<Self> {
        let longest = sequences.iter().map(|sequence| sequence.len()).max().unwrap_or(0);
        let (mut tokens, mut rows) = (Vec::<&Token>::new(), Vec::new());
        for sequence in sequences {
            rows.push(tokens.len()..tokens.len() + sequence.len());
            tokens.extend(&sequence.tokens);
            if let Some(last) = sequence.tokens.last().filter(|_| pads) {
                tokens.extend(repeat_n(last, longest - sequence.len()));
            }
        }
        let column = |field: &dyn Fn(&Token) -> u32| {
            Tensor::from_iter(tokens.iter().map(|token| field(token)), device)
        };
        let groups = tokens.iter().map(|token| token.group).collect();
        Ok(Self {
            ids: column(&|token| token.id)?,
            segments: column(&|token| token.segment)?,
            positions: column(&|token| token.position + config.first_position as u32)?,
            packing: Arc::new(Packing { rows, groups, heads: config.heads, width: config.width }),
        })
    }

    /// From [tokens, width] to [sequences, longest, width]. Padding repeats a sequence's last token.
    pub fn pad(&self, states: &Tensor) -> Result<Tensor> {
        let (rows, longest) = (&self.packing.rows, self.packing.longest());
        let sources =
            rows.iter().flat_map(|rows| (0..longest).map(|at| (rows.start + at).min(rows.end - 1)));
        self.pick_unless_padded(states, sources)?.reshape((rows.len(), longest, states.dim(1)?))
    }

    pub fn unpad(&self, padded: &Tensor) -> Result<Tensor> {
        let (rows, longest) = (self.packing.rows.iter().enumerate(), self.packing.longest());
        let places = rows.flat_map(|(sequence, rows)| (sequence * longest..).take(rows.len()));
        self.pick_unless_padded(&padded.contiguous()?.flatten_to(1)?, places)
    }

    /// From each sequence's own [tokens, width] to that of them all.
    pub fn join(&self, each: &[Tensor]) -> Result<Tensor> {
        let rows = &self.packing.rows;
        let next_starts = rows.iter().skip(1).map(|next| next.start).chain([self.packing.tokens()]);
        let padded = (each.iter().zip(rows).zip(next_starts))
            .map(|((states, own), next)| states.pad_with_zeros(0, 0, next - own.end));
        Tensor::cat(&padded.collect::<Result<Vec<_>>>()?, 0)
    }

    /// The sum of each sequence's rows: [sequences, width].
    pub fn sum_each(&self, states: &Tensor) -> Result<Tensor> {
        let (rows, tokens) = (&self.packing.rows, self.packing.tokens());
        let is_own =
            rows.iter().flat_map(|rows| (0..tokens).map(|at| f32::from(rows.contains(&at))));
        Tensor::from_iter(is_own, states.device())?.reshape((rows.len(), tokens))?.matmul(states)
    }

    fn pick_unless_padded(
        &self,
        from: &Tensor,
        rows: impl Iterator<Item = usize>,
    ) -> Result<Tensor> {
        if self.packing.tokens() == self.packing.rows.len() * self.packing.longest() {
            return Ok(from.clone());
        }
        from.index_select(&Tensor::from_iter(rows.map(|row| row as u32), from.device())?, 0)
    }
}
