//! Equations on one line, as a programmer would type them: `(a+b)/2`, `x^2`, `√(y)`.

use super::xml::Element;

/// The text of an equation, or of a part of one.
pub(super) fn linear(element: Element) -> String {
    let part = |name: &str| element.child(name).map(linear).unwrap_or_default();
    // The properties of `m:nary` are in `m:naryPr`, and so on.
    let sign = |name: &str, usual: &str| {
        let properties = element.child(&format!("{}Pr", element.name()));
        let stated = properties.and_then(|properties| properties.value_of(name));
        stated.map_or(usual.to_owned(), String::from)
    };
    let scripts = || script('_', &part("sub")) + &script('^', &part("sup"));
    let joined = |name: &str, separator: &str| {
        let parts: Vec<String> = element.children_named(name).map(linear).collect();
        parts.join(separator)
    };
    match element.name() {
        "t" => element.text().into_owned(),
        "del" => String::new(),
        "f" => format!("{}/{}", grouped(&part("num")), grouped(&part("den"))),
        "sSub" | "sSup" | "sSubSup" => part("e") + &scripts(),
        "sPre" => scripts() + &part("e"),
        "rad" => format!("{}√({})", script('^', &part("deg")), part("e")),
        "nary" => format!("{}{} {}", sign("chr", "∫"), scripts(), part("e")),
        "func" => format!("{} {}", part("fName"), part("e")),
        "limLow" => part("e") + &script('_', &part("lim")),
        "limUpp" => part("e") + &script('^', &part("lim")),
        "acc" => part("e") + &sign("chr", "\u{302}"),
        "d" => sign("begChr", "(") + &joined("e", "|") + &sign("endChr", ")"),
        "m" => joined("mr", "; "),
        "mr" => joined("e", ", "),
        "eqArr" => joined("e", "; "),
        _ => element.children().map(linear).collect(),
    }
}

fn script(sign: char, text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    format!("{sign}{}", grouped(text))
}

/// `text` in brackets, unless it is one character or one number.
fn grouped(text: &str) -> String {
    if text.chars().nth(1).is_none() || text.chars().all(|c| c.is_ascii_digit()) {
        text.to_owned()
    } else {
        format!("({text})")
    }
}
