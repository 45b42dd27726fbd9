//! Keeps an input's records until its end, since any later one may be about the same review.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
};

use clausa_corpus::{OnClash, Review};
use serde::{Deserialize, Serialize};

use crate::{limits::MetaSize, marks::Marked};

/// About how much is kept in memory. The rest waits in a temporary file.
const IN_MEMORY: usize = 400 << 20;

/// What one row, record or file says about a review.
#[derive(Default, Serialize, Deserialize)]
pub struct Item {
    pub review: Review,
    /// One for each of the review's annotations.
    pub on_clash: Vec<OnClash>,
    /// A tool's spans, which become annotations once the whole input is known.
    pub marked: Option<Marked>,
    /// See [`crate::Incoming::has_blank_gaps`].
    pub has_blank_gaps: bool,
    pub place: String,
}

impl From<Review> for Item {
    fn from(review: Review) -> Self {
        Self {
            on_clash: vec![OnClash::Refuse; review.annotations.len()],
            review,
            ..Self::default()
        }
    }
}

impl Item {
    pub fn is_annotated(&self) -> bool {
        !self.review.annotations.is_empty() || self.marked.is_some()
    }

    /// About how many bytes of memory it takes.
    pub fn weight(&self, meta: &MetaSize) -> usize {
        let annotations = self.review.annotations.iter();
        let entries = annotations.map(|a| 4 + a.labels.len() + a.links.len() + a.provenance.len());
        let marks = self.marked.as_ref().map_or(0, Marked::weight);
        let parts = 4 + entries.sum::<usize>() + meta.values * 2 + self.review.clauses.len() / 4;
        self.review.text.len() + meta.text_bytes + parts * 100 + marks
    }
}

pub struct Record {
    pub id: String,
    /// See [`super::ids::Ids::derive`].
    pub task: Option<usize>,
    /// The number of its file.
    pub source: usize,
    pub is_annotated: bool,
    /// Its text came earlier under another id.
    pub is_repeat: bool,
    pub weight: usize,
}

enum Slot {
    Here(Box<Item>),
    InFile { at: u64, length: usize },
}

#[derive(Default)]
pub struct Held {
    pub records: Vec<Record>,
    /// Of all the records.
    pub weight: usize,
    slots: Vec<Slot>,
    in_memory: usize,
    file: Option<BufWriter<File>>,
    file_length: u64,
}

impl Held {
    pub fn push(&mut self, record: Record, item: Item) -> io::Result<()> {
        // Beside the splitting that a bare text waits for, a trip to the disk costs nothing.
        let is_bare = !record.is_annotated && item.review.clauses.is_empty();
        let slot = if is_bare || self.in_memory + record.weight > IN_MEMORY {
            let (json, at) = (serde_json::to_vec(&item)?, self.file_length);
            self.file()?.write_all(&json)?;
            self.file_length += json.len() as u64;
            Slot::InFile { at, length: json.len() }
        } else {
            self.in_memory += record.weight;
            Slot::Here(Box::new(item))
        };
        self.weight += record.weight;
        self.slots.push(slot);
        self.records.push(record);
        Ok(())
    }

    /// The numbers of each review's records. Reviews come in the order of their first.
    pub fn by_review(&self) -> Vec<Vec<usize>> {
        let (mut reviews, mut positions) = (Vec::<Vec<usize>>::new(), HashMap::new());
        for (number, record) in self.records.iter().enumerate() {
            match *positions.entry(record.id.as_str()).or_insert(reviews.len()) {
                position if position < reviews.len() => reviews[position].push(number),
                _ => reviews.push(vec![number]),
            }
        }
        reviews
    }

    /// Nothing may be pushed after this.
    pub fn take(&mut self, number: usize) -> io::Result<Item> {
        let emptied = Slot::InFile { at: 0, length: 0 };
        let mut item = match std::mem::replace(&mut self.slots[number], emptied) {
            Slot::Here(item) => *item,
            Slot::InFile { at, length } => {
                let (file, mut json) = (self.file()?, vec![0; length]);
                file.seek(SeekFrom::Start(at))?;
                file.get_mut().read_exact(&mut json)?;
                serde_json::from_slice(&json)?
            }
        };
        item.review.id = std::mem::take(&mut self.records[number].id);
        Ok(item)
    }

    fn file(&mut self) -> io::Result<&mut BufWriter<File>> {
        let file = match self.file.take() {
            Some(file) => file,
            None => BufWriter::new(tempfile::tempfile()?),
        };
        Ok(self.file.insert(file))
    }
}
