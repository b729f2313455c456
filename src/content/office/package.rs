//! The parts of an office file, and the relationships between them.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::UTF_8;
use percent_encoding::percent_decode_str;

use super::xml::{Element, Xml, damaged_part};
use crate::content::archive::{Archive, Blob, too_large};
use crate::units;

/// The largest part that is held in memory.
const MAX_PART_BYTES: u64 = 64 << 20;
/// The most XML that is read from one file. The elements are enough for five million cells.
const MAX_XML_BYTES: u64 = 256 << 20;
const MAX_XML_ELEMENTS: usize = 10_500_000;
/// The most text that is made of one file. A few bytes of XML can repeat a long string.
const MAX_TEXT_BYTES: usize = 64 << 20;
/// Reading a part counts as at least this much, since one part can be named countless times.
const PART_COST: u64 = 4096;

/// The zip file of an office document, and how much has been taken from it.
pub(super) struct Package {
    archive: Archive,
    xml_bytes: Cell<u64>,
    xml_elements: Cell<usize>,
    text_bytes: Cell<usize>,
}

/// A parsed part, with what it refers to.
pub(super) struct XmlPart {
    xml: Xml,
    /// By id.
    relationships: BTreeMap<String, Relationship>,
}

/// A reference from one part to another, or to an address outside the file.
struct Relationship {
    /// The last word of its type: `styles`, `hyperlink`.
    kind: String,
    /// A part's name from the top of the file, or an address.
    target: String,
    is_external: bool,
}

impl Package {
    pub fn new(archive: Archive) -> Self {
        Self {
            archive,
            xml_bytes: Cell::new(0),
            xml_elements: Cell::new(0),
            text_bytes: Cell::new(0),
        }
    }

    pub fn into_archive(self) -> Archive {
        self.archive
    }

    /// The name of the part that holds the document; `None` for any other zip file.
    pub fn main_part(&self) -> Option<String> {
        let mut relationships = self.relationships_of("").ok()?.into_values();
        let main = relationships.find(|relationship| relationship.kind == "officeDocument")?;
        Some(main.target)
    }

    /// Counts text against the limit for the whole file.
    pub fn count_text(&self, bytes: usize) -> io::Result<()> {
        self.text_bytes.update(|count| count.saturating_add(bytes));
        if self.text_bytes.get() > MAX_TEXT_BYTES {
            let limit = units::size(MAX_TEXT_BYTES as u64);
            return Err(above_limit(&format!("{limit} of text")));
        }
        Ok(())
    }

    /// Counts elements against the limit for the whole file.
    pub fn count_xml_elements(&self, elements: usize) -> io::Result<()> {
        self.xml_elements.update(|count| count + elements);
        if self.xml_elements.get() > MAX_XML_ELEMENTS {
            return Err(above_limit(&format!("{MAX_XML_ELEMENTS} elements of XML")));
        }
        Ok(())
    }

    fn count_xml_bytes(&self, bytes: u64) -> io::Result<()> {
        self.xml_bytes.update(|count| count + bytes);
        if self.xml_bytes.get() > MAX_XML_BYTES {
            let limit = units::size(MAX_XML_BYTES);
            return Err(above_limit(&format!("{limit} of XML")));
        }
        Ok(())
    }

    pub fn part(&self, name: &str) -> io::Result<XmlPart> {
        let xml = self.parse(name)?;
        let relationships = self.relationships_of(name)?;
        Ok(XmlPart { xml, relationships })
    }

    /// The part that the attribute of `element`, in `from`, refers to.
    pub fn referenced(
        &self,
        from: &XmlPart,
        element: Element,
        attribute: &str,
    ) -> io::Result<Option<XmlPart>> {
        match from.name_referenced(element, attribute) {
            Some(name) if self.has(name) => self.part(name).map(Some),
            _ => Ok(None),
        }
    }

    /// The first part of this kind that `from` refers to.
    pub fn related(&self, from: &XmlPart, kind: &str) -> io::Result<Option<XmlPart>> {
        match from.names_related(kind).find(|name| self.has(name)) {
            Some(name) => self.part(name).map(Some),
            None => Ok(None),
        }
    }

    /// The parts of this kind that the part `name` refers to, without parsing that part itself.
    pub fn all_related(&self, name: &str, kind: &str) -> io::Result<Vec<XmlPart>> {
        let mut parts = Vec::new();
        for relationship in self.relationships_of(name)?.values() {
            if relationship.kind == kind && self.has(&relationship.target) {
                parts.push(self.part(&relationship.target)?);
            }
        }
        Ok(parts)
    }

    /// By id, the addresses outside the file that the part `name` refers to.
    pub fn addresses_in(&self, name: &str) -> io::Result<HashMap<String, String>> {
        let mut addresses = HashMap::new();
        for (id, relationship) in self.relationships_of(name)? {
            if relationship.is_external {
                addresses.insert(id, relationship.target);
            }
        }
        Ok(addresses)
    }

    pub fn part_names(&self) -> impl Iterator<Item = &str> {
        let members = self.archive.below(Path::new(""));
        members.filter_map(|(path, _)| path.to_str())
    }

    /// Checks the size of every XML part, for a library that reads them with no limit of its own.
    /// Those named in `streamed` it does not hold in memory.
    pub fn measure_all(&self, streamed: &[&str]) -> io::Result<()> {
        for (path, stored) in self.archive.files_below(Path::new("")) {
            let content = self.archive.open(stored)?;
            // Pictures and macros are never parsed, and XML may go by any name.
            let start = content.start()?;
            if !start.contains(&b'<') || infer::is_image(&start) {
                continue;
            }
            let limit = if streamed.iter().any(|name| Path::new(name) == path) {
                MAX_XML_BYTES
            } else {
                MAX_PART_BYTES
            };
            let size = io::copy(&mut content.take(limit + 1), &mut io::sink())?;
            self.count_xml_bytes(size)?;
            if size > limit {
                let (name, limit) = (path.display(), units::size(limit));
                return Err(too_large(format!("{name} is above the limit of {limit}")));
            }
        }
        Ok(())
    }

    fn has(&self, name: &str) -> bool {
        self.archive.get(Path::new(name)).is_some()
    }

    /// The bytes of a part.
    pub fn open(&self, name: &str) -> io::Result<Blob> {
        match self.archive.get(Path::new(name)) {
            Some(stored) => self.archive.open(stored),
            None => Err(damaged_part(name, "it is missing")),
        }
    }

    fn parse(&self, name: &str) -> io::Result<Xml> {
        let bytes = self.open(name)?.load(MAX_PART_BYTES)?;
        self.count_xml_bytes(PART_COST.max(bytes.len() as u64))?;
        let text = UTF_8.decode(&bytes).0.into_owned();
        drop(bytes);
        let xml = Xml::parse(text, name)?;
        self.count_xml_elements(xml.element_count())?;
        Ok(xml)
    }

    /// Those of the whole file, for the empty name.
    fn relationships_of(&self, name: &str) -> io::Result<BTreeMap<String, Relationship>> {
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
        let list_name = resolve(folder, &format!("_rels/{file}.rels"));
        let mut relationships = BTreeMap::new();
        if !self.has(&list_name) {
            return Ok(relationships);
        }
        for element in self.parse(&list_name)?.root().children() {
            let attribute = |name| element.attribute(name).unwrap_or_default();
            let is_external = attribute("TargetMode") == "External";
            let mut target = attribute("Target").into_owned();
            if !is_external {
                target = resolve(folder, &target);
            }
            if !is_external && !self.has(&target) {
                target = percent_decode_str(&target).decode_utf8_lossy().into_owned();
            }
            let address = attribute("Type");
            let relationship = Relationship {
                kind: address.rsplit('/').next().unwrap_or_default().to_owned(),
                target,
                is_external,
            };
            relationships.insert(attribute("Id").into_owned(), relationship);
        }
        Ok(relationships)
    }
}

impl XmlPart {
    pub fn root(&self) -> Element<'_> {
        self.xml.root()
    }

    /// The name of the part that the attribute of `element` refers to.
    pub fn name_referenced(&self, element: Element, attribute: &str) -> Option<&str> {
        let relationship = self.relationship(element, attribute)?;
        if relationship.is_external {
            return None;
        }
        Some(&relationship.target)
    }

    /// The address outside the file that a link leads to.
    pub fn address_of(&self, link: Element) -> Option<&str> {
        let relationship = self.relationship(link, "id")?;
        if !relationship.is_external {
            return None;
        }
        Some(&relationship.target)
    }

    /// The names of the parts of this kind that this one refers to.
    pub fn names_related<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a str> {
        self.relationships
            .values()
            .filter(move |relationship| relationship.kind == kind && !relationship.is_external)
            .map(|relationship| relationship.target.as_str())
    }

    fn relationship(&self, element: Element, attribute: &str) -> Option<&Relationship> {
        let id = element.prefixed_attribute(attribute)?;
        self.relationships.get(&*id)
    }
}

fn above_limit(limit: &str) -> io::Error {
    too_large(format!(
        "it holds more than {limit}, the limit for an office file"
    ))
}

/// The name of the part that `target` means, seen from `folder`.
fn resolve(folder: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { folder };
    let mut parts = Vec::new();
    for part in start.split('/').chain(target.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
