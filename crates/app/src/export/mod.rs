//! Writes a project's corpus, or a chosen part of it, with a dataset card.

mod selection;
mod splits;

use std::path::{Path, PathBuf};

use clausa_corpus::{Review, Scheme};
use clausa_formats::{Format, WriteOptions};
use clausa_store::Project;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::selection::{Selection, Whose};
pub use self::splits::Splits;
use crate::project::{project_name, refuse_project_name};
use crate::{Error, Job};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct ExportOptions {
    pub format: Format,
    pub overwrite: bool,
    /// By default, every review, annotator and round that the lead has not excluded.
    #[serde(default)]
    #[ts(optional)]
    pub selection: Option<Selection>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct ExportSummary {
    pub reviews: usize,
    pub annotations: usize,
    /// What the format can't hold, and what was left out as excluded.
    pub messages: Vec<String>,
    /// Empty until the export is written.
    pub paths: Vec<PathBuf>,
}

/// An export that has been gathered, and can say what it will lose before it is written.
pub struct Export<'a> {
    project: &'a Project,
    options: &'a ExportOptions,
    scheme: Scheme,
    reviews: Vec<Review>,
    card: Option<String>,
    summary: ExportSummary,
}

impl<'a> Export<'a> {
    pub fn gather(
        project: &'a Project,
        options: &'a ExportOptions,
        job: &Job,
    ) -> Result<Self, Error> {
        if !options.format.can_write() {
            return Err(clausa_formats::Error::NotWritable(options.format).into());
        }
        let (scheme, selection) =
            (project.scheme()?, options.selection.clone().unwrap_or_default());
        let selection::Selected { mut reviews, team, mut messages } =
            selection.apply(project, job)?;
        if let Some(splits) = &selection.splits {
            splits.mark(&mut reviews)?;
        }
        messages.extend(clausa_formats::losses(
            options.format,
            &scheme,
            &mut reviews.iter().cloned(),
        ));
        messages.extend(conflicts(&reviews));
        let card = (!selection.no_card).then(|| {
            clausa_agreement::dataset_card(&project_name(project.path()), &scheme, &reviews, &team)
        });
        let annotations = reviews.iter().map(|review| review.annotations.len()).sum();
        let summary =
            ExportSummary { reviews: reviews.len(), annotations, messages, paths: Vec::new() };
        Ok(Self { project, options, scheme, reviews, card, summary })
    }

    pub fn summary(&self) -> &ExportSummary {
        &self.summary
    }

    /// No file is ever left half written. With splits, `NAME.EXT` becomes `NAME.train.EXT` and so
    /// on, except in a Hugging Face folder, which has splits of its own.
    pub fn write(mut self, out: &Path, job: &Job) -> Result<ExportSummary, Error> {
        let ExportOptions { format, overwrite, selection } = self.options;
        let is_split = selection.as_ref().is_some_and(|selection| selection.splits.is_some());
        let parts = if is_split && *format != Format::Huggingface {
            let mut files = splits::files(self.reviews, out);
            let empty = files.extract_if(.., |(_, reviews)| reviews.is_empty());
            self.summary.messages.extend(empty.filter(|(path, _)| path.exists()).map(|(path, _)| {
                format!(
                    "{} is from an earlier export, and may repeat the reviews of this one's other splits. Delete it.",
                    path.display()
                )
            }));
            files
        } else {
            vec![(out.to_owned(), self.reviews)]
        };
        for (path, _) in &parts {
            refuse_project_name(self.project, path)?;
            // The writer would refuse a later part only after the earlier ones were in place.
            let is_taken = path.is_file() || path.read_dir().is_ok_and(|mut l| l.next().is_some());
            if is_split && is_taken && !overwrite {
                return Err(clausa_formats::Error::Exists(path.clone()).into());
            }
        }
        let mut done = 0;
        for (path, reviews) in parts {
            let mut reviews = reviews.into_iter().map(|review| {
                done += 1;
                job.count("Writing", done, self.summary.reviews)
                    .map(|()| review)
                    .map_err(|_| clausa_formats::Error::Cancelled)
            });
            let options = WriteOptions { overwrite: *overwrite, card: self.card.take() };
            let written =
                clausa_formats::write_with(*format, &self.scheme, &mut reviews, &path, &options)?;
            self.summary.paths.extend(written.paths);
        }
        Ok(self.summary)
    }
}

fn conflicts(reviews: &[Review]) -> Option<String> {
    let has_conflict =
        |review: &&Review| review.annotations.iter().any(|a| !a.conflicts.is_empty());
    let ids: Vec<_> = reviews.iter().filter(has_conflict).map(|review| &*review.id).collect();
    let (count, more) = (ids.len(), if ids.len() > 3 { ", …" } else { "" });
    (count > 0).then(|| {
        format!(
            "Two copies were edited apart in {count} of the reviews ({}{more}). The later edit is written, and only the corpus format lists the other, under \"conflicts\".",
            ids[..count.min(3)].join(", ")
        )
    })
}
