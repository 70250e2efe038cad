//! The declarations that make up a rules file.

use winward_core::Player;

use super::lexer::{DECLARATION_WORDS, Token};
use super::parser::{Parsed, Parser, Reported};
use super::scope::Meaning;
use crate::tree::{
    Choice, Constant, DeclaredDomain, Ending, Function, Global, MoveRule, Parts, STYLES, Show, State, Symmetry,
    SymmetryKind, Type, Winner,
};
use crate::{Diagnostic, Report, Span, nearest};

impl<'a> Parser<'a> {
    pub(super) fn declarations(&mut self) {
        self.rules.to_mut().description = opening_comment(self.rules.source.text());
        while self.peek() != Token::End && self.diagnostics.len() < Report::MOST {
            if !self.eat(Token::Dedent) && self.declaration().is_err() {
                self.recover();
            }
            self.scope.finish();
            self.in_ending = false;
        }
        if !self.diagnostics.is_empty() {
            return;
        }
        self.ensure_points_stand_alone();
        let file = self.rules.source.name();
        if self.rules.states.is_empty() {
            let diagnostic = Diagnostic::new(format!("{file} declares no state"));
            self.diagnostics.push(diagnostic.with_help("say what a position holds, as in `state n: nat = 10`"));
        }
        if self.rules.moves.is_empty() {
            let diagnostic = Diagnostic::new(format!("{file} declares no move"));
            self.diagnostics.push(diagnostic.with_help("add one, as in `move take(t in 1..3): n -= t`"));
        }
    }

    fn declaration(&mut self) -> Parsed<()> {
        let word = self.text_at(0);
        let start = self.span();
        match self.player() {
            Some(player) if self.text_at(1) == "gains" => self.payoff(player)?,
            Some(winner) if self.text_at(1) == "wins" || !DECLARATION_WORDS.contains(&word) => {
                self.advance();
                if !self.eat_word("wins") {
                    return Err(self.unexpected("`wins` or `gains`"));
                }
                self.ending(winner, start)?;
            }
            _ if !DECLARATION_WORDS.contains(&word) || self.peek() == Token::Indent => {
                return Err(self.unknown_declaration());
            }
            _ => {
                self.advance();
                match word {
                    "move" => return self.move_rule(),
                    "strategy" => return self.strategy(),
                    "game" => self.title()?,
                    "players" => self.players(start)?,
                    "param" | "let" => self.constant(word == "param")?,
                    "state" => self.state()?,
                    "def" => self.function()?,
                    "draw" => self.ending(Winner::Nobody, start)?,
                    "misere" => self.rules.to_mut().misere = true,
                    "symmetry" => self.symmetry(start)?,
                    "parts" => self.parts(start)?,
                    "show" => self.show()?,
                    _ => {
                        let condition = self.expression()?;
                        self.rules.to_mut().requirements.push(condition);
                    }
                }
            }
        }
        self.expect(Token::Newline, "the end of the line")
    }

    fn unknown_declaration(&mut self) -> Reported {
        let word = self.text_at(0);
        let span = self.span();
        if self.peek() != Token::Name {
            return self.unexpected("a declaration such as `state` or `move`");
        }
        if matches!(self.text_at(1), "wins" | "gains") {
            return self.unknown_player();
        }
        self.excuse_names_being_declared();
        let help = if self.peek_at(1) == Token::Assign {
            format!("write `state {word} = …` for a part of the position, or `param {word} = …` for a constant")
        } else if let Some(near) = nearest(word, DECLARATION_WORDS) {
            format!("did you mean `{near}`?")
        } else {
            format!("a declaration starts with a player and `wins`, or with one of: {}", DECLARATION_WORDS.join(", "))
        };
        self.fail_with(span, format!("`{word}` does not start a declaration"), help)
    }

    /// A line such as `stat n = 3`, `n = 3` or `player A, B` was meant to declare names. Their uses are no further errors.
    fn excuse_names_being_declared(&mut self) {
        let is_in_the_head = |&ahead: &usize| matches!(self.peek_at(ahead), Token::Name | Token::Comma);
        let head: Vec<&str> = (0..).take_while(is_in_the_head).map(|ahead| self.text_at(ahead)).collect();
        for name in &head[usize::from(head.len() > 1)..] {
            self.scope.excuse(name);
        }
    }

    pub(super) fn unknown_player(&mut self) -> Reported {
        let help = "write `mover`, `other`, `first`, `second`, or a name declared above with `players A, B`";
        if self.scope.get(self.text_at(0)) == Some(Meaning::Broken) {
            return Reported;
        }
        self.fail_with(self.span(), format!("unknown player `{}`", self.text_at(0)), help)
    }

    /// Whom the next token names, if it names a player.
    pub(super) fn player(&self) -> Option<Winner> {
        match (self.peek(), self.scope.get(self.text_at(0))) {
            (Token::Mover, _) => Some(Winner::Mover),
            (Token::Other, _) => Some(Winner::Other),
            (Token::First, _) => Some(Winner::Fixed(Player::First)),
            (Token::Second, _) => Some(Winner::Fixed(Player::Second)),
            (Token::Name, Some(Meaning::Player(player))) => Some(Winner::Fixed(player)),
            _ => None,
        }
    }

    /// Parses the name that a declaration brings in.
    fn new_name(&mut self, what: &str) -> Parsed<(&'a str, Span)> {
        let (name, span) = self.name(what)?;
        self.ensure_free(name, span)?;
        Ok((name, span))
    }

    /// Parses the rest of `name`'s declaration. After an error, later uses of the name add no further message.
    fn defining(&mut self, name: &str, rest: impl FnOnce(&mut Self) -> Parsed<Meaning>) -> Parsed<()> {
        let meaning = rest(self);
        self.scope.finish();
        self.scope.set(name, *meaning.as_ref().unwrap_or(&Meaning::Broken));
        meaning.map(drop)
    }

    fn title(&mut self) -> Parsed<()> {
        let title = self.quoted().map(str::to_owned).ok_or_else(|| self.unexpected("a title in quotation marks"))?;
        let span = self.advance();
        match self.rules.to_mut().title.replace(title) {
            Some(_) => Err(self.fail(span, "the game already has a title")),
            None => Ok(()),
        }
    }

    fn players(&mut self, start: Span) -> Parsed<()> {
        if self.rules.players.is_some() {
            return Err(self.fail(start, "the players already have names"));
        }
        let (first, _) = self.new_name("the first player's name")?;
        self.scope.set(first, Meaning::Player(Player::First));
        if self.peek() != Token::Comma {
            self.excuse_names_being_declared();
        }
        self.expect(Token::Comma, "`,` and the second player's name")?;
        let (second, _) = self.new_name("the second player's name")?;
        self.scope.set(second, Meaning::Player(Player::Second));
        self.rules.to_mut().players = Some([first, second].map(str::to_owned));
        Ok(())
    }

    fn constant(&mut self, is_param: bool) -> Parsed<()> {
        let (name, _) = self.new_name("the constant's name")?;
        self.defining(name, |parser| {
            parser.expect(Token::Assign, "`=` and a value")?;
            let value = parser.expression()?;
            let symbols = parser.symbols_of(&value);
            let rules = parser.rules.to_mut();
            let global = Global::Constant(rules.constants.len());
            rules.constants.push(Constant { name: name.to_owned(), is_param, value, ty: Type::NUMBER, symbols });
            rules.globals.push(global);
            Ok(Meaning::Global(global))
        })
    }

    fn state(&mut self) -> Parsed<()> {
        let (name, span) = self.new_name("the name of a part of the state")?;
        self.defining(name, |parser| {
            let has_domain = parser.eat(Token::Colon);
            let is_resizable = has_domain && parser.opens_a_list_domain();
            let domain = match (has_domain, is_resizable) {
                (false, _) => DeclaredDomain::Implied,
                (true, false) => parser.domain()?,
                (true, true) => parser.list_domain()?,
            };
            parser.expect(Token::Assign, "`=` and a start value")?;
            let start = parser.expression()?;
            let symbols = parser.symbols_of(&start);
            let rules = parser.rules.to_mut();
            let global = Global::State(rules.states.len());
            rules.states.push(State {
                name: name.to_owned(),
                domain,
                is_resizable,
                start,
                ty: Type::NUMBER,
                symbols,
                span,
            });
            rules.globals.push(global);
            Ok(Meaning::Global(global))
        })
    }

    /// A function that the rules have called `list` is still theirs to call.
    fn opens_a_list_domain(&self) -> bool {
        let is_own = matches!(self.scope.get("list"), Some(Meaning::Function(_)));
        self.text_at(0) == "list" && self.peek_at(1) == Token::OpenRound && !is_own
    }

    /// Parses `list(DOMAIN)`, or `list(bool)`. It holds at every depth, so `list(list(DOMAIN))` means the same.
    fn list_domain(&mut self) -> Parsed<DeclaredDomain> {
        self.advance();
        self.advance();
        let domain = if self.opens_a_list_domain() {
            self.nested(Self::list_domain)?
        } else if self.scope.get("bool").is_none() && self.eat_word("bool") {
            DeclaredDomain::Implied
        } else {
            self.domain()?
        };
        self.expect(Token::CloseRound, "`)`")?;
        Ok(domain)
    }

    fn domain(&mut self) -> Parsed<DeclaredDomain> {
        let word = self.text_at(0);
        if self.peek() != Token::Name || self.scope.get(word).is_some() || self.peek_at(1) == Token::OpenRound {
            return self.expression().map(DeclaredDomain::Among);
        }
        let span = self.advance();
        match word {
            "nat" => Ok(DeclaredDomain::Nat),
            "int" => Ok(DeclaredDomain::Int),
            _ => {
                let help = "a domain is `nat`, `int` or a list such as `1..12`; it holds for each number, and booleans need none. Write `list(nat)` for a list whose length changes";
                Err(self.fail_with(span, format!("unknown domain `{word}`"), help))
            }
        }
    }

    fn function(&mut self) -> Parsed<()> {
        let (name, _) = self.new_name("the function's name")?;
        self.scope.set(name, Meaning::Unfinished);
        self.defining(name, |parser| {
            parser.expect(Token::OpenRound, "`(`")?;
            let arity = parser.parameters()?.len();
            if parser.peek() == Token::Colon {
                let help = format!("write `def {name}(…) = EXPRESSION`, without `return`");
                return Err(parser.fail_with(parser.span(), "a function is one expression", help));
            }
            parser.expect(Token::Assign, "`=` and the function's value")?;
            let body = parser.expression()?;
            let rules = parser.rules.to_mut();
            rules.functions.push(Function { name: name.to_owned(), arity, reads: rules.reads(&body), body });
            Ok(Meaning::Function(rules.functions.len() - 1))
        })
    }

    /// Parses `a, b)`, and binds the names.
    pub(super) fn parameters(&mut self) -> Parsed<Vec<usize>> {
        self.separated(Token::CloseRound, |parser| {
            let (name, span) = parser.name("a name")?;
            parser.bind(name, span, false)
        })
    }

    fn move_rule(&mut self) -> Parsed<()> {
        let (name, span) = self.name("the move's name")?;
        if !self.move_names.insert(name) {
            return Err(self.fail_with(
                span,
                format!("there is already a move called `{name}`"),
                "choose another name",
            ));
        }
        let choices =
            if self.eat(Token::OpenRound) { self.separated(Token::CloseRound, Self::choice)? } else { Vec::new() };
        self.limit_loops(choices.len(), span)?;
        let guard = if self.eat(Token::If) { Some(self.expression()?) } else { None };
        let errors = self.diagnostics.len();
        let mut body = self.body()?;
        self.ensure_split_is_last(&body, true);
        if self.diagnostics.len() > errors {
            // What is left of the body may use locals whose `let` was dropped.
            body.clear();
        }
        let locals = self.scope.finish();
        self.rules.to_mut().moves.push(MoveRule { name: name.to_owned(), choices, guard, body, locals, span });
        Ok(())
    }

    fn choice(&mut self) -> Parsed<Choice> {
        let (name, span) = self.name("a choice such as `t in 1..3`")?;
        if !self.eat(Token::In) {
            return Err(self.fail_with(
                span,
                format!("what can `{name}` be?"),
                format!("write `{name} in 1..3`, or another list"),
            ));
        }
        let list = self.expression()?;
        Ok(Choice { slot: self.bind(name, span, false)?, list })
    }

    fn ending(&mut self, winner: Winner, start: Span) -> Parsed<()> {
        self.rules.to_mut().first_verdict.get_or_insert(start);
        self.expect(Token::If, "`if` and a condition")?;
        if (self.peek(), self.peek_at(1)) != (Token::Endless, Token::Newline) {
            self.in_ending = true;
            let condition = self.expression()?;
            self.rules.to_mut().endings.push(Ending { winner, condition });
            return Ok(());
        }
        self.advance();
        let span = self.since(start);
        match winner {
            _ if self.rules.endless.is_some() => return Err(self.fail(span, "endless play already has a winner")),
            Winner::Fixed(player) => self.rules.to_mut().endless = Some(player),
            Winner::Nobody => {}
            Winner::Mover | Winner::Other => {
                let help = "write `first wins if endless`, or `second`, or a player's name";
                return Err(self.fail_with(span, "endless play has no last move, so it needs a fixed winner", help));
            }
        }
        Ok(())
    }

    fn symmetry(&mut self, start: Span) -> Parsed<()> {
        let kind = match self.text_at(0) {
            "order" => SymmetryKind::Order,
            "mirror" => SymmetryKind::Mirror,
            "half_turn" => SymmetryKind::HalfTurn,
            "flips" => SymmetryKind::Flips,
            _ => return Err(self.unexpected("`order`, `mirror`, `half_turn` or `flips`")),
        };
        self.advance();
        self.expect(Token::OpenRound, "`(`")?;
        let state = self.state_name()?;
        self.expect(Token::CloseRound, "`)`")?;
        let span = self.since(start);
        self.rules.to_mut().symmetries.push(Symmetry { kind, state, span });
        Ok(())
    }

    fn parts(&mut self, start: Span) -> Parsed<()> {
        self.expect_word("regions")?;
        self.expect(Token::OpenRound, "`(`")?;
        let state = self.state_name()?;
        self.expect(Token::Comma, "`,` and the value of a region's cells")?;
        let value = self.expression()?;
        self.expect(Token::CloseRound, "`)`")?;
        let span = self.since(start);
        match self.rules.to_mut().parts.replace(Parts { state, value, span }) {
            Some(_) => Err(self.fail(span, "the game already has a `parts` line")),
            None => Ok(()),
        }
    }

    fn show(&mut self) -> Parsed<()> {
        let (name, span) = self.name("a style such as `heaps` or `grid`")?;
        let Some(&(style, _, parameters, optional)) = STYLES.iter().find(|style| style.1 == name) else {
            let help = format!("write `show STYLE(…)` with one of: {}", STYLES.map(|style| style.1).join(", "));
            return Err(self.fail_with(span, format!("unknown style `{name}`"), help));
        };
        let arguments = self.arguments()?;
        if !(parameters.len() - optional..=parameters.len()).contains(&arguments.len()) {
            let help = format!("write `show {name}({})`", parameters.join(", "));
            return Err(self.fail_with(self.since(span), format!("`{name}` takes other arguments"), help));
        }
        self.rules.to_mut().shows.push(Show { style, arguments });
        Ok(())
    }
}

fn opening_comment(text: &str) -> String {
    let lines = text.trim_start().lines().map_while(|line| line.trim_start().strip_prefix('#'));
    lines.map(str::trim).collect::<Vec<_>>().join(" ").trim().to_owned()
}
