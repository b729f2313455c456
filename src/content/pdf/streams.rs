//! Checks on a page's streams. The PDF library unpacks any size, as often as it is named, and passes
//! over damage in silence.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::content::ops::TypedInstruction;
use hayro_interpret::hayro_syntax::object::{
    self, Array, Dict, MaybeRef, Name, Object, ObjectIdentifier, Stream,
};
use hayro_interpret::hayro_syntax::page::Page;
use memchr::memmem;

use super::filters::{Measure, measure, measure_deflated};

/// The most that a page's streams may unpack to: its content, and its fonts and forms once each.
const MAX_PAGE_BYTES: u64 = 64 << 20;
/// The most that all pages of one call may draw, counting a stream each time that it is drawn.
const ALWAYS_ALLOWED: u64 = 256 << 20;
/// A large file may draw this many times its size instead.
const MAX_RATIO: u64 = 100;
/// The longest text of one instruction. The library places all of its glyphs before the device sees one.
const MAX_SHOWN_BYTES: usize = 1 << 20;
/// Drawing even an empty form takes as long as this many bytes of instructions.
const LEAST_FORM_BYTES: u64 = 256;
/// How often a form that draws itself is drawn before the device stops it.
const ENDLESS_DRAWS: u64 = 20_000;
/// As deep as the library follows forms.
const MAX_FORM_DEPTH: usize = 50;

const PAGE_TOO_LARGE: &str = "not read: the page's data is too large when unpacked";
const PAGES_TOO_LARGE: &str = "not read: the pages up to here are too large when unpacked";

/// What is known of a page before it is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PageVerdict {
    Sound,
    /// A stream that draws it is missing, or does not unpack to its end.
    Damaged,
    /// With the note that says so.
    TooLarge(&'static str),
}

/// What all threads that read one file may unpack together.
pub(super) struct UnpackAllowance {
    limit: u64,
    spent: AtomicU64,
}

impl UnpackAllowance {
    pub fn for_file(size: u64) -> Self {
        Self {
            limit: ALWAYS_ALLOWED.max(size * MAX_RATIO),
            spent: AtomicU64::new(0),
        }
    }

    fn spend(&self, bytes: u64) {
        self.spent.fetch_add(bytes, Relaxed);
    }

    fn is_spent(&self) -> bool {
        self.spent.load(Relaxed) > self.limit
    }
}

/// Checks pages, remembering the objects that they share.
pub(super) struct StreamCheck<'a> {
    allowance: &'a UnpackAllowance,
    /// The objects that earlier pages were found to use safely.
    passed: HashSet<ObjectIdentifier>,
    measures: HashMap<ObjectIdentifier, Measure>,
    /// The bytes that drawing a form takes, with all that it draws. `None` while that is worked out.
    form_costs: HashMap<ObjectIdentifier, Option<u64>>,
}

impl<'a> StreamCheck<'a> {
    pub fn new(allowance: &'a UnpackAllowance) -> Self {
        Self {
            allowance,
            passed: HashSet::new(),
            measures: HashMap::new(),
            form_costs: HashMap::new(),
        }
    }

    pub fn check(&mut self, page: &Page) -> PageVerdict {
        if self.allowance.is_spent() {
            return PageVerdict::TooLarge(PAGES_TOO_LARGE);
        }
        let mut size = 0;
        let mut verdict = PageVerdict::Sound;
        for stream in content_streams(page) {
            let measure = stream.map(|stream| self.measure(&stream));
            if !measure.is_some_and(|measure| measure.is_sound) {
                verdict = PageVerdict::Damaged;
            }
            size += measure.map_or(0, |measure| measure.size);
            if size > MAX_PAGE_BYTES {
                return PageVerdict::TooLarge(PAGE_TOO_LARGE);
            }
        }
        if !self.resources_fit(page, MAX_PAGE_BYTES - size) {
            return PageVerdict::TooLarge(PAGE_TOO_LARGE);
        }
        let content = page.page_stream().unwrap_or_default();
        if shows_too_long_a_text(content) {
            return PageVerdict::TooLarge(PAGE_TOO_LARGE);
        }
        let mut forms = self.cost_of_forms(content, &page.resources().x_objects, 0);
        for appearance in appearances(page) {
            let cost = self.cost_of_form(&appearance, &page.resources().x_objects, 0);
            forms = forms.saturating_add(cost);
        }
        if forms > ALWAYS_ALLOWED {
            return PageVerdict::TooLarge(PAGE_TOO_LARGE);
        }
        self.allowance.spend(size + forms);
        verdict
    }

    fn measure(&mut self, stream: &Stream) -> Measure {
        if let Some(known) = self.measures.get(&stream.obj_id()) {
            return *known;
        }
        let measured = measure(stream, MAX_PAGE_BYTES);
        self.allowance.spend(measured.size);
        self.measures.insert(stream.obj_id(), measured);
        measured
    }

    /// Whether the streams that the page's fonts, forms and annotations lead to unpack to `room` at most.
    fn resources_fit(&mut self, page: &Page, room: u64) -> bool {
        let resources = page.resources();
        let mut pending = values(&resources.fonts);
        pending.extend(values(&resources.x_objects));
        for form in appearances(page) {
            pending.push(MaybeRef::NotRef(Object::Stream(form)));
        }
        let mut seen = HashSet::new();
        let mut size = 0;
        while let Some(next) = pending.pop() {
            let object = match next {
                MaybeRef::NotRef(object) => Some(object),
                MaybeRef::Ref(reference) => {
                    let id = ObjectIdentifier::from(reference);
                    if self.passed.contains(&id) || !seen.insert(id) {
                        continue;
                    }
                    page.xref().get(id)
                }
            };
            match object {
                Some(Object::Dict(dict)) => pending.extend(values(&dict)),
                Some(Object::Array(array)) => pending.extend(array.raw_iter()),
                Some(Object::Stream(stream)) if !is_image(&stream) => {
                    size += self.measure(&stream).size;
                    if size > room {
                        return false;
                    }
                    pending.extend(values(stream.dict()));
                }
                _ => {}
            }
        }
        self.passed.extend(seen);
        true
    }

    /// The bytes that are unpacked to draw the forms which `content` names.
    fn cost_of_forms(&mut self, content: &[u8], forms: &Dict, depth: usize) -> u64 {
        if forms.is_empty() || depth > MAX_FORM_DEPTH || memmem::find(content, b"Do").is_none() {
            return 0;
        }
        let mut cost: u64 = 0;
        let mut instructions = TypedIter::new(content);
        while let Some(instruction) = instructions.next() {
            if let TypedInstruction::XObject(named) = instruction
                && let Some(form) = forms.get::<Stream>(named.0)
                && !is_image(&form)
            {
                cost = cost.saturating_add(self.cost_of_form(&form, forms, depth));
            }
        }
        cost
    }

    /// A form with no resources of its own uses the `outer_forms` of whatever draws it.
    fn cost_of_form(&mut self, form: &Stream, outer_forms: &Dict, depth: usize) -> u64 {
        let size = self.measure(form).size.max(LEAST_FORM_BYTES);
        match self.form_costs.get(&form.obj_id()) {
            Some(Some(cost)) => return *cost,
            Some(None) => return size * ENDLESS_DRAWS,
            None if size > MAX_PAGE_BYTES => return u64::MAX,
            None => self.form_costs.insert(form.obj_id(), None),
        };
        let forms = match form.dict().get::<Dict>("Resources") {
            Some(resources) => resources.get::<Dict>("XObject").unwrap_or_default(),
            None => outer_forms.clone(),
        };
        let mut cost = size;
        if !forms.is_empty() || size > MAX_SHOWN_BYTES as u64 {
            let content = form.decoded_data().unwrap_or_default();
            if shows_too_long_a_text(&content) {
                cost = u64::MAX;
            }
            cost = cost.saturating_add(self.cost_of_forms(&content, &forms, depth + 1));
        }
        self.form_costs.insert(form.obj_id(), Some(cost));
        cost
    }
}

fn shows_too_long_a_text(content: &[u8]) -> bool {
    if content.len() <= MAX_SHOWN_BYTES {
        return false;
    }
    let length = |text: &object::String| text.as_bytes().len();
    let mut instructions = TypedIter::new(content);
    while let Some(instruction) = instructions.next() {
        let shown_bytes = match instruction {
            TypedInstruction::ShowText(show) => length(show.0),
            TypedInstruction::NextLineAndShowText(show) => length(show.0),
            TypedInstruction::ShowTextWithParameters(show) => length(show.2),
            TypedInstruction::ShowTexts(show) => {
                show.0.filter_iter().map(|text| length(&text)).sum()
            }
            _ => 0,
        };
        if shown_bytes > MAX_SHOWN_BYTES {
            return true;
        }
    }
    false
}

/// The streams that draw a page, as often as it lists them; `None` for one that is missing.
fn content_streams<'a>(page: &Page<'a>) -> Vec<Option<Stream<'a>>> {
    match page.raw().get::<Object>("Contents") {
        Some(Object::Stream(stream)) => vec![Some(stream)],
        Some(Object::Array(parts)) => {
            let resolve = |part: MaybeRef<Object>| page.xref().get(part.as_obj_ref()?.into());
            parts.raw_iter().map(resolve).collect()
        }
        _ if page.raw().get_ref("Contents").is_some() => vec![None],
        _ => Vec::new(),
    }
}

/// The forms that may draw the page's annotations.
fn appearances<'a>(page: &Page<'a>) -> Vec<Stream<'a>> {
    let mut forms = Vec::new();
    let annotations = page.raw().get::<Array>("Annots").unwrap_or_default();
    for annotation in annotations.filter_iter::<Dict>() {
        let all = annotation.get::<Dict>("AP").unwrap_or_default();
        match all.get::<Object>("N") {
            Some(Object::Stream(form)) => forms.push(form),
            Some(Object::Dict(states)) => {
                forms.extend(states.keys().filter_map(|key| states.get::<Stream>(key)));
            }
            _ => {}
        }
    }
    forms
}

/// Images are never unpacked.
fn is_image(stream: &Stream) -> bool {
    let subtype = stream.dict().get::<Name>("Subtype");
    subtype.is_some_and(|subtype| subtype.as_str() == "Image")
}

fn values<'a>(dict: &Dict<'a>) -> Vec<MaybeRef<Object<'a>>> {
    dict.entries()
        .filter(|(key, _)| key.as_str() != "Parent")
        .map(|(_, value)| value)
        .collect()
}

/// Whether the streams that hold a file's objects, which the library unpacks on opening it, are
/// above the limit. They are found by their type, since nothing can be looked up before that.
pub(super) fn has_oversized_object_streams(file: &[u8]) -> bool {
    /// Searching a larger file would cost more than reading a page of it.
    const LARGEST_SEARCHED: usize = 32 << 20;
    /// Deflate cannot shrink data by more than this.
    const MAX_DEFLATE_RATIO: u64 = 1032;
    if file.len() > LARGEST_SEARCHED {
        return false;
    }
    let mut packed = Vec::new();
    for kind in ["/ObjStm", "/XRef"] {
        let mut rest = file;
        while let Some((data, after)) = stream_after(kind, rest) {
            packed.push(data);
            rest = after;
        }
    }
    let packed_size: usize = packed.iter().map(|data| data.len()).sum();
    if packed_size as u64 * MAX_DEFLATE_RATIO <= ALWAYS_ALLOWED {
        return false;
    }
    let mut size = 0;
    for data in packed {
        size += measure_deflated(data, ALWAYS_ALLOWED - size).size;
        if size > ALWAYS_ALLOWED {
            return true;
        }
    }
    false
}

/// The data of the first stream after `marker` in `file`, and all that follows it.
fn stream_after<'a>(marker: &str, file: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let rest = &file[memmem::find(file, marker.as_bytes())?..];
    let rest = rest[memmem::find(rest, b"stream")? + "stream".len()..].trim_ascii_start();
    Some(rest.split_at(memmem::find(rest, b"endstream")?))
}
