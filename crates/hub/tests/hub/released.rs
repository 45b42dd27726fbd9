//! The hub in `tests/projects`, with which every release must go on working.

use std::collections::BTreeSet;

use clausa_hub::{Error, Wanted};
use clausa_store::doctor;

use crate::server::Server;
use crate::team::Client;

const DUMP: &str = include_str!("../../../../tests/projects/v1-hub.sql");
const LOGINS: &str = include_str!("../../../../tests/projects/v1-hub-logins.txt");
const LEAD: &[u8] = include_bytes!("../../../../tests/projects/v1-hub-lead.clausa");
const PACKET: &[u8] = include_bytes!("../../../../tests/projects/v1-hub-a.clausa");

/// The lead and `a` with their old files, and the invitation of `b`.
pub fn restored(server: &Server) -> (Client, Client, String) {
    std::fs::write(server.path("dump.sql"), DUMP).unwrap();
    server.run(
        "psql",
        &["-Xq", "-v", "ON_ERROR_STOP=1", "-f", "dump.sql", &server.admin_url("team")],
    );
    let urls: Vec<_> = LOGINS.lines().map(|login| server.url(login)).collect();
    let lead = Client::with_file(LEAD, &server.lead_url(), "Lena");
    (lead, Client::with_file(PACKET, &urls[0], "a"), urls[1].clone())
}

#[test]
fn a_version_1_hub_goes_on_working_whole() {
    let server = Server::new();
    let (mut lead, mut a, invitation) = restored(&server);
    let on_hub = server.admin(&format!("SELECT event ->> 'id' FROM {}.events", lead.schema()));
    let everything: BTreeSet<_> =
        on_hub.lines().map(str::to_owned).chain(lead.ids()).chain(a.ids()).collect();
    // One is the key that the lead's file got as it was opened.
    assert_eq!(everything.len(), 75);

    // An annotator may well update Clausa before the lead does.
    let synced = a.sync();
    assert_eq!((synced.sent, synced.received.events, synced.refilled), (1, 0, false));
    let synced = lead.sync();
    assert_eq!((synced.sent, synced.received.finished_rounds, synced.refilled), (2, 2, false));
    assert_eq!(synced.received.left_out, 0);
    assert_eq!(lead.ids(), everything);

    let mut b = Client::fetch(&invitation, "b", &Wanted::default()).unwrap();
    assert_eq!(a.sync().received.events, 1);
    assert_eq!((a.events(), b.events()), (lead.share(&a), lead.share(&b)));
    let rebuilt = Client::fetch(&lead.url, "Lena", &Wanted::default()).unwrap();
    assert_eq!(rebuilt.events(), lead.events());
    for client in [&lead, &a, &b, &rebuilt] {
        assert_eq!(doctor(client.project.path()).unwrap().problems, [""; 0]);
    }

    let renewed = lead.invitation("b").unwrap();
    b.hub.hang_up();
    assert!(matches!(b.try_sync(), Err(Error::Revoked)));
    assert_eq!(Client::fetch(&renewed, "b", &Wanted::default()).unwrap().events(), b.events());
}
