//! Section 3 of the paper: from the encoder's layers to a score for each class.

use candle_core::{Result, Tensor, bail};

use super::graph::{Graph, Masks};
use super::{Probe, Shape, Variant};
use crate::dropout::Dropout;
use crate::encoder::{WeightPlan, Weights, softmax};

/// The hidden width of a probe's two-layer network.
const PROBE_WIDTH: usize = 32;
/// The slope below zero of GAT's leaky ReLU.
const LEAK: f64 = 0.2;

/// What all the encoder's layers, or its lower ones, made of a batch.
pub(crate) struct Stack {
    /// [batch, layers, length, width]
    pub states: Tensor,
    /// [batch, layers, length, length]
    pub attention: Tensor,
}

impl Stack {
    fn last(&self) -> Result<Tensor> {
        self.states.get_on_dim(1, self.states.dim(1)? - 1)?.contiguous()
    }
}

/// The head's weights. A matrix is [inputs, outputs].
pub(crate) fn plan(shape: &Shape, encoder_width: usize, classes: &[String]) -> Vec<WeightPlan> {
    let width = shape.width.unwrap_or(encoder_width);
    let matrix = |name: &str, inputs: usize, outputs: usize| WeightPlan {
        name: name.to_owned(),
        dims: vec![inputs, outputs],
        bound: (6.0 / (inputs + outputs) as f32).sqrt(),
    };
    let bias =
        |name: &str, size| WeightPlan { name: name.to_owned(), dims: vec![size], bound: 0.0 };
    if shape.variant == Variant::Plain {
        let small = |class| WeightPlan {
            bound: 0.02,
            ..matrix(&format!("plain.{class}"), encoder_width + 1, 1)
        };
        return classes.iter().map(small).collect();
    }
    let (probing, dependency) =
        (shape.variant != Variant::NoProbingGraph, shape.variant != Variant::NoDependencyGraph);
    let mut plan = Vec::new();
    let probes = [
        (shape.variant != Variant::NoProbedStates).then_some(("state_probe", encoder_width)),
        probing.then_some(("attention_probe", shape.max_tokens)),
    ];
    for (probe, inputs) in probes.into_iter().flatten() {
        plan.push(matrix(&format!("{probe}.weight"), inputs, PROBE_WIDTH));
        plan.push(bias(&format!("{probe}.bias"), PROBE_WIDTH));
        plan.push(matrix(&format!("{probe}.score"), PROBE_WIDTH, 1));
    }
    if shape.width.is_some() {
        plan.push(matrix("projection.weight", encoder_width, width));
        plan.push(bias("projection.bias", width));
    }
    if probing {
        plan.push(matrix("probing.alignment", 4 * width, width));
    }
    if dependency {
        plan.extend([
            matrix("gat.weight", width, width),
            matrix("gat.score", width, 2),
            matrix("mutual.source", width, width),
            matrix("mutual.target", width, width),
            matrix("dependency.alignment", 4 * width, width),
        ]);
    }
    let joined = (usize::from(probing) + usize::from(dependency)) * width;
    // One weight a class, by name, so that a model with other classes can continue this one.
    let biaffine = |class| matrix(&format!("biaffine.{class}"), joined + 1, joined);
    plan.extend(
        classes.iter().map(|class| WeightPlan { bound: 0.1 / width as f32, ..biaffine(class) }),
    );
    plan
}

pub(crate) struct Network<'a> {
    pub shape: Shape,
    pub weights: &'a Weights,
    pub classes: &'a [String],
}

impl Network<'_> {
    /// [batch, classes]
    pub fn logits(&self, stack: &Stack, masks: &Masks, dropout: &mut Dropout) -> Result<Tensor> {
        let variant = self.shape.variant;
        if variant == Variant::Plain {
            return self.plain(&dropout.apply(stack.last()?.get_on_dim(1, 0)?)?);
        }
        let states = self.vertices(stack, masks, dropout)?;
        let mut graphs = Vec::new();
        if variant != Variant::NoProbingGraph {
            let attention = self.probe("attention_probe", &stack.attention, masks)?;
            graphs.push(self.probing_graph(&states, &attention, masks)?);
        }
        if variant != Variant::NoDependencyGraph {
            graphs.push(self.mutual_dependency_graph(&states, masks)?);
        }
        self.biaffine(&dropout.apply(Tensor::cat(&graphs, 2)?)?)
    }

    /// The paper's Figure 3, for a stack of one pair whose clauses have these many `words`: the
    /// mutual attention, or in a network without it the probed attention.
    pub fn alignment(
        &self,
        stack: &Stack,
        graph: &Graph,
        words: [usize; 2],
    ) -> Result<Vec<Vec<f32>>> {
        let masks = Masks::new(&[graph], stack.states.device())?;
        let attention = match self.shape.variant {
            Variant::Plain => stack.attention.mean(1)?,
            Variant::NoDependencyGraph => {
                self.probe("attention_probe", &stack.attention, &masks)?
            }
            _ => {
                let states = self.vertices(stack, &masks, &mut Dropout::off())?;
                self.mutual_attention(&self.graph_attention(&states, &masks)?, &masks)?
            }
        };
        Ok(graph.by_word(&attention.squeeze(0)?.to_vec2()?, words))
    }

    /// The states that both graphs start from.
    fn vertices(&self, stack: &Stack, masks: &Masks, dropout: &mut Dropout) -> Result<Tensor> {
        let states = dropout.apply(match self.shape.variant {
            Variant::NoProbedStates => stack.last()?,
            _ => self.probe("state_probe", &stack.states, masks)?,
        })?;
        if !self.weights.contains_key("projection.weight") {
            return Ok(states);
        }
        let projected = self.times(&states, "projection.weight")?;
        projected.broadcast_add(self.weight("projection.bias")?)?.relu()
    }

    /// Equations 1 and 2: a mix of the layers, weighed by the mean row of each probing unit.
    fn probe(&self, name: &str, layers: &Tensor, masks: &Masks) -> Result<Tensor> {
        let (batch, count, length, width) = layers.dims4()?;
        let by = |mean: &Tensor| mean.unsqueeze(1)?.repeat((1, count, 1, 1))?.matmul(layers);
        let means = match self.shape.probe {
            Probe::Pair => by(&masks.mean)?,
            Probe::Component => by(&masks.side_means)?,
            Probe::Word => layers.clone(),
        };
        let units = means.dim(2)?;
        let means = means.transpose(1, 2)?.contiguous()?.reshape((batch * units * count, width))?;
        // A row of attention is as long as its batch. Leaving rows of the weight out is the same
        // as padding it with zeros.
        let weight = self.weight(&format!("{name}.weight"))?.narrow(0, 0, width)?;
        let hidden = means.matmul(&weight)?.broadcast_add(self.weight(&format!("{name}.bias"))?)?;
        let scores = self.times(&hidden.tanh()?, &format!("{name}.score"))?;
        let shares = softmax(&scores.reshape((batch, units, count))?)?;
        let mixed = match self.shape.probe {
            Probe::Pair => shares.matmul(&layers.flatten_from(2)?)?,
            Probe::Component => {
                let mixes = shares.matmul(&layers.flatten_from(2)?)?;
                let mix = |side| mixes.get_on_dim(1, side)?.reshape((batch, length, width));
                by_side(&mix(0)?, &mix(1)?, masks)?
            }
            Probe::Word => {
                let rows = means.reshape((batch * length, count, width))?;
                shares.reshape((batch * length, 1, count))?.matmul(&rows)?
            }
        };
        mixed.reshape((batch, length, width))
    }

    /// Equations 3 and 4.
    fn probing_graph(&self, states: &Tensor, attention: &Tensor, masks: &Masks) -> Result<Tensor> {
        let own = softmax(&(attention + &masks.within)?)?.matmul(states)?;
        let other = softmax(&(attention + &masks.across)?)?.matmul(&own)?;
        self.align("probing.alignment", &own, &other, masks)
    }

    /// GAT over the dependency trees, then mutual attention (equation 7).
    fn mutual_dependency_graph(&self, states: &Tensor, masks: &Masks) -> Result<Tensor> {
        let own = self.graph_attention(states, masks)?;
        let other = self.mutual_attention(&own, masks)?.matmul(&own)?;
        self.align("dependency.alignment", &own, &other, masks)
    }

    fn mutual_attention(&self, own: &Tensor, masks: &Masks) -> Result<Tensor> {
        let (source, target) =
            (self.times(own, "mutual.source")?, self.times(own, "mutual.target")?);
        let keys = by_side(&source, &target, masks)?;
        let scores = (keys.matmul(&keys.t()?)? / (own.dim(2)? as f64).sqrt())?;
        softmax(&(scores + &masks.across)?)
    }

    /// One layer and one head of Veličković et al. (2018).
    fn graph_attention(&self, states: &Tensor, masks: &Masks) -> Result<Tensor> {
        let values = self.times(states, "gat.weight")?;
        let ends = self.times(&values, "gat.score")?;
        let scores = ends.narrow(2, 0, 1)?.broadcast_add(&ends.narrow(2, 1, 1)?.t()?)?;
        let scores = ((scores.relu()? * (1.0 - LEAK))? + (scores * LEAK)?)?;
        let edges =
            if self.shape.variant == Variant::NoTrees { &masks.within } else { &masks.dependency };
        let sums = softmax(&(scores + edges)?)?.matmul(&values)?;
        // ELU. The gradient of candle's own overflows to NaN on a large input.
        let above = sums.relu()?;
        (sums - &above)?.exp()? + (above - 1.0)?
    }

    /// Alignment and pooling (equations 5 and 6), for each component: [batch, 2, width].
    /// The alignment is linear, so pooling first gives the same for far less work.
    fn align(&self, name: &str, own: &Tensor, other: &Tensor, masks: &Masks) -> Result<Tensor> {
        let product = masks.side_means.matmul(&(own * other)?)?;
        let (own, other) = (masks.side_means.matmul(own)?, masks.side_means.matmul(other)?);
        self.times(&Tensor::cat(&[&own, &other, &(&own - &other)?, &product], 2)?, name)
    }

    /// Equation 9, before its softmax.
    fn biaffine(&self, components: &Tensor) -> Result<Tensor> {
        let source = components.narrow(1, 0, 1)?.squeeze(1)?;
        let target = components.narrow(1, 1, 1)?.squeeze(1)?;
        let source = with_one(&source)?;
        let score =
            |class| (self.times(&source, &format!("biaffine.{class}"))? * &target)?.sum_keepdim(1);
        Tensor::cat(&self.classes.iter().map(score).collect::<Result<Vec<_>>>()?, 1)
    }

    /// The paper's BERT baseline, from each pair's first state.
    fn plain(&self, states: &Tensor) -> Result<Tensor> {
        let states = with_one(states)?;
        let score = |class| self.times(&states, &format!("plain.{class}"));
        Tensor::cat(&self.classes.iter().map(score).collect::<Result<Vec<_>>>()?, 1)
    }

    /// Each row of `input` times a matrix.
    fn times(&self, input: &Tensor, name: &str) -> Result<Tensor> {
        let rows = input.flatten_to(input.rank() - 2)?.contiguous()?;
        let product = rows.matmul(self.weight(name)?)?;
        product.reshape([&input.dims()[..input.rank() - 1], &[product.dim(1)?]].concat())
    }

    fn weight(&self, name: &str) -> Result<&Tensor> {
        match self.weights.get(name) {
            Some(weight) => Ok(weight),
            None => bail!("the link model has no weight {name}"),
        }
    }
}

/// The rows of `source` for the source's tokens, and those of `target` for the rest.
fn by_side(source: &Tensor, target: &Tensor, masks: &Masks) -> Result<Tensor> {
    source.broadcast_mul(&masks.in_source)? + target.broadcast_mul(&(1.0 - &masks.in_source)?)?
}

/// Each row with a 1 after it, which gives a matrix a bias.
fn with_one(rows: &Tensor) -> Result<Tensor> {
    Tensor::cat(&[rows, &rows.narrow(1, 0, 1)?.ones_like()?], 1)
}
