//! Charts as files of their own, for a paper. The caption is left to the paper.

use maud::{Markup, html};

use super::charts::{Dot, GRID, INK, ZERO, coefficient_ticks};
use super::wording::{number, one_line};

const ROW: usize = 24;
const PLOT: usize = 320;
const MARGIN: usize = 12;

/// Bars of `(name, count)`.
pub fn bars(rows: &[(String, usize)]) -> String {
    let longest = rows.iter().map(|row| row.1).max().unwrap_or(0).max(1) as f64;
    let drawn = rows.iter().map(|(name, count)| {
        let width = *count as f64 / longest * PLOT as f64;
        let bar = html! {
            rect y="5" width=(pixels(width)) height="14" fill=(INK) {}
            text x=(pixels(width + 6.0)) y="16" { (number(*count)) }
        };
        (name.clone(), bar)
    });
    file(drawn.collect(), 60)
}

/// Dots with their intervals, over an axis that is called `measure`.
pub fn dots(dots: &[Dot], measure: &str) -> String {
    let ticks = coefficient_ticks(dots);
    let (low, high) = (ticks[0], ticks[ticks.len() - 1]);
    let x = |value: f64| pixels(((value - low) / (high - low)).clamp(0.0, 1.0) * PLOT as f64);
    let drawn = dots.iter().map(|Dot { name, figure, unit, .. }| {
        let drawing = html! {
            @for &tick in ticks {
                line x1=(x(tick)) x2=(x(tick)) y2=(ROW) stroke=(if tick == 0.0 { ZERO } else { GRID }) {}
            }
            @if let Some([from, to]) = figure.interval {
                line x1=(x(from)) x2=(x(to)) y1="12" y2="12" stroke=(INK) stroke-width="2" {}
            }
            @if let Some(value) = figure.value { circle cx=(x(value)) cy="12" r="4" fill=(INK) {} }
            text x=(PLOT + MARGIN) y="16" {
                (figure.value.map_or("undefined".to_owned(), |value| unit.write(value)))
                @if figure.interval.is_some() { " (" (unit.interval(figure)) ")" }
            }
        };
        (name.clone(), drawing)
    });
    let axis = html! { @for &tick in ticks {
        text x=(x(tick)) y="16" text-anchor="middle" { (tick.to_string().replace('-', "−")) }
    } };
    let title = html! { text x=(PLOT / 2) y="12" text-anchor="middle" { (measure) } };
    file(drawn.chain([axis, title].map(|row| (String::new(), row))).collect(), 160)
}

fn pixels(value: f64) -> String {
    format!("{value:.1}")
}

/// Sets each drawing beside its name. `room` is what the drawings need to the right of the plot.
fn file(rows: Vec<(String, Markup)>, room: usize) -> String {
    // No font is at hand to measure, so this allows for a wide one.
    let width_of = |name: &str| name.chars().map(|c| if c < '\u{1100}' { 7 } else { 13 }).sum();
    let names: usize = rows.iter().map(|(name, _)| width_of(name)).max().unwrap_or(0);
    let left = names + 2 * MARGIN;
    let (width, height) = (left + PLOT + room, rows.len() * ROW + 2 * MARGIN);
    let chart = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox=(format!("0 0 {width} {height}")) font-family="sans-serif" font-size="12" {
            rect width=(width) height=(height) fill="#fff" {}
            @for (index, (name, drawing)) in rows.iter().enumerate() {
                g transform=(format!("translate({left} {})", MARGIN + index * ROW)) {
                    text x=(format!("-{MARGIN}")) y="16" text-anchor="end" { (one_line(name)) }
                    (drawing)
                }
            }
        }
    };
    chart.into_string() + "\n"
}
