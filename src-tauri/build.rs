//! Builds the page that the window shows, so that `cargo build` alone gives a working program.

use std::path::Path;
use std::process::Command;

fn main() {
    // Not `env!`: a checkout that was moved, or shares its build folder, reuses this program.
    let package = std::env::var_os("CARGO_MANIFEST_DIR").expect("Cargo names the package's folder");
    let ui = Path::new(&package).join("../ui");
    for input in ["src", "index.html", "package-lock.json", "vite.config.ts"] {
        println!("cargo::rerun-if-changed={}", ui.join(input).display());
    }
    let modified = |file: &str| ui.join(file).metadata().and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(&ui, &["ci", "--no-audit", "--no-fund"]);
    }
    npm(&ui, &["run", "build"]);
    tauri_build::build();
}

fn npm(folder: &Path, args: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    match Command::new(program).args(args).current_dir(folder).status() {
        Ok(status) if status.success() => {}
        Ok(status) => panic!("`npm {}` failed in ui/: {status}", args.join(" ")),
        Err(cause) => panic!("the window needs Node.js 20 or later, with npm, to build: {cause}"),
    }
}
