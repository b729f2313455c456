//! Sizes and ages, as short as `ls -h` writes them.

use std::time::{Duration, SystemTime};

/// A number of bytes: `812B`, `4.2K`, `31M`.
pub fn size(bytes: u64) -> String {
    let mut amount = bytes as f64;
    for unit in ['B', 'K', 'M', 'G'] {
        // The bounds are where rounding would add a digit.
        if amount < 9.95 && unit != 'B' {
            return format!("{amount:.1}{unit}");
        }
        if amount < 1023.5 {
            return format!("{amount:.0}{unit}");
        }
        amount /= 1024.0;
    }
    format!("{amount:.1}T")
}

/// A length of time in its largest unit: `12s`, `5m`, `3h`, `40d`, `2y`.
pub fn duration(duration: Duration) -> String {
    const UNITS: [(u64, char); 4] = [(365 * 86_400, 'y'), (86_400, 'd'), (3600, 'h'), (60, 'm')];
    let seconds = duration.as_secs();
    for (length, unit) in UNITS {
        if seconds >= length {
            return format!("{}{unit}", seconds / length);
        }
    }
    format!("{seconds}s")
}

/// The time since `moment`.
pub fn age(moment: SystemTime) -> String {
    duration(moment.elapsed().unwrap_or_default())
}
