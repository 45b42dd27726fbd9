//! An annotator who knows the answer, at the window's keys. `docs/annotating.md` has the rules
//! that this follows, and a test types its keys into the real window.

use clausa_corpus::{Argument, Error, Link, Scheme, Shown, Via};
use clausa_ranker::nearest_target;
use clausa_store::{Edit, LinkEnd};
use clausa_suggest::{Advisor, ClauseSuggestion, Sureness};

use super::sheet::Sheet;

/// With fewer confident labels than this, the key that takes them saves nothing.
const WORTH_A_BULK: usize = 2;
/// How many targets have a number.
const NUMBERED: usize = 10;

/// What typing one review came to.
#[derive(Default)]
pub(super) struct Typed {
    /// Named as the window's key map names them.
    pub keys: Vec<String>,
    pub edits: Vec<Edit>,
    /// How many labels had a suggestion when they were first given, and how many of those were right.
    pub shown: usize,
    pub right: usize,
    pub in_bulk: usize,
    pub right_in_bulk: usize,
}

/// What is on screen for one clause.
#[derive(Clone, Default)]
struct Offer {
    label: Option<Shown>,
    is_confident: bool,
    /// Each with its target's place.
    shortlist: Vec<(usize, Shown)>,
    is_proposed: bool,
}

pub(super) struct Typist<'a> {
    scheme: &'a Scheme,
    answer: Argument<'a>,
    /// With none, there are no suggested labels, and the nearest-claim rule proposes links.
    advisor: Option<&'a Advisor>,
    labels: Vec<Option<String>>,
    links: Vec<Link>,
    /// The clauses whose proposed link was turned down.
    declined: Vec<usize>,
    focus: usize,
    sheet: Sheet,
    typed: Typed,
}

impl<'a> Typist<'a> {
    /// `answer` must label every clause.
    pub fn type_out(
        scheme: &'a Scheme,
        answer: Argument<'a>,
        advisor: Option<&'a Advisor>,
    ) -> Result<Typed, Error> {
        let labels = vec![None; answer.labels.len()];
        let mut typist = Self {
            scheme,
            answer,
            advisor,
            labels,
            links: Vec::new(),
            declined: Vec::new(),
            focus: 0,
            sheet: Sheet::new(answer.clauses),
            typed: Typed::default(),
        };
        typist.label_all()?;
        typist.link_all()?;
        typist.press("f");
        Ok(typist.typed)
    }

    fn label_all(&mut self) -> Result<(), Error> {
        while self.labels != self.answer.labels {
            let offers = self.offers()?;
            let clauses = 0..self.labels.len();
            let open: Vec<_> =
                clauses.clone().filter(|&clause| self.labels[clause].is_none()).collect();
            let is_bulk = |&clause: &usize| offers[clause].is_confident && self.sheet.shows(clause);
            let confident: Vec<_> = open.iter().copied().filter(is_bulk).collect();
            if confident.len() >= WORTH_A_BULK {
                self.press(".");
                for clause in confident {
                    self.set_label(
                        clause,
                        offers[clause].label.as_ref().map(|shown| shown.value.clone()),
                        Via::Bulk,
                        &offers,
                    );
                }
                self.advance(0)?;
                continue;
            }
            // A label that the bulk got wrong is corrected from the stop that is nearest to it.
            let is_due = |&clause: &usize| {
                self.labels[clause].is_some()
                    && self.labels[clause] != self.answer.labels[clause]
                    && open.iter().all(|&stop| {
                        self.path(self.focus, clause).len() <= self.path(stop, clause).len()
                    })
            };
            let clause = clauses
                .filter(is_due)
                .min_by_key(|&clause| self.path(self.focus, clause).len())
                .unwrap_or(self.focus);
            self.go_to(clause);
            let right = self.answer.labels[clause].clone();
            let is_taken = self.labels[clause].is_none()
                && offers[clause].label.as_ref().map(|shown| &shown.value) == right.as_ref();
            let key =
                right.as_ref().and_then(|id| self.scheme.label(id)).map_or("", |label| &label.key);
            self.press(if is_taken { "enter" } else { key });
            self.set_label(
                clause,
                right,
                if is_taken { Via::Accepted } else { Via::Chosen },
                &offers,
            );
            if open.is_empty() && clause + 1 < self.labels.len() {
                self.move_to(clause + 1);
            } else {
                self.advance(clause)?;
            }
        }
        Ok(())
    }

    fn link_all(&mut self) -> Result<(), Error> {
        let mut settled = vec![false; self.labels.len()];
        loop {
            let offers = self.offers()?;
            let (stops, answer) = (self.stops(&offers), self.answer);
            let proposal = |clause: usize| {
                offers[clause].shortlist.first().filter(|_| offers[clause].is_proposed)
            };
            let is_wrong = |&clause: &usize| {
                let proposed = proposal(clause).map(|(target, shown)| (*target, &shown.value));
                !settled[clause]
                    && proposed != answer.link_from(clause).map(|link| (link.target, &link.kind))
            };
            let Some(nearest) = (0..settled.len())
                .filter(is_wrong)
                .min_by_key(|&clause| self.path(self.focus, clause).len())
            else {
                let rest: Vec<_> =
                    stops.into_iter().filter(|&clause| proposal(clause).is_some()).collect();
                let Some(&nearest) =
                    rest.iter().min_by_key(|&&clause| self.path(self.focus, clause).len())
                else {
                    return Ok(());
                };
                if !self.sheet.shows(nearest) {
                    self.go_to(nearest);
                }
                self.press("shift+enter");
                for clause in rest {
                    if self.sheet.shows(clause) {
                        self.set_link(clause, Via::Bulk, &offers);
                        settled[clause] = true;
                    }
                }
                self.advance(self.focus)?;
                continue;
            };
            // It takes the links on its way to the next wrong one, unless the arrows are quicker.
            let on_the_way =
                stops.iter().position(is_wrong).filter(|_| stops.first() == Some(&self.focus));
            if on_the_way.is_none_or(|count| self.path(self.focus, nearest).len() < count) {
                self.go_to(nearest);
            }
            let (clause, is_right) = (self.focus, !is_wrong(&self.focus));
            if is_right && proposal(clause).is_some() {
                self.press("enter");
            } else {
                self.correct_link(&offers[clause]);
            }
            self.set_link(clause, if is_right { Via::Accepted } else { Via::Chosen }, &offers);
            settled[clause] = true;
            self.advance(clause)?;
        }
    }

    /// Presses the keys that give the focused clause its right link.
    fn correct_link(&mut self, offer: &Offer) {
        let Some(link) = self.answer.link_from(self.focus) else { return self.press("u") };
        let kinds: Vec<_> = self
            .scheme
            .link_types
            .iter()
            .filter(|kind| !kind.retired)
            .map(|kind| &kind.id)
            .collect();
        let kind = kinds.iter().position(|id| **id == link.kind).unwrap_or(0);
        let allows = |target: usize| {
            let ends = self.answer.label(self.focus).zip(self.answer.label(target));
            target != self.focus
                && ends.is_some_and(|(source, target)| self.scheme.may_link(source, target))
        };
        let number =
            allows(link.target).then(|| (0..link.target).filter(|&target| allows(target)).count());
        let likeliest = offer.shortlist.first();
        match (number.filter(|&number| number < NUMBERED), ["s", "a"].get(kind)) {
            (_, Some(key)) if likeliest.is_some_and(|(target, _)| *target == link.target) => {
                self.press(key)
            }
            (Some(number), Some(_)) => {
                let usual = likeliest.filter(|_| offer.is_proposed).map(|(_, shown)| &shown.value);
                let shift = if usual.or(kinds.first().copied()) == Some(&link.kind) {
                    ""
                } else {
                    "shift+"
                };
                self.press(&format!("alt+{shift}{}", (number + 1) % NUMBERED));
                // The window shows a target that is out of view, and waits.
                if !self.sheet.shows(link.target) {
                    self.sheet.reveal(link.target);
                    self.press("enter");
                }
            }
            (_, key) => {
                let from = likeliest.map_or(self.focus, |(target, _)| *target);
                let between = (from.min(link.target) + 1..from.max(link.target))
                    .filter(|&clause| clause != self.focus);
                let arrow = if link.target < from { "shift+arrowup" } else { "shift+arrowdown" };
                let steps = between.count() + usize::from(from != link.target);
                let shown = likeliest
                    .and_then(|(_, shown)| kinds.iter().position(|id| **id == shown.value));
                let turns = key
                    .map_or((kind + kinds.len() - shown.unwrap_or(0)) % kinds.len().max(1), |_| 0);
                let keys = [
                    vec!["l"],
                    vec![arrow; steps],
                    vec!["arrowright"; turns],
                    vec![key.unwrap_or(&"enter")],
                ];
                keys.concat().into_iter().for_each(|key| self.press(key));
                self.sheet.reveal(from);
                self.sheet.reveal(link.target);
            }
        }
        self.sheet.reveal(self.focus);
    }

    fn offers(&self) -> Result<Vec<Offer>, Error> {
        let clauses = self.answer.clauses;
        let Some(advisor) = self.advisor else {
            return Ok((0..clauses.len())
                .map(|source| self.by_rule(source).unwrap_or_default())
                .collect());
        };
        let placed = |shown: Shown| {
            Some((clauses.iter().position(|&span| Some(span) == shown.target)?, shown))
        };
        let offer = |advice: ClauseSuggestion| Offer {
            is_confident: advice.sureness == Sureness::Confident,
            label: Some(advice.label),
            shortlist: advice.links.into_iter().filter_map(placed).collect(),
            is_proposed: advice.link_proposed,
        };
        Ok(advisor
            .advise_fully(self.scheme, &self.labels, &self.links)?
            .into_iter()
            .map(offer)
            .collect())
    }

    /// The rule is right less often for a clause that must have a link, so those come first.
    fn by_rule(&self, source: usize) -> Option<Offer> {
        let current =
            Argument { clauses: self.answer.clauses, labels: &self.labels, links: &self.links };
        let target = nearest_target(self.scheme, current, source)?;
        let confidence =
            if self.scheme.label(current.label(source)?)?.needs_link { 0.0 } else { 1.0 };
        let value = self.scheme.link_types.first()?.id.clone();
        let shown = Shown {
            value,
            target: Some(current.clauses[target]),
            confidence,
            model: "nearest-claim".into(),
        };
        Some(Offer { shortlist: vec![(target, shown)], is_proposed: true, ..Offer::default() })
    }

    /// The clauses that await a link, the least confident first.
    fn stops(&self, offers: &[Offer]) -> Vec<usize> {
        let awaits = |&clause: &usize| {
            let label = self.labels[clause].as_ref().and_then(|id| self.scheme.label(id));
            let is_decided = self.declined.contains(&clause)
                || self.links.iter().any(|link| link.source == clause);
            !is_decided
                && (offers[clause].is_proposed || label.is_some_and(|label| label.needs_link))
        };
        let confidence = |clause: usize| {
            offers[clause]
                .shortlist
                .first()
                .filter(|_| offers[clause].is_proposed)
                .map_or(-1.0, |(_, shown)| shown.confidence)
        };
        let mut stops: Vec<_> = (0..offers.len()).filter(awaits).collect();
        stops.sort_by(|&a, &b| confidence(a).total_cmp(&confidence(b)));
        stops
    }

    /// Where the window puts the focus after a decision.
    fn advance(&mut self, from: usize) -> Result<(), Error> {
        let count = self.labels.len();
        let open = (from..from + count)
            .map(|clause| clause % count)
            .find(|&clause| self.labels[clause].is_none());
        let next = match open {
            Some(clause) => clause,
            None => self.stops(&self.offers()?).first().copied().unwrap_or(self.focus),
        };
        self.move_to(next);
        Ok(())
    }

    /// The fewest keys that move the focus.
    fn path(&self, from: usize, to: usize) -> Vec<&'static str> {
        let walk =
            |from: usize| vec![if to < from { "arrowup" } else { "arrowdown" }; from.abs_diff(to)];
        let paths = [
            walk(from),
            [vec!["home"], walk(0)].concat(),
            [vec!["end"], walk(self.labels.len() - 1)].concat(),
        ];
        paths.into_iter().min_by_key(Vec::len).unwrap_or_default()
    }

    fn go_to(&mut self, clause: usize) {
        for key in self.path(self.focus, clause) {
            self.press(key);
            self.move_to(match key {
                "home" => 0,
                "end" => self.labels.len() - 1,
                "arrowup" => self.focus - 1,
                _ => self.focus + 1,
            });
        }
    }

    fn move_to(&mut self, clause: usize) {
        self.focus = clause;
        self.sheet.reveal(clause);
    }

    fn press(&mut self, key: &str) {
        self.typed.keys.push(key.to_owned());
    }

    fn set_label(&mut self, clause: usize, label: Option<String>, via: Via, offers: &[Offer]) {
        let shown = offers[clause].label.clone().filter(|_| self.labels[clause].is_none());
        if let Some(shown) = &shown {
            let is_right = self.answer.label(clause) == Some(&shown.value);
            self.typed.shown += 1;
            self.typed.right += usize::from(is_right);
            self.typed.in_bulk += usize::from(via == Via::Bulk);
            self.typed.right_in_bulk += usize::from(via == Via::Bulk && is_right);
        }
        self.labels[clause].clone_from(&label);
        self.typed.edits.push(Edit::Label {
            clause: self.answer.clauses[clause],
            label,
            via,
            shown,
            replaces: None,
        });
    }

    /// Gives a clause its right link, or none.
    fn set_link(&mut self, source: usize, via: Via, offers: &[Offer]) {
        let (link, clauses) = (self.answer.link_from(source), self.answer.clauses);
        let to = link.map(|link| LinkEnd { target: clauses[link.target], kind: link.kind.clone() });
        let shown = offers[source]
            .shortlist
            .first()
            .filter(|_| offers[source].is_proposed)
            .map(|(_, shown)| shown.clone());
        match link {
            Some(link) => self.links.push(link.clone()),
            None => self.declined.push(source),
        }
        if link.is_some() {
            self.typed.edits.push(Edit::Link {
                source: clauses[source],
                to,
                via,
                shown,
                replaces: None,
            });
        }
    }
}
