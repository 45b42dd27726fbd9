//! Reading a passage.

use std::collections::BTreeMap;

use candle_core::Result;

use super::batch::Batch;
use super::heads::Pass;
use super::page::pages;
use super::{Passage, Reader};
use crate::Encoder;
use crate::dropout::Dropout;
use crate::encoder::softmax;
use crate::error::Fallible;

/// How many of each source's likeliest targets DPGNN scores.
const JUDGED: usize = 4;
/// Bounds the memory of DPGNN's batch.
const PAIRS_AT_ONCE: usize = 16;

/// What a reader makes of a passage. Each list has one entry a clause.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Impression {
    /// Unit vectors.
    pub states: Vec<Vec<f32>>,
    /// The probability of each label.
    pub labels: Vec<Vec<f32>>,
    /// The other clauses that were read with it, the likeliest target first. What their chances
    /// lack of 1 is the chance that it links to none of them.
    pub targets: Vec<Vec<Target>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub clause: usize,
    pub chance: f32,
    /// What to add to the log of a belief in it that rests on the labels.
    pub score: f32,
    /// The probability of each link type, given that there is a link.
    pub types: Vec<f32>,
    /// For the likeliest targets, DPGNN's probability of each link type, and then of no link.
    pub dpgnn: Option<Vec<f32>>,
}

pub(super) fn read(
    encoder: &Encoder,
    readers: &[&Reader],
    passage: Passage,
) -> Fallible<Vec<Impression>> {
    let transformer = &encoder.transformer;
    let mut impressions = vec![Impression::default(); readers.len()];
    for page in pages(encoder, passage)? {
        let batch = Batch::new(vec![&page], transformer)?;
        let mut trunks = BTreeMap::new();
        for (reader, impression) in readers.iter().zip(&mut impressions) {
            let depth = reader.trunk(encoder);
            let trunk = trunks
                .remove(&depth)
                .map_or_else(|| transformer.states_after(&batch.input, depth), Ok)?;
            let pass = Pass::new(reader, transformer, &batch, &trunk, &mut Dropout::off())?;
            trunks.insert(depth, trunk);
            impression.states.extend(pass.states.to_vec2()?);
            impression.labels.extend(softmax(&pass.labels()?)?.to_vec2()?);
            if reader.design.link_types.is_empty() {
                impression.targets.resize(impression.labels.len(), Vec::new());
            } else {
                impression.targets.extend(targets(&pass, &batch)?);
            }
        }
    }
    Ok(impressions)
}

/// For a batch of one page.
fn targets(pass: &Pass, batch: &Batch) -> Result<Vec<Vec<Target>>> {
    let (comparison, page) = (pass.compare()?, batch.pages[0]);
    let types = softmax(&comparison.types)?.to_vec2::<f32>()?;
    let scores = comparison.choices.to_vec2::<f32>()?;
    let (mut all, mut judged) = (Vec::new(), Vec::new());
    for (source, chances) in softmax(&comparison.targets)?.to_vec2::<f32>()?.iter().enumerate() {
        let mut order: Vec<_> = (0..page.len()).filter(|&target| target != source).collect();
        order.sort_by(|&a, &b| chances[b].total_cmp(&chances[a]));
        judged.extend(
            order.iter().take(JUDGED).enumerate().map(|(rank, &target)| ((source, target), rank)),
        );
        let target = |target: usize| Target {
            clause: page.first + target,
            chance: chances[target],
            score: scores[source][target],
            types: types[comparison.pairs.starts[source] + target].clone(),
            dpgnn: None,
        };
        all.push(order.into_iter().map(target).collect::<Vec<_>>());
    }
    judged.sort_by_key(|&((source, target), _)| {
        page.clauses[source].len() + page.clauses[target].len()
    });
    for part in judged.chunks(PAIRS_AT_ONCE) {
        let pairs: Vec<_> = part.iter().map(|&(pair, _)| pair).collect();
        let verdicts = softmax(&pass.judge(&pairs, &mut Dropout::off())?)?.to_vec2()?;
        for (&((source, _), rank), verdict) in part.iter().zip(verdicts) {
            all[source][rank].dpgnn = Some(verdict);
        }
    }
    Ok(all)
}

pub(super) fn alignment(
    reader: &Reader,
    encoder: &Encoder,
    passage: Passage,
    pair: [usize; 2],
) -> Fallible<Option<Vec<Vec<f32>>>> {
    let pages = pages(encoder, passage)?;
    let found =
        pages.iter().find_map(|page| Some((page, (page.find(pair[0])?, page.find(pair[1])?))));
    let Some((page, own)) = found.filter(|_| !reader.design.link_types.is_empty()) else {
        return Ok(None);
    };
    let transformer = &encoder.transformer;
    let batch = Batch::new(vec![page], transformer)?;
    let trunk = transformer.states_after(&batch.input, reader.trunk(encoder))?;
    let pass = Pass::new(reader, transformer, &batch, &trunk, &mut Dropout::off())?;
    Ok(Some(pass.alignment(own, pair.map(|clause| passage.trees[clause].len()))?))
}
