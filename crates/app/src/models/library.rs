//! Chooses the models for a review, and keeps the ones in use loaded.

use std::sync::Arc;

use clausa_corpus::{Scheme, Span, digest_bytes, text_hash};
use clausa_store::{ModelRecord, Project, Viewer};
use serde::{Deserialize, Serialize};

use super::labeller::Labeller;
use super::linker::Linker;
use super::memo::Memo;
use super::reading::{Reading, clause_texts};
use super::{Advisor, starter};
use crate::Error;
use crate::neural::Encoder;

/// The two models that are trained apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Part {
    Labels,
    Links,
}

/// What a project records about each of its models.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Card {
    pub encoder: Option<String>,
    /// How many reviews it learned.
    pub reviews: usize,
    /// How many finished rounds the project had.
    pub rounds: usize,
    /// A digest of the annotations that there were to learn.
    pub curriculum: String,
    pub held_out_score: Option<f64>,
}

impl Card {
    pub fn of(record: &ModelRecord) -> Self {
        serde_json::from_str(&record.card).unwrap_or_default()
    }
}

/// The encoder that the project's newest model was trained over, if it has such a model.
pub fn project_encoder(project: &Project) -> Result<Option<String>, Error> {
    Ok(project.models()?.iter().find_map(|record| Card::of(record).encoder))
}

/// The models that go with one encoder, or with none.
pub(crate) struct Library {
    pub encoder: Option<Arc<dyn Encoder>>,
    states: Memo<u64, Vec<f32>>,
    labellers: Memo<String, Arc<Labeller>>,
    linkers: Memo<String, Arc<Linker>>,
}

/// The models for one review.
#[derive(Clone)]
pub(crate) struct Models {
    pub labeller: Arc<Labeller>,
    pub linker: Option<Arc<Linker>>,
}

impl Library {
    pub fn new(encoder: Option<Arc<dyn Encoder>>) -> Self {
        Self { encoder, states: Memo::new(60_000), labellers: Memo::new(6), linkers: Memo::new(4) }
    }

    pub fn has_starter(scheme: &Scheme) -> bool {
        starter::serves(scheme)
    }

    pub fn fingerprint(&self) -> Option<&str> {
        self.encoder.as_ref().map(|encoder| encoder.fingerprint())
    }

    /// Where a project files a part's models. Each encoder has its own.
    pub fn shelf(&self, part: Part) -> String {
        shelf(part, self.fingerprint())
    }

    /// The card of the project's newest model of a part.
    pub fn newest_card(&self, project: &Project, part: Part) -> Result<Option<Card>, Error> {
        Ok(project.newest_model(&self.shelf(part), &Viewer::Lead, None)?.as_ref().map(Card::of))
    }

    pub fn read(&self, text: &str, clauses: &[Span]) -> Result<Reading, Error> {
        let Some(encoder) = &self.encoder else { return Ok(Reading::new(text, clauses, None)) };
        let texts = clause_texts(text, clauses);
        let keys: Vec<_> = texts.iter().map(|text| text_hash(text)).collect();
        let embed = |missing: &[usize]| {
            encoder.embed(&missing.iter().map(|&index| texts[index]).collect::<Vec<_>>())
        };
        Ok(Reading::new(text, clauses, Some(&self.states.get_or_compute(&keys, embed)?)))
    }

    /// The newest models that `viewer` may use on the text with this hash, else the starters.
    /// `None` where no model knows the scheme.
    pub fn models(
        &self,
        project: Option<&Project>,
        scheme: &Scheme,
        viewer: &Viewer,
        text_hash: Option<u64>,
    ) -> Result<Option<Models>, Error> {
        let (mut labeller, mut linker) = (None, None);
        if let Some(project) = project {
            let newest = |shelf: String| project.newest_model(&shelf, viewer, text_hash);
            // A model of hand-built features works beside any encoder.
            if let Some(record) =
                newest(self.shelf(Part::Labels))?.or(newest(shelf(Part::Labels, None))?)
            {
                labeller = Some(self.stored_labeller(project, &record.id)?);
            }
            if let Some(record) = newest(self.shelf(Part::Links))? {
                linker = self.stored_linker(project, &record.id)?;
            }
        }
        if labeller.is_none() {
            labeller = self.starter_labeller(scheme)?;
        }
        if linker.is_none() {
            linker = self.starter_linker(scheme)?;
        }
        Ok(labeller.map(|labeller| Models { labeller, linker }))
    }

    /// Reads a review with the given models.
    pub fn advisor(&self, models: Models, text: &str, clauses: &[Span]) -> Result<Advisor, Error> {
        let reading = match models.labeller.encoder {
            Some(_) => self.read(text, clauses)?,
            None => Reading::new(text, clauses, None),
        };
        Advisor::new(models, Arc::new(reading))
    }

    pub fn stored_labeller(&self, project: &Project, id: &str) -> Result<Arc<Labeller>, Error> {
        load_once(&self.labellers, id, || {
            Labeller::from_weights(id.to_owned(), &stored(project, id)?)
        })
    }

    pub fn stored_linker(&self, project: &Project, id: &str) -> Result<Option<Arc<Linker>>, Error> {
        let Some(encoder) = &self.encoder else { return Ok(None) };
        load_once(&self.linkers, id, || {
            Linker::from_weights(id.to_owned(), &**encoder, &stored(project, id)?)
        })
        .map(Some)
    }

    /// The starter that reads this encoder's states, else the one that reads none.
    pub fn starter_labeller(&self, scheme: &Scheme) -> Result<Option<Arc<Labeller>>, Error> {
        let load = |name, weights| {
            load_once(&self.labellers, name, || {
                Labeller::from_weights(model_id(name, weights), weights)
            })
        };
        if !starter::serves(scheme) {
            return Ok(None);
        }
        if self.encoder.is_some() {
            let full = load("starter", starter::LABELS)?;
            if full.encoder.as_deref() == self.fingerprint() {
                return Ok(Some(full));
            }
        }
        load("starter-light", starter::LABELS_LIGHT).map(Some)
    }

    /// The starter DPGNN's weights, where they go with this encoder.
    pub fn starter_links(&self, scheme: &Scheme) -> Result<Option<&'static [u8]>, Error> {
        // The starters are trained together, over one encoder.
        let fits = self.starter_labeller(scheme)?.is_some_and(|starter| starter.encoder.is_some());
        Ok(fits.then_some(starter::LINKS))
    }

    pub fn starter_linker(&self, scheme: &Scheme) -> Result<Option<Arc<Linker>>, Error> {
        let (Some(encoder), Some(weights)) = (&self.encoder, self.starter_links(scheme)?) else {
            return Ok(None);
        };
        let load = || Linker::from_weights(model_id("starter-dpgnn", weights), &**encoder, weights);
        load_once(&self.linkers, "starter", load).map(Some)
    }
}

/// Names a model by its weights, so that the log says exactly which one made a suggestion.
pub(super) fn model_id(name: &str, weights: &[u8]) -> String {
    format!("{name}-{}", &digest_bytes(weights)[..10])
}

fn shelf(part: Part, fingerprint: Option<&str>) -> String {
    let part = match part {
        Part::Labels => "labels",
        Part::Links => "links",
    };
    format!("{part}:{}", fingerprint.unwrap_or("hand-built"))
}

fn stored(project: &Project, id: &str) -> Result<Vec<u8>, Error> {
    let gone = || {
        Error::new(
            crate::Code::Model,
            "a newer model replaced this one while it was loading; try again",
        )
    };
    project.model_weights(id)?.ok_or_else(gone)
}

fn load_once<T>(
    loaded: &Memo<String, Arc<T>>,
    key: &str,
    load: impl FnOnce() -> Result<T, Error>,
) -> Result<Arc<T>, Error> {
    Ok(loaded
        .get_or_compute(&[key.to_owned()], |_| load().map(|model| vec![Arc::new(model)]))?
        .remove(0))
}
