//! What can be checked with no display. `ui/e2e` drives the window itself.

#[path = "../../src/changes.rs"]
mod changes;

use std::process::Command;

use serde_json::json;

fn desktop() -> Command {
    Command::new(env!("CARGO_BIN_EXE_clausa-desktop"))
}

#[test]
fn help_needs_no_window() {
    let output = desktop().arg("--help").output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stdout).starts_with("Usage: clausa-desktop"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_display_is_named() {
    let output = desktop().env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no display"));
}

#[test]
fn a_patch_rests_only_on_the_reply_that_the_page_holds() {
    let changes = changes::Changes::default();
    let replaced = |held, label| {
        let reply = changes.since(held, json!({"text": "Fine.", "label": label}));
        (reply["serial"].clone(), reply["patch"][0]["path"].clone())
    };
    assert_eq!(replaced(None, "a"), (json!(1), json!("")));
    assert_eq!(replaced(Some(1), "b"), (json!(2), json!("/label")));
    assert_eq!(replaced(Some(1), "c"), (json!(3), json!("")));

    changes.since(None, json!({"list": [1, 2, 3]}));
    let whole = json!([{"op": "replace", "path": "/list", "value": [2, 3]}]);
    assert_eq!(changes.since(Some(4), json!({"list": [2, 3]}))["patch"], whole);

    let other = json!({"review": "other", "list": [2, 3]});
    assert_eq!(changes.since(Some(5), other)["patch"][0]["path"], "");
}
