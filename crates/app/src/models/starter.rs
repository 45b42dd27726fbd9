//! The models that ship with Clausa, and the command that trains them.

use std::path::Path;

use clausa_corpus::Scheme;
use clausa_formats::ReadOptions;
use std::sync::Arc;

use super::Library;
use super::curriculum::Curriculum;
use super::labeller::Labeller;
use super::linker::Linker;
use crate::home::write_whole;
use crate::import::read_each;
use crate::neural::Encoder;
use crate::{Error, Job};

pub(super) const LABELS: &[u8] = include_bytes!("../../../../assets/models/starter/labels.bin");
/// For a computer with no encoder.
pub(super) const LABELS_LIGHT: &[u8] =
    include_bytes!("../../../../assets/models/starter/labels-light.bin");
pub(super) const LINKS: &[u8] =
    include_bytes!("../../../../assets/models/starter/links.safetensors");

/// Invented reviews are more regular than real ones. A ranker that trusts them fully does worse
/// on real reviews than the nearest-claim rule.
const TRUST: f32 = 0.03;

/// The starter knows the hotel scheme, so it serves any scheme that has all of its labels and
/// link types.
pub(super) fn serves(scheme: &Scheme) -> bool {
    let hotel = Scheme::hotel();
    hotel.labels.iter().all(|label| scheme.label(&label.id).is_some())
        && hotel.link_types.iter().all(|kind| scheme.link_type_index(&kind.id).is_some())
}

/// Trains the starter models from nothing, on a corpus in the hotel scheme, and writes them to
/// the folder `out`. With `labels_only` it spares the slow one, DPGNN.
pub fn train_starter(
    corpus: &Path,
    out: &Path,
    encoder: Arc<dyn Encoder>,
    labels_only: bool,
    job: &Job,
) -> Result<(), Error> {
    let mut curriculum = Curriculum::new(Scheme::hotel());
    read_each(corpus, &ReadOptions::default(), job.stage("Reading the file"), |incoming| {
        curriculum.add(&incoming.review);
        Ok(())
    })?;
    let scheme = &curriculum.scheme;
    let light = curriculum.read(&Library::new(None), job)?;
    write_whole(
        &out.join("labels-light.bin"),
        &Labeller::train(scheme, &light, None, None, TRUST, job)?,
    )?;

    let samples = curriculum.read(&Library::new(Some(encoder.clone())), job)?;
    let weights = Labeller::train(scheme, &samples, Some(encoder.fingerprint()), None, TRUST, job)?;
    write_whole(&out.join("labels.bin"), &weights)?;
    if labels_only {
        return Ok(());
    }
    let ranker = Labeller::from_weights(String::new(), &weights)?.ranker;
    write_whole(
        &out.join("links.safetensors"),
        &Linker::train(&*encoder, scheme, &samples, &ranker, None, job)?,
    )
}
