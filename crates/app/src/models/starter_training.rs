//! The command that trains the models that ship with Clausa.

use std::path::Path;
use std::sync::Arc;

use clausa_corpus::Scheme;
use clausa_formats::ReadOptions;
use clausa_ranker::Ranker;

use super::curriculum::{Curriculum, Sample};
use super::labeller::{Recipe, Sight};
use super::library::model_id;
use super::{Library, tuning};
use crate::home::write_whole;
use crate::import::read_each;
use crate::neural::{Encoder, Reader};
use crate::{Error, Job};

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

/// Trains an encoder's starter models from nothing, on a corpus in the hotel scheme, and writes
/// them to the folder `out`. With `labels_only` it spares the slow one, and keeps the reader that
/// is there, if one is.
pub fn train_starter(
    corpus: &Path,
    out: &Path,
    encoder: Arc<dyn Encoder>,
    labels_only: bool,
    job: &Job,
) -> Result<(), Error> {
    let (for_lspi, for_reader) = read(corpus, job)?.partition(|hash| hash.is_multiple_of(FOR_LSPI));
    let path = out.join(READER_FILE);
    if labels_only && !path.exists() {
        let library = Library::with_reader(Some(encoder), None);
        return write_labels(&read(corpus, job)?, &library, Sight::ClauseStates, out, job);
    }
    if !labels_only {
        let samples = for_reader.read(&Library::new(None), Sight::Nothing, job)?;
        // This ranker takes up the invented reviews' own habits, so that the reader need not.
        let examples: Vec<_> = samples.iter().map(Sample::for_ranker).collect();
        let ranker = Ranker::default().trained(&for_reader.scheme, &examples, 1.0);
        write_whole(
            &path,
            &tuning::train_reader(&*encoder, &for_reader.scheme, &samples, &ranker, None, job)?,
        )?;
    }
    let weights = std::fs::read(&path).map_err(Error::file(&path))?;
    let reader = Reader { id: model_id("starter-reader", &weights), weights: weights.into() };
    write_labels(
        &for_lspi,
        &Library::with_reader(Some(encoder), Some(reader)),
        Sight::ReaderGuesses,
        out,
        job,
    )
}

/// [`train_starter`] for a computer with no encoder.
pub fn train_hand_built_starter(corpus: &Path, out: &Path, job: &Job) -> Result<(), Error> {
    write_labels(&read(corpus, job)?, &Library::new(None), Sight::Nothing, out, job)
}

fn read(corpus: &Path, job: &Job) -> Result<Curriculum, Error> {
    let mut curriculum = Curriculum::new(Scheme::hotel());
    read_each(corpus, &ReadOptions::default(), job.stage("Reading the file"), |incoming| {
        curriculum.add(&incoming.review);
        Ok(())
    })?;
    Ok(curriculum)
}

fn write_labels(
    curriculum: &Curriculum,
    library: &Library,
    sight: Sight,
    out: &Path,
    job: &Job,
) -> Result<(), Error> {
    let trust = (TRUST / curriculum.len() as f32).min(1.0);
    let recipe = Recipe {
        scheme: &curriculum.scheme,
        sight,
        prior: None,
        windows: None,
        trust,
        softening: if sight.is_guided() { GUIDED_SOFTENING } else { SOFTENING },
    };
    let (_, weights) = recipe.train("", &curriculum.read(library, sight, job)?, job)?;
    write_whole(&out.join(LABELS_FILE), &weights)
}
