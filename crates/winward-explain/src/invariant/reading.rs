//! Takes the quantities from a claim, and writes the claim again in terms of them.
//!
//! A quantity is whatever a comparison reads of the position. A claim about one heap often has exceptions among the smallest
//! heaps, or at the end of a race. Within a *bound* those comparisons are constant, and so drop out.
//!
//! All of this is a guess, which `frame` checks.

use winward_answer::reasoning::invariant::{Case, Members, Quantity};
use winward_core::{Budget, Outcome};
use winward_lang::tree::{Builtin, Comparison, Expr, ExprKind, Operator, Type};
use winward_lang::{Formula, Instance, Interpreter, Position, Value};
use winward_verify::theorem::ReplyRule;

use super::Known;
use super::cases::Style;
use crate::decider::parsed;
use crate::miss::{Found, Miss, needed, optional, require};
use crate::samples::{Leaf, Samples, counters, leaves, numbers};

/// The largest heap that is worked out on its own.
const LARGEST_EXCEPTION: i64 = 30;
/// A number of the state with so few values is a quantity too, where the claim's own are not enough.
const FEW_VALUES: u64 = 4;
const NAMES_OF_REMAINDERS: [&str; 8] = ["r", "s", "u", "w", "q", "R", "S", "U"];
const OTHER_NAMES: [&str; 8] = ["z", "y", "x", "v", "Z", "Y", "X", "V"];

/// The positions that the cases are about, by the one heap.
#[derive(Clone, Debug)]
pub(super) enum Bound {
    None,
    Above(Leaf, i64),
    Below(Leaf, i64),
}

impl Bound {
    pub(super) fn condition(&self) -> Option<String> {
        match self {
            Self::None => None,
            Self::Above(heap, most) => Some(format!("{} > {most}", heap.name)),
            Self::Below(heap, target) => Some(format!("{} < {target}", heap.name)),
        }
    }

    pub(super) fn admits(&self, position: &Position) -> bool {
        match self {
            Self::None => true,
            Self::Above(heap, most) => numbers(position)[heap.place] > *most,
            Self::Below(heap, target) => numbers(position)[heap.place] < *target,
        }
    }
}

/// The bounds that make the claim simpler, and then none.
pub(super) fn bounds(known: Known<'_>, samples: &Samples, budget: &Budget) -> Found<Vec<Bound>> {
    let is_unbounded = |leaf: &Leaf| known.game.domains()[leaf.state].greatest().is_none();
    let [heap] = &leaves(known.game).into_iter().filter(is_unbounded).collect::<Vec<_>>()[..] else {
        return Ok(vec![Bound::None]);
    };
    let size = |position: &Position| numbers(position)[heap.place];
    let interpreter = Interpreter::new(known.game, budget);
    let claims = claims(known)?;
    let simplified = |bound: &Bound| {
        let reader = Reader::new(known.game, samples, bound, false, budget);
        let [lose, draw] =
            claims.each_ref().map(|claim| parsed(known.game.rules(), &reader.plain(claim)?, Type::BOOLEAN));
        Ok::<_, Miss>([lose?, draw?])
    };
    let whole = optional(simplified(&Bound::None))?;

    let mut bounds = Vec::new();
    if let Some(eventual) = optional(simplified(&Bound::Above(heap.clone(), LARGEST_EXCEPTION)))?
        && Some(&eventual) != whole.as_ref()
    {
        let is_exception = |position: &Position| {
            let at = |formula| interpreter.evaluate(formula, position).ok();
            eventual.iter().zip(&claims).any(|(simple, claim)| at(simple) != at(claim))
        };
        let touched = samples.all.iter().filter(|sample| {
            is_exception(&sample.position) || sample.moves.iter().any(|next| is_exception(&next.position))
        });
        let last = touched.map(|sample| size(&sample.position)).max().unwrap_or(0);
        bounds.extend((last <= LARGEST_EXCEPTION).then(|| Bound::Above(heap.clone(), last)));
    }
    let in_play = samples.all.iter().filter(|sample| sample.ending.is_none()).map(|sample| size(&sample.position));
    let target = in_play.max().unwrap_or(0) + 1;
    if samples.all.last().is_some_and(|largest| size(&largest.position) > target) {
        bounds.push(Bound::Below(heap.clone(), target));
    }
    Ok([bounds, vec![Bound::None]].concat())
}

/// Where the mover loses, and where else the game is drawn.
pub(super) fn claims(known: Known<'_>) -> Found<[Formula; 2]> {
    let [lose, draw] = [&known.claim.lose, &known.claim.draw]
        .map(|text| parsed(known.game.rules(), needed(text.as_deref())?, Type::BOOLEAN));
    Ok([lose?, draw?])
}

/// A claim in terms of its quantities.
#[derive(Clone)]
pub(super) struct Reading {
    pub(super) bound: Bound,
    /// The same as a condition.
    pub(super) range: String,
    pub(super) quantities: Vec<Quantity>,
    /// The further ones that the conditions of the winning move read.
    pub(super) helpers: Vec<Quantity>,
    /// Where the mover loses and where the game is drawn, within the bound: by the quantities' names, and by their formulas.
    pub(super) named: [String; 2],
    pub(super) plain: [String; 2],
    /// What the claim divides a quantity by, where it reads just the remainder.
    pub(super) modulus: Option<i64>,
    /// The winning move, in terms of the quantities where it can be.
    pub(super) reply: Vec<ReplyRule>,
}

impl Reading {
    pub(super) fn new(
        known: Known<'_>,
        samples: &Samples,
        bound: &Bound,
        style: Style,
        budget: &Budget,
    ) -> Found<Self> {
        let game = known.game;
        let claims = claims(known)?;
        let mut reader = Reader::new(game, samples, bound, style == Style::ByDividends, budget);
        let plain = [reader.plain(&claims[0])?, reader.plain(&claims[1])?];
        let named = [reader.named(&claims[0])?, reader.named(&claims[1])?];
        require(style != Style::ByDividends || reader.modulus.is_some())?;
        if style.has_classes() {
            // Only then can a reader tell the class after a move from the class before it.
            require(reader.has_only_plain_quantities)?;
            let is_bounded = |leaf: &Leaf| {
                let domain = &game.domains()[leaf.state];
                domain.least().zip(domain.greatest()).is_some_and(|(least, most)| most.abs_diff(least) < FEW_VALUES)
            };
            let few = leaves(game).into_iter().filter(|leaf| leaf.changes && is_bounded(leaf)).map(|leaf| leaf.name);
            let turn = (!game.rules().is_impartial()).then(|| "mover".to_owned());
            for name in few.filter(|_| style != Style::FewClasses).chain(turn) {
                reader.name_of(&name, None, true)?;
            }
        }
        let (count, modulus) = (reader.found.len(), reader.modulus);
        require(count > 0 && !counters(game).is_empty())?;

        let mut reply = known.reply.to_vec();
        for rule in &mut reply {
            for choice in &mut rule.choices {
                let quantity = reader.found.iter().find(|quantity| quantity.formula == *choice);
                *choice = quantity.map_or(choice.clone(), |quantity| quantity.name.clone());
            }
            if let Some(condition) = &mut rule.condition {
                let formula = parsed(game.rules(), condition, Type::BOOLEAN)?;
                *condition = optional(reader.named(&formula))?.unwrap_or(condition.clone());
            }
        }
        let helpers = reader.found.split_off(count);
        let range = bound.condition().unwrap_or_else(|| "true".to_owned());
        Ok(Self { bound: bound.clone(), range, quantities: reader.found, helpers, named, plain, modulus, reply })
    }

    /// The condition for `outcome`, in terms of the quantities.
    pub(super) fn where_it_is(&self, outcome: Outcome) -> String {
        let [lose, draw] = &self.named;
        match outcome {
            Outcome::Lose => lose.clone(),
            Outcome::Draw => format!("not ({lose}) and ({draw})"),
            Outcome::Win => format!("not ({lose}) and not ({draw})"),
        }
    }

    /// The helpers that `cases` name.
    pub(super) fn helpers_in(&self, cases: &[Case]) -> Vec<Quantity> {
        let mut texts: Vec<&String> = Vec::new();
        for case in cases {
            texts.extend(if let Members::Where(condition) = &case.members { Some(condition) } else { None });
            texts.extend(case.moves.iter().flatten().flat_map(|effect| &effect.terms));
            for answer in &case.answers {
                texts.extend(answer.choices.iter().chain(&answer.condition).chain(&answer.effect.terms));
            }
        }
        let words =
            || texts.iter().flat_map(|text| text.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_'));
        let is_named = |own: &&Quantity| own.name != own.formula && words().any(|word| word == own.name);
        self.helpers.iter().filter(is_named).cloned().collect()
    }
}

/// A condition as text, unless it is constant.
enum Clause {
    Always(bool),
    /// With whether it needs brackets beside `and` or `or`.
    Text(String, bool),
}

impl Clause {
    fn text(&self) -> String {
        match self {
            Self::Always(truth) => truth.to_string(),
            Self::Text(text, _) => text.clone(),
        }
    }

    fn operand(&self) -> String {
        if let Self::Text(text, true) = self { format!("({text})") } else { self.text() }
    }
}

struct Reader<'a> {
    game: &'a Instance,
    interpreter: Interpreter<'a>,
    /// The samples within the bound.
    positions: Vec<&'a Position>,
    /// Whether the quantity of a remainder is its dividend, where that is no plain sum.
    takes_dividends: bool,
    modulus: Option<i64>,
    /// Whether each is a plain sum, or a remainder of one.
    has_only_plain_quantities: bool,
    found: Vec<Quantity>,
}

/// The text of `expr`, without brackets round the whole.
fn unbracketed<'a>(formula: &'a Formula, expr: &Expr) -> &'a str {
    winward_lang::unbracketed(formula.source.slice(expr.span))
}

fn is_a_name(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Index(list, index) => is_a_name(list) && matches!(index.kind, ExprKind::Int(_)),
        other => matches!(other, ExprKind::State(_) | ExprKind::Mover),
    }
}

fn is_a_plain_sum(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(Operator::Add | Operator::Subtract | Operator::Multiply, a, b) => {
            is_a_plain_sum(a) && is_a_plain_sum(b)
        }
        ExprKind::Int(_) | ExprKind::Constant(_) | ExprKind::Builtin(Builtin::Sum, _) => true,
        _ => is_a_name(expr),
    }
}

impl<'a> Reader<'a> {
    fn new(game: &'a Instance, samples: &'a Samples, bound: &Bound, takes_dividends: bool, budget: &Budget) -> Self {
        let positions = samples.all.iter().map(|sample| &sample.position).filter(|own| bound.admits(own)).collect();
        let interpreter = Interpreter::new(game, budget);
        Self {
            game,
            interpreter,
            positions,
            takes_dividends,
            modulus: None,
            has_only_plain_quantities: true,
            found: Vec::new(),
        }
    }

    /// `formula` without the comparisons that are constant within the bound.
    fn plain(&self, formula: &Formula) -> Found<String> {
        let operand = &mut |expr: &Expr| Ok(formula.source.slice(expr.span).to_owned());
        Ok(clause(&formula.expr, &|atom| self.constant_truth(atom), operand)?.text())
    }

    /// The same by the names of its quantities, which are added to those that were found.
    fn named(&mut self, formula: &Formula) -> Found<String> {
        let mut constants = Vec::new();
        formula.expr.walk(&mut |expr| {
            let truth = matches!(expr.kind, ExprKind::Compare(..)).then(|| self.constant_truth(expr)).flatten();
            constants.extend(truth.map(|truth| (expr.span, truth)));
        });
        let constant_truth =
            |atom: &Expr| constants.iter().find(|(span, _)| *span == atom.span).map(|(_, truth)| *truth);
        Ok(clause(&formula.expr, &constant_truth, &mut |expr| self.operand(formula, expr))?.text())
    }

    fn constant_truth(&self, atom: &Expr) -> Option<bool> {
        let mut reads_a_local = false;
        atom.walk(&mut |inner| reads_a_local |= matches!(inner.kind, ExprKind::Local(_)));
        (!reads_a_local).then_some(())?;
        let mut truths = self.positions.iter().map(|at| self.interpreter.value(atom, at, &[]).ok());
        let first = truths.next()??;
        truths.all(|own| own.as_ref() == Some(&first)).then(|| first == Value::Bool(true))
    }

    fn operand(&mut self, formula: &Formula, expr: &Expr) -> Found<String> {
        let rules = self.game.rules();
        if rules.lasts(expr) && !rules.reads(expr).turn {
            return Ok(formula.source.slice(expr.span).to_owned());
        }
        let ExprKind::Binary(Operator::Remainder, dividend, divisor) = &expr.kind else {
            self.has_only_plain_quantities &= is_a_plain_sum(expr);
            return self.name_of(unbracketed(formula, expr), None, is_a_name(expr));
        };
        self.has_only_plain_quantities &= is_a_plain_sum(dividend);
        match divisor.kind {
            ExprKind::Int(modulus) if self.takes_dividends && !is_a_plain_sum(dividend) => {
                self.modulus = Some(modulus);
                Ok(format!("{} % {modulus}", self.name_of(unbracketed(formula, dividend), None, false)?))
            }
            _ => self.name_of(
                unbracketed(formula, expr),
                Some([unbracketed(formula, dividend), formula.source.slice(divisor.span)]),
                false,
            ),
        }
    }

    fn name_of(&mut self, formula: &str, division: Option<[&str; 2]>, is_a_name: bool) -> Found<String> {
        if let Some(known) = self.found.iter().find(|known| known.formula == formula) {
            return Ok(known.name.clone());
        }
        let rules = self.game.rules();
        let globals = rules.globals.iter().map(|&global| rules.global(global).0);
        let locals = rules.moves.iter().flat_map(|rule| &rule.locals).map(|local| local.name.as_str());
        let others = rules.functions.iter().map(|function| &function.name).chain(rules.players.iter().flatten());
        let taken: Vec<&str> = globals
            .chain(locals)
            .chain(others.chain(self.found.iter().map(|own| &own.name)).map(String::as_str))
            .collect();
        let names = if division.is_some() { NAMES_OF_REMAINDERS } else { OTHER_NAMES };
        let name =
            if is_a_name { formula } else { needed(names.into_iter().find(|name| !taken.contains(name)))? }.to_owned();
        let [dividend, divisor] = [0, 1].map(|part| division.map(|both| both[part].to_owned()));
        self.found.push(Quantity { name: name.clone(), formula: formula.to_owned(), dividend, divisor });
        Ok(name)
    }
}

/// Writes the condition `expr`, with `operand` for each thing that it compares or tests.
fn clause(
    expr: &Expr,
    constant_truth: &dyn Fn(&Expr) -> Option<bool>,
    operand: &mut dyn FnMut(&Expr) -> Found<String>,
) -> Found<Clause> {
    let mut inner = |expr: &Expr| clause(expr, constant_truth, operand);
    Ok(match &expr.kind {
        ExprKind::Bool(truth) => Clause::Always(*truth),
        ExprKind::Not(negated) => match inner(negated)? {
            Clause::Always(truth) => Clause::Always(!truth),
            Clause::Text(text, _) if is_a_name(negated) => Clause::Text(format!("not {text}"), false),
            Clause::Text(text, _) => Clause::Text(format!("not ({text})"), false),
        },
        ExprKind::And(parts) | ExprKind::Or(parts) => {
            let decisive = matches!(expr.kind, ExprKind::Or(_));
            let mut kept = Vec::new();
            for part in parts {
                match inner(part)? {
                    Clause::Always(truth) if truth == decisive => return Ok(Clause::Always(decisive)),
                    Clause::Always(_) => {}
                    text => kept.push(text),
                }
            }
            let operands: Vec<String> = kept.iter().map(Clause::operand).collect();
            match kept.len() {
                0 | 1 => kept.pop().unwrap_or(Clause::Always(!decisive)),
                _ => Clause::Text(operands.join(if decisive { " or " } else { " and " }), true),
            }
        }
        ExprKind::If(test, then, otherwise) => match inner(test)? {
            Clause::Always(truth) => inner(if truth { then } else { otherwise })?,
            test => match (inner(then)?, inner(otherwise)?) {
                (Clause::Always(a), Clause::Always(b)) if a == b => Clause::Always(a),
                (Clause::Always(true), Clause::Always(false)) => test,
                (Clause::Always(false), Clause::Always(true)) => Clause::Text(format!("not ({})", test.text()), false),
                (then, otherwise) => {
                    Clause::Text(format!("{} if {} else {}", then.operand(), test.operand(), otherwise.operand()), true)
                }
            },
        },
        ExprKind::Compare(first, rest) => match constant_truth(expr) {
            Some(truth) => Clause::Always(truth),
            None => {
                let mut text = operand(first)?;
                for (comparison, next) in rest {
                    text += &format!(" {} {}", symbol(*comparison), operand(next)?);
                }
                Clause::Text(text, false)
            }
        },
        _ if is_a_name(expr) => Clause::Text(operand(expr)?, false),
        _ => return Err(Miss::NoProof),
    })
}

fn symbol(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::Greater => ">",
        Comparison::AtLeast => ">=",
        Comparison::In => "in",
        Comparison::NotIn => "not in",
    }
}
