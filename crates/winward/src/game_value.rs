//! Conway's values.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use winward_answer::Assessment;
use winward_core::{Budget, Limit};
use winward_values::{Appraisal, Calculator, Form, Value};

use crate::error::Error;
use crate::options::Options;
use crate::picture::Picture;
use crate::rules::Rules;

/// What a game is worth in any sum, in normal play: its canonical form. Player 1 is Left. Cloning is cheap.
///
/// ```
/// use winward::{GameValue, Options};
///
/// let options = Options::new();
/// let switch = GameValue::parse("{3|1}", &options)?;
/// assert_eq!(switch.plus(&switch, &options)?.to_string(), "4");
/// assert_eq!((switch.mean(), switch.temperature()), ("2".to_owned(), "1".to_owned()));
/// # Ok::<(), winward::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GameValue(Arc<Assessment>);

impl GameValue {
    /// Nothing unless `assessment` is a value.
    pub(crate) fn of(assessment: &Arc<Assessment>) -> Option<Self> {
        assessment.appraisal().map(|_| Self(Arc::clone(assessment)))
    }

    fn appraisal(&self) -> &Appraisal {
        self.0.appraisal().expect("it was made from a value")
    }

    /// What `job` makes of the forms of `values`.
    fn made<const N: usize>(
        values: [&Value; N],
        budget: &Budget,
        job: impl FnOnce(&mut Calculator<'_>, &[Form]) -> Result<Form, Limit>,
    ) -> Result<Self, Error> {
        let appraisal = Calculator::alone(budget, |calculator| {
            let forms: Vec<Form> = values.iter().map(|value| calculator.import(value)).collect::<Result<_, _>>()?;
            let form = job(calculator, &forms)?;
            calculator.appraise(form)
        })?;
        Ok(Self(Arc::new(Assessment::Value(Box::new(appraisal)))))
    }

    /// Reads a value as CGSuite writes it, such as `-3/4`, `^*` or `{2||1|0}`, or a sum of such.
    pub fn parse(text: &str, options: &Options) -> Result<Self, Error> {
        let value = winward_lang::read_value("the value", text, options.budget())?;
        Self::made([&value], options.budget(), |_, forms| Ok(forms[0]))
    }

    /// The value of the sum.
    pub fn plus(&self, other: &Self, options: &Options) -> Result<Self, Error> {
        Self::made([&self.appraisal().value, &other.appraisal().value], options.budget(), |calculator, forms| {
            calculator.sum(forms)
        })
    }

    /// The same game with the players swapped.
    pub fn negative(&self, options: &Options) -> Result<Self, Error> {
        Self::made([&self.appraisal().value], options.budget(), |_, forms| Ok(-forms[0]))
    }

    /// How it stands to `other`; nothing if they are confused.
    pub fn compare(&self, other: &Self, options: &Options) -> Result<Option<Ordering>, Error> {
        Ok(self.with_both(other, options.budget(), |calculator, own, other| calculator.compare(own, other))?)
    }

    fn with_both<T>(
        &self,
        other: &Self,
        budget: &Budget,
        job: impl FnOnce(&mut Calculator<'_>, Form, Form) -> Result<T, Limit>,
    ) -> Result<T, Limit> {
        Calculator::alone(budget, |calculator| {
            let (own, other) =
                (calculator.import(&self.appraisal().value)?, calculator.import(&other.appraisal().value)?);
            job(calculator, own, other)
        })
    }

    /// Whether it is too long to print whole, so that its text has `…` for the deeper options and cannot be read back.
    pub fn is_shortened(&self) -> bool {
        self.appraisal().written.is_shortened
    }

    /// Who wins: `L` or `R` whoever starts, or else the `N`ext or the `P`revious player.
    pub fn class(&self) -> &'static str {
        self.appraisal().class.letter()
    }

    /// As a fraction. For a number it is -1 over the denominator.
    pub fn temperature(&self) -> String {
        self.appraisal().thermograph.temperature.to_string()
    }

    /// As a fraction.
    pub fn mean(&self) -> String {
        self.appraisal().thermograph.mean.to_string()
    }

    /// The number at which play stops if Left starts, and if Right does.
    pub fn stops(&self) -> [String; 2] {
        self.appraisal().stops.each_ref().map(ToString::to_string)
    }

    /// As a value, if it is all small.
    pub fn atomic_weight(&self) -> Option<&str> {
        self.appraisal().atomic_weight.as_ref().map(|weight| &*weight.text)
    }

    /// Its thermograph.
    pub fn thermograph(&self) -> Picture {
        Picture(winward_render::value::thermographs("Thermograph", &[(String::new(), self.appraisal())]))
    }

    /// The game that is its canonical form, to add to others.
    pub fn rules(&self, options: &Options) -> Result<Rules, Error> {
        Ok(Rules(Arc::new(winward_lang::Rules::of_value(&self.appraisal().value, options.budget())?)))
    }

    /// The fields that `winward solve --value --json` adds.
    pub fn to_json(&self) -> serde_json::Value {
        let mut json = serde_json::json!({});
        winward_render::value::add_fields(&mut json, Some(self.appraisal()));
        json
    }
}

impl PartialEq for GameValue {
    fn eq(&self, other: &Self) -> bool {
        self.appraisal().fingerprint == other.appraisal().fingerprint
            && self.with_both(other, &Budget::unlimited(), |_, own, other| Ok(own == other)) == Ok(true)
    }
}

impl Eq for GameValue {}

impl Hash for GameValue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.appraisal().fingerprint.hash(state);
    }
}

impl fmt::Display for GameValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.appraisal().written.fmt(f)
    }
}
