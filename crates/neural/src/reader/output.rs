//! Runs readers on a passage.

use std::collections::BTreeMap;

use candle_core::Result;

use super::batch::Batch;
use super::heads::Pass;
use super::page::pages;
use super::{Passage, Reader, ReaderOutput, Target};
use crate::Encoder;
use crate::dropout::Dropout;
use crate::encoder::softmax;
use crate::error::Fallible;

/// How many of each source's likeliest targets DPGNN scores.
const JUDGED: usize = 4;
/// Bounds the memory of DPGNN's batch.
const PAIRS_AT_ONCE: usize = 16;

pub(super) fn read(
    encoder: &Encoder,
    readers: &[&Reader],
    passage: Passage,
) -> Fallible<Vec<ReaderOutput>> {
    let transformer = &encoder.transformer;
    let blank = |reader: &&Reader| ReaderOutput {
        labels: reader.design.labels.clone(),
        link_types: reader.design.link_types.clone(),
        fields: reader.design.fields.iter().map(|field| (field.clone(), Vec::new())).collect(),
        ..ReaderOutput::default()
    };
    let mut outputs: Vec<_> = readers.iter().map(blank).collect();
    for page in pages(encoder, passage)? {
        let batch = Batch::new(vec![&page], transformer)?;
        let mut trunks = BTreeMap::new();
        for (reader, output) in readers.iter().zip(&mut outputs) {
            let depth = reader.trunk(encoder);
            let trunk = trunks
                .remove(&depth)
                .map_or_else(|| transformer.states_after(&batch.input, depth), Ok)?;
            let pass = Pass::new(reader, transformer, &batch, &trunk, &mut Dropout::off())?;
            trunks.insert(depth, trunk);
            output.states.extend(pass.states.to_vec2()?);
            output.chances.extend(softmax(&pass.labels()?)?.to_vec2()?);
            for ((_, chances), scores) in output.fields.iter_mut().zip(pass.fields()?) {
                chances.extend(softmax(&scores)?.to_vec2()?);
            }
            if reader.design.link_types.is_empty() {
                output.targets.resize(output.chances.len(), Vec::new());
            } else {
                output.targets.extend(targets(&pass, &batch)?);
            }
        }
    }
    Ok(outputs)
}

/// For a batch of one page.
fn targets(pass: &Pass, batch: &Batch) -> Result<Vec<Vec<Target>>> {
    let (comparison, page) = (pass.compare()?, batch.pages[0]);
    let types = softmax(&comparison.types)?.to_vec2::<f32>()?;
    let scores = comparison.choices.to_vec2::<f32>()?;
    let sway = comparison.sway.as_ref().map(|sway| sway.flatten_from(1)?.to_vec2()).transpose()?;
    let (mut all, mut judged) = (Vec::new(), Vec::new());
    for (source, chances) in softmax(&comparison.targets)?.to_vec2::<f32>()?.iter().enumerate() {
        let mut order: Vec<_> = (0..page.len()).filter(|&target| target != source).collect();
        order.sort_by(|&a, &b| chances[b].total_cmp(&chances[a]));
        judged.extend(
            order.iter().take(JUDGED).enumerate().map(|(rank, &target)| ((source, target), rank)),
        );
        let target = |target: usize| Target {
            clause: page.first + target,
            score: scores[source][target],
            types: types[comparison.pairs.starts[source] + target].clone(),
            dpgnn: None,
            chance: chances[target],
            sway: sway
                .as_ref()
                .map_or(Vec::new(), |sway| sway[comparison.pairs.starts[source] + target].clone()),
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
    Ok(Some(pass.alignment(own, pair.map(|clause| passage.components[clause].words.len()))?))
}
