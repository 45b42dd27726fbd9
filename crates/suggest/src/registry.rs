//! Chooses the models for a review, and keeps the ones in use loaded.

use std::sync::Arc;

use clausa_corpus::{Code, Error, Scheme, Span, text_hash};
use clausa_encoder::{CatalogEntry, Encoder, ReaderWeights};
use clausa_store::{ModelRecord, Project, Viewer};
use quick_cache::sync::Cache;

use crate::analysis::{Analyser, FeatureSource};
use crate::decode::advisor::Advisor;
use crate::model::card::{ModelCard, ModelKey, ModelRole};
use crate::model::labeller::Labeller;
use crate::model::linker::Linker;
use crate::model::set::{ModelSet, NeuralModel, TunedReader};
use crate::model::{model_id, starter_knows};

/// The starter for an encoder that is not in the catalog, and for none.
const HAND_BUILT_STARTER: &[u8] =
    include_bytes!("../../../assets/models/starter/hand-built/labels.bin");

/// The models that go with one encoder, or with none.
pub struct ModelRegistry {
    pub analyser: Analyser,
    starter: Option<&'static CatalogEntry>,
    labellers: Cache<String, Arc<Labeller>>,
    linkers: Cache<String, Arc<Linker>>,
    tuned: Cache<String, Arc<TunedReader>>,
}

impl ModelRegistry {
    pub fn new(encoder: Option<Arc<dyn Encoder>>) -> Self {
        let starter =
            encoder.as_ref().and_then(|own| CatalogEntry::with_fingerprint(own.fingerprint()));
        let reader = starter.map(|starter| ReaderWeights {
            id: model_id("starter-reader", starter.starter_reader),
            bytes: starter.starter_reader.into(),
        });
        Self {
            analyser: Analyser::new(encoder, reader),
            starter,
            labellers: Cache::new(6),
            linkers: Cache::new(4),
            tuned: Cache::new(4),
        }
    }

    /// The key under which a project keeps the models that this registry trains.
    pub fn key(&self, role: ModelRole) -> ModelKey<'_> {
        let Analyser { encoder, reader, .. } = &self.analyser;
        let encoder = encoder.as_ref().map(|encoder| encoder.fingerprint());
        ModelKey { role, encoder, reader: reader.as_ref().map(|reader| &*reader.id) }
    }

    /// The card of the newest model that was trained for this role over this encoder.
    pub fn newest_card(
        &self,
        project: &Project,
        role: ModelRole,
    ) -> Result<Option<ModelCard>, Error> {
        let newest = project.newest_model(&self.key(role).to_string(), &Viewer::Lead, None)?;
        Ok(newest.as_ref().map(ModelCard::of))
    }

    /// The newest model that `viewer` may use on the text with this hash.
    pub(crate) fn newest(
        &self,
        project: &Project,
        role: ModelRole,
        viewer: &Viewer,
        text_hash: Option<u64>,
    ) -> Result<Option<ModelRecord>, Error> {
        let newest = |key: ModelKey| project.newest_model(&key.to_string(), viewer, text_hash);
        Ok(match newest(self.key(role))? {
            // A labeller of hand-built features works beside any encoder.
            None if role == ModelRole::Policy => {
                newest(ModelKey { role, encoder: None, reader: None })?
            }
            found => found,
        })
    }

    /// The newest models that `viewer` may use on the text with this hash, else the starters.
    /// `None` where no model knows the scheme.
    pub fn select(
        &self,
        project: Option<&Project>,
        scheme: &Scheme,
        viewer: &Viewer,
        text_hash: Option<u64>,
    ) -> Result<Option<ModelSet>, Error> {
        let Some(project) = project else {
            return Ok(self
                .starter_labeller(scheme)?
                .map(|labeller| self.untuned(labeller, scheme)));
        };
        let labeller = match self.newest(project, ModelRole::Policy, viewer, text_hash)? {
            Some(record) => Some(self.stored_labeller(project, &record.id)?),
            None => self.starter_labeller(scheme)?,
        };
        let Some(labeller) = labeller else { return Ok(None) };
        let mut models = self.untuned(labeller, scheme);
        if let Some(record) = self.newest(project, ModelRole::Neural, viewer, text_hash)? {
            // A reader that learned this text would only repeat its training labels.
            let has_learned = |hash| project.model_learned(&record.id, hash);
            if self.analyser.reader.is_none() || !text_hash.map_or(Ok(false), has_learned)? {
                models.neural = self.stored_neural(project, &record, &models.neural)?;
            }
        }
        Ok(Some(models))
    }

    /// What the window has for a viewer's review. `None` where no model that they may use has
    /// anything to suggest yet.
    pub fn window_advisor(
        &self,
        project: &Project,
        viewer: &Viewer,
        text: &str,
        clauses: &[Span],
    ) -> Result<Option<Advisor>, Error> {
        let models =
            self.select(Some(project), &project.scheme()?, viewer, Some(text_hash(text)))?;
        let models = models.filter(|models| !models.labeller.is_silent);
        models.map(|models| Advisor::new(&self.analyser, models, text, clauses)).transpose()
    }

    /// A labeller with the starter reader, where that suits, and no neural model of the project's.
    pub(crate) fn untuned(&self, labeller: Arc<Labeller>, scheme: &Scheme) -> ModelSet {
        let suits = starter_knows(scheme) && labeller.feature_source != FeatureSource::ReaderStates;
        let reader = self.analyser.reader.clone().filter(|_| suits);
        ModelSet {
            labeller,
            neural: reader.map_or(NeuralModel::None, NeuralModel::Starter),
            ablation: None,
        }
    }

    /// The starter for this encoder, else the one that needs none.
    pub(crate) fn starter_labeller(&self, scheme: &Scheme) -> Result<Option<Arc<Labeller>>, Error> {
        let (name, weights) = match self.starter {
            Some(starter) => ("starter", starter.starter_labeller),
            None => ("starter-light", HAND_BUILT_STARTER),
        };
        let load = || Labeller::from_weights(model_id(name, weights), weights).map(Arc::new);
        starter_knows(scheme).then(|| self.labellers.get_or_insert_with(name, load)).transpose()
    }

    pub(crate) fn stored_labeller(
        &self,
        project: &Project,
        id: &str,
    ) -> Result<Arc<Labeller>, Error> {
        let load = || Labeller::from_weights(id.into(), &stored(project, id)?).map(Arc::new);
        self.labellers.get_or_insert_with(id, load)
    }

    /// Loads a neural model of the project's, to take the place of `untuned`.
    pub(crate) fn stored_neural(
        &self,
        project: &Project,
        record: &ModelRecord,
        untuned: &NeuralModel,
    ) -> Result<NeuralModel, Error> {
        let id = &record.id;
        Ok(match (&self.analyser.encoder, &self.analyser.reader) {
            (None, _) => NeuralModel::None,
            (Some(encoder), None) => {
                let load = || Linker::load(id.clone(), &**encoder, &stored(project, id)?);
                NeuralModel::Pairs(self.linkers.get_or_insert_with(id, load)?)
            }
            (Some(_), Some(_)) => untuned.with_tuned(self.tuned.get_or_insert_with(id, || {
                let weights = ReaderWeights { id: id.clone(), bytes: stored(project, id)?.into() };
                let reviews = ModelCard::of(record).reviews;
                Ok::<_, Error>(Arc::new(TunedReader { weights, reviews }))
            })?),
        })
    }
}

pub(crate) fn stored(project: &Project, id: &str) -> Result<Vec<u8>, Error> {
    let replaced = "a newer model replaced this one while it was loading; try again";
    project.model_weights(id)?.ok_or_else(|| Error::new(Code::Model, replaced))
}
