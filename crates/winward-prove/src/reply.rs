//! Finds the winning move, as the rules of a strategy, once the labels are proved.
//!
//! The rules are found one at a time, each for as many as can be of the won positions that are left. Its move is a winning
//! move of one of those, the *seed*, with each number replaced by a term that has that value there and wins at the most
//! other positions. A strategy passes over a move that is not legal, so the rule needs a condition only to keep it from
//! where it is legal and does not win: a short one if there is one, and otherwise that the move leaves a lost position.
//! The checker's counterexamples join the positions, and the search starts again.

use std::cell::OnceCell;
use std::cmp::Reverse;

use winward_core::{Budget, Outcome};
use winward_lang::tree::{Builtin, Expr, ExprKind};
use winward_lang::{Move, Position, Successor, Value};
use winward_structure::symbolic::Family;
use winward_verify::theorem::{Checker, ReplyRule};

use crate::attempt::Proved;
use crate::formula::cover::Cases;
use crate::formula::feature::{Binding, Feature};
use crate::formula::grammar::{Grammar, spread};
use crate::formula::substitution::substituted;
use crate::formula::varying::Varying;
use crate::formula::vocabulary::Vocabulary;
use crate::labelling::Labelling;
use crate::ranking::first_moves;
use crate::samples::Oracle;

/// The smallest positions that are looked at, and how many of them, and of the others, the search gets.
const POSITIONS: usize = 3000;
const SITUATIONS: usize = 200;
const MOST_ROUNDS: usize = 6;
/// A condition that is fitted may be a coincidence. After so many rounds, one that is derived goes before it.
const ROUNDS_WITH_GUESSED_CONDITIONS: usize = 3;
const LONGEST_GUESSED_CONDITION: usize = 80;
const MOST_RULES: usize = 16;
/// With more free coordinates, or numbers in a move, the terms are too many to tell apart.
const MOST_COORDINATES: usize = 8;
const MOST_NUMBERS_IN_A_MOVE: usize = 6;
const LARGEST_TERM: usize = 4;
const MOST_TERMS: usize = 400;
const LARGEST_OFFSET: i64 = 2;
/// The winning moves of a seed that are tried, the ways to write each that are kept, and the moves that get a condition.
const MOVES_OF_A_SEED: usize = 4;
const WRITINGS: usize = 3;
const MOVES_WITH_CONDITIONS: usize = 3;

/// A position that is won and not over.
struct Situation {
    position: Position,
    /// Each winning move, with its numbers.
    wins: Vec<(Move, Vec<i64>)>,
}

impl Situation {
    fn new(oracle: &Oracle<'_>, labelling: &Labelling, position: Position) -> Option<Self> {
        (labelling.at(oracle, &position)?.outcome() == Outcome::Win).then_some(())?;
        let mut moves = first_moves(oracle, &position).ok()?;
        moves.retain(|next| labelling.outcome_of(oracle, next) == Some(Outcome::Win));
        let wins: Vec<_> = moves
            .into_iter()
            .map(|next| next.chosen)
            .map(|own| (own.clone(), own.choices.iter().flat_map(Value::leaves).collect()))
            .collect();
        (!wins.is_empty()).then_some(Self { position, wins })
    }
}

/// Rules that the checker accepts, if any are found within `patience`. `lose` says where the mover loses.
pub(crate) fn find(
    oracle: &Oracle<'_>,
    checker: &mut Checker<'_>,
    proved: &Proved,
    lose: &str,
    patience: &Budget,
) -> Option<Vec<ReplyRule>> {
    let whole = Family::whole(oracle.instance);
    (oracle.free(&whole).len() <= MOST_COORDINATES).then_some(())?;
    let positions = oracle.smallest(&whole, POSITIONS).ok()?;
    let (first, later) = positions.split_at(SITUATIONS.min(positions.len()));
    let later = spread(&Vec::from_iter(0..later.len()), 2 * SITUATIONS).into_iter().map(|index| &later[index]);
    let looked_at = first.iter().chain(later).take_while(|_| patience.check().is_ok());
    let mut situations: Vec<Situation> =
        looked_at.filter_map(|own| Situation::new(oracle, &proved.labelling, own.clone())).collect();
    for round in 0..MOST_ROUNDS {
        let guesses_conditions = round < ROUNDS_WITH_GUESSED_CONDITIONS;
        let rules = Search::new(oracle, &proved.labelling, &situations, patience)?.rules(lose, guesses_conditions)?;
        let reply = checker.read_reply(&rules).ok()?;
        let Some(example) = checker.misplayed(&reply, proved.labelling.labels).ok()? else {
            return Some(rules);
        };
        situations.push(Situation::new(oracle, &proved.labelling, oracle.member_at(&whole, &example)?)?);
    }
    None
}

/// A move with a term for each of its numbers.
#[derive(Clone)]
struct Candidate {
    like: Move,
    terms: Vec<Feature>,
    /// The open situations at which the terms so far begin a winning move.
    winning: Vec<usize>,
}

impl Candidate {
    fn at(&self, situation: usize) -> Move {
        let mut values = self.terms.iter().map(|term| term.values[situation]);
        let choices = self.like.choices.iter().map(|like| like.refilled(&mut || values.next().unwrap_or(0)));
        Move { rule: self.like.rule, choices: choices.collect() }
    }

    fn choices(&self) -> Vec<String> {
        fn written<'a>(like: &Value, terms: &mut impl Iterator<Item = &'a Feature>) -> String {
            match like {
                Value::List(list) => {
                    format!("[{}]", list.iter().map(|entry| written(&entry, terms)).collect::<Vec<_>>().join(", "))
                }
                Value::Bool(_) => terms.next().map(|_| like.to_string()).unwrap_or_default(),
                Value::Int(_) => terms.next().map(|term| term.text.clone()).unwrap_or_default(),
            }
        }
        let mut terms = self.terms.iter();
        self.like.choices.iter().map(|like| written(like, &mut terms)).collect()
    }

    /// The better come first.
    fn rank(&self) -> (Reverse<usize>, usize) {
        (Reverse(self.winning.len()), self.terms.iter().map(|term| term.text.len()).sum())
    }
}

struct Search<'a> {
    oracle: &'a Oracle<'a>,
    labelling: &'a Labelling,
    situations: &'a [Situation],
    varying: Varying,
    vocabulary: Vocabulary,
    /// What a number in a move may be, give or take a little, or may be taken from a number of the position.
    terms: Vec<Feature>,
    /// It is made when a rule first needs a condition.
    cases: OnceCell<Cases<'a>>,
    patience: &'a Budget,
}

/// A rule, with the situations that it settles.
type Settling = (ReplyRule, Vec<usize>);

impl<'a> Search<'a> {
    fn new(
        oracle: &'a Oracle<'a>,
        labelling: &'a Labelling,
        situations: &'a [Situation],
        patience: &'a Budget,
    ) -> Option<Self> {
        let positions: Vec<&Position> = situations.iter().map(|situation| &situation.position).collect();
        (!positions.is_empty()).then_some(())?;
        let varying = Varying::new(oracle, &Family::whole(oracle.instance), &positions);
        let vocabulary = Vocabulary::new(&varying, situations.len());
        let mut terms =
            Grammar::new(&varying, &spread(&Vec::from_iter(0..situations.len()), 64), LARGEST_TERM, MOST_TERMS)
                .features();
        terms.extend(vocabulary.phases.iter().chain(&vocabulary.residues).cloned());
        for number in varying.changing() {
            let constants = (2..=16).map(|modulus| Feature::constant(modulus, situations.len()));
            terms.extend(constants.chain(varying.moduli()).map(|modulus| number.shifted(-1).remainder(&modulus)));
        }
        Some(Self { oracle, labelling, situations, varying, vocabulary, terms, cases: OnceCell::new(), patience })
    }

    fn rules(&self, lose: &str, guesses_conditions: bool) -> Option<Vec<ReplyRule>> {
        let mut open = Vec::from_iter(0..self.situations.len());
        let mut rules = Vec::new();
        while !open.is_empty() {
            (rules.len() < MOST_RULES && self.patience.check().is_ok()).then_some(())?;
            let (rule, settled) = self.next_rule(&open, lose, guesses_conditions)?;
            open.retain(|situation| !settled.contains(situation));
            rules.push(rule);
        }
        Some(rules)
    }

    fn next_rule(&self, open: &[usize], lose: &str, guesses_conditions: bool) -> Option<Settling> {
        let seeds = spread(open, 3).into_iter().chain([open[0]]);
        let mut candidates: Vec<Candidate> = seeds.flat_map(|seed| self.candidates(seed, open)).collect();
        // A term that picks among a few fixed choices is usually a coincidence, unless it is always right.
        candidates.retain(|own| own.winning.len() == open.len() || !self.has_a_term_for_a_fixed_choice(own));
        candidates.sort_by_key(Candidate::rank);
        candidates.dedup_by(|a, b| a.like.rule == b.like.rule && a.choices() == b.choices());
        let most = candidates.first()?.winning.len();
        let judged: Vec<(&Candidate, Vec<usize>)> =
            candidates.iter().map(|own| (own, self.losing(own, open))).collect();
        if let Some((safe, _)) = judged.iter().find(|(own, losing)| losing.is_empty() && 4 * own.winning.len() >= most)
        {
            return Some((self.rule(safe, None), safe.winning.clone()));
        }

        let conditional = || judged.iter().take(MOVES_WITH_CONDITIONS);
        let guessed = || {
            let cases = self
                .cases
                .get_or_init(|| Cases::new(&self.varying, &self.vocabulary, self.situations.len(), self.patience));
            let with_condition = conditional().filter_map(|(own, losing)| {
                let (condition, mut settled) =
                    cases.widest(|at| own.winning.contains(&at), |at| losing.contains(&at))?;
                settled.retain(|at| own.winning.contains(at));
                (condition.len() <= LONGEST_GUESSED_CONDITION).then(|| (self.rule(own, Some(condition)), settled))
            });
            with_condition.min_by_key(|(_, settled)| Reverse(settled.len()))
        };
        let derived = || {
            conditional()
                .find_map(|(own, _)| Some((self.rule(own, Some(self.leaves_a_loss(own, lose)?)), own.winning.clone())))
        };
        let is_plain = |(rule, settled): &Settling| {
            settled.len() == most && rule.condition.as_ref().is_none_or(|own| own.matches(" and ").count() <= 1)
        };
        guesses_conditions.then(guessed).flatten().filter(is_plain).or_else(derived).or_else(guessed)
    }

    /// Whether some choice whose list seems to read no number of the position is written with a term that varies.
    fn has_a_term_for_a_fixed_choice(&self, candidate: &Candidate) -> bool {
        let rules = self.oracle.instance.rules();
        let is_fixed = |list: &Expr| {
            let mut is_fixed = true;
            list.walk(&mut |part| {
                is_fixed &= !matches!(part.kind, ExprKind::Index(..) | ExprKind::Call(..))
                    && !matches!(part.kind, ExprKind::State(state) if rules.states[state].ty.depth == 0)
            });
            is_fixed && !matches!(list.kind, ExprKind::Builtin(Builtin::Product, _))
        };
        let choices = rules.moves[candidate.like.rule].choices.iter().zip(&candidate.like.choices);
        let fixed = choices.flat_map(|(choice, value)| vec![is_fixed(&choice.list); value.leaves().len()]);
        fixed
            .zip(&candidate.terms)
            .any(|(is_fixed, term)| is_fixed && term.values.windows(2).any(|pair| pair[0] != pair[1]))
    }

    /// `lose`, of what the move leaves, if each number of that is a term.
    fn leaves_a_loss(&self, candidate: &Candidate, lose: &str) -> Option<String> {
        let play = |at: usize| {
            Some((at, self.oracle.interpreter.play(&self.situations[at].position, &candidate.at(at)).ok()??))
        };
        let (rows, left): (Vec<usize>, Vec<Successor>) = (0..self.situations.len()).filter_map(play).unzip();
        let positions: Vec<&Position> = left.iter().map(|next| &next.position).collect();
        let after = Varying::new(self.oracle, &Family::whole(self.oracle.instance), &positions);
        (after.conditions.is_empty() && left.iter().all(|next| !next.again)).then_some(())?;
        let mut written = Vec::new();
        for (old, new) in self.varying.numbers.iter().zip(&after.numbers) {
            let by_a_choice = candidate.terms.iter().flat_map(|term| [old.minus(term), old.plus(term), term.times(2)]);
            let terms =
                [old.clone()].into_iter().chain(by_a_choice).chain(candidate.terms.iter().chain(&self.terms).cloned());
            let mut shifted = terms.map(|term| term.shifted(new.values[0] - term.values[rows[0]]));
            written.push(shifted.find(|term| term.at(&rows).values == new.values)?);
        }
        let as_replacement =
            |(old, new): (&Feature, &Feature)| (old.text.clone(), new.text.clone(), new.binding > Binding::Whole);
        let mut replacements: Vec<_> = self.varying.numbers.iter().zip(&written).map(as_replacement).collect();
        for group in &self.varying.groups {
            let entries: Vec<&str> = group.members.iter().map(|&member| written[member].text.as_str()).collect();
            replacements.extend(group.name.clone().map(|name| (name, format!("[{}]", entries.join(", ")), false)));
        }
        Some(substituted(lose, &replacements))
    }

    fn rule(&self, candidate: &Candidate, condition: Option<String>) -> ReplyRule {
        let play = self.oracle.instance.rules().moves[candidate.like.rule].name.clone();
        ReplyRule { play, choices: candidate.choices(), condition: condition.filter(|condition| condition != "true") }
    }

    /// The open situations at which the move is legal, and is not known to win.
    fn losing(&self, candidate: &Candidate, open: &[usize]) -> Vec<usize> {
        let loses = |&at: &usize| match self.oracle.interpreter.play(&self.situations[at].position, &candidate.at(at)) {
            Ok(next) => next.is_some_and(|next| self.labelling.outcome_of(self.oracle, &next) != Some(Outcome::Win)),
            Err(_) => true,
        };
        open.iter().copied().filter(loses).collect()
    }

    /// The best ways to write the winning moves of `seed`.
    fn candidates(&self, seed: usize, open: &[usize]) -> Vec<Candidate> {
        let mut all = Vec::new();
        for (like, numbers) in
            self.situations[seed].wins.iter().filter(|own| own.1.len() <= MOST_NUMBERS_IN_A_MOVE).take(MOVES_OF_A_SEED)
        {
            let has_the_rule = |&at: &usize| self.situations[at].wins.iter().any(|(own, _)| own.rule == like.rule);
            let winning = open.iter().copied().filter(has_the_rule).collect();
            let mut beam = vec![Candidate { like: like.clone(), terms: Vec::new(), winning }];
            let rule = &self.oracle.instance.rules().moves[like.rule];
            let is_boolean = rule
                .choices
                .iter()
                .zip(&like.choices)
                .flat_map(|(choice, value)| vec![rule.locals[choice.slot].ty.boolean; value.leaves().len()]);
            for (&number, is_boolean) in numbers.iter().zip(is_boolean) {
                let constant = Feature::constant(number, self.situations.len());
                let terms = if is_boolean { Vec::new() } else { self.terms_with_value(seed, number) };
                let mut longer: Vec<Candidate> =
                    beam.iter().flat_map(|own| terms.iter().map(|term| self.extended(own, term))).collect();
                longer.sort_by_key(Candidate::rank);
                longer.truncate(WRITINGS);
                // A constant that says which heap may win at few positions, and yet be the right start.
                longer.extend(beam.iter().map(|own| self.extended(own, &constant)).min_by_key(Candidate::rank));
                longer.extend(beam.last().map(|own| self.extended(own, &constant)));
                beam = longer;
            }
            all.extend(beam);
        }
        all
    }

    fn terms_with_value(&self, seed: usize, value: i64) -> Vec<Feature> {
        let mut found = Vec::new();
        for term in &self.terms {
            let offset = value - term.values[seed];
            found.extend((offset.abs() <= LARGEST_OFFSET).then(|| term.shifted(offset)));
            let leaves_term = |number: &&Feature| number.values[seed] - term.values[seed] == value;
            found.extend(self.varying.numbers.iter().filter(leaves_term).map(|number| number.minus(term)));
        }
        found
    }

    fn extended(&self, candidate: &Candidate, term: &Feature) -> Candidate {
        let terms = [&candidate.terms[..], std::slice::from_ref(term)].concat();
        let begins_a_win = |&at: &usize| {
            let is_begun = |(own, numbers): &(Move, Vec<i64>)| {
                own.rule == candidate.like.rule
                    && numbers.len() >= terms.len()
                    && terms.iter().zip(numbers).all(|(term, &own)| term.values[at] == own)
            };
            self.situations[at].wins.iter().any(is_begun)
        };
        let winning = candidate.winning.iter().copied().filter(begins_a_win).collect();
        Candidate { like: candidate.like.clone(), terms, winning }
    }
}
