//! Excel and OpenDocument workbooks: picks the sheets that hold reviews, and yields their rows.

use std::{cell::Cell, fs::File, io::BufReader, path::Path, rc::Rc};

use calamine::{
    Data, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, XlsOptions, open_workbook,
};

use super::{
    table::{Origin, Table},
    xls::Values,
};
use crate::{
    Error, Format,
    error::quoted,
    input::decode::too_long,
    intake::Intake,
    limits::{self, WorkbookSize},
    names::plain,
    record::{Row, Rows},
};

/// A sheet can't have more rows than this.
const LAST_ROW: u32 = 1 << 20;

type Workbook = Sheets<BufReader<File>>;

/// Told from the contents, since extensions often lie.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Xls,
    Xlsx,
    Xlsb,
    Ods,
}

pub fn read(path: &Path, kind: Kind, intake: &mut Intake) -> Result<(), Error> {
    intake.found(if kind == Kind::Ods { Format::Ods } else { Format::Xlsx });
    let file = intake.file().to_owned();
    let opened: Result<Workbook, calamine::Error> = match kind {
        Kind::Xls => Ok(Sheets::Xls(open_xls(path, &file)?)),
        Kind::Xlsx => open_workbook(path).map(Sheets::Xlsx).map_err(Into::into),
        Kind::Xlsb => open_workbook(path).map(Sheets::Xlsb).map_err(Into::into),
        Kind::Ods => open_workbook(path).map(Sheets::Ods).map_err(Into::into),
    };
    let mut workbook = opened.map_err(|cause| unreadable(&file, cause))?;
    let chosen = choose_sheets(&mut workbook, &file, intake)?;
    for (index, (sheet, asked)) in chosen.iter().enumerate() {
        let meter = Meter { progress: intake.progress(), sheet: index, sheets: chosen.len() };
        let mut rows = rows(&mut workbook, sheet, &file, meter)?;
        let origin = Origin { sheet: (chosen.len() > 1).then_some(sheet), separator: None, asked };
        Table::open(&mut rows, intake.options)?.read(&mut rows, origin, intake)?;
    }
    Ok(())
}

fn open_xls(path: &Path, file: &str) -> Result<Xls<BufReader<File>>, Error> {
    let values = Values::read(path).map_err(|cause| unreadable(file, cause))?;
    check(&values.size, file)?;
    let copy = values.into_file().map_err(Error::writing(&std::env::temp_dir()))?;
    // This counts the empty cells between the others, too.
    let mut options = XlsOptions::default();
    options.max_cells = limits::SHEET_CELLS as usize;
    let opened = Xls::new_with_options(BufReader::new(copy), options);
    if let Err(XlsError::CellLimitExceeded { requested, .. }) = opened {
        check(&WorkbookSize { cells: requested as u64, ..WorkbookSize::default() }, file)?;
    }
    opened.map_err(|cause| unreadable(file, cause))
}

fn check(size: &WorkbookSize, file: &str) -> Result<(), Error> {
    size.excess().map_or(Ok(()), |cause| Err(Error::limit(file, cause)))
}

/// The sheet asked for, else those with a text column by name, else those like the wordiest. Each
/// comes with its own names for the text columns that were asked for.
fn choose_sheets(
    workbook: &mut Workbook,
    file: &str,
    intake: &mut Intake,
) -> Result<Vec<(String, Vec<String>)>, Error> {
    let sheets =
        workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let sheets: Vec<_> = sheets.cloned().collect();
    let names: Vec<_> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    check(&WorkbookSize { sheets: names.len(), ..WorkbookSize::default() }, file)?;
    if intake.shape.sheets.is_empty() {
        intake.shape.sheets = names.clone();
    }
    if let Some(asked) = &intake.options.sheet {
        let found =
            names.iter().find(|name| name.trim().to_lowercase() == asked.trim().to_lowercase());
        let cause = || format!("there is no sheet {asked:?}; choose from {}", quoted(&names));
        return found
            .map(|name| vec![(name.clone(), intake.options.text_columns.clone())])
            .ok_or_else(|| intake.invalid("", cause()));
    }
    let mut tables = Vec::new();
    for sheet in &sheets {
        let table =
            Table::open(&mut rows(workbook, &sheet.name, file, Meter::default())?, intake.options);
        match table {
            Ok(table) if table.sample.columns.is_empty() => {}
            Ok(_) if sheet.visible != SheetVisible::Visible => {
                intake.skip(
                    "a hidden sheet; choose it to read it",
                    &format!("sheet {:?}", sheet.name),
                );
            }
            table => tables.push((sheet.name.clone(), Outline::of(&table?, intake))),
        }
    }
    let asked = &intake.options.text_columns;
    let detected: Vec<_> = tables.iter().filter_map(|(_, table)| table.detected.as_ref()).collect();
    let is_anywhere = |index: usize| tables.iter().any(|(_, table)| table.has_asked[index]);
    let is_sound = (0..asked.len()).all(is_anywhere);
    let has_text = |table: &Outline| match asked.is_empty() {
        true => table.is_named,
        false => is_sound && !table.text_columns(asked, &detected).is_empty(),
    };
    let any_has_text = tables.iter().any(|(_, table)| has_text(table));
    let wordiest = tables.iter().map(|(_, table)| table).max_by_key(|table| table.weight);
    let mut chosen = Vec::new();
    for (name, table) in &tables {
        if has_text(table) {
            chosen.push((name.clone(), table.text_columns(asked, &detected)));
        } else if !any_has_text && wordiest.is_some_and(|other| other.columns == table.columns) {
            chosen.push((name.clone(), asked.clone()));
        } else {
            intake.skip(
                "a sheet with no column of reviews; choose it to read it",
                &format!("sheet {name:?}"),
            );
        }
    }
    Ok(chosen)
}

/// What the choice of sheets needs of each, so that their rows need not be held.
struct Outline {
    is_named: bool,
    /// The name of its own text column.
    detected: Option<String>,
    /// Whether it has each of the text columns that were asked for.
    has_asked: Vec<bool>,
    weight: usize,
    /// A digest of their names.
    columns: String,
}

impl Outline {
    fn of(table: &Table, intake: &Intake) -> Self {
        let Table { sample, .. } = table;
        let asked = intake.options.text_columns.iter();
        let columns = Vec::from_iter(sample.columns.iter().map(String::as_str));
        Self {
            is_named: table.is_named(),
            detected: sample.detected().filter(|_| table.is_named()),
            has_asked: asked.map(|name| sample.position(name).is_some()).collect(),
            weight: sample.weight(),
            columns: clausa_corpus::digest(&columns),
        }
    }

    /// Those of `asked` that it has, with its own text column in place of another sheet's.
    fn text_columns(&self, asked: &[String], detected: &[&String]) -> Vec<String> {
        let is_among = |name: &String, names: &[&String]| {
            names.iter().any(|other| plain(other) == plain(name))
        };
        let own = self.detected.as_ref().filter(|own| !is_among(own, &Vec::from_iter(asked)));
        let columns = asked.iter().zip(&self.has_asked).filter_map(|(name, &has)| match has {
            true => Some(name),
            false => own.filter(|_| is_among(name, detected)),
        });
        let mut columns: Vec<_> = columns.cloned().collect();
        columns.dedup();
        let is_about_reviews = self.is_named || self.has_asked.iter().all(|&has| has);
        if is_about_reviews { columns } else { Vec::new() }
    }
}

#[derive(Default)]
struct Meter {
    progress: Rc<Cell<f32>>,
    sheet: usize,
    sheets: usize,
}

type Cells<'a> = Box<dyn Iterator<Item = Result<((u32, u32), Data), Error>> + 'a>;

fn rows<'a>(
    workbook: &'a mut Workbook,
    sheet: &str,
    file: &'a str,
    meter: Meter,
) -> Result<Box<Rows<'a>>, Error> {
    // Streamed where calamine can, since a whole range takes memory for every empty cell.
    macro_rules! streamed {
        ($workbook:expr) => {{
            let mut reader =
                $workbook.worksheet_cells_reader(sheet).map_err(|cause| unreadable(file, cause))?;
            let last_row = reader.dimensions().end.0;
            let cells =
                std::iter::from_fn(move || reader.next_cell().transpose()).map(move |cell| {
                    let cell = cell.map_err(|cause| unreadable(file, cause))?;
                    Ok((cell.get_position(), cell.get_value().clone().into()))
                });
            (Box::new(cells), last_row)
        }};
    }
    let (cells, last_row): (Cells, u32) = match workbook {
        Sheets::Xlsx(xlsx) => streamed!(xlsx),
        Sheets::Xlsb(xlsb) => streamed!(xlsb),
        _ => {
            let range = workbook.worksheet_range(sheet).map_err(|cause| unreadable(file, cause))?;
            let ((top, left), (height, width)) =
                (range.start().unwrap_or_default(), range.get_size());
            let last_row = range.end().unwrap_or_default().0;
            let cell = move |index: usize| {
                let (row, column) = (index / width, index % width);
                Ok(((top + row as u32, left + column as u32), range[(row, column)].clone()))
            };
            (Box::new((0..height * width).map(cell)), last_row)
        }
    };
    // Asked again after its end, calamine's reader reports a broken file.
    let mut cells = cells.fuse().peekable();
    let mut next_row = move || -> Result<Option<Row>, Error> {
        let (mut texts, mut bytes) = (Vec::<String>::new(), 0);
        while let Some(((row, column), data)) = cells.next().transpose()? {
            let column = column as usize;
            if column >= limits::COLUMNS || row >= LAST_ROW {
                return Err(unreadable(file, "a cell lies outside the sheet"));
            }
            if data != Data::Empty {
                texts.resize(texts.len().max(column + 1), String::new());
                texts[column] = text_of(data);
                bytes += texts[column].len();
            }
            // Each cell of a row can name the same long text.
            if bytes > limits::RECORD_BYTES {
                return Err(too_long(format!("{file}, row {}", row + 1)));
            }
            if !matches!(cells.peek(), Some(Ok(((next, _), _))) if *next == row) {
                let done = (row as f32 / last_row.max(1) as f32).min(1.0);
                meter.progress.set((meter.sheet as f32 + done) / meter.sheets.max(1) as f32);
                if let Some(row) = Row::new(row as usize + 1, std::mem::take(&mut texts)) {
                    return Ok(Some(row));
                }
            }
        }
        Ok(None)
    };
    Ok(Box::new(std::iter::from_fn(move || next_row().transpose())))
}

/// A cell as the CSV file of the same table would have it, with dates in ISO 8601.
fn text_of(data: Data) -> String {
    match data {
        Data::String(text) => text,
        Data::DateTime(time) => match time.as_datetime().filter(|_| time.is_datetime()) {
            Some(moment) if time.as_f64() < 1.0 => moment.time().to_string(),
            Some(moment) if time.as_f64().fract() == 0.0 => moment.date().to_string(),
            Some(moment) => moment.to_string(),
            None => time.as_f64().to_string(),
        },
        other => other.to_string(),
    }
}

fn unreadable(file: &str, cause: impl std::fmt::Display) -> Error {
    let advice = "open it in a spreadsheet and save it again, with no password";
    Error::invalid(file, format!("it can't be read as a workbook ({cause}); {advice}"))
}
