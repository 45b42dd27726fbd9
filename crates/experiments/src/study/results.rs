//! A study's scores.

use clausa_corpus::score::Classes;
use clausa_lspi::Settings;
use serde::Serialize;

use super::{Corpus, PairedTest, Plan};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Results {
    pub documents: usize,
    /// The labelled ones.
    pub clauses: usize,
    pub labels: Vec<String>,
    pub plan: Plan,
    pub rows: Vec<Row>,
    pub comparisons: Vec<Comparison>,
}

/// One method. Its scores are means over the folds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    pub name: String,
    pub cell: Option<Cell>,
    pub accuracy: f64,
    pub macro_f1: f64,
    /// By label, over the folds where it is defined.
    pub f1: Vec<Option<f64>>,
    /// For each true label, how often each label was predicted, summed over the repeats.
    pub confusion: Vec<Vec<usize>>,
    pub scans: Option<Scans>,
    pub fold_accuracy: Vec<f64>,
    pub fold_macro_f1: Vec<f64>,
}

/// A place in the grid of window sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Cell {
    pub type_l: usize,
    pub type_c: usize,
    /// Whether the windows held the other clauses' true labels, and not the policy's own.
    pub true_labels: bool,
}

/// How many scans the policy made unaided, the last of which changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scans {
    pub mean: f64,
    /// The share of documents where it stopped at the limit.
    pub unsettled: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    pub first: String,
    pub second: String,
    pub accuracy: PairedTest,
    pub macro_f1: PairedTest,
}

pub(crate) struct Tally<'a> {
    name: &'a str,
    cell: Option<Cell>,
    labels: &'a [String],
    folds: Vec<Classes>,
    confusion: Vec<Vec<usize>>,
    pub scans: Vec<usize>,
}

impl<'a> Tally<'a> {
    pub fn new(name: &'a str, cell: Option<Cell>, labels: &'a [String]) -> Self {
        let confusion = vec![vec![0; labels.len()]; labels.len()];
        Self { name, cell, labels, folds: Vec::new(), confusion, scans: Vec::new() }
    }

    pub fn add_fold<'t>(
        &mut self,
        truth: impl Iterator<Item = &'t [Option<usize>]>,
        predicted: &[Vec<usize>],
    ) {
        let mut fold = Classes::default();
        for (truth, &predicted) in truth.flatten().zip(predicted.iter().flatten()) {
            let Some(truth) = *truth else { continue };
            fold.add(&self.labels[truth], Some(&self.labels[predicted]));
            self.confusion[truth][predicted] += 1;
        }
        self.folds.push(fold);
    }

    fn row(self) -> Row {
        let each = |score: &dyn Fn(&Classes) -> Option<f64>| -> Vec<f64> {
            self.folds.iter().filter_map(score).collect()
        };
        let (fold_accuracy, fold_macro_f1) = (each(&Classes::accuracy), each(&Classes::macro_f1));
        let f1 = |label| mean(each(&|fold| fold.0.get(label)?.f1()));
        let limit = Settings::default().max_scans;
        let scans = mean(self.scans.iter().map(|&scans| scans as f64))
            .zip(mean(self.scans.iter().map(|&scans| f64::from(scans >= limit))));
        Row {
            name: self.name.to_owned(),
            cell: self.cell,
            accuracy: mean(fold_accuracy.clone()).unwrap_or(f64::NAN),
            macro_f1: mean(fold_macro_f1.clone()).unwrap_or(f64::NAN),
            f1: self.labels.iter().map(f1).collect(),
            confusion: self.confusion,
            scans: scans.map(|(mean, unsettled)| Scans { mean, unsettled }),
            fold_accuracy,
            fold_macro_f1,
        }
    }
}

impl Results {
    /// Compares every row with every other, or else each with the first.
    pub(crate) fn new(corpus: &Corpus, plan: Plan, tallies: Vec<Tally>, all_pairs: bool) -> Self {
        let rows: Vec<_> = tallies.into_iter().map(Tally::row).collect();
        let mut comparisons = Vec::new();
        for (index, first) in rows.iter().enumerate().take(if all_pairs { rows.len() } else { 1 }) {
            comparisons.extend(rows[index + 1..].iter().map(|second| Comparison {
                first: first.name.clone(),
                second: second.name.clone(),
                accuracy: PairedTest::new(&first.fold_accuracy, &second.fold_accuracy, plan.folds),
                macro_f1: PairedTest::new(&first.fold_macro_f1, &second.fold_macro_f1, plan.folds),
            }));
        }
        Self {
            documents: corpus.documents.len(),
            clauses: corpus.documents.iter().flat_map(|d| d.labels.iter().flatten()).count(),
            labels: corpus.labels.clone(),
            plan,
            rows,
            comparisons,
        }
    }
}

fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), v| (sum + v, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
