//! A game on one board whose size follows from params, as formulas.

use std::collections::BTreeSet;
use std::sync::Arc;

use winward_automata::logic::{Compiler, Formula, Logic, Precision, Term, Var};
use winward_automata::{Numeration, Space, Stop};
use winward_core::{Budget, Outcome, Player};
use winward_structure::boards::Turn;
use winward_structure::symbolic::open::{Array, Open, is_inside};
use winward_structure::symbolic::{Branch, Expansion, Lowering, Place, Sym, Wide};

use crate::Universe;
use crate::theorem::STEPS;

/// The starts of a game whose state is one list or grid, and numbers that never change.
pub struct Board<'a> {
    pub(super) universe: &'a Universe,
    /// The formulas, and their automata so far.
    pub compiler: Compiler,
    /// A variable for each free param.
    pub params: Vec<Var>,
    /// Where the start is valid.
    pub valid: Formula,
    /// Where making it is an error.
    fault: Formula,
    pub(super) start: Place,
    /// The index of the state variable that is the board.
    pub(super) state: usize,
    pub(super) open: Open,
    /// Where all play ends, once that was asked.
    play_ends: Option<Formula>,
    pub(super) budget: Budget,
}

/// What can happen at a position, but for being stuck.
pub(super) struct Play {
    pub(super) expansion: Expansion,
    pub(super) if_stuck: Outcome,
    pub(super) fault: Formula,
}

pub(super) fn refuse<T>(reason: &str) -> Result<T, Stop> {
    Err(Stop::Inexpressible(reason.into()))
}

impl<'a> Board<'a> {
    /// Lowers the start.
    pub fn new(universe: &'a Universe, budget: &Budget) -> Result<Self, Stop> {
        let Universe { instance, family } = universe;
        let rules = instance.rules();
        let changing: Vec<usize> = (0..rules.states.len()).filter(|&state| rules.assigns_to(state)).collect();
        let is_a_board =
            |state: usize| (1..=2).contains(&rules.states[state].ty.depth) && !family.free[state] && !family.set[state];
        let is_a_param = |state: usize| {
            rules.states[state].ty == winward_lang::tree::Type::NUMBER && instance.domains()[state].least() == Some(0)
        };
        let state = match changing[..] {
            [state] if is_a_board(state) && (0..rules.states.len()).all(|own| !family.free[own] || is_a_param(own)) => {
                state
            }
            _ => {
                return refuse(
                    "for every size, moves must change one list or grid and nothing else, and only params can be free",
                );
            }
        };
        if family.condition.is_some() || rules.has_split() || rules.has_again() {
            return refuse(
                "for every size, no move may split or give another turn, and a condition may read only params",
            );
        }

        let mut logic = Logic::default();
        let mut open = Open::new(&instance.domains()[state])?;
        let mut start = Place {
            state: instance.start().state.iter().map(|value| Wide::from(value).to_sym()).collect(),
            mover: family.movers[0],
        };
        let (mut params, mut faults) = (Vec::new(), Vec::new());
        for (index, declared) in rules.states.iter().enumerate().filter(|(index, _)| !family.set[*index]) {
            if family.free[index] {
                params.push(logic.fresh());
                start.state[index] = Sym::Num(params[params.len() - 1].into());
                continue;
            }
            let mut lowering =
                Lowering::new(instance, &mut logic, Place { mover: Player::First, ..start.clone() }, budget)
                    .opened(&mut open);
            start.state[index] = lowering.evaluate(&declared.start)?;
            faults.push(lowering.fault());
        }
        let Some(board) = start.state[state].as_array() else {
            return refuse("the rows of the board are not equally long");
        };
        start.state[state] = Sym::Array(board);
        let fault = logic.any(faults);
        let compiler = Compiler::new(logic, Space::new(Numeration::Base(2), budget, STEPS), Precision::default())?;
        let mut board = Self {
            universe,
            compiler,
            params,
            valid: Formula::TRUE,
            fault,
            start,
            state,
            open,
            play_ends: None,
            budget: budget.clone(),
        };
        let mut lowering = board.lowering(board.start.clone());
        let (valid, fault_in_validity) = (lowering.valid()?, lowering.fault());
        board.valid = valid;
        board.fault = board.compiler.logic.any([fault, fault_in_validity]);
        Ok(board)
    }

    /// Whether making the start is an error for no params that the condition keeps.
    pub fn has_no_faulty_start(&mut self) -> Result<bool, Stop> {
        let is_kept = self.is_kept()?;
        let is_faulty = self.compiler.logic.all([is_kept, self.fault]);
        Ok(self.compiler.example(is_faulty)?.is_none())
    }

    /// Where the params meet each requirement that reads nothing else.
    fn is_kept(&mut self) -> Result<Formula, Stop> {
        let rules = self.universe.instance.rules();
        let mut conditions = Vec::new();
        for requirement in rules.requirements.iter().take_while(|requirement| rules.lasts(requirement)) {
            let mut lowering = self.lowering(self.start.clone());
            if let (Sym::Bool(holds), Formula::FALSE) = (lowering.evaluate(requirement)?, lowering.fault()) {
                conditions.push(holds);
            }
        }
        Ok(self.compiler.logic.all(conditions))
    }

    pub(super) fn lowering(&mut self, place: Place) -> Lowering<'_> {
        Lowering::new(&self.universe.instance, &mut self.compiler.logic, place, &self.budget).opened(&mut self.open)
    }

    /// Where `condition` holds at the start, and where it is an error.
    pub fn condition(&mut self, condition: &winward_lang::Formula) -> Result<(Formula, Formula), Stop> {
        let mut lowering = self.lowering(self.start.clone());
        let Sym::Bool(holds) = lowering.evaluate(&condition.expr)? else {
            return refuse("a condition has the wrong type");
        };
        Ok((holds, lowering.fault()))
    }

    pub(super) fn board_of(&self, place: &Place) -> Arc<Array> {
        place.state[self.state].as_array().expect("a move keeps the board's shape")
    }

    pub(super) fn dims(&self) -> Vec<Term> {
        self.board_of(&self.start).dims.clone()
    }

    /// Any position of the start's size.
    pub(super) fn general(&self, mover: Player) -> Place {
        let mut place = Place { mover, ..self.start.clone() };
        place.state[self.state] = Open::board(&self.dims());
        place
    }

    pub(super) fn play_at(&mut self, place: &Place) -> Result<Play, Stop> {
        let mut lowering = self.lowering(place.clone());
        let (expansion, if_stuck) = lowering.expand_unless_stuck()?;
        Ok(Play { expansion, if_stuck, fault: lowering.fault() })
    }

    /// The cell at `at`, with 1 and 0 for booleans.
    pub(super) fn cell(&mut self, place: &Place, at: &[Term]) -> Result<Term, Stop> {
        let board = self.board_of(place);
        match self.lowering(place.clone()).read(&board, at)? {
            Sym::Num(number) => Ok(number),
            Sym::Bool(holds) => Ok(self.compiler.logic.indicator(holds)),
            _ => refuse("a cell is a list"),
        }
    }

    /// The cells that `branch` assigns, from `before`.
    pub(super) fn written(&self, before: &Place, branch: &Branch) -> Result<Vec<Vec<Term>>, Stop> {
        let written = self.board_of(&branch.after[0]).written_since(&self.board_of(before));
        written.map_or_else(|| refuse("a move changes more cells the larger the board is"), Ok)
    }

    /// New variables for a cell, and where that is on the board.
    pub(super) fn any_cell(&mut self) -> (Vec<Term>, Formula) {
        let dims = self.dims();
        let at: Vec<Term> = dims.iter().map(|_| self.compiler.logic.fresh().into()).collect();
        let is_inside = is_inside(&at, &dims, &mut self.compiler.logic);
        (at, is_inside)
    }

    /// The image of a cell. A list is one row.
    pub(super) fn image(&self, turn: Turn, at: &[Term]) -> Vec<Term> {
        let opposite: Vec<Term> = self.dims().iter().zip(at).map(|(len, index)| len - 1 - index).collect();
        match (turn, at, &opposite[..]) {
            (Turn::HalfTurn, ..) | (Turn::LeftRight, [_], _) => opposite,
            (Turn::LeftRight, [row, _], [_, column]) | (Turn::TopBottom, [_, column], [row, _]) => {
                vec![row.clone(), column.clone()]
            }
            (Turn::Diagonal, [row, column], _) | (Turn::OtherDiagonal, _, [row, column]) => {
                vec![column.clone(), row.clone()]
            }
            _ => at.to_vec(),
        }
    }

    /// Where `turn` takes the board to itself.
    pub(super) fn keeps_shape(&mut self, turn: Turn) -> Formula {
        match &self.dims()[..] {
            [rows, columns] if turn.transposes() => self.compiler.logic.equal(rows, columns),
            _ => Formula::TRUE,
        }
    }

    /// `value`, with the two of `swaps` trading places.
    pub(super) fn swapped(&mut self, value: &Term, swaps: Option<[i64; 2]>) -> Term {
        let logic = &mut self.compiler.logic;
        let pairs = swaps.into_iter().flat_map(|[a, b]| [(a, b), (b, a)]);
        pairs.fold(value.clone(), |result, (from, to)| {
            let is_from = logic.equal(value, from);
            logic.choose(is_from, &to.into(), &result)
        })
    }

    pub(super) fn support(&mut self, formula: Formula) -> Result<BTreeSet<Var>, Stop> {
        let term = self.compiler.logic.indicator(formula);
        if self.compiler.logic.is_too_deep(&term) {
            Err(Stop::TooLarge)
        } else {
            Ok(self.compiler.logic.support(&term))
        }
    }

    /// Where `parts` never all hold, whatever the board and the variables other than the params and `kept` are.
    pub(super) fn never(&mut self, parts: &[Formula], kept: &[Var]) -> Result<Formula, Stop> {
        let all = self.compiler.logic.all(parts.iter().copied());
        let support = self.support(all)?;
        let consistent = self.open.consistent(&support, &mut self.compiler.logic);
        let all = self.compiler.logic.all(consistent.into_iter().chain([all]));
        let others: Vec<Var> =
            self.support(all)?.into_iter().filter(|var| !self.params.contains(var) && !kept.contains(var)).collect();
        Ok(!self.compiler.logic.exists(&others, all))
    }

    /// Where no move is an error or leads to a draw, and all play ends: each move lowers some cell and raises none, or, if
    /// cells have a greatest value, the other way round.
    pub(super) fn play_ends(&mut self) -> Result<Formula, Stop> {
        if self.play_ends.is_none() {
            self.open.is_lenient = true;
            let plays: Result<Vec<_>, Stop> = [Player::First, Player::Second]
                .map(|mover| self.general(mover))
                .into_iter()
                .map(|place| Ok((self.play_at(&place)?, place)))
                .collect();
            self.open.is_lenient = false;
            let plays = plays?;
            let is_bounded = self.universe.instance.domains()[self.state].greatest().is_some();
            let mut directions = Vec::new();
            for sign in if is_bounded { vec![1, -1] } else { vec![1] } {
                let mut conditions = Vec::new();
                for (Play { expansion, if_stuck, fault }, place) in &plays {
                    conditions.extend([
                        self.never(&[*fault], &[])?,
                        self.never(&[expansion.ended[Outcome::Draw as usize]], &[])?,
                        (*if_stuck != Outcome::Draw).into(),
                    ]);
                    for branch in &expansion.branches {
                        conditions.push(self.moves_one_way(place, branch, sign)?);
                    }
                }
                directions.push(self.compiler.logic.all(conditions));
            }
            self.play_ends = Some(self.compiler.logic.any(directions));
        }
        Ok(self.play_ends.unwrap_or(Formula::FALSE))
    }

    /// Where each move of `branch` lowers some cell, times `sign`, and raises none. The cell that falls is looked for among
    /// those that the move assigns, or else that its choices name.
    fn moves_one_way(&mut self, before: &Place, branch: &Branch, sign: i64) -> Result<Formula, Stop> {
        let dims = self.dims();
        let drop_at = |this: &mut Self, at: &[Term]| {
            Ok::<_, Stop>((this.cell(before, at)? - this.cell(&branch.after[0], at)?).times(&sign.into()))
        };
        let (changed, named) = match self.written(before, branch) {
            Ok(written) => (written.clone(), written),
            Err(_) => {
                let numbers = branch
                    .choices
                    .iter()
                    .filter_map(|choice| if let Sym::Num(own) = choice { Some(own.clone()) } else { None });
                (
                    vec![self.any_cell().0],
                    numbers.collect::<Vec<_>>().windows(dims.len()).map(<[Term]>::to_vec).collect(),
                )
            }
        };
        let mut conditions = Vec::new();
        for at in changed {
            let drop = drop_at(self, &at)?;
            let rises =
                [branch.legal, is_inside(&at, &dims, &mut self.compiler.logic), self.compiler.logic.less(drop, 0)];
            conditions.push(self.never(&rises, &[])?);
        }
        let mut none_falls = vec![branch.legal];
        for at in named {
            let drop = drop_at(self, &at)?;
            let falls = [is_inside(&at, &dims, &mut self.compiler.logic), self.compiler.logic.less(0, drop)];
            none_falls.push(!self.compiler.logic.all(falls));
        }
        conditions.push(self.never(&none_falls, &[])?);
        Ok(self.compiler.logic.all(conditions))
    }
}
