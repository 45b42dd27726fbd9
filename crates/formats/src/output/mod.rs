//! What every format's writer shares.

pub mod folder;
pub mod staging;

use std::io::{self, Write};

use clausa_corpus::{Review, Scheme};
use serde::Serialize;

use crate::envelope;

/// Takes valid reviews, and writes them under a staging folder.
pub trait Writer {
    fn add(&mut self, review: &Review) -> io::Result<()>;

    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// Adds the names that a review's export uses, since a tool refuses those not in its config.
pub fn widen(scheme: &mut Scheme, review: &Review) {
    for annotation in &review.annotations {
        for (_, _, label) in envelope::spans_of(annotation, review) {
            scheme.add_label(label.unwrap_or(envelope::UNLABELLED));
        }
        annotation.links.iter().for_each(|link| scheme.add_link_type(&link.kind));
    }
}

/// JSON on one line, even for readers that also break lines at Unicode's other line separators.
pub fn json_line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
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
