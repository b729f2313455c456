//! Small documents, made in code.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use zip::write::{SimpleFileOptions, ZipWriter};

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zlib(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        writer
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn tar(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, content) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.as_ref().len() as u64);
        header.set_mode(0o644);
        builder
            .append_data(&mut header, name, content.as_ref())
            .unwrap();
    }
    builder.into_inner().unwrap()
}

/// A `.rels` part. Each relationship is a kind and a target, and has the kind as its id unless one
/// follows it after a space.
pub fn relationships(targets: &[(&str, &str)]) -> String {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut xml = String::from("<Relationships>");
    for (kind, target) in targets {
        let (kind, id) = kind.split_once(' ').unwrap_or((kind, kind));
        let mode = if target.starts_with("https:") {
            "External"
        } else {
            "Internal"
        };
        xml += &format!(
            r#"<Relationship Id="{id}" Type="{KINDS}/{kind}" Target="{target}" TargetMode="{mode}"/>"#
        );
    }
    xml + "</Relationships>"
}

/// An office file whose first part is the main one.
pub fn office(parts: &[(&str, String)]) -> Vec<u8> {
    let mut members = parts.to_vec();
    members.push((
        "_rels/.rels",
        relationships(&[("officeDocument", parts[0].0)]),
    ));
    zip(&members)
}

/// A Word document with this body. Each further part is named after its kind, such as `styles`.
pub fn word(body: &str, further: &[(&str, &str)]) -> Vec<u8> {
    let files: Vec<String> = further
        .iter()
        .map(|(kind, _)| format!("/word/{kind}.xml"))
        .collect();
    let mut targets = vec![("hyperlink", "https://example.org/a")];
    let document = format!("<w:document><w:body>{body}</w:body></w:document>");
    let mut parts = vec![("word/document.xml", document)];
    for ((kind, content), file) in further.iter().zip(&files) {
        targets.push((kind, file));
        parts.push((&file[1..], format!("<w:part>{content}</w:part>")));
    }
    parts.push(("word/_rels/document.xml.rels", relationships(&targets)));
    office(&parts)
}

/// A run of Word's with this text.
pub fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

/// A paragraph of Word's with these properties and this text.
pub fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", run(text))
}

/// A stream object of a PDF.
pub fn stream(entries: &str, data: impl AsRef<[u8]>) -> Vec<u8> {
    let data = data.as_ref();
    let head = format!("<< {entries} /Length {} >>\nstream\n", data.len());
    [head.as_bytes(), data, b"\nendstream"].concat()
}

/// A PDF of these objects, numbered from 1. The first is the catalog.
pub fn pdf_of_objects(objects: &[Vec<u8>], trailer: &str) -> Vec<u8> {
    let size = objects.len() + 1;
    let mut pdf = b"%PDF-1.4\n".to_vec();
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", pdf.len());
        writeln!(pdf, "{number} 0 obj").unwrap();
        pdf.extend(object);
        pdf.extend(b"\nendobj\n");
    }
    let start = pdf.len();
    let trailer = format!("<< /Size {size} /Root 1 0 R {trailer} >>");
    write!(
        pdf,
        "{table}trailer\n{trailer}\nstartxref\n{start}\n%%EOF\n"
    )
    .unwrap();
    pdf
}

/// The content of a page with one line of text.
pub fn line(words: &str) -> Vec<u8> {
    stream("", format!("BT /F 12 Tf 72 720 Td ({words}) Tj ET"))
}

/// A PDF with one page for each content stream. `/Loop` is a form that draws itself twice.
pub fn pdf(contents: &[Vec<u8>], trailer: &str) -> Vec<u8> {
    let kids: String = (0..contents.len())
        .map(|page| format!("{} 0 R ", 4 + 2 * page))
        .collect();
    let font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>";
    let resources = format!("<< /Font << /F {font} >> /XObject << /Loop 3 0 R >> >>");
    let pages =
        format!("<< /Type /Pages /Kids [{kids}] /MediaBox [0 0 612 792] /Resources {resources} >>");
    let mut objects = vec![
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        pages.into_bytes(),
        stream("/Subtype /Form /BBox [0 0 1 1]", "/Loop Do /Loop Do"),
    ];
    for content in contents {
        let number = objects.len() + 2;
        objects
            .push(format!("<< /Type /Page /Parent 2 0 R /Contents {number} 0 R >>").into_bytes());
        objects.push(content.clone());
    }
    pdf_of_objects(&objects, trailer)
}
