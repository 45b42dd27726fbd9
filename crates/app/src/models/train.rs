//! Trains a project's models, and keeps each one only if it does no worse than the last.

use std::sync::Arc;

use clausa_corpus::score::{Classes, Scores};
use clausa_store::{ModelRecord, Project, Viewer};
use serde::Serialize;

use super::curriculum::{Curriculum, Sample, count_reviews, hold_out};
use super::labeller::Labeller;
use super::library::{Card, Models, model_id};
use super::linker::Linker;
use super::{Advisor, Library, Part};
use crate::neural::Encoder;
use crate::{Error, Job};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TrainReport {
    pub learned_reviews: usize,
    /// 0 until the project has enough reviews to hold some out.
    pub held_out_reviews: usize,
    /// The LSPI policy and the ranker, judged by label macro-F1.
    pub labels: Option<PartReport>,
    /// DPGNN, judged by the macro-F1 of link types. `None` with no encoder or no links.
    pub links: Option<PartReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PartReport {
    /// The id of the model that was trained.
    pub model: String,
    pub held_out_score: Option<f64>,
    /// `None` where there was nothing to compare it with, or on.
    pub contest: Option<Contest>,
    /// Whether it is now the project's model.
    pub kept: bool,
}

/// The model that the new one had to match.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contest {
    pub rival: String,
    pub held_out_score: f64,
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

impl<'a> Course<'a> {
    pub fn new(
        project: &'a mut Project,
        library: &'a Library,
        curriculum: &'a Curriculum,
        job: &'a Job,
    ) -> Result<Self, Error> {
        let (learned, held_out) = hold_out(curriculum.read(library, job)?);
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
        let starter = library.starter_labeller(scheme)?;
        let prior = starter.as_deref().filter(|_| self.curriculum.is_about_hotels());
        let weights =
            Labeller::train(scheme, &self.learned, library.fingerprint(), prior, 1.0, self.job)?;
        let trained = Arc::new(Labeller::from_weights(model_id("lspi", &weights), &weights)?);
        let rival = match self.fair_rival(Part::Labels)? {
            Some(id) => Some(library.stored_labeller(self.project, &id)?),
            None => starter,
        };
        let rival = rival
            .map(|rival| Ok::<_, Error>((rival.id.clone(), self.label_score(rival)?)))
            .transpose()?;
        self.keep_if_no_worse(
            Part::Labels,
            (trained.id.clone(), self.label_score(trained)?),
            rival,
            &weights,
        )
    }

    fn train_links(&mut self) -> Result<Option<PartReport>, Error> {
        let (scheme, library) = (&self.curriculum.scheme, self.library);
        let has_links = self.learned.iter().any(|sample| !sample.annotation.links.is_empty());
        let models = library.models(Some(self.project), scheme, &Viewer::Lead, None)?;
        let (Some(encoder), Some(models), true) = (&library.encoder, models, has_links) else {
            return Ok(None);
        };
        let start = library.starter_links(scheme)?.filter(|_| self.curriculum.is_about_hotels());
        let weights = Linker::train(
            &**encoder,
            scheme,
            &self.learned,
            &models.labeller.ranker,
            start,
            self.job,
        )?;
        let trained = Linker::from_weights(model_id("dpgnn", &weights), &**encoder, &weights)?;
        let rival = match self.fair_rival(Part::Links)? {
            Some(id) => library.stored_linker(self.project, &id)?,
            None => library.starter_linker(scheme)?,
        };
        let rival = rival
            .map(|rival| {
                Ok::<_, Error>((rival.id.clone(), self.link_score(&models.labeller, &rival)?))
            })
            .transpose()?;
        self.keep_if_no_worse(
            Part::Links,
            (trained.id.clone(), self.link_score(&models.labeller, &trained)?),
            rival,
            &weights,
        )
        .map(Some)
    }

    /// The project's current model, unless it has learned a held-out review.
    fn fair_rival(&self, part: Part) -> Result<Option<String>, Error> {
        let Some(current) =
            self.project.newest_model(&self.library.shelf(part), &Viewer::Lead, None)?
        else {
            return Ok(None);
        };
        for sample in &self.held_out {
            if self.project.model_learned(&current.id, sample.reading.text_hash)? {
                return Ok(None);
            }
        }
        Ok(Some(current.id).filter(|_| !self.held_out.is_empty()))
    }

    fn label_score(&self, labeller: Arc<Labeller>) -> Result<Option<f64>, Error> {
        let mut scores = Scores::default();
        for sample in &self.held_out {
            let advisor = Advisor::new(
                Models { labeller: labeller.clone(), linker: None },
                sample.reading.clone(),
            )?;
            let prediction = advisor.predict(&self.curriculum.scheme)?;
            scores.add(sample.argument(), prediction.argument(&sample.reading.clauses));
        }
        Ok(scores.labels.macro_f1())
    }

    fn link_score(&self, labeller: &Labeller, linker: &Linker) -> Result<Option<f64>, Error> {
        let mut types = Classes::default();
        for (index, Sample { reading, annotation }) in self.held_out.iter().enumerate() {
            self.job.count("Checking on held-out reviews", index, self.held_out.len())?;
            let pairs: Vec<_> =
                annotation.links.iter().map(|link| (link.source, link.target)).collect();
            linker.score(reading, &pairs)?;
            for (link, pair) in annotation.links.iter().zip(pairs) {
                types.add(
                    &link.kind,
                    linker.verdict(labeller, reading, pair).map(|verdict| verdict.kind),
                );
            }
        }
        Ok(types.macro_f1())
    }

    /// `trained` and `rival` are each a model's id and its held-out score.
    fn keep_if_no_worse(
        &mut self,
        part: Part,
        (model, held_out_score): (String, Option<f64>),
        rival: Option<(String, Option<f64>)>,
        weights: &[u8],
    ) -> Result<PartReport, Error> {
        let contest =
            rival.and_then(|(rival, score)| Some(Contest { rival, held_out_score: score? }));
        let kept =
            contest.as_ref().is_none_or(|contest| held_out_score >= Some(contest.held_out_score));
        if kept {
            self.job.report("Saving the model", None)?;
            let card = Card {
                encoder: self.library.encoder.as_ref().map(|encoder| encoder.name().to_owned()),
                reviews: count_reviews(&self.learned),
                rounds: self.curriculum.rounds,
                curriculum: self.curriculum.digest(),
                held_out_score,
            };
            let card = serde_json::to_string(&card).map_err(Error::internal)?;
            let record = ModelRecord { id: model.clone(), part: self.library.shelf(part), card };
            let lessons: Vec<_> = self.learned.iter().map(Sample::lesson).collect();
            self.project.save_model(&record, weights, &lessons)?;
        }
        Ok(PartReport { model, held_out_score, contest, kept })
    }
}
