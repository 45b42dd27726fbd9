//! Measures an OpenDocument workbook before calamine builds it. A few bytes can repeat a cell a
//! million times, and calamine holds every copy.

use std::io::BufRead;

use quick_xml::events::{BytesStart, Event};

use crate::limits::WorkbookSize;

/// Cells count up to the last filled row and column of each sheet.
pub fn measure(content: impl BufRead) -> Result<WorkbookSize, quick_xml::Error> {
    let mut reader = quick_xml::Reader::from_reader(content);
    reader.config_mut().check_end_names = false;
    let (mut size, mut buffer) = (WorkbookSize::default(), Vec::new());
    let (mut rows, mut row_copies, mut column, mut copies) = (0_u64, 1_u64, 0_u64, 1_u64);
    let (mut height, mut width) = (0_u64, 0_u64);
    loop {
        buffer.clear();
        let bytes = match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                "table:table" => {
                    size.cells = size.cells.saturating_add(height.saturating_mul(width));
                    (rows, height, width) = (0, 0, 0);
                    0
                }
                "table:table-row" => {
                    row_copies = count(&tag, "table:number-rows-repeated");
                    (rows, column) = (rows + row_copies, 0);
                    0
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let repeats = count(&tag, "table:number-columns-repeated");
                    column += repeats;
                    let attributes = tag.attributes_raw();
                    let is_filled = attributes.contains("value") || attributes.contains("formula");
                    copies = if is_filled { repeats * row_copies } else { 0 };
                    if is_filled {
                        (height, width) = (rows, width.max(column));
                    }
                    // A value or a formula can be in an attribute. The usual ones take this much.
                    attributes.len().saturating_sub(160) as u64
                }
                "text:s" => count(&tag, "text:c"),
                _ => 1,
            },
            Event::End(tag) if tag.name().0.ends_with("table-cell") => {
                copies = 0;
                0
            }
            Event::Text(text) => text.len() as u64,
            Event::Eof => break,
            _ => 1,
        };
        size.text_bytes = size.text_bytes.saturating_add(bytes.saturating_mul(copies));
    }
    size.cells = size.cells.saturating_add(height.saturating_mul(width));
    Ok(size)
}

fn count(tag: &BytesStart, attribute: &str) -> u64 {
    match tag.try_get_attribute(attribute) {
        Ok(None) => 1,
        Ok(Some(count)) => count.value.trim().parse().unwrap_or(u32::MAX).max(1).into(),
        Err(_) => u32::MAX.into(),
    }
}
