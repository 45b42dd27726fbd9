//! One table of a paper, as rows for a CSV file and as LaTeX.

use super::wording::{Unit, latex, number};
use crate::Figure;

pub enum Cell {
    Text(String),
    Count(usize),
    /// `None` where there is nothing to measure.
    Figure(Option<Figure>, Unit),
}

impl Cell {
    pub fn coefficient(figure: &Figure) -> Self {
        Self::Figure(Some(figure.clone()), Unit::Coefficient)
    }
}

pub struct Table {
    /// Of its files.
    pub name: &'static str,
    pub caption: String,
    pub(super) head: Vec<String>,
    /// In groups, which rules set apart. The cells of a column are all of one kind.
    pub(super) rows: Vec<Vec<Vec<Cell>>>,
    /// As a file of SVG.
    pub chart: Option<String>,
}

impl Table {
    pub(super) fn new(
        name: &'static str,
        caption: impl Into<String>,
        head: &[&str],
        rows: impl IntoIterator<Item = Vec<Vec<Cell>>>,
    ) -> Self {
        let head = head.iter().map(|&title| title.to_owned()).collect();
        let rows = rows.into_iter().filter(|group| !group.is_empty()).collect();
        Self { name, caption: caption.into(), head, rows, chart: None }
    }

    /// With the header first. A figure takes three columns, which are blank where it is undefined.
    pub fn records(&self) -> Vec<Vec<String>> {
        let first = self.rows.iter().flatten().next();
        let titles = self.head.iter().enumerate().flat_map(|(column, title)| {
            let is_figure = first.is_some_and(|row| matches!(row[column], Cell::Figure(..)));
            let ends = ["low", "high"].map(|end| format!("{title}, {end}"));
            [title.clone()].into_iter().chain(ends.into_iter().filter(move |_| is_figure))
        });
        let cells = |cell: &Cell| match cell {
            Cell::Text(text) => vec![text.clone()],
            Cell::Count(count) => vec![count.to_string()],
            Cell::Figure(figure, _) => {
                let Figure { value, interval, .. } = figure.clone().unwrap_or_default();
                let numbers = [value, interval.map(|ends| ends[0]), interval.map(|ends| ends[1])];
                numbers.map(|own| own.map(|own| format!("{own:.4}")).unwrap_or_default()).into()
            }
        };
        let body = self.rows.iter().flatten().map(|row| row.iter().flat_map(cells).collect());
        [titles.collect()].into_iter().chain(body).collect()
    }

    /// A float that needs no package.
    pub fn latex(&self) -> String {
        let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
        let set = |cell: &Cell| match cell {
            Cell::Text(text) => latex(text),
            Cell::Count(count) => number(*count),
            Cell::Figure(Some(Figure { value: Some(value), interval, .. }), unit) => {
                let write = |value: f64| latex(&unit.write(value));
                let ends = |[low, high]: [f64; 2]| format!(" [{}, {}]", write(low), write(high));
                write(*value) + &interval.map(ends).unwrap_or_default()
            }
            Cell::Figure(..) => "--".to_owned(),
        };
        let first = self.rows.iter().flatten().next();
        let align = |column: usize| match first.map(|row| &row[column]) {
            Some(Cell::Count(_)) => 'r',
            _ => 'l',
        };
        let group = |rows: &Vec<Vec<Cell>>| {
            let lines: String =
                rows.iter().map(|row| line(row.iter().map(set).collect())).collect();
            lines + "\\hline\n"
        };
        format!(
            "\\begin{{table}}[htbp]\n\\centering\\small\n\\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n{}\
             \\end{{tabular}}\n\\caption{{{}}}\n\\label{{tab:{}}}\n\\end{{table}}\n",
            (0..self.head.len()).map(align).collect::<String>(),
            line(self.head.iter().map(|title| latex(title)).collect()),
            self.rows.iter().map(group).collect::<String>(),
            latex(&self.caption),
            self.name,
        )
    }
}

/// A whole document that shows the tables, from the files `NAME.tex` beside it.
pub fn latex_document(tables: &[Table]) -> String {
    let text: String = tables.iter().map(Table::latex).collect();
    let is_set =
        |c: &char| *c < 'ſ' && !"«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(*c) || "“”‘—…€".contains(*c);
    let others = std::collections::BTreeSet::from_iter(text.chars().filter(|c| !is_set(c)));
    let declare = |other: char| {
        format!("  \\DeclareUnicodeCharacter{{{0:04X}}}{{U+{0:04X}}}\n", u32::from(other))
    };
    let stand_ins = match others.into_iter().map(declare).collect::<String>() {
        none if none.is_empty() => none,
        some => format!(
            "% pdfLaTeX's own fonts lack these characters. Use LuaLaTeX or XeLaTeX, with a font that has them.\n\
             \\ifdefined\\DeclareUnicodeCharacter\n{some}\\fi\n"
        ),
    };
    let inputs: String =
        tables.iter().map(|table| format!("\\input{{{}}}\n", table.name)).collect();
    format!(
        "\\documentclass{{article}}\n\\usepackage[margin=2cm]{{geometry}}\n{stand_ins}\
         \\begin{{document}}\n{inputs}\\end{{document}}\n"
    )
}
