//! A guard against streams that unpack to gigabytes, which the PDF library would unpack whole.

use std::collections::HashSet;
use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use hayro_interpret::hayro_syntax::Filter;
use hayro_interpret::hayro_syntax::object::dict::keys::{CONTENTS, IMAGE, PARENT, SUBTYPE};
use hayro_interpret::hayro_syntax::object::{Dict, MaybeRef, Name, Object, ObjectIdentifier, Stream};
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
        pending.extend([&resources.fonts, &resources.x_objects].into_iter().flat_map(values));
        while let Some(next) = pending.pop() {
            let object = match next {
                MaybeRef::NotRef(object) => Some(object),
                MaybeRef::Ref(id) if self.passed.contains(&id.into()) || !seen.insert(id.into()) => None,
                MaybeRef::Ref(id) => page.xref().get(id.into()),
            };
            match object {
                Some(Object::Dict(dict)) => pending.extend(values(&dict)),
                Some(Object::Array(array)) => pending.extend(array.raw_iter()),
                // Images are never unpacked.
                Some(Object::Stream(stream)) if stream.dict().get::<Name>(SUBTYPE).as_deref() == Some(IMAGE) => {}
                Some(Object::Stream(stream)) if is_bomb(&stream) => return false,
                Some(Object::Stream(stream)) => pending.extend(values(stream.dict())),
                _ => {}
            }
        }
        self.passed.extend(seen);
        true
    }
}

fn values<'a>(dict: &Dict<'a>) -> Vec<MaybeRef<Object<'a>>> {
    dict.entries().filter(|(key, _)| &**key != PARENT).map(|(_, value)| value).collect()
}

fn is_bomb(stream: &Stream) -> bool {
    let layers = stream.filters().iter().filter(|filter| **filter == Filter::FlateDecode).count();
    let packed = stream.raw_data();
    if layers == 0 || (layers == 1 && packed.len() as u64 * MAX_RATIO < MAX_UNPACKED_BYTES) {
        return false;
    }
    let packed: Box<dyn Read> = Box::new(&*packed);
    let unpacked = (0..layers).fold(packed, |inner, _| Box::new(ZlibDecoder::new(inner)));
    io::copy(&mut unpacked.take(MAX_UNPACKED_BYTES), &mut io::sink()).is_ok_and(|size| size == MAX_UNPACKED_BYTES)
}
