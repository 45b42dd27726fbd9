//! The report's tables and charts. Each function takes plain text and returns escaped markup.
//!
//! A chart is a table with a small drawing in each row, so that long names wrap, pages break
//! between rows, and a screen reader finds the numbers.

use super::wording::{Unit, number};
use crate::Figure;

pub const INK: &str = "#33506e";

pub fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;").replace('\'', "&#39;")
}

pub fn tag(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>\n", escape(text))
}

/// A heading, a remark and a chart, which stay on one page.
pub fn exhibit(heading: &str, remark: &str, chart: &str) -> String {
    let remark = if remark.is_empty() { String::new() } else { tag("p", remark) };
    format!("<div class=\"exhibit\">{}{remark}{chart}</div>\n", tag("h3", heading))
}

/// The first `names` columns are set left, and the others right, as numbers.
pub fn table(head: &[&str], names: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let cell = |kind: &str, column: usize, text: &str| {
        let class = if column < names { "" } else { " class=\"number\"" };
        format!("<{kind}{class}>{}</{kind}>", escape(text))
    };
    let head: String = head.iter().enumerate().map(|(c, text)| cell("th", c, text)).collect();
    let row = |row: Vec<String>| {
        let cells: String = row.iter().enumerate().map(|(c, text)| cell("td", c, text)).collect();
        format!("<tr>{cells}</tr>\n")
    };
    let body: String = rows.into_iter().map(row).collect();
    format!("<table><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>\n")
}

fn chart_row(name: &str, drawing: &str, value: &str, detail: &str) -> String {
    format!(
        "<tr><th>{}</th><td class=\"drawing\"><svg width=\"100%\" height=\"24\" aria-hidden=\"true\">\
         {drawing}</svg></td><td class=\"value\">{}</td><td class=\"detail\">{}</td></tr>\n",
        escape(name),
        escape(value),
        escape(detail),
    )
}

/// Bars of `(name, colour, count)`, with each one's share of the total.
pub fn bars(rows: &[(String, &str, usize)]) -> String {
    let total = rows.iter().map(|row| row.2).sum::<usize>().max(1) as f64;
    let longest = rows.iter().map(|row| row.2).max().unwrap_or(0).max(1) as f64;
    let bar = |(name, color, count): &(String, &str, usize)| {
        let (width, color) = (*count as f64 / longest * 100.0, escape(color));
        let drawing =
            format!("<rect y=\"5\" width=\"{width:.1}%\" height=\"14\" fill=\"{color}\"/>");
        chart_row(name, &drawing, &number(*count), &Unit::Percent.write(*count as f64 / total))
    };
    format!("<table class=\"chart\">{}</table>\n", rows.iter().map(bar).collect::<String>())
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

/// On an axis from 0 to 1, which reaches to −1 if a figure needs it.
pub fn coefficients(dots: &[Dot]) -> String {
    let ticks: &[f64] = match extent(dots).fold(0.0, f64::min) {
        ..-0.25 => &[-1.0, -0.5, 0.0, 0.5, 1.0],
        ..0.0 => &[-0.25, 0.0, 0.25, 0.5, 0.75, 1.0],
        _ => &[0.0, 0.2, 0.4, 0.6, 0.8, 1.0],
    };
    plot(dots, ticks, |tick| tick.to_string().replace('-', "−"))
}

/// Differences of shares, on an axis with 0 in the middle.
pub fn differences(dots: &[Dot]) -> String {
    let widest = extent(dots).map(f64::abs).fold(0.0, f64::max);
    let end = [0.02, 0.04, 0.1, 0.2, 0.5].into_iter().find(|&end| end >= widest).unwrap_or(1.0);
    plot(dots, &[-end, -end / 2.0, 0.0, end / 2.0, end], |tick| {
        Unit::Points.write(tick).replace(".0", "")
    })
}

fn extent(dots: &[Dot]) -> impl Iterator<Item = f64> {
    dots.iter().flat_map(|dot| dot.figure.interval.into_iter().flatten().chain(dot.figure.value))
}

fn plot(dots: &[Dot], ticks: &[f64], write_tick: impl Fn(f64) -> String) -> String {
    let (low, high) = (ticks[0], ticks[ticks.len() - 1]);
    let x =
        |value: f64| format!("{:.1}%", 5.0 + 90.0 * ((value - low) / (high - low)).clamp(0.0, 1.0));
    let line = |&tick: &f64| {
        let color = if tick == 0.0 { "#8a929c" } else { "#e1e4e8" };
        format!("<line x1=\"{0}\" x2=\"{0}\" y2=\"24\" stroke=\"{color}\"/>", x(tick))
    };
    let grid: String = ticks.iter().map(line).collect();
    let row = |Dot { name, color, figure, unit }: &Dot| {
        let Some(value) = figure.value else {
            let (name, why) =
                (escape(name), escape(figure.undefined.as_deref().unwrap_or_default()));
            return format!("<tr><th>{name}</th><td class=\"why\" colspan=\"3\">{why}</td></tr>\n");
        };
        let (color, mut drawing) = (escape(color), grid.clone());
        if let Some([from, to]) = figure.interval.map(|ends| ends.map(x)) {
            drawing += &format!(
                "<line x1=\"{from}\" x2=\"{to}\" y1=\"12\" y2=\"12\" stroke=\"{color}\" stroke-width=\"2\"/>"
            );
        }
        drawing += &format!("<circle cx=\"{}\" cy=\"12\" r=\"4\" fill=\"{color}\"/>", x(value));
        chart_row(name, &drawing, &unit.write(value), &unit.interval(figure))
    };
    let tick =
        |&tick: &f64| format!("<text x=\"{}\" y=\"15\">{}</text>", x(tick), write_tick(tick));
    let axis = chart_row("", &ticks.iter().map(tick).collect::<String>(), "", "");
    format!("<table class=\"chart\">{}{axis}</table>\n", dots.iter().map(row).collect::<String>())
}

/// Columns for `counts[0]`, `counts[1]` and so on, several to a column if there are many.
pub fn histogram(counts: &[usize], description: &str) -> String {
    let step = counts.len().div_ceil(30).max(1);
    let first = counts.iter().position(|&count| count > 0).unwrap_or(0) / step;
    let bins: Vec<usize> = counts.chunks(step).skip(first).map(|bin| bin.iter().sum()).collect();
    let tallest = bins.iter().copied().max().unwrap_or(0).max(1) as f64;
    let width = 100.0 / bins.len().max(8) as f64;
    let column = |(index, &count): (usize, &usize)| {
        let (left, height) = (index as f64 * width, count as f64 / tallest * 90.0);
        let (middle, top) = (left + width * 0.45, 106.0 - height);
        format!(
            "<rect x=\"{left:.2}%\" y=\"{top:.1}\" width=\"{:.2}%\" height=\"{height:.1}\" fill=\"{INK}\"/>\
             <text x=\"{middle:.2}%\" y=\"{:.1}\">{}</text>\
             <text class=\"bin\" x=\"{middle:.2}%\" y=\"121\">{}{}</text>\n",
            width * 0.9,
            top - 4.0,
            if count > 0 { number(count) } else { String::new() },
            (first + index) * step,
            if step > 1 { "–" } else { "" },
        )
    };
    let columns: String = bins.iter().enumerate().map(column).collect();
    let description = escape(description);
    format!(
        "<svg width=\"100%\" height=\"126\" role=\"img\" aria-label=\"{description}\">{columns}</svg>\n"
    )
}

/// A square table of counts, shown and shaded as shares of each row.
pub fn heat_map(names: &[&str], counts: &[Vec<usize>]) -> String {
    let head: String = names.iter().map(|name| tag("th", name)).collect();
    let row = |(name, counts): (&&str, &Vec<usize>)| {
        let total = counts.iter().sum::<usize>() as f64;
        let cell = |&count: &usize| {
            if count == 0 {
                return "<td>·</td>".to_owned();
            }
            let share = count as f64 / total;
            // Shading by the square root keeps small confusions visible, and the text dark enough.
            let [r, g, b] = [120.0, 170.0, 215.0].map(|full| 255.0 - (255.0 - full) * share.sqrt());
            let share = Unit::Percent.write(share);
            format!("<td style=\"background:rgb({r:.0},{g:.0},{b:.0})\">{share}</td>")
        };
        format!("<tr>{}{}</tr>\n", tag("th", name), counts.iter().map(cell).collect::<String>())
    };
    let body: String = names.iter().zip(counts).map(row).collect();
    format!(
        "<table class=\"heat\"><thead><tr><td></td>{head}</tr></thead>\n<tbody>{body}</tbody></table>\n"
    )
}
