//! Markdown headings as symbols, each spanning its section.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::signature::one_line;
use super::symbol::{Extent, Symbol, SymbolKind, TITLE_SEPARATOR};
use crate::content::lines::count_newlines;

/// A heading as the parser gives it.
struct Heading {
    level: HeadingLevel,
    /// Its first byte.
    start: usize,
    title: String,
}

pub fn headings(source: &str) -> Vec<Symbol> {
    let last_line = source.lines().count();
    let mut symbols: Vec<Symbol> = Vec::new();
    // The sections that have not ended yet, outermost first.
    let mut open: Vec<(HeadingLevel, usize)> = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for Heading {
        level,
        start,
        title,
    } in parse(source)
    {
        line +=
            count_newlines(source.as_bytes().get(counted_to..start).unwrap_or_default()) as usize;
        counted_to = start;
        while let Some((_, index)) = open.pop_if(|(outer, _)| *outer >= level) {
            let closed = &mut symbols[index];
            closed.end_line = closed.start_line.max(line - 1);
            closed.extent.end = source[..start].trim_end().len().max(closed.extent.start);
        }
        let parent = open.last().map(|(_, index)| *index);
        let qualified_name = match parent {
            Some(parent) => format!("{}{TITLE_SEPARATOR}{title}", symbols[parent].name),
            None => title.clone(),
        };
        symbols.push(Symbol {
            is_further_name: false,
            kind: SymbolKind::Heading,
            start_line: line,
            end_line: last_line,
            line,
            qualified_name,
            signature: format!("{} {title}", "#".repeat(level as usize)),
            depth: open.len(),
            parent,
            name_columns: 0..0,
            name_bytes: start..start,
            extent: Extent {
                comment_start: start,
                decorators_start: start,
                start,
                end: source.trim_end().len().max(start),
                has_doubtful_decorators: false,
            },
            key: None,
            name: title,
        });
        open.push((level, symbols.len() - 1));
    }
    symbols
}

fn parse(source: &str) -> Vec<Heading> {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let mut headings = Vec::new();
    let mut current = None;
    for (event, bytes) in Parser::new_ext(source, options).into_offset_iter() {
        if let Event::Start(Tag::Heading { level, .. }) = event {
            current = Some(Heading {
                level,
                start: bytes.start,
                title: String::new(),
            });
        }
        let Some(heading) = &mut current else {
            continue;
        };
        match event {
            Event::Text(text) | Event::Code(text) => heading.title.push_str(&text),
            Event::SoftBreak | Event::HardBreak => heading.title.push(' '),
            Event::End(TagEnd::Heading(_)) => {
                heading.title = one_line(&heading.title);
                headings.extend(current.take());
            }
            _ => {}
        }
    }
    headings
}
