//! The sizes past which input is refused. Each lies well above real use.

pub const FILE_BYTES: u64 = 4 << 30;

/// A pipe is copied to a temporary file first, since detection reads the input twice.
pub const PIPE_BYTES: u64 = 256 << 20;

/// In code points.
pub const REVIEW_LENGTH: usize = 100_000;

/// One line, row, JSON record, or file of a brat folder.
pub const RECORD_BYTES: usize = 32 << 20;

/// A JSON object that wraps the array of records, which unlike a bare array is held whole.
pub const WRAPPER_BYTES: usize = 256 << 20;

pub const JSON_DEPTH: usize = 64;

pub const COLUMNS: usize = 16_384;

pub const FOLDER_DEPTH: usize = 16;

/// In a folder or a zip.
pub const FILES: usize = 200_000;

/// What a workbook, which is a zip, may unpack to.
pub const WORKBOOK_BYTES: u64 = 1 << 30;

/// How many times its size a zip may unpack to, once that is more than [`ZIP_ALLOWANCE`].
pub const ZIP_RATIO: u64 = 100;

pub const ZIP_ALLOWANCE: u64 = 64 << 20;

/// The spans, or the links, of one annotation, and the annotations of one review.
pub const MARKS: usize = 10_000;

/// In an OpenDocument workbook, which unlike an Excel one is held whole.
pub const SHEET_CELLS: u64 = 20_000_000;
