//! Keeps reviews in a temporary file, so that memory stays flat however large the input is.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    mem::take,
};

use clausa_corpus::{Annotation, Link, Review, Span};
use serde::{Serialize, de::DeserializeOwned};

use crate::Error;

/// Nearly all of a review: its text, its clauses, and each annotation's lists. As JSON, these
/// would be a large share of an import's work. The rest has optional fields, and so needs JSON.
type Bulk = (String, Vec<Span>, Vec<Lists>);
type Lists = (Option<Vec<Span>>, Vec<Option<String>>, Vec<Link>);

#[derive(Default)]
pub struct Parking {
    file: Option<File>,
    /// Where each review ends.
    ends: Vec<u64>,
}

impl Parking {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Parks a review, and what goes with it, under the next number.
    pub fn put(&mut self, review: Review, extra: &impl Serialize) -> Result<(), Error> {
        self.write(review, extra).map_err(Error::writing(&std::env::temp_dir()))
    }

    pub fn get<T: DeserializeOwned>(&mut self, number: usize) -> Result<(Review, T), Error> {
        self.read(number).map_err(Error::reading(&std::env::temp_dir()))
    }

    fn write(&mut self, mut review: Review, extra: &impl Serialize) -> io::Result<()> {
        let lists =
            |a: &mut Annotation| (a.clauses.take(), take(&mut a.labels), take(&mut a.links));
        let lists = review.annotations.iter_mut().map(lists).collect();
        let bulk: Bulk = (take(&mut review.text), take(&mut review.clauses), lists);
        let mut bytes = postcard::to_stdvec(&bulk).map_err(io::Error::other)?;
        serde_json::to_writer(&mut bytes, &(review, extra))?;
        let start = self.start(self.count());
        self.file_at(start)?.write_all(&bytes)?;
        self.ends.push(start + bytes.len() as u64);
        Ok(())
    }

    fn read<T: DeserializeOwned>(&mut self, number: usize) -> io::Result<(Review, T)> {
        let start = self.start(number);
        let mut bytes = vec![0; (self.ends[number] - start) as usize];
        self.file_at(start)?.read_exact(&mut bytes)?;
        let ((text, clauses, lists), json): (Bulk, _) =
            postcard::take_from_bytes(&bytes).map_err(io::Error::other)?;
        let (mut review, extra): (Review, T) = serde_json::from_slice(json)?;
        for (annotation, lists) in review.annotations.iter_mut().zip(lists) {
            (annotation.clauses, annotation.labels, annotation.links) = lists;
        }
        Ok((Review { text, clauses, ..review }, extra))
    }

    fn start(&self, number: usize) -> u64 {
        self.ends[..number].last().copied().unwrap_or(0)
    }

    fn file_at(&mut self, position: u64) -> io::Result<&mut File> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        file.seek(SeekFrom::Start(position))?;
        Ok(file)
    }
}
