//! Later imports are cut as the project's people cut.

use clausa_app::{Home, ImportOptions, Lead};
use clausa_corpus::{Annotation, AnnotationKind, Review, Span, Status, TextIndex};
use clausa_store::{Edit, Project, Viewer};

use crate::{Window, invented, label};

const TEXT: &str =
    "The lobby was grand and the staff were kind. The bed was soft and the street was quiet.";

fn sentences(review: &Review) -> Vec<Span> {
    let (text, mut sentences) = (TextIndex::new(&review.text), Vec::<Span>::new());
    for &clause in &review.clauses {
        match sentences.last_mut() {
            Some(last) if !text.slice(*last).ends_with(['.', '!', '?']) => last.end = clause.end,
            _ => sentences.push(clause),
        }
    }
    sentences
}

/// Reviews whose annotator, Bo, merged each sentence into one clause.
fn merged(change: impl Fn(&mut Annotation)) -> Vec<Review> {
    let merge = |review: Review| {
        let clauses = sentences(&review);
        let mut round =
            Annotation::new("Bo", vec![Some("other".into()); clauses.len()], Vec::new());
        round.clauses = Some(clauses);
        change(&mut round);
        Review { annotations: vec![round], ..review }
    };
    invented(40).into_iter().map(merge).collect()
}

fn raw(id: &str, text: &str) -> Review {
    serde_json::from_value(serde_json::json!({"id": id, "text": text})).unwrap()
}

fn stored_clauses(window: &Window, id: &str) -> usize {
    let project = Project::open(&window.path("p.clausa")).unwrap();
    let key = project.key_of(id).unwrap().unwrap();
    Review::from(project.review(&Viewer::Lead, &key).unwrap()).clauses.len()
}

/// How many clauses an import now makes of [`TEXT`].
fn clauses_now(window: &Window, id: &str) -> usize {
    window.import(&[raw(id, TEXT)], ImportOptions::default()).unwrap();
    stored_clauses(window, id)
}

#[test]
fn mended_cuts_teach_later_imports_and_move_no_stored_cut() {
    let window = Window::new("hotel", &[]);
    assert_eq!(clauses_now(&window, "before"), 4);
    window.import(&merged(|_| ()), ImportOptions::default()).unwrap();
    let again = [raw("before", TEXT), raw("after", TEXT)];
    let summary = window.import(&again, ImportOptions::default()).unwrap();
    assert_eq!((summary.added, summary.known), (1, 1));
    assert!(
        summary.messages.iter().any(|line| line.contains("40 of the project's")),
        "{summary:?}"
    );
    assert_eq!([stored_clauses(&window, "before"), stored_clauses(&window, "after")], [4, 2]);
}

#[test]
fn cuts_mended_in_the_window_teach_once_the_round_is_finished() {
    let things = ["pool", "bar", "gym", "lift", "sauna", "garden", "terrace", "hall"];
    let text = things.map(|thing| TEXT.replace("lobby", thing)).join(" ");
    let text = [&*text; 5].join(" ");
    let window = Window::new("hotel", &[raw("first", &text)]);
    let mut desk = window.app.open_review(window.key(0)).unwrap();
    let clauses = desk.rounds.last().unwrap().clauses.clone();
    let merges = clauses.chunks(2).map(|pair| Edit::Merge { first: pair[0], second: pair[1] });
    desk = window.edit(&desk, merges.collect());
    desk = window.edit(&desk, (0..80).map(|clause| label(&desk, clause, "other")).collect());
    assert_eq!(clauses_now(&window, "draft"), 4);
    window.edit(&desk, vec![Edit::Finish { override_reason: None }]);
    assert_eq!(clauses_now(&window, "finished"), 2);
}

#[test]
fn only_finished_rounds_and_gold_teach() {
    type Change = fn(&mut Annotation);
    let changes: [(Change, usize); 4] = [
        (|round| round.kind = AnnotationKind::Gold, 2),
        (|round| round.kind = AnnotationKind::Prediction, 4),
        (|round| round.status = Some(Status::Draft), 4),
        (|round| round.status = Some(Status::Skipped), 4),
    ];
    for (change, clauses) in changes {
        assert_eq!(clauses_now(&Window::new("hotel", &merged(change)), "new"), clauses);
    }
}

#[test]
fn excluded_work_teaches_nothing() {
    let window = Window::new("hotel", &merged(|_| ()));
    let actor = Home::at(window.folder.path()).command_line();
    let mut lead = Lead::open(&window.path("p.clausa"), actor).unwrap();
    lead.exclude_annotator("Bo".into(), true).unwrap();
    assert_eq!(clauses_now(&window, "annotator"), 4);
    lead.exclude_annotator("Bo".into(), false).unwrap();
    assert_eq!(clauses_now(&window, "included"), 2);
    lead.exclude_reviews((0..40).map(|index| window.key(index)).collect(), true).unwrap();
    assert_eq!(clauses_now(&window, "reviews"), 4);
}
