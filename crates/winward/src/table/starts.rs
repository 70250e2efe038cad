//! The starts of a table: each combination of its ranges, the last varying fastest.

use winward_core::Budget;
use winward_lang::tree::Global;
use winward_lang::{Setting, Template, Written};

use crate::setup::Part;
use crate::{Error, Rules, Value};

#[derive(Clone, Debug)]
pub(crate) struct Starts {
    pub(crate) rules: Rules,
    pub(crate) templates: Vec<(String, Template)>,
    /// The first and last number of each range, in the order typed.
    pub(crate) ranges: Vec<(i64, i64)>,
}

impl Starts {
    pub(crate) fn new(part: &Part, budget: &Budget) -> Result<Self, Error> {
        Self::varying(part, budget, |_| true)
    }

    /// The same, but a range that is given for a list is that list, and one for a start value is an error.
    pub(crate) fn of_params(part: &Part, budget: &Budget) -> Result<Self, Error> {
        Self::varying(part, budget, |global| {
            matches!(global, Global::Constant(_)) && part.rules.0.global(global).1.depth == 0
        })
    }

    fn varying(part: &Part, budget: &Budget, may_vary: impl Fn(Global) -> bool) -> Result<Self, Error> {
        let template = |(name, value): (&str, Written)| {
            Ok((
                name.to_owned(),
                if may_vary(part.rules.0.settable(name)?) {
                    value.template(budget)?
                } else {
                    Template::Fixed(value.value(budget)?)
                },
            ))
        };
        let templates = part.written().map(|written| written.and_then(template));
        let templates: Vec<(String, Template)> = templates.collect::<Result<_, Error>>()?;
        let starts = Self {
            rules: part.rules.clone(),
            ranges: templates.iter().flat_map(|(_, value)| value.ranges()).collect(),
            templates,
        };
        starts.settings(0).iter().try_for_each(|setting| part.rules.0.fitted(setting).map(drop))?;
        Ok(starts)
    }

    /// How many there are, valid or not, if 64 bits can hold that.
    pub(crate) fn len(&self) -> Option<u64> {
        self.ranges.iter().try_fold(1u64, |len, (first, last)| len.checked_mul(last.abs_diff(*first).checked_add(1)?))
    }

    /// The number in each range at the start with this place in the order.
    pub(crate) fn numbers(&self, mut ordinal: u64) -> Vec<i64> {
        let digit = |&(first, last): &(i64, i64)| {
            let len = last.abs_diff(first).saturating_add(1);
            let number = first.wrapping_add_unsigned(ordinal % len);
            ordinal /= len;
            number
        };
        let mut numbers: Vec<i64> = self.ranges.iter().rev().map(digit).collect();
        numbers.reverse();
        numbers
    }

    pub(crate) fn settings(&self, ordinal: u64) -> Vec<Setting> {
        let mut numbers = self.numbers(ordinal).into_iter();
        self.templates
            .iter()
            .map(|(name, template)| Setting { name: name.clone(), value: template.filled(&mut numbers) })
            .collect()
    }

    /// The names whose values vary.
    pub(crate) fn varied(&self) -> impl Iterator<Item = &str> {
        self.templates.iter().filter(|(_, template)| !template.ranges().is_empty()).map(|(name, _)| &**name)
    }

    /// What each range is called: `n`, or `piles[1]`.
    pub(crate) fn range_names(&self) -> Vec<String> {
        fn names(name: String, template: &Template) -> Vec<String> {
            match template {
                Template::Fixed(_) => Vec::new(),
                Template::Range(..) => vec![name],
                Template::List(entries) => {
                    entries.iter().enumerate().flat_map(|(at, entry)| names(format!("{name}[{at}]"), entry)).collect()
                }
            }
        }
        self.templates.iter().flat_map(|(name, template)| names(name.clone(), template)).collect()
    }

    /// The value of each of [`Starts::varied`].
    pub(crate) fn at(&self, ordinal: u64) -> Vec<Value> {
        let varied =
            self.settings(ordinal).into_iter().filter(|setting| self.varied().any(|name| name == setting.name));
        varied.map(|setting| self.rules.0.fitted(&setting).map_or(setting.value, |(_, value)| value)).collect()
    }
}
