//! Limits on a size in bytes or an age in seconds, written as `+N`, `-N` or `N`.

const MINUTE: u64 = 60;
const DAY: u64 = 86_400;

/// From `least` up to, but not including, `beyond`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    least: u64,
    beyond: u64,
}

enum Sign {
    More,
    Less,
    Neither,
}

impl Bounds {
    pub fn contains(self, value: u64) -> bool {
        (self.least..self.beyond).contains(&value)
    }

    /// Bytes unless a unit is given. With no sign, the sizes that round up to that many units.
    pub fn of_size(text: &str) -> Result<Self, String> {
        let (sign, count, unit) = split(
            text,
            |unit| size_unit(unit, 1),
            "a size is like +100M, -1k or 512",
        )?;
        let bytes = (count * unit as f64) as u64;
        Ok(match sign {
            Sign::More => Self {
                least: bytes.saturating_add(1),
                beyond: u64::MAX,
            },
            Sign::Less => Self {
                least: 0,
                beyond: bytes,
            },
            Sign::Neither => Self {
                least: bytes.saturating_add(1).saturating_sub(unit),
                beyond: bytes.saturating_add(1),
            },
        })
    }

    /// Days unless a unit is given. With no sign, at most that old.
    pub fn of_age(text: &str) -> Result<Self, String> {
        let unit = |unit: &str| match unit {
            "s" => Some(1),
            "m" | "min" => Some(MINUTE),
            "h" => Some(60 * MINUTE),
            "" | "d" => Some(DAY),
            "w" => Some(7 * DAY),
            "y" => Some(365 * DAY),
            _ => None,
        };
        let (sign, count, unit) = split(text, unit, "an age is like -7 (days), +30, -2h or -15m")?;
        let seconds = (count * unit as f64) as u64;
        Ok(match sign {
            Sign::More => Self {
                least: seconds,
                beyond: u64::MAX,
            },
            Sign::Less | Sign::Neither => Self {
                least: 0,
                beyond: seconds,
            },
        })
    }

    /// GNU's `-size`: 512-byte blocks by default, and the size is rounded up to whole units first.
    pub fn of_gnu_size(text: &str) -> Result<Self, String> {
        let units = |unit: &str| {
            if unit == "b" {
                Some(512)
            } else {
                size_unit(unit, 512)
            }
        };
        let (sign, count, unit) = split(text, units, "-size is like +100M, -2k or 512c")?;
        Ok(Self::between(sign, |units| {
            (count as u64)
                .saturating_add(units)
                .checked_sub(1)
                .map_or(0, |below| below.saturating_mul(unit).saturating_add(1))
        }))
    }

    /// GNU's `-mtime`: the age is rounded down to whole days first.
    pub fn of_gnu_age(text: &str) -> Result<Self, String> {
        let (sign, count, day) = split(
            text,
            |unit| unit.is_empty().then_some(DAY),
            "-mtime is like -7, +30 or 0",
        )?;
        Ok(Self::between(sign, |days| {
            ((count + days as f64) * day as f64) as u64
        }))
    }

    /// `start(0)` is the least value that rounds to the count, and `start(1)` to one more.
    fn between(sign: Sign, start: impl Fn(u64) -> u64) -> Self {
        match sign {
            Sign::More => Self {
                least: start(1),
                beyond: u64::MAX,
            },
            Sign::Less => Self {
                least: 0,
                beyond: start(0),
            },
            Sign::Neither => Self {
                least: start(0),
                beyond: start(1),
            },
        }
    }
}

fn size_unit(unit: &str, bare: u64) -> Option<u64> {
    let power = match unit
        .to_ascii_lowercase()
        .trim_end_matches("ib")
        .trim_end_matches('b')
    {
        _ if unit.is_empty() => return Some(bare),
        "" | "c" => 0,
        "k" => 1,
        "m" => 2,
        "g" => 3,
        "t" => 4,
        _ => return None,
    };
    Some(1024_u64.pow(power))
}

fn split(
    text: &str,
    unit: impl Fn(&str) -> Option<u64>,
    example: &str,
) -> Result<(Sign, f64, u64), String> {
    let (sign, rest) = match text.split_at_checked(1) {
        Some(("+" | ">", rest)) => (Sign::More, rest),
        Some(("-" | "<", rest)) => (Sign::Less, rest),
        _ => (Sign::Neither, text),
    };
    let (count, suffix) = rest.split_at(
        rest.find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(rest.len()),
    );
    count
        .parse()
        .ok()
        .zip(unit(suffix))
        .map(|(count, unit)| (sign, count, unit))
        .ok_or_else(|| example.to_owned())
}
