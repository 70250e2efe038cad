//! The smallest positions of a game with their moves, from which the steps of a proof are guessed.

use std::ops::ControlFlow;

use winward_core::{Budget, Lease, Outcome};
use winward_lang::{Instance, Interpreter, Position, Successor, Value};

use crate::miss::Found;

/// Along one number that is several rounds of any period that a reader could follow.
const POSITIONS_ON_A_LINE: usize = 400;
const POSITIONS: usize = 1200;
const MOST_MOVES: usize = 48;
const BYTES_FOR_A_MOVE: usize = 384;

pub(crate) struct Sample {
    pub(crate) position: Position,
    /// For the player to move, if the game is over.
    pub(crate) ending: Option<Outcome>,
    /// The first moves.
    pub(crate) moves: Vec<Successor>,
}

impl Sample {
    pub(crate) fn has_all_moves(&self) -> bool {
        self.moves.len() < MOST_MOVES
    }
}

pub(crate) struct Samples {
    pub(crate) all: Vec<Sample>,
    _lease: Lease,
}

impl Samples {
    pub(crate) fn new(game: &Instance, budget: &Budget) -> Found<Self> {
        let interpreter = Interpreter::new(game, budget);
        let count = if leaves(game).len() == 1 { POSITIONS_ON_A_LINE } else { POSITIONS };
        let mut lease = budget.lease(0)?;
        let mut all = Vec::new();
        for position in winward_prove::smallest_positions(game, count, budget)? {
            let ending = interpreter.ending(&position)?;
            let mut moves = Vec::new();
            if ending.is_none() {
                interpreter.each_move(&position, |next| {
                    moves.push(next);
                    if moves.len() < MOST_MOVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                })?;
            }
            lease.resize(lease.bytes() + (moves.len() + 1) * BYTES_FOR_A_MOVE)?;
            all.push(Sample { position, ending, moves });
        }
        Ok(Self { all, _lease: lease })
    }

    /// Each move, with the position that it is made at.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (&Position, &Successor)> {
        self.all.iter().flat_map(|sample| sample.moves.iter().map(|next| (&sample.position, next)))
    }
}

/// One number or boolean of the state.
#[derive(Clone, Debug)]
pub(crate) struct Leaf {
    /// As the rules write it.
    pub(crate) name: String,
    /// Its place among [`numbers`].
    pub(crate) place: usize,
    /// The index of its state variable.
    pub(crate) state: usize,
    pub(crate) is_boolean: bool,
    /// Whether some move assigns to that variable.
    pub(crate) changes: bool,
}

/// Those that are not pinned to one value.
pub(crate) fn leaves(game: &Instance) -> Vec<Leaf> {
    let rules = game.rules();
    let mut leaves = Vec::new();
    for (state, (declared, value)) in rules.states.iter().zip(&game.start().state).enumerate() {
        for name in value.leaf_names(&declared.name) {
            let (is_boolean, changes) = (declared.ty.boolean, rules.assigns_to(state));
            leaves.push(Leaf { name, place: leaves.len(), state, is_boolean, changes });
        }
    }
    leaves.retain(|leaf| !game.is_pinned(leaf.state));
    leaves
}

/// The numbers that moves change.
pub(crate) fn counters(game: &Instance) -> Vec<Leaf> {
    leaves(game).into_iter().filter(|leaf| leaf.changes && !leaf.is_boolean).collect()
}

/// Every number of the state, with 0 and 1 for booleans.
pub(crate) fn numbers(position: &Position) -> Vec<i64> {
    position.state.iter().flat_map(Value::leaves).collect()
}
