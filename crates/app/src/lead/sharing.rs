//! Shares out reviews, moves unfinished ones, and sends finished ones back.

use std::collections::BTreeSet;

use clausa_corpus::{Status, digest};
use clausa_store::{Assignment, Directive, Person, StoredReview};

use super::choice::Chooser;
use super::reserve::Reserve;
use super::sharer::{Sharer, plain};
use super::{Allotment, Lead, Plan, known_person};
use crate::Error;
use crate::metadata::listed;

impl Lead {
    pub fn assign(&mut self, plan: Plan) -> Result<Allotment, Error> {
        let description = format!("the sharing out to {}", plan.annotators.join(", "));
        self.commit(&description, |lead| lead.plan_shares(&plan))
    }

    pub fn reassign(&mut self, from: String, to: Vec<String>) -> Result<Allotment, Error> {
        let description = format!("the reassignment from {from} to {}", to.join(", "));
        self.commit(&description, |lead| lead.plan_moves(&from, &to))
    }

    pub fn return_reviews(
        &mut self,
        reviews: Vec<String>,
        annotators: Vec<String>,
        comment: String,
        stage: Option<String>,
    ) -> Result<usize, Error> {
        let reviews = BTreeSet::from_iter(reviews);
        let plan =
            |lead: &Self| lead.plan_returns(&reviews, &annotators, &comment, stage.as_deref());
        Ok(self.commit("the return for another round", plan)?.reviews)
    }

    fn plan_shares(&self, plan: &Plan) -> Result<Sharer, Error> {
        let setup = self.project.setup()?;
        let mut sharer = Sharer::new(&setup, &plan.annotators)?;
        if !(1..=sharer.names.len()).contains(&plan.per_review) {
            let (wanted, named) = (plan.per_review, sharer.names.len());
            return Err(Error::bad_input(format!(
                "can't give each review to {wanted} of {named} annotators; choose from 1 to {named}, or name more"
            )));
        }
        if !(0.0..=1.0).contains(&plan.blind_share) {
            return Err(Error::bad_input("the blind share must be from 0 to 1"));
        }
        let mut reviews = self.stored()?;
        let draws = self.project.draws()?;
        let chooser = Chooser::new(plan, &reviews, &draws)?;
        let mut reserve = Reserve::new(&sharer, &reviews);
        reviews.retain(|review| !review.excluded);
        let seed = plan.seed.to_string();
        reviews.sort_by_cached_key(|review| digest(&[&seed, &review.key]));
        let stage = sharer.stage(&setup, plan.stage.as_deref());

        reserve.give(&mut sharer, &reviews, plan, stage.as_ref());
        reviews.iter().for_each(|review| sharer.adopt_finished(review));

        // Rounds that were imported under other names, such as a model's, are not the team's work.
        let (mut team, mut outsiders) = (Vec::new(), Vec::new());
        for person in setup.people.iter().filter(|person| !person.excluded) {
            let belongs = sharer.ids.contains(&person.id) || self.project.has_share(&person.id)?;
            if belongs { &mut team } else { &mut outsiders }.push(person);
        }
        let held = |review: &StoredReview| {
            team.iter()
                .filter(|person: &&&Person| review.is_held_by(&person.id, &person.name))
                .count()
        };
        reviews.iter().filter(|r| !reserve.has_text_of(r)).for_each(|review| sharer.note(review));
        reviews.retain(|review| !reserve.has(review) && held(review) < plan.per_review);
        let repeats = reviews.extract_if(.., |review| reserve.has_text_of(review)).count();
        if repeats > 0 {
            sharer.allotment.messages.push(format!(
                "Left out {repeats} of the reviews, for repeating the text of a check or of practice."
            ));
        }
        let reviews = chooser.choose(reviews, |own| held(own) > 0, stage.clone(), &mut sharer);
        outsiders.retain(|person| reviews.iter().any(|review| review.has_finished(&person.name)));
        if !outsiders.is_empty() {
            let names = listed(outsiders.iter().map(|person| &person.name));
            sharer.allotment.messages.push(format!(
                "The rounds of {names} were not counted, since they are neither named nor have a share."
            ));
        }

        for (index, review) in reviews.iter().enumerate() {
            // Evenly through the shuffled order, which keeps the share exact. A review stays as
            // it first was, so that its annotators can be compared.
            let quota = |count: usize| (count as f64 * plan.blind_share).round();
            let blind = if review.assignments.is_empty() && held(review) == 0 {
                quota(index + 1) > quota(index)
            } else {
                review.assignments.iter().any(|assignment| assignment.blind)
            };
            let chosen = sharer.choose(review, plan.per_review - held(review));
            sharer.allotment.reviews += usize::from(!chosen.is_empty());
            sharer.allotment.blind += usize::from(blind && !chosen.is_empty());
            for member in chosen {
                sharer.give(review, member, |assignment| Assignment {
                    stage: stage.clone(),
                    blind,
                    ..assignment
                });
            }
        }
        Ok(sharer)
    }

    fn plan_moves(&self, from: &str, to: &[String]) -> Result<Sharer, Error> {
        let setup = self.project.setup()?;
        let from = known_person(&setup, from)?;
        let mut sharer = Sharer::new(&setup, to)?;
        let reviews = self.stored()?;
        reviews.iter().for_each(|review| sharer.note(review));
        let mut stuck = 0;
        for review in reviews.iter().filter(|review| !review.excluded) {
            let Some(old) = review.active_assignment(&from.id) else { continue };
            if outcome(review, &from.name, old) == Some(Status::Finished) {
                continue;
            }
            // Practice and checks were for that person alone.
            if old.practice.is_none() && !review.checks.contains(&from.id) {
                let Some(&member) = sharer.choose(review, 1).first() else {
                    stuck += 1;
                    continue;
                };
                sharer.give(review, member, |new| Assignment {
                    stage: old.stage.clone(),
                    blind: old.blind,
                    ..new
                });
                sharer.allotment.reviews += 1;
                sharer.allotment.blind += usize::from(old.blind);
            }
            let assignment = Assignment { active: false, ..old.clone() };
            sharer.directives.push(Directive::Assign { review: review.key.clone(), assignment });
        }
        if stuck > 0 {
            sharer.allotment.messages.push(format!(
                "{stuck} stayed with {}, since everyone named already has them.",
                from.name
            ));
        }
        Ok(sharer)
    }

    /// The allotment's `reviews` counts the rounds that are asked for.
    fn plan_returns(
        &self,
        reviews: &BTreeSet<String>,
        annotators: &[String],
        comment: &str,
        stage: Option<&str>,
    ) -> Result<Sharer, Error> {
        let setup = self.project.setup()?;
        let named = annotators.iter().map(|name| known_person(&setup, name));
        let mut people: Vec<_> = named.collect::<Result<_, _>>()?;
        if people.is_empty() {
            people.extend(setup.people.iter().filter(|person| !person.excluded));
        }
        let mut sharer = Sharer::default();
        let stage = sharer.stage(&setup, stage);
        for key in reviews {
            let review = self.project.review(&clausa_store::Viewer::Lead, key)?;
            for person in people.iter().filter(|_| !review.excluded) {
                // A later draft of their own becomes the round that is asked for.
                let theirs = review.rounds.iter().filter(|round| round.is_by(&person.name));
                let mut theirs = theirs.map(|round| &round.annotation);
                let Some(last) = theirs.rfind(|last| last.status() != Status::Draft) else {
                    continue;
                };
                let old = review.assignments.iter().find(|old| old.person == person.id);
                let old = old.cloned().unwrap_or_else(|| plain(person.id.clone()));
                let (round, comment) = (last.round.saturating_add(1), comment.to_owned());
                let assignment = Assignment {
                    active: true,
                    round,
                    comment,
                    stage: stage.clone().or(old.stage),
                    ..old
                };
                sharer.directives.push(Directive::Assign { review: key.clone(), assignment });
                sharer.allotment.reviews += 1;
            }
        }
        if sharer.allotment.reviews == 0 {
            return Err(Error::bad_input(
                "none of those annotators has finished or skipped any of those reviews that is not excluded",
            ));
        }
        Ok(sharer)
    }

    /// Plans again if another program has changed the project meanwhile. Planning under the write
    /// lock would keep key presses waiting.
    fn commit(
        &mut self,
        description: &str,
        plan: impl Fn(&Self) -> Result<Sharer, Error>,
    ) -> Result<Allotment, Error> {
        loop {
            let planned_at = self.project.newest_serial()?;
            let Sharer { names, loads, mut directives, allotment, .. } = plan(self)?;
            // Annotators can read their events' clocks, so neither order nor gaps may mark a check.
            directives.sort_by_cached_key(|directive| match directive {
                Directive::Assign { review, .. } => (1, review.clone()),
                Directive::Check { .. } => (2, String::new()),
                _ => (0, String::new()),
            });
            if self.project.assign(&self.actor, directives, description, planned_at)? {
                return Ok(Allotment {
                    shares: names.into_iter().zip(loads).collect(),
                    ..allotment
                });
            }
        }
    }
}

/// How far the round that an assignment asks for has come; `None` until it is begun. A later draft
/// or skip takes nothing away from a round that was finished.
pub(super) fn outcome(
    review: &StoredReview,
    name: &str,
    assignment: &Assignment,
) -> Option<Status> {
    let theirs = review.rounds.iter().filter(|round| round.is_by(name));
    let asked = theirs.map(|round| &round.annotation).filter(|own| own.round >= assignment.round);
    asked.map(|own| own.status()).max_by_key(|status| *status == Status::Finished)
}
