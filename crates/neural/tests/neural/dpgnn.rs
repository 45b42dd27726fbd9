use clausa_corpus::Span;
use clausa_neural::{
    Component, Dpgnn, Encoder, Error, Node, Pair, PairEncoding, Probe, Settings, Shape,
};

use crate::tiny::{self, THINGS, Task, component, distance};

fn trained(encoder: &Encoder) -> Dpgnn {
    Task::about(&THINGS[..2]).train(encoder, &tiny::settings(10))
}

#[test]
fn models_can_be_shared_between_threads() {
    let encoder = tiny::encoder("bert", 0);
    let (model, task) = (trained(&encoder), Task::about(&THINGS));
    let elsewhere =
        std::thread::scope(|scope| scope.spawn(|| task.scores(&model, &encoder)).join());
    assert_eq!(elsewhere.unwrap(), task.scores(&model, &encoder));
}

#[test]
fn any_pair_scores_the_same_alone_as_in_a_batch() {
    let stray =
        [(Span::new(0, 3), Some(99)), (Span::new(9, 2), Some(1)), (Span::new(50, 60), None)];
    let components = [
        component("the bed was very clean ."),
        component("awful"),
        component(""),
        component("\u{200b}"),
        component("🛏️ rooms 床"),
        component(&"very dirty ".repeat(400)),
        Component { text: "the pool".into(), words: Vec::new() },
        Component {
            text: "the bar".into(),
            words: stray.map(|(span, head)| Node { span, head }).into(),
        },
    ];
    let all = || components.iter();
    let pairs: Vec<_> =
        all().flat_map(|source| all().map(move |target| Pair { source, target })).collect();
    for (architecture, width, reading, probe) in [
        ("bert", Some(16), PairEncoding::Together, Probe::Pair),
        ("bert", Some(16), PairEncoding::Apart, Probe::Pair),
        ("roberta", None, PairEncoding::Together, Probe::Pair),
        ("bert", Some(16), PairEncoding::Together, Probe::Component),
        ("bert", Some(16), PairEncoding::Together, Probe::Word),
    ] {
        let encoder = tiny::encoder(architecture, 0);
        let shape = Shape { width, reading, max_tokens: 32, probe, ..tiny::settings(1).shape };
        let model =
            Task::about(&THINGS[..2]).train(&encoder, &Settings { shape, ..tiny::settings(5) });
        let together = model.score(&encoder, &pairs).unwrap();
        let alone: Vec<_> =
            pairs.iter().flat_map(|&pair| model.score(&encoder, &[pair]).unwrap()).collect();
        assert!(distance(&together, &alone) < 1e-5);
        assert!(distance(&together[..1], &together[1..2]) > 1e-4, "it ignores its input");
        assert!(together.iter().all(|scores| (scores.iter().sum::<f32>() - 1.0).abs() < 1e-5));
        assert!(model.score(&encoder, &[]).unwrap().is_empty());
    }
}

#[test]
fn a_pair_is_cut_only_when_it_does_not_fit() {
    let (encoder, shape) =
        (tiny::encoder("bert", 0), Shape { max_tokens: 8, ..tiny::settings(1).shape });
    for (source, target, cut) in [
        ("the bed was", "very clean", false),
        ("the bed was", "very very clean", true),
        ("the bed was very clean", "", false),
        ("the bed was very very clean", "", true),
    ] {
        let pair = Pair { source: &component(source), target: &component(target) };
        assert_eq!(shape.cuts(&encoder, pair).unwrap(), cut, "{pair:?}");
    }
}

#[test]
fn the_dependency_tree_changes_the_score() {
    let encoder = tiny::encoder("bert", 0);
    let (chain, target) = (component("the bed was very clean"), component("dirty rooms"));
    let mut star = chain.clone();
    star.words[..4].iter_mut().for_each(|word| word.head = Some(4));
    let pairs = [&chain, &star].map(|source| Pair { source, target: &target });
    let scores = Task::about(&THINGS[..2])
        .train(&encoder, &tiny::settings(2))
        .score(&encoder, &pairs)
        .unwrap();
    assert!(distance(&scores[..1], &scores[1..]) > 1e-4);
}

#[test]
fn a_stored_model_scores_the_same() {
    let encoder = tiny::encoder("bert", 0);
    let (model, task) = (trained(&encoder), Task::about(&THINGS));
    let read = Dpgnn::from_bytes(&model.to_bytes().unwrap(), &encoder).unwrap();
    assert_eq!(read.classes(), tiny::classes());
    assert_eq!(task.scores(&read, &encoder), task.scores(&model, &encoder));
}

#[test]
fn another_encoder_is_refused() {
    let (model, other) = (trained(&tiny::encoder("bert", 0)), tiny::encoder("bert", 1));
    let errors = [
        Dpgnn::from_bytes(&model.to_bytes().unwrap(), &other).unwrap_err(),
        model.score(&other, &[]).unwrap_err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Error::OtherEncoder { .. })));
}

#[test]
fn a_broken_model_is_refused_with_the_cause() {
    let encoder = tiny::encoder("bert", 0);
    let bytes = trained(&encoder).to_bytes().unwrap();
    let changed = |from: &str, to: &str| {
        let at = bytes.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
        [&bytes[..at], to.as_bytes(), &bytes[at + from.len()..]].concat()
    };
    let not_a_number = [&bytes[..bytes.len() - 4], &f32::NAN.to_le_bytes()].concat();
    for (blob, cause) in [
        (Vec::new(), "header"),
        (bytes[..bytes.len() - 1].to_vec(), "incomplete"),
        (changed("clausa.dpgnn", "another.tool"), "something else"),
        (changed(r#"version\":1"#, r#"version\":9"#), "newer version"),
        (changed(r#"width\":16"#, r#"width\":17"#), "projection.weight is missing or damaged"),
        (changed("gat.score", "gat.scorn"), "gat.score is missing"),
        (not_a_number, "damaged"),
    ] {
        let error = Dpgnn::from_bytes(&blob, &encoder).unwrap_err();
        assert!(matches!(&error, Error::BrokenModel(why) if why.contains(cause)), "{error}");
    }
}
