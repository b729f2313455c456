//! The parts of an office file, and the relationships between them.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::UTF_8;
use percent_encoding::percent_decode_str;

use super::xml::{Element, Xml};
use crate::content::archive::{Archive, Blob, damaged, too_large};
use crate::units;

/// The largest part that is held in memory.
const MAX_PART_BYTES: u64 = 64 << 20;
/// The most that one file may take: the parts read, and the text that is repeated from them.
const MAX_TOTAL_BYTES: u64 = 256 << 20;
/// Reading a part counts as at least this much, since one part can be named countless times.
const PART_COST: usize = 4096;

/// The zip file of an office document.
pub(super) struct Package {
    archive: Archive,
    spent: Cell<u64>,
}

/// A parsed part, with what it refers to.
pub(super) struct Part {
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
            spent: Cell::new(0),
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

    /// Counts `bytes` against the limit for the whole file.
    pub fn spend(&self, bytes: usize) -> io::Result<()> {
        self.spent.set(self.spent.get() + bytes as u64);
        if self.spent.get() > MAX_TOTAL_BYTES {
            let limit = units::size(MAX_TOTAL_BYTES);
            return Err(too_large(format!(
                "it unpacks to more than {limit}, the limit for an office file"
            )));
        }
        Ok(())
    }

    pub fn part(&self, name: &str) -> io::Result<Part> {
        let Some(xml) = self.parse(name)? else {
            let missing = io::Error::other(format!("{name} is missing"));
            return Err(damaged("office file", missing));
        };
        let relationships = self.relationships_of(name)?;
        Ok(Part { xml, relationships })
    }

    /// The part that the attribute of `element`, in `from`, refers to.
    pub fn referenced(
        &self,
        from: &Part,
        element: Element,
        attribute: &str,
    ) -> io::Result<Option<Part>> {
        match from.name_referenced(element, attribute) {
            Some(name) if self.has(name) => self.part(name).map(Some),
            _ => Ok(None),
        }
    }

    /// The first part of this kind that `from` refers to.
    pub fn related(&self, from: &Part, kind: &str) -> io::Result<Option<Part>> {
        match from.names_related(kind).find(|name| self.has(name)) {
            Some(name) => self.part(name).map(Some),
            None => Ok(None),
        }
    }

    /// The parts of this kind that the part `name` refers to, without parsing that part itself.
    pub fn all_related(&self, name: &str, kind: &str) -> io::Result<Vec<Part>> {
        let mut parts = Vec::new();
        for relationship in self.relationships_of(name)?.values() {
            if relationship.kind == kind && self.has(&relationship.target) {
                parts.push(self.part(&relationship.target)?);
            }
        }
        Ok(parts)
    }

    /// Checks the size of every XML part, for a library that reads them with no limit of its own.
    /// Those named in `streamed` it does not hold in memory.
    pub fn measure_all(&self, streamed: &[&str]) -> io::Result<()> {
        for (path, stored) in self.archive.files_below(Path::new("")) {
            let content = self.archive.open(stored)?;
            // Pictures and macros are never parsed, and XML may go by any name.
            if !content.start()?.contains(&b'<') || infer::is_image(&content.start()?) {
                continue;
            }
            let limit = if streamed.iter().any(|name| Path::new(name) == path) {
                MAX_TOTAL_BYTES
            } else {
                MAX_PART_BYTES
            };
            let size = io::copy(&mut content.take(limit + 1), &mut io::sink())?;
            self.spend(size as usize)?;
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

    fn open(&self, name: &str) -> io::Result<Option<Blob>> {
        match self.archive.get(Path::new(name)) {
            Some(stored) => self.archive.open(stored).map(Some),
            None => Ok(None),
        }
    }

    fn parse(&self, name: &str) -> io::Result<Option<Xml>> {
        let Some(content) = self.open(name)? else {
            return Ok(None);
        };
        let bytes = content.load(MAX_PART_BYTES)?;
        self.spend(bytes.len().max(PART_COST))?;
        let text = UTF_8.decode(&bytes).0.into_owned();
        drop(bytes);
        Xml::parse(text, name).map(Some)
    }

    /// Those of the whole file, for the empty name.
    fn relationships_of(&self, name: &str) -> io::Result<BTreeMap<String, Relationship>> {
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
        let mut relationships = BTreeMap::new();
        let Some(xml) = self.parse(&resolve(folder, &format!("_rels/{file}.rels")))? else {
            return Ok(relationships);
        };
        for element in xml.root().children() {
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

impl Part {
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
