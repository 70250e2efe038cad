//! Games in which each move reads and writes a few cells, and cells take a few values.
//!
//! A move's precondition and effect are found by evaluating it on all values of its cells. So it does not matter whether
//! the rules test `board[r][c] == 0`, `not used[i]` or a sum of cells, or leave the test to a domain or a `require`.
//!
//! The values are those of the starts, and all that moves can make of them. A [`CellGame`] agrees with the rules at
//! every valid position whose cells hold only those. It says nothing of the endings.

mod diagram;
mod ground;
mod local;
mod merge;
mod numbering;
mod set;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use winward_core::{Budget, Lease, Player};
use winward_lang::{Error, Instance, Move, Position};

pub(crate) use self::diagram::{Code, Diagram, Diagrams, Node};
use self::ground::{Grounding, Pattern};
pub use self::local::LocalRules;
pub(crate) use self::numbering::{Numbering, cell_writes, with_cells_within};
pub(crate) use self::set::CellSet;
use crate::boards::ClaimGame;
use crate::facts::{self, Facts};
use crate::normal::NormalForm;
use crate::term::{Builder, Op, Term};

/// A set of codes is a word. Moves may add only a few values to those of the starts, so that a counter is soon noticed.
const MOST_VALUES: usize = 64;
const MOST_NEW_VALUES: usize = 8;
/// The diagrams of a small board have no more nodes, however long reading may take.
const MOST_NODES: u64 = 1 << 20;

/// The result of a cell's diagram where the move is not legal.
pub(crate) const ILLEGAL: Code = Code::MAX;

/// What a move asks of its cells and does to them. They are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Behaviour {
    pub(crate) legal: Diagram,
    /// For each cell that the move can change, its new code, or [`ILLEGAL`].
    pub(crate) results: Vec<Option<Diagram>>,
}

/// Moves that are the same but for where they are made.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    /// Whether each player may make them.
    pub(crate) players: [bool; 2],
    /// How far each cell comes after the anchor, ascending. Each is read or changed somewhere.
    pub(crate) offsets: Vec<usize>,
    pub(crate) behaviour: Behaviour,
    /// For each cell, each code that it can have where the move is legal, with the code after it.
    pub(crate) changes: Vec<Vec<(Code, Code)>>,
    pub(crate) anchors: Arc<CellSet>,
    pattern: usize,
}

/// One move of a [`CellGame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellMove {
    pub(crate) shape: usize,
    pub(crate) anchor: usize,
}

/// All the moves of such a game. None is an error anywhere, and after each the turn passes.
#[derive(Debug)]
pub(crate) struct CellGame {
    pub(crate) numbering: Numbering,
    /// What cells can hold, ascending. A [`Code`] is a place in this list.
    pub(crate) values: Vec<i64>,
    /// For each code, the one that stands for it. They differ only in a game whose values are merged.
    pub(crate) representatives: Vec<Code>,
    pub(crate) diagrams: Diagrams,
    pub(crate) shapes: Vec<Shape>,
    merged: OnceLock<Arc<CellGame>>,
    /// The game as a claim game, in normal and in misère play.
    pub(crate) as_claims: [OnceLock<Option<Arc<ClaimGame>>>; 2],
    _anchors: Arc<Lease>,
}

/// The steps for a board of so many cells. Small ones get few, since a search may answer them at once. The square
/// is for moves whose guard looks at the whole board, as a rook's or a bishop's may.
fn allowance(cells: usize) -> u64 {
    let cells = cells.min(1 << 24) as u64;
    (1 << 16) + (2000 * cells + 32 * cells * cells).min(1 << 24)
}

fn cells_in(instance: &Instance) -> usize {
    instance.start().state.iter().map(|value| value.size() as usize).sum()
}

impl CellGame {
    /// The game from these starts, if it is of this family.
    pub(crate) fn new(instance: &Instance, starts: &[&Position], budget: &Budget) -> Result<Option<Arc<Self>>, Error> {
        Self::within(instance, starts, allowance(cells_in(instance)), budget)
    }

    /// The same with so many steps for reading it.
    fn within(
        instance: &Instance,
        starts: &[&Position],
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<Arc<Self>>, Error> {
        let has_a_list = instance.rules().states.iter().any(|state| state.ty.depth > 0);
        let Some(numbers) = has_a_list.then(|| numbers_in(starts)).flatten() else { return Ok(None) };
        Facts::of(instance).cell_game(numbers, steps, |numbers| {
            facts::read(instance, steps, budget, |form, builder| Self::read(form, builder, numbers, steps))
        })
    }

    fn read(form: &NormalForm, builder: &Builder<'_>, start_values: &[i64], steps: u64) -> Option<Self> {
        let numbering = Numbering::new(form);
        let mut grounding = Grounding::new(form, builder, &numbering)?;
        let mut anchors: Vec<CellSet> = Vec::new();
        let mut lease = builder.budget().lease(0).ok()?;
        grounding.each_move(&mut |pattern, anchor, _| {
            anchors.resize_with(anchors.len().max(pattern + 1), CellSet::default);
            let more = lease.bytes() + CellSet::BYTES_IN_A_WORD;
            !anchors[pattern].insert(anchor) || lease.resize(more).map_err(|limit| builder.stop(limit)).is_ok()
        })?;
        let patterns = grounding.patterns;

        let mut values = BTreeSet::from_iter(start_values.iter().copied());
        let (values, mut diagrams, behaviours) = loop {
            let listed = Vec::from_iter(values.iter().copied());
            let mut diagrams = Diagrams::default();
            let each = patterns.iter().map(|pattern| behaviour(pattern, builder, &mut diagrams, &listed, &mut values));
            let behaviours: Vec<Behaviour> = each.collect::<Option<_>>()?;
            if values.len() == listed.len() {
                break (listed, diagrams, behaviours);
            }
            (values.len() <= MOST_VALUES.min(start_values.len() + MOST_NEW_VALUES)).then_some(())?;
        };

        let representatives: Vec<Code> = (0..values.len() as Code).collect();
        let mut shapes = Vec::new();
        for (number, ((pattern, behaviour), anchors)) in patterns.into_iter().zip(behaviours).zip(anchors).enumerate() {
            let Pattern { players, offsets, .. } = pattern;
            let shape =
                Shape { players, offsets, behaviour, changes: Vec::new(), anchors: Arc::new(anchors), pattern: number };
            shapes.extend(shape.trimmed(&mut diagrams, &representatives));
            ((diagrams.size() as u64) < steps.min(MOST_NODES).max(allowance(numbering.len)) && builder.step())
                .then_some(())?;
        }
        let (merged, as_claims) = Default::default();
        Some(Self {
            numbering,
            values,
            representatives,
            diagrams,
            shapes,
            merged,
            as_claims,
            _anchors: Arc::new(lease),
        })
    }

    /// The code of a value that cells can hold.
    pub(crate) fn code(&self, value: i64) -> Option<Code> {
        self.values.binary_search(&value).ok().map(|place| self.representatives[place])
    }

    /// The code of each cell of a position that can be reached from the starts.
    pub(crate) fn codes(&self, position: &Position) -> Vec<Code> {
        let mut codes = Vec::with_capacity(self.numbering.len);
        for value in &position.state {
            value.each_leaf(&mut |number| codes.push(self.code(number).expect("the values are closed under moves")));
        }
        codes
    }

    /// The cells of a move, ascending.
    pub(crate) fn cells(&self, made: CellMove) -> impl Iterator<Item = usize> + Clone {
        self.shapes[made.shape].offsets.iter().map(move |offset| made.anchor + offset)
    }

    /// The cells that a move can change.
    pub(crate) fn written_cells(&self, made: CellMove) -> impl Iterator<Item = usize> {
        let results = &self.shapes[made.shape].behaviour.results;
        self.cells(made).zip(results).filter(|(_, result)| result.is_some()).map(|(cell, _)| cell)
    }

    /// Every move that `player` may make somewhere.
    pub(crate) fn moves_of(&self, player: Player) -> impl Iterator<Item = CellMove> {
        let shapes = self.shapes.iter().enumerate().filter(move |(_, shape)| shape.players[player as usize]);
        shapes.flat_map(|(index, shape)| shape.anchors.iter().map(move |anchor| CellMove { shape: index, anchor }))
    }

    /// Every move of either player that can change `cell`.
    pub(crate) fn moves_writing(&self, cell: usize) -> impl Iterator<Item = CellMove> {
        self.shapes.iter().enumerate().flat_map(move |(index, shape)| {
            let written = shape.offsets.iter().zip(&shape.behaviour.results).filter(|(_, result)| result.is_some());
            let anchors = written.filter_map(move |(offset, _)| cell.checked_sub(*offset));
            anchors
                .filter(|&anchor| shape.anchors.contains(anchor))
                .map(move |anchor| CellMove { shape: index, anchor })
        })
    }

    /// The cells that a move writes, with their new codes, if it is legal where cells have the codes that `code_of`
    /// gives. It asks only for those that matter, and passes on a failure to give one.
    pub(crate) fn play<E>(
        &self,
        made: CellMove,
        code_of: impl Fn(usize) -> Result<Code, E>,
    ) -> Result<Option<Vec<(usize, Code)>>, E> {
        let Shape { offsets, behaviour, .. } = &self.shapes[made.shape];
        let result = |diagram| self.diagrams.result(diagram, |cell| code_of(made.anchor + offsets[cell]));
        if result(behaviour.legal)? == 0 {
            return Ok(None);
        }
        let written = self.cells(made).zip(&behaviour.results).filter_map(|(cell, diagram)| Some((cell, (*diagram)?)));
        written.map(|(cell, diagram)| Ok((cell, result(diagram)?))).collect::<Result<_, _>>().map(Some)
    }

    /// Visits each move with a way to get its name, until `visit` returns false. It takes as long as reading the game.
    pub(crate) fn each_named(
        &self,
        instance: &Instance,
        budget: &Budget,
        mut visit: impl FnMut(CellMove, &mut dyn FnMut() -> Option<Move>) -> bool,
    ) -> Result<(), Error> {
        let named = facts::read(instance, u64::MAX, budget, |form, builder| {
            Grounding::new(form, builder, &self.numbering)?.each_move(&mut |pattern, anchor, name| {
                let shape = self.shapes.binary_search_by_key(&pattern, |shape| shape.pattern);
                shape.ok().is_none_or(|shape| visit(CellMove { shape, anchor }, name))
            })
        });
        named.map(drop)
    }

    /// For each code, the set of those that a cell with that code can come to have, itself included.
    pub(crate) fn reachable_codes(&self) -> Vec<u64> {
        let mut reachable: Vec<u64> = (0..self.values.len()).map(|code| 1 << code).collect();
        for &(old, new) in self.shapes.iter().flat_map(|shape| &shape.changes).flatten() {
            reachable[usize::from(old)] |= 1 << new;
        }
        for via in 0..reachable.len() {
            let onward = reachable[via];
            reachable.iter_mut().filter(|codes| **codes >> via & 1 == 1).for_each(|codes| *codes |= onward);
        }
        reachable
    }

    /// Whether all play ends because every move lowers the sum of some weights of the cells' values: how many values a
    /// cell can still take, or whether it has, or lacks, one value.
    pub(crate) fn play_ends(&self) -> bool {
        let to_come = self.reachable_codes().iter().map(|codes| codes.count_ones() as i32).collect();
        let counting =
            |code: usize, weight| (0..self.values.len()).map(|own| if own == code { weight } else { 0 }).collect();
        let counts = (0..self.values.len()).flat_map(|code| [counting(code, 1), counting(code, -1)]);
        [to_come]
            .into_iter()
            .chain(counts)
            .any(|weights: Vec<i32>| self.shapes.iter().all(|shape| self.lowers(shape, &weights)))
    }

    /// Whether each move of `shape` lowers the sum of `weights`. Where the most that each cell can add comes to 0, the
    /// move must not be legal with every cell adding its most.
    fn lowers(&self, shape: &Shape, weights: &[i32]) -> bool {
        let growth = |&(old, new): &(Code, Code)| weights[usize::from(new)] - weights[usize::from(old)];
        let greatest: Vec<i32> =
            shape.changes.iter().map(|pairs| pairs.iter().map(growth).max().unwrap_or(0)).collect();
        let adds_its_most = |cell: usize, code: Code| {
            let pairs = &shape.changes[cell];
            pairs.is_empty() || pairs.iter().any(|pair| pair.0 == code && growth(pair) == greatest[cell])
        };
        match greatest.iter().sum() {
            ..0 => true,
            0 => self.diagrams.results(shape.behaviour.legal, adds_its_most).iter().all(|&is_legal| is_legal == 0),
            1.. => false,
        }
    }
}

/// The different numbers in `starts`, ascending, unless they are too many or none.
fn numbers_in(starts: &[&Position]) -> Option<Vec<i64>> {
    let mut numbers = Vec::new();
    for value in starts.iter().flat_map(|start| &start.state) {
        value.each_leaf(&mut |number| {
            if numbers.len() <= MOST_VALUES && !numbers.contains(&number) {
                numbers.push(number);
            }
        });
    }
    numbers.sort_unstable();
    (1..=MOST_VALUES).contains(&numbers.len()).then_some(numbers)
}

/// Evaluates `pattern` on `values`, unless it is irregular somewhere. Each value that it writes is added to `written`.
fn behaviour(
    pattern: &Pattern,
    builder: &Builder<'_>,
    diagrams: &mut Diagrams,
    values: &[i64],
    written: &mut BTreeSet<i64>,
) -> Option<Behaviour> {
    /// Stands for "not legal" in a term. A move that may write this very number is not understood.
    const NO_RESULT: i64 = -(1 << 61);
    let is_never = |condition: &Term, diagrams: &mut Diagrams| {
        let diagram = diagrams.of_term(builder, condition, values, &mut |truth| truth as Code)?;
        (*diagrams.node(diagram) == Node::Leaf(0)).then_some(())
    };
    is_never(&pattern.irregular, diagrams)?;
    let legal = diagrams.of_term(builder, &pattern.legal, values, &mut |truth| truth as Code)?;

    let mut results = Vec::new();
    for (cell, result) in pattern.results.iter().enumerate() {
        if matches!(result.op(), Op::Cell(own, _) if *own == cell) {
            results.push(None);
            continue;
        }
        let writes_it = builder.all([pattern.legal.clone(), builder.equal(result, &Term::number(NO_RESULT))]);
        is_never(&writes_it, diagrams)?;
        let mut code = |value: i64| {
            written.extend((value != NO_RESULT).then_some(value));
            values.binary_search(&value).ok().filter(|_| value != NO_RESULT).map_or(ILLEGAL, |place| place as Code)
        };
        let where_legal = builder.either(&pattern.legal, result, &Term::number(NO_RESULT));
        results.push(Some(diagrams.of_term(builder, &where_legal, values, &mut code)?));
    }
    Some(Behaviour { legal, results })
}

impl Behaviour {
    /// The behaviour on new cells 0, 1, 2, … that stand for the old `cells`, with each code replaced as `recode` says,
    /// in what is read and in what is written.
    pub(crate) fn renamed(&self, diagrams: &mut Diagrams, cells: &[usize], recode: &[Code]) -> Self {
        let result = |code: Code| if code == ILLEGAL { code } else { recode[usize::from(code)] };
        Self {
            legal: diagrams.renamed(self.legal, cells, recode, &|truth| truth),
            results: cells
                .iter()
                .map(|&cell| Some(diagrams.renamed(self.results[cell]?, cells, recode, &result)))
                .collect(),
        }
    }
}

impl Shape {
    /// The same moves with `representatives` for their codes, and without the cells that do not matter to them. Nothing
    /// if they are never legal.
    fn trimmed(&self, diagrams: &mut Diagrams, representatives: &[Code]) -> Option<Self> {
        let all_cells: Vec<usize> = (0..self.offsets.len()).collect();
        let mut behaviour = self.behaviour.renamed(diagrams, &all_cells, representatives);
        (*diagrams.node(behaviour.legal) != Node::Leaf(0)).then_some(())?;

        let codes = BTreeSet::from_iter(representatives.iter().copied());
        let mut changes = Vec::new();
        for (cell, result) in behaviour.results.iter_mut().enumerate() {
            let mut pairs = Vec::new();
            for (diagram, &old) in result.iter().flat_map(|&diagram| codes.iter().map(move |old| (diagram, old))) {
                let results = diagrams.results(diagram, |tested, code| tested != cell || code == old);
                pairs.extend(results.into_iter().filter(|&new| new != ILLEGAL).map(|new| (old, new)));
            }
            result.take_if(|_| pairs.iter().all(|(old, new)| old == new));
            changes.push(pairs);
        }

        let read =
            behaviour.results.iter().flatten().chain([&behaviour.legal]).flat_map(|&diagram| diagrams.cells(diagram));
        let written = all_cells.iter().copied().filter(|&cell| behaviour.results[cell].is_some());
        let kept = Vec::from_iter(BTreeSet::from_iter(read.chain(written)));
        Some(Self {
            offsets: kept.iter().map(|&cell| self.offsets[cell]).collect(),
            behaviour: behaviour.renamed(diagrams, &kept, representatives),
            changes: kept.iter().map(|&cell| std::mem::take(&mut changes[cell])).collect(),
            ..self.clone()
        })
    }
}
