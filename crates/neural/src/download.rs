//! Finds and downloads encoders, in the cache that Hugging Face's own clients use.

mod cache;
mod client;
mod waiting;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cache::Repository;
use clausa_encoder::CatalogEntry;
use client::{Client, Remote};

use crate::encoder::{CONFIG_FILE, Config, TOKENIZER_FILE, WEIGHTS_FILE};
use crate::{Error, Result};

const FILES: [&str; 3] = [CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE];

/// Where encoders come from, and where they are kept.
// Not `Debug`, which would print the token.
#[derive(Clone)]
pub struct Downloader {
    pub cache: PathBuf,
    pub endpoint: String,
    /// An access token. It is sent to the endpoint, and to nothing that it redirects to elsewhere.
    pub token: Option<String>,
    pub offline: bool,
    /// How long the server may stay silent.
    pub timeout: Duration,
    /// How long to wait before the first retry.
    pub pause: Duration,
}

impl Downloader {
    /// Honours `HF_HUB_CACHE`, `HF_HOME`, `XDG_CACHE_HOME`, `HF_ENDPOINT`, `HF_TOKEN`,
    /// `HF_HUB_OFFLINE` and `HF_HUB_DOWNLOAD_TIMEOUT`.
    pub fn from_env() -> Self {
        Self::from_variables(|name| std::env::var(name).ok())
    }

    /// As [`Downloader::from_env`], from variables that the caller holds.
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let variable = |name| variable(name).filter(|value| !value.is_empty());
        let home = dirs::home_dir().unwrap_or_else(std::env::temp_dir);
        let folder = |name| {
            let path = PathBuf::from(variable(name)?);
            Some(path.strip_prefix("~").map_or_else(|_| path.clone(), |rest| home.join(rest)))
        };
        // Python's client uses ~/.cache on macOS and Windows too.
        let caches = folder("XDG_CACHE_HOME").unwrap_or_else(|| home.join(".cache"));
        let hub_home = folder("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let is_true = |value: String| ["1", "true", "yes", "on"].contains(&&*value.to_lowercase());
        let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|value| value.parse().ok());
        Self {
            cache: folder("HF_HUB_CACHE").unwrap_or_else(|| hub_home.join("hub")),
            endpoint: variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
            token: variable("HF_TOKEN")
                .map(|token| token.trim().to_owned())
                .filter(|token| !token.is_empty()),
            offline: variable("HF_HUB_OFFLINE").is_some_and(is_true),
            timeout: Duration::from_secs(seconds.unwrap_or(30).clamp(1, 86_400)),
            pause: Duration::from_secs(1),
        }
    }

    /// The folder given, or that of a whole encoder of this name in the cache. Never the network.
    pub fn find(&self, name_or_folder: &str) -> Option<PathBuf> {
        if Path::new(name_or_folder).is_dir() {
            return Some(name_or_folder.into());
        }
        let repository = Repository::new(&self.cache, name_or_folder).ok()?;
        let main = repository.main_snapshot();
        let Some(pin) = CatalogEntry::named(name_or_folder) else {
            return main.filter(|folder| FILES.iter().all(|file| folder.join(file).is_file()));
        };
        // Checksums were compared on download, so sizes will do. Another revision has to prove
        // that it holds the same files.
        let pinned =
            Some(repository.snapshot(pin.revision)).filter(|folder| has_sizes(pin, folder));
        pinned.or_else(|| main.filter(|folder| has_checksums(pin, folder)))
    }

    /// Fetches what the cache lacks of this encoder, or holds damaged, and returns its folder.
    ///
    /// `progress` gets the bytes done and their total, and cancels with `Break`. The next call goes
    /// on from where one was cancelled or cut off.
    pub fn download(
        &self,
        name: &str,
        progress: &mut dyn FnMut(u64, Option<u64>) -> ControlFlow<()>,
    ) -> Result<PathBuf> {
        let repository = Repository::new(&self.cache, name)?;
        let pin = CatalogEntry::named(name);
        match self.find(name).filter(|folder| pin.is_none_or(|pin| has_checksums(pin, folder))) {
            Some(folder) if pin.is_some() || self.offline => return Ok(folder),
            None if self.offline => return Err(Error::Offline(name.to_owned())),
            _ => {}
        }
        let mut report = |done, total| match progress(done, total) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        };
        report(0, None)?;

        let client = Client::new(self, name)?;
        let (commit, mut remotes) =
            client.list(pin.map(|pin| pin.revision), &mut || report(0, None))?;
        if let Some(pin) = pin {
            for (remote, (size, sha256)) in remotes.iter_mut().zip(pin.files) {
                (remote.size, remote.sha256) = (Some(size), Some(sha256.to_owned()));
            }
        }
        let total = remotes
            .iter()
            .map(|remote| remote.size)
            .try_fold(0, |sum: u64, size| sum.checked_add(size?));
        let mut done = 0;
        for remote in &remotes {
            let blob = repository.blob(&remote.etag);
            if !remote.is(&blob) {
                let mut part = repository.unfinished(&remote.etag)?;
                let report = &mut |bytes| report(done + bytes, total);
                if let Err(error) = client.fetch(remote, &mut part, report) {
                    // A disk that is full needs the room more.
                    if !matches!(error, Error::Cache { .. }) {
                        repository.set_aside(part, &remote.etag);
                    }
                    return Err(error);
                }
                if !remote.is(part.path()) {
                    return Err(remote.failure(
                        "what arrived is not the file that was expected; try again, and check any proxy or mirror",
                    ));
                }
                cache::keep(part, &blob)?;
            }
            done += blob.metadata().map_or(0, |metadata| metadata.len());
            report(done, total)?;
            if remote.file == CONFIG_FILE {
                // Refuse an architecture before fetching its weights.
                Config::read(&blob)?;
            }
        }
        for Remote { file, etag, .. } in &remotes {
            repository.link(&commit, file, etag)?;
        }
        if pin.is_none_or(|pin| commit != pin.revision) {
            repository.set_main(&commit)?;
        }
        Ok(repository.snapshot(&commit))
    }
}

fn has_sizes(pin: &CatalogEntry, folder: &Path) -> bool {
    let size = |file| Some(folder.join(file).metadata().ok()?.len());
    FILES.iter().zip(pin.files).all(|(file, (expected, _))| size(file) == Some(expected))
}

fn has_checksums(pin: &CatalogEntry, folder: &Path) -> bool {
    let sum = |file| cache::sha256(&folder.join(file));
    FILES.iter().zip(pin.files).all(|(file, (_, expected))| sum(file).as_deref() == Some(expected))
}
