//! Scores the models against an annotated file.

use std::path::Path;

use clausa_app::Predictor;
use clausa_corpus::score::{Classes, Scores};
use clausa_corpus::{Argument, Error, Job, Scheme};
use clausa_formats::ReadOptions;
use clausa_ranker::nearest_target;
use clausa_suggest::{Advisor, ClauseSuggestion, Sureness};
use serde::Serialize;

/// How many ranges of confidence, of equal width, calibration is measured in.
const BINS: usize = 10;

/// An undefined figure is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    pub annotations: usize,
    pub label_accuracy: Option<f64>,
    pub label_macro_f1: Option<f64>,
    pub label_f1: Vec<(String, Option<f64>)>,
    /// The expected gap between a label's confidence and how often such labels are right.
    pub calibration_error: Option<f64>,
    /// The share of the labels that one key would take, and the share of those that are right.
    pub confident_share: Option<f64>,
    pub confident_accuracy: Option<f64>,
    /// With predicted labels. A link is right when its source, target and type all are.
    pub typed_link_f1: Option<f64>,
    /// The rest are with the file's labels given, over the clauses that need a link.
    pub target_first: Option<f64>,
    pub target_in_shortlist: Option<f64>,
    pub target_by_nearest_rule: Option<f64>,
    /// Over all the links, with the pair given.
    pub link_type_macro_f1: Option<f64>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
struct Tally {
    annotations: usize,
    scores: Scores,
    labels: u32,
    /// For each range of confidence, the confidences less the right answers.
    excess: [f64; BINS],
    confident: u32,
    confident_and_right: u32,
    link_types: Classes,
    sources: u32,
    first: u32,
    shortlisted: u32,
    nearest: u32,
}

/// Compares with what a model would learn from: gold, else each annotator's last finished round.
/// Reviews that the model learned are left out, unless there are no others.
pub fn evaluate(predictor: &Predictor<'_>, path: &Path, job: &Job) -> Result<Evaluation, Error> {
    let scheme = &predictor.scheme;
    let (mut unseen, mut learned) = (Tally::default(), Tally::default());
    let mut warnings = predictor.each(path, &ReadOptions::default(), job, |review, advisor| {
        let tally = if predictor.has_learned(&review.text)? { &mut learned } else { &mut unseen };
        let advice = advisor.first_advice(scheme)?;
        let prediction = advisor.prediction(&advice);
        for annotation in review.settled_annotations() {
            let expected = annotation.argument(&review.clauses);
            tally.annotations += 1;
            tally.scores.add(expected, prediction.argument(&review.clauses));
            let (labels, links) =
                (expected.labels_on(&review.clauses), expected.links_on(&review.clauses));
            let expected = Argument { clauses: &review.clauses, labels: &labels, links: &links };
            tally.add_confidence(&advice, expected);
            tally.add_links(scheme, &advisor, expected)?;
        }
        Ok(())
    })?;
    let tally = match (unseen.annotations, learned.annotations) {
        (_, 0) => unseen,
        (0, _) => {
            warnings.push("the model learned all of these reviews, so this is no fair test".into());
            learned
        }
        (_, count) => {
            warnings.push(format!(
                "left out {count} of the annotations, since the model learned their reviews"
            ));
            unseen
        }
    };
    if tally.annotations == 0 {
        return Err(Error::bad_input(format!(
            "{} has no finished annotation to compare with",
            path.display()
        )));
    }
    let labels = &tally.scores.labels;
    let share = |part: f64, whole: u32| (whole > 0).then(|| part / f64::from(whole));
    let of_sources = |count: u32| share(count.into(), tally.sources);
    Ok(Evaluation {
        annotations: tally.annotations,
        label_accuracy: labels.accuracy(),
        label_macro_f1: labels.macro_f1(),
        label_f1: labels.0.iter().map(|(label, counts)| (label.clone(), counts.f1())).collect(),
        calibration_error: share(
            tally.excess.iter().map(|excess| excess.abs()).sum(),
            tally.labels,
        ),
        confident_share: share(tally.confident.into(), tally.labels),
        confident_accuracy: share(tally.confident_and_right.into(), tally.confident),
        typed_link_f1: tally.scores.links.f1(),
        target_first: of_sources(tally.first),
        target_in_shortlist: of_sources(tally.shortlisted),
        target_by_nearest_rule: of_sources(tally.nearest),
        link_type_macro_f1: tally.link_types.macro_f1(),
        warnings,
    })
}

impl Tally {
    fn add_confidence(&mut self, advice: &[ClauseSuggestion], expected: Argument<'_>) {
        for (advice, label) in advice.iter().zip(expected.labels) {
            let Some(label) = label else { continue };
            let (confidence, is_right) = (advice.label.confidence, advice.label.value == *label);
            self.labels += 1;
            self.excess[((confidence * BINS as f64) as usize).min(BINS - 1)] +=
                confidence - f64::from(is_right);
            if advice.sureness == Sureness::Confident {
                self.confident += 1;
                self.confident_and_right += u32::from(is_right);
            }
        }
    }

    fn add_links(
        &mut self,
        scheme: &Scheme,
        advisor: &Advisor,
        expected: Argument<'_>,
    ) -> Result<(), Error> {
        let advice = advisor.advise_fully(scheme, expected.labels, &[])?;
        advisor.type_links(expected.links, &mut self.link_types)?;
        let needs_link = |source| {
            expected
                .label(source)
                .and_then(|id| scheme.label(id))
                .is_some_and(|label| label.needs_link)
        };
        for link in expected.links.iter().filter(|link| needs_link(link.source)) {
            let mut shortlist = advice[link.source].links.iter();
            let rank =
                shortlist.position(|shown| shown.target == Some(expected.clauses[link.target]));
            let by_rule = nearest_target(scheme, Argument { links: &[], ..expected }, link.source);
            self.sources += 1;
            self.first += u32::from(rank == Some(0));
            self.shortlisted += u32::from(rank.is_some());
            self.nearest += u32::from(by_rule == Some(link.target));
        }
        Ok(())
    }
}
