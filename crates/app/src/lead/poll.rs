//! What a review's gold is settled from: the votes, the lead's rulings, and any imported gold.

use clausa_agreement::{Dispute, Method, Ruling, Voters};
use clausa_corpus::{Annotation, AnnotationKind, Review, Scheme, Status, Via};
use clausa_store::{Directive, Round, StoredReview};

pub(super) struct Poll {
    pub key: String,
    /// Without excluded work. Without hidden checks too, or a check would be marked against itself.
    pub review: Review,
    pub rulings: Vec<Ruling>,
    /// Its gold was imported, so the votes have no say, even if they settled it somewhere else.
    pub is_imported: bool,
    pub excluded: bool,
}

impl From<StoredReview> for Poll {
    fn from(mut stored: StoredReview) -> Self {
        stored.rounds.retain(|round| !round.excluded && !round.is_check);
        let is_imported = stored.rounds.iter().any(|Round { annotation, ruled, .. }| {
            annotation.kind == AnnotationKind::Gold
                && annotation.status() == Status::Finished
                && ruled.is_none()
        });
        let rulings = stored.rounds.iter().flat_map(rulings).collect();
        let (key, excluded) = (stored.key.clone(), stored.excluded);
        Self { key, review: stored.into(), rulings, is_imported, excluded }
    }
}

impl Poll {
    /// What the votes make of the review around its rulings. `None` with no votes, or no say.
    pub fn count(&self, voters: &Voters, scheme: &Scheme) -> Option<Annotation> {
        if self.is_imported { None } else { voters.gold(scheme, &self.review, &self.rulings) }
    }

    pub fn disputes(&self, voters: &Voters, scheme: &Scheme) -> Vec<Dispute> {
        if self.is_imported {
            return Vec::new();
        }
        voters.disputes(scheme, &self.review, &self.rulings)
    }

    /// Whether gold says what this count does. With no count, whether it rests on no vote of ours.
    pub fn is_up_to_date(&self, count: Option<&Annotation>) -> bool {
        let vias = |gold: &Annotation| -> Vec<_> {
            gold.provenance.iter().flatten().map(|entry| entry.via).collect()
        };
        match (self.review.gold(), count) {
            (Some(old), Some(new)) => {
                old.labels == new.labels && old.links == new.links && vias(old) == vias(new)
            }
            (Some(old), None) => self.is_imported || !old.has(Via::Voted),
            (None, count) => count.is_none(),
        }
    }

    pub fn record(&self, count: Option<Annotation>) -> Directive {
        let clauses = Some(self.review.clauses.clone());
        let annotation = count.map(|count| Box::new(Annotation { clauses, ..count }));
        Directive::Count { review: self.key.clone(), annotation }
    }
}

fn rulings(gold: &Round) -> Vec<Ruling> {
    let argument = gold.argument();
    let ruling = |&clause: &usize| {
        let link = argument.link_from(clause).map(|link| (link.target, link.kind.clone()));
        Some(Ruling { clause, label: argument.label(clause)?.to_owned(), link })
    };
    gold.ruled.iter().flatten().filter_map(ruling).collect()
}

pub(super) fn fit(scheme: &Scheme, polls: &[Poll], method: Method) -> Voters {
    let counted = polls.iter().filter(|poll| !poll.excluded);
    Voters::fit(scheme, &counted.map(|poll| poll.review.clone()).collect::<Vec<_>>(), method)
}

/// The method behind most of the gold that was voted here.
pub(super) fn settled_by(polls: &[Poll]) -> Option<Method> {
    let voted_by = |method: &Method| {
        let own = polls.iter().filter(|poll| !poll.is_imported);
        let provenance = own.filter_map(|poll| poll.review.gold()).flat_map(|g| &g.provenance);
        let shown = provenance.flatten().filter_map(|provenance| provenance.shown.as_ref());
        shown.filter(|shown| shown.model == method.name()).count()
    };
    let methods = [Method::DawidSkene, Method::Majority].into_iter();
    methods.filter(|method| voted_by(method) > 0).max_by_key(voted_by)
}
