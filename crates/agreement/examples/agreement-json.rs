//! Prints a corpus file's agreement and Dawid-Skene gold, for `tests/statistics` to check.

use clausa_agreement::{Method, Scope, Voters, agreement};
use clausa_corpus::{Review, Scheme};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let file = arguments.next().ok_or("usage: agreement-json CORPUS.jsonl [SCHEME.json]")?;
    let scheme = match arguments.next() {
        Some(path) => Scheme::from_json(&std::fs::read_to_string(path)?)?,
        None => Scheme::hotel(),
    };
    let lines = std::fs::read_to_string(file)?;
    let reviews: Vec<Review> = lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let voters = Voters::fit(&scheme, &reviews, Method::DawidSkene);
    let gold: Vec<_> = reviews.iter().map(|review| voters.gold(&scheme, review, &[])).collect();
    let agreement = agreement(&scheme, &reviews, &Scope::default());
    println!("{}", serde_json::json!({ "agreement": agreement, "dawid_skene": gold }));
    Ok(())
}
