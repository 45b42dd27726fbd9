//! URLs and passwords.

use std::sync::{Arc, Mutex};

use clausa_hub::{Address, Error, Hub, Keychain};

use crate::server::{LEAD_PASSWORD, Server};
use crate::team::Client;

#[test]
fn a_password_is_never_shown_however_it_was_written() {
    for url in [
        "postgres://a:hunter2@h/x",
        "postgres://a:hunter2@/x?host=/tmp",
        "postgres://a@h/x?password=hunter2",
        "postgres://a@h/x?sslpassword=hunter2",
        "postgres://a:p@hunter2@h/x",
        "postgres://a:12/hunter2@h/x",
        "postgres://a:12?hunter2@h/x",
        "postgres://a:12#hunter2@h/x",
        "postgres://a:hunter2/@h/x",
        "postgres://a:hunter2@h:port/x",
        "postgres://a:hunter2@h/x?sslmode=maybe",
        "mysql://a:hunter2@h/x",
        "host=h password=hunter2",
    ] {
        let shown = match url.parse::<Address>() {
            Ok(address) => format!("{address} {address:?}"),
            Err(error) => format!("{error} {error:?}"),
        };
        assert!(!shown.contains("hunter2"), "{url}: {shown}");
    }
}

#[derive(Default)]
struct Pocket(Mutex<Option<String>>);

impl Keychain for Pocket {
    fn recall(&self, _: &Address) -> Option<String> {
        self.0.lock().unwrap().clone()
    }

    fn keep(&self, _: &Address, password: &str) -> bool {
        *self.0.lock().unwrap() = Some(password.into());
        true
    }
}

#[test]
fn the_keychain_gets_only_a_password_that_worked() {
    let (server, pocket) = (Server::new(), Arc::new(Pocket::default()));
    server.admin("ALTER ROLE lead PASSWORD 'a+b &c=/@é'");
    let log_in = |credentials: &str| {
        Hub::new(server.url(credentials).parse().unwrap(), pocket.clone()).projects()
    };
    for credentials in ["lead", "lead:hunter2"] {
        let error = log_in(credentials).unwrap_err();
        assert!(matches!(error, Error::Password { .. }) && !error.to_string().contains("hunter2"));
    }
    assert_eq!(*pocket.0.lock().unwrap(), None);
    log_in("lead:a+b%20&c=%2F%40%C3%A9").unwrap();
    log_in("lead").unwrap();
}

#[test]
fn no_password_reaches_a_file_or_the_servers_log() {
    let server = Server::new();
    let mut lead = Client::lead(&server.lead_url(), 1);
    let ann = lead.hire("Ann", [0]);
    let invited = url::Url::parse(&ann.url).unwrap().password().unwrap().to_owned();
    let packet = lead.path("packet.clausa");
    lead.project.write_packet(&packet, &ann.actor.person).unwrap();
    let files = [lead.project.path(), ann.project.path(), &packet];
    let files =
        files.map(|path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned());
    assert!(server.log().contains("CREATE ROLE \"clausa_ann_"));
    for text in files.into_iter().chain([server.log()]) {
        assert!(!text.contains(LEAD_PASSWORD) && !text.contains(&invited));
    }
}
