//! A move's body.

use super::lexer::Token;
use super::parser::{Parsed, Parser, Reported};
use super::scope::Meaning;
use crate::Report;
use crate::tree::{Expr, ExprKind, Global, Statement, StatementKind, Variable};

impl Parser<'_> {
    /// Parses `:` and then entries: those of the same line, or those of an indented block. Errors in one line of a
    /// block do not hide those in the next.
    pub(super) fn block<T>(&mut self, line: fn(&mut Self, &mut Vec<T>) -> Parsed<()>) -> Parsed<Vec<T>> {
        self.expect(Token::Colon, "`:`")?;
        self.nested(|parser| {
            let mut entries = Vec::new();
            if !parser.eat(Token::Newline) {
                return line(parser, &mut entries).map(|()| entries);
            }
            if !parser.eat(Token::Indent) {
                parser.at -= 1;
                return Err(parser.fail_with(
                    parser.span(),
                    "this block is empty",
                    "indent the lines that belong to it",
                ));
            }
            while !parser.eat(Token::Dedent) && parser.peek() != Token::End {
                if parser.diagnostics.len() >= Report::MOST || line(parser, &mut entries).is_err() {
                    parser.recover();
                }
            }
            Ok(entries)
        })
    }

    pub(super) fn body(&mut self) -> Parsed<Vec<Statement>> {
        self.block(Self::line)
    }

    fn line(&mut self, statements: &mut Vec<Statement>) -> Parsed<()> {
        loop {
            let start = self.span();
            let compound = matches!(self.peek(), Token::If | Token::For | Token::While);
            let is_pass = matches!(self.peek_at(1), Token::Newline | Token::Semicolon) && self.eat_word("pass");
            if !is_pass {
                let kind = self.statement()?;
                statements.push(Statement { kind, span: if compound { start } else { self.since(start) } });
            }
            if compound {
                return Ok(());
            }
            if !self.eat(Token::Semicolon) || self.peek() == Token::Newline {
                return self.expect(Token::Newline, "the end of the line");
            }
        }
    }

    fn statement(&mut self) -> Parsed<StatementKind> {
        let token = self.peek();
        if self.text_at(1) == "gains" && (token == Token::Name || self.player().is_some()) {
            let player = self.player().ok_or_else(|| self.unknown_player())?;
            return self.gain(player);
        }
        if token == Token::Name {
            return self.assignment();
        }
        if !matches!(token, Token::If | Token::For | Token::While | Token::Let | Token::Again | Token::Split) {
            return Err(self.unexpected("a step such as `n -= 1`"));
        }
        self.advance();
        match token {
            Token::If => self.conditional(),
            Token::For | Token::While => {
                let mark = self.scope.mark();
                let siblings = std::mem::take(&mut self.scope.siblings);
                let repetition = self.repetition(token);
                self.scope.leave(mark);
                self.scope.siblings = siblings;
                repetition
            }
            Token::Let => {
                let (pattern, value) = self.binding(Token::Assign, Self::expression)?;
                Ok(StatementKind::Let { pattern, value })
            }
            Token::Split => self.split(),
            _ => Ok(StatementKind::Again),
        }
    }

    /// Parses `n into a, b`, or `w, h into [a, b], [c, d]`.
    fn split(&mut self) -> Parsed<StatementKind> {
        let mut states = vec![self.state_name()?];
        while self.eat(Token::Comma) {
            let span = self.span();
            let state = self.state_name()?;
            if states.contains(&state) {
                return Err(self.fail(span, format!("`{}` is named twice", self.slice(span))));
            }
            states.push(state);
        }
        self.expect_word("into")?;
        let mut parts = vec![self.part(states.len())?];
        while self.eat(Token::Comma) {
            parts.push(self.part(states.len())?);
        }
        Ok(StatementKind::Split { states, parts })
    }

    /// The values that one part of a `split` gives to so many state variables.
    fn part(&mut self, count: usize) -> Parsed<Vec<Expr>> {
        let part = self.expression()?;
        match part.kind {
            _ if count == 1 => Ok(vec![part]),
            ExprKind::List(values) if values.len() == count => Ok(values),
            _ => {
                let help = "write each part in square brackets, as in `split w, h into [a, h], [w - a, h]`";
                Err(self.fail_with(part.span, format!("each part needs {count} values, one for each name"), help))
            }
        }
    }

    fn repetition(&mut self, word: Token) -> Parsed<StatementKind> {
        if word == Token::While {
            return Ok(StatementKind::While { condition: self.expression()?, body: self.body()? });
        }
        let (pattern, list) = self.binding(Token::In, Self::expression)?;
        Ok(StatementKind::For { pattern, list, body: self.body()? })
    }

    /// A local ends with its branch, unless every branch declares it, `else` included.
    fn conditional(&mut self) -> Parsed<StatementKind> {
        let outer_siblings = self.scope.siblings.len();
        let mut everywhere: Option<Vec<usize>> = None;
        let mut branch = |parser: &mut Self| {
            let mark = parser.scope.mark();
            let body = parser.body();
            let declared = parser.scope.leave(mark);
            parser.scope.siblings.extend(&declared);
            everywhere.get_or_insert_with(|| declared.clone()).retain(|slot| declared.contains(slot));
            body
        };
        let mut branches = vec![(self.expression()?, branch(self)?)];
        while self.eat(Token::Elif) {
            branches.push((self.expression()?, branch(self)?));
        }
        let mut otherwise = Vec::new();
        if self.eat(Token::Else) {
            if self.peek() == Token::If {
                return Err(self.fail_with(self.span(), "expected `:`, found `if`", "write `elif`"));
            }
            otherwise = branch(self)?;
            for slot in everywhere.unwrap_or_default() {
                self.scope.reveal(slot);
                self.scope.lingering.push(slot);
            }
        }
        self.scope.siblings.truncate(outer_siblings);
        Ok(StatementKind::If { branches, otherwise })
    }

    fn assignment(&mut self) -> Parsed<StatementKind> {
        let (name, span) = self.name("a name")?;
        let target = match self.scope.get(name) {
            Some(Meaning::Global(Global::State(index))) => Variable::State(index),
            Some(Meaning::Local(slot)) => {
                self.scope.locals[slot].mutable = true;
                Variable::Local(slot)
            }
            Some(Meaning::Broken) => return Err(Reported),
            Some(_) => {
                let help = "a move changes only the state and its own locals; declare what changes with `state`";
                return Err(self.fail_with(span, format!("`{name}` cannot be changed"), help));
            }
            None => {
                return Err(self.unknown(name, span, &format!("declare it with `state`, or write `let {name} = …`")));
            }
        };
        let mut indices = Vec::new();
        while self.peek() == Token::OpenSquare {
            let list = self.since(span);
            self.advance();
            indices.push(self.index(list)?);
            self.expect(Token::CloseSquare, "`]`")?;
        }
        let operator = match self.peek() {
            Token::Assign => None,
            Token::Update(operator) => Some(operator),
            Token::Comma => {
                let help = "change one at a time; to swap, write `let t = a; a = b; b = t`";
                return Err(self.fail_with(self.span(), "a step changes one thing", help));
            }
            _ => return Err(self.unexpected("`=`, or an update such as `-=`")),
        };
        self.advance();
        Ok(StatementKind::Assign { target, indices, operator, value: self.expression()? })
    }

    /// Parses the name of a state variable, and returns its index.
    pub(super) fn state_name(&mut self) -> Parsed<usize> {
        let (name, span) = self.name("the name of a part of the state")?;
        match self.scope.get(name) {
            Some(Meaning::Global(Global::State(index))) => Ok(index),
            Some(Meaning::Broken) => Err(Reported),
            Some(_) => Err(self.fail(span, format!("`{name}` is not a part of the state"))),
            None => Err(self.unknown(name, span, "declare it above, with `state`")),
        }
    }

    /// Reports each `split` that more steps could follow.
    pub(super) fn ensure_split_is_last(&mut self, body: &[Statement], is_last: bool) {
        for (index, statement) in body.iter().enumerate() {
            let is_last = is_last && index + 1 == body.len();
            match &statement.kind {
                StatementKind::Split { .. } if !is_last => {
                    self.fail(statement.span, "`split` must be the last step of its move");
                }
                StatementKind::If { branches, otherwise } => {
                    for branch in branches.iter().map(|(_, branch)| branch).chain([otherwise]) {
                        self.ensure_split_is_last(branch, is_last);
                    }
                }
                StatementKind::For { body, .. } | StatementKind::While { body, .. } => {
                    self.ensure_split_is_last(body, false);
                }
                _ => {}
            }
        }
    }
}
