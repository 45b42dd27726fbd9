//! DPGNN on pairs that are encoded on their own, as the judge of the ranker's shortlist. It serves
//! encoders that have no starter reader.

use clausa_corpus::Scheme;
use clausa_ranker::Ranker;

use super::curriculum::Sample;
use super::labeller::Labeller;
use super::memo::Memo;
use super::reading::Parse;
use super::shortlist::Verdict;
use crate::neural::{Encoder, PairScorer};
use crate::{Error, Job};

/// The class of a pair that the ranker shortlisted and nobody linked. No link type has this id.
const NO_LINK: &str = "";

/// DPGNN learns as if attacks were as common as supports. The types' real shares are put back to
/// this power: in full, they would hide most attacks.
const PRIOR_SAY: f32 = 0.5;

/// The power to which its belief in a link weighs against the ranker's. It sees neither labels nor
/// distance, so it has the smaller say.
const SAY: f32 = 0.5;

pub(crate) struct Linker {
    pub id: String,
    scorer: Box<dyn PairScorer>,
    scores: Memo<(u64, u64), Vec<f32>>,
}

impl Linker {
    /// Learns each link, and against it the wrong target that the ranker likes best.
    /// Returns the weights.
    pub fn train(
        encoder: &dyn Encoder,
        scheme: &Scheme,
        samples: &[Sample],
        ranker: &Ranker,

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
                examples.extend(
                    class.map(|class| (reading.parse.pair((link.source, link.target)), class)),
                );
            }
            for source in 0..argument.labels.len() {
                let is_linked = |target| {
                    argument.links.iter().any(|l| (l.source, l.target) == (source, target))
                };
                let ranking = ranker.rank(scheme, &reading.layout, argument, source);
                let rival = ranking.targets.iter().find(|(target, _)| !is_linked(*target));
                examples.extend(
                    rival.map(|&(target, _)| (reading.parse.pair((source, target)), no_link)),
                );
            }
        }
        encoder.train_pairs(&classes, &examples, None, job)
    }

    pub fn from_weights(id: String, encoder: &dyn Encoder, weights: &[u8]) -> Result<Self, Error> {
        Ok(Self { id, scorer: encoder.load_pairs(weights)?, scores: Memo::new(20_000) })
    }

    /// Runs the network on those of the pairs that it has not scored yet.
    pub fn score(&self, parse: &Parse, pairs: &[(usize, usize)]) -> Result<(), Error> {
        let keys: Vec<_> = pairs.iter().map(|&pair| parse.pair_key(pair)).collect();
        let compute = |missing: &[usize]| {
            self.scorer
                .score(&missing.iter().map(|&index| parse.pair(pairs[index])).collect::<Vec<_>>())
        };
        self.scores.get_or_compute(&keys, compute).map(drop)
    }

    pub fn alignment(
        &self,
        parse: &Parse,
        pair: (usize, usize),
    ) -> Result<Option<Vec<Vec<f32>>>, Error> {
        self.scorer.align(parse.pair(pair))
    }

    /// `None` until the pair has been scored. Never runs the network.
    pub fn verdict(
        &self,
        labeller: &Labeller,
        parse: &Parse,
        pair: (usize, usize),
    ) -> Option<Verdict<'_>> {
        let scores = self.scores.get(&parse.pair_key(pair))?;
        let kinds =
            self.scorer.classes().iter().zip(&scores).filter(|(class, _)| *class != NO_LINK);
        let linked = kinds.clone().map(|(_, score)| score).sum::<f32>().max(f32::MIN_POSITIVE);

        let kinds = kinds
            .map(|(kind, score)| (kind, score * labeller.link_type_share(kind).powf(PRIOR_SAY)));
        let total = kinds.clone().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
        let (kind, weight) = kinds.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Verdict { weight: linked.powf(SAY), kind, kind_probability: weight / total })
    }
}
