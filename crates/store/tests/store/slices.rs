//! A long import, which is saved in slices.

use std::path::Path;
use std::time::Duration;

use clausa_corpus::Annotation;
use clausa_store::{Error, Importer, Project, ReviewQuery, Viewer, doctor};

use crate::{CLAUSES, Desk, actor, label, review};

/// Adds reviews with the ids `PREFIX0` and so on, slowly enough that a slice ends among them.
fn add_a_slice(importer: &mut Importer, prefix: &str) -> Result<(), Error> {
    std::thread::sleep(Duration::from_millis(450));
    let round = Annotation::new("cy", vec![Some("claim".into()); 4], vec![]);
    (0..110).try_for_each(|n| importer.add(review(&format!("{prefix}{n}"), vec![round.clone()])))
}

fn stop() -> Result<(), Error> {
    Err(Error::Refused("stop".into()))
}

#[track_caller]
fn assert_sound_with(path: &Path, reviews: usize) {
    let found = doctor(path).unwrap();
    assert_eq!((found.problems, found.reviews, found.unfinished_import), (vec![], reviews, false));
    let query = ReviewQuery { search: "walls".into(), ..ReviewQuery::default() };
    let page = Project::open(path).unwrap().list(&actor("ann").person, &query, 0, 0).unwrap();
    assert_eq!(page.total, reviews);
    assert!(!path.with_extension("clausa-import").exists());
}

/// Imports until an annotator, on another connection, has labelled the review `id`.
fn import_around_an_edit(desk: &mut Desk, id: &str, with: &str, end: Result<(), Error>) -> usize {
    let (path, mut slices) = (desk.project.path().to_owned(), 1);
    let is_to_fail = end.is_err();
    let outcome = desk.project.import(&actor("bo"), "a file", |importer| {
        let mut scheme = importer.scheme().clone();
        scheme.add_label("aside");
        importer.set_scheme(&scheme)?;
        importer.add(review("r1", vec![Annotation::new("di", vec![None; 4], vec![])]))?;
        add_a_slice(importer, "first-")?;
        std::thread::scope(|scope| {
            let editing = scope.spawn(|| {
                let mut other = Project::open(&path).unwrap();
                assert!(other.is_importing().unwrap());
                assert_eq!(other.reviews(&Viewer::Lead).count(), 2);
                assert_eq!(other.counts(None).unwrap().all, 2);
                let key = other.key_of(id).unwrap().unwrap();
                other.edit(&actor("ann"), &key, 1, vec![label(CLAUSES[0], with)], 0).unwrap();
            });
            // The import goes on until the edit is saved, so that must happen between its slices.
            while !editing.is_finished() {
                slices += 1;

                add_a_slice(importer, &format!("{slices}-")).unwrap();
            }
        });
        end
    });
    assert_eq!(outcome.is_err(), is_to_fail);
    slices * 110
}

#[test]
fn an_annotator_saves_while_it_runs() {
    let mut desk = Desk::new();
    let added = import_around_an_edit(&mut desk, "r1", "other", Ok(()));
    assert_eq!(desk.sketch(), "O - - - |");
    assert_sound_with(desk.project.path(), 2 + added);
}

#[test]
fn a_failure_takes_back_every_slice_with_its_people_and_labels() {
    let mut desk = Desk::new();
    let (events, setup) = (desk.events(), desk.project.setup().unwrap());
    let outcome = desk.project.import(&actor("bo"), "a file", |importer| {
        let mut scheme = importer.scheme().clone();
        scheme.add_label("aside");
        importer.set_scheme(&scheme)?;
        // These include the two that the project has, which gain a round.
        add_a_slice(importer, "r")?;
        add_a_slice(importer, "s")?;
        stop()
    });
    assert!(matches!(outcome, Err(Error::Refused(_))));
    assert_eq!((desk.events(), desk.project.setup().unwrap()), (events, setup));
    assert_sound_with(desk.project.path(), 2);
}

#[test]
fn a_failure_leaves_no_name_label_or_round_though_someone_saved_meanwhile() {
    let mut desk = Desk::new();
    let before = desk.project.setup().unwrap();
    import_around_an_edit(&mut desk, "r1", "other", stop());
    let after = desk.project.setup().unwrap();
    assert_eq!((after.people, after.scheme), (before.people, before.scheme));
    assert_eq!((desk.sketch(), desk.everything()[0].rounds.len()), ("O - - - |".into(), 1));
    assert_sound_with(desk.project.path(), 2);
}

#[test]
fn a_failure_keeps_a_new_review_and_label_that_someone_has_worked_with() {
    let mut desk = Desk::new();
    import_around_an_edit(&mut desk, "first-7", "aside", stop());
    let kept = desk.everything().pop().unwrap();
    assert_eq!(kept.last_round("ann").unwrap().annotation.labels[0].as_deref(), Some("aside"));
    assert_eq!(kept.rounds.len(), 1);
    assert!(!desk.project.scheme().unwrap().label("aside").unwrap().retired);
    assert_sound_with(desk.project.path(), 3);
}

#[test]
fn an_import_that_was_killed_is_taken_back_at_the_next_open() {
    let mut desk = Desk::new();
    let (path, left) = (desk.project.path().to_owned(), desk.folder.path().join("left.clausa"));
    let events = desk.events();
    let leave = |importer: &mut Importer| {
        add_a_slice(importer, "s")?;
        Project::open(&path)?.write_copy(&left)
    };
    desk.project.import(&actor("bo"), "a file", leave).unwrap();
    // A killed program leaves its lock file, with no lock on it.
    std::fs::write(left.with_extension("clausa-import"), "").unwrap();
    let found = doctor(&left).unwrap();
    assert!(found.problems.is_empty() && found.unfinished_import && found.reviews > 100);
    assert_eq!(Project::open(&left).unwrap().events(&Viewer::Lead).unwrap(), events);
    assert_sound_with(&left, 2);
}

#[test]
fn no_reader_sees_half_an_import() {
    let mut desk = Desk::with((0..100).map(|n| review(&format!("r{n}"), vec![])).collect());
    let (before, half) = (desk.everything(), desk.path("half.clausa"));
    let (reader, mut twin) = (Project::open(desk.project.path()).unwrap(), desk.fork());
    let mut slow = reader.reviews(&Viewer::Lead);
    let first = slow.next();
    let check = |importer: &mut Importer| {
        // Most of these are known, and gain a round.
        add_a_slice(importer, "r")?;
        assert_eq!(reader.reviews(&Viewer::Lead).collect::<Result<Vec<_>, _>>()?, before);
        assert!(
            reader.share(&actor("cy").person)?.iter().all(|event| event.kind != "round_imported")
        );
        reader.write_copy(&half)
    };
    desk.project.import(&actor("bo"), "a file", check).unwrap();
    assert_eq!(twin.project.merge(&half).unwrap().events, 0);
    // A read that began before the import ended sees none of it.
    assert_eq!(first.into_iter().chain(slow).map(Result::unwrap).collect::<Vec<_>>(), before);
    assert_eq!(desk.everything().iter().filter(|review| review.has_finished("cy")).count(), 110);
}
