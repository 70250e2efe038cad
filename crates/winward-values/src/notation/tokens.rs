//! Cuts the text of a value into tokens. It takes the arrows and signs of print too, and decimals.

use std::ops::Range;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use super::Misreading;
use crate::{Dyadic, Simple};

/// Arithmetic on a longer number would take too long between two checks of the budget.
const MOST_DIGITS: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    /// With whether it begins with a number, to which alone a minus sign before it belongs.
    Simple(Simple, bool),
    /// `Tiny(`, or else `Miny(`.
    Tiny(bool),
    Bars(usize),
    Plus,
    Minus,
    PlusOrMinus,
    Comma,
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    End,
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_spaces(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    /// Passes over one of `spellings`, in either letter case, if the text goes on with it.
    fn takes(&mut self, spellings: &[&str]) -> bool {
        let fits = |own: &&&str| self.rest().get(..own.len()).is_some_and(|next| next.eq_ignore_ascii_case(own));
        spellings.iter().find(fits).map(|own| self.at += own.len()).is_some()
    }

    fn repeats(&mut self, spellings: &[&str]) -> usize {
        std::iter::from_fn(|| self.takes(spellings).then_some(())).count()
    }

    fn digits(&mut self) -> &'a str {
        let digits = &self.rest()[..self.rest().bytes().take_while(u8::is_ascii_digit).count()];
        self.at += digits.len();
        digits
    }

    fn fault(&self, start: usize, message: &'static str) -> Misreading {
        Misreading::Malformed(start..self.at, message)
    }

    pub(super) fn next(&mut self) -> Result<(Token, Range<usize>), Misreading> {
        self.skip_spaces();
        let start = self.at;
        let signs = [
            (&["+-", "±"][..], Token::PlusOrMinus),
            (&["+"], Token::Plus),
            (&["-", "−"], Token::Minus),
            (&[","], Token::Comma),
            (&["{"], Token::OpenBrace),
            (&["}"], Token::CloseBrace),
            (&["("], Token::OpenBracket),
            (&[")"], Token::CloseBracket),
            (&["Tiny(", "Tiny ("], Token::Tiny(true)),
            (&["Miny(", "Miny ("], Token::Tiny(false)),
        ];
        let token = if let Some((_, sign)) = signs.into_iter().find(|(spellings, _)| self.takes(spellings)) {
            sign
        } else if let bars @ 1.. = self.repeats(&["|"]) {
            Token::Bars(bars)
        } else {
            let number = self.number()?;
            let (has_number, number) = (number.is_some(), number.unwrap_or(Dyadic::ZERO));
            let simple = Simple { number, ups: self.ups()?, nimber: self.nimber()? };
            match self.rest().chars().next().filter(|_| self.at == start) {
                Some('…') => {
                    return Err(Misreading::Malformed(
                        start..start + '…'.len_utf8(),
                        "a shortened value cannot be read back",
                    ));
                }
                Some(other) => {
                    return Err(Misreading::Malformed(start..start + other.len_utf8(), "this is no part of a value"));
                }
                None if self.at == start => Token::End,
                None => Token::Simple(simple, has_number),
            }
        };
        Ok((token, start..self.at))
    }

    fn number(&mut self) -> Result<Option<Dyadic>, Misreading> {
        let start = self.at;
        let whole = self.digits();
        if whole.is_empty() {
            return Ok(None);
        }
        let (numerator, denominator) = if self.takes(&["/"]) {
            (whole.to_owned(), self.digits().to_owned())
        } else if self.takes(&["."]) {
            let decimals = self.digits();
            (format!("{whole}{decimals}"), format!("1{}", "0".repeat(decimals.len())))
        } else {
            (whole.to_owned(), "1".to_owned())
        };
        if numerator.len().max(denominator.len()) > MOST_DIGITS {
            return Err(self.fault(start, "a number may have at most 2,000 digits"));
        }
        let denominator = denominator.parse::<BigInt>().ok().filter(|own| !own.is_zero());
        let fraction = numerator.parse().ok().zip(denominator).map(|(above, below)| BigRational::new(above, below));
        let number = fraction.and_then(Dyadic::new);
        number.map(Some).ok_or_else(|| self.fault(start, "the denominator of a game's number must be a power of two"))
    }

    fn ups(&mut self) -> Result<i64, Misreading> {
        let start = self.at;
        for (single, double, sign) in [(["^", "↑"], "⇑", 1), (["v", "↓"], "⇓", -1)] {
            let count = match (self.repeats(&single), self.repeats(&[double])) {
                (0, 0) => continue,
                (1, 0) => self.count(start, 1)?,
                (singles, doubles) => (singles + 2 * doubles) as u64,
            };
            return i64::try_from(count)
                .map(|count| sign * count)
                .map_err(|_| self.fault(start, "these are too many ups"));
        }
        Ok(0)
    }

    fn nimber(&mut self) -> Result<u64, Misreading> {
        let start = self.at;
        if self.takes(&["*", "∗"]) { self.count(start, 1) } else { Ok(0) }
    }

    fn count(&mut self, start: usize, otherwise: u64) -> Result<u64, Misreading> {
        match self.digits() {
            "" => Ok(otherwise),
            digits => digits.parse().map_err(|_| self.fault(start, "this count does not fit in 64 bits")),
        }
    }
}
