//! Gathers what a release would hold now, and what is unfinished in it.

use std::collections::{BTreeMap, BTreeSet};

use clausa_agreement::counted;
use clausa_corpus::{AnnotationKind, Status, digest_bytes, text_hash};
use clausa_store::{Project, Release, ReleaseSettings, Released, Round, StoredReview};

use super::changes::{ADDED, REMOVED, difference, summary};
use super::views::{Contact, ReleasePlan, ReleasePreview};
use crate::export::{Selected, as_exported, contacts, side_of};
use crate::metadata::{listed, require_field};
use crate::{Error, Job, Selection, Team};

pub(super) struct Draft {
    pub selected: Selected,
    /// One for each of the selected reviews.
    pub reviews: Vec<Released>,
    pub removed: Vec<Released>,
    /// Reviews of the last release that were erased since.
    pub erased: usize,
    pub preview: ReleasePreview,
}

/// The ids of the reviews in each state.
#[derive(Default)]
struct Unfinished {
    without_gold: Vec<String>,
    open_gold: Vec<String>,
    disputed: Vec<String>,
    reopened: Vec<String>,
    /// Some review has gold, or two annotators. If none does, no gold is missing.
    wants_gold: bool,
}

impl Draft {
    pub fn gather(
        project: &Project,
        team: &Team,
        plan: &ReleasePlan,
        last: Option<&Release>,
        job: &Job,
    ) -> Result<Self, Error> {
        let ReleaseSettings { gold_only, named, splits, without_fields } = &plan.settings;
        let before = last.iter().flat_map(|last| &last.reviews);
        let mut before: BTreeMap<_, _> = before.map(|entry| (entry.key.as_str(), entry)).collect();
        let was_gold_only = last.is_some_and(|last| last.settings.gold_only);
        let as_before = |entry: &Released| -> Result<_, Error> {
            Ok(project.released(entry)?.map(|review| as_exported(review, was_gold_only)))
        };
        let (mut unfinished, mut preview) = (Unfinished::default(), ReleasePreview::default());
        let mut fields = clausa_corpus::Meta::new();
        let splits = Some(splits.clone());
        let selection = Selection { splits, pseudonyms: !named, ..Selection::default() };
        let mut selected = selection.apply_to(project, job, |stored| {
            fields.extend(stored.meta.keys().map(|name| (name.clone(), ().into())));
            stored
                .meta
                .retain(|name, _| !without_fields.iter().any(|own| own.eq_ignore_ascii_case(name)));
            if stored.excluded || !unfinished.keep_finished(stored, *gold_only) {
                return Ok(stored.excluded && !stored.rounds.is_empty());
            }
            let mut review = as_exported(stored.clone().into(), *gold_only);
            review.annotations.retain(|_| *named);
            let found = contacts(&review);
            if found.is_empty() {
                return Ok(true);
            }
            let published = before.get(&*stored.key).copied().map(as_before).transpose()?.flatten();
            let published = published.as_ref().map(contacts).unwrap_or_default();
            let is_published = found.iter().all(|contact| published.contains(contact));
            let is_kept = is_published || plan.keep.contains(&review.id);
            let (review, id) = (stored.key.clone(), review.id);
            preview.contacts.push(Contact { review, id, found, is_kept, is_published });
            Ok(is_kept)
        })?;
        for field in without_fields {
            require_field([&fields].into_iter(), field)?;
        }
        let mut reviews = Vec::new();
        for (key, review) in selected.keys.iter().zip(&selected.reviews) {
            let digest = digest_bytes(&serde_json::to_vec(review).map_err(Error::internal)?);
            let change = match before.remove(&**key) {
                None => last.map(|_| ADDED.to_owned()),
                Some(old) if old.digest == digest && was_gold_only == *gold_only => None,
                Some(old) => as_before(old)?
                    .and_then(|old| difference(&old, &as_exported(review.clone(), *gold_only))),
            };
            let (text_hash, side) = (text_hash(&review.text), side_of(&review.meta).unwrap_or(0));
            preview.sides[side] += 1;
            preview.with_gold += usize::from(review.gold().is_some());
            reviews.push(Released { key: key.clone(), digest, text_hash, side, change });
        }
        let erased = BTreeSet::from_iter(project.erased_reviews()?);
        let gone = before.len();
        let removed = before.into_values().filter(|entry| !erased.contains(&entry.key));
        let removed: Vec<_> = removed
            .map(|entry| Released { change: Some(REMOVED.into()), ..entry.clone() })
            .collect();
        preview.changes = last.map(|last| summary(&last.name, &reviews, gone));
        preview.unfinished = unfinished.sentences(team, *gold_only);
        preview.messages = std::mem::take(&mut selected.messages);
        preview.notes = std::mem::take(&mut selected.notes);
        Ok(Self { selected, reviews, erased: gone - removed.len(), removed, preview })
    }
}

impl Unfinished {
    /// Leaves a review only its finished gold and the finished rounds that count. Returns whether
    /// the release has anything of it.
    fn keep_finished(&mut self, stored: &mut StoredReview, gold_only: bool) -> bool {
        let ranks = stored.rounds.iter().map(|round| round.annotation.gold_rank()).zip(0..);
        let latest = ranks.filter(|(rank, _)| rank.is_some()).max().map(|(_, place)| place);
        let gold = latest.map(|place| stored.rounds.remove(place));
        stored.rounds.retain(|Round { annotation: own, excluded, .. }| {
            let is_finished = own.status() == Status::Finished && !own.conditions.practice;
            own.kind == AnnotationKind::Annotation && is_finished && !excluded
        });
        let people =
            stored.rounds.chunk_by(|a, b| a.annotation.annotator == b.annotation.annotator);
        self.wants_gold |= gold_only || gold.is_some() || people.count() > 1;
        let list = match gold.as_ref().map(|gold| &gold.annotation) {
            None if !stored.rounds.is_empty() => Some(&mut self.without_gold),
            Some(gold) if gold.is_open() => Some(&mut self.open_gold),
            Some(gold) if !gold.is_settled() => Some(&mut self.disputed),
            _ => None,
        };
        list.into_iter().for_each(|list| list.push(stored.id.clone()));
        if stored.rounds.iter().any(|round| round.annotation.unfinished.is_some()) {
            self.reopened.push(stored.id.clone());
        }
        let gold = gold.filter(|gold| !gold.annotation.is_open());
        let is_released = gold.is_some() || !gold_only && !stored.rounds.is_empty();
        stored.rounds.extend(gold);
        for round in &mut stored.rounds {
            (round.conflicts, round.annotation.unfinished) = (Vec::new(), None);
        }
        is_released
    }

    fn sentences(mut self, team: &Team, gold_only: bool) -> Vec<String> {
        let members = team.members.iter().filter(|member| !member.excluded);
        let to_do = members.map(|member| {
            let progress = &member.progress;
            (&member.name, progress.assigned - progress.finished - progress.skipped)
        });
        let to_do: Vec<_> = to_do.filter(|(_, count)| *count > 0).collect();
        let mut sentences = Vec::new();
        if !to_do.is_empty() {
            let whose = listed(to_do.iter().map(|(name, count)| format!("{count} by {name}")));
            sentences.push(format!("Assignments still to do: {whose}."));
        }
        self.without_gold.retain(|_| self.wants_gold);
        let fate = if gold_only { "are left out" } else { "go out with only their rounds" };
        for (ids, what) in [
            (self.without_gold, format!("Reviews with no gold {fate}")),
            (self.open_gold, format!("Reviews whose gold breaks a rule {fate}")),
            (self.disputed, "Gold with a tie or a minority goes out marked as that".into()),
            (
                self.reopened,
                "Rounds that were changed and not finished again go out as they were".into(),
            ),
        ] {
            if !ids.is_empty() {
                let count = counted(ids.len(), "review");
                let more = if ids.len() > 3 { ", …" } else { "" };
                sentences.push(format!(
                    "{what} ({count}: {}{more}).",
                    ids[..ids.len().min(3)].join(", ")
                ));
            }
        }
        if team.open_flags > 0 {
            sentences.push(format!("Flags with no answer: {}.", team.open_flags));
        }
        if team.conflicts > 0 {
            sentences.push(format!("Reviews that two copies edited apart: {}.", team.conflicts));
        }
        sentences
    }
}
