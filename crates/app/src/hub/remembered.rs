//! Which hub this computer has connected a project to, and which of its files sync with it.
//!
//! The address stays out of the project file, so that a file that someone sends can't have Clausa
//! call a server of their choice, with the password of `PGPASSWORD`.

use std::path::Path;

use clausa_corpus::digest;
use clausa_hub::Address;
use clausa_store::Project;

use crate::home::write_whole;
use crate::{Error, Home};

impl Home {
    /// Connects a file that was restored or repaired, unless only other copies were connected.
    pub(crate) fn pass_hub_on(&self, original: &Path, new: &Project) -> Result<(), Error> {
        match self.settings().connected.get(&hub_name(new)?) {
            Some(files) if !files.contains(&place(original)) => Ok(()),
            _ => self.count_as_connected(new),
        }
    }

    /// `None` also for a copy that was never connected. A clean copy must not erase its reviews
    /// for the whole team merely by being opened.
    pub(crate) fn hub_of(&self, project: &Project) -> Result<Option<Address>, Error> {
        let name = hub_name(project)?;
        let saved = std::fs::read_to_string(self.hubs_folder().join(&name)).unwrap_or_default();
        if !project.cursors()?.is_empty() {
            // It has synced, wherever it was then.
            self.count_as_connected(project)?;
        } else if !self.is_connected(&name, project) {
            return Ok(None);
        }
        Ok(saved.parse().ok())
    }

    pub(crate) fn forget_hub(&self, project: &Project) -> Result<(), Error> {
        let name = hub_name(project)?;
        self.remember(|settings| drop(settings.connected.remove(&name)));
        let file = self.hubs_folder().join(name);
        if file.exists() { std::fs::remove_file(&file).map_err(Error::file(&file)) } else { Ok(()) }
    }

    /// A home that can't be written must not stop a sync.
    pub(super) fn remember_hub(&self, project: &Project, address: &Address) -> Result<(), Error> {
        let file = self.hubs_folder().join(hub_name(project)?);
        write_whole(&file, address.to_string().as_bytes()).ok();
        self.count_as_connected(project)
    }

    fn is_connected(&self, name: &str, project: &Project) -> bool {
        let files = self.settings().connected.remove(name);
        files.is_some_and(|files| files.contains(&place(project.path())))
    }

    pub(crate) fn count_as_connected(&self, project: &Project) -> Result<(), Error> {
        let name = hub_name(project)?;
        if self.hubs_folder().join(&name).exists() && !self.is_connected(&name, project) {
            self.remember(|settings| {
                settings.connected.entry(name).or_default().insert(place(project.path()));
            });
        }
        Ok(())
    }
}

fn hub_name(project: &Project) -> Result<String, Error> {
    let setup = project.setup()?;
    let owner = setup.packet_owner.as_ref().map_or("", |owner| &owner.0);
    Ok(digest(&[&setup.project, owner]))
}

/// As a backup names its project.
fn place(path: &Path) -> String {
    path.canonicalize().as_deref().unwrap_or(path).to_string_lossy().into_owned()
}
