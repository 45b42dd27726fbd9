//! A future release's migrations, played by the tests' own.

use std::fs;

use clausa_store::{Backups, Error, FORMAT_VERSION, Occasion, Project, Viewer};
use rusqlite::Connection;

use crate::{CLAUSES, Desk, label};

const TALLY: &str = "CREATE TABLE tally AS SELECT kind, count(*) AS n FROM events GROUP BY kind";
const STAR: &str =
    "CREATE TABLE stars (review TEXT) STRICT; INSERT INTO stars SELECT review FROM rounds";

fn labelled() -> Desk {
    let mut desk = Desk::new();
    desk.edit([label(CLAUSES[0], "claim")]).unwrap();
    desk
}

#[test]
fn each_migration_runs_once_and_after_a_backup_that_this_release_can_restore() {
    let desk = labelled();
    let (path, events) = (desk.project.path(), desk.events());
    for later in [&[TALLY][..], &[TALLY, STAR], &[TALLY, STAR]] {
        let project = Project::open_with(path, &desk.backups(), later).unwrap();
        assert_eq!(project.events(&Viewer::Lead).unwrap(), events);
    }
    let count = "SELECT count(*) FROM stars";
    assert_eq!(Connection::open(path).unwrap().query_row(count, [], |row| row.get(0)), Ok(1));
    let refusal = Project::open(path);
    assert!(
        matches!(refusal, Err(Error::NewerVersion { found, .. }) if found == FORMAT_VERSION + 2)
    );

    let backups = desk.backups().of(path).unwrap();
    assert_eq!((backups.len(), backups[0].occasion), (1, Occasion::Migration));
    Backups::restore(&backups[0].file, &desk.path("new")).unwrap();
    assert_eq!(desk.open("new").events(), events);
}

#[test]
fn a_migration_that_fails_or_has_no_backup_leaves_the_file_as_it_was() {
    let desk = labelled();
    let (path, before) = (desk.project.path(), fs::read(desk.project.path()).unwrap());
    let failure = Project::open_with(path, &desk.backups(), &[TALLY, "DELETE FROM events"]);
    assert!(matches!(failure, Err(Error::Sqlite(_))));
    let failure = Project::open_with(path, &Backups::under(path), &[TALLY]).err().unwrap();
    assert!(failure.to_string().contains("needs a backup before it is updated"), "{failure}");
    assert!(fs::read(path).unwrap() == before);
}

/// A copy of the desk's project as it would be after a migration from format version 1.
fn with_a_key_of_its_own(desk: &Desk) -> Desk {
    let mut events = desk.events();
    events.retain(|event| event.kind != "lead_key_set");
    Desk::of_events(events, &desk.keys)
}

#[test]
fn old_copies_get_one_key_that_all_the_packets_together_do_not_give() {
    let mut desk = Desk::new();
    let card = clausa_store::Directive::Card(Default::default());
    desk.project.direct(&crate::actor("ann"), [card]).unwrap();
    let first = with_a_key_of_its_own(&desk);
    desk.project.add_person(&crate::actor("cy"), "cy").unwrap();
    let key = first.project.lead_key().unwrap();
    assert_eq!(key, with_a_key_of_its_own(&desk).project.lead_key().unwrap());
    let share = |name| first.project.share(&crate::actor(name).person).unwrap();
    assert_ne!(
        key,
        Desk::of_events(["ann", "bo"].map(share).concat(), &[]).project.lead_key().unwrap()
    );
}

#[test]
fn old_copies_with_no_secret_in_common_each_keep_their_key_through_a_merge_and_a_clean_copy() {
    let mut events = Desk::new().events();
    events.retain(|event| !matches!(&*event.kind, "person_added") && event.audience != "lead");
    let mut copies = [0, 1].map(|_| Desk::of_events(events.clone(), &[]));
    let keys = copies.each_ref().map(|copy| copy.project.lead_key().unwrap());
    assert_ne!(keys[0], keys[1]);
    let paths = copies.each_ref().map(|copy| copy.project.path().to_owned());
    for ((copy, key), other) in copies.iter_mut().zip(keys).zip(paths.iter().rev()) {
        assert_eq!(copy.project.merge_as(other, true).unwrap().events, 1);
        let (ann, clean) = (crate::actor("ann"), copy.path("clean"));
        copy.project.write_clean_copy(&ann, &clean, &[].into()).unwrap();
        assert_eq!(copy.project.lead_key().unwrap(), key);
        assert_eq!(copy.open("clean").project.lead_key().unwrap(), key);
    }
}
