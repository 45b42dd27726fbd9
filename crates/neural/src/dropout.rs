//! Dropout from a seeded generator, which candle's own on the CPU is not.

use candle_core::{Result, Tensor};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) struct Dropout {
    rate: f32,
    generator: ChaCha8Rng,
}

impl Dropout {
    pub fn new(rate: f32, seed: u64) -> Self {
        Self { rate, generator: ChaCha8Rng::seed_from_u64(seed) }
    }

    pub fn off() -> Self {
        Self::new(0.0, 0)
    }

    /// How far it has drawn.
    pub fn position(&self) -> u64 {
        self.generator.get_word_pos() as u64
    }

    pub fn seek(&mut self, position: u64) {
        self.generator.set_word_pos(position.into());
    }

    pub fn apply(&mut self, input: Tensor) -> Result<Tensor> {
        if self.rate == 0.0 {
            return Ok(input);
        }
        let mut draws = vec![0u16; input.elem_count()];
        self.generator.fill(&mut draws[..]);
        let (threshold, kept) = ((self.rate * 65536.0) as u16, 1.0 / (1.0 - self.rate));
        let mask = draws.iter().map(|&draw| if draw < threshold { 0.0 } else { kept }).collect();
        &input * Tensor::from_vec(mask, input.shape(), input.device())?
    }
}
