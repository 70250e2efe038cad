//! Winning by mirroring.
//!
//! The position is symmetric whenever the loser is to move, and each of his moves has an answer that makes it so again.
//! So the winner is never stuck, and since all play ends, he is. The check looks at moves, and searches no positions.

use serde::{Deserialize, Serialize};
use winward_core::Budget;
use winward_structure::boards::{Board, Involution, Mirroring, Turn};

use super::opened;
use crate::claim::{Cell, Symmetry};
use crate::{Argument, Claim, Game, Rejection, ensure, premise};

/// The pairs of cells that a claim names: enough to show the pattern. This number is a part of the format.
const MOST_NAMED: usize = 12;

/// Being stuck is the only ending, all play ends, and the winner answers each move with one that makes the position
/// symmetric again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mirror {
    /// The winner's first move, if she moves first.
    pub opening: Option<String>,
    /// The symmetry, if it is a turn of the board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    image: Option<Turn>,
    /// The length of the rows, where the board is a flat list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    width: Option<usize>,
    /// Otherwise, the cells that trade places. They are numbered through the state, grids row by row.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pairs: Vec<[usize; 2]>,
    /// Two values that trade places as well, such as the players' colours.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    swaps: Option<[i64; 2]>,
}

impl Mirror {
    /// The argument for mirroring by `involution`, with two values swapped if there are such.
    pub fn new(opening: Option<String>, involution: Involution, swaps: Option<[i64; 2]>) -> Self {
        match involution {
            Involution::Turn { turn, width } => Self { opening, image: Some(turn), width, pairs: Vec::new(), swaps },
            Involution::Pairs(pairs) => Self { opening, image: None, width: None, pairs, swaps },
        }
    }

    /// What takes each cell to its image, unless the argument is malformed.
    pub fn involution(&self) -> Option<Involution> {
        match (self.image, self.width, &self.pairs[..]) {
            (Some(turn), width, []) => Some(Involution::Turn { turn, width }),
            (None, None, [_, ..]) => Some(Involution::Pairs(self.pairs.clone())),
            _ => None,
        }
    }

    /// Two values that trade places as well.
    pub fn swaps(&self) -> Option<[i64; 2]> {
        self.swaps
    }

    fn symmetry(&self, game: &Game) -> Symmetry {
        if let Some(turn) = self.image {
            return Symmetry::Turn(turn);
        }
        let states = game.instance.rules().states.iter().zip(&game.instance.start().state);
        let names: Vec<String> = states.flat_map(|(state, value)| value.leaf_names(&state.name)).collect();
        let cell = |number: usize| Cell { number, name: names.get(number).cloned() };
        let pairs: Vec<_> = self.pairs.iter().take(MOST_NAMED).map(|pair| pair.map(cell)).collect();
        Symmetry::Exchange { more: self.pairs.len() - pairs.len(), pairs }
    }
}

impl Argument for Mirror {
    const KIND: &'static str = "mirror";

    fn claim(&self, game: &Game) -> Claim {
        Claim::Mirror {
            opening: self.opening.clone(),
            symmetry: self.symmetry(game),
            width: self.width,
            swaps: self.swaps,
        }
    }

    fn quoted(&mut self) -> Vec<&mut String> {
        self.opening.iter_mut().collect()
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let involution = premise(self.involution(), "a mirror is either a turn of the board or a list of pairs")?;
        let instance = opened(game, self.opening.as_ref(), budget)?;
        let reason = "this is no game on cells that always ends, and only by a player being stuck and losing";
        let board = premise(Board::new(&instance, budget)?, reason)?;
        let mirroring = Mirroring::new(&board, &involution, self.swaps, budget)?;
        let mut mirroring = premise(mirroring, "the symmetry does not fit the board")?;
        ensure(
            mirroring.wins(&board, budget)?,
            "the board is not symmetric, or some move has no answer that makes it so again",
        )
    }
}
