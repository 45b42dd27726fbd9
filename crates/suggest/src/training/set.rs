//! A project's training data, and which of it is held out.

use std::collections::BTreeSet;
use std::sync::Arc;

use clausa_corpus::{
    Annotation, AnnotationKind, Argument, Field, Review, Scheme, Span, Status, Via, digest,
};
use clausa_corpus::{Error, Job, Provenance};
use clausa_store::{HistorySizes, Project, Serial, Setup, Teacher, TrainedOn, Viewer};
use serde::Serialize;
use ts_rs::TS;

use crate::analysis::{Analyser, Analysis, FeatureSource};
use crate::model::starter_knows;
use crate::registry::ModelRegistry;

/// One text in this many is held out, by its hash.
const HOLD_OUT_ONE_IN: u64 = 6;

/// With fewer, a comparison of two models is noise, so they are learned from instead.
const FEWEST_HELD_OUT: usize = 20;

/// How many reviews the window learns. Their analyses fit in the cache, and in a laptop's memory.
const RECENT: usize = 2000;

/// A snapshot of the annotations that people have settled. Predictions and drafts are never in it.
pub struct TrainingSet {
    pub scheme: Scheme,
    /// Finished rounds, the superseded ones too.
    pub rounds: usize,
    /// The sizes of the history windows, where the lead chose them.
    pub windows: Option<HistorySizes>,
    /// Over every annotator's finished rounds, whether or not they are learned.
    pub acceptance: Acceptance,
    /// The project's newest event before any of it was read.
    pub seen: Serial,
    entries: Vec<(String, Vec<Span>, Annotation)>,
}

/// One annotation, with its review parsed and encoded.
#[derive(Clone)]
pub struct Sample {
    pub analysis: Arc<Analysis>,
    pub annotation: Annotation,
}

impl TrainingSet {
    pub fn new(scheme: Scheme) -> Self {
        Self {
            scheme,
            rounds: 0,
            windows: None,
            acceptance: Acceptance::default(),
            seen: Serial::default(),
            entries: Vec::new(),
        }
    }

    pub fn empty_for(project: &Project) -> Result<Self, Error> {
        let seen = project.newest_serial()?;
        Ok(Self { seen, windows: project.history_sizes()?, ..Self::new(project.scheme()?) })
    }

    pub fn of(project: &Project) -> Result<Self, Error> {
        let mut training_set = Self::empty_for(project)?;
        for review in project.annotated_reviews(&Viewer::Lead) {
            review?.counted().inspect(|review| training_set.add(review));
        }
        Ok(training_set)
    }

    /// The same, but of a large project only the reviews that were last worked on.
    pub fn recent(project: &Project) -> Result<Self, Error> {
        let (keys, mut training_set) =
            (project.recently_finished(None, RECENT)?, Self::empty_for(project)?);
        for key in &keys {
            project
                .review(&Viewer::Lead, key)?
                .counted()
                .inspect(|review| training_set.add(review));
        }
        if keys.len() == RECENT {
            training_set.rounds = project.count_finished_rounds()?;
        }
        Ok(training_set)
    }

    pub fn add(&mut self, review: &Review) {
        let is_finished = |a: &&Annotation| {
            a.kind != AnnotationKind::Prediction && a.status() == Status::Finished
        };
        for annotation in review.annotations.iter().filter(is_finished) {
            self.rounds += 1;
            if annotation.kind == AnnotationKind::Annotation {
                self.acceptance.count(annotation);
            }
        }
        for annotation in review.settled_annotations() {
            if annotation.labels.iter().any(Option::is_some) {
                let clauses = annotation.argument(&review.clauses).clauses.to_vec();
                self.entries.push((review.text.clone(), clauses, annotation.clone()));
            }
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn text(&self, entry: usize) -> &str {
        &self.entries[entry].0
    }

    pub fn argument(&self, entry: usize) -> Argument<'_> {
        let (_, clauses, annotation) = &self.entries[entry];
        annotation.argument(clauses)
    }

    /// The first of this many equal parts, and the rest.
    pub fn split_first(mut self, parts: usize) -> (Self, Self) {
        let entries = self.entries.split_off(self.len() / parts);
        let rest = Self { entries, windows: self.windows, ..Self::new(self.scheme.clone()) };
        (self, rest)
    }

    /// Changes when there is something else to learn.
    pub fn digest(&self) -> String {
        let entry = |(text, clauses, annotation): &(String, Vec<Span>, Annotation)| {
            let Annotation { labels, links, fields, .. } = annotation;
            let values: String = fields.iter().map(|field| format!("{field:?}")).collect();
            digest(&[text, &format!("{clauses:?}{labels:?}{links:?}{values}")])
        };
        digest(&[&self.entries.iter().map(entry).collect::<String>()])
    }

    /// Whether most labels are the hotel scheme's. A corpus from another field, whose labels
    /// were added to that scheme, has nothing to gain from the starter.
    pub fn suits_starter(&self) -> bool {
        let hotel = Scheme::hotel();
        let labels =
            self.entries.iter().flat_map(|(_, _, annotation)| annotation.labels.iter().flatten());
        let votes = labels.map(|label| if hotel.label(label).is_some() { 1 } else { -1 });
        starter_knows(&self.scheme) && votes.sum::<i64>() >= 0
    }

    /// How its reviews are analysed for a new labeller.
    pub fn feature_source(&self, registry: &ModelRegistry) -> FeatureSource {
        registry.analyser.best_source(self.suits_starter())
    }

    /// The samples that a project's next labeller learns.
    pub fn samples(&self, registry: &ModelRegistry, job: &Job) -> Result<Vec<Sample>, Error> {
        self.analyse(&registry.analyser, self.feature_source(registry), job)
    }

    /// Parses and encodes every review.
    pub fn analyse(
        &self,
        analyser: &Analyser,
        feature_source: FeatureSource,
        job: &Job,
    ) -> Result<Vec<Sample>, Error> {
        analyser.forget_samples();
        let mut samples = Vec::new();
        for (index, (text, clauses, annotation)) in self.entries.iter().enumerate() {
            job.count("Reading the reviews", index, self.entries.len())?;
            let analysis = analyser.analyse_sample(feature_source, text, clauses)?;
            samples.push(Sample { analysis, annotation: annotation.clone() });
        }
        Ok(samples)
    }
}

impl Sample {
    pub fn argument(&self) -> Argument<'_> {
        self.annotation.argument(&self.analysis.clauses)
    }

    pub fn for_ranker(&self) -> clausa_ranker::Example<'_> {
        clausa_ranker::Example { layout: &self.analysis.layout, argument: self.argument() }
    }

    /// Each label's place in the scheme.
    pub fn label_indices(&self, scheme: &Scheme) -> Vec<Option<usize>> {
        self.annotation.labels.iter().map(|label| scheme.label_index(label.as_ref()?)).collect()
    }

    /// Each clause's value's place in the field.
    pub fn value_indices(&self, field: &Field) -> Vec<Option<usize>> {
        let place = |clause| {
            let given = self.annotation.value(&field.id, clause)?;
            field.values.iter().position(|value| value.id == given)
        };
        (0..self.annotation.labels.len()).map(place).collect()
    }

    pub fn trained_on(&self, setup: &Setup) -> TrainedOn {
        let teacher = match self.annotation.kind {
            AnnotationKind::Gold => Teacher::Gold,
            _ => Teacher::Person(setup.id_of(&self.annotation.annotator)),
        };
        TrainedOn { text_hash: self.analysis.text_hash, teacher }
    }

    fn was_assisted(&self) -> bool {
        // What a vote shows is the annotators' count, and no model's suggestion.
        let mut provenance = self.annotation.provenance.iter().flatten();
        provenance.any(|how| how.shown.is_some() && how.via != Via::Voted)
    }
}

/// How many different texts the samples have.
pub fn count_reviews(samples: &[Sample]) -> usize {
    samples.iter().map(|sample| sample.analysis.text_hash).collect::<BTreeSet<_>>().len()
}

pub fn is_held_out(text_hash: u64) -> bool {
    text_hash.is_multiple_of(HOLD_OUT_ONE_IN)
}

/// The samples to learn from, and the ones to validate on.
pub fn hold_out(samples: Vec<Sample>) -> (Vec<Sample>, Vec<Sample>) {
    let is_held_out = |sample: &Sample| is_held_out(sample.analysis.text_hash);
    let (held_out, learned): (Vec<_>, Vec<_>) = samples.iter().cloned().partition(is_held_out);
    if count_reviews(&held_out) < FEWEST_HELD_OUT || learned.is_empty() {
        return (samples, Vec::new());
    }
    (learned, validation_samples(held_out))
}

/// Labels made with a suggestion on screen lean toward the model that made it, so they are used
/// only where there are too few of the others.
pub fn validation_samples(mut held_out: Vec<Sample>) -> Vec<Sample> {
    held_out.sort_by_key(Sample::was_assisted);
    let mut texts = BTreeSet::new();
    held_out.retain(|sample| {
        let is_needed = !sample.was_assisted() || texts.len() < FEWEST_HELD_OUT;
        texts.insert(sample.analysis.text_hash);
        is_needed
    });
    held_out
}

/// Counts of the labels in finished rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Acceptance {
    /// Given with a suggestion on screen.
    pub shown: usize,
    /// Of those, the same as the suggestion.
    pub agreed: usize,
    /// Of those, taken in bulk.
    pub in_bulk: usize,
}

impl Acceptance {
    fn count(&mut self, annotation: &Annotation) {
        for (label, provenance) in annotation.labels.iter().zip(&annotation.provenance) {
            if let Some(Provenance { via, shown: Some(shown), .. }) = provenance {
                self.shown += 1;
                self.agreed += usize::from(label.as_ref() == Some(&shown.value));
                self.in_bulk += usize::from(*via == Via::Bulk);
            }
        }
    }
}
