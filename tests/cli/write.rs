//! `at write`: the form that a file keeps, and what is refused.

use crate::sandbox::Sandbox;

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// What a file that held `before` holds once `content` is written to it.
fn written(before: &[u8], flags: &[&str], content: &[u8]) -> Vec<u8> {
    let sandbox = Sandbox::new();
    sandbox.put("f", before);
    sandbox.ok_with(&[&["write", "f"], flags].concat(), content);
    sandbox.bytes("f")
}

#[test]
fn a_text_file_keeps_its_line_endings() {
    assert_eq!(written(b"old\r\n", &[], b"a\nb\n"), b"a\r\nb\r\n");
    assert_eq!(written(b"a\r\nx\nb\n", &[], b"a\nb\n"), b"a\r\nb\n");
    assert_eq!(written(b"old\r\n", &["-a"], b"a\n"), b"old\r\na\r\n");
    assert_eq!(written(b"\xe8\r\n", &[], b"\xe9\n"), b"\xe9\r\n");
}

#[test]
fn a_text_file_keeps_its_encoding() {
    assert_eq!(written(&utf16("o\n"), &[], b"a\nb\n"), utf16("a\nb\n"));
    assert_eq!(written(b"a\r\n", &[], &utf16("é\n")), "é\r\n".as_bytes());
    assert_eq!(written(b"a\n", &[], "\u{feff}b\n".as_bytes()), b"b\n");
    let appended = written(&utf16("a\r\n"), &["-a"], &utf16("é\n"));
    assert_eq!(appended, utf16("a\r\né\r\n"));
    let from_latin1 = written(&utf16("a\n"), &["-a", "--encoding", "latin1"], b"\xe9\n");
    assert_eq!(from_latin1, utf16("a\né\n"));
}

#[test]
fn bytes_are_written_as_given_where_there_is_no_text_to_follow() {
    assert_eq!(written(b"old\r\n", &["--raw"], b"a\nb\n"), b"a\nb\n");
    assert_eq!(written(b"\0\r\n\x01", &["--force"], b"a\nb\n"), b"a\nb\n");
    assert_eq!(written(b"a\n", &[], b"\x89PNG\r\n\0\n"), b"\x89PNG\r\n\0\n");
    assert_eq!(written(b"", &[], &utf16("é\n")), utf16("é\n"));
}

#[test]
fn a_text_file_is_never_left_in_two_encodings() {
    let sandbox = Sandbox::new();
    for before in [b"a\n".to_vec(), utf16("a\n")] {
        sandbox.put("f", before);
        let error = sandbox.fails_with("encoding", &["write", "f"], b"\xe9\n");
        assert!(error.to_string().contains("raw"));
        sandbox.fails_with("encoding", &["write", "f"], &utf16("text\n")[2..]);
        sandbox.fails_with("encoding", &["write", "f", "-a"], b"\0\x01\xff");
    }
}

#[test]
fn what_is_there_is_guarded() {
    let sandbox = Sandbox::with(&[("f", "step();\n")]);
    sandbox.fails("suspicious", &["write", "f"]);
    sandbox.fails("exists", &["write", "f", "x", "--no-clobber"]);
    sandbox.fails("exists", &["write", "f/g", "x"]);
    sandbox.fails("is_directory", &["write", "new/", "x"]);
    sandbox.fails("stale", &["write", "missing", "x", "--tag", "3fa91c07"]);
    sandbox.ok(&["write", "f", "--content", ""]);
    assert_eq!(sandbox.get("f"), "");
}
