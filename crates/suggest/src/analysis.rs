//! Parses and encodes a review, once for all the models.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use clausa_corpus::{Code, Error, Span, TextIndex, digest, text_hash};
use clausa_encoder::{Component, Encoder, Pair, Passage, ReaderOutput, ReaderWeights};
use clausa_lspi::Features;
use clausa_ranker::Layout;
use parking_lot::Mutex;
use quick_cache::sync::Cache;
use serde::{Deserialize, Serialize};

use crate::cache::get_or_compute;
use crate::guesses;
use crate::starters::{Blend, CURRENT};

/// What a labeller reads besides hand-built features. The order of the variants is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FeatureSource {
    HandBuilt,
    /// The encoder's states of each clause on its own.
    ClauseStates,
    /// The starter reader's states.
    ReaderStates,
    /// Those, and its guesses at the hotel scheme's labels.
    ReaderGuesses,
}

impl FeatureSource {
    pub fn needs_reader(self) -> bool {
        matches!(self, Self::ReaderStates | Self::ReaderGuesses)
    }

    /// Whether the policy starts from a reader's labels.
    pub fn is_guided(self) -> bool {
        self == Self::ReaderGuesses
    }
}

/// An encoder, or none, with its starter reader if it has one.
pub struct Analyser {
    pub encoder: Option<Arc<dyn Encoder>>,
    pub reader: Option<Arc<ReaderWeights>>,
    pub(crate) blend: Blend,
    clause_states: Cache<u64, Vec<f32>>,
    /// What some training still holds, by a digest of what was analysed. In the window, the reader's
    /// waits with its samples while the policy's runs.
    in_training: Mutex<HashMap<String, Weak<Analysis>>>,
}

/// All that the models need to know of one way of cutting a review.
pub struct Analysis {
    pub text_hash: u64,
    pub text: String,
    pub clauses: Vec<Span>,
    pub components: Vec<Component>,
    pub features: Features,
    pub layout: Layout,
    /// The starter reader's, where the features were made from it.
    pub reader_output: Option<Arc<ReaderOutput>>,
}

impl Analyser {
    pub fn new(encoder: Option<Arc<dyn Encoder>>, reader: Option<ReaderWeights>) -> Self {
        let (reader, blend) = (reader.map(Arc::new), CURRENT.blend);
        Self {
            encoder,
            reader,
            blend,
            clause_states: Cache::new(60_000),
            in_training: Mutex::default(),
        }
    }

    /// The richest features that there are, for a corpus that the starter suits or for another.
    pub fn best_source(&self, suits_starter: bool) -> FeatureSource {
        match (&self.reader, &self.encoder) {
            (Some(_), _) if suits_starter => FeatureSource::ReaderGuesses,
            (Some(_), _) => FeatureSource::ReaderStates,
            (None, Some(_)) => FeatureSource::ClauseStates,
            (None, None) => FeatureSource::HandBuilt,
        }
    }

    pub fn analyse(
        &self,
        source: FeatureSource,
        text: &str,
        clauses: &[Span],
    ) -> Result<Analysis, Error> {
        let reader = self.reader.as_deref().filter(|_| source.needs_reader());
        Ok(self.analyse_with(&Vec::from_iter(reader), source, text, clauses)?.0)
    }

    /// For training, which holds thousands. So they are shared, and of the reader's output they
    /// keep only the labels and the fields.
    pub(crate) fn analyse_sample(
        &self,
        source: FeatureSource,
        text: &str,
        clauses: &[Span],
    ) -> Result<Arc<Analysis>, Error> {
        let key = digest(&[text, &format!("{source:?}{clauses:?}")]);
        if let Some(held) = self.in_training.lock().get(&key).and_then(Weak::upgrade) {
            return Ok(held);
        }
        let mut analysis = self.analyse(source, text, clauses)?;
        if let Some(output) = analysis.reader_output.as_mut().map(Arc::make_mut) {
            (output.states, output.targets) = Default::default();
        }
        let (analysis, mut all) = (Arc::new(analysis), self.in_training.lock());
        // The other training may have been quicker.
        let held = all.get(&key).and_then(Weak::upgrade).unwrap_or(analysis);
        all.insert(key, Arc::downgrade(&held));
        Ok(held)
    }

    /// Forgets the samples that no training holds. What is left of each is small, but lies among
    /// what was freed, and keeps that from going back to the system.
    pub fn forget_samples(&self) {
        self.in_training.lock().retain(|_, held| held.strong_count() > 0);
    }

    /// Also gives each reader's output. Where `source` needs the starter reader, that comes first.
    pub(crate) fn analyse_with(
        &self,
        readers: &[&ReaderWeights],
        source: FeatureSource,
        text: &str,
        clauses: &[Span],
    ) -> Result<(Analysis, Vec<Arc<ReaderOutput>>), Error> {
        let index = TextIndex::new(text);
        let texts: Vec<_> = clauses.iter().map(|&clause| index.slice(clause)).collect();
        let parses: Vec<_> = texts.iter().map(|text| clausa_syntax::parse(text)).collect();
        let components: Vec<_> =
            texts.iter().zip(&parses).map(|(text, words)| Component::new(text, words)).collect();
        let mut outputs = Vec::new();
        if let Some(encoder) = self.encoder.as_ref().filter(|_| !readers.is_empty()) {
            let passage = Passage { text, clauses, components: &components };
            outputs.extend(encoder.read(readers, passage)?.into_iter().map(Arc::new));
        }
        let reader_output = outputs.first().filter(|_| source.needs_reader()).cloned();
        let states = match (source, &self.encoder, &reader_output) {
            (FeatureSource::HandBuilt, ..) => None,
            (FeatureSource::ClauseStates, Some(encoder), _) => {
                let keys: Vec<_> = texts.iter().map(|text| text_hash(text)).collect();
                Some(get_or_compute(&self.clause_states, &keys, |missing| {
                    encoder.embed(&missing.iter().map(|&at| texts[at]).collect::<Vec<_>>())
                })?)
            }
            (_, _, Some(output)) => Some(output.states.clone()),
            _ => {
                return Err(Error::new(
                    Code::Model,
                    "this model needs another encoder; train it again",
                ));
            }
        };
        let (parses, states) = (&parses, states.as_deref());
        let mut features =
            Features::new(&clausa_lspi::FeatureInput { text, clauses, parses, states });
        if let Some(output) = reader_output.as_ref().filter(|_| source.is_guided()) {
            features = features.with_guesses(guesses::of_starter(output, self.blend));
        }
        let analysis = Analysis {
            text_hash: text_hash(text),
            text: text.to_owned(),
            clauses: clauses.to_vec(),
            components,
            layout: Layout::new(text, clauses, features.states()),
            features,
            reader_output,
        };
        Ok((analysis, outputs))
    }
}

impl Analysis {
    pub fn passage(&self) -> Passage<'_> {
        Passage { text: &self.text, clauses: &self.clauses, components: &self.components }
    }

    pub fn pair(&self, (source, target): (usize, usize)) -> Pair<'_> {
        Pair { source: &self.components[source], target: &self.components[target] }
    }
}
