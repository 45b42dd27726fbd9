//! How each label and link of gold was reached.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Annotation, Breach, BreachKind, Review, Scheme, Span, best_overlap};

/// Each list has one entry a clause, `None` where there is nothing to say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reached {
    /// How the votes were weighed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    pub labels: Vec<Option<Way>>,
    /// Of the link that leaves the clause, or of its having none.
    pub links: Vec<Option<Way>>,
}

/// These go by heads, however the votes were weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    /// Two or more finished the review, and all gave it.
    Unanimous,
    /// It has more votes than any other answer.
    Majority,
    /// It is the only vote.
    Single,
    /// The lead decided it.
    Ruled,
    /// Another answer has as many votes.
    Tie,
    /// Another answer has more votes, but breaks a rule or was weighed as less likely.
    Minority,
    /// It breaks a rule.
    Open,
}

impl Way {
    pub fn is_settled(self) -> bool {
        !matches!(self, Self::Tie | Self::Minority | Self::Open)
    }
}

impl Reached {
    pub fn blank(clauses: usize) -> Self {
        Self { method: None, labels: vec![None; clauses], links: vec![None; clauses] }
    }

    /// Of one clause's label and link.
    pub fn ways(&self, clause: usize) -> impl Iterator<Item = Way> {
        [&self.labels, &self.links].into_iter().filter_map(move |ways| *ways.get(clause)?)
    }
}

impl Annotation {
    /// Whether it is gold that breaks a rule, and so waits for the lead.
    pub fn is_open(&self) -> bool {
        self.ways().any(|way| way == Way::Open)
    }

    /// Whether none of its labels and links is a tie, or otherwise left for the lead.
    pub fn is_settled(&self) -> bool {
        self.ways().all(Way::is_settled)
    }

    /// With no label and no link on each clause that is not settled.
    pub fn settled_part(&self) -> Cow<'_, Self> {
        let Some(reached) = self.reached.as_ref().filter(|_| !self.is_settled()) else {
            return Cow::Borrowed(self);
        };
        let is_settled = |clause| reached.ways(clause).all(Way::is_settled);
        let mut part = Self { status: Some(self.status()), reached: None, ..self.clone() };
        for (clause, label) in part.labels.iter_mut().enumerate() {
            label.take_if(|_| !is_settled(clause));
        }
        part.links.retain(|link| is_settled(link.source));
        Cow::Owned(part)
    }

    /// Marks the labels and links that are in these breaches as open, and no others.
    pub fn open(&mut self, breaches: &[Breach]) {
        if self.reached.is_none() && breaches.is_empty() {
            return;
        }
        let reached = self.reached.get_or_insert_with(|| Reached::blank(self.labels.len()).into());
        for way in reached.labels.iter_mut().chain(&mut reached.links) {
            way.take_if(|way| *way == Way::Open);
        }
        for Breach { kind, clause, .. } in breaches {
            let ways = match kind {
                BreachKind::Unlabelled | BreachKind::TooMany => &mut reached.labels,
                _ => &mut reached.links,
            };
            ways[*clause] = Some(Way::Open);
        }
    }

    /// The breaches that keep it open, each at the one of `units` that it falls in.
    pub fn open_breaches(&self, scheme: &Scheme, review: &Review, units: &[Span]) -> Vec<Breach> {
        let Some(reached) = self.reached.as_ref().filter(|_| self.is_open()) else {
            return Vec::new();
        };
        let argument = self.argument(&review.clauses);
        let carry = |breach: Breach| {
            reached.ways(breach.clause).find(|&way| way == Way::Open)?;
            Some(Breach { clause: best_overlap(argument.clauses[breach.clause], units)?, ..breach })
        };
        scheme.breaches(argument).into_iter().filter_map(carry).collect()
    }

    fn ways(&self) -> impl Iterator<Item = Way> {
        let entries = self.reached.iter().flat_map(|r| r.labels.iter().chain(&r.links));
        entries.flatten().copied()
    }
}
