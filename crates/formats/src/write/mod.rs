//! The one way out: checks each review, feeds a format's writer, and commits the result.

mod corpus;
pub(crate) mod staging;

use std::{
    io::{self, Write},
    path::Path,
};

use clausa_corpus::{Review, Scheme};
use serde::Serialize;

pub use self::corpus::write_line;
use self::staging::Staging;
use crate::{Error, Format, WriteOptions, WriteSummary};

/// Takes valid reviews, and writes them under a staging folder.
pub(crate) trait Writer {
    fn add(&mut self, review: &Review) -> io::Result<()>;

    fn finish(self: Box<Self>) -> io::Result<()>;
}

pub fn losses(
    _format: Format,
    _scheme: &Scheme,
    _reviews: &mut dyn Iterator<Item = Review>,
) -> Vec<String> {
    Vec::new()
}

/// Exports the reviews to `out`, whole or not at all.
pub fn write(
    format: Format,
    scheme: &Scheme,
    reviews: &mut dyn Iterator<Item = Result<Review, Error>>,
    out: &Path,
    overwrite: bool,
) -> Result<WriteSummary, Error> {
    write_with(format, scheme, reviews, out, &WriteOptions { overwrite, card: None })
}

/// [`write()`], with a dataset card.
pub fn write_with(
    format: Format,
    scheme: &Scheme,
    reviews: &mut dyn Iterator<Item = Result<Review, Error>>,
    out: &Path,
    options: &WriteOptions,
) -> Result<WriteSummary, Error> {
    if !format.can_write() {
        return Err(Error::NotWritable(format));
    }
    let staging = Staging::new(out, format.is_folder(), options.overwrite)?;
    let failed = |cause: io::Error| cause.downcast().unwrap_or_else(Error::writing(out));
    let mut path = staging.root();
    if !format.is_folder() {
        let name = staging.out().file_name();
        path.push(
            name.ok_or_else(|| {
                Error::invalid(out.display(), "it names no file; add a file's name")
            })?,
        );
    }
    let mut writer = open(format, scheme, &path).map_err(failed)?;
    let mut count = 0;
    for review in reviews {
        let review = review?;
        review
            .validate()
            .map_err(|cause| Error::invalid(format!("review {:?}", review.id), cause))?;
        writer.add(&review).map_err(failed)?;
        count += 1;
    }
    writer.finish().map_err(failed)?;
    let paths = if format.is_folder() { staging.commit_folder() } else { staging.commit_files() }?;
    Ok(WriteSummary { format, reviews: count, paths, losses: Vec::new() })
}

fn open<'a>(format: Format, scheme: &'a Scheme, path: &Path) -> io::Result<Box<dyn Writer + 'a>> {
    Ok(match format {
        Format::Jsonl => Box::new(corpus::CorpusWriter::new(scheme, path)?),
        _ => return Err(io::Error::other(Error::NotWritable(format))),
    })
}

/// JSON on one line, even for readers that also break lines at Unicode's other line separators.
pub(crate) fn json_line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut json = serde_json::to_string(value)?;
    for (separator, escape) in
        [('\u{85}', "\\u0085"), ('\u{2028}', "\\u2028"), ('\u{2029}', "\\u2029")]
    {
        if json.contains(separator) {
            json = json.replace(separator, escape);
        }
    }
    json.push('\n');
    out.write_all(json.as_bytes())
}
