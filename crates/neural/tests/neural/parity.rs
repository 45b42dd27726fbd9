//! Against an independent PyTorch implementation, whose script and output are in `tests/pytorch`.

use std::path::Path;

use candle_core::Device;
use clausa_neural::{Component, DeviceChoice, Dpgnn, Encoder, Node, Pair};
use serde_json::Value;

use crate::tiny::{self, distance};

fn component(given: &Value) -> Component {
    let text = given["text"].as_str().unwrap();
    let heads = given["heads"].as_array().unwrap();
    let node = |(Node { span, .. }, head): (Node, &Value)| Node {
        span,
        head: head.as_u64().map(|head| head as usize),
    };
    let words = tiny::component(text).words.into_iter().zip(heads).map(node).collect();
    Component { text: text.to_owned(), words }
}

#[test]
fn outputs_and_gradients_match_pytorch() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pytorch/output");
    let encoder = Encoder::load(&folder.join("encoder"), DeviceChoice::Auto).unwrap();
    let given: Vec<Value> =
        serde_json::from_slice(&std::fs::read(folder.join("pairs.json")).unwrap()).unwrap();
    let ends: Vec<_> = given.iter().map(|p| [&p["source"], &p["target"]].map(component)).collect();
    let pairs: Vec<_> = ends.iter().map(|[source, target]| Pair { source, target }).collect();
    let classes = given.iter().map(|pair| pair["class"].as_u64().unwrap() as usize);
    let examples: Vec<_> = pairs.iter().copied().zip(classes).collect();

    let cases = [
        "full",
        "projected",
        "component",
        "word",
        "no_dependency_graph",
        "no_trees",
        "no_probing_graph",
        "no_probed_states",
        "plain",
        "adapters",
    ];
    for case in cases {
        let bytes = std::fs::read(folder.join(format!("{case}.safetensors"))).unwrap();
        let model = Dpgnn::from_bytes(&bytes, &encoder).unwrap();
        let expected = candle_core::safetensors::load_buffer(&bytes, &Device::Cpu).unwrap();
        let scores = model.score(&encoder, &pairs).unwrap();
        assert!(distance(&scores, &expected["probabilities"].to_vec2().unwrap()) < 1e-4, "{case}");

        let gradients = model.gradients(&encoder, &examples).unwrap();
        assert_eq!(2 * gradients.len() + 1, expected.len(), "{case}");
        for (name, ours) in gradients {
            let theirs = expected[&format!("gradient.{name}")].flatten_all().unwrap();
            let theirs: Vec<f32> = theirs.to_vec1().unwrap();
            // A tiny gradient would pass the plain bound whatever it was.
            let size = theirs.iter().fold(0.0, |size, value| value.abs().max(size));
            let error = distance(&[ours], &[theirs]);
            assert!(error < 1e-4 && error < 1e-2 * size + 1e-6, "{case} {name}: {error} of {size}");
        }
    }
}
