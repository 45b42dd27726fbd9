//! Trains a project's models, and keeps each one only if it does no worse than the last.

use std::sync::Arc;

use clausa_store::{ModelRecord, Project, Viewer};
use serde::Serialize;

use super::curriculum::{Curriculum, Sample, count_reviews, hold_out};
use super::examination::{Marks, examine};
use super::library::{Card, Models, model_id};
use super::linker::Linker;
use super::tuning::{Tuned, train_reader};
use super::{Library, Part};
use crate::neural::{Encoder, Reader};
use crate::{Error, Job};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TrainReport {
    pub learned_reviews: usize,
    /// 0 until the project has enough reviews to hold some out.
    pub held_out_reviews: usize,
    /// The LSPI policy and the ranker. The score is label macro-F1.
    pub labels: Option<PartReport>,
    /// The reader with its DPGNN, or DPGNN alone. The score is the macro-F1 of link types. `None`
    /// with no encoder, or nothing for it to learn.
    pub links: Option<PartReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PartReport {
    /// The id of the model that was trained.
    pub model: String,
    pub held_out_score: Option<f64>,
    /// What decides a contest: the mean squared error of the probabilities, so less is better.
    pub held_out_loss: Option<f64>,
    /// `None` where there was nothing to compare it with, or on.
    pub contest: Option<Contest>,
    /// Whether it is now the project's model.
    pub kept: bool,
}

/// The model that the new one had to match.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contest {
    pub rival: String,
    /// 0 where the held-out reviews have nothing to score it on.
    pub held_out_score: f64,
    pub held_out_loss: f64,
}

/// Learns gold where there is some, else each annotator's last finished round.
pub fn train(
    project: &mut Project,
    encoder: Option<Arc<dyn Encoder>>,
    job: &Job,
) -> Result<TrainReport, Error> {
    let curriculum = Curriculum::of(project)?;
    if curriculum.is_empty() {
        return Err(Error::bad_input(
            "the project has no finished annotation to learn from; finish a review in the window, or import a labelled corpus",
        ));
    }
    let library = Library::new(encoder);
    let mut course = Course::new(project, &library, &curriculum, job)?;
    Ok(TrainReport {
        learned_reviews: count_reviews(&course.learned),
        held_out_reviews: count_reviews(&course.held_out),
        labels: course.train(Part::Labels)?,
        links: course.train(Part::Links)?,
    })
}

/// One snapshot of a project's annotations, read and ready to be learned.
pub(crate) struct Course<'a> {
    project: &'a mut Project,
    library: &'a Library,
    curriculum: &'a Curriculum,
    job: &'a Job,
    learned: Vec<Sample>,
    held_out: Vec<Sample>,
}

/// A model that is in a contest, among the ones that it would work with.
struct Entrant {
    id: String,
    models: Models,
}

impl<'a> Course<'a> {
    pub fn new(
        project: &'a mut Project,
        library: &'a Library,
        curriculum: &'a Curriculum,
        job: &'a Job,
    ) -> Result<Self, Error> {
        let (learned, held_out) =
            hold_out(curriculum.read(library, curriculum.sight(library), job)?);
        Ok(Self { project, library, curriculum, job, learned, held_out })
    }

    /// Each model starts again from the starter, so that its lessons name all that it has learned.
    pub fn train(&mut self, part: Part) -> Result<Option<PartReport>, Error> {
        match part {
            Part::Labels => self.train_labels().map(Some),
            Part::Links => self.train_links(),
        }
    }

    fn train_labels(&mut self) -> Result<PartReport, Error> {
        let (scheme, library) = (&self.curriculum.scheme, self.library);
        let (trained, weights) =
            self.curriculum.train_labeller(library, &self.learned, self.job)?;
        // A model with other windows is one that the lead has asked to replace.
        let has_these_windows =
            |record: &ModelRecord| Card::of(record).windows == Card::sizes(self.curriculum.windows);
        let rival = match self.fair_rival(Part::Labels)?.filter(has_these_windows) {
            Some(record) => Some(library.stored_labeller(self.project, &record.id)?),
            None => library.starter_labeller(scheme)?,
        };
        let enter = |labeller: Arc<super::labeller::Labeller>| Entrant {
            id: labeller.id.clone(),
            models: library.alone(labeller, scheme),
        };
        self.keep_if_no_worse(Part::Labels, enter(Arc::new(trained)), rival.map(enter), &weights)
    }

    fn train_links(&mut self) -> Result<Option<PartReport>, Error> {
        let (scheme, library) = (&self.curriculum.scheme, self.library);
        let models = library.models(Some(self.project), scheme, &Viewer::Lead, None)?;
        let (Some(encoder), Some(models)) = (&library.encoder, models) else { return Ok(None) };
        let without = library.alone(models.labeller, scheme);
        let mut with = without.clone();
        let (id, weights) = if let Some(starter) = &library.reader {
            let weights = train_reader(
                &**encoder,
                scheme,
                &self.learned,
                &with.labeller.ranker,
                Some(starter),
                self.job,
            )?;
            let reader =
                Reader { id: model_id("reader", &weights), weights: weights.clone().into() };
            let id = reader.id.clone();
            with.tuned = Some(Arc::new(Tuned {
                reader: Arc::new(reader),
                reviews: count_reviews(&self.learned),
            }));
            (id, weights)
        } else if self.learned.iter().any(|sample| !sample.annotation.links.is_empty()) {
            let weights =
                Linker::train(&**encoder, scheme, &self.learned, &with.labeller.ranker, self.job)?;
            let id = model_id("dpgnn", &weights);
            with.linker = Some(Arc::new(Linker::from_weights(id.clone(), &**encoder, &weights)?));
            (id, weights)
        } else {
            return Ok(None);
        };
        let mut rival = Entrant {
            id: without.reader.as_ref().map_or(&without.labeller.id, |reader| &reader.id).clone(),
            models: without,
        };
        if let Some(record) = self.fair_rival(Part::Links)? {
            library.add_stored_links(&mut rival.models, self.project, &record)?;
            rival.id = record.id;
        }
        self.keep_if_no_worse(Part::Links, Entrant { id, models: with }, Some(rival), &weights)
            .map(Some)
    }

    /// The project's current model, unless it has learned a held-out review.
    fn fair_rival(&self, part: Part) -> Result<Option<ModelRecord>, Error> {
        let newest =
            |shelf: &String| self.project.newest_model(shelf, &Viewer::Lead, None).transpose();
        let Some(current) = self.library.shelves(part).iter().find_map(newest).transpose()? else {
            return Ok(None);
        };
        for sample in &self.held_out {
            if self.project.model_learned(&current.id, sample.reading.text_hash)? {
                return Ok(None);
            }
        }
        Ok(Some(current).filter(|_| !self.held_out.is_empty()))
    }

    /// A part's score and loss on the held-out reviews.
    fn marks(&self, part: Part, models: &Models) -> Result<(Option<f64>, Option<f64>), Error> {
        let Marks { labels, link_types, label_loss, link_loss } =
            examine(self.library, models, &self.curriculum.scheme, &self.held_out, self.job)?;
        Ok(match part {
            Part::Labels => (labels.macro_f1(), label_loss),
            Part::Links => (link_types.macro_f1(), label_loss.map(|loss| loss + link_loss)),
        })
    }

    fn keep_if_no_worse(
        &mut self,
        part: Part,
        trained: Entrant,
        rival: Option<Entrant>,
        weights: &[u8],
    ) -> Result<PartReport, Error> {
        let (held_out_score, held_out_loss) = self.marks(part, &trained.models)?;
        let mut contest = None;
        if let Some(Entrant { id: rival, models }) = rival
            && let (score, Some(held_out_loss)) = self.marks(part, &models)?
        {
            let held_out_score = score.unwrap_or(0.0);
            contest = Some(Contest { rival, held_out_score, held_out_loss });
        }
        let kept =
            contest.as_ref().is_none_or(|contest| held_out_loss <= Some(contest.held_out_loss));
        if kept {
            self.job.report("Saving the model", None)?;
            let card = Card {
                encoder: self.library.encoder.as_ref().map(|encoder| encoder.name().to_owned()),
                reviews: count_reviews(&self.learned),
                rounds: self.curriculum.rounds,
                curriculum: self.curriculum.digest(),
                held_out_score,
                windows: Card::sizes(self.curriculum.windows),
                is_silent: trained.models.labeller.is_silent,
            };
            let card = serde_json::to_string(&card).map_err(Error::internal)?;
            let record =
                ModelRecord { id: trained.id.clone(), part: self.library.shelf(part), card };
            let setup = self.project.setup()?;
            let lessons: Vec<_> = self.learned.iter().map(|sample| sample.lesson(&setup)).collect();
            self.project.save_model(&record, weights, &lessons, self.curriculum.seen)?;
        }
        Ok(PartReport { model: trained.id, held_out_score, held_out_loss, contest, kept })
    }
}
