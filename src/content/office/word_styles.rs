//! What a paragraph's properties and style make of it: a heading, an item of a list, or prose.

use std::collections::HashMap;

use super::xml::Element;

/// Styles may be based on one another in a circle.
const LONGEST_CHAIN: usize = 20;
/// The outline level that means "no heading".
const BODY_TEXT: usize = 9;

/// The part that a paragraph plays. A field is `None` where it is left to the style.
#[derive(Clone, Copy, Default)]
pub(super) struct ParagraphRole {
    /// From 0.
    outline_level: Option<usize>,
    pub list: Option<usize>,
    pub list_depth: Option<usize>,
}

impl ParagraphRole {
    /// Reads a `w:pPr`.
    fn stated(properties: Option<Element>) -> Self {
        let Some(properties) = properties else {
            return Self::default();
        };
        let numbering = properties.child("numPr");
        Self {
            outline_level: properties.number_of("outlineLvl"),
            list: numbering.and_then(|numbering| numbering.number_of("numId")),
            list_depth: numbering.and_then(|numbering| numbering.number_of("ilvl")),
        }
    }

    fn or(self, base: Self) -> Self {
        Self {
            outline_level: self.outline_level.or(base.outline_level),
            list: self.list.or(base.list),
            list_depth: self.list_depth.or(base.list_depth),
        }
    }

    /// From 1.
    pub fn heading_level(self) -> Option<usize> {
        match self.outline_level {
            Some(level) if level < BODY_TEXT => Some(level + 1),
            _ => None,
        }
    }
}

/// A named style of paragraphs.
struct Style {
    role: ParagraphRole,
    based_on: Option<String>,
}

/// The styles of a document, by id.
#[derive(Default)]
pub(super) struct Styles(HashMap<String, Style>);

impl Styles {
    /// Reads the root of `styles.xml`.
    pub fn new(root: Element) -> Self {
        let mut styles = HashMap::new();
        for element in root.children_named("style") {
            let mut role = ParagraphRole::stated(element.child("pPr"));
            // Ids are translated, but the names of the built-in styles are not.
            let name = element.value_of("name").unwrap_or_default();
            role.outline_level = role.outline_level.or(level_by_name(&name));
            let based_on = element.value_of("basedOn").map(String::from);
            let id = element.attribute("styleId").unwrap_or_default();
            styles.insert(id.into_owned(), Style { role, based_on });
        }
        Self(styles)
    }

    /// The role of a paragraph with these properties.
    pub fn role(&self, properties: Option<Element>) -> ParagraphRole {
        let mut role = ParagraphRole::stated(properties);
        let Some(own) = properties.and_then(|properties| properties.value_of("pStyle")) else {
            return role;
        };
        let mut next = self.0.get(&*own);
        if next.is_none() {
            role.outline_level = role.outline_level.or(level_by_name(&own));
        }
        for _ in 0..LONGEST_CHAIN {
            let Some(style) = next else {
                break;
            };
            role = role.or(style.role);
            next = style.based_on.as_ref().and_then(|id| self.0.get(id));
        }
        role
    }
}

/// The outline level of `Title` and of `heading 2`.
fn level_by_name(name: &str) -> Option<usize> {
    let name = name.to_ascii_lowercase();
    if name == "title" {
        return Some(0);
    }
    let number: usize = name.strip_prefix("heading")?.trim().parse().ok()?;
    number.checked_sub(1)
}
