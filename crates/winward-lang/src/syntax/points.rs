//! `PLAYER gains EXPR`, as a step and as an ending.

use super::parser::{Parsed, Parser};
use crate::Span;
use crate::tree::{Gain, MoveRule, Payoff, StatementKind, Winner};

impl Parser<'_> {
    /// Passes over the player and `gains`.
    fn begin_gain(&mut self) -> Span {
        let start = self.advance();
        self.advance();
        let words = self.since(start);
        self.rules.to_mut().first_gain.get_or_insert(words);
        words
    }

    pub(super) fn gain(&mut self, player: Winner) -> Parsed<StatementKind> {
        let words = self.begin_gain();
        match self.expression_and_condition()? {
            (points, None) => Ok(StatementKind::Gain(Gain { player, points })),
            (points, Some(condition)) => {
                let [words, points, holds] = [words, points.span, condition.span].map(|span| self.slice(span));
                let help = format!("write `if {holds}: {words} {points}`, on a line of its own");
                Err(self.fail_with(condition.span, "a step has its condition in front", help))
            }
        }
    }

    pub(super) fn payoff(&mut self, player: Winner) -> Parsed<()> {
        let words = self.begin_gain();
        self.in_ending = true;
        let (points, Some(condition)) = self.expression_and_condition()? else {
            let help = "add `if stuck` or another condition; or indent the line, to make it a step of the move above";
            return Err(self.fail_with(self.since(words), "this ending does not say when it is paid", help));
        };
        self.rules.to_mut().payoffs.push(Payoff { gain: Gain { player, points }, condition });
        Ok(())
    }

    /// Reports what a game for points cannot have.
    pub(super) fn ensure_points_stand_alone(&mut self) {
        if !self.rules.is_for_points() {
            return;
        }
        let mut statements = self.rules.moves.iter().flat_map(MoveRule::statements);
        let split = statements.find(|statement| matches!(statement.kind, StatementKind::Split { .. }));
        let clashes = [
            (
                self.rules.first_verdict,
                "a game for points has no `wins` or `draw` ending: the points decide",
                "write `mover gains 0 if …` to stop play, or pay a prize that outweighs all other points",
            ),
            (
                split.map(|statement| statement.span),
                "a game for points cannot `split`, since the margins of parts do not add up",
                "keep the parts in one list, as in `state heaps: list(nat) = [10]`",
            ),
            (
                self.rules.parts.as_ref().map(|parts| parts.span),
                "a game for points has no `parts`, since their margins do not add up",
                "remove this line",
            ),
        ];
        for (place, message, help) in clashes {
            if let Some(span) = place {
                self.fail_with(span, message, help);
            }
        }
    }
}
