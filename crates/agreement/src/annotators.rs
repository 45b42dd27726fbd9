//! Each annotator's progress, pace and accuracy.

use std::collections::BTreeMap;

use clausa_corpus::{Annotation, Review, Scheme, Status};

use crate::AnnotatorStats;
use crate::bias::{Comparison, NO_WORK, label_shares, label_tally, pace, rounds_by};
use crate::bootstrap::{Bootstrap, Estimate, Rate, ratio};
use crate::coefficients::Sides;
use crate::ratings::{Ratings, own_work};

const NO_CHECK: &str = "No hidden check has been finished yet.";

/// Everyone who has begun a round, in order of name.
///
/// `checks` has one entry a review: the annotators to whom it is a hidden check. A missing
/// entry is nobody.
pub fn annotators(
    scheme: &Scheme,
    reviews: &[Review],
    checks: &[Vec<String>],
) -> Vec<AnnotatorStats> {
    let ratings = Ratings::new(scheme, reviews);
    annotators_in(scheme, reviews, &ratings, &Bootstrap::new(ratings.reviews.len()), checks)
}

pub fn annotators_in(
    scheme: &Scheme,
    reviews: &[Review],
    ratings: &Ratings,
    bootstrap: &Bootstrap,
    checks: &[Vec<String>],
) -> Vec<AnnotatorStats> {
    let comparison = Comparison::new(ratings, bootstrap);
    let (first, last) =
        (ratings.panels(|rated| rated.first()), ratings.panels(|rated| rated.last()));
    let labels = ratings.labels.len();
    let describe = |(name, mut stats): (&str, AnnotatorStats)| {
        // Someone with only drafts gets a number that no finished round has.
        let who = ratings.annotators.binary_search(&name).unwrap_or(usize::MAX);
        for (index, round) in rounds_by(&last, Some(who)) {
            let colleagues = || last[index].iter().filter(|other| other.annotator != who);
            let is_shared = |&clause: &usize| {
                round.labels[clause].is_some() && colleagues().any(|r| r.labels[clause].is_some())
            };
            stats.finished += 1;
            stats.shared_clauses += (0..round.labels.len()).filter(is_shared).count();
            let review = ratings.reviews[index].review;
            stats.rule_breaking += usize::from(breaks_a_rule(scheme, round.annotation, review));
        }
        let mut accuracy = Rate::new();
        for (index, round) in rounds_by(&first, Some(who)) {
            let rated = &ratings.reviews[index];
            if checks.get(rated.index).is_some_and(|names| names.iter().any(|n| n == name))
                && let Some(gold) = rated.review.gold()
            {
                stats.checks += 1;
                let gold = ratings.labels.on(gold, rated.review, &rated.review.clauses);
                let both = round.labels.iter().zip(gold).filter_map(|(own, gold)| own.zip(gold));
                both.for_each(|(own, gold)| accuracy.count(index, own == gold));
            }
        }
        let tally = label_tally(labels, &last, Some(who));
        let given = (0..labels).map(|label| tally.total(label)).sum();
        let share = |label| Estimate::exact(ratio(tally.total(label), given, NO_WORK));
        let (_, kappa) = Sides::of_colleagues(labels, &last, who).estimates(bootstrap);
        AnnotatorStats {
            annotator: name.to_owned(),
            seconds_per_clause: pace(&first, Some(who), bootstrap).figure(),
            labels: label_shares(ratings, &tally, &(0..labels).map(share).collect::<Vec<_>>()),
            colleague_kappa: kappa.figure(),
            check_accuracy: accuracy.estimate(bootstrap, NO_CHECK).figure(),
            bias: comparison.bias(Some(who)),
            ..stats
        }
    };
    unfinished_work(reviews).into_iter().map(describe).collect()
}

/// The counts that take in more than finished rounds.
fn unfinished_work(reviews: &[Review]) -> BTreeMap<&str, AnnotatorStats> {
    let mut team = BTreeMap::<&str, AnnotatorStats>::new();
    for review in reviews {
        for round in own_work(review) {
            let stats = team.entry(&round.annotator).or_default();
            stats.active_seconds += round.conditions.active_ms as f64 / 1000.0;
            if !own_work(review).any(|a| a.round > round.round && a.annotator == round.annotator) {
                stats.drafts += usize::from(round.status() == Status::Draft);
                stats.skipped += usize::from(round.status() == Status::Skipped);
            }
        }
    }
    team
}

fn breaks_a_rule(scheme: &Scheme, round: &Annotation, review: &Review) -> bool {
    let breaks = |round: &Annotation| !scheme.breaches(round.argument(&review.clauses)).is_empty();
    if scheme.labels.iter().all(|label| label.merged_into.is_none()) {
        return breaks(round);
    }
    let mut merged = round.clone();
    scheme.apply_merges(&mut merged);
    breaks(&merged)
}
