//! Chooses the chunks by trying them on the positions of a tier.
//!
//! Larger pages mean fewer names to sort, and emptier ones more bits for each position. Chunks are added one at a time,
//! each the one that lowers the cost of the two the most. So the choice follows from which positions can be reached, however the
//! rules say it.

use winward_core::keys::{Strip, Variable};
use winward_core::{Budget, Game, Limit};

use super::Height;
use super::paging::{Chunk, LARGEST_PAGE, Likeness, MOST_CHUNKS, Paging, WIDEST_CHUNK};
use crate::set::Names;

/// A page costs about as much time and memory as this many of its offsets.
const OFFSETS_FOR_A_PAGE: usize = 32;
/// A chunk has no more contents than these, so that its table stays in the cache.
const MOST_CONTENTS: u64 = 1 << 13;
/// Chunks are tried in no more stretches than these.
const MOST_STRETCHES: usize = 6;

/// Numbers of one variable that are in no chunk yet.
#[derive(Clone, Copy)]
struct Stretch {
    strip: Strip,
    row: Option<u32>,
    most: u64,
    /// The commonest value at the start.
    blank: u64,
}

/// The sample's pages under the chunks so far.
struct Pages {
    names: Vec<u64>,
    sizes: Vec<usize>,
}

impl Pages {
    fn cost(&self) -> usize {
        self.sizes.iter().map(|size| OFFSETS_FOR_A_PAGE + size).fold(0, usize::saturating_add)
    }

    fn joined_by(&self, chunk: &Chunk, table: &mut Names, words: usize) -> Self {
        let mut names = self.names.clone();
        chunk.split(&mut names, words, &mut vec![0; self.sizes.len()]);
        let mut numbers = Vec::new();
        table.clear();
        table.number_each(&names, &mut numbers);
        let mut sizes = vec![0; table.len()];
        for ((name, size), number) in names.chunks_exact(words).zip(&self.sizes).zip(numbers) {
            sizes[number as usize] = size * chunk.class_size(name);
        }
        Self { names: table.all().to_vec(), sizes }
    }
}

impl Stretch {
    fn all(variable: &Variable, start: &[u64]) -> Vec<Self> {
        let Some(most) = variable.most.filter(|&most| most < MOST_CONTENTS.isqrt()) else { return Vec::new() };
        let numbers = variable.strips.iter().flat_map(|strip| strip.numbers(strip.read(start)));
        let blank = (0..=most).rev().max_by_key(|&value| numbers.clone().filter(|&own| own == value).count());
        let stretch = |&strip| Self { strip, row: variable.row, most, blank: blank.unwrap_or(0) };
        variable.strips.iter().map(stretch).collect()
    }

    /// Chunks of a few widths, at either end and in the middle. Whole rows stay whole under a mirror.
    fn chunks(self, height: &Height) -> impl Iterator<Item = Chunk> {
        let Self { strip, row, most, blank } = self;
        let widest = (WIDEST_CHUNK / strip.bits).min(MOST_CONTENTS.ilog(most.max(1) + 1)).min(strip.count);
        let rows = row.map_or(0, |row| widest - widest % row.max(1));
        let widths = [widest, widest * 3 / 4, widest / 2, rows].into_iter().filter(|&width| width > 1);
        let firsts = |width| [0, (strip.count - width) / 2, strip.count - width].map(|first| (first, width));
        let mut windows: Vec<(u32, u32)> = widths.flat_map(firsts).collect();
        windows.sort_unstable();
        windows.dedup();
        let likenesses = match most {
            ..=1 => vec![Likeness::Counts],
            2..=4 => vec![Likeness::Counts, Likeness::Shape(blank), Likeness::Sum],
            _ => vec![Likeness::Counts, Likeness::Sum],
        };
        let kinds: Vec<_> = windows.iter().flat_map(|window| likenesses.iter().map(|&like| (*window, like))).collect();
        kinds.into_iter().map(move |((first, width), like)| Chunk::new(strip.part(first, width), most, like, height))
    }

    /// What is left on either side of `taken`, which lies inside.
    fn around(self, taken: Strip) -> [Self; 2] {
        let before = (taken.shift - self.strip.shift) / taken.bits;
        let after = before + taken.count;
        [(0, before), (after, self.strip.count - after)]
            .map(|(first, count)| Self { strip: self.strip.part(first, count), ..self })
    }
}

/// The paging that suits `sample`, which is the positions of one tier or a run of them; and how many of those share a page.
pub(crate) fn choose_paging(
    game: &dyn Game,
    start: &[u64],
    height: &Height,
    sample: &[u64],
    budget: &Budget,
) -> Result<(Paging, usize), Limit> {
    let words = game.words();
    let varies = |stretch: &Stretch| {
        let mut contents = sample.chunks_exact(words).map(|key| stretch.strip.read(key));
        stretch.strip.count > 1 && contents.next().is_some_and(|first| contents.any(|own| own != first))
    };
    // Of a game's own height it is not known what a rearrangement does to it.
    let variables = if height.is_own { Vec::new() } else { game.variables() };
    let mut free: Vec<Stretch> = variables.iter().flat_map(|variable| Stretch::all(variable, start)).collect();
    let mut pages = Pages { names: sample.to_vec(), sizes: vec![1; sample.len() / words] };
    let mut table = Names::new(words);
    let mut paging = Paging::default();
    while paging.chunks.len() < MOST_CHUNKS {
        free = free.into_iter().filter(varies).take(MOST_STRETCHES).collect();
        // A chunk takes time at every move, so it must save something.
        let mut least = pages.cost() / 32 * 31;
        let mut best = None;
        for (at, stretch) in free.iter().enumerate() {
            // A page is spelt out whole, so long keys get small ones.
            let room = LARGEST_PAGE / words.div_ceil(4) / paging.largest_page();
            for chunk in stretch.chunks(height).filter(|chunk| chunk.largest_class <= room) {
                budget.check()?;
                let joined = pages.joined_by(&chunk, &mut table, words);
                if joined.cost() < least {
                    least = joined.cost();
                    best = Some((at, chunk, joined));
                }
            }
        }
        let Some((at, chunk, joined)) = best else { break };
        free.splice(at..=at, free[at].around(chunk.strip));
        paging.chunks.push(chunk);
        pages = joined;
    }
    Ok((paging, sample.len() / pages.names.len().max(1)))
}
