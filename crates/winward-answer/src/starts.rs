//! The starts of a table: each combination of its ranges, the last varying fastest.
//!
//! A range beyond 64 bits is kept as a short range of offsets from an *origin*, so all else here is about small numbers.

use std::sync::Arc;

use num_bigint::BigInt;
use winward_core::Budget;
use winward_lang::tree::Global;
use winward_lang::{Error, Instance, Rules, Setting, Template, Value, Written};
use winward_structure::symbolic::{Wide, shifted_template};

/// The starts that some settings with ranges give, valid or not.
#[derive(Clone, Debug)]
pub struct Starts {
    rules: Arc<Rules>,
    settings: Vec<Varying>,
    /// The first and last number of each range, in the order typed.
    ranges: Vec<(i64, i64)>,
}

/// One `name=value` in which ranges may vary.
#[derive(Clone, Debug)]
struct Varying {
    name: String,
    template: Template,
    /// What is added to each number of the template, if the value goes beyond 64 bits.
    origin: Option<Wide>,
}

impl Varying {
    fn varies(&self) -> bool {
        !self.template.ranges().is_empty()
    }
}

impl Starts {
    /// The starts in which every range varies.
    pub fn new(rules: &Arc<Rules>, settings: &[(&str, Written)], budget: &Budget) -> Result<Self, Error> {
        Self::varying(rules, settings, budget, |_| true)
    }

    /// The same, but a range that is given for a list is that list, and one for a start value is an error.
    pub fn of_params(rules: &Arc<Rules>, settings: &[(&str, Written)], budget: &Budget) -> Result<Self, Error> {
        let is_plain_param = |global| matches!(global, Global::Constant(_)) && rules.global(global).1.depth == 0;
        Self::varying(rules, settings, budget, is_plain_param)
    }

    fn varying(
        rules: &Arc<Rules>,
        settings: &[(&str, Written)],
        budget: &Budget,
        may_vary: impl Fn(Global) -> bool,
    ) -> Result<Self, Error> {
        let read = |(name, written): &(&str, Written)| {
            let global = rules.settable(name)?;
            let (template, origin) = match written.template(budget) {
                _ if !may_vary(global) => (Template::Fixed(written.value(budget)?), None),
                Err(Error::Invalid(overflow)) if overflow.is_overflow() && matches!(global, Global::State(_)) => {
                    let game = Instance::unvalidated(Arc::clone(rules), &[], false, budget)?;
                    let (offsets, origin) = shifted_template(&game, written, budget)?.ok_or(overflow)?;
                    (offsets, Some(origin))
                }
                template => (template?, None),
            };
            Ok(Varying { name: (*name).to_owned(), template, origin })
        };
        let settings: Vec<Varying> = settings.iter().map(read).collect::<Result<_, Error>>()?;
        let ranges = settings.iter().flat_map(|setting| setting.template.ranges()).collect();
        let starts = Self { rules: Arc::clone(rules), settings, ranges };
        for setting in starts.settings(0) {
            rules.fitted(&setting)?;
        }
        Ok(starts)
    }

    /// The rules.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The first and last number of each range, in the order typed.
    pub fn ranges(&self) -> &[(i64, i64)] {
        &self.ranges
    }

    /// Whether some start goes beyond 64 bits. The numbers of its ranges and settings are then only offsets.
    pub fn is_wide(&self) -> bool {
        self.settings.iter().any(|setting| setting.origin.is_some())
    }

    /// The value that is given for `name`, if one is.
    pub fn template(&self, name: &str) -> Option<&Template> {
        self.settings.iter().find(|setting| setting.name == name).map(|setting| &setting.template)
    }

    /// Whether some range runs through graphs rather than numbers.
    pub fn has_graphs(&self) -> bool {
        self.settings.iter().any(|setting| matches!(setting.template, Template::Graphs(_)))
    }

    /// How many there are, valid or not, if 64 bits can hold that.
    pub fn count(&self) -> Option<u64> {
        self.ranges
            .iter()
            .try_fold(1u64, |count, (first, last)| count.checked_mul(last.abs_diff(*first).checked_add(1)?))
    }

    /// The number in each range at the start with this place in the order.
    pub fn numbers(&self, mut ordinal: u64) -> Vec<i64> {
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

    /// The settings of one start, without their origins.
    pub fn settings(&self, ordinal: u64) -> Vec<Setting> {
        let mut numbers = self.numbers(ordinal).into_iter();
        let fill = |Varying { name, template, .. }: &Varying| Setting {
            name: name.clone(),
            value: template.filled(&mut numbers),
        };
        self.settings.iter().map(fill).collect()
    }

    /// The same with their origins, and so at any length.
    pub fn exact_settings(&self, ordinal: u64) -> Vec<(&str, Wide)> {
        let settings = self.settings.iter().zip(self.settings(ordinal));
        settings.map(|(varying, setting)| (&*varying.name, self.exact(varying, setting))).collect()
    }

    fn exact(&self, varying: &Varying, setting: Setting) -> Wide {
        let offsets = self.with_brackets(setting);
        varying.origin.as_ref().map_or_else(|| Wide::from(&offsets), |origin| origin.plus(&offsets))
    }

    /// The value with any outer brackets that were left out.
    fn with_brackets(&self, setting: Setting) -> Value {
        self.rules.fitted(&setting).map_or(setting.value, |(_, value)| value)
    }

    fn varied(&self, ordinal: u64) -> impl Iterator<Item = (&Varying, Setting)> {
        self.settings.iter().zip(self.settings(ordinal)).filter(|(varying, _)| varying.varies())
    }

    /// The names whose values vary.
    pub fn names(&self) -> Vec<&str> {
        self.settings.iter().filter(|setting| setting.varies()).map(|setting| &*setting.name).collect()
    }

    /// The value of each of [`Starts::names`] at one start.
    pub fn at(&self, ordinal: u64) -> Vec<Wide> {
        self.varied(ordinal).map(|(varying, setting)| self.exact(varying, setting)).collect()
    }

    /// What each range is called, such as `n` or `piles[1]`, and its origin.
    fn axes(&self) -> Vec<(String, BigInt)> {
        fn axes(name: String, template: &Template, origin: Option<&Wide>) -> Vec<(String, BigInt)> {
            match (template, origin) {
                (Template::Fixed(_), _) => Vec::new(),
                (Template::Range(..), Some(Wide::Int(origin))) => vec![(name, origin.clone())],
                (Template::Range(..) | Template::Graphs(_), _) => vec![(name, BigInt::ZERO)],
                (Template::List(entries), _) => {
                    let of_entry =
                        |(at, entry)| axes(format!("{name}[{at}]"), entry, origin.and_then(|list| list.get(at)));
                    entries.iter().enumerate().flat_map(of_entry).collect()
                }
            }
        }
        let of_setting = |setting: &Varying| axes(setting.name.clone(), &setting.template, setting.origin.as_ref());
        self.settings.iter().flat_map(of_setting).collect()
    }

    /// What each of [`Starts::numbers`] is, in the rules language: `n`, `piles[1]`, or with an origin `n - 1000`.
    pub fn range_names(&self) -> Vec<String> {
        let named = |(name, origin)| if origin == BigInt::ZERO { name } else { format!("{name} - {origin}") };
        self.axes().into_iter().map(named).collect()
    }

    /// [`Starts::numbers`] with their origins.
    pub fn exact_numbers(&self, ordinal: u64) -> Vec<BigInt> {
        self.axes().into_iter().zip(self.numbers(ordinal)).map(|((_, origin), offset)| origin + offset).collect()
    }
}
