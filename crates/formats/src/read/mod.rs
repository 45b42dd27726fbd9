//! The one intake for every kind of input, and the preview, which is its first moments.

mod archive;
mod columns;
mod corpus;
pub(crate) mod decode;
mod delimited;
mod file;
pub(crate) mod folder;
mod header;
pub(crate) mod intake;
pub(crate) mod json;
mod language;
mod opendocument;
pub(crate) mod pairs;
mod quotes;
pub(crate) mod records;
mod table;
mod text;
mod workbook;
mod wrapper;

use std::{
    fs::{self, File},
    io::{self, Read},
    ops::ControlFlow,
    path::Path,
};

use clausa_corpus::Review;

use self::intake::Intake;
use crate::{Error, Preview, ReadOptions, ReadSummary, limits};

/// How many texts a preview shows.
const PREVIEW_TEXTS: usize = 10;

/// How many reviews a preview reads. It reads on where there are labels, to learn their names.
const PREVIEW_PLAIN: usize = 200;
const PREVIEW_ANNOTATED: usize = 5000;

/// How many labels, link types or annotators a preview lists.
const PREVIEW_NAMES: usize = 500;

/// A valid review with an id, on its way in.
///
/// One id can come again with the same text and further annotations, and then perhaps with other
/// `clauses`: some tools keep a record for each annotator.
#[derive(Clone, Debug, PartialEq)]
pub struct Incoming {
    pub review: Review,
    /// Such as "row 12", "line 3" or "a.ann".
    pub place: String,
    /// The share of the input that has been read, from 0 to 1.
    pub done: f32,
}

/// Hands the reviews in a file, folder or zip to `sink`, one at a time.
///
/// An error can follow some reviews, so a caller that wants all or nothing keeps them provisional
/// until this returns. An input with no review is an error, and `Break` gives [`Error::Cancelled`].
pub fn read(
    path: &Path,
    options: &ReadOptions,
    sink: &mut dyn FnMut(Incoming) -> ControlFlow<()>,
) -> Result<ReadSummary, Error> {
    read_watched(path, options, sink, &mut |_| ControlFlow::Continue(()))
}

/// [`read`], telling `watch` the share that has been read at every record.
///
/// A sample reaches the sink only at the end, and filtered rows never do, so this is the way to
/// show progress through them and to cancel there.
pub fn read_watched(
    path: &Path,
    options: &ReadOptions,
    sink: &mut dyn FnMut(Incoming) -> ControlFlow<()>,
    watch: &mut dyn FnMut(f32) -> ControlFlow<()>,
) -> Result<ReadSummary, Error> {
    let mut intake = Intake::new(options, false, sink, watch);
    read_path(path, &mut intake)?;
    intake.deliver_sample()?;
    let (summary, _) = intake.close();
    if summary.reviews == 0 { Err(nothing_found(path, &summary)) } else { Ok(summary) }
}

/// Shows how the input would be read, from its start alone. The sample is not drawn.
pub fn preview(path: &Path, options: &ReadOptions) -> Result<Preview, Error> {
    let (mut reviews, mut seen) = (Vec::new(), 0);
    let (mut labels, mut link_types, mut annotators) = (Vec::new(), Vec::new(), Vec::new());
    let mut sink = |Incoming { review, .. }| {
        for annotation in &review.annotations {
            note(&mut annotators, &annotation.annotator);
            annotation.labels.iter().flatten().for_each(|label| note(&mut labels, label));
            annotation.links.iter().for_each(|link| note(&mut link_types, &link.kind));
        }
        if reviews.len() < PREVIEW_TEXTS {
            reviews.push(review.text);
        }
        seen += 1;
        let enough = if annotators.is_empty() { PREVIEW_PLAIN } else { PREVIEW_ANNOTATED };
        if seen < enough { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    // The filters may let nothing through to the sink.
    let mut records = 0..PREVIEW_ANNOTATED;
    let mut watch =
        |_| records.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
    let mut intake = Intake::new(options, true, &mut sink, &mut watch);
    let outcome = read_path(path, &mut intake);
    let (mut summary, shape) = intake.close();
    let complete = outcome.is_ok();
    match outcome {
        // With columns to choose from, the user can put this right in the preview.
        Ok(())
            if summary.reviews == 0 && shape.columns.is_empty() && summary.skipped_rows() <= 1 =>
        {
            return Err(nothing_found(path, &summary));
        }
        Ok(()) if summary.reviews == 0 => {
            summary.warnings.push(nothing_found(path, &summary).to_string())
        }
        Ok(()) | Err(Error::Cancelled) => {}
        Err(Error::AmbiguousText { .. }) if summary.reviews == 0 => {}
        Err(error @ (Error::AmbiguousText { .. } | Error::NoSuchColumn { .. })) => {
            summary.warnings.push(error.to_string());
        }
        Err(error) => return Err(error),
    }
    let problems = summary.problems.iter().map(ToString::to_string);
    Ok(Preview {
        format: summary.format,
        encoding: summary.encoding,
        columns: shape.columns,
        text_columns: summary.text_columns,
        candidates: shape.candidates,
        rows: shape.rows,
        reviews,
        sheets: shape.sheets,
        header_row: shape.header_row,
        divide: shape.divide,
        labels,
        link_types,
        annotators,
        complete,
        warnings: summary.warnings.into_iter().chain(problems).collect(),
    })
}

fn note(names: &mut Vec<String>, name: &str) {
    if names.len() < PREVIEW_NAMES && !names.iter().any(|known| known == name) {
        names.push(name.to_owned());
    }
}

fn read_path(path: &Path, intake: &mut Intake) -> Result<(), Error> {
    if let Some(format) = intake.options.format.filter(|format| !format.can_read()) {
        return Err(Error::NotReadable(format));
    }
    let kind = fs::metadata(path).map_err(Error::reading(path))?.file_type();
    let name = name_of(path);
    intake.begin_file(&name, false, 0.0..1.0);
    if kind.is_dir() {
        folder::read(path, &name, intake)
    } else if kind.is_file() {
        file::read(path, file::Within::Nothing, intake)
    } else {
        file::read(copy_of_pipe(path)?.path(), file::Within::Nothing, intake)
    }
}

/// A pipe can be read only once.
fn copy_of_pipe(path: &Path) -> Result<tempfile::NamedTempFile, Error> {
    let mut copy = tempfile::NamedTempFile::new().map_err(Error::writing(&std::env::temp_dir()))?;
    let copied =
        File::open(path).and_then(|pipe| io::copy(&mut pipe.take(limits::PIPE_BYTES), &mut copy));
    if copied.map_err(Error::reading(path))? == limits::PIPE_BYTES {
        let cause = format!(
            "it is over the limit of {} MB for a pipe; save it as a file",
            limits::PIPE_BYTES >> 20
        );
        return Err(Error::limit(name_of(path), cause));
    }
    Ok(copy)
}

fn nothing_found(path: &Path, summary: &ReadSummary) -> Error {
    let reasons: Vec<_> =
        summary.skipped.iter().filter(|f| f.reason != "empty").map(ToString::to_string).collect();
    let cause = if reasons.is_empty() {
        "it holds no reviews; check that it is the right one, and was saved in full".to_owned()
    } else {
        format!(
            "it gives no reviews; check the text column and the filters. Skipped: {}",
            reasons.join(". ")
        )
    };
    Error::invalid(name_of(path), cause)
}

/// The last part of a path, even of one such as `.`.
fn name_of(path: &Path) -> String {
    let name = path
        .file_name()
        .map(Into::into)
        .or_else(|| Some(path.canonicalize().ok()?.file_name()?.to_owned()));
    name.unwrap_or_else(|| path.into()).to_string_lossy().into_owned()
}

pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// In lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
