//! The text that is made of a PDF's glyphs, fields and comments.

use super::samples::{pdf_of_objects, stream};
use crate::sandbox::Sandbox;

/// In the font `/R`, `a` to `d` are Hebrew letters, `s` and `m` Arabic ones, and `L` is the ligature of
/// lam and alef. `P` is that ligature as a presentation form, and `v` a Hebrew vowel sign.
const LETTERS: &str = "begincmap 1 begincodespacerange <00> <ff> endcodespacerange 9 beginbfchar \
    <61> <05d0> <62> <05d1> <63> <05d2> <64> <05d3> <73> <0633> <6d> <0645> <4c> <06440627> \
    <50> <fefb> <76> <05b8> endbfchar 1 beginbfrange <20> <39> <0020> endbfrange endcmap";

/// The text of a page that is drawn by `operators`, and has these annotations.
fn text_with(operators: &str, annotations: &str) -> String {
    let font = "/Type /Font /Subtype /Type1 /BaseFont /Helvetica";
    let fonts = format!("<< /F << {font} >> /R << {font} /ToUnicode 5 0 R >> >>");
    let page = format!("/Contents 4 0 R /Resources << /Font {fonts} >> /Annots [{annotations}]");
    let objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        b"<< /Type /Pages /Kids [3 0 R] /MediaBox [0 0 612 792] >>".to_vec(),
        format!("<< /Type /Page /Parent 2 0 R {page} >>").into_bytes(),
        stream("", format!("BT /F 10 Tf 12 TL 72 720 Td {operators} ET")),
        stream("", LETTERS),
        stream(
            "/Subtype /Form /BBox [0 0 100 20]",
            "BT /F 10 Tf 2 5 Td (drawn) Tj ET",
        ),
    ];
    let ws = Sandbox::new();
    ws.put("d.pdf", pdf_of_objects(&objects, ""));
    let reply = ws.ok(&["read", "d.pdf"]);
    reply["files"][0]["pages"][0]["text"]
        .as_str()
        .unwrap()
        .to_owned()
}

fn text_of(operators: &str) -> String {
    text_with(operators, "")
}

/// The operators that draw `text` in a column and a row of a grid.
fn cell(column: usize, row: usize, text: &str) -> String {
    format!(
        "1 0 0 1 {} {} Tm ({text}) Tj ",
        72 + 100 * column,
        720 - 14 * row
    )
}

#[test]
fn glyphs_become_words_and_lines() {
    let operators = r"[(k) 20 (ern) -300 (\256ne) -300 (caf\302) 440 (e)] TJ (ends) '
        0 -40 Td (10) Tj /F 7 Tf 4 Ts (3) Tj /F 10 Tf 0 Ts 2 Tr ( outlined) Tj 900 0 Td (off the page) Tj";
    assert_eq!(
        text_of(operators),
        "kern fine café\nends\n\n10^3 outlined\n"
    );
}

#[test]
fn a_hyphen_that_ends_a_line_stays_unless_there_is_evidence_against_it() {
    let cases = [
        (
            "a name",
            "(run docker-) Tj (compose up) '",
            "run docker-compose\nup\n",
        ),
        (
            "an option",
            "(use --error-) Tj (exitcode) '",
            "use --error-exitcode\n",
        ),
        (
            "an address",
            "(example.org/sort-) Tj (ing) '",
            "example.org/sort-ing\n",
        ),
        (
            "an ending that is no word",
            "(for hyphen-) Tj (ation) '",
            "for hyphenation\n",
        ),
        (
            "a word that the page has whole",
            "(Network, net-) Tj (work) '",
            "Network, network\n",
        ),
        (
            "a word that the page has both ways",
            "(re-sign resign re-) Tj (sign) '",
            "re-sign resign re-sign\n",
        ),
        (
            "before a capital",
            "(non-) Tj (English) '",
            "non-\nEnglish\n",
        ),
        (
            "a soft hyphen",
            "(inter) Tj /Span << /ActualText <feff00ad> >> BDC (-) Tj EMC (national) '",
            "international\n",
        ),
    ];
    for (case, operators, expected) in cases {
        assert_eq!(text_of(operators), expected, "{case}");
    }
}

#[test]
fn an_empty_cell_keeps_its_place_however_the_table_is_drawn() {
    let rows = [
        ["Item", "Debit", "Credit"],
        ["Rent", "900", ""],
        ["Refund", "", "900"],
    ];
    let mut by_row = String::new();
    let mut columns = [String::new(), String::new(), String::new()];
    for (row, texts) in rows.iter().enumerate() {
        for (column, text) in texts.iter().enumerate() {
            let drawn = cell(column, row, text);
            by_row += &drawn;
            columns[column] += &drawn;
        }
    }
    let by_column = columns.concat();
    let expected = "| Item | Debit | Credit |\n| Rent | 900 | |\n| Refund | | 900 |\n";
    assert_eq!(text_of(&by_row), expected);
    assert_eq!(text_of(&by_column), expected);
}

#[test]
fn columns_without_a_head_are_aligned() {
    let cells = [
        cell(0, 0, "Rent"),
        cell(1, 0, "900"),
        cell(0, 1, "Refund"),
        cell(2, 1, "900"),
    ];
    assert_eq!(text_of(&cells.concat()), "Rent    900\nRefund       900\n");
}

#[test]
fn columns_of_prose_stay_apart() {
    let cells = [
        cell(0, 0, "The first column has a long line"),
        cell(0, 1, "and ends."),
        cell(3, 0, "The second column has one too"),
        cell(3, 1, "and stops."),
    ];
    assert_eq!(
        text_of(&cells.concat()),
        "The first column has a long line\nand ends.\nThe second column has one too\nand stops.\n"
    );
}

#[test]
fn right_to_left_text_comes_in_the_order_of_reading() {
    let cases = [
        ("words", "(dc ba) Tj", "אב גד"),
        ("a number between words", "(dc 120 ba) Tj", "אב 120 גד"),
        ("a full stop", "(.dc ba) Tj", "אב גד."),
        ("brackets by their shape", r"(\(dc\) ba) Tj", "אב (גד)"),
        ("brackets by their meaning", r"(\)dc\( ba) Tj", "אב (גד)"),
        (
            "drawn from the right",
            "50 0 Td (a) Tj -5.6 0 Td (b) Tj",
            "אב",
        ),
        ("a ligature of two letters", "(mLs) Tj", "سلام"),
        ("a ligature as a presentation form", "(mPs) Tj", "سلام"),
        ("a vowel sign", "[(b) (v) 500 (a)] TJ", "אָב"),
        (
            "within English",
            "/F 10 Tf (We say ) Tj /R 10 Tf (dc ba) Tj /F 10 Tf ( here) Tj",
            "We say אב גד here",
        ),
    ];
    for (case, operators, expected) in cases {
        assert_eq!(
            text_of(&format!("/R 10 Tf {operators}")).trim_end(),
            expected,
            "{case}"
        );
    }
}

#[test]
fn a_field_stands_beside_its_label() {
    let states = "/AP << /N << /Yes 6 0 R /Off 6 0 R >> >>";
    let cases = [
        ("text", "/FT /Tx /V (Lisbon)".to_owned(), " [f: Lisbon]"),
        (
            "UTF-16",
            "/FT /Tx /V <feff014100f30064017a>".to_owned(),
            " [f: Łódź]",
        ),
        (
            "a stale appearance",
            "/FT /Tx /V (new) /AP << /N 6 0 R >>".to_owned(),
            " [f: new]",
        ),
        (
            "inherited",
            "/Parent << /FT /Tx /V (Porto) >>".to_owned(),
            " [f: Porto]",
        ),
        ("empty", "/FT /Tx".to_owned(), ""),
        ("hidden", "/FT /Tx /V (x) /F 2".to_owned(), ""),
        (
            "a password",
            "/FT /Tx /V (x) /Ff 8192".to_owned(),
            " [f: a password, not shown]",
        ),
        (
            "a choice",
            "/FT /Ch /V (pt) /Opt [[(pt) (Portugal)]]".to_owned(),
            " [f: Portugal]",
        ),
        ("ticked", format!("/FT /Btn /AS /Yes {states}"), " [f: ☒]"),
        (
            "not ticked",
            format!("/FT /Btn /AS /Off {states}"),
            " [f: ☐]",
        ),
        (
            "a radio button",
            format!("/FT /Btn /Ff 32768 /V /Yes {states}"),
            " [f Yes: ☒]",
        ),
    ];
    for (case, entries, expected) in cases {
        let widget = format!("<< /Subtype /Widget /T (f) /Rect [150 716 250 730] {entries} >>");
        let text = text_with("(City:) Tj (Next) '", &widget);
        assert_eq!(text, format!("City:{expected}\nNext\n"), "{case}");
    }
}

#[test]
fn comments_follow_the_page_and_quote_what_they_mark() {
    let annotations = "<< /Subtype /Text /T (Ann) /Contents (Check\\nthis) /Rect [0 0 9 9] >> \
        << /Subtype /StrikeOut /Rect [0 0 9 9] /QuadPoints [70 730 90 730 70 718 90 718] >> \
        << /Subtype /FreeText /Contents (aside) /Rect [300 300 400 320] /AP << /N 6 0 R >> >> \
        << /Subtype /Stamp /Rect [300 100 400 120] /AP << /N 6 0 R >> >>";
    assert_eq!(
        text_with("(Pay now) Tj", annotations),
        "Pay now\n\ndrawn\n[comment by Ann: Check this]\n[strike-out on \"Pay\"]\n[comment: aside]\n"
    );
}
