//! Trains on a release's training split, and scores on its test split.

use std::collections::BTreeMap;
use std::sync::Arc;

use clausa_agreement::Baseline;
use clausa_corpus::score::Scores;
use clausa_corpus::{Annotation, Argument, Link, Review, Scheme};
use clausa_encoder::Encoder;
use clausa_ranker::nearest_target;
use clausa_store::{Actor, PersonId, Project, Viewer};
use clausa_suggest::{Advisor, ModelRegistry, ModelSet};

use crate::{Error, Job};

/// The name of each, and whether it predicts labels and links.
const BASELINES: [(&str, bool, bool); 4] = [
    ("Commonest label", true, false),
    ("Nearest claim, labels given", false, true),
    ("Clausa, labels given", false, true),
    ("Clausa", true, true),
];

/// The baselines, and the ids of the models behind Clausa's. Each review counts by what a model
/// would learn from it: what is settled of its gold, else each annotator's last finished round.
pub(super) fn baselines(
    scheme: &Scheme,
    [train, test]: [&[&Review]; 2],
    encoder: Option<Arc<dyn Encoder>>,
    job: &Job,
) -> Result<(Vec<Baseline>, Vec<String>), Error> {
    let learned: Vec<_> = train.iter().flat_map(|review| review.settled_annotations()).collect();
    let label = commonest(learned.iter().flat_map(|own| own.labels.iter().flatten()));
    let link_type = commonest(learned.iter().flat_map(|own| &own.links).map(|link| &link.kind));
    let (registry, models) = trained(scheme, train, encoder, job)?;
    let mut baselines = BASELINES.map(|(name, predicts_labels, predicts_links)| Baseline {
        name: name.to_owned(),
        predicts_labels,
        predicts_links,
        reviews: vec![Scores::default(); test.len()],
    });
    for (index, review) in test.iter().enumerate() {
        job.count("Scoring the test split", index, test.len())?;
        for annotation in review.settled_annotations() {
            let expected = annotation.argument(&review.clauses);
            let Argument { clauses, labels, .. } = expected;
            let advisor = Advisor::new(&registry.analyser, models.clone(), &review.text, clauses)?;
            let by_rule = link_type.iter().flat_map(|kind| nearest_links(scheme, expected, kind));
            let predictions = [
                Annotation::new("", vec![label.cloned(); clauses.len()], Vec::new()),
                Annotation::new("", labels.to_vec(), by_rule.collect()),
                advisor.prediction(&advisor.advise_fully(scheme, labels, &[])?),
                advisor.predict(scheme)?,
            ];
            for (baseline, predicted) in baselines.iter_mut().zip(&predictions) {
                baseline.reviews[index].add(expected, predicted.argument(clauses));
            }
        }
    }
    Ok((baselines.into(), models.ids().map(str::to_owned).collect()))
}

/// In a project of their own, which has seen nothing else and leaves the lead's models as they are.
fn trained(
    scheme: &Scheme,
    reviews: &[&Review],
    encoder: Option<Arc<dyn Encoder>>,
    job: &Job,
) -> Result<(ModelRegistry, ModelSet), Error> {
    let folder = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
    let actor = Actor { person: PersonId("baselines".into()), device: String::new() };
    let mut project = Project::create(&folder.path().join("train.clausa"), scheme, &actor)?;
    project.import(&actor, "the training split", |importer| {
        reviews.iter().try_for_each(|&review| importer.add(review.clone()))
    })?;
    clausa_suggest::train(&mut project, encoder.clone(), job)?;
    let registry = ModelRegistry::new(encoder);
    let models = registry.select(Some(&project), scheme, &Viewer::Lead, None)?;
    Ok((registry, models.ok_or_else(|| Error::internal("training left no model"))?))
}

/// Links each clause that may have a link.
fn nearest_links(scheme: &Scheme, given: Argument<'_>, kind: &str) -> Vec<Link> {
    let mut links = Vec::new();
    for source in 0..given.clauses.len() {
        let target = nearest_target(scheme, Argument { links: &links, ..given }, source);
        links.extend(target.map(|target| Link { source, target, kind: kind.to_owned() }));
    }
    links
}

fn commonest<'a>(ids: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    let mut counts = BTreeMap::<_, usize>::new();
    ids.for_each(|id| *counts.entry(id).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(id, _)| id)
}
