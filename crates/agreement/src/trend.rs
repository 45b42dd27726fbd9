//! Agreement by round, by stage and by version of the guidelines.

use std::collections::BTreeSet;

use clausa_corpus::{Annotation, Review, Scheme};

use crate::bootstrap::{Bootstrap, Estimate};
use crate::coefficients::Pool;
use crate::ratings::{Panel, Rated, Ratings, Round};
use crate::{Figure, GuidelinesTrend, RoundStep, RoundTrend, StageTrend, Trend, TrendPoint};

const NO_STEP: &str =
    "Kappa is undefined on the reviews that two annotators finished in both rounds.";
const NO_KAPPA: &str = "Kappa is undefined in one of the two stages.";

/// Whether a later round, a later stage or new guidelines raised agreement.
pub fn trend(scheme: &Scheme, reviews: &[Review]) -> Trend {
    let ratings = Ratings::new(scheme, reviews);
    trend_in(&ratings, &Bootstrap::new(ratings.reviews.len()))
}

pub fn trend_in(ratings: &Ratings, bootstrap: &Bootstrap) -> Trend {
    let measure = |panels: &[Panel]| measure(ratings.labels.len(), panels, bootstrap);
    let point =
        |keep: &dyn Fn(&Annotation) -> bool| measure(&ratings.panels(|r| r.last_where(keep))).0;
    let independent =
        |keep: &dyn Fn(&Annotation) -> bool| measure(&ratings.panels(|r| r.first_where(keep))).0;

    let (mut rounds, mut versions) = (BTreeSet::new(), BTreeSet::new());
    let mut stages: Vec<(&Option<String>, BTreeSet<u32>)> = Vec::new();
    let finished = ratings.reviews.iter().flat_map(|rated| &rated.rounds);
    for Annotation { round, conditions, .. } in finished.map(|round| round.annotation) {
        rounds.insert(*round);
        versions.extend(conditions.guidelines);
        match stages.iter_mut().find(|(stage, _)| **stage == conditions.stage) {
            Some((_, versions)) => versions.extend(conditions.guidelines),
            None => stages.push((&conditions.stage, conditions.guidelines.into_iter().collect())),
        }
    }
    stages.sort_by_key(|&(stage, ref versions)| (versions.first().copied(), stage));

    let step = |round: u32| {
        let side = |side| measure(&ratings.panels(|rated| with_both(rated, round, side)));
        let [(before, earlier), (after, later)] = [0, 1].map(side);
        RoundStep {
            round,
            before,
            after,
            kappa_change: later.less(&earlier, [NO_STEP; 2]).figure(),
        }
    };
    let follows = |round: &u32| round.checked_sub(1).is_some_and(|last| rounds.contains(&last));
    let by_round = |&round: &u32| RoundTrend { round, point: point(&|a| a.round == round) };
    let by_stage = |(stage, versions): (&Option<String>, BTreeSet<u32>)| StageTrend {
        stage: stage.clone(),
        guidelines: versions.into_iter().collect(),
        independent: independent(&|a| a.conditions.stage == *stage),
        point: point(&|a| a.conditions.stage == *stage),
    };
    let by_version = |version| GuidelinesTrend {
        version,
        independent: independent(&|a| a.conditions.guidelines == Some(version)),
        point: point(&|a| a.conditions.guidelines == Some(version)),
    };
    Trend {
        independent: independent(&|_| true),
        last: point(&|_| true),
        rounds: rounds.iter().map(by_round).collect(),
        steps: rounds.iter().copied().filter(follows).map(step).collect(),
        stages: stages.into_iter().map(by_stage).collect(),
        guidelines: versions.into_iter().map(by_version).collect(),
    }
}

/// Independent agreement in each stage that has any, and the change of kappa from the one before.
/// Stages that `order` does not name follow those that it does.
pub fn stage_steps<'a>(
    ratings: &'a Ratings,
    bootstrap: &Bootstrap,
    order: &[String],
) -> Vec<(&'a str, TrendPoint, Option<Figure>)> {
    let rounds = ratings.reviews.iter().flat_map(|rated| &rated.rounds);
    let names = rounds.filter_map(|round| round.annotation.conditions.stage.as_deref());
    let mut names = Vec::from_iter(BTreeSet::from_iter(names));
    names.sort_by_key(|name| order.iter().position(|known| known == name).unwrap_or(order.len()));
    let (mut steps, mut earlier) = (Vec::new(), None);
    for name in names {
        let is_own = |round: &Annotation| round.conditions.stage.as_deref() == Some(name);
        let panels = ratings.panels(|rated| rated.first_where(is_own));
        let (point, kappa) = measure(ratings.labels.len(), &panels, bootstrap);
        if point.reviews > 0 {
            let change = earlier.as_ref().map(|own| kappa.less(own, [NO_KAPPA; 2]).figure());
            steps.push((name, point, change));
            earlier = Some(kappa);
        }
    }
    steps
}

/// Of those who finished both `round` and the one before it, the earlier (0) or the later (1).
fn with_both<'a>(rated: &'a Rated, round: u32, side: usize) -> Panel<'a> {
    let is_step = |two: &&[Round]| two.iter().map(|r| r.annotation.round).eq([round - 1, round]);
    rated.histories().filter_map(|rounds| Some(&rounds.windows(2).find(is_step)?[side])).collect()
}

fn measure(labels: usize, panels: &[Panel], bootstrap: &Bootstrap) -> (TrendPoint, Estimate) {
    let pool = Pool::of_clauses(labels, panels);
    let sums = pool.resample(bootstrap);
    let kappa = sums.fleiss_kappa();
    let point = TrendPoint {
        reviews: pool.reviews(),
        clauses: pool.units,
        fleiss_kappa: kappa.figure(),
        krippendorff_alpha: sums.krippendorff_alpha().figure(),
    };
    (point, kappa)
}
