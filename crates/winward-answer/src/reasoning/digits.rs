//! Proofs by the digits of numbers. Each is a classical argument, whose premises were checked against the rules for all
//! sizes.

use num_bigint::BigUint;
use winward_verify::claim::Scope;

use super::Played;

/// Bouton's argument, and Moore's: the position is lost if the ones in each binary column of some *values* add up to a
/// multiple of `most_changed + 1`.
///
/// Every move changes at least one value and at most `most_changed`, and only lowers them if that is above 1. Any so many
/// can be lowered to any smaller numbers. A player who has no move loses, and nothing else ends the game.
#[derive(Clone, Debug)]
pub struct Columns {
    /// The positions that the premises hold for.
    pub scope: Scope,
    /// A formula for each value.
    pub values: Vec<String>,
    /// The state's list, if the values are its entries, each divided by the `choices` of any `blocking`.
    pub list: Option<String>,
    /// See above.
    pub most_changed: usize,
    /// Whether no move raises a value.
    pub only_lowers: bool,
    /// Whether a player who has no move wins instead. A move then lowers one value.
    pub is_misere: bool,
    /// If the opponent forbids some moves before each.
    pub blocking: Option<Blocking>,
    /// Every move lowers the first of these that it changes, and none is ever negative after a move.
    pub ranking: Vec<String>,
    /// The values of the position that was asked about, unless they are too many to show.
    pub here: Vec<BigUint>,
    /// Moves from there, each with the values after it. The last leaves the opponent lost.
    pub line: Vec<(Played, Vec<BigUint>)>,
}

/// A game in rounds. One player forbids some moves. The other lowers one entry of a list, and is the next to forbid.
#[derive(Clone, Debug)]
pub struct Blocking {
    /// Where a round begins.
    pub phase: String,
    /// The rule that forbids.
    pub rule: String,
    /// Each value is an entry divided by this. Fewer than this of the sizes below an entry are ever forbidden.
    pub divisor: i64,
    /// The move of that rule after which every move changes a value.
    pub forbidding: String,
}

/// The argument for a heap from which a move may take at most `factor` times what the one before took.
///
/// Every move lowers the heap. The amounts that are allowed are always those from 1 up to some limit, and after a move that
/// takes `t` the limit is `factor * t` or the whole heap. A player who has no move loses, and nothing else ends the game.
#[derive(Clone, Debug)]
pub struct Parts {
    /// The positions that the premises hold for.
    pub scope: Scope,
    /// What the heap is called.
    pub heap: String,
    /// See above.
    pub factor: u32,
    /// The numbers that can be parts, from 1 up. They are at least ten, and reach the heap of any example.
    pub weights: Vec<BigUint>,
    /// The parts of the position that was asked about, from the largest, unless they are too many to show.
    pub here: Option<Vec<BigUint>>,
    /// Whether any amount but the whole heap may be taken there.
    pub is_opening: bool,
    /// Moves from there, each with what it takes and the parts after it. The last leaves the opponent lost.
    pub line: Vec<(Played, BigUint, Vec<BigUint>)>,
}
