//! The weights that are being trained, and AdamW over them.

use candle_core::backprop::GradStore;
use candle_core::{Result, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};

/// The share of the steps over which the rate rises. It then falls in a line to zero.
const WARM_UP: f64 = 0.1;
/// The gradient's greatest length. A rare class's weight makes some batches' very long.
const CLIP: f64 = 1.0;

struct Trained {
    weight: Var,
    peak_rate: f64,
    adamw: AdamW,
    gradient: Option<Tensor>,
}

#[derive(Default)]
pub(super) struct Optimiser(Vec<Trained>);

impl Optimiser {
    /// A copy of `initial` that records gradients, and that each step changes in place.
    pub fn add(&mut self, initial: &Tensor, peak_rate: f64, weight_decay: f64) -> Result<Tensor> {
        let weight = Var::from_tensor(&initial.detach())?;
        // Biases and gains don't decay.
        let weight_decay = if weight.rank() > 1 { weight_decay } else { 0.0 };
        let adamw =
            AdamW::new(vec![weight.clone()], ParamsAdamW { weight_decay, ..Default::default() })?;
        self.0.push(Trained { weight: weight.clone(), peak_rate, adamw, gradient: None });
        Ok(weight.into_inner())
    }

    /// Adds the gradient of `loss` to that of the next step.
    pub fn accumulate(&mut self, loss: &Tensor) -> Result<()> {
        let mut gradients = loss.backward()?;
        for trained in &mut self.0 {
            // An operation with no backward pass would otherwise go unnoticed.
            let Some(gradient) = gradients.remove(&trained.weight) else {
                candle_core::bail!("a weight of shape {:?} got no gradient", trained.weight.dims())
            };
            trained.gradient = Some(match trained.gradient.take() {
                Some(sum) => (sum + gradient.detach())?,
                None => gradient.detach(),
            });
        }
        Ok(())
    }

    /// Takes a step, when `elapsed` of the training is done. Returns the gradient's length.
    pub fn step(&mut self, elapsed: f64) -> Result<f64> {
        let gradients = self.0.iter().filter_map(|trained| trained.gradient.as_ref());
        let squares = gradients.map(|g| g.sqr()?.sum_all()).collect::<Result<Vec<_>>>()?;
        let length = f64::from(Tensor::stack(&squares, 0)?.sum_all()?.to_scalar::<f32>()?).sqrt();
        let schedule = (elapsed / WARM_UP).min((1.0 - elapsed) / (1.0 - WARM_UP));
        for trained in &mut self.0 {
            let Some(gradient) = trained.gradient.take() else { continue };
            let mut store = GradStore::default();
            store.insert(&trained.weight, (gradient * (CLIP / length.max(CLIP)))?);
            trained.adamw.set_learning_rate(trained.peak_rate * schedule);
            trained.adamw.step(&store)?;
        }
        Ok(length)
    }
}
