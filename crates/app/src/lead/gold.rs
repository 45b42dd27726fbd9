//! Settles gold from the annotators' votes and the lead's rulings.
//!
//! Gold records in each label's provenance whether it was voted. Whatever was not, which is a
//! ruling or imported gold, stands when the votes are counted again.

use std::sync::Arc;

use clausa_agreement::{Dispute, Method, Ruling, Voters};
use clausa_corpus::{
    Annotation, AnnotationKind, Link, Note, Provenance, Review, Scheme, Status, TextIndex, Via,
    best_overlap,
};
use clausa_store::{Directive, Viewer};

use super::{Case, Counted, Disputes, Doubt, Lead, Settled};
use crate::models::doubted_labels;
use crate::neural::Encoder;
use crate::{Error, Job};

/// The annotator of the gold that Clausa writes.
const GOLD: &str = "gold";

impl Lead {
    pub fn settle(&mut self, method: Method) -> Result<Settled, Error> {
        let (Counted { reviews, keys, .. }, scheme) = (self.counted()?, self.project.scheme()?);
        let voters = Voters::fit(&scheme, &reviews, method);
        let (mut settled, mut directives) = (Settled::default(), Vec::new());
        for (review, key) in reviews.iter().zip(keys) {
            let fixed = rulings(review);
            let old = review.gold().map(|old| old.argument(&review.clauses));
            let new = voters.gold(&scheme, review, &fixed).filter(|_| !is_imported(review));
            settled.with_gold += usize::from(old.is_some() || new.is_some());
            let Some(new) = new else { continue };
            settled.disputes += voters.disputes(&scheme, review, &fixed).len();
            if old.is_none_or(|old| old.labels != new.labels || old.links != new.links) {
                settled.changed += 1;
                directives.push(set_gold(key, review, new, notes(review)));
            }
        }
        if settled.with_gold == 0 {
            return Err(Error::bad_input(
                "no review has a finished round yet; merge the annotators' packets first",
            ));
        }
        self.direct(directives).map(|()| settled)
    }

    pub fn disputes(
        &mut self,
        method: Method,
        anonymous: bool,
        limit: usize,
    ) -> Result<Disputes, Error> {
        let (Counted { reviews, keys, .. }, scheme) = (self.counted()?, self.project.scheme()?);
        let (_, voters) = self.voters.insert((method, Voters::fit(&scheme, &reviews, method)));
        let mut open = Vec::new();
        for (index, review) in reviews.iter().enumerate().filter(|(_, review)| !is_imported(review))
        {
            open.extend(
                voters
                    .disputes(&scheme, review, &rulings(review))
                    .into_iter()
                    .map(|dispute| (index, dispute)),
            );
        }
        open.sort_by(|a, b| b.1.doubt.total_cmp(&a.1.doubt));
        let total = open.len();
        let cases = open.into_iter().take(limit);
        let cases = cases.filter_map(|(index, dispute)| {
            case(voters, &scheme, &keys[index], &reviews[index], dispute, anonymous)
        });
        Ok(Disputes { total, cases: cases.collect() })
    }

    pub fn rule(
        &mut self,
        review: String,
        method: Method,
        ruling: Ruling,
        reason: String,
    ) -> Result<(), Error> {
        self.recount(review, method, ruling.clause, Some(ruling), reason)
    }

    pub fn reopen(&mut self, review: String, method: Method, clause: usize) -> Result<(), Error> {
        self.recount(review, method, clause, None, String::new())
    }

    pub fn cases(
        &mut self,
        review: String,
        method: Method,
        anonymous: bool,
    ) -> Result<Vec<Case>, Error> {
        let (counted, scheme) = (self.counted_review(&review)?, self.project.scheme()?);
        let voters = self.voters(&scheme, method)?;
        let disputes = voters.disputes(&scheme, &counted, &rulings(&counted)).into_iter();
        Ok(disputes
            .filter_map(|dispute| case(voters, &scheme, &review, &counted, dispute, anonymous))
            .collect())
    }

    pub fn explain(&mut self, review: String, text: String) -> Result<(), Error> {
        let counted = self.counted_review(&review)?;
        let mut gold = counted
            .gold()
            .cloned()
            .ok_or_else(|| Error::bad_input("that review has no gold to explain yet"))?;
        set_note(&mut gold.notes, None, text);
        gold.clauses.get_or_insert(counted.clauses);
        self.direct([Directive::Gold { review, annotation: Box::new(gold) }])
    }

    /// The gold labels that a cross-validated model doubts, the most doubted first.
    pub fn doubts(
        &mut self,
        encoder: Option<Arc<dyn Encoder>>,
        job: &Job,
    ) -> Result<Vec<Doubt>, Error> {
        let Counted { reviews, keys, .. } = self.counted()?;
        let with_gold: Vec<_> =
            reviews.iter().zip(&keys).filter(|(review, _)| review.gold().is_some()).collect();
        if with_gold.is_empty() {
            return Err(Error::bad_input("there is no gold to check yet; settle some first"));
        }
        let found = doubted_labels(
            self.project.scheme()?,
            with_gold.iter().map(|(review, _)| *review),
            encoder,
            job,
        )?;
        let mut doubts = Vec::new();
        for found in found {
            let (review, key) = with_gold[found.review];
            let Some(clause) = best_overlap(found.clause, &review.clauses) else { continue };
            let (id, text) =
                (review.id.clone(), TextIndex::new(&review.text).slice(found.clause).to_owned());
            doubts.push(Doubt {
                review: key.clone(),
                id,
                clause,
                text,
                gold: found.given,
                suggested: found.suggested,
                margin: found.margin,
            });
        }
        doubts.sort_by(|a, b| b.margin.total_cmp(&a.margin));
        Ok(doubts)
    }

    /// Sets or lifts the ruling on one clause, and lets the votes settle the others around it.
    fn recount(
        &mut self,
        key: String,
        method: Method,
        clause: usize,
        ruling: Option<Ruling>,
        reason: String,
    ) -> Result<(), Error> {
        let (review, scheme) = (self.counted_review(&key)?, self.project.scheme()?);
        check_ruling(&scheme, &review, clause, ruling.as_ref())?;
        let mut fixed = rulings(&review);
        fixed.retain(|other| other.clause != clause);
        fixed.extend(ruling);
        let gold = self.voters(&scheme, method)?.gold(&scheme, &review, &fixed);
        let mut notes = notes(&review);
        set_note(&mut notes, Some(clause), reason);
        let gold = gold.map_or_else(|| from_rulings_alone(&review, fixed), Ok)?;
        self.direct([set_gold(key, &review, gold, notes)])
    }

    fn voters(&mut self, scheme: &Scheme, method: Method) -> Result<&Voters, Error> {
        let fitted = match self.voters.take().filter(|(fitted, _)| *fitted == method) {
            Some(fitted) => fitted,
            None => (method, Voters::fit(scheme, &self.counted()?.reviews, method)),
        };
        Ok(&self.voters.insert(fitted).1)
    }

    fn counted_review(&self, key: &str) -> Result<Review, Error> {
        let counted = self.project.review(&Viewer::Lead, key)?.counted();
        counted.ok_or_else(|| Error::bad_input("that review is excluded; restore it first"))
    }
}

fn is_imported(review: &Review) -> bool {
    review.gold().is_some_and(|gold| gold.annotator != GOLD || gold.provenance.is_empty())
}

/// What stands of the review's gold whatever the votes say, on the review's own clauses.
fn rulings(review: &Review) -> Vec<Ruling> {
    let Some(gold) = review.gold() else { return Vec::new() };
    let argument = gold.argument(&review.clauses);
    let links = argument.links_on(&review.clauses);
    let was_voted = |clause: usize| {
        !is_imported(review)
            && matches!(gold.provenance.get(clause), Some(Some(Provenance { via: Via::Voted, .. })))
    };
    let ruling = |(clause, label): (usize, Option<String>)| {
        let link = links
            .iter()
            .find(|link| link.source == clause)
            .map(|link| (link.target, link.kind.clone()));
        Some(Ruling { clause, label: label?, link })
    };
    let labels = argument.labels_on(&review.clauses).into_iter().enumerate();
    labels.filter(|(clause, _)| !was_voted(*clause)).filter_map(ruling).collect()
}

/// The gold's notes, as far as they fit the review's own clauses.
fn notes(review: &Review) -> Vec<Note> {
    let Some(gold) = review.gold() else { return Vec::new() };
    gold.notes
        .iter()
        .filter(|note| note.clause.is_none() || gold.clauses.is_none())
        .cloned()
        .collect()
}

fn set_note(notes: &mut Vec<Note>, clause: Option<usize>, text: String) {
    notes.retain(|note| note.clause != clause);
    if !text.trim().is_empty() {
        notes.push(Note { clause, flagged: false, text });
    }
    notes.sort_by_key(|note| note.clause);
}

/// Imported gold is never overwritten: ours follows it as a later round.
fn set_gold(key: String, review: &Review, gold: Annotation, notes: Vec<Note>) -> Directive {
    let round = review.gold().map_or(1, |old| old.round.saturating_add(is_imported(review).into()));
    let annotation = Annotation {
        annotator: GOLD.into(),
        round,
        clauses: Some(review.clauses.clone()),
        notes,
        ..gold
    };
    Directive::Gold { review: key, annotation: Box::new(annotation) }
}

/// For a review that has gold but no votes.
fn from_rulings_alone(review: &Review, fixed: Vec<Ruling>) -> Result<Annotation, Error> {
    if review.gold().is_none() {
        return Err(Error::bad_input(
            "nobody has finished that review, so there is nothing to rule on",
        ));
    }
    let mut gold = Annotation::new(GOLD, vec![None; review.clauses.len()], Vec::new());
    (gold.kind, gold.status) = (AnnotationKind::Gold, Some(Status::Finished));
    gold.provenance = vec![None; review.clauses.len()];
    for Ruling { clause, label, link } in fixed {
        gold.labels[clause] = Some(label);
        gold.provenance[clause] = Some(Provenance { via: Via::Chosen, shown: None, active_ms: 0 });
        gold.links.extend(link.map(|(target, kind)| Link { source: clause, target, kind }));
    }
    gold.links.sort();
    Ok(gold)
}

fn check_ruling(
    scheme: &Scheme,
    review: &Review,
    clause: usize,
    ruling: Option<&Ruling>,
) -> Result<(), Error> {
    let count = review.clauses.len();
    let link = ruling.and_then(|ruling| ruling.link.as_ref());
    let fault = if clause >= count || link.is_some_and(|(target, _)| *target >= count) {
        format!("the review has {count} clauses, counted from 0")
    } else if link.is_some_and(|(target, _)| *target == clause) {
        "a clause can't link to itself".into()
    } else if let Some(Ruling { label, .. }) =
        ruling.filter(|ruling| scheme.label(&ruling.label).is_none())
    {
        format!("the scheme has no label {label:?}")
    } else if let Some((_, kind)) = link.filter(|(_, kind)| scheme.link_type_index(kind).is_none())
    {
        format!("the scheme has no link type {kind:?}")
    } else {
        return Ok(());
    };
    Err(Error::bad_input(fault))
}

fn case(
    voters: &Voters,
    scheme: &Scheme,
    key: &str,
    review: &Review,
    mut dispute: Dispute,
    anonymous: bool,
) -> Option<Case> {
    let Annotation { labels, links, .. } = voters.gold(scheme, review, &rulings(review))?;
    if anonymous {
        dispute.options.iter_mut().for_each(|option| option.annotators.fill("anonymous".into()));
    }
    let Review { id, text, clauses, .. } = review;
    Some(Case {
        review: key.to_owned(),
        id: id.clone(),
        text: text.clone(),
        clauses: clauses.clone(),
        labels,
        links,
        dispute,
    })
}
