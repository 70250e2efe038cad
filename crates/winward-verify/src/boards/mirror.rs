//! Winning by mirroring.

use serde::{Deserialize, Serialize};
use winward_core::Budget;
use winward_structure::boards::{Board, Involution, Mirroring, Turn};

use super::{answerer_wins, opened};
use crate::{Argument, Game, Rejection, ensure, premise};

/// The pairs of cells that a statement names.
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

    fn pairs_in_words(&self, game: Option<&Game>) -> String {
        let states = game.iter().flat_map(|game| game.instance.rules().states.iter().zip(&game.instance.start().state));
        let names: Vec<String> = states.flat_map(|(state, value)| value.leaf_names(&state.name)).collect();
        let name = |cell: usize| names.get(cell).map_or(format!("cell {cell}"), |name| format!("`{name}`"));
        let named: Vec<String> =
            self.pairs.iter().take(MOST_NAMED).map(|&[a, b]| format!("{} with {}", name(a), name(b))).collect();
        let more = self.pairs.len() - named.len();
        let rest = if more > 0 { format!(", and {more} more pairs") } else { String::new() };
        format!("the exchange of {}{rest}", named.join(", "))
    }
}

impl Argument for Mirror {
    const KIND: &'static str = "mirror";

    fn statement(&self, game: Option<&Game>) -> String {
        let symmetry = self.image.map_or_else(|| self.pairs_in_words(game), |turn| turn.words().to_owned());
        let rows = self.width.map_or(String::new(), |width| format!(", read in rows of {width}"));
        let swaps = self.swaps.map_or(String::new(), |[a, b]| format!(", with {a} and {b} swapped"));
        format!(
            "{} answers each move with its image under {symmetry}{rows}{swaps}.",
            answerer_wins(self.opening.as_ref())
        )
    }

    fn quoted(&mut self) -> Vec<&mut String> {
        self.opening.iter_mut().collect()
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let involution = match (self.image, self.width, &self.pairs[..]) {
            (Some(turn), width, []) => Involution::Turn { turn, width },
            (None, None, [_, ..]) => Involution::Pairs(self.pairs.clone()),
            _ => return Err(Rejection::invalid("a mirror is either a turn of the board or a list of pairs")),
        };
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
