//! Dawid and Skene's model: each annotator has a confusion matrix, fitted by EM from vote shares.

use std::collections::BTreeMap;

use super::Votes;

/// For each label, every annotator is taken to have had this many more clauses right, and this
/// many wrong, spread over the other labels. Without them, a pilot of a few reviews gives
/// probabilities of 0 and 1.
const IMAGINED_RIGHT: f64 = 2.0;
const IMAGINED_WRONG: f64 = 1.0;

const MOST_STEPS: usize = 300;
const TOLERANCE: f64 = 1e-8;

/// `[the label given][the true label]`: the chance of the first, given the second.
type Confusion = Vec<Vec<f64>>;

#[derive(Clone, Debug)]
pub struct DawidSkene {
    /// Each one's number.
    annotators: BTreeMap<String, usize>,
    /// One an annotator, and then one for a newcomer, who has only the imagined clauses.
    confusions: Vec<Confusion>,
    prior: Vec<f64>,
}

impl DawidSkene {
    /// Learns from the clauses with two or more votes, as one vote says nothing about its voter.
    /// `places` has the two or more labels, by their places in the scheme.
    pub fn fit(votes: &[&Votes], places: &[usize]) -> Self {
        let annotators = numbered(votes);
        // Clauses with the same votes have the same posterior, so each pattern is weighed once.
        let mut patterns = BTreeMap::<Vec<(usize, usize)>, f64>::new();
        for Votes { rounds, .. } in votes {
            let mut panel: Vec<_> = rounds.iter().map(|(name, l)| (annotators[name], l)).collect();
            panel.sort_by_key(|&(annotator, _)| annotator);
            for clause in 0..panel.first().map_or(0, |(_, labels)| labels.len()) {
                let votes = panel.iter().filter_map(|&(annotator, labels)| {
                    Some((annotator, places.binary_search(&(labels[clause]? as usize)).ok()?))
                });
                *patterns.entry(votes.collect()).or_default() += 1.0;
            }
        }
        patterns.retain(|votes, _| votes.len() > 1);
        let labels = places.len();
        let shares = |votes: &Vec<(usize, usize)>| {
            let mut shares = vec![0.0; labels];
            votes.iter().for_each(|&(_, label)| shares[label] += 1.0 / votes.len() as f64);
            shares
        };
        let mut posteriors: Vec<Vec<f64>> = patterns.keys().map(shares).collect();
        let mut model = Self { annotators, confusions: Vec::new(), prior: vec![0.0; labels] };
        for _ in 0..MOST_STEPS {
            model.maximise(&patterns, &posteriors);
            let mut change = 0f64;
            for (votes, posterior) in patterns.keys().zip(&mut posteriors) {
                let next = model.posterior(votes);
                change =
                    next.iter().zip(&*posterior).fold(change, |c, (a, b)| c.max((a - b).abs()));
                *posterior = next;
            }
            if change < TOLERANCE {
                break;
            }
        }
        model
    }

    fn maximise(&mut self, patterns: &BTreeMap<Vec<(usize, usize)>, f64>, posteriors: &[Vec<f64>]) {
        let labels = self.prior.len();
        let mut imagined = vec![vec![IMAGINED_WRONG / (labels - 1) as f64; labels]; labels];
        (0..labels).for_each(|label| imagined[label][label] = IMAGINED_RIGHT);
        self.confusions = vec![imagined; self.annotators.len() + 1];
        self.prior.fill((IMAGINED_RIGHT + IMAGINED_WRONG) * self.annotators.len().max(1) as f64);
        for ((votes, count), posterior) in patterns.iter().zip(posteriors) {
            let add = |sums: &mut [f64]| {
                sums.iter_mut().zip(posterior).for_each(|(s, p)| *s += count * p)
            };
            add(&mut self.prior);
            votes
                .iter()
                .for_each(|&(annotator, given)| add(&mut self.confusions[annotator][given]));
        }
        normalise(&mut self.prior);
        for confusion in &mut self.confusions {
            for truth in 0..labels {
                let total: f64 = confusion.iter().map(|given| given[truth]).sum();
                confusion.iter_mut().for_each(|given| given[truth] /= total);
            }
        }
    }

    /// The number that votes give this annotator.
    pub fn annotator(&self, name: &str) -> usize {
        self.annotators.get(name).copied().unwrap_or(self.annotators.len())
    }

    /// The chance of each label, given votes of `(annotator, label)`.
    pub fn posterior(&self, votes: &[(usize, usize)]) -> Vec<f64> {
        let mut posterior = self.prior.clone();
        // Rescaling now and then keeps a crowd's product from underflowing.
        for some in votes.chunks(16) {
            for &(annotator, given) in some {
                let likelihoods = &self.confusions[annotator][given];
                posterior.iter_mut().zip(likelihoods).for_each(|(p, likelihood)| *p *= likelihood);
            }
            normalise(&mut posterior);
        }
        posterior
    }

    /// How often an annotator is estimated to be right.
    pub fn accuracy(&self, annotator: usize) -> f64 {
        let confusion = &self.confusions[annotator];
        self.prior.iter().enumerate().map(|(label, prior)| prior * confusion[label][label]).sum()
    }
}

/// Numbers the annotators by what they voted. In order of name, the sums would round differently
/// after a renaming, and EM can grow such a difference until it decides a close call.
fn numbered(votes: &[&Votes]) -> BTreeMap<String, usize> {
    let mut records = BTreeMap::<&String, u64>::new();
    for votes in votes {
        for ((name, _), fingerprint) in votes.rounds.iter().zip(votes.fingerprints()) {
            let record = records.entry(name).or_default();
            *record = record.wrapping_add(fingerprint);
        }
    }
    let mut records = Vec::from_iter(records);
    records.sort_by_key(|&(_, record)| record);
    records.into_iter().zip(0..).map(|((name, _), number)| (name.clone(), number)).collect()
}

fn normalise(values: &mut [f64]) {
    let total: f64 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}
