//! Each row of a proof by cases, at many positions.

use fastrand::Rng;
use winward_answer::reasoning::Reason;
use winward_answer::reasoning::invariant::{Case, Effect, Invariant, Members, Range, Remark, spelling};
use winward_core::{Budget, Outcome};
use winward_lang::tree::Type;
use winward_lang::{Instance, Position, Successor};
use winward_plan::{Approach, Goal};
use winward_structure::symbolic::Wide;
use winward_testing::{Spelling, bundled_game, instance, respelt, seeds};

use crate::{Naive, explained, explained_by, first_step, plain};

type Names = Vec<(String, String)>;

struct Reader<'a> {
    proof: &'a Invariant,
    naive: Naive<'a>,
    names: Names,
}

impl Reader<'_> {
    fn quantities(&self, position: &Position) -> Vec<Wide> {
        let rules = self.proof.game.rules();
        let value = |text: &String| {
            let ty = if rules.formula("", text, Type::NUMBER).is_ok() { Type::NUMBER } else { Type::BOOLEAN };
            Wide::from(&self.naive.value(text, ty, &[], position))
        };
        self.proof.quantities.iter().map(|quantity| value(&quantity.formula)).collect()
    }

    fn check_effect(&self, effect: &Effect, names: &Names, before: &Position, after: &Position) {
        let values = self.quantities(after);
        let number = |text: &String| Wide::Int(self.naive.number(text, names, before).into());
        assert!(!effect.terms.is_empty() || effect.classes.len() == 1);
        assert!(effect.terms.is_empty() || effect.terms.iter().map(number).eq(values.iter().cloned()));
        assert!(effect.classes.is_empty() || effect.classes.contains(&values));
        match &effect.remark {
            Some(Remark::Between(least, most)) => assert!(number(least) <= values[0] && values[0] <= number(most)),
            Some(Remark::Remainder(modulus, remainder)) => {
                assert_eq!(&values[0].leaves()[0] % modulus, (*remainder).into())
            }
            None => {}
        }
    }

    /// `next` is of some kind, whose effect is as the case says.
    fn check_move(&self, case: &Case, position: &Position, next: &Successor) {
        let rule = &self.proof.game.rules().moves[next.chosen.rule];
        let choice_names: Vec<String> =
            rule.choices.iter().map(|choice| rule.locals[choice.slot].name.clone()).collect();
        let values: Vec<String> = next.chosen.choices.iter().map(ToString::to_string).collect();
        let spelt = |free: usize| {
            let each = (0..values.len())
                .map(|choice| if free >> choice & 1 == 1 { &choice_names[choice] } else { &values[choice] });
            spelling(&rule.name, &each.cloned().collect::<Vec<_>>())
        };
        let kind = self
            .proof
            .kinds
            .iter()
            .position(|kind| (0..1 << values.len()).any(|free| spelt(free) == kind.spelling))
            .unwrap();
        let names = [self.names.clone(), choice_names.into_iter().zip(values).collect()].concat();
        self.check_effect(case.moves[kind].as_ref().unwrap(), &names, position, &next.position);
        for (quantity, change) in self.proof.quantities.iter().zip(&self.proof.kinds[kind].changes) {
            if let Some((dividend, change)) = quantity.dividend.as_ref().zip(change.as_ref()) {
                let [before, after] = [position, &next.position].map(|at| self.naive.number(dividend, &[], at));
                assert_eq!(after - before, self.naive.number(change, &names, position));
            }
        }
    }

    fn check_answers(&mut self, case: &Case, position: &Position) {
        let rules = self.proof.game.rules();
        for answer in &case.answers {
            if !self.naive.holds(answer.condition.as_deref().unwrap_or("true"), &self.names, position) {
                continue;
            }
            let choices: Vec<String> =
                answer.choices.iter().map(|term| self.naive.number(term, &self.names, position).to_string()).collect();
            let chosen = rules.read_move(&spelling(&answer.rule, &choices), &Budget::unlimited()).unwrap();
            let next = self.naive.interpreter.play(position, &chosen).unwrap();
            assert!(next.is_some() || !answer.is_always_legal);
            assert!(
                answer
                    .needs
                    .as_ref()
                    .is_none_or(|needs| self.naive.holds(needs, &self.names, position) == next.is_some())
            );
            if let Some(next) = next {
                self.check_effect(&answer.effect, &self.names, position, &next.position);
                return assert_eq!(self.naive.outcome(&next.position, position.mover), case.outcome);
            }
        }
        assert_eq!(case.outcome, Outcome::Lose, "no answer applies");
    }

    fn check_position(&mut self, position: &Position) {
        let (proof, truth) = (self.proof, self.naive.outcome(position, position.mover));
        assert_eq!(self.naive.holds(proof.claim.lose.as_ref().unwrap(), &[], position), truth == Outcome::Lose);
        let moves = self.naive.moves(position);
        moves.iter().for_each(|next| self.naive.assert_falls(&proof.ranking, position, &next.position));
        let is_listed = |all: &[winward_answer::reasoning::Example]| {
            all.iter().any(|own| plain(&own.position) == *position && own.outcome == truth)
        };
        match &proof.range {
            _ if moves.is_empty() => return assert!(proof.endings.as_deref().is_none_or(is_listed)),
            Range::Large(condition, small) if !self.naive.holds(condition, &[], position) => {
                return assert!(is_listed(small));
            }
            Range::Early(condition) => assert!(self.naive.holds(condition, &[], position)),
            _ => {}
        }
        assert_eq!(self.naive.holds(&proof.lose, &self.names, position), truth == Outcome::Lose);
        let is_member = |case: &&Case| match &case.members {
            Members::Class(values) => *values == self.quantities(position),
            Members::Where(condition) => case.outcome == truth && self.naive.holds(condition, &self.names, position),
            Members::All => case.outcome == truth,
        };
        let [case] = proof.cases.iter().filter(is_member).collect::<Vec<_>>()[..] else {
            panic!("{position:?} needs one case")
        };
        assert_eq!(case.outcome, truth);
        moves.iter().filter(|_| truth != Outcome::Win).for_each(|next| self.check_move(case, position, next));
        self.check_answers(case, position);
    }
}

fn check(proof: &Invariant) {
    let named = proof.quantities.iter().chain(&proof.helpers).filter(|own| own.name != own.formula);
    let names = named.map(|own| (own.name.clone(), own.formula.clone())).collect();
    let mut reader = Reader { proof, naive: Naive::new(&proof.game), names };
    for position in reader.naive.smallest(150) {
        reader.check_position(&position);
    }
}

/// The proof, which has been checked, if the game gets one by cases.
fn proof_of(game: &Instance) -> Option<Invariant> {
    println!("{}", game.rules().source.text());
    let Some(Reason::Invariant(proof)) = first_step(game) else { return None };
    check(&proof);
    Some(*proof)
}

fn generated(rng: &mut Rng) -> String {
    let amounts = |rng: &mut Rng| format!("{:?}", (0..rng.usize(1..4)).map(|_| rng.u8(1..7)).collect::<Vec<_>>());
    let (these, those, most) = (amounts(rng), amounts(rng), rng.u8(2..20));
    let ending = ["", "", "misere", "draw if n == 1", "mover wins if n == 4"][rng.usize(..5)];
    let moves = match rng.u8(..6) {
        0 => format!("move take(t in {these}): n -= t"),
        1 => format!("move take(t in {}..{most}): n -= t", rng.u8(1..3)),
        2 => format!("move up(t in {these}) if n + t <= 60: n += t"),
        3 => format!("move a(t in {these}) if mover == first: n -= t\nmove b(t in {those}) if mover == second: n -= t"),
        4 => format!("move a(t in {these}) if n % 2 == 0: n -= t\nmove b(t in {those}) if n % 2 == 1: n -= t"),
        _ => format!("state m: nat = 3\nmove a(t in 1..{0}): n -= t\nmove b(t in 1..{0}): m -= t", 1 + most % 3),
    };
    format!("state n: nat = 41\n{moves}\n{ending}")
}

#[test]
fn the_rows_of_generated_games_are_what_the_solver_finds() {
    let proved = seeds(40).filter(|&seed| proof_of(&instance(&generated(&mut Rng::with_seed(seed)))).is_some());
    assert!(proved.count() * 3 >= seeds(40).count() * 2);
}

#[test]
fn bundled_games_get_their_proofs_however_they_are_spelt() {
    for name in ["two-or-three", "one-or-half", "powers-of-two", "odd-total", "russell", "days-of-the-year"] {
        let text = bundled_game(name);
        let others =
            [Spelling::Negated, Spelling::GuardsThroughLists].into_iter().filter_map(|own| respelt(&text, own));
        for text in others.chain([text.clone()]) {
            assert!(proof_of(&instance(&text)).is_some(), "{text}");
        }
    }
}

#[test]
fn one_sum_with_the_least_weights_shows_that_play_ends() {
    let mut steps = crate::explained_within(&instance(&bundled_game("kim")), &Approach::Best, 100_000_000).steps;
    let Reason::Invariant(proof) = steps.remove(0) else { panic!("{steps:?}") };
    check(&proof);
    assert_eq!(proof.ranking, ["sticks[0] + 3 * sticks[1] + 5 * sticks[2] + 7 * sticks[3]"]);
}

#[test]
fn a_proof_for_every_param_has_its_move_as_a_formula() {
    let family = Approach::Family(Goal { free: vec!["n".into(), "k".into()], ..Goal::default() }, vec![false]);
    for (text, choice) in [(bundled_game("take"), "r"), (bundled_game("take") + "misere", "")] {
        let Reason::Invariant(proof) = explained_by(&instance(&text), &family).steps.remove(0) else {
            panic!("{text}")
        };
        check(&proof);
        assert!(choice.is_empty() || proof.cases.last().unwrap().answers[0].choices == [choice]);
    }
}

#[test]
fn a_rule_that_only_large_positions_have_is_not_left_out() {
    let text = "state n: nat = 41\nmove take(t in 1..2): n -= t\nmove far if n > 5000: n -= 4";
    let steps = explained(&instance(text)).steps;
    // The claim is still true, but the samples never show the last move.
    assert!(matches!(&steps[0], Reason::Theorem(claim) if claim.lose.as_deref() == Some("n % 3 == 0")), "{steps:?}");
}

#[test]
fn terms_come_with_the_condition_of_their_rule() {
    let no_repeats = "state n: nat = 21\nstate last: 0..3 = 0\nmove take(t in 1..3) if t != last: n -= t; last = t";
    let proof = proof_of(&instance(no_repeats)).unwrap();
    assert_eq!(proof.guards, [("take(t)".to_owned(), "t != last".to_owned())]);
}

#[test]
fn names_for_the_quantities_after_each_move_are_no_proof() {
    let king =
        "state a: nat = 12\nstate b: nat = 9\nmove left: a -= 1\nmove down: b -= 1\nmove both: a -= 1; b -= 1\nmisere";
    assert!(proof_of(&instance(king)).is_none_or(|proof| proof.helpers.len() <= 2));
}
