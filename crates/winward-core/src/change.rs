//! Moves in games over a few counters.

/// What a move asks of one counter and does to it: `x` in `low..=high` becomes `x + shift`, kept within
/// `floor..=ceiling`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the sentence above names each")]
pub struct Change {
    pub low: i32,
    pub high: i32,
    pub shift: i32,
    pub floor: i32,
    pub ceiling: i32,
}

impl Change {
    /// What `x` becomes, if the move allows it.
    #[inline]
    pub fn apply(&self, x: i32) -> Option<i32> {
        (self.low <= x && x <= self.high).then(|| self.image(x))
    }

    /// What `x` would become.
    #[inline]
    pub fn image(&self, x: i32) -> i32 {
        (x + self.shift).max(self.floor).min(self.ceiling)
    }

    /// The least and the greatest `x` that become `y`; in the wrong order if there is none.
    #[inline]
    pub fn origins(&self, y: i32) -> (i32, i32) {
        if y < self.floor || y > self.ceiling {
            return (1, 0);
        }
        let least = if y == self.floor { self.low } else { self.low.max(y - self.shift) };
        (least, if y == self.ceiling { self.high } else { self.high.min(y - self.shift) })
    }

    /// Whether no allowed value changes.
    pub fn keeps_all(&self) -> bool {
        self.image(self.low) == self.low && self.image(self.high) == self.high
    }

    /// Whether every allowed value falls.
    pub fn lowers_all(&self) -> bool {
        self.image(self.low) < self.low && self.image(self.high) < self.high
    }
}
