//! Parses a flag that takes one of a few words.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::de::DeserializeOwned;

/// Parses one of these words as the enum variant that serde calls so.
pub fn named<T>(names: &[&'static str]) -> impl TypedValueParser<Value = T> + use<T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names.to_vec())
        .try_map(|name| serde_json::from_value(name.replace('-', "_").into()))
}
