//! Reads a corpus for the LSPI paper's experiments, and runs them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use clausa_formats::ReadOptions;
use clausa_study::{Corpus, Document, Plan, Results, Rival, Study};

use super::Library;
use crate::home::write_whole;
use crate::import::read_each;
use crate::neural::Encoder;
use crate::{Error, Job};

impl From<clausa_study::Error> for Error {
    fn from(error: clausa_study::Error) -> Self {
        match error {
            clausa_study::Error::Cancelled => Self::cancelled(),
            _ => Self::bad_input(error),
        }
    }
}

/// Each review with its gold, else its first annotator's last finished round.
pub fn study_corpus(
    path: &Path,
    encoder: Option<Arc<dyn Encoder>>,
    job: &Job,
) -> Result<Corpus, Error> {
    // A reader has learned labels, which would be no fair start for an experiment.
    let (library, mut read) = (Library::with_reader(encoder, None), Vec::new());
    let sight = library.sight(false);
    read_each(path, &ReadOptions::default(), job.stage("Reading the reviews"), |incoming| {
        let review = incoming.review;
        let settled = review.settled_annotations();
        if let Some(annotation) = settled.iter().find(|a| a.labels.iter().any(Option::is_some)) {
            let clauses = annotation.argument(&review.clauses).clauses;
            read.push((library.read(sight, &review.text, clauses)?, annotation.labels.clone()));
        }
        Ok(())
    })?;
    let labels: BTreeSet<_> =
        read.iter().flat_map(|(_, labels)| labels).flatten().cloned().collect();
    let labels = Vec::from_iter(labels);
    let number = |label: Option<String>| labels.binary_search(&label?).ok();
    let documents = read.into_iter().map(|(reading, given)| Document {
        text_hash: reading.text_hash,
        features: reading.features,
        labels: given.into_iter().map(number).collect(),
    });
    Ok(Corpus { documents: documents.collect(), labels })
}

/// With a folder `out`, it writes `NAME.json` there, and for a grid `NAME.svg`.
pub fn run_study(
    study: Study,
    corpus: &Corpus,
    plan: Plan,
    rivals: &[impl AsRef<Path>],
    out: Option<&Path>,
    job: &Job,
) -> Result<Results, Error> {
    let rivals =
        rivals.iter().map(|path| read_rival(path.as_ref())).collect::<Result<Vec<_>, _>>()?;
    if let Some(out) = out {
        std::fs::create_dir_all(out).map_err(Error::file(out))?;
    }
    let results =
        clausa_study::run(study, corpus, plan, &rivals, &mut job.stage("Cross-validating"))?;
    if let Some(out) = out {
        let path = out.join(format!("{study:?}").to_lowercase());
        write_whole(
            &path.with_extension("json"),
            &serde_json::to_vec(&results).map_err(Error::internal)?,
        )?;
        if let Some(picture) = clausa_study::heat_map(&results) {
            write_whole(&path.with_extension("svg"), picture.as_bytes())?;
        }
    }
    Ok(results)
}

fn read_rival(path: &Path) -> Result<Rival, Error> {
    serde_json::from_slice(&std::fs::read(path).map_err(Error::file(path))?).map_err(|cause| {
        Error::bad_input(format!(
            "{} is not a rival's predictions ({cause}); give an object with \"name\", \"digest\" and \"predictions\"",
            path.display()
        ))
    })
}
