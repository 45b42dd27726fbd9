//! Late commits, dropped connections, restarts and restores lose and double nothing.

use std::io::{Read, Write, copy, sink};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use clausa_hub::{Backlog, Error, Wanted};

use crate::server::Server;
use crate::team::{Client, hub};
use crate::{Session, insert, json, own_stream};

/// Asks for the rows of an annotator's stream, their distinct ids, and the last place.
fn tally(annotator: &Client) -> String {
    format!(
        "SELECT count(*), count(DISTINCT event ->> 'id'), max(place) FROM {}.events WHERE stream = '{}'",
        annotator.schema(),
        own_stream(annotator)
    )
}

#[test]
fn a_transaction_that_commits_after_a_later_one_is_not_missed() {
    let server = Server::new();
    let mut lead = Client::lead(&server.lead_url(), 1);
    let (mut ann, mut bo) = (lead.hire("Ann", [0]), lead.hire("Bo", [0]));
    ann.label(0, 0, "claim");
    bo.label(0, 0, "premise");
    let (early, late) = (ann.events().pop().unwrap(), bo.events().pop().unwrap());

    // Ann's row is written first, and Bo's is committed and read first.
    let mut slow = Session::open(&server, &ann.url);
    assert!(slow.run(&format!("BEGIN; {}", insert(&ann, &own_stream(&ann), &json(&early)))));
    bo.sync();
    lead.sync();
    assert!(lead.ids().contains(&late.id) && !lead.ids().contains(&early.id));
    assert!(slow.run("COMMIT"));
    assert_eq!(lead.sync().received.events, 1);
    assert!(lead.ids().contains(&early.id));
}

#[test]
fn a_second_device_cannot_commit_past_the_first() {
    let server = Server::new();
    let mut lead = Client::lead(&server.lead_url(), 2);
    let mut laptop = lead.hire("Ann", [0, 1]);
    let mut desk = Client::fetch(&laptop.url, "Ann", &Wanted::default()).unwrap();
    laptop.label(0, 0, "claim");
    desk.label(1, 0, "premise");
    let early = insert(&laptop, &own_stream(&laptop), &json(&laptop.events().pop().unwrap()));
    let mut slow = Session::open(&server, &laptop.url);
    assert!(slow.run(&format!("BEGIN; {early}")));

    thread::scope(|scope| {
        let second = scope.spawn(|| desk.sync());
        server.wait_for("SELECT count(*) FROM pg_locks WHERE NOT granted", "1");
        assert!(!second.is_finished());
        assert_eq!(lead.sync().received.events, 0);
        assert!(slow.run("COMMIT"));
    });
    assert_eq!(lead.sync().received.events, 2);
    assert_eq!(laptop.sync().sent, 0);
    assert_eq!(server.admin(&tally(&desk)), "2|2|2");
    assert_eq!(laptop.events(), desk.events());
}

/// Serves one connection to the server, and cuts it after so many bytes in either direction.
fn failing_line(server: &Server, (up, down): (u64, u64)) -> u16 {
    let (listener, port) = (TcpListener::bind("127.0.0.1:0").unwrap(), server.port);
    let own_port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        let client = &listener.accept().unwrap().0;
        let hub = &TcpStream::connect(("127.0.0.1", port)).unwrap();
        thread::scope(|scope| {
            scope.spawn(|| {
                copy(&mut client.take(up), &mut { hub }).ok();
                hub.shutdown(Shutdown::Write).ok();
            });
            copy(&mut hub.take(down), &mut { client }).ok();
            client.shutdown(Shutdown::Both).ok();
            // The server finishes what it was sent, unaware that nobody hears the answer.
            copy(&mut { hub }, &mut sink()).ok();
        });
    });
    own_port
}

/// Serves one connection to the server, and cuts it once a batch is on its way to being committed.
fn line_that_fails_at_a_commit(server: &Server) -> u16 {
    let (listener, port) = (TcpListener::bind("127.0.0.1:0").unwrap(), server.port);
    let own_port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        let mut client = &listener.accept().unwrap().0;
        let mut hub = &TcpStream::connect(("127.0.0.1", port)).unwrap();
        thread::scope(|scope| {
            scope.spawn(move || copy(&mut { hub }, &mut { client }));
            let (mut bytes, mut total) = ([0; 8192], 0);
            while let Ok(count @ 1..) = client.read(&mut bytes) {
                total += count;
                if total > 100_000 && bytes[..count].ends_with(b"COMMIT\0") {
                    client.shutdown(Shutdown::Both).unwrap();
                }
                hub.write_all(&bytes[..count]).unwrap();
            }
        });
    });
    own_port
}

#[test]
fn dropped_connections_lose_and_double_nothing() {
    let server = Server::new();
    let mut lead = Client::lead(&server.lead_url(), 120);
    let mut ann = lead.hire("Ann", 0..120);
    ann.label_many(0..120, 10);
    let cut = |client: &mut Client, line: u16| {
        let port = format!(":{line}/");
        client.hub = hub(&client.url.replace(&format!(":{}/", server.port), &port));
        let outcome = client.try_sync();
        assert!(matches!(outcome, Err(Error::Offline { .. })), "{outcome:?}");
        client.hub = hub(&client.url);
    };
    // While logging in, in the middle of a batch, and in the middle of its answer.
    for bytes in [(0, u64::MAX), (u64::MAX, 100), (100_000, u64::MAX), (u64::MAX, 20_000)] {
        cut(&mut ann, failing_line(&server, bytes));
    }
    assert_eq!(server.admin(&tally(&ann)), "0|0|");

    // The hub commits a batch, and its answer is lost.
    cut(&mut ann, line_that_fails_at_a_commit(&server));
    server.wait_for(&tally(&ann), "500|500|500");
    assert_eq!(Backlog::default().count(&ann.project).unwrap(), 1200);
    assert_eq!(ann.sync().sent, 700);
    assert_eq!(server.admin(&tally(&ann)), "1200|1200|1200");

    for bytes in [50_000, 500_000] {
        cut(&mut lead, failing_line(&server, (u64::MAX, bytes)));
    }
    assert_eq!(lead.sync().received.events, 700);
    assert_eq!(lead.share(&ann), ann.events());
}

#[test]
fn work_waits_for_a_server_that_is_down() {
    let server = Server::new();
    let mut lead = Client::lead(&server.lead_url(), 1);
    let mut ann = lead.hire("Ann", [0]);
    for (clause, mode) in ["fast", "immediate"].into_iter().enumerate() {
        server.stop(mode);
        ann.label(0, clause, "claim");
        for _ in 0..2 {
            assert!(matches!(ann.try_sync(), Err(Error::Offline { .. })));
        }
        assert_eq!(Backlog::default().count(&ann.project).unwrap(), 1);
        thread::scope(|scope| {
            scope.spawn(|| assert_eq!(ann.sync().sent, 1));
            server.start();
        });
        assert_eq!(lead.sync().received.events, 1);
    }
    assert_eq!(server.admin(&tally(&ann)), "2|2|2");
}

#[test]
fn a_hub_that_is_restored_from_an_older_backup_is_refilled() {
    let server = Server::new();
    let mut lead = Client::lead(&server.lead_url(), 3);
    let (mut ann, mut bo) = (lead.hire("Ann", [0]), lead.hire("Bo", [0]));
    ann.label(0, 0, "claim");
    ann.sync();
    let admin = server.admin_url("team");
    server.run("pg_dump", &["-Fc", "-f", "backup", &admin]);

    ann.label(0, 1, "premise");
    bo.label(0, 0, "claim");
    lead.assign("Ann", [1]);
    for client in [&mut ann, &mut bo, &mut lead] {
        client.sync();
    }
    server.admin(&format!("DROP SCHEMA {} CASCADE", lead.schema()));
    server.run("pg_restore", &["-d", &admin, "backup"]);

    // Her stream grows past the lead's cursor again, with other rows. Bo never comes back.
    let mut desk = Client::fetch(&ann.url, "Ann", &Wanted::default()).unwrap();
    desk.label(0, 2, "premise");
    desk.label(0, 3, "premise");
    desk.sync();
    let synced = lead.sync();
    assert!(synced.refilled);
    assert_eq!(synced.received.events, 2);
    assert!(ann.sync().refilled);
    desk.sync();
    assert_eq!((ann.events(), desk.events()), (lead.share(&ann), lead.share(&ann)));
    let rebuilt = Client::fetch(&lead.url, "Lena", &Wanted::default()).unwrap();
    assert_eq!(rebuilt.events(), lead.events());
    assert!(bo.ids().is_subset(&rebuilt.ids()));
}

#[test]
fn a_project_that_was_dropped_comes_back_only_when_it_is_connected_again() {
    let server = Server::new();
    let mut lead = Client::lead(&server.lead_url(), 2);
    lead.sync();
    server.admin(&format!("DROP SCHEMA {} CASCADE", lead.schema()));
    lead.try_sync().unwrap_err();
    crate::assert_refused(lead.try_sync(), "not on this hub");
    lead.hub.connect(&lead.project).unwrap();
    assert_eq!(lead.sync().sent, lead.events().len());
}
