//! Lengths of time, as every `--timeout` takes them.

use std::time::Duration;

/// A larger bare number was surely meant as milliseconds.
const LARGEST_BARE: f64 = 3600.0;

/// `500ms`, `1.5s`, `5m`, `2h`, or a bare number of seconds.
pub fn parse(text: &str) -> Result<Duration, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let expected = || "expected a time such as 500ms, 30s or 5m".to_owned();
    let amount: f64 = number.trim().parse().map_err(|_| expected())?;
    let seconds = match unit {
        "" if amount > LARGEST_BARE => {
            return Err(format!(
                "a bare number is seconds, and at most 3600; write {amount}ms or {amount}s"
            ));
        }
        "ms" => amount / 1000.0,
        "" | "s" | "sec" => amount,
        "m" | "min" => amount * 60.0,
        "h" => amount * 3600.0,
        _ => return Err(expected()),
    };
    // A bound keeps every deadline within what a clock can hold.
    Duration::try_from_secs_f64(seconds)
        .ok()
        .filter(|time| time.as_secs() <= u32::MAX.into())
        .ok_or_else(expected)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_and_bare_numbers() {
        for (text, millis) in [
            ("500ms", 500),
            ("1.5", 1500),
            ("3600", 3_600_000),
            ("5m", 300_000),
            ("2h", 7_200_000),
        ] {
            assert_eq!(parse(text), Ok(Duration::from_millis(millis)));
        }
        for text in ["", "3601", "-1s", "soon", "5x", "99999999999999999999s"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
