use clausa_corpus::{Annotation, AnnotationKind, Note, Provenance, Review, Span, Status, Via};
use clausa_store::{Edit, Error, Imported};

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
        Imported { erased: 0, added: 0, known: 1, other_meta: 0, annotations: 1, breached: 1 }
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

#[test]
fn a_known_round_that_says_anything_new_is_refused_and_one_that_says_less_is_not() {
    let note = |text: &str| vec![Note { clause: None, flagged: true, text: text.into() }];
    let known = || Annotation { notes: note("Why?"), ..all("ann", "claim") };
    let mut desk = Desk::with(vec![review("r", vec![known()])]);
    for (other, expected) in [
        (Annotation { status: Some(Status::Skipped), ..known() }, "another status"),
        (Annotation { notes: note("How?"), ..known() }, "other notes"),
        (Annotation { override_reason: Some("Meant.".into()), ..known() }, "another reason"),
    ] {
        let message = desk.import(vec![review("r", vec![other])]).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let meta = [("hotel".to_owned(), "Alder".into())].into_iter().collect();
    let imported = desk.import(vec![Review { meta, ..review("r", vec![all("ann", "claim")]) }]);
    assert_eq!(imported.unwrap(), Imported { known: 1, other_meta: 1, ..Imported::default() });
}

#[test]
fn an_annotator_is_known_in_any_case() {
    let mut desk = Desk::with(vec![review("r", vec![all(" ANN", "claim"), all("Cy", "claim")])]);
    let again = review("r", vec![all("Ann", "claim"), all("cy", "claim"), all("di", "claim")]);
    assert_eq!(desk.import(vec![again.clone(), again]).unwrap().annotations, 1);
    let people = desk.project.setup().unwrap().people.into_iter().map(|person| person.name);
    assert_eq!(people.collect::<Vec<_>>(), ["Cy", "ann", "bo", "di"]);
    assert_eq!(desk.sketch(), "C C C C |");
}

#[test]
fn of_two_imported_golds_the_later_stands_whatever_their_names() {
    for names in [["a", "z"], ["z", "a"]] {
        let gold = |name| Annotation { kind: AnnotationKind::Gold, ..all(name, "other") };
        let desk = Desk::with(vec![review("r", names.map(gold).into())]);
        assert_eq!(Review::from(desk.everything().remove(0)).gold().unwrap().annotator, names[1]);
    }
}

#[test]
fn a_models_label_never_passes_for_a_persons() {
    let mut desk = Desk::new();
    let provenance = vec![Some(Provenance { via: Via::Predicted, shown: None, active_ms: 0 }); 4];
    let mut import = |kind| {
        let annotation = Annotation { kind, provenance: provenance.clone(), ..all("m", "other") };
        desk.import(vec![review("r", vec![annotation])]).is_ok()
    };
    let kinds = [AnnotationKind::Annotation, AnnotationKind::Gold, AnnotationKind::Prediction];
    assert_eq!(kinds.map(&mut import), [false, false, true]);
    for via in [Via::Predicted, Via::Voted] {
        let (clause, label) = (CLAUSES[0], Some("claim".into()));
        let edit = Edit::Label { clause, label, via, shown: None, replaces: None };
        assert!(matches!(desk.edit([edit]), Err(Error::Refused(_))));
    }
}
