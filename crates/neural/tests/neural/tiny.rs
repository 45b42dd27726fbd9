//! A tiny encoder with seeded random weights, and an invented task for it.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;

use candle_core::{Device, Tensor};
use clausa_corpus::Span;
use clausa_neural::{
    Component, DeviceChoice, Dpgnn, Encoder, Node, Pair, Precision, Settings, Shape,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Map, Value, json};

const SPECIAL: [&str; 4] = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"];
pub const THINGS: [&str; 6] = ["bed", "room", "pool", "staff", "view", "bar"];
const PRAISE: [&str; 2] = ["lovely", "clean"];
const BLAME: [&str; 2] = ["awful", "dirty"];
const OTHERS: [&str; 6] = ["a", "the", "was", "very", "##s", "."];

pub fn config(architecture: &str) -> Value {
    json!({
        "model_type": architecture, "vocab_size": 20, "hidden_size": 32, "intermediate_size": 48,
        "num_hidden_layers": 2, "num_attention_heads": 4, "max_position_embeddings": 40,
        "type_vocab_size": if architecture == "bert" { 2 } else { 1 }, "layer_norm_eps": 1e-5,
        "hidden_act": "gelu", "position_embedding_type": "absolute", "pad_token_id": 1,
        "hidden_dropout_prob": 0.1, "attention_probs_dropout_prob": 0.1, "initializer_range": 0.02,
    })
}

fn tokenizer(architecture: &str) -> Value {
    let words = [&SPECIAL[..], &THINGS, &PRAISE, &BLAME, &OTHERS].concat();
    let vocabulary: Map<_, _> =
        words.iter().zip(0..).map(|(&w, id)| (w.into(), json!(id))).collect();
    let added = SPECIAL.iter().zip(0..).map(|(content, id)| {
        json!({"id": id, "content": content, "special": true, "single_word": false,
               "lstrip": false, "rstrip": false, "normalized": false})
    });
    let mut processor = json!({"type": "BertProcessing", "cls": ["[CLS]", 0], "sep": ["[SEP]", 2]});
    if architecture == "roberta" {
        processor["type"] = json!("RobertaProcessing");
        processor["trim_offsets"] = json!(true);
        processor["add_prefix_space"] = json!(false);
    }
    json!({
        "version": "1.0", "added_tokens": added.collect::<Vec<_>>(), "post_processor": processor,
        "normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
                       "lowercase": true},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
                  "max_input_chars_per_word": 100, "vocab": vocabulary},
    })
}

pub fn weights(architecture: &str, seed: u64) -> HashMap<String, Tensor> {
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    let mut weights = HashMap::new();
    let mut add = |name: String, dims: &[usize], centre: f32, spread: f32| {
        let draws =
            (0..dims.iter().product()).map(|_| centre + generator.random_range(-spread..spread));
        weights.insert(name, Tensor::from_vec(draws.collect(), dims, &Device::Cpu).unwrap());
    };
    let segments = if architecture == "bert" { 2 } else { 1 };
    for (table, rows, spread) in
        [("word", 20, 1.0), ("position", 40, 0.2), ("token_type", segments, 0.2)]
    {
        add(format!("embeddings.{table}_embeddings.weight"), &[rows, 32], 0.0, spread);
    }
    let mut norms = vec!["embeddings".to_owned()];
    for layer in ["encoder.layer.0", "encoder.layer.1"] {
        norms.extend([format!("{layer}.attention.output"), format!("{layer}.output")]);
        let attention = ["self.query", "self.key", "self.value", "output.dense"];
        let attention = attention.map(|part| (format!("attention.{part}"), [32, 32]));
        let inner = [("intermediate.dense".into(), [48, 32]), ("output.dense".into(), [32, 48])];
        for (part, dims) in attention.into_iter().chain(inner) {
            add(format!("{layer}.{part}.weight"), &dims, 0.0, 0.25);
            add(format!("{layer}.{part}.bias"), &dims[..1], 0.0, 0.1);
        }
    }
    for norm in norms {
        add(format!("{norm}.LayerNorm.weight"), &[32], 1.0, 0.1);
        add(format!("{norm}.LayerNorm.bias"), &[32], 0.0, 0.1);
    }
    weights
}

pub fn write(folder: &Path, architecture: &str, seed: u64) {
    std::fs::write(folder.join("config.json"), config(architecture).to_string()).unwrap();
    std::fs::write(folder.join("tokenizer.json"), tokenizer(architecture).to_string()).unwrap();
    let path = folder.join("model.safetensors");
    candle_core::safetensors::save(&weights(architecture, seed), path).unwrap();
}

/// On the GPU, in a build for one.
pub fn encoder(architecture: &str, seed: u64) -> Encoder {
    load(Precision::Exact, DeviceChoice::Auto, architecture, seed)
}

/// On the CPU.
pub fn encoder_in(precision: Precision, architecture: &str, seed: u64) -> Encoder {
    load(precision, DeviceChoice::Cpu, architecture, seed)
}

fn load(precision: Precision, device: DeviceChoice, architecture: &str, seed: u64) -> Encoder {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), architecture, seed);
    Encoder::load_in(precision, folder.path(), device).unwrap()
}

/// Each word depends on the next.
pub fn component(text: &str) -> Component {
    let (count, mut start) = (text.split(' ').count(), 0);
    let words = text.split(' ').zip(1..).map(|(word, next)| {
        let span = Span::new(start, start + word.chars().count());
        start = span.end + 1;
        Node { span, head: (next < count).then_some(next) }
    });
    Component { text: text.to_owned(), words: words.collect() }
}

/// Class 0 where two clauses pull the same way, and class 1 where they don't. Neither clause
/// alone says anything of the class.
pub struct Task(pub Vec<(Component, Component, usize)>);

impl Task {
    pub fn about(things: &[&str]) -> Self {
        let opinions =
            PRAISE.iter().map(|word| (word, true)).chain(BLAME.iter().map(|w| (w, false)));
        let mut pairs = Vec::new();
        for (index, thing) in things.iter().enumerate() {
            let next = things[(index + 1) % things.len()];
            for (first, praises) in opinions.clone() {
                for (second, also_praises) in opinions.clone() {
                    let very = if pairs.len() % 3 == 0 { "very " } else { "" };
                    let source = component(&format!("the {thing} was {very}{first}"));
                    let target = component(&format!("{second} {next}s"));
                    pairs.push((source, target, usize::from(praises != also_praises)));
                }
            }
        }
        Self(pairs)
    }

    pub fn examples(&self) -> Vec<(Pair<'_>, usize)> {
        self.0.iter().map(|(source, target, class)| (Pair { source, target }, *class)).collect()
    }

    pub fn scores(&self, model: &Dpgnn, encoder: &Encoder) -> Vec<Vec<f32>> {
        let pairs: Vec<_> = self.examples().into_iter().map(|(pair, _)| pair).collect();
        model.score(encoder, &pairs).unwrap()
    }

    pub fn accuracy(&self, model: &Dpgnn, encoder: &Encoder) -> f32 {
        let scored = self.scores(model, encoder).into_iter().zip(&self.0);
        scored.filter(|(scores, pair)| scores[pair.2] > 0.5).count() as f32 / self.0.len() as f32
    }

    pub fn train(&self, encoder: &Encoder, settings: &Settings) -> Dpgnn {
        Dpgnn::train(encoder, &classes(), &self.examples(), &[], None, settings, &mut go_on)
            .unwrap()
            .dpgnn
    }
}

pub fn classes() -> Vec<String> {
    vec!["support".into(), "attack".into()]
}

pub fn go_on(_: f32) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

pub fn settings(epochs: usize) -> Settings {
    let shape = Shape { width: Some(16), ..Settings::default().shape };
    Settings { shape, epochs, batch_size: 8, learning_rate: 1e-2, ..Settings::default() }
}

/// The greatest difference between two tables of one shape.
pub fn distance(a: &[Vec<f32>], b: &[Vec<f32>]) -> f32 {
    let lengths = |table: &[Vec<f32>]| table.iter().map(Vec::len).collect::<Vec<_>>();
    assert_eq!(lengths(a), lengths(b));
    let differences = a.iter().flatten().zip(b.iter().flatten()).map(|(a, b)| (a - b).abs());
    differences.inspect(|difference| assert!(difference.is_finite())).fold(0.0, f32::max)
}
