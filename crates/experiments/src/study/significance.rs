//! Paired t-tests over folds.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The p-values are two-sided, and `None` where the difference is the same in every fold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PairedTest {
    /// The mean of the second's scores less the first's.
    pub difference: f64,
    /// As in the paper. Folds share most of their training documents, so this is too small.
    pub p: Option<f64>,
    /// With Nadeau and Bengio's (2003) correction for that.
    pub corrected_p: Option<f64>,
}

impl PairedTest {
    /// The scores are from repeats of a cross-validation with this many `folds`.
    pub fn new(first: &[f64], second: &[f64], folds: usize) -> Self {
        let differences: Vec<f64> = first.iter().zip(second).map(|(a, b)| b - a).collect();
        let count = differences.len() as f64;
        let difference = differences.iter().sum::<f64>() / count;
        let variance =
            differences.iter().map(|d| (d - difference).powi(2)).sum::<f64>() / (count - 1.0);
        let p = |overlap: f64| {
            let distribution =
                StudentsT::new(0.0, 1.0, count - 1.0).ok().filter(|_| variance > 1e-24)?;
            Some(
                2.0 * distribution
                    .sf(difference.abs() / (variance * (1.0 / count + overlap)).sqrt()),
            )
        };
        Self { difference, p: p(0.0), corrected_p: p(1.0 / (folds as f64 - 1.0)) }
    }
}
