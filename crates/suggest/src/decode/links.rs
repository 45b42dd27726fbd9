//! A source's likeliest links: the ranker's targets, weighed and typed by the neural models.

use std::sync::Arc;

use clausa_corpus::{Argument, Link, Scheme, Shown};
use clausa_encoder::{ReaderOutput, Target};

use super::rounded;
use crate::analysis::Analysis;
use crate::model::linker::PairScore;
use crate::model::set::{Ablation, ModelSet};

const SHORTLIST: usize = 3;

/// A target's weight is ranker × reader^0.7 × DPGNN^0.2.
const READER_EXPONENT: f32 = 0.7;
const DPGNN_EXPONENT: f32 = 0.2;
/// DPGNN scores a reader's likeliest targets. Any other is given this probability.
const UNSCORED: f32 = 0.5;

pub struct LinkScorer<'a> {
    pub models: &'a ModelSet,
    pub analysis: &'a Analysis,
    /// The readers' outputs, the starter's first.
    pub outputs: &'a [Arc<ReaderOutput>],
    pub tuned_weight: Option<f32>,
}

impl<'a> LinkScorer<'a> {
    /// The likeliest first, and whether that one is proposed.
    pub fn shortlist(
        &self,
        scheme: &Scheme,
        argument: Argument<'_>,
        source: usize,
        unscored: &mut Vec<(usize, usize)>,
    ) -> (Vec<(Link, Shown)>, bool) {
        let (labeller, linker) = (&self.models.labeller, self.models.neural.linker());
        let Some(by_default) = self.default_pair_score() else { return (Vec::new(), false) };
        let mut ranking = labeller.ranker.rank(scheme, &self.analysis.layout, argument, source);
        if linker.is_some() {
            ranking.targets.truncate(SHORTLIST);
        }
        let pairs = ranking.targets.iter().map(|&(target, _)| (source, target));
        let pair_scores: Option<Vec<_>> = pairs.clone().map(|pair| self.pair_score(pair)).collect();
        let is_waiting = linker.is_some() && pair_scores.is_none();
        if is_waiting {
            unscored.extend(pairs);
        }
        let model =
            pair_scores.as_ref().and_then(|_| self.models.neural.id()).unwrap_or(&labeller.id);
        let pair_scores = pair_scores.unwrap_or_else(|| vec![by_default; ranking.targets.len()]);

        // The others move probability among the targets. The ranker alone decides whether to link.
        let weighed = ranking.targets.iter().zip(pair_scores);
        let mut weighed: Vec<_> = weighed
            .map(|(&(target, p), pair_score)| (target, p * pair_score.weight, pair_score))
            .collect();
        weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mass: f32 = ranking.targets.iter().map(|target| target.1).sum();
        let scale =
            mass / weighed.iter().map(|target| target.1).sum::<f32>().max(f32::MIN_POSITIVE);
        let shortlist = weighed.into_iter().take(SHORTLIST).map(|(target, weight, pair_score)| {
            let shown = Shown {
                value: scheme.current_link_type(pair_score.kind).to_owned(),
                target: Some(argument.clauses[target]),
                confidence: rounded(weight * scale * pair_score.kind_probability),
                model: model.to_owned(),
            };
            (Link { source, target, kind: pair_score.kind.to_owned() }, shown)
        });
        (shortlist.collect(), !is_waiting && mass > ranking.no_link)
    }

    /// `None` with no neural model, and until DPGNN has scored a pair that it reads on its own.
    pub(super) fn pair_score(&self, (source, target): (usize, usize)) -> Option<PairScore<'a>> {
        if let Some(linker) = self.models.neural.linker() {
            return linker.pair_score(&self.models.labeller, self.analysis, (source, target));
        }
        let kinds = &self
            .outputs
            .last()
            .filter(|_| self.models.ablation != Some(Ablation::Reader))?
            .link_types;
        // The starter would outvote a link type that only the project has.
        let knows_all = |own: &[String]| kinds.iter().all(|kind| own.contains(kind));
        let (mut weight, mut sums) = (1.0, vec![0.0; kinds.len()]);
        for (output, share) in self.outputs.iter().zip(self.shares()) {
            let targets = &output.targets[source];
            // Scores mean something only beside each other, and a target on another page has none.
            let mean =
                targets.iter().map(|target| target.score).sum::<f32>() / targets.len() as f32;
            let Some(found) = targets.iter().find(|found| found.clause == target) else { continue };
            let (belief, types) = self.beliefs(found, mean);
            weight *= belief.powf(share);
            for (id, chance) in
                output.link_types.iter().zip(types).filter(|_| knows_all(&output.link_types))
            {
                kinds
                    .iter()
                    .position(|kind| kind == id)
                    .into_iter()
                    .for_each(|at| sums[at] += share * chance);
            }
        }
        let total: f32 = sums.iter().sum();
        let (kind, sum) = kinds.iter().zip(sums).max_by(|a, b| a.1.total_cmp(&b.1))?;
        if total <= 0.0 {
            return Some(PairScore { weight, ..self.default_pair_score()? });
        }
        Some(PairScore { weight, kind, kind_probability: sum / total })
    }

    /// Each output's weight in the blend. They add up to 1.
    fn shares(&self) -> Vec<f32> {
        match (self.outputs, self.tuned_weight) {
            ([_, _], Some(tuned)) => vec![1.0 - tuned, tuned],
            _ => vec![1.0],
        }
    }

    /// One reader's weight for a target, and its probability of each type.
    fn beliefs(&self, target: &Target, mean_score: f32) -> (f32, Vec<f32>) {
        let own = ((target.score - mean_score).clamp(-20.0, 20.0) * READER_EXPONENT).exp();
        if self.models.ablation == Some(Ablation::Dpgnn) {
            return (own, target.types.clone());
        }
        let Some((_, kinds)) = target.dpgnn.as_ref().and_then(|scores| scores.split_last()) else {
            return (own * UNSCORED.powf(DPGNN_EXPONENT), target.types.clone());
        };
        let linked = kinds.iter().sum::<f32>().max(1e-6);
        let types = target.types.iter().zip(kinds).map(|(own, dpgnn)| (own + dpgnn / linked) / 2.0);
        (own * linked.powf(DPGNN_EXPONENT), types.collect())
    }

    fn default_pair_score(&self) -> Option<PairScore<'a>> {
        let labeller = &self.models.labeller;
        let kind = labeller.commonest_link_type()?;
        Some(PairScore { weight: 1.0, kind, kind_probability: labeller.link_type_share(kind) })
    }
}
