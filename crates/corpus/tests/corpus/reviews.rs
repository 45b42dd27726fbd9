use clausa_corpus::{Annotation, AnnotationKind, Provenance, Review, Status, Via};
use serde_json::json;

use crate::{annotation, clauses};

#[test]
fn optional_fields_take_their_defaults_and_unknown_ones_are_ignored() {
    let line = json!({"id": 7, "text": "Nice.", "meta": null, "stars": 5,
        "clauses": [{"start": 0, "end": 5}], "annotations": [{"labels": ["claim"], "notes": "theirs"}]});
    let review: Review = serde_json::from_value(line).unwrap();
    let first = &review.annotations[0];
    assert_eq!((review.id.as_str(), first.round, first.status()), ("7", 1, Status::Finished));
    assert_eq!(annotation("C-", &[]).status(), Status::Draft);
}

#[test]
fn each_fault_is_named() {
    let with = |annotation| Review {
        text: "abc def".into(),
        clauses: clauses(2),
        annotations: vec![annotation],
        ..Review::default()
    };
    let overlapping = Annotation { clauses: Some(vec![clauses(1)[0]; 2]), ..annotation("CC", &[]) };
    for (review, expected) in [
        (with(annotation("C", &[])), "1 labels for 2 clauses"),
        (with(annotation("CC", &[(0, 2)])), "a link names clause 2"),
        (with(overlapping), "must not overlap"),
        (
            Review { clauses: clauses(3), ..with(annotation("CCC", &[])) },
            "the text has 7 code points",
        ),
        (Review { text: " \n".into(), ..Review::default() }, "text is empty"),
    ] {
        let message = review.validate().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn models_learn_gold_else_each_last_finished_round_and_never_a_prediction() {
    let by = |name: &str, round, kind, letters| Annotation {
        annotator: name.into(),
        round,
        kind,
        ..annotation(letters, &[])
    };
    let mut review = Review {
        annotations: vec![
            by("a", 1, AnnotationKind::Annotation, "CC"),
            by("a", 2, AnnotationKind::Annotation, "CP"),
            by("a", 3, AnnotationKind::Annotation, "C-"),
            by("b", 1, AnnotationKind::Annotation, "MC"),
            by("model", 1, AnnotationKind::Prediction, "BB"),
        ],
        ..Review::default()
    };
    assert_eq!(review.settled_annotations(), [1, 3].map(|at| review.annotations[at].clone()));
    review.annotations.push(by("lead", 2, AnnotationKind::Gold, "M-"));
    assert_eq!(review.settled_annotations().len(), 2, "draft gold hides no finished work");
    review.annotations.push(by("lead", 1, AnnotationKind::Gold, "MP"));
    assert_eq!(review.settled_annotations(), review.annotations[6..7]);
    let voted = Provenance { via: Via::Voted, shown: None, active_ms: 0 };
    let provenance = vec![Some(voted); 2];
    review.annotations.push(Annotation { provenance, ..by("z", 1, AnnotationKind::Gold, "CC") });
    assert_eq!(review.settled_annotations(), review.annotations[6..7]);
}

#[test]
fn a_label_taken_in_bulk_is_written_as_one_that_older_readers_know() {
    let bulk = Provenance { via: Via::Bulk, shown: None, active_ms: 0 };
    let written = serde_json::to_value(&bulk).unwrap();
    assert_eq!((&written["via"], &written["bulk"]), (&json!("accepted"), &json!(true)));
    assert_eq!(serde_json::from_value::<Provenance>(written).unwrap(), bulk);
}
