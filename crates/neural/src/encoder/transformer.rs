//! The BERT network. Unlike candle's own it gives every layer's states and attention, and any of
//! its weights can be trained.

use std::collections::BTreeMap;
use std::ops::Range;

use candle_core::safetensors::SliceSafetensors;
use candle_core::{DType, Device, Result, Tensor, bail};

use super::operations::{MASKED, gelu, layer_norm, linear, softmax};
use super::pieces::Token;
use super::{Config, Sequence};
use crate::dropout::Dropout;

pub(crate) type Weights = BTreeMap<String, Tensor>;

#[derive(Clone)]
pub(crate) struct Transformer {
    pub config: Config,
    pub device: Device,
    /// Under the names that Hugging Face's `BertModel` gives them.
    pub weights: Weights,
}

/// Sequences, padded to one length.
pub(crate) struct Input {
    ids: Tensor,
    segments: Tensor,
    positions: Tensor,
    /// 1 for a token and 0 for padding: [batch, length].
    pub real: Tensor,
    /// Hides padding: [batch, heads, length, length].
    padding: Tensor,
    /// Hides other groups too, where a sequence has several.
    groups: Option<Tensor>,
}

impl Input {
    pub fn new(sequences: &[&Sequence], transformer: &Transformer) -> Result<Self> {
        let Transformer { config, device, .. } = transformer;
        let (batch, length) =
            (sequences.len(), sequences.iter().map(|s| s.len()).max().unwrap_or(0));
        let rows: Vec<Vec<Option<&Token>>> =
            sequences.iter().map(|s| (0..length).map(|at| s.tokens.get(at)).collect()).collect();
        let column = |field: &dyn Fn(&Token) -> u32| {
            Tensor::from_iter(rows.iter().flatten().map(|token| token.map_or(0, field)), device)
        };
        let mask = |sees: fn(Option<&Token>, &Token) -> bool| {
            let mut cells = Vec::with_capacity(batch * length * length);
            for row in &rows {
                for &query in row {
                    let seen = row.iter().map(|key| key.is_some_and(|key| sees(query, key)));
                    cells.extend(seen.map(|seen| if seen { 0.0 } else { MASKED }));
                }
            }
            Tensor::from_vec(cells, (batch, 1, length, length), device)?
                .broadcast_as((batch, config.heads, length, length))?
                .contiguous()
        };
        let grouped = rows.iter().flatten().flatten().any(|token| token.group != 0);
        let groups = grouped.then(|| mask(|query, key| query.is_none_or(|q| q.group == key.group)));
        Ok(Self {
            ids: column(&|token| token.id)?,
            segments: column(&|token| token.segment)?,
            positions: column(&|token| token.position + config.first_position as u32)?,
            real: column(&|_| 1)?.to_dtype(DType::F32)?.reshape((batch, length))?,
            padding: mask(|_, _| true)?,
            groups: groups.transpose()?,
        })
    }
}

impl Transformer {
    pub fn new(config: Config, safetensors: &[u8], device: Device) -> Result<Self> {
        let file = SliceSafetensors::new(safetensors)?;
        let stored: BTreeMap<String, String> =
            file.tensors().into_iter().map(|(name, _)| (plain_name(&name), name)).collect();
        let mut weights = Weights::new();
        for (name, shape) in shapes(&config) {
            let Some(stored) = stored.get(&name) else { bail!("it lacks the weight {name}") };
            let weight = file.load(stored, &device)?;
            if weight.dims() != shape {
                bail!("{name} has the shape {:?}, but config.json says {shape:?}", weight.dims())
            }
            weights.insert(name, weight.to_dtype(DType::F32)?);
        }
        Ok(Self { config, device, weights })
    }

    /// This network, with the tuned weights and the adapters among `weights`.
    pub fn with(&self, weights: &Weights) -> Self {
        let mut changed = self.clone();
        let own = |name: &str| name.starts_with("encoder.") || name.starts_with("embeddings.");
        changed.weights.extend(weights.clone().into_iter().filter(|(name, _)| own(name)));
        changed
    }

    /// The most tokens in a batch. On a CPU, so few that a job soon notices that it is cancelled.
    pub fn batch_tokens(&self) -> usize {
        let Config { layers, width, inner_width, .. } = self.config;
        let products_a_token = layers * width * (4 * width + 2 * inner_width);
        if self.device.is_cpu() { (4_000_000_000 / products_a_token).clamp(96, 1024) } else { 8192 }
    }

    /// The last layer's states: [batch, length, width].
    pub fn last_states(&self, input: &Input) -> Result<Tensor> {
        let dropout = &mut Dropout::off();
        (0..self.config.layers).try_fold(self.embeddings(input, dropout)?, |states, layer| {
            Ok(self.layer(layer, &states, input, dropout)?.0)
        })
    }

    /// For each of `layers`, its states [batch, length, width] and its attention, averaged over
    /// the heads [batch, length, length]. `below` is the states of the layer before, if any.
    pub fn run(
        &self,
        input: &Input,
        below: Option<Tensor>,
        layers: Range<usize>,
        dropout: &mut Dropout,
    ) -> Result<Vec<(Tensor, Tensor)>> {
        let (batch, heads, length, _) = input.padding.dims4()?;
        // On a CPU a product is much faster than a sum over an inner dimension.
        let mean =
            Tensor::full(1.0 / heads as f32, (batch, 1, heads), &self.device)?.contiguous()?;
        let mut states = below.map_or_else(|| self.embeddings(input, dropout), Ok)?;
        let mut outputs = Vec::new();
        for layer in layers {
            let (next, attention) = self.layer(layer, &states, input, dropout)?;
            let attention = mean.matmul(&attention.flatten_from(2)?)?;
            states = next;
            outputs.push((states.clone(), attention.reshape((batch, length, length))?));
        }
        Ok(outputs)
    }

    fn embeddings(&self, input: &Input, dropout: &mut Dropout) -> Result<Tensor> {
        let look_up = |table: &str, ids| {
            self.weight(&format!("embeddings.{table}_embeddings"), "weight")?.index_select(ids, 0)
        };
        let sum = (look_up("word", &input.ids)? + look_up("token_type", &input.segments)?)?;
        let sum = (sum + look_up("position", &input.positions)?)?;
        let (batch, length) = input.real.dims2()?;
        dropout.apply(self.normalise("embeddings", &sum)?)?.reshape((batch, length, ()))
    }

    fn layer(
        &self,
        layer: usize,
        states: &Tensor,
        input: &Input,
        dropout: &mut Dropout,
    ) -> Result<(Tensor, Tensor)> {
        let (batch, length, width) = states.dims3()?;
        let heads = self.config.heads;
        let name = |part: &str| format!("encoder.layer.{layer}.{part}");
        let states = states.reshape((batch * length, width))?;

        let by_head = |part: &str| {
            let projected = self.linear(&name(&format!("attention.self.{part}")), &states)?;
            projected.reshape((batch, length, heads, ()))?.transpose(1, 2)?.contiguous()
        };
        let scale = ((width / heads) as f64).powf(-0.5);
        let scores = (by_head("query")?.matmul(&by_head("key")?.t()?)? * scale)?;
        let attention = softmax(&(&scores + &input.padding)?)?;
        let shares = match &input.groups {
            Some(groups) => softmax(&(scores + groups)?)?,
            None => attention.clone(),
        };
        let context =
            shares.matmul(&by_head("value")?)?.transpose(1, 2)?.reshape(states.shape())?;
        let states = self.add_back(&name("attention.output"), &context, &states, dropout)?;

        let inner = gelu(self.linear(&name("intermediate.dense"), &states)?)?;
        let states = self.add_back(&name("output"), &inner, &states, dropout)?;
        Ok((states.reshape((batch, length, width))?, attention))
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
        self.normalise(name, &(projected + residual)?)
    }

    fn linear(&self, name: &str, input: &Tensor) -> Result<Tensor> {
        let output = linear(input, self.weight(name, "weight")?, self.weight(name, "bias")?)?;
        match self.weights.get(&format!("{name}.down")) {
            Some(down) => output + input.matmul(down)?.matmul(self.weight(name, "up")?)?,
            None => Ok(output),
        }
    }

    fn normalise(&self, name: &str, input: &Tensor) -> Result<Tensor> {
        let (gain, bias) =
            (self.weight(name, "LayerNorm.weight")?, self.weight(name, "LayerNorm.bias")?);
        layer_norm(input, gain, bias, self.config.epsilon)
    }

    fn weight(&self, name: &str, part: &str) -> Result<&Tensor> {
        match self.weights.get(&format!("{name}.{part}")) {
            Some(weight) => Ok(weight),
            None => bail!("the encoder has no weight {name}.{part}"),
        }
    }
}

/// Checkpoints with a task's head prefix the encoder's weights, and old ones have TensorFlow's
/// names for a layer norm's.
fn plain_name(name: &str) -> String {
    let name = name.strip_prefix("bert.").or(name.strip_prefix("roberta.")).unwrap_or(name);
    name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
}

fn shapes(config: &Config) -> Vec<(String, Vec<usize>)> {
    let Config { width, inner_width, .. } = *config;
    let tables = [
        ("word", config.vocabulary),
        ("position", config.positions),
        ("token_type", config.segments),
    ];
    let mut shapes =
        Vec::from(tables.map(|(table, rows)| {
            (format!("embeddings.{table}_embeddings.weight"), vec![rows, width])
        }));
    let mut add = |name: String, shape: &[usize]| {
        shapes.push((format!("{name}.weight"), shape.to_vec()));
        shapes.push((format!("{name}.bias"), vec![shape[0]]));
    };
    add("embeddings.LayerNorm".into(), &[width]);
    for layer in 0..config.layers {
        let name = |part: &str| format!("encoder.layer.{layer}.{part}");
        for part in ["self.query", "self.key", "self.value", "output.dense"] {
            add(name(&format!("attention.{part}")), &[width, width]);
        }
        add(name("attention.output.LayerNorm"), &[width]);
        add(name("intermediate.dense"), &[inner_width, width]);
        add(name("output.dense"), &[width, inner_width]);
        add(name("output.LayerNorm"), &[width]);
    }
    shapes
}
