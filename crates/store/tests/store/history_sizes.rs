use clausa_store::{Error, Event, HistorySizes, doctor};

use crate::{Desk, actor};

const NARROW: HistorySizes = HistorySizes { type_l: 0, type_c: 1 };
const WIDE: HistorySizes = HistorySizes { type_l: 100, type_c: 7 };

#[test]
fn the_leads_windows_reach_a_packet_which_can_not_change_them() {
    let (mut desk, ann) = (Desk::new(), actor("ann"));
    assert_eq!(desk.project.history_sizes().unwrap(), None);
    desk.project.set_history_sizes(&ann, WIDE).unwrap();
    for windows in [HistorySizes { type_l: 101, ..WIDE }, HistorySizes { type_c: 101, ..WIDE }] {
        assert!(matches!(desk.project.set_history_sizes(&ann, windows), Err(Error::Refused(_))));
    }
    let mut packet = desk.project.write_packet(&desk.folder.path().join("a"), &ann.person).unwrap();
    assert!(matches!(packet.set_history_sizes(&ann, NARROW), Err(Error::InPacket(_))));
    assert_eq!(packet.history_sizes().unwrap(), Some(WIDE));
    let diagnosis = doctor(packet.path()).unwrap();
    assert_eq!((diagnosis.problems.len(), diagnosis.unknown_events), (0, 0));
}

#[test]
fn the_latest_windows_that_fit_stand_whatever_the_order_of_arrival() {
    let mut desk = Desk::new();
    desk.project.set_history_sizes(&actor("ann"), WIDE).unwrap();
    desk.project.set_history_sizes(&actor("ann"), NARROW).unwrap();
    let mut events = desk.events();
    let last = events.last().unwrap().clone();
    let body = r#"{"windows": {"type_l": 4000000000, "type_c": 0}}"#.into();
    events.push(Event { id: "huge".into(), clock: last.clock + 1, body, ..last });
    events.reverse();
    assert_eq!(Desk::of_events(events, &desk.keys).project.history_sizes().unwrap(), Some(NARROW));
}
