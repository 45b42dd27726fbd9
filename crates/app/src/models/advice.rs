//! One review as one set of models sees it, and the suggestions that follow.

use std::sync::Arc;

use clausa_corpus::{Annotation, AnnotationKind, Argument, Link, Provenance, Scheme, Shown, Via};
use clausa_lspi::{Guesses, Prepared, Suggestion};

use super::labeller::Sight;
use super::library::Models;
use super::reading::{Reading, guesses};
use super::{Ablation, decoding};
use crate::neural::Impression;
use crate::{ClauseSuggestion, Error, Sureness};

/// The least confidence of a label that may be taken in bulk.
const CONFIDENT: f64 = 0.85;
/// The same with no reader's guesses to follow, where only the very surest are right nine times in ten.
const CONFIDENT_UNGUIDED: f64 = 0.95;
/// Below this, a label is unsure.
const LIKELY: f64 = 0.6;

/// Asking it for advice runs no network.
pub(crate) struct Advisor {
    pub(super) models: Models,
    pub(super) reading: Reading,
    /// The readers' impressions that have a say on links.
    pub(super) opinions: Vec<Arc<Impression>>,
    /// The tuned reader's labels, and their share of the first look.
    pub(super) second: Option<(Guesses, f32)>,
    prepared: Prepared,
}

pub(crate) struct Advice {
    pub clauses: Vec<ClauseSuggestion>,
    /// The shortlisted (source, target) pairs that DPGNN has yet to score, the most urgent first.
    pub unscored: Vec<(usize, usize)>,
}

impl Advisor {
    /// `starter` and `tuned` are the two readers' impressions.
    pub(super) fn new(
        models: Models,
        reading: Reading,
        starter: Option<Arc<Impression>>,
        tuned: Option<Arc<Impression>>,
    ) -> Result<Self, Error> {
        let second =
            tuned.as_deref().map(guesses).zip(models.tuned.as_ref().map(|tuned| tuned.say()));
        let shared = second.as_ref().map(|(guesses, say)| (guesses, *say));
        let prepared = models.labeller.policy.prepare_with(&reading.features, shared)?;
        let opinions = starter.filter(|_| models.reader.is_some()).into_iter().chain(tuned);
        let opinions = opinions.filter(|opinion| !opinion.link_types.is_empty()).collect();
        Ok(Self { models, reading, opinions, second, prepared })
    }

    /// `current` is the round so far, and `last_round` the labels of the one before it.
    pub fn advise(
        &self,
        scheme: &Scheme,
        current: Argument<'_>,
        last_round: Option<&[Option<String>]>,
    ) -> Advice {
        let suggested = self.labels(scheme, current.labels, last_round);
        // Links are proposed for the labels that stand, and the suggested ones elsewhere.
        let labels = current.labels.iter().zip(&suggested);
        let labels: Vec<_> =
            labels.map(|(own, (shown, _))| own.clone().or(Some(shown.value.clone()))).collect();
        let mut links = current.links.to_vec();
        let mut advice = Advice { clauses: Vec::new(), unscored: Vec::new() };
        for (source, (label, runner_up)) in suggested.into_iter().enumerate() {
            let argument = Argument { clauses: current.clauses, labels: &labels, links: &links };
            let (shortlist, link_proposed) =
                self.links(scheme, argument, source, &mut advice.unscored);
            // Later proposals must not close a cycle with this one.
            if link_proposed && current.link_from(source).is_none() {
                links.push(shortlist[0].0.clone());
            }
            advice.clauses.push(ClauseSuggestion {
                clause: current.clauses[source],
                sureness: sureness(label.confidence, self.models.labeller.sight),
                label,
                runner_up,
                links: shortlist.into_iter().map(|(_, shown)| shown).collect(),
                link_proposed,
            });
        }
        advice.unscored.sort_by_key(|&(source, _)| current.link_from(source).is_some());
        advice
    }

    /// Runs DPGNN, where it reads pairs on their own, so that later advice has its verdict on these.
    pub fn score(&self, pairs: &[(usize, usize)]) -> Result<(), Error> {
        self.models
            .linker
            .as_ref()
            .map_or(Ok(()), |linker| linker.score(&self.reading.parse, pairs))
    }

    /// Advice with DPGNN's verdict on every pair.
    pub fn advise_fully(
        &self,
        scheme: &Scheme,
        labels: &[Option<String>],
        links: &[Link],
    ) -> Result<Vec<ClauseSuggestion>, Error> {
        let current = Argument { clauses: &self.reading.parse.clauses, labels, links };
        let mut advice = self.advise(scheme, current, None);
        // A verdict can change a proposal, and so which later targets would make a cycle.
        for _ in 0..=labels.len() {
            if advice.unscored.is_empty() {
                break;
            }
            self.score(&advice.unscored)?;
            advice = self.advise(scheme, current, None);
        }
        Ok(advice.clauses)
    }

    /// The advice on a review that nobody has touched.
    pub fn first_advice(&self, scheme: &Scheme) -> Result<Vec<ClauseSuggestion>, Error> {
        self.advise_fully(scheme, &vec![None; self.reading.parse.clauses.len()], &[])
    }

    /// The models' own reading of the whole review.
    pub fn predict(&self, scheme: &Scheme) -> Result<Annotation, Error> {
        Ok(self.prediction(&self.first_advice(scheme)?))
    }

    /// What comes of taking all of [`Advisor::first_advice`].
    pub fn prediction(&self, advice: &[ClauseSuggestion]) -> Annotation {
        let clauses = &self.reading.parse.clauses;
        let mut prediction = Annotation::new(&self.models.labeller.id, Vec::new(), Vec::new());
        prediction.kind = AnnotationKind::Prediction;
        for (source, advice) in advice.iter().enumerate() {
            if let Some(link) = advice.links.first().filter(|_| advice.link_proposed)
                && let Some(target) = clauses.iter().position(|&clause| Some(clause) == link.target)
            {
                prediction.links.push(Link { source, target, kind: link.value.clone() });
            }
            prediction.labels.push(Some(advice.label.value.clone()));
            prediction.provenance.push(Some(Provenance {
                via: Via::Predicted,
                shown: Some(advice.label.clone()),
                active_ms: 0,
            }));
        }
        prediction
    }

    /// For each clause, the probability of each of the policy's labels. A clause's own entries
    /// have no part in its own.
    pub(super) fn chances(
        &self,
        scheme: &Scheme,
        current: &[Option<String>],
        last_round: Option<&[Option<String>]>,
    ) -> Vec<Vec<f32>> {
        let (labeller, ids) = (&self.models.labeller, self.models.labeller.policy.labels());
        let last_round = last_round.map(|labels| labeller.indices(labels));
        let suggestions = self.prepared.suggest(&labeller.indices(current), last_round.as_deref());
        let mut chances: Vec<_> =
            suggestions.into_iter().map(|Suggestion { probabilities, .. }| probabilities).collect();
        let own = self
            .second
            .as_ref()
            .map(|second| second.0.clone())
            .or_else(|| self.opinions.first().map(|first| guesses(first)));
        if let Some(own) = own.filter(|_| self.models.ablation == Some(Ablation::Lspi)) {
            let chance = |row: &[f32], id| {
                own.labels.iter().position(|label| label == id).map_or(0.0, |at| row[at])
            };
            chances = own
                .chances
                .iter()
                .map(|row| ids.iter().map(|id| chance(row, id)).collect())
                .collect();
        }
        // A model from before two labels were merged still tells them apart.
        for (from, id) in ids.iter().enumerate() {
            if let Some(into) =
                ids.iter().position(|into| into != id && into == scheme.current_label(id))
            {
                chances.iter_mut().for_each(|row| row[into] += std::mem::take(&mut row[from]));
            }
        }
        chances
    }

    /// Each clause's label, and its runner-up.
    fn labels(
        &self,
        scheme: &Scheme,
        current: &[Option<String>],
        last_round: Option<&[Option<String>]>,
    ) -> Vec<(Shown, Option<Shown>)> {
        let (labeller, ids) = (&self.models.labeller, self.models.labeller.policy.labels());
        let mut chances = self.chances(scheme, current, last_round);
        let choices = decoding::choose(scheme, ids, &mut chances, &labeller.indices(current));
        let choice = |(chances, (label, runner_up)): (&Vec<f32>, (usize, Option<usize>))| {
            let shown = |label: usize| Shown {
                value: ids[label].clone(),
                target: None,
                confidence: rounded(chances[label]),
                model: labeller.id.clone(),
            };
            (shown(label), runner_up.map(shown))
        };
        chances.iter().zip(choices).map(choice).collect()
    }
}

fn sureness(confidence: f64, sight: Sight) -> Sureness {
    if confidence >= if sight.is_guided() { CONFIDENT } else { CONFIDENT_UNGUIDED } {
        Sureness::Confident
    } else if confidence >= LIKELY {
        Sureness::Likely
    } else {
        Sureness::Unsure
    }
}

/// More digits would only pad the log.
pub(super) fn rounded(probability: f32) -> f64 {
    (f64::from(probability) * 1e4).round() / 1e4
}
