//! Places between the numbers. Two of them tell how a game compares with every number: they are its stops, with whose turn it
//! is there.

use std::ops::Neg;

use crate::Dyadic;

/// The place just below a number, or just above it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cut {
    pub(super) number: Dyadic,
    pub(super) is_above: bool,
}

impl Neg for &Cut {
    type Output = Cut;

    fn neg(self) -> Cut {
        Cut { number: -&self.number, is_above: !self.is_above }
    }
}

impl Cut {
    fn is_below(&self, number: &Dyadic) -> bool {
        (&self.number, self.is_above) < (number, true)
    }

    pub(super) fn least_integer_above(&self) -> Dyadic {
        let floor = self.number.floor();
        if self.is_below(&floor) { floor } else { &floor + &1.into() }
    }

    /// The simplest number between two cuts, of which the first is the lower. A missing one is infinitely far.
    pub(super) fn simplest_between(low: Option<&Self>, high: Option<&Self>) -> Dyadic {
        let above_zero = |cut: &&Self| !cut.is_below(&Dyadic::ZERO);
        if let Some(low) = low.filter(above_zero) {
            low.simplest_up_to(high)
        } else if let Some(high) = high.filter(|cut| !above_zero(cut)) {
            -&(-high).simplest_up_to(low.map(Neg::neg).as_ref())
        } else {
            Dyadic::ZERO
        }
    }

    /// The same from a cut above zero.
    fn simplest_up_to(&self, high: Option<&Self>) -> Dyadic {
        let (mut number, mut step) = (self.least_integer_above(), Dyadic::from(1));
        loop {
            step = step.halved();
            if high.is_some_and(|high| high.is_below(&number)) {
                number = &number - &step;
            } else if !self.is_below(&number) {
                number = &number + &step;
            } else {
                return number;
            }
        }
    }
}
