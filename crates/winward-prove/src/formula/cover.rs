//! A condition with many cases: a union of conjunctions of atoms.
//!
//! Each case is grown an atom at a time until it holds at no sample outside the target, and should hold at as many as
//! can be of those that are not covered yet. A beam of the most promising conjunctions is kept, by the information gain
//! of Quinlan's FOIL: the samples kept, times the logarithm of how much purer they have become.
//!
//! A game that is the same with its heaps in another order needs a case only once. If every order will do, the cases are
//! about the sorted heaps; if only some, as on a ring, a case may hold of any of those rearrangements.

use rustc_hash::{FxHashMap, FxHashSet};
use winward_core::Budget;

use super::atoms::Atoms;
use super::equations::equations;
use super::sample_set::SampleSet;
use super::symmetry::{Rearranged, Symmetry};
use super::varying::Varying;
use super::vocabulary::Vocabulary;

const BEAM: usize = 16;
const LONGEST_CASE: usize = 7;
const MOST_CASES: usize = 12;

/// An atom by its index, and whether it must hold.
type Literal = (usize, bool);

/// A set of samples as those of its words that are not 0, with their places. Conjunctions soon have few.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Sparse(Vec<(usize, u64)>);

impl Sparse {
    fn of(set: &SampleSet) -> Self {
        Self(set.words().iter().copied().enumerate().filter(|&(_, word)| word != 0).collect())
    }

    fn count(&self) -> u32 {
        self.0.iter().map(|(_, word)| word.count_ones()).sum()
    }

    fn count_in(&self, set: &SampleSet) -> u32 {
        self.0.iter().map(|&(place, word)| (word & set.words()[place]).count_ones()).sum()
    }

    fn kept(&self, set: &SampleSet, inside: bool) -> Self {
        let flip = if inside { 0 } else { u64::MAX };
        let words = self.0.iter().map(|&(place, word)| (place, word & (set.words()[place] ^ flip)));
        Self(words.filter(|&(_, word)| word != 0).collect())
    }
}

#[derive(Clone)]
struct Conjunction {
    literals: Vec<Literal>,
    /// The samples at which it holds that are to be covered, and those that must not be.
    wanted: Sparse,
    unwanted: Sparse,
}

/// Finds cases among one list of atoms.
pub(crate) struct Cases<'a> {
    atoms: Atoms,
    len: usize,
    budget: &'a Budget,
}

impl<'a> Cases<'a> {
    pub(crate) fn new(varying: &Varying, vocabulary: &Vocabulary, len: usize, budget: &'a Budget) -> Self {
        let mut atoms = Atoms::new(varying, vocabulary, len);
        atoms.add_sums(varying);
        Self { atoms, len, budget }
    }

    /// The conjunction that holds at the most samples at which `is_wanted`, and at none at which `is_unwanted`; with the
    /// samples at which it holds.
    pub(crate) fn widest(
        &self,
        is_wanted: impl Fn(usize) -> bool,
        is_unwanted: impl Fn(usize) -> bool,
    ) -> Option<(String, Vec<usize>)> {
        let unwanted = Sparse::of(&SampleSet::new(self.len, is_unwanted));
        let root =
            Conjunction { literals: Vec::new(), wanted: Sparse::of(&SampleSet::new(self.len, is_wanted)), unwanted };
        let mut literals = self.grow(&root)?;
        // An early atom is often implied by the later ones.
        for index in (0..literals.len()).rev() {
            let others = [&literals[..index], &literals[index + 1..]].concat();
            if others.iter().fold(root.unwanted.clone(), |set, &literal| self.narrowed(&set, literal)).0.is_empty() {
                literals = others;
            }
        }
        let atom = |&(index, _): &Literal| &self.atoms.list[index];
        let holds_at =
            |&sample: &usize| literals.iter().all(|literal| atom(literal).holds.contains(sample) == literal.1);
        let texts: Vec<&str> =
            literals.iter().map(|own| if own.1 { &*atom(own).text } else { &*atom(own).opposite }).collect();
        let text = if texts.is_empty() { "true".to_owned() } else { texts.join(" and ") };
        Some((text, (0..self.len).filter(holds_at).collect()))
    }

    fn narrowed(&self, set: &Sparse, (atom, holds): Literal) -> Sparse {
        set.kept(&self.atoms.list[atom].holds, holds)
    }

    fn grow(&self, root: &Conjunction) -> Option<Vec<Literal>> {
        let purity = |wanted: u32, unwanted: u32| (f64::from(wanted) / f64::from(wanted + unwanted)).ln();
        let first_purity = purity(root.wanted.count(), root.unwanted.count());
        let mut best: (u32, Option<Vec<Literal>>) = (0, root.unwanted.0.is_empty().then(Vec::new));
        let mut beam = vec![root.clone()];
        for _ in 0..LONGEST_CASE {
            // A formula is optional. The caller's next step reports a limit.
            self.budget.check().ok()?;
            let mut steps = Vec::new();
            for (parent, conjunction) in beam.iter().enumerate() {
                let (all_wanted, all_unwanted) = (conjunction.wanted.count(), conjunction.unwanted.count());
                for (index, atom) in self.atoms.list.iter().enumerate() {
                    let inside = (conjunction.wanted.count_in(&atom.holds), conjunction.unwanted.count_in(&atom.holds));
                    for (holds, (wanted, unwanted)) in
                        [(true, inside), (false, (all_wanted - inside.0, all_unwanted - inside.1))]
                    {
                        if wanted <= best.0 || unwanted == all_unwanted {
                            continue;
                        } else if unwanted == 0 {
                            best = (wanted, Some([&conjunction.literals[..], &[(index, holds)]].concat()));
                        } else {
                            steps.push((
                                f64::from(wanted) * (purity(wanted, unwanted) - first_purity),
                                wanted,
                                parent,
                                (index, holds),
                            ));
                        }
                    }
                }
            }
            steps.retain(|step| step.1 > best.0);
            // The sort is stable, so of equal gains the shorter atom stays first.
            steps.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut seen = FxHashSet::default();
            let longer = steps.into_iter().map(|(.., parent, literal)| {
                let Conjunction { literals, wanted, unwanted } = &beam[parent];
                let literals = [&literals[..], &[literal]].concat();
                Conjunction {
                    literals,
                    wanted: self.narrowed(wanted, literal),
                    unwanted: self.narrowed(unwanted, literal),
                }
            });
            beam = longer.filter(|own| seen.insert((own.wanted.clone(), own.unwanted.count()))).take(BEAM).collect();
        }
        best.1
    }
}

/// A condition that holds at just the samples that `target` marks.
pub(crate) fn condition(varying: &Varying, target: &[bool], symmetry: &Symmetry, budget: &Budget) -> Option<String> {
    let Rearranged { varying: seen, sources } = symmetry.rearranged(varying, target);
    let target: Vec<bool> = sources.iter().map(|&source| target[source]).collect();
    let mut cases = Cases::new(&seen, &Vocabulary::new(&seen, target.len()), target.len(), budget);
    // Of more numbers, comparisons of sums say the same more plainly.
    cases.atoms.extend(equations(&seen, &target, seen.numbers.len() <= 2));

    let mut is_covered: FxHashMap<usize, bool> =
        sources.iter().zip(&target).filter(|(_, holds)| **holds).map(|(&source, _)| (source, false)).collect();
    let mut texts = Vec::new();
    while is_covered.values().any(|covered| !covered) {
        (texts.len() < MOST_CASES).then_some(())?;
        let (text, samples) =
            cases.widest(|sample| is_covered.get(&sources[sample]) == Some(&false), |sample| !target[sample])?;
        is_covered.extend(samples.into_iter().map(|sample| (sources[sample], true)));
        texts.push(text);
    }
    Some(symmetry.of_the_position(varying, &texts.join(" or ")))
}
