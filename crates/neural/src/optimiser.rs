//! The weights that are being trained, and AdamW over them.
//!
//! candle's AdamW keeps its moments to itself, and a checkpoint needs them.

use std::collections::{BTreeMap, HashMap};

use candle_core::{Result, Tensor, Var, bail};
use rayon::prelude::*;

/// The share of the steps over which the rate rises. It then falls in a line to zero.
const WARM_UP: f64 = 0.1;
/// The gradient's greatest length. A rare class's weight makes some batches' very long.
const CLIP: f64 = 1.0;
/// How much of the gradient's running mean, and of its square's, each step keeps.
const MEMORY: (f64, f64) = (0.9, 0.999);
const EPSILON: f64 = 1e-8;

struct Trained {
    weight: Var,
    peak_rate: f64,
    weight_decay: f64,
    mean: Tensor,
    mean_square: Tensor,
    gradient: Option<Tensor>,
}

#[derive(Default)]
pub(crate) struct Optimiser {
    weights: BTreeMap<String, Trained>,
    pub steps: i32,
}

impl Optimiser {
    /// A copy of `initial` that records gradients, and that each step changes in place.
    pub fn add(
        &mut self,
        name: &str,
        initial: &Tensor,
        peak_rate: f64,
        weight_decay: f64,
    ) -> Result<Tensor> {
        let weight = Var::from_tensor(&initial.detach())?;
        let trained = Trained {
            weight: weight.clone(),
            peak_rate,
            // Biases and gains don't decay.
            weight_decay: if weight.rank() > 1 { weight_decay } else { 0.0 },
            mean: weight.zeros_like()?,
            mean_square: weight.zeros_like()?,
            gradient: None,
        };
        self.weights.insert(name.to_owned(), trained);
        Ok(weight.into_inner())
    }

    /// Adds the gradient of `loss` to that of the next step. If it fails, as when memory runs out,
    /// nothing was added, so the batch can be tried again in parts.
    pub fn accumulate(&mut self, loss: &Tensor) -> Result<()> {
        let mut gradients = loss.backward()?;
        let sums = self.weights.iter().map(|(name, trained)| {
            // An operation with no backward pass would otherwise go unnoticed.
            let Some(gradient) = gradients.remove(&trained.weight) else {
                bail!("the weight {name} got no gradient")
            };
            match &trained.gradient {
                Some(sum) => sum + gradient.detach(),
                None => Ok(gradient.detach()),
            }
        });
        let sums = sums.collect::<Result<Vec<_>>>()?;
        for (trained, sum) in self.weights.values_mut().zip(sums) {
            trained.gradient = Some(sum);
        }
        Ok(())
    }

    /// What has been accumulated since the last step.
    pub fn gradients(&self) -> impl Iterator<Item = (&String, &Tensor)> {
        self.weights.iter().filter_map(|(name, trained)| Some((name, trained.gradient.as_ref()?)))
    }

    /// Takes a step, when `elapsed` of the training is done. Returns the gradient's length.
    pub fn step(&mut self, elapsed: f64) -> Result<f64> {
        let squares = self.gradients().map(|(_, gradient)| gradient.sqr()?.sum_all());
        let squares = Tensor::stack(&squares.collect::<Result<Vec<_>>>()?, 0)?;
        let length = f64::from(squares.sum_all()?.to_scalar::<f32>()?).sqrt();
        let clip = CLIP / length.max(CLIP);
        let schedule = (elapsed / WARM_UP).min((1.0 - elapsed) / (1.0 - WARM_UP));
        self.steps += 1;
        let (first, second) = MEMORY;
        // The moments start from zero, and so far hold this share of their true size.
        let shares = (1.0 - first.powi(self.steps), 1.0 - second.powi(self.steps));
        let update = |trained: &mut Trained| {
            let Some(gradient) = trained.gradient.take() else { return Ok(()) };
            let square = (gradient.sqr()? * ((1.0 - second) * clip * clip))?;
            trained.mean = ((&trained.mean * first)? + (gradient * ((1.0 - first) * clip))?)?;
            trained.mean_square = ((&trained.mean_square * second)? + square)?;
            let spread = trained.mean_square.sqrt()?.affine(shares.1.sqrt().recip(), EPSILON)?;
            let rate = trained.peak_rate * schedule;
            let change = ((&trained.mean / spread)? * (rate / shares.0))?;
            let decayed = (trained.weight.detach() * (1.0 - rate * trained.weight_decay))?;
            trained.weight.set(&(decayed - change)?)
        };
        // A GPU takes its work through one queue, so more threads would gain nothing.
        if squares.device().is_cpu() {
            self.weights.par_iter_mut().try_for_each(|(_, trained)| update(trained))?;
        } else {
            self.weights.values_mut().try_for_each(update)?;
        }
        Ok(length)
    }

    /// Each weight and its two moments, by name.
    pub fn state(&self) -> impl Iterator<Item = (String, Tensor)> {
        self.weights.iter().flat_map(|(name, Trained { weight, mean, mean_square, .. })| {
            [("weight", weight.detach()), ("mean", mean.clone()), ("square", mean_square.clone())]
                .map(|(part, tensor)| (format!("{part}.{name}"), tensor))
        })
    }

    /// Takes its [`Optimiser::state`] out of `stored`.
    pub fn restore(&mut self, stored: &mut HashMap<String, Tensor>) -> Result<()> {
        for (name, trained) in &mut self.weights {
            let mut take = |part: &str| match stored.remove(&format!("{part}.{name}")) {
                Some(tensor) => Ok(tensor),
                None => bail!("it lacks {part}.{name}"),
            };
            (trained.mean, trained.mean_square) = (take("mean")?, take("square")?);
            trained.weight.set(&take("weight")?)?;
        }
        Ok(())
    }
}
