//! The lead takes back an import or an assignment, and corrects a name.

use clausa_app::{ImportOptions, Job, Lead, Plan, import};
use clausa_corpus::{Annotation, Review};
use clausa_store::{Project, Viewer, doctor};

use crate::office::{Office, actor, everything, finish, plain, plan, share};

fn undo(office: &mut Office) -> Result<String, String> {
    let undone = office.lead.undo_operation(None).map_err(|error| error.message)?;
    assert_eq!(doctor(office.project().path()).unwrap().problems, [""; 0]);
    Ok(undone.description)
}

fn labelled(mut review: Review, name: &str, label: &str) -> Review {
    review.annotations.push(Annotation::new(name, vec![Some(label.into()); 3], Vec::new()));
    review
}

#[test]
fn each_undo_leaves_the_project_as_it_was_before_that_step() {
    let mut office = Office::new(&plain(2));
    let state =
        |office: &Office| (everything(&office.project()), office.project().setup().unwrap());
    let mut states = vec![state(&office)];
    office.import(&Vec::from_iter(plain(3).into_iter().map(|r| labelled(r, "dee", "other"))));
    states.push(state(&office));
    office.lead.assign(Plan { stage: Some("pilot".into()), ..plan("ann,bo", 1) }).unwrap();
    states.push(state(&office));
    office.lead.reassign("ann".into(), vec!["cy".into()]).unwrap();
    // One that changes nothing is no step.
    office.import(&plain(2));
    for step in
        ["the reassignment from ann to cy", "the sharing out to ann, bo", "the import of in.jsonl"]
    {
        assert_eq!(undo(&mut office).unwrap(), step);
        assert_eq!(state(&office), states.pop().unwrap(), "{step}");
    }
    undo(&mut office).unwrap();
    assert!(undo(&mut office).unwrap_err().contains("no import or assignment"));

    // The ids are free again, for other texts and other labels.
    let mut mended = labelled(plain(1).remove(0), "dee", "background");
    mended.text = mended.text.replace("Good", "Poor");
    office.import(std::slice::from_ref(&mended));
    assert_eq!(office.review(0).annotations[0].labels, mended.annotations[0].labels);
}

#[test]
fn the_labels_that_an_import_added_go_with_it() {
    let mut office = Office::new(&plain(1));
    let before = office.project().scheme().unwrap();
    let extend = |office: &Office| {
        let line = serde_json::to_string(&labelled(plain(1).remove(0), "dee", "PERSON")).unwrap();
        std::fs::write(office.path("ner.jsonl"), line).unwrap();
        let options = ImportOptions { extend_scheme: true, ..ImportOptions::default() };
        let file = office.path("ner.jsonl");
        import(&mut office.project(), &actor("lead"), &file, &options, &Job::quiet()).unwrap();
    };
    extend(&office);
    undo(&mut office).unwrap();
    assert_eq!(office.project().scheme().unwrap(), before);

    // A packet that is out may have used them.
    office.lead.assign(plan("ann", 1)).unwrap();
    extend(&office);
    undo(&mut office).unwrap();
    assert!(office.project().scheme().unwrap().label("PERSON").unwrap().retired);
}

#[test]
fn nothing_is_undone_from_under_someones_work() {
    let mut office = Office::new(&plain(2));
    office.lead.assign(plan("ann,bo", 2)).unwrap();
    finish(&mut office.project(), "ann", &office.key(0), 1, "MCP");
    assert!(
        undo(&mut office).unwrap_err().contains("work by ann rests on it, in 1 of its reviews")
    );
    office.project().undo(&actor("ann")).unwrap();
    let stale = office.lead.last_operation().unwrap().unwrap().id;
    undo(&mut office).unwrap();
    assert!(office.lead.undo_operation(Some(stale)).is_err());
    finish(&mut office.project(), "ann", &office.key(1), 1, "MCP");
    assert!(undo(&mut office).unwrap_err().starts_with("the import of in.jsonl can't be undone"));
}

#[test]
fn work_in_a_packet_that_was_out_survives_an_undo() {
    let mut office = Office::new(&plain(2));
    office.lead.assign(plan("ann", 1)).unwrap();
    let (mut packet, key) = (office.packet("ann"), office.key(1));
    finish(&mut packet, "ann", &key, 1, "MCP");
    undo(&mut office).unwrap();
    undo(&mut office).unwrap();
    assert_eq!(everything(&office.project()), []);

    assert_eq!(share(&office.packet("ann"), "ann"), std::slice::from_ref(&key));
    assert_eq!(office.merge(&packet).merged.unwrap().finished_rounds, 1);
    let kept = everything(&office.project());
    assert!(kept.len() == 1 && kept[0].key == key && kept[0].has_finished("ann"));
}

#[test]
fn rounds_that_were_imported_under_the_wrong_name_never_reach_that_packet() {
    let mut office = Office::new(&plain(1));
    office.lead.assign(plan("ann", 1)).unwrap();
    office.import(&[labelled(plain(1).remove(0), "ann", "recommendation")]);
    undo(&mut office).unwrap();
    let events = office.packet("ann").events(&Viewer::Lead).unwrap();
    assert!(events.iter().all(|event| event.kind != "round_imported"));
}

#[test]
fn two_leads_who_share_out_at_once_share_once() {
    let office = Office::new(&plain(60));
    let barrier = std::sync::Barrier::new(2);
    std::thread::scope(|scope| {
        for seed in [1, 2] {
            let mut lead = Lead::open(&office.path("p.clausa"), actor("lead")).unwrap();
            let barrier = &barrier;
            scope.spawn(move || {
                barrier.wait();
                lead.assign(Plan { seed, ..plan("ann,bo,cy", 1) }).unwrap();
            });
        }
    });
    assert!(everything(&office.project()).iter().all(|review| review.assignments.len() == 1));
}

#[test]
fn a_renamed_annotator_keeps_their_work_and_their_packet() {
    let mut office = Office::new(&plain(2));
    office.lead.assign(plan("Adma,bo", 2)).unwrap();
    let mut packet = office.packet("Adma");
    finish(&mut packet, "Adma", &office.key(0), 1, "MCP");
    assert!(office.lead.rename_annotator("Adma".into(), "BO".into()).is_err());
    office.lead.rename_annotator("adma".into(), " Adam ".into()).unwrap();

    assert!(office.merge(&packet).summary.starts_with("Adam's packet"));
    assert_eq!(office.lead.assign(plan("Adam,bo", 2)).unwrap().reviews, 0);
    for name in ["Adam", "Adma"] {
        office.import(&[labelled(plain(2).remove(1), name, "other")]);
    }
    for review in everything(&office.project()) {
        assert!(review.rounds.len() == 1 && review.has_finished("Adam"));
    }
    office.lead.write_packet("Adam".into(), packet.path().into()).unwrap();
    assert_eq!(Project::open(packet.path()).unwrap().setup().unwrap().people[0].name, "Adam");
}

#[test]
fn someone_keeps_what_they_did_when_it_is_reassigned() {
    let mut office = Office::new(&plain(3));
    office.lead.assign(plan("ann", 1)).unwrap();
    let keys = [office.key(0), office.key(1)];
    keys.iter().for_each(|key| finish(&mut office.project(), "ann", key, 1, "MCP"));
    office.lead.return_reviews(keys.to_vec(), vec![], String::new(), None).unwrap();
    office.lead.reassign("ann".into(), vec!["bo".into()]).unwrap();
    let counts = office.packet("ann").counts(Some(&actor("ann").person)).unwrap();
    assert_eq!((counts.all, counts.finished, counts.returned), (2, 2, 0));
}
