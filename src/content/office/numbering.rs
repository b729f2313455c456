//! The numbers of Word's lists and headings, which the file does not store but has counted.

use std::collections::HashMap;

use super::xml::Element;

const LEVELS: usize = 9;
/// Letters and Roman numerals grow with the number, so larger ones stay digits.
const LARGEST_SPELLED: usize = 3999;

/// How one level of a list is labelled.
#[derive(Clone, Default)]
struct Level {
    start: usize,
    /// Such as `decimal`, `lowerRoman` or `bullet`.
    format: String,
    /// The label, in which `%2` stands for the number of the second level.
    template: String,
}

/// A list as paragraphs name it. Lists with one definition count on from each other.
struct List {
    definition: usize,
    /// The levels that start again when this list is first used, each with its number.
    restarts: Vec<(usize, usize)>,
    /// The levels that this list labels in a way of its own.
    own_levels: HashMap<usize, Level>,
}

/// The lists of a document, and how far each has counted.
#[derive(Default)]
pub(super) struct ListNumbering {
    definitions: HashMap<usize, HashMap<usize, Level>>,
    lists: HashMap<usize, List>,
    /// By definition, the last number of each level.
    counts: HashMap<usize, [Option<usize>; LEVELS]>,
}

/// What stands before a paragraph of a list.
pub(super) enum Label {
    Bullet,
    Number(String),
}

impl ListNumbering {
    /// Reads the root of `numbering.xml`.
    pub fn new(root: Element) -> Self {
        let mut numbering = Self::default();
        // A definition may only name a list style, whose levels another definition holds.
        let mut holder_of_style = HashMap::new();
        let mut style_of = HashMap::new();
        for definition in root.children_named("abstractNum") {
            let id = definition.number("abstractNumId").unwrap_or(0);
            let levels = definition.children_named("lvl").map(Level::read);
            numbering.definitions.insert(id, levels.collect());
            if let Some(style) = definition.value_of("styleLink") {
                holder_of_style.insert(style, id);
            }
            if let Some(style) = definition.value_of("numStyleLink") {
                style_of.insert(id, style);
            }
        }
        for element in root.children_named("num") {
            let mut list = List::read(element);
            let style = style_of.get(&list.definition);
            if let Some(holder) = style.and_then(|style| holder_of_style.get(style)) {
                list.definition = *holder;
            }
            let id = element.number("numId").unwrap_or(0);
            numbering.lists.insert(id, list);
        }
        numbering
    }

    /// Counts a paragraph at `depth`, from 0, of the list `id`. `None` where it has no label.
    pub fn next_label(&mut self, id: usize, depth: usize) -> Option<Label> {
        let depth = depth.min(LEVELS - 1);
        let list = self.lists.get_mut(&id)?;
        let restarts = std::mem::take(&mut list.restarts);
        let shared_levels = self.definitions.get(&list.definition)?;
        let level_at = |depth| list.own_levels.get(&depth).or(shared_levels.get(&depth));
        let level = level_at(depth)?;

        let counts = self.counts.entry(list.definition).or_default();
        counts[depth] = Some(counts[depth].map_or(level.start, |last| last.saturating_add(1)));
        counts[depth + 1..].fill(None);
        if let Some((_, start)) = restarts.iter().find(|(level, _)| *level == depth) {
            counts[depth] = Some(*start);
        }
        if level.format == "bullet" {
            return Some(Label::Bullet);
        }
        let mut label = level.template.clone();
        for (outer, count) in counts.iter().enumerate() {
            if let Some(level) = level_at(outer) {
                let number = spell(count.unwrap_or(level.start), &level.format);
                label = label.replace(&format!("%{}", outer + 1), &number);
            }
        }
        if label.trim().is_empty() {
            return None;
        }
        Some(Label::Number(label))
    }
}

impl List {
    fn read(element: Element) -> Self {
        let mut list = Self {
            definition: element.number_of("abstractNumId").unwrap_or(0),
            restarts: Vec::new(),
            own_levels: HashMap::new(),
        };
        for change in element.children_named("lvlOverride") {
            if let Some(start) = change.number_of("startOverride") {
                list.restarts
                    .push((change.number("ilvl").unwrap_or(0), start));
            }
            list.own_levels.extend(change.child("lvl").map(Level::read));
        }
        list
    }
}

impl Level {
    /// A level with its depth.
    fn read(element: Element) -> (usize, Self) {
        // Word itself takes no longer label.
        const LONGEST_TEMPLATE: usize = 255;
        let template = element.value_of("lvlText").unwrap_or_default();
        let level = Self {
            start: element.number_of("start").unwrap_or(0),
            format: element.value_of("numFmt").unwrap_or_default().into_owned(),
            template: template.chars().take(LONGEST_TEMPLATE).collect(),
        };
        (element.number("ilvl").unwrap_or(0), level)
    }
}

/// `number` in one of Word's formats. Those of other scripts become digits.
pub(super) fn spell(number: usize, format: &str) -> String {
    match format {
        "none" | "bullet" => String::new(),
        "decimalZero" => format!("{number:02}"),
        _ if !(1..=LARGEST_SPELLED).contains(&number) => number.to_string(),
        "lowerLetter" => letters(number),
        "upperLetter" => letters(number).to_uppercase(),
        "lowerRoman" => roman(number),
        "upperRoman" => roman(number).to_uppercase(),
        _ => number.to_string(),
    }
}

/// After `z` come `aa`, `bb` and so on.
fn letters(number: usize) -> String {
    let letter = char::from(b'a' + ((number - 1) % 26) as u8);
    letter.to_string().repeat(number.div_ceil(26))
}

fn roman(mut number: usize) -> String {
    const VALUES: [usize; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    const NUMERALS: [&str; 13] = [
        "m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i",
    ];
    let mut text = String::new();
    for (value, numeral) in VALUES.into_iter().zip(NUMERALS) {
        text.push_str(&numeral.repeat(number / value));
        number %= value;
    }
    text
}
