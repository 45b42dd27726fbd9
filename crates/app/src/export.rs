//! Writes a project's corpus to a file.

use std::path::Path;

use clausa_corpus::Review;
use clausa_formats::Format;
use clausa_store::{Project, Viewer};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Job};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct ExportOptions {
    pub format: Format,
    pub overwrite: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ExportSummary {
    pub reviews: usize,
    pub annotations: usize,
    /// What the format could not hold.
    pub messages: Vec<String>,
}

/// Writes every review, annotator and round. A failure leaves nothing behind.
pub fn export(
    project: &Project,
    out: &Path,
    options: &ExportOptions,
    job: &Job,
) -> Result<ExportSummary, Error> {
    let is_project = |path: &Path| path.extension().is_some_and(|extension| extension == "clausa");
    if is_project(out)
        || out.canonicalize().is_ok_and(|out| project.path().canonicalize().is_ok_and(|p| p == out))
    {
        return Err(Error::bad_input(format!(
            "{} is a project's name; export to another",
            out.display()
        )));
    }
    let total = project.counts(None)?.all;
    let mut annotations = 0;
    let mut reviews = project.reviews(&Viewer::Lead).enumerate().map(|(index, stored)| {
        job.count("Writing", index, total).map_err(|_| clausa_formats::Error::Cancelled)?;
        let review =
            Review::from(stored.map_err(|error| clausa_formats::Error::Source(error.to_string()))?);
        annotations += review.annotations.len();
        Ok(review)
    });
    let written = clausa_formats::write(
        options.format,
        &project.scheme()?,
        &mut reviews,
        out,
        options.overwrite,
    )?;
    Ok(ExportSummary { reviews: written.reviews, annotations, messages: written.losses })
}
