//! Agreement on links and on cuts.

use std::collections::BTreeSet;

use clausa_corpus::{Link, Scheme, Span};

use crate::bootstrap::{Bootstrap, Estimate, Rate};
use crate::coefficients::Pool;
use crate::ratings::{Panel, Ratings, alike, outgoing_links};
use crate::{LinkAgreement, SplittingAgreement};

const NO_LINKS: &str = "No review with two annotators has a link.";
const NO_SHARED_SOURCE: &str = "No clause has been linked by two annotators yet.";
const NO_SHARED_LINK: &str = "No link has been drawn by two annotators yet.";
const ONE_TYPE: &str = "Shared links all have one type, so agreement can't be told from chance.";
const NO_SHARED_REVIEW: &str = "No review has been finished by two annotators yet.";
const NO_CUTS: &str = "No review with two annotators has more than one clause.";

/// Links get F1 and not kappa: nearly all pairs of clauses are unlinked, and agreeing on those
/// would say nothing.
pub fn links(
    scheme: &Scheme,
    ratings: &Ratings,
    panels: &[Panel],
    bootstrap: &Bootstrap,
) -> LinkAgreement {
    let mut types = BTreeSet::new();
    let drawn = panels.iter().flatten().flat_map(|round| &round.annotation.links);
    types.extend(drawn.map(|link| scheme.current_link_type(&link.kind)));
    let (mut f1, mut same_target, mut typed) = (Rate::new(), Rate::new(), Pool::new(types.len()));
    let (mut links, mut counts) = (0, Vec::new());
    for (review, (rated, panel)) in ratings.reviews.iter().zip(panels).enumerate() {
        if panel.len() < 2 {
            continue;
        }
        let rounds = panel
            .iter()
            .map(|round| outgoing_links(scheme, round.annotation, rated.review, &rated.units));
        let rounds: Vec<_> = rounds.collect();
        for clause in 0..rated.units.len() {
            let mut leaving: Vec<&Link> =
                rounds.iter().filter_map(|r| r[clause].as_ref()).collect();
            leaving.sort_by_key(|link| link.target);
            let mut shared = 0;
            for same in leaving.chunk_by(|first, second| first.target == second.target) {
                shared += same.len() * (same.len() - 1);
                counts.clear();
                counts.extend(types.iter().map(|id| same.iter().filter(|l| l.kind == *id).count()));
                typed.add(review, &counts);
            }
            let count = leaving.len();
            links += count;
            f1.add(review, shared as f64, (count * (panel.len() - 1)) as f64);
            same_target.add(review, shared as f64, (count * count.saturating_sub(1)) as f64);
        }
    }
    let mut type_kappa = typed.resample(bootstrap).fleiss_kappa().figure();
    if type_kappa.value.is_none() {
        let why = if typed.units == 0 { NO_SHARED_LINK } else { ONE_TYPE };
        type_kappa = Estimate::exact(Err(why)).figure();
    }
    LinkAgreement {
        links,
        f1: f1.estimate(bootstrap, NO_LINKS).figure(),
        same_target: same_target.estimate(bootstrap, NO_SHARED_SOURCE).figure(),
        type_kappa,
    }
}

/// A cut is the start of any clause but the first.
pub fn splitting(ratings: &Ratings, panels: &[Panel], bootstrap: &Bootstrap) -> SplittingAgreement {
    let (mut f1, mut identical, mut recut_reviews) = (Rate::new(), Rate::new(), 0);
    for (review, (rated, panel)) in ratings.reviews.iter().zip(panels).enumerate() {
        if panel.len() < 2 {
            continue;
        }
        let own = &rated.review.clauses;
        let mut splits: Vec<&[Span]> =
            panel.iter().map(|r| r.annotation.argument(own).clauses).collect();
        recut_reviews += usize::from(splits.iter().any(|split| **split != *rated.units));
        let cuts = splits.iter().flat_map(|split| split.iter().skip(1));
        let mut cuts: Vec<usize> = cuts.map(|clause| clause.start).collect();
        let colleagues = panel.len() - 1;
        f1.add(review, alike(&mut cuts) as f64, (cuts.len() * colleagues) as f64);
        identical.add(review, alike(&mut splits) as f64, (panel.len() * colleagues) as f64);
    }
    let no_cuts = if identical.whole() == 0 { NO_SHARED_REVIEW } else { NO_CUTS };
    SplittingAgreement {
        recut_reviews,
        f1: f1.estimate(bootstrap, no_cuts).figure(),
        identical: identical.estimate(bootstrap, NO_SHARED_REVIEW).figure(),
    }
}
