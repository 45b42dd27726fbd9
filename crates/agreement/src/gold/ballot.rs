//! The votes on one clause, and what overruling them costs.

use clausa_corpus::Link;

use super::decode::{Price, Rules};

/// A link from someone who gave the clause another label counts little: enough to break a tie.
const OTHER_LABELS_LINK: f64 = 0.1;

/// What a target that nobody chose is worth, in votes.
const UNVOTED_LINK: f64 = 0.02;

/// Added to the probability of a label that someone gave, and the most that any other can have.
/// So gold takes a label that nobody gave only where the rules force it, and adds or drops a link
/// before it comes to that.
const VOTED_LABEL: f64 = 1e-3;
const UNVOTED_LABEL: f64 = 1e-5;

/// A retired label that nobody gave is a last resort.
const RETIRED_COST: f64 = 30.0;

pub struct Cast<'a> {
    pub annotator: &'a str,
    pub label: usize,
    pub link: Option<Link>,
    /// How much the annotator's links count.
    pub weight: f64,
}

impl Cast<'_> {
    fn target(&self) -> Option<usize> {
        self.link.as_ref().map(|link| link.target)
    }

    fn weight_under(&self, label: usize) -> f64 {
        self.weight * if self.label == label { 1.0 } else { OTHER_LABELS_LINK }
    }
}

pub struct Ballot<'a> {
    pub casts: Vec<Cast<'a>>,
    /// One a label.
    pub probabilities: Vec<f64>,
}

impl Ballot<'_> {
    /// `frequency` is the label's share of the corpus, which breaks ties.
    ///
    /// A label's best link is free, so that voters who agree on the label and differ on the target
    /// don't lose to a minority that agrees on both.
    pub fn price(&self, rules: &Rules, label: usize, frequency: f64, is_retired: bool) -> Price {
        let probability = self.probabilities[label];
        let tie_break = UNVOTED_LABEL * (probability + frequency) / 2.0;
        let cost = if self.casts.iter().any(|cast| cast.label == label) {
            -(probability + VOTED_LABEL + tie_break).ln()
        } else {
            -tie_break.ln() + f64::from(is_retired) * RETIRED_COST
        };
        let mut voted: Vec<(Option<usize>, f64)> = Vec::new();
        for cast in self.casts.iter().filter(|cast| rules.permits(label, cast.link.is_some())) {
            match voted.iter_mut().find(|(target, _)| *target == cast.target()) {
                Some((_, weight)) => *weight += cast.weight_under(label),
                None => voted.push((cast.target(), UNVOTED_LINK + cast.weight_under(label))),
            }
        }
        let best = voted.iter().map(|&(_, weight)| weight).fold(UNVOTED_LINK, f64::max);
        voted.iter_mut().for_each(|(_, weight)| *weight = (best / *weight).ln());
        Price { label: cost, voted, unvoted: (best / UNVOTED_LINK).ln() }
    }

    /// The type that most of those who chose this target gave, if anyone did. `rank` breaks ties.
    pub fn link_type(
        &self,
        label: usize,
        target: usize,
        rank: impl Fn(&str) -> usize,
    ) -> Option<&str> {
        let drawn = || {
            let links = self.casts.iter().filter_map(|cast| Some((cast, cast.link.as_ref()?)));
            links.filter(|(_, link)| link.target == target)
        };
        let support = |kind: &str| -> f64 {
            drawn().filter(|(_, l)| l.kind == kind).map(|(cast, _)| cast.weight_under(label)).sum()
        };
        let kinds = drawn().map(|(_, link)| link.kind.as_str());
        kinds.min_by(|a, b| support(b).total_cmp(&support(a)).then(rank(a).cmp(&rank(b))))
    }

    /// The label's probability, shared among the links that its voters gave.
    pub fn probability(&self, label: usize, link: &Option<Link>) -> f64 {
        let voters = || self.casts.iter().filter(|cast| cast.label == label);
        let all: f64 = voters().map(|cast| cast.weight).sum();
        let alike: f64 = voters().filter(|cast| cast.link == *link).map(|cast| cast.weight).sum();
        if alike > 0.0 { self.probabilities[label] * alike / all } else { 0.0 }
    }
}
