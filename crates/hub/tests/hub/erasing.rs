//! An erased review leaves every row of the hub, and comes back to no file.

use clausa_corpus::Review;
use clausa_hub::{Backlog, Synced, Wanted};
use clausa_store::{Edit, Project, doctor};

use crate::released::restored;
use crate::server::Server;
use crate::team::{Client, TEXT, review};
use crate::{Session, assert_refused, insert, json, own_stream};

const SECRET: &str = "Zanzibar";

/// The text of `r9`, which has the same clauses as the others.
fn secret_review(id: &str) -> Review {
    Review { id: id.into(), text: TEXT.replace("Soft bed", SECRET), ..review(9) }
}

impl Client {
    fn import(&mut self, review: Review) {
        self.project.import(&self.actor, "a file", |importer| importer.add(review)).unwrap();
    }

    /// A clean copy, on a connection of its own.
    fn without(&self, key: &str) -> Self {
        let clean = self.path("clean.clausa");
        self.project.write_clean_copy(&self.actor, &clean, &[key.to_owned()].into()).unwrap();
        Self::with_file(&std::fs::read(clean).unwrap(), &self.url, "Lena")
    }

    fn quote_secret(&mut self) {
        self.edit(9, Edit::Note { clause: None, text: SECRET.into(), replaces: String::new() });
    }
}

fn holds(project: &Project, text: &str) -> bool {
    String::from_utf8_lossy(&std::fs::read(project.path()).unwrap()).contains(text)
}

fn dump(server: &Server) -> String {
    server.run("pg_dump", &["-f", "all.sql", &server.admin_url("team")]);
    std::fs::read_to_string(server.path("all.sql")).unwrap()
}

fn lead_with_secret(server: &Server) -> Client {
    let mut lead = Client::lead(&server.lead_url(), 1);
    lead.import(secret_review("r9"));
    lead
}

#[test]
fn the_text_leaves_every_stream_and_every_file_and_no_cursor_breaks() {
    let server = Server::new();
    let mut lead = lead_with_secret(&server);
    let (mut ann, mut bo) = (lead.hire("Ann", [0, 9]), lead.hire("Bo", [0, 9]));
    // Every cursor of hers comes to rest on a row that will be erased.
    ann.quote_secret();
    ann.sync();
    lead.sync();
    bo.quote_secret();
    bo.label(0, 0, "claim");
    let key = lead.key(9);
    let rows =
        format!("SELECT count(*) FROM {}.events WHERE event ->> 'review' = '{key}'", lead.schema());
    let before: usize = server.admin(&rows).parse().unwrap();
    assert_eq!(dump(&server).matches(SECRET).count(), 4);

    let mut clean = lead.without(&key);
    assert_eq!(clean.sync().erased, before);
    assert!(!dump(&server).contains(SECRET));
    assert_eq!(server.admin(&rows), "0");
    assert_eq!(clean.sync(), Synced::default());

    for (client, sent) in [(&mut ann, 0), (&mut bo, 1), (&mut lead, 0)] {
        assert!(holds(&client.project, SECRET));
        let Synced { refilled, received, sent: went, .. } = client.sync();
        assert_eq!((refilled, received.left_out, received.erased_reviews), (false, 0, 1));
        assert_eq!((went, Backlog::default().count(&client.project).unwrap()), (sent, 0));
    }
    clean.sync();
    let rebuilt = Client::fetch(&lead.url, "Lena", &Wanted::default()).unwrap();
    let joined = Client::fetch(&ann.url, "Ann", &Wanted::default()).unwrap();
    for client in [&ann, &bo, &lead, &clean, &rebuilt, &joined] {
        assert!(!holds(&client.project, SECRET));
        assert_eq!(doctor(client.project.path()).unwrap().problems, [""; 0]);
    }
    assert_eq!((rebuilt.events(), lead.events()), (clean.events(), clean.events()));
    assert_eq!((joined.events(), bo.events()), (ann.events(), lead.share(&bo)));
    assert!(!dump(&server).contains(SECRET));
}

#[test]
fn an_upload_that_is_late_or_under_way_succeeds_and_leaves_no_text() {
    let server = Server::new();
    let mut lead = lead_with_secret(&server);
    let (mut ann, mut bo) = (lead.hire("Ann", [0, 9]), lead.hire("Bo", [9]));
    let last_row = |client: &Client| {
        insert(client, &own_stream(client), &json(&client.events().pop().unwrap()))
    };
    bo.quote_secret();
    let mut slow = Session::open(&server, &bo.url);
    assert!(slow.run(&format!("BEGIN; {}", last_row(&bo))));
    let mut clean = lead.without(&lead.key(9));
    clean.sync();

    ann.quote_secret();
    let quote = last_row(&ann);
    ann.label(0, 0, "claim");
    server.psql(&ann.url, &[&format!("{quote}; {}", last_row(&ann))]).unwrap();
    assert!(!dump(&server).contains(SECRET));

    assert!(slow.run("COMMIT"));
    let synced = clean.sync();
    assert_eq!((synced.erased, synced.received.events, synced.received.left_out), (1, 1, 0));
    assert!(!dump(&server).contains(SECRET) && !holds(&clean.project, SECRET));
}

#[test]
fn the_text_goes_again_if_it_comes_under_another_id_or_with_the_servers_backup() {
    let server = Server::new();
    let mut lead = lead_with_secret(&server);
    lead.sync();
    let (admin, mut clean) = (server.admin_url("team"), lead.without(&lead.key(9)));
    server.run("pg_dump", &["-Fc", "-f", "backup", &admin]);
    lead.import(secret_review("again"));
    lead.sync();
    clean.sync();
    assert!(!dump(&server).contains(SECRET));

    server.admin(&format!("DROP SCHEMA {} CASCADE", lead.schema()));
    server.run("pg_restore", &["-d", &admin, "backup"]);
    assert!(clean.sync().refilled);
    assert!(!dump(&server).contains(SECRET) && !holds(&clean.project, SECRET));
}

#[test]
fn a_version_1_hub_is_erased_from_too() {
    const TEXT: &str = "The lift groaned";
    let server = Server::new();
    let (mut lead, mut a, invitation) = restored(&server);
    assert!(dump(&server).contains(TEXT));
    let key = lead.project.key_of("hub-2").unwrap().unwrap();
    let mut clean = lead.without(&key);
    clean.sync();
    // Her file has a round of that review that she has not sent.
    for client in [&mut a, &mut lead] {
        let synced = client.sync();
        assert_eq!((synced.refilled, synced.sent, synced.received.erased_reviews), (false, 0, 1));
    }
    let b = Client::fetch(&invitation, "b", &Wanted::default()).unwrap();
    assert!([&lead, &a, &b, &clean].iter().all(|client| !holds(&client.project, TEXT)));
    assert!(b.project.key_of("hub-1").unwrap().is_some());
    assert!(!dump(&server).contains(TEXT));
}

#[test]
fn only_the_lead_erases_and_only_by_naming_the_review_first() {
    let server = Server::new();
    let mut lead = lead_with_secret(&server);
    let ann = lead.hire("Ann", [9]);
    let path = format!("SET search_path = {}", lead.schema());
    let blank = "UPDATE events SET event = 'null' WHERE event ->> 'review' IS NOT NULL";
    for sql in [blank, "INSERT INTO erased VALUES ('x')", "DELETE FROM erased"] {
        assert_refused(server.psql(&ann.url, &[&path, sql]), "permission denied");
    }
    for sql in [blank, "UPDATE events SET place = place + 100"] {
        assert_refused(server.psql(&lead.url, &[&path, sql]), "never changed");
    }
}
