//! The grid of window sizes, as a picture.

use std::collections::BTreeSet;

use super::Results;

const CELL: (usize, usize) = (62, 38);
const MARGIN: (usize, usize) = (64, 44);
/// The darkest colour stands for at least this gain, so that noise looks flat.
const LEAST_RANGE: f64 = 0.05;

/// An SVG of macro-F1, with one panel for the policy's own labels and one for true labels, on one
/// scale. `None` for a study with no grid.
pub fn heat_map(results: &Results) -> Option<String> {
    let cells: Vec<_> =
        results.rows.iter().filter_map(|row| Some((row.cell?, row.macro_f1))).collect();
    let lowest = cells.iter().map(|cell| cell.1).reduce(f64::min)?;
    let range = cells.iter().map(|cell| cell.1 - lowest).fold(LEAST_RANGE, f64::max);
    let columns: BTreeSet<_> = cells.iter().map(|cell| cell.0.type_l).collect();
    let rows: BTreeSet<_> = cells.iter().map(|cell| cell.0.type_c).collect();
    let (panel, bottom) = (MARGIN.0 + columns.len() * CELL.0, MARGIN.1 + rows.len() * CELL.1);
    let left = |true_labels: bool, type_l: usize| {
        usize::from(true_labels) * panel + MARGIN.0 + columns.range(..type_l).count() * CELL.0
    };
    let top = |type_c: usize| bottom - rows.range(..=type_c).count() * CELL.1;
    let text = |x: usize, y: usize, colour: &str, text: &dyn std::fmt::Display| {
        format!(r#"<text x="{x}" y="{y}" fill="{colour}">{text}</text>"#)
    };

    let (width, height, ink) = (2 * panel + 20, bottom + 56, "#1d2733");
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13" text-anchor="middle" dominant-baseline="central">"#
        ),
        r#"<title>Macro-F1 by window sizes</title><rect width="100%" height="100%" fill="white"/>"#
            .into(),
    ];
    for (cell, score) in &cells {
        let (x, y, depth) =
            (left(cell.true_labels, cell.type_l), top(cell.type_c), (score - lowest) / range);
        let [r, g, b] = [(240.0, 8.0), (246.0, 69.0), (252.0, 148.0)]
            .map(|(pale, dark)| (pale + depth * (dark - pale)) as u8);
        let (w, h) = CELL;
        parts.push(format!(r#"<rect x="{x}" y="{y}" width="{w}" height="{h}" fill="rgb({r},{g},{b})" stroke="white"/>"#));
        let colour = if depth > 0.6 { "white" } else { ink };
        parts.push(text(x + w / 2, y + h / 2, colour, &format_args!("{score:.3}")));
    }
    for (true_labels, title) in [(false, "the policy's own labels"), (true, "true labels")] {
        let (start, middle) = (left(true_labels, 0), left(true_labels, 0) + (panel - MARGIN.0) / 2);
        parts.push(text(middle, MARGIN.1 / 2, ink, &format_args!("Macro-F1 with {title}")));
        parts.push(text(middle, bottom + 36, ink, &"type-L window"));
        parts.extend(
            columns.iter().map(|l| text(left(true_labels, *l) + CELL.0 / 2, bottom + 14, ink, l)),
        );
        parts.extend(rows.iter().map(|c| text(start - 12, top(*c) + CELL.1 / 2, ink, c)));
        let (x, y) = (start - 34, (MARGIN.1 + bottom) / 2);
        parts.push(format!(
            r#"<g transform="rotate(-90 {x} {y})">{}</g>"#,
            text(x, y, ink, &"type-C window")
        ));
    }
    Some(parts.join("\n") + "\n</svg>\n")
}
