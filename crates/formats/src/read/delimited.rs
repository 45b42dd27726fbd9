//! CSV and its relatives: finds the separator, and yields the rows.

use std::{
    io::{self, BufRead},
    path::Path,
};

use super::{header, quotes::Checked};
use crate::{Error, input::decode::is_code_fence, record::Row};

/// The separator of a table with one column: a control code that texts don't contain.
pub const ONE_COLUMN: char = '\u{1f}';

/// The first rows that are well formed.
pub fn sample(head: &str, separator: char) -> Vec<Row> {
    let rows = rows(head.as_bytes(), String::new(), separator, Path::new(""));
    rows.map_while(Result::ok).take(100).collect()
}

/// Whether `head` is what a spreadsheet gives for copied cells, with no header to tell by: rows
/// with tabs, or a cell in quotes because it has a line break or a quote of its own.
pub fn are_cells(head: &str) -> bool {
    let rows = sample(head, '\t');
    let was_quoted = |cell: &String| {
        let quoted = || head.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        cell.contains('\n') || cell.contains('"') && quoted()
    };
    let is_regular = rows.iter().all(|row| row.cells.len() == rows[0].cells.len());
    is_regular
        && rows.iter().any(|row| row.filled().count() > 1 || row.cells.iter().any(was_quoted))
}

/// The separator that makes a table of `head`, or `None` where it reads as prose.
pub fn separator(head: &str) -> Option<char> {
    if let Some(declared) = declared(head.lines().next()?) {
        return Some(declared);
    }
    let sample = |separator| sample(head, separator);
    let present = ['|', ',', ';', '\t'].into_iter().filter(|&separator| head.contains(separator));
    let fits =
        present.filter_map(|separator| Some((fit(&sample(separator), separator)?, separator)));
    let one_column = || header::is_named(sample(ONE_COLUMN).first()?).then_some(ONE_COLUMN);
    fits.max_by_key(|(fit, _)| *fit).map(|(_, separator)| separator).or_else(one_column)
}

/// Excel's `sep=;` line.
fn declared(line: &str) -> Option<char> {
    let line = line.trim_start_matches('"');
    let rest = line.strip_prefix("sep=").or(line.strip_prefix("SEP="))?;
    let separator = rest.chars().next().filter(|c| c.is_ascii() && !c.is_alphanumeric())?;
    (separator != '"').then_some(separator)
}

/// How well a separator divides the rows: whether it yields known column names, the percentage
/// of rows that have the usual width, and that width.
fn fit(rows: &[Row], separator: char) -> Option<(bool, usize, usize)> {
    let count = |width: usize| rows.iter().filter(|row| row.cells.len() == width).count();
    let spaced = |row: &&Row| row.cells.windows(2).all(|pair| reads_on(&pair[0], &pair[1]));
    let is_header = |row: &Row| {
        row.cells.len() > 1 && (header::names_text(row) || !spaced(&row) && header::is_named(row))
    };
    let named = rows.iter().take(header::REACH).position(is_header);
    let width = match named {
        Some(index) => rows[index].cells.len(),
        None => {
            rows.iter().map(|row| row.cells.len()).max_by_key(|&width| (count(width), width))?
        }
    };
    let first = rows.iter().position(|row| row.cells.len() == width)?;
    let share = 100 * count(width) / (rows.len() - first);
    let prose = separator != '\t'
        && rows[first..].iter().filter(spaced).count() * 2 > rows.len() - first
        && !header::has_numeric_column(&rows[first..]);
    let regular =
        width > 1 && first < header::REACH && share >= 70 && !prose && rows.len() - first > 1;
    (named.is_some() || regular).then_some((named.is_some(), share, width))
}

/// In prose, a space follows a comma or a semicolon, unless it is inside a number such as 1,200.
fn reads_on(before: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let in_number = before.ends_with(is_digit) && after.starts_with(is_digit);
    after.starts_with(' ') || in_number && before.contains(' ') && after.contains(' ')
}

/// The rows that have anything in them, numbered as a spreadsheet would show them.
pub fn rows(
    input: impl BufRead,
    file: String,
    separator: char,
    path: &Path,
) -> impl Iterator<Item = Result<Row, Error>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator as u8);
    let records = builder.from_reader(Checked::new(input, &file, separator)).into_records();
    records.zip(1..).filter_map(move |(record, number)| match record {
        Ok(record) if number == 1 && record.get(0).is_some_and(is_declaration) => None,
        Ok(record) if record.len() == 1 && is_code_fence(&record[0]) => None,
        Ok(record) => Row::new(number, record.iter().map(str::to_owned).collect()).map(Ok),
        Err(error) => Some(Err(Error::reading(path)(match error.into_kind() {
            csv::ErrorKind::Io(cause) => cause,
            other => io::Error::other(format!("{other:?}")),
        }))),
    })
}

fn is_declaration(cell: &str) -> bool {
    cell.len() <= 5 && cell.to_ascii_lowercase().starts_with("sep=")
}
