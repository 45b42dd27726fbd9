//! What there is to learn in a project, and which of it is held out.

use std::collections::BTreeSet;
use std::sync::Arc;

use clausa_corpus::{
    Annotation, AnnotationKind, Argument, Review, Scheme, Span, Status, digest, text_hash,
};
use clausa_store::{Lesson, PersonId, Project, Teacher, Viewer};

use super::Library;
use super::reading::Reading;
use crate::{Error, Job};

/// One text in this many is held out, by its hash.
const HOLD_OUT_ONE_IN: u64 = 6;

/// With fewer, a comparison of two models is noise, so they are learned from instead.
const FEWEST_HELD_OUT: usize = 20;

/// A snapshot of the annotations that people have settled. Predictions and drafts are never in it.
pub(crate) struct Curriculum {
    pub scheme: Scheme,
    /// Finished rounds, the superseded ones too.
    pub rounds: usize,
    entries: Vec<(String, Vec<Span>, Annotation)>,
}

/// One annotation, with its review as the models read it.
#[derive(Clone)]
pub(crate) struct Sample {
    pub reading: Arc<Reading>,
    pub annotation: Annotation,
}

impl Curriculum {
    pub fn new(scheme: Scheme) -> Self {
        Self { scheme, rounds: 0, entries: Vec::new() }
    }

    pub fn of(project: &Project) -> Result<Self, Error> {
        let mut curriculum = Self::new(project.scheme()?);
        for review in project.annotated_reviews(&Viewer::Lead) {
            review?.counted().inspect(|review| curriculum.add(review));
        }
        Ok(curriculum)
    }

    pub fn add(&mut self, review: &Review) {
        let is_finished = |a: &&Annotation| {
            a.kind != AnnotationKind::Prediction && a.status() == Status::Finished
        };
        self.rounds += review.annotations.iter().filter(is_finished).count();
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

    /// Changes when there is something else to learn.
    pub fn digest(&self) -> String {
        let entry = |(text, clauses, annotation): &(String, Vec<Span>, Annotation)| {
            digest(&[text, &format!("{clauses:?}{:?}{:?}", annotation.labels, annotation.links)])
        };
        digest(&[&self.entries.iter().map(entry).collect::<String>()])
    }

    /// Whether most labels are the hotel scheme's. A corpus from another field, whose labels
    /// were added to that scheme, has nothing to gain from the starter.
    pub fn is_about_hotels(&self) -> bool {
        let hotel = Scheme::hotel();
        let labels =
            self.entries.iter().flat_map(|(_, _, annotation)| annotation.labels.iter().flatten());
        labels.map(|label| if hotel.label(label).is_some() { 1 } else { -1 }).sum::<i64>() > 0
    }

    /// Parses and encodes every review.
    pub fn read(&self, library: &Library, job: &Job) -> Result<Vec<Sample>, Error> {
        let mut samples: Vec<Sample> = Vec::new();
        for (index, (text, clauses, annotation)) in self.entries.iter().enumerate() {
            job.count("Reading the reviews", index, self.entries.len())?;
            let last = samples.last().map(|sample| &sample.reading);
            let reading = match last
                .filter(|last| last.text_hash == text_hash(text) && last.clauses == *clauses)
            {
                Some(same) => same.clone(),
                None => Arc::new(library.read(text, clauses)?),
            };
            samples.push(Sample { reading, annotation: annotation.clone() });
        }
        Ok(samples)
    }
}

impl Sample {
    pub fn argument(&self) -> Argument<'_> {
        self.annotation.argument(&self.reading.clauses)
    }

    /// Each label's place in the scheme.
    pub fn label_indices(&self, scheme: &Scheme) -> Vec<Option<usize>> {
        self.annotation.labels.iter().map(|label| scheme.label_index(label.as_ref()?)).collect()
    }

    pub fn lesson(&self) -> Lesson {
        let teacher = match self.annotation.kind {
            AnnotationKind::Gold => Teacher::Gold,
            _ => Teacher::Person(PersonId::named(&self.annotation.annotator)),
        };
        Lesson { text_hash: self.reading.text_hash, teacher }
    }

    fn was_assisted(&self) -> bool {
        self.annotation.provenance.iter().flatten().any(|provenance| provenance.shown.is_some())
    }
}

/// How many different texts the samples have.
pub(super) fn count_reviews(samples: &[Sample]) -> usize {
    samples.iter().map(|sample| sample.reading.text_hash).collect::<BTreeSet<_>>().len()
}

/// The samples to learn from, and the ones to judge by.
///
/// Labels made with a suggestion on screen lean toward the model that made it, so they judge
/// only where there are too few of the others.
pub(super) fn hold_out(samples: Vec<Sample>) -> (Vec<Sample>, Vec<Sample>) {
    let is_held_out = |sample: &Sample| sample.reading.text_hash.is_multiple_of(HOLD_OUT_ONE_IN);
    let (mut held_out, learned): (Vec<_>, Vec<_>) = samples.iter().cloned().partition(is_held_out);
    if count_reviews(&held_out) < FEWEST_HELD_OUT || learned.is_empty() {
        return (samples, Vec::new());
    }
    held_out.sort_by_key(Sample::was_assisted);
    let mut judges = BTreeSet::new();
    held_out.retain(|sample| {
        let is_needed = !sample.was_assisted() || judges.len() < FEWEST_HELD_OUT;
        judges.insert(sample.reading.text_hash);
        is_needed
    });
    (learned, held_out)
}
