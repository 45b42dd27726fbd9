//! The Clausa window. It shows the page and the file dialogs, and forwards all else to the app.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod dialogs;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clausa_app::{App, Candle, Error, Home, Pick, Request};
use tauri::{Emitter, Manager, RunEvent, WebviewWindow};

const USAGE: &str =
    "Usage: clausa-desktop [PROJECT]\n\nOpens the Clausa window. `clausa` is the command line.";

#[tauri::command]
async fn call(window: WebviewWindow, request: Request) -> Result<serde_json::Value, Error> {
    off_the_main_thread(move || window.state::<App>().call(request)).await
}

#[tauri::command]
async fn pick(window: WebviewWindow, pick: Pick) -> Result<Option<PathBuf>, Error> {
    off_the_main_thread(move || Ok(dialogs::show(&window, pick))).await
}

#[tauri::command]
async fn pick_packets(window: WebviewWindow) -> Result<Vec<PathBuf>, Error> {
    off_the_main_thread(move || Ok(dialogs::show_packets(&window))).await
}

async fn off_the_main_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    tauri::async_runtime::spawn_blocking(|| Error::catching(work)).await.map_err(Error::internal)?
}

fn main() -> ExitCode {
    let argument = std::env::args_os().nth(1);
    match argument.as_ref().and_then(|argument| argument.to_str()) {
        Some("-h" | "--help") => println!("{USAGE}"),
        Some("-V" | "--version") => println!("clausa-desktop {}", env!("CARGO_PKG_VERSION")),
        _ if !has_display() => {
            eprintln!(
                "error: there is no display to show the window on; run it from a desktop, or use `clausa`"
            );
            return ExitCode::FAILURE;
        }
        _ => {
            if let Err(cause) = open_window(argument.map(PathBuf::from)) {
                eprintln!("error: the window could not be opened: {cause}");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}

/// GTK panics where it finds none.
fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

fn open_window(project: Option<PathBuf>) -> tauri::Result<()> {
    let shell = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(tauri::generate_handler![call, pick, pick_packets])
        .build(tauri::generate_context!())?;
    let handle = shell.handle().clone();
    // A notice fails only when the window has gone, and then nobody is waiting for it.
    shell.manage(App::new(Home::find(), Arc::new(Candle), project, move |notice| {
        drop(handle.emit("notice", notice))
    }));
    shell.run(|handle, event| {
        if let RunEvent::Exit = event {
            handle.state::<App>().quit();
        }
    });
    Ok(())
}
