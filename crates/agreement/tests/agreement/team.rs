use clausa_agreement::{
    Scope, agreement, annotators, bias, corpus_statistics, team_figures, trend,
};
use clausa_corpus::{Annotation, Scheme, Status};

use crate::notation::*;
use crate::simulation::{Team, simulate};

fn timed(mut round: Annotation, active_ms: u64, blind: bool) -> Annotation {
    (round.conditions.active_ms, round.conditions.blind) = (active_ms, blind);
    round
}

#[test]
fn assisted_blind_and_unassisted_work_stand_apart() {
    let reviews = [
        review([
            timed(assisted("a", "c c b o", "c c c -"), 4000, false),
            second("a", "o o o o"),
            gold("c b o o"),
        ]),
        review([timed(round("a", "c b"), 6000, true)]),
        review([round("a", "o")]),
    ];
    let found = bias(&Scheme::hotel(), &reviews);
    assert_eq!([found.assisted.ratings, found.blind.ratings, found.unassisted.ratings], [4, 2, 1]);
    assert_is(&found.seconds_difference, 1.0 - 3.0);
    assert_is(&found.label_differences[3].difference, 0.25 - 0.5);
    assert_undefined(&found.kappa_difference, "assisted");
    assert_undefined(&found.unassisted.seconds_per_clause, "No time");
    let fates = &found.suggestions;
    assert_eq!(
        [fates.shown, fates.accepted, fates.overturned, fates.overturned_accepted],
        [3, 2, 2, 1]
    );
    assert_is(&fates.overturned_acceptance, 0.5);
    assert_is(&fates.upheld_acceptance, 1.0);
    assert_undefined(&bias(&Scheme::hotel(), &reviews[..1]).seconds_difference, "blind");
}

#[test]
fn deference_to_suggestions_shows_and_its_absence_does_not() {
    let difference = |deference| {
        let reviews = simulate(Team { skills: &[0.7; 3], per_review: 3, deference }, 300, 2);
        bias(&Scheme::hotel(), &reviews).kappa_difference.interval.unwrap()
    };
    let [low, high] = difference(0.0);
    assert!(low < 0.0 && 0.0 < high, "{low} to {high}");
    assert!(difference(0.6)[0] > 0.0);
}

#[test]
fn each_annotator_has_progress_and_accuracy_from_the_first_round() {
    let with = |status, round| Annotation { status: Some(status), ..round };
    let reviews = [
        review([
            timed(round("a", "c o"), 3000, false),
            second("a", "c b"),
            round("b", "c b"),
            gold("c b"),
        ]),
        review([round("a", "m m"), with(Status::Draft, second("a", "m -")), gold("m c")]),
        review([
            with(Status::Skipped, round("a", "-")),
            with(Status::Draft, timed(round("new", "c"), 500, false)),
        ]),
    ];
    let team =
        annotators(&Scheme::hotel(), &reviews, &[vec!["a".into(), "b".into()], vec!["b".into()]]);
    let [a, b, new] = &team[..] else { panic!("{team:?}") };
    assert_eq!(
        [a.finished, a.drafts, a.skipped, a.rule_breaking, a.checks, a.shared_clauses],
        [2, 1, 1, 1, 1, 2]
    );
    assert_is(&a.check_accuracy, 0.5);
    assert_is(&a.seconds_per_clause, 1.5);
    assert_is(&a.colleague_kappa, 1.0 / 3.0);
    assert_is(&a.labels[0].share, 0.5);
    assert_is(&b.check_accuracy, 1.0);
    assert_eq!((new.finished, new.drafts, new.active_seconds), (0, 1, 0.5));
    assert_undefined(&new.check_accuracy, "hidden check");
}

#[test]
fn the_figures_at_once_are_the_figures_one_by_one() {
    let reviews = &simulate(Team { skills: &[0.7; 3], per_review: 2, deference: 0.2 }, 30, 0);
    let (scheme, scope) = (&Scheme::hotel(), &Scope { round: Some(1), ..Scope::default() });
    let checks = &vec![vec!["simulated-0".to_owned()]; 9];
    let found = team_figures(scheme, reviews, scope, checks);
    assert_eq!(found.agreement, agreement(scheme, reviews, scope));
    assert_eq!(found.annotators, annotators(scheme, reviews, checks));
    assert_eq!((found.trend, found.bias), (trend(scheme, reviews), bias(scheme, reviews)));
}

#[test]
fn statistics_count_gold_apart_from_last_rounds() {
    let first =
        review([round("a", "o o"), second("a", "m c>0"), round("b", "m c>0"), gold("m c!0")]);
    let found = corpus_statistics(&Scheme::hotel(), &[first, review([gold("c")])]);
    assert_eq!(
        [found.annotated_reviews, found.gold_reviews, found.rounds, found.words],
        [1, 2, 3, 6]
    );
    assert_eq!(
        (found.reviews_by_annotators, found.reviews_by_clauses),
        (vec![1, 0, 1], vec![0, 1, 1])
    );
    assert_eq!(
        (found.labels[1].gold, found.labels[1].annotated, found.labels[5].annotated),
        (2, 2, 0)
    );
    let links: Vec<_> =
        found.links.iter().map(|l| (l.kind.as_str(), l.gold, l.annotated)).collect();
    assert_eq!(links, [("support", 0, 2), ("attack", 1, 0)]);
}
