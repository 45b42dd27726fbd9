//! The one gate that every reader's reviews pass: checks, ids, filters and the accounts.

use std::{
    cell::Cell,
    collections::{BTreeMap, HashMap, HashSet},
    ops::{ControlFlow, Range},
    rc::Rc,
};

use clausa_corpus::{Review, digest, text_hash};

use super::{
    Incoming,
    language::{LanguageCheck, count_words},
};
use crate::{Divide, Error, Finding, Format, ReadOptions, ReadSummary, error::excerpt, limits};

pub const NO_TEXT: &str = "no text";

/// Among which records a text's occurrences are counted, to derive an id.
#[derive(Clone, Copy)]
pub enum Among<'a> {
    /// The same text twice is two reviews.
    Input,
    /// Another file's or annotator's record of a text is the same review, with more annotations.
    Source(&'a str),
}

/// What the first file of the input looks like, for the preview.
#[derive(Default)]
pub struct Shape {
    pub columns: Vec<String>,
    pub candidates: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub sheets: Vec<String>,
    pub header_row: Option<usize>,
    pub divide: Option<Divide>,
}

pub struct Intake<'a> {
    pub options: &'a ReadOptions,
    pub summary: ReadSummary,
    pub shape: Shape,
    sink: &'a mut dyn FnMut(Incoming) -> ControlFlow<()>,
    /// Hears of every record, also of those that never reach the sink.
    watch: &'a mut dyn FnMut(f32) -> ControlFlow<()>,
    preview: bool,
    format_known: bool,
    /// The file being read, and whether it is one of several, so that places must name it.
    file: String,
    one_of_several: bool,
    /// The part of the whole input that this file is, and how much of the file has been read.
    share: Range<f32>,
    progress: Rc<Cell<f32>>,
    /// Texts are known by their hashes, so that memory grows by a few bytes a review.
    texts: HashSet<u64>,
    repeats: HashMap<u64, usize>,
    occurrences: HashMap<(u64, u64), usize>,
    text_of_id: HashMap<u64, u64>,
    /// The reviews whose ids hash lowest with the seed, each record with its position.
    sample: BTreeMap<String, Vec<(usize, Pending)>>,
    offered: usize,
    language: LanguageCheck,
}

struct Pending {
    incoming: Incoming,
    is_new: bool,
    is_repeat: bool,
}

impl<'a> Intake<'a> {
    pub fn new(
        options: &'a ReadOptions,
        preview: bool,
        sink: &'a mut dyn FnMut(Incoming) -> ControlFlow<()>,
        watch: &'a mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Self {
        let summary = ReadSummary {
            format: options.format.unwrap_or(Format::Text),
            encoding: None,
            text_columns: Vec::new(),
            reviews: 0,
            annotations: 0,
            labelled_clauses: 0,
            links: 0,
            skipped: Vec::new(),
            repeated: Finding { reason: "repeated text".to_owned(), ..Finding::default() },
            problems: Vec::new(),
            warnings: Vec::new(),
        };
        Self {
            options,
            summary,
            shape: Shape::default(),
            sink,
            watch,
            preview,
            format_known: false,
            file: String::new(),
            one_of_several: false,
            share: 0.0..1.0,
            progress: Rc::default(),
            texts: HashSet::new(),
            repeats: HashMap::new(),
            occurrences: HashMap::new(),
            text_of_id: HashMap::new(),
            sample: BTreeMap::new(),
            offered: 0,
            language: LanguageCheck::default(),
        }
    }

    pub fn is_preview(&self) -> bool {
        self.preview
    }

    pub fn begin_file(&mut self, name: &str, one_of_several: bool, share: Range<f32>) {
        (self.file, self.one_of_several, self.share) = (name.to_owned(), one_of_several, share);
        self.progress.set(0.0);
    }

    /// An input of mixed formats goes by its first.
    pub fn found(&mut self, format: Format) {
        if !std::mem::replace(&mut self.format_known, true) {
            self.summary.format = format;
        }
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    /// The file's name without its folder and extension: the annotator, where none is given.
    pub fn file_stem(&self) -> String {
        super::stem(std::path::Path::new(&self.file))
    }

    pub fn progress(&self) -> Rc<Cell<f32>> {
        self.progress.clone()
    }

    pub fn skip(&mut self, reason: &str, place: &str) {
        let place = self.locate(place);
        Finding::record(&mut self.summary.skipped, reason, place);
    }

    pub fn problem(&mut self, reason: &str, place: &str) {
        let place = self.locate(place);
        Finding::record(&mut self.summary.problems, reason, place);
    }

    pub fn warn(&mut self, warning: String) {
        let warnings = &mut self.summary.warnings;
        if warnings.len() < 20 && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn invalid(&self, place: &str, cause: impl ToString) -> Error {
        Error::invalid(self.in_file(place), cause)
    }

    /// `place` with the file's name, for an error.
    pub fn in_file(&self, place: &str) -> String {
        if place.is_empty() { self.file.clone() } else { format!("{}, {place}", self.file) }
    }

    fn locate(&self, place: &str) -> String {
        if self.one_of_several || place.is_empty() { self.in_file(place) } else { place.to_owned() }
    }

    /// Passes a review on, or accounts for why not.
    pub fn take(&mut self, mut review: Review, place: &str, among: Among) -> Result<(), Error> {
        let Range { start, end } = self.share;
        let done = (start + self.progress.get() * (end - start)).min(1.0);
        if (self.watch)(done).is_break() {
            return Err(Error::Cancelled);
        } else if review.text.trim().is_empty() {
            self.skip(NO_TEXT, place);
            return Ok(());
        }
        self.check(&mut review, place)?;
        let hash = text_hash(&review.text);
        let is_new = self.identify(&mut review, hash, place, among)?;
        let is_repeat = is_new && !self.texts.insert(hash);
        if is_repeat {
            *self.repeats.entry(hash).or_default() += 1;
        }
        if let Some(reason) = self.filtered(&review, is_new, is_repeat) {
            self.skip(reason, place);
            return Ok(());
        }
        let incoming = Incoming { review, place: self.locate(place), done };
        let pending = Pending { incoming, is_new, is_repeat };
        let Some(size) = self.options.sample.filter(|_| !self.preview) else {
            return self.deliver(pending);
        };
        let lot = digest(&[&self.options.seed.to_string(), &pending.incoming.review.id]);
        self.sample.entry(lot).or_default().push((self.offered, pending));
        self.offered += 1;
        if self.sample.len() > size {
            self.sample.pop_last();
        }
        Ok(())
    }

    fn check(&mut self, review: &mut Review, place: &str) -> Result<(), Error> {
        let limit = limits::REVIEW_LENGTH;
        if review.text.len() > limit && review.text.chars().count() > limit {
            let cause = format!(
                "the text is over the limit of {limit} characters for one review; divide it or remove it"
            );
            return Err(Error::limit(self.in_file(place), cause));
        }
        let size = limits::MetaSize::of(&review.meta);
        if size.values > limits::META_VALUES || size.depth > limits::META_DEPTH {
            let (values, depth) = (limits::META_VALUES, limits::META_DEPTH);
            let cause = format!(
                "its other fields are over the limit of {values} values or {depth} levels; remove the largest"
            );
            return Err(Error::limit(self.in_file(place), cause));
        }
        for annotation in review.annotations.iter_mut().filter(|a| a.annotator.trim().is_empty()) {
            annotation.annotator = self.file_stem();
        }
        review.validate().map_err(|cause| self.invalid(place, cause))?;
        let values = review.meta.values().filter_map(|value| value.as_str());
        let mut texts = values.chain([review.text.as_str()]).filter(|text| !text.is_ascii());
        if texts.any(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
            self.problem("has �, which stands for bytes that could not be decoded", place);
        }
        Ok(())
    }

    /// Gives the review an id if it lacks one, and says whether that id is new in this input.
    fn identify(
        &mut self,
        review: &mut Review,
        hash: u64,
        place: &str,
        among: Among,
    ) -> Result<bool, Error> {
        if review.id.trim().is_empty() {
            let earlier = match among {
                Among::Input if !self.texts.contains(&hash) => 0,
                Among::Input => 1 + self.repeats.get(&hash).unwrap_or(&0),
                Among::Source(name) => {
                    let count = self.occurrences.entry((hash, text_hash(name))).or_default();
                    std::mem::replace(count, *count + 1)
                }
            };
            review.id = digest(&[&review.text, &earlier.to_string()]);
            if matches!(among, Among::Input) {
                return Ok(true);
            }
        }
        match self.text_of_id.insert(text_hash(&digest(&[&review.id])), hash) {
            Some(other) if other != hash => {
                let id = excerpt(&review.id);
                let cause = format!(
                    "the id {id:?} came earlier with another text; give each review its own id, or none"
                );
                Err(self.invalid(place, cause))
            }
            known => Ok(known.is_none()),
        }
    }

    fn filtered(&self, review: &Review, is_new: bool, is_repeat: bool) -> Option<&'static str> {
        let ReadOptions { drop_repeats, min_words, max_words, .. } = *self.options;
        if !is_new && review.annotations.is_empty() {
            Some("the same id and text came earlier")
        } else if drop_repeats && is_repeat && review.annotations.is_empty() {
            Some("repeated text")
        } else if min_words.is_some_and(|least| count_words(&review.text) < least) {
            Some("too few words")
        } else if max_words.is_some_and(|most| count_words(&review.text) > most) {
            Some("too many words")
        } else {
            None
        }
    }

    fn deliver(&mut self, Pending { incoming, is_new, is_repeat }: Pending) -> Result<(), Error> {
        let summary = &mut self.summary;
        summary.reviews += usize::from(is_new);
        for annotation in &incoming.review.annotations {
            summary.annotations += 1;
            summary.labelled_clauses += annotation.labels.iter().flatten().count();
            summary.links += annotation.links.len();
        }
        if is_repeat {
            summary.repeated.add(incoming.place.clone());
        }
        self.language.see(&incoming.review.text);
        match (self.sink)(incoming) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        }
    }

    /// Delivers the sample, in the input's order, once the whole input has had its chance.
    pub fn deliver_sample(&mut self) -> Result<(), Error> {
        let mut chosen: Vec<_> = std::mem::take(&mut self.sample).into_values().flatten().collect();
        chosen.sort_by_key(|(position, _)| *position);
        if self.offered > chosen.len() {
            let (reason, count) = ("not in the sample".to_owned(), self.offered - chosen.len());
            self.summary.skipped.push(Finding { reason, count, places: Vec::new() });
        }
        let total = chosen.len() as f32;
        chosen.into_iter().enumerate().try_for_each(|(index, (_, mut pending))| {
            pending.incoming.done = (index + 1) as f32 / total;
            self.deliver(pending)
        })
    }

    pub fn close(mut self) -> (ReadSummary, Shape) {
        self.summary.warnings.extend(self.language.warning());
        (self.summary, self.shape)
    }
}
