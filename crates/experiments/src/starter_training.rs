//! The command that trains the models that ship with Clausa.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use clausa_app::write_whole;
use clausa_corpus::{Annotation, Argument, Error, Job, Review, Scheme, Span, text_hash};
use clausa_encoder::{Encoder, Field, ReaderWeights};
use clausa_ranker::Ranker;
use clausa_suggest::{
    Analyser, FeatureSource, LabellerTraining, Sample, TrainingSet, model_id, reader_dataset,
};
use serde::Deserialize;

const READER_FILE: &str = "reader.safetensors";
const LABELS_FILE: &str = "labels.bin";

/// The corpus is cut into this many parts. The first is kept from the reader, so that LSPI learns
/// how far to trust it.
const PARTS: usize = 10;
/// One text in this many is learned as the splitter cuts it, since that is what annotators get.
const RECUT: u64 = 7;

/// A line of the corpus.
#[derive(Deserialize)]
struct Labelled {
    text: String,
    clauses: Vec<Span>,
    annotations: [Labelling; 1],
}

#[derive(Deserialize)]
struct Labelling {
    #[serde(flatten)]
    annotation: Annotation,
    #[serde(default)]
    fields: Fields,
}

/// By name, each with a value for each clause.
type Fields = BTreeMap<String, Vec<Option<String>>>;

/// Trains the starter models for an encoder, or for none, on a corpus in the hotel scheme, and
/// writes them to the folder `out`. The reader continues from the one that is there, if any, or
/// with `labels_only` is kept.
pub fn train_starter(
    corpus: &Path,
    out: &Path,
    encoder: Option<Arc<dyn Encoder>>,
    labels_only: bool,
    job: &Job,
) -> Result<(), Error> {
    let ((all, fields), path) = (read(corpus)?, out.join(READER_FILE));
    let Some(encoder) = encoder.clone().filter(|_| !labels_only || path.exists()) else {
        return write_labels(&all, &Analyser::new(encoder, None), out, job);
    };
    let stored = || {
        let bytes = std::fs::read(&path).map_err(Error::file(&path))?;
        Ok::<_, Error>(ReaderWeights {
            id: model_id("starter-reader", &bytes),
            bytes: bytes.into(),
        })
    };
    let (for_lspi, for_reader) = all.split_first(PARTS);
    if !labels_only {
        let start = path.exists().then(stored).transpose()?;
        write_whole(&path, &train_reader(&*encoder, &for_reader, &fields, start.as_ref(), job)?)?;
    }
    write_labels(&for_lspi, &Analyser::new(Some(encoder), Some(stored()?)), out, job)
}

/// The corpus, and the fields of each text, by its hash.
fn read(corpus: &Path) -> Result<(TrainingSet, BTreeMap<u64, Fields>), Error> {
    let (mut training_set, mut all_fields) = (TrainingSet::new(Scheme::hotel()), BTreeMap::new());
    let lines = std::fs::read(corpus).map_err(Error::file(corpus))?;
    for line in serde_json::Deserializer::from_slice(&lines).into_iter() {
        let Labelled { text, mut clauses, annotations: [labelling] } =
            line.map_err(|cause| Error::bad_input(format!("{}: {cause}", corpus.display())))?;
        let (Labelling { mut annotation, mut fields }, hash) = (labelling, text_hash(&text));
        if hash.is_multiple_of(RECUT) {
            let cuts = clausa_syntax::split(&text);
            for labels in fields.values_mut() {
                *labels = Argument { clauses: &clauses, labels, links: &[] }.labels_on(&cuts);
            }
            let argument = annotation.argument(&clauses);
            let (labels, links) = (argument.labels_on(&cuts), argument.links_on(&cuts));
            (annotation, clauses) = (Annotation::new(&annotation.annotator, labels, links), cuts);
        }
        all_fields.insert(hash, fields);
        let id = String::new();
        training_set.add(&Review {
            id,
            text,
            meta: Default::default(),
            clauses,
            annotations: vec![annotation],
        });
    }
    Ok((training_set, all_fields))
}

fn train_reader(
    encoder: &dyn Encoder,
    training_set: &TrainingSet,
    fields: &BTreeMap<u64, Fields>,
    start: Option<&ReaderWeights>,
    job: &Job,
) -> Result<Vec<u8>, Error> {
    let (scheme, plain) = (&training_set.scheme, Analyser::new(None, None));
    let samples = training_set.analyse(&plain, FeatureSource::HandBuilt, job)?;
    // The ranker comes first, since the reader learns only what it misses.
    let examples: Vec<_> = samples.iter().map(Sample::for_ranker).collect();
    let ranker = Ranker::default().trained(scheme, &examples);
    let mut dataset = reader_dataset(scheme, &samples, &ranker);
    let mut known = BTreeMap::<_, BTreeSet<_>>::new();
    for (name, values) in fields.values().flatten() {
        known.entry(name).or_default().extend(values.iter().flatten().cloned());
    }
    for (name, values) in known {
        let field = Field { name: name.clone(), values: values.into_iter().collect() };
        for example in &mut dataset.examples {
            let given = fields[&text_hash(example.passage.text)].get(name);
            let place =
                |clause: usize| field.values.binary_search(given?.get(clause)?.as_ref()?).ok();
            example.fields.push((0..example.labels.len()).map(place).collect());
        }
        dataset.fields.push(field);
    }
    dataset.is_for_starter = true;
    encoder.train_reader(&dataset, start, job)
}

fn write_labels(
    training_set: &TrainingSet,
    analyser: &Analyser,
    out: &Path,
    job: &Job,
) -> Result<(), Error> {
    let feature_source = analyser.best_source(true);
    let training = LabellerTraining {
        scheme: &training_set.scheme,
        feature_source,
        prior: None,
        windows: None,
    };
    let (_, weights) =
        training.train("", &training_set.analyse(analyser, feature_source, job)?, job)?;
    write_whole(&out.join(LABELS_FILE), &weights)
}
