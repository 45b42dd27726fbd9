//! Chooses the reviews of one sharing out, and records how.

use std::collections::{BTreeMap, BTreeSet};

use clausa_agreement::counted;
use clausa_corpus::digest;
use clausa_store::{Directive, Draw, DrawKind, StoredReview};

use super::Plan;
use super::sampling::{check, group_of, passes, thin};
use super::sharer::Sharer;
use crate::Error;
use crate::metadata::{listed, require_field, value_of};

pub(super) struct Chooser<'a> {
    plan: &'a Plan,
    /// The keys of the reviews that the plan's filter and ids let through.
    matching: BTreeSet<String>,
    /// How each review was first chosen, by key.
    chosen: BTreeMap<&'a String, DrawKind>,
    /// Sets this draw's order apart from an earlier one's. What that left comes late in its own
    /// order, and would have less chance than reviews that it never reached.
    salt: Option<String>,
}

impl<'a> Chooser<'a> {
    /// `reviews` are all that the project has, the excluded ones too.
    pub fn new(
        plan: &'a Plan,
        reviews: &[StoredReview],
        draws: &'a [(Draw, i64)],
    ) -> Result<Self, Error> {
        check(&plan.sampling, reviews)?;
        if !plan.sampling.strata.is_empty() && plan.limit.is_none() {
            return Err(Error::bad_input("only a sample can be stratified; say how many to draw"));
        }
        if let Some(field) = plan.id_field.as_ref().filter(|_| plan.ids.is_some()) {
            require_field(reviews.iter().map(|review| &review.meta), field)?;
        }
        let id_of = |review: &StoredReview| match &plan.id_field {
            Some(field) => value_of(&review.meta, field).unwrap_or_default().trim().to_owned(),
            None => review.id.clone(),
        };
        let ids = plan.ids.clone().map(BTreeSet::from_iter);
        let known: BTreeSet<_> = reviews.iter().map(id_of).collect();
        let unknown: Vec<_> = ids.iter().flat_map(|ids| ids.difference(&known)).collect();
        if !unknown.is_empty() {
            let unknown = listed(unknown.iter().map(|id| format!("{id:?}")));
            return Err(Error::bad_input(format!(
                "nothing was shared out, since no review has these ids: {unknown}; if they are in a field of the metadata, name that field"
            )));
        }
        let is_listed =
            |own: &&StoredReview| ids.as_ref().is_none_or(|ids| ids.contains(&id_of(own)));
        let matching = reviews.iter().filter(is_listed).filter(|own| passes(&plan.sampling, own));
        if matching.clone().all(|review| review.excluded) {
            return Err(Error::bad_input(match reviews.iter().all(|review| review.excluded) {
                true => "the project has no reviews to share out; import some first",
                false => {
                    "no review that is not excluded matches this choice; loosen the filter, or give other ids"
                }
            }));
        }
        let chosen =
            draws.iter().rev().flat_map(|(d, _)| d.reviews.iter().map(|key| (key, d.kind)));
        let shared = reviews.iter().filter(|review| !review.assignments.is_empty()).count();
        Ok(Self {
            plan,
            matching: matching.map(|review| review.key.clone()).collect(),
            chosen: chosen.collect(),
            salt: (shared > 0).then(|| format!("{} {shared} {}", plan.seed, draws.len())),
        })
    }

    /// Of the shuffled reviews that want more annotators, those that get them. Any that someone
    /// `has_begun`, or that was shared out before, comes first.
    pub fn choose(
        mut self,
        mut reviews: Vec<StoredReview>,
        has_begun: impl Fn(&StoredReview) -> bool,
        stage: Option<String>,
        sharer: &mut Sharer,
    ) -> Vec<StoredReview> {
        let Plan { sampling, limit, ids, only_new, seed, .. } = self.plan;
        reviews.retain(|review| self.matching.contains(&review.key));
        if ids.is_some() && reviews.len() < self.matching.len() {
            sharer.allotment.messages.push(format!(
                "Left out {} of the listed reviews, as excluded or as having their annotators.",
                self.matching.len() - reviews.len()
            ));
        }
        let (mut old, mut new): (Vec<_>, Vec<_>) =
            reviews.into_iter().partition(|own| !own.assignments.is_empty() || has_begun(own));
        let (wanted, start) = (limit.unwrap_or(usize::MAX), self.salt.clone());
        let start = start.unwrap_or(seed.to_string());
        thin(&mut old, if *only_new { 0 } else { wanted }, sampling, &start);
        new.sort_by_cached_key(|review| digest(&[&start, &review.key]));
        new.iter().for_each(|review| _ = self.matching.remove(&review.key));
        let out_of = new.len();
        let chances = thin(&mut new, wanted - old.len(), sampling, &start);
        let kind = match (ids, limit) {
            (Some(_), _) => DrawKind::List,
            (None, Some(_)) => DrawKind::Sample,
            (None, None) => DrawKind::Everything,
        };
        self.matching.retain(|key| {
            kind == DrawKind::Sample && self.chosen.get(key) != Some(&DrawKind::Sample)
        });
        if limit.is_some() && !old.is_empty() {
            sharer.allotment.messages.push(format!(
                "{} had been begun or shared out before, and came first for want of annotators.",
                counted(old.len(), "review")
            ));
        }
        if !new.is_empty() {
            let draw = Draw {
                kind,
                sampling: sampling.clone(),
                seed: *seed,
                stage,
                reviews: new.iter().map(|review| review.key.clone()).collect(),
                out_of,
                chances,
                passed_over: Vec::from_iter(self.matching),
            };
            sharer.allotment.draw = Some(draw.describe() + ".");
            sharer.directives.push(Directive::Draw(draw));
        }
        old.append(&mut new);
        let mut groups = BTreeMap::<_, usize>::new();
        for review in old.iter().filter(|_| !sampling.strata.is_empty()) {
            let name = |value: String| if value.is_empty() { "(none)".to_owned() } else { value };
            let values: Vec<_> = group_of(sampling, review).into_iter().map(name).collect();
            *groups.entry(values.join(", ")).or_default() += 1;
        }
        sharer.allotment.groups = Vec::from_iter(groups);
        old
    }
}
