//! Training for experiments: one first look serves many settings, and parts can be left out.
//!
//! A trial only scores reviews that it never learned, so it fits none of the weights that keep a
//! [`Policy`](crate::Policy) from echoing one that it did.

use crate::episodes::{PreparedExample, learn};
use crate::first_look::{StateScaling, dense_rows};
use crate::policy::{FOLDS, Model, baseline};
use crate::scan::QFunction;
use crate::state::{Context, Outline, Windows};
use crate::training::{self, Case, Example, SHRINKAGE, SHRINKAGE_OF_Q};
use crate::{Error, Features, Prepared, Settings};

/// The default is how a [`Policy`](crate::Policy) is trained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Design {
    pub context: Context,
    /// Learns the windows from scores of the first look's own training reviews, which flatter it.
    pub in_sample: bool,
}

pub struct Trial<'a> {
    model: Model,
    cases: Vec<Case<'a>>,
    /// The cases that episodes are played on, each with its out-of-fold outline.
    played: Vec<(usize, Outline)>,
    unseen: Vec<Outline>,
}

impl<'a> Trial<'a> {
    /// Fits the first look to `examples`, and has it read the `unseen` reviews.
    pub fn new(
        labels: &[String],
        examples: &'a [Example],
        unseen: &[&Features],
    ) -> Result<Self, Error> {
        training::validate(labels, examples)?;
        let cases = training::cases(examples);
        if cases.is_empty() {
            return Err(Error::NothingToLearn);
        }
        let scaling = StateScaling::fit(&cases.iter().map(|case| case.review).collect::<Vec<_>>());
        let mut model = Model::starting_point(None, labels, scaling, &Settings::default());
        let played = training::select_played(&cases, 0);
        let shrinkage = vec![SHRINKAGE; labels.len()];
        let scores =
            training::fit_first_looks(&mut model, &cases, &played, &shrinkage, &[], &mut |_| {
                Ok(())
            })?;
        let outline = |(number, mut by_head): (usize, Vec<Vec<f32>>)| {
            (number, Outline::new(cases[number].review, by_head.swap_remove(FOLDS), labels))
        };
        let played = played.into_iter().zip(scores).map(outline).collect();
        let unseen =
            unseen.iter().map(|review| first_look(&model, review)).collect::<Result<_, _>>()?;
        Ok(Self { model, cases, played, unseen })
    }

    /// Learns Q, and prepares the unseen reviews with it. Their probabilities are not calibrated.
    pub fn run(&self, settings: &Settings, design: Design) -> Result<Vec<Prepared>, Error> {
        settings.validate()?;
        let mut examples = Vec::new();
        for &(number, ref out_of_fold) in &self.played {
            let Case { review, labels, importance, .. } = self.cases[number];
            let outline = if design.in_sample {
                first_look(&self.model, review)?
            } else {
                out_of_fold.clone()
            };
            examples.push(PreparedExample { outline, labels, importance, number });
        }
        let shares = training::shares(&self.model.heads[FOLDS].shares, self.cases.iter());
        let rewards = training::rewards(&shares, settings.balance);
        let windows =
            Windows { type_l: settings.type_l, type_c: settings.type_c, context: design.context };
        let start = QFunction::new(windows, &baseline(windows, &rewards), rewards.len());
        let shrinkage = training::caution(&self.cases) * SHRINKAGE_OF_Q;
        let q = learn(start, shrinkage, &examples, &rewards, settings, &mut |_| Ok(()))?;
        let prepare = |outline: &Outline| {
            Prepared::new(outline.clone(), q.clone(), self.model.temperature, settings.max_scans)
        };
        Ok(self.unseen.iter().map(prepare).collect())
    }
}

fn first_look(model: &Model, review: &Features) -> Result<Outline, Error> {
    let (rows, labels) = (dense_rows(review, model.scaling.as_ref())?, &model.labels);
    Ok(Outline::new(review, model.first_scores(&model.heads[FOLDS], review, &rows), labels))
}
