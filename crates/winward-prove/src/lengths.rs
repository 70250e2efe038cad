//! Theorems about a list of any length.
//!
//! Short lists of each length are solved, and a formula is fitted to them all at once, with folds over the list for its
//! terms. The checker does the rest by itself.

use winward_automata::logic::Precision;
use winward_core::{Budget, Halt, Measure, Outcome};
use winward_lang::tree::Type;
use winward_lang::{Instance, Position, Value};
use winward_structure::symbolic::Family;
use winward_verify::any_length::{AnyLength, only_list, resized};
use winward_verify::{Rejection, Statement, check};

use crate::formula::feature::Feature;
use crate::formula::substitution::substituted;
use crate::formula::varying::Varying;
use crate::formula::vocabulary::{MODULI_OF_COLUMNS, Vocabulary};
use crate::formula::{self, Form, tree};
use crate::question::{Conjecture, Finding, Question};
use crate::refutation::first_refutation;
use crate::samples::{Oracle, Sample};
use crate::tables::MOVES_FOR_A_POSITION;

const LONGEST: usize = 6;
/// The positions of each length that formulas are fitted to, and that they are tested on.
const POSITIONS_TO_FIT: usize = 300;
const POSITIONS_TO_TEST: usize = 1500;
/// How closely sums over many entries are known: a count of a few and its parity, and then more.
const PRECISIONS: [Precision; 2] = [Precision::new(3, 2), Precision::new(6, 12)];
const LARGEST_MODULUS: i64 = 6;

/// Answers `question`, for any length of its list. A limit gives [`Finding::Unknown`].
pub fn prove_any_length(question: &Question<'_>, budget: &Budget) -> Result<Finding, Halt> {
    let Some(list) = only_list(question.instance) else {
        let reason = "for any length, the state must have one flat list, which keeps its length in play".to_owned();
        return Ok(Finding::Unknown { conjecture: None, reason });
    };
    let games: Vec<Instance> = (1..=LONGEST).map(|len| with_length(question.instance, list, len)).collect();
    let oracles: Vec<Oracle<'_>> =
        games.iter().map(|game| Oracle::new(game, question.states.measure, question.packing, budget)).collect();
    let solve = |oracle: &Oracle<'_>| {
        oracle.solved(
            oracle.smallest(question.family, POSITIONS_TO_TEST)?,
            POSITIONS_TO_TEST as u64 * MOVES_FOR_A_POSITION,
        )
    };
    let tables: Vec<Vec<Sample>> = oracles.iter().map(solve).collect::<Result<_, _>>()?;
    let lengths = Lengths { question, list, oracles: &oracles, tables };

    if let Some(claim) = question.claim {
        let mut refutations = Vec::new();
        for (oracle, samples) in oracles.iter().zip(&lengths.tables) {
            refutations.extend(first_refutation(oracle, claim, samples)?);
        }
        let sum = |position: &Position| position.state.iter().flat_map(Value::leaves).sum::<i64>();
        if let Some(least) = refutations.into_iter().min_by_key(|own| (sum(&own.position), own.position.state.clone()))
        {
            return Ok(Finding::Refuted(least));
        }
    }
    let guesses = question.claim_text().map_or_else(|| lengths.guesses(), |claim| vec![claim]);
    let mut unknown = None;
    for conjecture in guesses.into_iter().filter_map(|guess| lengths.borne_out(guess)) {
        match lengths.checked(&conjecture.formula, budget) {
            Ok(finding) => return Ok(finding),
            Err(rejection) => {
                // A condition may leave no list short enough to try it on.
                let conjecture = lengths.tables.iter().any(|samples| !samples.is_empty()).then_some(conjecture);
                unknown.get_or_insert(Finding::Unknown { conjecture, reason: rejection.to_string() })
            }
        };
    }
    let reason = "no formula in sums, counts and exclusive ors fits the lists of all lengths".to_owned();
    Ok(unknown.unwrap_or(Finding::Unknown { conjecture: None, reason }))
}

fn with_length(instance: &Instance, list: usize, len: usize) -> Instance {
    let mut start = instance.start().clone();
    let least = instance.domains()[list].least().unwrap_or(0);
    let entry = if instance.rules().states[list].ty.boolean { Value::Bool(false) } else { Value::Int(least) };
    start.state[list] = vec![entry; len].into();
    resized(instance, start)
}

struct Lengths<'a> {
    question: &'a Question<'a>,
    list: usize,
    /// For each length, from 1.
    oracles: &'a [Oracle<'a>],
    tables: Vec<Vec<Sample>>,
}

impl Lengths<'_> {
    fn checked(&self, formula: &str, budget: &Budget) -> Result<Finding, Rejection> {
        let (formula, asked) = (Some(formula.to_owned()), self.question.states.clone());
        let states = match asked.measure {
            Measure::Outcome => Statement { lose: formula, draw: Some("false".to_owned()), ..asked },
            Measure::Grundy => Statement { grundy: formula, ..asked },
        };
        let [first, second] = PRECISIONS.map(|precision| AnyLength { states: states.clone(), precision });
        let check = |theorem| check(theorem, self.question.game, budget);
        check(first).or_else(|rejection| check(second).map_err(|_| rejection)).map(Finding::AnyLength)
    }

    /// What `formula` conjectures, if it fits every table.
    fn borne_out(&self, formula: String) -> Option<Conjecture> {
        let each = self.oracles.iter().zip(&self.tables);
        let each = each.map(|(oracle, samples)| {
            Conjecture::borne_out(oracle, self.question.family, formula.clone(), samples).ok()?
        });
        let least = each.collect::<Option<Vec<_>>>()?.into_iter().min_by_key(|own| own.checked_to)?;
        Some(Conjecture { longest: Some(LONGEST), ..least })
    }

    fn guesses(&self) -> Vec<String> {
        let mut guesses = Vec::from_iter(self.by_folds().into_iter().chain(self.as_a_sum_of_heaps()));
        guesses.sort_by_key(String::len);
        guesses
    }

    /// The exclusive or of the Grundy values that the entries would have by themselves.
    fn as_a_sum_of_heaps(&self) -> Option<String> {
        let game = self.oracles[0].instance;
        (game.rules().is_impartial() && !game.is_misere() && !game.rules().has_again()).then_some(())?;
        let oracle = Oracle::new(game, Measure::Grundy, self.question.packing, self.oracles[0].budget);
        let positions = self.tables[0].iter().map(|sample| sample.position.clone()).collect();
        let samples = oracle.solved(positions, POSITIONS_TO_TEST as u64 * MOVES_FOR_A_POSITION).ok()?;
        let value = formula::fit(&oracle, &Family::whole(game), &samples, None, Form::Short)?;
        let (name, each) = (&game.rules().states[self.list].name, Varying::within(game.rules()).unused("each"));
        let value = substituted(&value, &[(format!("{name}[0]"), each.clone(), false)]);
        let sum = if value == each { format!("xor({name})") } else { format!("xor({value} for {each} in {name})") };
        Some(if self.question.states.measure == Measure::Grundy { sum } else { format!("{sum} == 0") })
    }

    fn by_folds(&self) -> Option<String> {
        let rules = self.question.instance.rules();
        let samples: Vec<(&Oracle<'_>, &Sample)> = self
            .oracles
            .iter()
            .zip(&self.tables)
            .flat_map(|(oracle, samples)| samples.iter().take(POSITIONS_TO_FIT).map(move |own| (oracle, own)))
            .collect();
        // A fold that does not suit the list's type is left out.
        let feature = |text: String, ty: Type| {
            let formula = rules.formula("a guess", &text, ty).ok()?;
            let values = samples.iter().map(|(oracle, sample)| {
                Some(oracle.interpreter.evaluate(&formula, &sample.position).ok()?.leaves()[0])
            });
            Some(Feature::whole(text, values.collect::<Option<_>>()?))
        };
        let mut varying = Varying::within(rules);
        let name = &rules.states[self.list].name;
        let singles = rules.states.iter().map(|state| state.name.clone());
        let plain: Vec<Feature> = folds(name, &varying)
            .into_iter()
            .chain(singles.clone())
            .filter_map(|text| feature(text, Type::NUMBER))
            .collect();
        let outputs: Vec<i64> = samples.iter().map(|(_, sample)| sample.label.output()).collect();
        let residues: Vec<Feature> = plain
            .iter()
            .filter(|own| !own.text.starts_with("xor"))
            .flat_map(|own| (2..=LARGEST_MODULUS).map(|modulus| own.modulo(modulus)))
            .collect();
        if self.question.states.measure == Measure::Grundy {
            return plain.into_iter().chain(residues).find(|own| own.values == outputs).map(|own| own.text);
        }

        if self.question.family.movers.len() > 1 {
            varying.add_turn(rules, &samples.iter().map(|(_, sample)| &sample.position).collect::<Vec<_>>());
        }
        let ones = varying.unused("ones");
        let columns =
            MODULI_OF_COLUMNS.map(|modulus| format!("all({ones} % {modulus} == 0 for {ones} in bit_columns({name}))"));
        let tests = columns
            .chain(singles)
            .filter_map(|text| feature(text, Type::BOOLEAN))
            .chain(varying.conditions.clone())
            .collect();
        let is_lost: Vec<bool> = samples.iter().map(|(_, sample)| sample.label.outcome() == Outcome::Lose).collect();
        tree::condition(
            &varying,
            &Vocabulary { plain, residues, tests, ..Vocabulary::default() },
            &is_lost,
            self.oracles[0].budget,
        )
    }
}

/// Folds over the list called `name`: of all its entries, of every other one, and of the places of some.
fn folds(name: &str, names: &Varying) -> Vec<String> {
    let (each, place) = (names.unused("each"), names.unused("i"));
    let mut folds = Vec::from(["xor", "sum", "max", "len", "count"].map(|fold| format!("{fold}({name})")));
    folds.extend(["> 0", "> 1", "% 2 == 1"].map(|test| format!("count({each} {test} for {each} in {name})")));
    let over_places =
        |fold: &str, term: &str, test: &str| format!("{fold}({term} for {place} in indices({name}) if {test})");
    let entry = format!("{name}[{place}]");
    for counted in [place.clone(), format!("(len({name}) - {place})")] {
        for test in [0, 1].map(|parity| format!("{counted} % 2 == {parity}")) {
            folds.extend(["xor", "sum"].map(|fold| over_places(fold, &entry, &test)));
            folds.extend(
                (2..=LARGEST_MODULUS).map(|modulus| over_places("xor", &format!("{entry} % {modulus}"), &test)),
            );
        }
    }
    for test in [entry.clone(), format!("{entry} % 2 == 1")] {
        folds.extend([place.clone(), format!("{place} + 1")].map(|term| over_places("xor", &term, &test)));
    }
    folds
}
