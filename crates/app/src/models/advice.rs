//! Turns the models' scores into suggestions that obey the scheme and what is already decided.

use std::sync::Arc;

use clausa_corpus::{Annotation, AnnotationKind, Argument, Link, Provenance, Scheme, Shown, Via};
use clausa_lspi::{Prepared, Suggestion};

use super::library::Models;
use super::linker::Verdict;
use super::reading::Reading;
use crate::{ClauseSuggestion, Error};

/// How many of a source's targets DPGNN scores.
const SHORTLIST: usize = 3;

/// The power to which DPGNN's belief in a link weighs against the ranker's. It sees neither
/// labels nor distance, so it has the smaller say.
const DPGNN_SAY: f32 = 0.5;

/// One review, read by one set of models. Asking it for advice runs no network.
pub(crate) struct Advisor {
    models: Models,
    reading: Arc<Reading>,
    prepared: Prepared,
}

pub(crate) struct Advice {
    pub clauses: Vec<ClauseSuggestion>,
    /// The shortlisted (source, target) pairs that DPGNN has yet to score, the most urgent first.
    pub unscored: Vec<(usize, usize)>,
}

impl Advisor {
    pub fn new(models: Models, reading: Arc<Reading>) -> Result<Self, Error> {
        let prepared = models.labeller.policy.prepare(&reading.features)?;
        Ok(Self { models, reading, prepared })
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
            labels.map(|(own, shown)| own.clone().or(Some(shown.value.clone()))).collect();
        let mut links = current.links.to_vec();
        let mut advice = Advice { clauses: Vec::new(), unscored: Vec::new() };
        for (source, label) in suggested.into_iter().enumerate() {
            let argument = Argument { clauses: current.clauses, labels: &labels, links: &links };
            let (shortlist, link_proposed) =
                self.links(scheme, argument, source, &mut advice.unscored);
            // Later proposals must not close a cycle with this one.
            if link_proposed && current.link_from(source).is_none() {
                links.push(shortlist[0].0.clone());
            }
            let links = shortlist.into_iter().map(|(_, shown)| shown).collect();
            advice.clauses.push(ClauseSuggestion {
                clause: current.clauses[source],
                label,
                links,
                link_proposed,
            });
        }
        advice.unscored.sort_by_key(|&(source, _)| current.link_from(source).is_some());
        advice
    }

    /// Runs DPGNN, so that later advice has its verdict on these pairs.
    pub fn score(&self, pairs: &[(usize, usize)]) -> Result<(), Error> {
        self.models.linker.as_ref().map_or(Ok(()), |linker| linker.score(&self.reading, pairs))
    }

    /// Advice with DPGNN's verdict on every pair, given these labels and no links.
    pub fn advise_fully(
        &self,
        scheme: &Scheme,
        labels: &[Option<String>],
    ) -> Result<Vec<ClauseSuggestion>, Error> {
        let current = Argument { clauses: &self.reading.clauses, labels, links: &[] };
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

    /// The models' own reading of the whole review.
    pub fn predict(&self, scheme: &Scheme) -> Result<Annotation, Error> {
        let clauses = &self.reading.clauses;
        let mut prediction = Annotation::new(&self.models.labeller.id, Vec::new(), Vec::new());
        prediction.kind = AnnotationKind::Prediction;
        for (source, advice) in
            self.advise_fully(scheme, &vec![None; clauses.len()])?.into_iter().enumerate()
        {
            if let Some(link) = advice.links.into_iter().next().filter(|_| advice.link_proposed)
                && let Some(target) = clauses.iter().position(|&clause| Some(clause) == link.target)
            {
                prediction.links.push(Link { source, target, kind: link.value });
            }
            prediction.labels.push(Some(advice.label.value.clone()));
            prediction.provenance.push(Some(Provenance {
                via: Via::Predicted,
                shown: Some(advice.label),
                active_ms: 0,
            }));
        }
        Ok(prediction)
    }

    fn labels(
        &self,
        scheme: &Scheme,
        current: &[Option<String>],
        last_round: Option<&[Option<String>]>,
    ) -> Vec<Shown> {
        let ids = self.models.labeller.policy.labels();
        let indices = |labels: &[Option<String>]| -> Vec<_> {
            labels
                .iter()
                .map(|label| ids.iter().position(|id| Some(id) == label.as_ref()))
                .collect()
        };
        let current = indices(current);
        let mut suggestions = self.prepared.suggest(&current, last_round.map(indices).as_deref());
        // A model from before two labels were merged still tells them apart.
        let merged = ids
            .iter()
            .map(|id| ids.iter().position(|into| into != id && into == scheme.current_label(id)));
        for (from, into) in merged.enumerate().filter_map(|(from, into)| Some((from, into?))) {
            for Suggestion { label, probabilities } in &mut suggestions {
                probabilities[into] += std::mem::take(&mut probabilities[from]);
                *label = if probabilities[into] > probabilities[*label] { into } else { *label };
            }
        }
        let limits = ids.iter().map(|id| {
            scheme.label(id).filter(|label| !label.retired).map_or(Some(0), |label| label.at_most)
        });
        let chosen = within_limits(&suggestions, &current, limits.collect());
        let shown = |(suggestion, label): (&Suggestion, usize)| Shown {
            value: ids[label].clone(),
            target: None,
            confidence: rounded(suggestion.probabilities[label]),
            model: self.models.labeller.id.clone(),
        };
        suggestions.iter().zip(chosen).map(shown).collect()
    }

    /// A source's shortlist, the likeliest first, and whether its first link is proposed.
    fn links(
        &self,
        scheme: &Scheme,
        argument: Argument<'_>,
        source: usize,
        unscored: &mut Vec<(usize, usize)>,
    ) -> (Vec<(Link, Shown)>, bool) {
        let Models { labeller, linker } = &self.models;
        let Some(kind) = labeller.commonest_link_type() else { return (Vec::new(), false) };
        let kind_probability = labeller.link_type_share(kind);
        let mut ranking = labeller.ranker.rank(scheme, &self.reading.layout, argument, source);
        ranking.targets.truncate(SHORTLIST);
        let pairs = ranking.targets.iter().map(|&(target, _)| (source, target));
        let verdicts: Option<Vec<_>> = linker.as_ref().and_then(|linker| {
            pairs.clone().map(|pair| linker.verdict(labeller, &self.reading, pair)).collect()
        });
        let is_waiting = linker.is_some() && verdicts.is_none();
        if is_waiting {
            unscored.extend(pairs);
        }
        let model =
            linker.as_ref().filter(|_| !is_waiting).map_or(&labeller.id, |linker| &linker.id);
        let verdicts = verdicts
            .unwrap_or_else(|| vec![Verdict { linked: 1.0, kind, kind_probability }; SHORTLIST]);

        // DPGNN moves probability among the targets. Whether to link at all is the ranker's say.
        let weighed = ranking.targets.iter().zip(verdicts);
        let mut weighed: Vec<_> = weighed
            .map(|(&(target, p), verdict)| (target, p * verdict.linked.powf(DPGNN_SAY), verdict))
            .collect();
        weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mass: f32 = ranking.targets.iter().map(|target| target.1).sum();
        let scale =
            mass / weighed.iter().map(|target| target.1).sum::<f32>().max(f32::MIN_POSITIVE);
        let is_proposed = !is_waiting && mass > ranking.no_link;
        let shortlist = weighed.into_iter().map(|(target, weight, verdict)| {
            let shown = Shown {
                value: scheme.current_link_type(verdict.kind).to_owned(),
                target: Some(argument.clauses[target]),
                confidence: rounded(weight * scale * verdict.kind_probability),
                model: model.clone(),
            };
            (Link { source, target, kind: verdict.kind.to_owned() }, shown)
        });
        (shortlist.collect(), is_proposed)
    }
}

/// Each clause's best label, such that no label is used more often than its limit allows.
///
/// The annotator's own labels use up the room first, and then the clauses that the policy is
/// surest of. A labelled clause may always be told the label that it has.
fn within_limits(
    suggestions: &[Suggestion],
    current: &[Option<usize>],
    mut room: Vec<Option<usize>>,
) -> Vec<usize> {
    let take = |room: &mut [Option<usize>], label: usize| {
        room[label] = room[label].map(|left| left.saturating_sub(1))
    };
    current.iter().flatten().for_each(|&label| take(&mut room, label));
    let sureness = |clause: usize| suggestions[clause].probabilities[suggestions[clause].label];
    let mut order: Vec<_> = (0..suggestions.len()).collect();
    order.sort_by(|&a, &b| sureness(b).total_cmp(&sureness(a)));
    let mut chosen: Vec<_> = suggestions.iter().map(|suggestion| suggestion.label).collect();
    for clause in order {
        let has_room = |label: &usize| room[*label] != Some(0) || current[clause] == Some(*label);
        let probabilities = &suggestions[clause].probabilities;
        if !has_room(&chosen[clause]) {
            let runner_up = (0..room.len())
                .filter(has_room)
                .max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b]));
            chosen[clause] = runner_up.unwrap_or(chosen[clause]);
        }
        if current[clause].is_none() {
            take(&mut room, chosen[clause]);
        }
    }
    chosen
}

/// More digits would only pad the log.
fn rounded(probability: f32) -> f64 {
    (f64::from(probability) * 1e4).round() / 1e4
}
