//! A move rule as families of moves: its choices become parameters, and its guard, the domains and `require` one
//! condition.

use winward_lang::Domain;
use winward_lang::tree::{Builtin, MoveRule};

use super::reader::{Reader, Typed};
use super::{Checked, Family};
use crate::term::{Inputs, Op, Term};

/// A rule that falls into more families than this is not understood.
const MOST_FAMILIES: usize = 1 << 12;

/// One way to make the choices so far.
#[derive(Clone, Default)]
struct Selection {
    parameters: Vec<Term>,
    choices: Vec<Typed>,
    /// What the filters of the lists ask.
    filters: Vec<Term>,
    /// What else follows from each parameter being in its list.
    memberships: Vec<Term>,
}

impl Selection {
    fn filtered(&self, condition: Term) -> Self {
        Self { filters: [&self.filters[..], &[condition]].concat(), ..self.clone() }
    }
}

impl Reader<'_> {
    pub(super) fn families(&mut self, index: usize, requirement: &Checked) -> Vec<Family> {
        let rule = &self.rules.moves[index];
        self.begin_declaration();
        let mut families = Vec::new();
        let mut selections = vec![Selection::default()];
        for choice in &rule.choices {
            let mut longer = Vec::new();
            for selection in &selections {
                let (list, fault) = self.within(rule, selection, |this| this.term(&choice.list));
                if !fault.is_false() {
                    families.push(self.failing_family(index, selection, fault));
                }
                let depth = rule.locals[choice.slot].ty.depth;
                for (mut selection, term) in self.entries_of(&list, selection) {
                    selection.choices.push(Typed { term, depth });
                    longer.push(selection);
                }
                if longer.len() > MOST_FAMILIES {
                    return vec![
                        self.failing_family(index, &Selection::default(), Term::unknown()).map(|_| Term::unknown()),
                    ];
                }
            }
            selections = longer;
        }
        families.extend(selections.iter().map(|selection| self.family(index, selection, requirement)));
        families.retain(|family| !family.legal.is_false() || !family.fault.is_false());
        families
    }

    /// Runs `work` with the choices of `selection` made. Returns its result, and where it is an error.
    fn within<T>(&mut self, rule: &MoveRule, selection: &Selection, work: impl FnOnce(&mut Self) -> T) -> (T, Term) {
        self.builder.spend(self.frame.state.len());
        let before = self.frame.clone();
        for (choice, value) in rule.choices.iter().zip(&selection.choices) {
            self.set_local(choice.slot, value.clone());
        }
        let filters = self.builder.all(selection.filters.iter().cloned());
        let memberships = self.builder.all(selection.memberships.iter().cloned());
        let result = self.with_fault(|this| this.knowing(memberships, |this| this.under(&filters, work)));
        self.frame = before;
        result
    }

    /// Each way to take an entry of `list`. Only a list that has no inner structure becomes a parameter.
    fn entries_of(&self, list: &Term, selection: &Selection) -> Vec<(Selection, Term)> {
        let builder = self.builder;
        if !builder.step() {
            return vec![(selection.filtered(Term::unknown()), Term::unknown())];
        }
        match (list.op(), list.arguments()) {
            _ if let Some(factors) = self.factors(list) => self.tuples(&factors, selection),
            _ if list.is_empty_list() => Vec::new(),
            (Op::List, entries) => entries.iter().map(|entry| (selection.clone(), entry.clone())).collect(),
            (Op::Concatenate, parts) => parts.iter().flat_map(|part| self.entries_of(part, selection)).collect(),
            (Op::If, [condition, then, otherwise]) => {
                let mut entries = self.entries_of(then, &selection.filtered(condition.clone()));
                entries.extend(self.entries_of(otherwise, &selection.filtered(builder.not(condition))));
                entries
            }
            (Op::Collect(binder), [source, body]) => {
                let inner =
                    |(selection, entry)| self.entries_of(&builder.with_bound(body, &[(*binder, entry)]), &selection);
                self.entries_of(source, selection).into_iter().flat_map(inner).collect()
            }
            // The order of the moves is no part of their meaning.
            (Op::Builtin(Builtin::Sorted | Builtin::Reversed), [inner]) => self.entries_of(inner, selection),
            _ => {
                let parameter = Term::leaf(Op::Parameter(selection.parameters.len(), list.interval()));
                let mut selection = selection.clone();
                selection.memberships.push(self.membership(&parameter, list));
                selection.parameters.push(list.clone());
                vec![(selection, parameter)]
            }
        }
    }

    /// The lists that `list` is the product of, if it is one of a known number of lists.
    fn factors(&self, list: &Term) -> Option<Vec<Term>> {
        match (list.op(), list.arguments()) {
            (Op::Builtin(Builtin::Product), [lists]) => self.builder.values(lists),
            _ => Some(list.as_constant()?.as_list()?.factors()?.iter().cloned().map(Term::constant).collect()),
        }
    }

    fn tuples(&self, factors: &[Term], selection: &Selection) -> Vec<(Selection, Term)> {
        let mut tuples = vec![(selection.clone(), Vec::new())];
        for factor in factors {
            if tuples.len() > MOST_FAMILIES || factors.len() > MOST_FAMILIES.isqrt() {
                return vec![(selection.filtered(Term::unknown()), Term::unknown())];
            }
            let longer = tuples.iter().flat_map(|(selection, entries)| {
                let ways = self.entries_of(factor, selection).into_iter();
                ways.map(move |(selection, entry)| (selection, [&entries[..], &[entry]].concat()))
            });
            tuples = longer.collect();
        }
        tuples.into_iter().map(|(selection, entries)| (selection, self.builder.list(entries))).collect()
    }

    /// A family with no legal move, which records an error in a list of choices.
    fn failing_family(&self, rule: usize, selection: &Selection, fault: Term) -> Family {
        Family {
            rule,
            parameters: selection.parameters.clone(),
            choices: Vec::new(),
            legal: Term::truth(false),
            fault,
            after: self.state(),
            again: Term::truth(false),
        }
    }

    fn family(&mut self, index: usize, selection: &Selection, requirement: &Checked) -> Family {
        let builder = self.builder;
        let rule = &self.rules.moves[index];
        let before = self.state();
        let ((legal, frame), fault) = self.within(rule, selection, |this| {
            let guard = rule.guard.as_ref().map_or(Term::truth(true), |guard| this.condition(guard));
            let is_valid = this.under(&guard, |this| {
                this.run(rule, &rule.body);
                this.validity(&before, requirement)
            });
            (builder.all([guard, is_valid]), this.frame.clone())
        });
        Family {
            rule: index,
            parameters: selection.parameters.clone(),
            choices: selection.choices.iter().map(|choice| choice.term.clone()).collect(),
            legal: builder.all(selection.filters.iter().cloned().chain([legal])),
            fault,
            after: frame.state,
            again: builder.as_condition(&frame.again),
        }
    }

    /// Whether the state that a body has left is valid. The state `before` it was.
    fn validity(&mut self, before: &[Term], requirement: &Checked) -> Term {
        let builder = self.builder;
        let after = self.state();
        let mut declared = Vec::new();
        let mut implied = Vec::new();
        for (index, domain) in builder.instance().domains().iter().enumerate() {
            let value = Typed { term: after[index].clone(), depth: self.rules.states[index].ty.depth };
            if value.term != before[index] {
                self.fault_if(
                    builder.not(&builder.build(Op::SameShape, vec![value.term.clone(), before[index].clone()])),
                );
                let in_domain = self.lies_in(domain, &value, &before[index]);
                if *domain == Domain::Unsigned { &mut implied } else { &mut declared }.push(in_domain);
            }
        }
        let declared = builder.all(declared);
        let implied = builder.all(implied);
        self.fault_if(builder.all([declared.clone(), builder.not(&implied)]));

        let there = |term: &Term| match term.reads(Inputs::STATE) {
            true => builder.build(Op::At(term.clone()), after.clone()),
            false => term.clone(),
        };
        self.fault_if(builder.all([declared.clone(), there(&requirement.fault)]));
        builder.all([declared, there(&requirement.holds)])
    }

    /// Whether each number of `value` lies in `domain`, as those of `before` do.
    fn lies_in(&mut self, domain: &Domain, value: &Typed, before: &Term) -> Term {
        let builder = self.builder;
        let holds = |number: &Term| match domain {
            Domain::Bool | Domain::Int => Term::truth(true),
            Domain::Unsigned | Domain::Nat => builder.not(&builder.is_negative(number)),
            Domain::Range(first, last) => builder.between(&Term::number(*first), number, &Term::number(*last)),
            Domain::Set(members) => {
                builder.build(Op::Contains(0), vec![number.clone(), Term::constant(members.clone())])
            }
        };
        if value.depth == 0 {
            return holds(&value.term);
        }
        let (list, writes) = value.term.as_writes();
        if list == before && writes.iter().all(|write| write.indices.len() == usize::from(value.depth)) {
            let is_fine = |write: &crate::term::Write| {
                builder.any([builder.not(&write.guard), holds(&builder.index(&value.term, &write.indices))])
            };
            return builder.all(writes.iter().map(is_fine));
        }
        let numbers = self.flattened(value);
        let (binder, number) = self.bound(numbers.interval());
        builder.not(&self.for_some(binder, &numbers, builder.not(&holds(&number))))
    }
}
