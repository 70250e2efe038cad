//! Sorts a table's starts into groups that are positions of one game, and so can share a solve.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use winward_core::{Budget, Lease};
use winward_lang::tree::{Global, Type};
use winward_lang::{Instance, Interpreter, Setting};

use super::starts::Starts;
use crate::{Error, Limit, Position, Selection, Setup, Value};

/// Starts with the same params and the same shape.
pub(crate) struct Group {
    /// The game, in normal play unless its rules say otherwise.
    pub(crate) instance: Instance,
    /// Each start's place in the table, and the position after the setup's moves.
    pub(crate) members: Vec<(u64, Position)>,
    lease: Lease,
}

/// The valid starts that `selection`'s condition keeps.
pub(crate) fn groups(
    setup: &Setup,
    starts: &Starts,
    selection: &Selection,
    budget: &Budget,
) -> Result<Vec<Group>, Error> {
    let rules = &starts.rules.0;
    let condition =
        selection.condition.as_ref().map(|text| rules.formula("--where", text, Type::BOOLEAN)).transpose()?;
    let mut groups = Vec::<Group>::new();
    let mut by_params = FxHashMap::<Vec<Value>, Vec<usize>>::default();
    let is_param = |setting: &&Setting| matches!(rules.settable(&setting.name), Ok(Global::Constant(_)));
    // A table that cannot fit is refused at once, and not when memory has filled.
    let len = starts
        .len()
        .filter(|&len| len < 1 << 40 && (condition.is_some() || len / 8 < budget.memory_left() as u64))
        .ok_or(Limit::Memory)?;
    for ordinal in 0..len {
        budget.check()?;
        let settings = starts.settings(ordinal);
        let known = by_params
            .entry(settings.iter().filter(is_param).map(|setting| setting.value.clone()).collect())
            .or_default();
        let mut found = None;
        for &group in known.iter().rev() {
            found = groups[group].instance.start_for(&settings, budget)?.map(|start| (group, start));
            if found.is_some() {
                break;
            }
        }
        let (group, mut start) = match found {
            Some(found) => found,
            None => {
                let instance = Instance::unvalidated(Arc::clone(rules), &settings, false, budget)?;
                let start = instance.start().clone();
                known.push(groups.len());
                groups.push(Group { instance, members: Vec::new(), lease: budget.lease(1024)? });
                (groups.len() - 1, start)
            }
        };
        start.mover = setup.turn;
        let Group { instance, members, lease } = &mut groups[group];
        let interpreter = Interpreter::new(instance, budget);
        let is_kept = |condition| interpreter.evaluate(condition, &start).map(|holds| holds == Value::Bool(true));
        if !interpreter.is_valid(&start)? || !condition.as_ref().map_or(Ok(true), is_kept)? {
            continue;
        }
        let bytes = 400 + 24 * start.state.iter().map(Value::size).sum::<u64>() as usize;
        let mut position = Some(Position::new(vec![instance.with_start(start)], setup.turn, setup.misere));
        for spelt in &setup.after {
            position = position.map(|position| position.try_play(spelt, budget)).transpose()?.flatten();
        }
        if let Some(position) = position {
            lease.resize(lease.bytes() + bytes)?;
            members.push((ordinal, position));
        }
    }
    groups.retain(|group| !group.members.is_empty());
    Ok(groups)
}
