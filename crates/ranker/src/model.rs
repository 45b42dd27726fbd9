//! The conditional logit, and its training.

use clausa_corpus::{Argument, Scheme};
use serde::{Deserialize, Serialize};

use crate::Layout;
use crate::candidates::{Candidate, FEATURES, RULE, candidates};

/// The precision of the Gaussian prior on each weight.
const SHRINKAGE: f32 = 8.0;
const STEPS: usize = 200;

type Weights = [f32; FEATURES];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranker {
    /// A target's score adds up the first block, which all share, and its labels' own.
    blocks: Vec<(Block, Weights)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Block {
    Shared,
    Labels { source: String, target: String },
}

/// A review with the labels and links that someone gave it.
pub struct Example<'a> {
    pub layout: &'a Layout,
    pub argument: Argument<'a>,
}

/// A source's targets. The probabilities sum to 1 with `no_link`.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// The likeliest first.
    pub targets: Vec<(usize, f32)>,
    pub no_link: f32,
}

/// One source in the training data.
struct Choice {
    /// Each option's block and features.
    options: Vec<(usize, Weights)>,
    may_decline: bool,
    /// `None` for no link.
    chosen: Option<usize>,
}

impl Default for Ranker {
    /// Follows the nearest-target rule.
    fn default() -> Self {
        let mut shared = [0.0; FEATURES];
        shared[RULE] = 2.0;
        Self { blocks: vec![(Block::Shared, shared)] }
    }
}

impl Ranker {
    /// Ranks the targets that the scheme allows, given every clause's label and the links so far.
    pub fn rank(
        &self,
        scheme: &Scheme,
        layout: &Layout,
        argument: Argument<'_>,
        source: usize,
    ) -> Ranking {
        let candidates = candidates(scheme, layout, argument, source);
        let label = argument.label(source).unwrap_or_default();
        let score = |candidate: &Candidate<'_>| {
            self.score(self.find(label, candidate.label), &candidate.features)
        };
        let mut scores: Vec<f32> = candidates.iter().map(score).collect();
        let no_link = softmax(&mut scores, may_decline(scheme, label));
        let mut targets: Vec<_> =
            candidates.iter().map(|candidate| candidate.target).zip(scores).collect();
        targets.sort_by(|a, b| {
            b.1.total_cmp(&a.1).then(a.0.abs_diff(source).cmp(&b.0.abs_diff(source)))
        });
        Ranking { targets, no_link }
    }

    /// A ranker that has learned the examples, and stays near this one where they say little.
    #[must_use]
    pub fn trained(&self, scheme: &Scheme, examples: &[Example<'_>]) -> Self {
        let mut ranker = self.clone();
        let choices: Vec<_> =
            examples.iter().flat_map(|example| ranker.choices(scheme, example)).collect();
        let prior: Vec<Weights> = ranker.blocks.iter().map(|block| block.1).collect();
        // The loss is convex, so AdaGrad needs no schedule.
        let mut squares = vec![[1.0f32; FEATURES]; prior.len()];
        for _ in 0..STEPS {
            let gradient = ranker.gradient(&choices);
            for (block, (_, weights)) in ranker.blocks.iter_mut().enumerate() {
                for (feature, weight) in weights.iter_mut().enumerate() {
                    let slope =
                        gradient[block][feature] + SHRINKAGE * (*weight - prior[block][feature]);
                    squares[block][feature] += slope * slope;
                    *weight -= 0.3 * slope / squares[block][feature].sqrt();
                }
            }
        }
        ranker
    }

    fn choices(
        &mut self,
        scheme: &Scheme,
        Example { layout, argument }: &Example<'_>,
    ) -> Vec<Choice> {
        let choice = |source| {
            let label = argument.label(source)?;
            let candidates = candidates(scheme, layout, *argument, source);
            let may_decline = may_decline(scheme, label);
            // A source that breaks a rule teaches nothing.
            let chosen = match argument.link_from(source) {
                Some(link) => Some(candidates.iter().position(|c| c.target == link.target)?),
                None => may_decline.then_some(None)?,
            };
            let options = candidates.iter().map(|c| (self.find_or_add(label, c.label), c.features));
            Some(Choice { options: options.collect(), may_decline, chosen })
        };
        (0..argument.labels.len()).filter_map(choice).collect()
    }

    fn gradient(&self, choices: &[Choice]) -> Vec<Weights> {
        let mut gradient = vec![[0.0; FEATURES]; self.blocks.len()];
        for Choice { options, may_decline, chosen } in choices {
            let mut scores: Vec<_> = options
                .iter()
                .map(|(block, features)| self.score(Some(*block), features))
                .collect();
            softmax(&mut scores, *may_decline);
            for (index, ((block, features), probability)) in options.iter().zip(scores).enumerate()
            {
                let error = probability - f32::from(*chosen == Some(index));
                for block in [0, *block] {
                    gradient[block]
                        .iter_mut()
                        .zip(features)
                        .for_each(|(sum, value)| *sum += error * value);
                }
            }
        }
        gradient
    }

    fn score(&self, own_block: Option<usize>, features: &Weights) -> f32 {
        let blocks =
            [Some(0), own_block].into_iter().flatten().filter_map(|block| self.blocks.get(block));
        blocks
            .map(|(_, weights)| weights.iter().zip(features).map(|(w, f)| w * f).sum::<f32>())
            .sum()
    }

    fn find(&self, source_label: &str, target_label: &str) -> Option<usize> {
        self.blocks.iter().position(|(block, _)| {
            matches!(block, Block::Labels { source, target } if source == source_label && target == target_label)
        })
    }

    fn find_or_add(&mut self, source: &str, target: &str) -> usize {
        self.find(source, target).unwrap_or_else(|| {
            let block = Block::Labels { source: source.to_owned(), target: target.to_owned() };
            self.blocks.push((block, [0.0; FEATURES]));
            self.blocks.len() - 1
        })
    }
}

fn may_decline(scheme: &Scheme, label: &str) -> bool {
    !scheme.label(label).is_some_and(|label| label.needs_link)
}

/// Turns scores into probabilities, and returns that of "no link", whose score is 0.
fn softmax(scores: &mut [f32], may_decline: bool) -> f32 {
    let declined = if may_decline || scores.is_empty() { 0.0 } else { f32::NEG_INFINITY };
    let top = scores.iter().copied().fold(declined, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - top).exp());
    let total = scores.iter().sum::<f32>() + (declined - top).exp();
    scores.iter_mut().for_each(|score| *score /= total);
    (declined - top).exp() / total
}
