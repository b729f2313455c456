//! Reading PDFs.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::json;

use crate::sandbox::{Sandbox, snapshot};

fn stream(entries: &str, data: &[u8]) -> Vec<u8> {
    [
        format!("<< {entries} /Length {} >>\nstream\n", data.len()).as_bytes(),
        data,
        b"\nendstream",
    ]
    .concat()
}

fn drawing(operators: &str) -> Vec<u8> {
    stream("", operators.as_bytes())
}

fn line(words: &str) -> Vec<u8> {
    drawing(&format!("BT /F 12 Tf 72 720 Td ({words}) Tj ET"))
}

/// A document with one page for each content stream. `/Loop` is a form that draws itself twice.
fn document(contents: &[Vec<u8>], trailer: &str) -> Vec<u8> {
    let kids: String = (0..contents.len())
        .map(|page| format!("{} 0 R ", 4 + 2 * page))
        .collect();
    let resources = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> /XObject << /Loop 3 0 R >> >>";
    let mut objects = vec![
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        format!("<< /Type /Pages /Kids [{kids}] /MediaBox [0 0 612 792] /Resources {resources} >>")
            .into_bytes(),
        stream("/Subtype /Form /BBox [0 0 1 1]", b"/Loop Do /Loop Do"),
    ];
    for content in contents {
        objects.push(
            format!(
                "<< /Type /Page /Parent 2 0 R /Contents {} 0 R >>",
                objects.len() + 2
            )
            .into_bytes(),
        );
        objects.push(content.clone());
    }
    let size = objects.len() + 1;
    let (mut pdf, mut table) = (
        b"%PDF-1.4\n".to_vec(),
        format!("xref\n0 {size}\n0000000000 65535 f \n"),
    );
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", pdf.len());
        pdf.extend(
            [
                format!("{number} 0 obj\n").as_bytes(),
                object,
                b"\nendobj\n",
            ]
            .concat(),
        );
    }
    let start = pdf.len();
    write!(
        pdf,
        "{table}trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{start}\n%%EOF\n"
    )
    .unwrap();
    pdf
}

fn with_pages(contents: &[Vec<u8>]) -> Sandbox {
    let ws = Sandbox::new();
    ws.put("d.pdf", document(contents, ""));
    ws
}

#[test]
fn pages_are_picked_by_number() {
    let scan = drawing("BI /W 1 /H 1 /BPC 8 /CS /G ID x EI");
    let ws = with_pages(&[line("alpha"), line("beta"), scan, drawing("")]);
    snapshot!(ws.session(&[
        "read d.pdf",
        "read d.pdf --pages 1,3-9",
        "read d.pdf:2",
        "read d.pdf --limit 1",
        "read d.pdf --pages 5"
    ]));
    assert_eq!(ws.ok(&["stat", "d.pdf"])["entries"][0]["pages"], 4);
}

#[test]
fn glyphs_become_words_and_lines() {
    let ws = with_pages(&[drawing(
        r"BT /F 10 Tf 12 TL 72 720 Td [(k) 20 (ern) -300 (\256ne) -300 (caf\302) 440 (e hy-)] TJ (phen ends) '
        0 -40 Td (10) Tj /F 7 Tf 4 Ts (3) Tj /F 10 Tf 0 Ts 2 Tr ( outlined) Tj 900 0 Td (off the page) Tj ET",
    )]);
    assert_eq!(
        ws.ok(&["read", "d.pdf"])["files"][0]["pages"][0]["text"],
        "kern fine café hyphen\nends\n\n10^3 outlined\n"
    );
}

#[test]
fn the_replies_to_a_long_document_add_up() {
    let ws = with_pages(
        &(1..=60)
            .map(|page| line(&format!("page {page}")))
            .collect::<Vec<_>>(),
    );
    let (mut texts, mut next) = (Vec::new(), json!({"pages": "1-"}));
    while let Some(pages) = next["pages"].as_str() {
        let reply = ws.ok(&["read", "d.pdf", "--pages", pages, "--max-bytes", "1000"]);
        texts.extend(
            reply["files"][0]["pages"]
                .as_array()
                .unwrap()
                .iter()
                .map(|page| page["text"].clone()),
        );
        next = reply["next"].clone();
    }
    assert_eq!(
        texts,
        (1..=60)
            .map(|page| json!(format!("page {page}\n")))
            .collect::<Vec<_>>()
    );
}

#[test]
fn the_content_tells_the_kind() {
    let ws = Sandbox::with(&[("page.pdf", "<html>Not found</html>\n")]);
    ws.put("download", document(&[line("alpha")], ""));
    assert_eq!(ws.ok(&["read", "page.pdf"])["files"][0]["kind"], "text");
    assert_eq!(ws.ok(&["read", "download"])["files"][0]["kind"], "pdf");
    assert_eq!(
        ws.ok_with(&["read", "-"], ws.bytes("download"))["files"][0]["kind"],
        "pdf"
    );
}

#[test]
fn damaged_and_encrypted_documents_are_named() {
    let (ws, key) = (Sandbox::new(), "ab".repeat(32));
    let encrypt = format!(
        "/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >>"
    );
    ws.put("locked.pdf", document(&[line("alpha")], &encrypt));
    ws.put(
        "cut.pdf",
        &document(&[line("alpha"), line("beta")], "")[..520],
    );
    ws.put("hollow.pdf", "%PDF-1.4\nstartxref\n0\n%%EOF\n");
    snapshot!(ws.session(&["read locked.pdf", "read cut.pdf", "read hollow.pdf"]));
    ws.fails("invalid_input", &["read", "locked.pdf"]);
}

#[test]
fn a_damaged_or_endless_page_spares_the_others() {
    let pack = |data: &[u8]| {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
        encoder
            .write_all(data)
            .and_then(|()| encoder.finish())
            .unwrap()
    };
    let bomb = stream(
        "/Filter [/FlateDecode /FlateDecode]",
        &pack(&pack(&vec![b' '; 65 << 20])),
    );
    let garbled = stream("/Filter /FlateDecode", b"x\x9c\xff\xff\xff\xff");
    snapshot!(
        with_pages(&[drawing("/Loop Do"), bomb, garbled, line("alpha")]).session(&["read d.pdf"])
    );
}

#[test]
fn a_name_with_hyphens_keeps_the_one_that_ends_a_line() {
    let ws = Sandbox::new();
    let lines =
        "BT /F 12 Tf 14 TL 72 720 Td (use --error-) Tj (exitcode for hyphen-) ' (ation) ' ET";
    ws.put("a.pdf", document(&[drawing(lines)], ""));
    assert_eq!(
        ws.ok(&["read", "a.pdf"])["files"][0]["pages"][0]["text"],
        "use --error-exitcode\nfor hyphenation\n"
    );
}

#[test]
fn a_page_above_the_budget_comes_in_parts() {
    let ws = Sandbox::new();
    let lines: String = (0..90)
        .map(|line| format!("(line {line} of a page that is long) ' "))
        .collect();
    ws.put(
        "a.pdf",
        document(
            &[
                drawing(&format!("BT /F 6 Tf 7 TL 72 720 Td {lines} ET")),
                line("last"),
            ],
            "",
        ),
    );
    let whole = ws.pages_joined(&["read", "a.pdf"], "pages", "text");
    assert_eq!(
        ws.pages_joined(&["read", "a.pdf", "--max-bytes", "1200"], "pages", "text"),
        whole
    );
}
