//! DPGNN on pairs that are encoded on their own, to rescore the ranker's shortlist. It serves
//! encoders that have no starter reader.

use std::sync::Arc;

use clausa_corpus::{Error, text_hash};
use clausa_encoder::{Encoder, Pair, PairScorer};
use quick_cache::sync::Cache;

use super::labeller::Labeller;
use crate::analysis::Analysis;
use crate::cache::get_or_compute;
use crate::guesses::normalised;

/// The class of a pair that the ranker shortlisted and nobody linked. No link type has this id.
pub const NO_LINK: &str = "";

/// DPGNN learns as if attacks were as common as supports. The types' real shares are put back to
/// this power: in full, they would hide most attacks.
const PRIOR_EXPONENT: f32 = 0.5;

/// A target's weight is ranker × DPGNN^0.5, since DPGNN sees neither labels nor distance.
const LINK_EXPONENT: f32 = 0.5;

pub struct Linker {
    pub id: String,
    pub scorer: Box<dyn PairScorer>,
    scores: Cache<(u64, u64), Vec<f32>>,
}

/// The neural models' scores for one pair.
#[derive(Clone, Debug)]
pub struct PairScore<'a> {
    /// What the ranker's probability of the target is multiplied by.
    pub weight: f32,
    /// Link types, each with its probability given that there is a link.
    pub kinds: Vec<(&'a str, f32)>,
}

impl<'a> PairScore<'a> {
    /// The likeliest.
    pub fn kind(&self) -> Option<(&'a str, f32)> {
        self.kinds.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl Linker {
    pub fn load(id: String, encoder: &dyn Encoder, weights: &[u8]) -> Result<Arc<Self>, Error> {
        Ok(Arc::new(Self { id, scorer: encoder.load_pairs(weights)?, scores: Cache::new(20_000) }))
    }

    /// Runs the network on those of the pairs that it has not scored yet.
    pub fn score(&self, analysis: &Analysis, pairs: &[(usize, usize)]) -> Result<(), Error> {
        let keys: Vec<_> = pairs.iter().map(|&pair| key(analysis.pair(pair))).collect();
        let compute = |missing: &[usize]| {
            self.scorer.score(
                &missing.iter().map(|&index| analysis.pair(pairs[index])).collect::<Vec<_>>(),
            )
        };
        get_or_compute(&self.scores, &keys, compute).map(drop)
    }

    /// `None` until the pair has been scored. Never runs the network.
    pub fn pair_score(
        &self,
        labeller: &Labeller,
        analysis: &Analysis,
        pair: (usize, usize),
    ) -> Option<PairScore<'_>> {
        let scores = self.scores.get(&key(analysis.pair(pair)))?;
        let kinds =
            self.scorer.classes().iter().zip(&scores).filter(|(class, _)| *class != NO_LINK);
        let linked = kinds.clone().map(|(_, score)| score).sum::<f32>().max(f32::MIN_POSITIVE);

        let weigh = |(kind, score): (&String, &f32)| {
            score * labeller.link_type_share(kind).powf(PRIOR_EXPONENT)
        };
        let chances = normalised(kinds.clone().map(weigh));
        let kinds = kinds.map(|(kind, _)| kind.as_str()).zip(chances).collect();
        Some(PairScore { weight: linked.powf(LINK_EXPONENT), kinds })
    }
}

/// The same for the same two texts, wherever they stand.
fn key(pair: Pair) -> (u64, u64) {
    (text_hash(&pair.source.text), text_hash(&pair.target.text))
}
