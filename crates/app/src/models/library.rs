//! Chooses the models for a review, and keeps the ones in use loaded.

use std::sync::Arc;

use clausa_corpus::{Scheme, Span, digest_bytes, text_hash};
use clausa_store::{ModelRecord, Project, Viewer, Windows};
use serde::{Deserialize, Serialize};

use super::labeller::{Labeller, Sight};
use super::linker::Linker;
use super::memo::Memo;
use super::reading::{Parse, Reading};
use super::starter::{self, STARTERS, Starter};
use super::tuning::Tuned;
use super::{Ablation, Advisor};
use crate::neural::{Encoder, Impression, Reader};
use crate::{Code, Error};

/// The two models that are trained apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Part {
    /// LSPI and the ranker.
    Labels,
    /// The tuned reader; for an encoder with no starter reader, DPGNN on its own.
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
    /// The sizes of type-L and type-C, where the lead chose them.
    pub windows: Option<[usize; 2]>,
    pub is_silent: bool,
}

impl Card {
    pub fn of(record: &ModelRecord) -> Self {
        serde_json::from_str(&record.card).unwrap_or_default()
    }

    pub fn sizes(windows: Option<Windows>) -> Option<[usize; 2]> {
        windows.map(|windows| [windows.type_l, windows.type_c])
    }
}

/// The encoders that the project's models were trained over, the newest model's first.
pub(crate) fn project_encoders(project: &Project) -> Result<Vec<String>, Error> {
    let records = [project.models()?, project.withdrawn_models()?].concat();
    Ok(records.iter().filter_map(|record| Card::of(record).encoder).collect())
}

/// The models that go with one encoder, or with none.
pub(crate) struct Library {
    pub encoder: Option<Arc<dyn Encoder>>,
    /// The starter reader, where this encoder has one.
    pub reader: Option<Arc<Reader>>,
    states: Memo<u64, Vec<f32>>,
    labellers: Memo<String, Arc<Labeller>>,
    linkers: Memo<String, Arc<Linker>>,
    tuned: Memo<String, Arc<Tuned>>,
}

/// The models for one review.
#[derive(Clone)]
pub(crate) struct Models {
    pub labeller: Arc<Labeller>,
    pub linker: Option<Arc<Linker>>,
    /// The starter reader, where its opinion of links suits the corpus.
    pub reader: Option<Arc<Reader>>,
    pub tuned: Option<Arc<Tuned>>,
    pub ablation: Option<Ablation>,
}

impl Models {
    pub fn best_reader(&self) -> Option<&Reader> {
        self.tuned.as_ref().map(|tuned| &*tuned.reader).or(self.reader.as_deref())
    }

    /// The id of the model that has most say on links, besides the ranker.
    pub fn neural_id(&self) -> Option<&str> {
        self.linker
            .as_ref()
            .map(|linker| &*linker.id)
            .or(self.best_reader().map(|reader| &*reader.id))
    }
}

impl Library {
    pub fn new(encoder: Option<Arc<dyn Encoder>>) -> Self {
        let reader = starter_for(encoder.as_deref()).map(|starter| Reader {
            id: model_id("starter-reader", starter.reader),
            weights: starter.reader.into(),
        });
        Self::with_reader(encoder, reader)
    }

    pub fn with_reader(encoder: Option<Arc<dyn Encoder>>, reader: Option<Reader>) -> Self {
        Self {
            encoder,
            reader: reader.map(Arc::new),
            states: Memo::new(60_000),
            labellers: Memo::new(6),
            linkers: Memo::new(4),
            tuned: Memo::new(4),
        }
    }

    pub fn has_starter(scheme: &Scheme) -> bool {
        starter::serves(scheme)
    }

    /// The best way of reading that there is, for a corpus that the starter suits or for another.
    pub fn sight(&self, suits_starter: bool) -> Sight {
        match (&self.reader, &self.encoder) {
            (Some(_), _) if suits_starter => Sight::ReaderGuesses,
            (Some(_), _) => Sight::ReaderStates,
            (None, Some(_)) => Sight::ClauseStates,
            (None, None) => Sight::Nothing,
        }
    }

    /// Where a project files a part's new models. Each encoder and starter reader has its own.
    pub fn shelf(&self, part: Part) -> String {
        match (&self.reader, part) {
            (Some(reader), _) => format!("{}:{}", self.plain_shelf(part), reader.id),
            (None, Part::Labels) => second_layout(&self.plain_shelf(part)),
            (None, Part::Links) => self.plain_shelf(part),
        }
    }

    /// The shelves whose models of a part can be used, the best first.
    pub fn shelves(&self, part: Part) -> Vec<String> {
        let mut shelves = vec![self.shelf(part)];
        if part == Part::Labels {
            // A model of hand-built features works beside any encoder.
            for plain in [self.plain_shelf(part), shelf(part, None)] {
                shelves.extend([second_layout(&plain), plain]);
            }
        }
        shelves.dedup();
        shelves
    }

    /// The shelf of the models that read each clause or pair on its own.
    fn plain_shelf(&self, part: Part) -> String {
        shelf(part, self.encoder.as_ref().map(|encoder| encoder.fingerprint()))
    }

    /// The card of the project's newest model of a part.
    pub fn newest_card(&self, project: &Project, part: Part) -> Result<Option<Card>, Error> {
        Ok(project.newest_model(&self.shelf(part), &Viewer::Lead, None)?.as_ref().map(Card::of))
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
        let Some(project) = project else {
            return Ok(self.starter_labeller(scheme)?.map(|labeller| self.alone(labeller, scheme)));
        };
        let newest = |shelf: &str| project.newest_model(shelf, viewer, text_hash);
        let shelves = self.shelves(Part::Labels);
        let labeller = match shelves.iter().find_map(|shelf| newest(shelf).transpose()) {
            Some(record) => Some(self.stored_labeller(project, &record?.id)?),
            None => self.starter_labeller(scheme)?,
        };
        let Some(labeller) = labeller else { return Ok(None) };
        let mut models = self.alone(labeller, scheme);
        if let Some(record) = newest(&self.shelf(Part::Links))? {
            // A reader that learned this text would only repeat what it was told.
            let is_echo = |hash| project.model_learned(&record.id, hash);
            if self.reader.is_none() || !text_hash.map_or(Ok(false), is_echo)? {
                self.add_stored_links(&mut models, project, &record)?;
            }
        } else if let Some(record) = newest(&self.plain_shelf(Part::Links))? {
            let serves = models.reader.is_none() || models.labeller.sight == Sight::ClauseStates;
            models.linker = self.stored_linker(project, &record.id)?.filter(|_| serves);
        }
        Ok(Some(models))
    }

    /// A labeller, with no model that a project trained for links.
    pub fn alone(&self, labeller: Arc<Labeller>, scheme: &Scheme) -> Models {
        let suits = starter::serves(scheme) && labeller.sight != Sight::ReaderStates;
        let reader = self.reader.clone().filter(|_| suits);
        Models { labeller, linker: None, reader, tuned: None, ablation: None }
    }

    /// Gives `models` one that is on this library's shelf for links.
    pub fn add_stored_links(
        &self,
        models: &mut Models,
        project: &Project,
        record: &ModelRecord,
    ) -> Result<(), Error> {
        let load = || {
            let reader =
                Reader { id: record.id.clone(), weights: stored(project, &record.id)?.into() };
            Ok(Tuned { reader: Arc::new(reader), reviews: Card::of(record).reviews })
        };
        match self.reader {
            Some(_) => models.tuned = Some(load_once(&self.tuned, &record.id, load)?),
            None => models.linker = self.stored_linker(project, &record.id)?,
        }
        Ok(())
    }

    pub fn read(&self, sight: Sight, text: &str, clauses: &[Span]) -> Result<Reading, Error> {
        let parse = Parse::new(text, clauses);
        let reader = self.reader.as_deref().filter(|_| sight.needs_reader());
        let impression = self.impressions(&Vec::from_iter(reader), &parse)?.pop();
        self.reading(sight, parse, impression)
    }

    /// What the window has for a viewer's review. `None` where no model that they may use has
    /// anything to say yet.
    pub fn window_advisor(
        &self,
        project: &Project,
        viewer: &Viewer,
        text: &str,
        clauses: &[Span],
    ) -> Result<Option<Advisor>, Error> {
        let models =
            self.models(Some(project), &project.scheme()?, viewer, Some(text_hash(text)))?;
        let models = models.filter(|models| !models.labeller.is_silent);
        models.map(|models| self.advisor(models, text, clauses)).transpose()
    }

    /// Reads a review with the given models.
    pub fn advisor(&self, models: Models, text: &str, clauses: &[Span]) -> Result<Advisor, Error> {
        let (sight, parse) = (models.labeller.sight, Parse::new(text, clauses));
        let starter =
            self.reader.as_deref().filter(|_| sight.needs_reader() || models.reader.is_some());
        let tuned = models.tuned.as_ref().map(|tuned| &*tuned.reader);
        let readers: Vec<_> = starter.into_iter().chain(tuned).collect();
        let mut impressions = self.impressions(&readers, &parse)?.into_iter();
        let (starter, tuned) = (starter.and_then(|_| impressions.next()), impressions.next());
        let reading = self.reading(sight, parse, starter.clone())?;
        Advisor::new(models, reading, starter, tuned)
    }

    fn impressions(
        &self,
        readers: &[&Reader],
        parse: &Parse,
    ) -> Result<Vec<Arc<Impression>>, Error> {
        let Some(encoder) = self.encoder.as_ref().filter(|_| !readers.is_empty()) else {
            return Ok(Vec::new());
        };
        Ok(encoder.read(readers, parse.passage())?.into_iter().map(Arc::new).collect())
    }

    fn reading(
        &self,
        sight: Sight,
        parse: Parse,
        impression: Option<Arc<Impression>>,
    ) -> Result<Reading, Error> {
        match (sight, &self.encoder, impression) {
            (Sight::Nothing, ..) => Ok(Reading::new(parse, None)),
            (Sight::ClauseStates, Some(encoder), _) => {
                let keys: Vec<_> = parse.texts.iter().map(|text| text_hash(text)).collect();
                let embed = |missing: &[usize]| {
                    encoder.embed(
                        &missing.iter().map(|&index| &*parse.texts[index]).collect::<Vec<_>>(),
                    )
                };
                let states = self.states.get_or_compute(&keys, embed)?;
                Ok(Reading::new(parse, Some(&states)))
            }
            (_, _, Some(impression)) => {
                Ok(Reading::impressed(parse, impression, sight.is_guided()))
            }
            _ => Err(Error::new(Code::Model, "this model needs another encoder; train it again")),
        }
    }

    pub fn stored_labeller(&self, project: &Project, id: &str) -> Result<Arc<Labeller>, Error> {
        load_once(&self.labellers, id, || {
            Labeller::from_weights(id.to_owned(), &stored(project, id)?)
        })
    }

    fn stored_linker(&self, project: &Project, id: &str) -> Result<Option<Arc<Linker>>, Error> {
        let Some(encoder) = &self.encoder else { return Ok(None) };
        load_once(&self.linkers, id, || {
            Linker::from_weights(id.to_owned(), &**encoder, &stored(project, id)?)
        })
        .map(Some)
    }

    /// The starter for this encoder, else the one that needs none.
    pub fn starter_labeller(&self, scheme: &Scheme) -> Result<Option<Arc<Labeller>>, Error> {
        let (name, weights) = match starter_for(self.encoder.as_deref()) {
            Some(starter) => ("starter", starter.labels),
            None => ("starter-light", starter::HAND_BUILT),
        };
        let load = || Labeller::from_weights(model_id(name, weights), weights);
        starter::serves(scheme).then(|| load_once(&self.labellers, name, load)).transpose()
    }
}

/// Names a model by its weights, so that the log says exactly which one made a suggestion.
pub(super) fn model_id(name: &str, weights: &[u8]) -> String {
    format!("{name}-{}", &digest_bytes(weights)[..10])
}

fn starter_for(encoder: Option<&dyn Encoder>) -> Option<&'static Starter> {
    let fingerprint = encoder?.fingerprint();
    STARTERS.iter().find(|starter| starter.fingerprint == fingerprint)
}

fn shelf(part: Part, fingerprint: Option<&str>) -> String {
    let part = match part {
        Part::Labels => "labels",
        Part::Links => "links",
    };
    format!("{part}:{}", fingerprint.unwrap_or("hand-built"))
}

/// A copy of Clausa that reads only a labeller's first layout must not find the second on its shelf.
fn second_layout(shelf: &str) -> String {
    format!("{shelf}:2")
}

pub(super) fn stored(project: &Project, id: &str) -> Result<Vec<u8>, Error> {
    let gone = || {
        Error::new(Code::Model, "a newer model replaced this one while it was loading; try again")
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
