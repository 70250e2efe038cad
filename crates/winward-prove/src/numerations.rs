//! Chooses how automata read numbers.
//!
//! Sums, comparisons and remainders are regular in any numeration, but `xor` needs binary and `floor_phi` needs
//! Zeckendorf's. Lowering an expression leaves such hints behind, so the choice costs one lowering and no compiling.

use winward_automata::Numeration;
use winward_automata::logic::Precision;
use winward_lang::Formula;
use winward_verify::theorem::ParsedLabels;

use crate::attempt::Attempt;
use crate::guess::Guess;
use crate::question::Question;
use crate::samples::Oracle;

const BINARY: Numeration = Numeration::Base(2);
/// A pattern may be regular in a numeration that the rules never mention, as Wythoff's is in Zeckendorf's.
const WORTH_A_TRY: [Numeration; 3] = [Numeration::Zeckendorf, Numeration::Base(3), Numeration::Base(10)];
/// No table is wide enough to learn from where the weights grow faster.
const LARGEST_FACTOR: u8 = 5;

/// The numerations in which to learn an automaton from a table.
pub(crate) fn to_learn_in(oracle: &Oracle<'_>, question: &Question<'_>) -> Vec<Numeration> {
    let mut numerations = hinted(oracle, question, &[]);
    let recurrences = (2..=LARGEST_FACTOR).flat_map(|a| (-1..=a as i8).map(move |b| Numeration::Recurrence(a, b)));
    for numeration in WORTH_A_TRY.into_iter().chain(recurrences.filter(|own| own.is_supported())) {
        numerations.extend((!numerations.contains(&numeration)).then_some(numeration));
    }
    numerations
}

/// The numerations in which to try to prove `guess`.
pub(crate) fn to_prove_in(oracle: &Oracle<'_>, question: &Question<'_>, guess: &Guess) -> Vec<Numeration> {
    let formulas: Vec<Formula> = match guess {
        Guess::Learned(learned) => return vec![learned.numeration],
        Guess::Periodic(_) => Vec::new(),
        Guess::Formulas(formulas) => {
            formulas.parsed(oracle.instance, oracle.budget).map_or_else(|_| Vec::new(), ParsedLabels::into_vec)
        }
    };
    hinted(oracle, question, &formulas)
}

/// The one numeration that the rules, `formulas` or the claim need; or else binary and any that they hint at.
fn hinted(oracle: &Oracle<'_>, question: &Question<'_>, formulas: &[Formula]) -> Vec<Numeration> {
    let Ok(Attempt { mut checker, .. }) = Attempt::new(oracle.instance, BINARY, Precision::default(), oracle.budget)
    else {
        return vec![BINARY];
    };
    let general = checker.sides[0].place.clone();
    for formula in formulas.iter().chain(question.claim) {
        // Only the hints that lowering leaves behind matter here.
        let _ = checker.evaluate(formula, &general);
    }
    let mut numerations = vec![BINARY];
    for (numeration, is_needed) in checker.compiler.logic.numerations() {
        if is_needed {
            return vec![numeration];
        }
        if !numerations.contains(&numeration) {
            numerations.push(numeration);
        }
    }
    numerations
}
