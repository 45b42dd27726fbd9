//! The report's tables and charts.
//!
//! A chart is a table with a small drawing in each row, so that long names wrap, pages break
//! between rows, and a screen reader finds the numbers.

use maud::{Markup, html};

use super::wording::{Unit, number};
use crate::Figure;

pub const INK: &str = "#33506e";
pub const GRID: &str = "#e1e4e8";
pub const ZERO: &str = "#8a929c";

/// A heading, a remark and a chart, which stay on one page.
pub fn exhibit(heading: &str, remark: &str, chart: Markup) -> Markup {
    html! { .exhibit { h3 { (heading) } @if !remark.is_empty() { p { (remark) } } (chart) } }
}

/// The first `names` columns are set left, and the others right, as numbers.
pub fn table(head: &[&str], names: usize, rows: impl IntoIterator<Item = Vec<String>>) -> Markup {
    let class = |column| (column >= names).then_some("number");
    html! { table {
        thead { tr { @for (at, text) in head.iter().enumerate() { th class=[class(at)] { (text) } } } }
        tbody { @for row in rows {
            tr { @for (at, text) in row.iter().enumerate() { td class=[class(at)] { (text) } } }
        } }
    } }
}

fn chart_row(name: &str, drawing: Markup, value: &str, detail: &str) -> Markup {
    html! { tr {
        th { (name) }
        td.drawing { svg width="100%" height="24" aria-hidden="true" { (drawing) } }
        td.value { (value) }
        td.detail { (detail) }
    } }
}

/// Bars of `(name, colour, count)`, with each one's share of the total.
pub fn bars(rows: &[(String, &str, usize)]) -> Markup {
    let total = rows.iter().map(|row| row.2).sum::<usize>().max(1) as f64;
    let longest = rows.iter().map(|row| row.2).max().unwrap_or(0).max(1) as f64;
    html! { table.chart { @for (name, color, count) in rows {
        @let width = format!("{:.1}%", *count as f64 / longest * 100.0);
        @let bar = html! { rect y="5" width=(width) height="14" fill=(color) {} };
        (chart_row(name, bar, &number(*count), &Unit::Percent.write(*count as f64 / total)))
    } } }
}

/// One estimate in a chart of dots and intervals.
pub struct Dot<'a> {
    pub name: String,
    pub color: &'a str,
    pub figure: &'a Figure,
    pub unit: Unit,
}

impl<'a> Dot<'a> {
    pub fn new((name, figure, unit): (impl Into<String>, &'a Figure, Unit)) -> Self {
        Self { name: name.into(), color: INK, figure, unit }
    }
}

pub fn coefficients<'a>(dots: impl IntoIterator<Item = Dot<'a>>) -> Markup {
    let dots = &Vec::from_iter(dots);
    plot(dots, coefficient_ticks(dots), |tick| tick.to_string().replace('-', "−"))
}

/// An axis from 0 to 1, which reaches to −1 if a figure needs it.
pub fn coefficient_ticks(dots: &[Dot]) -> &'static [f64] {
    match extent(dots).fold(0.0, f64::min) {
        ..-0.25 => &[-1.0, -0.5, 0.0, 0.5, 1.0],
        ..0.0 => &[-0.25, 0.0, 0.25, 0.5, 0.75, 1.0],
        _ => &[0.0, 0.2, 0.4, 0.6, 0.8, 1.0],
    }
}

/// Differences of shares, on an axis with 0 in the middle.
pub fn differences(dots: &[Dot]) -> Markup {
    let widest = extent(dots).map(f64::abs).fold(0.0, f64::max);
    let end = [0.02, 0.04, 0.1, 0.2, 0.5].into_iter().find(|&end| end >= widest).unwrap_or(1.0);
    plot(dots, &[-end, -end / 2.0, 0.0, end / 2.0, end], |tick| {
        Unit::Points.write(tick).replace(".0", "")
    })
}

fn extent(dots: &[Dot]) -> impl Iterator<Item = f64> {
    dots.iter().flat_map(|dot| dot.figure.interval.into_iter().flatten().chain(dot.figure.value))
}

fn plot(dots: &[Dot], ticks: &[f64], write_tick: impl Fn(f64) -> String) -> Markup {
    let (low, high) = (ticks[0], ticks[ticks.len() - 1]);
    let x =
        |value: f64| format!("{:.1}%", 5.0 + 90.0 * ((value - low) / (high - low)).clamp(0.0, 1.0));
    let drawing = |dot: &Dot, value| {
        html! {
            @for &tick in ticks {
                line x1=(x(tick)) x2=(x(tick)) y2="24" stroke=(if tick == 0.0 { ZERO } else { GRID }) {}
            }
            @if let Some([from, to]) = dot.figure.interval {
                line x1=(x(from)) x2=(x(to)) y1="12" y2="12" stroke=(dot.color) stroke-width="2" {}
            }
            circle cx=(x(value)) cy="12" r="4" fill=(dot.color) {}
        }
    };
    let axis = html! { @for &tick in ticks { text x=(x(tick)) y="15" { (write_tick(tick)) } } };
    html! { table.chart {
        @for dot in dots {
            @let Dot { name, figure, unit, .. } = dot;
            @if let Some(value) = figure.value {
                (chart_row(name, drawing(dot, value), &unit.write(value), &unit.interval(figure)))
            } @else {
                tr { th { (name) } td.why colspan="3" { (figure.undefined.as_deref().unwrap_or_default()) } }
            }
        }
        (chart_row("", axis, "", ""))
    } }
}

/// Columns for `counts[0]`, `counts[1]` and so on, several to a column if there are many.
pub fn histogram(counts: &[usize], description: &str) -> Markup {
    let step = counts.len().div_ceil(30).max(1);
    let first = counts.iter().position(|&count| count > 0).unwrap_or(0) / step;
    let bins: Vec<usize> = counts.chunks(step).skip(first).map(|bin| bin.iter().sum()).collect();
    let tallest = bins.iter().copied().max().unwrap_or(0).max(1) as f64;
    let width = 100.0 / bins.len().max(8) as f64;
    let percent = |value: f64| format!("{value:.2}%");
    let pixels = |value: f64| format!("{value:.1}");
    html! { svg width="100%" height="126" role="img" aria-label=(description) {
        @for (index, &count) in bins.iter().enumerate() {
            @let (left, height) = (index as f64 * width, count as f64 / tallest * 90.0);
            @let (middle, top) = (percent(left + width * 0.45), 106.0 - height);
            rect x=(percent(left)) y=(pixels(top))
                width=(percent(width * 0.9)) height=(pixels(height)) fill=(INK) {}
            text x=(middle) y=(pixels(top - 4.0)) { @if count > 0 { (number(count)) } }
            text.bin x=(middle) y="121" { ((first + index) * step) @if step > 1 { "–" } }
        }
    } }
}

/// A square table of counts, shown and shaded as shares of each row.
pub fn heat_map(names: &[&str], counts: &[Vec<usize>]) -> Markup {
    // Shading by the square root keeps small confusions visible, and the text dark enough.
    let shade = |share: f64| {
        let [r, g, b] = [120.0, 170.0, 215.0].map(|full| 255.0 - (255.0 - full) * share.sqrt());
        format!("background:rgb({r:.0},{g:.0},{b:.0})")
    };
    html! { table.heat {
        thead { tr { td {} @for name in names { th { (name) } } } }
        tbody { @for (name, counts) in names.iter().zip(counts) { tr {
            th { (name) }
            @let total = counts.iter().sum::<usize>() as f64;
            @for &count in counts {
                @let share = count as f64 / total;
                @if count == 0 { td { "·" } } @else { td style=(shade(share)) { (Unit::Percent.write(share)) } }
            }
        } } }
    } }
}
