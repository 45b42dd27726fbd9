//! Zips, and the workbooks that are zips inside. Nothing is unpacked past the limits.

use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Write},
    path::Path,
};

use tempfile::TempDir;
use zip::ZipArchive;

use super::{opendocument, workbook::Kind};
use crate::{
    Error,
    input::listing::{is_hidden, is_wanted, why_not},
    intake::Intake,
    limits::{self, WorkbookSize},
};

pub struct Archive {
    zip: ZipArchive<BufReader<File>>,
    file: String,
    /// How many more bytes may come out of it.
    allowance: u64,
}

impl Archive {
    pub fn open(path: &Path, file: &str) -> Result<Self, Error> {
        let input = File::open(path).map_err(Error::reading(path))?;
        let size = input.metadata().map_err(Error::reading(path))?.len();
        let zip = ZipArchive::new(BufReader::new(input)).map_err(|cause| damaged(file, cause))?;
        let mut archive = Self { zip, file: file.to_owned(), allowance: 0 };
        if archive.has("word/document.xml") {
            return Err(Error::invalid(file, "it is a Word document; save it as plain text"));
        } else if archive.zip.len() > limits::FILES {
            let cause =
                format!("it holds more than the limit of {} files; divide it", limits::FILES);
            return Err(Error::limit(file, cause));
        }
        let most =
            if archive.workbook().is_some() { limits::WORKBOOK_BYTES } else { limits::FILE_BYTES };
        archive.allowance =
            size.saturating_mul(limits::ZIP_RATIO).clamp(limits::ZIP_ALLOWANCE, most);
        if archive.zip.decompressed_size().is_some_and(|size| size > archive.allowance.into()) {
            return Err(archive.too_large());
        }
        Ok(archive)
    }

    pub fn workbook(&self) -> Option<Kind> {
        let kinds = [
            ("xl/workbook.xml", Kind::Xlsx),
            ("xl/workbook.bin", Kind::Xlsb),
            ("content.xml", Kind::Ods),
        ];
        kinds.into_iter().find(|(part, _)| self.has(part)).map(|(_, kind)| kind)
    }

    /// Inflates everything and keeps nothing, since the sizes that a zip declares may be false.
    pub fn verify(mut self) -> Result<(), Error> {
        let mut text_bytes = 0;
        for index in 0..self.zip.len() {
            let before = self.allowance;
            self.copy(index, &mut Untagged(0))?;
            // Sheets are streamed. The rest, which is mostly the shared texts, is held.
            let is_sheet = |name: &str| name.contains("worksheets/") || name == "content.xml";
            let entry = self.zip.by_index_raw(index).map_err(|cause| damaged(&self.file, cause))?;
            let name = String::from_utf8_lossy(entry.name_raw());
            if !is_sheet(&name) && !name.contains("media/") {
                text_bytes += before - self.allowance;
            }
        }
        let size = match self.zip.by_name("content.xml") {
            Ok(content) => opendocument::measure(BufReader::new(content))
                .map_err(|cause| damaged(&self.file, cause))?,
            Err(_) => WorkbookSize { text_bytes, ..WorkbookSize::default() },
        };
        size.excess().map_or(Ok(()), |cause| Err(Error::limit(&self.file, cause)))
    }

    /// Unpacks the files that may hold reviews, and accounts for the others.
    pub fn unpack(mut self, intake: &mut Intake) -> Result<TempDir, Error> {
        let folder = tempfile::tempdir().map_err(Error::writing(&std::env::temp_dir()))?;
        for index in 0..self.zip.len() {
            let entry = self.zip.by_index_raw(index).map_err(|cause| damaged(&self.file, cause))?;
            let shown = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let (is_dir, is_link, name) =
                (entry.is_dir(), entry.is_symlink(), entry.enclosed_name());
            drop(entry);
            let Some(name) = name.filter(|_| !is_link) else {
                intake.skip("a link, or a path that leads out of the zip", &shown);
                continue;
            };
            if is_dir || name.iter().any(is_hidden) {
                continue;
            }
            let path = folder.path().join(&name);
            if name.extension().is_some() && !is_wanted(&name) {
                intake.skip(why_not(&name), &shown);
                continue;
            }
            let created = fs::create_dir_all(path.parent().unwrap_or(&path))
                .and_then(|()| File::create_new(&path));
            let unusable = |cause| {
                Error::invalid(
                    &self.file,
                    format!(
                        "{shown:?} can't be unpacked ({cause}); unpack the zip and import the folder"
                    ),
                )
            };
            let mut out = created.map_err(unusable)?;
            self.copy(index, &mut out)?;
        }
        Ok(folder)
    }

    fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    fn copy(&mut self, index: usize, out: &mut dyn Write) -> Result<(), Error> {
        let entry = self.zip.by_index(index).map_err(|cause| damaged(&self.file, cause))?;
        let copied = io::copy(&mut entry.take(self.allowance + 1), out);
        let copied = copied.map_err(|cause| damaged(&self.file, cause))?;
        self.allowance = self.allowance.checked_sub(copied).ok_or_else(|| self.too_large())?;
        Ok(())
    }

    fn too_large(&self) -> Error {
        let cause = format!(
            "it unpacks to more than the limit ({} times its size, {} GB for a workbook, {} GB for a zip); if it is sound, import its contents as CSV or as a folder",
            limits::ZIP_RATIO,
            limits::WORKBOOK_BYTES >> 30,
            limits::FILE_BYTES >> 30,
        );
        Error::limit(&self.file, cause)
    }
}

/// Counts the bytes since the last tag, and fails where one cell is past the limit of a row.
struct Untagged(usize);

impl Write for Untagged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = if bytes.contains(&b'<') { 0 } else { self.0 + bytes.len() };
        if self.0 > limits::RECORD_BYTES {
            let limit = limits::RECORD_BYTES >> 20;
            return Err(io::Error::other(format!("a cell is over the limit of {limit} MB")));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn damaged(file: &str, cause: impl std::fmt::Display) -> Error {
    Error::invalid(
        file,
        format!("it can't be unpacked ({cause}); download or save it again, with no password"),
    )
}
