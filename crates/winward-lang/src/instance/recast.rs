//! One game as a member of a family: with params as a part of the position, or with a part of the position held fixed.
//!
//! A theorem about every `k` is a theorem about the game in which `k` is a state variable that no move changes. So it
//! needs no reading of the rules of its own. Whatever constant is made from such a param, or from the length of a list
//! in the state, becomes a function, and a domain that is made from one becomes a requirement.

use std::sync::Arc;

use super::Instance;
use crate::tree::{
    Builtin, Clause, Comparison, Comprehension, DeclaredDomain, Expr, ExprKind, Function, Global, Pattern, State,
    Statement, StatementKind, Type, Variable,
};
use crate::{Diagnostic, Domain, Formula, Position, Rules, Span, Value};

/// The parser has capped the depth of expressions without that of the constants in them.
const MOST_ADDED_DEPTH: usize = 200;

/// A declaration that other expressions can read.
#[derive(Clone, Copy)]
enum Declared {
    Constant(usize),
    Function(usize),
    /// That of this state variable.
    Domain(usize),
}

/// Where everything goes in the new rules.
struct Recasting<'a> {
    old: &'a Instance,
    /// What stands for each constant that varies.
    stand_ins: Vec<Option<ExprKind>>,
    /// The new index of each state variable.
    states: Vec<usize>,
    /// The new index of each function so far.
    functions: Vec<usize>,
    /// For each state variable whose domain varies, the function that gives the domain.
    domains: Vec<Option<usize>>,
    rules: Rules,
}

impl Instance {
    /// The game in which the constants `params` are state variables over the naturals, in the order of the rules, and no
    /// constant rests on the length of a list in the state. It has no hints and no strategies.
    pub fn with_varying(&self, params: &[usize]) -> Result<Self, Diagnostic> {
        let old = self.rules();
        let mut recasting = Recasting {
            old: self,
            stand_ins: vec![None; old.constants.len()],
            states: Vec::new(),
            functions: Vec::new(),
            domains: vec![None; old.states.len()],
            rules: Rules::clone(old),
        };
        let start = recasting.place_states(params)?;
        recasting.make_functions()?;
        let domains = recasting.rewrite_states();
        recasting.rewrite_play();
        let is_a_state = |global: &Global| matches!(global, Global::State(_));
        let set = old.globals.iter().zip(&recasting.rules.globals).filter(|(own, _)| self.is_set(**own));
        let set = set.filter(|(own, new)| is_a_state(own) == is_a_state(new)).map(|(_, new)| *new).collect();
        let rules = Rules { stand_ins: recasting.stand_ins, ..recasting.rules };
        Ok(Self { domains: domains.into(), set, ..self.with_rules(rules, Position { state: start, ..self.start }) })
    }

    /// The game kept to the positions that meet each of those parts of `condition`, between its `and`s, which no move can
    /// change. Also tells whether that was all of it.
    pub fn kept_to(&self, condition: &Formula) -> (Self, bool) {
        let parts = match &condition.expr.kind {
            ExprKind::And(parts) => parts.as_slice(),
            _ => std::slice::from_ref(&condition.expr),
        };
        let mut rules = Rules::clone(self.rules());
        let lasting: Vec<Expr> = parts.iter().filter(|part| rules.lasts(part)).cloned().collect();
        let is_whole = lasting.len() == parts.len();
        let place = rules.states[0].span;
        // They go first, since the rules' own requirements may be errors where they fail.
        rules.requirements.splice(..0, lasting.into_iter().map(|part| part.placed_at(place)));
        (self.with_rules(rules, self.start.clone()), is_whole)
    }

    /// The game whose positions all have the start's values for `states`. Each must be one that [`Self::can_pin`].
    #[must_use]
    pub fn pinning(&self, states: &[usize]) -> Self {
        Self { pinned: states.into(), ..self.clone() }
    }

    /// Whether no legal move changes this state variable: none assigns to it, or its domain has just its one value.
    pub fn can_pin(&self, state: usize) -> bool {
        let (value, domain) = (&self.start.state[state], &self.domains[state]);
        let has_one_value = domain.least().is_some() && domain.least() == domain.greatest();
        let keeps_its_value = has_one_value && !self.rules.states[state].is_resizable || !self.rules.assigns_to(state);
        keeps_its_value && value.leaves().into_iter().all(|number| domain.contains(number))
    }

    /// Whether only positions with the start's value for this state variable are considered.
    pub fn is_pinned(&self, state: usize) -> bool {
        self.pinned.contains(&state)
    }
}

impl Rules {
    /// Whether some move assigns to this state variable, or splits on it.
    pub fn assigns_to(&self, state: usize) -> bool {
        self.moves.iter().flat_map(|rule| rule.statements()).any(|statement| match &statement.kind {
            StatementKind::Assign { target, .. } => *target == Variable::State(state),
            StatementKind::Split { states, .. } => states.contains(&state),
            _ => false,
        })
    }

    /// Whether `expr` has the same value after any move.
    pub fn lasts(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Mover | ExprKind::Other | ExprKind::Stuck => false,
            ExprKind::State(state) => !self.assigns_to(*state),
            ExprKind::Builtin(Builtin::Len, list) if let ExprKind::State(state) = list[0].kind => {
                !self.states[state].is_resizable
            }
            ExprKind::Call(function, _) if !self.function_lasts(*function) => false,
            other => other.children().into_iter().all(|child| self.lasts(child)),
        }
    }

    /// Functions may call each other many times over, so each is looked at only once.
    fn function_lasts(&self, function: usize) -> bool {
        let mut called = vec![function];
        let mut done = 0;
        while let Some(&next) = called.get(done) {
            done += 1;
            let mut body = self.functions[next].body.clone();
            body.rewrite(&mut |kind| {
                if let ExprKind::Call(inner, arguments) = kind {
                    called.extend((!called.contains(inner)).then_some(*inner));
                    *kind = ExprKind::List(std::mem::take(arguments));
                }
            });
            if !self.lasts(&body) {
                return false;
            }
        }
        true
    }
}

impl Recasting<'_> {
    /// Orders the new state variables, and returns their start values.
    fn place_states(&mut self, params: &[usize]) -> Result<Vec<Value>, Diagnostic> {
        let old = self.old.rules();
        let mut start = Vec::new();
        self.rules.states.clear();
        for global in &mut self.rules.globals {
            let index = start.len();
            match *global {
                Global::State(state) => {
                    self.states.push(index);
                    self.rules.states.push(old.states[state].clone());
                    start.push(self.old.start().state[state].clone());
                }
                Global::Constant(constant) if params.contains(&constant) => {
                    let declared = &old.constants[constant];
                    let span = declared.value.span;
                    let Some(value) = self.old.constants()[constant].as_int().map(|value| value.max(0)) else {
                        let message = format!("`{}` is {}, and only a number can vary", declared.name, declared.ty);
                        return Err(old.diagnostic(span, message));
                    };
                    self.stand_ins[constant] = Some(ExprKind::State(index));
                    self.rules.states.push(State {
                        name: declared.name.clone(),
                        domain: DeclaredDomain::Nat,
                        is_resizable: false,
                        start: node(ExprKind::Int(value), span),
                        ty: Type::NUMBER,
                        symbols: None,
                        span,
                    });
                    start.push(value.into());
                }
                Global::Constant(_) => continue,
            }
            *global = Global::State(index);
        }
        Ok(start)
    }

    /// Lists the functions in the order of the text, with a new one for each constant and each domain that varies.
    fn make_functions(&mut self) -> Result<(), Diagnostic> {
        let old = self.old.rules();
        let constants = old.constants.iter().enumerate().map(|(at, own)| (Declared::Constant(at), &own.value));
        let functions = old.functions.iter().enumerate().map(|(at, own)| (Declared::Function(at), &own.body));
        let domains = old.states.iter().enumerate().filter_map(|(at, own)| match &own.domain {
            DeclaredDomain::Among(list) => Some((Declared::Domain(at), list)),
            _ => None,
        });
        let mut declarations: Vec<(Declared, &Expr)> = constants.chain(functions).chain(domains).collect();
        declarations.sort_by_key(|(_, expr)| expr.span.start);

        self.rules.functions.clear();
        let mut added_depth = 0;
        for (declared, expr) in declarations {
            let mut body = expr.clone();
            self.rewrite(&mut body);
            let reads = self.rules.reads(&body);
            let index = self.rules.functions.len();
            match declared {
                Declared::Function(function) => {
                    self.functions.push(index);
                    self.rules.functions.push(Function { body, reads, ..old.functions[function].clone() });
                    continue;
                }
                _ if !reads.state => continue,
                Declared::Constant(constant) if self.stand_ins[constant].is_some() => continue,
                Declared::Constant(constant) if self.old.is_set(Global::Constant(constant)) => continue,
                Declared::Constant(constant) => self.stand_ins[constant] = Some(ExprKind::Call(index, Vec::new())),
                Declared::Domain(state) => self.domains[state] = Some(index),
            }
            added_depth += 1 + usize::from(body.depth);
            if added_depth > MOST_ADDED_DEPTH {
                return Err(old.diagnostic(expr.span, "too many constants are made from what is to vary"));
            }
            // No text can name it.
            self.rules.functions.push(Function { name: format!("constant {index}"), arity: 0, body, reads });
        }
        for (constant, stand_in) in self.rules.constants.iter_mut().zip(&self.stand_ins) {
            constant.is_param &= stand_in.is_none();
        }
        Ok(())
    }

    /// Rewrites the start values and the requirements. Returns the domains.
    fn rewrite_states(&mut self) -> Vec<Domain> {
        let mut states = std::mem::take(&mut self.rules.states);
        let mut domains = vec![Domain::Nat; states.len()];
        let mut requirements = Vec::new();
        for (old, &new) in self.states.iter().enumerate() {
            let state = &mut states[new];
            self.rewrite(&mut state.start);
            domains[new] = self.old.domains()[old].clone();
            let Some(function) = self.domains[old] else { continue };
            let is_natural = matches!(&self.rules.functions[function].body.kind,
                ExprKind::Range(first, _) if matches!(first.kind, ExprKind::Int(0..)));
            (state.domain, domains[new]) =
                if is_natural { (DeclaredDomain::Nat, Domain::Nat) } else { (DeclaredDomain::Int, Domain::Int) };
            requirements.push(lies_in(new, state, function));
        }
        for mut requirement in std::mem::take(&mut self.rules.requirements) {
            self.rewrite(&mut requirement);
            requirements.push(requirement);
        }
        self.rules.states = states;
        self.rules.requirements = requirements;
        domains
    }

    fn rewrite_play(&mut self) {
        let mut rules = std::mem::replace(&mut self.rules, Rules::blank(Arc::clone(&self.old.rules().source)));
        for rule in &mut rules.moves {
            let head = rule.choices.iter_mut().map(|choice| &mut choice.list).chain(&mut rule.guard);
            head.for_each(|expr| self.rewrite(expr));
            self.rewrite_body(&mut rule.body);
        }
        let endings = rules.endings.iter_mut().map(|ending| &mut ending.condition);
        let payoffs = rules.payoffs.iter_mut().flat_map(|payoff| [&mut payoff.condition, &mut payoff.gain.points]);
        endings.chain(payoffs).for_each(|expr| self.rewrite(expr));
        self.rules = Rules { symmetries: Vec::new(), parts: None, strategies: Vec::new(), shows: Vec::new(), ..rules };
    }

    fn rewrite_body(&self, body: &mut [Statement]) {
        for statement in body {
            match &mut statement.kind {
                StatementKind::Assign { target, indices, value, .. } => {
                    if let Variable::State(state) = target {
                        *state = self.states[*state];
                    }
                    indices.iter_mut().chain([value]).for_each(|expr| self.rewrite(expr));
                }
                StatementKind::Let { value, .. } => self.rewrite(value),
                StatementKind::If { branches, otherwise } => {
                    for (condition, body) in branches {
                        self.rewrite(condition);
                        self.rewrite_body(body);
                    }
                    self.rewrite_body(otherwise);
                }
                StatementKind::For { list: head, body, .. } | StatementKind::While { condition: head, body } => {
                    self.rewrite(head);
                    self.rewrite_body(body);
                }
                StatementKind::Again => {}
                StatementKind::Gain(gain) => self.rewrite(&mut gain.points),
                StatementKind::Split { states, parts } => {
                    states.iter_mut().for_each(|state| *state = self.states[*state]);
                    parts.iter_mut().flatten().for_each(|expr| self.rewrite(expr));
                }
            }
        }
    }

    fn rewrite(&self, expr: &mut Expr) {
        expr.rewrite(&mut |kind| match kind {
            ExprKind::State(state) => *state = self.states[*state],
            ExprKind::Call(function, _) => *function = self.functions[*function],
            ExprKind::Constant(constant) if let Some(stand_in) = &self.stand_ins[*constant] => *kind = stand_in.clone(),
            _ => {}
        });
    }
}

pub(super) fn node(kind: ExprKind, span: Span) -> Expr {
    let depth = 1 + kind.children().iter().map(|child| child.depth).max().unwrap_or(0);
    Expr { kind, span, depth }
}

/// The condition that each number of `state`, which has the index `index`, is in the list that `function` gives.
fn lies_in(index: usize, state: &State, function: usize) -> Expr {
    let node = |kind| node(kind, state.span);
    let is_inside = |number| {
        let list = node(ExprKind::Call(function, Vec::new()));
        node(ExprKind::Compare(Box::new(node(number)), vec![(Comparison::In, list)]))
    };
    if state.ty.depth == 0 {
        return is_inside(ExprKind::State(index));
    }
    let numbers = node(ExprKind::Builtin(Builtin::Flatten, vec![node(ExprKind::State(index))]));
    let each = Comprehension {
        element: is_inside(ExprKind::Local(0)),
        clauses: vec![Clause::For(Pattern::Local(0), numbers)],
        is_generator: true,
    };
    node(ExprKind::Builtin(Builtin::All, vec![node(ExprKind::Comprehension(Box::new(each)))]))
}
