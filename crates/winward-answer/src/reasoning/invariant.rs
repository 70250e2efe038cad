//! A proof by what each move does to a few *quantities*, such as a remainder, which decide who wins.
//!
//! All text here is in the rules language. It may use the names of the quantities and of a move's choices, and it was
//! checked just as it stands, for all sizes.

use winward_core::Outcome;
use winward_lang::Instance;
use winward_structure::symbolic::Wide;
use winward_verify::claim::Values;

use super::Example;
use crate::Move;

/// The whole proof.
#[derive(Clone, Debug)]
pub struct Invariant {
    /// The game, in which each param that varies is a state variable.
    pub game: Instance,
    /// What is proved.
    pub claim: Values,
    /// The positions that the cases are about.
    pub range: Range,
    /// Those that the claim reads.
    pub quantities: Vec<Quantity>,
    /// Further ones, which the cases read.
    pub helpers: Vec<Quantity>,
    /// Where the player to move loses, within the range and in terms of the quantities.
    pub lose: String,
    /// Each legal move is of one of these kinds.
    pub kinds: Vec<Kind>,
    /// Each rule with a condition that its kinds do not state, as it is written with its choices, and that condition.
    pub guards: Vec<(String, String)>,
    /// Each position of the range at which play goes on is in one of these.
    pub cases: Vec<Case>,
    /// The positions at which the game is over, if they are few. The claim is true at all such positions.
    pub endings: Option<Vec<Example>>,
    /// Every move lowers the first of these that it changes, and none is ever negative after a move.
    pub ranking: Vec<String>,
    /// The position that was asked about, if it is in the range.
    pub here: Option<Here>,
}

/// The positions that the cases are about.
#[derive(Clone, Debug)]
pub enum Range {
    /// All.
    Whole,
    /// Those at which this holds. The few others are listed, and the claim is true of each.
    Large(String, Vec<Example>),
    /// Those at which this holds. No move that the cases name leads out of them.
    Early(String),
}

/// A number that the proof follows.
#[derive(Clone, Debug)]
pub struct Quantity {
    /// What it is called. That is the formula itself, if the formula is a name.
    pub name: String,
    /// What it is.
    pub formula: String,
    /// If it is a remainder, of what.
    pub dividend: Option<String>,
    /// And by what, with brackets where they are needed.
    pub divisor: Option<String>,
}

/// Some of a rule's moves.
#[derive(Clone, Debug)]
pub struct Kind {
    /// With a name for each choice that varies: `snap(4, 1)`, `take(t)`.
    pub spelling: String,
    /// What the rule asks of those choices, each as it is written there.
    pub choices: Vec<String>,
    /// What it adds to the dividend of each quantity, where that is always the same.
    pub changes: Vec<Option<String>>,
}

/// Positions with one outcome that are argued about together.
#[derive(Clone, Debug)]
pub struct Case {
    /// Which of those with that outcome.
    pub members: Members,
    /// For the player to move.
    pub outcome: Outcome,
    /// Unless it is a win, what each kind of move does, if it can be legal.
    pub moves: Vec<Option<Effect>>,
    /// Unless it is a loss, moves that keep the outcome. The first that applies is played, and some one always does.
    pub answers: Vec<Answer>,
}

/// The positions of a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Members {
    /// Those at which the quantities have these values.
    Class(Vec<Wide>),
    /// Those at which this holds.
    Where(String),
    /// All.
    All,
}

/// What a move makes of the quantities.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    /// Each of them afterwards, in terms of how things were before. It is empty where one class says it all.
    pub terms: Vec<String>,
    /// If the cases are classes, all those that it can lead to.
    pub classes: Vec<Vec<Wide>>,
    /// More that is known of the only term.
    pub remark: Option<Remark>,
}

/// What is always so of a term.
#[derive(Clone, Debug)]
pub enum Remark {
    /// It is at least the one, and at most the other.
    Between(String, String),
    /// It leaves the second number when it is divided by the first.
    Remainder(i64, i64),
}

/// A move that keeps the outcome.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The name of its rule.
    pub rule: String,
    /// A term for each choice.
    pub choices: Vec<String>,
    /// It is played only where this holds.
    pub condition: Option<String>,
    /// Whether it is legal wherever it is reached.
    pub is_always_legal: bool,
    /// Just where it is legal, if that is short to say.
    pub needs: Option<String>,
    /// What is known of the only quantity where it is played, if a choice depends on that.
    pub before: Option<Remark>,
    /// What it does.
    pub effect: Effect,
}

impl Answer {
    /// The move, as it is written.
    pub fn spelling(&self) -> String {
        spelling(&self.rule, &self.choices)
    }
}

/// `take(t)`, or `half` without choices.
pub fn spelling(rule: &str, choices: &[String]) -> String {
    if choices.is_empty() { rule.to_owned() } else { format!("{rule}({})", choices.join(", ")) }
}

/// The proof at one position.
#[derive(Clone, Debug)]
pub struct Here {
    /// The value of each quantity.
    pub values: Vec<Wide>,
    /// The move that the cases give, with the values after it.
    pub answer: Option<(Move, Vec<Wide>)>,
}
