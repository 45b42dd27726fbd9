//! CoNLL for argument mining: a token a line, and a blank line after each review and annotation.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
};

use clausa_corpus::{Annotation, Argument, Link, Review, Span, TextIndex};
use unicode_segmentation::UnicodeSegmentation;

use crate::output::{Writer, folder::title, staging};

pub struct ConllWriter(pub BufWriter<File>);

impl ConllWriter {
    fn sequence(&mut self, review: &Review, annotation: Option<&Annotation>) -> io::Result<()> {
        let text = TextIndex::new(&review.text);
        let mut stretches = Vec::new();
        let mut end = 0;
        if let Some(argument) = annotation.map(|annotation| annotation.argument(&review.clauses)) {
            let components = components(&text, argument);
            for (number, &clause) in components.iter().enumerate() {
                let mut tag = camel_case(argument.label(clause).unwrap_or_default());
                if let Some((link, target)) = held_link(argument, &components, clause) {
                    tag += &format!(
                        ":{}:{}",
                        target as isize - number as isize,
                        camel_case(&link.kind)
                    );
                }
                let span = argument.clauses[clause];
                stretches.extend([(Span::new(end, span.start), None), (span, Some(tag))]);
                end = span.end;
            }
        }
        stretches.push((Span::new(end, text.len()), None));
        // The format leaves its third and fourth columns unused.
        let (id, by) =
            (escaped(&review.id), escaped(&annotation.map(|a| title(a, "/")).unwrap_or_default()));
        let mut number = 0;
        for (span, tag) in stretches {
            for (index, token) in tokens(text.slice(span)).enumerate() {
                number += 1;
                let prefix = if index == 0 { "B" } else { "I" };
                let tag = tag.as_ref().map_or("O".to_owned(), |tag| format!("{prefix}-{tag}"));
                writeln!(self.0, "{number}\t{token}\t{id}\t{by}\t{tag}")?;
            }
        }
        writeln!(self.0)
    }
}

impl Writer for ConllWriter {
    fn add(&mut self, review: &Review) -> io::Result<()> {
        if review.annotations.is_empty() {
            return self.sequence(review, None);
        }
        review.annotations.iter().try_for_each(|annotation| self.sequence(review, Some(annotation)))
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        staging::close(self.0)
    }
}

/// The clauses that get tags: those with a label and a token.
pub fn components(text: &TextIndex, argument: Argument) -> Vec<usize> {
    let has_token = |clause: usize| !text.slice(argument.clauses[clause]).chars().all(is_gap);
    (0..argument.clauses.len())
        .filter(|&clause| argument.label(clause).is_some() && has_token(clause))
        .collect()
}

/// The one link that a component's tag has room for, with its target's number.
pub fn held_link<'a>(
    argument: Argument<'a>,
    components: &[usize],
    clause: usize,
) -> Option<(&'a Link, usize)> {
    let mut outgoing = argument.links.iter().filter(|link| link.source == clause);
    outgoing.find_map(|link| Some((link, components.binary_search(&link.target).ok()?)))
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c.is_control()
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_gap).flat_map(|word| word.split_word_bounds())
}

fn one_word(name: &str) -> String {
    if name.is_empty() { "_".to_owned() } else { name.replace(is_gap, "_") }
}

/// One word that no other name gives, with white space written as in an address: `r%201`.
fn escaped(name: &str) -> String {
    let escape = |c: char| match is_gap(c) || c == '%' {
        true => c.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("%{byte:02X}")).collect(),
        false => c.to_string(),
    };
    one_word(&name.chars().map(escape).collect::<String>())
}

/// `major_claim` is `MajorClaim`. Dashes and colons would be taken for parts of the tag.
fn camel_case(id: &str) -> String {
    let capitalise = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    one_word(
        &id.split(|c: char| is_gap(c) || "_-:".contains(c)).map(capitalise).collect::<String>(),
    )
}
