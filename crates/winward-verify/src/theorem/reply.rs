//! The winning move, as the rules of a strategy.
//!
//! A strategy follows its first rule whose condition holds and whose move is legal. It is right if, at each position that
//! is won and not over, there is such a rule, and its move leaves the opponent lost.

use std::fmt;

use serde::{Deserialize, Serialize};
use winward_automata::Stop;
use winward_automata::logic::Formula;
use winward_core::Outcome;
use winward_lang::tree::Type;
use winward_structure::symbolic::Sym;

use super::checker::{Checker, Example, Failure, Side, output_for};
use super::labels::Labels;
use crate::{Rejection, ensure, premise, read};

/// `play NAME(CHOICES) if CONDITION`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReplyRule {
    /// The name of a move.
    pub play: String,
    /// An expression for each of its choices.
    pub choices: Vec<String>,
    /// Where the rule is tried, unless everywhere.
    #[serde(rename = "if")]
    pub condition: Option<String>,
}

impl ReplyRule {
    pub(super) fn quoted(&mut self) -> impl Iterator<Item = &mut String> {
        self.choices.iter_mut().chain(&mut self.condition)
    }
}

/// As a line of a strategy.
impl fmt::Display for ReplyRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "play {}", self.play)?;
        if !self.choices.is_empty() {
            write!(f, "({})", self.choices.join(", "))?;
        }
        match &self.condition {
            // As in a comprehension, a bare `else` cannot follow.
            Some(condition) if condition.contains("else") => write!(f, " if ({condition})"),
            Some(condition) => write!(f, " if {condition}"),
            None => Ok(()),
        }
    }
}

/// Rules that were read.
pub struct Reply(Vec<ParsedRule>);

struct ParsedRule {
    rule: usize,
    choices: Vec<winward_lang::Formula>,
    condition: winward_lang::Formula,
}

impl Reply {
    pub(super) fn into_formulas(self) -> impl Iterator<Item = winward_lang::Formula> {
        self.0.into_iter().flat_map(|rule| rule.choices.into_iter().chain([rule.condition]))
    }
}

impl Checker<'_> {
    /// Reads `reply` as formulas about this game.
    pub fn read_reply(&self, reply: &[ReplyRule]) -> Result<Reply, Rejection> {
        let rules = self.instance.rules();
        let parse = |text: &str, ty| read(rules, "the reply", text, ty, &self.budget);
        let parse_rule = |own: &ReplyRule| {
            let rule = premise(rules.moves.iter().position(|rule| rule.name == own.play), "the reply names no move")?;
            let declared = &rules.moves[rule];
            ensure(own.choices.len() == declared.choices.len(), "the reply gives a move too few or too many choices")?;
            let choices = own.choices.iter().zip(&declared.choices);
            let choices = choices.map(|(text, choice)| parse(text, declared.locals[choice.slot].ty));
            let condition = parse(own.condition.as_deref().unwrap_or("true"), Type::BOOLEAN)?;
            Ok::<_, Rejection>(ParsedRule { rule, choices: choices.collect::<Result<_, _>>()?, condition })
        };
        reply.iter().map(parse_rule).collect::<Result<_, _>>().map(Reply)
    }

    /// A position that is won, at which `reply` is an error, has no move, or has one that does not keep the win. All play must
    /// end, or keeping it would not be enough.
    pub fn misplayed(&mut self, reply: &Reply, labels: Labels) -> Result<Option<Example>, Stop> {
        self.first_failure(|checker, side| checker.reply_failures(reply, labels, side))
    }

    fn reply_failures(&mut self, reply: &Reply, labels: Labels, side: &Side) -> Result<Vec<Failure>, Stop> {
        let is_won = self.is(labels, &side.place, &output_for(Outcome::Win))?;
        // Where no rule so far has given a move.
        let mut open = self.compiler.logic.all([side.valid, side.expansion.live, is_won]);
        let mut failures = Vec::new();
        for ParsedRule { rule, choices, condition } in &reply.0 {
            let (Sym::Bool(applies), fault) = self.evaluate(condition, &side.place)? else {
                return Err(Stop::Misread("a condition has the wrong type".into()));
            };
            failures.push(vec![open, fault]);
            let mut chosen = Vec::new();
            for choice in choices {
                let (value, fault) = self.evaluate(choice, &side.place)?;
                failures.push(vec![open, applies, fault]);
                chosen.push(value);
            }
            let chosen = Sym::List(chosen.into());
            let mut legal_cases = Vec::new();
            for branch in side.expansion.branches.iter().filter(|branch| branch.rule == *rule) {
                let is_chosen = Sym::List(branch.choices.clone().into()).equals(&chosen, &mut self.compiler.logic);
                let is_played = self.compiler.logic.all([is_chosen, branch.legal]);
                if is_played != Formula::FALSE {
                    failures.push(vec![open, applies, is_played, !self.gets(labels, branch, Outcome::Win)?]);
                    legal_cases.push(self.compiler.logic.exists(&branch.vars, is_played));
                }
            }
            let logic = &mut self.compiler.logic;
            let is_legal = logic.any(legal_cases);
            let is_followed = logic.all([applies, is_legal]);
            open = logic.all([open, !is_followed]);
        }
        failures.push(vec![open]);
        Ok(failures)
    }
}
