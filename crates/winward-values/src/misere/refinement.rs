//! Mends a candidate quotient that is right below some sum and wrong at it.
//!
//! Beside its element, a sum now also counts its heaps of each size that the failure has, up to as many as that has and from
//! there by parity. That is a larger monoid, in which the failure is the least sum of its element. Each element is called lost
//! just if its least sum has moves, and none to an element that is called lost. This agrees with the candidate below the
//! failure, is right at it, and is a guess beyond.

use smallvec::SmallVec;
use winward_core::{Budget, Limit};

use super::monoid::{Element, Monoid, least_words, word};
use super::quotient::Heaps;

/// The most heap sizes that are counted, and the most elements of the larger monoid.
const MOST_COUNTED: usize = 14;
const MOST_TUPLES: usize = 1 << 24;
const BYTES_FOR_A_TUPLE: usize = 64;

/// An element of the larger monoid.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Tuple {
    element: Element,
    counts: [u8; MOST_COUNTED],
}

struct Larger<'a> {
    monoid: &'a Monoid,
    /// For each counted size, the count from which only the parity matters.
    thresholds: Vec<u8>,
}

impl Larger<'_> {
    #[inline]
    fn times(&self, mut own: Tuple, other: Tuple) -> Tuple {
        own.element = self.monoid.multiples(own.element)[usize::from(other.element)];
        for ((count, more), &threshold) in own.counts.iter_mut().zip(other.counts).zip(&self.thresholds) {
            *count += more;
            *count = count.checked_sub(threshold).map_or(*count, |beyond| threshold + beyond % 2);
        }
        own
    }

    #[inline]
    fn index(&self, tuple: Tuple) -> usize {
        let digits = tuple.counts.into_iter().zip(&self.thresholds);
        digits.fold(tuple.element.into(), |index, (count, &threshold)| {
            index * usize::from(threshold + 2) + usize::from(count)
        })
    }
}

/// The next candidate, and each heap's element in it. `failure` has the heaps of the least sum at which this one is wrong.
pub(super) fn refined(
    monoid: &Monoid,
    elements: &[Element],
    options: &[Vec<Heaps>],
    failure: &[usize],
    budget: &Budget,
) -> Result<(Monoid, Vec<Element>), Limit> {
    let counted: Vec<&[usize]> = failure.chunk_by(|a, b| a == b).collect();
    let size = counted.iter().fold(monoid.order(), |size, alike| size.saturating_mul(alike.len() + 2));
    if size > MOST_TUPLES || counted.len() > MOST_COUNTED || failure.len() > usize::from(u8::MAX / 4) {
        return Err(Limit::Size);
    }
    let mut lease = budget.lease(size * BYTES_FOR_A_TUPLE)?;
    let larger = Larger { monoid, thresholds: counted.iter().map(|alike| alike.len() as u8).collect() };
    let mut heaps: Vec<Tuple> = elements.iter().map(|&element| Tuple { element, ..Tuple::default() }).collect();
    counted.iter().enumerate().for_each(|(counter, alike)| heaps[alike[0]].counts[counter] = 1);
    let product = |sizes: &mut dyn Iterator<Item = usize>| {
        sizes.fold(Tuple::default(), |all, size| larger.times(all, heaps[size]))
    };

    let steps = least_words(
        Tuple::default(),
        size,
        heaps.len(),
        |own, heap| larger.times(own, heaps[heap]),
        |own| larger.index(own),
        budget,
    )?;
    let mut places = vec![0u32; size];
    steps.iter().zip(0..).for_each(|(step, place)| places[larger.index(step.element)] = place);
    let place_of = |tuple: Tuple| places[larger.index(tuple)];

    // Only these heaps come up in least words.
    let mut generators: Vec<usize> = steps.iter().filter_map(|step| Some(step.from?.1)).collect();
    generators.dedup();
    lease.resize(size * BYTES_FOR_A_TUPLE + 4 * generators.len() * steps.len())?;
    let mut left_by = vec![Vec::new(); heaps.len()];
    for &heap in &generators {
        left_by[heap].extend(options[heap].iter().map(|left| product(&mut left.iter().map(|&size| size as usize))));
        left_by[heap].sort_unstable();
        left_by[heap].dedup();
    }
    let mut lost = vec![false; steps.len()];
    for place in 1..steps.len() {
        budget.check_at(16 * place as u64 + 15)?;
        let sizes: SmallVec<[usize; 16]> = word(&steps, place).collect();
        let wins_in = |at: usize| {
            let rest = product(&mut sizes[..at].iter().chain(&sizes[at + 1..]).copied());
            left_by[sizes[at]].iter().any(|&left| lost[place_of(larger.times(rest, left)) as usize])
        };
        lost[place] = !(0..sizes.len()).filter(|&at| at == 0 || sizes[at] != sizes[at - 1]).any(wins_in);
    }

    let action = |&heap: &usize| {
        budget.check().map(|()| steps.iter().map(|step| place_of(larger.times(step.element, heaps[heap]))).collect())
    };
    let actions: Vec<Vec<u32>> = generators.iter().map(action).collect::<Result<_, _>>()?;
    let (reduced, classes) = Monoid::reduced(&actions, &lost, budget)?;
    Ok((reduced, heaps.iter().map(|&heap| classes[place_of(heap) as usize]).collect()))
}
