//! Reads an ending's condition as goals that are monotone in a player's own cells.
//!
//! A condition is split at each `or`. A part that calls `line`, `joins` or `reachable` is read through its arguments,
//! which may be any view of the board. Any other part is evaluated on its cells, and must turn out to say just that some
//! set of them holds one player's marks.

use std::collections::BTreeSet;

use winward_core::Player;
use winward_lang::tree::{Builtin, Cells, Way};

use crate::cells::{CellGame, Code, Diagram, Diagrams, Node};
use crate::term::{Builder, Interval, Op, Term};

/// The most parts of one condition, the most sets in one of them, and the most cells in all the lines of a board.
const MOST_PARTS: usize = 1 << 14;
const MOST_SETS_IN_A_PART: usize = 1 << 12;
const MOST_CELLS_IN_LINES: usize = 1 << 20;

pub(super) const PLAYERS: [Player; 2] = [Player::First, Player::Second];

/// Sets of cells, each ascending.
pub(super) type Sets = BTreeSet<Vec<usize>>;

/// A place that a goal looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spot {
    /// It counts if the player holds this cell.
    Cell(u32),
    Always,
    Never,
}

/// A rectangle of spots, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct View {
    pub(super) cols: usize,
    pub(super) spots: Vec<Spot>,
}

impl View {
    pub(super) fn rows(&self) -> usize {
        self.spots.len() / self.cols
    }

    /// Trading rows for columns keeps which cells touch, be they squares or hexagons.
    pub(super) fn transposed(&self) -> Self {
        let spots = (0..self.cols).flat_map(|col| self.spots.iter().copied().skip(col).step_by(self.cols));
        Self { cols: self.rows(), spots: spots.collect() }
    }
}

/// A graph whose edges are spots, with two vertices that may be joined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Graph {
    pub(super) edges: Vec<(Spot, [i64; 2])>,
    pub(super) ends: [i64; 2],
}

/// What one player wins by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    /// Holding all cells of one of these sets. With no set, the player has no goal.
    Sets(Sets),
    /// Joining the top of a view to its bottom.
    Crosses(Cells, View),
    /// Joining the two ends by edges that count.
    Joins(Graph),
    /// Parting the two ends. An edge is gone once the player holds its cell.
    Cuts(Graph),
}

impl Default for Goal {
    fn default() -> Self {
        Self::Sets(Sets::new())
    }
}

impl Goal {
    pub(super) fn is_none(&self) -> bool {
        matches!(self, Self::Sets(sets) if sets.is_empty())
    }

    /// The goal of meeting either, if that has a form.
    pub(super) fn or(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Sets(mut ours), Self::Sets(theirs)) => {
                ours.extend(theirs);
                Some(Self::Sets(ours))
            }
            (none, goal) | (goal, none) if none.is_none() || none == goal => Some(goal),
            _ => None,
        }
    }

    /// Whether meeting this goal plainly meets `other`.
    pub(super) fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sets(ours), Self::Sets(theirs)) => ours.is_subset(theirs),
            _ => self.is_none() || self == other,
        }
    }
}

/// Reads conditions in which each cell is an [`Op::Cell`].
pub(super) struct GoalReader<'a> {
    builder: &'a Builder<'a>,
    game: &'a CellGame,
    /// What each player's cells hold.
    marks: [Code; 2],
    /// What some free cell holds.
    free: Code,
    diagrams: Diagrams,
}

impl<'a> GoalReader<'a> {
    pub(super) fn new(builder: &'a Builder<'a>, game: &'a CellGame, marks: [Code; 2], free: Code) -> Self {
        Self { builder, game, marks, free, diagrams: Diagrams::default() }
    }

    /// The goal of each player, if `condition` holds just where one of the two is met.
    pub(super) fn goals(&mut self, condition: &Term) -> Option<[Goal; 2]> {
        let mut goals = [Goal::default(), Goal::default()];
        let parts = Some(self.builder.disjuncts(condition)).filter(|parts| parts.len() <= MOST_PARTS)?;
        for part in parts {
            for (goal, more) in goals.iter_mut().zip(self.part(&part)?) {
                *goal = std::mem::take(goal).or(more)?;
            }
        }
        Some(goals)
    }

    fn part(&mut self, condition: &Term) -> Option<[Goal; 2]> {
        for player in PLAYERS {
            if let Some(goal) = self.called_goal(condition, player) {
                let mut goals = [Goal::default(), Goal::default()];
                goals[player as usize] = goal;
                return Some(goals);
            }
        }
        let diagram = self.diagram(condition)?;
        let [first, second] = PLAYERS.map(|player| self.winning_sets(diagram, player));
        let sets = [first?, second?];
        (self.diagram(&self.holding_one_of(&sets))? == diagram).then(|| sets.map(Goal::Sets))
    }

    fn diagram(&mut self, condition: &Term) -> Option<Diagram> {
        self.diagrams.of_term(self.builder, condition, &self.game.values, &mut |truth| (truth != 0).into())
    }

    /// The cell that `condition` is about and the codes at which it holds, if it is about one cell.
    pub(super) fn test_of_a_cell(&mut self, condition: &Term) -> Option<(usize, Vec<bool>)> {
        let [cell] = condition.cells()[..] else { return None };
        let diagram = self.diagram(condition)?;
        let holds_at = |code: Code| self.diagrams.results(diagram, |_, own| own == code) == [1];
        Some((cell, (0..self.game.values.len() as Code).map(holds_at).collect()))
    }

    /// The sets of cells that make `diagram` true when `player` holds them and the others are free.
    fn winning_sets(&self, diagram: Diagram, player: Player) -> Option<Sets> {
        let mut sets = Sets::new();
        let mut open = vec![(diagram, Vec::new())];
        while let Some((diagram, held)) = open.pop() {
            (sets.len() < MOST_SETS_IN_A_PART && self.builder.step()).then_some(())?;
            match self.diagrams.node(diagram) {
                Node::Leaf(truth) => sets.extend((*truth == 1).then_some(held)),
                Node::Test { cell, branches } => {
                    let [without, with] =
                        [self.free, self.marks[player as usize]].map(|code| branches[usize::from(code)]);
                    open.extend((with != without).then(|| (with, [&held[..], &[*cell]].concat())));
                    open.push((without, held));
                }
            }
        }
        Some(sets)
    }

    fn holding_one_of(&self, sets: &[Sets; 2]) -> Term {
        let builder = self.builder;
        let each_set = sets.iter().zip(self.marks).flat_map(|(sets, mark)| {
            let mark = Term::number(self.game.values[usize::from(mark)]);
            let holds = move |cell: &usize| builder.equal(&Term::leaf(Op::Cell(*cell, Interval::UNBOUNDED)), &mark);
            sets.iter().map(move |set| builder.all(set.iter().map(&holds)))
        });
        builder.any(each_set)
    }

    /// The goal of `player` that a call of a built-in function tests, if it is one.
    fn called_goal(&mut self, condition: &Term, player: Player) -> Option<Goal> {
        match (condition.op(), condition.arguments()) {
            (Op::Builtin(Builtin::Line), [board, value, len]) => {
                lines(&self.view(board, value, player)?, usize::try_from(len.as_number()?).ok()?).map(Goal::Sets)
            }
            (Op::Builtin(Builtin::Joins(way, cells)), [board, value]) => {
                let view = self.view(board, value, player)?;
                Some(Goal::Crosses(*cells, if *way == Way::Down { view } else { view.transposed() }))
            }
            (Op::Contains(0), _) => self.graph(condition, player, true).map(Goal::Joins),
            (Op::Not, [denied]) if *denied.op() == Op::Contains(0) => self.graph(denied, player, false).map(Goal::Cuts),
            _ => None,
        }
    }

    /// The spot for a condition that is constant, or holds just where `player` does, or does not, hold one cell.
    fn spot(&mut self, condition: &Term, player: Player, when_held: bool) -> Option<Spot> {
        if let Some(truth) = condition.as_number() {
            return Some(if truth != 0 { Spot::Always } else { Spot::Never });
        }
        let (cell, truths) = self.test_of_a_cell(condition)?;
        let expected = (0..truths.len() as Code).map(|code| (code == self.marks[player as usize]) == when_held);
        truths.iter().copied().eq(expected).then_some(Spot::Cell(cell as u32))
    }

    /// Which cells of the grid `board` equal `value`, if that is where `player` holds them.
    fn view(&mut self, board: &Term, value: &Term, player: Player) -> Option<View> {
        let builder = self.builder;
        let is_mark = value.as_number() == Some(self.game.values[usize::from(self.marks[player as usize])]);
        if let Op::State(variable) = board.op() {
            let (first, shape) = &self.game.numbering.variables[variable.index];
            let (rows, cols) =
                shape.rectangle().filter(|(rows, cols)| is_mark && rows * cols > 0 && variable.ty.depth == 2)?;
            return Some(View {
                cols,
                spots: (*first..first + rows * cols).map(|cell| Spot::Cell(cell as u32)).collect(),
            });
        }
        let rows: Vec<Vec<Term>> =
            builder.values(board)?.iter().map(|row| builder.values(row)).collect::<Option<_>>()?;
        let cols = rows.first().map(Vec::len).filter(|&cols| cols > 0 && rows.iter().all(|row| row.len() == cols))?;
        let spot = |entry: &Term| match entry.op() {
            Op::Cell(cell, _) => is_mark.then_some(Spot::Cell(*cell as u32)),
            _ => self.spot(&builder.equal(&self.game.numbering.with_cells(builder, entry), value), player, true),
        };
        Some(View { cols, spots: rows.iter().flatten().map(spot).collect::<Option<_>>()? })
    }

    /// The graph in `end in reachable(edges, start)`, if each edge is there just `when_held` by `player`.
    fn graph(&mut self, contains: &Term, player: Player, when_held: bool) -> Option<Graph> {
        let builder = self.builder;
        let [end, reached] = contains.arguments() else { return None };
        let (Op::Builtin(Builtin::Reachable), [edges, start]) = (reached.op(), reached.arguments()) else {
            return None;
        };
        let mut graph = Graph { edges: Vec::new(), ends: [start.as_number()?, end.as_number()?] };
        for entry in builder.entries(edges)? {
            let ends = entry.value.as_constant()?.leaves().try_into().ok()?;
            graph
                .edges
                .push((self.spot(&self.game.numbering.with_cells(builder, &entry.guard), player, when_held)?, ends));
        }
        Some(graph)
    }
}

/// The cells of each run of `len` spots in a row, a column or a diagonal that can come to count.
fn lines(view: &View, len: usize) -> Option<Sets> {
    (len > 0 && view.spots.len().saturating_mul(len) < MOST_CELLS_IN_LINES).then_some(())?;
    let line = |first: usize, (down, right): (usize, isize)| {
        let mut cells = BTreeSet::new();
        for step in 0..len {
            let row = first / view.cols + down * step;
            let col = (first % view.cols).checked_add_signed(right * step as isize).filter(|&col| col < view.cols)?;
            match view.spots.get(row * view.cols + col)? {
                Spot::Cell(cell) => cells.extend([*cell as usize]),
                Spot::Always => {}
                Spot::Never => return None,
            }
        }
        Some(Vec::from_iter(cells))
    };
    let directions = [(0, 1), (1, 0), (1, 1), (1, -1)];
    Some(
        (0..view.spots.len())
            .flat_map(|first| directions.into_iter().filter_map(move |step| line(first, step)))
            .collect(),
    )
}
