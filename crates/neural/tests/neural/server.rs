//! A loopback server that answers as the Hugging Face hub does, and can be made to fail.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use clausa_neural::Downloader;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

pub const COMMIT: &str = "00112233445566778899aabbccddeeff00112233";
pub const WEIGHTS: &str = "model.safetensors";
pub const TOKEN: &str = "hf_made_up";

/// What goes wrong with the weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    None,
    /// No reply gets beyond the middle of the file.
    CutShort,
    /// Each reply brings a tenth of the file.
    Patchy,
    Corrupt,
    /// A reply that starts from the first byte stops in the middle.
    Stall,
    IgnoresRanges,
    /// Answers 429 with this header until the time has passed since it first did.
    Limited(&'static str, Duration),
    Status(u16),
    NotTheHub,
    PathAsEtag,
}

pub struct Server {
    /// Points at this server, and at an empty cache.
    pub downloader: Downloader,
    /// What it serves, under any name.
    pub files: PathBuf,
    state: Arc<Mutex<State>>,
    _folder: TempDir,
}

struct State {
    fault: Fault,
    limited_since: Option<Instant>,
    requests: Vec<Request>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// The file store's begin with `/store/`, and go to another port.
    pub path: String,
    pub from: Option<usize>,
    pub authorisation: Option<String>,
}

impl Server {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let files = folder.path().to_owned();
        crate::tiny::write(&files, "bert", 0);
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [hub, store] = listeners.each_ref().map(|listener| listener.local_addr().unwrap());
        let downloader = Downloader {
            cache: files.join("cache"),
            endpoint: format!("http://{hub}"),
            token: None,
            offline: false,
            timeout: Duration::from_secs(30),
            pause: Duration::ZERO,
        };
        let state = State { fault: Fault::None, limited_since: None, requests: Vec::new() };
        let state = Arc::new(Mutex::new(state));
        for listener in listeners {
            let shared = (state.clone(), files.clone());
            std::thread::spawn(move || {
                for stream in listener.incoming().flatten() {
                    let (state, files) = shared.clone();
                    std::thread::spawn(move || answer(stream, &state, &files, store));
                }
            });
        }
        Self { downloader, files, state, _folder: folder }
    }

    pub fn fail(&self, fault: Fault) {
        self.state.lock().unwrap().fault = fault;
    }

    /// Those since the last call.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

impl Request {
    fn read(stream: &TcpStream) -> Self {
        let lines = BufReader::new(stream).lines().map_while(Result::ok);
        let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let words: Vec<_> = lines[0].split(' ').collect();
        let after = |start| lines.iter().find_map(|line| line.strip_prefix(start));
        Self {
            method: words[0].to_owned(),
            path: words[1].to_owned(),
            from: after("range: bytes=").map(|range| range.trim_end_matches('-').parse().unwrap()),
            authorisation: after("authorization: ").map(str::to_owned),
        }
    }
}

impl State {
    fn fault_now(&mut self) -> Fault {
        match self.fault {
            Fault::Limited(_, time)
                if self.limited_since.get_or_insert_with(Instant::now).elapsed() >= time =>
            {
                Fault::None
            }
            fault => fault,
        }
    }
}

fn answer(
    mut stream: TcpStream,
    state: &Mutex<State>,
    files: &Path,
    store: SocketAddr,
) -> std::io::Result<()> {
    let request = Request::read(&stream);
    let path = &request.path;
    let file = path.rsplit('/').next().unwrap();
    let fault = {
        let mut state = state.lock().unwrap();
        state.requests.push(request.clone());
        if file == WEIGHTS { state.fault_now() } else { Fault::None }
    };
    let mut body = std::fs::read(files.join(file))?;
    let (sum, size) = (format!("{:x}", Sha256::digest(&body)), body.len());
    let etag = if fault == Fault::PathAsEtag { "../elsewhere" } else { &sum };
    let from = request.from.filter(|_| fault != Fault::IgnoresRanges).unwrap_or(0);
    let (status, headers) = match fault {
        Fault::Status(status) => (status, String::new()),
        Fault::Limited(header, _) => (429, format!("{header}\r\n")),
        Fault::NotTheHub => (200, String::new()),
        _ if path.starts_with("/store/") => match from {
            0 => (200, String::new()),
            _ if from >= size => (416, String::new()),
            _ => (206, format!("content-range: bytes {from}-{}/{size}\r\n", size - 1)),
        },
        _ if path.contains("/private/")
            && request.authorisation != Some(format!("Bearer {TOKEN}")) =>
        {
            (401, String::new())
        }
        _ if path.starts_with("/old-name/") => {
            (307, format!("location: {}\r\n", path.replace("/old-name/", "/new-name/")))
        }
        // A mirror that has only the main branch.
        _ if !path.contains("/resolve/main/") => (404, String::new()),
        _ if file == WEIGHTS => {
            let store = format!("location: http://{store}/store/{file}\r\n");
            let linked = format!("x-linked-etag: \"{etag}\"\r\nx-linked-size: {size}\r\n");
            (302, format!("{store}{linked}x-repo-commit: {COMMIT}\r\n"))
        }
        _ => (200, format!("etag: W/\"{}\"\r\nx-repo-commit: {COMMIT}\r\n", &sum[..40])),
    };
    let length = if status < 300 { size - from } else { 0 };
    write!(
        stream,
        "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n"
    )?;
    if request.method == "HEAD" || length == 0 {
        return Ok(());
    }
    let stalls = fault == Fault::Stall && from == 0;
    match fault {
        _ if stalls || fault == Fault::CutShort => body.truncate(size / 2),
        Fault::Patchy => body.truncate(from + size.div_ceil(10)),
        Fault::Corrupt => body[size / 2] ^= 1,
        _ => {}
    }
    stream.write_all(&body[from..])?;
    if stalls {
        stream.read_to_end(&mut Vec::new())?;
    }
    Ok(())
}
