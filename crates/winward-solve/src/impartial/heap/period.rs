//! Finding a period in the values.
//!
//! A period `p` fits as far back as the values equal those `p` before them. The Z algorithm gives that length for every
//! `p` at once, in linear time and with 2 bytes for each value.

use super::Period;

/// The least period up to half of the values that `accept` takes, each tried with the least preperiod that fits.
pub(super) fn least<T: Eq>(values: &[T], accept: impl Fn(Period) -> bool) -> Option<Period> {
    let len = values.len();
    let back = |steps: usize| &values[len - 1 - steps];
    // The Z algorithm, run from the end: `matched[p]` counts the last values that equal those `p` before them.
    let mut matched = vec![0u32; len / 2 + 1];
    // Of the matches so far, `left..right` reaches furthest back. Within it, the values repeat the last ones.
    let mut left = 0;
    let mut right = 0;
    let mut earliest = len;
    for period in 1..=len / 2 {
        let mut count = if period < right { (matched[period - left] as usize).min(right - period) } else { 0 };
        while period + count < len && back(count) == back(period + count) {
            count += 1;
        }
        matched[period] = count as u32;
        if period + count > right {
            left = period;
            right = period + count;
        }
        // A longer period that starts no earlier than a refused one would be refused too.
        let preperiod = len - period - count;
        if preperiod < earliest && count > 0 {
            earliest = preperiod;
            if accept(Period { period, preperiod }) {
                return Some(Period { period, preperiod });
            }
        }
    }
    None
}
