//! An erased text is gone under every id, and stays gone.

use std::path::Path;

use clausa_app::{Lead, merge};
use clausa_corpus::{Review, text_hash};
use clausa_store::{Edit, ModelRecord, Project, Serial, Teacher, TrainedOn, doctor};

use crate::office::{Office, actor, everything, finish, plain, plan};

pub fn holds(path: &Path, text: &str) -> bool {
    String::from_utf8_lossy(&std::fs::read(path).unwrap()).contains(text)
}

#[test]
fn no_merge_import_or_packet_update_brings_an_erased_text_back() {
    let mut reviews = plain(3);
    reviews[0].text = "Good stay. Soft beds. Zanzibar42".into();
    reviews[1].text = reviews[0].text.clone();
    let mut office = Office::new(&reviews);
    office.lead.assign(plan("ann", 1)).unwrap();
    let mut packet = office.packet("ann");
    let note = Edit::Note { clause: None, text: "room 412".into(), replaces: String::new() };
    packet.edit(&actor("ann"), &office.key(1), 1, vec![note], 0).unwrap();
    finish(&mut packet, "ann", &office.key(2), 1, "MCP");
    office.merge(&packet);
    let record = ModelRecord { id: "m".into(), part: "labels".into(), card: "{}".into() };
    let entry = TrainedOn { text_hash: text_hash(&reviews[0].text), teacher: Teacher::Gold };
    office.project().save_model(&record, b"room 412", &[entry], Serial::default()).unwrap();

    let (old, clean) = (office.path("p.clausa"), office.path("clean.clausa"));
    assert_eq!(office.lead.write_clean_copy(clean.clone(), vec![office.key(0)]).unwrap(), 2);
    // The search index holds words in lower case, and may share their first letters.
    let assert_clean = |path: &Path| {
        assert!(!holds(path, "anzibar42") && !holds(path, "room 412"), "{}", path.display());
        let left = everything(&Project::open(path).unwrap());
        assert!(left.len() == 1 && left[0].has_finished("ann"));
        assert_eq!(doctor(path).unwrap().problems, [""; 0]);
    };
    assert_clean(&clean);

    // The old file has meanwhile taken the text under a third id.
    office.import(&[Review { id: "again".into(), ..reviews[0].clone() }]);
    for arrival in
        merge(&mut Project::open(&clean).unwrap(), vec![packet.path().into(), old.clone()])
    {
        assert_eq!(arrival.merged.unwrap().left_out, 0);
        assert_clean(&clean);
    }
    let mut lead = Lead::open(&clean, actor("lead")).unwrap();
    lead.write_packet("ann".into(), packet.path().into()).unwrap();
    assert_clean(packet.path());

    let arrival = merge(&mut office.project(), vec![clean]).remove(0);
    assert!(arrival.summary.contains("3 reviews erased"), "{}", arrival.summary);
    assert_eq!(office.project().models().unwrap(), []);
    office.import(&reviews);
    assert_clean(&old);
}

#[test]
fn unsaved_notes_on_an_erased_review_go_when_the_clean_copy_is_opened() {
    let window = crate::Window::new("hotel", &crate::unlabelled(&crate::invented(2)));
    let [gone, kept] = [0, 1].map(|index| format!("note {} review", window.key(index)));
    window.app.keep_typed(serde_json::json!({gone: "room 412", &kept: "Ask."})).unwrap();
    let clean = window.path("clean.clausa");
    window.app.as_lead(|lead| lead.write_clean_copy(clean.clone(), vec![window.key(0)])).unwrap();
    window.app.open_project(clean).unwrap();
    let file = window.path("typed").read_dir().unwrap().next().unwrap().unwrap().path();
    assert!(!holds(&file, "room 412") && holds(&file, &kept));
}
