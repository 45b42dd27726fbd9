//! What can be checked with no display. `ui/e2e` drives the window itself.

use std::process::Command;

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
