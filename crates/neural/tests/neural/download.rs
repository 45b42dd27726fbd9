use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use clausa_neural::{DeviceChoice, Downloader, Encoder, Error, LIGHT_ENCODER, Result};

use crate::server::{COMMIT, Fault, Server, WEIGHTS};
use crate::tiny;

const NAME: &str = "someone/tiny";

fn download(downloader: &Downloader, name: &str) -> Result<PathBuf> {
    downloader.download(name, &mut |_, _| ControlFlow::Continue(()))
}

fn assert_whole(server: &Server, name: &str) {
    let encoder = Encoder::load(&server.downloader.find(name).unwrap(), DeviceChoice::Cpu).unwrap();
    assert_eq!(encoder.fingerprint(), tiny::encoder("bert", 0).fingerprint());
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
        (Fault::CutShort, "check the connection"),
        (Fault::Corrupt, "not the file that was expected"),
        (Fault::Stall, "timeout"),
        (Fault::Status(404), "needs model.safetensors"),
        (Fault::Status(401), "check the encoder's name"),
        (Fault::Status(503), "try again later"),
        (Fault::NotTheHub, "check HF_ENDPOINT"),
        (Fault::PathAsEtag, "check HF_ENDPOINT"),
    ] {
        let server = Server::start();
        server.fail(fault);
        let timeout = Duration::from_secs(if fault == Fault::Stall { 1 } else { 30 });
        let message = download(&Downloader { timeout, ..server.downloader.clone() }, NAME)
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{fault:?}: {message}");
        assert_no_weights(&server);
        server.fail(Fault::None);
        download(&server.downloader, NAME).unwrap();
        assert_whole(&server, NAME);
    }
}

#[test]
fn a_cancelled_download_leaves_nothing() {
    let server = Server::start();
    let cancelled = server.downloader.download(NAME, &mut |done, _| match done {
        0..10_000 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    assert!(matches!(cancelled, Err(Error::Cancelled)));
    assert_no_weights(&server);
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
        server.requests().iter().all(|line| line.starts_with("HEAD") || line.ends_with(WEIGHTS))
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
    assert!(!server.requests()[0].contains("/main/"), "the pinned revision is asked for first");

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
    assert_eq!(hub(&[("HF_ENDPOINT", "http://127.0.0.1:1")]).endpoint, "http://127.0.0.1:1");
}
