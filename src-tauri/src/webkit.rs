//! Linux's web view: how it draws, and what happens if its process ends.

use std::cell::Cell;
use std::path::Path;

use tauri::WebviewWindow;
use webkit2gtk::{HardwareAccelerationPolicy, SettingsExt, WebViewExt};

/// A page that ends every time must not be loaded for ever.
const MOST_RELOADS: u32 = 5;

pub fn configure(window: &WebviewWindow) -> tauri::Result<()> {
    window.with_webview(|platform| {
        let view = platform.inner();
        // With no graphics device, OpenGL is emulated, which is slower than none and can crash.
        if let Some(settings) = view.settings().filter(|_| !Path::new("/dev/dri").exists()) {
            settings.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never);
        }
        // The project is in this process, so the page comes back where it was.
        let reloads = Cell::new(0);
        view.connect_web_process_terminated(move |view, _| {
            if reloads.replace(reloads.get() + 1) < MOST_RELOADS {
                view.reload();
            }
        });
    })
}
