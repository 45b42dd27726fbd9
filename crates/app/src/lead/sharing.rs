//! Shares out reviews, moves unfinished ones, and sends finished ones back.

use std::collections::{BTreeMap, BTreeSet};

use clausa_corpus::{Review, Status, digest};
use clausa_store::{Assignment, Directive, PersonId, Practice, Setup, Stage, StoredReview};

use super::{Allotment, Lead, Plan, known_person, spelled_name};
use crate::Error;

impl Lead {
    pub fn assign(&mut self, plan: Plan) -> Result<Allotment, Error> {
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
        reviews.retain(|review| !review.excluded);
        if reviews.is_empty() {
            return Err(Error::bad_input(
                "the project has no reviews to share out; import some first",
            ));
        }
        let seed = plan.seed.to_string();
        reviews.sort_by_cached_key(|review| digest(&[&seed, &review.key]));
        let stage = sharer.stage(&setup, plan.stage.as_deref());

        let reserved = sharer.give_gold(&reviews, &plan, stage.as_ref());
        let counts = |assignment: &&Assignment| {
            assignment.active && !setup.person(&assignment.person).is_some_and(|p| p.excluded)
        };
        let held = |review: &StoredReview| review.assignments.iter().filter(counts).count();
        reviews.retain(|review| !reserved.contains(&review.key));
        reviews.iter().for_each(|review| sharer.note_pairs(review));
        reviews.retain(|review| held(review) < plan.per_review);
        reviews.truncate(plan.limit.unwrap_or(usize::MAX));

        for (index, review) in reviews.iter().enumerate() {
            // Evenly through the shuffled order, which keeps the share exact. A review stays as
            // it first was, so that its annotators can be compared.
            let quota = |count: usize| (count as f64 * plan.blind_share).round();
            let blind = review
                .assignments
                .first()
                .map_or(quota(index + 1) > quota(index), |first| first.blind);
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
        self.commit(sharer)
    }

    pub fn reassign(&mut self, from: String, to: Vec<String>) -> Result<Allotment, Error> {
        let setup = self.project.setup()?;
        let from = known_person(&setup, &from)?;
        let mut sharer = Sharer::new(&setup, &to)?;
        let reviews = self.stored()?;
        reviews.iter().for_each(|review| sharer.note_pairs(review));
        let mut stuck = 0;
        for review in reviews.iter().filter(|review| !review.excluded) {
            let Some(old) = review.active_assignment(&from.id) else { continue };
            if outcome(review, &from.name, old) == Some(Status::Finished) {
                continue;
            }
            // Practice and checks were for that person alone.
            if old.practice.is_none() && !review.is_check {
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
        self.commit(sharer)
    }

    pub fn return_reviews(
        &mut self,
        reviews: Vec<String>,
        annotators: Vec<String>,
        comment: String,
        stage: Option<String>,
    ) -> Result<usize, Error> {
        let setup = self.project.setup()?;
        let named = annotators.iter().map(|name| known_person(&setup, name));
        let mut people: Vec<_> = named.collect::<Result<_, _>>()?;
        if people.is_empty() {
            people.extend(setup.people.iter().filter(|person| !person.excluded));
        }
        let mut sharer = Sharer::default();
        let stage = sharer.stage(&setup, stage.as_deref());
        let mut returned = 0;
        for key in reviews.into_iter().collect::<BTreeSet<_>>() {
            let review = self.project.review(&clausa_store::Viewer::Lead, &key)?;
            for person in &people {
                let last = review.last_round(&person.name).map(|round| &round.annotation);
                let Some(last) = last.filter(|last| last.status() != Status::Draft) else {
                    continue;
                };
                let old = review.assignments.iter().find(|old| old.person == person.id);
                let old = old.cloned().unwrap_or_else(|| plain(person.id.clone()));
                let (round, comment) = (last.round.saturating_add(1), comment.clone());
                let assignment = Assignment {
                    active: true,
                    round,
                    comment,
                    stage: stage.clone().or(old.stage),
                    ..old
                };
                sharer.directives.push(Directive::Assign { review: key.clone(), assignment });
                returned += 1;
            }
        }
        if returned == 0 {
            return Err(Error::bad_input(
                "none of those annotators has finished or skipped any of those reviews",
            ));
        }
        self.commit(sharer).map(|_| returned)
    }

    fn commit(&mut self, sharer: Sharer) -> Result<Allotment, Error> {
        self.direct(sharer.directives)?;
        Ok(Allotment {
            shares: sharer.names.into_iter().zip(sharer.loads).collect(),
            ..sharer.allotment
        })
    }
}

/// The status of the round that an assignment asks for; `None` until it is begun.
pub(super) fn outcome(
    review: &StoredReview,
    name: &str,
    assignment: &Assignment,
) -> Option<Status> {
    let last = &review.last_round(name)?.annotation;
    (last.round >= assignment.round).then(|| last.status())
}

fn plain(person: PersonId) -> Assignment {
    Assignment {
        person,
        active: true,
        stage: None,
        blind: false,
        round: 1,
        comment: String::new(),
        practice: None,
    }
}

/// Builds up the directives of one sharing. Members are indices into `names`.
#[derive(Default)]
struct Sharer {
    names: Vec<String>,
    ids: Vec<PersonId>,
    /// New assignments only, so that a newcomer is not buried to catch up.
    loads: Vec<usize>,
    /// Reviews shared by two members, old and new, with the lesser member first.
    pairs: BTreeMap<(usize, usize), usize>,
    directives: Vec<Directive>,
    allotment: Allotment,
}

impl Sharer {
    fn new(setup: &Setup, annotators: &[String]) -> Result<Self, Error> {
        let mut sharer = Self::default();
        for name in annotators {
            let name = spelled_name(setup, name)?;
            if sharer.names.iter().any(|other| other.to_lowercase() == name.to_lowercase()) {
                return Err(Error::bad_input(format!("{name:?} is named twice")));
            }
            if setup.person_named(&name).is_some_and(|person| person.excluded) {
                return Err(Error::bad_input(format!(
                    "the work of {name:?} is excluded; restore it before giving them more"
                )));
            }
            sharer.directives.push(Directive::AddPerson(name.clone()));
            sharer.ids.push(PersonId::named(&name));
            sharer.names.push(name);
            sharer.loads.push(0);
        }
        if sharer.names.is_empty() {
            Err(Error::bad_input("name at least one annotator"))
        } else {
            Ok(sharer)
        }
    }

    /// The id of the stage with this name, which is made if it is new.
    fn stage(&mut self, setup: &Setup, name: Option<&str>) -> Option<String> {
        let name = name?.trim();
        let stage =
            setup.stages.iter().find(|stage| stage.name == name).cloned().unwrap_or_else(|| {
                let id = uuid::Uuid::new_v4().simple().to_string();
                let stage =
                    Stage { id, name: name.to_owned(), guidelines: None, cuts_locked: false };
                self.directives.push(Directive::Stage(stage.clone()));
                stage
            });
        Some(stage.id)
    }

    /// Gives out checks and practice. Returns the reviews that serve as either, now or before.
    fn give_gold(
        &mut self,
        reviews: &[StoredReview],
        plan: &Plan,
        stage: Option<&String>,
    ) -> BTreeSet<String> {
        let is_practice =
            |review: &StoredReview| review.assignments.iter().any(|a| a.practice.is_some());
        let gold: Vec<_> =
            reviews.iter().filter_map(|review| Some((review, practice_answer(review)?))).collect();
        let mut checks: BTreeSet<_> =
            reviews.iter().filter(|r| r.is_check).map(|r| r.key.clone()).collect();
        let mut practice: BTreeSet<_> =
            reviews.iter().filter(|r| is_practice(r)).map(|r| r.key.clone()).collect();
        let mut lacking = BTreeSet::new();
        // Checks go first: gold that an annotator's own vote helped to settle would flatter them,
        // so fewer reviews can serve.
        for (what, wanted) in [("hidden checks", plan.checks), ("practice reviews", plan.practice)]
        {
            let is_check = what == "hidden checks";
            for member in 0..self.names.len() {
                let serves = |review: &StoredReview| match is_check {
                    true => review.is_check || review.assignments.is_empty(),
                    false => !checks.contains(&review.key),
                };
                let is_unseen = |review: &StoredReview| {
                    self.is_free(review, member) && review.last_round(&self.names[member]).is_none()
                };
                let chosen: Vec<_> = gold
                    .iter()
                    .filter(|(review, _)| serves(review) && is_unseen(review))
                    .take(wanted)
                    .collect();
                if chosen.len() < wanted {
                    lacking.insert(what);
                }
                for (review, answer) in chosen {
                    if !is_check {
                        practice.insert(review.key.clone());
                    } else if checks.insert(review.key.clone()) {
                        self.directives.push(Directive::Check { review: review.key.clone() });
                    }
                    // Practice shows no suggestions: it is there to teach the guidelines.
                    let (practice, blind) = ((!is_check).then(|| answer.clone()), !is_check);
                    self.give(review, member, |assignment| Assignment {
                        stage: stage.cloned(),
                        practice,
                        blind,
                        ..assignment
                    });
                }
            }
        }
        let lacking = lacking.iter().map(|what| {
            format!("There was too little unseen gold for all the {what}; settle or import more.")
        });
        self.allotment.messages.extend(lacking);
        &checks | &practice
    }

    fn is_free(&self, review: &StoredReview, member: usize) -> bool {
        review.active_assignment(&self.ids[member]).is_none()
    }

    fn holders(&self, review: &StoredReview) -> Vec<usize> {
        (0..self.ids.len()).filter(|&member| !self.is_free(review, member)).collect()
    }

    fn note_pairs(&mut self, review: &StoredReview) {
        let holders = self.holders(review);
        (0..holders.len()).for_each(|index| self.pair_up(holders[index], &holders[..index]));
    }

    fn pair_up(&mut self, member: usize, others: &[usize]) {
        for &other in others {
            *self.pairs.entry((member.min(other), member.max(other))).or_default() += 1;
        }
    }

    /// Up to `wanted` more members for a review: the least loaded, and among those the ones who
    /// have shared the fewest reviews. Each free member is tried as the start of a greedy pick.
    fn choose(&mut self, review: &StoredReview, wanted: usize) -> Vec<usize> {
        let holders = self.holders(review);
        let free: Vec<_> = (0..self.ids.len()).filter(|member| !holders.contains(member)).collect();
        let cost = |member: usize, group: &[usize]| {
            let shared = group.iter().map(|&other| {
                self.pairs.get(&(member.min(other), member.max(other))).map_or(0, |&n| n)
            });
            (self.loads[member], shared.sum::<usize>())
        };
        let starting_with = |first: usize| {
            let (mut group, mut total, mut next) = (holders.clone(), (0, 0), Some(first));
            while let Some(member) = next.filter(|_| group.len() < holders.len() + wanted) {
                let (load, shared) = cost(member, &group);
                total = (total.0 + load, total.1 + shared);
                group.push(member);
                next = free
                    .iter()
                    .copied()
                    .filter(|m| !group.contains(m))
                    .min_by_key(|&m| cost(m, &group));
            }
            (total, group)
        };
        let Some((_, group)) = free.iter().map(|&first| starting_with(first)).min() else {
            return Vec::new();
        };
        (holders.len()..group.len()).for_each(|index| self.pair_up(group[index], &group[..index]));
        group[holders.len()..].to_vec()
    }

    fn give(
        &mut self,
        review: &StoredReview,
        member: usize,
        terms: impl FnOnce(Assignment) -> Assignment,
    ) {
        self.loads[member] += 1;
        let assignment = terms(plain(self.ids[member].clone()));
        self.directives.push(Directive::Assign { review: review.key.clone(), assignment });
    }
}

fn practice_answer(stored: &StoredReview) -> Option<Practice> {
    let review = Review::from(stored.clone());
    let gold = review.gold()?;
    Some(Practice {
        clauses: gold.argument(&review.clauses).clauses.to_vec(),
        labels: gold.labels.clone(),
        links: gold.links.clone(),
        notes: gold.notes.clone(),
    })
}
