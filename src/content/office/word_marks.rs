//! What Word stores as properties and shows as text: links, struck words, tick boxes and symbols.

use super::markdown::left_out;
use super::package::XmlPart;
use super::runs::Marks;
use super::xml::Element;

/// The marks of a run or a link that lies within text with the marks `outer`.
pub(super) fn marks_of(part: &XmlPart, element: Element, outer: &Marks) -> Marks {
    let mut marks = outer.clone();
    if let Some(address) = part.address_of(element) {
        marks.address = Some(match element.attribute("anchor") {
            Some(fragment) => format!("{address}#{fragment}"),
            None => address.to_owned(),
        });
    }
    if let Some(properties) = element.child("rPr") {
        marks.is_struck = properties.has_switch("strike") || properties.has_switch("dstrike");
        marks.is_hidden = properties.has_switch("vanish");
        marks.is_raised = properties.value_of("vertAlign").as_deref() == Some("superscript");
    }
    marks
}

/// Where a field links to, if that is outside the document.
pub(super) fn address_in_field(code: &str) -> Option<String> {
    let arguments = code.trim_start().strip_prefix("HYPERLINK")?;
    let (address, _) = arguments.trim_start().strip_prefix('"')?.split_once('"')?;
    Some(address.to_owned())
}

pub(super) fn tick_box(field: Element) -> &'static str {
    let state = if field.child("checked").is_some() {
        "checked"
    } else {
        "default"
    };
    if field.has_switch(state) {
        "☒"
    } else {
        "☐"
    }
}

/// What a drop-down list shows.
pub(super) fn chosen_entry(list: Element) -> String {
    let chosen = list.number_of("result").unwrap_or(0);
    let entry = list.children_named("listEntry").nth(chosen);
    let text = entry.and_then(|entry| entry.attribute("val"));
    text.unwrap_or_default().into_owned()
}

/// A character that is given by its place in a font of symbols.
pub(super) fn symbol(element: Element) -> String {
    let font = element.attribute("font").unwrap_or_default();
    let digits = element.attribute("char").unwrap_or_default();
    let code = u32::from_str_radix(&digits, 16).unwrap_or(0);
    match (&*font, code & 0xff) {
        ("Wingdings", 0xfc) => "✓".to_owned(),
        ("Wingdings", 0xfb) => "✗".to_owned(),
        ("Wingdings", 0xfd | 0xfe | 0x78) => "☒".to_owned(),
        ("Wingdings", 0xa8 | 0x6f) => "☐".to_owned(),
        _ => left_out("symbol", &format!("{font} {digits}")),
    }
}
