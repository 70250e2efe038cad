//! A quotient as people write it: generators, relations, and a name for each element.

use rustc_hash::FxHashSet;
use winward_core::{Budget, Limit};

use super::monoid::{Element, word};
use super::quotient::Quotient;

/// A quotient by generators and relations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Presentation {
    /// Each generator's name, and the first heap that has it.
    pub generators: Vec<(String, usize)>,
    /// Pairs of equal products. Putting the second for the first, as long as one fits, leads from any product to a name.
    pub relations: Vec<[String; 2]>,
    /// Each element, as the least product of generators that gives it, such as `ab^2`.
    pub names: Vec<String>,
}

/// The letters, and after them `a1`, `b1` and so on.
fn generator_name(index: usize) -> String {
    let letter = char::from(b'a' + (index % 26) as u8);
    if index < 26 { letter.to_string() } else { format!("{letter}{}", index / 26) }
}

fn name(exponents: &[u32]) -> String {
    let power = |(index, &exponent): (usize, &u32)| match exponent {
        0 => String::new(),
        1 => generator_name(index),
        _ => format!("{}^{exponent}", generator_name(index)),
    };
    Some(exponents.iter().enumerate().map(power).collect::<String>())
        .filter(|own| !own.is_empty())
        .unwrap_or("1".to_owned())
}

impl Quotient {
    /// The heaps that are no product of smaller ones.
    pub fn generators(&self, budget: &Budget) -> Result<Vec<usize>, Limit> {
        let steps = self.monoid().by_least_words(self.elements(), budget)?;
        let mut heaps: Vec<usize> = steps.iter().filter_map(|step| Some(step.from?.1)).collect();
        heaps.dedup();
        Ok(heaps)
    }

    /// In terms of those.
    pub fn presentation(&self, budget: &Budget) -> Result<Presentation, Limit> {
        let (monoid, elements) = (self.monoid(), self.elements());
        let steps = monoid.by_least_words(elements, budget)?;
        let heaps = self.generators(budget)?;
        let mut exponents = vec![vec![0u32; heaps.len()]; monoid.order()];
        for (place, step) in steps.iter().enumerate() {
            word(&steps, place)
                .for_each(|heap| exponents[usize::from(step.element)][heaps.partition_point(|&own| own < heap)] += 1);
        }

        // A relation is needed for each product that is no name, while all that divide it are.
        let names: FxHashSet<&[u32]> = exponents.iter().map(Vec::as_slice).collect();
        let mut relations: Vec<(Vec<u32>, Element)> = Vec::new();
        for (step, (generator, &heap)) in
            steps.iter().flat_map(|step| heaps.iter().enumerate().map(move |own| (step, own)))
        {
            let mut product = exponents[usize::from(step.element)].clone();
            product[generator] += 1;
            let is_a_name_without = |factor: usize| {
                let mut divisor = product.clone();
                divisor[factor] -= 1;
                names.contains(&divisor[..])
            };
            if !names.contains(&product[..])
                && (0..heaps.len()).filter(|&factor| product[factor] > 0).all(is_a_name_without)
            {
                relations.push((product, monoid.product([step.element, elements[heap]])));
            }
        }
        relations.sort_unstable_by(|a, b| a.0.iter().rev().cmp(b.0.iter().rev()));
        relations.dedup();
        Ok(Presentation {
            generators: heaps.iter().enumerate().map(|(index, &heap)| (generator_name(index), heap)).collect(),
            relations: relations
                .iter()
                .map(|(product, equal)| [name(product), name(&exponents[usize::from(*equal)])])
                .collect(),
            names: exponents.iter().map(|own| name(own)).collect(),
        })
    }
}
