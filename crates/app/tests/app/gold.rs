use clausa_agreement::Method::{DawidSkene, Majority};
use clausa_agreement::{Ruling, Scope};
use clausa_app::{Job, Plan, Settled};
use clausa_corpus::{Annotation, AnnotationKind, Review, Scheme};

use crate::invented;
use crate::office::{Office, finish, plain, plan, share};

/// Three annotators on two reviews. They differ on the last clause of the first.
pub fn voted() -> Office {
    let mut office = Office::new(&plain(2));
    let plan = Plan { stage: Some("pilot".into()), ..plan("ann,bo,cy", 3) };
    office.lead.assign(plan).unwrap();
    for (name, letters) in [("ann", "MCP"), ("bo", "MCP"), ("cy", "MCO")] {
        finish(&mut office.project(), name, &office.key(0), 1, letters);
        finish(&mut office.project(), name, &office.key(1), 1, "BMC");
    }
    office
}

fn gold(office: &Office) -> Vec<String> {
    office.review(0).gold().unwrap().labels.iter().flatten().cloned().collect()
}

#[test]
fn a_ruling_outlives_a_recount_until_it_is_reopened() {
    let mut office = voted();
    assert_eq!(
        office.lead.settle(Majority).unwrap(),
        Settled { changed: 2, with_gold: 2, disputes: 1 }
    );
    assert_eq!(gold(&office), ["major_claim", "claim", "premise"]);
    let case = office.lead.disputes(Majority, true, 9).unwrap().cases.remove(0);
    assert_eq!(
        (case.dispute.clause, &case.dispute.options[1].annotators[..]),
        (2, &["anonymous".to_owned()][..])
    );

    let ruling = Ruling { clause: 2, label: "other".into(), link: None };
    office.lead.rule(case.review.clone(), Majority, ruling, "An aside.".into()).unwrap();
    assert_eq!(
        office.lead.settle(Majority).unwrap(),
        Settled { changed: 0, with_gold: 2, disputes: 0 }
    );
    assert_eq!(
        (gold(&office)[2].as_str(), office.review(0).gold().unwrap().notes[0].text.as_str()),
        ("other", "An aside.")
    );
    office.lead.reopen(case.review, Majority, 2).unwrap();
    assert_eq!((gold(&office)[2].as_str(), office.review(0).annotations.len()), ("premise", 4));
}

#[test]
fn disputes_say_how_gold_was_settled() {
    let mut office = voted();
    assert_eq!(office.lead.disputes(Majority, false, 0).unwrap().settled_by, None);
    office.lead.settle(DawidSkene).unwrap();
    assert_eq!(office.lead.disputes(Majority, false, 0).unwrap().settled_by, Some(DawidSkene));
}

#[test]
fn the_votes_give_way_so_that_a_ruling_breaks_no_rule() {
    let mut office = voted();
    office
        .lead
        .rule(
            office.key(0),
            Majority,
            Ruling { clause: 2, label: "major_claim".into(), link: None },
            String::new(),
        )
        .unwrap();
    let review = office.review(0);
    assert_eq!(Scheme::hotel().breaches(review.gold().unwrap().argument(&review.clauses)), []);
    let bad = Ruling { clause: 1, label: "claim".into(), link: Some((7, "support".into())) };
    assert!(
        office
            .lead
            .rule(office.key(0), Majority, bad, String::new())
            .unwrap_err()
            .message
            .contains("3 clauses")
    );
}

#[test]
fn excluded_work_counts_nowhere_until_it_is_restored() {
    let mut office = voted();
    let kappa = |office: &mut Office| {
        office.lead.dashboard(Scope::default()).unwrap().agreement.fleiss_kappa.value.unwrap()
    };
    let before = kappa(&mut office);
    assert!(before < 1.0);
    office.lead.exclude_annotator("cy".into(), true).unwrap();
    assert_eq!(
        (kappa(&mut office), office.lead.disputes(Majority, false, 9).unwrap().total),
        (1.0, 0)
    );
    office.lead.exclude_annotator("cy".into(), false).unwrap();
    office.lead.exclude_reviews(vec![office.key(0)], true).unwrap();
    assert_eq!(kappa(&mut office), 1.0);
    office.lead.exclude_reviews(vec![office.key(0)], false).unwrap();
    assert_eq!(kappa(&mut office), before);
    let cell = office.lead.cell(Scope::default(), None, "premise".into(), "other".into()).unwrap();
    assert_eq!((cell.total, cell.clauses[0].text.as_str()), (1, "Slept 000."));
}

#[test]
fn a_flipped_gold_label_is_doubted_and_mending_it_keeps_the_imported_gold() {
    let mut reviews = invented(12);
    reviews.iter_mut().for_each(|review| review.annotations[0].kind = AnnotationKind::Gold);
    // "Staff were welcoming and switched between about four languages."
    reviews[0].annotations[0].labels[6] = Some("recommendation".into());
    reviews[0].id = "r0".into();
    let mut office = Office::new(&reviews);
    let doubts = office.lead.doubts(None, &Job::quiet()).unwrap();
    let doubt =
        doubts.iter().take(5).find(|doubt| (doubt.id.as_str(), doubt.clause) == ("r0", 6)).unwrap();
    assert!(!doubt.ruled);
    let ruling =
        Ruling { clause: 6, label: doubt.suggested.clone(), link: Some((1, "support".into())) };
    office.lead.rule(doubt.review.clone(), Majority, ruling, String::new()).unwrap();
    let (review, original) = (office.review(0), invented(1).remove(0).annotations.remove(0));
    assert_eq!(
        (&review.gold().unwrap().labels, &review.gold().unwrap().links),
        (&original.labels, &original.links)
    );
    assert_eq!(review.annotations.len(), 2);
    office.lead.reopen(doubt.review.clone(), Majority, 6).unwrap();
    assert_eq!(office.review(0).gold().unwrap().labels, reviews[0].annotations[0].labels);
}

#[test]
fn gold_that_was_voted_elsewhere_and_imported_is_not_counted_again() {
    let mut first = voted();
    first.lead.settle(Majority).unwrap();
    let mut review = first.review(0);
    review.annotations.retain(|round| ["cy", "gold"].contains(&round.annotator.as_str()));
    let mut office = Office::new(&[review]);
    let settled = office.lead.settle(Majority).unwrap();
    assert_eq!(settled, Settled { changed: 0, with_gold: 1, disputes: 0 });
    assert_eq!(gold(&office), ["major_claim", "claim", "premise"]);
}

#[test]
fn imported_gold_replaces_voted_gold_whatever_its_name_unless_it_is_a_draft() {
    for (name, last, expected) in
        [("boss", Some("other"), "other"), ("zoe", Some("other"), "other"), ("zoe", None, "claim")]
    {
        let mut office = voted();
        office.lead.settle(Majority).unwrap();
        let labels = [Some("other"), Some("other"), last].map(|label| label.map(str::to_owned));
        let given = Annotation::new(name, labels.into(), Vec::new());
        let annotations = vec![Annotation { kind: AnnotationKind::Gold, ..given }];
        office.import(&[Review { annotations, ..plain(1).remove(0) }]);
        assert_eq!(gold(&office)[1], expected);
        assert_eq!(office.lead.settle(Majority).unwrap().changed, 0);
    }
}

#[test]
fn excluding_annotators_takes_their_votes_out_of_gold_and_restoring_puts_them_back() {
    let mut office = voted();
    office.lead.settle(Majority).unwrap();
    let exclude = |office: &mut Office, names: &[&str], excluded| {
        for &name in names {
            office.lead.exclude_annotator(name.into(), excluded).unwrap();
        }
    };
    exclude(&mut office, &["ann", "bo"], true);
    assert_eq!(gold(&office)[2], "other");
    exclude(&mut office, &["cy"], true);
    assert_eq!((office.review(0).gold(), office.lead.team().unwrap().with_gold), (None, 0));
    exclude(&mut office, &["ann", "bo", "cy"], false);
    assert_eq!(gold(&office)[2], "premise");
}

#[test]
fn a_pilots_gold_checks_newcomers_whose_answers_cast_no_vote() {
    let mut office = voted();
    office.lead.settle(Majority).unwrap();
    let allotment = office.lead.assign(Plan { checks: 2, ..plan("ann,di,ed,flo", 1) }).unwrap();
    assert_eq!(allotment.shares.iter().map(|share| share.1).collect::<Vec<_>>(), [0, 2, 2, 2]);
    for name in ["di", "ed", "flo"] {
        let mut packet = office.packet(name);
        assert_eq!(share(&packet, name).len(), 2);
        finish(&mut packet, name, &office.key(0), 1, "MOO");
        office.merge(&packet);
    }
    assert_eq!(office.lead.settle(Majority).unwrap().changed, 0);
    assert_eq!(gold(&office), ["major_claim", "claim", "premise"]);
    let team = office.lead.dashboard(Scope::default()).unwrap().annotators;
    assert_eq!(team.iter().map(|stats| stats.checks).collect::<Vec<_>>(), [0, 0, 0, 1, 1, 1]);
    assert_eq!(team[3].check_accuracy.value, Some(1.0 / 3.0));
}
