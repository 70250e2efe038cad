//! Goes through every move of a game, and finds which cells it touches and what it does to them.
//!
//! A large board has millions of moves, but few *patterns*: moves that are the same but for where they are made. So a
//! family's terms are split once into a *template*, which has the parts that depend on the parameters alone taken out.
//! For each move only those parts are worked out, and terms are built only when their values are new.
//!
//! Where the cells that are touched depend on more than arithmetic, as in a loop over a vertex's neighbours, the
//! parameters are put in one at a time until the loop unrolls. Where they depend on the position, as when a disc falls, each place
//! that they could be is a case.

use rustc_hash::FxHashMap;
use winward_core::Player;
use winward_lang::{List, Move, Value};

use super::numbering::{CellWrite, Numbering, cell_writes};
use crate::normal::{Family, NormalForm};
use crate::term::{Builder, Evaluator, Inputs, Op, Term};

/// A range that depends on the position is tried in full if it can hold at most this many numbers.
const WIDEST_VARYING_RANGE: u64 = 16;
/// On a larger board, a place that depends on the position is not understood.
const MOST_CELLS_FOR_CASES: usize = 400;
const LONGEST_KEPT_LIST: u64 = 1 << 12;
const STEPS_OF_A_MOVE: u64 = 1 << 16;

/// A move with its place taken out. Its cells are numbered from 0, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pattern {
    /// Whether each player may make it.
    pub(super) players: [bool; 2],
    /// How far each cell comes after the *anchor*, which is the first.
    pub(super) offsets: Vec<usize>,
    pub(super) legal: Term,
    /// Where it is an error, or gives the mover another turn.
    pub(super) irregular: Term,
    /// Each cell's value after it.
    pub(super) results: Vec<Term>,
}

/// One move: its pattern's number, its anchor, and a way to get its name. It returns whether to go on.
pub(super) type Visit<'v> = &'v mut dyn FnMut(usize, usize, &mut dyn FnMut() -> Option<Move>) -> bool;

/// A family's terms, with an [`Op::Cell`] for each place that is read and an [`Op::Parameter`] for each part that
/// depends on the parameters alone.
struct Template {
    /// The term that reads each cell.
    cells: Vec<Term>,
    /// The parts that were taken out.
    inputs: Vec<Term>,
    precondition: Term,
    legal: Term,
    irregular: Term,
    writes: Vec<CellWrite>,
}

/// What one move gives a template: the value of each input and the offset of each cell, where they exist.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Filling {
    inputs: Vec<Option<Value>>,
    offsets: Vec<Option<usize>>,
}

/// Where the moves of one template are listed.
struct Listing<'t> {
    family: &'t Family,
    template: Template,
    patterns: FxHashMap<Filling, usize>,
    /// The last move's filling and pattern, which are mostly the next one's too.
    last: Option<(Filling, usize)>,
    filling: Filling,
}

pub(super) struct Grounding<'a> {
    form: &'a NormalForm,
    builder: &'a Builder<'a>,
    numbering: &'a Numbering,
    evaluator: Evaluator<'a>,
    /// For each cell, the parts of `require` that read it.
    requirements: FxHashMap<usize, Vec<Term>>,
    players: [bool; 2],
    moves: u64,
    numbers: FxHashMap<Pattern, usize>,
    pub(super) patterns: Vec<Pattern>,
}

impl<'a> Grounding<'a> {
    pub(super) fn new(form: &'a NormalForm, builder: &'a Builder<'a>, numbering: &'a Numbering) -> Option<Self> {
        let mut requirements = FxHashMap::<usize, Vec<Term>>::default();
        for conjunct in builder.unrolled(&form.requirement.holds).conjuncts() {
            let on_cells = numbering.with_cells(builder, conjunct);
            (!on_cells.reads(Inputs::STATE) && !on_cells.is_unknown()).then_some(())?;
            on_cells.cells().into_iter().for_each(|cell| requirements.entry(cell).or_default().push(conjunct.clone()));
        }
        Some(Self {
            form,
            builder,
            numbering,
            evaluator: builder.evaluator(),
            requirements,
            players: [true; 2],
            moves: 0,
            numbers: FxHashMap::default(),
            patterns: Vec::new(),
        })
    }

    /// Visits every move that may be legal somewhere, always in the same order and with the same patterns. Returns
    /// nothing if some move is not understood, or if `visit` breaks off.
    pub(super) fn each_move(&mut self, visit: Visit<'_>) -> Option<()> {
        let builder = self.builder;
        for family in &self.form.families {
            let family = self.with_fixed_lists(family)?.map(|term| builder.unrolled(term));
            let movers: &[_] = match family.reads(Inputs::MOVER) {
                true => &[Some(Player::First), Some(Player::Second)],
                false => &[None],
            };
            for &mover in movers {
                self.players = [Player::First, Player::Second].map(|player| mover.is_none_or(|mover| mover == player));
                let number = mover.map_or(0, Player::number);
                let family = family.map(|term| builder.with_input(term, Inputs::MOVER, number));
                builder.unrolling_fully(|| self.ground(&family, visit))?;
            }
        }
        Some(())
    }

    /// The same moves, with a constant range in place of each short one that depends on the position.
    fn with_fixed_lists(&self, family: &Family) -> Option<Family> {
        let builder = self.builder;
        let mut family = family.clone();
        for (index, list) in family.parameters.iter_mut().enumerate().filter(|(_, list)| list.reads(Inputs::STATE)) {
            let (first, last) = list.as_range()?;
            let (least, most) = list.interval().least.zip(list.interval().most)?;
            (most.abs_diff(least) < WIDEST_VARYING_RANGE).then_some(())?;
            let is_inside = builder.between(&first, &Term::leaf(Op::Parameter(index, list.interval())), &last);
            family.legal = builder.all([is_inside.clone(), family.legal]);
            family.fault = builder.all([is_inside, family.fault]);
            *list = Term::constant(List::range(least, most));
        }
        Some(family)
    }

    /// Visits the moves of `family`, into which the parameters that the evaluator holds have been put.
    fn ground(&mut self, family: &Family, visit: Visit<'_>) -> Option<()> {
        if family.legal.is_false() && family.fault.is_false() {
            return Some(());
        } else if family.meaning().any(Term::is_unknown) {
            return None;
        } else if let Some(template) = self.template(family) {
            let mut listing =
                Listing { family, template, patterns: FxHashMap::default(), last: None, filling: Filling::default() };
            return self.list(&mut listing, visit);
        }
        let index = self.evaluator.parameters.len();
        for value in family.parameters.get(index)?.as_constant()?.as_list()?.iter() {
            self.evaluator.parameters.push(value.clone());
            self.ground(&family.with_parameter(self.builder, index, value), visit)?;
            self.evaluator.parameters.pop();
        }
        Some(())
    }

    /// `legal`, with the parts of `require` that `writes` can break in place of all of it. The others held before.
    fn legality(&self, family: &Family, writes: &[CellWrite]) -> Option<Term> {
        let builder = self.builder;
        let mut conjuncts = vec![family.legal_but_for_require(builder)];
        for write in writes.iter().filter(|_| !self.requirements.is_empty()) {
            for conjunct in self.requirements.get(&self.numbering.cell_of(&write.cell)?).into_iter().flatten() {
                conjuncts.push(builder.substitute(conjunct, Inputs::STATE, |leaf| match leaf {
                    Op::State(variable) => Some(family.after[variable.index].clone()),
                    _ => None,
                }));
            }
        }
        Some(builder.all(conjuncts))
    }

    /// Nothing unless the parameters alone say which cells are touched.
    fn template(&self, family: &Family) -> Option<Template> {
        let builder = self.builder;
        let mut writes = cell_writes(builder, &self.form.state, &family.after)?;
        let has_cases =
            self.evaluator.parameters.len() == family.parameters.len() && self.numbering.len <= MOST_CELLS_FOR_CASES;
        let by_cases =
            |term: &Term| if has_cases { self.numbering.with_fixed_reads(builder, term) } else { term.clone() };
        if has_cases {
            writes = writes
                .iter()
                .map(|write| self.numbering.fixed_writes(builder, write))
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect();
        }
        let legal = by_cases(&self.legality(family, &writes)?);
        let irregular =
            by_cases(&builder.any([family.fault.clone(), builder.all([legal.clone(), family.again.clone()])]));

        let mut cells = Vec::new();
        let mut inputs = Vec::new();
        let mut is_local = true;
        let mut split = |term: &Term| {
            builder.rewrite(term, &|part| part.reads(Inputs::STATE | Inputs::PARAMETERS), &mut |part| {
                let is_fixed = |term: &Term| !term.reads(Inputs::STATE) && term.is_closed();
                if is_fixed(part) {
                    return Some(Term::leaf(Op::Parameter(place_in(&mut inputs, part), part.interval())));
                }
                let (variable, indices) = part.as_state_read()?;
                is_local &= indices.len() == usize::from(variable.ty.depth) && indices.iter().all(is_fixed);
                Some(Term::leaf(Op::Cell(place_in(&mut cells, part), part.interval())))
            })
        };
        let split_write = |write: &CellWrite| CellWrite {
            guard: split(&write.guard),
            cell: split(&write.cell),
            value: split(&write.value),
        };
        let writes = writes.iter().map(split_write).collect();
        let [legal, irregular] = [legal, irregular].map(|term| split(&term));
        is_local.then(|| Template {
            cells,
            inputs,
            precondition: family.precondition(builder),
            legal,
            irregular,
            writes,
        })
    }

    /// Visits the moves for each value of the parameters that the evaluator does not hold yet.
    fn list(&mut self, listing: &mut Listing<'_>, visit: Visit<'_>) -> Option<()> {
        self.moves += 1;
        self.evaluator.steps = STEPS_OF_A_MOVE;
        self.builder.within_budget_at(self.moves).then_some(())?;
        let Some(list) = listing.family.parameters.get(self.evaluator.parameters.len()) else {
            return self.visit_one(listing, visit);
        };
        for value in self.evaluator.list(list)?.iter() {
            self.evaluator.parameters.push(value);
            self.list(listing, visit)?;
            self.evaluator.parameters.pop();
        }
        Some(())
    }

    fn visit_one(&mut self, listing: &mut Listing<'_>, visit: Visit<'_>) -> Option<()> {
        let Listing { family, template, patterns, last, filling } = listing;
        if self.evaluator.holds(&template.precondition) == Some(false) {
            return Some(());
        }
        let anchor = self.fill(template, filling);
        let pattern = match last {
            Some((same, pattern)) if same == filling => *pattern,
            _ => {
                let pattern = patterns.get(filling).copied().or_else(|| self.number_pattern(template, filling))?;
                patterns.entry(filling.clone()).or_insert(pattern);
                *last = Some((filling.clone(), pattern));
                pattern
            }
        };
        let rules = self.builder.instance().rules();
        visit(pattern, anchor, &mut || Some(family.chosen(rules, self.evaluator.values(&family.choices)?)))
            .then_some(())
    }

    /// Works out what the present parameters give `template`. Returns the anchor.
    fn fill(&mut self, template: &Template, filling: &mut Filling) -> usize {
        filling.inputs.clear();
        for input in &template.inputs {
            filling.inputs.push(self.evaluator.value(input).filter(|value| value.size() <= LONGEST_KEPT_LIST));
        }
        filling.offsets.clear();
        for (variable, indices) in template.cells.iter().filter_map(Term::as_state_read) {
            filling
                .offsets
                .push(self.numbering.cell(variable.index, indices.iter().map(|index| self.evaluator.number(index))));
        }
        let anchor = filling.offsets.iter().flatten().copied().min().unwrap_or(0);
        filling.offsets.iter_mut().flatten().for_each(|cell| *cell -= anchor);
        anchor
    }

    /// The number of the pattern that `filling` makes of `template`. A place off the board, or an input without a value,
    /// is unknown, which does no harm where the move does not need it.
    fn number_pattern(&mut self, template: &Template, filling: &Filling) -> Option<usize> {
        let builder = self.builder;
        let mut offsets: Vec<usize> = filling.offsets.iter().flatten().copied().collect();
        offsets.sort_unstable();
        offsets.dedup();
        let local = |place: usize| offsets.binary_search(&filling.offsets[place]?).ok();
        let filled = |term: &Term| {
            builder.substitute(term, Inputs::CELLS | Inputs::PARAMETERS, |leaf| {
                let known = match leaf {
                    Op::Cell(place, interval) => local(*place).map(|cell| Term::leaf(Op::Cell(cell, *interval))),
                    Op::Parameter(place, _) => filling.inputs[*place].clone().map(Term::constant),
                    _ => None,
                };
                Some(known.unwrap_or_else(Term::unknown))
            })
        };

        let legal = filled(&template.legal);
        let mut results = vec![Term::unknown(); offsets.len()];
        for (place, read) in template.cells.iter().enumerate() {
            local(place).into_iter().for_each(|cell| results[cell] = Term::leaf(Op::Cell(cell, read.interval())));
        }
        for write in template.writes.iter().filter(|_| !legal.is_false()) {
            let guard = filled(&write.guard);
            if !guard.is_false() {
                let Op::Cell(cell, _) = *filled(&write.cell).op() else { return None };
                results[cell] = builder.either(&guard, &filled(&write.value), &results[cell]);
            }
        }
        let pattern =
            Pattern { players: self.players, legal, irregular: filled(&template.irregular), results, offsets };
        let is_known =
            [&pattern.legal, &pattern.irregular].into_iter().chain(&pattern.results).all(|term| !term.is_unknown());
        is_known.then_some(())?;
        Some(*self.numbers.entry(pattern).or_insert_with_key(|pattern| {
            self.patterns.push(pattern.clone());
            self.patterns.len() - 1
        }))
    }
}

/// The place of `term` in `terms`, to which it is added if need be.
fn place_in(terms: &mut Vec<Term>, term: &Term) -> usize {
    terms.iter().position(|known| known == term).unwrap_or_else(|| {
        terms.push(term.clone());
        terms.len() - 1
    })
}
