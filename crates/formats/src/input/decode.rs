//! Turns a file's bytes into text, whatever they were saved as.

use std::{
    cell::Cell,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
    rc::Rc,
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{
    Error,
    intake::{Intake, language::is_plainly_english},
    limits,
};

const CHUNK: usize = 64 << 10;

/// How much of a file's start the guesses about its layout look at.
const HEAD: u64 = 256 << 10;

/// How far a preview looks for a byte that is not ASCII. An import looks to the end.
const PREVIEW_SCAN: u64 = 8 << 20;

/// A file whose encoding is known.
pub struct TextFile {
    pub path: PathBuf,
    encoding: &'static Encoding,
    progress: Rc<Cell<f32>>,
}

impl TextFile {
    pub fn open(path: &Path, intake: &mut Intake) -> Result<Self, Error> {
        let start = first_bytes(path)?;
        let named = intake.options.encoding.as_deref().map(|label| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                let cause = "there is no such encoding; try utf-8, utf-16le or windows-1252";
                Error::invalid(format!("{label:?}"), cause)
            })
        });
        let marked = Encoding::for_bom(&start).map(|(encoding, _)| encoding);
        let encoding = match marked.or(named.transpose()?) {
            Some(encoding) => encoding,
            None => {
                let reach = if intake.is_preview() { PREVIEW_SCAN } else { u64::MAX };
                let guess = guess(path, reach).map_err(Error::reading(path))?;
                if guess != UTF_8 {
                    intake.warn(format!(
                        "the text is not UTF-8 and was read as {}; if letters look wrong, undo the import and name the encoding",
                        guess.name()
                    ));
                }
                guess
            }
        };
        let (text, ..) = encoding.decode(&start);
        let is_binary = |c: &char| c.is_control() && !c.is_whitespace() && *c != '\u{1b}';
        if text.chars().filter(is_binary).count() > 4 + text.chars().count() / 12 {
            let cause = "it is not text, or is UTF-16 with no byte-order mark; name its encoding, or save it as CSV in UTF-8 or as Excel";
            return Err(intake.invalid("", cause));
        }
        intake.summary.encoding.get_or_insert_with(|| encoding.name().to_owned());
        Ok(Self { path: path.to_owned(), encoding, progress: intake.progress() })
    }

    pub fn stream(&self) -> Result<Box<dyn BufRead>, Error> {
        Ok(Box::new(BufReader::with_capacity(CHUNK, self.decoded(self.progress.clone())?)))
    }

    /// The start of the text, in whole lines where it has any, and with line feeds for their ends.
    pub fn head(&self) -> Result<String, Error> {
        let mut bytes = Vec::new();
        let mut head = self.decoded(Rc::default())?.take(HEAD);
        head.read_to_end(&mut bytes).map_err(Error::reading(&self.path))?;
        if head.limit() == 0
            && let Some(end) = bytes.iter().rposition(|byte| b"\r\n".contains(byte))
        {
            bytes.truncate(end + 1);
        }
        Ok(with_line_feeds(&String::from_utf8_lossy(&bytes)))
    }

    /// The whole text with its line ends as they are, for when offsets point into it.
    pub fn exact(&self) -> Result<String, Error> {
        let mut bytes = Vec::new();
        let mut text = self.decoded(Rc::default())?.take(limits::RECORD_BYTES as u64);
        text.read_to_end(&mut bytes).map_err(Error::reading(&self.path))?;
        if text.limit() == 0 {
            return Err(too_long(self.path.display()));
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn decoded(&self, progress: Rc<Cell<f32>>) -> Result<impl Read + use<>, Error> {
        let file = File::open(&self.path).map_err(Error::reading(&self.path))?;
        let size = file.metadata().map_err(Error::reading(&self.path))?.len();
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(Some(self.encoding)).strip_bom(true);
        Ok(builder.build(Metered { file, read: 0, size, progress }))
    }
}

pub fn first_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut bytes));
    read.map_err(Error::reading(path))?;
    Ok(bytes)
}

pub fn with_line_feeds(text: &str) -> String {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.to_owned()
    }
}

pub fn too_long(place: impl ToString) -> Error {
    let megabytes = limits::RECORD_BYTES >> 20;
    Error::limit(place, format!("it is over the limit of {megabytes} MB for one record; divide it"))
}

/// A line such as "```csv", which comes along when a table is copied from a chat or a README.
pub fn is_code_fence(line: &str) -> bool {
    let language = line.trim().strip_prefix("```");
    language.is_some_and(|language| language.chars().all(|c| c.is_ascii_alphanumeric()))
}

/// From the first stretch that is not plain ASCII, which may come very late in a file.
fn guess(path: &Path, reach: u64) -> io::Result<&'static Encoding> {
    let (mut input, mut sample) = (File::open(path)?.take(reach), Vec::new());
    let mut read = |sample: &mut Vec<u8>| input.by_ref().take(CHUNK as u64).read_to_end(sample);
    while read(&mut sample)? > 0 && Encoding::ascii_valid_up_to(&sample) == sample.len() {
        sample.clear();
    }
    read(&mut sample)?;
    // The detector rules out UTF-8 at one broken byte, which would garble all the sound letters.
    let (mut sound, mut broken) = (0, 0);
    for chunk in sample.utf8_chunks() {
        sound += chunk.valid().len() - chunk.valid().chars().count();
        broken += chunk.invalid().len();
    }
    if sound >= broken {
        return Ok(UTF_8);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    // English has too few such bytes to guess from, so the detector is told where it comes from.
    let country = is_plainly_english(&String::from_utf8_lossy(&sample)).then_some(&b"uk"[..]);
    Ok(detector.guess(country, Utf8Detection::Deny))
}

struct Metered {
    file: File,
    read: u64,
    size: u64,
    progress: Rc<Cell<f32>>,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.read += count as u64;
        self.progress.set(self.read as f32 / self.size.max(1) as f32);
        Ok(count)
    }
}
