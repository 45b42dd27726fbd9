//! A folder, or an unpacked zip: lists its files and hands each to its reader.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
};

use super::{decode::first_bytes, extension, intake::Intake, sources::Source, stem, unread};
use crate::{Error, Format, limits, tools};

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

pub fn read(folder: &Path, intake: &mut Intake) -> Result<(), Error> {
    let mut entries = Vec::new();
    list(folder, "", 0, &mut entries, intake)?;
    // As in a zip of one folder.
    let shared = entries.iter().fold(usize::MAX, |most, Entry { folders, .. }| {
        folders.iter().zip(&entries[0].folders).take_while(|(a, b)| a == b).count().min(most)
    });
    entries.iter_mut().for_each(|entry| drop(entry.folders.drain(..shared)));
    if tools::documents::read(&entries, intake)? {
        return Ok(());
    } else if entries.iter().any(is_our_dataset) {
        let cause = "it is Clausa's Hugging Face export, which can't be imported; export as JSON Lines to read it back";
        return Err(intake.invalid("", cause));
    }
    let asked = intake.options.format;
    let mut files = Vec::new();
    for entry in entries {
        let is_text = matches!(extension(&entry.path).as_str(), "txt" | "text" | "md");
        if is_about_the_folder(&entry.path) || asked == Some(Format::Text) && !is_text {
            intake.skip(NOT_REVIEWS, &entry.name);
        } else {
            let size = fs::metadata(&entry.path).map_err(Error::reading(&entry.path))?.len();
            files.push((entry, size + 1));
        }
    }
    let total: u64 = files.iter().map(|(_, size)| size).sum();
    let mut done = 0;
    for (entry, size) in &files {
        let share = done as f32 / total as f32..(done + size) as f32 / total as f32;
        intake.begin_file(entry.source(), share);
        super::file::read(
            &entry.path,
            super::file::Within::Folder { alone: files.len() == 1 },
            intake,
        )?;
        done += size;
    }
    Ok(())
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

fn is_our_dataset(entry: &Entry) -> bool {
    let says_so = |start: Vec<u8>| start.starts_with(b"---\nconfigs:\n- config_name: reviews\n");
    entry.path.ends_with("README.md") && first_bytes(&entry.path).is_ok_and(says_so)
}

/// What file managers, archivers and an open Excel leave behind.
pub fn is_hidden(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX"
}

pub fn is_about_the_folder(path: &Path) -> bool {
    matches!(stem(path).to_lowercase().as_str(), "readme" | "license" | "licence")
}

fn list(
    folder: &Path,
    prefix: &str,
    depth: usize,
    found: &mut Vec<Entry>,
    intake: &mut Intake,
) -> Result<(), Error> {
    if depth > limits::FOLDER_DEPTH {
        let cause = format!(
            "folders are nested past the limit of {} levels; import one further in",
            limits::FOLDER_DEPTH
        );
        return Err(Error::limit(intake.in_file(prefix), cause));
    }
    let listing = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut listing = listing.map_err(Error::reading(folder))?;
    listing.retain(|entry| !is_hidden(&entry.file_name()));
    listing.sort_by_cached_key(|entry| natural_order(&entry.file_name().to_string_lossy()));
    for entry in listing {
        let (path, name) =
            (entry.path(), format!("{prefix}{}", entry.file_name().to_string_lossy()));
        // A link to a folder is not followed, as it may lead round in a circle.
        if entry.file_type().map_err(Error::reading(&path))?.is_dir() {
            list(&path, &format!("{name}/"), depth + 1, found, intake)?;
        } else if path.is_file() && is_wanted(&path) {
            let folders = prefix.split_terminator('/').map(str::to_owned).collect();
            found.push(Entry { path, name, folders });
        } else if extension(&path) != "conf" {
            intake.skip(why_not(&path), &name);
        }
        if found.len() > limits::FILES {
            let cause = format!(
                "it holds more than the limit of {} files; import it in parts",
                limits::FILES
            );
            return Err(Error::limit(intake.file(), cause));
        }
    }
    Ok(())
}

/// Puts `2.txt` before `10.txt`.
fn natural_order(name: &str) -> (Vec<(usize, String)>, String) {
    let characters: Vec<char> = name.chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[char]| {
        (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.iter().collect())
    };
    (runs.map(key).collect(), name.to_owned())
}
