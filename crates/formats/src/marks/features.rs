//! Chooses where the labels are, when a project has several layers, or features of a span.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Finding, match_name};

/// The feature that stands for the layer's own name, as where each label has a layer.
pub const LAYER_NAME: &str = "%layer";

/// How many of a feature's values are compared with the scheme.
const VALUES_KEPT: usize = 200;

/// All that a tool says of one span or link, any of which may be its label.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Values {
    pub layer: String,
    /// Each with the name of its feature.
    pub values: Vec<(String, String)>,
}

type Layers = BTreeMap<String, BTreeMap<String, BTreeSet<String>>>;

/// The values that the whole input has: of spans and of links, by layer and feature.
#[derive(Default)]
pub struct Features([Layers; 2]);

/// Of spans and of links, the feature to read for each layer that is kept.
pub struct Choice([BTreeMap<String, String>; 2]);

impl Features {
    pub fn see(&mut self, Values { layer, values }: &Values, is_link: bool) {
        let layers = &mut self.0[usize::from(is_link)];
        for (feature, value) in values {
            let known = layers.get(layer).and_then(|features| features.get(feature));
            if known.is_none_or(|known| known.len() < VALUES_KEPT && !known.contains(value)) {
                let features = layers.entry(layer.clone()).or_default();
                features.entry(feature.clone()).or_default().insert(value.clone());
            }
        }
    }

    /// Takes what fits the scheme, or where nothing does each layer's `label`, and reports the rest.
    pub fn choose(self, known_names: &[String], problems: &mut Vec<Finding>) -> Choice {
        let names = BTreeSet::from_iter(known_names.iter().map(String::as_str));
        let names = Vec::from_iter(names);
        // A percentage. An aspect called "other" fits by chance, so a small one counts as none.
        let fit = |values: &BTreeSet<String>| {
            let fitting = values.iter().filter(|value| match_name(value, &names).is_some());
            Some(100 * fitting.count() / values.len()).filter(|&share| share > 25).unwrap_or(0)
        };
        Choice(self.0.map(|layers| {
            let best_of = |features: &BTreeMap<String, BTreeSet<String>>| {
                let ranked = features.iter().rev().map(|(name, values)| {
                    let is_usual = ["label", "value"].contains(&name.as_str());
                    ((fit(values), name != LAYER_NAME, is_usual), name.clone())
                });
                ranked.max_by_key(|(rank, _)| *rank).map(|((fit, ..), name)| (fit, name))
            };
            let best: Vec<_> = layers.values().filter_map(best_of).collect();
            let highest = best.iter().map(|(fit, _)| *fit).max().unwrap_or(0);
            let mut chosen = BTreeMap::new();
            for ((layer, features), (fit, feature)) in layers.into_iter().zip(best) {
                let mut report = |reason, name| Finding::record(problems, reason, name);
                if fit == 0 && highest > 0 {
                    report("a layer's values don't fit the scheme, so it was left out", layer);
                    continue;
                }
                for other in features.keys().filter(|name| **name != feature && *name != LAYER_NAME)
                {
                    let reason = "another feature holds the labels, so this one was left out";
                    report(reason, format!("{other:?} of {layer}"));
                }
                let is_no_label = fit == 0 && feature == LAYER_NAME;
                chosen.insert(layer, if is_no_label { String::new() } else { feature });
            }
            chosen
        }))
    }
}

impl Choice {
    /// The values of the chosen feature, or `None` where the layer is left out.
    pub fn labels(&self, Values { layer, values }: Values, is_link: bool) -> Option<Vec<String>> {
        if values.is_empty() {
            return Some(Vec::new());
        }
        let feature = self.0[usize::from(is_link)].get(&layer)?;
        Some(values.into_iter().filter(|(name, _)| name == feature).map(|(_, v)| v).collect())
    }
}
