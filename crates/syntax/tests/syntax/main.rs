mod any_text;
mod learning;
mod splitting;
mod training;
mod trees;
