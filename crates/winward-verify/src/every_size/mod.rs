//! A theorem about the starts of one board, for every value of the params that fix its size.
//!
//! Each [`Reason`] is a classical argument. The cells that a move reads and writes are terms in its choices and the params,
//! so the argument's premises are a formula, and automata find the params for which it holds. The theorem is true if, for
//! all params, some reason holds and gives the outcome that is stated.
//!
//! `board` lowers the rules, and `mirror`, `stealing` and `spare` have the premises.

mod board;
mod mirror;
mod spare;
mod stealing;

use serde::{Deserialize, Serialize};
use winward_automata::logic::Formula;
use winward_core::{Budget, Limit, Measure, Outcome};
use winward_lang::{Instance, Interpreter, Position, Value};
use winward_structure::boards::Turn;
use winward_structure::symbolic::Branch;

pub use self::board::Board;
use self::board::Play;
use crate::any_length::resized;
use crate::claim::Source;
use crate::listing::Graph;
use crate::{Argument, Claim, Game, Lengths, Rejection, Statement, Universe, ensure};

/// The conclusion is tried by plain search for params below this, each with so much work.
const LARGEST_AUDITED: u64 = 4;
const WORK_OF_AN_AUDIT: u64 = 600;
const MOST_AUDITED: usize = 16;

/// Why the player to move wins, or loses, at some sizes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Reason {
    /// One player answers each move with its image.
    Mirror {
        /// What gives the image.
        turn: Turn,
        /// Two values that trade places as well.
        swaps: Option<[i64; 2]>,
        /// Whether the player to move does so, after a move that makes the board symmetric. Otherwise she loses.
        opens: bool,
    },
    /// The player to move wins a game of crossing the board, since she could steal a strategy of the opponent's.
    Stealing {
        /// The symmetry that swaps the players.
        swap: Turn,
    },
    /// The player to move wins, by some move or by the winning reply to it.
    SpareMove,
    /// The start has no move.
    NoMove,
    /// The start with these params is solved by search.
    Solved(Vec<u64>),
}

/// What a reason shows.
pub struct Shown {
    /// The params for which it holds.
    pub holds: Formula,
    /// For the player to move.
    pub outcome: Outcome,
    /// Winning moves, each with where the params and its variables make it one.
    pub openings: Vec<(Branch, Formula)>,
}

/// The reasons for the outcome of every start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EverySize {
    /// What is stated in the rules language. Only params are free, and there is no draw.
    pub states: Statement,
    /// Between them they cover all params.
    pub reasons: Vec<Reason>,
}

/// The start with these values for the free state variables, if it is valid.
pub fn start_for(
    Universe { instance, family }: &Universe,
    params: &[u64],
    budget: &Budget,
) -> Result<Option<Instance>, winward_lang::Error> {
    let interpreter = Interpreter::new(instance, budget);
    let mut start = Position { mover: family.movers[0], ..instance.start().clone() };
    let mut params = params.iter().map(|&param| i64::try_from(param).map_err(|_| Limit::Size));
    for (state, declared) in instance.rules().states.iter().enumerate() {
        if family.free[state] {
            start.state[state] = Value::Int(params.next().ok_or(Limit::Size)??);
        } else if !family.set[state] {
            start.state[state] = interpreter.value(&declared.start, &start, &[])?.spelt_out();
        }
    }
    let game = resized(instance, start);
    Ok(Interpreter::new(&game, budget).is_valid(game.start())?.then_some(game))
}

/// The outcome of that start by the plainest search.
fn searched(universe: &Universe, params: &[u64], budget: &Budget) -> Result<Option<Outcome>, Rejection> {
    let Some(game) = start_for(universe, params, budget)? else { return Ok(None) };
    Ok(Some(Graph::new(&game, std::slice::from_ref(game.start()), budget)?.outcomes(&game, budget)?[0].outcome()))
}

impl Board<'_> {
    /// What `reason` shows. It may leave out params at which `wanted` does not hold.
    pub fn shown(&mut self, reason: &Reason, wanted: Formula) -> Result<Shown, Rejection> {
        let win = |holds| Shown { holds, outcome: Outcome::Win, openings: Vec::new() };
        Ok(match reason {
            &Reason::Mirror { turn, swaps, opens } => self.mirror(turn, swaps, opens, wanted)?,
            &Reason::Stealing { swap } => win(self.stealing(swap)?),
            Reason::SpareMove => win(self.spare_move()?),
            Reason::NoMove => {
                let Play { expansion, if_stuck, fault } = self.play_at(&self.start.clone())?;
                let mut conditions = vec![expansion.live, self.never(&[fault], &[])?];
                for branch in &expansion.branches {
                    conditions.push(self.never(&[branch.legal], &[])?);
                }
                Shown { holds: self.compiler.logic.all(conditions), outcome: if_stuck, openings: Vec::new() }
            }
            Reason::Solved(params) => {
                ensure(params.len() == self.params.len(), "a size needs a value for each param")?;
                let outcome = searched(self.universe, params, &self.budget)?;
                let outcome = outcome.ok_or_else(|| Rejection::invalid("a start that is solved is not valid"))?;
                let logic = &mut self.compiler.logic;
                let each: Vec<Formula> =
                    self.params.iter().zip(params).map(|(&var, &value)| logic.equal(var, value as i64)).collect();
                Shown { holds: logic.all(each), outcome, openings: Vec::new() }
            }
        })
    }
}

impl Argument for EverySize {
    const KIND: &'static str = "every size";
    const IS_A_THEOREM: bool = true;

    fn claim(&self, game: &Game) -> Claim {
        Claim::Values(self.states.claim(Source::Formula, Lengths::Following, game))
    }

    fn quoted(&mut self) -> Vec<&mut String> {
        self.states.quoted()
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let universe = &self.states.universe(game, Lengths::Following, budget)?;
        let states_losses = self.states.measure == Measure::Outcome
            && self.states.lose.is_some()
            && self.states.draw.as_deref() == Some("false");
        ensure(states_losses && self.states.pinned.is_empty(), "it must state the losses, and that there is no draw")?;
        let (_, lose) = &self.states.formulas(&universe.instance, budget)?[0];
        let mut board = Board::new(universe, budget)?;
        let (is_lost, fault) = board.condition(lose)?;
        let fault = board.compiler.logic.all([board.valid, fault]);
        ensure(
            board.compiler.example(fault)?.is_none() && board.has_no_faulty_start()?,
            "the start or the formula may be an error at some size",
        )?;

        let mut open = board.valid;
        for reason in &self.reasons {
            let Shown { holds, outcome, .. } = board.shown(reason, open)?;
            let is_as_stated = match outcome {
                Outcome::Lose => is_lost,
                Outcome::Draw => Formula::FALSE,
                Outcome::Win => !is_lost,
            };
            let is_settled = board.compiler.logic.all([holds, is_as_stated]);
            open = board.compiler.logic.all([open, !is_settled]);
        }
        ensure(board.compiler.example(open)?.is_none(), "at some size no reason gives the outcome that is stated")?;
        audit(universe, board.params.len(), lose, budget)
    }
}

/// Fails if a search of a small board contradicts `lose`. All else is about the rules as formulas, and this would show a
/// slip in lowering them.
fn audit(universe: &Universe, count: usize, lose: &winward_lang::Formula, budget: &Budget) -> Result<(), Rejection> {
    for counter in (0..LARGEST_AUDITED.saturating_pow(count as u32)).take(MOST_AUDITED) {
        let params: Vec<u64> =
            (0..count as u32).map(|place| counter.checked_shr(2 * place).unwrap_or(0) % LARGEST_AUDITED).collect();
        let brief = &budget.clone().with_work(WORK_OF_AN_AUDIT);
        if let (Ok(Some(game)), Ok(Some(outcome))) =
            (start_for(universe, &params, brief), searched(universe, &params, brief))
        {
            let is_stated_lost = Interpreter::new(&game, budget).evaluate(lose, game.start())? == Value::Bool(true);
            ensure(
                outcome == if is_stated_lost { Outcome::Lose } else { Outcome::Win },
                "a search of a small board finds another outcome",
            )?;
        }
    }
    Ok(budget.check()?)
}
