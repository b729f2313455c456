//! Reading PDFs: their pages, and what can be wrong with them.

use serde_json::json;

use super::samples::{line, pdf, pdf_of_objects, stream, zlib};
use crate::sandbox::{Sandbox, snapshot};

fn drawing(operators: &str) -> Vec<u8> {
    stream("", operators)
}

fn with_pages(contents: &[Vec<u8>]) -> Sandbox {
    let ws = Sandbox::new();
    ws.put("d.pdf", pdf(contents, ""));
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
fn the_replies_to_a_long_document_add_up() {
    let ws = with_pages(
        &(1..=60)
            .map(|page| line(&format!("page {page}")))
            .collect::<Vec<_>>(),
    );
    let mut texts = Vec::new();
    let mut next = json!({"pages": "1-"});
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
    ws.put("download", pdf(&[line("alpha")], ""));
    assert_eq!(ws.ok(&["read", "page.pdf"])["files"][0]["kind"], "text");
    assert_eq!(ws.ok(&["read", "download"])["files"][0]["kind"], "pdf");
    assert_eq!(
        ws.ok_with(&["read", "-"], ws.bytes("download"))["files"][0]["kind"],
        "pdf"
    );
}

#[test]
fn damaged_and_encrypted_documents_are_named() {
    let ws = Sandbox::new();
    let key = "ab".repeat(32);
    let encrypt = format!(
        "/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >>"
    );
    ws.put("locked.pdf", pdf(&[line("alpha")], &encrypt));
    ws.put("cut.pdf", &pdf(&[line("alpha"), line("beta")], "")[..520]);
    ws.put("hollow.pdf", "%PDF-1.4\nstartxref\n0\n%%EOF\n");
    snapshot!(ws.session(&["read locked.pdf", "read cut.pdf", "read hollow.pdf"]));
    ws.fails("invalid_input", &["read", "locked.pdf"]);
}

#[test]
fn a_damaged_or_endless_page_spares_the_others() {
    let bomb = stream(
        "/Filter [/FlateDecode /FlateDecode]",
        zlib(zlib(vec![b' '; 65 << 20])),
    );
    let garbled = stream("/Filter /FlateDecode", b"x\x9c\xff\xff\xff\xff");
    snapshot!(
        with_pages(&[drawing("/Loop Do"), bomb, garbled, line("alpha")]).session(&["read d.pdf"])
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
        pdf(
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

#[test]
fn a_stream_counts_each_time_that_it_is_used() {
    let blanks = zlib(vec![b' '; 2 << 20]);
    let hex: String = blanks.iter().map(|byte| format!("{byte:02x}")).collect();
    let listed = format!("[{}]", "4 0 R ".repeat(200));
    let cases = [
        ("listed as content", &*listed, "/FlateDecode", &*blanks),
        (
            "under two filters",
            &*listed,
            "[/ASCIIHexDecode /FlateDecode]",
            hex.as_bytes(),
        ),
        ("drawn as a form", "5 0 R", "/FlateDecode", &*blanks),
    ];
    for (case, contents, filter, data) in cases {
        let resources = "/Resources << /XObject << /X 4 0 R >> >>";
        let objects = [
            b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
            b"<< /Type /Pages /Kids [3 0 R] /MediaBox [0 0 612 792] >>".to_vec(),
            format!("<< /Type /Page /Parent 2 0 R /Contents {contents} {resources} >>")
                .into_bytes(),
            stream(
                &format!("/Subtype /Form /BBox [0 0 1 1] /Filter {filter}"),
                data,
            ),
            drawing(&"/X Do ".repeat(200)),
        ];
        let ws = Sandbox::new();
        ws.put("d.pdf", pdf_of_objects(&objects, ""));
        assert_eq!(
            ws.json(&["read", "d.pdf"])["error"]["code"],
            "too_large",
            "{case}"
        );
    }
}

#[test]
fn a_text_of_millions_of_glyphs_is_not_laid_out() {
    let long = "a".repeat(2 << 20);
    let cases = [
        ("as a string", format!("({long}) Tj")),
        ("as a list", format!("[(a) 5 ({long})] TJ")),
    ];
    for (case, shown) in cases {
        let ws = with_pages(&[drawing(&format!("BT /F 1 Tf {shown} ET"))]);
        assert_eq!(
            ws.json(&["read", "d.pdf"])["error"]["code"],
            "too_large",
            "{case}"
        );
    }
}
