//! Merges the values that no move tells apart, such as the two players' marks where all that matters is whether a cell
//! is free.
//!
//! It starts from one class of values and splits it until no diagram has different branches for two values of a class,
//! counting results in one class as equal. The merged game then has the same moves at corresponding positions.

use std::sync::Arc;

use super::{CellGame, Code, Diagram, Diagrams, ILLEGAL, Node};

impl CellGame {
    /// The game with one code standing for each class of values.
    pub(crate) fn merged(&self) -> &Arc<Self> {
        self.merged.get_or_init(|| {
            let mut diagrams = self.diagrams.clone();
            let mut representatives = vec![0; self.values.len()];
            loop {
                let finer = self.refined(&mut diagrams, &representatives);
                if finer == representatives {
                    break;
                }
                representatives = finer;
            }
            let shapes =
                self.shapes.iter().filter_map(|shape| shape.trimmed(&mut diagrams, &representatives)).collect();
            Arc::new(Self {
                numbering: self.numbering.clone(),
                values: self.values.clone(),
                representatives,
                diagrams,
                shapes,
                merged: Default::default(),
                as_claims: Default::default(),
                _anchors: Arc::clone(&self._anchors),
            })
        })
    }

    /// Splits each class whose values some diagram tells apart. The least code of a class stands for it.
    fn refined(&self, diagrams: &mut Diagrams, representatives: &[Code]) -> Vec<Code> {
        let class_of = |code: Code| if code == ILLEGAL { code } else { representatives[usize::from(code)] };
        let mut tests: Vec<Vec<Diagram>> = Vec::new();
        for shape in &self.shapes {
            let cells: Vec<usize> = (0..shape.offsets.len()).collect();
            let mut all = vec![shape.behaviour.legal];
            for &result in shape.behaviour.results.iter().flatten() {
                all.push(diagrams.renamed(result, &cells, &self.representatives, &class_of));
            }
            for node in all.into_iter().flat_map(|diagram| diagrams.reachable(diagram, |_, _| true)) {
                if let Node::Test { branches, .. } = node {
                    tests.push(branches.clone());
                }
            }
        }
        let are_alike = |a: usize, b: usize| {
            representatives[a] == representatives[b] && tests.iter().all(|branches| branches[a] == branches[b])
        };
        (0..self.values.len())
            .map(|code| (0..code).find(|&earlier| are_alike(earlier, code)).unwrap_or(code) as Code)
            .collect()
    }
}
