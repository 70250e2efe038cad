//! Brings positions to a normal form under the declared symmetries.
//!
//! Each state list is treated on its own. Its normal form is the least of its images under the rotations and
//! reflections (the *turns*), each image sorted first if the entries may come in any order. The result is always an
//! image of the position, so positions that are not equivalent are never merged.
//!
//! A list within one word takes a table look-up for each of its bytes, which gives all its images at once, from up to
//! 112 KiB of tables. Any other is unpacked, and costs its length for each turn, and the sorting.

use std::ops::Range;

use smallvec::SmallVec;
use winward_lang::tree::SymmetryKind;
use winward_lang::{Instance, Value};

use crate::layout::{Field, Layout};
use crate::resizable::{Rearrangement, Resizable};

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
    tables: Tables,
}

/// For a list in one word without `order`: for each byte of the word and each value of it, its bits in each image.
/// The symmetries of a rectangle form groups of 2, 4 or 8, and the identity needs no table.
enum Tables {
    None,
    One(Vec<[[u64; 1]; 256]>),
    Three(Vec<[[u64; 3]; 256]>),
    Seven(Vec<[[u64; 7]; 256]>),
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
                Tables::None => {
                    for position in positions.chunks_exact_mut(words) {
                        group.canonical(position);
                    }
                }
                Tables::One(tables) => group.look_up(tables, positions, words),
                Tables::Three(tables) => group.look_up(tables, positions, words),
                Tables::Seven(tables) => group.look_up(tables, positions, words),
            }
        }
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
        let tables = match turns.len() {
            _ if field.words().len() != 1 || !classes.is_empty() => Tables::None,
            1 => Tables::One(tables(field, &turns)),
            3 => Tables::Three(tables(field, &turns)),
            7 => Tables::Seven(tables(field, &turns)),
            _ => Tables::None,
        };
        Self { field: field.clone(), generators, turns, classes, tables }
    }

    /// Normalises by the tables. A turn only moves bits, so an image is the union of those of the bytes.
    #[inline]
    fn look_up<const N: usize>(&self, tables: &[[[u64; N]; 256]], positions: &mut [u64], words: usize) {
        let shift = self.field.shift;
        let mask = u64::MAX >> (64 - self.field.count as u32 * self.field.bits);
        for word in positions.iter_mut().skip(self.field.word).step_by(words) {
            let own = *word >> shift & mask;
            let mut images = [0; N];
            for (table, byte) in tables.iter().zip(own.to_le_bytes()) {
                for (image, bits) in images.iter_mut().zip(&table[usize::from(byte)]) {
                    *image |= bits;
                }
            }
            let least = images.into_iter().fold(own, u64::min);
            *word ^= (own ^ least) << shift;
        }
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
    while next < all.len() && all.len() < 16 {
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

/// For each bit of each image, enters it under every value of the byte that has the bit it comes from.
fn tables<const N: usize>(field: &Field, turns: &[Permutation]) -> Vec<[[u64; N]; 256]> {
    let bits = field.bits as usize;
    let mut tables = vec![[[0; N]; 256]; (field.count * bits).div_ceil(8)];
    for (image, turn) in turns.iter().enumerate() {
        for to in 0..field.count * bits {
            let from = turn[to / bits] * bits + to % bits;
            for byte in (0..256).filter(|byte| byte >> (from % 8) & 1 == 1) {
                tables[from / 8][byte][image] |= 1 << to;
            }
        }
    }
    tables
}
