//! Weights that take AdamW's step as one row of numbers.
//!
//! On the plain path a step takes a dozen operations, so there a group has many weights. On the
//! others it has one, and changes it in place.

use std::collections::HashMap;

use candle_core::{Device, Result, Tensor, Var, bail};

#[cfg(feature = "cuda")]
use crate::encoder::cuda;
use crate::encoder::kernels::{self, Each};
use crate::encoder::operations::Path;

/// How much of the gradient's running mean, and of its square's, each step keeps.
const MEMORY: (f64, f64) = (0.9, 0.999);
const EPSILON: f64 = 1e-8;
/// The most numbers that are joined, which bounds the memory that a step needs.
const MOST_JOINED: usize = 1 << 24;
const ROW: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Rates {
    pub peak: f64,
    pub weight_decay: f64,
}

/// What all groups share in one step.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Counted from 1.
    pub number: i32,
    /// What the gradient is multiplied by first.
    pub clip: f64,
    /// The share of the peak rate.
    pub schedule: f64,
}

pub(super) struct Group {
    path: Path,
    rates: Rates,
    pub weights: Vec<(String, Var)>,
    /// The running means of the gradient, and of its square.
    moments: [Tensor; 2],
}

impl Group {
    pub fn new(path: Path, rates: Rates, name: String, weight: Var) -> Result<Self> {
        let zeros = || weight.flatten_all()?.zeros_like();
        Ok(Self { path, rates, moments: [zeros()?, zeros()?], weights: vec![(name, weight)] })
    }

    pub fn can_join(&self, other: &Self) -> bool {
        let count = self.moments[0].elem_count() + other.moments[0].elem_count();
        self.path == Path::Plain && self.rates == other.rates && count <= MOST_JOINED
    }

    pub fn join(&mut self, other: Self) -> Result<()> {
        for (own, added) in self.moments.iter_mut().zip(&other.moments) {
            *own = Tensor::cat(&[own, added], 0)?;
        }
        self.weights.extend(other.weights);
        Ok(())
    }

    /// One row, of what `part` gives for each weight.
    pub fn row(&self, mut part: impl FnMut(&str, &Var) -> Result<Tensor>) -> Result<Tensor> {
        let parts = self.weights.iter().map(|(name, weight)| part(name, weight)?.flatten_all());
        Tensor::cat(&parts.collect::<Result<Vec<_>>>()?, 0)
    }

    /// Each weight, with its part of a row.
    fn parts<'a>(
        &'a self,
        row: &'a Tensor,
    ) -> impl Iterator<Item = Result<(&'a str, &'a Var, Tensor)>> {
        let mut end = 0;
        self.weights.iter().map(move |(name, weight)| {
            let count = weight.elem_count();
            end += count;
            Ok((&**name, weight, row.narrow(0, end - count, count)?.reshape(weight.shape())?))
        })
    }

    pub fn step(&mut self, Step { number, clip, schedule }: Step, gradient: &Tensor) -> Result<()> {
        let ((first, second), rate) = (MEMORY, self.rates.peak * schedule);
        let (to_mean, to_square) = ((1.0 - first) * clip, (1.0 - second) * clip * clip);
        // The moments start from zero, and so far hold only a share of their true size.
        let stride = rate / (1.0 - first.powi(number));
        let to_spread = (1.0 - second.powi(number)).sqrt().recip();
        let kept = 1.0 - rate * self.rates.weight_decay;
        // The row of a single weight shares its memory.
        let weights = self.row(|_, weight| Ok(weight.detach()))?;
        let [mean, mean_square] = &mut self.moments;
        if self.path == Path::Plain {
            *mean = ((&*mean * first)? + (gradient * to_mean)?)?;
            *mean_square = ((&*mean_square * second)? + (gradient.sqr()? * to_square)?)?;
            let spread = mean_square.sqrt()?.affine(to_spread, EPSILON)?;
            let stepped = ((weights * kept)? - ((&*mean / spread)? * stride)?)?;
            return self
                .parts(&stepped)
                .try_for_each(|part| part.and_then(|(_, weight, new)| weight.set(&new)));
        }
        let factors = [first, second, to_mean, to_square, stride, to_spread, kept, EPSILON];
        #[cfg(feature = "cuda")]
        if self.path == Path::Cuda {
            return cuda::adam(&weights, [mean, mean_square], gradient, factors);
        }
        let [first, second, to_mean, to_square, stride, to_spread, kept, epsilon] =
            factors.map(|x| x as f32);
        mean.inplace_op3(gradient, gradient, &Each(|old, new, _| old * first + new * to_mean))?;
        let square = Each(|old, left, right| old * second + left * right * to_square);
        mean_square.inplace_op3(gradient, gradient, &square)?;
        let step = Each(|old, mean, square: f32| {
            old * kept - stride * mean / (square.sqrt() * to_spread + epsilon)
        });
        weights.inplace_op3(mean, mean_square, &step)
    }

    /// Each weight and its two moments, by name.
    pub fn state(&self) -> Result<Vec<(String, Tensor)>> {
        let mut state = Vec::new();
        // A GPU would send the whole row for each part that is read.
        let [means, squares] = self.moments.each_ref().map(|row| row.to_device(&Device::Cpu));
        for parts in self.parts(&means?).zip(self.parts(&squares?)) {
            let ((name, weight, mean), (_, _, square)) = (parts.0?, parts.1?);
            let own = [("weight", weight.detach()), ("mean", mean), ("square", square)];
            state.extend(own.map(|(part, tensor)| (format!("{part}.{name}"), tensor)));
        }
        Ok(state)
    }

    /// Takes its [`Self::state`] out of `stored`.
    pub fn restore(&mut self, stored: &mut HashMap<String, Tensor>) -> Result<()> {
        let mut take = |part: &str, name: &str| match stored.remove(&format!("{part}.{name}")) {
            Some(tensor) => Ok(tensor),
            None => bail!("it lacks {part}.{name}"),
        };
        self.moments =
            [self.row(|name, _| take("mean", name))?, self.row(|name, _| take("square", name))?];
        self.weights.iter().try_for_each(|(name, weight)| weight.set(&take("weight", name)?))
    }
}

/// In rows, since a GPU gives each sum to one block of threads, and a long sum in single precision
/// loses its small terms.
pub(super) fn sum_of_squares(path: Path, tensors: &[Tensor]) -> Result<Tensor> {
    let each = |sum: fn(&Tensor) -> Result<Tensor>| {
        Tensor::stack(&tensors.iter().map(sum).collect::<Result<Vec<_>>>()?, 0)?.sum_all()
    };
    match path {
        Path::Cpu => {
            each(|numbers| Tensor::new(kernels::sum_of_squares(numbers, ROW)?, numbers.device()))
        }
        #[cfg(feature = "cuda")]
        Path::Cuda => cuda::sum_of_squares(tensors),
        Path::Plain => each(|numbers| {
            let spare = numbers.elem_count().next_multiple_of(ROW) - numbers.elem_count();
            numbers.sqr()?.pad_with_zeros(0, 0, spare)?.reshape(((), ROW))?.sum(1)?.sum_all()
        }),
    }
}
