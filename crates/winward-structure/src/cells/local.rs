//! A game on cells as a list of *local* moves, each of which tests and changes its cells one by one.
//!
//! What a move does to one cell may depend on another. Such a move is cut into cases, in each of which it no longer
//! does. The cases are disjoint and cover all positions at which the move is legal, so the options are the same.

use std::sync::Arc;

use winward_core::Budget;
use winward_core::local::{LocalGame, LocalMove, PartisanGame, Touch};
use winward_lang::{Error, Instance, Position};

use super::{CellGame, Code, Diagram, Diagrams, ILLEGAL, Node, Shape, allowance, cells_in};
use crate::facts;

/// A partisan game may have thousands of moves on a small board, as Amazons has. Reading them takes far less than a search.
const STEPS_FOR_A_MOVE: u64 = 1 << 10;

/// A game on cells, which only the player who is stuck loses.
pub struct LocalRules<G = LocalGame> {
    /// The moves.
    pub game: G,
    /// Whether all play is known to end.
    pub play_ends: bool,
    /// With its values merged.
    cells: Arc<CellGame>,
    /// The codes that stand for others, ascending. A place in this list is a code of `game`.
    codes: Vec<Code>,
}

impl LocalRules {
    /// The game from these starts, if it is of this family and impartial, all play ends, and it has at most `most_moves` local moves.
    pub fn new(
        instance: &Instance,
        starts: &[&Position],
        most_moves: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Error> {
        let read = LocalRules::read(instance, starts, (true, false), most_moves, budget)?;
        let read = read.filter(|rules| rules.play_ends);
        Ok(read.map(
            |LocalRules { game: PartisanGame { cells: count, moves: [moves, _], .. }, play_ends, cells, codes }| Self {
                game: LocalGame { cells: count, codes: codes.len(), moves },
                play_ends,
                cells,
                codes,
            },
        ))
    }
}

impl LocalRules<PartisanGame> {
    /// The same in the game's own kind of play, where the players' moves differ. Play need not end.
    pub fn partisan(
        instance: &Instance,
        starts: &[&Position],
        most_moves: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Error> {
        Self::read(instance, starts, (false, instance.is_misere()), most_moves, budget)
    }

    fn read(
        instance: &Instance,
        starts: &[&Position],
        (is_impartial, misere): (bool, bool),
        most_moves: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Error> {
        let form = facts::normal_form(instance, budget)?;
        if !form.ends_only_when_stuck() || !form.stuck_player_loses(misere) {
            return Ok(None);
        }
        let steps =
            allowance(cells_in(instance)).max(if is_impartial { 0 } else { STEPS_FOR_A_MOVE * most_moves as u64 });
        let Some(game) = CellGame::within(instance, starts, steps, budget)? else { return Ok(None) };
        let cells = Arc::clone(game.merged());
        if is_impartial != cells.shapes.iter().all(|shape| shape.players == [true; 2]) {
            return Ok(None);
        }
        let play_ends = cells.play_ends() || crate::play_surely_ends(instance, budget)?;
        let mut codes = cells.representatives.clone();
        codes.sort_unstable();
        codes.dedup();

        let mut diagrams = cells.diagrams.clone();
        let mut moves: [Vec<LocalMove>; 2] = Default::default();
        for shape in &cells.shapes {
            budget.check()?;
            let anchors: Vec<usize> = shape.anchors.iter().collect();
            let most = (most_moves - moves[0].len().max(moves[1].len())) / anchors.len().max(1);
            let Some(cases) = Cutter::cases(shape, &codes, &mut diagrams, most) else { return Ok(None) };
            for (anchor, case) in anchors.iter().flat_map(|anchor| cases.iter().map(move |case| (anchor, case))) {
                let placed = |touch: &Touch| Touch { cell: anchor + shape.offsets[touch.cell], ..touch.clone() };
                for (own, _) in moves.iter_mut().zip(shape.players).filter(|(_, may_move)| *may_move) {
                    own.push(case.iter().map(placed).collect());
                }
            }
        }
        for own in &mut moves {
            own.sort_unstable();
            own.dedup();
        }
        Ok(Some(Self {
            game: PartisanGame { cells: cells.numbering.len, codes: codes.len(), moves },
            play_ends,
            cells,
            codes,
        }))
    }
}

impl<G> LocalRules<G> {
    /// The code of each cell of a position that can be reached from the starts.
    pub fn codes(&self, position: &Position) -> Vec<Code> {
        self.cells.codes(position).into_iter().map(|code| place_of(code, &self.codes)).collect()
    }
}

fn place_of(code: Code, codes: &[Code]) -> Code {
    codes.partition_point(|&smaller| smaller < code) as Code
}

/// What is left of a move once its first cells have codes.
#[derive(Clone, PartialEq, Eq)]
struct Remainder {
    legal: Diagram,
    /// For each cell, its new code, unless that is settled.
    results: Vec<Option<Diagram>>,
}

/// Cuts one move into cases.
struct Cutter<'a> {
    codes: &'a [Code],
    diagrams: &'a mut Diagrams,
    most: usize,
    /// For each of the first cells, the codes that it may have in the present case. One whose result is not settled yet
    /// is said to stay.
    chosen: LocalMove,
    cases: Vec<LocalMove>,
}

impl Cutter<'_> {
    /// The cases, on the shape's own cells, unless there are more than `most`.
    fn cases(shape: &Shape, codes: &[Code], diagrams: &mut Diagrams, most: usize) -> Option<Vec<LocalMove>> {
        let mut cutter = Cutter { codes, diagrams, most, chosen: Vec::new(), cases: Vec::new() };
        cutter.cut(&Remainder { legal: shape.behaviour.legal, results: shape.behaviour.results.clone() })?;
        Some(cutter.cases)
    }

    /// Every branch that it takes ends in a case, and it nests once for each cell.
    fn cut(&mut self, remainder: &Remainder) -> Option<()> {
        let cell = self.chosen.len();
        if cell == remainder.results.len() {
            return self.finish(remainder);
        }
        // Codes that leave the same remainder need not be told apart.
        let mut branches: Vec<(Remainder, Vec<Option<Code>>)> = Vec::new();
        for (place, &code) in self.codes.iter().enumerate() {
            let mut restricted = |diagram| self.diagrams.restricted(diagram, cell, code);
            let legal = restricted(remainder.legal);
            let mut results: Vec<_> = remainder.results.iter().map(|result| result.map(&mut restricted)).collect();
            if *self.diagrams.node(legal) == Node::Leaf(0) {
                continue;
            }
            let settled = results[cell].and_then(|result| self.only_result(result));
            results[cell].take_if(|_| settled.is_some());
            let rest = Remainder { legal, results };
            let branch = branches.iter().position(|(known, _)| *known == rest).unwrap_or_else(|| {
                branches.push((rest, vec![None; self.codes.len()]));
                branches.len() - 1
            });
            branches[branch].1[place] = Some(settled.unwrap_or(place as Code));
        }
        for (rest, becomes) in branches {
            self.chosen.push(Touch { cell, becomes });
            self.cut(&rest)?;
            self.chosen.pop();
        }
        Some(())
    }

    /// The new code, if it is the same wherever the move is legal.
    fn only_result(&self, result: Diagram) -> Option<Code> {
        let mut results = self.diagrams.results(result, |_, _| true);
        results.retain(|&code| code != ILLEGAL);
        if let [only] = results[..] { Some(place_of(only, self.codes)) } else { None }
    }

    /// Adds the present case. All cells have codes, so each result that was open is a constant now.
    fn finish(&mut self, remainder: &Remainder) -> Option<()> {
        let mut case = self.chosen.clone();
        for (touch, result) in case.iter_mut().zip(&remainder.results) {
            if let Some(result) = *result {
                let new = self.only_result(result)?;
                touch.becomes.iter_mut().flatten().for_each(|code| *code = new);
            }
        }
        case.retain(|touch| touch.becomes.iter().zip(0..).any(|(&new, old)| new != Some(old)));
        self.cases.push(case);
        (self.cases.len() <= self.most).then_some(())
    }
}
