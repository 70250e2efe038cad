//! Writes rules out again in another way, with the same meaning.
//!
//! Locals get new names, and hints, strategies and pictures are left out.

mod expression;

use winward_core::Player;
use winward_lang::tree::{
    Comparison, DeclaredDomain, Expr, ExprKind, Gain, Global, MoveRule, Statement, StatementKind, Variable, Winner,
};
use winward_lang::{Instance, Rules, Span, Value};

use crate::draft::{Draft, MoveDraft};

/// A way to write rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// As they are.
    Plain,
    /// `0 == x` for `x == 0`, and `1 + n` for `n + 1`.
    OperandsSwapped,
    /// `not x != 0` for `x == 0`, and De Morgan's laws.
    Negated,
    /// Each guard is a call of a function.
    GuardsThroughFunctions,
    /// Each guard is a filter on the last list of choices.
    GuardsThroughLists,
    /// `x += 1` within the domain `0..1`, for `if x == 0: x = 1`.
    GuardsThroughDomains,
    /// Booleans for the cells of a board with the domain `0..1`.
    Booleans,
    /// One list for the rows of a grid. The rules must not count on an error for an index that is out of range.
    FlatList,
    /// The moves from last to first, and so their choices where those are independent.
    ChoicesReordered,
}

impl Spelling {
    /// Each but the plain one.
    pub const OTHERS: [Self; 8] = [
        Self::OperandsSwapped,
        Self::Negated,
        Self::GuardsThroughFunctions,
        Self::GuardsThroughLists,
        Self::GuardsThroughDomains,
        Self::Booleans,
        Self::FlatList,
        Self::ChoicesReordered,
    ];
}

/// The rules in that spelling, unless it changes nothing that [`Spelling::Plain`] does not.
pub fn respelt(text: &str, spelling: Spelling) -> Option<String> {
    let instance = crate::instance(text);
    let [plain, other] = [Spelling::Plain, spelling].map(|spelling| Some(draft(&instance, spelling)?.to_string()));
    other.filter(|other| spelling == Spelling::Plain || Some(other) != plain.as_ref())
}

pub(crate) fn draft(instance: &Instance, spelling: Spelling) -> Option<Draft> {
    let rules = instance.rules();
    let suits = |&state: &usize| match spelling {
        Spelling::Booleans => rules.states[state].ty.depth > 0 && holds_bits(rules, state),
        Spelling::FlatList => rules.states[state].ty.depth == 2,
        _ => false,
    };
    let board = (0..rules.states.len()).find(suits);
    let printer = Printer { instance, rules, spelling, board };
    let assignments = rules.moves.iter().flat_map(MoveRule::statements);
    assignments.map(|statement| &statement.kind).all(|kind| printer.can_write(kind)).then(|| printer.draft())
}

fn holds_bits(rules: &Rules, state: usize) -> bool {
    !rules.states[state].is_resizable
        && matches!(&rules.states[state].domain, DeclaredDomain::Among(list) if rules.source.slice(list.span) == "0..1")
}

struct Printer<'a> {
    instance: &'a Instance,
    rules: &'a Rules,
    spelling: Spelling,
    /// The state variable that becomes booleans or a flat list.
    board: Option<usize>,
}

impl Printer<'_> {
    fn can_write(&self, kind: &StatementKind) -> bool {
        match kind {
            StatementKind::Assign { target: Variable::State(state), indices, operator, value }
                if self.board == Some(*state) =>
            {
                let is_bit = operator.is_none() && matches!(value.kind, ExprKind::Int(0 | 1));
                indices.len() == usize::from(self.rules.states[*state].ty.depth)
                    && (is_bit || self.spelling == Spelling::FlatList)
            }
            _ => true,
        }
    }

    /// The rows and columns of a grid.
    fn shape(&self, state: usize) -> (u64, u64) {
        let rows = self.instance.start().state[state].as_list().unwrap();
        (rows.len(), rows.get(0).as_ref().and_then(Value::as_list).map_or(0, |row| row.len()))
    }

    fn draft(&self) -> Draft {
        let rules = self.rules;
        let mut draft = Draft { head: self.head(), ..Draft::default() };
        for rule in &rules.moves {
            let rule = self.move_rule(rule, &mut draft.head);
            draft.moves.push(rule);
        }
        if self.spelling == Spelling::ChoicesReordered {
            draft.moves.reverse();
        }
        for ending in &rules.endings {
            let result = player(ending.winner).map_or("draw".to_owned(), |winner| format!("{winner} wins"));
            draft.endings.push(format!("{result} if {}", self.expression(&ending.condition)));
        }
        for payoff in &rules.payoffs {
            draft.endings.push(format!("{} if {}", self.gain(&payoff.gain), self.expression(&payoff.condition)));
        }
        let endless = rules.endless.and_then(|winner| player(Winner::Fixed(winner)));
        draft.tail.extend(endless.map(|winner| format!("{winner} wins if endless")));
        draft.tail.extend(rules.misere.then(|| "misere".to_owned()));
        draft
    }

    /// The declarations before the moves, in the order written, since each may use the earlier ones.
    fn head(&self) -> Vec<String> {
        let rules = self.rules;
        let mut lines: Vec<(Span, String)> = Vec::new();
        for &global in &rules.globals {
            lines.push(match global {
                Global::State(state) => (rules.states[state].span, self.state(state)),
                Global::Constant(index) => {
                    let constant = &rules.constants[index];
                    let word = if constant.is_param { "param" } else { "let" };
                    (constant.value.span, format!("{word} {} = {}", constant.name, self.expression(&constant.value)))
                }
            });
        }
        for function in &rules.functions {
            let arguments: Vec<_> = (0..function.arity).map(expression::local).collect();
            let body = self.expression(&function.body);
            lines.push((function.body.span, format!("def {}({}) = {body}", function.name, arguments.join(", "))));
        }
        lines
            .extend(rules.requirements.iter().map(|holds| (holds.span, format!("require {}", self.expression(holds)))));
        lines.sort_by_key(|(span, _)| rules.source.line_and_column(*span));
        lines.into_iter().map(|(_, line)| line).collect()
    }

    fn state(&self, index: usize) -> String {
        let state = &self.rules.states[index];
        let name = &state.name;
        let start = self.expression(&state.start);
        let domain = match &state.domain {
            DeclaredDomain::Implied => None,
            DeclaredDomain::Nat => Some("nat".into()),
            DeclaredDomain::Int => Some("int".into()),
            DeclaredDomain::Among(list) => Some(self.expression(list)),
        };
        let domain = match domain {
            domain if state.is_resizable => format!(": list({})", domain.as_deref().unwrap_or("bool")),
            Some(domain) => format!(": {domain}"),
            None => String::new(),
        };
        match (self.spelling, state.ty.depth) {
            _ if self.board != Some(index) => format!("state {name}{domain} = {start}"),
            (Spelling::FlatList, _) => format!("state {name}{domain} = flatten({start})"),
            (_, 1) => format!("state {name} = [bit == 1 for bit in {start}]"),
            _ => format!("state {name} = [[bit == 1 for bit in bits] for bits in {start}]"),
        }
    }

    fn move_rule(&self, rule: &MoveRule, head: &mut Vec<String>) -> MoveDraft {
        let choices = rule.choices.iter().map(|choice| (expression::local(choice.slot), self.expression(&choice.list)));
        let conjuncts = match &rule.guard {
            Some(Expr { kind: ExprKind::And(all), .. }) if self.spelling != Spelling::Negated => all.iter().collect(),
            guard => Vec::from_iter(guard),
        };
        let mut draft = MoveDraft {
            name: rule.name.clone(),
            choices: choices.collect(),
            guard: conjuncts.iter().map(|conjunct| self.expression(conjunct)).collect(),
            body: self.block(&rule.body),
        };
        let guard = draft.guard.join(" and ");
        match (self.spelling, draft.choices.last_mut()) {
            (Spelling::GuardsThroughFunctions, Some(_)) if !guard.is_empty() => {
                let names: Vec<_> = draft.choices.iter().map(|(name, _)| name.as_str()).collect();
                let call = format!("may_{}({})", rule.name, names.join(", "));
                head.push(format!("def {call} = {guard}"));
                draft.guard = vec![call];
            }
            (Spelling::GuardsThroughLists, Some((name, list))) if !guard.is_empty() => {
                *list = format!("[{name} for {name} in {list} if {guard}]");
                draft.guard.clear();
            }
            (Spelling::GuardsThroughDomains, _) => {
                conjuncts.iter().for_each(|conjunct| self.leave_to_the_domain(conjunct, &mut draft));
            }
            (Spelling::ChoicesReordered, _) if !rule.choices.iter().any(|choice| reads_a_local(&choice.list)) => {
                draft.choices.reverse();
            }
            _ => {}
        }
        draft
    }

    /// Drops `conjunct` if it says that a bit is 0 which the move sets to 1.
    fn leave_to_the_domain(&self, conjunct: &Expr, draft: &mut MoveDraft) {
        let ExprKind::Compare(cell, rest) = &conjunct.kind else { return };
        let is_test = matches!(rest[..], [(Comparison::Equal, Expr { kind: ExprKind::Int(0), .. })]);
        let is_bit = expression::state_read(cell).is_some_and(|(state, _)| holds_bits(self.rules, state));
        let cell = self.expression(cell);
        let write = draft.body.iter_mut().find(|line| **line == format!("{cell} = 1"));
        if let Some(write) = write.filter(|_| is_test && is_bit) {
            *write = format!("{cell} += 1");
            draft.guard.retain(|kept| *kept != self.expression(conjunct));
        }
    }

    fn block(&self, statements: &[Statement]) -> Vec<String> {
        statements.iter().flat_map(|statement| self.statement(&statement.kind)).collect()
    }

    fn nested(&self, head: String, body: &[Statement]) -> Vec<String> {
        std::iter::once(head).chain(self.block(body).into_iter().map(|line| format!("    {line}"))).collect()
    }

    fn gain(&self, gain: &Gain) -> String {
        format!("{} gains {}", player(gain.player).unwrap(), self.expression(&gain.points))
    }

    fn statement(&self, kind: &StatementKind) -> Vec<String> {
        let line = match kind {
            StatementKind::Assign { target, indices, operator, value } => {
                let indices: Vec<&Expr> = indices.iter().collect();
                let (place, is_boolean) = match *target {
                    Variable::Local(slot) => (expression::local(slot) + &self.subscripts(&indices), false),
                    Variable::State(state) => {
                        (self.entry(state, &indices), self.board == Some(state) && self.spelling == Spelling::Booleans)
                    }
                };
                let value = match value.kind {
                    ExprKind::Int(bit) if is_boolean => (bit == 1).to_string(),
                    _ => self.expression(value),
                };
                format!("{place} {}= {value}", operator.map_or("", |operator| operator.symbol()))
            }
            StatementKind::Let { pattern, value } => {
                format!("let {} = {}", expression::pattern(pattern), self.expression(value))
            }
            StatementKind::If { branches, otherwise } => {
                let branch = |(index, (condition, body)): (usize, &(Expr, Vec<Statement>))| {
                    self.nested(
                        format!("{} {}:", if index == 0 { "if" } else { "elif" }, self.expression(condition)),
                        body,
                    )
                };
                let last = if otherwise.is_empty() { Vec::new() } else { self.nested("else:".into(), otherwise) };
                return branches.iter().enumerate().flat_map(branch).chain(last).collect();
            }
            StatementKind::For { pattern, list, body } => {
                return self
                    .nested(format!("for {} in {}:", expression::pattern(pattern), self.expression(list)), body);
            }
            StatementKind::While { condition, body } => {
                return self.nested(format!("while {}:", self.expression(condition)), body);
            }
            StatementKind::Again => "again".into(),
            StatementKind::Gain(gain) => self.gain(gain),
            StatementKind::Split { states, parts } => {
                let names: Vec<&str> = states.iter().map(|&state| &*self.rules.states[state].name).collect();
                let part = |values: &Vec<Expr>| match &values[..] {
                    [only] => self.expression(only),
                    several => format!("[{}]", self.joined(several, ", ")),
                };
                format!("split {} into {}", names.join(", "), parts.iter().map(part).collect::<Vec<_>>().join(", "))
            }
        };
        vec![line]
    }
}

fn reads_a_local(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Local(_)) || expr.kind.children().into_iter().any(reads_a_local)
}

fn player(named: Winner) -> Option<&'static str> {
    match named {
        Winner::Mover => Some("mover"),
        Winner::Other => Some("other"),
        Winner::Fixed(Player::First) => Some("first"),
        Winner::Fixed(Player::Second) => Some("second"),
        Winner::Nobody => None,
    }
}
