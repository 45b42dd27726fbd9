//! Linux's web view: how it draws, and what happens if its process ends.

use std::cell::Cell;
use std::path::Path;

use tauri::WebviewWindow;
use webkit2gtk::WebViewExt;

/// A page that ends every time must not be loaded for ever.
const MOST_RELOADS: u32 = 5;

/// With no graphics device, OpenGL is emulated, which is slower than none and can crash. WebKit's
/// setting for it comes too late: changed on a page that is loading, it can crash too.
///
/// # Safety
///
/// It sets an environment variable, so call it before the program starts a thread.
#[allow(unsafe_code)]
pub unsafe fn avoid_emulated_graphics() {
    const SWITCH: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";
    if !Path::new("/dev/dri").exists() && std::env::var_os(SWITCH).is_none() {
        // SAFETY: the caller has no other thread that could read the environment.
        unsafe { std::env::set_var(SWITCH, "1") }
    }
}

/// The project is in this process, so the page comes back where it was.
pub fn reload_after_a_crash(window: &WebviewWindow) -> tauri::Result<()> {
    window.with_webview(|platform| {
        let reloads = Cell::new(0);
        platform.inner().connect_web_process_terminated(move |view, _| {
            if reloads.replace(reloads.get() + 1) < MOST_RELOADS {
                view.reload();
            }
        });
    })
}
