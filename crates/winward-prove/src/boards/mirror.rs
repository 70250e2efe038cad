//! Finds a mirror, and the opening move that it may need.

use winward_core::Budget;
use winward_lang::Instance;
use winward_structure::boards::{Placement, Placements, Turn};
use winward_verify::boards::Mirror;

/// A mirror by which one player wins, if moves use up cells and some rotation or reflection serves.
pub fn mirror(instance: &Instance, budget: &Budget) -> Option<Mirror> {
    let placements = (!instance.is_misere()).then(|| Placements::new(instance, budget))??;
    let (free, mover) = (placements.free_cells(instance.start()), instance.start().mover);
    Turn::ALL[1..].iter().find_map(|&image| {
        let flaws = placements.flaws(&free, image, mover, budget);
        if flaws.as_ref().is_some_and(|flaws| flaws.is_empty()) {
            return Some(Mirror { opening: None, image });
        }
        let flaws = if instance.rules().is_impartial() {
            flaws
        } else {
            placements.flaws(&free, image, mover.other(), budget)
        }?;
        let (mut found, image_of) = (None, image.on(placements.rows, placements.cols)?);
        placements.each(&mut |opening: &Placement| {
            let fills = |cell: &usize| opening.fills.contains(cell);
            let mends = flaws.moves.iter().all(|flawed| flawed.needs.iter().any(fills))
                && flaws.cells.iter().all(fills)
                && opening.fills.iter().all(|&cell| !free[cell] || !free[image_of(cell)] || fills(&image_of(cell)));
            found = (mends && opening.players[mover as usize] && opening.needs.iter().all(|&cell| free[cell]))
                .then(|| opening.clone());
            found.is_none().then_some(())
        });
        // It leaves the free cells symmetric and disables each flawed move, and filling cells makes no new flaw.
        let opening = Placements::name(instance, &found?, budget)?;
        Some(Mirror { opening: Some(instance.rules().spell(&opening)), image })
    })
}
