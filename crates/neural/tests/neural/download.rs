use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use clausa_neural::{DeviceChoice, Downloader, Encoder, Error, LIGHT_ENCODER, Result};

use crate::server::{COMMIT, Fault, Request, Server, TOKEN, WEIGHTS};
use crate::tiny;

const NAME: &str = "someone/tiny";

fn download(downloader: &Downloader, name: &str) -> Result<PathBuf> {
    downloader.download(name, &mut |_, _| ControlFlow::Continue(()))
}

fn assert_whole(server: &Server, name: &str) {
    let encoder = Encoder::load(&server.downloader.find(name).unwrap(), DeviceChoice::Cpu).unwrap();
    assert_eq!(encoder.fingerprint(), tiny::encoder("bert", 0).fingerprint());
}

fn size_of(server: &Server, file: &str) -> usize {
    fs::read(server.files.join(file)).unwrap().len()
}

/// Where each request to the file store asked it to start.
fn starts(server: &Server) -> Vec<usize> {
    let to_the_store =
        server.requests().into_iter().filter(|sent| sent.path.starts_with("/store/"));
    to_the_store.map(|sent| sent.from.unwrap_or(0)).collect()
}

fn assert_no_weights(server: &Server) {
    assert_eq!(server.downloader.find(NAME), None);
    let blobs = fs::read_dir(server.downloader.cache.join("models--someone--tiny/blobs"));
    // The two small files, which are whole, have shorter names than a SHA-256 and no ending.
    assert!(blobs.into_iter().flatten().all(|blob| blob.unwrap().file_name().len() == 40));
}

#[test]
fn a_download_has_pythons_layout_and_reports_its_progress() {
    let (server, mut reports) = (Server::start(), Vec::new());
    assert_eq!(server.downloader.find(NAME), None);
    let folder = server.downloader.download(NAME, &mut |done, total| {
        reports.push((done, total));
        ControlFlow::Continue(())
    });
    let (folder, repository) =
        (folder.unwrap(), server.downloader.cache.join("models--someone--tiny"));
    assert_eq!(folder, repository.join("snapshots").join(COMMIT));
    assert_eq!(fs::read_to_string(repository.join("refs/main")).unwrap(), COMMIT);
    let size = fs::read_dir(&folder)
        .unwrap()
        .map(|f| fs::read(f.unwrap().path()).unwrap().len() as u64)
        .sum();
    assert!(reports.is_sorted() && reports.last() == Some(&(size, Some(size))));
    server.requests();
    assert_whole(&server, NAME);
    assert_eq!(server.downloader.find(folder.to_str().unwrap()), Some(folder));
    assert!(server.requests().is_empty());
}

#[test]
fn a_renamed_encoder_is_followed() {
    let server = Server::start();
    download(&server.downloader, "old-name").unwrap();
    assert_whole(&server, "old-name");
}

#[test]
fn a_failed_download_leaves_nothing_and_can_be_tried_again() {
    for (fault, cause) in [
        (Fault::Corrupt, "not the file that was expected"),
        (Fault::Status(404), "needs model.safetensors"),
        (Fault::Status(401), "check the encoder's name"),
        (Fault::Status(503), "try again later"),
        (Fault::Status(429), "try again later, or set HF_TOKEN"),
        (Fault::Limited("retry-after: 86400", Duration::MAX), "429 Too Many Requests"),
        (Fault::NotTheHub, "check HF_ENDPOINT"),
        (Fault::PathAsEtag, "check HF_ENDPOINT"),
    ] {
        let server = Server::start();
        server.fail(fault);
        let message = download(&server.downloader, NAME).unwrap_err().to_string();
        assert!(message.contains(cause), "{fault:?}: {message}");
        assert_no_weights(&server);
        server.fail(Fault::None);
        download(&server.downloader, NAME).unwrap();
        assert_whole(&server, NAME);
    }
}

#[test]
fn a_stalled_download_goes_on_from_where_it_stopped() {
    let server = Server::start();
    server.fail(Fault::Stall);
    let timeout = Duration::from_secs(2);
    download(&Downloader { timeout, ..server.downloader.clone() }, NAME).unwrap();
    assert_eq!(starts(&server).last(), Some(&(size_of(&server, WEIGHTS) / 2)));
    assert_whole(&server, NAME);
}

#[test]
fn a_connection_may_break_any_number_of_times_while_the_file_gets_further() {
    let server = Server::start();
    server.fail(Fault::Patchy);
    download(&server.downloader, NAME).unwrap();
    let tenth = size_of(&server, WEIGHTS).div_ceil(10);
    assert_eq!(starts(&server), (0..10).map(|count| count * tenth).collect::<Vec<_>>());
    assert_whole(&server, NAME);
}

#[test]
fn the_next_download_has_what_a_broken_one_fetched_unless_that_turns_out_wrong() {
    for next in [Fault::None, Fault::IgnoresRanges, Fault::Corrupt] {
        let server = Server::start();
        let half = size_of(&server, WEIGHTS) / 2;
        server.fail(Fault::CutShort);
        let message = download(&server.downloader, NAME).unwrap_err().to_string();
        assert!(message.contains("check the connection"), "{message}");
        assert_eq!(starts(&server), [0, half, half, half]);
        assert_eq!(server.downloader.find(NAME), None);
        server.fail(next);
        let outcome = download(&server.downloader, NAME);
        assert_eq!(starts(&server), [half]);
        if next == Fault::Corrupt {
            assert!(outcome.is_err());
            assert_no_weights(&server);
        } else {
            assert_whole(&server, NAME);
        }
    }
}

#[test]
fn a_cancelled_download_goes_on_even_from_its_last_byte() {
    for at_the_end in [false, true] {
        let server = Server::start();
        let small = (size_of(&server, "config.json") + size_of(&server, "tokenizer.json")) as u64;
        let mut fetched = 0;
        let cancelled = server.downloader.download(NAME, &mut |done, total| {
            fetched = done.saturating_sub(small) as usize;
            let stop = if at_the_end { Some(done) == total } else { fetched > 0 };
            if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert!(matches!(cancelled, Err(Error::Cancelled)));
        assert_eq!(server.downloader.find(NAME), None);
        download(&server.downloader, NAME).unwrap();
        assert_eq!(starts(&server), [0, fetched]);
        assert_whole(&server, NAME);
    }
}

#[test]
fn a_rate_limit_is_waited_out_for_as_long_as_the_server_asks() {
    for header in ["retry-after: 1", r#"ratelimit: "resolvers";r=0;t=1"#] {
        let server = Server::start();
        server.fail(Fault::Limited(header, Duration::from_secs(1)));
        download(&server.downloader, NAME).unwrap();
        let asked = |sent: &Request| sent.method == "HEAD" && sent.path.ends_with(WEIGHTS);
        assert_eq!(server.requests().into_iter().filter(asked).count(), 2, "{header}");
    }
}

#[test]
fn the_wait_can_be_cancelled() {
    let (server, mut reports) = (Server::start(), 0);
    server.fail(Fault::Limited("retry-after: 300", Duration::MAX));
    let cancelled = server.downloader.download(NAME, &mut |_, _| {
        reports += 1;
        if reports > 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(matches!(cancelled, Err(Error::Cancelled)));
}

#[test]
fn the_token_goes_to_the_endpoint_and_not_to_its_file_store() {
    let (server, name) = (Server::start(), "old-name/private");
    let with = |token: Option<&str>| {
        download(&Downloader { token: token.map(str::to_owned), ..server.downloader.clone() }, name)
    };
    for (token, advice) in [
        (None, "set HF_TOKEN"),
        (Some("hf_expired"), "HF_TOKEN is valid"),
        (Some("hf_two\nlines"), "copy it again"),
    ] {
        let message = with(token).unwrap_err().to_string();
        assert!(message.contains(advice) && !message.contains("hf_"), "{message}");
    }
    server.requests();
    server.fail(Fault::Patchy);
    with(Some(TOKEN)).unwrap();
    assert_whole(&server, name);
    let (store, hub): (Vec<_>, Vec<_>) =
        server.requests().into_iter().partition(|sent| sent.path.starts_with("/store/"));
    assert!(store.len() > 1 && store.iter().all(|sent| sent.authorisation.is_none()), "{store:?}");
    assert!(hub.iter().all(|sent| sent.authorisation.is_some()), "{hub:?}");
}

#[test]
fn only_what_is_damaged_is_fetched_again() {
    let server = Server::start();
    let weights = download(&server.downloader, NAME).unwrap().join(WEIGHTS);
    fs::write(&weights, vec![0; fs::read(&weights).unwrap().len()]).unwrap();
    server.requests();
    download(&server.downloader, NAME).unwrap();
    assert_whole(&server, NAME);
    assert!(
        server.requests().iter().all(|sent| sent.method == "HEAD" || sent.path.ends_with(WEIGHTS))
    );
}

#[test]
fn downloads_at_once_all_succeed() {
    let server = Server::start();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                download(&server.downloader, NAME).unwrap();
                assert_whole(&server, NAME);
            });
        }
    });
}

#[test]
fn other_files_under_the_default_encoders_name_are_refused() {
    let server = Server::start();
    let message = download(&server.downloader, LIGHT_ENCODER).unwrap_err().to_string();
    assert!(message.contains("not the file that was expected"), "{message}");
    assert!(
        !server.requests()[0].path.contains("/main/"),
        "the pinned revision is asked for first"
    );

    download(&server.downloader, NAME).unwrap();
    let default = server.downloader.cache.join("models--sentence-transformers--all-MiniLM-L6-v2");
    fs::remove_dir_all(&default).unwrap();
    fs::rename(server.downloader.cache.join("models--someone--tiny"), default).unwrap();
    assert_eq!(server.downloader.find(LIGHT_ENCODER), None);
}

#[test]
fn an_unsupported_architecture_is_refused_before_its_weights_are_fetched() {
    let server = Server::start();
    fs::write(server.files.join("config.json"), r#"{"model_type": "t5"}"#).unwrap();
    assert!(matches!(download(&server.downloader, NAME), Err(Error::UnsupportedEncoder(_))));
    assert_no_weights(&server);
}

#[test]
fn offline_and_bad_names_ask_nothing_of_the_server() {
    let server = Server::start();
    let offline = Downloader { offline: true, ..server.downloader.clone() };
    assert!(matches!(download(&offline, NAME), Err(Error::Offline(_))));
    for name in ["", "../up", "a/b/c", "/no/such/folder", "two words", "a?b", "a--b"] {
        assert!(matches!(download(&server.downloader, name), Err(Error::BadName(_))), "{name}");
        assert_eq!(server.downloader.find(name), None);
    }
    assert!(server.requests().is_empty());
    let folder = download(&server.downloader, NAME).unwrap();
    server.requests();
    assert_eq!(download(&offline, NAME).unwrap(), folder);
    assert!(server.requests().is_empty());
}

#[test]
fn a_cache_that_cannot_be_written_is_named() {
    let server = Server::start();
    fs::write(&server.downloader.cache, "a file, not a folder").unwrap();
    assert!(matches!(download(&server.downloader, NAME), Err(Error::Cache { .. })));
}

#[test]
fn the_variables_mean_what_they_do_to_python() {
    let hub = |set: &[(&str, &str)]| {
        Downloader::from_variables(|name| {
            Some(set.iter().find(|entry| entry.0 == name)?.1.to_owned())
        })
    };
    let home = dirs::home_dir().unwrap();
    let set = [("HF_HUB_CACHE", "/a"), ("HF_HOME", "~/b"), ("XDG_CACHE_HOME", "/c")];
    assert_eq!(hub(&set).cache, PathBuf::from("/a"));
    assert_eq!(hub(&set[1..]).cache, home.join("b/hub"));
    assert_eq!(hub(&set[2..]).cache, PathBuf::from("/c/huggingface/hub"));
    assert_eq!(hub(&[("HF_HOME", "")]).cache, home.join(".cache/huggingface/hub"));
    assert!(hub(&[("HF_HUB_OFFLINE", "True")]).offline && !hub(&[("HF_HUB_OFFLINE", "0")]).offline);
    assert_eq!(hub(&[("HF_TOKEN", "hf_a\r\n")]).token.as_deref(), Some("hf_a"));
    assert_eq!(hub(&[("HF_TOKEN", " ")]).token, None);
    assert_eq!(hub(&[("HF_ENDPOINT", "http://127.0.0.1:1")]).endpoint, "http://127.0.0.1:1");
}
