//! Solves the rules file that is named by the search that suits any game, and prints the outcome and the nodes that it took.
//! The benchmark runs this. It uses one thread, so that the count is the same on every run.

use std::sync::Arc;

use winward_core::{Budget, Game, Limit};
use winward_lang::{Instance, Rules};
use winward_pack::{Native, Packed, Packing};
use winward_solve::proof::{Cycles, PlainSearch};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name a rules file")?;
    let rules = Rules::parse(&path, &std::fs::read_to_string(&path)?).map_err(|report| report.to_string())?;
    let budget = Budget::unlimited().with_threads(1);
    let game = Instance::new(Arc::new(rules), &[], false, &budget)?;
    let packing = Packing { native: Native::Always(winward_jit::compile), ..Packing::default() };
    let (outcome, nodes) = Packed::run(&game, [], packing, &budget, |packed| {
        let mut start = packed.pack(game.start())?.ok_or(Limit::Horizon)?;
        packed.canonical(&mut start);
        let mut search = PlainSearch::new(packed, Cycles::Judge, &budget)?;
        Ok((search.solve(&start)?.0, search.nodes()))
    })?;
    println!("{outcome:?} {nodes}");
    Ok(())
}
