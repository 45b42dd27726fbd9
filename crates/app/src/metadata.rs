//! Finds the fields of reviews' metadata as people name them.

use std::collections::BTreeSet;

use clausa_corpus::Meta;
use serde_json::Value;

use crate::Error;

/// How many names a message lists.
const LISTED: usize = 10;

/// In any case.
pub(crate) fn value_of(meta: &Meta, field: &str) -> Option<String> {
    let alike = || meta.iter().find(|(key, _)| key.eq_ignore_ascii_case(field)).map(|own| own.1);
    meta.get(field).or_else(alike).map(text_of)
}

/// One file has 12 where another has "12".
pub(crate) fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub(crate) fn require_field<'a>(
    metadata: impl Iterator<Item = &'a Meta>,
    field: &str,
) -> Result<(), Error> {
    let known: BTreeSet<_> = metadata.flat_map(Meta::keys).collect();
    if known.iter().any(|key| key.eq_ignore_ascii_case(field)) {
        return Ok(());
    }
    Err(Error::bad_input(format!("no review has the field {field:?}; they have {}", listed(known))))
}

/// "a, b and c", or of many "a, b and 12 more".
pub(crate) fn listed(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    if names.len() > LISTED {
        let more = names.split_off(LISTED - 1).len();
        names.push(format!("{more} more"));
    }
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        last => last.unwrap_or("none".into()),
    }
}
