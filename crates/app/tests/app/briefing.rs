//! What the lead's decisions do to an annotator's desk.

use clausa_app::Plan;
use clausa_corpus::{Annotation, AnnotationKind};
use clausa_store::Edit;

use crate::office::{Office, finish, plain, plan};
use crate::{Window, invented, label, suggested, unlabelled};

#[test]
fn a_returned_review_opens_on_its_next_round_which_the_first_decision_begins() {
    let mut office = Office::new(&plain(1));
    office.lead.assign(plan("ann", 1)).unwrap();
    let mut packet = office.packet("ann");
    finish(&mut packet, "ann", &office.key(0), 1, "MCP");
    office.merge(&packet);
    office.lead.return_reviews(vec![office.key(0)], vec![], "Again".into(), None).unwrap();
    let window = Window::new("hotel", &[]);
    window.app.open_project(office.packet("ann").path().into()).unwrap();

    let desk = window.open(0);
    assert_eq!((desk.rounds[1].number, desk.rounds[1].status), (2, None));
    assert_eq!(desk.last_round.as_ref().unwrap().labels, desk.rounds[0].labels);
    let edited = window.edit(&desk, vec![label(&desk, 0, "other")]);
    assert_eq!(edited.rounds[0].labels, desk.rounds[0].labels);
    assert_eq!(edited.rounds[1].labels, [Some("other".into()), None, None]);

    let undone = window.app.undo().unwrap().unwrap().desk;
    assert_eq!((undone.rounds.len(), undone.rounds[1].status), (2, None));
    window.edit(&undone, vec![Edit::Skip]);
    assert_eq!(window.app.project().unwrap().counts.skipped, 1);
}

#[test]
fn merely_opening_a_next_round_writes_nothing() {
    let window = Window::new("hotel", &crate::invented(1));
    window.app.set_annotator("model".into()).unwrap();
    let project = clausa_store::Project::open(&window.path("p.clausa")).unwrap();
    let (key, before) = (window.key(0), project.newest_serial().unwrap());
    let blank = window.app.next_round(key.clone()).unwrap().rounds.remove(1);
    assert_eq!((blank.number, blank.status), (2, None));
    assert_eq!(window.app.open_review(key).unwrap().rounds.len(), 1);
    assert_eq!(project.newest_serial().unwrap(), before);
}

#[test]
fn the_leads_list_waits_for_nobody_on_a_practice_review() {
    let mut reviews = plain(2);
    let gold = Annotation::new("boss", vec![Some("other".into()); 3], Vec::new());
    reviews[0].annotations.push(Annotation { kind: AnnotationKind::Gold, ..gold });
    let mut office = Office::new(&reviews);
    office.lead.assign(Plan { practice: 1, ..plan("ann", 1) }).unwrap();
    let listed = office.lead.review_summaries().unwrap();
    assert_eq!([listed[0].assigned.len(), listed[1].assigned.len()], [0, 1]);
}

#[test]
fn the_leads_list_marks_an_opening_that_it_cut() {
    let mut reviews = plain(2);
    reviews[1].text += &"é".repeat(100);
    let listed = Office::new(&reviews).lead.review_summaries().unwrap();
    assert_eq!(listed[0].opening, reviews[0].text);
    assert_eq!(listed[1].opening, format!("Good stay. Soft beds. Slept 001.{}…", "é".repeat(88)));
}

#[test]
fn what_is_retired_is_not_suggested() {
    let window = Window::new("hotel", &unlabelled(&invented(1)));
    let desk = window.open(0);
    let labels = ["background", "major_claim", "claim", "premise", "claim"];
    window.edit(&desk, (0..5).map(|clause| label(&desk, clause, labels[clause])).collect());
    let offered = || {
        let desk = window.open(0);
        let mut links = desk.suggestions.clauses.iter().flat_map(|clause| &clause.links);
        (suggested(&desk)[5..].contains(&"claim"), links.any(|link| link.value == "support"))
    };
    assert_eq!(offered(), (true, true));

    let mut scheme = window.app.project().unwrap().scheme;
    (scheme.labels[1].retired, scheme.link_types[0].retired) = (true, true);
    window.app.as_lead(|lead| lead.set_scheme(scheme)).unwrap();
    assert_eq!(offered(), (false, false));
}
