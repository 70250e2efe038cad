//! Checks rules and their hints, and whether all play ends.

use std::fmt;
use std::ops::ControlFlow;

use serde_json::json;
use winward_core::{Budget, Halt};
use winward_lang::{Instance, Interpreter};
use winward_pack::{Evidence, Packed, Packing};
use winward_solve::general::{Finiteness, finiteness};

use crate::solve::{limit_word, search};
use crate::{Error, Limit, Options, Setup};

/// The words of positions that are made in looking for a cycle, and for errors where play is known to end.
const THOROUGH: u64 = 40_000_000;
const BRIEF: u64 = 400_000;

/// Play that repeats a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cycle {
    /// The moves from the start to the position that repeats.
    pub lead: Vec<String>,
    /// The moves that lead back to it.
    pub moves: Vec<String>,
}

/// What checking found. Bad rules and false hints are errors instead.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// Whether the players have the same moves and goals.
    pub impartial: bool,
    /// Whether all play from the start ends, if that is known.
    pub finite: Option<bool>,
    /// Play that does not end.
    pub cycle: Option<Cycle>,
    /// The hints that hold at every reachable position.
    pub proved: Vec<String>,
    /// The hints that held on every sample.
    pub assumes: Vec<String>,
    /// What cut the check short, if anything did.
    pub limit: Option<Limit>,
}

impl Setup {
    /// Tries the hints, plays through the game for errors, and finds whether all play ends.
    pub fn check(&self, options: &Options) -> Result<Check, Error> {
        let impartial = self.parts.iter().all(|part| part.rules.is_impartial());
        let mut check =
            Check { impartial, finite: Some(true), cycle: None, proved: Vec::new(), assumes: Vec::new(), limit: None };
        match self
            .position(options)
            .and_then(|position| position.parts.iter().try_for_each(|part| check.add(part, options)))
        {
            Err(Error::Limit(limit)) => {
                Ok(Check { limit: Some(limit), finite: check.finite.filter(|&finite| !finite), ..check })
            }
            other => other.map(|()| check),
        }
    }
}

impl Check {
    fn add(&mut self, instance: &Instance, options: &Options) -> Result<(), Error> {
        let budget = &options.budget;
        match Packed::run(instance, [], options.packing, budget, |game| Ok(game.symmetry_evidence()))? {
            Some(Evidence::Proved) => self.proved.extend(search::symmetries(instance)),
            Some(Evidence::Sampled) => self.assumes.extend(search::symmetries(instance)),
            None => {}
        }
        if let Some((hint, is_proved)) = crate::impartial::hint::check_parts(instance, options)? {
            if is_proved { &mut self.proved } else { &mut self.assumes }.push(hint);
        }
        // A game that splits is played only as a sum, which needs Grundy values, and those prove that play ends.
        let splits = instance.rules().has_split();
        if splits {
            crate::impartial::answers(
                &[&crate::Position::new(vec![instance.clone()], crate::Player::First, false)],
                &crate::Ask::new(),
                false,
                options,
                drop,
            )?;
        }
        let surely_ends = splits || winward_structure::play_surely_ends(instance, budget)?;
        let explore = |game: &Packed| match game.pack(instance.start())?.filter(|_| !splits) {
            Some(start) if surely_ends => {
                match finiteness(game, &start, BRIEF, &budget.clone().with_time(std::time::Duration::from_secs(1))) {
                    Err(Halt::Limit(Limit::Time | Limit::Memory)) => Ok(Finiteness::Unknown),
                    other => other,
                }
            }
            Some(start) => finiteness(game, &start, THOROUGH, budget),
            None => Ok(Finiteness::Unknown),
        };
        match Packed::run(instance, [], Packing { symmetry: false, ..options.packing }, budget, explore)? {
            Finiteness::Cycle { lead, cycle } => {
                let mut moves = spellings(instance, lead.iter().chain(&cycle), budget)?;
                let lead = moves.drain(..lead.len()).collect();
                (self.finite, self.cycle) = (Some(false), Some(Cycle { lead, moves }));
            }
            Finiteness::Unknown if !surely_ends => self.finite = self.finite.filter(|&finite| !finite),
            _ => {}
        }
        Ok(())
    }

    /// The fields that `winward check --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        json!({
            "impartial": self.impartial,
            "finite": self.finite,
            "lead": self.cycle.as_ref().map(|cycle| &cycle.lead),
            "cycle": self.cycle.as_ref().map(|cycle| &cycle.moves),
            "proved": self.proved,
            "assumes": self.assumes,
            "limit": self.limit.map(limit_word),
        })
    }
}

/// Spells a line of play in which each move is given by its place among the legal ones.
fn spellings<'a>(
    instance: &Instance,
    places: impl Iterator<Item = &'a usize>,
    budget: &Budget,
) -> Result<Vec<String>, Error> {
    let interpreter = Interpreter::new(instance, budget);
    let mut position = instance.start().clone();
    let mut spelt = Vec::new();
    for &place in places {
        let mut places = 0..place;
        interpreter.each_move(&position.clone(), |next| {
            if places.next().is_some() {
                return ControlFlow::Continue(());
            }
            spelt.push(instance.rules().spell(&next.chosen));
            position = next.position;
            ControlFlow::Break(())
        })?;
    }
    Ok(spelt)
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.impartial {
            "impartial: both players have the same moves and goals"
        } else {
            "not impartial: it matters whose turn it is"
        };
        writeln!(f, "No error was found in the rules.\nThe game is {kind}.")?;
        match (&self.cycle, self.finite) {
            (Some(Cycle { lead, moves }), _) => {
                let from =
                    if lead.is_empty() { "From the start".to_owned() } else { format!("After {}", abridged(lead)) };
                write!(f, "Play need not end. {from}, this can repeat for ever: {}", abridged(moves))
            }
            (_, Some(true)) => f.write_str("All play ends."),
            _ => f.write_str("Whether all play ends is unknown."),
        }?;
        self.proved.iter().try_for_each(|hint| write!(f, "\n`{hint}` holds at every reachable position."))?;
        self.assumes.iter().try_for_each(|hint| write!(f, "\n`{hint}` held on every sample."))
    }
}

pub(crate) fn abridged(moves: &[String]) -> String {
    match moves.split_at_checked(24) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(" "), rest.len()),
        _ => moves.join(" "),
    }
}
