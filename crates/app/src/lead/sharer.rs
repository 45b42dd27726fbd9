//! Chooses who gets each review, with balanced loads and pairs.

use std::collections::{BTreeMap, BTreeSet};

use clausa_corpus::text_hash;
use clausa_store::{Assignment, Directive, PersonId, Setup, Stage, StoredReview};

use super::{Allotment, spelled_name};
use crate::Error;

pub(super) fn plain(person: PersonId) -> Assignment {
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
pub(super) struct Sharer {
    pub names: Vec<String>,
    pub ids: Vec<PersonId>,
    /// New assignments only, so that a newcomer is not buried to catch up.
    pub loads: Vec<usize>,
    /// Reviews shared by two members, old and new, with the lesser member first.
    pairs: BTreeMap<(usize, usize), usize>,
    /// A text, by its hash, with a member who had it as practice or as a check.
    barred: BTreeSet<(u64, usize)>,
    pub directives: Vec<Directive>,
    pub allotment: Allotment,
}

impl Sharer {
    pub fn new(setup: &Setup, annotators: &[String]) -> Result<Self, Error> {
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
            sharer.ids.push(setup.id_of(&name));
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
    pub fn stage(&mut self, setup: &Setup, name: Option<&str>) -> Option<String> {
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

    /// Notes which members already share the review, and who had its text as practice or a check.
    pub fn note(&mut self, review: &StoredReview) {
        for (member, id) in self.ids.iter().enumerate() {
            let is_practice = |a: &Assignment| a.person == *id && a.practice.is_some();
            if review.checks.contains(id) || review.assignments.iter().any(is_practice) {
                self.barred.insert((text_hash(&review.text), member));
            }
        }
        let holders = self.holders(review);
        (0..holders.len()).for_each(|index| self.pair_up(holders[index], &holders[..index]));
    }

    /// Makes the work that members finished unasked a part of their shares. It adds to no load.
    pub fn adopt_finished(&mut self, review: &StoredReview) {
        for (name, id) in self.names.iter().zip(&self.ids) {
            if review.has_finished(name) && !review.assignments.iter().any(|a| a.person == *id) {
                let (review, assignment) = (review.key.clone(), plain(id.clone()));
                self.directives.push(Directive::Assign { review, assignment });
            }
        }
    }

    /// The members who have the review to do, or have done it.
    fn holders(&self, review: &StoredReview) -> Vec<usize> {
        let holds = |&member: &usize| review.is_held_by(&self.ids[member], &self.names[member]);
        (0..self.ids.len()).filter(holds).collect()
    }

    fn pair_up(&mut self, member: usize, others: &[usize]) {
        for &other in others {
            *self.pairs.entry((member.min(other), member.max(other))).or_default() += 1;
        }
    }

    /// Up to `wanted` more members for a review: the least loaded, and among those the ones who
    /// have shared the fewest reviews. Each free member is tried as the start of a greedy pick.
    pub fn choose(&mut self, review: &StoredReview, wanted: usize) -> Vec<usize> {
        let holders = self.holders(review);
        let text = text_hash(&review.text);
        let is_free = |&m: &usize| !holders.contains(&m) && !self.barred.contains(&(text, m));
        let free: Vec<_> = (0..self.ids.len()).filter(is_free).collect();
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

    pub fn give(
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
