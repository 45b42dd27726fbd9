//! Trains the cut model on a corpus, and writes its weights.

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use clausa_corpus::Review;
use clausa_syntax::training::{shipped, train_cuts};

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Box<dyn Error>> {
    let [corpus, out] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: syntax-train-cuts REVIEWS.jsonl WEIGHTS".into());
    };
    let lines =
        fs::read_to_string(corpus).map_err(|error| format!("cannot read {corpus}: {error}"))?;
    let mut reviews = Vec::new();
    for review in serde_json::Deserializer::from_str(&lines).into_iter::<Review>() {
        let review = review.map_err(|error| format!("{corpus} must be a corpus: {error}"))?;
        review.validate().map_err(|error| format!("review {}: {error}", review.id))?;
        reviews.push((review.text, review.clauses));
    }
    if reviews.iter().all(|(_, clauses)| clauses.is_empty()) {
        return Err(format!("{corpus} has no review with clauses").into());
    }
    let bytes = train_cuts(shipped(), &reviews, |step| eprintln!("{step}")).to_bytes()?;
    fs::write(out, &bytes).map_err(|error| format!("cannot write {out}: {error}"))?;
    println!("Wrote {} bytes to {out}", bytes.len());
    Ok(())
}
