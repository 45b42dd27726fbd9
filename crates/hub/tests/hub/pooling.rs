//! Through a real PgBouncer in transaction mode.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

use clausa_hub::{Error, Wanted};
use clausa_store::Stream;

use crate::server::Server;
use crate::team::{Client, hub};
use crate::{assert_refused, insert, json};

/// All of a login's clients share one session, and find there what the last one left.
const ONE_SESSION: &str = "default_pool_size = 1";
/// No transaction finds anything that an earlier one left.
const WIPED_SESSIONS: &str = "server_reset_query_always = 1\nserver_round_robin = 1";

/// It looks logins up on the server, as a host's does, and otherwise has its stock settings.
struct Pooler {
    process: Child,
    port: u16,
}

impl Pooler {
    fn start(server: &Server, settings: &str) -> Self {
        Self::knowing(server, settings, "")
    }

    /// `logins` are lines for its own list of passwords.
    fn knowing(server: &Server, settings: &str, logins: &str) -> Self {
        server.admin("CREATE ROLE pooler SUPERUSER LOGIN PASSWORD 'x'");
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let target = format!("host=127.0.0.1 port={} dbname=team", server.port);
        let config = format!(
            "[databases]\npooled = {target} auth_user=pooler\n\
             forced = {target} user=pooler password=x\n[pgbouncer]\n\
             listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nlogfile = pooler.log\n\
             auth_type = scram-sha-256\nauth_file = logins\npool_mode = transaction\n{settings}\n"
        );
        std::fs::write(server.path("pooler.ini"), config).unwrap();
        std::fs::write(server.path("logins"), format!("\"pooler\" \"x\"\n{logins}\n")).unwrap();
        let process = server.command("pgbouncer").arg("pooler.ini").stderr(Stdio::null()).spawn();
        let mut pooler = Self { process: process.expect("scripts/test installs PgBouncer"), port };
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert_eq!(pooler.process.try_wait().unwrap(), None, "PgBouncer did not start");
            std::thread::sleep(Duration::from_millis(20));
        }
        pooler
    }

    fn lead_url(&self, server: &Server) -> String {
        let direct = format!(":{}/team", server.port);
        server.lead_url().replace(&direct, &format!(":{}/pooled", self.port))
    }
}

impl Drop for Pooler {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

#[test]
fn two_projects_of_one_lead_take_turns_and_never_mix() {
    for settings in [ONE_SESSION, WIPED_SESSIONS] {
        let server = Server::new();
        let pooler = Pooler::start(&server, settings);
        let url = pooler.lead_url(&server);
        let mut teams = [2, 3].map(|reviews| {
            let mut lead = Client::lead(&url, reviews);
            (lead.hire("Ann", [0]), lead)
        });
        // Another program's settings stay on the session that it shared.
        server.psql(&url, &[&format!("SET search_path = {}", teams[0].1.schema())]).unwrap();
        for turn in 0..2 {
            for (ann, lead) in &mut teams {
                lead.assign("Ann", [turn]);
                ann.label(0, turn, "claim");
                assert_eq!(ann.try_sync().unwrap().sent, 1);
                let synced = lead.try_sync().unwrap();
                assert_eq!((synced.received.events, synced.refilled), (1, false));
                ann.try_sync().unwrap();
            }
        }
        assert!(teams[0].1.ids().is_disjoint(&teams[1].1.ids()));
        for (ann, lead) in &teams {
            assert!(ann.url.contains(&format!(":{}/pooled", pooler.port)));
            assert_eq!(ann.events(), lead.share(ann));
            let project = Some(lead.project.setup().unwrap().project);
            let rebuilt = Client::fetch(&url, "Lena", &Wanted { project, annotator: None });
            assert_eq!(rebuilt.unwrap().events(), lead.events());
        }
    }
}

#[test]
fn clients_that_sync_at_once_share_one_session_and_leave_nothing_on_it() {
    let server = Server::new();
    let pooler = Pooler::start(&server, ONE_SESSION);
    let url = pooler.lead_url(&server);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let mut lead = Client::lead(&url, 5);
                for review in 0..5 {
                    lead.assign("Ann", [review]);
                    lead.try_sync().unwrap();
                }
                let rows = format!("{}.events WHERE stream = 'lead'", lead.schema());
                let ids = server.admin(&format!("SELECT event ->> 'id' FROM {rows}"));
                assert_eq!(lead.ids(), ids.lines().map(str::to_owned).collect());
            });
        }
    });
    let left = "SELECT name FROM pg_prepared_statements
        UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory'
        UNION ALL SELECT name FROM pg_settings
        WHERE source = 'session' AND name IN ('search_path', 'lock_timeout', 'jit')";
    assert_eq!(server.psql(&url, &[left]).unwrap(), "");
}

#[test]
fn an_invitation_that_was_replaced_or_revoked_stops_working_for_whoever_is_logged_in() {
    let server = Server::new();
    let pooler = Pooler::start(&server, "");
    let mut lead = Client::lead(&pooler.lead_url(&server), 1);
    let mut stranger = lead.hire("Ann", [0]);
    let url = lead.invitation("Ann").unwrap();
    let mut ann = Client::fetch(&url, "Ann", &Wanted::default()).unwrap();
    let assert_shut_out = |client: &mut Client| {
        client.label(0, 0, "claim");
        // The first failure may only be that of the session that was ended.
        client.try_sync().unwrap_err();
        let error = client.try_sync().unwrap_err();
        // Newer PgBouncers do not say whether they know a login.
        let is_told = error.to_string().contains("revoked");
        assert!(is_told || matches!(error, Error::Password { .. }), "{error}");
    };
    assert_shut_out(&mut stranger);
    let person = lead.project.setup().unwrap().person_named("Ann").unwrap().clone();
    lead.hub.revoke(&lead.project, &person).unwrap();
    assert_shut_out(&mut ann);
    assert_eq!(lead.sync().received.events, 0);
}

#[test]
fn a_wrong_password_and_a_pooler_that_lends_everyone_one_role_are_named() {
    let server = Server::new();
    let mut invited =
        url::Url::parse(&Client::lead(&server.lead_url(), 1).hire("Ann", [0]).url).unwrap();
    let login = format!("{:?} {:?}", invited.username(), invited.password().unwrap());
    let pooler = Pooler::knowing(&server, "", &login);
    let url = pooler.lead_url(&server);
    let wrong = hub(&url.replace("s3cret", "secret")).projects().unwrap_err();
    assert!(matches!(wrong, Error::Password { .. }), "{wrong}");

    invited.set_port(Some(pooler.port)).unwrap();
    invited.set_path("forced");
    assert_refused(Client::fetch(invited.as_str(), "Ann", &Wanted::default()), "as \"pooler\"");
}

#[test]
fn no_file_takes_another_projects_events() {
    let server = Server::new();
    let mut hotels = Client::lead(&server.lead_url(), 1);
    let essays = Client::unconnected(&server.lead_url(), "Essays", 2);
    hotels.sync();
    let before = hotels.events();
    assert_refused(hotels.project.receive(&Stream::Lead, essays.events()), "another project");

    for event in essays.events() {
        server.admin(&insert(&hotels, "lead", &json(&event)));
    }
    assert_refused(hotels.try_sync(), "holds another project's events");
    assert_refused(Client::fetch(&hotels.url, "Lena", &Wanted::default()), "DROP SCHEMA");
    assert_eq!(hotels.events(), before);
}
