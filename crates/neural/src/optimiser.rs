//! The weights that are being trained, and AdamW over them.
//!
//! candle's AdamW keeps its moments to itself, and a checkpoint needs them.

mod gradients;
mod group;

use std::collections::{BTreeMap, HashMap};

use candle_core::{Context, Result, Tensor, Var};
use rayon::prelude::*;

use self::gradients::Gradients;
use self::group::{Group, Rates, Step, sum_of_squares};
use crate::encoder::operations::Path;

/// The share of the steps over which the rate rises. It then falls in a line to zero.
const WARM_UP: f64 = 0.1;
/// The gradient's greatest length. A rare class's weight makes some batches' very long.
const CLIP: f64 = 1.0;

pub(crate) struct Optimiser {
    path: Path,
    groups: Vec<Group>,
    gradients: Gradients,
    pub steps: i32,
}

impl Optimiser {
    pub fn new(path: Path) -> Self {
        Self { path, groups: Vec::new(), gradients: Gradients::default(), steps: 0 }
    }

    /// A copy of `initial` that records gradients, and that each step changes in place.
    pub fn add(
        &mut self,
        name: &str,
        initial: &Tensor,
        peak_rate: f64,
        weight_decay: f64,
    ) -> Result<Tensor> {
        let weight = Var::from_tensor(&initial.detach())?;
        // Biases and gains don't decay.
        let weight_decay = if weight.rank() > 1 { weight_decay } else { 0.0 };
        let rates = Rates { peak: peak_rate, weight_decay };
        let own = Group::new(self.path, rates, name.to_owned(), weight.clone())?;
        match self.groups.iter_mut().find(|group| group.can_join(&own)) {
            Some(group) => group.join(own)?,
            None => self.groups.push(own),
        }
        Ok(weight.into_inner())
    }

    /// Adds the gradient of `loss` to that of the next step, or else fails and adds nothing.
    pub fn accumulate(&mut self, loss: &Tensor) -> Result<()> {
        let weights = self.groups.iter().flat_map(|group| &group.weights);
        self.gradients.add(loss, weights.map(|(name, weight)| (name, weight.as_tensor())))
    }

    /// What has been accumulated since the last step.
    pub fn gradients(&self) -> Result<BTreeMap<String, Vec<f32>>> {
        let flat =
            |(name, sum): (&String, &Tensor)| Ok((name.clone(), sum.flatten_all()?.to_vec1()?));
        self.gradients.0.iter().map(flat).collect()
    }

    /// Takes a step, when `elapsed` of the training is done. Returns the gradient's length.
    pub fn step(&mut self, elapsed: f64) -> Result<f64> {
        let Gradients(mut sums) = std::mem::take(&mut self.gradients);
        let mut sum = |name: &str, _: &Var| sums.remove(name).context("nothing was accumulated");
        let gradients = self.groups.iter().map(|group| group.row(&mut sum));
        let gradients = gradients.collect::<Result<Vec<_>>>()?;
        let length = f64::from(sum_of_squares(self.path, &gradients)?.to_scalar::<f32>()?).sqrt();
        self.steps += 1;
        let step = Step {
            number: self.steps,
            clip: CLIP / length.max(CLIP),
            schedule: (elapsed / WARM_UP).min((1.0 - elapsed) / (1.0 - WARM_UP)),
        };
        let update = |(group, gradient): (&mut Group, Tensor)| group.step(step, &gradient);
        // A GPU takes its work through one queue, so more threads would gain nothing.
        if self.path == Path::Cpu {
            self.groups.par_iter_mut().zip(gradients).try_for_each(update)?;
        } else {
            self.groups.iter_mut().zip(gradients).try_for_each(update)?;
        }
        Ok(length)
    }

    /// Each weight and its two moments, by name.
    pub fn state(&self) -> Result<Vec<(String, Tensor)>> {
        Ok(self.groups.iter().map(Group::state).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Takes its [`Optimiser::state`] out of `stored`.
    pub fn restore(&mut self, stored: &mut HashMap<String, Tensor>) -> Result<()> {
        self.groups.iter_mut().try_for_each(|group| group.restore(stored))
    }
}
