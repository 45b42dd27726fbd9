//! Lists the files of a folder, or of an unpacked zip, that may hold reviews.

use std::{
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::decode::first_bytes;
use crate::{
    Error,
    intake::{Intake, sources::Source, unread},
    limits,
    names::{extension, stem},
};

pub const NOT_REVIEWS: &str = "not a kind of file that holds reviews";

const EXTENSIONS: [&str; 15] = [
    "txt", "text", "csv", "tsv", "tab", "json", "jsonl", "ndjson", "xlsx", "xlsm", "xlsb", "xls",
    "ods", "ann", "md",
];

pub struct Entry {
    pub path: PathBuf,
    /// Its path inside the folder, with slashes.
    pub name: String,
    /// See [`Source::folders`].
    pub folders: Vec<String>,
}

impl Entry {
    pub fn source(&self) -> Source {
        // doccano calls its one file "all", whoever made it.
        let stem = Some(stem(&self.path)).filter(|stem| stem != "all");
        let (file, folders) = (self.name.clone(), self.folders.clone());
        Source { file, one_of_several: true, folders, stem, ..Source::default() }
    }
}

pub fn is_wanted(path: &Path) -> bool {
    // Label Studio's storages name a file by its number alone.
    let is_json = || first_bytes(path).is_ok_and(|start| start.starts_with(b"{"));
    EXTENSIONS.contains(&extension(path).as_str()) || path.extension().is_none() && is_json()
}

/// Why a folder's file is passed over.
pub fn why_not(path: &Path) -> &'static str {
    match extension(path).as_str() {
        "xmi" => unread::XMI,
        "conll" | "conllu" => unread::CONLL,
        "zip" => "a zip inside the input; unpack it to read it",
        _ => NOT_REVIEWS,
    }
}

/// What file managers, archivers and an open Excel leave behind.
pub fn is_hidden(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX"
}

pub fn is_about_the_folder(path: &Path) -> bool {
    matches!(stem(path).to_lowercase().as_str(), "readme" | "license" | "licence")
        || path.ends_with("CHANGES.md")
}

/// A link to a folder is not followed, as it may lead round in a circle.
pub fn list(folder: &Path, intake: &mut Intake) -> Result<Vec<Entry>, Error> {
    let (levels, most) = (limits::FOLDER_DEPTH, limits::FILES);
    let walk =
        WalkDir::new(folder).min_depth(1).sort_by_key(|entry| natural_order(entry.file_name()));
    let mut entries = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry.file_name())) {
        let entry = entry.map_err(|cause| Error::reading(folder)(cause.into()))?;
        let path = entry.path();
        let inside = path.strip_prefix(folder).unwrap_or(path);
        let mut folders = Vec::from_iter(inside.iter().map(|part| part.display().to_string()));
        let name = folders.join("/");
        folders.pop();
        if entry.file_type().is_dir() {
            if entry.depth() > levels {
                let cause = format!(
                    "folders are nested past the limit of {levels} levels; import one further in"
                );
                return Err(Error::limit(intake.in_file(&name), cause));
            }
        } else if path.is_file() && is_wanted(path) {
            entries.push(Entry { path: path.to_owned(), name, folders });
        } else if !matches!(extension(path).as_str(), "conf" | "cff") {
            intake.skip(why_not(path), &name);
        }
        if entries.len() > most {
            let cause = format!("it holds more than the limit of {most} files; import it in parts");
            return Err(Error::limit(intake.file(), cause));
        }
    }
    // Folders that hold every file, as in a zip of one folder, name no annotator.
    let shared = entries.iter().fold(usize::MAX, |most, Entry { folders, .. }| {
        folders.iter().zip(&entries[0].folders).take_while(|(a, b)| a == b).count().min(most)
    });
    entries.iter_mut().for_each(|entry| drop(entry.folders.drain(..shared)));
    Ok(entries)
}

/// Puts `2.txt` before `10.txt`.
fn natural_order(name: &OsStr) -> (Vec<(usize, String)>, OsString) {
    let characters: Vec<char> = name.to_string_lossy().chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[char]| {
        (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.iter().collect())
    };
    (runs.map(key).collect(), name.to_owned())
}
