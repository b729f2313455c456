//! The few properties of CSS that change what a text says.
//!
//! They are read from an element's `style`, from the classes that CSS frameworks have for them, and
//! from the plain rules in the page's own `<style>`. Linked style sheets are not fetched.

use html5ever::local_name;

use super::dom::DomNode;

/// Each element is held against every rule, so no more than these are kept.
const MAX_RULES: usize = 200;
/// How many ancestors are held against a selector such as `.done .label`.
const MAX_ANCESTORS: usize = 12;

/// How an element shows the blanks in its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WhiteSpace {
    /// As the element round it does.
    #[default]
    Inherited,
    /// Line breaks show, and long lines wrap: this may be prose.
    Wrapped,
    /// As in a `<pre>`.
    Preformatted,
}

/// What an element's style says about its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextStyle {
    pub white_space: WhiteSpace,
    pub is_struck: bool,
    pub is_monospace: bool,
    /// It is not copied with the text round it.
    pub is_unselectable: bool,
}

impl TextStyle {
    /// Takes in declarations such as `white-space: pre; color: red`.
    fn declare(&mut self, declarations: &str) {
        for (property, value) in properties(declarations) {
            match property.trim_start_matches("-webkit-") {
                "text-decoration" | "text-decoration-line" => {
                    self.is_struck = value.contains("line-through");
                }
                "white-space" => {
                    self.white_space = match &*value {
                        "pre" => WhiteSpace::Preformatted,
                        "pre-wrap" | "pre-line" | "break-spaces" => WhiteSpace::Wrapped,
                        _ => WhiteSpace::Inherited,
                    };
                }
                "font" | "font-family" => {
                    let fonts = ["mono", "courier", "consolas", "menlo"];
                    self.is_monospace = fonts.iter().any(|font| value.contains(font));
                }
                "user-select" => self.is_unselectable = value == "none",
                _ => {}
            }
        }
    }

    /// Takes in a class that has the same meaning on every site.
    fn add_class(&mut self, class: &str) {
        match class {
            "line-through"
            | "text-decoration-line-through"
            | "strike"
            | "strikethrough"
            | "strikeout" => self.is_struck = true,
            "whitespace-pre" => self.white_space = WhiteSpace::Preformatted,
            "whitespace-pre-wrap" | "whitespace-pre-line" | "whitespace-break-spaces" => {
                self.white_space = WhiteSpace::Wrapped;
            }
            "font-mono" | "font-monospace" => self.is_monospace = true,
            "select-none" | "user-select-none" | "unselectable" => self.is_unselectable = true,
            _ => {}
        }
    }
}

/// The names and values in `declarations`, in lower case and without `!important`.
fn properties(declarations: &str) -> impl Iterator<Item = (String, String)> {
    declarations.split(';').filter_map(|declaration| {
        let (name, value) = declaration.split_once(':')?;
        let value = value.split('!').next()?;
        Some((
            name.trim().to_ascii_lowercase(),
            value.trim().to_ascii_lowercase(),
        ))
    })
}

/// Whether the element's own `style` has `display: none`.
pub fn is_not_displayed(node: DomNode<'_>) -> bool {
    let declarations = node.attribute(local_name!("style")).unwrap_or_default();
    properties(declarations).any(|(name, value)| name == "display" && value == "none")
}

/// A rule of a style sheet, for one of its selectors.
struct StyleRule {
    /// The parts of the selector, such as `ul` and `li.done`. Each is inside the one before.
    selector: Vec<String>,
    declarations: String,
}

/// The rules in a page's `<style>` elements that set a [`TextStyle`].
pub struct StyleSheet {
    rules: Vec<StyleRule>,
}

impl StyleSheet {
    pub fn of_page(root: DomNode<'_>) -> Self {
        let mut sheet = Self { rules: Vec::new() };
        for element in root.subtree().filter(|node| node.name() == "style") {
            for css in element.texts() {
                sheet.add_rules(&without_comments(css));
            }
        }
        sheet
    }

    fn add_rules(&mut self, css: &str) {
        for rule in css.split('}') {
            let Some((selectors, declarations)) = rule.rsplit_once('{') else {
                continue;
            };
            let mut style = TextStyle::default();
            style.declare(declarations);
            if style == TextStyle::default() {
                continue;
            }
            // Before the selectors there may be an `@import …;` or the opening of an `@media {`.
            let selectors = selectors.rsplit([';', '{']).next().unwrap_or_default();
            // What depends on a state, an attribute or a sibling is not followed.
            let is_plain =
                |selector: &&str| !selector.contains([':', '[', '+', '~', '*', '@', ')']);
            for selector in selectors.split(',').filter(is_plain) {
                let parts = selector.replace('>', " ");
                if self.rules.len() < MAX_RULES {
                    self.rules.push(StyleRule {
                        selector: parts.split_whitespace().map(str::to_owned).collect(),
                        declarations: declarations.to_owned(),
                    });
                }
            }
        }
    }

    /// The style that `element` has of itself, apart from what it inherits.
    pub fn style_of(&self, element: DomNode<'_>) -> TextStyle {
        let mut style = TextStyle {
            is_struck: matches!(element.name(), "s" | "del" | "strike"),
            ..TextStyle::default()
        };
        for class in element.classes() {
            style.add_class(class);
        }
        for rule in self.rules.iter().filter(|rule| rule.selects(element)) {
            style.declare(&rule.declarations);
        }
        style.declare(element.attribute(local_name!("style")).unwrap_or_default());
        style
    }
}

impl StyleRule {
    fn selects(&self, element: DomNode<'_>) -> bool {
        let Some((own, outer)) = self.selector.split_last() else {
            return false;
        };
        if !matches_part(element, own) {
            return false;
        }
        let mut ancestors = element.lineage().skip(1).take(MAX_ANCESTORS);
        let mut outer_parts = outer.iter().rev();
        outer_parts.all(|part| ancestors.any(|ancestor| matches_part(ancestor, part)))
    }
}

/// Whether `element` has the name, the id and the classes in a part such as `li#first.done`.
fn matches_part(element: DomNode<'_>, part: &str) -> bool {
    let mut pieces = part.split('.');
    let first = pieces.next().unwrap_or_default();
    let (name, id) = first.split_once('#').unwrap_or((first, ""));
    (name.is_empty() || name.eq_ignore_ascii_case(element.name()))
        && (id.is_empty() || element.attribute(local_name!("id")) == Some(id))
        && pieces.all(|class| element.has_class(class))
}

fn without_comments(mut css: &str) -> String {
    let mut kept = String::new();
    while let Some((before, comment)) = css.split_once("/*") {
        kept.push_str(before);
        css = comment.split_once("*/").map_or("", |(_, after)| after);
    }
    kept + css
}
