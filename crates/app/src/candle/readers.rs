//! Runs and trains readers.

use std::sync::Arc;

use clausa_neural::Node;
use clausa_neural::reader::{self, Design, Settings};

use super::{Loaded, nodes};
use crate::neural::{Impression, Passage, Reader, Syllabus, Target};
use crate::{Error, Job};

/// Adapters go on the top half of a base-size encoder, and on the whole of a small one.
const LAYERS: usize = 6;
const RANK: usize = 16;
/// Training from a start is bounded by this many tokens over all its epochs, for an encoder 768
/// wide on a CPU: about five minutes of two cores.
const CPU_TOKENS: usize = 200_000;
const GPU_TOKENS: usize = 5_000_000;

impl Loaded {
    pub(super) fn impressions(
        &self,
        readers: &[&Reader],
        passage: Passage,
    ) -> Result<Vec<Impression>, Error> {
        let mut all: Vec<_> =
            readers.iter().map(|reader| self.readings.get(reader, passage)).collect();
        let missing: Vec<_> = (0..readers.len()).filter(|&at| all[at].is_none()).collect();
        if !missing.is_empty() {
            let networks = missing
                .iter()
                .map(|&at| self.network(readers[at]))
                .collect::<Result<Vec<_>, _>>()?;
            let networks: Vec<_> = networks.iter().map(|network| &**network).collect();
            let read = reader::Reader::read(
                &self.encoder,
                &networks,
                with_trees(passage, &trees(passage)),
            )?;
            for ((at, network), read) in missing.into_iter().zip(networks).zip(read) {
                let impression = impression(network.design(), read);
                self.readings.put(readers[at], passage, &impression);
                all[at] = Some(impression);
            }
        }
        Ok(all.into_iter().flatten().collect())
    }

    pub(super) fn alignment(
        &self,
        reader: &Reader,
        passage: Passage,
        pair: (usize, usize),
    ) -> Result<Option<Vec<Vec<f32>>>, Error> {
        Ok(self.network(reader)?.alignment(
            &self.encoder,
            with_trees(passage, &trees(passage)),
            pair,
        )?)
    }

    pub(super) fn teach(
        &self,
        syllabus: &Syllabus,
        start: Option<&Reader>,
        job: &Job,
    ) -> Result<Vec<u8>, Error> {
        let start = start.map(|start| self.network(start)).transpose()?;
        let Syllabus { labels, link_types, lessons } = syllabus;
        let (layers, rank) =
            start.as_ref().map_or((LAYERS.min(self.encoder.depth()), RANK), |start| {
                (start.design().layers, start.design().rank)
            });
        let design =
            Design { labels: labels.clone(), link_types: link_types.clone(), layers, rank };
        let all_trees: Vec<_> = lessons.iter().map(|lesson| trees(lesson.passage)).collect();
        let lessons = lessons.iter().zip(&all_trees).map(|(lesson, trees)| reader::Lesson {
            passage: with_trees(lesson.passage, trees),
            labels: lesson.labels.clone(),
            links: lesson.links.clone(),
            candidates: lesson.candidates.clone(),
        });
        let mut settings = Settings::default();
        if start.is_some() {
            let on_cpu = CPU_TOKENS * 768 / self.encoder.width();
            settings.most_tokens =
                if self.encoder.device_name() == "cpu" { on_cpu } else { GPU_TOKENS };
            settings.epochs = 4;
        }
        let (lessons, mut progress) =
            (lessons.collect::<Vec<_>>(), job.stage("Training the reader and DPGNN"));
        Ok(reader::Reader::train(
            &self.encoder,
            design,
            &lessons,
            start.as_deref(),
            &settings,
            &mut progress,
        )?
        .to_bytes()?)
    }

    fn network(&self, reader: &Reader) -> Result<Arc<reader::Reader>, Error> {
        let load = |_: &[usize]| {
            reader::Reader::from_bytes(&reader.weights, &self.encoder)
                .map(|network| vec![Arc::new(network)])
        };
        Ok(self.networks.get_or_compute(std::slice::from_ref(&reader.id), load)?.remove(0))
    }
}

fn trees(passage: Passage) -> Vec<Vec<Node>> {
    passage.trees.iter().map(|words| nodes(words)).collect()
}

fn with_trees<'a>(
    Passage { text, clauses, .. }: Passage<'a>,
    trees: &'a [Vec<Node>],
) -> reader::Passage<'a> {
    reader::Passage { text, clauses, trees }
}

fn impression(design: &Design, read: reader::Impression) -> Impression {
    let target =
        |reader::Target { clause, score, types, dpgnn, .. }| Target { clause, score, types, dpgnn };
    Impression {
        labels: design.labels.clone(),
        link_types: design.link_types.clone(),
        states: read.states,
        chances: read.labels,
        targets: read
            .targets
            .into_iter()
            .map(|targets| targets.into_iter().map(target).collect())
            .collect(),
    }
}
