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
