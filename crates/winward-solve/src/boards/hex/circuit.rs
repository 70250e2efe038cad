//! Shannon's heuristic: a side's graph as a network of resistors between its borders. It only orders moves.
//!
//! One border is held at voltage 1 and the other at 0. Kirchhoff's law gives an equation for each empty cell, and a cell
//! through which much current flows matters to many paths. With `n` empty cells, solving takes up to `n^3` steps and a
//! matrix of `n^2`.

use super::board::Graphs;
use super::links::Links;
use super::set::Set;

/// The conductance between two adjacent cells, and between two that only a virtual connection joins.
const ADJACENT: f32 = 1.0;
const LINKED: f32 = 0.8;
/// The same between a cell and a border.
const ADJACENT_TO_BORDER: f32 = 2.0;
const LINKED_TO_BORDER: f32 = 1.0;
/// A leak from every cell keeps the system regular when one is cut off from both borders.
const LEAK: f32 = 1e-4;

/// A resistor between the cells of two ranks.
#[derive(Clone, Copy)]
struct Wire {
    from: usize,
    to: usize,
    conductance: f32,
}

/// Room for one linear system. One is kept for each thread and reused.
#[derive(Default)]
pub struct Circuit {
    /// The empty cells, and each cell's place among them, which is its row of the system.
    cells: Vec<usize>,
    rank: Vec<usize>,
    wires: Vec<Wire>,
    matrix: Vec<f32>,
    voltage: Vec<f32>,
}

impl Circuit {
    /// Adds to `current` the share of the current that passes each cell, and returns the resistance.
    pub fn measure<const N: usize>(
        &mut self,
        graphs: &Graphs<N>,
        links: &Links<N>,
        side: usize,
        current: &mut [f32],
    ) -> f32 {
        self.rank.resize(current.len(), 0);
        self.wire_up(graphs, links, side);
        self.eliminate(self.cells.len());

        let voltage = &self.voltage;
        let into_far_border = self.cells.iter().zip(voltage).map(|(&cell, v)| to_border(links, 1, cell) * v);
        let total = into_far_border.sum::<f32>().max(1e-6);
        let scale = total.recip();
        for (&cell, v) in self.cells.iter().zip(voltage) {
            current[cell] += (to_border(links, 0, cell) * (1.0 - v) + to_border(links, 1, cell) * v) * scale;
        }
        for &Wire { from, to, conductance } in &self.wires {
            let flow = (voltage[from] - voltage[to]).abs() * conductance * scale;
            current[self.cells[from]] += flow;
            current[self.cells[to]] += flow;
        }
        1.0 / total
    }

    /// Lists the wires, and writes the system's upper triangle to `matrix` and its right side to `voltage`.
    #[inline]
    fn wire_up<const N: usize>(&mut self, graphs: &Graphs<N>, links: &Links<N>, side: usize) {
        self.cells.clear();
        self.cells.extend(graphs.empty.iter());
        for (rank, &cell) in self.cells.iter().enumerate() {
            self.rank[cell] = rank;
        }
        let n = self.cells.len();
        self.matrix.clear();
        self.matrix.resize(n * n, 0.0);
        self.voltage.clear();
        self.wires.clear();
        let mut later = graphs.empty;
        for (i, &cell) in self.cells.iter().enumerate() {
            later -= Set::one(cell);
            let adjacent = graphs.closed[side][cell] & later;
            // Two cells are linked if one touches a chain that the other reaches. The first two chains are borders.
            let mut linked = adjacent;
            for (&liberties, &reach) in links.liberties.iter().zip(&links.reach).skip(2) {
                if liberties.has(cell) {
                    linked |= reach & later;
                } else if reach.has(cell) {
                    linked |= liberties & later;
                }
            }
            for other in linked.iter() {
                let j = self.rank[other];
                let conductance = if adjacent.has(other) { ADJACENT } else { LINKED };
                self.wires.push(Wire { from: i, to: j, conductance });
                self.matrix[i * n + j] -= conductance;
                self.matrix[i * n + i] += conductance;
                self.matrix[j * n + j] += conductance;
            }
            self.matrix[i * n + i] += to_border(links, 0, cell) + to_border(links, 1, cell) + LEAK;
            self.voltage.push(to_border(links, 0, cell));
        }
    }

    /// Solves the symmetric system whose upper triangle is in `matrix`, with `voltage` as its right side.
    fn eliminate(&mut self, n: usize) {
        for i in 0..n {
            let (above, below) = self.matrix.split_at_mut((i + 1) * n);
            let pivot = &above[i * n..];
            let inverse = 1.0 / pivot[i];
            for (j, row) in (i + 1..n).zip(below.chunks_exact_mut(n)).filter(|&(j, _)| pivot[j] != 0.0) {
                let factor = pivot[j] * inverse;
                for (entry, above) in row[j..].iter_mut().zip(&pivot[j..]) {
                    *entry -= factor * above;
                }
                self.voltage[j] -= factor * self.voltage[i];
            }
        }
        for i in (0..n).rev() {
            let row = &self.matrix[i * n..][..n];
            let known: f32 = row[i + 1..].iter().zip(&self.voltage[i + 1..]).map(|(entry, v)| entry * v).sum();
            self.voltage[i] = (self.voltage[i] - known) / row[i];
        }
    }
}

/// The conductance between a cell and a border.
#[inline]
fn to_border<const N: usize>(links: &Links<N>, border: usize, cell: usize) -> f32 {
    match (links.liberties[border].has(cell), links.reach[border].has(cell)) {
        (true, _) => ADJACENT_TO_BORDER,
        (_, true) => LINKED_TO_BORDER,
        _ => 0.0,
    }
}
