//! What a GPU relies on, as far as a CPU can check it.

#[allow(dead_code)]
#[path = "../../src/batches.rs"]
mod batches;
#[path = "../../src/optimiser/gradients.rs"]
mod gradients;
#[path = "../../src/device/probe.rs"]
mod probe;

use candle_core::{Device, Var};
use clausa_neural::{DeviceChoice, PairEncoding, Precision, Settings, Shape, Tuning, bench};

use crate::tiny::{self, THINGS, Task, distance};

#[test]
fn the_plain_path_and_half_precision_agree_with_the_fused_one() {
    let parity = bench::parity(DeviceChoice::Cpu).unwrap();
    assert!(parity.is_sound(), "{parity:?}");
    assert!(parity.outputs_in_half > 0.0, "half precision was not used");
    assert!(parity.outputs_after_training < 1e-3, "{parity:?}");
}

#[test]
fn they_agree_on_adapters_and_on_clauses_that_are_read_apart() {
    let (fused, plain) = (tiny::encoder("roberta", 0), tiny::encoder("roberta", 0).unfused());
    let (task, usual) = (Task::about(&THINGS[..1]), tiny::settings(1));
    let shape = Shape { reading: PairEncoding::Apart, ..usual.shape };
    let model = task.train(&fused, &Settings { shape, tuning: Tuning::Adapters(2), ..usual });
    assert!(distance(&task.scores(&model, &fused), &task.scores(&model, &plain)) < 1e-5);
    let gradients = |encoder| {
        model.gradients(encoder, &task.examples()).unwrap().into_values().collect::<Vec<_>>()
    };
    assert!(distance(&gradients(&fused), &gradients(&plain)) < 1e-5);
    let texts = ["the bed was clean", "", "the staff"];
    assert!(distance(&fused.embed(&texts).unwrap(), &plain.embed(&texts).unwrap()) < 1e-5);
}

#[test]
fn a_batch_that_does_not_fit_is_halved_and_any_other_error_stands() {
    let mut done = Vec::new();
    let mut fits_two = |part: &[u8]| {
        if part.len() > 2 {
            return Err("DriverError(CUDA_ERROR_OUT_OF_MEMORY, \"out of memory\")");
        }
        done.push(part.to_vec());
        Ok(())
    };
    batches::shrinking(&[1, 2, 3, 4, 5], &mut fits_two).unwrap();
    assert_eq!(done, [vec![1, 2], vec![3], vec![4, 5]]);
    for (error, tries) in [("CUDA_ERROR_OUT_OF_MEMORY", 2), ("shape mismatch", 1)] {
        let mut count = 0;
        let mut fails = |_: &[u8]| {
            count += 1;
            Err(error)
        };
        assert_eq!((batches::shrinking(&[1, 2], &mut fails), count), (Err(error), tries));
    }
}

#[test]
fn a_full_gpu_is_not_taken_for_a_damaged_model() {
    let cause = "DriverError(CUDA_ERROR_OUT_OF_MEMORY, \"out of memory\")";
    let error = clausa_corpus::Error::from(clausa_neural::Error::BrokenModel(cause.into()));
    assert!(error.message.starts_with("the GPU's memory is full"), "{error}");
}

#[test]
fn a_sum_of_gradients_that_fails_part_way_is_not_counted_when_it_is_tried_again() {
    let weights = ["a", "b"].map(|name| (name.to_owned(), Var::new(1f32, &Device::Cpu).unwrap()));
    let [a, b] = weights.each_ref().map(|(_, weight)| weight.as_tensor());
    let mut sums = gradients::Gradients::default();
    let mut add = |loss| sums.add(&loss, weights.iter().map(|(name, own)| (name, own.as_tensor())));
    add((a + b).unwrap()).unwrap();
    // It fails at `b`, when the sum for `a` has been made.
    add(a.sqr().unwrap()).unwrap_err();
    add((a + b).unwrap()).unwrap();
    let sums = sums.0.values().map(|sum| sum.to_scalar::<f32>().unwrap());
    assert_eq!(sums.collect::<Vec<_>>(), [2.0, 2.0]);
}

#[test]
fn a_device_that_fails_or_panics_on_opening_gives_its_cause() {
    assert!(probe::working(|| Ok(Device::Cpu)).unwrap().is_cpu());
    let failed = probe::working(|| candle_core::bail!("no driver")).unwrap_err();
    assert!(failed.contains("no driver"), "{failed}");
    let class = String::from("MTLResidencySetDescriptor");
    let panicked = probe::working(|| panic!("class {class} could not be found")).unwrap_err();
    assert_eq!(panicked, "class MTLResidencySetDescriptor could not be found");
}

#[cfg(not(any(feature = "cuda", feature = "metal")))]
#[test]
fn an_encoder_that_falls_back_to_the_cpu_says_why() {
    let folder = tempfile::tempdir().unwrap();
    tiny::write(folder.path(), "bert", 0);
    let load = |device| {
        clausa_neural::load_encoder(folder.path().to_str().unwrap(), device, Precision::Int8)
            .unwrap()
            .unwrap()
            .1
    };
    assert_eq!(load(DeviceChoice::Auto).fallback, None);
    assert_eq!(
        load(DeviceChoice::Cuda).fallback.unwrap(),
        "no cuda GPU can be used, so the models run on the CPU: Clausa was built without its `cuda` feature"
    );
}

#[test]
fn eight_bit_integers_are_near_the_exact_path_and_leave_tuned_layers_alone() {
    let [exact, quantised] =
        [Precision::Exact, Precision::Int8].map(|precision| tiny::encoder_in(precision, "bert", 0));
    assert_eq!(tiny::encoder_in(Precision::Usual, "bert", 0).precision(), Precision::Exact);
    let task = Task::about(&THINGS[..1]);
    let gap = |tuning| {
        let model = task.train(&exact, &Settings { tuning, ..tiny::settings(1) });
        distance(&task.scores(&model, &exact), &task.scores(&model, &quantised))
    };
    assert!(gap(Tuning::Adapters(2)) < 0.02);
    assert!(gap(Tuning::Whole) < 1e-6);
    let texts = ["the bed was clean", ""];
    let gap = distance(&exact.embed(&texts).unwrap(), &quantised.embed(&texts).unwrap());
    assert!(gap > 0.0 && gap < 0.03, "{gap}");
}

#[test]
fn words_that_are_left_in_the_file_are_read_in_its_precision_even_once_it_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (path, other) = (folder.path().join("model.safetensors"), folder.path().join("other"));
    tiny::write(folder.path(), "bert", 0);
    let mut weights = tiny::weights("bert", 0);
    weights.values_mut().for_each(|own| *own = own.to_dtype(candle_core::DType::F16).unwrap());
    candle_core::safetensors::save(&weights, &path).unwrap();
    let [exact, quantised] = [Precision::Exact, Precision::Int8].map(|precision| {
        clausa_neural::Encoder::load_in(precision, folder.path(), DeviceChoice::Cpu).unwrap()
    });
    candle_core::safetensors::save(&tiny::weights("bert", 1), &other).unwrap();
    std::fs::rename(other, path).unwrap();
    let texts = ["the bed was clean", "the bed was very clean"];
    let gap = distance(&exact.embed(&texts).unwrap(), &quantised.embed(&texts).unwrap());
    assert!(gap < 0.03, "{gap}");
}

#[test]
fn many_batches_at_once_score_as_each_pair_does_alone() {
    let (encoder, task) = (tiny::encoder("bert", 0), Task::about(&THINGS[..1]));
    let model = task.train(&encoder, &Settings { tuning: Tuning::Whole, ..tiny::settings(1) });
    let pairs: Vec<_> = task.examples().into_iter().map(|(pair, _)| pair).collect();
    let alone = |pair| model.score(&encoder, &[pair]).unwrap().remove(0);
    let alone: Vec<_> = pairs.iter().copied().map(alone).collect();
    let many: Vec<_> = pairs.iter().copied().cycle().take(400).collect();
    let expected: Vec<_> = alone.iter().cloned().cycle().take(400).collect();
    assert!(distance(&model.score(&encoder, &many).unwrap(), &expected) < 1e-5);
}
