use clausa_app::{Code, ExportOptions, ImportOptions};
use clausa_corpus::Via;
use clausa_formats::Format;
use clausa_store::Edit;
use serde_json::json;

use crate::{Window, invented, label, unlabelled};

#[test]
fn a_relaunch_returns_to_the_same_person_clause_and_undo_stack() {
    let window = Window::new("hotel", &unlabelled(&invented(2)));
    let desk = window.open(1);
    window.edit(&desk, vec![label(&desk, 2, "claim")]);
    window.app.bookmark(desk.review.clone(), desk.rounds[0].clauses[3]).unwrap();

    let window = window.relaunch();
    let start = window.app.start().unwrap();
    let project = start.project.unwrap();
    let bookmark = project.bookmark.unwrap();
    assert_eq!((project.annotator.as_deref(), start.recent[0].name.as_str()), (Some("Ann"), "p"));
    assert_eq!((bookmark.review, bookmark.clause), (desk.review, desk.rounds[0].clauses[3]));
    let jump = window.app.undo().unwrap().unwrap();
    assert_eq!(
        (jump.what.as_str(), jump.clause, jump.desk.rounds[0].status),
        ("label", Some(2), None)
    );
}

#[test]
fn a_project_that_has_gone_is_reported_at_launch() {
    let window = Window::new("hotel", &[]).relaunch();
    std::fs::remove_file(window.path("p.clausa")).unwrap();
    let start = window.app.start().unwrap();
    let problem = start.problem.unwrap();
    assert_eq!((problem.code, start.recent[0].exists), (Code::NotAProject, false));
    assert!(problem.message.ends_with("open it where it is now, or restore it under Backups"));
}

#[test]
fn a_name_in_another_case_is_the_same_person_and_sees_no_colleague() {
    let window = Window::new("hotel", &invented(1));
    assert_eq!(window.open(0).rounds[0].status, None);
    assert_eq!(
        window.app.set_annotator(" MODEL ".into()).unwrap().annotator.as_deref(),
        Some("model")
    );
    assert_eq!(window.open(0).rounds[0].labels, invented(1)[0].annotations[0].labels);
    assert_eq!(window.app.set_annotator(" ".into()).unwrap_err().code, Code::BadInput);
}

#[test]
fn the_last_round_stands_beside_a_round_that_is_cut_differently() {
    let window = Window::new("hotel", &invented(1));
    window.app.set_annotator("model".into()).unwrap();
    let first = window.open(0);
    let clause = first.rounds[0].clauses[0];
    let edits = vec![Edit::Split { clause, at: 10 }];
    let last = window.app.edit(first.review.clone(), 2, edits, 0).unwrap().last_round.unwrap();
    assert_eq!(
        (&last.labels[0], &last.labels[1..]),
        (&first.rounds[0].labels[0], &first.rounds[0].labels[..])
    );
    assert_eq!((last.links[0].source, last.links[0].target), (3, 2));
    assert_eq!(
        window.app.align(first.review, 2, 1).unwrap().labels,
        vec![None; first.rounds[0].clauses.len()]
    );
}

#[test]
fn the_sample_opens_through_the_windows_own_wire_format() {
    let window = Window::new("hotel", &[]);
    let request = serde_json::from_value(json!({"command": "open_sample", "args": {}})).unwrap();
    let project = window.app.call(request).unwrap();
    assert_eq!((&project["counts"]["all"], &project["annotator"]), (&json!(12), &json!(null)));
}

#[test]
fn an_export_never_replaces_a_project() {
    let window = Window::new("hotel", &invented(1));
    let options = ExportOptions { format: Format::Jsonl, overwrite: true, selection: None };
    let error = window.app.export("job".into(), window.path("p.clausa"), options).unwrap_err();
    assert_eq!((error.code, window.app.project().unwrap().counts.all), (Code::BadInput, 1));
}

#[test]
fn a_label_past_the_preview_is_listed_and_can_then_be_mapped() {
    let window = Window::new("hotel", &[]);
    let line = |label: &str| {
        let annotations = json!([{"labels": [label]}]);
        json!({"text": "Fine.", "clauses": [{"start": 0, "end": 5}], "annotations": annotations})
            .to_string()
    };
    let mut lines = vec![line("MajorClaim"); 6000];
    lines.push(line("Verdict"));
    let path = window.path("theirs.jsonl");
    std::fs::write(&path, lines.join("\n")).unwrap();

    let options = ImportOptions::default();
    let preview = window.app.preview_import(path.clone(), options.clone()).unwrap();
    assert_eq!((preview.complete, preview.labels), (false, vec!["MajorClaim".to_owned()]));
    let names = window.app.read_names("job".into(), path, options).unwrap().labels;
    assert_eq!(names, ["MajorClaim", "Verdict"]);
    let ids = vec!["claim".to_owned(), "major_claim".to_owned()];
    assert_eq!(window.app.match_names(names, ids).unwrap(), [Some("major_claim".into()), None]);
}

#[test]
fn the_window_is_told_which_clauses_await_a_link() {
    use clausa_app::LinkNeed::{Closed, Likely, Optional, Required};
    let window = Window::new("hotel", &unlabelled(&invented(1)));
    let view = window.open(0);
    assert_eq!(view.allowed_targets["claim"], ["major_claim"]);
    assert!(view.allowed_targets["background"].is_empty());

    let view = window.edit(&view, vec![label(&view, 1, "claim"), label(&view, 2, "premise")]);
    assert_eq!(view.link_needs[..3], [Closed, Optional, Required]);
    let view = window.edit(&view, vec![label(&view, 0, "major_claim")]);
    assert_eq!(view.link_needs[..3], [Closed, Likely, Required]);
    let source = view.rounds[0].clauses[1];
    let refusal = Edit::Link { source, to: None, via: Via::Chosen, shown: None, replaces: None };
    assert_eq!(window.edit(&view, vec![refusal]).link_needs[1], Closed);

    // A rule that names a merged label allows the label that it was merged into.
    let mut scheme = window.app.project().unwrap().scheme;
    (scheme.labels[0].merged_into, scheme.labels[0].retired) = (Some("other".into()), true);
    window
        .app
        .call(
            serde_json::from_value(json!({"command": "set_scheme", "args": {"scheme": scheme}}))
                .unwrap(),
        )
        .unwrap();
    assert_eq!(window.open(0).allowed_targets["claim"], ["other"]);
}
