use std::ops::ControlFlow;
use std::path::Path;

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::{bert, xlm_roberta};
use clausa_neural::{DeviceChoice, Downloader, Encoder, Error, LIGHT_ENCODER, Trace};
use serde_json::json;

use crate::tiny::{self, distance};

const SOURCE: &str = "The café's pillows were unbelievably lumpy,";
const TARGET: &str = "so we hardly slept at all.";

fn row(values: &[u32]) -> Tensor {
    Tensor::new(values, &Device::Cpu).unwrap().unsqueeze(0).unwrap()
}

fn rows(states: candle_core::Result<Tensor>) -> Vec<Vec<f32>> {
    states.unwrap().squeeze(0).unwrap().to_vec2().unwrap()
}

fn last(trace: &Trace) -> &[Vec<f32>] {
    &trace.layers.last().unwrap().states
}

fn load_error(change: impl FnOnce(&Path)) -> Error {
    let folder = tempfile::tempdir().unwrap();
    tiny::write(folder.path(), "bert", 0);
    change(folder.path());
    Encoder::load(folder.path(), DeviceChoice::Cpu).unwrap_err()
}

/// Downloads the default encoder, once.
#[test]
fn the_default_encoder_matches_candles_bert() {
    let folder = Downloader::from_env()
        .download(LIGHT_ENCODER, &mut |_, _| ControlFlow::Continue(()))
        .unwrap();
    let encoder = Encoder::load(&folder, DeviceChoice::Cpu).unwrap();
    assert_eq!(encoder.fingerprint(), "53aa51172d142c89");
    let read = |file| std::fs::read(folder.join(file)).unwrap();
    let mut config: bert::Config = serde_json::from_slice(&read("config.json")).unwrap();
    let weights = read("model.safetensors");
    let weights = VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu).unwrap();
    let mut tokenizer = tokenizers::Tokenizer::from_bytes(read("tokenizer.json")).unwrap();
    tokenizer.with_padding(None);

    let trace = encoder.trace(SOURCE, Some(TARGET)).unwrap();
    let expected = tokenizer.encode((SOURCE, TARGET), true).unwrap();
    assert_eq!(
        (&trace.ids[..], &trace.segments[..]),
        (expected.get_ids(), expected.get_type_ids())
    );
    assert_eq!(trace.layers.len(), 6);
    for (depth, layer) in (1..).zip(&trace.layers) {
        config.num_hidden_layers = depth;
        let reference = bert::BertModel::load(weights.clone(), &config).unwrap();
        let expected = rows(reference.forward(&row(&trace.ids), &row(&trace.segments), None));
        assert!(distance(&layer.states, &expected) < 1e-4, "layer {depth}");
        assert!(layer.attention.iter().all(|row| (row.iter().sum::<f32>() - 1.0).abs() < 1e-5));
    }

    let vectors =
        encoder.embed(&["A comfy mattress.", "The bed was soft.", "Parking is dear."]).unwrap();
    let cosine =
        |a: usize, b: usize| vectors[a].iter().zip(&vectors[b]).map(|(a, b)| a * b).sum::<f32>();
    assert!(cosine(0, 1) > cosine(0, 2) + 0.2);
}

#[test]
fn roberta_matches_candles() {
    let trace = tiny::encoder("roberta", 0).trace("the bed", Some("was dirty")).unwrap();
    assert_eq!(trace.ids, [0, 15, 4, 2, 2, 16, 13, 2]);
    let config: xlm_roberta::Config = serde_json::from_value(tiny::config("roberta")).unwrap();
    let weights = VarBuilder::from_tensors(tiny::weights("roberta", 0), DType::F32, &Device::Cpu);
    let reference = xlm_roberta::XLMRobertaModel::new(&config, weights).unwrap();
    let (ids, segments) = (row(&trace.ids), row(&trace.segments));
    let expected = reference.forward(&ids, &ids.ones_like().unwrap(), &segments, None, None, None);
    assert!(distance(last(&trace), &rows(expected)) < 1e-4);
}

#[test]
fn a_vector_is_the_unit_mean_of_the_last_layer_alone_or_in_a_batch() {
    let encoder = tiny::encoder("bert", 0);
    let long = "very ".repeat(5000);
    let texts = ["the bed was very very clean .", "", &long, "\u{200b}\u{0}", "bars", "🛏️ 床"];
    let texts: Vec<&str> = texts.into_iter().cycle().take(120).collect();
    let unit_mean = |text: &&str| {
        let trace = encoder.trace(text, None).unwrap();
        let sum: Vec<f32> =
            (0..32).map(|at| last(&trace).iter().map(|row| row[at]).sum()).collect();
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        sum.iter().map(|value| value / length).collect()
    };
    let expected: Vec<_> = texts.iter().map(unit_mean).collect();
    assert!(distance(&encoder.embed(&texts).unwrap(), &expected) < 1e-5);
    assert!(encoder.embed(&[]).unwrap().is_empty());
}

#[test]
fn the_longer_text_of_a_pair_is_cut_first() {
    let long = "very ".repeat(100);
    for (architecture, longest) in [("bert", 40), ("roberta", 38)] {
        let encoder = tiny::encoder(architecture, 0);
        let ids = |first, second| encoder.trace(first, Some(second)).unwrap().ids;
        assert_eq!(ids(&long, &long).len(), longest);
        assert_eq!(ids(&long, "the bed")[longest - 3..], [15, 4, 2]);
        assert_eq!(ids("the bed", &long)[..4], [0, 15, 4, 2]);
    }
}

#[test]
fn a_special_token_in_a_review_stays_text() {
    assert_eq!(tiny::encoder("bert", 0).trace("[SEP]", None).unwrap().ids, [0, 3, 3, 3, 2]);
}

#[test]
fn an_old_checkpoint_with_a_task_head_loads() {
    let folder = tempfile::tempdir().unwrap();
    tiny::write(folder.path(), "bert", 0);
    let old =
        |name: String| name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
    let weights =
        tiny::weights("bert", 0).into_iter().map(|(n, w)| (format!("bert.{}", old(n)), w));
    candle_core::safetensors::save(&weights.collect(), folder.path().join("model.safetensors"))
        .unwrap();
    let encoder = Encoder::load(folder.path(), DeviceChoice::Auto).unwrap();
    assert_eq!(encoder.embed(&["bed"]).unwrap(), tiny::encoder("bert", 0).embed(&["bed"]).unwrap());
}

#[test]
fn an_encoder_that_cannot_run_is_refused_with_the_cause() {
    for (key, value, cause) in [
        ("model_type", json!("mpnet"), "is of the mpnet architecture"),
        ("hidden_act", json!("relu"), "has relu as its hidden_act"),
        ("position_embedding_type", json!("relative_key"), "has relative_key"),
        ("num_attention_heads", json!(0), "its sizes make no encoder"),
        ("num_hidden_layers", json!(3), "lacks the weight encoder.layer.2"),
        ("hidden_size", json!(64), "but config.json says [20, 64]"),
        ("vocab_size", json!(10), "more word pieces"),
    ] {
        let mut config = tiny::config("bert");
        config[key] = value;
        let write = |folder: &Path| std::fs::write(folder.join("config.json"), config.to_string());
        let message = load_error(|folder| write(folder).unwrap()).to_string();
        assert!(message.contains(cause), "{message}");
    }
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        let missing = load_error(|folder| std::fs::remove_file(folder.join(file)).unwrap());
        let cut = load_error(|folder| {
            let bytes = std::fs::read(folder.join(file)).unwrap();
            std::fs::write(folder.join(file), &bytes[..bytes.len() / 2]).unwrap();
        });
        for error in [missing, cut] {
            assert!(matches!(error, Error::BrokenEncoder { path, .. } if path.ends_with(file)));
        }
    }
}

#[cfg(not(any(feature = "cuda", feature = "metal")))]
#[test]
fn without_a_gpu_auto_is_the_cpu_and_asking_for_one_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    tiny::write(folder.path(), "bert", 0);
    assert_eq!(Encoder::load(folder.path(), DeviceChoice::Auto).unwrap().device_name(), "cpu");
    let message = Encoder::load(folder.path(), DeviceChoice::Cuda).unwrap_err().to_string();
    assert!(message.contains("built without its `cuda` feature"), "{message}");
}
