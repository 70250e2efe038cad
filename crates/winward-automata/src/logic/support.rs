//! The free variables that a term or a formula depends on.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Definition, Formula, Logic, Node, Term, Var};

/// Formulas share their parts, so each answer is kept.
struct Support<'a> {
    logic: &'a Logic,
    of_nodes: FxHashMap<usize, BTreeSet<Var>>,
    of_vars: FxHashMap<Var, BTreeSet<Var>>,
}

impl Logic {
    /// The free variables of `term`, also through definitions.
    pub fn support(&self, term: &Term) -> BTreeSet<Var> {
        Support { logic: self, of_nodes: FxHashMap::default(), of_vars: FxHashMap::default() }.of_term(term)
    }

    /// Whether `term` is nested too deeply for anything to be asked of it.
    pub fn is_too_deep(&self, term: &Term) -> bool {
        self.term_depth(term) > super::compile::DEEPEST
    }
}

impl Support<'_> {
    fn of_term(&mut self, term: &Term) -> BTreeSet<Var> {
        term.parts.iter().flat_map(|(var, _)| self.of_var(*var)).collect()
    }

    fn of_vars(&mut self, vars: &[Var]) -> BTreeSet<Var> {
        vars.iter().flat_map(|var| self.of_var(*var)).collect()
    }

    fn of_var(&mut self, var: Var) -> BTreeSet<Var> {
        if let Some(known) = self.of_vars.get(&var) {
            return known.clone();
        }
        let support = match self.logic.definition(var) {
            None => BTreeSet::from([var]),
            Some(Definition::Choose(test, a, b)) => &(&self.of_formula(*test) | &self.of_term(a)) | &self.of_term(b),
            Some(Definition::Quotient(term, _) | Definition::Remainder(term, _)) => self.of_term(term),
            Some(Definition::Digits(_, vars)) => self.of_vars(vars),
            Some(Definition::Tally(_, number, _)) => self.of_var(*number),
            Some(Definition::Opaque(_, a, b)) => self.of_vars(&[*a, *b]),
        };
        self.of_vars.insert(var, support.clone());
        support
    }

    fn of_formula(&mut self, formula: Formula) -> BTreeSet<Var> {
        if let Some(known) = self.of_nodes.get(&formula.node()) {
            return known.clone();
        }
        let support = match &self.logic.nodes[formula.node()].0 {
            Node::Zero(term) | Node::NotPositive(term) => self.of_term(term),
            Node::All(parts) => parts.iter().flat_map(|&part| self.of_formula(part)).collect(),
            Node::Exists(bound, body) => {
                self.of_formula(*body).into_iter().filter(|var| !bound.contains(var)).collect()
            }
            Node::Pattern(_, vars) | Node::Outputs(_, vars, _) => self.of_vars(vars),
            Node::Member(_, var) => self.of_var(*var),
        };
        self.of_nodes.insert(formula.node(), support.clone());
        support
    }
}
