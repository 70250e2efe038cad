//! The benchmark's baseline: Connect Four, solved in full by a program written for that game alone.
//!
//! It keeps bitboards in sorted layers, on one thread and without symmetry. Usage: `connect_four ROWS COLS`.

#[derive(Clone, Copy)]
struct Board {
    /// The bits of a column: its cells and one spare.
    stride: u32,
    cols: u32,
}

impl Board {
    /// A key holds, in each column, the stones of the player to move below a single marker bit.
    fn stones(self, key: u64) -> (u64, u64) {
        let filled = (0..self.cols).fold(0, |filled, col| {
            let column = key >> (col * self.stride) & ((1 << self.stride) - 1);
            filled | ((1 << column.ilog2()) - 1) << (col * self.stride)
        });
        (key & filled, filled)
    }

    fn has_four(self, stones: u64) -> bool {
        [1, self.stride - 1, self.stride, self.stride + 1].iter().any(|step| {
            let pairs = stones & stones >> step;
            pairs & pairs >> (2 * step) != 0
        })
    }

    fn bottom(self) -> u64 {
        (0..self.cols).map(|col| 1 << (col * self.stride)).sum()
    }

    /// Visits each child, or returns the score of a finished game.
    fn expand(self, key: u64, mut visit: impl FnMut(u64)) -> Option<i8> {
        let (own, filled) = self.stones(key);
        if self.has_four(own ^ filled) {
            return Some(-1);
        }
        let mut free = (filled + self.bottom()) & !(self.bottom() << (self.stride - 1));
        let ending = (free == 0).then_some(0);
        while free != 0 {
            visit((own ^ filled) + (filled | 1 << free.trailing_zeros()) + self.bottom());
            free &= free - 1;
        }
        ending
    }
}

fn main() {
    let size: Vec<u32> = std::env::args().skip(1).map(|word| word.parse().expect("ROWS COLS")).collect();
    let board = Board { stride: size[0] + 1, cols: size[1] };
    let mut layers = vec![vec![board.bottom()]];
    for depth in 0..(size[0] * size[1]) as usize {
        let mut next = Vec::new();
        for &key in &layers[depth] {
            board.expand(key, |child| next.push(child));
        }
        next.sort_unstable();
        next.dedup();
        next.shrink_to_fit();
        layers.push(next);
    }
    let mut below = Vec::new();
    let mut scores = Vec::<i8>::new();
    let mut counts = [0u64; 3];
    for layer in layers.into_iter().rev() {
        // A directory on the keys' top bits leaves only a short stretch to search.
        let shift = (board.stride * board.cols).saturating_sub(22);
        let mut starts = vec![0; (1 << 22) + 1];
        below.iter().for_each(|key: &u64| starts[(key >> shift) as usize + 1] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let score = |&key: &u64| {
            let mut best = -1;
            let ending = board.expand(key, |child| {
                let first = starts[(child >> shift) as usize];
                let end = starts[(child >> shift) as usize + 1];
                best = best.max(-scores[first + below[first..end].partition_point(|&other| other < child)]);
            });
            ending.unwrap_or(best)
        };
        scores = layer.iter().map(score).collect();
        scores.iter().for_each(|&score| counts[(score + 1) as usize] += 1);
        below = layer;
    }
    println!("win {} lose {} draw {}", counts[2], counts[0], counts[1]);
}
