//! Zips, and the workbooks that are zips inside. Nothing is unpacked past the limits.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
};

use tempfile::TempDir;
use zip::ZipArchive;

use super::{intake::Intake, workbook::Kind};
use crate::{Error, limits};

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
        (0..self.zip.len()).try_for_each(|index| self.copy(index, &mut io::sink()))?;
        let Ok(content) = self.zip.by_name("content.xml") else { return Ok(()) };
        let cells = opendocument_cells(BufReader::new(content));
        if cells.map_err(|cause| damaged(&self.file, cause))? > limits::SHEET_CELLS {
            let cause =
                format!("it is over the limit of {} cells; save it as CSV", limits::SHEET_CELLS);
            return Err(Error::limit(&self.file, cause));
        }
        Ok(())
    }

    /// Unpacks the files that `wanted` accepts, and accounts for the others.
    pub fn unpack(
        mut self,
        wanted: fn(&Path) -> bool,
        intake: &mut Intake,
    ) -> Result<TempDir, Error> {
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
            if is_dir || name.iter().any(super::folder::is_hidden) {
                continue;
            }
            let path = folder.path().join(&name);
            if !wanted(&name) {
                intake.skip(super::folder::NOT_REVIEWS, &shown);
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

/// How many cells lie up to the last filled row and column of each sheet. A few bytes can repeat
/// a row a million times, and calamine would build every copy.
fn opendocument_cells(content: impl BufRead) -> io::Result<u64> {
    let (mut total, mut rows, mut column) = (0_u64, 0_u64, 0_u64);
    let (mut height, mut width) = (0_u64, 0_u64);
    for tag in content.split(b'<') {
        let tag = String::from_utf8_lossy(&tag?).into_owned();
        let repeats = |attribute: &str| {
            let value =
                tag.split_once(attribute).and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
            value.map_or(1, |count| count.trim().parse().unwrap_or(u32::MAX).into())
        };
        match tag.split(|c: char| c.is_whitespace() || c == '>' || c == '/').next() {
            Some("table:table") => {
                total = total.saturating_add(height.saturating_mul(width));
                (rows, height, width) = (0, 0, 0);
            }
            Some("table:table-row") => (rows, column) = (rows + repeats("rows-repeated"), 0),
            Some("table:table-cell" | "table:covered-table-cell") => {
                column += repeats("columns-repeated");
                if tag.contains("value") || tag.contains("formula") {
                    (height, width) = (rows, width.max(column));
                }
            }
            _ => {}
        }
    }
    Ok(total.saturating_add(height.saturating_mul(width)))
}

fn damaged(file: &str, cause: impl std::fmt::Display) -> Error {
    Error::invalid(
        file,
        format!("it can't be unpacked ({cause}); download or save it again, with no password"),
    )
}
