//! A strategy as a game, so that whatever runs games can run it.
//!
//! The last move becomes a part of the state: one variable for its rule, counted from 1, and one for each choice. They are set by
//! the opponent's moves and cleared by those of the strategy's player.

use std::sync::Arc;

use super::Instance;
use super::recast::node;
use crate::tree::{
    Choice, Comparison, Comprehension, DeclaredDomain, Expr, ExprKind, Function, Global, Local, MoveRule, Play, Reads,
    State, Statement, StatementKind, Strategy, StrategyRule, Trigger, Type, Variable,
};
use crate::{Domain, Move, Rules, Span, Value};

/// Two games with the same positions.
pub struct Following {
    /// It has all the moves.
    pub free: Instance,
    /// It has those that the strategy's rules name and that are legal, in the order of the rules. Where there is one, the game
    /// ends just as `free` does.
    pub advised: Instance,
    /// Whether any move will do where there is none.
    pub allows_any: bool,
}

struct Rewriter<'a> {
    strategy: &'a Strategy,
    /// With the new state variables, and the functions so far.
    rules: Rules,
    /// The variable for the last move's rule. Those for its choices follow.
    last: usize,
    span: Span,
}

impl Instance {
    /// `strategy` from the start, to which `last_move` led. Nothing if a move may keep the turn or split, or has a choice that is no
    /// number, or if `play any` has a condition.
    pub fn following(&self, strategy: &Strategy, last_move: Option<&Move>) -> Option<Following> {
        let has_numbers =
            |rule: &MoveRule| rule.choices.iter().all(|choice| rule.locals[choice.slot].ty == Type::NUMBER);
        (!self.rules.has_again && !self.rules.has_split && self.rules.moves.iter().all(has_numbers)).then_some(())?;
        let named = strategy.rules.iter().take_while(|rule| rule.play.is_some()).count();
        strategy.rules.get(named).is_none_or(|rule| matches!(rule.trigger, Trigger::Always)).then_some(())?;

        let (last, span) = (self.rules.states.len(), self.rules.moves.first()?.span);
        let rules = Rules {
            impartial: false,
            symmetries: Vec::new(),
            parts: None,
            strategies: Vec::new(),
            ..(*self.rules).clone()
        };
        let mut rewriter = Rewriter { strategy, rules, last, span };
        let (mut domains, mut start) = (self.domains.to_vec(), self.start.clone());
        let mut values = last_move
            .into_iter()
            .flat_map(|made| [Value::Int(made.rule as i64 + 1)].into_iter().chain(made.choices.iter().cloned()));
        for index in 0..=self.rules.moves.iter().map(|rule| rule.choices.len()).max()? {
            rewriter.add_state(index);
            domains.push(Domain::Int);
            start.state.push(values.next().filter(|_| start.mover == strategy.player).unwrap_or(Value::Int(0)));
        }
        let free = self.rules.moves.iter().zip(1..).map(|(rule, number)| rewriter.recording(rule, number)).collect();
        let advised = strategy.rules[..named].iter().map(|rule| rewriter.advising(rule)).collect::<Option<_>>()?;
        let with_moves = |moves| Self {
            domains: Arc::from(&domains[..]),
            ..self.with_rules(Rules { moves, ..rewriter.rules.clone() }, start.clone())
        };
        Some(Following {
            free: with_moves(free),
            advised: with_moves(advised),
            allows_any: named < strategy.rules.len(),
        })
    }
}

impl Rewriter<'_> {
    fn node(&self, kind: ExprKind) -> Expr {
        node(kind, self.span)
    }

    fn compare(&self, left: ExprKind, comparison: Comparison, right: Expr) -> Expr {
        self.node(ExprKind::Compare(Box::new(self.node(left)), vec![(comparison, right)]))
    }

    fn either(&self, test: Expr, then: Expr, otherwise: ExprKind) -> Expr {
        self.node(ExprKind::If(Box::new(test), Box::new(then), Box::new(self.node(otherwise))))
    }

    fn add_state(&mut self, index: usize) {
        self.rules.globals.push(Global::State(self.rules.states.len()));
        self.rules.states.push(State {
            name: format!("last move {index}"),
            domain: DeclaredDomain::Int,
            is_resizable: false,
            start: self.node(ExprKind::Int(0)),
            ty: Type::NUMBER,
            symbols: None,
            span: self.span,
        });
    }

    /// Sets the variables of the last move to `values`, and any further ones to 0.
    fn setting(&self, values: impl IntoIterator<Item = Expr>) -> Vec<Statement> {
        let values = values.into_iter().chain(std::iter::repeat(self.node(ExprKind::Int(0))));
        let assign = |(state, value)| StatementKind::Assign {
            target: Variable::State(state),
            indices: Vec::new(),
            operator: None,
            value,
        };
        (self.last..self.rules.states.len())
            .zip(values)
            .map(|both| Statement { kind: assign(both), span: self.span })
            .collect()
    }

    fn recording(&self, rule: &MoveRule, number: i64) -> MoveRule {
        let is_opponent = self.compare(
            ExprKind::Mover,
            Comparison::NotEqual,
            self.node(ExprKind::Int(self.strategy.player.number())),
        );
        let values =
            [ExprKind::Int(number)].into_iter().chain(rule.choices.iter().map(|choice| ExprKind::Local(choice.slot)));
        let setting =
            self.setting(values.map(|value| self.either(is_opponent.clone(), self.node(value), ExprKind::Int(0))));
        MoveRule { body: [rule.body.clone(), setting].concat(), ..rule.clone() }
    }

    /// `body`, which is from a rule of the strategy and reads `choices` of the last move as its first locals.
    fn call(&mut self, body: Expr, choices: usize) -> Expr {
        let reads = Reads { state: true, turn: true, stuck: false };
        self.rules.functions.push(Function { name: self.strategy.name.clone(), arity: choices, body, reads });
        let arguments = (1..=choices).map(|index| self.node(ExprKind::State(self.last + index))).collect();
        self.node(ExprKind::Call(self.rules.functions.len() - 1, arguments))
    }

    /// Whether `trigger` applies, and how many choices of the last move it names.
    fn applies(&mut self, trigger: &Trigger) -> Option<(Expr, usize)> {
        let last_rule_is = |number: usize| {
            self.compare(ExprKind::State(self.last), Comparison::Equal, self.node(ExprKind::Int(number as i64)))
        };
        Some(match trigger {
            Trigger::Always => (self.node(ExprKind::Bool(true)), 0),
            Trigger::Opening => (last_rule_is(0), 0),
            Trigger::After { rule, slots, condition } => {
                slots.iter().copied().eq(0..slots.len()).then_some(())?;
                let mut tests = vec![last_rule_is(rule + 1)];
                tests.extend(condition.clone().map(|condition| self.call(condition, slots.len())));
                (self.node(ExprKind::And(tests)), slots.len())
            }
        })
    }

    /// The moves that `rule` names. Each choice is fixed to its argument, and the guard asks that it be among those allowed.
    fn advising(&mut self, rule: &StrategyRule) -> Option<MoveRule> {
        let Play { rule: played, arguments, clauses } = rule.play.as_ref()?;
        let mut derived = self.rules.moves[*played].clone();
        let (applies, named) = self.applies(&rule.trigger)?;
        let mut choices = Vec::new();
        let values: Vec<Expr> = if clauses.is_empty() {
            let calls: Vec<Expr> = arguments.iter().map(|argument| self.call(argument.clone(), named)).collect();
            calls.into_iter().map(|call| self.either(applies.clone(), call, ExprKind::Int(0))).collect()
        } else {
            let element = self.node(ExprKind::List(arguments.clone()));
            let each = Comprehension { element, clauses: clauses.clone(), is_generator: false };
            let (each, slot) =
                (self.call(self.node(ExprKind::Comprehension(Box::new(each))), named), derived.locals.len());
            derived.locals.push(Local {
                name: "arguments".to_owned(),
                ty: Type { depth: 1, boolean: false },
                mutable: false,
            });
            choices.push(Choice { slot, list: self.either(applies.clone(), each, ExprKind::List(Vec::new())) });
            let entry = |index: usize| {
                ExprKind::Index(
                    Box::new(self.node(ExprKind::Local(slot))),
                    Box::new(self.node(ExprKind::Int(index as i64))),
                )
            };
            (0..arguments.len()).map(|index| self.node(entry(index))).collect()
        };
        let mut tests = vec![applies];
        for (Choice { slot, list }, value) in std::mem::take(&mut derived.choices).into_iter().zip(values) {
            tests.push(self.compare(ExprKind::Local(slot), Comparison::In, list));
            choices.push(Choice { slot, list: self.node(ExprKind::List(vec![value])) });
        }
        tests.extend(derived.guard.take());
        derived.body.extend(self.setting([]));
        Some(MoveRule { choices, guard: Some(self.node(ExprKind::And(tests))), ..derived })
    }
}
