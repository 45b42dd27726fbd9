//! A loopback server that answers as the Hugging Face hub does, and can be made to fail.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use clausa_neural::Downloader;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

pub const COMMIT: &str = "00112233445566778899aabbccddeeff00112233";
pub const WEIGHTS: &str = "model.safetensors";

/// What goes wrong with the weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    None,
    CutShort,
    Corrupt,
    Stall,
    Status(u16),
    NotTheHub,
    PathAsEtag,
}

pub struct Server {
    /// Points at this server, and at an empty cache.
    pub downloader: Downloader,
    /// What it serves, under any name.
    pub files: PathBuf,
    state: Arc<Mutex<(Fault, Vec<String>)>>,
    _folder: TempDir,
}

impl Server {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let files = folder.path().to_owned();
        crate::tiny::write(&files, "bert", 0);
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let timeout = Duration::from_secs(30);
        let downloader =
            Downloader { cache: files.join("cache"), endpoint, offline: false, timeout };
        let state = Arc::new(Mutex::new((Fault::None, Vec::new())));
        let shared = (state.clone(), files.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (state, files) = shared.clone();
                std::thread::spawn(move || answer(stream, &state, &files));
            }
        });
        Self { downloader, files, state, _folder: folder }
    }

    pub fn fail(&self, fault: Fault) {
        self.state.lock().unwrap().0 = fault;
    }

    /// The request lines since the last call.
    pub fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().1)
    }
}

fn answer(
    mut stream: TcpStream,
    state: &Mutex<(Fault, Vec<String>)>,
    files: &Path,
) -> std::io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let words: Vec<_> = lines[0].split(' ').collect();
    let (method, path) = (words[0], words[1]);
    let file = path.rsplit('/').next().unwrap();
    let fault = {
        let mut state = state.lock().unwrap();
        state.1.push(format!("{method} {path}"));
        if file == WEIGHTS { state.0 } else { Fault::None }
    };
    let mut body = std::fs::read(files.join(file))?;
    let (sum, size) = (format!("{:x}", Sha256::digest(&body)), body.len());
    let etag = if fault == Fault::PathAsEtag { "../elsewhere" } else { &sum };
    let (status, headers) = match fault {
        Fault::Status(status) => (status, String::new()),
        Fault::NotTheHub => (200, String::new()),
        _ if path.starts_with("/store/") => (200, String::new()),
        _ if path.starts_with("/old-name/") => {
            (307, format!("location: {}\r\n", path.replace("/old-name/", "/new/name/")))
        }
        // A mirror that has only the main branch.
        _ if !path.contains("/resolve/main/") => (404, String::new()),
        _ if file == WEIGHTS => {
            let store = format!("location: http://{}/store/{file}\r\n", stream.local_addr()?);
            let linked = format!("x-linked-etag: \"{etag}\"\r\nx-linked-size: {size}\r\n");
            (302, format!("{store}{linked}x-repo-commit: {COMMIT}\r\n"))
        }
        _ => (200, format!("etag: W/\"{}\"\r\nx-repo-commit: {COMMIT}\r\n", &sum[..40])),
    };
    let length = if status == 200 { size } else { 0 };
    write!(
        stream,
        "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n"
    )?;
    if method == "HEAD" || status != 200 {
        return Ok(());
    }
    match fault {
        Fault::CutShort | Fault::Stall => body.truncate(size / 2),
        Fault::Corrupt => body[size / 2] ^= 1,
        _ => {}
    }
    stream.write_all(&body)?;
    if fault == Fault::Stall {
        stream.read_to_end(&mut Vec::new())?;
    }
    Ok(())
}
