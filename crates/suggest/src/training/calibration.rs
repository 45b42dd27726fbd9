//! Makes a set of models as confident as it is right.

use clausa_corpus::{Error, Job, Scheme};

use super::set::Sample;
use crate::analysis::Analyser;
use crate::decode::advisor::Advisor;
use crate::guesses::normalised;
use crate::model::set::ModelSet;

/// Leaving the probabilities as they are counts as much as this many held-out clauses.
const TRUST_IN_MODEL: f32 = 30.0;
/// The sharpness is from 1 over this to this.
const MOST: f32 = 8.0;

/// Sets the sharpness at which the labels' mean confidence on `held_out` is their accuracy. LSPI's
/// own temperature can't do that, since it is fitted without the tuned reader.
pub fn calibrate(
    analyser: &Analyser,
    models: &mut ModelSet,
    scheme: &Scheme,
    held_out: &[Sample],
    job: &Job,
) -> Result<(), Error> {
    models.sharpness = None;
    let (mut rows, mut right) = (Vec::new(), 0.0);
    let most = |chances: &[f32]| chances.iter().copied().fold(0.0, f32::max);
    for (index, sample) in held_out.iter().enumerate() {
        job.count("Checking on held-out reviews", index, held_out.len())?;
        let (text, expected) = (&sample.analysis.text, sample.argument());
        let advisor = Advisor::new(analyser, models.clone(), text, expected.clauses)?;
        let labels = models.labeller.indices(expected.labels);
        for (chances, label) in advisor.chances(scheme, &[], None).into_iter().zip(labels) {
            let Some(label) = label else { continue };
            right += f32::from(chances[label] == most(&chances));
            rows.push(chances);
        }
    }
    let (mut low, mut high) = (-MOST.ln(), MOST.ln());
    for _ in 0..12 {
        let middle = (low + high) / 2.0;
        let raised = |row: &Vec<f32>| normalised(row.iter().map(|p| p.powf(middle.exp())));
        let confidence: f32 = rows.iter().map(|row| most(&raised(row))).sum();
        if confidence < right { low = middle } else { high = middle }
    }
    let count = rows.len() as f32;
    models.sharpness = (count > 0.0).then(|| (low * count / (count + TRUST_IN_MODEL)).exp());
    Ok(())
}
