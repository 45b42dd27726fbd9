//! Scores the models against an annotated file.

use std::path::Path;

use clausa_corpus::score::{Classes, Scores};
use clausa_corpus::{Argument, Scheme};
use clausa_formats::ReadOptions;
use clausa_ranker::nearest_target;
use serde::Serialize;

use super::{Advisor, Predictor};
use crate::{Error, Job};

/// An undefined figure is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    pub annotations: usize,
    pub label_accuracy: Option<f64>,
    pub label_macro_f1: Option<f64>,
    pub label_f1: Vec<(String, Option<f64>)>,
    /// With predicted labels. A link is right when its source, target and type all are.
    pub typed_link_f1: Option<f64>,
    /// The rest are with the file's labels given, over the clauses that need a link.
    pub target_first: Option<f64>,
    pub target_in_shortlist: Option<f64>,
    pub target_by_nearest_rule: Option<f64>,
    /// Over all the links whose target is on the shortlist.
    pub link_type_macro_f1: Option<f64>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
struct Tally {
    annotations: usize,
    scores: Scores,
    link_types: Classes,
    sources: u32,
    first: u32,
    shortlisted: u32,
    nearest: u32,
}

/// Compares with what a model would learn from: gold, else each annotator's last finished round.
pub fn evaluate(predictor: &Predictor<'_>, path: &Path, job: &Job) -> Result<Evaluation, Error> {
    let scheme = &predictor.scheme;
    let mut tally = Tally::default();
    let warnings = predictor.each(path, &ReadOptions::default(), job, |review, advisor| {
        let prediction = advisor.predict(scheme)?;
        for annotation in review.settled_annotations() {
            let expected = annotation.argument(&review.clauses);
            tally.annotations += 1;
            tally.scores.add(expected, prediction.argument(&review.clauses));
            let (labels, links) =
                (expected.labels_on(&review.clauses), expected.links_on(&review.clauses));
            tally.add_links(
                scheme,
                &advisor,
                Argument { clauses: &review.clauses, labels: &labels, links: &links },
            )?;
        }
        Ok(())
    })?;
    if tally.annotations == 0 {
        return Err(Error::bad_input(format!(
            "{} has no finished annotation to compare with",
            path.display()
        )));
    }
    let labels = &tally.scores.labels;
    let share =
        |count: u32| (tally.sources > 0).then(|| f64::from(count) / f64::from(tally.sources));
    Ok(Evaluation {
        annotations: tally.annotations,
        label_accuracy: labels.accuracy(),
        label_macro_f1: labels.macro_f1(),
        label_f1: labels.0.iter().map(|(label, counts)| (label.clone(), counts.f1())).collect(),
        typed_link_f1: tally.scores.links.f1(),
        target_first: share(tally.first),
        target_in_shortlist: share(tally.shortlisted),
        target_by_nearest_rule: share(tally.nearest),
        link_type_macro_f1: tally.link_types.macro_f1(),
        warnings,
    })
}

impl Tally {
    fn add_links(
        &mut self,
        scheme: &Scheme,
        advisor: &Advisor,
        expected: Argument<'_>,
    ) -> Result<(), Error> {
        let advice = advisor.advise_fully(scheme, expected.labels)?;
        for link in expected.links {
            let shortlist = &advice[link.source].links;
            let rank = shortlist
                .iter()
                .position(|shown| shown.target == Some(expected.clauses[link.target]));
            if let Some(rank) = rank {
                self.link_types.add(&link.kind, Some(&shortlist[rank].value));
            }
            if expected
                .label(link.source)
                .and_then(|id| scheme.label(id))
                .is_some_and(|label| label.needs_link)
            {
                let by_rule =
                    nearest_target(scheme, Argument { links: &[], ..expected }, link.source);
                self.sources += 1;
                self.first += u32::from(rank == Some(0));
                self.shortlisted += u32::from(rank.is_some());
                self.nearest += u32::from(by_rule == Some(link.target));
            }
        }
        Ok(())
    }
}
