//! Trains the neural models on a project's annotations.

use clausa_corpus::{Error, Job, Scheme};
use clausa_encoder::{Encoder, ReaderDataset, ReaderExample};
use clausa_ranker::Ranker;

use super::set::Sample;
use crate::model::linker::NO_LINK;

/// Of targets, a reader learns what `ranker` misses. Samples with no link give a reader with no
/// heads for links.
pub fn reader_dataset<'a>(
    scheme: &Scheme,
    samples: &'a [Sample],
    ranker: &Ranker,
) -> ReaderDataset<'a> {
    let has_links = samples.iter().any(|sample| !sample.annotation.links.is_empty());
    let examples = samples.iter().map(|sample| {
        let argument = sample.argument();
        let link = |source| {
            let link = argument.link_from(source)?;
            Some((link.target, scheme.link_type_index(&link.kind)?))
        };
        let candidates = |source| {
            let targets = ranker.rank(scheme, &sample.analysis.layout, argument, source).targets;
            targets.into_iter().map(|(target, belief)| (target, belief.max(1e-6).ln())).collect()
        };
        ReaderExample {
            passage: sample.analysis.passage(),
            labels: sample.label_indices(scheme),
            links: (0..argument.labels.len()).map(link).collect(),
            candidates: (0..argument.labels.len()).map(candidates).collect(),
            fields: Vec::new(),
        }
    });
    ReaderDataset {
        labels: scheme.labels.iter().map(|label| label.id.clone()).collect(),
        link_types: scheme
            .link_types
            .iter()
            .filter(|_| has_links)
            .map(|kind| kind.id.clone())
            .collect(),
        fields: Vec::new(),
        examples: examples.collect(),
        is_for_starter: false,
    }
}

/// Trains DPGNN on each link, with the ranker's likeliest wrong target as a negative example.
/// Returns the weights.
pub fn train_linker(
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
        let (analysis, argument) = (&sample.analysis, sample.argument());
        for link in argument.links {
            let class = scheme.link_type_index(&link.kind);
            examples.extend(class.map(|class| (analysis.pair((link.source, link.target)), class)));
        }
        for source in 0..argument.labels.len() {
            let is_linked =
                |target| argument.links.iter().any(|l| (l.source, l.target) == (source, target));
            let ranking = ranker.rank(scheme, &analysis.layout, argument, source);
            let rival = ranking.targets.iter().find(|(target, _)| !is_linked(*target));
            examples.extend(rival.map(|&(target, _)| (analysis.pair((source, target)), no_link)));
        }
    }
    encoder.train_pairs(&classes, &examples, job)
}
