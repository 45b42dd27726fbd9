//! The command that trains the models that ship with Clausa.

use std::path::Path;
use std::sync::Arc;

use clausa_app::{read_each, write_whole};
use clausa_corpus::{Error, Job, Scheme};
use clausa_encoder::{Encoder, ReaderWeights};
use clausa_formats::ReadOptions;
use clausa_ranker::Ranker;
use clausa_suggest::{
    Analyser, FeatureSource, LabellerTraining, Sample, TrainingSet, model_id, train_reader,
};

const READER_FILE: &str = "reader.safetensors";
const LABELS_FILE: &str = "labels.bin";

/// Invented reviews are more regular than real ones. A ranker that trusts them fully does worse
/// on real reviews than the nearest-claim rule. This is how many real ones they all count for.
const TRUST: f32 = 8.0;

/// They are easier too, so a temperature that is fitted to them is too low by this factor.
const SOFTENING: f32 = 1.5;
/// The same where a reader guides the policy, which carries over to real reviews better.
const GUIDED_SOFTENING: f32 = 1.22;

/// One text in this many is kept from the reader, so that LSPI learns how far to trust it.
const FOR_LSPI: u64 = 8;

/// Trains the starter models for an encoder, or for none, on a corpus in the hotel scheme, and
/// writes them to the folder `out`. With `labels_only` it keeps the reader that is there, if any.
pub fn train_starter(
    corpus: &Path,
    out: &Path,
    encoder: Option<Arc<dyn Encoder>>,
    labels_only: bool,
    job: &Job,
) -> Result<(), Error> {
    let (all, path) = (read(corpus, job)?, out.join(READER_FILE));
    let Some(encoder) = encoder.clone().filter(|_| !labels_only || path.exists()) else {
        return write_labels(&all, &Analyser::new(encoder, None), out, job);
    };
    let (for_lspi, for_reader) = all.partition(|hash| hash.is_multiple_of(FOR_LSPI));
    if !labels_only {
        let (scheme, plain) = (&for_reader.scheme, Analyser::new(None, None));
        let samples = for_reader.analyse(&plain, FeatureSource::HandBuilt, job)?;
        // Fit the ranker first. The reader learns only what it misses, and so skips the invented
        // reviews' link patterns.
        let examples: Vec<_> = samples.iter().map(Sample::for_ranker).collect();
        let ranker = Ranker::default().trained(scheme, &examples, 1.0);
        write_whole(&path, &train_reader(&*encoder, scheme, &samples, &ranker, None, job)?)?;
    }
    let bytes = std::fs::read(&path).map_err(Error::file(&path))?;
    let reader = ReaderWeights { id: model_id("starter-reader", &bytes), bytes: bytes.into() };
    write_labels(&for_lspi, &Analyser::new(Some(encoder), Some(reader)), out, job)
}

fn read(corpus: &Path, job: &Job) -> Result<TrainingSet, Error> {
    let mut training_set = TrainingSet::new(Scheme::hotel());
    read_each(corpus, &ReadOptions::default(), job.stage("Reading the file"), |incoming| {
        training_set.add(&incoming.review);
        Ok(())
    })?;
    Ok(training_set)
}

fn write_labels(
    training_set: &TrainingSet,
    analyser: &Analyser,
    out: &Path,
    job: &Job,
) -> Result<(), Error> {
    let feature_source = analyser.best_source(true);
    let trust = (TRUST / training_set.len() as f32).min(1.0);
    let training = LabellerTraining {
        scheme: &training_set.scheme,
        feature_source,
        prior: None,
        windows: None,
        trust,
        softening: if feature_source.is_guided() { GUIDED_SOFTENING } else { SOFTENING },
    };
    let (_, weights) =
        training.train("", &training_set.analyse(analyser, feature_source, job)?, job)?;
    write_whole(&out.join(LABELS_FILE), &weights)
}
