//! Shannon's heuristic: a side's graph as a network of resistors between its borders. It only orders moves.

use super::board::Graphs;
use super::links::Links;

/// Room for one linear system. One is kept for each thread and reused.
#[derive(Default)]
pub struct Circuit {
    cells: Vec<usize>,
    rank: Vec<usize>,
    wires: Vec<(usize, usize, f32)>,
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
        self.cells.clear();
        self.cells.extend(graphs.empty.iter());
        self.rank.resize(current.len(), 0);
        for (rank, &cell) in self.cells.iter().enumerate() {
            self.rank[cell] = rank;
        }
        let n = self.cells.len();
        self.matrix.clear();
        self.matrix.resize(n * n, 0.0);
        self.voltage.clear();
        self.wires.clear();
        let virtual_wire = 0.8;
        let to_border = |border: usize, cell| match (links.liberties[border].has(cell), links.reach[border].has(cell)) {
            (true, _) => 2.0,
            (_, true) => 1.0,
            _ => 0.0,
        };
        let mut later = graphs.empty;
        for (i, &cell) in self.cells.iter().enumerate() {
            later -= super::set::Set::one(cell);
            let adjacent = graphs.closed[side][cell] & later;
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
                let wire = if adjacent.has(other) { 1.0 } else { virtual_wire };
                self.wires.push((i, j, wire));
                self.matrix[i * n + j] -= wire;
                self.matrix[i * n + i] += wire;
                self.matrix[j * n + j] += wire;
            }
            // The leak keeps the system regular when a cell is cut off from both borders.
            self.matrix[i * n + i] += to_border(0, cell) + to_border(1, cell) + 1e-4;
            self.voltage.push(to_border(0, cell));
        }
        self.eliminate(n);
        let voltage = &self.voltage;
        let total = self.cells.iter().zip(voltage).map(|(&cell, v)| to_border(1, cell) * v).sum::<f32>().max(1e-6);
        let scale = total.recip();
        for (&cell, v) in self.cells.iter().zip(voltage) {
            current[cell] += (to_border(0, cell) * (1.0 - v) + to_border(1, cell) * v) * scale;
        }
        for &(i, j, wire) in &self.wires {
            let flow = (voltage[i] - voltage[j]).abs() * wire * scale;
            current[self.cells[i]] += flow;
            current[self.cells[j]] += flow;
        }
        1.0 / total
    }

    /// Solves the symmetric system whose upper triangle is in `matrix`, with `voltage` as its right side.
    fn eliminate(&mut self, n: usize) {
        for i in 0..n {
            let (above, below) = self.matrix.split_at_mut((i + 1) * n);
            let pivot = &above[i * n..];
            let inverse = 1.0 / pivot[i];
            for (j, row) in (i + 1..n).zip(below.chunks_exact_mut(n)).filter(|&(j, _)| pivot[j] != 0.0) {
                let factor = pivot[j] * inverse;
                row[j..].iter_mut().zip(&pivot[j..]).for_each(|(entry, above)| *entry -= factor * above);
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
