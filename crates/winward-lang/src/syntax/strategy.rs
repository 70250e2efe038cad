//! Declared strategies.

use super::call::counted;
use super::lexer::Token;
use super::parser::{Parsed, Parser};
use crate::tree::{Expr, Play, Strategy, StrategyRule, Trigger, Winner};
use crate::{Span, nearest};

impl Parser<'_> {
    pub(super) fn strategy(&mut self) -> Parsed<()> {
        let (name, span) = self.name("the strategy's name")?;
        if self.rules.strategies.iter().any(|strategy| strategy.name == name) {
            return Err(self.fail(span, format!("there is already a strategy called `{name}`")));
        }
        self.expect(Token::For, "`for` and a player")?;
        let Some(Winner::Fixed(player)) = self.player() else {
            return Err(self.unexpected("`first`, `second` or a player's name"));
        };
        self.advance();
        let rules = self.block(|parser, rules| {
            let rule = parser.strategy_rule();
            parser.scope.finish();
            rules.push(rule?);
            Ok(())
        })?;
        self.rules.to_mut().strategies.push(Strategy { name: name.to_owned(), player, rules });
        Ok(())
    }

    fn strategy_rule(&mut self) -> Parsed<StrategyRule> {
        let start = self.span();
        let trigger = if self.eat_word("opening") {
            Trigger::Opening
        } else if self.eat_word("after") {
            self.after()?
        } else {
            Trigger::Always
        };
        let mut is_indented = false;
        if !matches!(trigger, Trigger::Always) {
            self.expect(Token::Colon, "`:`")?;
            is_indented = self.peek_at(1) == Token::Indent && self.eat(Token::Newline) && self.eat(Token::Indent);
        }
        self.expect_word("play")?;
        let play = if self.peek_at(1) == Token::Newline && self.eat_word("any") {
            None
        } else {
            let ((rule, arguments), clauses) = match self.with_clauses(Self::played_move)? {
                Some(with_clauses) => with_clauses,
                None => {
                    let played = self.played_move()?;
                    (played, if self.peek() == Token::If { self.clauses()? } else { Vec::new() })
                }
            };
            Some(Play { rule, arguments, clauses })
        };
        let span = self.since(start);
        self.expect(Token::Newline, "the end of the line")?;
        if is_indented {
            self.expect(Token::Dedent, "the next rule, with its own prefix")?;
        }
        Ok(StrategyRule { trigger, play, span })
    }

    fn after(&mut self) -> Parsed<Trigger> {
        let (rule, span) = self.move_name()?;
        let mut slots = Vec::new();
        if self.eat(Token::OpenRound) {
            slots = self.parameters()?;
            self.ensure_choices(rule, slots.len(), span)?;
        }
        let condition = if self.eat(Token::If) { Some(self.expression()?) } else { None };
        Ok(Trigger::After { rule, slots, condition })
    }

    fn played_move(&mut self) -> Parsed<(usize, Vec<Expr>)> {
        let (rule, span) = self.move_name()?;
        let arguments = if self.peek() == Token::OpenRound { self.arguments()? } else { Vec::new() };
        self.ensure_choices(rule, arguments.len(), span)?;
        Ok((rule, arguments))
    }

    fn move_name(&mut self) -> Parsed<(usize, Span)> {
        let (name, span) = self.name("a move's name")?;
        if let Some(rule) = self.rules.moves.iter().position(|rule| rule.name == name) {
            return Ok((rule, span));
        }
        let help = match nearest(name, self.rules.moves.iter().map(|rule| &*rule.name)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "a move is declared before a strategy that names it".to_owned(),
        };
        Err(self.fail_with(span, format!("unknown move `{name}`"), help))
    }

    fn ensure_choices(&mut self, rule: usize, given: usize, name: Span) -> Parsed<()> {
        let choices = self.rules.moves[rule].choices.len();
        if given == choices {
            return Ok(());
        }
        let message = format!("`{}` has {}, not {given}", self.slice(name), counted(choices, "choice"));
        Err(self.fail(self.since(name), message))
    }
}
