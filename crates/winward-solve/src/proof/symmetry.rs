//! Finds rearrangements of the cells that leave a game's moves and goals as they are, and applies them to sets of cells.
//!
//! A game is given as *relations*: lists of cells, each with a role. A rearrangement is built a cell at a time, among the cells
//! that look alike in pairs, and is kept only if it takes the relations to themselves. Any few of them will do: a key is the
//! least of a position's images, and whichever that is, it has the position's answer.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::bits::Bits;

/// Each costs some reads for every key. A square has seven.
const MOST_SYMMETRIES: usize = 15;
const MOST_STEPS: usize = 100_000;

/// Cells with their roles, ascending.
pub(super) type Relation = Vec<(usize, u64)>;

/// For each symmetry and each byte of a set, the image of each value of that byte.
pub(super) struct Symmetries<B>(Vec<Vec<[B; 256]>>);

impl<B: Bits> Symmetries<B> {
    pub(super) fn new(relations: impl IntoIterator<Item = Relation>) -> Self {
        let relations: BTreeSet<Relation> = relations.into_iter().map(sorted).collect();
        let cells = relations.iter().flatten().map(|(cell, _)| cell + 1).max().unwrap_or(0);
        let table = |images: &Vec<usize>, byte: usize| {
            let image = |bit: usize| images.get(8 * byte + bit).copied();
            std::array::from_fn(|value| B::of((0..8).filter(|bit| value >> bit & 1 == 1).filter_map(image)))
        };
        // Cells that are in no relation stay where they are.
        let whole = |mut images: Vec<usize>| {
            images.extend(cells..B::LEN);
            (0..B::LEN / 8).map(|byte| table(&images, byte)).collect()
        };
        Self(Search::new(&relations, cells).run().into_iter().map(whole).collect())
    }

    /// The least of `key` of each image of `sets`.
    #[inline(always)]
    pub(super) fn least<const N: usize, K: Ord>(&self, sets: [B; N], key: impl Fn([B; N]) -> K) -> K {
        let mut least = key(sets);
        for tables in &self.0 {
            let mut images = [B::zero(); N];
            for (byte, table) in tables[..B::LEN / 8].iter().enumerate() {
                for (image, set) in images.iter_mut().zip(sets) {
                    *image = *image | table[(set.word(byte / 8) >> (byte % 8 * 8)) as u8 as usize];
                }
            }
            least = least.min(key(images));
        }
        least
    }
}

fn sorted(mut relation: Relation) -> Relation {
    relation.sort_unstable();
    relation
}

struct Search<'a> {
    relations: &'a BTreeSet<Relation>,
    /// For each two cells, a digest of the roles that they have together. A symmetry keeps it.
    looks: Vec<Vec<u64>>,
    /// The cells in some relation, each next to an earlier one where it can be.
    order: Vec<usize>,
    images: Vec<usize>,
    found: Vec<Vec<usize>>,
    steps: usize,
}

impl<'a> Search<'a> {
    fn new(relations: &'a BTreeSet<Relation>, cells: usize) -> Self {
        let mut looks = vec![vec![0u64; cells]; cells];
        for relation in relations {
            for (&(a, own), &(b, other)) in relation.iter().flat_map(|a| relation.iter().map(move |b| (a, b))) {
                looks[a][b] = looks[a][b].wrapping_add(FxBuildHasher.hash_one((own, other, relation.len())) >> 8 | 1);
            }
        }
        let mut left: Vec<usize> = (0..cells).filter(|&cell| looks[cell][cell] != 0).collect();
        let mut order: Vec<usize> = Vec::new();
        while let Some(next) =
            (0..left.len()).rev().max_by_key(|&own| order.iter().filter(|&&cell| looks[cell][left[own]] != 0).count())
        {
            order.push(left.remove(next));
        }
        Self { relations, looks, order, images: (0..cells).collect(), found: Vec::new(), steps: 0 }
    }

    fn run(mut self) -> Vec<Vec<usize>> {
        self.extend(0);
        self.found
    }

    /// Tries every image for each cell of the order, from the one at `done` on.
    fn extend(&mut self, done: usize) {
        let Some(&cell) = self.order.get(done) else {
            let image =
                |relation: &Relation| sorted(relation.iter().map(|&(cell, role)| (self.images[cell], role)).collect());
            self.steps += self.relations.len();
            let moves_a_cell = self.images.iter().enumerate().any(|(cell, &image)| cell != image);
            if moves_a_cell && self.relations.iter().all(|relation| self.relations.contains(&image(relation))) {
                self.found.push(self.images.clone());
            }
            return;
        };
        for index in 0..self.order.len() {
            let image = self.order[index];
            self.steps += 1;
            if self.steps > MOST_STEPS || self.found.len() == MOST_SYMMETRIES {
                return;
            }
            let fits = |&other: &usize| {
                self.images[other] != image && self.looks[cell][other] == self.looks[image][self.images[other]]
            };
            if self.looks[cell][cell] == self.looks[image][image] && self.order[..done].iter().rev().all(fits) {
                self.images[cell] = image;
                self.extend(done + 1);
            }
        }
    }
}
