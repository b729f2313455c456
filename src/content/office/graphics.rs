//! Charts and diagrams, which all three formats draw in the same way.

use std::collections::BTreeMap;
use std::io;

use super::markdown::{Markdown, left_out};
use super::package::{Package, XmlPart};
use super::xml::Element;

/// Adds the chart or the diagram that `frame`, in `part`, shows. Says whether it shows one.
pub(super) fn add_graphic(
    package: &Package,
    part: &XmlPart,
    frame: Element,
    out: &mut Markdown,
) -> io::Result<bool> {
    let Some(data) = frame.descendant("graphicData") else {
        return Ok(false);
    };
    if let Some(reference) = data.child("chart") {
        match package.referenced(part, reference, "id")? {
            Some(chart) => add_chart(package, chart.root(), out)?,
            None => out.remark("chart"),
        }
    } else if let Some(reference) = data.child("relIds") {
        out.remark("diagram");
        if let Some(diagram) = package.referenced(part, reference, "dm")? {
            for paragraph in diagram.root().descendants("p") {
                out.item(0, "-", &paragraph.text_of_all("t"));
            }
        }
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// Names a chart by its title and those of its axes.
pub(super) fn chart_label(chart: Element) -> String {
    let titles = chart.descendants("title");
    let titles: Vec<String> = titles
        .map(|title| title.text_of_all("t") + &title.text_of_all("v"))
        .filter(|title| !title.is_empty())
        .collect();
    left_out("chart", &titles.join("; "))
}

/// A chart keeps a copy of the values that it plots. They become a table, with a column to a series.
fn add_chart(package: &Package, chart: Element, out: &mut Markdown) -> io::Result<()> {
    out.block(&chart_label(chart));
    let mut columns: Vec<(String, BTreeMap<usize, String>)> = Vec::new();
    let mut last_categories = None;
    for series in chart.descendants("ser") {
        let categories = points(series.child("cat").or(series.child("xVal")));
        // The series of a scatter plot each have categories of their own.
        if last_categories.as_ref() != Some(&categories) {
            columns.push((String::new(), categories.clone()));
            last_categories = Some(categories);
        }
        let name = series.child("tx").map(|name| name.text_of_all("v"));
        let values = points(series.child("val").or(series.child("yVal")));
        columns.push((name.unwrap_or_default(), values));
    }
    let mut indices: Vec<usize> = Vec::new();
    for (_, values) in &columns {
        indices.extend(values.keys());
    }
    indices.sort_unstable();
    indices.dedup();
    package.count_text(indices.len() * columns.len() * size_of::<String>())?;

    let mut rows: Vec<Vec<String>> = vec![columns.iter().map(|(name, _)| name.clone()).collect()];
    for index in indices {
        let cells = columns.iter_mut().map(|(_, values)| values.remove(&index));
        rows.push(cells.map(Option::unwrap_or_default).collect());
    }
    out.table(&rows);
    Ok(())
}

/// The values of a series by their index. Categories of several levels are joined, the outer first.
fn points(data: Option<Element>) -> BTreeMap<usize, String> {
    let mut values = BTreeMap::<usize, String>::new();
    let Some(data) = data else {
        return values;
    };
    for point in data.descendants("pt") {
        let text = point.child("v").map(Element::text).unwrap_or_default();
        let value = values.entry(point.number("idx").unwrap_or(0)).or_default();
        if value.is_empty() {
            *value = shortest_form(&text);
        } else {
            value.insert_str(0, &format!("{text} / "));
        }
    }
    values
}

/// Excel writes 4.4 as `4.4000000000000004`.
fn shortest_form(text: &str) -> String {
    match text.parse::<f64>() {
        Ok(number) if text.len() > 16 && text.contains('.') => number.to_string(),
        _ => text.to_owned(),
    }
}
