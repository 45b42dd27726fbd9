//! One kind of round across a corpus, arranged so that each annotator's figures cost only as much
//! as their own work.

use crate::coefficients::Sides;
use crate::ratings::{Panel, Rated, Ratings, Round, count_labels};

pub struct Cohort<'a> {
    /// One a review.
    pub panels: Vec<Panel<'a>>,
    labels: usize,
    /// Each annotator's rounds, with their reviews' numbers.
    by_annotator: Vec<Vec<(usize, &'a Round<'a>)>>,
    /// For each review, `[clause * labels + label]`. Empty with fewer than two rounds.
    counts: Vec<Vec<usize>>,
}

impl<'a> Cohort<'a> {
    pub fn new(ratings: &'a Ratings<'a>, choose: impl Fn(&'a Rated<'a>) -> Panel<'a>) -> Self {
        let (panels, labels) = (ratings.panels(choose), ratings.labels.len());
        let mut by_annotator = vec![Vec::new(); ratings.annotators.len()];
        for (review, panel) in panels.iter().enumerate() {
            panel.iter().for_each(|&round| by_annotator[round.annotator].push((review, round)));
        }
        let count = |panel: &Panel| {
            let clauses = panel.get(1).map_or(0, |round| round.labels.len());
            let mut counts = vec![0; clauses * labels];
            for (clause, counts) in counts.chunks_mut(labels.max(1)).enumerate() {
                count_labels(panel, clause, counts);
            }
            counts
        };
        Self { counts: panels.iter().map(count).collect(), panels, labels, by_annotator }
    }

    /// One annotator's rounds, or everyone's, each with its review's number.
    pub fn rounds(&self, who: Option<usize>) -> Vec<(usize, &'a Round<'a>)> {
        let Some(who) = who else {
            let numbered = self.panels.iter().enumerate();
            return numbered.flat_map(|(at, panel)| panel.iter().map(move |&r| (at, r))).collect();
        };
        self.by_annotator.get(who).cloned().unwrap_or_default()
    }

    /// An annotator against all their colleagues, and the number of clauses that they share.
    pub fn against_colleagues(&self, who: usize) -> (Sides, usize) {
        let (mut sides, mut shared) = (Sides::new(self.labels), 0);
        for (review, round) in self.rounds(Some(who)) {
            let clauses = self.counts[review].chunks(self.labels.max(1));
            for (label, counts) in round.labels.iter().zip(clauses) {
                let Some(label) = *label else { continue };
                sides.add_colleagues(review, label, counts);
                shared += usize::from(counts.iter().sum::<usize>() > 1);
            }
        }
        (sides, shared)
    }
}
