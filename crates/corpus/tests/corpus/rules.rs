use clausa_corpus::BreachKind::{self, *};
use clausa_corpus::Scheme;

use crate::{annotation, clauses};

#[track_caller]
fn check(scheme: &str, letters: &str, links: &[(usize, usize)], expected: &[(usize, BreachKind)]) {
    let (annotation, clauses) = (annotation(letters, links), clauses(letters.len()));
    let breaches = Scheme::built_in(scheme).unwrap().breaches(annotation.argument(&clauses));
    assert_eq!(breaches.iter().map(|b| (b.clause, b.kind)).collect::<Vec<_>>(), expected);
}

#[test]
fn hotel_rules() {
    check("hotel", "MCPCB", &[(1, 0), (2, 1)], &[]);
    check("hotel", "MM", &[], &[(0, TooMany), (1, TooMany)]);
    check("hotel", "CP-", &[], &[(1, Unlinked), (2, Unlabelled)]);
    check("hotel", "CPP", &[(1, 0), (2, 1)], &[(2, WrongTarget)]);
    check("hotel", "CB", &[(1, 0)], &[(1, WrongTarget)]);
    check("hotel", "CCP", &[(2, 0), (2, 1)], &[(2, SeveralLinks)]);
}

#[test]
fn essay_rules() {
    check("essay", "MMCPP", &[(3, 2), (4, 3)], &[]);
    check("essay", "PPP", &[(0, 1), (1, 0), (2, 0)], &[(0, Cycle), (1, Cycle)]);
    // A clause between two cycles is on neither.
    let links = [(0, 0), (0, 1), (1, 2), (2, 3), (3, 2)];
    check("essay", "PPPP", &links, &[(0, SeveralLinks), (0, Cycle), (2, Cycle), (3, Cycle)]);
}
