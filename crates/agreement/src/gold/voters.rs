//! What a whole corpus says about how to count a vote.

use clausa_corpus::{Review, Scheme};

use super::ballot::Cast;
use super::dawid_skene::DawidSkene;
use crate::ratings::LabelSet;
use crate::{Method, Votes};

/// How much each annotator's vote counts. The default has learned nothing, and counts by majority.
#[derive(Clone, Debug, Default)]
pub struct Voters {
    pub(super) method: Method,
    /// The labels at the time of fitting, which `counts` and `model` go by.
    labels: Vec<String>,
    counts: Vec<usize>,
    model: Option<DawidSkene>,
}

impl Voters {
    /// Learns from each annotator's last finished round. Gold plays no part.
    pub fn fit<'a>(
        scheme: &Scheme,
        reviews: impl IntoIterator<Item = &'a Review>,
        method: Method,
    ) -> Self {
        let votes: Vec<_> = reviews.into_iter().filter_map(|r| Votes::new(scheme, r)).collect();
        Self::from_votes(scheme, &Vec::from_iter(&votes), method)
    }

    /// The votes must have been read under this scheme.
    pub fn from_votes(scheme: &Scheme, votes: &[&Votes], method: Method) -> Self {
        let mut given = vec![0; scheme.labels.len()];
        for (_, labels) in votes.iter().flat_map(|votes| &votes.rounds) {
            labels.iter().flatten().for_each(|&place| given[place as usize] += 1);
        }
        let is_offered = |place: usize| {
            let label = &scheme.labels[place];
            !label.retired && label.merged_into.is_none()
        };
        let places: Vec<_> = (0..given.len()).filter(|&p| given[p] > 0 || is_offered(p)).collect();
        let has_model = method == Method::DawidSkene && places.len() > 1;
        Self {
            method,
            labels: places.iter().map(|&place| scheme.labels[place].id.clone()).collect(),
            counts: places.iter().map(|&place| given[place]).collect(),
            model: has_model.then(|| DawidSkene::fit(votes, &places)),
        }
    }

    pub fn method(&self) -> Method {
        self.method
    }

    /// Each label's number at the time of fitting, if it existed then.
    pub(super) fn fitted(&self, labels: &LabelSet) -> Vec<Option<usize>> {
        labels.ids.iter().map(|id| self.labels.iter().position(|known| known == id)).collect()
    }

    /// How many votes went to other labels.
    pub(super) fn rarity(&self, fitted: Option<usize>) -> usize {
        self.counts.iter().sum::<usize>() - fitted.map_or(0, |label| self.counts[label])
    }

    /// How much an annotator's links count.
    pub(super) fn weight(&self, annotator: &str) -> f64 {
        self.model.as_ref().map_or(1.0, |model| model.accuracy(model.annotator(annotator)))
    }

    /// One a label. They are shares of the votes for a majority, and where a vote is for a label
    /// that is newer than the model.
    pub(super) fn probabilities(&self, casts: &[Cast], fitted: &[Option<usize>]) -> Vec<f64> {
        self.posterior(casts, fitted).unwrap_or_else(|| {
            let mut heads = vec![0.0; fitted.len()];
            casts.iter().for_each(|cast| heads[cast.label] += 1.0);
            heads.into_iter().map(|heads| heads / casts.len().max(1) as f64).collect()
        })
    }

    fn posterior(&self, casts: &[Cast], fitted: &[Option<usize>]) -> Option<Vec<f64>> {
        let model = self.model.as_ref()?;
        let vote = |cast: &Cast| Some((model.annotator(cast.annotator), fitted[cast.label]?));
        let mut votes = casts.iter().map(vote).collect::<Option<Vec<_>>>()?;
        votes.sort_unstable();
        let posterior = model.posterior(&votes);
        Some(fitted.iter().map(|label| label.map_or(0.0, |label| posterior[label])).collect())
    }
}
