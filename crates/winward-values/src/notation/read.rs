//! Reading values. Beyond what is written, it takes sums, differences and brackets.

use std::ops::Range;

use super::Misreading;
use super::tokens::{Token, Tokens};
use crate::{Calculator, Form, Simple};

/// What a group was opened by.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Start,
    Bracket,
    Brace,
    /// `Tiny(`, or else `Miny(`.
    Tiny(bool),
}

#[derive(Clone, Copy, PartialEq)]
enum Prefix {
    Minus,
    PlusOrMinus,
}

/// What has been read between two brackets or braces.
struct Group {
    opening: Opening,
    place: Range<usize>,
    /// The lists that are closed, each with the bars after it. Those get fewer.
    lists: Vec<(Vec<Form>, usize)>,
    list: Vec<Form>,
    /// The terms so far of the present entry.
    sum: Option<Form>,
    /// The signs before the next term.
    prefixes: Vec<Prefix>,
    /// What came last.
    last: Last,
}

#[derive(Clone, Copy, PartialEq)]
enum Last {
    /// An opening or bars, so that the list may stay empty.
    Boundary,
    /// A sign or a comma.
    Sign,
    Term,
    /// A term that a `Tiny` may follow.
    Number,
}

impl Group {
    fn new(opening: Opening, place: Range<usize>) -> Self {
        Self {
            opening,
            place,
            lists: Vec::new(),
            list: Vec::new(),
            sum: None,
            prefixes: Vec::new(),
            last: Last::Boundary,
        }
    }

    fn has_a_term(&self) -> bool {
        matches!(self.last, Last::Term | Last::Number)
    }

    fn add_term(&mut self, mut term: Form, calculator: &mut Calculator<'_>) -> Result<(), Misreading> {
        while let Some(prefix) = self.prefixes.pop() {
            term = if prefix == Prefix::Minus { -term } else { switch(vec![term], calculator)? };
        }
        self.sum = Some(calculator.add(self.sum.unwrap_or(Form::ZERO), term)?);
        self.last = Last::Term;
        Ok(())
    }

    /// Ends the present list, which `bars` follow. Each earlier one with fewer bars after it becomes Left's side of a game.
    fn close_list(
        &mut self,
        bars: usize,
        place: &Range<usize>,
        calculator: &mut Calculator<'_>,
    ) -> Result<(), Misreading> {
        self.list.extend(self.sum.take());
        while let Some((mut left, _)) = self.lists.pop_if(|(_, own)| *own < bars) {
            self.list = vec![calculator.game([&mut left, &mut self.list])?];
        }
        if self.lists.last().is_some_and(|(_, own)| *own == bars) {
            return Err(Misreading::Malformed(
                place.clone(),
                "it is not clear which bar parts Left from Right: double that one",
            ));
        }
        Ok(())
    }
}

fn switch(mut left: Vec<Form>, calculator: &mut Calculator<'_>) -> Result<Form, Misreading> {
    let mut right = left.iter().map(|&option| -option).collect();
    Ok(calculator.game([&mut left, &mut right])?)
}

impl Calculator<'_> {
    /// The value that `text` writes.
    pub fn read(&mut self, text: &str) -> Result<Form, Misreading> {
        let mut tokens = Tokens::new(text);
        let mut outer: Vec<Group> = Vec::new();
        let mut group = Group::new(Opening::Start, 0..0);
        loop {
            let (token, place) = tokens.next()?;
            self.charge(16, 2 * size_of_val(&outer[..]))?;
            let fault = |message| Err(Misreading::Malformed(place.clone(), message));
            let opening = match token {
                Token::OpenBrace => Some(Opening::Brace),
                Token::OpenBracket => Some(Opening::Bracket),
                Token::Tiny(is_tiny) => Some(Opening::Tiny(is_tiny)),
                _ => None,
            };
            let follows_a_number = group.last == Last::Number && matches!(token, Token::Tiny(_));
            if (opening.is_some() || matches!(token, Token::Simple(..))) && group.has_a_term() && !follows_a_number {
                return fault("a comma, a bar or a plus sign must come before this");
            } else if let Some(opening) = opening {
                outer.push(std::mem::replace(&mut group, Group::new(opening, place)));
                continue;
            }
            match token {
                Token::Simple(simple, has_number) => self.read_simple(simple, has_number, &mut group)?,
                Token::Minus | Token::PlusOrMinus => {
                    group.prefixes.push(if token == Token::Minus { Prefix::Minus } else { Prefix::PlusOrMinus });
                    group.last = Last::Sign;
                }
                Token::Plus if group.last != Last::Sign => group.last = Last::Sign,
                Token::End if group.opening != Opening::Start => {
                    return Err(Misreading::Malformed(group.place, "this is never closed"));
                }
                Token::Comma | Token::Bars(_) if group.opening != Opening::Brace => {
                    return fault("options must stand between braces");
                }
                Token::Bars(bars) if group.last != Last::Sign => {
                    group.close_list(bars, &place, self)?;
                    group.lists.push((std::mem::take(&mut group.list), bars));
                    group.last = Last::Boundary;
                }
                Token::CloseBrace if group.opening == Opening::Brace && group.last != Last::Sign => {
                    let mut parent = outer.pop().expect("a brace was opened within some group");
                    let has_bars = !group.lists.is_empty();
                    group.close_list(usize::MAX, &place, self)?;
                    let term = if has_bars {
                        group.list[0]
                    } else if parent.prefixes.pop() == Some(Prefix::PlusOrMinus) {
                        switch(group.list, self)?
                    } else {
                        return fault("a bar must part Left's options from Right's");
                    };
                    group = parent;
                    group.add_term(term, self)?;
                }
                _ if !group.has_a_term() => return fault("a value is missing before this"),
                Token::Comma => {
                    group.list.extend(group.sum.take());
                    group.last = Last::Sign;
                }
                Token::End => return Ok(group.sum.unwrap_or(Form::ZERO)),
                Token::CloseBracket if matches!(group.opening, Opening::Bracket | Opening::Tiny(_)) => {
                    let mut term = group.sum.unwrap_or(Form::ZERO);
                    if let Opening::Tiny(is_tiny) = group.opening {
                        let threat = self.game([&mut vec![Form::ZERO], &mut vec![-term]])?;
                        let tiny = self.game([&mut vec![Form::ZERO], &mut vec![threat]])?;
                        term = if is_tiny { tiny } else { -tiny };
                    }
                    group = outer.pop().expect("a bracket was opened within some group");
                    group.add_term(term, self)?;
                }
                _ => return fault("this closes nothing that was opened"),
            }
        }
    }

    /// In `-1^` the sign is the number's, and in `2-1^` it takes the whole away.
    fn read_simple(&mut self, mut simple: Simple, has_number: bool, group: &mut Group) -> Result<(), Misreading> {
        let is_a_difference = group.sum.is_some() && group.prefixes.len() == 1;
        if has_number && !is_a_difference && group.prefixes.pop_if(|prefix| *prefix == Prefix::Minus).is_some() {
            simple.number = -&simple.number;
        }
        let last = if simple.is_number() && group.prefixes.is_empty() { Last::Number } else { Last::Term };
        group.add_term(self.simple(simple)?, self)?;
        group.last = last;
        Ok(())
    }
}
