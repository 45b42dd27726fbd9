use clausa_app::Order;
use clausa_corpus::{Review, Scheme, Via, text_hash};
use clausa_store::{Edit, Project};

use crate::{Window, invented, label, suggested, unlabelled};

/// A window on these reviews, with their own annotator at the desk.
fn as_their_annotator(reviews: &[Review]) -> Window {
    let window = Window::new("hotel", reviews);
    window.app.set_annotator("model".into()).unwrap();
    window
}

#[test]
fn each_suggestion_has_a_runner_up_and_says_how_sure_it_is() {
    let window = Window::new("hotel", &unlabelled(&invented(6)));
    let all: Vec<_> = (0..6).flat_map(|index| window.open(index).suggestions.clauses).collect();
    assert!(
        all.iter().all(|clause| clause.runner_up.as_ref().unwrap().value != clause.label.value)
    );
    let sure = all.iter().filter(|clause| clause.is_sure(&Scheme::hotel())).count();
    assert!(0 < sure && sure < all.len(), "{sure} of {}", all.len());
}

#[test]
fn no_premise_is_suggested_where_it_could_link_to_nothing() {
    let window = Window::new("hotel", &unlabelled(&invented(1)));
    let desk = window.open(0);
    let premise = suggested(&desk).iter().position(|&label| label == "premise").unwrap();
    let others = (0..desk.rounds[0].clauses.len()).filter(|&clause| clause != premise);
    let desk = window.edit(&desk, others.map(|clause| label(&desk, clause, "other")).collect());
    assert_ne!(suggested(&desk)[premise], "premise");
}

#[test]
fn the_review_in_hand_gets_the_model_that_learned_the_last_one() {
    let window = Window::new("hotel", &unlabelled(&invented(2)));
    let desk = window.open(0);
    let mut edits: Vec<_> =
        (0..desk.rounds[0].clauses.len()).map(|clause| label(&desk, clause, "other")).collect();
    edits.push(Edit::Finish { override_reason: None });
    window.edit(&desk, edits);
    window.wait_for(|| {
        window.open(1).suggestions.clauses[0].label.model.starts_with("lspi-").then_some(())
    });
}

#[test]
fn why_shows_only_the_askers_own_clauses() {
    let reviews = invented(12);
    let window = as_their_annotator(&[&unlabelled(&reviews[..1]), &reviews[1..]].concat());
    window.wait_until_learned(11);
    let desk = window.wait_for(|| {
        Some(window.open(0))
            .filter(|desk| desk.suggestions.clauses[6].label.model.starts_with("lspi-"))
    });
    // "Staff were welcoming and switched between about four languages."
    let why = window.app.why(window.key(0), 6, None).unwrap().unwrap();
    let (advice, reasons) = (&desk.suggestions.clauses[6], why.reasons);
    assert_eq!(
        [&why.label, &why.rival],
        [&advice.label.value, &advice.runner_up.as_ref().unwrap().value]
    );
    assert!(reasons.words + reasons.position > 0.0);
    assert_eq!((reasons.last_round, reasons.this_round, why.similar.len()), (None, 0.0, 3));
    assert!(
        why.similar.iter().all(|similar| reviews[similar.number - 1].text.contains(&similar.text)
            && similar.number > 1)
    );
    let other = window.app.why(window.key(0), 6, Some(why.rival.clone())).unwrap().unwrap();
    assert_eq!((other.label, other.rival), (why.rival, why.label));
    assert_eq!(window.app.why(window.key(0), 99, None).unwrap(), None);

    window.app.set_annotator("Ann".into()).unwrap();
    window.open(0);
    assert_eq!(window.app.why(window.key(0), 6, None).unwrap().unwrap().similar, []);
    window.app.set_suggestions(false).unwrap();
    assert_eq!(window.app.why(window.key(0), 6, None).unwrap(), None);
}

#[test]
fn a_second_look_leads_with_a_slip_and_names_its_twin() {
    let mut reviews = invented(12);
    let mut twin = Review {
        id: "twin".into(),
        text: format!("{} Thanks.", reviews[0].text),
        ..reviews[0].clone()
    };
    twin.annotations[0].labels[11] = Some("background".into());
    reviews.push(twin);
    let window = as_their_annotator(&reviews);
    let looks = window.app.second_looks("job".into()).unwrap();
    let slip = looks.iter().take(3).find(|look| look.number == 13).unwrap();
    assert_eq!((&*slip.text, &*slip.given), ("Well worth booking.", "background"));
    let twin = slip.twin.as_ref().unwrap();
    assert_eq!((twin.number, &*twin.label), (1, "recommendation"));

    let (clause, shown) = (slip.clause, slip.shown.clone());
    let label = Some(slip.given.clone());
    let kept = Edit::Label { clause, label, via: Via::Kept, shown, replaces: None };
    window.app.edit(slip.review.clone(), 2, vec![kept], 0).unwrap();
    let again = window.app.second_looks("job".into()).unwrap();
    assert_eq!((again.contains(slip), again.len()), (false, looks.len() - 1));

    window.app.set_annotator("Ann".into()).unwrap();
    assert_eq!(window.app.second_looks("job".into()).unwrap(), []);
}

#[test]
fn the_informative_order_gives_each_open_review_once() {
    let window = Window::new("hotel", &unlabelled(&invented(14)));
    window.app.set_order(Order::Informative).unwrap();
    let (mut done, mut from) = (Vec::new(), None);
    while let Some(key) = window.app.most_informative(from).unwrap() {
        let desk = window.wait_for(|| {
            Some(window.app.open_review(key.clone()).unwrap())
                .filter(|desk| !desk.suggestions.pending)
        });
        done.push(window.edit(&desk, vec![Edit::Skip]).number);
        from = Some(key);
    }
    done.sort();
    assert_eq!(done, (1..=14).collect::<Vec<_>>());
    let window = window.relaunch();
    window.app.start().unwrap();
    assert_eq!(window.app.model_choices().unwrap().order, Order::Informative);
}

#[test]
fn the_model_page_scores_on_held_out_reviews_and_counts_bulk() {
    let reviews = invented(21);
    let window = as_their_annotator(&[&unlabelled(&reviews[..1]), &reviews[1..]].concat());
    let desk = window.open(0);
    let take = |advice: &clausa_suggest::ClauseSuggestion| Edit::Label {
        clause: advice.clause,
        label: Some(advice.label.value.clone()),
        via: Via::Bulk,
        shown: Some(advice.label.clone()),
        replaces: None,
    };
    let mut edits: Vec<_> = desk.suggestions.clauses.iter().map(take).collect();
    edits.push(Edit::Finish { override_reason: Some("no links".into()) });
    window.edit(&desk, edits);

    let report = window.app.model_report("job".into()).unwrap();
    let held_out: Vec<_> =
        reviews.iter().filter(|review| text_hash(&review.text).is_multiple_of(6)).collect();
    assert_eq!(report.held_out_reviews, held_out.len());
    let ends = [report.curve.first(), report.curve.last()].map(|point| point.unwrap().reviews);
    assert_eq!(ends, [0, 21 - held_out.len()]);
    let scored: usize = report.by_label.iter().map(|score| score.clauses).sum();
    assert_eq!(scored, held_out.iter().map(|review| review.clauses.len()).sum::<usize>());
    assert_eq!(
        (report.acceptance.shown, report.acceptance.agreed, report.acceptance.in_bulk),
        (12, 12, 12)
    );
}

#[test]
fn other_window_sizes_retrain_the_model_which_can_be_exported_alone() {
    let window = Window::new("hotel", &[&unlabelled(&invented(1)), &invented(4)[1..]].concat());
    window.wait_until_learned(3);
    let model = || window.open(0).suggestions.clauses[0].label.model.clone();
    let before = window.wait_for(|| Some(model()).filter(|id| id.starts_with("lspi-")));
    window.app.set_windows(3, 1).unwrap();
    let after = window.wait_for(|| Some(model()).filter(|id| *id != before));
    let choices = window.app.model_choices().unwrap();
    assert_eq!((choices.type_l, choices.type_c), (3, 1));

    window.app.export_model(window.path("model.clausa")).unwrap();
    let exported = Project::open(&window.path("model.clausa")).unwrap();
    assert_eq!(
        exported.models().unwrap().into_iter().map(|model| model.id).collect::<Vec<_>>(),
        [after]
    );
    assert_eq!(exported.counts(None).unwrap().all, 0);
    assert!(window.app.export_model(window.path("model.clausa")).is_err());
    assert!(window.path("model.clausa").exists());
}
