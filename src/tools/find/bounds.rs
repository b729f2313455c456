//! Limits on a size in bytes or an age in seconds, written as `+N`, `-N` or `N`.

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// The unit of GNU's `-size` when none is given.
const BLOCK: u64 = 512;

/// From `least` up to, but not including, `beyond`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    least: u64,
    beyond: u64,
}

impl Bounds {
    pub fn contains(self, value: u64) -> bool {
        (self.least..self.beyond).contains(&value)
    }

    fn at_least(least: u64) -> Self {
        Self {
            least,
            beyond: u64::MAX,
        }
    }

    fn below(beyond: u64) -> Self {
        Self { least: 0, beyond }
    }

    /// Bytes unless a unit is given. With no sign, the sizes that round up to that many units.
    pub fn of_size(text: &str) -> Result<Self, &'static str> {
        let size = Amount::parse(text, size_unit).ok_or("a size is like +100M, -1k or 512")?;
        let above = size.total().saturating_add(1);
        Ok(match size.sign {
            AmountSign::More => Self::at_least(above),
            AmountSign::Less => Self::below(size.total()),
            AmountSign::None => Self {
                least: above.saturating_sub(size.unit),
                beyond: above,
            },
        })
    }

    /// Days unless a unit is given. With no sign, at most that old.
    pub fn of_age(text: &str) -> Result<Self, &'static str> {
        let age =
            Amount::parse(text, time_unit).ok_or("an age is like -7 (days), +30, -2h or -15m")?;
        Ok(match age.sign {
            AmountSign::More => Self::at_least(age.total()),
            AmountSign::Less | AmountSign::None => Self::below(age.total()),
        })
    }

    /// fd's `--changed-within`.
    pub fn younger_than(text: &str) -> Result<Self, &'static str> {
        unsigned_age(text).map(Self::below)
    }

    /// fd's `--changed-before`.
    pub fn older_than(text: &str) -> Result<Self, &'static str> {
        unsigned_age(text).map(Self::at_least)
    }

    /// GNU's `-size`: blocks by default, and the size is rounded up to whole units first.
    pub fn of_gnu_size(text: &str) -> Result<Self, &'static str> {
        let gnu_unit = |unit: &str| match unit {
            "" | "b" => Some(BLOCK),
            unit => size_unit(unit),
        };
        let size = Amount::parse(text, gnu_unit).ok_or("-size is like +100M, -2k or 512c")?;
        if size.count.fract() != 0.0 {
            return Err("-size takes a whole number, and --size any");
        }
        let least_rounding_to = |count: u64| match count.checked_sub(1) {
            Some(fewer) => fewer.saturating_mul(size.unit).saturating_add(1),
            None => 0,
        };
        let count = size.count as u64;
        let exact = Self {
            least: least_rounding_to(count),
            beyond: least_rounding_to(count.saturating_add(1)),
        };
        Ok(exact.with_sign(size.sign))
    }

    /// GNU's `-mtime`: the age is rounded down to whole days first.
    pub fn of_gnu_days(text: &str) -> Result<Self, &'static str> {
        let only_days = |unit: &str| if unit.is_empty() { Some(DAY) } else { None };
        let age = Amount::parse(text, only_days).ok_or("-mtime is like -7, +30 or 0")?;
        let exact = Self {
            least: age.total(),
            beyond: age.total().saturating_add(DAY),
        };
        Ok(exact.with_sign(age.sign))
    }

    /// GNU's `-mmin`: the age is rounded up to whole minutes only where there is no sign.
    pub fn of_gnu_minutes(text: &str) -> Result<Self, &'static str> {
        let only_minutes = |unit: &str| if unit.is_empty() { Some(MINUTE) } else { None };
        let age = Amount::parse(text, only_minutes).ok_or("-mmin is like -30 or +60")?;
        Ok(match age.sign {
            AmountSign::More => Self::at_least(age.total()),
            AmountSign::Less => Self::below(age.total()),
            AmountSign::None => Self {
                least: age.total().saturating_sub(MINUTE),
                beyond: age.total(),
            },
        })
    }

    /// What lies above these bounds, below them, or within them.
    fn with_sign(self, sign: AmountSign) -> Self {
        match sign {
            AmountSign::More => Self::at_least(self.beyond),
            AmountSign::Less => Self::below(self.least),
            AmountSign::None => self,
        }
    }
}

/// A number of units, such as `+1.5M`.
struct Amount {
    sign: AmountSign,
    count: f64,
    /// In bytes or seconds.
    unit: u64,
}

/// What stands before an [`Amount`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum AmountSign {
    More,
    Less,
    None,
}

impl Amount {
    /// `unit` gives the value of what follows the number.
    fn parse(text: &str, unit: impl Fn(&str) -> Option<u64>) -> Option<Self> {
        let (sign, rest) = match text.split_at_checked(1) {
            Some(("+" | ">", rest)) => (AmountSign::More, rest),
            Some(("-" | "<", rest)) => (AmountSign::Less, rest),
            _ => (AmountSign::None, text),
        };
        let number_end = rest.find(|c: char| !c.is_ascii_digit() && c != '.');
        let (count, suffix) = rest.split_at(number_end.unwrap_or(rest.len()));
        Some(Self {
            sign,
            count: count.parse().ok()?,
            unit: unit(suffix.trim_start())?,
        })
    }

    /// In bytes or seconds.
    fn total(&self) -> u64 {
        (self.count * self.unit as f64) as u64
    }
}

/// In seconds.
fn unsigned_age(text: &str) -> Result<u64, &'static str> {
    match Amount::parse(text, time_unit) {
        Some(age) if age.sign == AmountSign::None => Ok(age.total()),
        _ => Err("an age is like 30min, 2h, 3d or 1week"),
    }
}

/// In seconds.
fn time_unit(unit: &str) -> Option<u64> {
    match unit {
        "s" | "sec" | "secs" | "second" | "seconds" => Some(1),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(MINUTE),
        "h" | "hr" | "hrs" | "hour" | "hours" => Some(HOUR),
        "" | "d" | "day" | "days" => Some(DAY),
        "w" | "week" | "weeks" => Some(7 * DAY),
        "month" | "months" => Some(30 * DAY),
        "y" | "year" | "years" => Some(365 * DAY),
        _ => None,
    }
}

/// In bytes. `k`, `kb` and `KiB` all mean 1,024.
fn size_unit(unit: &str) -> Option<u64> {
    let unit = unit.to_ascii_lowercase();
    let power = match unit.trim_end_matches("ib").trim_end_matches('b') {
        "" | "c" => 0,
        "k" => 1,
        "m" => 2,
        "g" => 3,
        "t" => 4,
        _ => return None,
    };
    Some(1024_u64.pow(power))
}
