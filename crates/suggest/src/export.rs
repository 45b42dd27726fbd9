//! A project's models, as a file of their own.

use std::collections::BTreeSet;
use std::path::Path;

use clausa_corpus::Error;
use clausa_store::{Actor, Project, Serial, Teacher, TrainedOn};

use crate::registry::stored;

/// Writes a project with the scheme and the newest model of each kind, and no review and nobody's
/// name. `predict` takes it as it takes any project.
pub fn export_model(project: &Project, actor: &Actor, out: &Path) -> Result<(), Error> {
    let mut records = project.models()?;
    let mut parts = BTreeSet::new();
    records.retain(|record| parts.insert(record.part.clone()));
    if records.is_empty() {
        return Err(Error::bad_input(
            "the project has no model of its own yet; finish a review in the window, or run `clausa train`",
        ));
    }
    let mut copy = Project::create(out, &project.scheme()?, actor)?;
    let saved = records.iter().rev().try_for_each(|record| {
        let entry = |text_hash| TrainedOn { text_hash, teacher: Teacher::Gold };
        let texts: Vec<_> = project.model_texts(&record.id)?.into_iter().map(entry).collect();
        Ok(copy.save_model(record, &stored(project, &record.id)?, &texts, Serial::default())?)
    });
    drop(copy);
    saved.inspect_err(|_| drop(std::fs::remove_file(out)))
}
