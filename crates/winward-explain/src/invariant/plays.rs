//! Moves as a proof names them: a rule with a term for each choice, or with a name for one that may be anything.

use std::collections::BTreeSet;
use winward_answer::reasoning::invariant::{Case, Kind, spelling};

use winward_automata::logic::Formula as Truth;
use winward_lang::{Formula, Move, Position, Rules, Value};
use winward_structure::symbolic::{Place, Sym};

use super::frame::{Frame, General, Region, with_names};
use crate::decider::parsed;
use crate::miss::{Found, needed, require};

/// Some of the moves of one rule.
#[derive(Clone)]
pub(super) struct Play {
    pub(super) rule: usize,
    /// For each choice, its term or else its name.
    pub(super) choices: Vec<String>,
    /// For each, the term unless it is free.
    terms: Vec<Option<Formula>>,
    /// The frame's, with the names of the free choices if there are any.
    with_choices: Option<Rules>,
}

/// A play at a sample.
pub(super) struct Trial {
    pub(super) row: usize,
    /// The position, with the values of the frame's names and then of the free choices.
    pub(super) named: Position,
    pub(super) after: Position,
}

/// A play at the general position, by one branch of its rule.
pub(super) struct Way {
    /// Where it is legal and is this play. It may hold variables for the choices.
    pub(super) is_played: Truth,
    /// The same with those variables hidden.
    pub(super) is_possible: Truth,
    /// As in a [`Trial`].
    pub(super) named: Place,
    pub(super) after: Place,
}

impl Play {
    /// A choice without a term is free.
    pub(super) fn new(frame: &Frame<'_, '_>, rule: usize, terms: Vec<Option<String>>) -> Found<Self> {
        let declared = &frame.rules.moves[rule];
        let locals = || declared.choices.iter().map(|choice| &declared.locals[choice.slot]).zip(&terms);
        let free: Vec<_> =
            locals().filter(|(_, term)| term.is_none()).map(|(local, _)| (&*local.name, local.ty)).collect();
        let parse = |(local, term): (&winward_lang::tree::Local, &Option<String>)| {
            term.as_ref().map(|text| parsed(&frame.rules, text, local.ty)).transpose()
        };
        Ok(Self {
            rule,
            choices: locals().map(|(local, term)| term.clone().unwrap_or_else(|| local.name.clone())).collect(),
            terms: locals().map(parse).collect::<Found<_>>()?,
            with_choices: (!free.is_empty()).then(|| with_names(&frame.rules, free)),
        })
    }

    pub(super) fn of_move(frame: &Frame<'_, '_>, chosen: &Move) -> Found<Self> {
        Self::new(frame, chosen.rule, chosen.choices.iter().map(|value| Some(value.to_string())).collect())
    }

    pub(super) fn spelling(&self, rules: &Rules) -> String {
        spelling(&rules.moves[self.rule].name, &self.choices)
    }

    pub(super) fn has_free_choices(&self) -> bool {
        self.with_choices.is_some()
    }

    /// The rules in which a formula may read the free choices.
    pub(super) fn rules<'a>(&'a self, frame: &'a Frame<'_, '_>) -> &'a Rules {
        self.with_choices.as_ref().unwrap_or(&frame.rules)
    }

    /// What the rule asks of the free choices, as it is written there.
    pub(super) fn demands(&self, rules: &Rules) -> Vec<String> {
        let declared = &rules.moves[self.rule];
        let free = declared.choices.iter().zip(&self.choices).zip(&self.terms).filter(|(_, term)| term.is_none());
        let ranges = free.map(|((choice, name), _)| format!("{name} in {}", rules.source.slice(choice.list.span)));
        let guard = declared.guard.iter().filter(|_| self.has_free_choices());
        let texts = ranges.chain(guard.map(|guard| rules.source.slice(guard.span).to_owned()));
        texts.map(|text| on_one_line(&text)).collect()
    }

    /// Each legal move of this play at the samples of `region`.
    pub(super) fn trials(&self, frame: &Frame<'_, '_>, region: &Region) -> Found<Vec<Trial>> {
        let mut trials = Vec::new();
        for &row in &region.rows {
            let (named, sample) = (&frame.rows[row].named, frame.rows[row].sample);
            let value =
                |term: &Option<Formula>| term.as_ref().map(|term| frame.interpreter.evaluate(term, named)).transpose();
            let wanted: Vec<Option<Value>> = self.terms.iter().map(value).collect::<Result<_, _>>()?;
            if let Some(choices) = wanted.iter().cloned().collect() {
                let next = frame.interpreter.play(&sample.position, &Move { rule: self.rule, choices })?;
                trials.extend(next.map(|next| Trial { row, named: named.clone(), after: next.position }));
                continue;
            }
            for next in sample.moves.iter().filter(|next| next.chosen.rule == self.rule) {
                let choices = || next.chosen.choices.iter().zip(&wanted);
                if choices().all(|(own, wanted)| wanted.as_ref().is_none_or(|wanted| wanted == own)) {
                    let mut named = named.clone();
                    named.state.extend(choices().filter(|(_, wanted)| wanted.is_none()).map(|(own, _)| own.clone()));
                    trials.push(Trial { row, named, after: next.position.clone() });
                }
            }
        }
        Ok(trials)
    }

    /// Where `choices` are those of this play, at a general position of which `given` holds.
    fn matches(&self, frame: &mut Frame<'_, '_>, general: &General, choices: &[Sym], given: Truth) -> Found<Truth> {
        let mut each = Vec::new();
        for (term, chosen) in self.terms.iter().zip(choices).filter_map(|(term, chosen)| Some((term.as_ref()?, chosen)))
        {
            each.push(frame.decider.value(term, &general.named, given)?.equals(chosen, frame.decider.logic()));
        }
        Ok(frame.decider.all(&each))
    }

    /// Each way to make it at `general`, where `given` holds.
    pub(super) fn ways(&self, frame: &mut Frame<'_, '_>, general: &General, given: Truth) -> Found<Vec<Way>> {
        let mut ways = Vec::new();
        for branch in general.side.expansion.branches.iter().filter(|branch| branch.rule == self.rule) {
            let is_this = self.matches(frame, general, &branch.choices, given)?;
            let is_legal = frame.decider.all(&[branch.legal, is_this]);
            let is_played = frame.decider.all(&[given, is_legal]);
            if is_played != Truth::FALSE {
                let mut named = general.named.clone();
                named.state.extend(
                    branch.choices.iter().zip(&self.terms).filter(|own| own.1.is_none()).map(|own| own.0.clone()),
                );
                let is_possible = frame.decider.logic().exists(&branch.vars, is_legal);
                ways.push(Way { is_played, is_possible, named, after: needed(branch.after.first())?.clone() });
            }
        }
        Ok(ways)
    }

    /// The same throughout `region`.
    pub(super) fn ways_in(&self, frame: &mut Frame<'_, '_>, region: &Region) -> Found<Vec<Way>> {
        let mut ways = Vec::new();
        for (general, given) in frame.generals_in(region) {
            ways.extend(self.ways(frame, &general, given)?);
        }
        Ok(ways)
    }
}

/// At most `most` plays that between them hold every legal move. A choice is free if the samples give it more than
/// `most_values` values.
pub(super) fn kinds(frame: &mut Frame<'_, '_>, most_values: usize, most: usize) -> Found<Vec<Play>> {
    let seen: BTreeSet<&Move> = frame.rows.iter().flat_map(|row| &row.sample.moves).map(|next| &next.chosen).collect();
    let mut patterns = BTreeSet::new();
    for of_one_rule in Vec::from_iter(seen).chunk_by(|a, b| a.rule == b.rule) {
        let has_few_values = |choice: usize| {
            of_one_rule.iter().map(|own| &own.choices[choice]).collect::<BTreeSet<_>>().len() <= most_values
        };
        let is_fixed: Vec<bool> = (0..of_one_rule[0].choices.len()).map(has_few_values).collect();
        for chosen in of_one_rule {
            let choices = chosen.choices.iter().zip(&is_fixed).map(|(value, is_fixed)| is_fixed.then_some(value));
            patterns.insert((chosen.rule, choices.collect::<Vec<_>>()));
        }
    }
    require(patterns.len() <= most)?;
    let play = |(rule, choices): (usize, Vec<Option<&Value>>)| {
        Play::new(frame, rule, choices.into_iter().map(|value| value.map(Value::to_string)).collect())
    };
    let kinds: Vec<Play> = patterns.into_iter().map(play).collect::<Found<_>>()?;

    for general in frame.generals.clone() {
        for branch in &general.side.expansion.branches {
            let mut is_of_no_kind = vec![general.is_in_play, branch.legal];
            for kind in kinds.iter().filter(|kind| kind.rule == branch.rule) {
                is_of_no_kind.push(!kind.matches(frame, &general, &branch.choices, general.is_in_play)?);
            }
            frame.decider.rule_out(&is_of_no_kind)?;
        }
    }
    Ok(kinds)
}

fn on_one_line(text: &str) -> String {
    winward_lang::without_comments(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The conditions of rules that no kind states, each after the rule's head. A term may be wrong where its move is not legal,
/// so a reader needs them wherever `cases` have terms.
pub(super) fn unstated_guards(rules: &Rules, kinds: &[Kind], cases: &[Case]) -> Vec<(String, String)> {
    let has_terms =
        |kind: usize| cases.iter().filter_map(|case| case.moves.get(kind)?.as_ref()).any(|own| !own.terms.is_empty());
    let unstated = |rule: &winward_lang::tree::MoveRule| {
        let guard = on_one_line(rules.source.slice(rule.guard.as_ref()?.span));
        let is_of_the_rule = |kind: &Kind| kind.spelling.split('(').next() == Some(&rule.name);
        let lacks_it =
            |(index, kind): (usize, &Kind)| is_of_the_rule(kind) && !kind.choices.contains(&guard) && has_terms(index);
        let choices: Vec<String> = rule.choices.iter().map(|choice| rule.locals[choice.slot].name.clone()).collect();
        kinds.iter().enumerate().any(lacks_it).then(|| (spelling(&rule.name, &choices), guard.clone()))
    };
    rules.moves.iter().filter_map(unstated).collect()
}
