//! The cheap models, which train together: the LSPI policy and the link ranker.

use std::collections::BTreeMap;

use clausa_corpus::Scheme;
use clausa_lspi::Policy;
use clausa_ranker::Ranker;
use serde::{Deserialize, Serialize};

use super::curriculum::Sample;
use crate::{Code, Error, Job};

pub(crate) struct Labeller {
    pub id: String,
    pub policy: Policy,
    pub ranker: Ranker,
    /// The fingerprint of the encoder whose states it reads, if it reads any.
    pub encoder: Option<String>,
    /// How often each link type was seen.
    link_types: BTreeMap<String, u32>,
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
}

impl Labeller {
    /// Returns the weights. Where the samples say little, they stay near `prior`. `trust` is how much
    /// of a real review each counts for with the ranker.
    pub fn train(
        scheme: &Scheme,
        samples: &[Sample],
        encoder: Option<&str>,
        prior: Option<&Labeller>,
        trust: f32,
        job: &Job,
    ) -> Result<Vec<u8>, Error> {
        let labels: Vec<_> = scheme.labels.iter().map(|label| label.id.clone()).collect();
        let for_policy = samples.iter().map(|sample| clausa_lspi::Example {
            features: &sample.reading.features,
            labels: sample.label_indices(scheme),
        });
        let policy = Policy::train(
            &labels,
            &for_policy.collect::<Vec<_>>(),
            prior.map(|prior| &prior.policy),
            &clausa_lspi::Settings::default(),
            &mut job.stage("Training LSPI"),
        )?;
        let for_ranker = samples.iter().map(|sample| clausa_ranker::Example {
            layout: &sample.reading.layout,
            argument: sample.argument(),
        });
        let ranker = prior.map_or_else(Ranker::default, |prior| prior.ranker.clone());
        let mut link_types = prior.map(|prior| prior.link_types.clone()).unwrap_or_default();
        for link in samples.iter().flat_map(|sample| &sample.annotation.links) {
            *link_types.entry(link.kind.clone()).or_default() += 1;
        }
        let stored = Stored::V1 {
            policy: policy.to_bytes(),
            ranker: ranker.trained(scheme, &for_ranker.collect::<Vec<_>>(), trust),
            encoder: encoder.map(str::to_owned),
            link_types,
        };
        postcard::to_stdvec(&stored).map_err(Error::internal)
    }

    pub fn from_weights(id: String, weights: &[u8]) -> Result<Self, Error> {
        let Stored::V1 { policy, ranker, encoder, link_types } = postcard::from_bytes(weights)
            .map_err(|cause| {
                Error::new(
                    Code::Model,
                    format!("the model {id} can't be read ({cause}); train it again"),
                )
            })?;
        Ok(Self { id, policy: Policy::from_bytes(&policy)?, ranker, encoder, link_types })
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
