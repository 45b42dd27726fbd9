//! Linux's web view: how it draws, and what happens if its process ends.

use std::cell::Cell;
use std::path::Path;

use tauri::WebviewWindow;
use webkit2gtk::WebViewExt;

/// A page that ends every time must not be loaded for ever.
const MOST_RELOADS: u32 = 5;

/// Turns off ways of drawing that fail on this computer, unless the user has said otherwise.
/// WebKit's own settings come too late: changed on a page that is loading, they can crash it.
///
/// # Safety
///
/// It sets environment variables, so call it before the program starts a thread.
#[allow(unsafe_code)]
pub unsafe fn avoid_faulty_graphics() {
    let switches = [
        // With no graphics device, OpenGL is emulated, which is slower than none and can crash.
        ("WEBKIT_DISABLE_COMPOSITING_MODE", !Path::new("/dev/dri").exists()),
        // With NVIDIA's own driver, this renderer can leave the window blank.
        ("WEBKIT_DISABLE_DMABUF_RENDERER", Path::new("/sys/module/nvidia").exists()),
    ];
    for (switch, is_needed) in switches {
        if is_needed && std::env::var_os(switch).is_none() {
            // SAFETY: the caller has no other thread that could read the environment.
            unsafe { std::env::set_var(switch, "1") }
        }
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
