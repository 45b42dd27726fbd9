//! The hub's HTTP interface.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;
use ureq::config::RedirectAuthHeaders;
use ureq::http::{HeaderValue, Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder};

use super::{Downloader, FILES, cache, waiting};
use crate::{Error, Result};

pub(super) struct Client<'a> {
    agent: Agent,
    endpoint: &'a str,
    name: &'a str,
    authorisation: Option<HeaderValue>,
    pause: Duration,
}

/// Fails once the download is cancelled.
type GoOn<'a> = &'a mut dyn FnMut() -> Result<()>;
/// The inner error is a refusal, and the outer one a server that did not answer.
type Answer<T> = Result<Result<T>>;

/// A file on the hub.
pub(super) struct Remote {
    pub file: &'static str,
    pub etag: String,
    pub size: Option<u64>,
    pub sha256: Option<String>,
    url: String,
    commit: String,
}

impl Remote {
    /// Whether `path` holds this file.
    pub fn is(&self, path: &Path) -> bool {
        let sized = |size| self.size.is_none_or(|expected| expected == size);
        path.metadata().is_ok_and(|metadata| sized(metadata.len()))
            && match &self.sha256 {
                Some(expected) => cache::sha256(path).as_ref() == Some(expected),
                // The hub gives a SHA-256 only for large files. The others must at least parse.
                None => std::fs::read(path).is_ok_and(|bytes| {
                    serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_ok()
                        || safetensors::SafeTensors::deserialize(&bytes).is_ok()
                }),
            }
    }

    pub fn failure(&self, cause: &str) -> Error {
        failure(&self.url, cause)
    }
}

impl<'a> Client<'a> {
    pub fn new(downloader: &'a Downloader, name: &'a str) -> Result<Self> {
        let endpoint = downloader.endpoint.trim_end_matches('/');
        let bearer = |token| HeaderValue::try_from(format!("Bearer {token}"));
        let authorisation = downloader.token.as_ref().map(bearer).transpose().map_err(|_| {
            failure(endpoint, "HF_TOKEN has a character that no token has; copy it again")
        })?;
        let timeout = Some(downloader.timeout);
        let config = Agent::config_builder()
            // The system's certificates, which a company's proxy may be among.
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("clausa/", env!("CARGO_PKG_VERSION")))
            // Compression would change the sizes and etags.
            .accept_encoding("identity")
            .redirect_auth_headers(RedirectAuthHeaders::Never)
            .http_status_as_error(false)
            .timeout_resolve(timeout)
            .timeout_connect(timeout)
            .timeout_per_write(timeout)
            .timeout_per_read(timeout);
        let agent = config.build().new_agent();
        Ok(Self { agent, endpoint, name, authorisation, pause: downloader.pause })
    }

    /// The commit and its files: at `revision` if the server has it, as a mirror may not, else at
    /// the main branch.
    pub fn list(&self, revision: Option<&str>, go_on: GoOn) -> Result<(String, Vec<Remote>)> {
        match revision.map(|revision| self.list_at(revision, go_on)) {
            Some(Ok(Ok(listing))) => Ok(listing),
            Some(Err(unreachable)) => Err(unreachable),
            Some(Ok(Err(_))) | None => self.list_at("main", go_on)?,
        }
    }

    fn list_at(&self, revision: &str, go_on: GoOn) -> Answer<(String, Vec<Remote>)> {
        let mut remotes: Vec<Remote> = Vec::new();
        for file in FILES {
            let url = format!("{}/{}/resolve/{revision}/{file}", self.endpoint, self.name);
            let (response, found_at) = self.head(&url, go_on)?;
            match response.status() {
                // That is no verdict on the revision.
                status @ StatusCode::TOO_MANY_REQUESTS => {
                    return Err(self.refusal(&url, file, status));
                }
                status if status.as_u16() >= 400 => {
                    return Ok(Err(self.refusal(&url, file, status)));
                }
                _ => remotes.push(describe(file, found_at, &response)?),
            }
        }
        let commit = remotes[0].commit.clone();
        if let Some(moved) = remotes.iter().find(|remote| remote.commit != commit) {
            return Err(moved.failure("the encoder changed on the hub just now; try again"));
        }
        Ok(Ok((commit, remotes)))
    }

    /// Follows redirects within the hub, as for a model that was renamed, but not those to its
    /// file store: only the hub knows the commit and checksum. It also gives the last address
    /// within the hub, to fetch from, since ureq drops the token at every redirect.
    fn head(&self, url: &str, go_on: GoOn) -> Result<(Response<Body>, String)> {
        let origin: Vec<&str> = self.endpoint.splitn(4, '/').take(3).collect();
        let mut next = url.to_owned();
        for _ in 0..5 {
            let request = || self.agent.head(&next).config().max_redirects(0).build();
            let response = self.send(url, request, go_on)?;
            let within = header(&response, "location")
                .filter(|path| path.starts_with('/') && !path.starts_with("//"));
            if let Some(path) = within {
                next = origin.join("/") + path;
            }
            if within.is_none() || header(&response, "x-linked-size").is_some() {
                return Ok((response, next));
            }
        }
        Err(failure(url, "the server redirects without end; check HF_ENDPOINT"))
    }

    /// Sends a request to the endpoint, and again while the server says that it is busy.
    fn send(
        &self,
        url: &str,
        request: impl Fn() -> RequestBuilder<WithoutBody>,
        go_on: GoOn,
    ) -> Result<Response<Body>> {
        let mut pauses = waiting::pauses(self.pause);
        loop {
            let request = match &self.authorisation {
                Some(value) => request().header("authorization", value),
                None => request(),
            };
            let response = request.call().map_err(|cause| unreachable(url, cause))?;
            match pauses.next().and_then(|pause| waiting::after(&response, pause)) {
                Some(wait) => waiting::sleep(wait, go_on)?,
                None => return Ok(response),
            }
        }
    }

    /// Adds to `part` what it lacks. A connection that breaks is made again, for as long as the
    /// file gets further. `report` gets the length of `part`.
    pub fn fetch(
        &self,
        remote: &Remote,
        part: &mut NamedTempFile,
        report: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<()> {
        let (mut pauses, mut furthest) = (waiting::pauses(self.pause), 0);
        loop {
            let error = match self.fetch_rest(remote, part, report) {
                Err(error @ Error::Download { .. }) => error,
                outcome => return outcome?,
            };
            let done = length(part)?;
            if done > furthest {
                (pauses, furthest) = (waiting::pauses(self.pause), done);
            }
            waiting::sleep(pauses.next().ok_or(error)?, &mut || report(done))?;
        }
    }

    fn fetch_rest(
        &self,
        remote: &Remote,
        part: &mut NamedTempFile,
        report: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Answer<()> {
        let (url, mut done) = (&remote.url, length(part)?);
        let request = || match done {
            0 => self.agent.get(url),
            _ => self.agent.get(url).header("range", format!("bytes={done}-")),
        };
        let response = self.send(url, request, &mut || report(done))?;
        match response.status() {
            StatusCode::PARTIAL_CONTENT => {}
            // Nothing follows, so the part is whole, or it is wrong and will fail the check.
            StatusCode::RANGE_NOT_SATISFIABLE => return Ok(Ok(())),
            // A server may ignore the range.
            status if status.is_success() => {
                let emptied = part.as_file().set_len(0).and_then(|()| part.rewind());
                emptied.map_err(cache::unwritable(part.path()))?;
                done = 0;
            }
            status => return Ok(Err(self.refusal(url, remote.file, status))),
        }
        // One byte too many is enough to fail the check, so an endless reply can't fill the disk.
        let limit = remote.size.map_or(u64::MAX, |size| size.saturating_add(1));
        let mut body = response.into_body().into_reader().take(limit.saturating_sub(done));
        let mut buffer = vec![0; 1 << 17];
        loop {
            let count = body.read(&mut buffer).map_err(|cause| unreachable(url, cause))?;
            if count == 0 {
                return Ok(Ok(()));
            }
            part.write_all(&buffer[..count]).map_err(cache::unwritable(part.path()))?;
            done += count as u64;
            report(done)?;
        }
    }

    fn refusal(&self, url: &str, file: &str, status: StatusCode) -> Error {
        let advice = match (status.as_u16(), &self.authorisation) {
            (404, _) if file != FILES[0] => {
                &format!("Clausa needs {file}, so choose an encoder that is published with it")
            }
            (401 | 403 | 404, None) => {
                "check the encoder's name, and if it is private, set HF_TOKEN to an access token"
            }
            (401 | 403 | 404, Some(_)) => {
                "check the encoder's name, and that the token in HF_TOKEN is valid and may read it"
            }
            (429, None) => "try again later, or set HF_TOKEN to an access token",
            _ => "try again later",
        };
        failure(url, &format!("the server answered {status}; {advice}"))
    }
}

fn length(part: &mut NamedTempFile) -> Result<u64> {
    part.stream_position().map_err(cache::unwritable(part.path()))
}

fn describe<B>(file: &'static str, url: String, response: &Response<B>) -> Result<Remote> {
    let header = |name| header(response, name);
    let etag = header("x-linked-etag").or(header("etag"));
    let etag = etag.map(|etag| etag.trim_start_matches("W/").trim_matches('"').to_lowercase());
    let (Some(etag), Some(commit)) = (
        etag.filter(|etag| cache::is_hash(etag)),
        header("x-repo-commit").filter(|commit| cache::is_hash(commit)),
    ) else {
        let cause = "the server does not answer as the Hugging Face hub does; check HF_ENDPOINT and any proxy";
        return Err(failure(&url, cause));
    };
    let own_size = header("content-length").filter(|_| response.status().is_success());
    let size = header("x-linked-size").or(own_size).and_then(|size| size.parse().ok());
    let sha256 = (etag.len() == 64).then(|| etag.clone());
    Ok(Remote { file, etag, size, sha256, url, commit: commit.to_owned() })
}

fn header<'a, B>(response: &'a Response<B>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn unreachable(url: &str, cause: impl std::fmt::Display) -> Error {
    let advice = "check the connection and try again, or give a folder that holds the encoder";
    failure(url, &format!("{cause}; {advice}"))
}

fn failure(url: &str, cause: &str) -> Error {
    Error::Download { url: url.to_owned(), cause: cause.to_owned() }
}
