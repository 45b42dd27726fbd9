use clausa_corpus::{Annotation, AnnotationKind, Review, Span, Status};
use clausa_store::{Error, Imported};

use crate::{CLAUSES, Desk, label, review};

fn all(name: &str, label: &str) -> Annotation {
    Annotation {
        status: Some(Status::Finished),
        ..Annotation::new(name, vec![Some(label.into()); 4], vec![])
    }
}

#[test]
fn a_known_review_takes_only_the_annotations_that_are_new() {
    let mut desk = Desk::with(vec![review("r", vec![all("ann", "claim")])]);
    let again = review("r", vec![all("ann", "claim"), all("cy", "premise")]);
    assert_eq!(
        desk.import(vec![again.clone()]).unwrap(),
        Imported { added: 0, known: 1, annotations: 1, breached: 1 }
    );
    assert_eq!(Review::from(desk.everything().remove(0)), again);
}

#[test]
fn a_clash_undoes_the_whole_import() {
    let mut desk = Desk::with(vec![review("r", vec![all("ann", "claim")])]);
    let before = desk.events();
    let other_text = Review { text: crate::TEXT.replace("Soft", "Hard"), ..review("r", vec![]) };
    assert!(matches!(
        desk.import(vec![review("new", vec![]), other_text]),
        Err(Error::OtherText(_))
    ));
    let other_labels = review("r", vec![all("cy", "claim"), all("ann", "other")]);
    assert!(matches!(desk.import(vec![other_labels]), Err(Error::OtherContents { round: 1, .. })));
    assert_eq!(desk.events(), before);
}

#[test]
fn other_cuts_of_a_known_review_stay_with_their_annotation() {
    let mut desk = Desk::with(vec![review("r", vec![])]);
    let whole = vec![Span::new(0, 47)];
    let annotation = Annotation::new("cy", vec![Some("claim".into())], vec![]);
    desk.import(vec![Review { clauses: whole.clone(), ..review("r", vec![annotation]) }]).unwrap();
    let stored = Review::from(desk.everything().remove(0));
    assert_eq!(
        (stored.clauses, stored.annotations[0].clauses.clone()),
        (CLAUSES.into(), Some(whole))
    );
}

#[test]
fn an_annotator_resumes_an_imported_round_and_sees_no_gold() {
    let gold = Annotation { kind: AnnotationKind::Gold, ..all("ann", "other") };
    let mut desk = Desk::with(vec![review("r", vec![all("ann", "claim"), gold])]);
    desk.edit([label(CLAUSES[0], "major_claim")]).unwrap();
    assert_eq!((desk.rounds("ann", 0).len(), desk.sketch().as_str()), (1, "M C C C |"));
}
