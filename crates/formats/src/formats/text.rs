//! Plain text: one review a line, a paragraph or a file.

use std::io::{self, BufRead, Read};

use clausa_corpus::Review;

use crate::{
    Divide, Error, Format,
    input::decode::{TextFile, is_code_fence, too_long, with_line_feeds},
    intake::{Among, Intake, NO_TEXT},
    limits,
    record::trim,
};

/// `one_of_several` says that the file is in a folder, where a file is usually one review.
pub fn read(
    file: &TextFile,
    head: &str,
    one_of_several: bool,
    intake: &mut Intake,
) -> Result<(), Error> {
    intake.found(Format::Text);
    let divide = match intake.options.divide {
        Some(divide) => divide,
        None if one_of_several => Divide::Whole,
        None => guess(head, intake),
    };
    intake.shape.divide.get_or_insert(divide);
    let (mut input, mut lines) = (file.stream()?, Vec::new());
    let (mut text, mut first, mut any) = (String::new(), 0, false);
    for number in 1.. {
        let place = || intake.in_file(&format!("line {number}"));
        let line = next_line(&mut input, &mut lines, place).map_err(Error::reading(&file.path))?;
        let is_blank =
            |line: &String| trim(line).is_empty() || divide != Divide::Whole && is_code_fence(line);
        let blank = line.as_ref().is_none_or(is_blank);
        if let Some(line) = line.as_ref().filter(|_| !blank || divide == Divide::Whole) {
            first = if text.is_empty() { number } else { first };
            text.extend([line.trim_end(), "\n"]);
        }
        let ends =
            line.is_none() || divide == Divide::Lines || divide == Divide::Paragraphs && blank;
        // A text past the limit is handed over at once, to be refused.
        if ends || text.len() > limits::REVIEW_LENGTH * 5 {
            if !trim(&text).is_empty() {
                let mut review = Review { text: trim(&text).to_owned(), ..Review::default() };
                if one_of_several {
                    review.meta.insert("file".to_owned(), intake.file().into());
                }
                let place =
                    if divide == Divide::Whole { String::new() } else { format!("line {first}") };
                intake.take(review, &place, Among::Input)?;
                any = true;
            }
            text.clear();
        }
        if line.is_none() {
            break;
        }
    }
    if !any {
        intake.skip(NO_TEXT, "");
    }
    Ok(())
}

/// The next line without its end. `lines` keeps those that ended in a bare return, the last first.
fn next_line(
    input: &mut dyn BufRead,
    lines: &mut Vec<String>,
    place: impl Fn() -> String,
) -> io::Result<Option<String>> {
    if lines.is_empty() {
        let mut text = String::new();
        if input.take(limits::RECORD_BYTES as u64).read_line(&mut text)? == limits::RECORD_BYTES {
            return Err(io::Error::other(too_long(place())));
        }
        lines.extend(with_line_feeds(&text).lines().rev().map(str::to_owned));
    }
    Ok(lines.pop())
}

fn guess(head: &str, intake: &mut Intake) -> Divide {
    let lines: Vec<_> = head.lines().map(trim).filter(|line| !is_code_fence(line)).collect();
    let paragraphs: Vec<_> =
        lines.split(|line| line.is_empty()).filter(|p| !p.is_empty()).collect();
    let count: usize = paragraphs.iter().map(|paragraph| paragraph.len()).sum();
    if count == paragraphs.len() {
        return Divide::Lines;
    }
    // A wrapped line is nearly as long as the others, and stops inside a sentence.
    let pairs = paragraphs.iter().flat_map(|paragraph| paragraph.windows(2));
    let is_wrapped = |pair: &&[&str]| {
        (55..=100).contains(&pair[0].chars().count())
            && !pair[0].ends_with(['.', '!', '?'])
            && pair[1].starts_with(char::is_lowercase)
    };
    let wrapped = pairs.filter(is_wrapped).count() * 3 >= (count - paragraphs.len()) * 2;
    let (divide, unit) = match paragraphs.len() {
        1 if wrapped => (Divide::Whole, "the whole file"),
        1 => return Divide::Lines,
        several if wrapped || count <= several * 8 => (Divide::Paragraphs, "each paragraph"),
        _ => (Divide::Lines, "each line"),
    };
    intake.warn(format!(
        "{unit} was read as one review; it can be divided by lines, paragraphs or whole"
    ));
    divide
}
