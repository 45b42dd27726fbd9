//! Prints one JSON line a review of a corpus file: an array of vectors, one a clause.
//!
//! Usage: `neural-embed FILE.jsonl [ENCODER]`

use std::error::Error;
use std::io::Write;
use std::ops::ControlFlow;

use clausa_corpus::{Review, TextIndex};
use clausa_neural::{DeviceChoice, Downloader, Encoder, LIGHT_ENCODER};

/// Enough reviews at once that clauses of like length share a batch.
const REVIEWS_AT_ONCE: usize = 64;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next().ok_or("usage: neural-embed FILE.jsonl [ENCODER]")?;
    let name = arguments.next().unwrap_or_else(|| LIGHT_ENCODER.to_owned());
    let folder = match Downloader::from_env().find(&name) {
        Some(folder) => folder,
        None => Downloader::from_env().download(&name, &mut |_, _| ControlFlow::Continue(()))?,
    };
    let encoder = Encoder::load(&folder, DeviceChoice::Auto)?;

    let corpus = std::fs::read_to_string(file)?;
    let reviews = serde_json::Deserializer::from_str(&corpus).into_iter();
    let reviews = reviews.collect::<Result<Vec<Review>, _>>()?;
    let mut output = std::io::stdout().lock();
    for reviews in reviews.chunks(REVIEWS_AT_ONCE) {
        let mut clauses = Vec::new();
        for review in reviews {
            let index = TextIndex::new(&review.text);
            clauses.extend(review.clauses.iter().map(|&span| index.slice(span)));
        }
        let mut vectors = encoder.embed(&clauses)?.into_iter();
        for review in reviews {
            let vectors: Vec<_> = vectors.by_ref().take(review.clauses.len()).collect();
            writeln!(output, "{}", serde_json::to_string(&vectors)?)?;
        }
    }
    Ok(())
}
