//! Finds the field of a task that holds the text. Only the project's config names it, and an
//! export does not have that.

use clausa_corpus::Meta;
use serde_json::Value;

use crate::{
    input::columns::{NameSays, name_says},
    record::{items, offset},
};

/// How a task's field starts where Label Studio fetches the text from elsewhere.
const ADDRESSES: [&str; 6] = ["http://", "https://", "s3://", "gs://", "azure-blob://", "/data/"];

/// The spans of all the task's annotations, drafts and predictions.
pub fn spans(task: &Meta) -> Vec<&Value> {
    let lists = ["annotations", "completions", "predictions", "drafts"];
    let annotations = lists.into_iter().flat_map(|list| items(task.get(list)));
    let results = annotations.flat_map(|annotation| items(annotation.get("result")));
    results.filter(|result| result["value"]["labels"].is_array()).collect()
}

/// The field that has what the spans quote, else the one that they name.
pub fn pointed_at<'a>(data: &'a Meta, spans: &[&Value]) -> Option<&'a str> {
    let best = |points: &dyn Fn(&str, &str, &Value) -> bool| {
        let scores = data.iter().filter_map(|(key, value)| {
            let text = value.as_str()?;
            let count = spans.iter().filter(|span| points(key, text, span)).count();
            let is_named = spans.iter().any(|span| span["to_name"] == key.as_str());
            (count > 0).then_some(((count, is_named, key == "text"), key.as_str()))
        });
        scores.max().map(|(_, key)| key)
    };
    let quote = |span: &'_ Value| {
        span["value"]["text"].as_str().map(str::to_owned).filter(|q| !q.trim().is_empty())
    };
    let is_at_its_offset = |_: &str, text: &str, span: &Value| {
        let rest = offset(&span["value"]["start"]).and_then(|start| text.get(start..));
        rest.zip(quote(span)).is_some_and(|(rest, quote)| rest.starts_with(&quote))
    };
    best(&is_at_its_offset)
        .or_else(|| best(&|_, text, span| quote(span).is_some_and(|q| text.contains(q.trim()))))
        .or_else(|| best(&|key, _, span| span["to_name"] == key))
}

/// For a task with no spans, in an export that has none so far.
pub fn likeliest(data: &Meta) -> Option<&str> {
    let ranks = data.iter().filter_map(|(key, value)| {
        let says = name_says(key);
        let is_prose = value.as_str()?.contains(' ') || key == "text";
        let is_named = is_prose && says == NameSays::Text;
        Some((
            (key == "text", is_named, says != NameSays::Other, value.as_str()?.len()),
            key.as_str(),
        ))
    });
    ranks.max().map(|(_, key)| key)
}

pub fn is_address(value: &Value) -> bool {
    let text = value.as_str().unwrap_or_default().trim();
    !text.contains(char::is_whitespace) && ADDRESSES.iter().any(|start| text.starts_with(start))
}
