mod offsets;
mod reviews;
mod rules;
mod schemes;
mod scores;

use clausa_corpus::{Annotation, Link, Span};

/// Clauses of three code points, one space apart.
fn clauses(count: usize) -> Vec<Span> {
    (0..count).map(|i| Span::new(i * 4, i * 4 + 3)).collect()
}

/// One letter a clause, `-` for no label, and support links as (source, target).
fn annotation(letters: &str, links: &[(usize, usize)]) -> Annotation {
    let ids = ["major_claim", "claim", "premise", "background"];
    let labels = letters.chars().map(|letter| Some(ids["MCPB".find(letter)?].to_owned()));
    let links =
        links.iter().map(|&(source, target)| Link { source, target, kind: "support".into() });
    Annotation::new("a", labels.collect(), links.collect())
}
