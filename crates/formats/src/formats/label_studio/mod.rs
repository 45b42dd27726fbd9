//! Label Studio's JSON: an array of tasks, each with its annotations and predictions.

mod reader;
mod shapes;
mod text;
mod writer;

pub use reader::read;
pub use shapes::{fields_of, shape, span_columns};
pub use writer::LabelStudioWriter;

/// Label Studio keeps a span's id but no field of ours on an annotation, so the id says which of
/// the envelope's rounds the span belongs to.
fn span_id(round: usize, clause: usize) -> String {
    format!("clausa-{round}-{clause}")
}

fn round_of(span_id: &str) -> Option<usize> {
    span_id.strip_prefix("clausa-")?.split_once('-')?.0.parse().ok()
}
