//! First-order formulas about whole numbers, and their translation into automata.
//!
//! A [`Logic`] holds formulas, which share their parts. Every variable is a natural number. A function that is not
//! linear gives a new variable with a *definition* that has exactly one value for all arguments, so it may be used
//! under a negation too. A [`Compiler`] makes the automata.

mod anchors;
mod bounds;
mod compile;
mod digits;
mod functions;
mod point;
mod support;
mod term;

use std::ops::Not;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use rustc_hash::FxHashMap;

pub use bounds::{Family, Precision};
pub use compile::Compiler;
pub use digits::{Pattern, Tally};
pub use functions::Bitwise;
pub use point::Point;
pub use term::{Term, Var};

use crate::{Automaton, Numeration};
use anchors::Anchors;
use bounds::Opaque;
use digits::Fold;

/// A statement about the variables of one [`Logic`].
///
/// It is the number of a node above a bit for negation, so negating is free, and a formula sorts next to its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Formula(u32);

impl Formula {
    /// Always true.
    pub const TRUE: Self = Self(0);
    /// Never true.
    pub const FALSE: Self = Self(1);

    /// Its truth, if that does not depend on any variable.
    pub fn as_constant(self) -> Option<bool> {
        (self.node() == 0).then_some(!self.is_negated())
    }

    fn node(self) -> usize {
        self.0 as usize / 2
    }

    fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl From<bool> for Formula {
    fn from(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }
}

/// An automaton that formulas can use, with its arguments on the tracks 0, 1, 2, ...
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Relation(usize);

/// A formula without its negation. Node 0 is the empty conjunction, which is true.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Node {
    Zero(Term),
    NotPositive(Term),
    All(Vec<Formula>),
    Exists(Vec<Var>, Formula),
    Pattern(Pattern, Vec<Var>),
    Member(Family, Var),
    Outputs(Relation, Vec<Var>, i64),
}

/// What a variable that is not free stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Definition {
    /// The first term if the formula holds, else the second; 0 in place of a negative value.
    Choose(Formula, Term, Term),
    /// Rounded down; 0 in place of a negative value.
    Quotient(Term, BigInt),
    Remainder(Term, BigInt),
    /// The one number that, put before the arguments, makes the pattern hold.
    Digits(Pattern, Vec<Var>),
    Tally(Tally, Var, Fold),
    Opaque(Opaque, Var, Var),
}

#[derive(Clone, Debug)]
struct Variable {
    definition: Option<Definition>,
    /// A bound on its value, if one is known.
    most: Option<BigInt>,
    depth: u32,
}

/// A store of formulas and variables. Whatever has no variables is evaluated at once.
#[derive(Clone, Debug)]
pub struct Logic {
    /// Each with its depth of nesting.
    nodes: Vec<(Node, u32)>,
    node_ids: FxHashMap<Node, Formula>,
    variables: Vec<Variable>,
    defined: FxHashMap<Definition, Var>,
    relations: Vec<Arc<Automaton>>,
    anchors: Anchors,
}

impl Default for Logic {
    fn default() -> Self {
        Self {
            nodes: vec![(Node::All(Vec::new()), 0)],
            node_ids: FxHashMap::default(),
            variables: Vec::new(),
            defined: FxHashMap::default(),
            relations: Vec::new(),
            anchors: Anchors::default(),
        }
    }
}

impl Logic {
    /// A new free variable.
    pub fn fresh(&mut self) -> Var {
        self.variables.push(Variable { definition: None, most: None, depth: 0 });
        Var(self.variables.len() as u32 - 1)
    }

    /// How many formulas and variables it holds.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.variables.len()
    }

    /// Whether every one of `parts` holds.
    pub fn all(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let mut flat = Vec::new();
        for part in parts {
            match &self.nodes[part.node()].0 {
                Node::All(inner) if !part.is_negated() && inner.len() <= 64 => flat.extend(inner),
                _ => flat.push(part),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        if flat.first() == Some(&Formula::FALSE) || flat.windows(2).any(|pair| pair[0] == !pair[1]) {
            return Formula::FALSE;
        }
        match flat[..] {
            [] => Formula::TRUE,
            [only] => only,
            _ => self.intern(Node::All(flat)),
        }
    }

    /// Whether one of `parts` holds.
    pub fn any(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        !self.all(parts.into_iter().map(Not::not))
    }

    /// `then` where `condition` holds, and `otherwise` elsewhere.
    pub fn select(&mut self, condition: Formula, then: Formula, otherwise: Formula) -> Formula {
        if then == otherwise {
            return then;
        }
        let cases = [self.all([condition, then]), self.all([!condition, otherwise])];
        self.any(cases)
    }

    /// Whether both hold or neither does.
    pub fn iff(&mut self, a: Formula, b: Formula) -> Formula {
        self.select(a, b, !b)
    }

    /// Whether `body` holds for some values of the free variables `vars`.
    pub fn exists(&mut self, vars: &[Var], body: Formula) -> Formula {
        debug_assert!(vars.iter().all(|&var| self.definition(var).is_none()));
        if vars.is_empty() || body.as_constant().is_some() {
            return body;
        }
        self.intern(Node::Exists(vars.to_vec(), body))
    }

    /// Whether `a == b`.
    pub fn equal(&mut self, a: impl Into<Term>, b: impl Into<Term>) -> Formula {
        let mut difference = self.comparable(a.into() - b);
        let (least, most) = self.range(&difference);
        if least.is_some_and(|least| least.is_positive()) || most.is_some_and(|most| most.is_negative()) {
            return Formula::FALSE;
        }
        let Some(first) = difference.parts.first() else { return Formula::TRUE };
        // In lowest terms and with a positive first factor, all multiples of an equation are one node.
        let divisor = common_divisor(&difference) * first.1.signum();
        if !difference.constant.is_multiple_of(&divisor) {
            return Formula::FALSE;
        }
        difference.constant /= &divisor;
        for (_, factor) in &mut difference.parts {
            *factor /= &divisor;
        }
        self.intern(Node::Zero(difference))
    }

    /// Whether `a <= b`.
    pub fn at_most(&mut self, a: impl Into<Term>, b: impl Into<Term>) -> Formula {
        let mut difference = self.comparable(a.into() - b);
        match self.range(&difference) {
            (Some(least), _) if least.is_positive() => return Formula::FALSE,
            (_, Some(most)) if !most.is_positive() => return Formula::TRUE,
            _ => {}
        }
        let divisor = common_divisor(&difference);
        difference.constant = difference.constant.div_ceil(&divisor);
        for (_, factor) in &mut difference.parts {
            *factor /= &divisor;
        }
        // One node serves a condition and its opposite.
        if difference.parts[0].1.is_negative() {
            return !self.intern(Node::NotPositive(-&difference + 1));
        }
        self.intern(Node::NotPositive(difference))
    }

    /// Whether `a < b`.
    pub fn less(&mut self, a: impl Into<Term>, b: impl Into<Term>) -> Formula {
        !self.at_most(b, a)
    }

    /// Makes an automaton available to [`Logic::outputs`].
    pub fn relation(&mut self, automaton: Automaton) -> Relation {
        self.relations.push(Arc::new(automaton));
        Relation(self.relations.len() - 1)
    }

    /// The automaton behind a relation.
    pub fn automaton(&self, relation: Relation) -> &Automaton {
        &self.relations[relation.0]
    }

    /// Whether the automaton gives `output` on `arguments`, of which a negative one counts as 0.
    pub fn outputs(&mut self, relation: Relation, arguments: &[Term], output: i64) -> Formula {
        let automaton = self.automaton(relation);
        if let [only] = automaton.outputs() {
            return (*only == output).into();
        }
        if !automaton.outputs().contains(&output) {
            return Formula::FALSE;
        }
        let arguments = arguments.iter().map(|argument| self.natural(argument)).collect();
        self.intern(Node::Outputs(relation, arguments, output))
    }

    /// Numerations that the formulas so far hint at. `true` marks those that some formula cannot do without.
    pub fn numerations(&self) -> Vec<(Numeration, bool)> {
        let mut found = Vec::new();
        for (node, _) in &self.nodes {
            match node {
                Node::Pattern(pattern, _) => found.push((pattern.numeration(), true)),
                Node::Member(family, _) => found.extend(family.numeration().map(|numeration| (numeration, false))),
                _ => {}
            }
        }
        for variable in &self.variables {
            match &variable.definition {
                Some(Definition::Digits(pattern, _)) => found.push((pattern.numeration(), true)),
                Some(Definition::Tally(tally, ..)) => found.push((tally.numeration(), true)),
                Some(Definition::Quotient(_, divisor)) => {
                    found.extend(i64::try_from(divisor).ok().and_then(Numeration::base).map(|base| (base, false)));
                }
                _ => {}
            }
        }
        found
    }

    /// Bounds that hold for a term whatever its variables are.
    pub fn range(&self, term: &Term) -> (Option<BigInt>, Option<BigInt>) {
        let mut least = Some(term.constant.clone());
        let mut most = Some(term.constant.clone());
        for (var, factor) in &term.parts {
            let end = if factor.is_positive() { &mut most } else { &mut least };
            *end = end.take().zip(self.variables[var.0 as usize].most.as_ref()).map(|(end, most)| end + factor * most);
        }
        (least, most)
    }

    fn definition(&self, var: Var) -> Option<&Definition> {
        self.variables[var.0 as usize].definition.as_ref()
    }

    fn depth_of(&self, vars: impl IntoIterator<Item = Var>) -> u32 {
        vars.into_iter().map(|var| self.variables[var.0 as usize].depth).max().unwrap_or(0)
    }

    fn term_depth(&self, term: &Term) -> u32 {
        self.depth_of(term.parts.iter().map(|part| part.0))
    }

    fn depth(&self, formula: Formula) -> u32 {
        self.nodes[formula.node()].1
    }

    /// The formula for `node`. Equal nodes are stored once, and so compiled once.
    fn intern(&mut self, node: Node) -> Formula {
        if let Some(&known) = self.node_ids.get(&node) {
            return known;
        }
        let depth = match &node {
            Node::Zero(term) | Node::NotPositive(term) => self.term_depth(term),
            Node::All(parts) => parts.iter().map(|&part| self.depth(part)).max().unwrap_or(0),
            Node::Exists(_, body) => self.depth(*body),
            Node::Pattern(_, vars) | Node::Outputs(_, vars, _) => self.depth_of(vars.iter().copied()),
            Node::Member(_, var) => self.depth_of([*var]),
        };
        let formula = Formula(self.nodes.len() as u32 * 2);
        self.nodes.push((node.clone(), depth + 1));
        self.node_ids.insert(node, formula);
        formula
    }

    /// The variable with this definition, which never exceeds `most`.
    fn define(&mut self, definition: Definition, most: Option<BigInt>) -> Var {
        if let Some(&known) = self.defined.get(&definition) {
            return known;
        }
        let depth = 1 + match &definition {
            Definition::Choose(test, a, b) => self.depth(*test).max(self.term_depth(a)).max(self.term_depth(b)),
            Definition::Quotient(term, _) | Definition::Remainder(term, _) => self.term_depth(term),
            Definition::Digits(_, vars) => self.depth_of(vars.iter().copied()),
            Definition::Tally(_, var, _) => self.depth_of([*var]),
            Definition::Opaque(_, a, b) => self.depth_of([*a, *b]),
        };
        let var = Var(self.variables.len() as u32);
        self.variables.push(Variable { definition: Some(definition.clone()), most, depth });
        // The next variable stands in for this one in the formula that defines it.
        self.fresh();
        self.defined.insert(definition, var);
        var
    }
}

fn common_divisor(term: &Term) -> BigInt {
    term.parts.iter().fold(BigInt::zero(), |divisor, part| divisor.gcd(&part.1))
}
