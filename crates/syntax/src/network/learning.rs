//! Trains the network by AdamW, one passage a step. It is deterministic.

use std::collections::BTreeMap;

use super::layers::{Dense, back};
use super::matrix::{Matrix, add, sigmoid};
use super::{Network, Passage};
use crate::weights::mix;

/// The size of an embedding, of each LSTM and of the hidden layer.
const WIDTH: usize = 32;
/// It falls from this to zero, and is doubled for the embeddings.
const RATE: f32 = 0.005;
const WARM_UP_STEPS: f32 = 100.0;
const WEIGHT_DECAY: f32 = 0.02;
/// The share of features, and of units, that each step hides.
const DROPOUT: f32 = 0.2;

pub struct Lesson {
    pub passage: Passage,
    /// Whether each of its places is a cut.
    pub cuts: Vec<bool>,
}

/// Dropout draws dozens of numbers a token, so this is cheaper than a good generator.
struct Random(u64);

impl Random {
    /// From 0 to 1.
    fn draw(&mut self) -> f32 {
        self.0 += 1;
        (mix(mix(5, self.0), 0) >> 40) as f32 / (1 << 24) as f32
    }

    fn matrix(&mut self, height: usize, width: usize, reach: f32) -> Matrix {
        let values = (0..height * width).map(|_| (2.0 * self.draw() - 1.0) * reach);
        Matrix { width, values: values.collect() }
    }

    fn layer(&mut self, inputs: usize, outputs: usize) -> Dense {
        self.matrix(inputs + 1, outputs, (inputs as f32).sqrt().recip())
    }

    fn lstm(&mut self) -> Dense {
        let mut layer = self.layer(2 * WIDTH, 4 * WIDTH);
        // Cells start by remembering.
        layer.row_mut(2 * WIDTH)[WIDTH..2 * WIDTH].fill(1.0);
        layer
    }

    /// Factors that hide some values, and multiply the rest by `scale`.
    fn mask(&mut self, length: usize, scale: f32) -> Vec<f32> {
        (0..length).map(|_| f32::from(self.draw() >= DROPOUT) * scale).collect()
    }
}

/// The running means of a matrix's gradient, and of its square.
struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    /// Smaller gradients than this take smaller steps.
    floor: f32,
}

impl Adam {
    fn new(of: &Matrix, floor: f32) -> Self {
        Self { means: vec![0.0; of.values.len()], squares: vec![0.0; of.values.len()], floor }
    }

    /// Moves the weights from the row `first` on, as far as `gradient` goes.
    fn step(&mut self, weights: &mut Matrix, first: usize, gradient: &[f32], rate: f32) {
        let at = first * weights.width;
        let moments = self.means[at..].iter_mut().zip(&mut self.squares[at..]);
        for ((weight, slope), (mean, square)) in
            weights.values[at..].iter_mut().zip(gradient).zip(moments)
        {
            // The small terms keep both clear of subnormal numbers, which are slow.
            *mean += 0.1 * (slope + 1e-20 - *mean);
            *square += 0.002 * (slope * slope + 1e-20 - *square);
            *weight -= rate * (*mean / (square.sqrt() + self.floor) + WEIGHT_DECAY * *weight);
        }
    }
}

impl Network {
    /// A network with an embedding for each of `features`, after one step for each lesson.
    pub fn learn(mut features: Vec<u32>, lessons: &[&Lesson]) -> Self {
        features.sort_unstable();
        let random = &mut Random(0);
        let layers =
            [random.lstm(), random.lstm(), random.layer(4 * WIDTH, WIDTH), random.layer(WIDTH, 1)];
        let mut network =
            Self { embeddings: random.matrix(features.len(), WIDTH, 0.1), features, layers };
        // The high floor keeps a rare word from learning its few reviews by heart.
        let mut of_embeddings = Adam::new(&network.embeddings, 0.05);
        let mut of_layers = network.layers.each_ref().map(|layer| Adam::new(layer, 0.001));
        for (step, lesson) in lessons.iter().enumerate() {
            let warmed = ((step + 1) as f32 / WARM_UP_STEPS).min(1.0);
            let rate = RATE * warmed * (1.0 - step as f32 / lessons.len() as f32);
            let (rows, layers) = network.gradient(lesson, random);
            for (row, gradient) in rows {
                of_embeddings.step(&mut network.embeddings, row, &gradient, 2.0 * rate);
            }
            for (at, gradient) in layers.iter().enumerate() {
                of_layers[at].step(&mut network.layers[at], 0, &gradient.values, rate);
            }
        }
        network
    }

    /// Of the log loss: for the embeddings by row, and for the layers.
    fn gradient(
        &self,
        lesson: &Lesson,
        random: &mut Random,
    ) -> (BTreeMap<usize, [f32; WIDTH]>, [Dense; 4]) {
        let (mut rows, places) = (self.rows(&lesson.passage), &lesson.passage.places);
        rows.iter_mut().for_each(|rows| rows.retain(|_| random.draw() >= DROPOUT));
        // The inputs make up for the hidden features too.
        let (length, scale) = (rows.len(), (1.0 - DROPOUT).recip());
        let masks =
            [random.mask(length * WIDTH, scale * scale), random.mask(length * 2 * WIDTH, scale)];
        let run = self.run(&rows, places, |at, units| multiply(units, &masks[at]));

        let error = |(&score, &cut): (&f32, &bool)| sigmoid(score) - f32::from(cut);
        let values = run.scores.values.iter().zip(&lesson.cuts).map(error).collect();
        let (of_output, mut errors) =
            back(&self.layers[3], &run.hidden, &Matrix { width: 1, values });
        let active: Vec<f32> =
            run.hidden.values.iter().map(|&unit| f32::from(unit > 0.0)).collect();
        multiply(&mut errors, &active);
        let (of_hidden, of_sides) = back(&self.layers[2], &run.sides, &errors);
        let mut errors = Matrix::zeros(length, 2 * WIDTH);
        for (at, &place) in places.iter().enumerate() {
            add(&mut errors.values[(place - 1) * errors.width..], of_sides.row(at));
        }
        multiply(&mut errors, &masks[1]);
        let mut of_inputs = Matrix::zeros(length, WIDTH);
        let [of_forward, of_backward] = [0, 1].map(|side| {
            run.passes[side].back(&self.layers[side], &errors, side * WIDTH, &mut of_inputs)
        });
        multiply(&mut of_inputs, &masks[0]);
        let mut embeddings = BTreeMap::new();
        for (at, rows) in rows.iter().enumerate() {
            for &row in rows {
                add(embeddings.entry(row).or_insert([0.0; WIDTH]), of_inputs.row(at));
            }
        }
        (embeddings, [of_forward, of_backward, of_hidden, of_output])
    }
}

fn multiply(matrix: &mut Matrix, factors: &[f32]) {
    matrix.values.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
}
