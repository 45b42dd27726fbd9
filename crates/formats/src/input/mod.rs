//! What every format's reader shares: a folder's files, their text, and their JSON or columns.

pub mod columns;
pub mod decode;
pub mod json;
pub mod listing;
