//! Checks rules and their hints, and whether all play ends.

mod parts;

use winward_answer::{Check, Cycle, Hint, Move, MovesWanted, Part, Position, Wanted};
use winward_core::{Halt, Limit, Player};
use winward_lang::Instance;
use winward_pack::{Evidence, Packed};
use winward_solve::general::{Finiteness, finiteness};

use crate::methods::points;
use crate::{Error, Options, patience, solve};

/// The words of positions that are made in looking for a cycle, which takes some seconds.
const THOROUGH: u64 = 40_000_000;
/// Where play is known to end, only errors in the rules are looked for, and most show in the first positions.
const BRIEF: u64 = 400_000;

/// Tries the hints, plays through each game for errors, and finds whether all play ends. A limit is no error.
pub fn check(position: &Position, options: &Options) -> Result<Check, Error> {
    let mut check = Check { surely_ends: true, ..Check::default() };
    match position.parts().iter().try_for_each(|part| check_part(part, &mut check, options)) {
        Err(Error::Limit(limit)) => Ok(Check { surely_ends: false, limit: Some(limit), ..check }),
        other => other.map(|()| check),
    }
}

fn check_part(part: &Part, check: &mut Check, options: &Options) -> Result<(), Error> {
    let game = part.plain().ok_or(Limit::Size)?;
    let budget = &options.budget;
    match Packed::run(game, [], options.packing, budget, |game| Ok(game.symmetry_evidence()))? {
        Some(Evidence::Proved) => check.proved.extend(Hint::symmetries(game.rules())),
        Some(Evidence::Sampled) => check.assumes.extend(Hint::symmetries(game.rules())),
        None => {}
    }
    match parts::check_parts(game, options)? {
        Some((hint, Evidence::Proved)) => check.proved.push(hint),
        Some((hint, Evidence::Sampled)) => check.assumes.push(hint),
        None => {}
    }

    // A game that splits is played only as a sum, which needs values, and those prove that play ends.
    if game.rules().has_split() {
        let alone = Position::new(vec![part.clone()], Player::First, false);
        let wanted = if alone.is_impartial() { Wanted::grundy(MovesWanted::Nothing) } else { Wanted::default() };
        match solve::answer(&alone, wanted, &options.aside()) {
            Err(error) if error.is_cycle() => check.surely_ends = false,
            answer => drop(answer?.known_worth()?),
        }
        return Ok(());
    }
    let surely_ends = winward_structure::play_surely_ends(game, budget)?;
    match explore(game, surely_ends, options)? {
        Finiteness::Cycle { .. } if game.rules().is_for_points() => points::refuse_a_cycle(game, THOROUGH, options)?,
        Finiteness::Cycle { lead, cycle } => {
            let line = Position::from(part.clone()).line(lead.iter().chain(&cycle).copied(), budget)?;
            let mut moves: Vec<Move> = line.into_iter().map(|(made, _)| made).collect();
            check.cycle = Some(Cycle { moves: moves.split_off(lead.len()), lead: moves });
            check.surely_ends = false;
        }
        Finiteness::Unknown => check.surely_ends &= surely_ends,
        _ => {}
    }
    Ok(())
}

fn explore(game: &Instance, surely_ends: bool, options: &Options) -> Result<Finiteness, Halt> {
    let budget = &options.budget;
    // A cycle is reported as the user would play it.
    Packed::run(game, [], options.without_symmetry().packing, budget, |packed| {
        let Some(start) = packed.pack(game.start())? else { return Ok(Finiteness::Unknown) };
        if !surely_ends {
            return finiteness(packed, &start, THOROUGH, budget);
        }
        match finiteness(packed, &start, BRIEF, &patience::for_a_detail(budget)) {
            Err(Halt::Limit(Limit::Time | Limit::Memory)) => Ok(Finiteness::Unknown),
            other => other,
        }
    })
}
