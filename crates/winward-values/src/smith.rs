//! Smith's Grundy values for impartial games in which play can repeat, and endless play is a draw.

use std::fmt;

use winward_core::{Budget, Limit, Outcome};

/// What a position is worth in any sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Smith {
    /// It plays like a Nim heap of this size.
    Finite(u64),
    /// It plays like none. These are the finite values of its options, ascending.
    Loopy(Vec<u64>),
}

impl Smith {
    /// The value of a sum.
    #[must_use]
    pub fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Finite(own), Self::Finite(other)) => Self::Finite(own ^ other),
            (Self::Finite(heap), Self::Loopy(exits)) | (Self::Loopy(exits), Self::Finite(heap)) => {
                let mut exits: Vec<u64> = exits.iter().map(|exit| exit ^ heap).collect();
                exits.sort_unstable();
                Self::Loopy(exits)
            }
            (Self::Loopy(_), Self::Loopy(_)) => Self::Loopy(Vec::new()),
        }
    }

    /// For the player to move.
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Finite(0) => Outcome::Lose,
            Self::Loopy(exits) if !exits.contains(&0) => Outcome::Draw,
            _ => Outcome::Win,
        }
    }
}

impl fmt::Display for Smith {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(heap) => write!(f, "{heap}"),
            Self::Loopy(exits) if exits.is_empty() => f.write_str("inf"),
            Self::Loopy(exits) => write!(f, "inf({})", exits.iter().map(u64::to_string).collect::<Vec<_>>().join(",")),
        }
    }
}

/// The finite values of a graph's positions.
pub struct Labelling {
    /// For each position that has one, its value and its rank.
    labels: Vec<Option<(u32, u32)>>,
}

impl Labelling {
    /// `options` has those of each position, none twice.
    ///
    /// In round n, a position gets the value n if it has options of every smaller value and none of this, and each of its
    /// options that has no value has an option of value n. A round is linear in the moves.
    pub fn new(options: &[Vec<u32>], budget: &Budget) -> Result<Self, Limit> {
        let moves: usize = options.iter().map(Vec::len).sum();
        let _lease = budget.lease(8 * moves + 64 * options.len())?;
        let mut parents = vec![Vec::new(); options.len()];
        for (own, position) in options.iter().zip(0..) {
            budget.check_at(position as u64)?;
            own.iter().for_each(|&option| parents[option as usize].push(position));
        }
        let mut labels = vec![None; options.len()];
        let mut candidates: Vec<usize> = (0..options.len()).collect();
        // For each candidate, its options that have neither a value nor an option of this round's.
        let mut unanswered = vec![usize::MAX; options.len()];
        // The last round in which each position was seen to have an option of that round's value.
        let mut reaches = vec![u32::MAX; options.len()];
        let mut rank = 0;
        for value in 0.. {
            for (&own, step) in candidates.iter().zip(0..) {
                budget.check_at(step)?;
                unanswered[own] = options[own].iter().filter(|&&option| labels[option as usize].is_none()).count();
            }
            let mut ready: std::collections::VecDeque<usize> =
                candidates.iter().copied().filter(|&own| unanswered[own] == 0).collect();
            while let Some(own) = ready.pop_front() {
                budget.check_at(rank.into())?;
                labels[own] = Some((value, rank));
                rank += 1;
                for &parent in &parents[own] {
                    if std::mem::replace(&mut reaches[parent], value) == value || labels[parent].is_some() {
                        continue;
                    }
                    for &above in &parents[parent] {
                        unanswered[above] -= 1;
                        ready.extend((unanswered[above] == 0).then_some(above));
                    }
                }
            }
            candidates.iter().for_each(|&own| unanswered[own] = usize::MAX);
            candidates.retain(|&own| labels[own].is_none() && reaches[own] == value);
            if candidates.is_empty() {
                break;
            }
        }
        Ok(Self { labels })
    }

    /// The value of a position with these options.
    pub fn value(&self, position: u32, options: &[u32]) -> Smith {
        let finite = |position: &u32| self.labels[*position as usize].map(|(value, _)| u64::from(value));
        finite(&position).map(Smith::Finite).unwrap_or_else(|| {
            let mut exits: Vec<u64> = options.iter().filter_map(finite).collect();
            exits.sort_unstable();
            exits.dedup();
            Smith::Loopy(exits)
        })
    }

    /// When a position got its finite value. A winner who always leaves the value 0, with the least total of these, lowers that
    /// total each time. So she does win in the end.
    pub fn rank(&self, position: u32) -> u64 {
        self.labels[position as usize].map_or(0, |(_, rank)| rank.into())
    }
}
