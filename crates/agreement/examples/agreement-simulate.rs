//! Compares majority and Dawid-Skene on simulated teams.
//!
//! With a path, it writes a corpus of 2,000 reviews by five simulated annotators there instead.

mod simulation;

use clausa_agreement::{Method, Voters};
use clausa_corpus::Scheme;
use simulation::{Team, accuracy, simulate};

const MIXED: &[f64] = &[0.95, 0.85, 0.7, 0.55, 0.4];
const EVEN: &[f64] = &[0.8; 5];
const SEEDS: u64 = 5;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if let Some(path) = std::env::args_os().nth(1) {
        let reviews = simulate(Team { skills: MIXED, per_review: 5, deference: 0.15 }, 2000, 0);
        let lines: Result<Vec<_>, _> = reviews.iter().map(serde_json::to_string).collect();
        return Ok(std::fs::write(path, lines?.join("\n") + "\n")?);
    }
    println!("| skill | annotators a review | reviews | majority | Dawid-Skene |");
    for (name, skills, per_review, reviews) in [
        ("mixed", MIXED, 2, 200),
        ("mixed", MIXED, 3, 200),
        ("mixed", MIXED, 5, 200),
        ("mixed", MIXED, 3, 20),
        ("even", EVEN, 3, 200),
        ("even", EVEN, 3, 20),
    ] {
        let team = Team { skills, per_review, deference: 0.0 };
        let corpora: Vec<_> = (0..SEEDS).map(|seed| simulate(team, reviews, seed)).collect();
        let [majority, dawid_skene] = [Method::Majority, Method::DawidSkene].map(|method| {
            let scores =
                corpora.iter().map(|c| accuracy(&Voters::fit(&Scheme::hotel(), c, method), c));
            100.0 * scores.sum::<f64>() / SEEDS as f64
        });
        println!("| {name} | {per_review} | {reviews} | {majority:.1}% | {dawid_skene:.1}% |");
    }
    Ok(())
}
