//! Reads what varies off the samples: the raw material of features.

use std::ops::Range;

use winward_core::Player;
use winward_structure::symbolic::Family;

use crate::samples::{Oracle, Sample};

/// An expression, with its value at each sample. A condition has the values 0 and 1.
#[derive(Clone)]
pub(super) struct Feature {
    pub(super) text: String,
    pub(super) values: Vec<i64>,
}

/// Two or more numbers that are treated alike: a list in the state, or all the state's single numbers.
pub(super) struct Group {
    /// Their indices in [`Varying::numbers`].
    pub(super) members: Vec<usize>,
    /// The name of the list, if they are one.
    pub(super) name: Option<String>,
}

/// The parts of a position that vary in a family.
#[derive(Default)]
pub(super) struct Varying {
    pub(super) numbers: Vec<Feature>,
    /// The booleans, and whose turn it is.
    pub(super) conditions: Vec<Feature>,
    pub(super) groups: Vec<Group>,
}

impl Varying {
    pub(super) fn new(oracle: &Oracle<'_>, family: &Family, samples: &[Sample]) -> Self {
        let rules = oracle.instance.rules();
        let mut varying = Self::default();
        let mut single_numbers = Vec::new();
        for (index, state) in rules.states.iter().enumerate().filter(|&(index, _)| family.free[index]) {
            let names = oracle.instance.start().state[index].leaf_names(&state.name);
            let leaves = leaves_of(index, names, samples);
            if state.ty.boolean {
                varying.conditions.extend(leaves);
                continue;
            }
            let added = varying.add_numbers(leaves);
            match state.ty.depth {
                0 => single_numbers.extend(added),
                1 => varying.add_group(added.collect(), Some(state.name.clone())),
                _ => {}
            }
        }
        varying.add_group(single_numbers, None);
        if family.movers.len() > 1 {
            let first = rules.players.as_ref().map_or("first", |names| &names[0]);
            let values = samples.iter().map(|sample| i64::from(sample.position.mover == Player::First)).collect();
            varying.conditions.push(Feature { text: format!("mover == {first}"), values });
        }
        varying
    }

    /// Returns their indices.
    fn add_numbers(&mut self, numbers: Vec<Feature>) -> Range<usize> {
        let start = self.numbers.len();
        self.numbers.extend(numbers);
        start..self.numbers.len()
    }

    fn add_group(&mut self, members: Vec<usize>, name: Option<String>) {
        if members.len() > 1 {
            self.groups.push(Group { members, name });
        }
    }
}

/// A feature for each number or boolean inside one state variable. They are called `names`.
fn leaves_of(state: usize, names: Vec<String>, samples: &[Sample]) -> Vec<Feature> {
    let rows: Vec<Vec<i64>> = samples.iter().map(|sample| sample.position.state[state].leaves()).collect();
    let column = |(leaf, text): (usize, String)| Feature { text, values: rows.iter().map(|row| row[leaf]).collect() };
    names.into_iter().enumerate().map(column).collect()
}
