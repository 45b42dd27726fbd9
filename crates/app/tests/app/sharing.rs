use std::collections::BTreeMap;

use clausa_app::{Code, Lead, Plan, Workload};
use clausa_corpus::{Annotation, AnnotationKind, Review};
use clausa_store::{Edit, Filter, Guidelines, ReviewQuery, Stage, Viewer};

use crate::Window;
use crate::office::{Office, actor, everything, finish, plain, plan, share};

/// The first `count` reviews get gold that says "recommendation", which nothing else does.
fn with_gold(mut reviews: Vec<Review>, count: usize) -> Vec<Review> {
    for review in &mut reviews[..count] {
        let gold = Annotation::new("boss", vec![Some("recommendation".into()); 3], Vec::new());
        review.annotations.push(Annotation { kind: AnnotationKind::Gold, ..gold });
    }
    reviews
}

#[test]
fn loads_and_pairs_are_balanced_and_the_blind_share_is_exact() {
    for (names, per_review) in
        [("a,b,c,d,e", 2), ("a,b,c,d,e", 3), ("a,b,c,d", 2), ("a,b,c,d,e,f,g", 3)]
    {
        let mut office = Office::new(&plain(70));
        let allotment =
            office.lead.assign(Plan { blind_share: 0.2, ..plan(names, per_review) }).unwrap();
        assert_eq!((allotment.reviews, allotment.blind), (70, 14));
        let mut pairs: BTreeMap<_, usize> = BTreeMap::new();
        for review in everything(&office.project()) {
            assert_eq!(review.assignments.len(), per_review);
            for (index, first) in review.assignments.iter().enumerate() {
                assert_eq!(first.blind, review.assignments[0].blind);
                review.assignments[..index].iter().for_each(|second| {
                    *pairs.entry((first.person.clone(), second.person.clone())).or_default() += 1
                });
            }
        }
        let spread =
            |counts: Vec<usize>| counts.iter().max().unwrap() - counts.iter().min().unwrap();
        let people = allotment.shares.len();
        assert!(
            spread(allotment.shares.iter().map(|share| share.1).collect()) <= 1,
            "{allotment:?}"
        );
        assert!(
            pairs.len() == people * (people - 1) / 2
                && spread(pairs.values().copied().collect()) <= 2,
            "{names}: {:?}",
            pairs.values()
        );
        assert_eq!(
            office.lead.assign(plan(names, per_review)).unwrap().reviews,
            0,
            "a second run adds nothing"
        );
    }
}

#[test]
fn a_bad_plan_is_refused_and_writes_nothing() {
    let mut office = Office::new(&plain(2));
    for (bad, expected) in [
        (plan("a,b", 3), "from 1 to 2"),
        (plan("a,A", 1), "named twice"),
        (plan("a,", 1), "give a name"),
        (Plan { blind_share: 2.0, ..plan("a", 1) }, "0 to 1"),
    ] {
        let message = office.lead.assign(bad).unwrap_err().message;
        assert!(message.contains(expected), "{message}");
    }
    assert!(office.lead.team().unwrap().members.is_empty());
}

#[test]
fn a_packet_holds_no_colleague_no_hidden_gold_and_no_model() {
    let mut office = Office::new(&with_gold(plain(8), 2));
    office.lead.assign(Plan { checks: 2, ..plan("ann,zebedee", 1) }).unwrap();
    let mut theirs = office.packet("zebedee");
    for key in share(&theirs, "zebedee") {
        finish(&mut theirs, "zebedee", &key, 1, "OOO");
    }
    office.merge(&theirs);
    clausa_app::train(&mut office.project(), None, &clausa_app::Job::quiet()).unwrap();

    let packet = office.packet("ann");
    assert_eq!(share(&packet, "ann").len(), 5);
    assert!(
        everything(&packet)
            .iter()
            .all(|review| review.rounds.is_empty() && review.checks.is_empty())
    );
    assert_eq!((everything(&packet).len(), packet.models().unwrap().len()), (5, 0));
    let bytes = String::from_utf8_lossy(&std::fs::read(packet.path()).unwrap()).into_owned();
    for secret in ["zebedee", &actor("zebedee").person.0, "boss", "check_set", "\"labels\":[\""] {
        assert!(!bytes.contains(secret), "{secret}");
    }
    assert!(
        Lead::open(packet.path(), actor("ann"))
            .is_err_and(|error| error.message.contains("this is a packet"))
    );
    let stats = office.lead.dashboard(Default::default()).unwrap().annotators.pop().unwrap();
    assert_eq!((stats.checks, stats.check_accuracy.value), (2, Some(0.0)));
}

#[test]
fn practice_shows_its_answer_only_afterwards_and_a_blind_review_has_no_suggestion() {
    let mut office = Office::new(&with_gold(plain(2), 1));
    office.lead.explain(office.key(0), "All three advise.".into()).unwrap();
    office.lead.assign(Plan { practice: 1, blind_share: 1.0, ..plan("ann", 1) }).unwrap();
    let mut packet = office.packet("ann");
    let window = Window::new("hotel", &[]);
    let project = window.app.open_project(packet.path().into()).unwrap();
    assert_eq!(
        (project.annotator.as_deref(), project.is_packet, project.counts.practice),
        (Some("ann"), true, 1)
    );
    assert!(window.app.set_annotator("bo".into()).is_err());
    assert!(window.open(0).brief.practice_answer.is_none());
    assert!(window.open(1).suggestions.clauses.is_empty());

    finish(&mut packet, "ann", &office.key(0), 1, "MCP");
    assert_eq!(window.open(0).brief.practice_answer.unwrap().notes[0].text, "All three advise.");
    office.merge(&packet);
    assert!(office.review(0).last_finished_rounds().is_empty(), "practice is no vote");
}

#[test]
fn reassigning_moves_only_unfinished_work_and_loses_none() {
    let mut office = Office::new(&plain(3));
    office.lead.assign(plan("ann", 1)).unwrap();
    let mut packet = office.packet("ann");
    finish(&mut packet, "ann", &office.key(0), 1, "MCP");
    office.merge(&packet);
    finish(&mut packet, "ann", &office.key(1), 1, "MCP");
    assert_eq!(
        office.lead.reassign("ann".into(), vec!["bo".into()]).unwrap().shares,
        [("bo".into(), 2)]
    );

    let packet = office.packet("ann");
    assert_eq!(share(&packet, "ann"), [office.key(0), office.key(1)]);
    assert_eq!(
        office.merge(&packet).merged.unwrap().finished_rounds,
        1,
        "unsent work still arrives"
    );
    assert_eq!(share(&office.packet("bo"), "bo"), [office.key(1), office.key(2)]);
}

#[test]
fn a_returned_review_gets_a_round_under_the_new_stage_and_guidelines() {
    let mut office = Office::new(&plain(2));
    let (key, guide) =
        (office.key(0), |text: &str| Guidelines { text: text.into(), examples: Vec::new() });
    office.lead.set_guidelines(guide("One")).unwrap();
    office.lead.assign(Plan { stage: Some("pilot".into()), ..plan("ann", 1) }).unwrap();
    let mut packet = office.packet("ann");
    finish(&mut packet, "ann", &key, 1, "MCP");
    office.merge(&packet);

    assert_eq!(
        [
            office.lead.set_guidelines(guide("Two")).unwrap(),
            office.lead.set_guidelines(guide("Two")).unwrap()
        ],
        [2, 2]
    );
    office
        .lead
        .set_stage(Stage {
            id: String::new(),
            name: "again".into(),
            guidelines: None,
            cuts_locked: true,
        })
        .unwrap();
    assert_eq!(
        office
            .lead
            .return_reviews(
                vec![key.clone(), office.key(1)],
                vec![],
                "Look again".into(),
                Some("again".into())
            )
            .unwrap(),
        1
    );
    let mut packet = office.packet("ann");
    let returned = ReviewQuery { filter: Filter::Returned, ..ReviewQuery::default() };
    let row = packet.list(&actor("ann").person, &returned, 0, 9).unwrap().rows.remove(0);
    assert_eq!((&row.review, row.status, row.returned), (&key, None, true));
    let split = vec![Edit::Split { clause: plain(1)[0].clauses[0], at: 5 }];
    assert!(
        packet.edit(&actor("ann"), &key, 2, split, 0).unwrap_err().to_string().contains("locked")
    );

    finish(&mut packet, "ann", &key, 2, "MCC");
    office.merge(&packet);
    let terms: Vec<_> = office
        .review(0)
        .annotations
        .into_iter()
        .map(|a| (a.conditions.stage.unwrap(), a.conditions.guidelines))
        .collect();
    assert_eq!(terms, [("pilot".into(), Some(1)), ("again".into(), Some(2))]);
    assert_eq!(
        office.lead.team().unwrap().members[0].progress,
        Workload { assigned: 2, finished: 1, skipped: 0 }
    );
}

#[test]
fn a_flag_is_answered_and_a_changed_note_asks_again() {
    let mut office = Office::new(&plain(1));
    let (key, clause) = (office.key(0), Some(plain(1)[0].clauses[1]));
    office.lead.assign(plan("ann", 1)).unwrap();
    let mut packet = office.packet("ann");
    let mut ask = |text: &str| {
        let edits = vec![
            Edit::Flag { clause, flagged: true },
            Edit::Note { clause, text: text.into(), replaces: String::new() },
        ];
        packet.edit(&actor("ann"), &key, 1, edits, 0).unwrap();
        clausa_store::Project::open(packet.path()).unwrap()
    };
    office.merge(&ask("Claim?"));
    assert_eq!(office.lead.inbox().unwrap()[0].text, "Soft beds.");
    assert_eq!(
        office.lead.answer(key.clone(), "ann".into(), Some(0), "Yes.".into()).unwrap_err().code,
        Code::BadInput
    );
    office.lead.answer(key.clone(), "ann".into(), Some(1), "Yes.".into()).unwrap();
    assert_eq!(office.lead.team().unwrap().open_flags, 0);
    let seen = office.packet("ann").review(&Viewer::Annotator(actor("ann").person), &key).unwrap();
    assert_eq!(seen.rounds[0].answers[0].text, "Yes.");
    office.merge(&ask("Why?"));
    assert_eq!(office.lead.team().unwrap().open_flags, 1);
}

#[test]
fn finished_work_counts_as_shared_out_and_own_drafts_stay_in_view() {
    let mut reviews = plain(4);
    reviews[3].annotations.push(Annotation::new("model", vec![Some("other".into()); 3], vec![]));
    let mut office = Office::new(&reviews);
    let mut project = office.project();
    project.add_person(&actor("ann"), "ann").unwrap();
    finish(&mut project, "ann", &office.key(0), 1, "MCP");
    let flag = vec![Edit::Flag { clause: None, flagged: true }];
    project.edit(&actor("ann"), &office.key(1), 1, flag, 0).unwrap();

    let nothing_new = Plan { limit: Some(0), ..plan("ann", 1) };
    assert_eq!(office.lead.assign(nothing_new).unwrap().shares, [("ann".into(), 0)]);
    let allotment = office.lead.assign(plan("bo", 1)).unwrap();
    assert!(allotment.messages[0].contains("of model were not counted"), "{allotment:?}");
    assert_eq!(share(&project, "bo"), [1, 2, 3].map(|index| office.key(index)));
    for file in [project, office.packet("ann")] {
        assert_eq!(share(&file, "ann"), [office.key(0), office.key(1)]);
    }
}

#[test]
fn a_share_that_is_wholly_returned_or_taken_back_opens_nothing_else() {
    let mut office = Office::new(&plain(3));
    office.lead.assign(Plan { limit: Some(1), ..plan("ann", 1) }).unwrap();
    let own = share(&office.project(), "ann");
    finish(&mut office.project(), "ann", &own[0], 1, "MCP");
    office.lead.return_reviews(own.clone(), vec![], String::new(), None).unwrap();
    assert_eq!(share(&office.project(), "ann"), own);
    office.lead.reassign("ann".into(), vec!["bo".into()]).unwrap();
    assert_eq!(share(&office.project(), "ann"), own);

    // Someone who never had a share keeps the whole project when a review is returned to them.
    office.project().add_person(&actor("cy"), "cy").unwrap();
    finish(&mut office.project(), "cy", &own[0], 1, "MCP");
    office.lead.return_reviews(own, vec!["cy".into()], String::new(), None).unwrap();
    assert_eq!(share(&office.project(), "cy").len(), 3);
}

#[test]
fn a_repeated_text_never_gives_a_check_or_a_practice_answer_away() {
    let mut reviews = with_gold(plain(4), 2);
    let text = reviews[0].text.clone();
    reviews[1..3].iter_mut().for_each(|review| review.text.clone_from(&text));
    let mut office = Office::new(&reviews);
    let allotment = office.lead.assign(Plan { checks: 2, practice: 1, ..plan("ann", 1) }).unwrap();
    assert_eq!((allotment.reviews, allotment.shares[0].1), (1, 2), "one check, and the last");
    assert!(allotment.messages[2].contains("Left out 2"), "{allotment:?}");

    // Plain work that came first bars its text for its annotator, and can't move to anyone who
    // has since practised on it.
    let mut office = Office::new(&[Review { text, ..plain(3).remove(2) }]);
    office.lead.assign(plan("ann", 1)).unwrap();
    office.import(&with_gold(plain(1), 1));
    let allotment = office.lead.assign(Plan { practice: 1, ..plan("ann,bo", 1) }).unwrap();
    assert_eq!(allotment.shares, [("ann".into(), 0), ("bo".into(), 1)]);
    assert_eq!(office.lead.reassign("ann".into(), vec!["bo".into()]).unwrap().reviews, 0);
}

#[test]
fn no_clock_in_a_share_marks_a_check() {
    let mut office = Office::new(&with_gold(plain(8), 3));
    office.lead.assign(Plan { checks: 3, ..plan("ann", 1) }).unwrap();
    let events = office.packet("ann").events(&Viewer::Lead).unwrap();
    for kind in ["review_added", "assigned"] {
        let events: Vec<_> = events.iter().filter(|event| event.kind == kind).collect();
        let gaps: Vec<_> = events.windows(2).map(|pair| pair[1].clock - pair[0].clock).collect();
        assert_eq!(gaps, [gaps[0]; 7], "{kind}");
        assert!(kind != "assigned" || events.is_sorted_by_key(|event| &event.review));
    }
}

#[test]
fn a_review_is_open_once_returned_and_not_once_taken_away() {
    let mut office = Office::new(&plain(2));
    office.lead.assign(plan("ann", 1)).unwrap();
    finish(&mut office.project(), "ann", &office.key(0), 1, "MCP");
    let open = |office: &Office| {
        let ann = clausa_store::Viewer::Annotator(clausa_store::PersonId::named("ann"));
        [0, 1].map(|index| office.project().review(&ann, &office.key(index)).unwrap().is_open())
    };
    assert_eq!(open(&office), [false, true]);
    office.lead.reassign("ann".into(), vec!["bo".into()]).unwrap();
    office.lead.return_reviews(vec![office.key(0)], Vec::new(), String::new(), None).unwrap();
    assert_eq!(open(&office), [true, false]);
}
