//! One reading of a review: its clauses, their labels and the links between them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Span, best_overlap};

/// A link between two clauses of one review, which are counted from 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Link {
    pub source: usize,
    pub target: usize,
    /// The id of one of the scheme's link types.
    #[serde(rename = "type")]
    pub kind: String,
}

/// Clauses, labels and links that belong together, borrowed from whatever holds them.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    pub clauses: &'a [Span],
    /// One entry a clause: a label's id, or `None` where there is none yet.
    pub labels: &'a [Option<String>],
    pub links: &'a [Link],
}

impl<'a> Argument<'a> {
    pub fn label(&self, clause: usize) -> Option<&'a str> {
        self.labels.get(clause)?.as_deref()
    }

    /// The first link that leaves `clause`.
    pub fn link_from(&self, clause: usize) -> Option<&'a Link> {
        self.links.iter().find(|link| link.source == clause)
    }

    /// The labels, carried by overlap onto another way of splitting the review.
    pub fn labels_on(&self, clauses: &[Span]) -> Vec<Option<String>> {
        let label = |&span| self.label(best_overlap(span, self.clauses)?).map(str::to_owned);
        clauses.iter().map(label).collect()
    }

    /// The links, carried by overlap onto another way of splitting the review.
    ///
    /// A link is dropped where its ends fall in one clause, or its source already has one.
    pub fn links_on(&self, clauses: &[Span]) -> Vec<Link> {
        let carry = |clause: usize| best_overlap(*self.clauses.get(clause)?, clauses);
        let (mut carried, mut is_linked) = (Vec::new(), vec![false; clauses.len()]);
        for link in self.links {
            if let (Some(source), Some(target)) = (carry(link.source), carry(link.target))
                && source != target
                && !std::mem::replace(&mut is_linked[source], true)
            {
                carried.push(Link { source, target, kind: link.kind.clone() });
            }
        }
        carried
    }

    /// For each clause, the targets of its links.
    pub(crate) fn targets(&self) -> Vec<Vec<usize>> {
        let mut targets = vec![Vec::new(); self.clauses.len()];
        for link in self.links.iter().filter(|link| link.source < self.clauses.len()) {
            targets[link.source].push(link.target);
        }
        targets
    }

    /// Whether following links from `from` arrives at `to`.
    pub fn leads_to(&self, from: usize, to: usize) -> bool {
        // Each clause's links are chained, so a long path costs no more than one pass over them.
        let mut last_from = vec![None; self.clauses.len()];
        let chain = |(index, link): (usize, &Link)| last_from.get_mut(link.source)?.replace(index);
        let earlier: Vec<_> = self.links.iter().enumerate().map(chain).collect();
        let mut waiting = vec![from];
        while let Some(clause) = waiting.pop() {
            let last = last_from.get_mut(clause).and_then(Option::take);
            for index in std::iter::successors(last, |&index| earlier[index]) {
                if self.links[index].target == to {
                    return true;
                }
                waiting.push(self.links[index].target);
            }
        }
        false
    }
}
