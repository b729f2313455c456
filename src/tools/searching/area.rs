//! The flags that choose which files a search reads.

use clap::{ArgAction, Args};
use encoding_rs::Encoding;

use crate::content::text::encoding_for;
use crate::error::Result;
use crate::search::{Documents, Filter, Pattern, ScanOptions, Search, WalkOptions};
use crate::tools::{JsonArg, RARE, Walking};

// A doc comment here would become the help of each tool that has these flags.
#[derive(Args, Debug)]
pub struct AreaFlags {
    /// Only matching files; !GLOB excludes
    #[arg(short, long, visible_alias = "include", value_name = "GLOB", add = JsonArg::PLAIN.may_be_encoded())]
    glob: Vec<String>,
    #[command(flatten)]
    walking: Walking,
    /// Only files of a type, such as rust or py
    #[arg(short, long, value_name = "TYPE", value_delimiter = ',', help_heading = RARE, add = JsonArg::PLAIN.may_be_encoded())]
    r#type: Vec<String>,
    /// No files of a type
    #[arg(short = 'T', long, value_name = "TYPE", value_delimiter = ',', help_heading = RARE)]
    type_not: Vec<String>,
    /// Like --glob, in any case
    #[arg(long, value_name = "GLOB", help_heading = RARE)]
    iglob: Vec<String>,
    /// Leave out folders that match a glob
    #[arg(long, value_name = "GLOB", help_heading = RARE)]
    exclude_dir: Vec<String>,
    /// A folder's own files are depth 1
    #[arg(short = 'd', long, value_name = "N", help_heading = RARE)]
    max_depth: Option<usize>,
    /// Do not enter subfolders
    #[arg(long, help_heading = RARE)]
    no_recursive: bool,
    /// Include ignored files; three times, binary ones too
    #[arg(short, long, action = ArgAction::Count, help_heading = RARE)]
    unrestricted: u8,
    /// Search the archives, PDFs and office files in folders too
    #[arg(short = 'z', long, help_heading = RARE)]
    pub search_zip: bool,
    /// For files that are not UTF-8 and have no BOM
    #[arg(long, value_name = "LABEL", value_parser = encoding_for, help_heading = RARE)]
    encoding: Option<&'static Encoding>,
    /// Use neither the index nor its watcher
    #[arg(long, help_heading = RARE)]
    no_index: bool,
    /// Folders are entered anyway.
    #[arg(short, long, hide = true)]
    recursive: bool,
    /// GNU grep's `-r` that follows links.
    #[arg(short = 'R', long, hide = true)]
    dereference_recursive: bool,
    /// Binary files are skipped anyway.
    #[arg(long, hide = true, value_parser = ["without-match"])]
    binary_files: Option<String>,
    /// Habits that ask for what is so anyway.
    #[arg(short = 'H', long, hide = true, short_alias = 'I', aliases = ["crlf", "no-messages", "line-buffered"])]
    with_filename: bool,
}

/// Which files a search reads, and how.
#[derive(Debug)]
pub struct SearchArea {
    pub walk: WalkOptions,
    pub encoding: Option<&'static Encoding>,
    pub binaries: bool,
    pub documents: Documents,
    uses_index: bool,
}

impl AreaFlags {
    /// Whether the caller typed one of GNU grep's flags for entering folders.
    pub fn asks_for_recursion(&self) -> bool {
        self.recursive || self.dereference_recursive
    }

    pub fn validate(&self) -> Result<SearchArea> {
        let mut filter = Filter::default();
        for glob in &self.glob {
            filter.glob(glob, false)?;
        }
        for glob in &self.iglob {
            filter.glob(glob, true)?;
        }
        for glob in &self.exclude_dir {
            filter.exclude(&format!("{}/", glob.trim_end_matches('/')))?;
        }
        filter.types(&self.r#type, &self.type_not)?;

        let mut walk = self.walking.options(filter)?;
        walk.follow |= self.dereference_recursive;
        walk.no_ignore |= self.unrestricted > 0;
        walk.max_depth = if self.no_recursive {
            Some(1)
        } else {
            self.max_depth
        };
        Ok(SearchArea {
            walk,
            encoding: self.encoding,
            binaries: self.unrestricted >= 3,
            documents: if self.search_zip {
                Documents::All
            } else {
                Documents::Named
            },
            uses_index: !self.no_index,
        })
    }
}

impl SearchArea {
    /// A search of these files for every match of `pattern`.
    pub fn search<'a>(&self, pattern: &'a Pattern) -> Search<'a> {
        Search {
            scan: ScanOptions {
                encoding: self.encoding,
                ..ScanOptions::default()
            },
            binaries: self.binaries,
            documents: self.documents,
            uses_index: self.uses_index,
            ..Search::new(pattern)
        }
    }
}
