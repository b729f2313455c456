//! Sizes and ages, as short as `ls -h` writes them.

use std::time::{Duration, SystemTime};

/// `812B`, `4.2K`, `31M`
pub fn size(bytes: u64) -> String {
    let mut amount = bytes as f64;
    for unit in ['B', 'K', 'M', 'G'] {
        if amount < 9.95 && unit != 'B' {
            return format!("{amount:.1}{unit}");
        } else if amount < 1023.5 {
            return format!("{amount:.0}{unit}");
        }
        amount /= 1024.0;
    }
    format!("{amount:.1}T")
}

/// `12s`, `5m`, `3h`, `40d`, `2y`
pub fn duration(duration: Duration) -> String {
    const UNITS: [(u64, char); 4] = [(365 * 86_400, 'y'), (86_400, 'd'), (3600, 'h'), (60, 'm')];
    let seconds = duration.as_secs();
    let (length, unit) = UNITS
        .into_iter()
        .find(|&(length, _)| seconds >= length)
        .unwrap_or((1, 's'));
    format!("{}{unit}", seconds / length)
}

/// The time since `moment`.
pub fn age(moment: SystemTime) -> String {
    duration(moment.elapsed().unwrap_or_default())
}
