//! Values apart from any store.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use winward_core::{Budget, Limit, Player};

use super::store::Options;
use super::{Calculator, Form, Simple};
use crate::{Dyadic, Written};

/// A canonical form as plain data. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Value {
    followers: Arc<[Follower]>,
    /// The place of this one among them.
    place: usize,
}

/// A position of a canonical form.
#[derive(Clone, Debug)]
pub enum Follower {
    /// Its own followers are not listed.
    Simple(Simple),
    /// The places of Left's options and of Right's, in the order in which they are written. All are earlier.
    Compound([Vec<usize>; 2]),
}

impl From<Simple> for Value {
    fn from(simple: Simple) -> Self {
        Self { followers: [Follower::Simple(simple)].into(), place: 0 }
    }
}

impl Value {
    /// A list that holds all its followers, and ends with itself.
    pub fn followers(&self) -> &[Follower] {
        &self.followers[..=self.place]
    }

    /// The one at this place of that list.
    pub fn follower(&self, place: usize) -> Option<Self> {
        (place <= self.place).then(|| Self { followers: Arc::clone(&self.followers), place })
    }

    /// How it is written.
    pub fn written(&self, budget: &Budget) -> Result<Written, Limit> {
        Calculator::alone(budget, |calculator| {
            let form = calculator.import(self)?;
            calculator.write(form)
        })
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        let options =
            |own: &Follower| if let Follower::Compound([left, right]) = own { left.len() + right.len() } else { 0 };
        self.followers.iter().map(|own| 2 * size_of::<Follower>() + options(own) * size_of::<usize>()).sum()
    }
}

impl Calculator<'_> {
    /// `form`, to keep. Its followers are listed in an order that depends on its value alone.
    pub fn export(&mut self, form: Form) -> Result<Value, Limit> {
        let mut seen = FxHashMap::default();
        self.fold(form, &mut seen, |_, _, _| Ok(()))?;
        let mut forms: Vec<Form> = seen.into_keys().collect();
        forms.sort_by_cached_key(|&own| self.node(own).rank());
        let places: FxHashMap<Form, usize> = forms.iter().copied().zip(0..).collect();
        let follower = |&own: &Form| {
            let of = |player: Player| -> Result<Vec<usize>, Limit> {
                let mut options: Vec<usize> = self.options(own, player)?.iter().map(|option| places[option]).collect();
                options.sort_unstable();
                Ok(options)
            };
            Ok(match self.as_simple(own) {
                Some(simple) => Follower::Simple(simple.clone()),
                None => Follower::Compound([of(Player::First)?, of(Player::Second)?]),
            })
        };
        Ok(Value { followers: forms.iter().map(follower).collect::<Result<_, Limit>>()?, place: places[&form] })
    }

    /// `value` in this store.
    pub fn import(&mut self, value: &Value) -> Result<Form, Limit> {
        let mut forms: Vec<Form> = Vec::with_capacity(value.place + 1);
        for follower in value.followers() {
            self.charge(8, 0)?;
            forms.push(match follower {
                Follower::Simple(simple) => self.simple(simple.clone())?,
                Follower::Compound(options) => self.store.compound(
                    options.each_ref().map(|places| places.iter().map(|&place| forms[place]).collect::<Options>()),
                )?,
            });
        }
        Ok(forms[value.place])
    }

    /// A hash that equal values share, whichever store they are in.
    pub fn fingerprint(&self, form: Form) -> u64 {
        self.node(form).fingerprint
    }

    /// Where play first comes to a number if Left starts, and if Right does.
    pub fn stops(&self, form: Form) -> [Dyadic; 2] {
        [self.node(form).ceiling.number.clone(), self.node(form).floor.number.clone()]
    }
}
