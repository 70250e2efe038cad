//! The normal form: what the rules mean, with their spelling gone.
//!
//! Functions are inlined, constants folded, and each move's body is run once on a position that is left unknown. What
//! remains of a move is one condition for being legal, and a term for each state variable after it. The choices stay
//! symbolic, so the form is about as large as the rules, however large the board.
//!
//! Every rule has a normal form, though parts of it may be [`Op::Unknown`]: `split` is, and so is whatever grows too
//! large, and the endings of a game for points. Where lists change their length, all of it is. It does not depend on the
//! start's numbers, on who starts, or on whether play is misère.

mod choices;
mod expression;
mod play;
mod reader;
mod statement;

use winward_core::{Budget, Limit, Player};
use winward_lang::tree::Winner;
use winward_lang::{Instance, Move, Rules, Value};

pub(crate) use self::play::Played;
use self::reader::Reader;
use crate::term::{Builder, Inputs, Op, Shape, Term, with_type};

/// The steps that reading the rules may take. The bundled games take a few thousand.
const STEPS: u64 = 1 << 20;

/// One game's rules, in normal form.
#[derive(Debug)]
pub(crate) struct NormalForm {
    /// An [`Op::State`] for each state variable.
    pub(crate) state: Vec<Term>,
    /// What each `require` asks together.
    pub(crate) requirement: Checked,
    pub(crate) families: Vec<Family>,
    /// The endings in order, as in normal play, but for any at the end that only say who wins when the mover is stuck.
    pub(crate) endings: Vec<Ending>,
    /// Where testing the endings is an error.
    pub(crate) ending_fault: Term,
    /// Who wins in normal play if no ending holds and the mover has no move.
    pub(crate) when_stuck: Winner,
}

/// A condition, and where testing it is an error.
#[derive(Debug)]
pub(crate) struct Checked {
    pub(crate) holds: Term,
    pub(crate) fault: Term,
}

#[derive(Clone, Debug)]
pub(crate) struct Ending {
    pub(crate) winner: Winner,
    pub(crate) condition: Term,
}

/// Some moves of one rule: one for each way to take every parameter from its list. Families may overlap.
///
/// A parameter is usually a choice. But a choice from `[2 * k for k in 1..9 if k != n]` becomes the parameter `k`, with
/// the filter as a part of `legal`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Family {
    /// The index of the rule.
    pub(crate) rule: usize,
    /// The list of each parameter, which may read the state and earlier parameters.
    pub(crate) parameters: Vec<Term>,
    /// The rule's choices. A family that only records an error in a list of choices has fewer.
    pub(crate) choices: Vec<Term>,
    /// The guard, the domains and `require` as one condition. `require` is an [`Op::At`] among its conjuncts.
    pub(crate) legal: Term,
    /// Where trying the move is an error.
    pub(crate) fault: Term,
    /// Each state variable after the move.
    pub(crate) after: Vec<Term>,
    /// Where the mover has the next turn too.
    pub(crate) again: Term,
}

impl NormalForm {
    pub(crate) fn new(instance: &Instance, budget: &Budget) -> Result<Self, Limit> {
        let states = instance.rules().states.iter().zip(&instance.start().state);
        Self::with_shapes(instance, states.map(|(state, value)| Shape::of(value, state.ty.depth)).collect(), budget)
    }

    /// The form for positions of these shapes. Whatever is made from the length of an open list stays symbolic.
    pub(crate) fn with_shapes(instance: &Instance, shapes: Vec<Shape>, budget: &Budget) -> Result<Self, Limit> {
        let builder = Builder::new(instance, STEPS, budget);
        let mut reader = Reader::new(&builder, shapes);
        let state = reader.state();
        if instance.rules().has_resizable_lists() {
            return Ok(Self::unknown(state));
        }
        let requirement = reader.requirement();
        let (mut endings, ending_fault) = reader.endings();
        let mut families = Vec::new();
        for rule in (0..instance.rules().moves.len()).take_while(|_| !builder.is_spent()) {
            families.extend(reader.families(rule, &requirement));
        }

        let when_stuck = take_endings_for_being_stuck(&mut endings, &builder);
        // Reading stops where it is once the steps are spent, so nothing that it made is kept.
        let is_spent = builder.is_spent();
        builder.finish()?;
        Ok(if is_spent {
            Self::unknown(state)
        } else {
            Self { state, requirement, families, endings, ending_fault, when_stuck }
        })
    }

    /// The form that tells nothing.
    fn unknown(state: Vec<Term>) -> Self {
        let unknown = Term::unknown;
        let after = vec![unknown(); state.len()];
        Self {
            state,
            requirement: Checked { holds: unknown(), fault: unknown() },
            families: vec![Family {
                rule: 0,
                parameters: Vec::new(),
                choices: Vec::new(),
                legal: unknown(),
                fault: unknown(),
                after,
                again: unknown(),
            }],
            endings: vec![Ending { winner: Winner::Nobody, condition: unknown() }],
            ending_fault: unknown(),
            when_stuck: Winner::Other,
        }
    }

    /// Whether being stuck is the only way for play to end.
    pub(crate) fn ends_only_when_stuck(&self) -> bool {
        self.endings.is_empty() && self.ending_fault.is_false()
    }

    /// Whether the player who is stuck loses, whoever that is.
    pub(crate) fn stuck_player_loses(&self, misere: bool) -> bool {
        self.when_stuck == if misere { Winner::Mover } else { Winner::Other }
    }

    /// The shape of each state variable.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.state.iter().filter_map(Term::as_state_read).map(|(variable, _)| &variable.shape)
    }
}

/// Removes the last endings, as far as they hold only when the mover is stuck, ask at most who that is, and add up to
/// one ending. Returns the winner of that one.
fn take_endings_for_being_stuck(endings: &mut Vec<Ending>, builder: &Builder<'_>) -> Winner {
    const MOVERS: [Player; 2] = [Player::First, Player::Second];
    let winners_by = |named: Winner| MOVERS.map(|mover| winner(named, mover, false));
    let mut kept = endings.len();
    let mut when_stuck = Winner::Other;
    let mut winners = winners_by(when_stuck);
    for (index, ending) in endings.iter().enumerate().rev() {
        let for_each_mover = |is_stuck: bool| {
            let condition = builder.with_input(&ending.condition, Inputs::STUCK, is_stuck.into());
            MOVERS.map(|mover| builder.with_input(&condition, Inputs::MOVER, mover.number()).as_number())
        };
        let ([Some(0), Some(0)], [Some(first), Some(second)]) = (for_each_mover(false), for_each_mover(true)) else {
            break;
        };
        for (mover, _) in [first, second].into_iter().enumerate().filter(|(_, holds)| *holds != 0) {
            winners[mover] = winners_by(ending.winner)[mover];
        }
        let names = [Winner::Other, Winner::Mover, Winner::Nobody].into_iter().chain(MOVERS.map(Winner::Fixed));
        if let Some(named) = names.into_iter().find(|&named| winners_by(named) == winners) {
            kept = index;
            when_stuck = named;
        }
    }
    endings.truncate(kept);
    when_stuck
}

/// The player whom an ending makes the winner; none for a draw.
pub(crate) fn winner(named: Winner, mover: Player, misere: bool) -> Option<Player> {
    let in_normal_play = match named {
        Winner::Mover => mover,
        Winner::Other => mover.other(),
        Winner::Fixed(player) => player,
        Winner::Nobody => return None,
    };
    Some(if misere { in_normal_play.other() } else { in_normal_play })
}

impl Family {
    /// The family with `change` made to each of its terms.
    pub(crate) fn map(&self, mut change: impl FnMut(&Term) -> Term) -> Self {
        Self {
            rule: self.rule,
            parameters: self.parameters.iter().map(&mut change).collect(),
            choices: self.choices.iter().map(&mut change).collect(),
            legal: change(&self.legal),
            fault: change(&self.fault),
            after: self.after.iter().map(&mut change).collect(),
            again: change(&self.again),
        }
    }

    /// The moves in which the parameter with this index has `value`, whether or not its list holds that.
    pub(crate) fn with_parameter(&self, builder: &Builder<'_>, index: usize, value: Value) -> Self {
        let value = Term::constant(value);
        self.map(|term| builder.with_parameter(term, index, &value))
    }

    /// The terms that say what the moves do, as against how they are spelt.
    pub(crate) fn meaning(&self) -> impl Iterator<Item = &Term> {
        self.parameters.iter().chain(&self.after).chain([&self.legal, &self.fault, &self.again])
    }

    /// Whether any of those reads one of `inputs`.
    pub(crate) fn reads(&self, inputs: Inputs) -> bool {
        self.meaning().any(|term| term.reads(inputs))
    }

    /// `legal` without the test of `require`.
    pub(crate) fn legal_but_for_require(&self, builder: &Builder<'_>) -> Term {
        builder.all(self.legal.conjuncts().iter().filter(|conjunct| !matches!(conjunct.op(), Op::At(_))).cloned())
    }

    /// A condition on the parameters alone, without which the move is neither legal nor an error anywhere.
    pub(crate) fn precondition(&self, builder: &Builder<'_>) -> Term {
        let fixed = |condition: &Term| {
            builder.all(condition.conjuncts().iter().filter(|conjunct| !conjunct.reads(Inputs::STATE)).cloned())
        };
        builder.any([fixed(&self.legal), fixed(&self.fault)])
    }

    /// The move with these values of its choices, in which booleans are numbers.
    pub(crate) fn chosen(&self, rules: &Rules, choices: Vec<Value>) -> Move {
        let rule = &rules.moves[self.rule];
        let typed =
            choices.into_iter().zip(&rule.choices).map(|(value, choice)| with_type(value, rule.locals[choice.slot].ty));
        Move { rule: self.rule, choices: typed.collect() }
    }
}
