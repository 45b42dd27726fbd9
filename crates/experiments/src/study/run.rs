//! Cross-validation.

use std::ops::ControlFlow;

use clausa_corpus::Error;
use clausa_lspi::{Example, Features, Prepared, Settings, Trial};
use serde::Deserialize;

use super::methods::{Basis, HAND_BUILT, Method, Told};
use super::results::Tally;
use super::tagger::Tagger;
use super::{Corpus, Document, Plan, Results, Study};

/// Another program's predictions, on the same folds.
#[derive(Clone, Debug, Deserialize)]
pub struct Rival {
    pub name: String,
    /// The [`Corpus::digest`] of what it predicted.
    pub digest: String,
    /// For each repeat and document, each clause's label.
    pub predictions: Vec<Vec<Vec<usize>>>,
}

impl Rival {
    fn fits(&self, corpus: &Corpus, plan: Plan) -> bool {
        let fits = |(predicted, document): (&Vec<usize>, &Document)| {
            predicted.len() == document.labels.len()
                && predicted.iter().all(|&label| label < corpus.labels.len())
        };
        let is_whole = |repeat: &Vec<Vec<usize>>| {
            repeat.len() == corpus.documents.len() && repeat.iter().zip(&corpus.documents).all(fits)
        };
        self.digest == corpus.digest(plan)
            && self.predictions.len() == plan.repeats
            && self.predictions.iter().all(is_whole)
    }
}

/// `progress` gets the share done, and cancels with `Break`.
pub fn run(
    study: Study,
    corpus: &Corpus,
    plan: Plan,
    rivals: &[Rival],
    progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
) -> Result<Results, Error> {
    let repeats = corpus.folds(plan)?;
    if let Some(rival) = rivals.iter().find(|rival| !rival.fits(corpus, plan)) {
        return Err(Error::bad_input(format!(
            "the predictions of {:?} are for another corpus, or other folds, repeats or seed; make them again with these",
            rival.name
        )));
    }
    let has_states = corpus.documents.iter().all(|document| document.features.states().is_some());
    let methods = study.methods(has_states);
    let labels = &corpus.labels;
    let mut theirs: Vec<_> =
        rivals.iter().map(|rival| Tally::new(&rival.name, None, labels)).collect();
    let mut ours: Vec<_> =
        methods.iter().map(|method| Tally::new(&method.name, method.cell, labels)).collect();
    let (steps, mut done) = (plan.repeats * plan.folds * methods.len(), 0);
    for (repeat, folds) in repeats.iter().enumerate() {
        for fold in 0..plan.folds {
            let (unseen, seen): (Vec<usize>, Vec<usize>) =
                (0..folds.len()).partition(|&document| folds[document] == fold);
            let truth = || unseen.iter().map(|&document| &corpus.documents[document].labels[..]);
            for (rival, tally) in rivals.iter().zip(&mut theirs) {
                let predicted: Vec<_> =
                    unseen.iter().map(|&d| rival.predictions[repeat][d].clone()).collect();
                tally.add_fold(truth(), &predicted);
            }
            let mut tallies = ours.iter_mut();
            let split = Split { corpus, seen: &seen, unseen: &unseen, seed: plan.seed };
            for alike in methods.chunk_by(|a, b| basis(a) == basis(b)) {
                split.predict(alike, &mut |predicted, prepared| {
                    if let Some(tally) = tallies.next() {
                        tally.add_fold(truth(), &predicted);
                        tally.scans.extend(prepared.iter().map(Prepared::scans));
                    }
                    done += 1;
                    progress(done as f32 / steps as f32)
                        .continue_value()
                        .ok_or_else(Error::cancelled)
                })?;
            }
        }
    }
    theirs.append(&mut ours);
    Ok(Results::new(corpus, plan, theirs, study == Study::Table))
}

fn basis(method: &Method) -> Basis {
    method.learner.as_ref().map_or(HAND_BUILT, |learner| learner.basis)
}

/// Takes one method's labels for the unseen documents, and the policy's reading of them if any.
type Take<'a> = dyn FnMut(Vec<Vec<usize>>, &[Prepared]) -> Result<(), Error> + 'a;

struct Split<'a> {
    corpus: &'a Corpus,
    seen: &'a [usize],
    unseen: &'a [usize],
    seed: u64,
}

impl Split<'_> {
    /// The methods all have one basis.
    fn predict(&self, methods: &[Method], take: &mut Take) -> Result<(), Error> {
        let Corpus { labels, documents } = self.corpus;
        let Basis { kernel, states } = basis(&methods[0]);
        let reduce = |document: &Document| {
            let features = document.features.clone();
            let features = if kernel { features } else { features.without_kernel() };
            if states { features } else { features.without_states() }
        };
        let features: Vec<Features> = documents.iter().map(reduce).collect();
        let example =
            |&d: &usize| Example { features: &features[d], labels: documents[d].labels.clone() };
        let examples: Vec<_> = self.seen.iter().map(example).collect();
        let unseen: Vec<_> = self.unseen.iter().map(|&d| &features[d]).collect();
        let trial = Trial::new(labels, &examples, &unseen)?;
        for alike in methods.chunk_by(|a, b| a.learner == b.learner) {
            let Some(learner) = &alike[0].learner else {
                let tagger = Tagger::train(labels.len(), &examples, self.seed);
                take(unseen.iter().map(|features| tagger.tag(features)).collect(), &[])?;
                continue;
            };
            let settings = Settings { seed: self.seed, ..learner.settings.clone() };
            let prepared = trial.run(&settings, learner.design)?;
            for method in alike {
                let suggest = |(prepared, &document): (&Prepared, &usize)| {
                    let truth = &documents[document].labels;
                    let suggestions = match method.told {
                        Told::Nothing => prepared.suggest(&[], None),
                        Told::Earlier => prepared.on_arrival(truth, None),
                        Told::EarlierAndAround => prepared.on_arrival(truth, Some(truth)),
                    };
                    suggestions.iter().map(|suggestion| suggestion.label).collect()
                };
                take(prepared.iter().zip(self.unseen).map(suggest).collect(), &prepared)?;
            }
        }
        Ok(())
    }
}
