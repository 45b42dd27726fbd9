//! Compares work done with suggestions and without.
//!
//! Only first rounds are used: in a later one, the annotator also sees their own earlier labels.

use clausa_corpus::{Annotation, Provenance, Review, Scheme};

use crate::bootstrap::{Bootstrap, Estimate, Rate, Tally, ratio};
use crate::coefficients::Pool;
use crate::cohort::Cohort;
use crate::ratings::{Rated, Ratings, Round};
use crate::{Bias, BiasGroup, LabelDifference, LabelShare, SuggestionFates};

pub const NO_WORK: &str = "No such round has been finished yet.";
const NO_TIME: &str = "No time has been recorded for these rounds.";
const NO_SUGGESTION: &str = "No suggestion has been shown.";
const NONE_OVERTURNED: &str = "Gold has overturned no suggestion.";
const NONE_UPHELD: &str = "Gold has upheld no suggestion.";
const NO_SHARES: [&str; 2] =
    ["No review has been finished with suggestions.", "No blind review has been finished."];
const NO_KAPPA: [&str; 2] =
    ["Kappa is undefined for the assisted reviews.", "Kappa is undefined for the blind reviews."];
const NO_PACE: [&str; 2] =
    ["No assisted review has been timed.", "No blind review has been timed."];

/// Did the suggestions bias the corpus?
pub fn bias(scheme: &Scheme, reviews: &[Review]) -> Bias {
    let ratings = Ratings::new(scheme, reviews);
    Comparison::new(&ratings, &Bootstrap::new(ratings.reviews.len())).bias(None)
}

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Assisted,
    Blind,
    Unassisted,
}

impl Group {
    fn of(round: &Annotation) -> Self {
        if round.conditions.blind {
            Self::Blind
        } else if round.provenance.iter().flatten().any(|entry| entry.shown.is_some()) {
            Self::Assisted
        } else {
            Self::Unassisted
        }
    }
}

/// First rounds, sorted into their groups.
pub struct Comparison<'a> {
    ratings: &'a Ratings<'a>,
    bootstrap: &'a Bootstrap,
    groups: [Cohort<'a>; 3],
}

/// A group, with what its differences are taken from.
struct Measured {
    group: BiasGroup,
    shares: Vec<Estimate>,
    kappa: Estimate,
    pace: Estimate,
}

impl<'a> Comparison<'a> {
    pub fn new(ratings: &'a Ratings<'a>, bootstrap: &'a Bootstrap) -> Self {
        let groups = [Group::Assisted, Group::Blind, Group::Unassisted].map(|group| {
            Cohort::new(ratings, |rated| rated.first_where(|a| Group::of(a) == group))
        });
        Self { ratings, bootstrap, groups }
    }

    /// For one annotator, or for the team.
    pub fn bias(&self, who: Option<usize>) -> Bias {
        let [assisted, blind, unassisted] = self.groups.each_ref().map(|p| self.measure(p, who));
        let difference = |(label, &id): (usize, &&str)| LabelDifference {
            label: id.to_owned(),
            difference: assisted.shares[label].less(&blind.shares[label], NO_SHARES).figure(),
        };
        Bias {
            label_differences: self.ratings.labels.ids.iter().enumerate().map(difference).collect(),
            kappa_difference: assisted.kappa.less(&blind.kappa, NO_KAPPA).figure(),
            seconds_difference: assisted.pace.less(&blind.pace, NO_PACE).figure(),
            suggestions: self.fates(who),
            assisted: assisted.group,
            blind: blind.group,
            unassisted: unassisted.group,
        }
    }

    fn measure(&self, cohort: &Cohort, who: Option<usize>) -> Measured {
        let labels = self.ratings.labels.len();
        let rounds = cohort.rounds(who);
        let tally = label_tally(labels, &rounds);
        let sums = self.bootstrap.sums(&tally);
        let share = |label| sums.estimate(|sums| ratio(sums[label], sums.iter().sum(), NO_WORK));
        let shares: Vec<Estimate> = (0..labels).map(share).collect();
        let kappa = match who {
            Some(who) => cohort.against_colleagues(who).0.estimates(self.bootstrap).1,
            None => {
                Pool::of_clauses(labels, &cohort.panels).resample(self.bootstrap).fleiss_kappa()
            }
        };
        let pace = pace(&rounds, self.bootstrap);
        let labels = label_shares(self.ratings, &tally, &shares);
        let group = BiasGroup {
            reviews: tally.reviews(),
            rounds: rounds.len(),
            ratings: labels.iter().map(|label| label.count).sum(),
            labels,
            kappa: kappa.figure(),
            seconds_per_clause: pace.figure(),
        };
        Measured { group, shares, kappa, pace }
    }

    /// Suggestions were made for the annotator's own clauses, so gold is carried onto those.
    fn fates(&self, who: Option<usize>) -> SuggestionFates {
        let (mut shown, mut overturned, mut upheld) = (Rate::new(), Rate::new(), Rate::new());
        let labels = &self.ratings.labels;
        for (index, round) in self.groups[Group::Assisted as usize].rounds(who) {
            let Rated { review, gold, .. } = &self.ratings.reviews[index];
            let argument = round.annotation.argument(&review.clauses);
            let gold = gold.as_ref().map(|gold| labels.on(gold, review, argument.clauses));
            for (clause, provenance) in round.annotation.provenance.iter().enumerate() {
                let Some(Provenance { shown: Some(suggestion), .. }) = provenance else { continue };
                let Some(given) = argument.label(clause) else { continue };
                let suggested = labels.index(&suggestion.value);
                let accepted = labels.index(given) == suggested;
                shown.count(index, accepted);
                if let Some(&settled @ Some(_)) = gold.as_ref().and_then(|gold| gold.get(clause)) {
                    let fate = if settled == suggested { &mut upheld } else { &mut overturned };
                    fate.count(index, accepted);
                }
            }
        }
        SuggestionFates {
            shown: shown.whole(),
            accepted: shown.part(),
            acceptance: shown.estimate(self.bootstrap, NO_SUGGESTION).figure(),
            overturned: overturned.whole(),
            overturned_accepted: overturned.part(),
            overturned_acceptance: overturned.estimate(self.bootstrap, NONE_OVERTURNED).figure(),
            upheld_acceptance: upheld.estimate(self.bootstrap, NONE_UPHELD).figure(),
        }
    }
}

/// Active seconds a clause, in the rounds that were timed.
pub fn pace(rounds: &[(usize, &Round)], bootstrap: &Bootstrap) -> Estimate {
    let mut pace = Rate::new();
    for &(review, round) in rounds {
        let Annotation { conditions, labels, .. } = round.annotation;
        if conditions.active_ms > 0 {
            // Whole numbers add up alike in any order.
            pace.add(review, conditions.active_ms as f64, 1000.0 * labels.len() as f64);
        }
    }
    pace.estimate(bootstrap, NO_TIME)
}

pub fn label_tally(labels: usize, rounds: &[(usize, &Round)]) -> Tally {
    let mut tally = Tally::new(labels);
    for &(review, round) in rounds {
        round.labels.iter().flatten().for_each(|&label| tally.row(review)[label] += 1.0);
    }
    tally
}

pub fn label_shares(ratings: &Ratings, tally: &Tally, shares: &[Estimate]) -> Vec<LabelShare> {
    let share = |(label, share): (usize, &Estimate)| LabelShare {
        label: ratings.labels.ids[label].to_owned(),
        count: tally.total(label) as usize,
        share: share.figure(),
    };
    shares.iter().enumerate().map(share).collect()
}
