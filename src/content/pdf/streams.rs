//! Checks on a page's streams. The PDF library unpacks any size, and passes over damage in silence.

use std::collections::HashSet;
use std::io::{self, Read};

use flate2::read::{DeflateDecoder, ZlibDecoder};
use hayro_interpret::hayro_syntax::Filter;
use hayro_interpret::hayro_syntax::object::dict::keys::{CONTENTS, IMAGE, PARENT, SUBTYPE};
use hayro_interpret::hayro_syntax::object::{
    Dict, MaybeRef, Name, Object, ObjectIdentifier, Stream,
};
use hayro_interpret::hayro_syntax::page::Page;

const MAX_UNPACKED_BYTES: u64 = 64 << 20;
/// The most that deflate can shrink data.
const MAX_RATIO: u64 = 1032;

/// Remembers the objects that have passed, since pages share most of theirs.
#[derive(Default)]
pub struct Inflation {
    passed: HashSet<ObjectIdentifier>,
}

impl Inflation {
    /// Whether all streams that the page's text depends on unpack to a sane size.
    pub fn is_bounded(&mut self, page: &Page) -> bool {
        let mut seen = HashSet::<ObjectIdentifier>::new();
        let resources = page.resources();
        let mut pending: Vec<_> = page.raw().get_raw::<Object>(CONTENTS).into_iter().collect();
        pending.extend(
            [&resources.fonts, &resources.x_objects]
                .into_iter()
                .flat_map(values),
        );
        while let Some(next) = pending.pop() {
            let object = match next {
                MaybeRef::NotRef(object) => Some(object),
                MaybeRef::Ref(id)
                    if self.passed.contains(&id.into()) || !seen.insert(id.into()) =>
                {
                    None
                }
                MaybeRef::Ref(id) => page.xref().get(id.into()),
            };
            match object {
                Some(Object::Dict(dict)) => pending.extend(values(&dict)),
                Some(Object::Array(array)) => pending.extend(array.raw_iter()),
                // Images are never unpacked.
                Some(Object::Stream(stream))
                    if stream.dict().get::<Name>(SUBTYPE).as_deref() == Some(IMAGE) => {}
                Some(Object::Stream(stream)) if is_bomb(&stream) => return false,
                Some(Object::Stream(stream)) => pending.extend(values(stream.dict())),
                _ => {}
            }
        }
        self.passed.extend(seen);
        true
    }
}

/// Whether the streams that draw the page are all there, and unpack to their end.
pub fn has_sound_content(page: &Page) -> bool {
    let is_sound = |stream: Option<Stream>| {
        stream.is_some_and(
            |stream| match (&stream.filters()[..], stream.raw_data().get(2..)) {
                // Past the zlib header, since many a good file has a wrong checksum.
                ([Filter::FlateDecode], Some(packed @ [_, ..])) => {
                    io::copy(&mut DeflateDecoder::new(packed), &mut io::sink()).is_ok()
                }
                _ => page.page_stream().is_some(),
            },
        )
    };
    match page.raw().get::<Object>(CONTENTS) {
        Some(Object::Array(parts)) => parts
            .raw_iter()
            .all(|part| is_sound(part.as_obj_ref().and_then(|id| page.xref().get(id.into())))),
        Some(Object::Stream(stream)) => is_sound(Some(stream)),
        _ => page.raw().get_ref(CONTENTS).is_none(),
    }
}

fn values<'a>(dict: &Dict<'a>) -> Vec<MaybeRef<Object<'a>>> {
    dict.entries()
        .filter(|(key, _)| &**key != PARENT)
        .map(|(_, value)| value)
        .collect()
}

fn is_bomb(stream: &Stream) -> bool {
    let layers = stream
        .filters()
        .iter()
        .filter(|filter| **filter == Filter::FlateDecode)
        .count();
    let packed = stream.raw_data();
    if layers == 0 || (layers == 1 && packed.len() as u64 * MAX_RATIO < MAX_UNPACKED_BYTES) {
        return false;
    }
    let packed: Box<dyn Read> = Box::new(&*packed);
    let unpacked = (0..layers).fold(packed, |inner, _| Box::new(ZlibDecoder::new(inner)));
    io::copy(&mut unpacked.take(MAX_UNPACKED_BYTES), &mut io::sink())
        .is_ok_and(|size| size == MAX_UNPACKED_BYTES)
}
