//! Settles gold from the annotators' votes and the lead's rulings.

use std::sync::Arc;

use clausa_agreement::{Dispute, Method, Ruling, Voters};
use clausa_corpus::{Annotation, Review, Scheme, TextIndex, best_overlap};
use clausa_store::{Directive, GoldRuling, LinkEnd, Person, Viewer};

use super::poll::{Poll, fit, settled_by};
use super::{Case, Disputes, Doubt, Lead, Settled};
use crate::models::{Curriculum, Library, judge_labels};
use crate::neural::Encoder;
use crate::{Error, Job};

impl Lead {
    pub fn settle(&mut self, method: Method) -> Result<Settled, Error> {
        let (polls, scheme) = (self.polls()?, self.project.scheme()?);
        let voters = fit(&scheme, &polls, method);
        let (mut settled, mut directives) = (Settled::default(), Vec::new());
        for poll in &polls {
            let count = poll.count(&voters, &scheme);
            let is_up_to_date = poll.is_up_to_date(count.as_ref());
            let has_gold = count.is_some() || is_up_to_date && poll.review.gold().is_some();
            settled.with_gold += usize::from(has_gold);
            settled.disputes += poll.disputes(&voters, &scheme).len();
            if !is_up_to_date {
                settled.changed += usize::from(has_gold);
                directives.push(poll.record(count));
            }
        }
        self.direct(directives)?;
        if settled.with_gold == 0 {
            return Err(Error::bad_input(
                "no review has a finished round yet; merge the annotators' packets first",
            ));
        }
        Ok(settled)
    }

    pub fn disputes(
        &mut self,
        method: Method,
        anonymous: bool,
        limit: usize,
    ) -> Result<Disputes, Error> {
        let (polls, scheme) = (self.polls()?, self.project.scheme()?);
        let (_, voters) = self.voters.insert((method, fit(&scheme, &polls, method)));
        let mut open = Vec::new();
        for poll in &polls {
            open.extend(poll.disputes(voters, &scheme).into_iter().map(|dispute| (poll, dispute)));
        }
        open.sort_by(|a, b| b.1.doubt.total_cmp(&a.1.doubt));
        let total = open.len();
        let cases = open.into_iter().take(limit);
        let cases =
            cases.filter_map(|(poll, dispute)| case(voters, &scheme, poll, dispute, anonymous));
        Ok(Disputes { total, cases: cases.collect(), settled_by: settled_by(&polls) })
    }

    /// The method behind most of the gold that was voted here.
    pub fn settled_by(&self) -> Result<Option<Method>, Error> {
        Ok(settled_by(&self.polls()?))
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
        let (poll, scheme) = (self.poll(&review)?, self.project.scheme()?);
        let voters = self.voters(&scheme, method)?;
        let disputes = poll.disputes(voters, &scheme).into_iter();
        Ok(disputes
            .filter_map(|dispute| case(voters, &scheme, &poll, dispute, anonymous))
            .collect())
    }

    pub fn explain(&mut self, review: String, text: String) -> Result<(), Error> {
        if self.poll(&review)?.review.gold().is_none() {
            return Err(Error::bad_input("that review has no gold to explain yet"));
        }
        self.direct([Directive::Explain { review, text }])
    }

    /// The gold labels that a cross-validated model doubts, the most doubted first.
    pub fn doubts(
        &mut self,
        encoder: Option<Arc<dyn Encoder>>,
        job: &Job,
    ) -> Result<Vec<Doubt>, Error> {
        let mut polls = self.polls()?;
        polls.retain(|poll| poll.review.gold().is_some());
        if polls.is_empty() {
            return Err(Error::bad_input("there is no gold to check yet; settle some first"));
        }
        let (mut curriculum, mut owners) = (Curriculum::empty_for(&self.project)?, Vec::new());
        for poll in &polls {
            curriculum.add(&poll.review);
            owners.resize(curriculum.len(), poll);
        }
        let judged = judge_labels(&curriculum, &Library::new(encoder), job)?;
        let mut doubts = Vec::new();
        for found in judged.into_iter().filter(|found| found.given != found.suggested) {
            let Poll { key, review, rulings, .. } = owners[found.entry];
            let Some(clause) = best_overlap(found.clause, &review.clauses) else { continue };
            doubts.push(Doubt {
                review: key.clone(),
                id: review.id.clone(),
                clause,
                text: TextIndex::new(&review.text).slice(found.clause).to_owned(),
                gold: found.given,
                suggested: found.suggested,
                margin: found.margin,
                ruled: rulings.iter().any(|ruling| ruling.clause == clause),
            });
        }
        doubts.sort_by(|a, b| b.margin.total_cmp(&a.margin));
        Ok(doubts)
    }

    /// Counts again the voted gold that `person` had a part in, as it is to be once their work is
    /// excluded or restored.
    pub(super) fn recounts_for(
        &self,
        person: &Person,
        excluded: bool,
    ) -> Result<Vec<Directive>, Error> {
        let (mut polls, mut voted_on) = (Vec::new(), Vec::new());
        for mut stored in self.stored()? {
            let theirs = stored.rounds.iter_mut().filter(|round| round.is_by(&person.name));
            theirs.for_each(|round| round.excluded = excluded);
            if stored.has_finished(&person.name) && self.project.was_counted(&stored.key)? {
                voted_on.push(polls.len());
            }
            polls.push(Poll::from(stored));
        }
        let scheme = self.project.scheme()?;
        let voters = fit(&scheme, &polls, settled_by(&polls).unwrap_or_default());
        let voted_on = voted_on.into_iter().map(|index| &polls[index]);
        let own = voted_on.filter(|poll| !poll.is_imported);
        Ok(own.map(|poll| poll.record(poll.count(&voters, &scheme))).collect())
    }

    /// Sets or lifts the ruling on one clause, and lets the votes settle the others around it.
    fn recount(
        &mut self,
        review: String,
        method: Method,
        clause: usize,
        ruling: Option<Ruling>,
        reason: String,
    ) -> Result<(), Error> {
        let (mut poll, scheme) = (self.poll(&review)?, self.project.scheme()?);
        check_ruling(&scheme, &poll.review, clause, ruling.as_ref())?;
        let was_ruled = !poll.rulings.is_empty();
        poll.rulings.retain(|other| other.clause != clause);
        poll.rulings.extend(ruling.clone());
        let count = poll.count(self.voters(&scheme, method)?, &scheme);
        if count.is_none() && !poll.is_imported && !was_ruled {
            return Err(Error::bad_input(
                "nobody has finished that review, so there is nothing to rule on",
            ));
        }
        let clauses = &poll.review.clauses;
        let ruling = ruling.map(|Ruling { label, link, .. }| {
            let link = link.map(|(target, kind)| LinkEnd { target: clauses[target], kind });
            GoldRuling { label, link, reason }
        });
        let rule = Directive::Rule { review, clause: clauses[clause], ruling };
        self.direct([rule].into_iter().chain((!poll.is_imported).then(|| poll.record(count))))
    }

    fn voters(&mut self, scheme: &Scheme, method: Method) -> Result<&Voters, Error> {
        let fitted = match self.voters.take().filter(|(fitted, _)| *fitted == method) {
            Some(fitted) => fitted,
            None => (method, fit(scheme, &self.polls()?, method)),
        };
        Ok(&self.voters.insert(fitted).1)
    }

    fn polls(&self) -> Result<Vec<Poll>, Error> {
        Ok(self.stored()?.into_iter().filter(|stored| !stored.excluded).map(Poll::from).collect())
    }

    fn poll(&self, key: &str) -> Result<Poll, Error> {
        let poll = Poll::from(self.project.review(&Viewer::Lead, key)?);
        if poll.excluded {
            return Err(Error::bad_input("that review is excluded; restore it first"));
        }
        Ok(poll)
    }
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
    poll: &Poll,
    mut dispute: Dispute,
    anonymous: bool,
) -> Option<Case> {
    let Annotation { labels, links, .. } = poll.count(voters, scheme)?;
    if anonymous {
        dispute.options.iter_mut().for_each(|option| option.annotators.fill("anonymous".into()));
    }
    let Review { id, text, clauses, .. } = &poll.review;
    Some(Case {
        review: poll.key.clone(),
        id: id.clone(),
        text: text.clone(),
        clauses: clauses.clone(),
        labels,
        links,
        dispute,
    })
}
