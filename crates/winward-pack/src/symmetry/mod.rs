//! Brings positions to a normal form under the declared symmetries.
//!
//! Each state list is treated on its own. Its normal form is the least of its images under the rotations and
//! reflections (the *turns*), each image sorted first if the entries may come in any order. The result is always an
//! image of the position, so positions that are not equivalent are never merged.
//!
//! A list within two words that is only turned goes through [`Tables`]. Any other is unpacked, and costs its length for each
//! turn, and the sorting.

mod tables;

use std::ops::Range;

use smallvec::SmallVec;
use winward_lang::tree::SymmetryKind;
use winward_lang::{Instance, Value};

use self::tables::Tables;
use crate::layout::{Field, Layout};
use crate::resizable::{Rearrangement, Resizable};

/// No more products of the declared turns are looked for, once there are as many as these.
const MOST_TURNS: usize = 16;

/// For each number of a list, the place that it is taken from.
type Permutation = Vec<usize>;

/// The symmetries of each state list that has any.
#[derive(Default)]
pub(crate) struct Symmetries {
    groups: Vec<Group>,
    resizable: Vec<Reorderable>,
}

/// The symmetry of a state list whose length changes. Each kind but `order` reverses it.
struct Reorderable {
    list: Resizable,
    declaration: usize,
    is_any_order: bool,
}

/// The symmetries of one state list.
struct Group {
    field: Field,
    /// Each declared rearrangement, with the index of its declaration.
    generators: Vec<(usize, Permutation)>,
    /// Every rotation and reflection but the identity.
    turns: Vec<Permutation>,
    /// With `order`: the sets of entries that have one shape and so may trade places, as the places of their numbers.
    classes: Vec<Vec<Range<usize>>>,
    tables: Option<Tables>,
}

impl Symmetries {
    /// About the most memory that making and checking them takes: some permutations of each list that has any.
    pub(crate) fn bytes(instance: &Instance, layout: &Layout) -> usize {
        const BYTES_FOR_A_NUMBER: usize = 160;
        let declared = instance.rules().symmetries.iter();
        declared.map(|symmetry| layout.fields[symmetry.state].count * BYTES_FOR_A_NUMBER).sum()
    }

    pub(crate) fn new(instance: &Instance, layout: &Layout) -> Self {
        let mut groups = Vec::new();
        let mut resizable = Vec::new();
        for (state, (field, value)) in layout.fields.iter().zip(&instance.start().state).enumerate() {
            let declared =
                instance.rules().symmetries.iter().enumerate().filter(|(_, symmetry)| symmetry.state == state);
            let kinds: Vec<_> = declared.map(|(index, symmetry)| (index, symmetry.kind)).collect();
            // Any order includes the reverse.
            let Some(&(declaration, kind)) = kinds.iter().max_by_key(|(_, kind)| *kind == SymmetryKind::Order) else {
                continue;
            };
            match &layout.resizable[state] {
                Some(list) => resizable.push(Reorderable {
                    list: list.clone(),
                    declaration,
                    is_any_order: kind == SymmetryKind::Order,
                }),
                None => groups.push(Group::new(field, value, &kinds)),
            }
        }
        Self { groups, resizable }
    }

    #[inline]
    pub(crate) fn canonical_each(&self, positions: &mut [u64], words: usize) {
        for Reorderable { list, is_any_order, .. } in &self.resizable {
            let how = if *is_any_order { Rearrangement::Sort } else { Rearrangement::LesserWayRound };
            for position in positions.chunks_exact_mut(words) {
                list.rearrange(position, how);
            }
        }
        for group in &self.groups {
            match &group.tables {
                Some(tables) => tables.canonical_each(&group.field, positions, words),
                None => positions.chunks_exact_mut(words).for_each(|position| group.canonical(position)),
            }
        }
    }

    /// Whether each of [`Self::images`] moves bits in a fixed way, and all their products keep the normal form. Turning and
    /// sorting together do not: a sorted image may have a lesser turn.
    pub(crate) fn permute_bits(&self) -> bool {
        let is_whole =
            |group: &Group| group.turns.is_empty() || group.classes.is_empty() && group.turns.len() + 1 < MOST_TURNS;
        self.resizable.is_empty() && self.groups.iter().all(is_whole)
    }

    /// The images of `position` under rearrangements that generate all others, each with its declaration's index.
    pub(crate) fn images(&self, position: &[u64]) -> impl Iterator<Item = (usize, Vec<u64>)> {
        let of_resizable = self.resizable.iter().flat_map(move |Reorderable { list, declaration, is_any_order }| {
            let generators: &[_] = if *is_any_order {
                &[Rearrangement::SwapFirstTwo, Rearrangement::Rotate]
            } else {
                &[Rearrangement::Reverse]
            };
            generators.iter().map(move |&how| {
                let mut image = position.to_vec();
                list.rearrange(&mut image, how);
                (*declaration, image)
            })
        });
        let of_groups = self.groups.iter().flat_map(move |group| {
            let numbers: Vec<u64> = group.field.read(position).collect();
            group.generators.iter().map(move |(declaration, permutation)| {
                let mut image = position.to_vec();
                group.field.write(&mut image, permutation.iter().map(|&from| numbers[from]));
                (*declaration, image)
            })
        });
        of_groups.chain(of_resizable)
    }
}

impl Group {
    fn new(field: &Field, value: &Value, kinds: &[(usize, SymmetryKind)]) -> Self {
        let entries: Vec<Value> = value.as_list().into_iter().flat_map(|list| list.iter()).collect();
        // The places of each entry's numbers among those of the field.
        let mut spans = Vec::new();
        for entry in &entries {
            let start = spans.last().map_or(0, |last: &Range<usize>| last.end);
            spans.push(start..start + entry.leaves().len());
        }
        let is_grid = entries.first().is_some_and(|entry| entry.as_list().is_some());
        let rows = if is_grid { spans.clone() } else { Vec::from([0..field.count; 1]) };
        let identity: Permutation = (0..field.count).collect();
        let mut generators = Vec::new();
        let mut turns = vec![identity.clone()];
        let mut classes = Vec::new();
        for &(declaration, kind) in kinds {
            let permutations = if kind == SymmetryKind::Order {
                classes = by_shape(&entries, &spans);
                classes.iter().flat_map(|class| reorderings(class, &identity)).collect()
            } else {
                let declared = turns_of(kind, &rows);
                turns.extend(declared.iter().cloned());
                declared
            };
            for moved in permutations {
                if moved != identity {
                    generators.push((declaration, moved));
                }
            }
        }
        let turns: Vec<_> = closure(turns).into_iter().filter(|turn| *turn != identity).collect();
        let tables = classes.is_empty().then(|| Tables::new(field, &turns)).flatten();
        Self { field: field.clone(), generators, turns, classes, tables }
    }

    /// Normalises without tables.
    fn canonical(&self, position: &mut [u64]) {
        let numbers: Numbers = self.field.read(position).collect();
        let mut best = numbers.clone();
        self.sort(&mut best);
        for turn in &self.turns {
            let mut image: Numbers = turn.iter().map(|&from| numbers[from]).collect();
            self.sort(&mut image);
            best = best.min(image);
        }
        self.field.write(position, best);
    }

    /// Sorts the entries of each class among its places.
    fn sort(&self, numbers: &mut Numbers) {
        for class in &self.classes {
            let is_flat_list = class.len() == numbers.len() && self.classes.len() == 1 && class[0].len() == 1;
            if is_flat_list {
                numbers.sort_unstable();
                continue;
            }
            let old = numbers.clone();
            let mut entries: SmallVec<[&[u64]; 16]> = class.iter().map(|span| &old[span.clone()]).collect();
            entries.sort_unstable();
            for (span, entry) in class.iter().zip(entries) {
                numbers[span.clone()].copy_from_slice(entry);
            }
        }
    }
}

type Numbers = SmallVec<[u64; 64]>;

/// The spans of the entries, grouped by the entries' shapes.
fn by_shape(entries: &[Value], spans: &[Range<usize>]) -> Vec<Vec<Range<usize>>> {
    let mut classes = std::collections::BTreeMap::<Value, Vec<_>>::new();
    for (entry, span) in entries.iter().zip(spans) {
        classes.entry(entry.refilled(&mut || 0)).or_default().push(span.clone());
    }
    classes.into_values().collect()
}

/// A swap of the first two entries and a rotation of all, which generate every order.
fn reorderings(class: &[Range<usize>], identity: &Permutation) -> [Permutation; 2] {
    [&class[..class.len().min(2)], class].map(|moved| {
        let mut permutation = identity.clone();
        for (to, from) in moved.iter().zip(moved.iter().cycle().skip(1)) {
            permutation[to.clone()].copy_from_slice(&identity[from.clone()]);
        }
        permutation
    })
}

/// Generators of the rotations and reflections of this kind that keep the shape of `rows`.
fn turns_of(kind: SymmetryKind, rows: &[Range<usize>]) -> Vec<Permutation> {
    let mirror = Some(rows.iter().flat_map(|row| row.clone().rev()).collect());
    let is_palindrome = rows.iter().zip(rows.iter().rev()).all(|(a, b)| a.len() == b.len());
    let half_turn = is_palindrome.then(|| rows.iter().flat_map(Clone::clone).rev().collect());
    let column = |c: usize| rows.iter().filter_map(move |row| row.clone().nth(c));
    let is_self_conjugate = rows.is_sorted_by(|a, b| a.len() >= b.len())
        && rows.first().is_some_and(|row| row.len() == rows.len())
        && rows.iter().enumerate().all(|(r, row)| column(r).count() == row.len());
    let transpose = is_self_conjugate.then(|| (0..rows.len()).flat_map(column).collect());
    let turns = match kind {
        SymmetryKind::Mirror => vec![mirror],
        SymmetryKind::HalfTurn => vec![half_turn],
        _ if rows.iter().all(|row| row.len() == rows[0].len()) => vec![mirror, half_turn, transpose],
        // Reversing rows of unequal lengths is no reflection of the whole.
        _ => vec![transpose],
    };
    turns.into_iter().flatten().collect()
}

/// All products of `turns`. On a rectangle there are at most eight. On a ragged board `mirror` and `flips` together
/// may generate very many; the first few still lead only to equivalent positions.
fn closure(turns: Vec<Permutation>) -> Vec<Permutation> {
    let mut all = turns[..1].to_vec();
    let mut next = 0;
    while next < all.len() && all.len() < MOST_TURNS {
        for turn in &turns {
            let product: Permutation = turn.iter().map(|&from| all[next][from]).collect();
            if !all.contains(&product) {
                all.push(product);
            }
        }
        next += 1;
    }
    all
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use winward_core::Budget;
    use winward_lang::Rules;

    use super::*;
    use crate::layout::Widths;

    /// Which image is the normal form is a part of the format of saved work.
    #[test]
    fn tables_choose_the_least_word_or_else_the_first_least_number() {
        let mut rng = fastrand::Rng::with_seed(0);
        for (rows, cols, most) in
            [(4, 4, 2), (3, 5, 2), (5, 5, 2), (4, 7, 2), (6, 7, 2), (8, 8, 2), (5, 5, 4), (9, 9, 1)]
        {
            for kind in ["mirror", "flips"] {
                let text =
                    format!("state b: 0..{most} = grid({rows}, {cols})\nmove m: b[0][0] = mover\nsymmetry {kind}(b)");
                let rules = Arc::new(Rules::parse("test", &text).unwrap());
                let instance = Instance::new(rules, &[], false, &Budget::unlimited()).unwrap();
                let layout = Layout::new(&instance, &Widths::new(&instance), None);
                let symmetries = Symmetries::new(&instance, &layout);
                let group = &symmetries.groups[0];
                assert!(group.tables.is_some());
                for rarity in 1..200 {
                    let mut found: Vec<u64> = (0..layout.words).map(|_| rng.u64(..)).collect();
                    let numbers: Vec<u64> =
                        (0..rows * cols).map(|_| rng.u64(..=most) * u64::from(rng.u8(..rarity) < 9)).collect();
                    group.field.write(&mut found, numbers.iter().copied());
                    let mut expected = found.clone();
                    group.canonical(&mut expected);
                    if group.field.words().len() == 1 {
                        let image = |turn: &Permutation| {
                            let mut image = found.clone();
                            group.field.write(&mut image, turn.iter().map(|&from| numbers[from]));
                            image
                        };
                        expected = group.turns.iter().map(image).fold(found.clone(), Vec::min);
                    }
                    symmetries.canonical_each(&mut found, layout.words);
                    assert_eq!(found, expected, "{text}");
                }
            }
        }
    }
}
