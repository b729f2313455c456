//! Word, PowerPoint and Excel files as Markdown.
//!
//! Each is a zip file of XML parts that name one another through relationships (ECMA-376). What
//! Markdown has no form for is named in square brackets where it stands.

mod graphics;
mod grid;
mod markdown;
mod math;
mod numbering;
mod package;
mod prescan;
mod runs;
mod slides;
mod word;
mod word_marks;
mod word_styles;
mod workbook;
mod xml;

use std::io;

use self::package::Package;
use super::archive::{Archive, Blob};

/// An office file that is yet to be converted.
pub struct Office {
    package: Package,
    /// The zip file itself.
    blob: Blob,
    main_part: String,
    application: Application,
}

/// The program that a file is for.
#[derive(Clone, Copy)]
enum Application {
    Word,
    PowerPoint,
    Excel,
}

impl Office {
    /// Gives `archive`, whose bytes are `blob`, back if it is no office file.
    pub fn open(archive: Archive, blob: Blob) -> Result<Self, Archive> {
        let package = Package::new(archive);
        let Some(main_part) = package.main_part() else {
            return Err(package.into_archive());
        };
        let name = main_part.rsplit('/').next().unwrap_or_default();
        let application = match main_part.split('/').next() {
            _ if !name.ends_with(".xml") => return Err(package.into_archive()),
            Some("word") => Application::Word,
            Some("ppt") => Application::PowerPoint,
            Some("xl") => Application::Excel,
            _ => return Err(package.into_archive()),
        };
        Ok(Self {
            package,
            blob,
            main_part,
            application,
        })
    }

    pub fn into_archive(self) -> Archive {
        self.package.into_archive()
    }

    /// Fails where the file is damaged, or above a limit.
    pub fn into_markdown(self) -> io::Result<String> {
        let main = self.package.part(&self.main_part)?;
        let markdown = match self.application {
            Application::Word => word::convert(&self.package, &main)?,
            Application::PowerPoint => slides::convert(&self.package, &main)?,
            Application::Excel => workbook::convert(&self.package, &main, self.blob)?,
        };
        Ok(markdown.into_text())
    }
}
