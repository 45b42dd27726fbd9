//! Which weights a reader has.

use super::page::{PAIR_TOKENS, PLACE};
use super::{Design, Field};
use crate::dpgnn;
use crate::encoder::{Config, WeightPlan};
use crate::{PairEncoding, Probe, Shape, Variant};

/// The width of a clause's vector in the heads, and of a pair's.
const CLAUSE: usize = 256;
const PAIR: usize = 96;
/// Each layer's states are brought to this width before DPGNN probes them.
const PROBED: usize = 96;
/// How many classes of distance, with its sign, a pair can be in.
pub(super) const DISTANCES: usize = 15;

pub(super) const DPGNN: Shape = Shape {
    width: Some(64),
    reading: PairEncoding::Together,
    max_tokens: PAIR_TOKENS,
    probe: Probe::Pair,
    variant: Variant::Full,
};

/// Measured once and never trained: what standardises a clause's mean state, after the trunk and
/// after the top layer.
pub(super) const NORMS: [[&str; 2]; 2] =
    [["norm.trunk.centre", "norm.trunk.scale"], ["norm.top.centre", "norm.top.scale"]];

/// The weights that are trained.
pub(super) fn plan(design: &Design, config: &Config) -> Vec<WeightPlan> {
    let Config { width, inner_width, .. } = *config;
    let mut plan = Vec::new();
    let mut add = |name: String, dims: &[usize], bound: f32| {
        plan.push(WeightPlan { name, dims: dims.to_vec(), bound });
    };
    for layer in config.layers - design.layers..config.layers {
        for (part, inputs, outputs) in [
            ("attention.self.query", width, width),
            ("attention.self.key", width, width),
            ("attention.self.value", width, width),
            ("attention.output.dense", width, width),
            ("intermediate.dense", width, inner_width),
            ("output.dense", inner_width, width),
        ] {
            let name = |end| format!("encoder.layer.{layer}.{part}.{end}");
            add(name("down"), &[inputs, design.rank], (inputs as f32).sqrt().recip());
            add(name("up"), &[design.rank, outputs], 0.0);
        }
    }
    let mut layers = vec![("clause", width + PLACE, CLAUSE), ("context", 4 * CLAUSE, CLAUSE)];
    // One column a class, by name, so that a reader with other classes can continue this one.
    let mut columns: Vec<_> =
        design.labels.iter().map(|id| (format!("label.{id}"), CLAUSE)).collect();
    columns.extend(design.fields.iter().flat_map(field_columns).map(|name| (name, CLAUSE)));
    let has_links = !design.link_types.is_empty();
    if has_links {
        layers.extend([
            ("source", CLAUSE, 2 * PAIR),
            ("target", CLAUSE, 2 * PAIR),
            ("pair", PAIR + DISTANCES + 1, PAIR),
            ("probed", width, PROBED),
        ]);
        columns.extend(["link", "choice"].map(|name| (name.into(), 2 * PAIR)));
        columns.extend(design.link_types.iter().map(|id| (format!("type.{id}"), 2 * PAIR)));
        columns.extend(sway_columns(design).map(|name| (name, 2 * PAIR)));
    }
    for (name, inputs, outputs) in layers {
        add(format!("head.{name}.weight"), &[outputs, inputs], (inputs as f32).sqrt().recip());
        add(format!("head.{name}.bias"), &[outputs], 0.0);
    }
    for (name, inputs) in columns {
        add(format!("column.{name}"), &[inputs + 1, 1], 0.03);
    }
    if has_links {
        plan.extend(dpgnn::plan(&DPGNN, PROBED, &design.classes()));
    }
    plan
}

pub(super) fn field_columns(field: &Field) -> impl Iterator<Item = String> {
    field.values.iter().map(|value| format!("field.{}.{value}", field.name))
}

pub(super) fn sway_columns(design: &Design) -> impl Iterator<Item = String> {
    let labels = || design.labels.iter().filter(|_| design.has_sway);
    labels().flat_map(move |own| labels().map(move |other| format!("sway.{own}.{other}")))
}
