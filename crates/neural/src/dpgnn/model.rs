//! The encoder and the head as one function from graphs to scores.

use std::collections::BTreeMap;

use candle_core::{Result, Tensor};

use super::graph::{Graph, Masks};
use super::network::{Network, Stack};
use super::{Dpgnn, Pair};
use crate::Encoder;
use crate::dropout::Dropout;
use crate::encoder::{Transformer, softmax};
use crate::error::Fallible;
use crate::optimiser::Optimiser;

pub(super) struct Model<'a> {
    pub transformer: Transformer,
    network: Network<'a>,
}

impl<'a> Model<'a> {
    pub fn new(dpgnn: &'a Dpgnn, transformer: &Transformer) -> Self {
        let network =
            Network { shape: dpgnn.shape, weights: &dpgnn.weights, classes: &dpgnn.classes };
        Self { transformer: transformer.with(&dpgnn.weights), network }
    }

    /// `known` is what the lower layers make of `graphs`, where that has been computed.
    pub fn logits(
        &self,
        graphs: &[&Graph],
        known: Option<Stack>,
        dropout: &mut Dropout,
    ) -> Result<Tensor> {
        let stack =
            encode(&self.transformer, graphs, known, self.transformer.config.layers, dropout)?;
        self.network.logits(&stack, &Masks::new(graphs, &self.transformer.device)?, dropout)
    }
}

/// Runs the encoder from the top of `known` until the stack has `layers` layers.
pub(super) fn encode(
    transformer: &Transformer,
    graphs: &[&Graph],
    known: Option<Stack>,
    layers: usize,
    dropout: &mut Dropout,
) -> Result<Stack> {
    let first = known.as_ref().map_or(Ok(0), |known| known.states.dim(1))?;
    let known = match known {
        Some(whole) if first == layers => return Ok(whole),
        known => known,
    };
    let sequences: Vec<_> = graphs.iter().map(|graph| &graph.sequence).collect();
    let input = transformer.input(&sequences)?;
    let (mut states, mut attention, mut below) = (Vec::new(), Vec::new(), None);
    if let Some(known) = known {
        below = Some(input.unpad(&known.states.get_on_dim(1, first - 1)?)?);
        states.push(known.states);
        attention.push(known.attention);
    }
    for layer in transformer.run(&input, below, first..layers, dropout)? {
        states.push(input.pad(&layer.0)?.unsqueeze(1)?);
        attention.push(layer.1.unsqueeze(1)?);
    }
    Ok(Stack { states: Tensor::cat(&states, 1)?, attention: Tensor::cat(&attention, 1)? })
}

pub(super) fn score(dpgnn: &Dpgnn, encoder: &Encoder, pairs: &[Pair]) -> Fallible<Vec<Vec<f32>>> {
    let graphs = Graph::of_each(encoder, &dpgnn.shape, pairs)?;
    let dpgnn = dpgnn.detached(&encoder.transformer.device)?;
    let mut model = Model::new(&dpgnn, &encoder.transformer);
    // Packing the tuned layers costs what it saves on one batch.
    if graphs.iter().map(Graph::len).sum::<usize>() > 2 * model.transformer.batch_tokens() {
        model.transformer = model.transformer.packed()?;
    }
    model.transformer.in_batches(&graphs, Graph::len, |members| {
        Ok(softmax(&model.logits(members, None, &mut Dropout::off())?)?.to_vec2()?)
    })
}

pub(super) fn alignment(dpgnn: &Dpgnn, encoder: &Encoder, pair: Pair) -> Fallible<Vec<Vec<f32>>> {
    let graph = Graph::new(encoder, &dpgnn.shape, pair)?;
    let dpgnn = dpgnn.detached(&encoder.transformer.device)?;
    let Model { transformer, network } = Model::new(&dpgnn, &encoder.transformer);
    let layers = transformer.config.layers;
    let stack = encode(&transformer, &[&graph], None, layers, &mut Dropout::off())?;
    Ok(network.alignment(&stack, &graph, [pair.source.words.len(), pair.target.words.len()])?)
}

/// `classes` has each row's right class, and what the row weighs.
pub(crate) fn cross_entropy(
    logits: &Tensor,
    classes: impl Iterator<Item = (usize, f32)>,
) -> Result<Tensor> {
    let mut targets = vec![0f32; logits.elem_count()];
    for (row, (class, weight)) in targets.chunks_mut(logits.dim(1)?).zip(classes) {
        let Some(target) = row.get_mut(class) else {
            candle_core::bail!("there is no class {class}")
        };
        *target = -weight;
    }
    let targets = Tensor::from_vec(targets, logits.shape(), logits.device())?;
    (candle_nn::ops::log_softmax(logits, 1)? * targets)?.sum_all()
}

pub(super) fn gradients(
    dpgnn: &Dpgnn,
    encoder: &Encoder,
    examples: &[(Pair, usize)],
) -> Fallible<BTreeMap<String, Vec<f32>>> {
    let (mut dpgnn, mut optimiser) =
        (dpgnn.detached(&encoder.transformer.device)?, Optimiser::new(encoder.transformer.path));
    for (name, weight) in &mut dpgnn.weights {
        *weight = optimiser.add(name, weight, 0.0, 0.0)?;
    }
    let pairs: Vec<_> = examples.iter().map(|&(pair, _)| pair).collect();
    let graphs = Graph::of_each(encoder, &dpgnn.shape, &pairs)?;
    let members: Vec<_> = graphs.iter().collect();
    let logits =
        Model::new(&dpgnn, &encoder.transformer).logits(&members, None, &mut Dropout::off())?;
    let classes = examples.iter().map(|&(_, class)| (class, 1.0 / examples.len() as f32));
    optimiser.accumulate(&cross_entropy(&logits, classes)?)?;
    Ok(optimiser.gradients()?)
}

impl Dpgnn {
    /// The same weights, on `device` and recording no gradient. On their own device they share
    /// memory with these.
    pub(super) fn detached(&self, device: &candle_core::Device) -> Result<Self> {
        let mut detached = self.clone();
        for weight in detached.weights.values_mut() {
            *weight = weight.detach().to_device(device)?;
        }
        Ok(detached)
    }
}
