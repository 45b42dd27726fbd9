//! Every figure about a team at once.

use clausa_corpus::{Review, Scheme};

use crate::agreement::agreement_in;
use crate::annotators::annotators_in;
use crate::bias::Comparison;
use crate::bootstrap::Bootstrap;
use crate::ratings::Ratings;
use crate::trend::trend_in;
use crate::{Scope, TeamFigures};

/// What the four functions give one by one, but faster: the labels are read and the resamples
/// drawn only once. `scope` applies to `agreement` alone.
pub fn team_figures(
    scheme: &Scheme,
    reviews: &[Review],
    scope: &Scope,
    checks: &[Vec<String>],
) -> TeamFigures {
    let ratings = &Ratings::new(scheme, reviews);
    let bootstrap = &Bootstrap::new(ratings.reviews.len());
    TeamFigures {
        agreement: agreement_in(scheme, ratings, bootstrap, scope),
        trend: trend_in(ratings, bootstrap),
        annotators: annotators_in(scheme, reviews, ratings, bootstrap, checks),
        bias: Comparison::new(ratings, bootstrap).bias(None),
    }
}
