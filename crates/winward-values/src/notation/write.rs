//! Writing values. The text of a form can be exponentially longer than the form, so it is given up at a limit.

use std::fmt;

use rustc_hash::FxHashMap;
use winward_core::{Limit, Player};

use super::Written;
use crate::forms::SIDES;
use crate::{Calculator, Dyadic, Form, Simple};

/// A longer text is shortened, to at most the second length.
const LONGEST: usize = 10_000;
const LONGEST_SHORTENED: usize = 600;
/// A game with more bars in a row gets braces of its own.
const MOST_BARS: usize = 3;

impl fmt::Display for Simple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.number != Dyadic::ZERO || self.is_number() {
            write!(f, "{}", self.number)?;
        }
        let arrow = if self.ups < 0 { "v" } else { "^" };
        match self.ups.unsigned_abs() {
            count @ ..=2 => f.write_str(&arrow.repeat(count as usize))?,
            count => write!(f, "{arrow}{count}")?,
        }
        match self.nimber {
            0 => Ok(()),
            1 => f.write_str("*"),
            size => write!(f, "*{size}"),
        }
    }
}

/// How a form that is not simple is written.
#[derive(Clone)]
enum Shape {
    /// It is its own negative.
    Switch,
    /// A number, `Tiny` or `Miny`, and the argument of that.
    Tiny(Dyadic, &'static str, Form),
    /// Its options, with so many bars between the players.
    Options(usize),
}

/// What is still to be written, the last first.
enum Task {
    Text(String),
    /// A form, how many more levels of options are shown, and whether it can do without braces.
    Form(Form, usize, bool),
}

impl Calculator<'_> {
    /// `form` as text.
    pub fn write(&mut self, form: Form) -> Result<Written, Limit> {
        if let Some(simple) = self.as_simple(form) {
            return Ok(Written { text: simple.to_string(), is_shortened: false });
        }
        let mut shapes = FxHashMap::default();
        if let Some(text) = self.write_within(form, usize::MAX, LONGEST, &mut shapes)? {
            return Ok(Written { text, is_shortened: false });
        }
        let mut text = "{…|…}".to_owned();
        for depth in 1.. {
            let Some(longer) = self.write_within(form, depth, LONGEST_SHORTENED, &mut shapes)? else { break };
            text = longer;
        }
        Ok(Written { text, is_shortened: true })
    }

    /// The text to a depth of `levels`, unless it is longer than `longest`.
    fn write_within(
        &mut self,
        root: Form,
        levels: usize,
        longest: usize,
        shapes: &mut FxHashMap<Form, Option<Shape>>,
    ) -> Result<Option<String>, Limit> {
        let mut text = String::new();
        let mut tasks = vec![Task::Form(root, levels, false)];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Text(piece) => text += &piece,
                Task::Form(form, levels, may_be_bare) => {
                    self.fold(form, shapes, Self::shape)?;
                    match (self.as_simple(form), &shapes[&form]) {
                        (Some(simple), _) => text += &simple.to_string(),
                        (_, Some(shape)) if levels > 0 => {
                            tasks.extend(self.pieces(form, shape, levels - 1, may_be_bare)?.into_iter().rev());
                        }
                        _ => text += "…",
                    }
                }
            }
            if text.len() > longest {
                return Ok(None);
            }
        }
        Ok(Some(text))
    }

    fn pieces(&self, form: Form, shape: &Shape, levels: usize, may_be_bare: bool) -> Result<Vec<Task>, Limit> {
        let text = |text: &str| Task::Text(text.to_owned());
        let list = |player: Player, may_be_bare: bool| -> Result<Vec<Task>, Limit> {
            let options = self.ordered_options(form, player)?;
            let with_comma =
                |&option: &Form| [text(","), Task::Form(option, levels, may_be_bare && options.len() == 1)];
            Ok(options.iter().flat_map(with_comma).skip(1).collect())
        };
        let ([open, close], inside) = match *shape {
            Shape::Tiny(ref number, name, argument) => {
                let number = if *number == Dyadic::ZERO { String::new() } else { number.to_string() };
                return Ok(vec![text(&format!("{number}{name}(")), Task::Form(argument, levels, false), text(")")]);
            }
            Shape::Switch => {
                let brackets = match *self.options(form, Player::First)? {
                    [only] if self.as_simple(only).is_some_and(Simple::is_number) => ["+-", ""],
                    [_] => ["+-(", ")"],
                    _ => ["+-{", "}"],
                };
                (brackets, list(Player::First, false)?)
            }
            Shape::Options(bars) => {
                let mut inside = list(Player::First, true)?;
                inside.extend([text(&"|".repeat(bars))].into_iter().chain(list(Player::Second, true)?));
                (if may_be_bare && bars < MOST_BARS { ["", ""] } else { ["{", "}"] }, inside)
            }
        };
        Ok([text(open)].into_iter().chain(inside).chain([text(close)]).collect())
    }

    fn shape(&mut self, form: Form, shapes: &FxHashMap<Form, Option<Shape>>) -> Result<Option<Shape>, Limit> {
        if self.as_simple(form).is_some() {
            return Ok(None);
        } else if form == -form {
            return Ok(Some(Shape::Switch));
        } else if let Some((number, argument)) = self.as_tiny(form)? {
            return Ok(Some(Shape::Tiny(number, "Tiny", argument)));
        } else if let Some((number, argument)) = self.as_tiny(-form)? {
            return Ok(Some(Shape::Tiny(-&number, "Miny", argument)));
        }
        let mut most = 0;
        for player in SIDES {
            if let [only] = self.options(form, player)?
                && let Some(Shape::Options(bars @ ..MOST_BARS)) = shapes[only]
            {
                most = most.max(bars);
            }
        }
        Ok(Some(Shape::Options(most + 1)))
    }

    /// The number x and the game G, if `form` is {x||x|x - G} and G is above some positive number.
    fn as_tiny(&mut self, form: Form) -> Result<Option<(Dyadic, Form)>, Limit> {
        let lone = |form: Form| -> Result<Option<[Form; 2]>, Limit> {
            if self.as_simple(form).is_some() {
                return Ok(None);
            }
            let options = (self.options(form, Player::First)?, self.options(form, Player::Second)?);
            Ok(if let (&[left], &[right]) = options { Some([left, right]) } else { None })
        };
        let Some([base, right]) = lone(form)? else { return Ok(None) };
        match (self.as_simple(base), lone(right)?) {
            (Some(simple), Some([again, threat]))
                if simple.is_number() && again == base && self.stops(threat)[0] < simple.number =>
            {
                Ok(Some((simple.number.clone(), self.add(base, -threat)?)))
            }
            _ => Ok(None),
        }
    }
}
