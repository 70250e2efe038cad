//! A game's rules, parsed and checked.

use std::sync::Arc;

use winward_core::{Budget, Player};

use crate::source::{FORMULA_OFFSET, MAX_BYTES};
use crate::tree::{
    Constant, Ending, Expr, ExprKind, Function, Global, MoveRule, Parts, Payoff, Reads, Show, State, StatementKind,
    Strategy, Symmetry, Type, Winner,
};
use crate::{Diagnostic, Error, Report, Source, Span, check, syntax};

/// Checked rules, before their params are fixed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rules {
    /// The text.
    pub source: Arc<Source>,
    /// The title after `game`.
    pub title: Option<String>,
    /// The opening comment.
    pub description: String,
    /// The names after `players`.
    pub players: Option<[String; 2]>,
    /// Each `param` and top-level `let`.
    pub constants: Vec<Constant>,
    /// Each `state`.
    pub states: Vec<State>,
    /// The constants and state variables in the order written, which is the order of evaluation.
    pub globals: Vec<Global>,
    /// Each `require`.
    pub requirements: Vec<Expr>,
    /// Each `def`.
    pub functions: Vec<Function>,
    /// Each `move`.
    pub moves: Vec<MoveRule>,
    /// The endings as written, without the implied `other wins if stuck` and without `endless`.
    pub endings: Vec<Ending>,
    /// The endings of a game for points, which has no others.
    pub payoffs: Vec<Payoff>,
    /// The place of the first `gains`. A game is for points if it has one.
    pub first_gain: Option<Span>,
    /// The place of the first ending that names a winner or a draw.
    pub(crate) first_verdict: Option<Span>,
    /// Who wins endless play.
    pub endless: Option<Player>,
    /// Whether the rules say `misere`. [`crate::Instance::is_misere`] also knows of the flag.
    pub misere: bool,
    /// Each `symmetry`.
    pub symmetries: Vec<Symmetry>,
    /// The `parts` hint.
    pub parts: Option<Parts>,
    /// Each `strategy`.
    pub strategies: Vec<Strategy>,
    /// Each `show`.
    pub shows: Vec<Show>,
    /// The value that these rules were made from, if they were.
    pub(crate) written_value: Option<winward_values::Value>,
    /// Whether that was not written in its canonical form.
    pub(crate) is_simplified: bool,
    pub(crate) impartial: bool,
    pub(crate) has_split: bool,
    pub(crate) has_again: bool,
    /// In rules that were recast, what stands for each constant that varies.
    pub(crate) stand_ins: Vec<Option<ExprKind>>,
}

/// An expression that is given apart from the rules, such as a claim, and may use their names.
#[derive(Clone, Debug)]
pub struct Formula {
    /// The text.
    pub source: Arc<Source>,
    /// The expression.
    pub expr: Expr,
}

/// Formulas are compared only within one game, where the same text means the same.
impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.source.text() == other.source.text()
    }
}

impl Eq for Formula {}

impl Rules {
    /// Parses and checks `text`, which messages call `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        Self::parse_within(name, text, &Budget::unlimited())
    }

    /// The same under a budget, whose memory the rules hold for as long as they live.
    pub fn parse_within(name: &str, text: &str, budget: &Budget) -> Result<Self, Error> {
        let (mut rules, mut diagnostics) = syntax::rules(source(name, text, 0, budget)?, budget)?;
        check::rules(&mut rules, &mut diagnostics);
        Report::unless_empty(diagnostics)?;
        rules.impartial = rules.endless.is_none()
            && rules.named_players().all(|named| !matches!(named, Winner::Fixed(_)))
            && rules.expressions_of_play().all(|expr| !rules.reads(expr).turn);
        rules.has_split = rules.has_statement(|kind| matches!(kind, StatementKind::Split { .. }));
        rules.has_again = rules.has_statement(|kind| matches!(kind, StatementKind::Again));
        Ok(rules)
    }

    /// Rules that declare nothing.
    pub(crate) fn blank(source: Arc<Source>) -> Self {
        Self {
            source,
            title: None,
            description: String::new(),
            players: None,
            constants: Vec::new(),
            states: Vec::new(),
            globals: Vec::new(),
            requirements: Vec::new(),
            functions: Vec::new(),
            moves: Vec::new(),
            endings: Vec::new(),
            payoffs: Vec::new(),
            first_gain: None,
            first_verdict: None,
            endless: None,
            misere: false,
            symmetries: Vec::new(),
            parts: None,
            strategies: Vec::new(),
            shows: Vec::new(),
            written_value: None,
            is_simplified: false,
            impartial: false,
            has_split: false,
            has_again: false,
            stand_ins: Vec::new(),
        }
    }

    /// Parses `text`, which messages call `name`, as an expression of type `ty` that may read the params, the state,
    /// `mover` and the functions.
    pub fn formula(&self, name: &str, text: &str, ty: Type) -> Result<Formula, Error> {
        self.formula_within(name, text, ty, &Budget::unlimited())
    }

    /// The same under a budget, for text that may have any length.
    pub fn formula_within(&self, name: &str, text: &str, ty: Type, budget: &Budget) -> Result<Formula, Error> {
        let source = source(name, text, FORMULA_OFFSET, budget)?;
        let mut formula = Formula { expr: syntax::formula(self, &source, false, budget)?, source };
        check::formula(self, &formula, ty)?;
        formula.expr.rewrite(&mut |kind| {
            if let ExprKind::Constant(constant) = kind
                && let Some(Some(stand_in)) = self.stand_ins.get(*constant)
            {
                *kind = stand_in.clone();
            }
        });
        Ok(formula)
    }

    /// Whether the players have the same moves and goals, so that whose turn it is does not belong to the position.
    pub fn is_impartial(&self) -> bool {
        self.impartial
    }

    /// Whether some state list may change its length, so that positions have no one shape.
    pub fn has_resizable_lists(&self) -> bool {
        self.states.iter().any(|state| state.is_resizable)
    }

    /// Whether any move holds `split`.
    pub fn has_split(&self) -> bool {
        self.has_split
    }

    /// Whether any move holds `again`.
    pub fn has_again(&self) -> bool {
        self.has_again
    }

    /// Whether the game is played for points.
    pub fn is_for_points(&self) -> bool {
        self.first_gain.is_some()
    }

    /// The error for something that a game for points does not have, if this is one.
    pub fn refuse_points(&self, what: &str, help: &str) -> Result<(), Diagnostic> {
        let refusal = |gain| self.diagnostic(gain, format!("a game for points has no {what}")).with_help(help);
        self.first_gain.map(refusal).map_or(Ok(()), Err)
    }

    /// Whom each ending and each gain names.
    fn named_players(&self) -> impl Iterator<Item = Winner> {
        let in_moves = self.moves.iter().flat_map(MoveRule::statements).filter_map(|statement| match &statement.kind {
            StatementKind::Gain(gain) => Some(gain.player),
            _ => None,
        });
        let in_payoffs = self.payoffs.iter().map(|payoff| payoff.gain.player);
        self.endings.iter().map(|ending| ending.winner).chain(in_payoffs).chain(in_moves)
    }

    fn has_statement(&self, test: fn(&StatementKind) -> bool) -> bool {
        self.moves.iter().flat_map(MoveRule::statements).any(|statement| test(&statement.kind))
    }

    /// The outermost expressions of the moves, endings and requirements: all that play evaluates.
    pub fn expressions_of_play(&self) -> impl Iterator<Item = &Expr> {
        let endings = self.endings.iter().map(|ending| &ending.condition);
        let payoffs = self.payoffs.iter().flat_map(|payoff| [&payoff.condition, &payoff.gain.points]);
        self.moves.iter().flat_map(MoveRule::expressions).chain(endings).chain(payoffs).chain(&self.requirements)
    }

    /// What `expr` reads, also through the functions that it calls.
    pub fn reads(&self, expr: &Expr) -> Reads {
        let mut reads = Reads::default();
        expr.walk(&mut |inner| match inner.kind {
            ExprKind::State(_) => reads.state = true,
            ExprKind::Mover | ExprKind::Other => reads.turn = true,
            ExprKind::Stuck => reads.stuck = true,
            ExprKind::Call(function, _) => {
                reads.state |= self.functions[function].reads.state;
                reads.turn |= self.functions[function].reads.turn;
            }
            _ => {}
        });
        reads
    }

    /// The declared name of a player, or "player 1" or "player 2".
    pub fn player_name(&self, player: Player) -> String {
        match &self.players {
            Some(names) => names[player as usize].clone(),
            None => format!("player {}", player.number()),
        }
    }

    /// The name and type of a constant or state variable.
    pub fn global(&self, global: Global) -> (&str, Type) {
        match global {
            Global::Constant(index) => (&self.constants[index].name, self.constants[index].ty),
            Global::State(index) => (&self.states[index].name, self.states[index].ty),
        }
    }

    /// A diagnostic that points into these rules.
    pub fn diagnostic(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(&self.source, span)
    }
}

pub(crate) fn source(name: &str, text: &str, offset: u32, budget: &Budget) -> Result<Arc<Source>, Error> {
    if text.len() > MAX_BYTES {
        return Err(Diagnostic::new(format!("{name} is larger than the limit of {} MB", MAX_BYTES >> 20)).into());
    }
    let lease = budget.lease(syntax::bytes_to_parse(text, budget)?)?;
    Ok(Arc::new(Source::new(name, text, offset, lease)))
}
