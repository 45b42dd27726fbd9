use clausa_corpus::score::Scores;

use crate::{annotation, clauses};

#[test]
fn scores_equal_a_count_by_hand() {
    let clauses = clauses(5);
    let expected = annotation("MCPP-", &[(1, 0), (2, 1), (3, 1)]);
    let mut predicted = annotation("MCCPP", &[(1, 0), (2, 0), (3, 1), (4, 1)]);
    predicted.links[2].kind = "attack".into();
    let mut scores = Scores::default();
    assert_eq!((scores.labels.macro_f1(), scores.links.f1()), (None, None));
    scores.add(expected.argument(&clauses), predicted.argument(&clauses));
    assert_eq!(scores.labels.accuracy(), Some(0.75));
    assert!((scores.labels.macro_f1().unwrap() - 7.0 / 9.0).abs() < 1e-12);
    assert_eq!(scores.links.f1(), Some(1.0 / 3.0));
}
