//! Makes projects.

use std::path::Path;

use clausa_corpus::Scheme;
use clausa_store::{Actor, Project};

use crate::{Error, ImportOptions, Job, import};

const SAMPLE_REVIEWS: &str = include_str!("../../../assets/sample/reviews.jsonl");

/// `scheme` is `hotel`, `essay` or the path of a scheme in JSON.
pub fn create_project(path: &Path, scheme: &str, actor: &Actor) -> Result<Project, Error> {
    let scheme = match Scheme::built_in(scheme) {
        Some(built_in) => built_in,
        None => {
            let json = std::fs::read_to_string(scheme).map_err(|cause| {
                Error::bad_input(format!(
                    "can't read the scheme {scheme:?} ({cause}); give hotel, essay or a JSON file"
                ))
            })?;
            Scheme::from_json(&json).map_err(|cause| Error::bad_input(cause).at(scheme))?
        }
    };
    Ok(Project::create(path, &scheme, actor)?)
}

/// Makes the sample project if it is missing, and fills it if it is empty.
pub(crate) fn ensure_sample(path: &Path, actor: &Actor) -> Result<(), Error> {
    let mut project =
        if path.exists() { Project::open(path)? } else { create_project(path, "hotel", actor)? };
    if project.counts(None)?.all == 0 {
        let folder = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
        let file = folder.path().join("sample.jsonl");
        std::fs::write(&file, SAMPLE_REVIEWS).map_err(Error::file(&file))?;
        import(&mut project, actor, &file, &ImportOptions::default(), &Job::quiet())?;
    }
    Ok(())
}
