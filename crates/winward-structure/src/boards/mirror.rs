//! The premises of mirroring.

use winward_core::{Budget, Player};

use super::{Placement, Placements, Turn};

/// What keeps a mirror from working. Without any flaw, each move leaves its image legal, and the image restores the
/// symmetry, so the player who mirrors is never stuck.
#[derive(Debug, Default)]
pub struct Flaws {
    /// Free cells whose images are not free.
    pub cells: Vec<usize>,
    /// Legal moves that have no image, or that disable their own.
    pub moves: Vec<Placement>,
}

impl Flaws {
    /// More than this many cannot be mended by one move.
    const MOST: usize = 4096;

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty() && self.moves.is_empty()
    }
}

impl Placements {
    /// The flaws of answering each move of `leader` with its image; nothing if they are very many.
    pub fn flaws(&self, free: &[bool], turn: Turn, leader: Player, budget: &Budget) -> Option<Flaws> {
        let (image_of, mut flaws) = (turn.on(self.rows, self.cols)?, Flaws::default());
        flaws.cells.extend((0..free.len()).filter(|&cell| free[cell] && !free[image_of(cell)]).take(Flaws::MOST));
        let (mut image, mut scratch, mut seen) = (Placement::default(), Vec::new(), 0u32);
        self.each(&mut |placement| {
            seen = seen.wrapping_add(1);
            if seen.is_multiple_of(1 << 12) {
                budget.check().ok()?;
            }
            if !placement.players[leader as usize] || !placement.needs.iter().all(|&cell| free[cell]) {
                return Some(());
            }
            for (images, cells) in [(&mut image.needs, &placement.needs), (&mut image.fills, &placement.fills)] {
                images.clear();
                images.extend(cells.iter().map(|&cell| image_of(cell)));
                images.sort_unstable();
            }
            let is_disabled = image.needs.iter().any(|cell| placement.fills.binary_search(cell).is_ok());
            let mut is_a_move_for = |players| {
                image.players = players;
                self.contains(&image, &mut scratch)
            };
            if is_disabled
                || !(is_a_move_for([true; 2]) || is_a_move_for([leader == Player::Second, leader == Player::First]))
            {
                flaws.moves.push(placement.clone());
            }
            (flaws.cells.len() + flaws.moves.len() < Flaws::MOST).then_some(())
        })?;
        Some(flaws)
    }
}
