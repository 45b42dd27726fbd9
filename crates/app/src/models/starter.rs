//! The models that ship with Clausa, and the command that trains them.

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
use crate::{EncoderOffer, Error, Job};

const READER_FILE: &str = "reader.safetensors";
const LABELS_FILE: &str = "labels.bin";

/// The models for one encoder. A project's labeller reads this very reader's states, so a release
/// that ships another must keep this one too.
pub(super) struct Starter {
    encoder: &'static str,
    pub fingerprint: &'static str,
    title: &'static str,
    summary: &'static str,
    megabytes: u32,
    pub reader: &'static [u8],
    pub labels: &'static [u8],
}

/// The default comes first.
pub(super) static STARTERS: [Starter; 2] = [
    Starter {
        encoder: "FacebookAI/roberta-base",
        fingerprint: "5bde1d28afb363d0",
        title: "Standard",
        summary: "The best suggestions. It needs about 700 MB of memory.",
        megabytes: 500,
        reader: include_bytes!("../../../../assets/models/starter/standard/reader.safetensors"),
        labels: include_bytes!("../../../../assets/models/starter/standard/labels.bin"),
    },
    Starter {
        encoder: LIGHT_ENCODER,
        fingerprint: "53aa51172d142c89",
        title: "Light",
        summary: "For a slow computer or connection. It is several times as fast, and more often wrong.",
        megabytes: 91,
        reader: include_bytes!("../../../../assets/models/starter/light/reader.safetensors"),
        labels: include_bytes!("../../../../assets/models/starter/light/labels.bin"),
    },
];

/// What suggests where the default encoder can't be had.
pub const LIGHT_ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";

/// `light` is short for the light encoder, unless a folder of that name holds an encoder.
pub fn full_encoder_name(name: &str) -> &str {
    if name == "light" && !Path::new(name).join("config.json").exists() {
        LIGHT_ENCODER
    } else {
        name
    }
}

/// For any other encoder, and for none.
pub(super) const HAND_BUILT: &[u8] =
    include_bytes!("../../../../assets/models/starter/hand-built/labels.bin");

/// Invented reviews are more regular than real ones. A ranker that trusts them fully does worse
/// on real reviews than the nearest-claim rule. This is how many real ones they all count for.
const TRUST: f32 = 8.0;

/// They are easier too, so a temperature that is fitted to them is too low by this factor.
const SOFTENING: f32 = 1.5;
/// The same where a reader guides the policy, which carries over to real reviews better.
const GUIDED_SOFTENING: f32 = 1.22;

/// One text in this many is kept from the reader, so that LSPI learns how far to trust it.
const FOR_LSPI: u64 = 8;

/// The encoders that have starter models.
pub fn encoder_offers() -> Vec<EncoderOffer> {
    let offer = |starter: &Starter| EncoderOffer {
        name: starter.encoder.into(),
        title: starter.title.into(),
        summary: starter.summary.into(),
        download_megabytes: starter.megabytes,
    };
    STARTERS.iter().map(offer).collect()
}

/// The starter knows the hotel scheme, so it serves any scheme that has all of its labels and
/// link types.
pub(super) fn serves(scheme: &Scheme) -> bool {
    let hotel = Scheme::hotel();
    hotel.labels.iter().all(|label| scheme.label(&label.id).is_some())
        && hotel.link_types.iter().all(|kind| scheme.link_type_index(&kind.id).is_some())
}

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
