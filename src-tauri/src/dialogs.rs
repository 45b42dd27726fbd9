//! The system's file dialogs.

use std::path::PathBuf;

use clausa_app::Pick;
use tauri::WebviewWindow;
use tauri_plugin_dialog::DialogExt;

/// Blocks until the person has chosen, so it must not run on the main thread.
pub fn show(window: &WebviewWindow, pick: Pick) -> Option<PathBuf> {
    let dialog = |title: &str| window.dialog().file().set_parent(window).set_title(title);
    let projects = |title| dialog(title).add_filter("Clausa projects", &["clausa"]);
    let chosen = match pick {
        Pick::NewProject => {
            projects("New project").set_file_name("Reviews.clausa").blocking_save_file()
        }
        Pick::Join { file_name } => {
            projects("Keep the project as").set_file_name(file_name).blocking_save_file()
        }
        Pick::Project => {
            projects("Open a project").add_filter("All files", &["*"]).blocking_pick_file()
        }
        Pick::Scheme => {
            dialog("Choose a scheme").add_filter("Schemes", &["json"]).blocking_pick_file()
        }
        Pick::ImportFile => dialog("Import a file").blocking_pick_file(),
        Pick::ImportFolder => dialog("Import a folder").blocking_pick_folder(),
        Pick::PacketFolder => dialog("Choose a folder for the packets").blocking_pick_folder(),
        Pick::Export { file_name } => {
            dialog("Export").set_file_name(file_name).blocking_save_file()
        }
    };
    chosen?.into_path().ok()
}

/// Several packets at once. Empty if the person cancels.
pub fn show_packets(window: &WebviewWindow) -> Vec<PathBuf> {
    let dialog = window.dialog().file().set_parent(window).set_title("Merge packets");
    let chosen = dialog.add_filter("Clausa packets", &["clausa"]).blocking_pick_files();
    chosen.into_iter().flatten().filter_map(|file| file.into_path().ok()).collect()
}
