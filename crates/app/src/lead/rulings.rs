//! The lead's decisions on single clauses of gold.

use clausa_agreement::{DisputeLink, Method, Ruling};
use clausa_corpus::{Argument, Breach, BreachKind, Link, Scheme, Span, best_overlap};
use clausa_store::{Directive, GoldRuling, LinkEnd, Poll};
use serde::Serialize;
use ts_rs::TS;

use super::Lead;
use super::gold::disputed;
use crate::Error;

/// A ruling in part. What it leaves out stays as gold has it, where the scheme allows.
#[derive(Clone, Debug, Default)]
pub struct Amendment {
    pub clause: usize,
    pub label: Option<String>,
    /// `Some(None)` for no link.
    pub target: Option<Option<usize>>,
    pub link_type: Option<String>,
    /// The reason that was given stays for as long as the label does.
    pub reason: Option<String>,
}

/// How a ruling that has not been made would fit the rest of gold.
#[derive(Debug, Serialize, TS)]
pub struct RulingCheck {
    /// A rule that it would break. Gold is unfinished while it breaks one.
    pub breach: Option<String>,
    /// The clauses that its label may link to without making a cycle.
    pub targets: Vec<usize>,
    /// A link to the nearest of those, preferring an earlier one.
    pub nearest: Option<DisputeLink>,
    /// Its own link if that is allowed. One that is not, or is needed and missing, goes to the nearest.
    pub mended: Option<DisputeLink>,
}

impl Lead {
    pub fn check_ruling(
        &mut self,
        clauses: Vec<Span>,
        mut labels: Vec<Option<String>>,
        mut links: Vec<Link>,
        ruling: Ruling,
    ) -> Result<RulingCheck, Error> {
        let scheme = self.project.scheme()?;
        check_ruling(&scheme, &ruling, clauses.len())?;
        check_clause(ruling.clause, clauses.len().min(labels.len()))?;
        let Ruling { clause, label, link } = ruling;
        labels[clause] = Some(label.clone());
        links.retain(|link| link.source != clause);
        links.extend(link.clone().map(|(target, kind)| Link { source: clause, target, kind }));
        let gold = Argument { clauses: &clauses, labels: &labels, links: &links };

        let breach = scheme.breaches(gold).into_iter().find_map(|breach| {
            let Breach { kind, clause: at, message } = breach;
            let links_here = gold.link_from(at).is_some_and(|link| link.target == clause);
            if kind == BreachKind::WrongTarget && links_here {
                return Some(format!("Clause {} links here. {message}", at + 1));
            }
            (at == clause).then_some(message)
        });
        let is_allowed = |&target: &usize| {
            gold.label(target).is_none_or(|theirs| scheme.may_link(&label, theirs))
                && target != clause
                && !gold.leads_to(target, clause)
        };
        let targets: Vec<_> = (0..clauses.len()).filter(is_allowed).collect();
        let near = targets.iter().rfind(|&&target| target < clause).or(targets.first()).copied();
        let to = |target: Option<usize>, kind: Option<String>| {
            Some(DisputeLink { target: target?, kind: kind? })
        };
        let nearest = to(near, usual_link_type(&scheme).ok());
        let mended = match link {
            Some((own, kind)) => to(targets.contains(&own).then_some(own).or(near), Some(kind)),
            None => nearest.clone().filter(|_| scheme.label(&label).is_some_and(|l| l.needs_link)),
        };
        Ok(RulingCheck { breach, targets, nearest, mended })
    }

    pub fn rule(
        &mut self,
        review: String,
        method: Method,
        ruling: Ruling,
        reason: String,
    ) -> Result<(), Error> {
        self.decide(review, method, ruling.clause, Some((ruling, reason)))
    }

    pub fn reopen(&mut self, review: String, method: Method, clause: usize) -> Result<(), Error> {
        self.decide(review, method, clause, None)
    }

    /// Returns the whole ruling that it made.
    pub fn amend(
        &mut self,
        review: String,
        method: Method,
        amendment: Amendment,
    ) -> Result<Ruling, Error> {
        let (poll, scheme) = (self.poll(&review)?, self.project.scheme()?);
        let gold = poll.gold(&*self.project.voters(method)?, &scheme).ok_or_else(no_votes)?;
        let now = disputed(&poll.review, &gold);
        let now = Argument { clauses: &now.clauses, labels: &now.labels, links: &now.links };
        let Amendment { clause, label, target, link_type, reason } = amendment;
        check_clause(clause, now.clauses.len())?;
        let label = label.as_deref().or(now.label(clause)).ok_or_else(|| {
            Error::bad_input(format!("gold has no label on clause {clause}, so give one"))
        })?;
        let label = scheme.current_label(label);

        let had = now.link_from(clause);
        let voted = voted_links(&poll, now, clause);
        let fits = |link: &&Link| {
            let is_same = now.label(clause) == Some(label) && Some(*link) == had;
            is_same || now.label(link.target).is_none_or(|theirs| scheme.may_link(label, theirs))
        };
        let needs_link = scheme.label(label).is_some_and(|label| label.needs_link);
        let target = target.unwrap_or_else(|| {
            let wanted = voted.iter().filter(|_| needs_link || link_type.is_some());
            had.into_iter().chain(wanted).find(fits).map(|link| link.target)
        });
        let link = match (target, link_type) {
            (None, None) => None,
            (None, Some(_)) => {
                let fault =
                    format!("clause {clause} has no link to give a type; name a target too");
                return Err(Error::bad_input(fault));
            }
            (Some(target), Some(kind)) => Some((target, kind)),
            (Some(target), None) => {
                let drawn = voted.iter().find(|link| link.target == target);
                let kind = had.or(drawn).or(voted.first()).map(|link| link.kind.clone());
                Some((target, kind.map_or_else(|| usual_link_type(&scheme), Ok)?))
            }
        };
        let earlier = poll.review.latest_gold().and_then(|gold| {
            let own =
                best_overlap(now.clauses[clause], gold.argument(&poll.review.clauses).clauses);
            gold.notes.iter().find(|note| note.clause.is_some() && note.clause == own)
        });
        let kept =
            earlier.filter(|_| now.label(clause) == Some(label)).map(|note| note.text.clone());
        let ruling = Ruling { clause, label: label.to_owned(), link };
        self.rule(review, method, ruling.clone(), reason.or(kept).unwrap_or_default())?;
        Ok(ruling)
    }

    /// Sets or lifts the ruling on one clause. The votes settle the others around it.
    fn decide(
        &mut self,
        review: String,
        method: Method,
        clause: usize,
        ruling: Option<(Ruling, String)>,
    ) -> Result<(), Error> {
        let (poll, scheme) = (self.poll(&review)?, self.project.scheme()?);
        let units = poll.review.units();
        check_clause(clause, units.len())?;
        ruling.iter().try_for_each(|(ruling, _)| check_ruling(&scheme, ruling, units.len()))?;
        let has_votes = poll.review.finished_rounds().next().is_some();
        if !has_votes && !poll.is_imported && poll.rulings.is_empty() {
            return Err(no_votes());
        }
        let ruling = ruling.map(|(Ruling { label, link, .. }, reason)| {
            let link = link.map(|(target, kind)| LinkEnd { target: units[target], kind });
            GoldRuling { label, link, reason }
        });
        let is_new = !poll.is_imported && poll.method != Some(method);
        let settle = is_new.then(|| Directive::Settle { review: review.clone(), method });
        self.direct(settle.into_iter().chain([Directive::Rule {
            review,
            clause: units[clause],
            ruling,
        }]))
    }
}

/// The links that annotators drew from a clause, the most drawn first.
fn voted_links(poll: &Poll, gold: Argument<'_>, clause: usize) -> Vec<Link> {
    let rounds = poll.review.last_finished_rounds().into_iter();
    let links =
        rounds.flat_map(|round| round.argument(&poll.review.clauses).links_on(gold.clauses));
    let mut links: Vec<_> = links.filter(|link| link.source == clause).collect();
    links.sort();
    let mut alike: Vec<_> = links.chunk_by(Link::eq).collect();
    alike.sort_by_key(|alike| std::cmp::Reverse(alike.len()));
    alike.into_iter().map(|alike| alike[0].clone()).collect()
}

fn usual_link_type(scheme: &Scheme) -> Result<String, Error> {
    let usual = scheme.link_types.iter().min_by_key(|kind| kind.retired);
    Ok(usual.ok_or_else(|| Error::bad_input("the scheme has no link types"))?.id.clone())
}

fn no_votes() -> Error {
    Error::bad_input("nobody has finished that review, so there is nothing to rule on")
}

fn check_clause(clause: usize, count: usize) -> Result<(), Error> {
    match clause < count {
        true => Ok(()),
        false => Err(Error::bad_input(format!("the review has {count} clauses, counted from 0"))),
    }
}

fn check_ruling(scheme: &Scheme, ruling: &Ruling, count: usize) -> Result<(), Error> {
    let Ruling { clause, label, link } = ruling;
    let fault = match link {
        _ if scheme.label(label).is_none() => format!("the scheme has no label {label:?}"),
        Some((target, _)) if target == clause => "a clause can't link to itself".into(),
        Some((_, kind)) if scheme.link_type_index(kind).is_none() => {
            format!("the scheme has no link type {kind:?}")
        }
        Some((target, _)) => return check_clause(*target, count),
        None => return Ok(()),
    };
    Err(Error::bad_input(fault))
}
