//! The cheap models, which train together: the LSPI policy and the link ranker.

use std::collections::BTreeMap;

use clausa_corpus::Scheme;
use clausa_lspi::{Policy, Settings};
use clausa_ranker::Ranker;
use clausa_store::Windows;
use serde::{Deserialize, Serialize};

use super::curriculum::Sample;
use crate::{Code, Error, Job};

pub(crate) struct Labeller {
    pub id: String,
    pub policy: Policy,
    pub ranker: Ranker,
    pub sight: Sight,
    /// It has yet to beat the commonest label, so the window shows nothing of it.
    pub is_silent: bool,
    /// How often each link type was seen.
    link_types: BTreeMap<String, u32>,
}

/// What a labeller reads besides hand-built features. The order of the variants is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Sight {
    Nothing,
    /// The encoder's states of each clause on its own.
    ClauseStates,
    /// The starter reader's states.
    ReaderStates,
    /// Those, and its guesses at the hotel scheme's labels.
    ReaderGuesses,
}

impl Sight {
    pub fn needs_reader(self) -> bool {
        matches!(self, Self::ReaderStates | Self::ReaderGuesses)
    }

    /// Whether the policy starts from a reader's labels.
    pub fn is_guided(self) -> bool {
        self == Self::ReaderGuesses
    }
}

/// Postcard writes the variant's number first, so a later layout is a later variant.
#[derive(Serialize, Deserialize)]
enum Stored {
    V1 {
        policy: Vec<u8>,
        ranker: Ranker,
        encoder: Option<String>,
        link_types: BTreeMap<String, u32>,
    },
    V2 {
        policy: Vec<u8>,
        ranker: Ranker,
        sight: Sight,
        is_silent: bool,
        link_types: BTreeMap<String, u32>,
    },
}

/// How a labeller is to be trained.
#[derive(Clone, Copy)]
pub(crate) struct Recipe<'a> {
    pub scheme: &'a Scheme,
    /// How the samples were read.
    pub sight: Sight,
    /// Where the samples say little, the weights stay near this one's.
    pub prior: Option<&'a Labeller>,
    pub windows: Option<Windows>,
    /// How much of a real review each sample counts for with the ranker.
    pub trust: f32,
    /// What the fitted temperature is multiplied by, for samples that are easier than real reviews.
    pub softening: f32,
}

impl Recipe<'_> {
    /// The labeller, and its weights. Its id starts with `name`.
    pub fn train(
        self,
        name: &str,
        samples: &[Sample],
        job: &Job,
    ) -> Result<(Labeller, Vec<u8>), Error> {
        let Self { scheme, sight, prior, trust, .. } = self;
        let labels: Vec<_> = scheme.labels.iter().map(|label| label.id.clone()).collect();
        let for_policy = samples.iter().map(|sample| clausa_lspi::Example {
            features: &sample.reading.features,
            labels: sample.label_indices(scheme),
        });
        let for_policy: Vec<_> = for_policy.collect();
        let Windows { type_l, type_c } = windows_or_usual(self.windows);
        let usual = Settings::default();
        // A reader's guesses mask no rare label, and a larger reward for one only makes it overconfident.
        let balance = if sight.is_guided() { 0.0 } else { usual.balance };
        let policy = Policy::train(
            &labels,
            &for_policy,
            prior.map(|prior| &prior.policy),
            &Settings { type_l, type_c, balance, ..usual },
            &mut job.stage("Training LSPI"),
        )?;
        let for_ranker = samples.iter().map(Sample::for_ranker);
        let ranker = prior.map_or_else(Ranker::default, |prior| prior.ranker.clone());
        let mut link_types = prior.map(|prior| prior.link_types.clone()).unwrap_or_default();
        for link in samples.iter().flat_map(|sample| &sample.annotation.links) {
            *link_types.entry(link.kind.clone()).or_default() += 1;
        }
        let stored = Stored::V2 {
            policy: policy.softened(self.softening).to_bytes(),
            ranker: ranker.trained(scheme, &for_ranker.collect::<Vec<_>>(), trust),
            sight,
            is_silent: prior.is_none() && !beats_the_commonest(&policy, &for_policy)?,
            link_types,
        };
        let weights = postcard::to_stdvec(&stored).map_err(Error::internal)?;
        Ok((Labeller::from_weights(super::library::model_id(name, &weights), &weights)?, weights))
    }
}

pub(crate) fn windows_or_usual(windows: Option<Windows>) -> Windows {
    let Settings { type_l, type_c, .. } = Settings::default();
    windows.unwrap_or(Windows { type_l, type_c })
}

/// A sign test, at about 5%, of the policy against always saying the commonest label. A policy
/// judges each text that it learned by the weights that never saw it.
fn beats_the_commonest(policy: &Policy, examples: &[clausa_lspi::Example]) -> Result<bool, Error> {
    let mut counts = vec![0usize; policy.labels().len()];
    examples
        .iter()
        .flat_map(|example| &example.labels)
        .flatten()
        .for_each(|&label| counts[label] += 1);
    let commonest = (0..counts.len()).max_by_key(|&label| counts[label]);
    let (mut wins, mut losses) = (0.0, 0.0);
    for example in examples {
        let suggestions = policy.prepare(example.features)?.suggest(&[], None);
        for (suggestion, &right) in suggestions.iter().zip(&example.labels) {
            let (is_right, is_commonest) = (right == Some(suggestion.label), right == commonest);
            wins += f64::from(is_right && !is_commonest);
            losses += f64::from(is_commonest && !is_right);
        }
    }
    Ok(wins - losses > 1.65 * f64::sqrt(wins + losses))
}

impl Labeller {
    pub fn from_weights(id: String, weights: &[u8]) -> Result<Self, Error> {
        let stored = postcard::from_bytes(weights).map_err(|cause| {
            Error::new(
                Code::Model,
                format!("the model {id} can't be read ({cause}); train it again"),
            )
        })?;
        let (policy, ranker, sight, is_silent, link_types) = match stored {
            Stored::V1 { policy, ranker, encoder, link_types } => {
                let sight = encoder.map_or(Sight::Nothing, |_| Sight::ClauseStates);
                (policy, ranker, sight, false, link_types)
            }
            Stored::V2 { policy, ranker, sight, is_silent, link_types } => {
                (policy, ranker, sight, is_silent, link_types)
            }
        };
        Ok(Self { id, policy: Policy::from_bytes(&policy)?, ranker, sight, is_silent, link_types })
    }

    /// Each label's place among the policy's.
    pub fn indices(&self, labels: &[Option<String>]) -> Vec<Option<usize>> {
        let ids = self.policy.labels();
        labels.iter().map(|label| ids.iter().position(|id| Some(id) == label.as_ref())).collect()
    }

    /// The share of the links seen that had this type. Each type counts once more than it was seen.
    pub fn link_type_share(&self, id: &str) -> f32 {
        let total: u32 = self.link_types.values().map(|count| count + 1).sum();
        (self.link_types.get(id).unwrap_or(&0) + 1) as f32 / total.max(1) as f32
    }

    /// `None` where no link was ever seen.
    pub fn commonest_link_type(&self) -> Option<&str> {
        self.link_types.iter().max_by_key(|(_, count)| **count).map(|(id, _)| id.as_str())
    }
}
