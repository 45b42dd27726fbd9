//! The BERT network. Unlike candle's own it gives every layer's states and attention, and any of
//! its weights can be trained. States are [tokens, width], laid out as [`Input`] has them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use candle_core::{Context, DType, Device, Result, Tensor, bail};
use rayon::prelude::*;

use super::attention::Attention;
use super::kernels::{Adapted, ByteRows, Packed, Quantised};
use super::operations::Path;
use super::word_table::WordTable;
use super::{Config, Input, Sequence, Weights};
use crate::batches;
use crate::dropout::Dropout;
use crate::error::Fallible;

/// A larger batch is slower, even in a small encoder.
const MOST_CPU_TOKENS: usize = 768;

#[derive(Clone)]
pub(crate) struct Transformer {
    pub config: Config,
    pub device: Device,
    /// It lacks the weight of a linear layer that is only in `packed` or `quantised`.
    pub weights: Weights,
    pub path: Path,
    /// What the layers work in. Their results are single precision.
    pub dtype: DType,
    pub packed: BTreeMap<String, Arc<Packed>>,
    /// The linear layers that run in 8-bit integers where no gradient passes through them.
    pub quantised: BTreeMap<String, Arc<Quantised>>,
    /// Those of them that pass the gradient on in 8-bit integers too, while adapters are trained.
    pub adapted: BTreeMap<String, Adapted>,
    /// The words' embeddings, where `weights` lacks them.
    pub words: Option<Arc<WordTable>>,
}

impl Transformer {
    pub fn new(config: Config, device: Device, weights: Weights) -> Self {
        let (path, dtype) = (Path::on(&device), DType::F32);
        let (packed, quantised, adapted, words) = Default::default();
        Self { config, device, weights, path, dtype, packed, quantised, adapted, words }
    }

    /// This network, with the tuned weights and the adapters among `weights`.
    pub fn with(&self, weights: &Weights) -> Self {
        let mut changed = self.clone();
        let own = |name: &str| name.starts_with("encoder.") || name.starts_with("embeddings.");
        changed.weights.extend(weights.clone().into_iter().filter(|(name, _)| own(name)));
        let is_frozen = |name: &str| !weights.contains_key(&format!("{name}.weight"));
        changed.packed.retain(|name, _| is_frozen(name));
        changed.quantised.retain(|name, _| is_frozen(name));
        changed
    }

    /// The most tokens in a batch. On a CPU, so few that a job soon notices that it is cancelled.
    pub fn batch_tokens(&self) -> usize {
        let Config { layers, width, inner_width, .. } = self.config;
        let products_a_token = layers * width * (4 * width + 2 * inner_width);
        if self.device.is_cpu() {
            (20_000_000_000 / products_a_token).clamp(128, MOST_CPU_TOKENS)
        } else {
            8192
        }
    }

    /// A result for each item, from batches of items of like length. A CPU works on several batches
    /// at once, so that no core waits through the steps that use only one.
    pub fn in_batches<T: Sync, R: Send>(
        &self,
        items: &[T],
        length: impl Fn(&T) -> usize,
        work: impl Fn(&[&T]) -> Fallible<Vec<R>> + Sync,
    ) -> Fallible<Vec<R>> {
        let run = |batch: Vec<usize>| {
            let mut results = Vec::new();
            batches::shrinking(&batch, &mut |part| {
                let members: Vec<_> = part.iter().map(|&index| &items[index]).collect();
                work(&members).map(|made| results.extend(part.iter().copied().zip(made)))
            })?;
            Ok(results)
        };
        // In 8-bit integers twice as many take as long, and the weights are fetched half as often.
        let tokens = match self.quantised.is_empty() {
            true => self.batch_tokens(),
            false => (2 * self.batch_tokens()).min(MOST_CPU_TOKENS),
        };
        let batches = batches::by_length(items.iter().map(length), tokens);
        let done: Fallible<Vec<_>> = if self.device.is_cpu() {
            // Unlike a parallel vector, a bridge gives a thread one batch at a time.
            batches.into_iter().rev().par_bridge().map(run).collect()
        } else {
            batches.into_iter().map(run).collect()
        };
        let mut results: Vec<_> = done?.into_iter().flatten().collect();
        results.sort_unstable_by_key(|&(index, _)| index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    pub fn input(&self, sequences: &[&Sequence]) -> Result<Input> {
        Input::new(sequences, &self.config, &self.device, self.path != Path::Cpu)
    }

    /// The states after the lowest `layers` layers.
    pub fn states_after(&self, input: &Input, layers: usize) -> Result<Tensor> {
        let dropout = &mut Dropout::off();
        let states = self.embeddings(input, dropout)?;
        let attention = Attention::new(input, self.path, states.dtype())?;
        let step = |states, layer| {
            let mix = attention.mix(&self.projections(layer, &states)?)?;
            self.rest_of_layer(layer, &mix, &states, dropout)
        };
        (0..layers).try_fold(states, step)?.to_dtype(DType::F32)
    }

    /// For each of `layers`, its states and its attention, averaged over the heads
    /// [sequences, longest, longest]. `below` is the states of the layer before, if any.
    pub fn run(
        &self,
        input: &Input,
        below: Option<Tensor>,
        layers: Range<usize>,
        dropout: &mut Dropout,
    ) -> Result<Vec<(Tensor, Tensor)>> {
        let mut states = below
            .map_or_else(|| self.embeddings(input, dropout), |below| below.to_dtype(self.dtype))?;
        let attention = Attention::new(input, self.path, states.dtype())?;
        let mut outputs = Vec::new();
        for layer in layers {
            let (mix, shares) = attention.attend(&self.projections(layer, &states)?)?;
            states = self.rest_of_layer(layer, &mix, &states, dropout)?;
            outputs.push((
                states.to_dtype(DType::F32)?,
                attention.mean(&shares)?.to_dtype(DType::F32)?,
            ));
        }
        Ok(outputs)
    }

    fn embeddings(&self, input: &Input, dropout: &mut Dropout) -> Result<Tensor> {
        let look_up = |table: &str, ids| {
            let table = self.weights.get(&format!("embeddings.{table}_embeddings.weight"));
            let rows = match (table, &self.words) {
                (Some(table), _) => table.index_select(ids, 0)?,
                (None, words) => {
                    words.as_ref().context("the encoder has no embeddings")?.rows(ids)?
                }
            };
            rows.to_dtype(self.dtype)
        };
        let sum = (look_up("word", &input.ids)? + look_up("token_type", &input.segments)?)?;
        dropout.apply(self.normalise("embeddings", sum, &look_up("position", &input.positions)?)?)
    }

    /// The queries, the keys and the values.
    fn projections(&self, layer: usize, states: &Tensor) -> Result<[Tensor; 3]> {
        let (name, bytes) = (format!("encoder.layer.{layer}.attention.self"), &mut None);
        let mut project = |part| self.linear_sharing(&format!("{name}.{part}"), states, bytes);
        Ok([project("query")?, project("key")?, project("value")?])
    }

    /// What follows attention.
    fn rest_of_layer(
        &self,
        layer: usize,
        mix: &Tensor,
        states: &Tensor,
        dropout: &mut Dropout,
    ) -> Result<Tensor> {
        let name = |part: &str| format!("encoder.layer.{layer}.{part}");
        let states = self.add_back(&name("attention.output"), mix, states, dropout)?;
        let inner = self.path.gelu(self.linear(&name("intermediate.dense"), &states)?)?;
        self.add_back(&name("output"), &inner, &states, dropout)
    }

    /// The end of each half of a layer: project, add the residual and normalise.
    fn add_back(
        &self,
        name: &str,
        input: &Tensor,
        residual: &Tensor,
        dropout: &mut Dropout,
    ) -> Result<Tensor> {
        let projected = dropout.apply(self.linear(&format!("{name}.dense"), input)?)?;
        self.normalise(name, projected, residual)
    }

    fn linear(&self, name: &str, input: &Tensor) -> Result<Tensor> {
        self.linear_sharing(name, input, &mut None)
    }

    /// `bytes` keeps `input` in 8-bit integers, for the next layer that takes it.
    fn linear_sharing(
        &self,
        name: &str,
        input: &Tensor,
        bytes: &mut Option<ByteRows>,
    ) -> Result<Tensor> {
        let adapter = match self.weights.contains_key(&format!("{name}.down")) {
            true => Some([self.weight(name, "down")?, self.weight(name, "up")?]),
            false => None,
        };
        let is_ready = self.path == Path::Cpu && !input.track_op();
        if let (Some(layer), Some([down, up])) = (self.adapted.get(name), &adapter) {
            return input.contiguous()?.apply_op3(down, up, layer.clone());
        }
        let output = match (self.quantised.get(name), self.packed.get(name)) {
            (Some(layer), _) if is_ready => {
                let rows = bytes.take().map_or_else(|| ByteRows::of(input), Ok)?;
                layer.apply(bytes.insert(rows))?
            }
            (_, Some(layer)) if is_ready => layer.apply(input)?,
            _ => {
                let (weight, bias) = (self.weight(name, "weight")?, self.weight(name, "bias")?);
                self.path.linear(input, &weight, &bias)?
            }
        };
        match &adapter {
            Some(adapter) => self.path.add_adapter(output, input, adapter),
            None => Ok(output),
        }
    }

    /// Of the sum of `input` and `residual`. It may overwrite `input`.
    fn normalise(&self, name: &str, input: Tensor, residual: &Tensor) -> Result<Tensor> {
        let (gain, bias) =
            (self.weight(name, "LayerNorm.weight")?, self.weight(name, "LayerNorm.bias")?);
        self.path.add_and_normalise(input, residual, [&gain, &bias], self.config.epsilon)
    }

    /// It is slow for a weight that is only packed or quantised: see [`Self::unpacked`].
    pub(super) fn weight(&self, name: &str, part: &str) -> Result<Tensor> {
        let forms = (self.packed.get(name), self.quantised.get(name));
        match (self.weights.get(&format!("{name}.{part}")), forms) {
            (Some(weight), _) => weight.to_dtype(self.dtype),
            (_, (Some(packed), _)) if part == "weight" => packed.weight()?.to_dtype(self.dtype),
            (_, (_, Some(quantised))) if part == "weight" => quantised.weight(),
            _ => bail!("the encoder has no weight {name}.{part}"),
        }
    }
}
