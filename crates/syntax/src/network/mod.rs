//! A small bidirectional LSTM, which scores places between tokens from the tokens' features.

mod layers;
mod learning;
mod matrix;
mod stored;

use layers::{Dense, Pass, apply_to_rows};
pub use learning::Lesson;
pub use matrix::sigmoid;
use matrix::{Matrix, add};
use serde::{Deserialize, Serialize};
use stored::Stored;

/// A run of tokens.
pub struct Passage {
    /// The features of each.
    pub tokens: Vec<Vec<u32>>,
    /// The tokens to score the place before. The first token is never one.
    pub places: Vec<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Network {
    /// The features that have an embedding, in rising order.
    features: Vec<u32>,
    embeddings: Matrix,
    /// The forward LSTM, the backward one, a hidden layer and the output.
    layers: [Dense; 4],
}

/// What a run computed, which learning needs again.
struct Run {
    passes: [Pass; 2],
    /// For each place, both LSTMs' outputs on both sides of it.
    sides: Matrix,
    hidden: Matrix,
    scores: Matrix,
}

impl Network {
    /// The log-odds of a cut at each place.
    pub fn scores(&self, passage: &Passage) -> Vec<f32> {
        self.run(&self.rows(passage), &passage.places, |_, _| ()).scores.values
    }

    /// Each token's rows among the embeddings.
    fn rows(&self, passage: &Passage) -> Vec<Vec<usize>> {
        let row = |feature| self.features.binary_search(feature).ok();
        passage.tokens.iter().map(|features| features.iter().filter_map(row).collect()).collect()
    }

    /// `dropout` is given the LSTMs' inputs as 0, and their outputs as 1.
    fn run(
        &self,
        rows: &[Vec<usize>],
        places: &[usize],
        dropout: impl Fn(usize, &mut Matrix),
    ) -> Run {
        let [forward, backward, hidden_layer, output_layer] = &self.layers;
        let mut inputs = Matrix::zeros(rows.len(), self.embeddings.width);
        for (at, rows) in rows.iter().enumerate() {
            rows.iter().for_each(|&row| add(inputs.row_mut(at), self.embeddings.row(row)));
        }
        dropout(0, &mut inputs);
        let passes = [Pass::new(forward, &inputs, false), Pass::new(backward, &inputs, true)];
        let mut outputs = Matrix::zeros(0, 2 * passes[0].outputs.width);
        for at in 0..rows.len() {
            passes.iter().for_each(|pass| outputs.values.extend(pass.outputs.row(at)));
        }
        dropout(1, &mut outputs);
        let mut sides = Matrix::zeros(0, 2 * outputs.width);
        for &place in places {
            sides.values.extend(&outputs.values[(place - 1) * outputs.width..][..sides.width]);
        }
        let mut hidden = apply_to_rows(hidden_layer, &sides);
        hidden.values.iter_mut().for_each(|value| *value = value.max(0.0));
        Run { passes, sides, scores: apply_to_rows(output_layer, &hidden), hidden }
    }
}
