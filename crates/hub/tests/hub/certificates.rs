//! Who the server is, against one with a private authority.

use clausa_hub::{Address, Error, Wanted};

use crate::assert_refused;
use crate::server::Server;
use crate::team::{Client, hub};

/// The name in the server's certificate. It is never looked up.
const HOST: &str = "db.clausa.test";

fn openssl(server: &Server, flags: &str) {
    let common = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -days 2";
    server.run("openssl", &common.split(' ').chain(flags.split(' ')).collect::<Vec<_>>());
}

/// `ca.crt` has signed its certificate, and `other.crt` has not.
pub fn with_tls() -> Server {
    let server = Server::new();
    for name in ["ca", "other"] {
        openssl(&server, &format!("-subj /CN={name} -keyout {name}.key -out {name}.crt"));
    }
    let leaf = "-CA ca.crt -CAkey ca.key -keyout data/server.key -out data/server.crt";
    let uses = format!("-addext subjectAltName=DNS:{HOST} -addext basicConstraints=CA:FALSE");
    openssl(&server, &format!("-subj /CN={HOST} {leaf} {uses}"));
    server.configure("ssl = on");
    server.stop("fast");
    server.start();
    server
}

/// The lead's URL under another machine's name, which `hostaddr` leads to loopback.
pub fn as_if_remote(server: &Server) -> String {
    format!("{}?hostaddr=127.0.0.1", server.lead_url().replace("127.0.0.1", HOST))
}

#[track_caller]
fn assert_insecure(url: &str) {
    let outcome = hub(url).projects();
    assert!(matches!(outcome, Err(Error::Insecure { .. })), "{url}: {outcome:?}");
}

/// Nothing here connects.
#[test]
fn certificates_are_checked_for_any_host_but_this_machine() {
    for (url, is_checked) in [
        ("postgres://a@db.example.org/x", true),
        ("postgres://a@192.0.2.1/x", true),
        ("postgres://a@[2001:db8::1]/x", true),
        ("postgres://a@localhost.example.org/x", true),
        ("postgres://a@localhost/x?host=db.example.org", true),
        ("postgres://a@localhost/x?hostaddr=192.0.2.1", true),
        ("postgres://a@localhost/x?sslmode=verify-full", true),
        ("postgres://a@localhost/x?sslmode=require&channel_binding=require", true),
        ("postgres://a@localhost/x?sslrootcert=system", true),
        ("postgres://a@db.example.org/x?sslmode=REQUIRE", true),
        ("postgres://a@db.example.org/x?sslmode=disable", false),
        ("postgres://a@db.example.org/x?sslmode=require&sslmode=no-verify", false),
        ("postgres://a@localhost/x", false),
        ("postgres://a@localhost/x?sslmode=require", false),
        ("postgresql://a@127.0.0.1:5433/x", false),
        ("postgres://a@[::1]/x", false),
        ("postgres://a@/x?host=/some/folder", false),
        ("postgres://a@%2Fsome%2Ffolder/x?sslrootcert=system", false),
    ] {
        let address: Address = url.parse().unwrap();
        let remembered: Address = address.to_string().parse().unwrap();
        assert_eq!((address.verifies_tls(), remembered), (is_checked, address), "{url}");
    }
}

#[test]
fn a_certificate_must_be_trusted_and_name_the_host_under_any_url_that_hosts_hand_out() {
    let server = with_tls();
    let trusting = |name: &str| format!("&sslrootcert={}", server.path(name).display());
    let modes = ["allow", "prefer", "require", "require&channel_binding=require", "verify-ca"];
    for mode in modes.map(|mode| format!("&sslmode={mode}")).into_iter().chain([String::new()]) {
        let url = as_if_remote(&server) + &mode;
        for authority in ["", "&sslrootcert=system", &trusting("other.crt")] {
            assert_insecure(&format!("{url}{authority}"));
        }
        assert_insecure(&(url.replace(HOST, "other.clausa.test") + &trusting("ca.crt")));
        hub(&(url + &trusting("ca.crt"))).projects().unwrap();
    }
    assert!(!server.log().contains("authentication failed"));
    let url = as_if_remote(&server);
    assert_refused(hub(&(url.clone() + &trusting("none.crt"))).projects(), "there is no file");
    assert_refused(hub(&(url.clone() + &trusting("ca.key"))).projects(), "gives no certificate");

    let mut unchecked = hub(&format!("{url}&sslmode=no-verify"));
    unchecked.projects().unwrap();
    server.wait_for("SELECT count(*) FROM pg_stat_ssl WHERE ssl", "1");

    // On this machine, only an authority that was given is checked.
    let local = format!("{}?sslmode=require", server.lead_url());
    hub(&local).projects().unwrap();
    hub(&(local.clone() + &trusting("ca.crt"))).projects().unwrap();
    assert_insecure(&(local + &trusting("other.crt")));
}

#[test]
fn a_server_with_no_tls_is_used_only_on_this_machine_or_on_request() {
    let server = Server::new();
    for mode in ["", "&sslmode=prefer", "&sslmode=no-verify"] {
        assert_insecure(&(as_if_remote(&server) + mode));
    }
    let mut lead = Client::lead(&(as_if_remote(&server) + "&sslmode=disable"), 1);
    lead.assign("Ann", [0]);
    assert!(lead.invitation("Ann").unwrap().ends_with("/team?sslmode=disable"));
    // Whoever puts in this machine's name then reaches it over a network.
    lead.hub = hub(&format!("{}?sslmode=disable", server.lead_url()));
    assert!(lead.invitation("Ann").unwrap().ends_with("/team"));
}

#[test]
fn an_invitation_carries_the_authority_and_nothing_else_of_its_file() {
    let server = with_tls();
    let read = |name: &str| std::fs::read_to_string(server.path(name)).unwrap();
    let bundle = [read("other.crt").repeat(70), read("ca.crt"), read("ca.key"), read("other.crt")];
    let file = server.path("bundle.pem");
    std::fs::write(&file, bundle.concat()).unwrap();
    let url = format!("{}&sslmode=require&sslrootcert={}", as_if_remote(&server), file.display());
    let mut lead = Client::lead(&url, 1);
    lead.assign("Ann", [0]);
    let invitation = lead.invitation("Ann").unwrap();
    lead.sync();
    std::fs::remove_file(file).unwrap();
    assert!(invitation.contains("?sslmode=verify-full&sslrootcert=-----BEGIN%20CERTIFICATE"));
    assert!(!invitation.contains("PRIVATE") && invitation.len() < 4000, "{invitation}");

    let invitation = invitation + "&hostaddr=127.0.0.1";
    let ann = Client::fetch(&invitation, "Ann", &Wanted::default()).unwrap();
    assert_eq!(ann.events(), lead.share(&ann));
    assert_insecure(&invitation.replace(HOST, "other.clausa.test"));
}
