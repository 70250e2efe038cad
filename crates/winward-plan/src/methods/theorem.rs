//! A theorem about all positions, from which the answer is read. It is the only method for numbers beyond 64 bits.
//!
//! The prover's cost does not depend on how large the numbers are, but grows fast with how many there are. Whether it
//! will succeed cannot be told beforehand.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use winward_answer::plan::{Method, Obstacle, Want};
use winward_answer::strategy::{Recipe, Strategy};
use winward_answer::{
    Answer, Chosen, Depth, Engine, Evidence, Ground, JudgedMove, MoveList, MovesWanted, Nimber, Part, Position, Table,
    Tally, Wanted,
};
use winward_automata::logic::{Logic, Precision};
use winward_automata::{Numeration, Stop};
use winward_core::{Budget, Limit, Measure, Outcome};
use winward_lang::tree::Global;
use winward_lang::{Instance, Template};
use winward_pack::Packing;
use winward_prove::{Aim, Applied, Finding};
use winward_structure::symbolic::{Coordinates, Family, Lowering, Place, Wide, WidePlay, sizes_follow_numbers};
use winward_verify::theorem::{Checker, STEPS};
use winward_verify::{Checked, Game, Lengths, Statement, Universe};

use super::{Run, Technique};
use crate::error::{Attempt, Failure, require};
use crate::question::{Question, Summands};
use crate::race::Lane;
use crate::reading::Reader;
use crate::values::{HowMany, Values};
use crate::{Error, Options, TableQuestion, patience};

/// Beside other methods, no theorem is looked for about more numbers than these: see [`least_time`].
const MOST_NUMBERS: u32 = 10;
/// The checker takes no larger state.
const MOST_NUMBERS_ALONE: usize = 80;
/// A table with fewer starts is smaller than those that the prover guesses from.
const FEWEST_STARTS: u64 = 1 << 14;
/// Each move takes some microseconds to judge, so up to this many are judged one by one. Of more, only the best are found.
const MOST_JUDGED: u64 = 1 << 20;
/// Each best move takes a new automaton to find, and so does each Grundy value to count.
const MOST_BEST_MOVES: usize = 64;
const MOST_COUNTED_VALUES: u64 = 1 << 12;

/// With a param above the first, a theorem for every value of each param above the second is looked for first.
const LARGE_PARAM: i64 = 2000;
const SMALL_PARAM: i64 = 64;

/// Against finding a theorem before a table is filled. With a test that automata can only bound, such as `is_prime`,
/// a proof seldom succeeds at all.
const ODDS: u32 = 2;
const ODDS_IF_ONLY_BOUNDED: u32 = 16;

type Proved = Arc<Checked<winward_verify::theorem::Theorem>>;

pub(super) struct Theorem;

impl Technique for Theorem {
    fn name(&self) -> Method {
        Method::Theorem
    }

    fn lane(&self) -> Lane {
        Lane::Theorem
    }

    fn solve(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        question.needs_only_outcomes()?;
        let singles = question.singles()?;
        let pinned = &constant_states(singles.game, question.positions);
        let goal =
            Goal { pinned, with_formulas: question.wanted.argument, ..Goal::new(singles.game, Measure::Outcome) };
        let is_only_hope = singles.starts().is_err();
        // Automata for a large constant are large, but those for every value of it need not be.
        let varying = &large_params(singles.game, run.budget())?;
        let general = match (!varying.is_empty()).then(|| find_in_turn(Goal { varying, ..goal }, is_only_hope, run)) {
            Some(Ok(theorem)) => Some((Goal { varying, ..goal }.universe(run.budget())?.instance, theorem)),
            Some(Err(Failure::Declined(_))) | None => None,
            Some(Err(error)) => return Err(error),
        };
        let (game, theorem) = match general {
            Some(found) => found,
            None => (singles.game.clone(), find_in_turn(goal, is_only_hope, run)?),
        };
        let mut reader = TheoremReader::new(&game, theorem, run.budget())?;
        Ok(question
            .positions
            .iter()
            .map(|position| reader.answer(position, question.wanted))
            .collect::<Result<_, _>>()?)
    }

    fn values<'a>(&self, summands: &Summands<'a, '_>, run: &Run<'_>) -> Attempt<Box<dyn Values + 'a>> {
        let goal = Goal::new(summands.game, Measure::Grundy);
        let theorem = find_in_turn(goal, summands.starts().is_err(), run)?;
        Ok(Box::new(TheoremReader::new(summands.game, theorem, run.budget())?))
    }

    /// Counts the outcomes over ranges of any size, as the words that an automaton accepts.
    fn tabulate(&self, question: &TableQuestion<'_>, run: &Run<'_>) -> Attempt<Table> {
        let TableQuestion { starts, selection, wanted, .. } = *question;
        let rules = starts.rules();
        let varies_a_param = starts.names().iter().any(|name| matches!(rules.settable(name), Ok(Global::Constant(_))));
        let is_a_count = selection.summary && wanted.depth == Depth::Outcome;
        let is_large = starts.count().is_none_or(|count| count >= FEWEST_STARTS);
        let varies_a_graph =
            starts.names().iter().any(|name| matches!(starts.template(name), Some(Template::Graphs(_))));
        let is_plain = !varies_a_param && !varies_a_graph && !starts.is_wide() && question.after.is_empty();
        require(is_a_count && is_large && is_plain, Obstacle::CannotGive(Want::WholeRanges))?;

        let game = Instance::unvalidated(rules.clone(), &starts.settings(0), question.misere, run.budget())?;
        let templates: Vec<Option<&Template>> = rules.states.iter().map(|state| starts.template(&state.name)).collect();
        let free: Vec<bool> = templates.iter().map(Option::is_some).collect();
        let ranges: Vec<(i64, i64)> = templates.into_iter().flatten().flat_map(Template::bounds).collect();
        let family = Family::of_starts(free.clone(), free, question.turn);

        let (condition, term) = (question.condition(run.budget())?, question.term(run.budget())?);
        require(!wanted.grundy || !game.is_misere() && rules.is_impartial(), Obstacle::NoGrundyValues)?;

        let measure = if wanted.grundy { Measure::Grundy } else { Measure::Outcome };
        let theorem = find_in_turn(Goal::new(&game, measure), starts.count().is_none(), run)?;
        let mut applied = Applied::new(&game, &theorem, run.budget()).map_err(declined)?;
        let summarise = |applied: &mut Applied<'_>| {
            let mut census = applied.census(&family, question.turn, &ranges, condition.as_ref())?;
            let mut table = Table { engine: Some(Engine::Theorem), ..Table::default() };
            let [lose, draw, win] = Outcome::ALL.map(|outcome| census.count(outcome));
            table.tally = Tally { win: win?, lose: lose?, draw: draw?, ..Tally::default() };
            if wanted.grundy {
                table.grundy_counts = census.grundy_counts(MOST_COUNTED_VALUES)?;
                table.max_grundy = table.grundy_counts.len().checked_sub(1).map(Nimber::from);
            }
            table.sum = term.as_ref().map(|term| census.sum(term, selection.only)).transpose()?.unwrap_or_default();
            Ok(table)
        };
        summarise(&mut applied).map_err(declined)
    }

    /// Who wins, and the first move, are read from the theorem, so they rest on no hint.
    fn strategy(&self, position: &Position, answer: &Answer, options: &Options) -> Attempt<Strategy> {
        let game = position.parts()[0].game();
        // With `again`, the set to move to would depend on the move.
        require(!game.rules().has_again(), Obstacle::CannotGive(Want::Strategy))?;
        let theorem = with_formulas(game, Measure::Outcome, options)?;
        let theorem = theorem.filter(|theorem| theorem.states.lose.is_some() && theorem.states.draw.is_some());
        // An automaton is hard to follow, but where the answer needed it no table can be made.
        let theorem = match answer.evidence.as_ref().map(|evidence| &evidence.ground) {
            Some(Ground::Theorem(Some(own)))
                if own.states.free.is_none() && position.parts()[0].largest_number() > MOST_JUDGED =>
            {
                theorem.or(Some(Arc::clone(own)))
            }
            _ => theorem,
        };
        let theorem = theorem.ok_or(Obstacle::NoArgument)?;
        let mut reader = TheoremReader::new(game, Arc::clone(&theorem), &options.budget)?;
        let answer = reader.answer(position, Wanted::moves(MovesWanted::OneIfNamed))?;
        let (player, guarantee) = position.favourite(answer.known_worth()?.outcome);
        Ok(Strategy { player, guarantee, recipe: Recipe::Formula(theorem, answer.best_move), assumes: Vec::new() })
    }
}

fn declined(stop: Stop) -> Failure {
    match stop {
        Stop::TooLarge | Stop::Inexpressible(_) => Obstacle::Unproved(stop.to_string()).into(),
        other => other.into(),
    }
}

/// The theorem that is looked for.
#[derive(Clone, Copy)]
struct Goal<'a> {
    game: &'a Instance,
    measure: Measure,
    /// Whether to look for formulas once the automaton is proved. They are for people; answers need none.
    with_formulas: bool,
    /// The state variables that are kept at the values of the game's start.
    pinned: &'a [usize],
    /// The params for all values of which it is.
    varying: &'a [usize],
}

impl<'a> Goal<'a> {
    fn new(game: &'a Instance, measure: Measure) -> Self {
        Self { game, measure, with_formulas: false, pinned: &[], varying: &[] }
    }

    fn statement(&self) -> Statement {
        let rules = self.game.rules();
        let is_free = |global: &&Global| match global {
            Global::Constant(param) => self.varying.contains(param),
            Global::State(state) => !self.pinned.contains(state),
        };
        let free = rules.globals.iter().filter(is_free).map(|&global| rules.global(global).0.to_owned());
        let pinned = self.pinned.iter().map(|&state| rules.states[state].name.clone()).collect();
        Statement {
            measure: self.measure,
            pinned,
            free: (!self.varying.is_empty()).then(|| free.collect()),
            ..Statement::default()
        }
    }

    /// It declines if the params cannot vary.
    fn universe(&self, budget: &Budget) -> Attempt<Universe> {
        match self.statement().universe(&Game::new(self.game.clone()), Lengths::Fixed, budget) {
            Err(winward_lang::Error::Invalid(_)) => Err(Obstacle::OtherFamily.into()),
            universe => Ok(universe?),
        }
    }
}

/// If some param is a large number, those that are not small, provided that no list's length follows from them.
fn large_params(game: &Instance, budget: &Budget) -> Result<Vec<usize>, Limit> {
    let above = |least: i64| {
        let params = game.rules().constants.iter().zip(game.constants()).enumerate();
        let is_above =
            params.filter(|(_, (param, value))| param.is_param && value.as_int().is_some_and(|own| own > least));
        is_above.map(|(index, _)| index).collect::<Vec<_>>()
    };
    let params = if above(LARGE_PARAM).is_empty() { Vec::new() } else { above(SMALL_PARAM) };
    let recast = (!params.is_empty()).then(|| game.with_varying(&params).ok()).flatten();
    let can_vary = recast.map(|recast| sizes_follow_numbers(&recast, budget)).transpose()? == Some(false);
    Ok(if can_vary { params } else { Vec::new() })
}

/// The state variables that no move changes, and that all of `positions` have as the start of `game` does.
fn constant_states(game: &Instance, positions: &[&Position]) -> Vec<usize> {
    let is_shared = |state: usize| {
        let value = Wide::from(&game.start().state[state]);
        positions.iter().all(|position| position.parts()[0].widened().state[state] == value)
    };
    (0..game.domains().len()).filter(|&state| game.can_pin(state) && is_shared(state)).collect()
}

/// The theorems that were proved last, with what each was asked for.
#[derive(Debug, Default)]
pub(crate) struct Theorems(Mutex<Vec<(Instance, bool, Proved)>>);

impl Theorems {
    /// Enough for the games of a sum, in both measures.
    const MOST: usize = 8;

    fn get(&self, goal: Goal<'_>) -> Option<Proved> {
        let serves = |(game, with_formulas, theorem): &&(Instance, bool, Proved)| {
            game.is_same_game(goal.game)
                && theorem.states.measure == goal.measure
                && (&theorem.states.pinned, &theorem.states.free) == (&goal.statement().pinned, &goal.statement().free)
                && goal.pinned.iter().all(|&state| game.start().state[state] == goal.game.start().state[state])
                && *with_formulas >= goal.with_formulas
        };
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .find(serves)
            .map(|(.., theorem)| Arc::clone(theorem))
    }

    fn keep(&self, goal: Goal<'_>, theorem: &Proved) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.truncate(Self::MOST - 1);
        kept.insert(0, (goal.game.clone(), goal.with_formulas, Arc::clone(theorem)));
    }
}

/// About the least that proving takes for a state of so many numbers: automata read a digit of each at once, for the
/// position and for what a move leaves.
fn least_time(numbers: u32) -> Duration {
    Duration::from_micros(100) * 3u32.pow(numbers.min(MOST_NUMBERS))
}

/// A game that splits has Grundy values for automata, but they are worth their cost only where `is_alone`.
fn has_unbounded_numbers(goal: Goal<'_>, is_alone: bool) -> Result<(), Obstacle> {
    let rules = goal.game.rules();
    let is_unbounded = goal.game.domains().iter().any(|domain| domain.greatest().is_none());
    let may_split = is_alone && goal.measure == Measure::Grundy;
    require(is_unbounded && (may_split || !rules.has_split()) && !rules.has_resizable_lists(), Obstacle::OtherFamily)
}

/// Proves `goal` beside the other methods. `is_only_hope` says that none of them can take numbers this large.
fn find_in_turn(goal: Goal<'_>, is_only_hope: bool, run: &Run<'_>) -> Attempt<Proved> {
    let is_alone = is_only_hope || run.is_forced();
    has_unbounded_numbers(goal, is_alone)?;
    require(is_alone || run.options.packing.horizon.is_none(), Obstacle::Horizon)?;
    if let Some(theorem) = run.options.theorems.get(goal) {
        return Ok(theorem);
    }
    let numbers: usize = goal.game.start().state.iter().map(|value| value.leaves().len()).sum();
    require(numbers <= if is_alone { MOST_NUMBERS_ALONE } else { MOST_NUMBERS as usize }, Obstacle::TooLarge)?;
    if !is_alone {
        run.turn.gamble(ODDS)?;
        run.turn.expect(least_time(numbers as u32))?;
    }
    can_be_lowered(goal.game, run.budget())?;
    if run.turn.has_a_sure_rival() && is_only_bounded(goal.game, run.budget()) {
        run.turn.gamble(ODDS_IF_ONLY_BOUNDED)?;
    }
    let patience = match is_alone {
        _ if !goal.varying.is_empty() => patience::for_a_formula,
        true => patience::for_a_theorem,
        false => patience::for_a_theorem_beside_a_search,
    };
    find(goal, &patience(run.budget()), &run.options)
}

/// Declines if the rules cannot be written as formulas. The prover would go on even so, for the sake of a conjecture.
fn can_be_lowered(game: &Instance, budget: &Budget) -> Attempt<()> {
    let mut logic = Logic::default();
    let (_, state, _) = Coordinates::new(game).general(&mut logic);
    let place = Place { state, mover: game.start().mover };
    Lowering::new(game, &mut logic, place, budget).expand().map(drop).map_err(declined)
}

/// Whether automata can only bound where there is a move.
fn is_only_bounded(game: &Instance, budget: &Budget) -> bool {
    Checker::new(game, Numeration::Base(2), Precision::default(), STEPS, budget).is_ok_and(|mut checker| {
        let live = checker.sides[0].expansion.live;
        checker.compiler.example(live).is_ok() && checker.compiler.has_approximated()
    })
}

/// Proves `goal` within `patience`, which is a part of the budget of `options`.
fn find(goal: Goal<'_>, patience: &Budget, options: &Options) -> Attempt<Proved> {
    let Universe { instance, family } = &goal.universe(&options.budget)?;
    let question = winward_prove::Question {
        game: &Game::new(goal.game.clone()),
        states: &goal.statement(),
        instance,
        family,
        claim: None,
        wants_formulas: goal.with_formulas,
        time_for_reply: None,
        // A theorem is about every position.
        packing: Packing { horizon: None, ..options.packing },
    };
    let reason = match winward_prove::prove(&question, patience) {
        Ok(Finding::Proved(theorem, _)) => {
            let theorem = Arc::new(theorem);
            options.theorems.keep(goal, &theorem);
            return Ok(theorem);
        }
        Ok(Finding::Unknown { reason, .. }) => Obstacle::Unproved(reason),
        // An error at some position that the user's start never reaches is not the user's concern.
        Ok(_) | Err(_) => Obstacle::NoArgument,
    };
    options.budget.check()?;
    Err(reason.into())
}

/// A theorem for people to read, with formulas if it has any, where one is found soon.
pub(crate) fn with_formulas(game: &Instance, measure: Measure, options: &Options) -> Result<Option<Proved>, Error> {
    let goal = Goal { with_formulas: true, ..Goal::new(game, measure) };
    let found = has_unbounded_numbers(goal, false).map_err(Failure::from).and_then(|()| {
        options.theorems.get(goal).map_or_else(|| find(goal, &patience::for_a_formula(&options.budget), options), Ok)
    });
    match found {
        Ok(theorem) => Ok(Some(theorem)),
        Err(Failure::Declined(_)) => Ok(None),
        Err(Failure::Error(error)) => Err(error),
    }
}

/// Reads answers off a theorem.
struct TheoremReader<'a> {
    /// Each param that the theorem frees is a state variable of it.
    game: &'a Instance,
    applied: Applied<'a>,
    theorem: Proved,
    budget: Budget,
}

impl<'a> TheoremReader<'a> {
    fn new(game: &'a Instance, theorem: Proved, budget: &Budget) -> Attempt<Self> {
        Ok(Self {
            game,
            applied: Applied::new(game, &theorem, budget).map_err(declined)?,
            theorem,
            budget: budget.clone(),
        })
    }

    fn answer(&mut self, position: &Position, wanted: Wanted) -> Result<Answer, Error> {
        self.budget.check()?;
        let part = &position.parts()[0];
        let evidence = self.evidence(part);
        if wanted.moves == MovesWanted::Each && self.has_few_moves(part)? {
            let worth_of = &mut |part: &Part| {
                Ok(Some(self.applied.outcome(&part.widened().recast(part.rules(), self.game))?.into()))
            };
            return Reader { worth_of, limit: None, evidence, budget: &self.budget }.answer(position, wanted);
        }

        let outcome = self.applied.outcome(&part.widened().recast(part.rules(), self.game))?;
        let answer = Answer::new(outcome, evidence);
        let most = match wanted.moves {
            MovesWanted::Nothing => return Ok(answer),
            MovesWanted::OneIfNamed | MovesWanted::One => 1,
            MovesWanted::Each => MOST_BEST_MOVES,
        };
        let (best, are_all) = match outcome {
            Outcome::Lose => (Vec::new(), true),
            Outcome::Draw | Outcome::Win => {
                self.applied.moves(&part.widened().recast(part.rules(), self.game), Aim::Outcome(outcome), most)?
            }
        };
        let moves =
            best.into_iter().map(|chosen| JudgedMove::new(position.move_in(0, chosen.into()), outcome)).collect();
        let answer = answer.with_moves(MoveList::new(moves, false, &self.budget)?);
        Ok(match wanted.moves {
            MovesWanted::Each if are_all => answer,
            MovesWanted::Each => Answer { moves: None, limit: Some(Limit::Size), ..answer },
            _ => Answer { moves: None, ..answer },
        })
    }

    /// Whether the moves can be listed. Automata tell that, where listing them to see would take too long.
    fn has_few_moves(&self, part: &Part) -> Result<bool, Error> {
        const FEW: usize = 256;
        if part.largest_number() <= MOST_JUDGED {
            return Ok(true);
        }
        let mut play = WidePlay::new(part.game(), &part.widened(), &self.budget)?;
        Ok(play.each_move(FEW, |_| ControlFlow::Continue(()))?)
    }
}

impl Values for TheoremReader<'_> {
    fn value(&mut self, part: &Part) -> Result<Nimber, Error> {
        Ok(self.applied.grundy(&part.widened())?)
    }

    fn evidence(&self, _: &Part) -> Evidence {
        Evidence::new(Ground::Theorem(Some(Arc::clone(&self.theorem))), Engine::Theorem)
    }

    fn shortcut(&mut self, part: &Part, target: &Nimber, how_many: HowMany) -> Result<Option<Vec<Chosen>>, Error> {
        let most = match how_many {
            HowMany::One => 1,
            HowMany::All if self.has_few_moves(part)? => return Ok(None),
            HowMany::All => MOST_BEST_MOVES,
        };
        let (moves, are_all) = self.applied.moves(&part.widened(), Aim::Grundy(target), most)?;
        let has_enough = are_all || how_many == HowMany::One && !moves.is_empty();
        if has_enough { Ok(Some(moves.into_iter().map(Chosen::from).collect())) } else { Err(Limit::Size.into()) }
    }
}
