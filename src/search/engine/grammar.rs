//! Questions to a grammar that `content::syntax` does not answer yet.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use crate::content::syntax::{Kind, Outline, Symbol};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Code,
    Markdown,
    Data,
}

impl Family {
    pub fn of(path: &Path, start: &str) -> Option<Self> {
        match path.extension().and_then(|extension| extension.to_str()) {
            _ if !Outline::supports(path, start) => None,
            Some("md" | "markdown" | "mdx") => Some(Self::Markdown),
            Some("json" | "yaml" | "yml" | "toml") => Some(Self::Data),
            _ => Some(Self::Code),
        }
    }
}

pub fn parsable(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

pub fn last_name(name: &str) -> &str {
    name.rsplit(['.', ':', '#']).next().unwrap_or(name)
}

pub trait SymbolExt {
    fn is_named(&self, name: &str) -> bool;
    fn is_listed(&self) -> bool;
}

impl SymbolExt for Symbol {
    fn is_named(&self, name: &str) -> bool {
        let dotted = |name: &str| format!(".{}", name.replace("::", ".").replace('#', "."));
        dotted(&self.qualified_name).ends_with(&dotted(name))
    }

    fn is_listed(&self) -> bool {
        self.kind != Kind::Variable
    }
}

#[derive(Debug)]
pub struct CodeMap;

impl CodeMap {
    pub fn of(path: &Path, _: &str) -> Result<Self> {
        Err(Outline::unsupported(path))
    }

    pub fn is_code(&self, _: Range<usize>) -> bool {
        false
    }
}

pub struct Syntax(Outline);

impl Syntax {
    pub fn parse(path: &Path, _: &str) -> Result<Self> {
        Err(Outline::unsupported(path))
    }

    pub fn outline(self) -> Outline {
        self.0
    }

    pub fn code(&self) -> Option<CodeMap> {
        None
    }
}
