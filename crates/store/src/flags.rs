//! An annotator's flags. A flag stays, from round to round, until it is answered or withdrawn.

use clausa_corpus::{Note, Span, best_overlap};

use crate::{Answer, Round, StoredReview};

pub struct Flag<'a> {
    pub round: &'a Round,
    pub note: &'a Note,
    pub answer: Option<&'a Answer>,
}

impl Flag<'_> {
    /// `None` for a flag on the whole review.
    pub fn clause(&self) -> Option<Span> {
        self.note.clause.map(|clause| self.round.clauses[clause])
    }
}

impl StoredReview {
    /// One annotator's flags, the newest round's first.
    pub fn flags(&self, name: &str) -> Vec<Flag<'_>> {
        let rounds: Vec<_> = self.rounds.iter().filter(|round| round.is_by(name)).collect();
        let mut flags: Vec<Flag<'_>> = Vec::new();
        for round in rounds.iter().rev() {
            let later = flags.len();
            for note in round.annotation.notes.iter().filter(|note| note.flagged) {
                let mut flag = Flag { round, note, answer: None };
                let is_here = |clause| is_same_place(clause, flag.clause());
                let is_repeated = flags[..later]
                    .iter()
                    .any(|other| is_here(other.clause()) && other.note.text == note.text);
                let mut answers = rounds.iter().flat_map(|round| &round.answers);
                let answer = answers.rfind(|a| is_here(a.clause) && a.question == note.text);
                flag.answer = answer;
                flags.extend((!is_repeated).then_some(flag));
            }
            if round.took_over_flags {
                break;
            }
        }
        flags
    }

    /// In an annotator's view, the unanswered flags, on the cuts that a new round starts from.
    pub fn flags_to_carry(&self) -> Vec<Note> {
        let name = self.rounds.first().map_or("", |round| &round.annotation.annotator);
        let open = self.flags(name).into_iter().filter(|flag| flag.answer.is_none());
        let carry = |flag: Flag<'_>| Note {
            clause: flag.clause().and_then(|clause| best_overlap(clause, self.latest_cuts())),
            ..flag.note.clone()
        };
        open.map(carry).collect()
    }
}

fn is_same_place(first: Option<Span>, second: Option<Span>) -> bool {
    match (first, second) {
        (Some(first), Some(second)) => first.start < second.end && second.start < first.end,
        _ => first == second,
    }
}
