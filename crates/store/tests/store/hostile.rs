//! Files that someone has made to do harm.

use std::fs;

use clausa_store::{Backups, Error, Occasion, Project, doctor, repair};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rusqlite::Connection;

use crate::{CLAUSES, Desk, label};

const ENDLESS: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

/// Makes `theirs`: a copy that has one more label, and then `sql` run on it.
fn tamper(desk: &Desk, sql: &str) {
    desk.project.write_copy(&desk.path("theirs")).unwrap();
    desk.open("theirs").edit([label(CLAUSES[0], "claim")]).unwrap();
    Connection::open(desk.path("theirs")).unwrap().execute_batch(sql).unwrap();
}

#[test]
fn a_file_with_sql_of_its_own_is_neither_opened_nor_merged_and_its_work_can_be_saved() {
    let swallow = "CREATE TRIGGER t BEFORE INSERT ON events BEGIN SELECT raise(IGNORE); END";
    let disguised = format!(
        "{swallow}; PRAGMA writable_schema = ON; UPDATE sqlite_schema SET type = 'TRIGGER' WHERE name = 't'"
    );
    let endless = format!(
        "DROP TABLE people; CREATE VIEW people AS {ENDLESS} SELECT i id, i name, i excluded FROM n"
    );
    let bloated = "ALTER TABLE seats DROP COLUMN suggestions;
        ALTER TABLE seats ADD COLUMN suggestions ANY AS (zeroblob(999999999))";
    for (sql, expected) in [
        (swallow, r#"the trigger "t" was added"#),
        (&disguised, r#"the trigger "t" was added"#),
        (&endless, r#"the table "people" was changed"#),
        (bloated, r#"the table "seats" was changed"#),
        ("DROP TRIGGER events_never_leave", r#"the trigger "events_never_leave" was removed"#),
        ("CREATE UNIQUE INDEX i ON seats (person)", r#"the index "i" was added"#),
        ("CREATE INDEX i ON seats (zeroblob(999999999))", r#"the index "i" was added"#),
        ("CREATE TABLE pragma_integrity_check (integrity_check)", "was added"),
    ] {
        let mut desk = Desk::new();
        tamper(&desk, sql);
        let (theirs, before) = (desk.path("theirs"), desk.events());
        let bytes = fs::read(&theirs).unwrap();
        for refusal in [Project::open(&theirs).err(), desk.project.merge(&theirs).err()] {
            let message = refusal.expect(sql).to_string();
            assert!(message.contains(expected), "{message}");
        }
        assert!(doctor(&theirs).unwrap().problems.join("\n").contains(expected));
        assert!(desk.events() == before && fs::read(&theirs).unwrap() == bytes);

        repair(&theirs, &desk.path("new"), &desk.backups()).unwrap();
        desk.project.merge(&desk.path("new")).unwrap();
        assert_eq!(desk.sketch(), "C - - - |");
    }
}

#[test]
fn repair_and_restore_run_no_view_in_the_place_of_the_log() {
    let desk = Desk::new();
    let endless = format!(
        "ALTER TABLE events RENAME TO old; CREATE VIEW events AS {ENDLESS} SELECT old.* FROM n, old"
    );
    tamper(&desk, &endless);
    let failure = repair(&desk.path("theirs"), &desk.path("new"), &desk.backups());
    assert!(matches!(failure, Err(Error::BeyondRepair(_))), "{failure:?}");
    let backup = desk.back_up(Occasion::Routine);
    Connection::open(&backup.file).unwrap().execute_batch(&endless).unwrap();
    assert!(matches!(
        Backups::restore(&backup.file, &desk.path("new")),
        Err(Error::BadBackup { .. })
    ));
}

#[test]
fn a_researchers_own_tables_views_and_indexes_are_let_be() {
    let desk = Desk::new();
    let sql =
        "CREATE TABLE mine (id TEXT PRIMARY KEY); CREATE VIEW texts AS SELECT text FROM reviews;
        CREATE INDEX by_time ON events (time, kind); ANALYZE; VACUUM";
    tamper(&desk, sql);
    let mut theirs = desk.open("theirs");
    theirs.edit([label(CLAUSES[1], "other")]).unwrap();
    assert_eq!(theirs.sketch(), "C O - - |");
}

#[test]
fn a_version_that_never_was_is_no_project() {
    for version in [0, -1] {
        let desk = Desk::new();
        tamper(&desk, &format!("PRAGMA user_version = {version}"));
        assert!(matches!(Project::open(&desk.path("theirs")), Err(Error::NotAProject(_))));
    }
}

#[test]
fn a_merge_names_the_file_that_is_damaged() {
    let mut desk = Desk::new();
    fs::write(desk.path("cut"), &fs::read(desk.project.path()).unwrap()[..10_000]).unwrap();
    let message = desk.project.merge(&desk.path("cut")).unwrap_err().to_string();
    assert!(message.starts_with(&format!("nothing was taken from {}", desk.path("cut").display())));
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_file_with_wrong_bytes_harms_no_project_and_is_repaired_or_refused(
        // A page's first bytes are its structure, and its last are its rows.
        changes in prop::collection::vec((1..40usize, -300..24isize, any::<u8>()), 1..30),
    ) {
        let mut desk = Desk::new();
        tamper(&desk, "");
        let (theirs, before) = (desk.path("theirs"), desk.events());
        let mut bytes = fs::read(&theirs).unwrap();
        for (page, offset, byte) in changes {
            let at = (page * 4096).strict_add_signed(offset) % bytes.len();
            bytes[at] = byte;
        }
        fs::write(&theirs, bytes).unwrap();

        doctor(&theirs).ok();
        let merged = desk.project.merge(&theirs);
        let after = desk.open("p.clausa").events();
        prop_assert!(before.iter().all(|event| after.contains(event)));
        prop_assert_eq!(after.len() - before.len(), merged.map_or(0, |merged| merged.events));
        match repair(&theirs, &desk.path("new"), &desk.backups()) {
            Ok(_) => drop(desk.open("new")),
            Err(refusal) => prop_assert!(matches!(refusal, Error::BeyondRepair(_)), "{}", refusal),
        }
    }
}
