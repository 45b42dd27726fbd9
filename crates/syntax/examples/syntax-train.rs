//! Trains the tagger, parser, labeller and run-on model, and writes their weights.

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use clausa_corpus::{Span, TextIndex};
use clausa_syntax::training::{read_treebank, train};
use serde::Deserialize;

#[derive(Deserialize)]
struct Review {
    text: String,
    clauses: Vec<Span>,
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Box<dyn Error>> {
    let [treebank, corpus, out] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: syntax-train TRAIN.conllu REVIEWS.jsonl WEIGHTS".into());
    };
    let treebank = read_treebank(treebank.as_ref())?;
    let lines =
        fs::read_to_string(corpus).map_err(|error| format!("cannot read {corpus}: {error}"))?;
    let mut reviews = Vec::new();
    for review in serde_json::Deserializer::from_str(&lines).into_iter::<Review>() {
        let review =
            review.map_err(|error| format!("{corpus} must be a corpus with clauses: {error}"))?;
        let text = TextIndex::new(&review.text);
        reviews.push(review.clauses.iter().map(|&span| text.slice(span).to_owned()).collect());
    }
    let bytes = train(&treebank, &reviews, |step| eprintln!("{step}")).to_bytes()?;
    fs::write(out, &bytes).map_err(|error| format!("cannot write {out}: {error}"))?;
    println!("Wrote {} bytes to {out}", bytes.len());
    Ok(())
}
