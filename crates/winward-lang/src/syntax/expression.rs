//! Expressions, by precedence climbing.
//!
//! Each level has a function that calls the next. From the loosest: `a if c else b`, `or`, `and`, `not`, comparisons,
//! `..`, the binary operators, signs and `**`, and indexing. The binary operators share one function, which is told how
//! tightly an operator must bind to be taken.

use super::call::TEXT_FUNCTIONS;
use super::lexer::Token;
use super::parser::{Parsed, Parser, Reported};
use super::scope::Meaning;
use crate::Span;
use crate::tree::{Builtin, Clause, Comparison, Comprehension, Expr, ExprKind, Global, Operator, Pattern};

/// The most digits that a literal such as `1e30` may stand for.
const MAX_DIGITS: usize = 100_000;

/// How tightly an operator binds, as in Python. `**` binds more tightly than a sign, and is read with it.
fn precedence(operator: Operator) -> u8 {
    match operator {
        Operator::BitOr => 1,
        Operator::BitXor => 2,
        Operator::BitAnd => 3,
        Operator::ShiftLeft | Operator::ShiftRight => 4,
        Operator::Add | Operator::Subtract => 5,
        Operator::Multiply | Operator::Divide | Operator::Remainder | Operator::Power => 6,
    }
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        match self.expression_and_condition()? {
            (value, None) => Ok(value),
            (_, Some(_)) => Err(self.unexpected("`else`, as in `a if c else b`")),
        }
    }

    /// An expression, and the condition of a last `if` that has no `else`.
    pub(super) fn expression_and_condition(&mut self) -> Parsed<(Expr, Option<Expr>)> {
        self.nested(|parser| {
            // `a if c else b if d else …` is read in a loop, since it is no nesting to whoever writes it.
            let mut cases = Vec::new();
            let mut value = parser.disjunction()?;
            let mut last_condition = None;
            while parser.eat(Token::If) {
                let condition = parser.disjunction()?;
                if !parser.eat(Token::Else) {
                    last_condition = Some(condition);
                    break;
                }
                cases.push((condition, value));
                value = parser.disjunction()?;
            }
            for (condition, then) in cases.into_iter().rev() {
                let start = then.span;
                value = parser.node(ExprKind::If(Box::new(condition), Box::new(then), Box::new(value)), start)?;
            }
            Ok((value, last_condition))
        })
    }

    fn disjunction(&mut self) -> Parsed<Expr> {
        self.chain(Token::Or, ExprKind::Or, |parser| parser.chain(Token::And, ExprKind::And, Self::negation))
    }

    /// One `part`, or several with `link` between them. They make one flat node, so a long chain nests no deeper.
    fn chain(
        &mut self,
        link: Token,
        kind: fn(Vec<Expr>) -> ExprKind,
        part: fn(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let first = part(self)?;
        if self.peek() != link {
            return Ok(first);
        }
        let start = first.span;
        let mut parts = vec![first];
        while self.eat(link) {
            parts.push(part(self)?);
        }
        self.node(kind(parts), start)
    }

    fn negation(&mut self) -> Parsed<Expr> {
        let start = self.span();
        if !self.eat(Token::Not) {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        self.node(ExprKind::Not(Box::new(inner)), start)
    }

    fn comparison(&mut self) -> Parsed<Expr> {
        let first = self.range()?;
        let mut rest = Vec::new();
        loop {
            let comparison = match (self.peek(), self.peek_at(1)) {
                (Token::Compare(comparison), _) => comparison,
                (Token::In, _) => Comparison::In,
                (Token::Not, Token::In) => {
                    self.advance();
                    Comparison::NotIn
                }
                _ => break,
            };
            self.advance();
            rest.push((comparison, self.range()?));
        }
        let start = first.span;
        if rest.is_empty() { Ok(first) } else { self.node(ExprKind::Compare(Box::new(first), rest), start) }
    }

    fn range(&mut self) -> Parsed<Expr> {
        let first = self.arithmetic(0)?;
        if !self.eat(Token::DotDot) {
            return Ok(first);
        }
        let start = first.span;
        let last = self.arithmetic(0)?;
        if self.peek() == Token::DotDot {
            return Err(self.fail_with(self.span(), "a range has no step", "write `[2 * i for i in 0..5]`"));
        }
        self.node(ExprKind::Range(Box::new(first), Box::new(last)), start)
    }

    /// An expression whose operators all bind more tightly than `looser`. Equal ones group to the left.
    fn arithmetic(&mut self, looser: u8) -> Parsed<Expr> {
        let mut left = self.signed()?;
        while let Token::Operator(operator) = self.peek()
            && precedence(operator) > looser
        {
            self.advance();
            let start = left.span;
            let right = self.arithmetic(precedence(operator))?;
            left = self.node(ExprKind::Binary(operator, Box::new(left), Box::new(right)), start)?;
        }
        Ok(left)
    }

    fn signed(&mut self) -> Parsed<Expr> {
        let start = self.span();
        if self.eat(Token::Operator(Operator::Add)) {
            return self.nested(Self::signed);
        }
        if self.eat(Token::Operator(Operator::Subtract)) {
            let inner = self.nested(Self::signed)?;
            let kind = match &inner.kind {
                ExprKind::Int(number) if *number > 0 => ExprKind::Int(-number),
                // The least number is the one whose digits alone do not fit.
                ExprKind::Huge(digits) if digits.parse() == Ok(i64::MIN.unsigned_abs()) => ExprKind::Int(i64::MIN),
                _ => ExprKind::Negate(Box::new(inner)),
            };
            return self.node(kind, start);
        }
        let base = self.indexed()?;
        if !self.eat(Token::Operator(Operator::Power)) {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        self.node(ExprKind::Binary(Operator::Power, Box::new(base), Box::new(exponent)), start)
    }

    fn indexed(&mut self) -> Parsed<Expr> {
        let mut list = self.atom()?;
        let start = list.span;
        while self.eat(Token::OpenSquare) {
            let from = if self.peek() == Token::Colon { None } else { Some(Box::new(self.index(list.span)?)) };
            let kind = match from {
                Some(index) if self.peek() != Token::Colon => ExprKind::Index(Box::new(list), index),
                _ => {
                    self.advance();
                    let open_ended = matches!(self.peek(), Token::CloseSquare | Token::Colon);
                    let to = if open_ended { None } else { Some(Box::new(self.index(list.span)?)) };
                    if self.peek() == Token::Colon {
                        return Err(self.fail_with(
                            self.span(),
                            "a slice has no step",
                            "`reversed(x)` turns a list round",
                        ));
                    }
                    ExprKind::Slice(Box::new(list), from, to)
                }
            };
            self.expect(Token::CloseSquare, "`]`")?;
            list = self.node(kind, start)?;
        }
        Ok(list)
    }

    /// An index or slice bound of the list written at `list`.
    pub(super) fn index(&mut self, list: Span) -> Parsed<Expr> {
        let index = self.expression()?;
        let list = self.slice(list);
        match index.kind {
            ExprKind::Int(number @ ..0) => {
                let help = format!("to count from the end, write `len({list}) - {}`", number.unsigned_abs());
                Err(self.fail_with(index.span, "an index cannot be negative", help))
            }
            _ if self.peek() == Token::Comma => {
                Err(self.fail_with(self.span(), "a list takes one index at a time", format!("write `{list}[r][c]`")))
            }
            _ => Ok(index),
        }
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let kind = match self.peek() {
            Token::Name => return self.named(),
            Token::OpenRound => return self.parenthesised(),
            Token::OpenSquare => return self.list(),
            Token::Number => self.number()?,
            Token::True => ExprKind::Bool(true),
            Token::False => ExprKind::Bool(false),
            Token::First => ExprKind::Int(1),
            Token::Second => ExprKind::Int(2),
            Token::Mover => ExprKind::Mover,
            Token::Other => ExprKind::Other,
            Token::Stuck if self.in_ending => ExprKind::Stuck,
            Token::Stuck => {
                return Err(self.fail_with(start, "only an ending can read `stuck`", "write `draw if stuck`"));
            }
            Token::Endless => {
                let help = "write `first wins if endless` on a line of its own, with no further condition";
                return Err(self.fail_with(start, "`endless` cannot be part of a condition", help));
            }
            Token::Decimal => return Err(self.fail(start, format!("`{}` is not a whole number", self.text_at(0)))),
            Token::Text => {
                return Err(self.fail_with(start, "a value cannot be text", "use numbers, as in `let red = 1`"));
            }
            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        self.node(kind, start)
    }

    fn number(&mut self) -> Parsed<ExprKind> {
        let text = self.text_at(0).replace('_', "").to_ascii_lowercase();
        let in_radix = |digits: &str, radix| u128::from_str_radix(digits, radix).ok().map(|number| number.to_string());
        let digits = if let Some(digits) = text.strip_prefix("0x") {
            in_radix(digits, 16)
        } else if let Some(digits) = text.strip_prefix("0b") {
            in_radix(digits, 2)
        } else if let Some((digits, zeros)) = text.split_once('e') {
            zeros.parse().ok().filter(|&zeros| zeros < MAX_DIGITS).map(|zeros| digits.to_owned() + &"0".repeat(zeros))
        } else {
            Some(text)
        };
        let digits = digits.ok_or_else(|| self.fail(self.span(), "this number is malformed or too large"))?;
        Ok(digits.parse().map_or(ExprKind::Huge(digits), ExprKind::Int))
    }

    fn named(&mut self) -> Parsed<Expr> {
        let (name, span) = self.name("a name")?;
        let called = self.peek() == Token::OpenRound;
        let kind = match (self.scope.get(name), Builtin::named(name)) {
            (Some(Meaning::Broken), _) => return Err(Reported),
            (Some(Meaning::Unfinished), _) => {
                let help = "the language has no recursion: use a comprehension, or `while` in a move";
                return Err(self.fail_with(span, format!("`{name}` cannot call itself"), help));
            }
            (Some(Meaning::Function(function)), _) if called => self.call(function, span)?,
            // Only a function can be called, so a value that hides a built-in need not hide its calls.
            (_, Some(builtin)) if called => self.builtin(builtin, span)?,
            _ if called && TEXT_FUNCTIONS.contains(&name) => return self.typed_value(name, span),
            (None, None) if called => return Err(self.unknown_function(name, span)),
            (Some(Meaning::Function(_)), _) | (None, Some(_)) => {
                return Err(self.fail_with(span, format!("`{name}` is a function"), format!("call it: `{name}(…)`")));
            }
            (None, None) => return Err(self.unknown(name, span, "a name is declared before its use")),
            _ if called => {
                let help = format!("read a list with `{name}[i]`, or multiply with `{name} * (…)`");
                return Err(self.fail_with(span, format!("`{name}` is not a function"), help));
            }
            (Some(Meaning::Global(Global::Constant(index))), _) => ExprKind::Constant(index),
            (Some(Meaning::Global(Global::State(index))), _) => ExprKind::State(index),
            (Some(Meaning::Local(slot)), _) => ExprKind::Local(slot),
            (Some(Meaning::Player(player)), _) => ExprKind::Int(player.number()),
        };
        self.node(kind, span)
    }

    fn parenthesised(&mut self) -> Parsed<Expr> {
        let start = self.advance();
        let mut inner = self.entry_or_comprehension(true)?;
        self.expect(Token::CloseRound, "`)`")?;
        inner.span = self.since(start);
        Ok(inner)
    }

    fn list(&mut self) -> Parsed<Expr> {
        let start = self.advance();
        if self.distance_to_for().is_some() {
            let mut comprehension = self.entry_or_comprehension(false)?;
            self.expect(Token::CloseSquare, "`]`")?;
            comprehension.span = self.since(start);
            return Ok(comprehension);
        }
        let items = self.separated(Token::CloseSquare, Self::expression)?;
        if let [Expr { kind: ExprKind::Range(first, _), span, .. }] = &items[..]
            && first.span.start == span.start
            && !self.in_setting
        {
            let range = self.slice(*span);
            let help = format!("write `{range}` without brackets; a list that holds that one list is `[({range})]`");
            return Err(self.fail_with(self.since(start), "a range is already a list", help));
        }
        self.node(ExprKind::List(items), start)
    }

    pub(super) fn entry_or_comprehension(&mut self, is_generator: bool) -> Parsed<Expr> {
        let start = self.span();
        let Some((element, clauses)) = self.with_clauses(Self::expression)? else { return self.expression() };
        self.node(ExprKind::Comprehension(Box::new(Comprehension { element, clauses, is_generator })), start)
    }

    /// Parses `head for x in LIST if COND`, if a `for` follows. The clauses are read first, since they bind the names
    /// that the head uses.
    pub(super) fn with_clauses<T>(&mut self, head: fn(&mut Self) -> Parsed<T>) -> Parsed<Option<(T, Vec<Clause>)>> {
        let Some(distance) = self.distance_to_for() else { return Ok(None) };
        let head_at = self.at;
        let mark = self.scope.mark();
        self.at += distance;
        let parsed = self.nested(|parser| {
            let clauses = parser.clauses()?;
            let end = std::mem::replace(&mut parser.at, head_at);
            let head = head(parser)?;
            parser.expect(Token::For, "`for`")?;
            parser.at = end;
            Ok(Some((head, clauses)))
        });
        self.scope.leave(mark);
        parsed
    }

    pub(super) fn clauses(&mut self) -> Parsed<Vec<Clause>> {
        let mut clauses = Vec::new();
        loop {
            self.limit_loops(clauses.len(), self.span())?;
            clauses.push(if self.eat(Token::For) {
                let (pattern, list) = self.binding(Token::In, Self::disjunction)?;
                Clause::For(pattern, list)
            } else if self.eat(Token::If) {
                Clause::If(self.disjunction()?)
            } else {
                return Ok(clauses);
            });
        }
    }

    /// Parses `names in value` or `names = value`. The names come into scope after the value.
    pub(super) fn binding(&mut self, link: Token, value: fn(&mut Self) -> Parsed<Expr>) -> Parsed<(Pattern, Expr)> {
        let names = self.names()?;
        self.expect(link, if link == Token::In { "`in`" } else { "`=`" })?;
        let value = value(self);
        // The names are bound even after an error, so that their uses add no further message.
        let pattern = self.bind_all(&names, link == Token::Assign)?;
        Ok((pattern, value?))
    }

    fn names(&mut self) -> Parsed<Names<'a>> {
        let first = self.one_or_bracketed_names()?;
        if self.peek() != Token::Comma {
            return Ok(first);
        }
        let mut all = vec![first];
        while self.eat(Token::Comma) {
            all.push(self.one_or_bracketed_names()?);
        }
        Ok(Names::Several(all))
    }

    fn one_or_bracketed_names(&mut self) -> Parsed<Names<'a>> {
        let close = match self.peek() {
            Token::OpenRound => Token::CloseRound,
            Token::OpenSquare => Token::CloseSquare,
            _ => return self.name("a name").map(|(name, span)| Names::One(name, span)),
        };
        self.advance();
        self.nested(|parser| parser.separated(close, Self::one_or_bracketed_names)).map(Names::Several)
    }

    fn bind_all(&mut self, names: &Names<'_>, is_let: bool) -> Parsed<Pattern> {
        match names {
            Names::One(name, span) => self.bind(name, *span, is_let).map(Pattern::Local),
            Names::Several(all) => {
                all.iter().map(|inner| self.bind_all(inner, is_let)).collect::<Parsed<_>>().map(Pattern::Unpack)
            }
        }
    }
}

/// A pattern whose names are not yet in scope.
enum Names<'a> {
    One(&'a str, Span),
    Several(Vec<Names<'a>>),
}
