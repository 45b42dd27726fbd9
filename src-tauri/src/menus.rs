//! The native menus. An item names one of the page's commands, and the page runs it.
//!
//! Items have no accelerators: keys are the page's, since people can change them.

use tauri::menu::{Menu, MenuEvent, MenuItem, SubmenuBuilder};
use tauri::{AppHandle, Emitter, Manager, Wry};

/// The ids and titles of the items between two separators.
type Group = &'static [(&'static str, &'static str)];

const MENUS: &[(&str, &[Group])] = &[
    (
        "File",
        &[
            &[("open", "Open a Project…"), ("close", "Close the Project")],
            &[("import", "Import Reviews…"), ("export", "Export the Corpus…")],
            &[("export-model", "Export the Model…"), ("backups", "Backups…")],
        ],
    ),
    (
        "Edit",
        &[
            &[("undo", "Undo the Last Decision"), ("redo", "Redo the Decision")],
            &[("search", "Search the Reviews"), ("annotator", "Change Who Is Annotating…")],
        ],
    ),
    (
        "View",
        &[
            &[
                ("list", "All Reviews"),
                ("looks", "Worth a Second Look"),
                ("models", "The Model"),
                ("lead", "Lead’s Desk"),
            ],
            &[("definitions", "Definitions"), ("why", "Why?"), ("details", "About This Review")],
            &[
                ("zoom-in", "Larger Text"),
                ("zoom-out", "Smaller Text"),
                ("zoom-reset", "Normal Text Size"),
            ],
        ],
    ),
    (
        "Help",
        &[
            &[("palette", "Commands…"), ("keys", "All Keys"), ("rebind", "Change Keys…")],
            &[("tour", "Take the Tour"), ("record", "What Is Recorded About Me")],
        ],
    ),
];

const QUIT: &str = "quit";

struct Items(Vec<MenuItem<Wry>>);

pub fn build(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let is_mac = cfg!(target_os = "macos");
    let menu = Menu::new(app)?;
    if is_mac {
        let own = SubmenuBuilder::new(app, "Clausa").about(None).separator().services();
        menu.append(&own.separator().hide().hide_others().separator().quit().build()?)?;
    }
    let mut items = Vec::new();
    for &(name, groups) in MENUS {
        let mut submenu = SubmenuBuilder::new(app, name);
        // A Mac's text fields get these keys only through a menu.
        if is_mac && name == "Edit" {
            submenu = submenu.undo().redo().cut().copy().paste().select_all().separator();
        }
        for (index, &group) in groups.iter().enumerate() {
            if index > 0 {
                submenu = submenu.separator();
            }
            for &(id, title) in group {
                let item = MenuItem::with_id(app, id, title, false, None::<&str>)?;
                submenu = submenu.item(&item);
                items.push(item);
            }
        }
        if !is_mac && name == "File" {
            submenu = submenu.separator().text(QUIT, "Quit");
        }
        if is_mac && name == "Help" {
            let window = SubmenuBuilder::new(app, "Window").minimize().maximize().fullscreen();
            menu.append(&window.close_window().build()?)?;
        }
        menu.append(&submenu.build()?)?;
    }
    app.manage(Items(items));
    Ok(menu)
}

pub fn enable(app: &AppHandle, commands: &[String]) -> tauri::Result<()> {
    let items = app.state::<Items>();
    items.0.iter().try_for_each(|item| item.set_enabled(commands.contains(&item.id().0)))
}

pub fn choose(app: &AppHandle, event: MenuEvent) {
    if event.id() == QUIT {
        app.exit(0);
    } else {
        // This fails only when the window has gone.
        app.emit("menu", &event.id().0).ok();
    }
}
