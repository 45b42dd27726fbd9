//! DPGNN, as the judge of the ranker's shortlist.

use clausa_corpus::Scheme;
use clausa_ranker::Ranker;

use super::curriculum::Sample;
use super::labeller::Labeller;
use super::memo::Memo;
use super::reading::Reading;
use crate::neural::{Encoder, PairScorer};
use crate::{Error, Job};

/// The class of a pair that the ranker shortlisted and nobody linked. No link type has this id.
const NO_LINK: &str = "";

/// DPGNN learns as if attacks were as common as supports. The types' real shares are put back to
/// this power: in full, they would hide most attacks.
const PRIOR_SAY: f32 = 0.5;

pub(crate) struct Linker {
    pub id: String,
    scorer: Box<dyn PairScorer>,
    scores: Memo<(u64, u64), Vec<f32>>,
}

/// What DPGNN makes of one pair.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict<'a> {
    /// The probability that there is a link of any type.
    pub linked: f32,
    pub kind: &'a str,
    /// The probability of `kind`, given that there is a link.
    pub kind_probability: f32,
}

impl Linker {
    /// Learns each link, and against it the wrong target that the ranker likes best.
    /// Returns the weights.
    pub fn train(
        encoder: &dyn Encoder,
        scheme: &Scheme,
        samples: &[Sample],
        ranker: &Ranker,
        start: Option<&[u8]>,
        job: &Job,
    ) -> Result<Vec<u8>, Error> {
        let mut classes: Vec<_> = scheme.link_types.iter().map(|kind| kind.id.clone()).collect();
        let no_link = classes.len();
        classes.push(NO_LINK.to_owned());
        let mut examples = Vec::new();
        for sample in samples {
            let (reading, argument) = (&sample.reading, sample.argument());
            for link in argument.links {
                let class = scheme.link_type_index(&link.kind);
                examples
                    .extend(class.map(|class| (reading.pair((link.source, link.target)), class)));
            }
            for source in 0..argument.labels.len() {
                let is_linked = |target| {
                    argument.links.iter().any(|l| (l.source, l.target) == (source, target))
                };
                let ranking = ranker.rank(scheme, &reading.layout, argument, source);
                let rival = ranking.targets.iter().find(|(target, _)| !is_linked(*target));
                examples
                    .extend(rival.map(|&(target, _)| (reading.pair((source, target)), no_link)));
            }
        }
        encoder.train_pairs(&classes, &examples, start, job)
    }

    pub fn from_weights(id: String, encoder: &dyn Encoder, weights: &[u8]) -> Result<Self, Error> {
        Ok(Self { id, scorer: encoder.load_pairs(weights)?, scores: Memo::new(20_000) })
    }

    /// Runs the network on those of the pairs that it has not scored yet.
    pub fn score(&self, reading: &Reading, pairs: &[(usize, usize)]) -> Result<(), Error> {
        let keys: Vec<_> = pairs.iter().map(|&pair| reading.pair_key(pair)).collect();
        let compute = |missing: &[usize]| {
            self.scorer
                .score(&missing.iter().map(|&index| reading.pair(pairs[index])).collect::<Vec<_>>())
        };
        self.scores.get_or_compute(&keys, compute).map(drop)
    }

    /// `None` until the pair has been scored. Never runs the network.
    pub fn verdict(
        &self,
        labeller: &Labeller,
        reading: &Reading,
        pair: (usize, usize),
    ) -> Option<Verdict<'_>> {
        let scores = self.scores.get(&reading.pair_key(pair))?;
        let kinds =
            self.scorer.classes().iter().zip(&scores).filter(|(class, _)| *class != NO_LINK);
        let linked = kinds.clone().map(|(_, score)| score).sum::<f32>().max(f32::MIN_POSITIVE);

        let kinds = kinds
            .map(|(kind, score)| (kind, score * labeller.link_type_share(kind).powf(PRIOR_SAY)));
        let total = kinds.clone().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
        let (kind, weight) = kinds.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Verdict { linked, kind, kind_probability: weight / total })
    }
}
