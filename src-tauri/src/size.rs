//! The window's size, from one launch to the next.

use clausa_app::Home;
use serde_json::{Value, json};
use tauri::{LogicalPosition, LogicalSize, Manager, WebviewWindow};

const FILE: &str = "window";

pub fn restore(window: &WebviewWindow) -> tauri::Result<()> {
    let kept = window.state::<Home>().recall(FILE);
    let length = |name: &str| kept[name].as_f64().filter(|length| *length >= 1.0);
    if let (Some(mut width), Some(mut height)) = (length("width"), length("height")) {
        // It may have been left on a larger screen.
        if let Some(monitor) = window.current_monitor()? {
            let screen = monitor.size().to_logical::<f64>(monitor.scale_factor());
            (width, height) = (width.min(screen.width), height.min(screen.height));
            // `center` goes by the size that the window has, and the new one comes later.
            let corner = monitor.position().to_logical::<f64>(monitor.scale_factor());
            let margin = ((screen.width - width) / 2.0, (screen.height - height) / 2.0);
            window.set_position(LogicalPosition::new(corner.x + margin.0, corner.y + margin.1))?;
        }
        window.set_size(LogicalSize::new(width, height))?;
    }
    if kept["maximized"] == true {
        window.maximize()?;
    }
    Ok(())
}

/// The size is a convenience, so a failure to read or write it is passed over.
pub fn remember(window: &WebviewWindow) {
    let home = window.state::<Home>();
    let kept = home.recall(FILE);
    if let Ok(Some(now)) = measure(window, &kept)
        && now != kept
    {
        home.keep(FILE, &now).ok();
    }
}

fn measure(window: &WebviewWindow, kept: &Value) -> tauri::Result<Option<Value>> {
    if window.is_minimized()? || window.is_fullscreen()? {
        return Ok(None);
    }
    // A maximised window keeps the size that it will go back to.
    if window.is_maximized()? {
        let (width, height) = (&kept["width"], &kept["height"]);
        return Ok(Some(json!({ "width": width, "height": height, "maximized": true })));
    }
    let size = window.inner_size()?.to_logical::<u32>(window.scale_factor()?);
    Ok(Some(json!({ "width": size.width, "height": size.height, "maximized": false })))
}
