//! The hub's HTTP interface.

use std::io::{Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;
use ureq::Agent;
use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};

use super::{Downloader, FILES, cache};
use crate::{Error, Result};

pub(super) struct Client<'a> {
    agent: Agent,
    endpoint: &'a str,
    name: &'a str,
}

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
    pub fn new(downloader: &'a Downloader, name: &'a str) -> Self {
        let timeout = Some(downloader.timeout);
        let config = Agent::config_builder()
            // The system's certificates, which a company's proxy may be among.
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("clausa/", env!("CARGO_PKG_VERSION")))
            // Compression would change the sizes and etags.
            .accept_encoding("identity")
            .http_status_as_error(false)
            .timeout_resolve(timeout)
            .timeout_connect(timeout)
            .timeout_per_write(timeout)
            .timeout_per_read(timeout);
        Self {
            agent: config.build().new_agent(),
            endpoint: downloader.endpoint.trim_end_matches('/'),
            name,
        }
    }

    /// The commit and its files: at `revision` if the server has it, as a mirror may not, else at
    /// the main branch.
    pub fn list(&self, revision: Option<&str>) -> Result<(String, Vec<Remote>)> {
        match revision.map(|revision| self.list_at(revision)) {
            Some(Ok(Ok(listing))) => Ok(listing),
            Some(Err(unreachable)) => Err(unreachable),
            Some(Ok(Err(_))) | None => self.list_at("main")?,
        }
    }

    /// The inner error is a refusal, the outer one a server that did not answer.
    fn list_at(&self, revision: &str) -> Result<Result<(String, Vec<Remote>)>> {
        let mut remotes: Vec<Remote> = Vec::new();
        for file in FILES {
            let url = format!("{}/{}/resolve/{revision}/{file}", self.endpoint, self.name);
            let response = self.head(&url)?;
            if response.status().as_u16() >= 400 {
                return Ok(Err(refusal(&url, file, response.status())));
            }
            remotes.push(describe(file, url, &response)?);
        }
        let commit = remotes[0].commit.clone();
        if let Some(moved) = remotes.iter().find(|remote| remote.commit != commit) {
            return Err(moved.failure("the encoder changed on the hub just now; try again"));
        }
        Ok(Ok((commit, remotes)))
    }

    /// Follows redirects within the hub, as for a model that was renamed, but not those to its
    /// file store: only the hub knows the commit and checksum.
    fn head(&self, url: &str) -> Result<Response<ureq::Body>> {
        let origin: Vec<&str> = self.endpoint.splitn(4, '/').take(3).collect();
        let mut next = url.to_owned();
        for _ in 0..5 {
            let request = self.agent.head(&next).config().max_redirects(0).build();
            let response = request.call().map_err(|cause| unreachable(url, cause))?;
            match header(&response, "location") {
                Some(path)
                    if path.starts_with('/') && header(&response, "x-linked-size").is_none() =>
                {
                    next = origin.join("/") + path;
                }
                _ => return Ok(response),
            }
        }
        Err(failure(url, "the server redirects without end; check HF_ENDPOINT"))
    }

    pub fn fetch(
        &self,
        remote: &Remote,
        part: &mut NamedTempFile,
        report: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<()> {
        let url = &remote.url;
        let response = self.agent.get(url).call().map_err(|cause| unreachable(url, cause))?;
        if !response.status().is_success() {
            return Err(refusal(url, remote.file, response.status()));
        }
        // One byte too many is enough to fail the check, so an endless reply can't fill the disk.
        let limit = remote.size.map_or(u64::MAX, |size| size.saturating_add(1));
        let mut body = response.into_body().into_reader().take(limit);
        let (mut buffer, mut done) = (vec![0; 1 << 17], 0);
        loop {
            let count = body.read(&mut buffer).map_err(|cause| unreachable(url, cause))?;
            if count == 0 {
                return Ok(());
            }
            part.write_all(&buffer[..count]).map_err(cache::unwritable(part.path()))?;
            done += count as u64;
            report(done)?;
        }
    }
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

fn refusal(url: &str, file: &str, status: StatusCode) -> Error {
    let advice = match status.as_u16() {
        404 if file != FILES[0] => {
            &format!("Clausa needs {file}, so choose an encoder that is published with it")
        }
        401 | 403 | 404 => {
            "check the encoder's name, or if it is private, download it yourself and give its folder"
        }
        _ => "try again later",
    };
    failure(url, &format!("the server answered {status}; {advice}"))
}

fn unreachable(url: &str, cause: impl std::fmt::Display) -> Error {
    let advice = "check the connection and try again, or give a folder that holds the encoder";
    failure(url, &format!("{cause}; {advice}"))
}

fn failure(url: &str, cause: &str) -> Error {
    Error::Download { url: url.to_owned(), cause: cause.to_owned() }
}
