//! Finds the row that names a table's columns, under any titles, or that there is none.

use std::collections::HashSet;

use super::{
    columns::{NameSays, name_says},
    language::count_words,
    table::{Row, trim},
};

/// The header's index among `rows`.
pub fn find(rows: &[Row]) -> Option<usize> {
    let mut widths: Vec<_> = rows.iter().map(|row| row.filled().count()).collect();
    widths.sort_unstable();
    let usual = *widths.get(widths.len() / 2)?;
    // Titles and export details fill fewer cells than the table does.
    let is_full = |&index: &usize| rows[index].filled().count() * 5 >= usual * 3;
    let full: Vec<_> = (0..rows.len().min(30)).filter(is_full).collect();
    let names_text = |&index: &usize| {
        is_named(&rows[index]) && rows[index].filled().any(|cell| name_says(cell) == NameSays::Text)
    };
    let first = *full.first()?;
    if let Some(mut index) = full.iter().copied().take(8).find(names_text) {
        // Above the header there may be a title such as "Reviews", or a row of group names.
        let fuller = |next: usize, index: usize| {
            next < rows.len() && rows[next].filled().count() > rows[index].filled().count()
        };
        while fuller(index + 1, index) && names_text(&(index + 1)) {
            index += 1;
        }
        if !rows[first..index].iter().any(looks_like_data)
            || usual <= 2 && index < 4 && rows[index].filled().count() > 1
        {
            return Some(index);
        }
    }
    let is_header =
        |&index: &usize| is_named(&rows[index]) || stands_out(&rows[index], &rows[index + 1..]);
    Some(first).filter(is_header)
}

/// Whether the row is all names, one of them a usual name for a review's text.
pub fn is_named(row: &Row) -> bool {
    let alone = row.cells.len() == 1;
    let names_text = |cell: &str| match name_says(cell) {
        NameSays::Text => true,
        NameSays::Perhaps => !cell.contains(' ') || !alone && is_heading_case(cell),
        _ => false,
    };
    row.filled().all(|cell| could_be_name(cell) || cell.ends_with('?'))
        && row.filled().any(names_text)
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
    let recurs = |column| {
        let same = body.iter().filter(|other| other.cell(column) == row.cell(column));
        same.filter(|other| other.cells != row.cells).count() > 0
    };
    if body.is_empty() || row.filled().any(is_numeric) || columns().any(recurs) {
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
    let all_names = row.filled().all(|cell| could_be_name(cell) || cell.ends_with('?'));
    let heads_numbers = columns().any(|column| is_numeric_column(body, column));
    let has_sentence = row.filled().any(|cell| cell.ends_with(['.', '!']) && count_words(cell) > 2);
    (heads_numbers && !has_sentence) || (all_names && columns().any(heads_prose))
}

fn could_be_name(cell: &str) -> bool {
    let is_sentence = cell.ends_with(['!', '。', '！']) || (cell.ends_with('.') && cell.len() > 12);
    cell.chars().count() <= 80 && count_words(cell) <= 8 && !is_sentence
}

/// "Guest Comments" and "guest comments" may be names, where "No comment" is a review.
fn is_heading_case(cell: &str) -> bool {
    count_words(cell) <= 3 && !cell.to_lowercase().starts_with("no ")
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
