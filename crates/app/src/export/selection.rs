//! Chooses what goes into an export.

use std::collections::{BTreeSet, HashSet};

use clausa_agreement::Background;
use clausa_corpus::{Annotation, AnnotationKind, Review, Status};
use clausa_store::{Project, Setup, Splits, StoredReview, Viewer};
use serde::Deserialize;
use ts_rs::TS;

use super::background::background;
use super::pseudonyms::Pseudonyms;
use super::splits::{self, Splitter};
use crate::lead::known_person;
use crate::project::project_name;
use crate::{Error, Job};

/// With any filter, a review that is left with no annotation is left out.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, TS)]
#[serde(default)]
pub struct Selection {
    /// A release's name. It is written as it was made, so of the rest only `no_card` can be set.
    pub release: Option<String>,
    pub whose: Whose,
    /// A stage's name: the rounds made in it, and the gold of its reviews.
    pub stage: Option<String>,
    pub status: Option<Status>,
    /// The least share of pairs of ratings that agree, from 0 to 1. A review with one annotator has none.
    pub min_agreement: Option<f64>,
    pub splits: Option<Splits>,
    /// Replaces annotators' names with codes that stay the same from one export to the next, and
    /// leaves out notes and reasons.
    pub pseudonyms: bool,
    pub include_excluded: bool,
    pub no_card: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(tag = "whose", rename_all = "snake_case")]
pub enum Whose {
    #[default]
    Everyone,
    Gold,
    /// Of their rounds that pass the filters, the last finished one, or else the last.
    Annotator {
        name: String,
    },
}

#[derive(Default)]
pub(crate) struct Selected {
    pub background: Background,
    /// The stages' names, in order.
    pub stages: Vec<String>,
    pub reviews: Vec<Review>,
    /// One for each review.
    pub keys: Vec<String>,
    /// The same reviews with every annotator's work, for the card's agreement.
    pub team: Vec<Review>,
    pub messages: Vec<String>,
    pub notes: Vec<String>,
}

impl Selection {
    /// `sift` sees each review first. It may take parts out, and says whether to go on with it.
    pub(crate) fn apply_to(
        &self,
        project: &Project,
        job: &Job,
        mut sift: impl FnMut(&mut StoredReview) -> Result<bool, Error>,
    ) -> Result<Selected, Error> {
        if self.min_agreement.is_some_and(|least| !(0.0..=1.0).contains(&least)) {
            return Err(Error::bad_input("the least agreement must be from 0 to 1"));
        }
        let setup = project.setup()?;
        let name = match &self.whose {
            Whose::Annotator { name } => Some(&known_person(&setup, name)?.name),
            _ => None,
        };
        let is_filtered =
            self.whose != Whose::Everyone || self.stage.is_some() || self.status.is_some();
        let (total, mut excluded_reviews, mut excluded_rounds) = (project.counts(None)?.all, 0, 0);
        let stages = setup.stages.iter().map(|stage| stage.name.clone()).collect();
        let mut selected = Selected { stages, ..Selected::default() };
        let mut splitter =
            self.splits.as_ref().map(|own| Splitter::new(project, own)).transpose()?;
        let (mut repeats, mut open_gold, mut ids) = (0, 0, HashSet::new());
        for (index, stored) in project.reviews(&Viewer::Lead).enumerate() {
            job.count("Reading", index.min(total), total)?;
            let mut stored = stored?;
            // Two copies, or an import that was undone, can give one id to two texts.
            if !ids.insert(stored.id.clone()) {
                let id = format!("{}-{:.6}", stored.id, stored.key);
                selected.messages.push(format!(
                    "Two reviews have the id {:?}, so the later is written as {id:?}.",
                    stored.id
                ));
                stored.id = id;
            }
            let is_in_stage = self.has_stage(&setup, &stored);
            let side = splitter.as_mut().map(|splitter| splitter.place(&stored));
            if !sift(&mut stored)? {
                continue;
            }
            let key = stored.key.clone();
            if !self.include_excluded {
                excluded_reviews += usize::from(stored.excluded);
                excluded_rounds +=
                    stored.rounds.iter().filter(|round| round.excluded && !stored.excluded).count();
            }
            let Some(team) =
                (if self.include_excluded { Some(stored.into()) } else { stored.counted() })
            else {
                continue;
            };
            let mut review = Review { annotations: self.choose(&team, name), ..team.clone() };
            open_gold += usize::from(self.whose == Whose::Gold && team.has_open_gold());
            let agrees = |least| clausa_agreement::review_agreement(&team) >= Some(least);
            if !is_in_stage
                || is_filtered && review.annotations.is_empty()
                || !self.min_agreement.is_none_or(agrees)
            {
                continue;
            }
            match side.transpose()? {
                Some(Some(side)) => splits::mark(&mut review.meta, side),
                Some(None) => {
                    repeats += 1;
                    continue;
                }
                None => {}
            }
            selected.reviews.push(review);
            selected.keys.push(key);
            selected.team.push(team);
        }
        let open_gold = (open_gold > 0).then(|| format!(
            "Left out {open_gold} of the reviews, since their gold breaks a rule; rule on them under `clausa disputes`."
        ));
        if selected.reviews.is_empty() && (is_filtered || self.min_agreement.is_some()) {
            return Err(Error::bad_input(match (open_gold, &self.whose) {
                (Some(cause), _) => format!("no review matches this selection. {cause}"),
                (_, Whose::Gold) => {
                    "no review matches this selection; settle gold first, or loosen the filters"
                        .into()
                }
                _ => "no review matches this selection; loosen the filters".into(),
            }));
        }
        selected.messages.extend(open_gold);
        if excluded_reviews + excluded_rounds > 0 {
            selected.messages.push(format!(
                "Left out as excluded: {excluded_reviews} of the reviews, and {excluded_rounds} of the rounds on other reviews."
            ));
        }
        if repeats > 0 {
            selected.messages.push(format!(
                "Left out {repeats} of the reviews, since an earlier review has the same text on another side of the split."
            ));
        }
        selected.background = background(project, &setup, &selected.keys, &selected.team)?;
        let mut file_name = project_name(project.path());
        if self.pseudonyms {
            let pseudonyms = Pseudonyms::new(project, &setup)?;
            pseudonyms.hide("corpus", &mut file_name);
            selected.disguise(pseudonyms);
        }
        if selected.background.card.title.trim().is_empty() {
            selected.background.card.title = file_name;
        }
        Ok(selected)
    }

    fn has_stage(&self, setup: &Setup, stored: &StoredReview) -> bool {
        let assigned = stored
            .assignments
            .iter()
            .map(|assignment| setup.stage_of(Some(assignment)).map(|stage| &stage.name));
        let worked = stored.rounds.iter().map(|round| round.annotation.conditions.stage.as_ref());
        self.stage.is_none() || assigned.chain(worked).any(|stage| stage == self.stage.as_ref())
    }

    fn choose(&self, review: &Review, name: Option<&String>) -> Vec<Annotation> {
        let passes = |annotation: &&Annotation| {
            let is_in_stage = self.stage.is_none()
                || annotation.kind != AnnotationKind::Annotation
                || annotation.conditions.stage == self.stage;
            is_in_stage && self.status.is_none_or(|status| annotation.status() == status)
        };
        let all = review.annotations.iter().filter(passes);
        match self.whose {
            Whose::Everyone => all.cloned().collect(),
            Whose::Gold => review.gold().filter(passes).into_iter().cloned().collect(),
            Whose::Annotator { .. } => {
                let theirs = all
                    .filter(|a| a.kind == AnnotationKind::Annotation && Some(&a.annotator) == name);
                let rank = |own: &&Annotation| (own.status() == Status::Finished, own.round);
                theirs.max_by_key(rank).into_iter().cloned().collect()
            }
        }
    }
}

impl Selected {
    fn disguise(&mut self, mut pseudonyms: Pseudonyms<'_>) {
        self.stages.iter_mut().for_each(|stage| pseudonyms.hide("stage", stage));
        // What the lead wrote for the card itself is meant to be read as it is.
        let Background { sampling, guidelines, .. } = &mut self.background;
        let quoted = guidelines.iter_mut().map(|(_, text)| text).chain(sampling);
        if quoted.map(|text| usize::from(pseudonyms.mask(text))).sum::<usize>() > 0 {
            self.messages.push("Replaced annotators' names where the card quotes the guidelines, a stage or a filter.".into());
        }
        let mut fields = BTreeSet::new();
        for review in self.reviews.iter_mut().chain(&mut self.team) {
            // An annotator who is called "test" must not empty that split.
            for (field, value) in
                review.meta.iter_mut().filter(|(field, _)| !field.ends_with("split"))
            {
                fields.extend(pseudonyms.replace_names(value).then(|| field.clone()));
            }
        }
        if !fields.is_empty() {
            let fields = Vec::from_iter(fields).join(", ");
            self.messages
                .push(format!("Replaced annotators' names in these fields too: {fields}."));
        }
        if !pseudonyms.are_stable {
            self.messages.push("The next export will have other codes. For codes that stay the same, export from a writable copy of the lead's file.".into());
        }
        self.team.iter_mut().for_each(|review| _ = pseudonyms.disguise(review));
        let texts: usize = self.reviews.iter_mut().map(|review| pseudonyms.disguise(review)).sum();
        if texts > 0 {
            self.messages
                .push(format!("Left out notes and reasons, which can name people: {texts}."));
        }
        let codes: Vec<_> =
            pseudonyms.given.iter().map(|(name, code)| format!("{name} is {code}")).collect();
        if !codes.is_empty() {
            self.notes.push(format!("For you alone: {}.", codes.join(", ")));
        }
    }
}
