//! Word, PowerPoint and Excel files as Markdown.

use super::samples::{office, paragraph, relationships, run, word, zip};
use crate::sandbox::{Sandbox, snapshot};

fn markdown(name: &str, file: Vec<u8>) -> String {
    let ws = Sandbox::new();
    ws.put(name, file);
    let reply = ws.ok(&["read", name]);
    assert_eq!(reply["files"][0]["kind"], "document");
    reply["files"][0]["content"].as_str().unwrap().to_owned()
}

fn word_markdown(body: &str, further: &[(&str, &str)]) -> String {
    markdown("a.docx", word(body, further))
}

const STYLES: &str = r#"<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
    <w:style w:styleId="Chapter"><w:basedOn w:val="berschrift1"/></w:style>"#;

#[test]
fn headings_come_from_styles_and_can_be_read_by_name() {
    let body = [
        paragraph(r#"<w:pStyle w:val="Chapter"/>"#, "Plan"),
        paragraph("", "# no heading"),
        paragraph(r#"<w:outlineLvl w:val="1"/>"#, "Costs"),
        paragraph("", "Low &amp; falling"),
    ];
    let ws = Sandbox::new();
    ws.put("a.docx", word(&body.concat(), &[("styles", STYLES)]));
    snapshot!(ws.session(&["read a.docx", "read a.docx --outline", "read a.docx:Costs"]));
}

#[test]
fn lists_are_counted_as_word_counts_them() {
    let level = |depth, format, text| {
        format!(
            r#"<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/></w:lvl>"#
        )
    };
    let numbering = format!(
        r#"<w:abstractNum w:abstractNumId="0">{}{}{}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="0"/>
        <w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>"#,
        level(0, "decimal", "%1."),
        level(1, "lowerRoman", "%1.%2)"),
        level(2, "bullet", "o"),
    );
    let mut body = String::new();
    for (list, depth) in [
        (1, 0),
        (1, 1),
        (1, 1),
        (1, 2),
        (1, 0),
        (1, 1),
        (2, 0),
        (2, 0),
    ] {
        let place =
            format!(r#"<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list}"/></w:numPr>"#);
        body += &paragraph(&place, "x");
    }
    assert_eq!(
        word_markdown(&body, &[("numbering", &numbering)]),
        "1. x\n   1.i) x\n   1.ii) x\n      - x\n2. x\n   2.i) x\n7. x\n8. x\n"
    );
}

#[test]
fn what_a_paragraph_holds_keeps_its_meaning() {
    let marked =
        |marks: &str, text: &str| format!("<w:r><w:rPr>{marks}</w:rPr><w:t>{text}</w:t></w:r>");
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("", "boxed"));
    let cases = [
        (
            "a word in two runs",
            run("dead") + &marked("<w:b/>", "line"),
            "deadline",
        ),
        (
            "struck text",
            marked("<w:strike/>", "ol") + &marked("<w:strike/>", "d ") + &run("new"),
            "~~old~~ new",
        ),
        (
            "a mark switched off",
            marked(r#"<w:strike w:val="0"/>"#, "kept"),
            "kept",
        ),
        (
            "hidden text",
            marked("<w:vanish/>", "aside"),
            "[hidden: aside]",
        ),
        (
            "an exponent",
            run("10") + &marked(r#"<w:vertAlign w:val="superscript"/>"#, "2"),
            "10^2",
        ),
        (
            "a link",
            format!(
                r#"<w:hyperlink r:id="hyperlink">{}</w:hyperlink>"#,
                run("here")
            ),
            "[here](https://example.org/a)",
        ),
        (
            "a picture that is a link",
            r#"<w:drawing><wp:docPr descr="Logo"><a:hlinkClick r:id="hyperlink"/></wp:docPr><a:blip/></w:drawing>"#.to_owned(),
            "[[image: Logo]](https://example.org/a)",
        ),
        (
            "a field",
            "<w:r><w:instrText>PAGE</w:instrText></w:r>".to_owned() + &run("4"),
            "4",
        ),
        (
            "a link as a field",
            format!(
                r#"<w:r><w:instrText>HYPERLINK "https://b.org"</w:instrText></w:r>{}<w:r><w:fldChar w:fldCharType="end"/></w:r>{}"#,
                run("here"),
                run("!")
            ),
            "[here](https://b.org)!",
        ),
        (
            "a picture",
            r#"<w:r><w:drawing><wp:docPr descr="A cat"/><a:blip/></w:drawing></w:r>"#.to_owned(),
            "[image: A cat]",
        ),
        (
            "a text box, which is stored twice",
            format!(
                "<mc:Choice><w:drawing>{text_box}</w:drawing></mc:Choice><mc:Fallback><w:pict>{text_box}</w:pict></mc:Fallback>"
            ),
            "boxed",
        ),
        (
            "an equation",
            format!(
                "<m:oMath><m:f><m:num>{}</m:num><m:den>{}</m:den></m:f></m:oMath>",
                run("a+b"),
                run("2")
            ),
            "(a+b)/2",
        ),
        (
            "a ticked box",
            "<w:checkBox><w:checked/></w:checkBox>".to_owned(),
            "☒",
        ),
    ];
    for (case, content, expected) in cases {
        let text = word_markdown(&format!("<w:p>{content}</w:p>"), &[]);
        assert_eq!(text.trim_end(), expected, "{case}");
    }
}

#[test]
fn tracked_changes_are_shown_as_accepted_and_counted() {
    let deleted = "<w:del><w:r><w:delText>March</w:delText></w:r></w:del>";
    let body = format!(
        "<w:p>{}{deleted}<w:ins>{}</w:ins></w:p>",
        run("Ship in "),
        run("May")
    );
    snapshot!(word_markdown(&body, &[]));
}

#[test]
fn notes_comments_and_margins_follow_the_text() {
    let body = format!(
        r#"<w:p>{}<w:footnoteReference w:id="5"/><w:endnoteReference w:id="2"/><w:commentReference w:id="0"/></w:p>"#,
        run("Claim")
    );
    let note = |attributes, text| format!("<w:note {attributes}>{}</w:note>", paragraph("", text));
    let footnotes = note(r#"w:id="0""#, "separator") + &note(r#"w:id="5""#, "Source");
    let further = [
        ("footnotes", &*footnotes),
        ("endnotes", &note(r#"w:id="2""#, "Later")),
        ("comments", &note(r#"w:id="0" w:author="Ann""#, "Sure?")),
        ("header", &paragraph("", "Draft")),
    ];
    snapshot!(word_markdown(&body, &further));
}

#[test]
fn merged_and_empty_cells_keep_their_columns() {
    let cell = |properties, text| {
        format!(
            "<w:tc><w:tcPr>{properties}</w:tcPr>{}</w:tc>",
            paragraph("", text)
        )
    };
    let rows = [
        cell(r#"<w:gridSpan w:val="2"/>"#, "wide") + &cell("", "c"),
        cell(r#"<w:vMerge w:val="restart"/>"#, "tall") + &cell("", "") + &cell("", "a|b"),
        cell("<w:vMerge/>", "") + &cell("", "2") + &cell("", ""),
    ];
    let body = format!("<w:tbl><w:tr>{}</w:tr></w:tbl>", rows.join("</w:tr><w:tr>"));
    snapshot!(word_markdown(&body, &[]));
}

#[test]
fn slides_come_in_the_order_of_the_show_with_their_notes() {
    let shape = |role: &str, paragraphs: &str| {
        format!("<p:sp><p:nvPr>{role}</p:nvPr><p:txBody>{paragraphs}</p:txBody></p:sp>")
    };
    let text = |properties: &str, text: &str| {
        format!("<a:p>{properties}<a:r><a:t>{text}</a:t></a:r></a:p>")
    };
    let slide = |attributes: &str, shapes: &[String]| {
        format!(
            "<p:sld {attributes}><p:cSld><p:spTree>{}</p:spTree></p:cSld></p:sld>",
            shapes.concat()
        )
    };
    let first = [
        shape(r#"<p:ph idx="1"/>"#, &(text("", "Build") + &text(r#"<a:pPr lvl="1"/>"#, "Test"))),
        shape(r#"<p:ph type="title"/>"#, &text("", "Roadmap")),
        format!("<p:grpSp>{}</p:grpSp>", shape("", &text("", "Grouped"))),
        r#"<p:graphicFrame><a:graphicData><c:chart r:id="chart"/></a:graphicData></p:graphicFrame>"#.to_owned(),
    ];
    let notes = [
        shape(r#"<p:ph type="body"/>"#, &text("", "Speak slowly")),
        shape(r#"<p:ph type="sldNum"/>"#, &text("", "1")),
    ];
    let chart = r#"<c:chartSpace><c:title><a:t>Sales</a:t></c:title><c:ser><c:tx><c:v>East</c:v></c:tx>
        <c:cat><c:pt idx="0"><c:v>Q1</c:v></c:pt><c:pt idx="1"><c:v>Q2</c:v></c:pt></c:cat>
        <c:val><c:pt idx="1"><c:v>4.4000000000000004</c:v></c:pt></c:val></c:ser></c:chartSpace>"#;
    let order = r#"<p:sldId id="9" r:id="b"/><p:sldId id="8" r:id="a"/>"#;
    let deck = office(&[
        (
            "ppt/presentation.xml",
            format!("<p:presentation><p:sldIdLst>{order}</p:sldIdLst></p:presentation>"),
        ),
        (
            "ppt/_rels/presentation.xml.rels",
            relationships(&[("slide a", "slides/1.xml"), ("slide b", "slides/2.xml")]),
        ),
        (
            "ppt/slides/1.xml",
            slide(
                r#"show="0""#,
                &[r#"<p:pic><p:cNvPr descr="A map"/></p:pic>"#.to_owned()],
            ),
        ),
        ("ppt/slides/2.xml", slide("", &first)),
        (
            "ppt/slides/_rels/2.xml.rels",
            relationships(&[("notesSlide", "../notes.xml"), ("chart", "../chart.xml")]),
        ),
        ("ppt/notes.xml", slide("", &notes)),
        ("ppt/chart.xml", chart.to_owned()),
    ]);
    snapshot!(markdown("a.pptx", deck));
}

/// A workbook with the sheet `Orders` and the hidden sheet `Old`. Style 1 is a date, 2 a date with its
/// time, 3 a time and 4 a duration.
fn workbook(orders: &str, after_cells: &str) -> Vec<u8> {
    let sheets = r#"<sheet name="Orders" r:id="a"/><sheet name="Old" state="hidden" r:id="b"/>"#;
    let formats: String = [0, 14, 22, 21, 46]
        .map(|id| format!(r#"<xf numFmtId="{id}"/>"#))
        .concat();
    let comments =
        r#"<comments><comment ref="B2"><text><t>Ask Ann</t></text></comment></comments>"#;
    let long_address = format!("https://example.org/{}", "a".repeat(10_000));
    let links = [
        ("hyperlink", "https://example.org/a"),
        ("hyperlink long", &long_address),
    ];
    office(&[
        (
            "xl/workbook.xml",
            format!("<workbook><sheets>{sheets}</sheets></workbook>"),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            relationships(&[
                ("worksheet a", "worksheets/1.xml"),
                ("worksheet b", "worksheets/2.xml"),
            ]),
        ),
        (
            "xl/styles.xml",
            format!("<styleSheet><cellXfs>{formats}</cellXfs></styleSheet>"),
        ),
        (
            "xl/sharedStrings.xml",
            "<sst><si><t>two\nlines</t></si></sst>".to_owned(),
        ),
        (
            "xl/worksheets/1.xml",
            format!("<worksheet><sheetData>{orders}</sheetData>{after_cells}</worksheet>"),
        ),
        (
            "xl/worksheets/2.xml",
            "<worksheet><sheetData/></worksheet>".to_owned(),
        ),
        (
            "xl/worksheets/_rels/2.xml.rels",
            relationships(&[("comments", "../comments.xml")]),
        ),
        ("xl/comments.xml", comments.to_owned()),
        ("xl/worksheets/_rels/1.xml.rels", relationships(&links)),
    ])
}

#[test]
fn a_cell_shows_its_value() {
    let cases = [
        ("a whole number", "><v>7</v>", "7"),
        (
            "a sum that binary cannot hold",
            "><v>0.30000000000000004</v>",
            "0.3",
        ),
        ("a date", r#"s="1"><v>45352</v>"#, "2024-03-01"),
        (
            "a date with its time",
            r#"s="2"><v>45352.75</v>"#,
            "2024-03-01 18:00:00",
        ),
        ("a time", r#"s="3"><v>0.5</v>"#, "12:00:00"),
        ("a duration", r#"s="4"><v>1.5</v>"#, "36:00:00"),
        ("a formula", "><f>1+2</f><v>3</v>", "3"),
        (
            "a formula that was never computed",
            "><f>1+2</f><v></v>",
            "=1+2",
        ),
        ("an error", r#"t="e"><v>#DIV/0!</v>"#, "#DIV/0!"),
        ("a truth value", r#"t="b"><v>1</v>"#, "TRUE"),
        ("a shared string", r#"t="s"><v>0</v>"#, "two<br>lines"),
    ];
    for (case, cell, expected) in cases {
        let row = format!(r#"<row r="1"><c r="A1" {cell}</c></row>"#);
        let text = markdown("a.xlsx", workbook(&row, ""));
        assert!(
            text.contains(&format!("\n| {expected} |\n")),
            "{case}: {text}"
        );
    }
}

#[test]
fn a_sheet_says_where_its_cells_lie() {
    let rows = r#"<row r="2"><c r="B2"><v>1</v></c><c r="D2"><v>2</v></c></row>
        <row r="4"><c r="C4"><v>3</v></c></row><row r="1048576"><c r="XFD1048576"><v>4</v></c></row>"#;
    let merged = r#"<mergeCells><mergeCell ref="B2:C2"/></mergeCells>"#;
    snapshot!(markdown("a.xlsx", workbook(rows, merged)));
}

#[test]
fn a_shared_formula_without_a_value_is_shown_as_in_its_own_cell() {
    let rows = r#"<row><c><f t="shared" si="0" ref="A1:A2">B1*$C$1</f><v>4</v></c></row>
        <row><c><f t="shared" si="0"/></c></row>"#;
    let text = markdown("a.xlsx", workbook(rows, ""));
    assert!(text.contains("| 4 |\n|---|\n| =B2*$C$1 |\n"), "{text}");
}

#[test]
fn a_cell_keeps_its_link() {
    let row = r#"<row r="2"><c r="AB2"><v>1</v></c><c r="AC2"><v>2</v></c></row>"#;
    let links = r#"<hyperlinks><hyperlink ref="AB2" r:id="hyperlink"/></hyperlinks>"#;
    let text = markdown("a.xlsx", workbook(row, links));
    assert!(
        text.contains("| [1](https://example.org/a) | 2 |"),
        "{text}"
    );
}

#[test]
fn a_small_file_cannot_make_endless_text() {
    let first = format!(
        r#"<c><f t="shared" si="0" ref="A1">{}</f></c>"#,
        "1".repeat(2 << 20)
    );
    let link = r#"<hyperlink ref="A1" r:id="long"/>"#;
    let cases = [
        (
            "one endless formula",
            workbook(&format!("<row>{first}</row>"), ""),
        ),
        ("a long address, often", workbook("", &link.repeat(7000))),
    ];
    for (case, file) in cases {
        let ws = Sandbox::new();
        ws.put("a.xlsx", file);
        assert_eq!(
            ws.json(&["read", "a.xlsx"])["error"]["code"],
            "too_large",
            "{case}"
        );
    }
}

#[test]
fn the_content_tells_an_office_file_and_its_parts_can_be_read() {
    let ws = Sandbox::new();
    ws.put("download", word(&paragraph("", "alpha"), &[]));
    ws.put("plain.docx", zip(&[("a.txt", "beta")]));
    assert_eq!(
        ws.ok(&["read", "download"])["files"][0]["content"],
        "alpha\n"
    );
    assert_eq!(
        ws.ok(&["read", "download/word/document.xml"])["files"][0]["kind"],
        "text"
    );
    assert_eq!(ws.ok(&["read", "plain.docx"])["files"][0]["kind"], "dir");
}

#[test]
fn a_bad_office_file_is_refused() {
    let whole = word(&paragraph("", "alpha"), &[]);
    let nested = "<w:sdt>".repeat(100_000) + &"</w:sdt>".repeat(100_000);
    let cases = [
        (
            "cut short",
            whole[..whole.len() / 2].to_vec(),
            "invalid_input",
        ),
        ("unclosed XML", word("<w:p>", &[]), "invalid_input"),
        (
            "encrypted",
            b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0".to_vec(),
            "invalid_input",
        ),
        ("nested without end", word(&nested, &[]), "too_large"),
    ];
    for (case, file, code) in cases {
        let ws = Sandbox::new();
        ws.put("a.docx", file);
        assert_eq!(
            ws.json(&["read", "a.docx"])["error"]["code"],
            code,
            "{case}"
        );
    }
}
