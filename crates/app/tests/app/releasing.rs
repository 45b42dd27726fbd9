use std::collections::BTreeMap;
use std::path::Path;

use clausa_agreement::Method;
use clausa_app::{
    Card, Export, ExportOptions, ExportSummary, Format, Guidelines, Job, Lead, ReleasePlan,
    ReleaseSettings, Selection, Splits, Tables, merge,
};
use clausa_corpus::Review;
use clausa_store::{Project, Viewer};

use crate::office::{Office, actor, finish, plain, plan};

type Files = BTreeMap<String, Vec<u8>>;

fn card() -> Card {
    let (title, licence) = ("Hotel arguments".into(), "CC BY 4.0".into());
    Card { title, authors: vec!["Lena Meyer".into()], licence, ..Card::default() }
}

/// Ann and Bo have finished the first `done` reviews, and agree.
fn finished(reviews: &[Review], done: usize) -> Office {
    let mut office = Office::new(reviews);
    office.lead.set_card(card()).unwrap();
    (0..done).for_each(|index| label(&office, index));
    office.lead.settle(Method::DawidSkene).unwrap();
    office
}

fn label(office: &Office, index: usize) {
    for name in ["Ann", "Bo"] {
        let mut project = office.project();
        project.add_person(&actor(name), name).unwrap();
        finish(&mut project, name, &office.key(index), 1, ["MCP", "MCB"][index % 2]);
    }
}

fn files_in(folder: &Path, prefix: &str, files: &mut Files) {
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        match entry.path().is_dir() {
            true => files_in(&entry.path(), &format!("{name}/"), files),
            false => drop(files.insert(name, std::fs::read(entry.path()).unwrap())),
        }
    }
}

fn export(
    project: &Project,
    release: &str,
    format: Format,
) -> Result<(Files, ExportSummary), String> {
    let selection = Some(Selection { release: Some(release.into()), ..Selection::default() });
    let options = ExportOptions { format, overwrite: false, selection };
    let (folder, mut files) = (tempfile::tempdir().unwrap(), Files::new());
    let export = Export::gather(project, &options, &Job::quiet()).map_err(|error| error.message)?;
    let summary = export.write(&folder.path().join("c"), &Job::quiet()).unwrap();
    files_in(folder.path(), "", &mut files);
    Ok((files, summary))
}

fn in_every_format(project: &Project, release: &str) -> Vec<Files> {
    let formats = Format::ALL.into_iter().filter(|format| format.can_write());
    formats.map(|format| export(project, release, format).unwrap().0).collect()
}

fn text(project: &Project, release: &str, file: &str) -> String {
    let (files, _) = export(project, release, Format::Huggingface).unwrap();
    String::from_utf8(files[&format!("c/{file}")].clone()).unwrap()
}

/// Each review's side, by id.
fn sides(project: &Project, release: &str) -> BTreeMap<String, String> {
    let (files, _) = export(project, release, Format::Jsonl).unwrap();
    let data = files.iter().filter(|(name, _)| name.ends_with(".jsonl"));
    let reviews =
        data.flat_map(|(_, bytes)| serde_json::Deserializer::from_slice(bytes).into_iter());
    let side = |review: Review| (review.id, review.meta["split"].as_str().unwrap().to_owned());
    reviews.map(Result::unwrap).map(side).collect()
}

#[test]
fn a_release_gives_the_same_bytes_whatever_happens_afterwards() {
    let mut office = finished(&plain(12), 10);
    office.lead.assign(plan("Cy", 1)).unwrap();
    office.lead.assign(plan("Ann,Bo,Cy", 3)).unwrap();
    let mut late = office.packet("Cy");
    (0..12).for_each(|index| finish(&mut late, "Cy", &office.key(index), 1, "BMC"));
    let made = office.lead.release("1.0".into(), ReleasePlan::default()).unwrap();
    assert_eq!(made.unfinished, ["Assignments still to do: 2 by Ann, 2 by Bo and 12 by Cy."]);
    let before = in_every_format(&office.project(), "1.0");

    office.merge(&late);
    office.lead.rename_annotator("Ann".into(), "Anna".into()).unwrap();
    office.lead.exclude_annotator("Bo".into(), true).unwrap();
    office.lead.exclude_reviews(vec![office.key(0)], true).unwrap();
    let mut scheme = office.project().scheme().unwrap();
    scheme.labels[2].merged_into = Some("claim".into());
    office.lead.set_scheme(scheme).unwrap();
    office.lead.set_card(Card { title: "Other".into(), ..card() }).unwrap();
    office.lead.set_guidelines(Guidelines { text: "New.".into(), examples: Vec::new() }).unwrap();
    office.lead.settle(Method::Majority).unwrap();
    office.lead.release("2.0".into(), ReleasePlan::default()).unwrap();
    // Excel's files once had the time in them, to the second.
    std::thread::sleep(std::time::Duration::from_millis(1100));
    assert!(in_every_format(&office.project(), "1.0") == before);

    // Another computer, with another name for the file, gets the events in another order.
    let mut events = office.project().events(&Viewer::Lead).unwrap();
    events.reverse();
    let other =
        Project::create_with(&office.path("other.clausa"), |own| own.absorb(events).map(drop));
    assert!(in_every_format(&other.unwrap(), "1.0") == before);

    let packet = office.packet("Cy");
    let kinds: Vec<_> = packet.events(&Viewer::Lead).unwrap().into_iter().map(|e| e.kind).collect();
    assert!(
        !kinds.iter().any(|own| ["card_set", "release_made", "review_frozen"].contains(&&**own))
    );
    assert!(office.lead.release("1.0".into(), ReleasePlan::default()).is_err());
}

#[test]
fn the_next_release_lists_its_changes_and_moves_no_review() {
    let mut reviews = plain(40);
    reviews[39].meta.insert("Split".into(), "validation".into());
    let mut office = finished(&reviews, 20);
    office.lead.release("1".into(), ReleasePlan::default()).unwrap();
    let first = sides(&office.project(), "1");

    (20..40).for_each(|index| label(&office, index));
    (0..2).for_each(|who| {
        finish(&mut office.project(), ["Ann", "Bo"][who], &office.key(2), 2, "BMC")
    });
    office.lead.exclude_reviews(vec![office.key(3)], true).unwrap();
    office.lead.settle(Method::DawidSkene).unwrap();
    let splits = Splits { shares: [0.0, 0.0, 1.0], by: None, seed: 7 };
    let settings = ReleaseSettings { splits, ..ReleaseSettings::default() };
    let made =
        office.lead.release("2".into(), ReleasePlan { settings: settings.clone(), keep: vec![] });
    let summary = "Since version 1: 20 reviews added, 1 changed and 1 removed.";
    assert_eq!(made.unwrap().changes.unwrap(), summary);
    let (project, second) = (office.project(), sides(&office.project(), "2"));
    assert!(first.iter().all(|(id, side)| id == "r3" || second[id] == *side));
    assert_eq!([&second["r20"], &second["r39"]], ["test", "dev"]);
    assert!(text(&project, "2", "README.md").contains(summary));
    let changes = text(&project, "2", "CHANGES.md");
    for row in [
        format!("| r2 | {} | gold changed and annotators’ rounds changed |", first["r2"]),
        format!("| r3 | {} | removed |", first["r3"]),
        "| r20 | test | added |".to_owned(),
    ] {
        assert!(changes.contains(&row), "{row} is not in {changes}");
    }
    assert_eq!(changes.matches("\n| r").count(), 22);

    // A review that comes back has its old side, and one that is unchanged is not stored again.
    let count = || project.events(&Viewer::Lead).unwrap().len();
    office.lead.exclude_reviews(vec![office.key(3)], false).unwrap();
    assert_eq!(office.lead.publication().unwrap().settings, settings);
    office
        .lead
        .release("3".into(), ReleasePlan { settings: settings.clone(), keep: vec![] })
        .unwrap();
    assert_eq!(sides(&project, "3")["r3"], first["r3"]);
    let events = count();
    office.lead.release("4".into(), ReleasePlan { settings, keep: vec![] }).unwrap();
    assert_eq!(count(), events + 1);
}

#[test]
fn an_erasure_changes_a_release_and_says_so() {
    let mut office = finished(&plain(4), 4);
    office.lead.release("1".into(), ReleasePlan::default()).unwrap();
    let clean = office.path("clean.clausa");
    office.lead.write_clean_copy(clean.clone(), vec![office.key(1)]).unwrap();
    assert!(!std::fs::read(&clean).unwrap().windows(9).any(|bytes| bytes == b"Slept 001"));
    merge(&mut office.project(), vec![clean]);
    let project = office.project();
    let (_, summary) = export(&project, "1", Format::Jsonl).unwrap();
    assert!(summary.reviews == 3 && summary.messages[0].starts_with("This is not version 1 as it"));
    assert!(text(&project, "1", "README.md").contains("---\n\n> **This is not version 1"));
    assert_eq!(office.lead.publication().unwrap().releases[0].erased, 1);

    office.lead.release("2".into(), ReleasePlan::default()).unwrap();
    let card = text(&project, "2", "README.md");
    assert!(card.contains("0 changed and 1 removed") && !card.contains("This is not"), "{card}");
    assert!(!text(&project, "2", "CHANGES.md").contains("r1"));
}

#[test]
fn a_name_never_comes_to_mean_another_release() {
    let mut office = finished(&plain(3), 2);
    let copy = office.path("copy.clausa");
    office.project().write_copy(&copy).unwrap();
    Lead::open(&copy, actor("other")).unwrap().release("1".into(), ReleasePlan::default()).unwrap();
    let theirs = in_every_format(&Project::open(&copy).unwrap(), "1");
    label(&office, 2);
    office.lead.release("1".into(), ReleasePlan::default()).unwrap();
    merge(&mut office.project(), vec![copy]);
    let project = office.project();
    assert!(export(&project, "1", Format::Jsonl).unwrap_err().contains("now called 1+"));
    let called = office.lead.publication().unwrap().releases.remove(0).name;
    assert!(in_every_format(&project, &called) == theirs);

    let mut part = project.events(&Viewer::Lead).unwrap();
    part.retain(|event| event.kind != "review_frozen");
    let part = Project::create_with(&office.path("part.clausa"), |own| own.absorb(part).map(drop));
    assert!(export(&part.unwrap(), &called, Format::Jsonl).unwrap_err().contains("lacks part"));
}

#[test]
fn addresses_and_phone_numbers_stay_out_unless_the_lead_keeps_them() {
    let cases = [
        ("Write to j.doe+hotel@mail.example.org.", "j.doe+hotel@mail.example.org"),
        ("I am jo (at) example.com!", "jo@example.com"),
        ("Desk: (312) 555-0142 24 hours", "(312) 555-0142 24"),
        ("On 312.555.0142. 2 nights.", "312.555.0142"),
        ("It is +44 20 7946 0958, or not.", "+44 20 7946 0958"),
        ("Try 020 7946 0958", "020 7946 0958"),
        ("Le 01 99 00 12 34.", "01 99 00 12 34"),
        ("Just call 555-0142 first.", "555-0142"),
        ("Ask for Jo, 3125550142", "3125550142"),
        ("Stayed 05/12/2019 - 07/12/2019, from 2019-05-12 10:30.", ""),
        ("I called on 12.05.2019 about rooms 1204-1206.", ""),
        ("Rooms cost $150-1200, or 1,250,000 rupiah @ 4.5 stars.", ""),
        ("Dinner @ Sam's.Great! 10/10, 2018-2019, 41.8781136 N", ""),
    ];
    let mut reviews = plain(cases.len() + 1);
    reviews
        .iter_mut()
        .zip(cases)
        .for_each(|(review, (text, _))| review.text += &format!(" {text}"));
    let last = &mut reviews[cases.len()].meta;
    last.insert("posted".into(), 1_589_000_000.into());
    last.insert("phone".into(), "5550142".into());
    let mut office = finished(&reviews, reviews.len());
    let preview = office.lead.preview_release(ReleasePlan::default()).unwrap();
    let found = |index: usize| {
        let contact = preview.contacts.iter().find(|own| own.id == format!("r{index}"));
        contact.map(|own| own.found.join("; ")).unwrap_or_default()
    };
    (0..cases.len())
        .for_each(|index| assert_eq!(found(index), cases[index].1, "{}", cases[index].0));
    assert_eq!(found(cases.len()), "5550142 (in phone)");

    let settings = ReleaseSettings { without_fields: vec!["Phone".into()], ..Default::default() };
    let plan = |keep| ReleasePlan { settings: settings.clone(), keep };
    office.lead.release("1".into(), plan(vec!["r2".into()])).unwrap();
    office.lead.release("2".into(), plan(Vec::new())).unwrap();
    for name in ["1", "2"] {
        let ids = Vec::from_iter(sides(&office.project(), name).into_keys());
        assert_eq!(ids, ["r10", "r11", "r12", "r13", "r2", "r9"]);
    }
    let all = in_every_format(&office.project(), "1").remove(0).into_values().flatten().collect();
    assert!(!String::from_utf8(all).unwrap().contains("5550142"));
}

#[test]
fn the_card_has_what_the_lead_wrote_and_what_the_project_knows() {
    let mut office = Office::new(&plain(8));
    let refusal = office.lead.release("1".into(), ReleasePlan::default()).unwrap_err().message;
    assert!(refusal.contains("lacks a title, an author and a licence"), "{refusal}");
    office.lead.set_card(Card { description: "Our **own** words.".into(), ..card() }).unwrap();
    let refusal = office.lead.release("1".into(), ReleasePlan::default()).unwrap_err().message;
    assert!(refusal.contains("no finished work"), "{refusal}");

    let text_of =
        "A <b>premise</b> can be checked.\nAsk Ann (ann@example.org), or any annotator.".into();
    office.lead.set_guidelines(Guidelines { text: text_of, examples: Vec::new() }).unwrap();
    let mut scheme = office.project().scheme().unwrap();
    (scheme.labels[3].name, scheme.labels[4].retired) = ("Context".into(), true);
    office.lead.set_scheme(scheme).unwrap();
    let ids = Some(vec!["r0".into(), "r1".into(), "r2".into()]);
    let pilot =
        clausa_app::Plan { ids, stage: Some("pilot".into()), ..plan("Ann,Bo,annotator 3", 3) };
    office.lead.assign(pilot).unwrap();
    [0, 1, 5].into_iter().for_each(|index| label(&office, index));
    office.lead.settle(Method::Majority).unwrap();
    finish(&mut office.project(), "Ann", &office.key(6), 1, "MCP");
    let settings = ReleaseSettings { gold_only: true, ..ReleaseSettings::default() };
    let made = office.lead.release("1.0".into(), ReleasePlan { settings, keep: vec![] }).unwrap();
    assert_eq!(made.unfinished[1], "Reviews with no gold are left out (1 review: r6).");

    let readme = text(&office.project(), "1.0", "README.md");
    for expected in [
        "license: cc-by-4.0\n",
        "# Hotel arguments\n\nLena Meyer\n\nVersion 1.0, released on 20",
        "Our **own** words.",
        "- A list of 3 reviews, given by id, for the stage “pilot”. This corpus has 2 of them.\n- It also has 1 other review",
        "- The label background was renamed from “Background” to “Context”.\n- The label recommendation was retired.",
        "| Fleiss’ kappa | 1.00 |",
        "| unanimous |",
        "## Guidelines, version 1\n\n> A &lt;b>premise&lt;/b> can be checked.  \n> Ask annotator-",
        " ((left out)), or any annotator.",
        "author = {Meyer, Lena}",
    ] {
        assert!(readme.contains(expected), "{expected} is not in {readme}");
    }
    let clauses = text(&office.project(), "1.0", "clauses/train.jsonl");
    assert!(clauses.lines().all(|row| row.contains("\"gold\"") && row.contains("\"unanimous\"")));
}

#[test]
fn the_baselines_learn_the_training_split_alone_and_leave_the_project_as_it_was() {
    let mut reviews = plain(14);
    for (index, review) in reviews.iter_mut().enumerate() {
        review.meta.insert("split".into(), if index < 4 { "train" } else { "test" }.into());
    }
    let mut office = Office::new(&reviews);
    office.lead.set_card(card()).unwrap();
    for index in 0..14 {
        let letters = if index < 4 { "BBO" } else { ["MCP", "MCB"][index % 2] };
        finish(&mut office.project(), "Ann", &office.key(index), 1, letters);
    }
    office.lead.release("1".into(), ReleasePlan::default()).unwrap();
    let (project, out, job) = (office.project(), office.path("tables"), Job::quiet());
    let before = std::fs::read(project.path()).unwrap();
    Tables::prepare(&project, None, &out, false, &job).unwrap().write(None, &job).unwrap();
    assert!(std::fs::read(project.path()).unwrap() == before);
    assert!(Tables::prepare(&project, None, &out, false, &job).is_err());

    let read = |name: &str| std::fs::read_to_string(out.join(name)).unwrap();
    // Background is commonest only in training. It is right on 5 of 30 clauses, so its F1 is 2/7.
    assert!(
        read("baselines.csv").contains("\"Commonest label\",0.1667,"),
        "{}",
        read("baselines.csv")
    );
    assert!(
        read("baselines.tex").contains("Commonest label & 0.17 [")
            && read("baselines.tex").contains("& 0.07 [")
    );
    assert!(read("labels.csv").contains("\"Background\",8,5,13\n"));
    assert!(read("links.csv").contains("\"Support\",0,15,15\n"));
}
