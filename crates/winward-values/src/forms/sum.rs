//! Sums of forms. A move in a sum is a move in one of its games.

use std::cmp::Ordering;

use winward_core::Limit;

use super::store::Options;
use super::{Calculator, Form, SIDES, Simple};

/// With more sums remembered, all are forgotten before the next.
const MOST_REMEMBERED: usize = 1 << 22;

/// A sum and its negative are remembered as one. Returns the key, and whether that is the negative.
#[inline]
fn key([a, b]: [Form; 2]) -> ([Form; 2], bool) {
    let (own, negative) = ([a.min(b), a.max(b)], [(-a).min(-b), (-a).max(-b)]);
    (own.min(negative), negative < own)
}

impl Calculator<'_> {
    /// The value of a sum.
    #[inline]
    pub fn add(&mut self, a: Form, b: Form) -> Result<Form, Limit> {
        match self.known_sum([a, b])? {
            Some(sum) => Ok(sum),
            None => self.add_by_options([a, b]),
        }
    }

    /// The same for any number of games. The simple ones are added among themselves first, since that costs nothing.
    pub fn sum(&mut self, forms: &[Form]) -> Result<Form, Limit> {
        let [simple, other] = self.in_two_halves(forms, |_, _| false)?;
        self.add(simple, other)
    }

    /// How the sum of `forms` stands to zero. The largest is not added, but compared with the negative of the rest, and so is a
    /// large nimber.
    pub fn sign_of_sum(&mut self, forms: &[Form]) -> Result<Option<Ordering>, Limit> {
        const LARGE_NIMBER: u64 = 16;
        let has_large_nimber =
            forms.iter().any(|&form| self.as_simple(form).is_some_and(|own| own.nimber > LARGE_NIMBER));
        let [most, rest] = self.in_two_halves(forms, |place, count| !has_large_nimber && place + 1 < count)?;
        self.compare(most, -rest)
    }

    /// The sum of the simple forms and those others that `joins_them` by their place among so many, from the smallest; and the
    /// sum of the rest.
    fn in_two_halves(&mut self, forms: &[Form], joins_them: impl Fn(usize, usize) -> bool) -> Result<[Form; 2], Limit> {
        let (simple, mut others): (Vec<Form>, Vec<Form>) =
            forms.iter().partition(|&&form| self.as_simple(form).is_some());
        others.sort_by_cached_key(|&form| self.node(form).rank());
        let mut halves = [simple.into_iter().try_fold(Form::ZERO, |sum, form| self.add(sum, form))?, Form::ZERO];
        for (place, &form) in others.iter().enumerate() {
            let half = &mut halves[usize::from(!joins_them(place, others.len()))];
            *half = self.add(*half, form)?;
        }
        Ok(halves)
    }

    #[inline]
    fn known_sum(&mut self, pair @ [a, b]: [Form; 2]) -> Result<Option<Form>, Limit> {
        if a == Form::ZERO || b == Form::ZERO {
            return Ok(Some(if a == Form::ZERO { b } else { a }));
        } else if a == -b {
            return Ok(Some(Form::ZERO));
        }
        let (key, is_negative) = key(pair);
        if let Some(&sum) = self.notes.sums.get(&key) {
            return Ok(Some(if is_negative { -sum } else { sum }));
        }
        let Some((a, b)) = self.as_simple(a).zip(self.as_simple(b)) else { return Ok(None) };
        let sum = self.simple(a.plus(b)?)?;
        self.remember(pair, sum);
        Ok(Some(sum))
    }

    fn remember(&mut self, pair: [Form; 2], sum: Form) {
        let (key, is_negative) = key(pair);
        self.notes.sums.insert(key, if is_negative { -sum } else { sum });
    }

    fn add_by_options(&mut self, root: [Form; 2]) -> Result<Form, Limit> {
        if self.notes.sums.len() > MOST_REMEMBERED {
            self.notes.sums.clear();
        }
        let mut open = vec![root];
        let mut options = [Vec::new(), Vec::new()];
        let mut last = Form::ZERO;
        while let Some(&pair) = open.last() {
            self.charge(4, 2 * size_of_val(&open[..]))?;
            if self.known_sum(pair)?.is_some() {
                open.pop();
                continue;
            }
            // Nobody need move in a number, and adding one to the options of a canonical form keeps it canonical.
            let is_number = pair.map(|form| self.as_simple(form).is_some_and(Simple::is_number));
            let depth = open.len();
            for (player, options) in SIDES.into_iter().zip(&mut options) {
                options.clear();
                for own in (0..2).filter(|&own| !is_number[own]) {
                    for &option in self.options(pair[own], player)? {
                        match self.known_sum([option, pair[1 - own]])? {
                            Some(sum) => options.push(sum),
                            None => open.push([option, pair[1 - own]]),
                        }
                    }
                }
            }
            // A large nimber has thousands of options.
            let looked_at = open.len() - depth + options[0].len() + options[1].len();
            self.charge(looked_at / 2, 2 * size_of_val(&open[..]))?;
            if open.len() == depth {
                last = match is_number.contains(&true) {
                    true => self.store.compound(options.each_ref().map(|own| Options::from_slice(own)))?,
                    false => self.game(options.each_mut())?,
                };
                self.remember(pair, last);
                open.pop();
            }
        }
        Ok(last)
    }
}
