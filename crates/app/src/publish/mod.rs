//! The lead's last steps: the card, releases, and a paper's tables.

mod baselines;
mod changes;
mod draft;
mod tables;
mod views;

use std::collections::BTreeSet;

use clausa_agreement::{Card, LICENCES, Version, citation_file, counted, dataset_card};
use clausa_corpus::FieldCheck;
use clausa_store::{Directive, Release, ReleaseSettings, Splits};

use self::draft::Draft;
pub use self::tables::Tables;
pub use self::views::{Contact, Publication, ReleasePlan, ReleasePreview, ReleaseSummary};
use crate::export::as_exported;
use crate::metadata::listed;
use crate::{Error, Lead};

const LONGEST_NAME: usize = 40;

impl Lead {
    pub fn publication(&mut self) -> Result<Publication, Error> {
        let releases = self.project.releases()?;
        let erased = BTreeSet::from_iter(self.project.erased_reviews()?);
        let summary = |(called, release): &(String, Release)| {
            let Release { date, reviews, previous, removed, removed_count, .. } = release;
            let mut sides = [0; 3];
            reviews.iter().for_each(|entry| sides[entry.side % 3] += 1);
            ReleaseSummary {
                name: called.clone(),
                date: date.clone(),
                sides,
                changes: previous
                    .as_ref()
                    .map(|last| changes::summary(last, reviews, *removed_count)),
                erased: reviews
                    .iter()
                    .chain(removed)
                    .filter(|own| erased.contains(&own.key))
                    .count(),
            }
        };
        Ok(Publication {
            card: self.project.card()?,
            licences: LICENCES.map(|(spdx, _)| spdx.to_owned()).into(),
            releases: releases.iter().map(summary).collect(),
            settings: releases.last().map(|(_, last)| last.settings.clone()).unwrap_or_default(),
        })
    }

    pub fn set_card(&mut self, card: Card) -> Result<(), Error> {
        if card == self.project.card()? { Ok(()) } else { self.direct([Directive::Card(card)]) }
    }

    pub fn preview_release(&mut self, plan: ReleasePlan) -> Result<ReleasePreview, Error> {
        let releases = self.project.releases()?;
        Ok(self.draft(&plan, &releases)?.preview)
    }

    pub fn release(&mut self, name: String, plan: ReleasePlan) -> Result<ReleasePreview, Error> {
        self.release_if(&name, plan, |_| Ok(()))
    }

    /// Makes a release, unless `approve` refuses what it would hold.
    pub fn release_if(
        &mut self,
        name: &str,
        plan: ReleasePlan,
        approve: impl FnOnce(&ReleasePreview) -> Result<(), Error>,
    ) -> Result<ReleasePreview, Error> {
        let (releases, name) = (self.project.releases()?, name.trim().to_owned());
        check_name(&name, &releases)?;
        check_card(&self.project.card()?)?;
        let Draft { mut selected, reviews, removed, erased, preview } =
            self.draft(&plan, &releases)?;
        approve(&preview)?;
        if reviews.is_empty() {
            return Err(Error::bad_input(match preview.contacts.is_empty() {
                true if plan.settings.gold_only => "there is no gold to release; settle some first",
                true => "there is no finished work to release; merge the annotators' packets first",
                false => {
                    "every finished review holds an e-mail address or a phone number; leave out the field that has it, or keep some of them"
                }
            }));
        }
        let mut remarks =
            Vec::from_iter(preview.changes.iter().map(|changes| {
                format!("{changes} The list of changes beside this card names them.")
            }));
        remarks.extend((erased > 0).then(|| {
            format!("That list omits {} erased from the project.", counted(erased, "review"))
        }));
        remarks.extend(remarks_on(&plan.settings, &preview));
        let (date, scheme) = (clausa_store::today(), self.project.scheme()?);
        selected.background.version =
            Some(Version { name: name.clone(), date: date.clone(), remarks });
        let exported =
            selected.reviews.iter().map(|own| as_exported(own.clone(), plan.settings.gold_only));
        let exported: Vec<_> = exported.collect();
        let release = Release {
            name,
            date,
            card: dataset_card(&selected.background, &scheme, &exported, &selected.reviews),
            citation: citation_file(&selected.background),
            settings: plan.settings,
            scheme,
            stages: selected.stages,
            reviews,
            previous: releases.last().map(|(_, last)| last.name.clone()),
            removed_count: removed.len() + erased,
            removed,
        };
        self.job.report("Saving", None)?;
        self.project.release(&self.actor, release, selected.reviews, releases.len())?;
        Ok(preview)
    }

    fn draft(
        &mut self,
        plan: &ReleasePlan,
        releases: &[(String, Release)],
    ) -> Result<Draft, Error> {
        plan.keep.iter().try_for_each(|id| self.key_of(id).map(drop))?;
        let (team, last) = (self.team()?, releases.last().map(|(_, last)| last));
        Draft::gather(&self.project, &team, plan, last, &self.job)
    }
}

/// Reads a card from JSON, and refuses a misspelt or unknown field, whose text would be lost.
pub fn read_card(json: &str) -> Result<Card, Error> {
    let (value, check) =
        (serde_json::from_str(json).map_err(Error::bad_input)?, FieldCheck::default());
    let card = check.read("card", &value).map_err(Error::bad_input)?;
    match check.passed_over() {
        None => Ok(card),
        Some(_) => Err(Error::bad_input(
            "a card has only the fields title, authors, licence, source, citation and description",
        )),
    }
}

fn check_name(name: &str, releases: &[(String, Release)]) -> Result<(), Error> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || " .-_".contains(c));
    if name.is_empty() || name.chars().count() > LONGEST_NAME || !is_plain {
        return Err(Error::bad_input(format!(
            "give the release a name such as 1.0, of up to {LONGEST_NAME} letters, digits, spaces, stops, hyphens and underscores"
        )));
    }
    if releases.iter().any(|(_, own)| own.name.to_lowercase() == name.to_lowercase()) {
        return Err(Error::bad_input(format!(
            "there is already a release {name:?}, and a release never changes; choose another name"
        )));
    }
    Ok(())
}

/// A release can't be given these later.
fn check_card(Card { title, authors, licence, .. }: &Card) -> Result<(), Error> {
    let needed = [("a title", title), ("an author", &authors.concat()), ("a licence", licence)];
    let missing = needed.into_iter().filter(|(_, text)| text.trim().is_empty());
    let missing: Vec<_> = missing.map(|(what, _)| what).collect();
    match missing.is_empty() {
        true => Ok(()),
        false => Err(Error::bad_input(format!(
            "the card lacks {}; fill it in before the release",
            listed(missing)
        ))),
    }
}

fn remarks_on(settings: &ReleaseSettings, preview: &ReleasePreview) -> Vec<String> {
    let Splits { shares: [train, dev, test], by, seed } = &settings.splits;
    let unit = by.as_ref().map_or("text".to_owned(), |field| format!("“{field}”"));
    let mut remarks = vec![format!(
        "A review keeps the split that it came with, or that it had in an earlier version. The others were split {train}:{dev}:{test} into train, dev and test, by a hash of their {unit} and the seed {seed}."
    )];
    if !settings.named && !settings.gold_only {
        remarks.push("Annotators appear under codes, which are the same in every version.".into());
    }
    let left_out = preview.contacts.iter().filter(|contact| !contact.is_kept).count();
    remarks.extend((left_out > 0).then(|| {
        let reviews = counted(left_out, "review");
        format!("It leaves out {reviews} that seemed to hold an e-mail address or a phone number.")
    }));
    remarks
}
