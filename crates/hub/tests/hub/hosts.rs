//! What hosted databases are documented to do, imitated on a server of our own.

use std::io::{Read, Write, copy};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use clausa_hub::Wanted;

use crate::assert_refused;
use crate::certificates::{as_if_remote, with_tls};
use crate::server::Server;
use crate::team::{Client, hub};

/// Lets in only `ROLE.tenant` with `options=endpoint=ours`, and passes on the role alone.
fn proxy_for_tenants(server: &Server) -> u16 {
    let (listener, port) = (TcpListener::bind("127.0.0.1:0").unwrap(), server.port);
    let own_port = listener.local_addr().unwrap().port();
    let serve = move |client: TcpStream| {
        let message = || {
            let mut length = [0; 4];
            (&client).read_exact(&mut length).unwrap();
            let mut body = vec![0; u32::from_be_bytes(length) as usize - 4];
            (&client).read_exact(&mut body).unwrap();
            body
        };
        // It asks for TLS first.
        message();
        (&client).write_all(b"N").unwrap();
        let startup = String::from_utf8(message()).unwrap();
        let routing = [".tenant", "options\0endpoint=ours\0"];
        if !routing.iter().all(|part| startup.contains(part)) {
            return;
        }
        let startup = routing.iter().fold(startup, |rest, part| rest.replace(part, ""));
        let hub = TcpStream::connect(("127.0.0.1", port)).unwrap();
        (&hub).write_all(&(startup.len() as u32 + 4).to_be_bytes()).unwrap();
        (&hub).write_all(startup.as_bytes()).unwrap();
        thread::scope(|scope| {
            for (mut from, mut to) in [(&client, &hub), (&hub, &client)] {
                scope.spawn(move || {
                    copy(&mut from, &mut to).ok();
                    to.shutdown(Shutdown::Both).ok();
                });
            }
        });
    };
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            thread::spawn(move || serve(client));
        }
    });
    own_port
}

#[test]
fn an_invitation_keeps_what_a_hosts_proxy_finds_the_database_by() {
    let server = Server::new();
    let port = format!(":{}/", proxy_for_tenants(&server));
    let url = server.lead_url().replace(&format!(":{}/", server.port), &port);
    let url = format!("{}?options=endpoint%3Dours", url.replace("//lead:", "//lead.tenant:"));
    hub(&url.replace(".tenant", "")).projects().unwrap_err();
    let mut lead = Client::lead(&url, 1);
    let ann = lead.hire("Ann", [0]);
    assert_eq!(ann.events(), lead.share(&ann));
}

#[test]
fn no_grant_is_made_to_current_user() {
    let server = Server::new();
    let mut lead = Client::lead(&server.lead_url(), 1);
    lead.hire("Ann", [0]);
    lead.invitation("Ann").unwrap();
    let person = lead.project.setup().unwrap().person_named("Ann").unwrap().clone();
    lead.hub.revoke(&lead.project, &person).unwrap();
    let log = server.log().to_lowercase();
    assert!(log.contains("\" to \"lead\""));
    assert!(!log.contains("to current_user") && !log.contains("from current_user"));
}

#[test]
fn a_server_that_refuses_hashed_passwords_gets_plain_text_only_over_verified_tls() {
    let server = with_tls();
    let url = format!("{}&sslrootcert={}", as_if_remote(&server), server.path("ca.crt").display());
    let mut lead = Client::lead(&url, 1);
    lead.assign("Ann", [0]);
    // Neon refuses as the transaction commits.
    server.admin(&format!(
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
             RAISE 'Received HTTP code 400 from control plane: Neon only supports being given plaintext passwords'
             USING ERRCODE = 'XX000';
         END $$;
         CREATE CONSTRAINT TRIGGER neon AFTER INSERT OR UPDATE ON {}.members INITIALLY DEFERRED
         FOR EACH ROW WHEN (current_query() LIKE '%SCRAM-SHA-256$%') EXECUTE FUNCTION refuse()",
        lead.schema()
    ));
    let logins = "SELECT count(*) FROM pg_roles WHERE rolname LIKE 'clausa%'";
    for mode in ["no-verify", "disable"] {
        lead.hub = hub(&format!("{url}&sslmode={mode}"));
        assert_refused(lead.invitation("Ann"), "only as plain text");
        assert_eq!(server.admin(logins), "0");
    }
    lead.hub = hub(&url);
    let invitation = format!("{}&hostaddr=127.0.0.1", lead.invitation("Ann").unwrap());
    lead.sync();
    let ann = Client::fetch(&invitation, "Ann", &Wanted::default()).unwrap();
    assert_eq!((ann.events(), server.admin(logins)), (lead.share(&ann), "1".into()));
}
