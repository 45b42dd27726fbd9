//! What Clausa remembers on this computer, outside any project.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clausa_hub::{Keychain, NoKeychain, SystemKeychain};
use clausa_store::{Actor, PersonId};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The folders for settings and for the sample project.
#[derive(Clone, Debug)]
pub struct Home {
    config: PathBuf,
    data: PathBuf,
    has_keychain: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub device: String,
    pub last_annotator: Option<String>,
    /// The newest first.
    pub recent: Vec<PathBuf>,
    /// The project to reopen at launch.
    pub open: Option<PathBuf>,
}

impl Home {
    /// `CLAUSA_HOME`, else the platform's own folders.
    pub fn find() -> Self {
        let folder = |base: Option<PathBuf>| base.unwrap_or_else(std::env::temp_dir).join("clausa");
        match std::env::var_os("CLAUSA_HOME").filter(|home| !home.is_empty()) {
            Some(home) => Self { has_keychain: true, ..Self::at(Path::new(&home)) },
            None => Self {
                config: folder(dirs::config_dir()),
                data: folder(dirs::data_dir()),
                has_keychain: true,
            },
        }
    }

    /// Keeps everything in one folder, and so no password.
    pub fn at(folder: &Path) -> Self {
        Self { config: folder.to_owned(), data: folder.to_owned(), has_keychain: false }
    }

    /// The author of what the command line writes.
    pub fn command_line(&self) -> Actor {
        Actor { person: PersonId("command-line".into()), device: self.settings().device }
    }

    pub(crate) fn keychain(&self) -> Arc<dyn Keychain> {
        if self.has_keychain { Arc::new(SystemKeychain) } else { Arc::new(NoKeychain) }
    }

    pub(crate) fn hubs_folder(&self) -> PathBuf {
        self.config.join("hubs")
    }

    pub(crate) fn sample_project(&self) -> PathBuf {
        self.data.join("Sample.clausa")
    }

    /// Settings are a convenience, so a missing or broken file gives fresh ones.
    pub(crate) fn settings(&self) -> Settings {
        let json = std::fs::read(self.settings_file()).unwrap_or_default();
        let mut settings: Settings = serde_json::from_slice(&json).unwrap_or_default();
        if settings.device.is_empty() {
            settings.device = uuid::Uuid::new_v4().simple().to_string();
            self.save(&settings).ok();
        }
        settings
    }

    /// A home that can't be written must not stop anyone from labelling.
    pub(crate) fn remember(&self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings();
        change(&mut settings);
        self.save(&settings).ok();
    }

    fn save(&self, settings: &Settings) -> Result<(), Error> {
        let json = serde_json::to_vec_pretty(settings).map_err(Error::internal)?;
        write_whole(&self.settings_file(), &json)
    }

    fn settings_file(&self) -> PathBuf {
        self.config.join("settings.json")
    }
}

/// Replaces a file in one step, so that a reader never sees half of it.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let folder = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
        std::fs::create_dir_all(&folder)?;
        let mut draft =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(path).map(drop)?)
    };
    write().map_err(Error::file(path))
}
