//! A value as a game, whose positions are the followers of its canonical form.

use num_rational::BigRational;
use num_traits::ToPrimitive;
use winward_core::Budget;
use winward_values::{Calculator, Dyadic, Follower, Misreading, Simple, Value};

use crate::rules::source;
use crate::{Diagnostic, Error, Position, Rules, Span};

/// The state variables. `form` counts the followers from 1, and is 0 at a number with ups and a nimber, which the others give.
const STATE: [(&str, &str); 5] =
    [("form", "nat"), ("numerator", "int"), ("denominator", "nat"), ("ups", "int"), ("stars", "nat")];
const ZERO: [i64; 5] = [0, 0, 1, 0, 0];

const MOVES_OF_A_NIMBER: &str = "move option(i in 0..stars - 1): stars = i\n";
const MOVES: &str = "\
def way() = 1 if mover == Left else -1
def is_a_number() = ups == 0 and stars == 0
def is_a_heap() = ups == 0 and stars > 0
def is_up_star() = ups * way() == 1 and stars == 1
def has_a_move() = ups != 0 or denominator > 1 or numerator * way() > 0
def choices() = len(options[form][mover - 1]) if form > 0 else stars if is_a_heap() else 2 if is_up_star() else 1 if has_a_move() else 0

move option(i in 0..choices() - 1):
    if form > 0:
        let left = options[form][mover - 1][i]
        form = left[0]; numerator = left[1]; denominator = left[2]; ups = left[3]; stars = left[4]
    elif is_a_number():
        numerator -= way()
        let common = gcd(numerator, denominator)
        numerator //= common; denominator //= common
    elif is_a_heap() or is_up_star():
        ups = 0; stars = i
    elif ups * way() > 0 or ups * way() == -1 and stars == 1:
        ups = 0; stars = 0
    else:
        ups += way(); stars = xor([stars, 1])
";

/// The value that `text` writes, which messages call `name`.
pub fn read_value(name: &str, text: &str, budget: &Budget) -> Result<Value, Error> {
    let source = source(name, text, 0, budget)?;
    let read = |calculator: &mut Calculator<'_>| {
        let form = calculator.read(source.text())?;
        Ok(calculator.export(form)?)
    };
    Calculator::alone(budget, read).map_err(|misreading| match misreading {
        Misreading::Limit(limit) => limit.into(),
        Misreading::Malformed(place, message) => Diagnostic::new(message)
            .at(&source, Span { start: place.start as u32, end: place.end as u32 })
            .with_help("values are written as in 3, -3/4, *2, 1^*, {2|-1}, {0,*||1|0}, +-1 and Tiny(2)")
            .into(),
    })
}

/// The state at the follower with this place, if its numbers fit.
fn state_at(followers: &[Follower], place: usize) -> Option<[i64; 5]> {
    let Follower::Simple(Simple { number, ups, nimber }) = &followers[place] else {
        return Some([place as i64 + 1, 0, 1, 0, 0]);
    };
    let fraction = number.fraction();
    // A move changes the numerator by one.
    let numerator = fraction.numer().to_i64().filter(|own| own.unsigned_abs() < i64::MAX as u64)?;
    Some([0, numerator, fraction.denom().to_i64()?, *ups, (*nimber).try_into().ok()?])
}

impl Rules {
    /// The game that is the canonical form of `value`. Its moves are `option(0)` and so on, in the order in which they are written.
    pub fn of_value(value: &Value, budget: &Budget) -> Result<Self, Error> {
        let followers = value.followers();
        let states: Option<Vec<[i64; 5]>> = (0..followers.len()).map(|place| state_at(followers, place)).collect();
        let states = states
            .ok_or_else(|| Diagnostic::new("to be played as a game, a value needs numbers that fit in 64 bits"))?;
        let listed = |follower: Option<&Follower>| match follower {
            Some(Follower::Compound(sides)) => {
                sides.each_ref().map(|own| own.iter().map(|&place| states[place]).collect())
            }
            _ => [vec![ZERO], vec![ZERO]],
        };
        let options: Vec<[Vec<[i64; 5]>; 2]> =
            [None].into_iter().chain(followers.iter().map(Some)).map(listed).collect();

        let title = value.written(budget)?.text;
        let mut text = format!("game \"{title}\"\nplayers Left, Right\n");
        match states[states.len() - 1] {
            // A nimber is written as a heap, so that it is seen to be impartial.
            [0, 0, 1, 0, stars] => text += &format!("state stars: nat = {stars}\n{MOVES_OF_A_NIMBER}"),
            start => {
                text += &format!("let options = {options:?}\n");
                for ((name, domain), start) in STATE.into_iter().zip(start) {
                    text += &format!("state {name}: {domain} = {start}\n");
                }
                text += MOVES;
            }
        }
        let rules = Self::parse_within(&format!("value:{title}"), &text, budget)?;
        Ok(Self { written_value: Some(value.clone()), ..rules })
    }

    /// The same for the value that `text` writes.
    pub fn of_written_value(text: &str, budget: &Budget) -> Result<Self, Error> {
        let rules = Self::of_value(&read_value("the value", text, budget)?, budget)?;
        let is_simplified = rules.title != Some(text.split_whitespace().collect());
        Ok(Self { is_simplified, ..rules })
    }

    /// Fails if these rules are the canonical form of a game that was written otherwise. In misère play the two may differ.
    pub fn allow_misere(&self) -> Result<(), Diagnostic> {
        if !self.is_simplified {
            return Ok(());
        }
        let help = format!("write `{}` to play that form, and a sum as `value:A + value:B`", self.source.name());
        Err(Diagnostic::new("a value stands for its canonical form, which may be another game in misère play")
            .with_help(help))
    }

    /// The value of `position`, if these rules were made from a value and it is one of the followers of that.
    pub fn value_at(&self, position: &Position) -> Option<Value> {
        let root = self.written_value.as_ref()?;
        let numbers: Vec<i64> = position.state.iter().map(crate::Value::as_int).collect::<Option<_>>()?;
        match numbers[..] {
            [stars] => Some(Simple::nimber(stars.try_into().ok()?).into()),
            [0, numerator, denominator @ (1..), ups, stars] if ups != i64::MIN => {
                let number = Dyadic::new(BigRational::new(numerator.into(), denominator.into()))?;
                let is_in_lowest_terms = *number.fraction().denom() == denominator.into();
                is_in_lowest_terms.then(|| Simple { number, ups, nimber: stars as u64 }.into())
            }
            [form @ (1..), ..] => {
                let index = usize::try_from(form - 1).ok()?;
                matches!(root.followers().get(index)?, Follower::Compound(_)).then(|| root.follower(index))?
            }
            _ => None,
        }
    }
}
