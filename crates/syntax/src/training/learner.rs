//! An averaged perceptron with a margin and feature dropout.

use crate::weights::{ByFeature, Columns, Weights, best, mix};

/// Stored weights count quarters of an update.
const SCALE: f64 = 4.0;
/// One feature in this many is hidden from each training example.
const DROPOUT: u64 = 8;

struct Entry {
    class: u8,
    weight: i32,
    /// The sum of each update times its step, from which the average follows.
    timed: i64,
}

pub struct Learner {
    rows: ByFeature<Vec<Entry>>,
    scores: Vec<i32>,
    kept: Vec<u32>,
    step: i64,
}

impl Learner {
    pub fn new(classes: usize) -> Self {
        Self { rows: ByFeature::default(), scores: vec![0; classes], kept: Vec::new(), step: 1 }
    }

    /// Learns from one choice, and returns its own guess and the best of the right classes.
    pub fn learn(
        &mut self,
        features: &[u32],
        allowed: impl Fn(usize) -> bool,
        right: impl Fn(usize) -> bool,
    ) -> (usize, usize) {
        self.step += 1;
        let seed = mix(11, self.step as u64);
        self.kept.clear();
        let kept = |feature: &&u32| !(mix(seed, (**feature).into()) >> 40).is_multiple_of(DROPOUT);
        self.kept.extend(features.iter().filter(kept));
        self.scores.fill(0);
        for entry in self.kept.iter().filter_map(|feature| self.rows.get(feature)).flatten() {
            self.scores[usize::from(entry.class)] += entry.weight;
        }
        let guess = best(&self.scores, &allowed).unwrap_or(0);
        let good = best(&self.scores, |class| allowed(class) && right(class));
        let bad = best(&self.scores, |class| allowed(class) && !right(class));
        if let Some((good, bad)) = good.zip(bad)
            && self.scores[good] - self.scores[bad] < features.len() as i32
        {
            self.update(good as u8, 1);
            self.update(bad as u8, -1);
        }
        (guess, good.unwrap_or(guess))
    }

    fn update(&mut self, class: u8, change: i32) {
        for &feature in &self.kept {
            let row = self.rows.entry(feature).or_default();
            let at = row.iter().position(|entry| entry.class == class).unwrap_or_else(|| {
                row.push(Entry { class, weight: 0, timed: 0 });
                row.len() - 1
            });
            row[at].weight += change;
            row[at].timed += i64::from(change) * self.step;
        }
    }

    /// The average weights, less those too small to earn their bytes.
    pub fn finish(self, smallest: f64) -> Weights {
        let mut rows: Vec<_> = self.rows.into_iter().collect();
        rows.sort_unstable_by_key(|row| row.0);
        let mut columns = Columns::default();
        let mut previous = 0;
        for (feature, entries) in rows {
            let before = columns.classes.len();
            for entry in entries {
                let average = f64::from(entry.weight) - entry.timed as f64 / self.step as f64;
                if average.abs() >= smallest {
                    columns.classes.push(entry.class);
                    columns.weights.push((average * SCALE).round() as i16);
                }
            }
            if columns.classes.len() > before {
                columns.steps.push(feature - previous);
                columns.lengths.push((columns.classes.len() - before) as u8);
                previous = feature;
            }
        }
        columns.into()
    }
}
