//! Labels and links a whole file, with no person involved.

use std::path::Path;
use std::sync::Arc;

use clausa_corpus::{Review, Scheme, text_hash};
use clausa_formats::ReadOptions;
use clausa_store::{Project, Viewer};

use super::library::Models;
use super::{Advisor, Library};
use crate::import::{ensure_clauses, read_each};
use crate::neural::Encoder;
use crate::{Code, Error, Job};

/// A part to leave out, so as to measure what it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ablation {
    /// Labels are the reader's own guesses.
    Lspi,
    /// Links are the ranker's and the reader's.
    Dpgnn,
    /// Links are the ranker's alone, all of the commonest type.
    Reader,
}

/// A project's newest models, or with no project the starters.
pub struct Predictor<'a> {
    project: Option<&'a Project>,
    pub(super) scheme: Scheme,
    library: Library,
    models: Models,
}

impl<'a> Predictor<'a> {
    pub fn new(
        project: Option<&'a Project>,
        encoder: Option<Arc<dyn Encoder>>,
    ) -> Result<Self, Error> {
        let scheme = project.map_or(Ok(Scheme::hotel()), Project::scheme)?;
        let library = Library::new(encoder);
        let models = library.models(project, &scheme, &Viewer::Lead, None)?.ok_or_else(|| {
            let name = &scheme.name;
            Error::new(Code::Model, format!("no model knows the scheme {name:?} yet; run `clausa train` on the project first"))
        })?;
        Ok(Self { project, scheme, library, models })
    }

    pub fn without(mut self, part: Ablation) -> Result<Self, Error> {
        if part != Ablation::Lspi && self.models.linker.take().is_some() {
            return Ok(self);
        }
        if self.models.best_reader().is_none() {
            return Err(Error::bad_input(
                "these models have no reader or DPGNN, so nothing can be left out; use the standard or the light encoder",
            ));
        }
        self.models.ablation = Some(part);
        Ok(self)
    }

    /// The ids of the label model and, where there is one, the neural model.
    pub fn model_ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.models.labeller.id.as_str()).chain(self.models.neural_id())
    }

    /// Gives `take` each review of a file, with a prediction in place of its annotations.
    /// Returns the warnings.
    pub fn predict(
        &self,
        path: &Path,
        options: &ReadOptions,
        job: &Job,
        mut take: impl FnMut(Review) -> Result<(), Error>,
    ) -> Result<Vec<String>, Error> {
        let options = ReadOptions { ignore_annotations: true, ..options.clone() };
        let (mut learned, mut all) = (0, 0);
        let mut warnings = self.each(path, &options, job, |mut review, advisor| {
            (learned, all) = (learned + usize::from(self.has_learned(&review.text)?), all + 1);
            review.annotations = vec![advisor.predict(&self.scheme)?];
            take(review)
        })?;
        if learned > 0 {
            warnings.push(format!("the model learned from {learned} of these {all} reviews, so its predictions for them are no fair test"));
        }
        Ok(warnings)
    }

    pub(super) fn each(
        &self,
        path: &Path,
        options: &ReadOptions,
        job: &Job,
        mut take: impl FnMut(Review, Advisor) -> Result<(), Error>,
    ) -> Result<Vec<String>, Error> {
        let summary = read_each(path, options, job.stage("Predicting"), |incoming| {
            // A sample arrives all at once, after the last report of progress.
            job.report("Predicting", incoming.done)?;
            let mut review = incoming.review;
            ensure_clauses(&mut review);
            let advisor =
                self.library.advisor(self.models.clone(), &review.text, &review.clauses)?;
            take(review, advisor)
        })?;
        let mut warnings: Vec<_> =
            summary.skipped.iter().map(|rows| format!("skipped, {rows}")).collect();
        warnings.extend(summary.warnings);
        Ok(warnings)
    }

    pub(crate) fn has_learned(&self, text: &str) -> Result<bool, Error> {
        let Some(project) = self.project else { return Ok(false) };
        self.model_ids()
            .try_fold(false, |found, id| Ok(found || project.model_learned(id, text_hash(text))?))
    }
}
