//! Writes the corpus format.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

use clausa_corpus::{Annotation, Breach, Meta, Review, Scheme, Span, Status};
use serde::Serialize;

use super::{Writer, staging};

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    text: &'a str,
    meta: &'a Meta,
    clauses: &'a [Span],
    annotations: Vec<Checked<'a>>,
}

#[derive(Serialize)]
struct Checked<'a> {
    #[serde(flatten)]
    annotation: &'a Annotation,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    breaches: Vec<Breach>,
}

/// Writes one review as a line of the corpus format, with the rules that finished rounds break.
pub fn write_line(scheme: &Scheme, review: &Review, out: &mut dyn Write) -> io::Result<()> {
    let Review { id, text, meta, clauses, annotations } = review;
    let annotations = annotations.iter().map(|annotation| {
        let finished = annotation.status() == Status::Finished;
        let breaches =
            if finished { scheme.breaches(annotation.argument(clauses)) } else { Vec::new() };
        Checked { annotation, breaches }
    });
    super::json_line(&Line { id, text, meta, clauses, annotations: annotations.collect() }, out)
}

pub struct CorpusWriter<'a> {
    scheme: &'a Scheme,
    out: BufWriter<File>,
}

impl<'a> CorpusWriter<'a> {
    pub fn new(scheme: &'a Scheme, path: &Path) -> io::Result<Self> {
        Ok(Self { scheme, out: staging::create(path)? })
    }
}

impl Writer for CorpusWriter<'_> {
    fn add(&mut self, review: &Review) -> io::Result<()> {
        write_line(self.scheme, review, &mut self.out)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        staging::close(self.out)
    }
}
