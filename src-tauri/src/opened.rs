//! A project that macOS asks to be opened. It sends an event where other systems pass an argument.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use tauri::{AppHandle, Emitter, Manager, Url};

/// Held until the page takes it, since the event can come before the page has loaded.
#[derive(Default)]
pub struct Opened(Mutex<Option<PathBuf>>);

impl Opened {
    pub fn take(&self) -> Option<PathBuf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

/// The window shows one project, so of several it takes the first.
#[cfg_attr(
    not(target_os = "macos"),
    expect(dead_code, reason = "compiled everywhere, to be checked")
)]
pub fn hear(app: &AppHandle, urls: &[Url]) {
    let Some(path) = urls.iter().find_map(|url| url.to_file_path().ok()) else { return };
    *app.state::<Opened>().0.lock().unwrap_or_else(PoisonError::into_inner) = Some(path);
    app.emit("opened", ()).ok();
}
