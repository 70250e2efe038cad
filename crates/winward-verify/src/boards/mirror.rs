//! Winning by mirroring.

use serde::{Deserialize, Serialize};
use winward_core::Budget;
use winward_structure::boards::{Placements, Turn};

use super::{answerer_wins, lacking, opened};
use crate::{Argument, Rejection, Subject, ensure};

/// Moves use up cells, being stuck is the only ending, and the winner answers each move with its image.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mirror {
    /// The winner's first move, if she moves first.
    pub opening: Option<String>,
    /// The symmetry.
    pub image: Turn,
}

impl Argument for Mirror {
    const KIND: &'static str = "mirror";

    fn statement(&self) -> String {
        format!(
            "{} answers each move with its image under {}.",
            answerer_wins(self.opening.as_ref()),
            self.image.words()
        )
    }

    fn check(&self, subject: &Subject, budget: &Budget) -> Result<(), Rejection> {
        let instance = opened(subject, self.opening.as_ref(), budget)?;
        ensure(!instance.is_misere(), "mirroring needs normal play")?;
        let placements = Placements::new(&instance, budget)
            .ok_or_else(|| lacking("the moves do not simply use up cells", budget))?;
        let flaws =
            placements.flaws(&placements.free_cells(instance.start()), self.image, instance.start().mover, budget);
        flaws
            .filter(|flaws| flaws.is_empty())
            .map(drop)
            .ok_or_else(|| lacking("the board is not symmetric, or some move leaves no image", budget))
    }
}
