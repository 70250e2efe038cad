//! Values that the user gives for params and start values.

use std::sync::Arc;

use winward_core::{Budget, Player};

use crate::interpret::{Evaluated, Machine, Meter};
use crate::source::FORMULA_OFFSET;
use crate::tree::{Expr, ExprKind, Global, Symbols, Type};
use crate::{Diagnostic, Error, Formula, Rules, Value, adjacency, cells, nearest, syntax};

/// A value for a param or a start value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// The name in the rules.
    pub name: String,
    /// The value. Where a list is wanted, a single entry will do.
    pub value: Value,
}

/// A value as the user wrote it, after `name=`: a constant expression, or a list without its outer brackets.
#[derive(Clone, Debug)]
pub enum Written {
    /// A list that is written out in full, and so needs no tree.
    List(Value),
    /// Several graphs, which only a table can take.
    Graphs(Graphs),
    /// An expression that names nothing. Its types are not checked.
    Formula(Formula),
}

/// Well-formed graph6 codes. Each is decoded only when it is needed, which takes some tens of times the memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graphs(Arc<[Box<str>]>);

impl Graphs {
    /// The graph with this number, from 1.
    fn get(&self, number: i64) -> Value {
        adjacency::from_graph6(&self.0[number as usize - 1]).expect("each code was checked")
    }
}

/// A value in which some numbers run through ranges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Template {
    /// A part that does not vary.
    Fixed(Value),
    /// Each number from the first to the second, which is not less.
    Range(i64, i64),
    /// A list.
    List(Vec<Template>),
    /// Each of some graphs. Its range is their numbers, from 1.
    Graphs(Graphs),
}

impl Written {
    /// Parses `text`, which messages call `name`.
    pub fn parse(name: &str, text: &str, budget: &Budget) -> Result<Self, Error> {
        if let Some(list) = syntax::literal::list(text, budget)? {
            return Ok(Self::List(list));
        } else if let Some(codes) = syntax::literal::graph6_codes(text) {
            let _lease = budget.lease(codes.len() * 64 + text.len())?;
            for (code, number) in codes.iter().zip(1..) {
                adjacency::graph6_order(code)
                    .map_err(|fault| Diagnostic::new(format!("{name}, graph {number}: {fault}")))?;
            }
            return Ok(Self::Graphs(Graphs(codes.into_iter().map(Box::from).collect())));
        }
        let source = crate::rules::source(name, text, FORMULA_OFFSET, budget)?;
        let expr = syntax::formula(&Rules::blank(Arc::clone(&source)), &source, true, budget)?;
        Ok(Self::Formula(Formula { expr, source }))
    }

    /// The value, in which a range is a list.
    pub fn value(&self, budget: &Budget) -> Result<Value, Error> {
        match self {
            Self::List(list) => Ok(list.clone()),
            Self::Graphs(Graphs(codes)) => {
                let diagnostic = Diagnostic::new(format!("{} graphs were given where one is needed", codes.len()));
                Err(diagnostic.with_help("`table` gives a row for each").into())
            }
            Self::Formula(formula) => evaluate(formula, budget, whole_value),
        }
    }

    /// The value, in which each range that is the whole of it or an entry of a list varies.
    pub fn template(&self, budget: &Budget) -> Result<Template, Error> {
        match self {
            Self::List(list) => Ok(Template::Fixed(list.clone())),
            Self::Graphs(graphs) => Ok(Template::Graphs(graphs.clone())),
            Self::Formula(formula) => evaluate(formula, budget, template),
        }
    }
}

fn evaluate<T>(
    formula: &Formula,
    budget: &Budget,
    work: fn(&mut Machine<'_>, &Expr) -> Evaluated<T>,
) -> Result<T, Error> {
    let rules = Rules::blank(Arc::clone(&formula.source));
    let meter = Meter::new(budget);
    Ok(work(&mut Machine::new(&rules, &[], Vec::new(), Player::First, &meter), &formula.expr)?)
}

/// The value of `expr`, if it is small enough to spell out.
fn whole_value(machine: &mut Machine<'_>, expr: &Expr) -> Evaluated<Value> {
    let value = machine.value(expr)?;
    machine.walk(&value, expr.span).map(|()| value)
}

fn template(machine: &mut Machine<'_>, expr: &Expr) -> Evaluated<Template> {
    match &expr.kind {
        ExprKind::Range(first, last) => match (machine.number(first)?, machine.number(last)?) {
            (first, last) if first <= last => Ok(Template::Range(first, last)),
            (first, last) => {
                let diagnostic = machine.rules.diagnostic(expr.span, format!("the range {first}..{last} is empty"));
                Err(Box::new(diagnostic.with_help(format!("write `{last}..{first}`")).into()))
            }
        },
        ExprKind::List(items) => {
            items.iter().map(|item| template(machine, item)).collect::<Result<_, _>>().map(Template::List)
        }
        _ => whole_value(machine, expr).map(Template::Fixed),
    }
}

impl Template {
    /// The least and the greatest of each of its numbers. Graphs have none.
    pub fn bounds(&self) -> Vec<(i64, i64)> {
        match self {
            Self::Fixed(value) => value.leaves().into_iter().map(|number| (number, number)).collect(),
            Self::Range(first, last) => vec![(*first, *last)],
            Self::Graphs(_) => Vec::new(),
            Self::List(entries) => entries.iter().flat_map(Self::bounds).collect(),
        }
    }

    /// The first and last number of each range, in the order written.
    pub fn ranges(&self) -> Vec<(i64, i64)> {
        match self {
            Self::Fixed(_) => Vec::new(),
            Self::Range(first, last) => vec![(*first, *last)],
            Self::Graphs(Graphs(codes)) => vec![(1, codes.len() as i64)],
            Self::List(items) => items.iter().flat_map(Self::ranges).collect(),
        }
    }

    /// The value with the next of `numbers` in place of each range.
    pub fn filled(&self, numbers: &mut impl Iterator<Item = i64>) -> Value {
        match self {
            Self::Fixed(value) => value.clone(),
            Self::Range(first, _) => numbers.next().unwrap_or(*first).into(),
            Self::Graphs(graphs) => graphs.get(numbers.next().unwrap_or(1)),
            Self::List(items) => items.iter().map(|item| item.filled(numbers)).collect(),
        }
    }
}

impl Rules {
    /// The param or state variable that a setting called `name` sets.
    pub fn settable(&self, name: &str) -> Result<Global, Diagnostic> {
        let is_settable =
            |global: &Global| !matches!(*global, Global::Constant(index) if !self.constants[index].is_param);
        let found = self.globals.iter().copied().find(|&global| self.global(global).0 == name);
        if let Some(global) = found.filter(is_settable) {
            return Ok(global);
        }
        let names: Vec<&str> =
            self.globals.iter().copied().filter(is_settable).map(|global| self.global(global).0).collect();
        let message = match found {
            Some(_) => format!("`{name}` is declared with `let`, so it cannot be set"),
            None => format!("the game has no param or state called `{name}`"),
        };
        Err(Diagnostic::new(message).with_help(match nearest(name, names.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("these can be set: {}", names.join(", ")),
        }))
    }

    /// Parses the value that is given for `name`: an expression, or a board in the symbols of its default.
    pub fn written(&self, name: &str, text: &str, budget: &Budget) -> Result<Written, Error> {
        let as_an_expression = || Written::parse(&format!("the value of {name}"), text, budget);
        let symbols = match self.settable(name)? {
            Global::Constant(index) => &self.constants[index].symbols,
            Global::State(index) => &self.states[index].symbols,
        };
        let Some(Symbols { symbols, is_rectangular }) = symbols else { return as_an_expression() };
        let _lease = budget.lease(text.len() * size_of::<Value>())?;
        // A space may be a symbol, and otherwise is only there to be read more easily.
        let typed: String =
            text.chars().filter(|&letter| !letter.is_whitespace() || symbols.contains(letter)).collect();
        match cells::read(&typed, symbols) {
            Ok(board) if *is_rectangular && !cells::is_rectangular(&board) => {
                let diagnostic = Diagnostic::new(format!("the rows that are given for `{name}` differ in length"));
                Err(diagnostic.with_help(format!("if that is meant, write `cells(\"…\", \"{symbols}\")`")).into())
            }
            Ok(board) if !typed.is_empty() => Ok(Written::List(board)),
            Err(letter) if !text.contains(['[', '(', ',']) && text.trim().parse::<i64>().is_err() => {
                let diagnostic = Diagnostic::new(format!("in the value of {name}, {}", cells::stray(letter, symbols)));
                Err(diagnostic.with_help("`|` ends a row; a list in square brackets will do too").into())
            }
            _ => as_an_expression(),
        }
    }

    /// What `setting` sets, and its value with any outer brackets that were left out.
    pub fn fitted(&self, Setting { name, value }: &Setting) -> Result<(Global, Value), Diagnostic> {
        let global = self.settable(name)?;
        let ty = self.global(global).1;
        if fits(value, ty) {
            return Ok((global, value.clone()));
        }
        let wrapped = Value::from(vec![value.clone()]);
        if fits(&wrapped, ty) {
            return Ok((global, wrapped));
        }
        let kind = if value.as_list().is_some() { "the list " } else { "" };
        let diagnostic = Diagnostic::new(format!("`{name}` is {ty}, but was given {kind}{}", value.abridged(60)));
        Err(match value.as_list() {
            Some(list) if ty.depth == 0 && list.as_range().is_some() => {
                diagnostic.with_help("`table` solves a range of starts")
            }
            Some(_) if ty.depth == 0 => diagnostic.with_help("commas make a list; write a thousand as 1000 or 1_000"),
            _ if ty.boolean => diagnostic.with_help("booleans are `true` and `false`"),
            _ => diagnostic,
        })
    }

    pub(crate) fn resolve(&self, settings: &[Setting]) -> Result<Vec<(Global, Value)>, Diagnostic> {
        let mut given: Vec<(Global, Value)> = Vec::with_capacity(settings.len());
        for setting in settings {
            let (global, value) = self.fitted(setting)?;
            if given.iter().any(|(earlier, _)| *earlier == global) {
                return Err(Diagnostic::new(format!("`{}` is set twice", setting.name)));
            }
            given.push((global, value));
        }
        Ok(given)
    }
}

fn fits(value: &Value, ty: Type) -> bool {
    match value {
        Value::Int(_) => ty == Type::NUMBER,
        Value::Bool(_) => ty == Type::BOOLEAN,
        Value::List(_) if ty.depth == 0 => false,
        Value::List(list) => {
            // The entries of a range are alike, however many they are.
            let telling = if list.as_range().is_some() { 1 } else { usize::MAX };
            list.iter().take(telling).all(|entry| fits(&entry, Type { depth: ty.depth - 1, ..ty }))
        }
    }
}
