use clausa_agreement::Method;
use clausa_app::merge;
use clausa_corpus::Scheme;
use clausa_store::{Event, Project, Viewer, doctor};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::office::{Office, everything, finish, plain, plan, share};

const NAMES: [&str; 3] = ["ann", "bo", "cy"];

fn merged_background() -> Scheme {
    let mut scheme = Scheme::hotel();
    scheme.labels[3].merged_into = Some("other".into());
    scheme.labels[1].name = "Opinion".into();
    scheme
}

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    /// Annotators work and send copies at random, while the lead merges, updates packets, changes
    /// the scheme and settles gold. The copies are then merged in two orders, some twice.
    #[test]
    fn any_order_of_stale_and_repeated_packets_gives_the_same_project(
        moves in prop::collection::vec((0..3usize, 0..10u8, 0..9usize), 10..25),
        ranks in prop::collection::vec(any::<u8>(), 31),
    ) {
        let mut office = Office::new(&plain(3));
        office.lead.assign(plan("ann,bo,cy", 2)).unwrap();
        let mut packets = NAMES.map(|name| office.packet(name));
        let (mut sent, mut rounds) = (Vec::new(), 0);
        for (step, (who, kind, pick)) in moves.into_iter().chain([(0, 4, 0), (1, 4, 0), (2, 4, 0)]).enumerate() {
            let (name, packet) = (NAMES[who], &mut packets[who]);
            match kind {
                0..=3 => {
                    let key = share(packet, name).remove(pick % 2);
                    let round = packet.review(&Viewer::Lead, &key).unwrap().rounds.len() as u32 + 1;
                    finish(packet, name, &key, round, ["MCP", "BMC", "BOB"][pick % 3]);
                    rounds += 1;
                }
                4 | 5 => {
                    sent.push(office.path(&format!("sent-{step}.clausa")));
                    std::fs::copy(packet.path(), sent.last().unwrap()).unwrap();
                }
                6 => prop_assert!(office.merge(packet).failure.is_none()),
                7 => drop(office.packet(name)),
                8 => office.lead.set_scheme(merged_background()).unwrap(),
                _ => drop(office.lead.settle(Method::Majority)),
            }
        }
        std::fs::copy(office.path("p.clausa"), office.path("twin.clausa")).unwrap();
        let (mut project, mut twin) = (office.project(), Project::open(&office.path("twin.clausa")).unwrap());
        let (mut shuffled, mut ranks) = ([sent.clone(), sent.clone()].concat(), ranks.iter().cycle());
        shuffled.sort_by_cached_key(|_| ranks.next());
        for arrival in merge(&mut project, sent).into_iter().chain(merge(&mut twin, shuffled)) {
            prop_assert_eq!(arrival.merged.map(|merged| (merged.left_out, merged.conflicts)), Some((0, 0)));
        }
        prop_assert_eq!(everything(&project), everything(&twin));
        let reviews = everything(&project).into_iter().map(clausa_corpus::Review::from);
        prop_assert_eq!(reviews.map(|review| review.finished_rounds().count()).sum::<usize>(), rounds);
        prop_assert!(doctor(project.path()).unwrap().problems.is_empty());
    }
}

#[test]
fn a_merge_says_what_arrived_and_leaves_the_packet_as_it_was() {
    let mut office = Office::new(&plain(2));
    office.lead.assign(plan("ann", 1)).unwrap();
    let mut packet = office.packet("ann");
    finish(&mut packet, "ann", &office.key(0), 1, "MCP");
    let before = std::fs::read(packet.path()).unwrap();
    assert_eq!(
        office.merge(&packet).summary,
        "ann's packet: 1 new event, 1 review changed, 1 round finished."
    );
    assert_eq!(office.merge(&packet).summary, "ann's packet: nothing new.");
    assert!(std::fs::read(packet.path()).unwrap() == before);
}

#[test]
fn the_wrong_file_is_refused() {
    let (mut office, mut other) = (Office::new(&plain(2)), Office::new(&plain(2)));
    office.lead.assign(plan("ann,bo", 2)).unwrap();
    other.lead.assign(plan("ann", 1)).unwrap();
    assert!(office.merge(&other.packet("ann")).summary.contains("another project"));
    let (mut anns, bos) = (office.packet("ann"), office.packet("bo"));
    for arrival in merge(&mut anns, vec![bos.path().into(), office.path("p.clausa")]) {
        assert!(arrival.summary.contains("not this annotator's packet"), "{}", arrival.summary);
    }
    for taken in [bos.path().to_owned(), office.path("p.clausa"), office.path("in.jsonl")] {
        assert!(
            office
                .lead
                .write_packet("ann".into(), taken)
                .unwrap_err()
                .message
                .contains("already exists")
        );
    }
    assert!(
        office
            .lead
            .write_packet("cy".into(), office.path("cy.clausa"))
            .unwrap_err()
            .message
            .contains("no share")
    );
}

#[test]
fn a_packet_can_only_bring_its_own_annotators_work() {
    let mut office = Office::new(&plain(1));
    office.lead.assign(plan("ann,bo", 2)).unwrap();
    let (mut anns, mut bos) = (office.packet("ann"), office.packet("bo"));
    finish(&mut bos, "bo", &office.key(0), 1, "OOO");
    let scheme = anns.events(&Viewer::Lead).unwrap().remove(1);
    let forged = Event {
        id: "forged".into(),
        clock: 99,
        body: scheme.body.replace("Claim", "Mine"),
        ..scheme
    };
    anns.absorb([forged, bos.events(&Viewer::Lead).unwrap().pop().unwrap()]).unwrap();
    let merged = office.merge(&anns).merged.unwrap();
    assert_eq!((merged.events, merged.left_out), (0, 2));
}

#[test]
fn a_damaged_packet_cannot_use_up_the_clock() {
    let mut office = Office::new(&plain(1));
    office.lead.assign(plan("ann", 1)).unwrap();
    let mut anns = office.packet("ann");
    finish(&mut anns, "ann", &office.key(0), 1, "OOO");
    let honest = anns.events(&Viewer::Lead).unwrap().pop().unwrap();
    anns.absorb([Event { id: "late".into(), clock: i64::MAX, ..honest }]).unwrap();
    let merged = office.merge(&anns).merged.unwrap();
    assert_eq!((merged.finished_rounds, merged.left_out), (1, 1));
}

#[test]
fn merging_a_label_is_reversible_and_removing_one_is_refused() {
    let mut office = Office::new(&plain(1));
    office.lead.assign(plan("ann", 1)).unwrap();
    let mut stale = office.packet("ann");
    office.lead.set_scheme(merged_background()).unwrap();
    finish(&mut stale, "ann", &office.key(0), 1, "BMC");
    office.merge(&stale);
    let first_label = |office: &Office| office.review(0).annotations[0].labels[0].clone().unwrap();
    assert_eq!(first_label(&office), "other");
    office.lead.set_scheme(Scheme::hotel()).unwrap();
    assert_eq!(first_label(&office), "background");

    let mut smaller = Scheme::hotel();
    smaller.labels.remove(3);
    assert!(office.lead.set_scheme(smaller).unwrap_err().message.contains("retire it"));
    let mut circular = merged_background();
    circular.labels[5].merged_into = Some("background".into());
    assert!(office.lead.set_scheme(circular).unwrap_err().message.contains("not merged itself"));
}
