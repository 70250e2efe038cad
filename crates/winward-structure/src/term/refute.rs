//! Shows that some conditions cannot all hold, by linear arithmetic.
//!
//! Atoms are unknown numbers within their bounds. Inequalities are refuted by Fourier–Motzkin elimination, rounding
//! to whole numbers; `or`, `if`, `min` and `max` are split into cases. The effort is capped, so "not refuted" means
//! nothing. It is used to discharge faults, as that `n - t` is negative where `t` is in `1..n`, and to rank moves.

use winward_lang::tree::{Builtin, Operator};

use super::{Builder, Linear, Op, Term};

const MOST_CASES: usize = 64;
const MOST_INEQUALITIES: usize = 120;
/// Of longer lists of conditions only the last are used, which are the ones nearest to the question.
const MOST_CONDITIONS: usize = 40;

#[derive(Clone)]
enum Constraint {
    AtMostZero(Linear),
    Holds(Term),
}

/// `a - b + constant <= 0`. Where a coefficient overflows, nothing is said.
fn below(a: &Term, b: &Term, constant: i64) -> Constraint {
    Constraint::AtMostZero(Linear::sum(constant, [(a, 1), (b, -1)]).unwrap_or_default())
}

fn equal(a: &Term, b: &Term) -> Vec<Constraint> {
    vec![below(a, b, 0), below(b, a, 0)]
}

/// What is known in one case.
#[derive(Clone, Default)]
struct Case {
    inequalities: Vec<Linear>,
    /// Each is a list of alternatives, of which one holds.
    splits: Vec<Vec<Vec<Constraint>>>,
    atoms: Vec<Term>,
}

impl Builder<'_> {
    /// Whether `conditions` surely never hold together.
    pub(crate) fn is_impossible(&self, conditions: &[Term]) -> bool {
        self.refutes(conditions, Vec::new())
    }

    /// Whether `number` is surely below `bound` wherever `conditions` hold.
    pub(crate) fn is_below(&self, number: &Term, bound: i64, conditions: &[Term]) -> bool {
        self.refutes(conditions, vec![below(&Term::number(bound), number, 0)])
    }

    fn refutes(&self, conditions: &[Term], question: Vec<Constraint>) -> bool {
        let nearest: Vec<&Term> = conditions.iter().flat_map(Term::conjuncts).rev().take(MOST_CONDITIONS).collect();
        let constraints =
            nearest.into_iter().rev().map(|conjunct| Constraint::Holds(conjunct.clone())).chain(question).collect();
        let mut cases_left = MOST_CASES;
        self.refutes_case(Case::default(), constraints, &mut cases_left)
    }

    fn refutes_case(&self, mut case: Case, mut constraints: Vec<Constraint>, cases_left: &mut usize) -> bool {
        if *cases_left == 0 {
            return false;
        }
        *cases_left -= 1;
        // First in, first out, so that the splits that come from the question are made first.
        while !constraints.is_empty() && case.inequalities.len() < MOST_INEQUALITIES {
            for constraint in std::mem::take(&mut constraints) {
                match constraint {
                    Constraint::Holds(condition) => constraints.extend(self.unfold(&condition, &mut case)),
                    Constraint::AtMostZero(sum) => {
                        for (atom, _) in &sum.parts {
                            constraints.extend(self.introduce(atom, &mut case));
                        }
                        case.inequalities.push(sum);
                    }
                }
            }
        }
        if self.step() && have_no_solution(case.inequalities.clone()) {
            return true;
        }
        let Some(alternatives) = case.splits.pop() else { return false };
        alternatives.into_iter().all(|alternative| self.refutes_case(case.clone(), alternative, cases_left))
    }

    /// What follows for certain from `condition`. What follows by cases goes to `case`.
    fn unfold(&self, condition: &Term, case: &mut Case) -> Vec<Constraint> {
        let zero = Term::number(0);
        match (condition.op(), condition.arguments()) {
            (Op::Unknown, _) => Vec::new(),
            (Op::All, conjuncts) => conjuncts.iter().cloned().map(Constraint::Holds).collect(),
            (Op::AtMostZero, [number]) => vec![below(number, &zero, 0)],
            (Op::IsZero, [number]) => equal(number, &zero),
            (Op::Not, [denied]) => match (denied.op(), denied.arguments()) {
                (Op::IsZero, [number]) if number.interval().is_at_least(0) => vec![below(&zero, number, 1)],
                (Op::IsZero, [number]) => {
                    case.splits.insert(0, vec![vec![below(number, &zero, 1)], vec![below(&zero, number, 1)]]);
                    Vec::new()
                }
                (Op::All, conjuncts) => {
                    let denials = conjuncts.iter().map(|conjunct| vec![Constraint::Holds(self.not(conjunct))]);
                    case.splits.insert(0, denials.collect());
                    Vec::new()
                }
                _ => equal(denied, &zero),
            },
            _ => equal(condition, &Term::number(1)),
        }
    }

    /// The bounds of an atom that is new to `case`, and how it depends on its arguments.
    fn introduce(&self, atom: &Term, case: &mut Case) -> Vec<Constraint> {
        if case.atoms.contains(atom) || atom.is_unknown() {
            return Vec::new();
        }
        case.atoms.push(atom.clone());
        let mut known = Vec::new();
        known.extend(atom.interval().least.map(|least| below(&Term::number(least), atom, 0)));
        known.extend(atom.interval().most.map(|most| below(atom, &Term::number(most), 0)));

        let branches = |condition: &Term, then: &Term, otherwise: &Term| {
            let branch = |condition: Term, value| [vec![Constraint::Holds(condition)], equal(atom, value)].concat();
            vec![branch(condition.clone(), then), branch(self.not(condition), otherwise)]
        };
        match (atom.op(), atom.arguments()) {
            (Op::If, [condition, then, otherwise]) => case.splits.push(branches(condition, then, otherwise)),
            (Op::IsZero | Op::AtMostZero | Op::Not | Op::All, _) => {
                case.splits.push(branches(atom, &Term::number(1), &Term::number(0)));
            }
            (Op::Least | Op::Greatest, candidates) => {
                let ordered = |a, b| if *atom.op() == Op::Least { below(a, b, 0) } else { below(b, a, 0) };
                known.extend(candidates.iter().map(|candidate| ordered(atom, candidate)));
                case.splits.push(candidates.iter().map(|candidate| vec![ordered(candidate, atom)]).collect());
            }
            (Op::Arithmetic(Operator::Divide), [dividend, divisor])
                if let Some(divisor @ 1..) = divisor.as_number() =>
            {
                let remainder = Linear::sum(0, [(dividend, 1), (atom, -divisor)]);
                let at_least_zero = remainder.as_ref().and_then(|sum| sum.combined(-1, &Linear::default(), 0));
                let below_divisor = Linear::sum(1 - divisor, [(dividend, 1), (atom, -divisor)]);
                known.extend(at_least_zero.into_iter().chain(below_divisor).map(Constraint::AtMostZero));
            }
            (Op::Builtin(Builtin::Isqrt), [square]) => known.push(below(atom, square, 0)),
            _ => {}
        }
        known
    }
}

/// Eliminates one atom after another, each time the one that adds the fewest inequalities.
fn have_no_solution(mut inequalities: Vec<Linear>) -> bool {
    loop {
        if inequalities.iter().any(|sum| sum.parts.is_empty() && sum.constant > 0) {
            return true;
        }
        let new_inequalities = |atom: &&Term| {
            let with_sign = |sign| inequalities.iter().filter(|sum| sum.factor(atom).signum() == sign).count();
            with_sign(1) * with_sign(-1)
        };
        let atoms = inequalities.iter().filter_map(|sum| sum.parts.first()).map(|(atom, _)| atom);
        let Some(atom) = atoms.min_by_key(new_inequalities).cloned() else { return false };

        let (with_atom, mut rest): (Vec<_>, Vec<_>) = inequalities.into_iter().partition(|sum| sum.factor(&atom) != 0);
        for upper in with_atom.iter().filter(|sum| sum.factor(&atom) > 0) {
            for lower in with_atom.iter().filter(|sum| sum.factor(&atom) < 0) {
                let combined = upper.combined(-lower.factor(&atom), lower, upper.factor(&atom));
                let says_something = |sum: &Linear| !sum.parts.is_empty() || sum.constant > 0;
                rest.extend(combined.map(Linear::tightened).filter(|sum| says_something(sum) && !rest.contains(sum)));
            }
        }
        if rest.len() > 2 * MOST_INEQUALITIES {
            return false;
        }
        inequalities = rest;
    }
}
