//! What the window needs to know before an import.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clausa_formats::{Incoming, Preview};

use super::App;
use crate::import::read_each;
use crate::{Error, FileNames, ImportOptions};

impl App {
    pub fn hold_pasted(&self, text: String) -> Result<PathBuf, Error> {
        let folder = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
        let path = folder.path().join("pasted.txt");
        std::fs::write(&path, text).map_err(Error::file(&path))?;
        *self.pasted.lock() = Some(folder);
        Ok(path)
    }

    pub fn preview_import(&self, path: PathBuf, options: ImportOptions) -> Result<Preview, Error> {
        Ok(clausa_formats::preview(&path, &options.read)?)
    }

    pub fn read_names(
        &self,
        job: String,
        path: PathBuf,
        options: ImportOptions,
    ) -> Result<FileNames, Error> {
        let (mut labels, mut link_types) = (BTreeSet::new(), BTreeSet::new());
        self.run(job, |job| {
            read_each(&path, &options.read, job.stage("Listing the labels"), |incoming| {
                let Incoming { review, .. } = incoming;
                for annotation in review.annotations {
                    labels.extend(annotation.labels.into_iter().flatten());
                    link_types.extend(annotation.links.into_iter().map(|link| link.kind));
                }
                Ok(())
            })
        })?;
        Ok(FileNames { labels: Vec::from_iter(labels), link_types: Vec::from_iter(link_types) })
    }

    pub fn match_names(
        &self,
        names: Vec<String>,
        ids: Vec<String>,
    ) -> Result<Vec<Option<String>>, Error> {
        let known: Vec<_> = ids.iter().map(String::as_str).collect();
        let id_of = |name: &String| Some(ids[clausa_formats::match_name(name, &known)?].clone());
        Ok(names.iter().map(id_of).collect())
    }
}
