//! Finds the row that names a table's columns, under any titles, or that there is none.

use std::collections::HashSet;

use crate::{
    input::columns::{NameSays, name_says},
    intake::language::count_words,
    names::plain,
    record::{Row, trim},
};

/// How far down a header may be.
pub const REACH: usize = 30;

/// The header's index among `rows`.
pub fn find(rows: &[Row]) -> Option<usize> {
    let filled = |index: usize| rows.get(index).map_or(0, |row| row.filled().count());
    let mut widths: Vec<_> = (0..rows.len()).map(filled).collect();
    widths.sort_unstable();
    let usual = *widths.get(widths.len() / 2)?;
    // Titles and export details fill fewer cells than the table does.
    let mut full = (0..rows.len().min(REACH)).filter(|&index| filled(index) * 5 >= usual * 3);
    let first = full.clone().next()?;
    let heads = |index: usize| {
        !recurs(&rows[index], rows)
            && (is_named(&rows[index]) || stands_out(&rows[index], &rows[index + 1..]))
    };
    let yields = |index: usize| {
        filled(index + 1) > filled(index) && is_all_names(&rows[index + 1]) && heads(index + 1)
    };
    let is_sure = |&index: &usize| {
        let after_data = rows[first..index].iter().any(looks_like_data);
        names_text(&rows[index]) && heads(index) && (!after_data || filled(index) > filled(first))
    };
    let mut index =
        full.find(is_sure).or(Some(first).filter(|&index| heads(index) || yields(index)))?;
    // That may still be a title such as "Reviews", or a row of group names.
    while yields(index) {
        index += 1;
    }
    Some(index)
}

/// Whether the row is all names, one of them a usual name for a review's text.
pub fn names_text(row: &Row) -> bool {
    is_all_names(row) && row.filled().any(|cell| name_says(cell) == NameSays::Text)
}

/// The same, or with a name that only suggests it, such as "Guest comments".
pub fn is_named(row: &Row) -> bool {
    // One of these in a row is a review's sentiment. Two are the halves of a review.
    let is_verdict = |cell: &&str| ["positive", "negative"].contains(&plain(cell).as_str());
    let suggests = |cell: &str| {
        let is_phrase = cell.contains(' ')
            && (row.cells.len() == 1
                || count_words(cell) > 3
                || plain(cell).starts_with("nocomment"));
        name_says(cell) == NameSays::Perhaps && !is_phrase && !is_verdict(&cell)
    };
    let suggested = row.filled().any(suggests) || row.filled().filter(is_verdict).count() > 1;
    names_text(row) || is_all_names(row) && suggested && !row.filled().any(is_numeric)
}

pub fn has_numeric_column(rows: &[Row]) -> bool {
    let width = rows.first().map_or(0, |row| row.cells.len());
    rows.len() > 2 && (0..width).any(|column| is_numeric_column(&rows[1..], column))
}

/// One distinct name for each of `width` columns.
pub fn names(header: Option<&Row>, width: usize) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |column: usize| {
        let given = header.map(|row| row.cell(column)).filter(|name| !name.is_empty());
        let name = given.map_or_else(|| unnamed(column), str::to_owned);
        if taken.insert(name.clone()) { name } else { format!("{name} ({})", unnamed(column)) }
    };
    (0..width).map(name).collect()
}

pub fn unnamed(column: usize) -> String {
    format!("column {}", column + 1)
}

/// Whether a row of unfamiliar names differs from the rows under it as a header would.
fn stands_out(row: &Row, body: &[Row]) -> bool {
    let columns = || (0..row.cells.len()).filter(|&column| !row.cell(column).is_empty());
    if body.is_empty() || row.filled().any(is_numeric) {
        return false;
    }
    let heads_prose = |column| {
        let words: usize = body.iter().map(|other| count_words(other.cell(column))).sum();
        let filled = body.iter().filter(|other| !other.cell(column).is_empty()).count();
        filled > 0 && words >= filled * (2 * count_words(row.cell(column))).max(3)
    };
    if row.filled().count() == 1 {
        // A short first review looks just like a name, and must not be lost.
        let is_identifier = |name: &str| {
            !name.contains(' ') && (name.contains('_') || name.starts_with(char::is_lowercase))
        };
        return row.filled().all(|name| could_be_name(name) && is_identifier(name))
            && columns().any(heads_prose);
    }

    let heads_numbers = columns().any(|column| is_numeric_column(body, column));
    let has_sentence = row.filled().any(|cell| cell.ends_with(['.', '!']) && count_words(cell) > 2);
    (heads_numbers && !has_sentence) || (is_all_names(row) && columns().any(heads_prose))
}

fn could_be_name(cell: &str) -> bool {
    let is_sentence = cell.ends_with(['!', '。', '！']) || (cell.ends_with('.') && cell.len() > 12);
    cell.chars().count() <= 80 && count_words(cell) <= 8 && !is_sentence
}

/// A survey's columns are named by its questions.
fn is_all_names(row: &Row) -> bool {
    row.filled().all(|cell| could_be_name(cell) || cell.ends_with('?'))
}

/// Whether what the row says comes again in the table, so that it has values and not names.
/// Joined files repeat the whole header, which does not count.
fn recurs(row: &Row, table: &[Row]) -> bool {
    let others = || table.iter().filter(|other| other.cells != row.cells);
    let repeats = |column| others().filter(|other| other.cell(column) == row.cell(column)).count();
    let mut columns = (0..row.cells.len()).filter(|&column| !row.cell(column).is_empty());
    let is_known = names_text(row);
    columns.any(|column| match name_says(row.cell(column)) {
        NameSays::Text => repeats(column) > 1 && repeats(column) * 4 > others().count(),
        _ => !is_known && repeats(column) > 0,
    })
}

fn looks_like_data(row: &Row) -> bool {
    row.filled().count() > 1 && row.filled().any(|cell| !could_be_name(cell))
        || row.filled().any(|cell| cell.ends_with(['.', '!']) && count_words(cell) > 2)
}

fn is_numeric_column(rows: &[Row], column: usize) -> bool {
    let cells = || rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
    cells().filter(|cell| is_numeric(cell)).count() * 5 > cells().count() * 4
}

/// A number, a date or a time.
fn is_numeric(cell: &str) -> bool {
    let cell = trim(cell);
    cell.chars().any(|c| c.is_numeric())
        && cell.chars().all(|c| c.is_numeric() || "+-.,:/% TZeE".contains(c))
}
