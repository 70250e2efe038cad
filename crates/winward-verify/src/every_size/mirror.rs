//! The mirror, for every size.
//!
//! The *answerer* keeps the board symmetric, and keeps the cells of her opening move as she left them. If she has a legal
//! answer that does so to each move from each such board, she is never stuck. Play ends, so her opponent is.
//!
//! An answer is a move that writes the image of a cell that the opponent wrote. How it was found does not matter to the
//! proof, which plays it and compares the cells.

use num_traits::Signed;
use winward_automata::Stop;
use winward_automata::logic::{Formula, Term, Var};
use winward_core::{Outcome, Player};
use winward_structure::boards::Turn;
use winward_structure::symbolic::open::{is_inside, same_place};
use winward_structure::symbolic::{Branch, Place, Sym};

use super::Shown;
use super::board::{Board, Play, refuse};

/// The boards that the answerer leaves.
struct Invariant {
    turn: Turn,
    swaps: Option<[i64; 2]>,
    /// Cells with their values.
    kept_cells: Vec<(Vec<Term>, Term)>,
    /// The variables of the opening.
    vars: Vec<Var>,
    /// Where the params and those give such a board to start from.
    is_reached: Formula,
}

impl Board<'_> {
    pub(super) fn mirror(
        &mut self,
        turn: Turn,
        swaps: Option<[i64; 2]>,
        opens: bool,
        wanted: Formula,
    ) -> Result<Shown, Stop> {
        let start = self.start.clone();
        let invariant = |vars: &[Var], is_reached| Invariant {
            turn,
            swaps,
            kept_cells: Vec::new(),
            vars: vars.to_vec(),
            is_reached,
        };
        let mut openings = Vec::new();
        let mut cases = Vec::new();
        if opens {
            for branch in self.ordinary_play(&start)?.expansion.branches {
                let is_symmetric = self.is_symmetric(&branch.after[0], turn, swaps, &branch.vars)?;
                let mut invariant = invariant(&branch.vars, self.compiler.logic.all([branch.legal, is_symmetric]));
                for at in self.written(&start, &branch)? {
                    let value = self.cell(&branch.after[0], &at)?;
                    invariant.kept_cells.push((at, value));
                }
                let wins = self.can_be_kept(&invariant, start.mover, wanted)?;
                cases.push(self.compiler.logic.exists(&branch.vars, wins));
                openings.push((branch, wins));
            }
        } else {
            let is_symmetric = self.is_symmetric(&start, turn, swaps, &[])?;
            cases.push(self.can_be_kept(&invariant(&[], is_symmetric), start.mover.other(), wanted)?);
        }
        let is_kept = self.compiler.logic.any(cases);
        let play_ends = if is_kept == Formula::FALSE { is_kept } else { self.play_ends()? };
        let outcome = if opens { Outcome::Win } else { Outcome::Lose };
        Ok(Shown { holds: self.compiler.logic.all([is_kept, play_ends]), outcome, openings })
    }

    /// The play at `place`, which must end only when the mover is stuck and loses.
    fn ordinary_play(&mut self, place: &Place) -> Result<Play, Stop> {
        let play = self.play_at(place)?;
        if play.expansion.live == Formula::TRUE && play.if_stuck == Outcome::Lose {
            Ok(play)
        } else {
            refuse("a mirror needs the only ending to be that the mover is stuck and loses")
        }
    }

    /// Where the cell at `at` has the value that its image asks for.
    fn matches_its_image(
        &mut self,
        place: &Place,
        at: &[Term],
        turn: Turn,
        swaps: Option<[i64; 2]>,
    ) -> Result<Formula, Stop> {
        let own = self.cell(place, at)?;
        let (own, image) = (self.swapped(&own, swaps), self.cell(place, &self.image(turn, at))?);
        Ok(self.compiler.logic.equal(own, image))
    }

    /// Where a board that follows from the start, the params and `vars` is symmetric.
    pub(super) fn is_symmetric(
        &mut self,
        place: &Place,
        turn: Turn,
        swaps: Option<[i64; 2]>,
        vars: &[Var],
    ) -> Result<Formula, Stop> {
        let (at, is_inside) = self.any_cell();
        let differs = !self.matches_its_image(place, &at, turn, swaps)?;
        let conditions = [self.keeps_shape(turn), self.never(&[is_inside, differs], vars)?];
        Ok(self.compiler.logic.all(conditions))
    }

    /// Where the invariant is reached, and `answerer` can restore it after any move.
    fn can_be_kept(&mut self, invariant: &Invariant, answerer: Player, wanted: Formula) -> Result<Formula, Stop> {
        let mut holds = invariant.is_reached;
        let before = self.general(answerer.other());
        let moves = self.ordinary_play(&before)?;
        let answering = self.general(answerer);
        let answers = self.ordinary_play(&answering)?.expansion.branches;
        for branch in &moves.expansion.branches {
            // Where no answer so far will do.
            let mut open = self.compiler.logic.all([holds, wanted]);
            let mut cases = Vec::new();
            let written = self.written(&before, branch)?;
            // The same kind of move is the likeliest answer, and its first cell is the image of the last.
            let (alike, others): (Vec<&Branch>, Vec<&Branch>) =
                answers.iter().partition(|answer| answer.rule == branch.rule);
            for (answer, at) in
                alike.into_iter().chain(others).flat_map(|answer| written.iter().rev().map(move |at| (answer, at)))
            {
                if self.compiler.example(open)?.is_none() {
                    break;
                }
                let Some(first) = self.written(&answering, answer)?.into_iter().next() else { continue };
                let choices = choices_that_write(answer, &first, &self.image(invariant.turn, at));
                cases.push(self.always_answers(invariant, &before, branch, answer.rule, &choices)?);
                open = self.compiler.logic.all([open, !cases[cases.len() - 1]]);
            }
            let is_never_legal = self.never(&[branch.legal], &[])?;
            let is_answered = self.compiler.logic.any(cases.into_iter().chain([is_never_legal]));
            holds = self.compiler.logic.all([holds, is_answered]);
        }
        let is_wanted = self.compiler.logic.all([holds, wanted]);
        Ok(if self.compiler.example(is_wanted)?.is_some() { holds } else { Formula::FALSE })
    }

    /// Where, after each move of `branch` from a board that has the invariant, the move with `choices` restores it.
    fn always_answers(
        &mut self,
        invariant: &Invariant,
        before: &Place,
        branch: &Branch,
        rule: usize,
        choices: &[Sym],
    ) -> Result<Formula, Stop> {
        let mut lowering = self.lowering(branch.after[0].clone());
        let paths = lowering.play(rule, choices)?;
        let fault = lowering.fault();
        let mut restoring = Vec::new();
        for path in paths {
            let mut conditions = vec![path.legal];
            for at in self.written(before, &path)? {
                conditions.push(self.matches_its_image(&path.after[0], &at, invariant.turn, invariant.swaps)?);
            }
            conditions.push(self.has_kept_cells(&path.after[0], invariant)?);
            restoring.push(self.compiler.logic.all(conditions));
        }
        let restores = self.compiler.logic.any(restoring);
        let fails = self.compiler.logic.any([fault, !restores]);
        let failure = [invariant.is_reached, self.has_kept_cells(before, invariant)?, branch.legal, fails];
        let failure = self.compiler.logic.all(failure);
        let was_symmetric = self.symmetric_where_read(failure, invariant)?;
        self.never(&[failure, was_symmetric], &invariant.vars)
    }

    fn has_kept_cells(&mut self, place: &Place, invariant: &Invariant) -> Result<Formula, Stop> {
        let mut conditions = Vec::new();
        for (at, value) in &invariant.kept_cells {
            let own = self.cell(place, at)?;
            conditions.push(self.compiler.logic.equal(own, value));
        }
        Ok(self.compiler.logic.all(conditions))
    }

    /// What the general board's symmetry says of the cells that `formula` reads.
    fn symmetric_where_read(&mut self, formula: Formula, invariant: &Invariant) -> Result<Formula, Stop> {
        let support = self.support(formula)?;
        let general = self.general(Player::First);
        let places: Vec<Vec<Term>> =
            self.open.cells_among(&support, &mut self.compiler.logic).into_iter().map(|cell| cell.0).collect();
        let mut conditions = Vec::new();
        for (index, at) in places.iter().enumerate() {
            let own = self.cell(&general, at)?;
            let (image, swapped) = (self.image(invariant.turn, at), self.swapped(&own, invariant.swaps));
            // A place off the board stands for no cell, so nothing is known of it.
            let is_inside = is_inside(at, &self.dims(), &mut self.compiler.logic);
            for other in &places[..=index] {
                let theirs = self.cell(&general, other)?;
                let logic = &mut self.compiler.logic;
                let cases = [!is_inside, !same_place(&image, other, logic), logic.equal(&swapped, theirs)];
                conditions.push(logic.any(cases));
            }
        }
        Ok(self.compiler.logic.all(conditions))
    }
}

/// The choices of `branch`, with each variable that can be set so that its cell `written` is `wanted`.
fn choices_that_write(branch: &Branch, written: &[Term], wanted: &[Term]) -> Vec<Sym> {
    let mut solutions: Vec<(Var, Term)> = Vec::new();
    let solved = |term: &Term, solutions: &[(Var, Term)]| {
        solutions.iter().fold(term.clone(), |term, (var, value)| (value - *var).times(&term.factor(*var)) + term)
    };
    for (index, wanted) in written.iter().zip(wanted) {
        let index = solved(index, &solutions);
        if let Some(&var) = branch.vars.iter().rfind(|&&var| index.factor(var).abs() == 1.into()) {
            solutions.push((var, (wanted - &index).times(&index.factor(var)) + var));
        }
    }
    let choice =
        |choice: &Sym| if let Sym::Num(term) = choice { Sym::Num(solved(term, &solutions)) } else { choice.clone() };
    branch.choices.iter().map(choice).collect()
}
