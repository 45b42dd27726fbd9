//! Reads a release back, from nothing but what it keeps.

use clausa_agreement::{changes_file, counted};
use clausa_corpus::{AnnotationKind, Review};
use clausa_store::{Project, Release};

use super::splits::NAMES;
use crate::metadata::listed;
use crate::{Error, Job};

pub(crate) struct Frozen {
    pub release: Release,
    /// With the annotators' rounds, even where its files have gold alone.
    pub reviews: Vec<Review>,
    /// The contents of `CHANGES.md`. A first release has none.
    pub changes: Option<String>,
    /// Says that reviews were erased since, which alone can change a release.
    pub erasure: Option<String>,
}

impl Frozen {
    /// With no `name`, the newest.
    pub fn read(project: &Project, name: Option<&str>, job: &Job) -> Result<Self, Error> {
        project.setup()?.require_lead("releases are kept")?;
        let release = find(project.releases()?, name)?;
        let (mut reviews, mut rows, mut erased) = (Vec::new(), Vec::new(), 0);
        for (index, entry) in release.reviews.iter().chain(&release.removed).enumerate() {
            job.count("Reading", index, release.reviews.len() + release.removed.len())?;
            let Some(review) = project.released(entry)? else {
                erased += 1;
                continue;
            };
            let side = NAMES.get(entry.side).copied().unwrap_or_default().to_owned();
            rows.extend(entry.change.clone().map(|change| [review.id.clone(), side, change]));
            reviews.extend((index < release.reviews.len()).then_some(review));
        }
        let erasure = (erased > 0).then(|| format!(
            "This is not version {} as it was released: it lacks {} that it held or named, erased since. It now has {}. The card’s figures are those of the original.",
            release.name,
            counted(erased, "review"),
            counted(reviews.len(), "review"),
        ));
        let changes =
            release.previous.as_ref().map(|last| changes_file(&release.name, last, &rows));
        Ok(Self { release, reviews, changes, erasure })
    }
}

/// A frozen review as the release's files have it.
pub(crate) fn as_exported(mut review: Review, gold_only: bool) -> Review {
    review.annotations.retain(|own| !gold_only || own.kind == AnnotationKind::Gold);
    review
}

fn find(mut releases: Vec<(String, Release)>, name: Option<&str>) -> Result<Release, Error> {
    let is_meant =
        |own: &str| name.is_none_or(|name| own.to_lowercase() == name.trim().to_lowercase());
    if let Some(place) = releases.iter().rposition(|(called, _)| is_meant(called)) {
        return Ok(releases.swap_remove(place).1);
    }
    let twins = releases.iter().filter(|(_, release)| is_meant(&release.name));
    let twins: Vec<_> = twins.map(|(called, _)| called).collect();
    Err(Error::bad_input(match name {
        Some(name) if !twins.is_empty() => format!(
            "two copies of the project each made a release {name:?}; they are now called {}",
            listed(twins)
        ),
        Some(name) if !releases.is_empty() => format!(
            "the project has no release {name:?}; it has {}",
            listed(releases.iter().rev().map(|(called, _)| called))
        ),
        _ => "the project has no release yet; make one first".to_owned(),
    }))
}
