//! What people add to a page: the values of form fields, ticks, and comments (ISO 32000-2, 12.5 and 12.7).

use hayro_interpret::hayro_syntax::object::{self, Array, Dict, Name, Object};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, Point, Rect, Vec2};
use hayro_interpret::util::RectExt;

use super::glyphs::{Glyphs, Placement};
use super::lines::{self, TextLine, TextSegment};
use super::text_string::{decode, text_entry};

const MAX_ANNOTATIONS: usize = 5000;
/// One string can be the value of every field.
const MAX_TEXT_BYTES: usize = 4 << 20;
/// The most pairs of a glyph and a marked area that are compared, to quote what comments are about.
const MAX_COMPARISONS: usize = 50_000_000;
/// Fields may be each other's parents.
const MAX_ANCESTORS: usize = 32;

// Bits of an annotation's `F`.
const HIDDEN: u32 = 1 << 1;
const NO_VIEW: u32 = 1 << 5;
// Bits of a field's `Ff`.
const PASSWORD: u32 = 1 << 13;
const RADIO: u32 = 1 << 15;
const PUSH_BUTTON: u32 = 1 << 16;

/// Those of one page.
#[derive(Default)]
pub(super) struct Annotations {
    fields: Vec<Field>,
    comments: Vec<Comment>,
    /// None was left out for a limit.
    pub is_whole: bool,
}

/// A form field that shows something.
struct Field {
    area: Rect,
    /// Such as `[city: Lisbon]`.
    text: String,
}

/// A note, or a mark on some text.
struct Comment {
    /// Such as `highlight by Ann`.
    label: String,
    text: String,
    /// The areas of the text that it marks.
    marked: Vec<Rect>,
    /// Where its own text is drawn, if that is on the page.
    drawn_in: Option<Rect>,
}

impl Annotations {
    /// `transform` leads from the page's own space to that of its glyphs.
    pub fn of(page: &Page, transform: Affine) -> Self {
        let mut annotations = Self::default();
        let list = page.raw().get::<Array>("Annots").unwrap_or_default();
        let mut text_bytes = 0;
        for (index, dict) in list.filter_iter::<Dict>().enumerate() {
            if index == MAX_ANNOTATIONS || text_bytes > MAX_TEXT_BYTES {
                return annotations;
            }
            if dict.get::<u32>("F").unwrap_or(0) & (HIDDEN | NO_VIEW) != 0 {
                continue;
            }
            let stated = dict.get::<object::Rect>("Rect").map(|area| area.to_kurbo());
            let area = transform.transform_rect_bbox(stated.unwrap_or_default());
            if let Some(text) = field_text(&dict) {
                text_bytes += text.len();
                annotations.fields.push(Field { area, text });
            } else if let Some(comment) = Comment::of(&dict, area, transform) {
                text_bytes += comment.label.len() + comment.text.len();
                text_bytes += size_of_val(comment.marked.as_slice());
                annotations.comments.push(comment);
            }
        }
        annotations.is_whole = true;
        annotations
    }

    /// Where the annotations would draw text that is already known.
    pub fn areas_described(&self) -> Vec<Rect> {
        let fields = self.fields.iter().map(|field| field.area);
        let comments = self.comments.iter().filter_map(|comment| comment.drawn_in);
        fields.chain(comments).collect()
    }

    /// Sets each field into the line of its label, or else below the nearest line above it.
    pub fn set_fields_among(&self, lines: &mut Vec<TextLine>) {
        for field in &self.fields {
            let area = field.area;
            let segment = TextSegment {
                text: field.text.clone(),
                start: area.x0,
                end: area.x1,
            };
            let nearest = |is_candidate: &dyn Fn(f64) -> bool| {
                let distance = |index: &usize| distance_to(&lines[*index], area);
                let candidates = (0..lines.len())
                    .filter(|index| is_candidate(lines[*index].placement.middle().y));
                candidates.min_by(|a, b| distance(a).total_cmp(&distance(b)))
            };
            if let Some(index) = nearest(&|height| (area.y0..area.y1).contains(&height)) {
                let segments = &mut lines[index].segments;
                let before = segments.partition_point(|other| other.start < area.x0);
                segments.insert(before, segment);
            } else {
                let above = nearest(&|height| height >= area.y1);
                lines.insert(above.map_or(0, |index| index + 1), line_of(segment, area));
            }
        }
    }

    /// A line for each comment, quoting those of the page's `glyphs` that it marks.
    pub fn comments(&self, glyphs: &Glyphs) -> String {
        let areas: usize = self.comments.iter().map(|one| one.marked.len()).sum();
        let can_quote = areas * glyphs.len() <= MAX_COMPARISONS;
        let mut text = String::new();
        for comment in &self.comments {
            text += &format!("[{}", comment.label);
            if can_quote && !comment.marked.is_empty() {
                text += &format!(" on \"{}\"", text_within(&comment.marked, glyphs));
            }
            if !comment.text.is_empty() {
                text += &format!(": {}", comment.text);
            }
            text += "]\n";
        }
        text
    }
}

/// How far the nearest segment of `line` is from `area`.
fn distance_to(line: &TextLine, area: Rect) -> f64 {
    let sideways = |segment: &TextSegment| {
        (segment.start - area.x1)
            .max(area.x0 - segment.end)
            .max(0.0)
    };
    let across = line.segments.iter().map(sideways).fold(f64::MAX, f64::min);
    across.hypot(line.placement.middle().y - area.center().y)
}

fn line_of(segment: TextSegment, area: Rect) -> TextLine {
    TextLine {
        segments: vec![segment],
        placement: Placement {
            origin: Point::new(area.x0, area.y0 + area.height() / 4.0),
            direction: Vec2::new(1.0, 0.0),
            width: area.width(),
            size: area.height(),
        },
        starts_paragraph: false,
        is_leftwards: false,
    }
}

fn text_within(areas: &[Rect], glyphs: &Glyphs) -> String {
    let mut marked = Glyphs::default();
    for glyph in glyphs.iter() {
        let middle = glyph.placement.middle();
        if areas.iter().any(|area| area.contains(middle)) {
            marked.push(glyph.letters, glyph.placement);
        }
    }
    let segments = lines::of(&marked)
        .into_iter()
        .flat_map(|line| line.segments);
    let texts: Vec<String> = segments.map(|segment| segment.text).collect();
    texts.join(" ")
}

impl Comment {
    fn of(dict: &Dict, area: Rect, transform: Affine) -> Option<Self> {
        let subtype = dict.get::<Name>("Subtype")?;
        let (kind, marks_text) = match subtype.as_str() {
            "Widget" | "Link" | "Popup" => return None,
            "Highlight" => ("highlight", true),
            "Underline" | "Squiggly" => ("underline", true),
            "StrikeOut" => ("strike-out", true),
            "Redact" => ("redaction", true),
            "Caret" => ("insertion", false),
            "FileAttachment" => ("attached file", false),
            _ => ("comment", false),
        };
        let text = on_one_line(&text_entry(dict, "Contents").unwrap_or_default());
        if text.is_empty() && kind == "comment" {
            return None;
        }
        let mut comment = Self {
            label: match text_entry(dict, "T").filter(|author| !author.is_empty()) {
                Some(author) => format!("{kind} by {}", on_one_line(&author)),
                None => kind.to_owned(),
            },
            text,
            marked: Vec::new(),
            drawn_in: None,
        };
        if marks_text {
            comment.marked = quadrilaterals(dict, transform).unwrap_or(vec![area]);
        }
        if subtype.as_str() == "FreeText" {
            comment.drawn_in = Some(area);
        }
        Some(comment)
    }
}

/// The areas that a mark covers, one for each line of text.
fn quadrilaterals(dict: &Dict, transform: Affine) -> Option<Vec<Rect>> {
    let numbers: Vec<f64> = dict.get::<Array>("QuadPoints")?.iter().collect();
    let mut areas = Vec::new();
    for [x1, y1, x2, y2, x3, y3, x4, y4] in numbers.as_chunks().0.iter().copied() {
        let area =
            Rect::from_points((x1, y1), (x2, y2)).union(Rect::from_points((x3, y3), (x4, y4)));
        areas.push(transform.transform_rect_bbox(area));
    }
    Some(areas)
}

/// What the field that `widget` shows holds. `None` for an empty one, and for any other annotation.
fn field_text(widget: &Dict) -> Option<String> {
    if widget.get::<Name>("Subtype")?.as_str() != "Widget" {
        return None;
    }
    let parents = std::iter::successors(Some(widget.clone()), |field| field.get::<Dict>("Parent"));
    let family: Vec<Dict> = parents.take(MAX_ANCESTORS).collect();
    let inherited = |key| family.iter().find_map(|field| field.get::<Object>(key));
    let flags = family.iter().find_map(|field| field.get::<u32>("Ff"));
    let flags = flags.unwrap_or(0);
    let name = family.iter().find_map(|field| text_entry(field, "T"));
    let mut name = name.unwrap_or("field".to_owned());
    let value = inherited("V").map(value_text).unwrap_or_default();

    let shown = match inherited("FT").map(value_text)?.as_str() {
        "Btn" if flags & PUSH_BUTTON == 0 => {
            let own_state = state_when_ticked(widget);
            let state = widget.get::<Object>("AS").map(value_text);
            let is_ticked = match (state, &own_state) {
                (Some(state), _) => state != "Off",
                (None, Some(own_state)) => value == *own_state,
                (None, None) => !value.is_empty() && value != "Off",
            };
            if let Some(choice) = own_state
                && flags & RADIO != 0
            {
                name = format!("{name} {choice}");
            }
            (if is_ticked { "☒" } else { "☐" }).to_owned()
        }
        _ if value.trim().is_empty() => return None,
        "Tx" if flags & PASSWORD != 0 => "a password, not shown".to_owned(),
        "Tx" => value,
        "Ch" => label_of_choice(inherited("Opt"), &value).unwrap_or(value),
        _ => return None,
    };
    Some(format!("[{}: {}]", on_one_line(&name), on_one_line(&shown)))
}

/// A button has one appearance for `Off`, and one named after the choice that it stands for.
fn state_when_ticked(widget: &Dict) -> Option<String> {
    let appearances = widget.get::<Dict>("AP")?;
    let Object::Dict(states) = appearances.get::<Object>("N")? else {
        return None;
    };
    let ticked = states.keys().find(|state| state.as_str() != "Off")?;
    Some(ticked.as_str().to_owned())
}

/// A list may store a code, and show the text that its options pair with it.
fn label_of_choice(options: Option<Object>, value: &str) -> Option<String> {
    for option in options?.into_array()?.filter_iter::<Array>() {
        let mut pair = option.iter::<Object>().map(value_text);
        if pair.next().is_some_and(|code| code == value) {
            return pair.next();
        }
    }
    None
}

fn value_text(value: Object) -> String {
    match value {
        Object::String(text) => decode(text.as_bytes()),
        Object::Name(name) => name.as_str().to_owned(),
        Object::Number(number) => number.as_f64().to_string(),
        Object::Array(choices) => {
            let choices = choices.filter_iter::<object::String>();
            let texts: Vec<String> = choices.map(|text| decode(text.as_bytes())).collect();
            texts.join(", ")
        }
        _ => String::new(),
    }
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
