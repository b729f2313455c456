//! Lengths of time, as every `--timeout` takes them.

use std::time::Duration;

/// A larger bare number was surely meant as milliseconds.
const LARGEST_BARE: f64 = 3600.0;
/// Keeps every deadline within what a clock can hold.
const LONGEST: Duration = Duration::from_secs(u32::MAX as u64);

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
    match Duration::try_from_secs_f64(seconds) {
        Ok(time) if time <= LONGEST => Ok(time),
        _ => Err(expected()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_has_a_unit_or_is_seconds() {
        let cases = [
            ("milliseconds", "500ms", 500),
            ("a fraction", "1.5", 1500),
            ("the largest bare number", "3600", 3_600_000),
            ("minutes", "5m", 300_000),
            ("hours", "2h", 7_200_000),
        ];
        for (name, text, milliseconds) in cases {
            assert_eq!(
                parse(text),
                Ok(Duration::from_millis(milliseconds)),
                "{name}"
            );
        }
    }

    #[test]
    fn anything_else_is_refused() {
        let cases = [
            ("nothing", ""),
            ("a bare number of milliseconds", "3601"),
            ("a negative time", "-1s"),
            ("a word", "soon"),
            ("an unknown unit", "5x"),
            ("more than a clock holds", "99999999999999999999s"),
        ];
        for (name, text) in cases {
            assert!(parse(text).is_err(), "{name}");
        }
    }
}
