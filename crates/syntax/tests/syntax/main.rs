mod any_text;
mod splitting;
mod training;
mod trees;
