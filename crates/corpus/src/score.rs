//! Scores predicted arguments against reference ones. An undefined score is `None`, never 0.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Argument;

/// The counts behind one F1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub right: usize,
    pub predicted: usize,
    pub expected: usize,
}

impl Counts {
    pub fn precision(self) -> Option<f64> {
        ratio(self.right, self.predicted)
    }

    pub fn recall(self) -> Option<f64> {
        ratio(self.right, self.expected)
    }

    pub fn f1(self) -> Option<f64> {
        ratio(2 * self.right, self.predicted + self.expected)
    }
}

/// Counts for a task in which each item has one class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Classes(pub BTreeMap<String, Counts>);

impl Classes {
    pub fn add(&mut self, expected: &str, predicted: Option<&str>) {
        self.0.entry(expected.to_owned()).or_default().expected += 1;
        if let Some(predicted) = predicted {
            let counts = self.0.entry(predicted.to_owned()).or_default();
            counts.predicted += 1;
            counts.right += usize::from(predicted == expected);
        }
    }

    pub fn accuracy(&self) -> Option<f64> {
        let total = |count: fn(&Counts) -> usize| self.0.values().map(count).sum();
        ratio(total(|counts| counts.right), total(|counts| counts.expected))
    }

    /// The mean F1 of the classes that occur on either side, as scikit-learn takes it.
    pub fn macro_f1(&self) -> Option<f64> {
        let scores: Vec<f64> = self.0.values().filter_map(|counts| counts.f1()).collect();
        (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64)
    }
}

/// Label and link counts, pooled over reviews.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Scores {
    pub labels: Classes,
    /// A link is right when its source, target and type all are.
    pub links: Counts,
}

impl Scores {
    /// Adds one review. The prediction is aligned to the reference's clauses by overlap, and a
    /// clause that the reference leaves unlabelled counts neither way.
    pub fn add(&mut self, expected: Argument<'_>, predicted: Argument<'_>) {
        for (clause, label) in predicted.labels_on(expected.clauses).iter().enumerate() {
            if let Some(expected) = expected.label(clause) {
                self.labels.add(expected, label.as_deref());
            }
        }
        let mut links = predicted.links_on(expected.clauses);
        links.retain(|link| expected.label(link.source).is_some());
        self.links.right += links.iter().filter(|link| expected.links.contains(link)).count();
        self.links.predicted += links.len();
        self.links.expected += expected.links.len();
    }
}

fn ratio(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
