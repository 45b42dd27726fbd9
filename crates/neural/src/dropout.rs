//! Dropout from a seeded generator, which candle's own on the CPU is not.

use candle_core::{Device, Result, Tensor};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// How many places a mask can start at.
const STARTS: usize = 1 << 17;
/// The cells between them, so that each is aligned for vector instructions.
const STRIDE: usize = 8;

/// Each mask is a run of one long row of cells, from a random start. So nothing is drawn for it,
/// or sent to a GPU.
pub(crate) struct Dropout {
    rate: f32,
    /// Draws the starts.
    generator: ChaCha8Rng,
    cells: Option<Tensor>,
}

impl Dropout {
    pub fn new(rate: f32, seed: u64) -> Self {
        Self { rate, generator: ChaCha8Rng::seed_from_u64(seed), cells: None }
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
        let (count, start) = (input.elem_count(), STRIDE * self.generator.random_range(0..STARTS));
        let cells = match self.cells.take() {
            Some(cells) if cells.elem_count() >= start + count => cells,
            _ => self.draw(STRIDE * STARTS + count.next_power_of_two(), input.device())?,
        };
        &input * self.cells.insert(cells).narrow(0, start, count)?.reshape(input.shape())?
    }

    /// A longer row begins with the shorter one, so a resumed training gets the same masks.
    fn draw(&self, count: usize, device: &Device) -> Result<Tensor> {
        let mut generator = ChaCha8Rng::from_seed(self.generator.get_seed());
        generator.set_stream(1);
        let mut draws = vec![0u16; count];
        generator.fill(&mut draws[..]);
        let (threshold, kept) = ((self.rate * 65536.0) as u16, 1.0 / (1.0 - self.rate));
        Tensor::from_iter(
            draws.iter().map(|&draw| if draw < threshold { 0.0 } else { kept }),
            device,
        )
    }
}
