//! Backups, repair, and disks that take no more.

use std::fs;

use serde_json::Value;

use crate::{Shell, invented};

impl Shell {
    /// `p.clausa` has two reviews, and `copy.clausa` those and thirty more.
    fn with_a_copy_to_merge() -> Self {
        let shell = Self::new();
        shell.write("few.jsonl", &invented(0..2));
        shell.write("more.jsonl", &invented(2..32));
        shell.ok("import p.clausa few.jsonl");
        shell.ok("copy p.clausa copy.clausa");
        shell.ok("import copy.clausa more.jsonl");
        shell
    }

    fn backup_files(&self) -> Vec<String> {
        let listed: Vec<Value> = serde_json::from_str(&self.ok("backups --json").0).unwrap();
        listed.iter().map(|backup| backup["file"].as_str().unwrap().to_owned()).collect()
    }
}

#[test]
fn a_merge_is_taken_back_from_its_backup_and_a_deleted_project_from_its_newest() {
    let shell = Shell::with_a_copy_to_merge();
    assert!(shell.ok("backups p.clausa").1.contains("No backups"));
    shell.fails("restore p.clausa new.clausa", "has no sound one");
    let before = shell.export("p.clausa");
    assert_eq!(shell.ok("merge p.clausa copy.clausa").1, "");
    let listed = shell.ok("backups p.clausa --now --verify").0;
    assert!(listed.contains("before a merge") && listed.contains("with 32 reviews"), "{listed}");

    let files = shell.backup_files();
    fs::copy(&files[1], shell.0.path().join("mailed")).unwrap();
    shell.fails("doctor mailed", "is a backup");
    shell.fails("restore mailed p.clausa", "already exists");
    shell.ok("restore mailed unmerged.clausa");
    assert_eq!(shell.export("unmerged.clausa"), before);

    let after = shell.export("p.clausa");
    fs::remove_file(shell.0.path().join("p.clausa")).unwrap();
    shell.ok("restore p.clausa p.clausa");
    assert_eq!(shell.export("p.clausa"), after);

    rusqlite::Connection::open(&files[0]).unwrap().execute("DELETE FROM events", []).unwrap();
    shell.fails("backups --verify", "is not a sound backup");
    assert!(shell.ok("restore p.clausa older.clausa").1.contains("is not a sound backup"));
    assert_eq!(shell.export("older.clausa"), before);
}

#[test]
fn a_merge_warns_when_it_has_no_backup() {
    let shell = Shell::with_a_copy_to_merge();
    shell.write("home/backups", "in the way");
    let (out, err) = shell.ok("merge p.clausa copy.clausa");
    assert!(out.contains("30 reviews added") && err.contains("warning: no backup could be made"));
    shell.fails("backups p.clausa --now", "no backup could be made");
}

#[test]
fn doctor_points_to_repair_which_says_how_much_it_saved() {
    let shell = Shell::with_a_copy_to_merge();
    let (whole, path) = (shell.export("copy.clausa"), shell.0.path().join("copy.clausa"));
    shell.ok("backups copy.clausa --now");
    rusqlite::Connection::open(&path).unwrap().execute("DELETE FROM rounds", []).unwrap();
    shell.fails("doctor copy.clausa", "clausa repair");
    shell.fails("repair copy.clausa copy.clausa", "already exists");
    let (out, err) = shell.ok("repair copy.clausa first.clausa");
    assert!(out.contains("from the whole log") && err.is_empty(), "{out}{err}");
    assert_eq!(shell.export("first.clausa"), whole);

    let bytes = shell.read("copy.clausa");
    fs::write(&path, &bytes[..bytes.len() * 2 / 3]).unwrap();
    shell.fails("export copy.clausa out.csv", "cut short");
    assert!(shell.ok("repair copy.clausa second.clausa").1.contains("part of the log could not"));
    assert_eq!(shell.export("second.clausa"), whole);
}

#[test]
fn every_shell_has_completions_for_every_command() {
    let shell = Shell::new();
    for name in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = shell.ok(&format!("completions {name}")).0;
        assert!(script.contains("restore") && script.contains("text-column"), "{name}");
    }
    assert!(shell.succeeds_unread("completions bash"));
}

#[cfg(target_os = "linux")]
mod disks {
    use std::fs;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use crate::Shell;

    const CLAUSA: &str = env!("CARGO_BIN_EXE_clausa");
    const NOBODY: u32 = 65534;

    /// Runs a script that finds the program in `$0`, and returns all that it printed.
    fn transcript(shell: &Shell, mut launcher: Command, script: &str) -> String {
        launcher.args(["sh", "-c", &format!("exec 2>&1; {script}"), CLAUSA]);
        let output = launcher.current_dir(&shell.0).env("CLAUSA_HOME", "home").output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    #[test]
    fn a_full_disk_changes_nothing_and_the_command_works_once_there_is_room() {
        let shell = Shell::with_a_copy_to_merge();
        let unshare = || {
            let mut command = Command::new("unshare");
            command.args(["--map-root-user", "--mount"]);
            command
        };
        let mount = "mkdir -p disk && mount -t tmpfs -o size=4m none disk";
        if transcript(&shell, unshare(), &format!("{mount} && echo mounted")) != "mounted\n" {
            return eprintln!("skipped: this system lets no test mount a small disk of its own");
        }
        // With no room for the journal, and then with room for that but not for the new pages.
        for room in ["0", "128K"] {
            let script = format!(
                r#"{mount}; cp p.clausa disk/; cat /dev/zero > disk/filler; truncate -s -{room} disk/filler
                "$0" import disk/p.clausa more.jsonl || "$0" merge disk/p.clausa copy.clausa ||
                "$0" copy copy.clausa disk/new.clausa
                cat /dev/zero >> disk/filler
                CLAUSA_HOME=disk "$0" backups copy.clausa --now || "$0" doctor disk/p.clausa
                cmp p.clausa disk/p.clausa && echo untouched
                rm disk/filler; "$0" merge disk/p.clausa copy.clausa; find disk -name '.clausa-*'"#
            );
            let said = transcript(&shell, unshare(), &script);
            assert_eq!(said.matches("error: the disk is full").count(), 3, "{said}");
            for expected in
                ["error: no backup could be made", "is sound", "untouched", "30 reviews added"]
            {
                assert!(said.contains(expected), "{said}");
            }
            assert!(!said.contains(".clausa-"), "{said}");
        }
    }

    #[test]
    fn a_size_limit_changes_nothing() {
        let shell = Shell::with_a_copy_to_merge();
        let before = shell.read("p.clausa");
        let limit = format!("trap '' XFSZ; ulimit -f {}", before.len() / 512 + 8);
        let script = format!(r#"{limit}; "$0" import p.clausa more.jsonl || echo failed"#);
        let said = transcript(&shell, Command::new("env"), &script);
        assert!(said.contains("the disk refused a write") && said.contains("failed"), "{said}");
        assert!(shell.read("p.clausa") == before);
    }

    #[test]
    fn a_project_in_a_read_only_folder_can_be_read_and_refuses_changes() {
        let shell = Shell::with_a_copy_to_merge();
        let (folder, before) = (shell.0.path(), shell.read("p.clausa"));
        let allow = |name, mode| {
            fs::set_permissions(folder.join(name), fs::Permissions::from_mode(mode)).unwrap();
        };
        // Root may write anywhere, and anyone else may not reach root's build folder.
        let is_root = folder.metadata().unwrap().uid() == 0;
        let program = folder.join("clausa");
        if fs::hard_link(CLAUSA, &program).is_err() {
            assert!(Command::new("cp").arg(CLAUSA).arg(&program).status().unwrap().success());
        }
        allow("", 0o555);
        for mode in [0o666, 0o444] {
            allow("p.clausa", mode);
            let mut launcher = Command::new("env");
            if is_root {
                launcher.uid(NOBODY).gid(NOBODY);
            }
            let script = "./clausa import p.clausa more.jsonl || ./clausa doctor p.clausa";
            let said = transcript(&shell, launcher, script);
            assert!(
                said.contains("its folder is read-only") && said.contains("is sound"),
                "{said}"
            );
        }
        allow("", 0o700);
        assert!(shell.read("p.clausa") == before);
    }
}
