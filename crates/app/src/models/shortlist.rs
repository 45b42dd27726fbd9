//! A source's likeliest links: the ranker's targets, weighed and typed by the neural models.

use clausa_corpus::{Argument, Link, Scheme, Shown};

use super::advice::rounded;
use super::{Ablation, Advisor};
use crate::neural::Target;

const SHORTLIST: usize = 3;

/// The powers to which a reader's belief in a target, and its DPGNN's, multiply the ranker's.
const READER_SAY: f32 = 0.7;
const DPGNN_SAY: f32 = 0.2;
/// DPGNN scores a reader's likeliest targets. This stands for its belief in any other.
const UNSCORED: f32 = 0.5;

/// What the neural models make of one pair.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict<'a> {
    /// What the ranker's belief in the target is multiplied by.
    pub weight: f32,
    pub kind: &'a str,
    /// The probability of `kind`, given that there is a link.
    pub kind_probability: f32,
}

impl Advisor {
    /// The likeliest first, and whether that one is proposed.
    pub(super) fn links(
        &self,
        scheme: &Scheme,
        argument: Argument<'_>,
        source: usize,
        unscored: &mut Vec<(usize, usize)>,
    ) -> (Vec<(Link, Shown)>, bool) {
        let (labeller, linker) = (&self.models.labeller, &self.models.linker);
        let Some(by_default) = self.commonest_verdict() else { return (Vec::new(), false) };
        let mut ranking = labeller.ranker.rank(scheme, &self.reading.layout, argument, source);
        if linker.is_some() {
            ranking.targets.truncate(SHORTLIST);
        }
        let pairs = ranking.targets.iter().map(|&(target, _)| (source, target));
        let verdicts: Option<Vec<_>> = pairs.clone().map(|pair| self.verdict(pair)).collect();
        let is_waiting = linker.is_some() && verdicts.is_none();
        if is_waiting {
            unscored.extend(pairs);
        }
        let model = verdicts.as_ref().and_then(|_| self.models.neural_id()).unwrap_or(&labeller.id);
        let verdicts = verdicts.unwrap_or_else(|| vec![by_default; ranking.targets.len()]);

        // The others move probability among the targets. Whether to link at all is the ranker's say.
        let weighed = ranking.targets.iter().zip(verdicts);
        let mut weighed: Vec<_> =
            weighed.map(|(&(target, p), verdict)| (target, p * verdict.weight, verdict)).collect();
        weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mass: f32 = ranking.targets.iter().map(|target| target.1).sum();
        let scale =
            mass / weighed.iter().map(|target| target.1).sum::<f32>().max(f32::MIN_POSITIVE);
        let shortlist = weighed.into_iter().take(SHORTLIST).map(|(target, weight, verdict)| {
            let shown = Shown {
                value: scheme.current_link_type(verdict.kind).to_owned(),
                target: Some(argument.clauses[target]),
                confidence: rounded(weight * scale * verdict.kind_probability),
                model: model.to_owned(),
            };
            (Link { source, target, kind: verdict.kind.to_owned() }, shown)
        });
        (shortlist.collect(), !is_waiting && mass > ranking.no_link)
    }

    /// `None` with no neural model, and until DPGNN has scored a pair that it reads on its own.
    pub(super) fn verdict(&self, (source, target): (usize, usize)) -> Option<Verdict<'_>> {
        if let Some(linker) = &self.models.linker {
            return linker.verdict(&self.models.labeller, &self.reading.parse, (source, target));
        }
        let kinds = &self
            .opinions
            .last()
            .filter(|_| self.models.ablation != Some(Ablation::Reader))?
            .link_types;
        // The starter would outvote a link type that only the project has.
        let knows_all = |own: &[String]| kinds.iter().all(|kind| own.contains(kind));
        let (mut weight, mut sums) = (1.0, vec![0.0; kinds.len()]);
        for (opinion, share) in self.opinions.iter().zip(self.shares()) {
            let targets = &opinion.targets[source];
            // Scores mean something only beside each other, and a target on another page has none.
            let mean =
                targets.iter().map(|target| target.score).sum::<f32>() / targets.len() as f32;
            let Some(found) = targets.iter().find(|found| found.clause == target) else { continue };
            let (belief, types) = self.beliefs(found, mean);
            weight *= belief.powf(share);
            for (id, chance) in
                opinion.link_types.iter().zip(types).filter(|_| knows_all(&opinion.link_types))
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
            return Some(Verdict { weight, ..self.commonest_verdict()? });
        }
        Some(Verdict { weight, kind, kind_probability: sum / total })
    }

    /// Each opinion's say. They add up to 1.
    fn shares(&self) -> Vec<f32> {
        match (&self.opinions[..], &self.second) {
            ([_, _], Some((_, say))) => vec![1.0 - say, *say],
            _ => vec![1.0],
        }
    }

    /// One reader's belief in a target, and in each type.
    fn beliefs(&self, target: &Target, mean_score: f32) -> (f32, Vec<f32>) {
        let own = ((target.score - mean_score).clamp(-20.0, 20.0) * READER_SAY).exp();
        if self.models.ablation == Some(Ablation::Dpgnn) {
            return (own, target.types.clone());
        }
        let Some((_, kinds)) = target.dpgnn.as_ref().and_then(|scores| scores.split_last()) else {
            return (own * UNSCORED.powf(DPGNN_SAY), target.types.clone());
        };
        let linked = kinds.iter().sum::<f32>().max(1e-6);
        let types = target.types.iter().zip(kinds).map(|(own, dpgnn)| (own + dpgnn / linked) / 2.0);
        (own * linked.powf(DPGNN_SAY), types.collect())
    }

    fn commonest_verdict(&self) -> Option<Verdict<'_>> {
        let labeller = &self.models.labeller;
        let kind = labeller.commonest_link_type()?;
        Some(Verdict { weight: 1.0, kind, kind_probability: labeller.link_type_share(kind) })
    }
}
