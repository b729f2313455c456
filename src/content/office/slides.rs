//! PowerPoint presentations.

use std::collections::HashMap;
use std::io;

use super::graphics::add_graphic;
use super::markdown::{MERGED_LEFT, MERGED_UP, Markdown, left_out, link};
use super::math;
use super::numbering::spell;
use super::package::{Package, XmlPart};
use super::runs::{Marks, Runs};
use super::xml::Element;

const LEVELS: usize = 9;

pub(super) fn convert(package: &Package, main: &XmlPart) -> io::Result<Markdown> {
    let mut out = Markdown::default();
    let Some(list) = main.root().child("sldIdLst") else {
        out.remark("no slides");
        return Ok(out);
    };
    let authors = comment_authors(package, main)?;
    for (number, reference) in (1..).zip(list.children_named("sldId")) {
        let Some(part) = package.referenced(main, reference, "id")? else {
            out.heading(2, &format!("Slide {number}"));
            out.remark("the slide is missing from the file");
            continue;
        };
        let slide = Slide {
            package,
            part: &part,
        };
        slide.add_to(number, &mut out)?;
        slide.add_speaker_notes(&mut out)?;
        slide.add_comments(&authors, &mut out)?;
    }
    Ok(out)
}

/// The names of those who commented, by id. Older and newer comments keep them apart.
fn comment_authors(package: &Package, main: &XmlPart) -> io::Result<HashMap<String, String>> {
    let mut names = HashMap::new();
    for kind in ["commentAuthors", "authors"] {
        let Some(part) = package.related(main, kind)? else {
            continue;
        };
        for author in part.root().children() {
            if let (Some(id), Some(name)) = (author.attribute("id"), author.attribute("name")) {
                names.insert(id.into_owned(), name.into_owned());
            }
        }
    }
    Ok(names)
}

/// A slide, or the page of its notes.
struct Slide<'a> {
    package: &'a Package,
    part: &'a XmlPart,
}

impl Slide<'_> {
    fn add_to(&self, number: usize, out: &mut Markdown) -> io::Result<()> {
        let root = self.part.root();
        let mut shapes = shapes_in(root);
        let is_title =
            |shape: &Element| matches!(placeholder(*shape).as_deref(), Some("title" | "ctrTitle"));
        let mut title = String::new();
        if let Some(index) = shapes.iter().position(is_title) {
            for paragraph in shapes.remove(index).descendants("p") {
                title += &self.paragraph_text(paragraph)?;
                title.push(' ');
            }
        }
        let colon = if title.trim().is_empty() { "" } else { ":" };
        out.heading(2, &format!("Slide {number}{colon} {title}"));
        if root.attribute("show").is_some() && !root.is_set("show") {
            out.remark("hidden slide");
        }
        for shape in shapes {
            self.add_shape(shape, out)?;
        }
        Ok(())
    }

    fn add_shape(&self, shape: Element, out: &mut Markdown) -> io::Result<()> {
        let about = shape.descendant("cNvPr");
        let description = about.and_then(|about| about.attribute("descr"));
        let description = description.unwrap_or_default();
        if let Some(body) = shape.child("txBody") {
            // A slide's main text has bullets unless it says otherwise, and other text has none.
            let has_bullets = placeholder(shape).as_deref() == Some("obj");
            self.add_text(body, has_bullets, out)?;
        } else if let Some(table) = shape.descendant("tbl") {
            self.add_table(table, out)?;
        } else if shape.name() == "pic" {
            let is_media =
                shape.descendant("videoFile").is_some() || shape.descendant("audioFile").is_some();
            let thing = if is_media { "video or sound" } else { "image" };
            let mut label = left_out(thing, &description);
            let click = about.and_then(|about| about.child("hlinkClick"));
            if let Some(address) = click.and_then(|click| self.part.address_of(click)) {
                label = link(&label, address);
            }
            self.package.count_text(label.len())?;
            out.block(&label);
        } else if shape.name() == "graphicFrame"
            && !add_graphic(self.package, self.part, shape, out)?
        {
            out.block(&left_out("embedded object", &description));
        }
        Ok(())
    }

    fn add_text(&self, body: Element, has_bullets: bool, out: &mut Markdown) -> io::Result<()> {
        let mut counts = [0; LEVELS];
        for paragraph in body.children_named("p") {
            let text = self.paragraph_text(paragraph)?;
            if text.trim().is_empty() {
                continue;
            }
            let properties = paragraph.child("pPr");
            let property = |name| properties.and_then(|properties| properties.child(name));
            let depth = properties.and_then(|properties| properties.number("lvl"));
            let depth = depth.unwrap_or(0).min(LEVELS - 1);
            counts[depth + 1..].fill(0);
            if let Some(numbering) = property("buAutoNum") {
                out.item(depth, &number_label(numbering, counts[depth]), &text);
                counts[depth] += 1;
                continue;
            }
            counts[depth] = 0;
            let has_own_bullet = property("buChar").or(property("buBlip")).is_some();
            let inherits_bullet = (has_bullets || depth > 0) && property("buNone").is_none();
            if has_own_bullet || inherits_bullet {
                out.item(depth, "-", &text);
            } else {
                out.paragraph(&text);
            }
        }
        Ok(())
    }

    fn paragraph_text(&self, paragraph: Element) -> io::Result<String> {
        let mut runs = Runs::default();
        for child in paragraph.children() {
            match child.name() {
                "r" | "fld" => runs.push(&child.text_of_all("t"), &self.marks_of(child)?),
                "br" => runs.push_plain("\n"),
                "m" => runs.push_plain(&child.children().map(math::linear).collect::<String>()),
                _ => {}
            }
        }
        let text = runs.into_text();
        self.package.count_text(text.len())?;
        Ok(text)
    }

    fn marks_of(&self, run: Element) -> io::Result<Marks> {
        let Some(properties) = run.child("rPr") else {
            return Ok(Marks::default());
        };
        let click = properties.child("hlinkClick");
        let address = click.and_then(|click| self.part.address_of(click));
        self.package.count_text(address.map_or(0, str::len))?;
        let strike = properties.attribute("strike");
        Ok(Marks {
            is_struck: strike.is_some_and(|strike| strike != "noStrike"),
            is_hidden: false,
            is_raised: properties.number("baseline") > Some(0),
            address: address.map(str::to_owned),
        })
    }

    fn add_table(&self, table: Element, out: &mut Markdown) -> io::Result<()> {
        let mut rows = Vec::new();
        for row in table.children_named("tr") {
            let cells = row.children_named("tc").map(|cell| self.cell_text(cell));
            rows.push(cells.collect::<io::Result<_>>()?);
        }
        out.table(&rows);
        Ok(())
    }

    fn cell_text(&self, cell: Element) -> io::Result<String> {
        if cell.is_set("hMerge") {
            return Ok(MERGED_LEFT.to_owned());
        }
        if cell.is_set("vMerge") {
            return Ok(MERGED_UP.to_owned());
        }
        let mut text = Markdown::default();
        if let Some(body) = cell.child("txBody") {
            self.add_text(body, false, &mut text)?;
        }
        Ok(text.into_line())
    }

    fn add_speaker_notes(&self, out: &mut Markdown) -> io::Result<()> {
        let Some(part) = self.package.related(self.part, "notesSlide")? else {
            return Ok(());
        };
        let page = Slide {
            part: &part,
            ..*self
        };
        let mut notes = Markdown::default();
        for shape in shapes_in(part.root()) {
            // The page also holds a picture of the slide, its number and the date.
            if matches!(placeholder(shape).as_deref(), None | Some("body")) {
                page.add_shape(shape, &mut notes)?;
            }
        }
        let notes = notes.into_text();
        if !notes.is_empty() {
            out.heading(3, "Speaker notes");
            out.block(notes.trim_end());
        }
        Ok(())
    }

    fn add_comments(
        &self,
        authors: &HashMap<String, String>,
        out: &mut Markdown,
    ) -> io::Result<()> {
        let Some(part) = self.package.related(self.part, "comments")? else {
            return Ok(());
        };
        for thread in part.root().children_named("cm") {
            for comment in [thread].into_iter().chain(thread.descendants("reply")) {
                let text = match comment.child("txBody") {
                    Some(body) => body.text_of_all("t"),
                    None => comment.text_of_all("text"),
                };
                let id = comment.attribute("authorId").unwrap_or_default();
                let author = authors.get(&*id).map_or("someone", String::as_str);
                self.package.count_text(author.len())?;
                out.remark(&format!("comment by {author}: {text}"));
            }
        }
        Ok(())
    }
}

/// The shapes in `parent` and in its groups, in the order in which a screen reader takes them.
fn shapes_in(parent: Element) -> Vec<Element> {
    let mut shapes = Vec::new();
    for child in parent.children() {
        match child.name() {
            "sp" | "pic" | "graphicFrame" => shapes.push(child),
            "cSld" | "spTree" | "grpSp" | "AlternateContent" | "Choice" => {
                shapes.extend(shapes_in(child));
            }
            _ => {}
        }
    }
    shapes
}

/// What a shape stands for in the slide's layout, if anything. `obj` is the main content.
fn placeholder(shape: Element) -> Option<String> {
    let stated = shape.descendant("ph")?.attribute("type");
    Some(stated.map_or("obj".to_owned(), String::from))
}

/// The label of an item that follows `earlier` others, by a scheme such as `alphaLcParenR`.
fn number_label(numbering: Element, earlier: usize) -> String {
    let scheme = numbering.attribute("type").unwrap_or_default();
    let format = match scheme.get(..7) {
        Some("alphaLc") => "lowerLetter",
        Some("alphaUc") => "upperLetter",
        Some("romanLc") => "lowerRoman",
        Some("romanUc") => "upperRoman",
        _ => "decimal",
    };
    let start = numbering.number("startAt").unwrap_or(1);
    let number = spell(start.saturating_add(earlier), format);
    if scheme.ends_with("ParenBoth") {
        format!("({number})")
    } else if scheme.ends_with("ParenR") {
        format!("{number})")
    } else {
        format!("{number}.")
    }
}
