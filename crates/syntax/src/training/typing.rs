//! Rewrites a review's clauses as a careless typist, or an export, would have them.

use clausa_corpus::{Span, TextIndex};
use rand::Rng;

const STOPS: [char; 3] = ['.', '!', '?'];

/// The same clauses, with other marks between them and perhaps in another case.
pub fn retyped(text: &str, clauses: &[Span], random: &mut impl Rng) -> (String, Vec<Span>) {
    let (index, marks, case) =
        (TextIndex::new(text), random.random_range(0..10), random.random_range(0..20));
    let bullet = ["- ", "-", "* ", "+ "][random.random_range(0..4)];
    let (mut typed, mut spans) = (String::new(), Vec::new());
    let (mut lead, mut lowers) = ("", false);
    for &clause in clauses {
        let mut clause = index.slice(clause).to_owned();
        if lowers && !clause.starts_with("I ") && !clause.starts_with("I'") {
            let first = clause.chars().next().map_or(0, char::len_utf8);
            clause.replace_range(..first, &clause[..first].to_lowercase());
        }
        let (stopped, bare) = (clause.ends_with(STOPS), clause.trim_end_matches(STOPS));
        let own_lead = std::mem::take(&mut lead);
        let mut gap = " ";
        lowers = false;
        let clause = match marks {
            // As in Booking.com's extracts.
            0..3 => {
                let words = clause.split(|c: char| !c.is_alphanumeric());
                words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
            }
            3 if stopped => {
                lead = bullet;
                bare.to_owned()
            }
            4 => bare.to_owned(),
            _ if stopped => {
                lowers = random.random_bool(0.6);
                let end =
                    ["", "", ",", ",", ",", ".", ".", " -", "...", ";"][random.random_range(0..10)];
                let may_touch =
                    end.starts_with(['.', ',']) || (end.is_empty() && !lowers && case > 7);
                if may_touch && random.random_bool(0.3) {
                    gap = "";
                }
                format!("{bare}{end}")
            }
            _ if random.random_bool(0.4) => {
                clause.replace(", ", " ").trim_end_matches(',').to_owned()
            }
            _ => clause,
        };
        let clause = match case {
            0..7 => clause.to_lowercase(),
            7 => clause.to_uppercase(),
            _ => clause,
        };
        if !clause.is_empty() {
            let start = typed.chars().count();
            typed.extend([own_lead, &clause]);
            spans.push(Span::new(start, typed.chars().count()));
            typed.push_str(gap);
        }
    }
    (typed, spans)
}
