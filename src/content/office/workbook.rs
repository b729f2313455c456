//! Excel workbooks.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufReader};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{
    DataRef, ExcelDateTime, Reader, Sheet, SheetType, SheetVisible, Xlsx, XlsxError,
    XlsxFormulaMetadata, expand_shared_formula,
};

use super::graphics::chart_label;
use super::grid::{Cells, Position, add_grid};
use super::markdown::{Markdown, left_out, link};
use super::package::{Package, XmlPart};
use super::prescan::{check_styles, scan_sheet};
use crate::content::archive::{Blob, damaged};
use crate::phrase::{counted, some_of};

const SECONDS_PER_DAY: f64 = 86_400.0;
/// The day after 31 December 9999, the last that Excel shows as a date.
const END_OF_DATES: f64 = 2_958_466.0;

/// The library's reader.
type Workbook = Xlsx<BufReader<Blob>>;

pub(super) fn convert(package: &Package, main: &XmlPart, zip: Blob) -> io::Result<Markdown> {
    let sheet_parts: Vec<&str> = main.names_related("worksheet").collect();
    package.measure_all(&sheet_parts)?;
    check_styles(package)?;
    // The library's arithmetic on a cell's address can overflow.
    let converted = catch_unwind(AssertUnwindSafe(|| convert_sheets(package, main, zip)));
    converted.unwrap_or_else(|_| Err(damaged("workbook", io::ErrorKind::InvalidData)))
}

fn convert_sheets(package: &Package, main: &XmlPart, zip: Blob) -> io::Result<Markdown> {
    let mut workbook = Workbook::new(BufReader::new(zip)).map_err(complaint)?;
    let mut part_of_sheet = HashMap::new();
    for sheet in main.root().descendants("sheet") {
        if let (Some(name), Some(part)) =
            (sheet.attribute("name"), main.name_referenced(sheet, "id"))
        {
            part_of_sheet.insert(name, part);
        }
    }
    let mut out = Markdown::default();
    let mut parts_read = HashSet::new();
    let sheets: Vec<Sheet> = workbook.sheets_metadata().to_vec();
    for sheet in sheets {
        let Some(&part) = part_of_sheet.get(sheet.name.as_str()) else {
            continue;
        };
        // A small file could otherwise name one large sheet without end.
        if !parts_read.insert(part) {
            let problem = format!("two sheets are both {part}");
            return Err(damaged("workbook", io::Error::other(problem)));
        }
        out.heading(2, &sheet.name);
        if sheet.visible != SheetVisible::Visible {
            out.remark("hidden sheet");
        }
        if sheet.typ == SheetType::WorkSheet {
            add_cells(package, &mut workbook, &sheet.name, part, &mut out)?;
        }
        add_comments(package, part, &mut out)?;
        add_drawings(package, part, &mut out)?;
    }
    Ok(out)
}

fn complaint(cause: XlsxError) -> io::Error {
    damaged("workbook", io::Error::other(cause.to_string()))
}

/// Adds the table of the sheet that has this name, and is stored in `part`.
fn add_cells(
    package: &Package,
    workbook: &mut Workbook,
    name: &str,
    part: &str,
    out: &mut Markdown,
) -> io::Result<()> {
    let mut ranges = scan_sheet(package, part)?;
    let mut reader = workbook.worksheet_cells_reader(name).map_err(complaint)?;
    let mut shared = SharedFormulas::default();
    let mut cells = Cells::default();
    let mut uncomputed = 0;
    while let Some(cell) = reader
        .next_cell_with_formula_metadata()
        .map_err(complaint)?
    {
        let mut text = value_text(&cell.value);
        if let Some(formula) = &cell.formula {
            shared.remember(package, formula, cell.pos)?;
            if matches!(cell.value, DataRef::Empty) {
                text = format!("={}", shared.written_at(formula, cell.pos)?);
                uncomputed += 1;
            }
        }
        package.count_text(text.len())?;
        if let Some(address) = ranges.links.remove(&cell.pos) {
            text = link(&text, &address);
        }
        if !text.trim().is_empty() {
            cells.push(cell.pos, &text);
        }
    }
    add_grid(package, cells, out)?;

    if ranges.merged_count > 0 {
        let merged = some_of(&ranges.merged, ranges.merged_count);
        out.remark(&format!("merged cells: {merged}"));
    }
    if uncomputed > 0 {
        let formulas = counted(uncomputed, "formula");
        out.remark(&format!(
            "{formulas} shown as written: the file holds no computed value"
        ));
    }
    Ok(())
}

/// The formulas that were filled across a range, by index. Only the cell given here stores the text.
#[derive(Default)]
struct SharedFormulas(HashMap<usize, (Position, String)>);

impl SharedFormulas {
    /// Keeps the formula of the cell at `position`, if other cells share it.
    fn remember(
        &mut self,
        package: &Package,
        stored: &XlsxFormulaMetadata,
        position: Position,
    ) -> io::Result<()> {
        if let XlsxFormulaMetadata::Shared {
            shared_index,
            formula,
            ..
        } = stored
        {
            package.count_text(size_of::<(usize, Position, String)>() + formula.len())?;
            self.0.insert(*shared_index, (position, formula.clone()));
        }
        Ok(())
    }

    /// A formula as Excel shows it in the cell at `position`.
    fn written_at(&self, stored: &XlsxFormulaMetadata, position: Position) -> io::Result<String> {
        if let XlsxFormulaMetadata::Normal { formula } = stored {
            return Ok(formula.clone());
        }
        match stored.shared_index().and_then(|index| self.0.get(&index)) {
            Some((origin, formula)) => {
                expand_shared_formula(formula, *origin, position).map_err(complaint)
            }
            None => Ok(String::new()),
        }
    }
}

fn value_text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number_text(*number),
        DataRef::Bool(true) => "TRUE".to_owned(),
        DataRef::Bool(false) => "FALSE".to_owned(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::DateTime(time) => time_text(time),
        DataRef::Error(error) => error.to_string(),
    }
}

/// Excel shows 15 digits, and so 0.3 for the sum of 0.1 and 0.2. Whole numbers keep all of theirs.
fn number_text(number: f64) -> String {
    let rounded = if number.fract() == 0.0 {
        number
    } else {
        format!("{number:.14e}").parse().unwrap_or(number)
    };
    if rounded == 0.0 || (1e-9..1e21).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// A date, a time of day, both, or a duration, as ISO 8601 writes them.
fn time_text(time: &ExcelDateTime) -> String {
    let days = time.as_f64();
    if time.is_duration() || (0.0..1.0).contains(&days) {
        let sign = if days < 0.0 { "-" } else { "" };
        let seconds = (days.abs() * SECONDS_PER_DAY).round() as u64;
        let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
        return format!("{sign}{hours:02}:{minutes:02}:{:02}", seconds % 60);
    }
    if !(1.0..END_OF_DATES).contains(&days) {
        return number_text(days);
    }
    let (year, month, day, hour, minute, second, millisecond) = time.to_ymd_hms_milli();
    let mut text = format!("{year:04}-{month:02}-{day:02}");
    if (hour, minute, second, millisecond) != (0, 0, 0, 0) {
        text += &format!(" {hour:02}:{minute:02}:{second:02}");
    }
    if millisecond > 0 {
        text += &format!(".{millisecond:03}");
    }
    text
}

/// Excel keeps a copy of each threaded comment in the older form, which is the one read here.
fn add_comments(package: &Package, sheet_part: &str, out: &mut Markdown) -> io::Result<()> {
    for part in package.all_related(sheet_part, "comments")? {
        for comment in part.root().descendants("comment") {
            let cell = comment.attribute("ref").unwrap_or_default();
            out.remark(&format!("comment on {cell}: {}", comment.text_of_all("t")));
        }
    }
    Ok(())
}

/// Adds the text boxes of a sheet, and names its charts and pictures.
fn add_drawings(package: &Package, sheet_part: &str, out: &mut Markdown) -> io::Result<()> {
    for part in package.all_related(sheet_part, "drawing")? {
        for paragraph in part.root().descendants("p") {
            out.paragraph(&paragraph.text_of_all("t"));
        }
        for reference in part.root().descendants("chart") {
            if let Some(chart) = package.referenced(&part, reference, "id")? {
                out.block(&chart_label(chart.root()));
            }
        }
        for picture in part.root().descendants("pic") {
            let about = picture.descendant("cNvPr");
            let description = about.and_then(|about| about.attribute("descr"));
            out.block(&left_out("image", &description.unwrap_or_default()));
        }
    }
    Ok(())
}
