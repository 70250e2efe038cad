//! What varies among the samples: the leaves from which formulas are built.

use winward_core::Player;
use winward_lang::{Position, Rules};
use winward_structure::symbolic::Family;

use super::feature::{Binding, Feature};
use crate::samples::Oracle;

/// Two or more numbers that are treated alike: a list in the state, or all the single numbers that moves change.
#[derive(Clone)]
pub(crate) struct Group {
    /// Their indices in [`Varying::numbers`].
    pub(crate) members: Vec<usize>,
    /// The name of the list, if they are one.
    pub(crate) name: Option<String>,
}

/// The parts of a position that vary in a family.
#[derive(Clone, Default)]
pub(crate) struct Varying {
    pub(crate) numbers: Vec<Feature>,
    /// The indices of the numbers that no move changes.
    pub(crate) params: Vec<usize>,
    /// The booleans, and whose turn it is.
    pub(crate) conditions: Vec<Feature>,
    pub(crate) groups: Vec<Group>,
    /// Whether the positions are finitely many, so that a number may be listed value by value.
    pub(crate) is_finite: bool,
    /// The names that the rules have taken.
    pub(crate) taken: Vec<String>,
}

impl Varying {
    pub(crate) fn new(oracle: &Oracle<'_>, family: &Family, positions: &[&Position]) -> Self {
        let rules = oracle.instance.rules();
        let is_finite = oracle.free(family).iter().all(|&coordinate| oracle.coordinates.bounds[coordinate].is_some());
        let mut varying = Self { is_finite, ..Self::within(rules) };
        let mut single_numbers = Vec::new();
        for (index, state) in rules.states.iter().enumerate().filter(|&(index, _)| family.free[index]) {
            let names = oracle.instance.start().state[index].leaf_names(&state.name);
            let leaves = leaves_of(index, names, positions);
            if state.ty.boolean {
                varying.conditions.extend(leaves);
                continue;
            }
            let added = varying.numbers.len()..varying.numbers.len() + leaves.len();
            varying.numbers.extend(leaves);
            match state.ty.depth {
                0 if !rules.assigns_to(index) => varying.params.extend(added),
                0 => single_numbers.extend(added),
                1 => varying.add_group(added.collect(), Some(state.name.clone())),
                _ => {}
            }
        }
        varying.add_group(single_numbers, None);
        if family.movers.len() > 1 {
            varying.add_turn(rules, positions);
        }
        varying
    }

    /// Nothing yet, for formulas about `rules`.
    pub(crate) fn within(rules: &Rules) -> Self {
        let globals = rules.globals.iter().map(|&global| rules.global(global).0.to_owned());
        let functions = rules.functions.iter().map(|function| function.name.clone());
        Self {
            taken: globals.chain(functions).chain(rules.players.iter().flatten().cloned()).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn add_turn(&mut self, rules: &Rules, positions: &[&Position]) {
        let first = rules.players.as_ref().map_or("first", |names| &names[0]);
        let values = positions.iter().map(|position| i64::from(position.mover == Player::First)).collect();
        self.conditions.push(Feature { text: format!("mover == {first}"), binding: Binding::Loose, values });
    }

    fn add_group(&mut self, members: Vec<usize>, name: Option<String>) {
        if members.len() > 1 {
            self.groups.push(Group { members, name });
        }
    }

    /// `name`, changed until the rules have not taken it.
    pub(crate) fn unused(&self, name: &str) -> String {
        let mut name = name.to_owned();
        while self.taken.contains(&name) {
            name.push('_');
        }
        name
    }

    pub(crate) fn members(&self, group: &Group) -> Vec<&Feature> {
        group.members.iter().map(|&index| &self.numbers[index]).collect()
    }

    /// A group as the arguments of `max` and the like: `piles`, or `a, b`.
    pub(crate) fn arguments(&self, group: &Group) -> String {
        let names = || self.members(group).iter().map(|member| member.text.as_str()).collect::<Vec<_>>().join(", ");
        group.name.clone().unwrap_or_else(names)
    }

    /// A group as a list: `piles`, or `[a, b]`.
    pub(crate) fn list(&self, group: &Group) -> String {
        group.name.clone().unwrap_or_else(|| format!("[{}]", self.arguments(group)))
    }

    /// The numbers that moves change.
    pub(crate) fn changing(&self) -> Vec<&Feature> {
        let numbers = self.numbers.iter().enumerate();
        numbers.filter(|(index, _)| !self.params.contains(index)).map(|(_, number)| number).collect()
    }

    /// The small linear forms in the params that are positive at every sample, and so can be moduli.
    pub(crate) fn moduli(&self) -> Vec<Feature> {
        self.moduli_of(&self.params)
    }

    /// The remainders of what is left up to a target that is a param, or of the target itself, by forms in the other params.
    pub(crate) fn phases_of_a_race(&self) -> Vec<Feature> {
        let mut phases = Vec::new();
        for &target in self.params.iter().take(3) {
            let others: Vec<usize> = self.params.iter().copied().filter(|&own| own != target).collect();
            let distances: Vec<Feature> = match self.changing()[..] {
                [] => vec![self.numbers[target].clone()],
                [only] => vec![self.numbers[target].minus(only)],
                _ => Vec::new(),
            };
            for modulus in self.moduli_of(&others) {
                phases.extend(distances.iter().map(|distance| distance.remainder(&modulus)));
            }
        }
        phases
    }

    fn moduli_of(&self, params: &[usize]) -> Vec<Feature> {
        let params: Vec<&Feature> = params.iter().take(3).map(|&index| &self.numbers[index]).collect();
        let radix = if params.len() == 1 { 5 } else { 3 };
        let sums = weightings(params.len(), radix).map(|weights| Feature::weighted_sum(&params, &weights));
        let forms = sums.flat_map(|sum| [0, 1, 2, -1].map(|offset| sum.shifted(offset)));
        forms.filter(|form| form.is_at_least(1)).collect()
    }

    /// The same at these samples only.
    pub(crate) fn at(&self, rows: &[usize]) -> Self {
        let each = |features: &[Feature]| features.iter().map(|feature| feature.at(rows)).collect();
        Self { numbers: each(&self.numbers), conditions: each(&self.conditions), ..self.clone() }
    }
}

/// All lists of `count` weights below `radix`, but for that of zeros.
pub(super) fn weightings(count: usize, radix: i64) -> impl Iterator<Item = Vec<i64>> {
    let weights = move |counter: i64| (0..count as u32).map(|place| counter / radix.pow(place) % radix).collect();
    (1..radix.pow(count as u32)).map(weights)
}

/// A feature for each number or boolean inside one state variable. They are called `names`.
fn leaves_of(state: usize, names: Vec<String>, positions: &[&Position]) -> Vec<Feature> {
    let rows: Vec<Vec<i64>> = positions.iter().map(|position| position.state[state].leaves()).collect();
    let column = |(leaf, text): (usize, String)| Feature::whole(text, rows.iter().map(|row| row[leaf]).collect());
    names.into_iter().enumerate().map(column).collect()
}
