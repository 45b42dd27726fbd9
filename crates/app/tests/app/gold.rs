use clausa_agreement::Method::Majority;
use clausa_agreement::{Ruling, Scope};
use clausa_app::{Job, Settled};
use clausa_corpus::{AnnotationKind, Scheme};

use crate::invented;
use crate::office::{Office, finish, plain};

/// Three annotators on two reviews. They differ on the last clause of the first.
pub fn voted() -> Office {
    let mut office = Office::new(&plain(2));
    let plan =
        clausa_app::Plan { stage: Some("pilot".into()), ..crate::office::plan("ann,bo,cy", 3) };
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
    let ruling =
        Ruling { clause: 6, label: doubt.suggested.clone(), link: Some((1, "support".into())) };
    office.lead.rule(doubt.review.clone(), Majority, ruling, String::new()).unwrap();
    let (review, original) = (office.review(0), invented(1).remove(0).annotations.remove(0));
    assert_eq!(
        (&review.gold().unwrap().labels, &review.gold().unwrap().links),
        (&original.labels, &original.links)
    );
    assert_eq!(review.annotations.len(), 2);
}
