use std::collections::HashMap;
use std::ops::ControlFlow;

use candle_core::{Device, Tensor};
use clausa_neural::{Dpgnn, Encoder, Error, Pair, PairEncoding, Result, Settings, Shape, Tuning};

use crate::tiny::{self, THINGS, Task, classes, go_on, settings};

fn weights(model: &Dpgnn) -> HashMap<String, Tensor> {
    candle_core::safetensors::load_buffer(&model.to_bytes().unwrap(), &Device::Cpu).unwrap()
}

fn moved(before: &Tensor, after: &Tensor) -> f32 {
    (before - after).unwrap().abs().unwrap().max_all().unwrap().to_scalar().unwrap()
}

fn train(
    encoder: &Encoder,
    classes: &[&str],
    examples: &[(Pair, usize)],
    settings: &Settings,
) -> Result<Dpgnn> {
    let classes: Vec<_> = classes.iter().map(|&class| class.to_owned()).collect();
    Dpgnn::train(encoder, &classes, examples, &[], None, settings, &mut go_on)
        .map(|done| done.dpgnn)
}

#[test]
fn it_learns_whether_two_clauses_agree() {
    let encoder = tiny::encoder("bert", 0);
    for reading in [PairEncoding::Together, PairEncoding::Apart] {
        let settings = Settings { shape: Shape { reading, ..settings(1).shape }, ..settings(20) };
        let model = Task::about(&THINGS).train(&encoder, &settings);
        let unseen = Task::about(&["view", "pool", "bed"]);
        assert!(unseen.accuracy(&model, &encoder) >= 0.95, "{reading:?}");
    }
}

/// With no decay, only a gradient can move a weight.
#[test]
fn every_weight_of_the_head_and_of_the_encoder_gets_a_gradient() {
    let (encoder, task) = (tiny::encoder("bert", 0), Task::about(&THINGS[..2]));
    for reading in [PairEncoding::Together, PairEncoding::Apart] {
        let weights_at = |rate| {
            let shape = Shape { reading, ..settings(1).shape };
            let settings = Settings {
                shape,
                tuning: Tuning::Whole,
                weight_decay: 0.0,
                learning_rate: rate,
                encoder_learning_rate: rate,
                ..settings(1)
            };
            weights(&task.train(&encoder, &settings))
        };
        let (before, after) = (weights_at(0.0), weights_at(1e-2));
        let pretrained = tiny::weights("bert", 0);
        assert!(pretrained.iter().all(|(name, weight)| moved(weight, &before[name]) == 0.0));
        assert_eq!(before.len(), pretrained.len() + 16);
        // A key's bias adds the same to a whole row of scores, so its true gradient is zero.
        for (name, weight) in before.iter().filter(|(name, _)| !name.ends_with("key.bias")) {
            assert!(moved(weight, &after[name]) > 1e-3, "{name}");
        }
    }
}

#[test]
fn tuned_top_layers_are_stored_and_leave_the_encoder_alone() {
    let (encoder, task) = (tiny::encoder("bert", 0), Task::about(&THINGS[..2]));
    let before = encoder.embed(&["the bed"]).unwrap();
    let tuned =
        Settings { tuning: Tuning::TopLayers(1), encoder_learning_rate: 3e-3, ..settings(25) };
    let model = task.train(&encoder, &tuned);
    let layers: Vec<_> = weights(&model).into_keys().filter(|name| name.starts_with('e')).collect();
    assert!(layers.len() == 16 && layers.iter().all(|name| name.starts_with("encoder.layer.1.")));
    assert_eq!(encoder.embed(&["the bed"]).unwrap(), before);

    let read = Dpgnn::from_bytes(&model.to_bytes().unwrap(), &encoder).unwrap();
    assert_eq!(task.scores(&read, &encoder), task.scores(&model, &encoder));
    assert_eq!(task.accuracy(&read, &encoder), 1.0);
}

#[test]
fn adapters_learn_and_are_all_that_is_stored_of_the_encoder() {
    let (encoder, task) = (tiny::encoder("bert", 0), Task::about(&THINGS[..2]));
    let model = task.train(&encoder, &Settings { tuning: Tuning::Adapters(2), ..settings(25) });
    let stored: Vec<_> = weights(&model).into_iter().filter(|w| w.0.starts_with('e')).collect();
    assert_eq!(stored.len(), 8);
    for (name, weight) in stored {
        assert!(
            weight.elem_count() == 64 && moved(&weight.zeros_like().unwrap(), &weight) > 1e-3,
            "{name}"
        );
    }
    let read = Dpgnn::from_bytes(&model.to_bytes().unwrap(), &encoder).unwrap();
    assert_eq!(task.scores(&read, &encoder), task.scores(&model, &encoder));
    assert_eq!(task.accuracy(&read, &encoder), 1.0);
}

#[test]
fn a_seed_fixes_the_model_wherever_the_states_are_kept() {
    let (encoder, task) = (tiny::encoder("bert", 0), Task::about(&THINGS[..2]));
    let bytes = |seed, cache_bytes| {
        task.train(&encoder, &Settings { seed, cache_bytes, ..settings(2) }).to_bytes().unwrap()
    };
    let in_memory = bytes(7, usize::MAX);
    assert!(in_memory == bytes(7, 0) && in_memory == bytes(7, 20_000));
    assert!(in_memory != bytes(8, usize::MAX));
}

#[test]
fn balance_lifts_a_rare_class() {
    let (encoder, task) = (tiny::encoder("bert", 0), Task::about(&THINGS));
    let pair = task.examples()[0].0;
    let examples: Vec<_> = (0..200).map(|index| (pair, usize::from(index % 10 == 0))).collect();
    let rare = |balance| {
        let settings = Settings { balance, batch_size: 200, dropout: 0.0, ..settings(30) };
        let model = train(&encoder, &["support", "attack"], &examples, &settings).unwrap();
        model.score(&encoder, &[pair]).unwrap()[0][1]
    };
    let (plain, balanced) = (rare(0.0), rare(1.0));
    assert!(plain < 0.2 && balanced > 0.3, "{plain} and {balanced}");
}

#[test]
fn training_stops_early_and_keeps_the_best_epoch() {
    let (encoder, task) = (tiny::encoder("bert", 0), Task::about(&THINGS));
    // The better it learns, the worse it does on these.
    let mut contrary = Task::about(&THINGS);
    contrary.0.iter_mut().for_each(|pair| pair.2 = 1 - pair.2);
    let (settings, mut shares) = (Settings { patience: 12, ..settings(100) }, Vec::new());
    let record = &mut |share| {
        shares.push(share);
        ControlFlow::Continue(())
    };
    let model = Dpgnn::train(
        &encoder,
        &classes(),
        &task.examples(),
        &contrary.examples(),
        None,
        &settings,
        record,
    )
    .map(|done| done.dpgnn);
    assert!(contrary.accuracy(&model.unwrap(), &encoder) > 0.25);
    assert!(shares.is_sorted() && shares.pop() == Some(1.0) && shares.pop() < Some(0.3));
}

#[test]
fn it_can_be_cancelled_at_every_report() {
    let (encoder, task) = (tiny::encoder("bert", 0), Task::about(&THINGS[..1]));
    let examples = task.examples();
    let finished_at = (1..).find(|&stop| {
        let mut reports = 0;
        let count = &mut |_| {
            reports += 1;
            if reports == stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let result =
            Dpgnn::train(&encoder, &classes(), &examples, &examples, None, &settings(1), count);
        assert!(result.is_ok() || (matches!(result, Err(Error::Cancelled)) && reports == stop));
        result.is_ok()
    });
    // Tokenizing, encoding, two steps, the dev pairs and the end.
    assert_eq!(finished_at, Some(7));
}

#[test]
fn what_cannot_be_trained_is_refused_with_the_cause() {
    let (encoder, task) = (tiny::encoder("bert", 0), Task::about(&THINGS[..1]));
    let (examples, two) = (task.examples(), &["a", "b"][..]);
    let narrow = Shape { width: Some(0), ..settings(1).shape };
    for (classes, examples, settings, cause) in [
        (two, &[][..], settings(1), "no examples"),
        (&["a"], &examples, settings(1), "two classes"),
        (&["a", "a"], &examples, settings(1), "its own name"),
        (two, &[(examples[0].0, 2)], settings(1), "has class 2"),
        (two, &examples, settings(0), "epochs"),
        (two, &examples, Settings { dropout: 1.0, ..settings(1) }, "dropout"),
        (two, &examples, Settings { shape: narrow, ..settings(1) }, "width"),
        (
            two,
            &examples,
            Settings { learning_rate: 1e30, ..settings(3) },
            "lower the learning rate",
        ),
    ] {
        let error = train(&encoder, classes, examples, &settings).unwrap_err();
        assert!(matches!(&error, Error::Training(why) if why.contains(cause)), "{error}");
    }
}

#[test]
fn graphs_as_wide_as_bert_base_are_not_made_sure_by_a_few_steps_at_the_papers_rate() {
    let (encoder, task) = (tiny::encoder("bert", 0), Task::about(&THINGS[..1]));
    let paper = Settings::paper();
    let settings =
        Settings { shape: Shape { width: Some(768), ..paper.shape }, epochs: 2, ..paper };
    let scores = task.scores(&task.train(&encoder, &settings), &encoder);
    assert!(scores.iter().flatten().all(|score| (0.1..0.9).contains(score)), "{scores:?}");
}
