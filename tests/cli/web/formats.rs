//! Encodings, and replies that are no HTML.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::calls::{content, fetch, says};
use super::server::Response;

/// A page in Latin-1 that says "café".
fn latin_page(head: &str) -> Vec<u8> {
    [head.as_bytes(), b"<p>caf\xe9"].concat()
}

fn zip_of(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn declared_encodings_are_honoured_in_order() {
    let in_meta = "<!-- <meta charset=gbk> --><meta http-equiv=content-type content='text/html; charset=latin1'>";
    let utf16: Vec<u8> = "\u{feff}<p>café"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let cases = [
        (
            "a header over a meta",
            Response::of(
                "text/html; Charset=\"ISO-8859-1\"",
                latin_page("<meta charset=utf-8>"),
            ),
        ),
        (
            "a meta outside comments",
            Response::html(latin_page(in_meta)),
        ),
        (
            "a byte order mark over a header",
            Response::of("text/html; charset=gbk", "\u{feff}<p>café"),
        ),
        ("UTF-16", Response::html(utf16)),
    ];
    for (name, response) in cases {
        assert_eq!(content(&fetch(response, "", &[])), "café\n", "{name}");
    }
}

#[test]
fn an_undeclared_encoding_can_be_named() {
    let page = Response::html(latin_page(""));
    assert!(says(&fetch(page.clone(), "", &[]), "--encoding"));
    assert_eq!(
        content(&fetch(page, "", &["--encoding", "latin1"])),
        "café\n"
    );
}

#[test]
fn xhtml_may_declare_its_encoding_and_close_any_tag_early() {
    let page = b"<?xml version='1.0' encoding='ISO-8859-1'?><html><head><script src='a'/></head><body>caf\xe9</body>";
    assert_eq!(
        content(&fetch(Response::of("application/xhtml+xml", page), "", &[])),
        "café\n"
    );
}

#[test]
fn other_text_is_left_as_it_is() {
    let text = "{\"a\": \"<b>1</b>\",\r\n \"n\": 1.10}";
    for kind in [
        "application/json",
        "text/plain",
        "text/markdown",
        "application/octet-stream",
    ] {
        assert_eq!(content(&fetch(Response::of(kind, text), "", &[])), text);
    }
    assert_eq!(content(&fetch(Response::html(text), "", &["--raw"])), text);
}

#[test]
fn other_kinds_are_named() {
    for (kind, named) in [("image/png", "image/png"), ("text/plain", "binary data")] {
        let reply = fetch(Response::of(kind, b"\x89PNG\r\n\x1a\n\0\0\0\r"), "", &[]);
        assert!(
            reply["error"]["code"] == "unsupported"
                && says(&reply, named)
                && says(&reply, "--output"),
            "{reply}"
        );
    }
}

#[test]
fn a_pdf_is_read_by_page() {
    let page = |id: u8, text: &str| {
        let stream = format!("BT /F 12 Tf 72 700 Td ({text}) Tj ET");
        format!(
            "{id} 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 1{id} 0 R\
             /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n\
             1{id} 0 obj<</Length {}>>stream\n{stream}\nendstream endobj\n",
            stream.len()
        )
    };
    let pdf = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2>>endobj\n\
         {}{}trailer<</Root 1 0 R>>\nstartxref\n0\n%%EOF",
        page(3, "Apples"),
        page(4, "Pears")
    );
    let read = |fragment, flags| {
        content(&fetch(
            Response::of("application/octet-stream", &pdf),
            fragment,
            flags,
        ))
        .trim()
        .to_owned()
    };
    assert_eq!(read("", &[]), "## Page 1\n\nApples\n\n## Page 2\n\nPears");
    assert_eq!(read("#page=2", &[]), "## Page 2\n\nPears");
    assert_eq!(read("", &["--query", "pear"]), "## Page 2\n\nPears");
    assert_eq!(
        fetch(Response::of("application/pdf", &pdf[..90]), "", &[])["error"]["code"],
        "invalid_input"
    );
}

#[test]
fn an_office_file_is_markdown_whatever_its_address() {
    let body = r#"<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
        <w:body><w:p><w:r><w:t>Ship it in March</w:t></w:r></w:p></w:body></w:document>"#;
    let relationships = r#"<Relationships><Relationship Id="r1" Target="word/document.xml"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#;
    let docx = zip_of(&[("_rels/.rels", relationships), ("word/document.xml", body)]);
    let reply = fetch(Response::of("application/octet-stream", docx), "", &[]);
    assert_eq!(content(&reply).trim(), "Ship it in March");
}

#[test]
fn an_archive_is_not_opened() {
    let cases = [
        ("a zip file", zip_of(&[("a.txt", "text")])),
        ("a damaged one", b"PK\x03\x04\0\0".to_vec()),
    ];
    for (name, bytes) in cases {
        let reply = fetch(Response::of("application/zip", bytes), "", &[]);
        assert_eq!(reply["error"]["code"], "unsupported", "{name}");
    }
}
