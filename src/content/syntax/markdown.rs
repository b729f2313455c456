//! Markdown headings as symbols, each spanning its section.

use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::collect::one_line;
use super::{Kind, Symbol};
use crate::content::lines::count_newlines;

/// Stands between the headings of a section and of its subsection.
const SEPARATOR: &str = " > ";

pub fn is_markdown(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["md", "markdown", "mdx"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

pub fn headings(source: &str) -> Vec<Symbol> {
    let last_line = source.lines().count();
    let mut symbols: Vec<Symbol> = Vec::new();
    let mut open: Vec<(HeadingLevel, usize)> = Vec::new();
    for (level, line, name) in titles(source) {
        while let Some((_, closed)) = open.pop_if(|(outer, _)| *outer >= level) {
            symbols[closed].end_line = symbols[closed].start_line.max(line - 1);
        }
        let outer = open
            .last()
            .map(|&(_, outer)| format!("{}{SEPARATOR}", symbols[outer].name));
        symbols.push(Symbol {
            kind: Kind::Heading,
            start_line: line,
            end_line: last_line,
            line,
            qualified_name: outer.unwrap_or_default() + &name,
            signature: format!("{} {name}", "#".repeat(level as usize)),
            depth: open.len(),
            name_columns: 0..0,
            name,
        });
        open.push((level, symbols.len() - 1));
    }
    symbols
}

/// The level, line and plain text of each heading.
fn titles(source: &str) -> impl Iterator<Item = (HeadingLevel, usize, String)> {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let mut events = Parser::new_ext(source, options).into_offset_iter();
    let (mut line, mut counted_to) = (1, 0);
    std::iter::from_fn(move || {
        let (level, start) = events.find_map(|(event, bytes)| match event {
            Event::Start(Tag::Heading { level, .. }) => Some((level, bytes.start)),
            _ => None,
        })?;
        line += count_newlines(source.as_bytes().get(counted_to..start)?) as usize;
        counted_to = start;
        let mut title = String::new();
        for (event, _) in events.by_ref() {
            match event {
                Event::End(TagEnd::Heading(_)) => break,
                Event::Text(text) | Event::Code(text) => title.push_str(&text),
                Event::SoftBreak | Event::HardBreak => title.push(' '),
                _ => {}
            }
        }
        Some((level, line, one_line(&title)))
    })
}
