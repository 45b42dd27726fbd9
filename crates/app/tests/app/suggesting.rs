use std::sync::Arc;

use clausa_app::{EncoderStatus, Error, Job};
use clausa_encoder::{DeviceChoice, Encoder, EncoderLoader};
use clausa_store::Edit;

use crate::{Window, invented, label, suggested, unlabelled};

#[test]
fn with_no_encoder_the_starter_still_suggests_and_the_window_is_told() {
    let window = Window::new("hotel", &unlabelled(&invented(2)));
    let desk = window.open(0);
    assert_eq!(desk.suggestions.clauses.len(), desk.rounds[0].clauses.len());
    assert!(
        desk.suggestions
            .clauses
            .iter()
            .all(|clause| clause.label.model.starts_with("starter-hand-built-"))
    );
    assert!(desk.suggestions.clauses.iter().any(|clause| clause.link_proposed));
    assert!(desk.rounds[0].labels.iter().all(Option::is_none), "a suggestion is no label");
    assert_eq!(
        window.app.models().unwrap().encoder,
        EncoderStatus::Missing { name: clausa_encoder::STANDARD_ENCODER.into() }
    );

    window.app.set_suggestions(false).unwrap();
    assert_eq!(suggested(&window.open(0)), [""; 0]);
}

#[test]
fn the_reply_to_a_label_already_has_the_suggestions_that_follow_from_it() {
    let window = Window::new("hotel", &unlabelled(&invented(1)));
    let before = window.open(0);
    let after = window.edit(&before, vec![label(&before, 4, "major_claim")]);
    assert_ne!(after.suggestions.clauses[5].label, before.suggestions.clauses[5].label);
    for (clause, suggestion) in
        after.suggestions.clauses.iter().enumerate().filter(|(clause, _)| *clause != 4)
    {
        assert_ne!(
            suggestion.label.value, "major_claim",
            "clause {clause} would be a second major claim"
        );
        if suggestion.label.value == "claim" {
            assert_eq!(suggestion.links[0].target, Some(before.rounds[0].clauses[4]));
        }
    }
}

#[test]
fn round_two_contradicts_a_planted_error_that_the_project_has_learned() {
    let mut reviews = invented(12);
    // "Staff were welcoming and switched between about four languages."
    reviews[0].annotations[0].labels[6] = Some("background".into());
    let window = Window::new("hotel", &reviews);
    window.app.set_annotator("model".into()).unwrap();
    window.wait_until_learned(12);
    let desk = window.wait_for(|| {
        Some(window.app.next_round(window.key(0)).unwrap()).filter(|desk| !desk.suggestions.pending)
    });
    assert_eq!(desk.last_round.as_ref().unwrap().labels[6].as_deref(), Some("background"));
    assert!(desk.suggestions.clauses[6].label.model.starts_with("lspi-"));
    assert_eq!(suggested(&desk)[6], "claim");
}

#[test]
fn a_colleagues_labels_never_reach_the_review_in_hand_through_a_model() {
    let reviews = invented(4);
    let window = Window::new("hotel", &[&reviews[..3], &unlabelled(&reviews[3..])].concat());
    window.wait_until_learned(3);
    assert!(window.open(0).suggestions.clauses[0].label.model.starts_with("starter-"));
    assert!(window.open(3).suggestions.clauses[0].label.model.starts_with("lspi-"));
}

#[test]
fn a_scheme_with_no_starter_is_silent_until_it_beats_the_commonest_label() {
    let window = Window::new("essay", &unlabelled(&invented(2)));
    let desk = window.open(0);
    assert_eq!(suggested(&desk), [""; 0]);
    let mut edits: Vec<_> =
        (0..desk.rounds[0].clauses.len()).map(|clause| label(&desk, clause, "other")).collect();
    edits.push(Edit::Finish { override_reason: None });
    window.edit(&desk, edits);
    window.wait_until_learned(1);
    assert!(suggested(&window.open(1)).is_empty() && window.app.models().unwrap().learning);

    let mut more = invented(42).split_off(2);
    for label in more.iter_mut().flat_map(|review| &mut review.annotations[0].labels) {
        label.take_if(|id| id == "background" || id == "recommendation");
        label.get_or_insert("other".into());
    }
    window.import(&more, Default::default()).unwrap();
    window.wait_until_learned(41);
    assert!(!window.app.models().unwrap().learning);
    window.wait_for(|| suggested(&window.open(1)).contains(&"claim").then_some(()));
}

#[test]
fn a_panic_in_a_model_thread_is_reported_and_labelling_goes_on() {
    struct Broken;
    impl EncoderLoader for Broken {
        fn load(&self, _: &str, _: DeviceChoice) -> Result<Option<Arc<dyn Encoder>>, Error> {
            panic!("bad weights")
        }
        fn download(&self, _: &str, _: &Job) -> Result<(), Error> {
            Ok(())
        }
    }
    let window = Window::launch(Arc::new(tempfile::tempdir().unwrap()), Arc::new(Broken))
        .with_project("hotel", &unlabelled(&invented(1)));
    let desk = window.open(0);
    let EncoderStatus::Failed { message, .. } = window.app.models().unwrap().encoder else {
        panic!("not reported")
    };
    assert!(message.contains("bad weights"), "{message}");
    assert_eq!(
        window.edit(&desk, vec![label(&desk, 0, "claim")]).rounds[0].labels[0].as_deref(),
        Some("claim")
    );
}
