//! Folders with a file for each document and annotator: brat and CAS JSON.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use clausa_corpus::Meta;

use super::{
    brat, cas,
    envelope::{Envelope, MANIFEST},
    marks::{Document, Layer, Marks},
};
use crate::{
    Error, Format, limits,
    read::{
        decode::{TextFile, first_bytes},
        extension,
        folder::{Entry, NOT_REVIEWS, is_about_the_folder},
        intake::{Among, Intake},
        json::Pieces,
        stem,
    },
};

/// The files that have one document's name.
struct Group<'a> {
    name: String,
    envelope: Option<Envelope>,
    files: Vec<Member<'a>>,
}

struct Member<'a> {
    entry: &'a Entry,
    /// The subfolder that it is in, or the name that INCEpTION's layout gives its annotator.
    by: String,
    is_named: bool,
}

/// Reads the folder if it is one of these, and says whether it was.
pub fn read(entries: &[Entry], folder_name: &str, intake: &mut Intake) -> Result<bool, Error> {
    let has_standoff = entries.iter().any(|entry| extension(&entry.path) == "ann");
    let format = match intake.options.format {
        Some(format @ (Format::Brat | Format::CasJson)) => format,
        None if has_standoff => Format::Brat,
        None if entries.iter().any(|entry| is_cas(&entry.path)) => Format::CasJson,
        None if entries.iter().any(|entry| entry.path.ends_with(MANIFEST)) => {
            return Err(intake.invalid("", "it is an export with no brat or CAS JSON files; export as JSON Lines to read it back"));
        }
        _ => return Ok(false),
    };
    intake.found(format);
    let groups = group(entries, format, intake)?;
    // Subfolders are annotators' where they hold the same texts, and mere parts otherwise.
    let same_text = |group: &Group| {
        let text = |member: &Member| text_of(member.entry, format);
        matches!(&group.files[..], [a, b, ..] if text(a).is_some() && text(a) == text(b))
    };
    let by_folder = groups.iter().filter(|group| group.envelope.is_none()).any(same_text);
    let total = groups.len() as f32;
    for (index, mut group) in groups.into_iter().enumerate() {
        for member in group.files.iter_mut().filter(|member| !member.is_named) {
            if group.envelope.is_none() && !by_folder {
                member.by.clear();
            }
        }
        read_group(group, format, folder_name, (index + 1) as f32 / total, intake)?;
    }
    Ok(true)
}

/// Reads `name.txt` with `name.ann`, given either.
pub fn read_brat_pair(path: &Path, intake: &mut Intake) -> Result<(), Error> {
    intake.found(Format::Brat);
    let (entry, name) =
        (Entry { path: path.to_owned(), name: intake.file().to_owned() }, stem(path));
    let files = vec![Member { entry: &entry, by: String::new(), is_named: false }];
    read_group(
        Group { name: name.clone(), envelope: None, files },
        Format::Brat,
        &name,
        1.0,
        intake,
    )
}

fn is_cas(path: &Path) -> bool {
    let says_so = |start: Vec<u8>| {
        let start = String::from_utf8_lossy(&start).replace('\0', "");
        ["\"%TYPES\"", "\"%FEATURE_STRUCTURES\"", "\"%VIEWS\""]
            .iter()
            .any(|key| start.contains(key))
    };
    extension(path) == "json" && first_bytes(path).is_ok_and(says_so)
}

/// Enough of a document's text to tell whether two files are about the same one.
fn text_of(entry: &Entry, format: Format) -> Option<Vec<u8>> {
    if format == Format::Brat {
        return first_bytes(&entry.path.with_extension("txt")).ok();
    }
    let small = fs::metadata(&entry.path).ok()?.len() <= limits::RECORD_BYTES as u64;
    let json = small.then(|| fs::read_to_string(&entry.path).ok())??;
    let (_, rest) = json.split_once("\"sofaString\"")?;
    let mut values =
        serde_json::Deserializer::from_str(rest.split_once(':')?.1).into_iter::<String>();
    values.next()?.ok().map(String::into_bytes)
}

fn group<'a>(
    entries: &'a [Entry],
    format: Format,
    intake: &mut Intake,
) -> Result<Vec<Group<'a>>, Error> {
    let mut groups = Vec::new();
    let mut positions: HashMap<(Option<PathBuf>, String), usize> = HashMap::new();
    for manifest in entries.iter().filter(|entry| entry.path.ends_with(MANIFEST)) {
        intake.begin_file(&manifest.name, true, 0.0..0.0);
        for piece in Pieces::new(&TextFile::open(&manifest.path, intake)?, &manifest.name)? {
            let piece = piece?;
            let damaged = |cause| {
                intake.invalid(&piece.place(), format!("{cause}; restore the file, or remove it"))
            };
            let envelope: Envelope =
                serde_json::from_value(piece.parse(&manifest.name)?).map_err(damaged)?;
            positions.insert(
                (manifest.path.parent().map(Path::to_owned), envelope.file.clone()),
                groups.len(),
            );
            groups.push(Group {
                name: envelope.file.clone(),
                envelope: Some(envelope),
                files: Vec::new(),
            });
        }
    }
    intake.begin_file("", false, 0.0..0.0);
    let shared = shared_folders(entries);
    for entry in entries.iter().filter(|entry| !entry.path.ends_with(MANIFEST)) {
        let has_standoff = || entry.path.with_extension("ann").is_file();
        let is_document = match (format, extension(&entry.path).as_str()) {
            (Format::Brat, "txt") if has_standoff() => continue,
            (Format::Brat, "txt") => !is_about_the_folder(&entry.path),
            (Format::Brat, "ann") => true,
            _ => format == Format::CasJson && is_cas(&entry.path),
        };
        if !is_document {
            if !is_about_the_folder(&entry.path) {
                intake.skip(NOT_REVIEWS, &entry.name);
            }
            continue;
        }
        let parts: Vec<_> = entry.name.split('/').collect();
        let (mut name, folders) = (stem(&entry.path), &parts[..parts.len() - 1]);
        let listed = entry.path.ancestors().skip(1).take(2).zip(0..).find_map(|(home, depth)| {
            Some((*positions.get(&(Some(home.to_owned()), name.clone()))?, depth))
        });
        let (position, by, is_named) = match (listed, folders) {
            (Some((position, depth)), _) => {
                (Some(position), folders[folders.len().saturating_sub(depth)..].join("/"), false)
            }
            (None, [.., "annotation" | "curation", document]) if format == Format::CasJson => {
                (None, std::mem::replace(&mut name, stem(Path::new(document))), true)
            }
            (None, _) => (None, folders[shared.min(folders.len())..].join("/"), false),
        };
        let position = position
            .unwrap_or_else(|| *positions.entry((None, name.clone())).or_insert(groups.len()));
        if position == groups.len() {
            groups.push(Group { name, envelope: None, files: Vec::new() });
        }
        groups[position].files.push(Member { entry, by, is_named });
    }
    Ok(groups)
}

/// How many folders deep all the files lie together, as in a zip of one folder.
fn shared_folders(entries: &[Entry]) -> usize {
    let Some(first) = entries.first() else { return 0 };
    let prefixes = first.name.match_indices('/').map(|(slash, _)| &first.name[..=slash]);
    prefixes.take_while(|prefix| entries.iter().all(|entry| entry.name.starts_with(prefix))).count()
}

fn read_group(
    group: Group,
    format: Format,
    folder_name: &str,
    done: f32,
    intake: &mut Intake,
) -> Result<(), Error> {
    let Group { name, envelope, files } = group;
    let rounds = envelope.as_ref().map_or(&[][..], |envelope| &envelope.rounds);
    let mut documents: Vec<(Document, &Entry)> = Vec::new();
    let mut members: Vec<_> = files
        .iter()
        .map(|member| {
            // With one set of annotations, an export has no subfolders.
            let round = rounds.iter().position(|round| {
                round.folder == member.by || member.by.is_empty() && rounds.len() == 1
            });
            (round, member)
        })
        .collect();
    members.sort_by_key(|(round, _)| round.unwrap_or(usize::MAX));
    for (round, &Member { entry, ref by, .. }) in members {
        intake.begin_file(&entry.name, true, done..done);
        let (text, marks, user) = match format {
            Format::Brat => load_brat(entry, envelope.is_some(), intake)?,
            _ => load_cas(entry, intake)?,
        };
        let by = if by.is_empty() { user.as_deref().unwrap_or(folder_name) } else { by };
        let layer = Layer::new(marks, round.map(|index| rounds[index].clone()), || cas::round(by));
        match documents.iter_mut().find(|(document, _)| document.text == text) {
            Some((document, _)) => document.layers.push(layer),
            None => {
                let units = if format == Format::Brat { brat::UNITS } else { cas::UNITS };
                let (id, envelope) = (name.clone(), envelope.clone());
                documents.push((
                    Document { id, text, meta: Meta::new(), envelope, layers: vec![layer], units },
                    entry,
                ));
            }
        }
    }
    let name_is_shared = documents.len() > 1;
    for (mut document, entry) in documents {
        if name_is_shared {
            document.id =
                entry.name.rsplit_once('.').map_or(&*entry.name, |(path, _)| path).to_owned();
        }
        intake.begin_file(&entry.name, true, done..done);
        document.submit("", Among::Source(&entry.name), intake)?;
    }
    Ok(())
}

type Loaded = (String, Marks, Option<String>);

fn load_brat(entry: &Entry, is_ours: bool, intake: &mut Intake) -> Result<Loaded, Error> {
    let (text_path, standoff_path) =
        (entry.path.with_extension("txt"), entry.path.with_extension("ann"));
    if !text_path.is_file() {
        return Err(intake
            .invalid("", format!("its text is missing; put {}.txt beside it", stem(&entry.path))));
    }
    // Our own files are UTF-8, and a text that starts with a byte-order mark keeps it.
    let mut load = |path: &Path| {
        let small = fs::metadata(path).is_ok_and(|file| file.len() <= limits::RECORD_BYTES as u64);
        let ours = (is_ours && small).then(|| fs::read_to_string(path).ok()).flatten();
        ours.map_or_else(|| TextFile::open(path, intake)?.exact(), Ok)
    };
    let text = load(&text_path)?;
    let standoff = if standoff_path.is_file() { load(&standoff_path)? } else { String::new() };
    Ok((text, brat::parse(standoff.trim_start_matches('\u{feff}'), intake)?, None))
}

fn load_cas(entry: &Entry, intake: &mut Intake) -> Result<Loaded, Error> {
    let first =
        Pieces::new(&TextFile::open(&entry.path, intake)?, &entry.name)?.next().transpose()?;
    let value = first.map(|piece| piece.parse(&entry.name)).transpose()?.unwrap_or_default();
    let cas = cas::parse(value.as_object().unwrap_or(&Meta::new()), intake)?;
    Ok((cas.text, cas.marks, cas.user))
}
