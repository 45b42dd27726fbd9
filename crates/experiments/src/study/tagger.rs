//! A first-order sequence tagger in SVM-HMM's place: a structured SVM with the Hamming loss, trained
//! by averaged AdaGrad on the policy's own features.

use clausa_lspi::{Example, Features, Vector};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

const EPOCHS: usize = 10;
const RATE: f32 = 0.1;
/// The value of the one feature that holds the label before. At 1, hundreds of others outlearn it.
const TRANSITION: f32 = 4.0;
const BUCKETS: usize = 1 << u16::BITS;

/// One weight a label for each feature in turn: the terms, then the label before, whose last
/// value is the document's start, and then the dense features.
pub(crate) struct Tagger {
    labels: usize,
    weights: Vec<f32>,
}

impl Tagger {
    pub fn train(labels: usize, examples: &[Example], seed: u64) -> Self {
        let mut documents: Vec<(Vec<Vector>, _)> =
            examples.iter().map(|e| (e.features.vectors().collect(), &e.labels)).collect();
        let dense = documents.iter().flat_map(|d| &d.0).next().map_or(0, |v| v.dense.len());
        let size = (BUCKETS + labels + 1 + dense) * labels;
        let mut tagger = Self { labels, weights: vec![0.0; size] };
        // Each step, times the number of steps before it. That gives the mean weights at the end.
        let (mut lateness, mut change) = (vec![0.0; size], vec![0.0; size]);
        let mut squares = vec![f32::EPSILON; size];
        let (mut generator, mut steps) = (ChaCha8Rng::seed_from_u64(seed), 0.0);
        for _ in 0..EPOCHS {
            documents.shuffle(&mut generator);
            for (clauses, truth) in &documents {
                for at in tagger.violation(clauses, truth, &mut change) {
                    let slope = std::mem::take(&mut change[at]);
                    squares[at] += slope * slope;
                    let moved = RATE * slope / squares[at].sqrt();
                    tagger.weights[at] += moved;
                    lateness[at] += steps * moved;
                }
                steps += 1.0;
            }
        }
        tagger.weights.iter_mut().zip(lateness).for_each(|(weight, late)| *weight -= late / steps);
        tagger
    }

    pub fn tag(&self, review: &Features) -> Vec<usize> {
        self.best_path(&self.scores(&review.vectors().collect::<Vec<_>>()))
    }

    /// Adds to `change` the right path's features, less those of the path that most violates the
    /// margin. Returns the places that it changed, some of them twice.
    fn violation(
        &self,
        clauses: &[Vector],
        truth: &[Option<usize>],
        change: &mut [f32],
    ) -> Vec<usize> {
        let mut rival = self.scores(clauses);
        // An unlabelled clause takes whichever label suits the right path best.
        let mut right = rival.clone();
        for (clause, truth) in truth.iter().enumerate().filter_map(|(c, t)| Some((c, (*t)?))) {
            for label in (0..self.labels).filter(|&label| label != truth) {
                rival[clause][label] += 1.0;
                right[clause][label] = f32::NEG_INFINITY;
            }
        }
        let (rival, right) = (self.best_path(&rival), self.best_path(&right));
        let mut touched = Vec::new();
        for (path, sign) in [(&right, 1.0), (&rival, -1.0)] {
            for (clause, vector) in clauses.iter().enumerate() {
                let before = clause.checked_sub(1).map_or(self.labels, |before| path[before]);
                let own = (rival[clause] != right[clause]).then(|| self.features(vector));
                for (feature, value) in
                    own.into_iter().flatten().chain([(BUCKETS + before, TRANSITION)])
                {
                    let at = feature * self.labels + path[clause];
                    touched.extend((change[at] == 0.0).then_some(at));
                    change[at] += sign * value;
                }
            }
        }
        touched
    }

    fn features<'a>(&self, vector: &'a Vector) -> impl Iterator<Item = (usize, f32)> + use<'a> {
        let terms = vector.terms.iter().map(|&(bucket, value)| (usize::from(bucket), value));
        terms.chain((BUCKETS + self.labels + 1..).zip(vector.dense.iter().copied()))
    }

    fn scores(&self, clauses: &[Vector]) -> Vec<Vec<f32>> {
        let score = |vector| {
            let mut scores = vec![0.0; self.labels];
            for (feature, value) in self.features(vector) {
                let weights = scores.iter_mut().zip(&self.weights[feature * self.labels..]);
                weights.for_each(|(score, weight)| *score += value * weight);
            }
            scores
        };
        clauses.iter().map(score).collect()
    }

    /// Viterbi's algorithm.
    fn best_path(&self, scores: &[Vec<f32>]) -> Vec<usize> {
        // For each clause and label, the best score of a path that ends there, and its label before.
        let mut table: Vec<Vec<(f32, usize)>> = Vec::with_capacity(scores.len());
        for scores in scores {
            let arrive = |(label, score): (usize, &f32)| {
                let from = |before| {
                    TRANSITION * self.weights[(BUCKETS + before) * self.labels + label] + score
                };
                match table.last() {
                    Some(last) => best(last.iter().enumerate().map(|(b, cell)| cell.0 + from(b))),
                    None => (from(self.labels), 0),
                }
            };
            table.push(scores.iter().enumerate().map(arrive).collect());
        }
        let mut label = table.last().map_or(0, |last| best(last.iter().map(|cell| cell.0)).1);
        let back = |row: &Vec<(f32, usize)>| {
            let before = row[label].1;
            std::mem::replace(&mut label, before)
        };
        let mut path: Vec<_> = table.iter().rev().map(back).collect();
        path.reverse();
        path
    }
}

/// The greatest score, and its position.
fn best(scores: impl Iterator<Item = f32>) -> (f32, usize) {
    scores.zip(0..).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}
