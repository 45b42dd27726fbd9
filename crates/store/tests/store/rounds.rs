//! When a round begins, what counts as handed in, and what goes from one round to the next.

use clausa_corpus::{Note, Status, Via};
use clausa_store::{Answer, Directive, Edit, Event, Filter, ReviewQuery, Round, Viewer};

use crate::{CLAUSES, Desk, actor, label};

const FINISH: Edit = Edit::Finish { override_reason: None };

fn finished() -> Desk {
    let mut desk = Desk::new();
    desk.edit(CLAUSES.map(|clause| label(clause, "other"))).unwrap();
    desk.edit([FINISH]).unwrap();
    desk
}

fn in_round(desk: &mut Desk, round: u32, edit: Edit) {
    desk.project.edit(&actor("ann"), &desk.keys[0], round, vec![edit], 0).unwrap();
}

fn for_the_lead(desk: &Desk) -> Vec<Round> {
    desk.project.review(&Viewer::Lead, &desk.keys[0]).unwrap().rounds
}

fn listed(desk: &Desk, filter: Filter) -> usize {
    let query = ReviewQuery { filter, ..ReviewQuery::default() };
    desk.project.list(&actor("ann").person, &query, 0, 0).unwrap().total
}

#[test]
fn a_round_with_no_decision_is_no_round() {
    let mut desk = finished();
    let before = desk.rounds("ann", 0);
    let mut check = |act: &dyn Fn(&mut Desk)| {
        act(&mut desk);
        assert_eq!((desk.rounds("ann", 0), listed(&desk, Filter::Finished)), (before.clone(), 1));
    };
    check(&|desk| {
        in_round(desk, 2, label(CLAUSES[0], "claim"));
        assert_eq!(desk.rounds("ann", 0).len(), 2);
        desk.project.undo(&actor("ann")).unwrap();
    });
    check(&|desk| in_round(desk, 2, Edit::Skip));
    // As format version 1 wrote on merely opening a round.
    check(&|desk| {
        let last = desk.events().pop().unwrap();
        let body = last.body.replace(r#",{"edit":"skip"}"#, "");
        assert_ne!(body, last.body);
        let opened = Event { id: "opened".into(), clock: last.clock + 1, body, ..last };
        desk.project.absorb([opened]).unwrap();
    });

    // The round that then begins has the cuts of that moment, and not those of the empty one.
    desk.edit([Edit::Merge { first: CLAUSES[0], second: CLAUSES[1] }]).unwrap();
    in_round(&mut desk, 2, label(CLAUSES[2], "claim"));
    assert_eq!(desk.sketch(), "- C - |");
}

#[test]
fn a_finished_round_counts_as_handed_in_until_it_is_finished_again() {
    let mut desk = finished();
    let handed_in = for_the_lead(&desk).remove(0).annotation;
    desk.edit([label(CLAUSES[3], "background")]).unwrap();
    desk.edit([Edit::Merge { first: CLAUSES[0], second: CLAUSES[1] }]).unwrap();
    desk.edit([Edit::Flag { clause: Some(CLAUSES[3]), flagged: true }, Edit::Skip]).unwrap();
    assert_eq!(desk.sketch(), "O O B |");

    let read = for_the_lead(&desk).remove(0).annotation;
    assert_eq!((read.status(), &read.labels), (Status::Finished, &handed_in.labels));
    assert_eq!(read.notes[0].clause, Some(3));
    assert_eq!(read.unfinished.unwrap().labels[2].as_deref(), Some("background"));
    assert_eq!(desk.project.count_finished_rounds().unwrap(), 1);

    desk.edit([FINISH]).unwrap();
    let read = for_the_lead(&desk).remove(0).annotation;
    assert_eq!((read.labels.len(), read.unfinished), (3, None));
}

#[test]
fn a_refused_link_is_remembered_until_the_label_changes() {
    let mut desk = finished();
    let (source, via) = (CLAUSES[1], Via::Chosen);
    desk.edit([Edit::Link { source, to: None, via, shown: None, replaces: None }]).unwrap();
    let round = desk.open("p.clausa").rounds("ann", 0).remove(0);
    assert_eq!((round.annotation.status(), round.refused_links), (Status::Finished, vec![source]));
    desk.edit([label(source, "claim")]).unwrap();
    assert_eq!(desk.rounds("ann", 0)[0].refused_links, []);
}

#[test]
fn a_flag_stays_until_it_is_answered_or_withdrawn() {
    let mut desk = finished();
    let flag = |clause: usize, flagged| Edit::Flag { clause: Some(CLAUSES[clause]), flagged };
    desk.edit([flag(0, true), flag(1, true), flag(2, true)]).unwrap();
    let answer = |clause: usize| Directive::Answer {
        review: Desk::new().keys.remove(0),
        person: actor("ann").person,
        round: 1,
        answer: Answer {
            clause: Some(CLAUSES[clause]),
            question: String::new(),
            text: "Yes".into(),
        },
    };
    let open = |desk: &Desk| -> Vec<_> {
        let stored = desk.project.review(&Viewer::Lead, &desk.keys[0]).unwrap();
        let flags = stored.flags("ann").into_iter().filter(|flag| flag.answer.is_none());
        flags.map(|flag| flag.note.clause.unwrap()).collect()
    };
    desk.project.direct(&actor("bo"), [answer(0)]).unwrap();

    let mut imported = desk.fork();
    let mut second = for_the_lead(&desk).remove(0).annotation;
    (second.round, second.notes) = (2, Vec::<Note>::new());
    imported.import(vec![crate::review("r1", vec![second])]).unwrap();
    assert_eq!(open(&imported), [1, 2]);

    in_round(&mut desk, 2, label(CLAUSES[3], "claim"));
    assert_eq!((open(&desk), listed(&desk, Filter::Flagged)), (vec![1, 2], 1));
    in_round(&mut desk, 2, flag(1, false));
    // The lead answers in round 1, not having seen round 2 yet.
    desk.project.direct(&actor("bo"), [answer(2)]).unwrap();
    assert_eq!(open(&desk), [0; 0]);
}
