//! Infers and checks types, and checks that constants are constant.
//!
//! Each name starts with an unknown type, and each use of it unifies that with what the use needs. A function has no
//! type of its own: its body is checked once for each list of argument types that it is called with, and once with
//! unknown ones, so that an error shows even if it is never called. An error does not stop the check.

mod builtin;
mod constancy;
mod expression;
mod unify;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::unify::{Outline, Ty, Unifier};
use crate::tree::{
    DeclaredDomain, Expr, Global, MoveRule, Show, Statement, StatementKind, StrategyRule, Style, SymmetryKind, Trigger,
    Type, Variable,
};
use crate::{Diagnostic, Formula, Report, Rules, Source, Span};

/// Checks `rules`, and fills in the types of their constants, state and locals.
pub(crate) fn rules(rules: &mut Rules, diagnostics: &mut Vec<Diagnostic>) {
    constancy::check(rules, diagnostics);
    let mut checker = Checker::new(rules, &rules.source);
    let locals = checker.declarations();
    let Checker { types, constants, states, diagnostics: found, .. } = checker;
    diagnostics.extend(found);
    for (constant, ty) in rules.constants.iter_mut().zip(constants) {
        constant.ty = types.settled(ty);
    }
    for (state, ty) in rules.states.iter_mut().zip(states) {
        state.ty = types.settled(ty);
    }
    for (rule, locals) in rules.moves.iter_mut().zip(locals) {
        for (local, ty) in rule.locals.iter_mut().zip(locals) {
            local.ty = types.settled(ty);
        }
    }
}

/// Checks that `formula` has type `wanted`.
pub(crate) fn formula(rules: &Rules, formula: &Formula, wanted: Type) -> Result<(), Report> {
    let mut checker = Checker::new(rules, &formula.source);
    checker.constants = rules.constants.iter().map(|constant| constant.ty.into()).collect();
    checker.states = rules.states.iter().map(|state| state.ty.into()).collect();
    checker.expect(&formula.expr, wanted.into());
    Report::unless_empty(checker.diagnostics)
}

struct Checker<'a> {
    rules: &'a Rules,
    /// The text of what is being checked now.
    source: &'a Arc<Source>,
    types: Unifier,
    constants: Vec<Ty>,
    states: Vec<Ty>,
    locals: Vec<Ty>,
    /// A function is checked once for each list of argument types.
    results: FxHashMap<(usize, Vec<Outline>), Outline>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Checker<'a> {
    fn new(rules: &'a Rules, source: &'a Arc<Source>) -> Self {
        Self {
            rules,
            source,
            types: Unifier::default(),
            constants: Vec::new(),
            states: Vec::new(),
            locals: Vec::new(),
            results: FxHashMap::default(),
            diagnostics: Vec::new(),
        }
    }

    /// Reports an error, and returns a type that fits anywhere, so that no further message follows from it.
    fn fail(&mut self, span: Span, message: impl Into<String>, help: Option<String>) -> Ty {
        let mut diagnostic = Diagnostic::new(message).at(self.source, span);
        if let Some(help) = help {
            diagnostic = diagnostic.with_help(help);
        }
        if self.diagnostics.len() < 10 * Report::MOST {
            self.diagnostics.push(diagnostic);
        }
        self.types.fresh()
    }

    fn local(&mut self, slot: usize) -> Ty {
        while self.locals.len() <= slot {
            self.locals.push(self.types.fresh());
        }
        self.locals[slot]
    }

    /// Checks an expression that has locals of its own.
    fn alone(&mut self, expr: &Expr, wanted: Ty) {
        self.locals.clear();
        self.expect(expr, wanted);
    }

    /// Returns the types of each move's locals.
    fn declarations(&mut self) -> Vec<Vec<Ty>> {
        let rules = self.rules;
        self.constants = rules.constants.iter().map(|_| self.types.fresh()).collect();
        self.states = rules.states.iter().map(|_| self.types.fresh()).collect();
        for &global in &rules.globals {
            match global {
                Global::Constant(index) => self.alone(&rules.constants[index].value, self.constants[index]),
                Global::State(index) => self.state(index),
            }
        }
        for (index, function) in rules.functions.iter().enumerate() {
            self.result(index, vec![Outline::UNKNOWN; function.arity], function.body.span);
        }
        for condition in rules.requirements.iter().chain(rules.endings.iter().map(|ending| &ending.condition)) {
            self.alone(condition, Ty::BOOLEAN);
        }
        for payoff in &rules.payoffs {
            self.alone(&payoff.gain.points, Ty::NUMBER);
            self.alone(&payoff.condition, Ty::BOOLEAN);
        }
        let locals: Vec<_> = rules.moves.iter().map(|rule| self.move_rule(rule)).collect();
        for rule in rules.strategies.iter().flat_map(|strategy| &strategy.rules) {
            self.strategy_rule(rule, &locals);
        }
        self.hints();
        for show in &rules.shows {
            self.show(show);
        }
        locals
    }

    fn state(&mut self, index: usize) {
        let state = &self.rules.states[index];
        self.alone(&state.start, self.states[index]);
        if let DeclaredDomain::Among(list) = &state.domain {
            self.alone(list, Ty::NUMBER.listed());
        }
        let ty = self.types.resolved(self.states[index]);
        if state.is_resizable && ty.depth == 0 {
            let help = "write its start in square brackets, or leave out `list(…)`".to_owned();
            self.fail(
                state.span,
                format!("`{}` is declared as a list, but does not start as one", state.name),
                Some(help),
            );
        } else if state.is_resizable && matches!(state.domain, DeclaredDomain::Implied) {
            self.fit(ty, Ty::BOOLEAN.at_depth(ty.depth), state.start.span);
        }
        if self.types.settled(self.states[index]).boolean && !matches!(state.domain, DeclaredDomain::Implied) {
            let help =
                format!("write `state {}{} = …`", state.name, if state.is_resizable { ": list(bool)" } else { "" });
            self.fail(state.span, "booleans have no domain", Some(help));
        }
    }

    fn move_rule(&mut self, rule: &MoveRule) -> Vec<Ty> {
        self.locals = rule.locals.iter().map(|_| self.types.fresh()).collect();
        for choice in &rule.choices {
            self.locals[choice.slot] = self.entry_of(&choice.list);
        }
        if let Some(guard) = &rule.guard {
            self.expect(guard, Ty::BOOLEAN);
        }
        self.body(&rule.body);
        std::mem::take(&mut self.locals)
    }

    fn body(&mut self, body: &[Statement]) {
        for statement in body {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Assign { target, indices, operator, value } => {
                let mut ty = match *target {
                    Variable::State(index) => self.states[index],
                    Variable::Local(slot) => self.local(slot),
                };
                for index in indices {
                    self.expect(index, Ty::NUMBER);
                    ty = self.entry(ty, statement.span);
                }
                match operator {
                    None => self.expect(value, ty),
                    Some(operator) => {
                        let result = self.binary(*operator, (ty, statement.span), value);
                        self.fit(result, ty, statement.span);
                    }
                }
            }
            StatementKind::Let { pattern, value } => {
                let ty = self.infer(value);
                self.bind(pattern, ty, value.span);
            }
            StatementKind::If { branches, otherwise } => {
                for (condition, body) in branches {
                    self.expect(condition, Ty::BOOLEAN);
                    self.body(body);
                }
                self.body(otherwise);
            }
            StatementKind::For { pattern, list, body } => {
                let ty = self.entry_of(list);
                self.bind(pattern, ty, list.span);
                self.body(body);
            }
            StatementKind::While { condition, body } => {
                self.expect(condition, Ty::BOOLEAN);
                self.body(body);
            }
            StatementKind::Again => {}
            StatementKind::Gain(gain) => self.expect(&gain.points, Ty::NUMBER),
            StatementKind::Split { states, parts } => {
                for (value, &state) in parts.iter().flat_map(|part| part.iter().zip(states)) {
                    self.expect(value, self.states[state]);
                }
            }
        }
    }

    fn strategy_rule(&mut self, rule: &StrategyRule, locals: &[Vec<Ty>]) {
        let moves = &self.rules.moves;
        let choices = |rule: usize| moves[rule].choices.iter().map(move |choice| locals[rule][choice.slot]);
        self.locals.clear();
        if let Trigger::After { rule, slots, condition } = &rule.trigger {
            for (&slot, ty) in slots.iter().zip(choices(*rule)) {
                self.local(slot);
                self.locals[slot] = ty;
            }
            if let Some(condition) = condition {
                self.expect(condition, Ty::BOOLEAN);
            }
        }
        if let Some(play) = &rule.play {
            self.clauses(&play.clauses);
            for (argument, ty) in play.arguments.iter().zip(choices(play.rule)) {
                self.expect(argument, ty);
            }
        }
    }

    fn show(&mut self, show: &Show) {
        for (at, argument) in show.arguments.iter().enumerate() {
            // How many levels of list this argument of this style may have.
            let depths = match (show.style, at) {
                (Style::Heaps, _) | (Style::Graph, 1) => 0..=1,
                (Style::Grid | Style::Dominoes, _) => 1..=2,
                (Style::Hex | Style::Links | Style::Graph, _) | (Style::Track, 2) => 2..=2,
                (Style::Vertices, 0) | (Style::Stalks | Style::Boxes, _) => 2..=2,
                (Style::Chocolate | Style::Vertices, _) | (Style::Coins, 0) => 1..=1,
                _ => 0..=0,
            };
            self.locals.clear();
            let ty = self.infer(argument);
            if !depths.contains(&ty.depth) {
                self.fit(ty, Ty::NUMBER.at_depth(*depths.end()), argument.span);
            }
        }
    }

    fn hints(&mut self) {
        let rules = self.rules;
        for symmetry in &rules.symmetries {
            let name = &rules.states[symmetry.state].name;
            let ty = self.types.settled(self.states[symmetry.state]);
            if ty.depth == 0 {
                self.fail(symmetry.span, format!("a symmetry rearranges a list, but `{name}` is {ty}"), None);
            } else if rules.states[symmetry.state].is_resizable {
                if symmetry.kind != SymmetryKind::Order && ty.depth > 1 {
                    let help = "only `order` suits lists of lists whose lengths change".to_owned();
                    self.fail(symmetry.span, format!("`{name}` is no grid, since its lengths may change"), Some(help));
                }
            } else if ty.depth > 2 && symmetry.kind != SymmetryKind::Order {
                self.fail(symmetry.span, format!("this symmetry needs a list or a grid, but `{name}` is {ty}"), None);
            }
        }
        if let Some(parts) = &rules.parts {
            let name = &rules.states[parts.state].name;
            let ty = self.types.settled(self.states[parts.state]);
            if rules.has_resizable_lists() {
                let help = "remove this line; `split` leaves independent parts in any game".to_owned();
                self.fail(parts.span, "`regions` needs a state whose lists keep their lengths", Some(help));
            } else if ty.depth != 2 {
                self.fail(parts.span, format!("`regions` needs a grid, but `{name}` is {ty}"), None);
            }
            self.alone(&parts.value, Type { depth: 0, ..ty }.into());
        }
    }
}
