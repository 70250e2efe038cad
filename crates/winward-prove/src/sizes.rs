//! Theorems about a board of every size.
//!
//! There are few classical arguments, so each is tried, and those are kept that settle sizes which the earlier ones left
//! open. A few tiny boards may be left to search. A claim is compared with the smallest boards, by those arguments or by
//! solving them.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use winward_automata::Stop;
use winward_automata::logic::{Formula, Point};
use winward_core::{Budget, Halt, Label, Limit, Measure, Outcome};
use winward_structure::boards::Turn;
use winward_structure::symbolic::WideMove;
use winward_verify::every_size::{Board, EverySize, Reason, Shown, start_for};
use winward_verify::{Checked, Game, Lengths, Rejection, Statement, Universe, check};

use crate::formula::feature::Feature;
use crate::formula::tree;
use crate::formula::varying::{Group, Varying};
use crate::formula::vocabulary::Vocabulary;
use crate::question::{Conjecture, Finding, Question, Refutation};
use crate::refutation::is_right;
use crate::samples::Oracle;
use crate::smallest::tuples_by_sum;

/// The smallest values of the params that are looked at.
const SIZES: usize = 400;
/// The same for the first that has no argument.
const SIZES_TO_NAME: usize = 4000;
/// The moves that solving one board may look at; and that one may take which the checker is to solve again.
const MOVES_FOR_A_BOARD: u64 = 1 << 24;
const MOVES_FOR_A_TINY_BOARD: u64 = 1 << 13;
const MOST_TINY_BOARDS: usize = 8;

/// Every argument, the likeliest first.
fn reasons(is_impartial: bool) -> Vec<Reason> {
    let mirrors = |turn: Turn| {
        let swaps = if is_impartial { vec![None] } else { vec![Some([1, 2]), None] };
        swaps.into_iter().flat_map(move |swaps| [false, true].map(|opens| Reason::Mirror { turn, swaps, opens }))
    };
    let stealing = [Turn::Diagonal, Turn::OtherDiagonal].map(|swap| Reason::Stealing { swap });
    let other_turns = Turn::ALL.into_iter().rev().filter(|&turn| turn != Turn::HalfTurn);
    mirrors(Turn::HalfTurn)
        .chain(stealing)
        .chain([Reason::SpareMove, Reason::NoMove])
        .chain(other_turns.flat_map(mirrors))
        .collect()
}

/// The arguments so far, and the sizes that they leave open.
struct Coverage<'a> {
    board: Board<'a>,
    shown: Vec<(Reason, Shown)>,
    open: Formula,
}

impl<'a> Coverage<'a> {
    /// It tries `first`, and then every argument.
    fn new(universe: &'a Universe, first: Option<Reason>, budget: &Budget) -> Result<Self, Stop> {
        let board = Board::new(universe, budget)?;
        let mut coverage = Self { open: board.valid, board, shown: Vec::new() };
        for reason in first.into_iter().chain(reasons(universe.instance.rules().is_impartial())) {
            if coverage.is_complete()? {
                break;
            }
            coverage.add(reason)?;
        }
        Ok(coverage)
    }

    fn is_complete(&mut self) -> Result<bool, Stop> {
        Ok(self.board.compiler.example(self.open)?.is_none())
    }

    /// Keeps `reason` if it settles some size that is open.
    fn add(&mut self, reason: Reason) -> Result<(), Limit> {
        let try_it = |this: &mut Self| {
            let shown = this.board.shown(&reason, this.open)?;
            let is_new = this.board.compiler.logic.all([this.open, shown.holds]);
            let surely = this.board.compiler.surely(is_new)?;
            Ok(this.board.compiler.space().example(&surely)?.map(|_| shown))
        };
        match try_it(self) {
            Ok(Some(shown)) => {
                self.open = self.board.compiler.logic.all([self.open, !shown.holds]);
                self.shown.push((reason, shown));
            }
            Err(Rejection::Limit(limit)) => return Err(limit),
            Ok(None) | Err(_) => {}
        }
        Ok(())
    }

    fn point(&self, params: &[BigUint]) -> Point {
        self.board.params.iter().copied().zip(params.iter().cloned()).collect()
    }

    fn is_true_at(&mut self, formula: Formula, params: &[BigUint]) -> Option<bool> {
        let mut point = self.point(params);
        self.board.compiler.truth_at(formula, &mut point)
    }

    /// What the first argument that holds for `params` shows.
    fn outcome_at(&mut self, params: &[BigUint]) -> Option<Outcome> {
        let shown: Vec<(Formula, Outcome)> = self.shown.iter().map(|(_, own)| (own.holds, own.outcome)).collect();
        shown.into_iter().find(|&(holds, _)| self.is_true_at(holds, params) == Some(true)).map(|(_, outcome)| outcome)
    }

    /// Whether `claim`, if there is one, is sure to be right where `params` have this outcome.
    fn agrees_at(&mut self, claim: Option<&winward_lang::Formula>, outcome: Outcome, params: &[BigUint]) -> bool {
        let Some(claim) = claim else { return true };
        self.board.condition(claim).is_ok_and(|(holds, fault)| {
            self.is_true_at(fault, params) == Some(false)
                && self.is_true_at(holds, params) == Some(outcome == Outcome::Lose)
        })
    }

    fn theorem(
        &self,
        states: &Statement,
        lose: String,
        game: &Game,
        budget: &Budget,
    ) -> Result<Checked<EverySize>, Rejection> {
        let states = Statement { lose: Some(lose), draw: Some("false".to_owned()), ..states.clone() };
        check(
            EverySize { states, reasons: self.shown.iter().map(|(reason, _)| reason.clone()).collect() },
            game,
            budget,
        )
    }
}

/// Whether no valid start of `universe` meets its condition.
pub fn has_no_size(universe: &Universe, budget: &Budget) -> bool {
    Board::new(universe, budget).is_ok_and(|mut board| {
        board.compiler.example(board.valid) == Ok(None) && board.has_no_faulty_start() == Ok(true)
    })
}

/// Answers `question`, in which the size of a list follows from the free params. A limit gives [`Finding::Unknown`].
pub fn prove_every_size(question: &Question<'_>, budget: &Budget) -> Result<Finding, Halt> {
    let universe = &Universe { instance: question.instance.clone(), family: question.family.clone() };
    let rules = question.instance.rules();
    let params: Vec<usize> = (0..rules.states.len()).filter(|&state| question.family.free[state]).collect();
    if question.states.measure == Measure::Grundy
        || params.iter().any(|&state| rules.assigns_to(state) || rules.states[state].ty.depth > 0)
    {
        let reason =
            "where the size of a list varies, only params can be free, and only outcomes are proved".to_owned();
        return Ok(Finding::Unknown { conjecture: None, reason });
    }
    let mut coverage = match Coverage::new(universe, None, budget) {
        Err(Stop::Limit(limit)) => return Err(limit.into()),
        coverage => coverage,
    };
    let mut sizes = Sizes { question, universe, budget, known: Vec::new() };
    let refutation = sizes.walk(params.len(), coverage.as_mut().ok());
    let names: Vec<&str> = params.iter().map(|&state| rules.states[state].name.as_str()).collect();
    let reason = match (refutation, coverage) {
        (Ok(Some(refutation)), _) => return Ok(Finding::Refuted(refutation)),
        (Err(Halt::Limit(limit)), _) => format!("nothing was proved before {limit}"),
        (Err(fault), _) => return Err(fault),
        (_, Err(stop)) => stop.to_string(),
        (_, Ok(mut coverage)) => match sizes.conclude(&mut coverage, &names) {
            Ok(theorem) => return Ok(Finding::EverySize(theorem)),
            Err(rejection) => rejection.to_string(),
        },
    };
    let checked_to = sizes.known.last().map(|(params, _)| params.iter().sum::<u64>().saturating_sub(1));
    let conjecture = question.claim_text().zip(checked_to).map(|(formula, checked_to)| Conjecture {
        formula,
        checked_to,
        has_draws: false,
        longest: None,
    });
    Ok(Finding::Unknown { conjecture, reason })
}

struct Sizes<'a> {
    question: &'a Question<'a>,
    universe: &'a Universe,
    budget: &'a Budget,
    /// The outcomes of the smallest valid starts, by the sum of their params and then in dictionary order.
    known: Vec<(Vec<u64>, Outcome)>,
}

impl Sizes<'_> {
    /// Finds the outcomes of the smallest starts, up to the first that is too large to solve or that refutes the claim. Tiny
    /// ones that no argument covers join `coverage`.
    fn walk(&mut self, count: usize, mut coverage: Option<&mut Coverage<'_>>) -> Result<Option<Refutation>, Halt> {
        let mut tiny_boards = 0;
        for params in tuples_by_sum(count, SIZES) {
            let wide: Vec<BigUint> = params.iter().map(|&param| param.into()).collect();
            let mut outcome = None;
            if let Some(coverage) = &mut coverage {
                if coverage.is_true_at(coverage.board.valid, &wide) == Some(false) {
                    continue;
                }
                outcome = coverage.outcome_at(&wide);
                // Most boards need not be built.
                if let Some(outcome) = outcome.filter(|&own| coverage.agrees_at(self.question.claim, own, &wide)) {
                    self.known.push((params, outcome));
                    continue;
                }
            }
            let Some(game) = start_for(self.universe, &params, self.budget)? else { continue };
            let oracle = Oracle::new(&game, Measure::Outcome, self.question.packing, self.budget);
            let solve = |moves| {
                Ok::<_, Halt>(
                    oracle.labels_as_packed(std::slice::from_ref(game.start()), moves)?[0].map(Label::outcome),
                )
            };
            if outcome.is_none()
                && tiny_boards < MOST_TINY_BOARDS
                && let Some(coverage) = &mut coverage
            {
                outcome = solve(MOVES_FOR_A_TINY_BOARD)?;
                tiny_boards += 1;
                outcome.map_or(Ok(()), |_| coverage.add(Reason::Solved(params.clone())))?;
            }
            if outcome.is_none() && self.question.claim.is_some() {
                outcome = solve(MOVES_FOR_A_BOARD)?;
            }
            let Some(outcome) = outcome else { break };
            if let Some(claim) = self.question.claim
                && !is_right(&oracle, claim, game.start(), Label::Outcome(outcome))?
            {
                return Ok(Some(Refutation { position: game.start().clone(), label: Label::Outcome(outcome) }));
            }
            self.known.push((params, outcome));
        }
        Ok(None)
    }

    fn conclude(&self, coverage: &mut Coverage<'_>, names: &[&str]) -> Result<Checked<EverySize>, Rejection> {
        if let Some(example) = coverage.board.compiler.example(coverage.open)? {
            let any = coverage
                .board
                .params
                .iter()
                .map(|var| example.get(&var.track()).cloned().unwrap_or_default())
                .collect();
            let mut smallest = tuples_by_sum(names.len(), SIZES_TO_NAME)
                .into_iter()
                .map(|own| own.into_iter().map(BigUint::from).collect::<Vec<_>>());
            let params =
                smallest.find(|params| coverage.is_true_at(coverage.open, params) != Some(false)).unwrap_or(any);
            let size = names
                .iter()
                .zip(params)
                .map(|(name, value)| format!("{name} = {value}"))
                .collect::<Vec<_>>()
                .join(", ");
            return Err(Rejection::Invalid(format!(
                "no mirror and no stolen strategy was found for {size}; --where can leave sizes out"
            )));
        }
        let lose = self.question.claim_text().or_else(|| self.fitted(names));
        let lose = lose.ok_or_else(|| {
            Rejection::invalid("each size has an argument, but no formula was found for the lost ones")
        })?;
        coverage.theorem(self.question.states, lose, self.question.game, self.budget)
    }

    fn fitted(&self, names: &[&str]) -> Option<String> {
        let column = |(index, name): (usize, &&str)| {
            Feature::whole((*name).to_owned(), self.known.iter().map(|own| own.0[index] as i64).collect())
        };
        let mut varying = Varying {
            numbers: names.iter().enumerate().map(column).collect(),
            ..Varying::within(self.universe.instance.rules())
        };
        varying.groups.extend((names.len() > 1).then(|| Group { members: (0..names.len()).collect(), name: None }));
        let is_lost: Vec<bool> = self.known.iter().map(|own| own.1 == Outcome::Lose).collect();
        (!is_lost.is_empty()).then_some(())?;
        tree::condition(&varying, &Vocabulary::new(&varying, is_lost.len()), &is_lost, self.budget)
    }
}

/// The answer for one board that is too large to build.
pub struct Unbuilt {
    /// For the player to move.
    pub outcome: Outcome,
    /// A winning move, if the argument names one.
    pub opening: Option<WideMove>,
    /// It has one reason, and is about this size alone.
    pub theorem: Checked<EverySize>,
}

/// Who wins `game` with these values, in the order of the rules, for the params that are not set in it.
pub fn solve_unbuilt(game: &Game, params: &[(String, BigUint)], budget: &Budget) -> Result<Unbuilt, Rejection> {
    let condition = params.iter().map(|(name, value)| format!("{name} == {value}")).collect::<Vec<_>>().join(" and ");
    let (names, values): (Vec<String>, Vec<BigUint>) = params.iter().cloned().unzip();
    let states = Statement { free: Some(names), condition: Some(condition), ..Statement::default() };
    let universe = states.universe(game, Lengths::Following, budget)?;
    // Where there is no move, a mirror holds too, but is not the reason.
    let mut coverage = Coverage::new(&universe, Some(Reason::NoMove), budget)?;
    let (_, Shown { outcome, openings, .. }) =
        coverage.shown.first().ok_or_else(|| Rejection::invalid("no argument applies"))?;
    let (outcome, openings) = (*outcome, openings.clone());
    let theorem = coverage.theorem(&states, (outcome == Outcome::Lose).to_string(), game, budget)?;

    let mut point = coverage.point(&values);
    let fixed: BTreeMap<_, _> = coverage.board.params.iter().map(|var| var.track()).zip(values).collect();
    let compiler = &mut coverage.board.compiler;
    for (branch, wins) in openings {
        if let Some(chosen) = branch.next_values(wins, None, &fixed, compiler)? {
            branch.vars.iter().zip(chosen).for_each(|(&var, value)| point.set(var, value));
            return Ok(Unbuilt { outcome, opening: branch.move_at(compiler, &mut point), theorem });
        }
    }
    Ok(Unbuilt { outcome, opening: None, theorem })
}
