//! The rules and the labels as formulas, through each size of window up to one that holds every move.

use winward_automata::logic::{Compiler, Formula, Logic, Precision, Term, Var};
use winward_automata::{Numeration, Space, Stop};
use winward_core::{Budget, Outcome, Player};
use winward_lang::{Domain, Instance};
use winward_structure::symbolic::open::{Open, Slot, Window};
use winward_structure::symbolic::{Branch, Coordinates, Expansion, Lowering, Place, Sym};

use crate::theorem::{ParsedLabels, STEPS};

/// The general position with one player to move, through one window.
pub(super) struct View {
    /// Where it is a valid position, and the slots are different places of its list.
    pub(super) valid: Formula,
    /// Where it has been lost, drawn and won, but for being stuck; and where it has not.
    pub(super) ended: [Formula; 3],
    pub(super) live: Formula,
    pub(super) if_stuck: Outcome,
    /// Its Grundy value; or else 0 where it is lost, and 1 where it is won.
    pub(super) label: Term,
    pub(super) moves: Vec<Move>,
    /// Where the rules or the labels may be an error.
    pub(super) faults: Vec<Formula>,
}

/// The moves of one branch that stay in the window.
pub(super) struct Move {
    pub(super) vars: Vec<Var>,
    pub(super) legal: Formula,
    pub(super) again: bool,
    /// That of what it leaves.
    pub(super) label: Term,
    /// For each way to rank positions, where it lowers that: by the sum of all numbers, or in dictionary order from the
    /// first entry or from the last, with the single numbers' sum after those. Each is well founded, since the length stays.
    pub(super) lowers: [Formula; 3],
}

pub(super) struct Windows<'a> {
    pub(super) instance: &'a Instance,
    pub(super) compiler: Compiler,
    pub(super) open: Open,
    pub(super) precision: Precision,
    /// For each player whose turn can be told apart, by the size of the window.
    pub(super) views: Vec<Vec<View>>,
    /// Where a legal choice from a product fills a window that is one larger, and where any such choice is an error.
    overflows: Vec<Formula>,
    pub(super) faults_of_products: Vec<Formula>,
}

/// Lowers the general position of one game.
struct Viewer<'a, 'b> {
    instance: &'a Instance,
    list: usize,
    labels: &'a ParsedLabels,
    /// With anything for the list.
    general: Vec<Sym>,
    proper: Formula,
    logic: &'b mut Logic,
    budget: &'a Budget,
}

impl<'a> Windows<'a> {
    /// Windows of up to `size` slots on the state variable `list`.
    pub(super) fn new(
        instance: &'a Instance,
        list: usize,
        labels: &ParsedLabels,
        size: usize,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        if instance.domains().contains(&Domain::Int) {
            return Err(Stop::Inexpressible("a number that may be negative has no ranking here".into()));
        }
        let mut start = instance.start().clone();
        start.state[list] = Vec::<winward_lang::Value>::new().into();
        let coordinates = Coordinates::new(&instance.with_start(start));
        let mut logic = Logic::default();
        let (context, general, proper) = coordinates.general(&mut logic);
        let new_open = |logic: &mut Logic, chooses_freely: bool| {
            let mut open = Open::new(&instance.domains()[list])?;
            open.window.insert(Window::new(&context, logic)).chooses_freely = chooses_freely;
            Ok::<_, Stop>(open)
        };
        let mut open = new_open(&mut logic, false)?;
        let mut viewer = Viewer { instance, list, labels, general, proper, logic: &mut logic, budget };
        let of_mover = |mover| (0..=size).map(|size| viewer.view(&mut open, size, mover)).collect();
        let views = coordinates.movers().into_iter().map(of_mover).collect::<Result<_, _>>()?;

        let (mut overflows, mut faults_of_products) = (Vec::new(), Vec::new());
        for mover in coordinates.movers().into_iter().filter(|_| !window_of(&open).products.is_empty()) {
            let mut free = new_open(viewer.logic, true)?;
            let View { valid, live, moves, faults, .. } = viewer.view(&mut free, size + 1, mover)?;
            for (vars, fills) in &window_of(&free).products {
                let choosing = moves.iter().filter(|own| own.vars.contains(&vars[0]));
                overflows.extend(choosing.map(|own| viewer.logic.all([valid, live, own.legal, *fills])));
            }
            faults_of_products.extend(faults);
        }
        let needed = logic.numerations().into_iter().find(|&(_, is_needed)| is_needed);
        let space = Space::new(needed.map_or(Numeration::Base(2), |(numeration, _)| numeration), budget, STEPS);
        Ok(Self {
            instance,
            compiler: Compiler::new(logic, space, precision)?,
            open,
            precision,
            views,
            overflows,
            faults_of_products,
        })
    }

    pub(super) fn window(&self) -> &Window {
        window_of(&self.open)
    }

    /// The slots of the largest window.
    pub(super) fn size(&self) -> usize {
        self.views[0].len() - 1
    }

    /// Whether each legal move of each position stays in some window of the largest size, or in the whole of a shorter list.
    pub(super) fn hold_every_move(&mut self) -> Result<bool, Stop> {
        for overflow in self.overflows.clone() {
            if self.compiler.example(overflow)?.is_some() {
                return Ok(false);
            }
        }
        Ok(self.window().most_accesses <= self.size())
    }
}

fn window_of(open: &Open) -> &Window {
    open.window.as_ref().expect("the list has windows")
}

impl Viewer<'_, '_> {
    fn view(&mut self, open: &mut Open, size: usize, mover: Player) -> Result<View, Stop> {
        let mut place = Place { state: self.general.clone(), mover };
        place.state[self.list] = open.through_window(size, self.logic);
        let is_a_window = self.is_a_window(open, size);
        let mut lowering = Lowering::new(self.instance, self.logic, place.clone(), self.budget).opened(open);
        let valid = lowering.valid()?;
        let fault_in_validity = lowering.fault();
        let (expansion, if_stuck, fault_in_play) = self.play(open, &place, size)?;
        let (label, fault_in_label) = self.label(open, &place)?;

        let valid = self.logic.all([is_a_window, valid]);
        let mut faults = vec![[is_a_window, fault_in_validity], [valid, fault_in_play], [valid, fault_in_label]];
        let mut moves = Vec::new();
        for branch @ Branch { vars, legal, after, again, .. } in &expansion.branches {
            let (label, fault) = self.label(open, &after[0])?;
            faults.push([self.logic.all([valid, expansion.live, *legal]), fault]);
            let lowers = self.lowers(&window_of(open).slots, &place, branch);
            moves.push(Move { vars: vars.clone(), legal: *legal, again: *again, label, lowers });
        }
        // A fault in the generic slot is one of some entry outside the window.
        let Window { generic, length, .. } = *window_of(open);
        let is_an_entry = [open.is_an_entry(generic.entry, self.logic), self.logic.less(generic.index, length)];
        let faults = faults.into_iter().map(|fault| self.logic.all(fault.into_iter().chain(is_an_entry))).collect();
        Ok(View { valid, ended: expansion.ended, live: expansion.live, if_stuck, label, moves, faults })
    }

    /// The endings, and the moves by every route through the window; with what a stuck mover gets, and where play is an error.
    fn play(&mut self, open: &mut Open, place: &Place, size: usize) -> Result<(Expansion, Outcome, Formula), Stop> {
        let (mut branches, mut faults) = (Vec::new(), Vec::new());
        // Its digits are the routes.
        let mut counter = 0;
        loop {
            let routes = (0..size as u32).map(|ordinal| counter / size.pow(ordinal) % size).collect();
            open.window.as_mut().expect("the list has windows").routes = routes;
            let mut lowering = Lowering::new(self.instance, self.logic, place.clone(), self.budget).opened(open);
            let (mut expansion, if_stuck) = lowering.expand_unless_stuck()?;
            faults.push(lowering.fault());
            branches.append(&mut expansion.branches);
            counter += 1;
            if counter >= size.pow(window_of(open).most_accesses.min(size) as u32) {
                return Ok((Expansion { branches, ..expansion }, if_stuck, self.logic.any(faults)));
            }
        }
    }

    fn is_a_window(&mut self, open: &Open, size: usize) -> Formula {
        let Window { slots, length, .. } = window_of(open);
        let mut conditions = vec![self.proper, self.logic.less(0, *length)];
        for (count, slot) in slots[..size].iter().enumerate() {
            conditions.extend([self.logic.less(slot.index, *length), open.is_an_entry(slot.entry, self.logic)]);
            conditions.extend(slots[..count].iter().map(|other| !self.logic.equal(slot.index, other.index)));
        }
        self.logic.all(conditions)
    }

    /// See [`View::label`]. Also returns where there is none.
    fn label(&mut self, open: &mut Open, place: &Place) -> Result<(Term, Formula), Stop> {
        let (ParsedLabels::Outcomes([formula, _]) | ParsedLabels::Grundy(formula)) = self.labels;
        let mut lowering = Lowering::new(self.instance, self.logic, place.clone(), self.budget).opened(open);
        let value = lowering.evaluate(&formula.expr)?;
        let fault = lowering.fault();
        let label = number_of(&if let Sym::Bool(is_lost) = value { Sym::Bool(!is_lost) } else { value }, self.logic);
        let is_negative = self.logic.less(&label, 0);
        Ok((label, self.logic.any([fault, is_negative])))
    }

    /// See [`Move::lowers`].
    fn lowers(&mut self, slots: &[Slot], before: &Place, branch: &Branch) -> [Formula; 3] {
        let logic = &mut *self.logic;
        let mut drop_of = |old: &Sym, new: &Sym| number_of(old, logic) - number_of(new, logic);
        let (mut in_slots, mut in_others) = (Vec::new(), Term::from(0));
        for pair in before.state.iter().zip(&branch.after[0].state) {
            match pair {
                (Sym::Array(old), Sym::Array(new)) => {
                    in_slots.extend(old.in_window().iter().zip(&new.in_window()).map(|(old, new)| drop_of(old, new)))
                }
                (old, new) => in_others = in_others + drop_of(old, new),
            }
        }
        let total = in_slots.iter().fold(in_others.clone(), |total, drop| total + drop);
        let stays: Vec<Formula> = in_slots.iter().map(|drop| logic.equal(drop, 0)).collect();
        let in_dictionary_order = |logic: &mut Logic, from_first: bool| {
            let by_others = [logic.all(stays.iter().copied()), logic.less(0, &in_others)];
            let mut cases = vec![logic.all(by_others)];
            for (drop, slot) in in_slots.iter().zip(slots) {
                let mut conditions = vec![logic.less(0, drop)];
                for (&stays, other) in stays.iter().zip(slots) {
                    let counts_first = if from_first {
                        logic.less(other.index, slot.index)
                    } else {
                        logic.less(slot.index, other.index)
                    };
                    conditions.push(logic.any([!counts_first, stays]));
                }
                cases.push(logic.all(conditions));
            }
            logic.any(cases)
        };
        [logic.less(0, &total), in_dictionary_order(logic, true), in_dictionary_order(logic, false)]
    }
}

/// A single number, or 1 or 0 for a boolean.
fn number_of(value: &Sym, logic: &mut Logic) -> Term {
    match value {
        Sym::Num(number) => number.clone(),
        Sym::Bool(holds) => logic.indicator(*holds),
        _ => unreachable!("the state has one list, and a label is none"),
    }
}
