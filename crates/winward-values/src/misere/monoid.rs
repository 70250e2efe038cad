//! Finite commutative monoids, some of whose elements are lost.

use rustc_hash::FxHashMap;
use winward_core::{Budget, Lease, Limit};

/// An element's number. The identity has 0.
pub type Element = u16;

/// The table of a larger monoid would take too long to fill, again and again.
pub const MOST_ELEMENTS: usize = 8192;

/// A monoid in which any two elements differ in whether some product with them is lost.
#[derive(Debug)]
pub struct Monoid {
    products: Vec<Element>,
    lost: Vec<bool>,
    _lease: Option<Lease>,
}

impl Monoid {
    /// That of the empty sum alone, which the player to move wins.
    pub(super) fn trivial() -> Self {
        Self { products: vec![0], lost: vec![false], _lease: None }
    }

    /// The number of elements.
    pub fn order(&self) -> usize {
        self.lost.len()
    }

    /// All of them.
    pub fn elements(&self) -> impl Iterator<Item = Element> + use<> {
        0..self.order() as Element
    }

    /// The product of `factor` with each element.
    #[inline]
    pub fn multiples(&self, factor: Element) -> &[Element] {
        &self.products[usize::from(factor) * self.order()..][..self.order()]
    }

    /// The product of some elements.
    #[inline]
    pub fn product(&self, factors: impl IntoIterator<Item = Element>) -> Element {
        factors.into_iter().fold(0, |product, factor| self.multiples(factor)[usize::from(product)])
    }

    /// Whether the player to move loses the sums with this element.
    #[inline]
    pub fn is_lost(&self, element: Element) -> bool {
        self.lost[usize::from(element)]
    }

    /// Merges the elements of a larger monoid that no product tells apart, by Moore's refinement. `actions` has the product of each
    /// generator with each element. Every element but the first must be such a product of an earlier one. It returns the class of
    /// each, too.
    pub(super) fn reduced(actions: &[Vec<u32>], lost: &[bool], budget: &Budget) -> Result<(Self, Vec<Element>), Limit> {
        let mut classes: Vec<Element> = lost.iter().map(|&own| Element::from(own != lost[0])).collect();
        let mut order = 0;
        loop {
            let before = order;
            for action in actions {
                budget.check()?;
                let mut numbers = FxHashMap::default();
                let refined = |(own, &product): (&Element, &u32)| {
                    let next = numbers.len() as Element;
                    let number = *numbers.entry((*own, classes[product as usize])).or_insert(next);
                    (numbers.len() <= MOST_ELEMENTS).then_some(number).ok_or(Limit::Size)
                };
                classes = classes.iter().zip(action).map(refined).collect::<Result<_, _>>()?;
                order = numbers.len();
            }
            if order == before {
                break;
            }
        }
        // Classes are numbered as they first come up.
        let mut members: Vec<usize> = Vec::new();
        for (member, &class) in classes.iter().enumerate() {
            members.extend((usize::from(class) == members.len()).then_some(member));
        }
        let _lease = Some(budget.lease(order * order * size_of::<Element>())?);
        let mut products = vec![0; order * order];
        products[..order].iter_mut().zip(0..).for_each(|(product, own)| *product = own);
        let mut is_filled: Vec<bool> = (0..order).map(|class| class == 0).collect();
        for (class, action) in (0..order).flat_map(|class| actions.iter().map(move |action| (class, action))) {
            let times_generator = |class: usize| classes[action[members[class]] as usize];
            let multiple = usize::from(times_generator(class));
            if !std::mem::replace(&mut is_filled[multiple], true) {
                budget.check()?;
                for other in 0..order {
                    products[multiple * order + other] = times_generator(products[class * order + other].into());
                }
            }
        }
        Ok((Self { products, lost: members.iter().map(|&member| lost[member]).collect(), _lease }, classes))
    }

    /// The elements that `factors` generate, in the order of their least words. Each comes with the place of an earlier one and
    /// the index of the factor by which it arises from that. Words are compared by their last factors first.
    pub(super) fn by_least_words(&self, factors: &[Element], budget: &Budget) -> Result<Vec<Step<Element>>, Limit> {
        let times = |element: Element, index: usize| self.product([element, factors[index]]);
        least_words(0, self.order(), factors.len(), times, usize::from, budget)
    }
}

/// An element, with how its least word ends.
#[derive(Clone, Copy)]
pub(super) struct Step<E> {
    pub(super) element: E,
    /// The place of the element without its last factor, and that factor's index. The identity has none.
    pub(super) from: Option<(usize, usize)>,
}

/// [`Monoid::by_least_words`] for any commutative monoid, whose elements have indices below `size`.
pub(super) fn least_words<E: Copy>(
    identity: E,
    size: usize,
    factors: usize,
    times: impl Fn(E, usize) -> E,
    index: impl Fn(E) -> usize,
    budget: &Budget,
) -> Result<Vec<Step<E>>, Limit> {
    let mut steps = vec![Step { element: identity, from: None }];
    let mut is_met = vec![false; size];
    is_met[index(identity)] = true;
    for factor in 0..factors {
        // The elements so far are closed under the earlier factors, so one that is among them brings nothing.
        let mut place = if is_met[index(times(identity, factor))] { steps.len() } else { 0 };
        while let Some(step) = steps.get(place) {
            budget.check_at(place as u64)?;
            let element = times(step.element, factor);
            if !std::mem::replace(&mut is_met[index(element)], true) {
                steps.push(Step { element, from: Some((place, factor)) });
            }
            place += 1;
        }
    }
    Ok(steps)
}

/// The factors of the least word at `place`, from the last.
pub(super) fn word<E>(steps: &[Step<E>], place: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(steps[place].from, |&(earlier, _)| steps[earlier].from).map(|(_, factor)| factor)
}
