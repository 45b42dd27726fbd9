//! Reads a corpus for the LSPI paper's experiments, and runs them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use clausa_app::{read_each, write_whole};
use clausa_corpus::{Error, Job};
use clausa_encoder::Encoder;
use clausa_formats::ReadOptions;
use clausa_suggest::Analyser;

use super::{Corpus, Document, Plan, Results, Rival, Study};

/// Each review with its gold, else its first annotator's last finished round.
pub fn study_corpus(
    path: &Path,
    encoder: Option<Arc<dyn Encoder>>,
    job: &Job,
) -> Result<Corpus, Error> {
    // A reader has learned labels, which would be no fair start for an experiment.
    let (analyser, mut read) = (Analyser::new(encoder, None), Vec::new());
    let feature_source = analyser.best_source(false);
    read_each(path, &ReadOptions::default(), job.stage("Reading the reviews"), |incoming| {
        let review = incoming.review;
        let settled = review.settled_annotations();
        if let Some(annotation) = settled.iter().find(|a| a.labels.iter().any(Option::is_some)) {
            let clauses = annotation.argument(&review.clauses).clauses;
            read.push((
                analyser.analyse(feature_source, &review.text, clauses)?,
                annotation.labels.clone(),
            ));
        }
        Ok(())
    })?;
    let labels: BTreeSet<_> =
        read.iter().flat_map(|(_, labels)| labels).flatten().cloned().collect();
    let labels = Vec::from_iter(labels);
    let number = |label: Option<String>| labels.binary_search(&label?).ok();
    let documents = read.into_iter().map(|(analysis, given)| Document {
        text_hash: analysis.text_hash,
        features: analysis.features,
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
    let results = super::run(study, corpus, plan, &rivals, &mut job.stage("Cross-validating"))?;
    if let Some(out) = out {
        let path = out.join(format!("{study:?}").to_lowercase());
        write_whole(
            &path.with_extension("json"),
            &serde_json::to_vec(&results).map_err(Error::internal)?,
        )?;
        if let Some(picture) = super::heat_map(&results) {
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
