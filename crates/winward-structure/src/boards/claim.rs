//! Games in which a move claims any one free cell, and each player's goal is monotone in that player's own cells.

use std::collections::BTreeSet;

use winward_core::{Budget, Player};
use winward_lang::tree::{Builtin, Cells, Comparison, Expr, ExprKind, StatementKind, Way, Winner};
use winward_lang::{Instance, Position, graphs};

use super::Turn;
use super::placement::each_placement;
use crate::known::{Known, rectangle};

const MOST_SETS: usize = 1 << 20;

/// Sets of cells, of which any one wins.
type Sets = BTreeSet<Vec<usize>>;

/// What one player wins by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Holding all cells of one of these sets.
    Sets(Sets),
    /// Joining two sides.
    Joins(Way, Cells),
}

/// The classical theorem by which every full board meets a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theorem {
    /// On a full board of hexagons, just one player joins his sides.
    Hex,
    /// On Bridg-It's board, the links that one player lacks are a cut, and so a path for the other.
    Duality,
}

/// A claim game at a position where no goal is met, in normal play. Cells are numbered row by row.
#[derive(Clone, Debug)]
pub struct Claims {
    /// The board's rows; 1 for a list.
    pub rows: usize,
    /// Its columns.
    pub cols: usize,
    /// Who holds each cell.
    pub owners: Vec<Option<Player>>,
    /// Whether each cell can still be claimed.
    pub open: Vec<bool>,
    /// The goal of each player.
    pub goals: [Goal; 2],
    /// Whom a full board with no goal met goes to.
    pub when_full: Winner,
    /// The player to move.
    pub mover: Player,
}

impl Claims {
    /// The game at its start, if it is of this family.
    pub fn new(instance: &Instance, budget: &Budget) -> Option<Self> {
        let (rules, Position { state, mover }) = (instance.rules(), instance.start());
        let ([board], false) = (&state[..], instance.is_misere() || !rules.requirements.is_empty()) else {
            return None;
        };
        let writes_mover = |kind: &StatementKind| !matches!(kind, StatementKind::Assign { value, .. } if !matches!(value.kind, ExprKind::Mover));
        let (rows, cols) = rectangle(board)
            .filter(|_| rules.moves.iter().flat_map(|rule| rule.statements()).all(|step| writes_mover(&step.kind)))?;
        let (cells, mut claimable) = (board.leaves(), vec![false; rows * cols]);
        let free = each_placement(instance, budget, &mut |_, _, claim| {
            (claim.players == [true; 2] && claim.needs.len() == 1 && claim.needs == claim.fills)
                .then(|| claimable[claim.needs[0]] = true)
        })?;
        let is_last = |ending: &&winward_lang::tree::Ending| matches!(ending.condition.kind, ExprKind::Stuck);
        let mut goals = [Goal::Sets(Sets::new()), Goal::Sets(Sets::new())];
        for ending in rules.endings.iter().take_while(|ending| !is_last(ending)) {
            for player in [Player::First, Player::Second] {
                if ending.winner == Winner::Fixed(player.other()) {
                    continue;
                }
                let reader = GoalReader { player, is_other: ending.winner == Winner::Other, rows, cols };
                let goal = reader
                    .goal(&mut Known::new(instance, budget), &ending.condition)
                    .filter(|_| reader.is_other || ending.winner == Winner::Fixed(player))?;
                goals[player as usize] =
                    match (std::mem::replace(&mut goals[player as usize], Goal::Sets(Sets::new())), goal) {
                        (Goal::Sets(earlier), Goal::Sets(sets)) => {
                            Goal::Sets(earlier.into_iter().chain(sets).collect())
                        }
                        (Goal::Sets(earlier), goal) if earlier.is_empty() => goal,
                        _ => return None,
                    };
            }
        }
        let open = cells.iter().zip(claimable).map(|(&cell, claimable)| claimable && cell == free).collect();
        let when_full = rules.endings.iter().find(is_last).map_or(Winner::Other, |ending| ending.winner);
        let claims = Self {
            rows,
            cols,
            owners: cells.into_iter().map(Player::from_number).collect(),
            open,
            goals,
            when_full,
            mover: *mover,
        };
        (![Player::First, Player::Second].into_iter().any(|player| claims.has_won(player))).then_some(claims)
    }

    /// The same after the player to move claims `cell`. A goal may then be met.
    #[must_use]
    pub fn after(&self, cell: usize) -> Self {
        let mut next = Self { mover: self.mover.other(), ..self.clone() };
        (next.owners[cell], next.open[cell]) = (Some(self.mover), false);
        next
    }

    /// Whether `player`'s goal is met.
    pub fn has_won(&self, player: Player) -> bool {
        let holds = |cell: &usize| self.owners[*cell] == Some(player);
        match &self.goals[player as usize] {
            Goal::Sets(sets) => sets.iter().any(|set| set.iter().all(holds)),
            Goal::Joins(way, cells) => graphs::joins(
                &self
                    .owners
                    .chunks(self.cols)
                    .map(|row| row.iter().map(|&owner| owner == Some(player)).collect())
                    .collect::<Vec<_>>(),
                *way,
                *cells,
            ),
        }
    }

    /// The cells still needed by each set that `player` can yet complete.
    pub fn threats(&self, player: Player) -> Option<Vec<Vec<usize>>> {
        let Goal::Sets(sets) = &self.goals[player as usize] else { return None };
        let is_alive = |set: &&Vec<usize>| set.iter().all(|&cell| self.open[cell] || self.owners[cell] == Some(player));
        Some(
            sets.iter()
                .filter(is_alive)
                .map(|set| set.iter().copied().filter(|&cell| self.open[cell]).collect())
                .collect(),
        )
    }

    /// Each move of the rules, with the cell that it claims, in order.
    pub fn moves(instance: &Instance, budget: &Budget) -> Vec<(winward_lang::Move, usize)> {
        let (mut moves, mut seen) = (Vec::new(), BTreeSet::new());
        each_placement(instance, budget, &mut |rule, choices, claim| {
            let chosen = winward_lang::Move { rule, choices: choices.to_vec() };
            moves.extend(seen.insert(chosen.clone()).then_some((chosen, claim.needs[0])));
            Some(())
        });
        moves
    }

    /// Whether `turn`, with the players swapped, maps the position and the goals to themselves.
    pub fn is_swapped_by(&self, turn: Turn) -> bool {
        let Some(image) = turn.on(self.rows, self.cols) else { return false };
        let swaps_goals = match &self.goals {
            [Goal::Sets(first), Goal::Sets(second)] => {
                first.len() == second.len()
                    && first.iter().all(|set| {
                        second.contains(
                            &set.iter()
                                .map(|&cell| image(cell))
                                .collect::<BTreeSet<_>>()
                                .into_iter()
                                .collect::<Vec<_>>(),
                        )
                    })
            }
            [Goal::Joins(first, touch), Goal::Joins(second, same)] => {
                let keeps_touching = *touch == Cells::Square || !matches!(turn, Turn::LeftRight | Turn::TopBottom);
                touch == same && keeps_touching && (first != second) == turn.transposes()
            }
            _ => false,
        };
        swaps_goals
            && (0..self.open.len()).all(|cell| {
                self.open[cell] == self.open[image(cell)]
                    && self.owners[cell].map(Player::other) == self.owners[image(cell)]
            })
    }

    /// Who joins top to bottom, if the other player joins left to right, on such cells.
    pub fn goes_down(&self, cells: Cells) -> Option<Player> {
        let crossing = [Goal::Joins(Way::Down, cells), Goal::Joins(Way::Across, cells)];
        [Player::First, Player::Second].into_iter().find(|&player| {
            self.goals[player as usize] == crossing[0] && self.goals[player.other() as usize] == crossing[1]
        })
    }

    /// The theorem by which play cannot fill the board without meeting a goal, if one applies.
    pub fn never_drawn(&self) -> Option<Theorem> {
        let will_be_owned = |cell: usize| self.open[cell] || self.owners[cell].is_some();
        if self.goes_down(Cells::Hex).is_some() {
            return (0..self.open.len()).all(will_be_owned).then_some(Theorem::Hex);
        }
        let (down, is_odd) = (self.goes_down(Cells::Square)?, |size: usize| size % 2 == 1 && size > 1);
        let fits = |cell: usize| match (cell / self.cols, cell % self.cols) {
            (r, c) if (r + c) % 2 == 1 => self.owners[cell] == Some(if r % 2 == 0 { down } else { down.other() }),
            (r, c) => will_be_owned(cell) == (r > 0 && c > 0 && r + 1 < self.rows && c + 1 < self.cols),
        };
        (is_odd(self.rows) && is_odd(self.cols) && (0..self.open.len()).all(fits)).then_some(Theorem::Duality)
    }
}

/// Reads an ending's condition as the goal of one player.
struct GoalReader {
    player: Player,
    /// Whether the ending calls the player `other`, rather than by name.
    is_other: bool,
    rows: usize,
    cols: usize,
}

impl GoalReader {
    fn is_player(&self, known: &Known<'_>, expr: &Expr) -> bool {
        if self.is_other {
            matches!(expr.kind, ExprKind::Other)
        } else {
            known.number(expr) == Some(self.player.number())
        }
    }

    fn is_of_board(&self, known: &Known<'_>, arguments: &[Expr]) -> bool {
        matches!(arguments[0].kind, ExprKind::State(0)) && self.is_player(known, &arguments[1])
    }

    fn goal(&self, known: &mut Known<'_>, condition: &Expr) -> Option<Goal> {
        match &condition.kind {
            ExprKind::Builtin(Builtin::Joins(way, cells), of) => {
                self.is_of_board(known, of).then_some(Goal::Joins(*way, *cells))
            }
            _ => self.sets(known, condition).map(Goal::Sets),
        }
    }

    fn sets(&self, known: &mut Known<'_>, condition: &Expr) -> Option<Sets> {
        let (mut parts, is_all) =
            (Vec::new(), matches!(condition.kind, ExprKind::And(_) | ExprKind::Builtin(Builtin::All, _)));
        match &condition.kind {
            ExprKind::And(all) | ExprKind::Or(all) => {
                parts = all.iter().map(|part| self.sets(known, part)).collect::<Option<_>>()?
            }
            ExprKind::Builtin(Builtin::All | Builtin::Any, of) if let ExprKind::Comprehension(inner) = &of[0].kind => {
                known.each_binding(&inner.clauses, &mut |known, ()| {
                    self.sets(known, &inner.element).map(|sets| parts.push(sets)).filter(|()| parts.len() < MOST_SETS)
                })?;
            }
            ExprKind::Builtin(Builtin::Line, of) if self.is_of_board(known, of) => {
                return self.lines(usize::try_from(known.number(&of[2])?).ok()?.checked_sub(1)?);
            }
            ExprKind::Compare(cell, rest) if matches!(&rest[..], [(Comparison::Equal, owner)] if self.is_player(known, owner)) =>
            {
                return Some(Sets::from([vec![known.cell(cell)?.1]]));
            }
            ExprKind::Call(function, arguments) => {
                return known.inside_call(*function, arguments, |known, body| self.sets(known, body));
            }
            _ => return None,
        }
        if !is_all {
            return Some(parts.into_iter().flatten().collect());
        }
        parts.iter().try_fold(Sets::from([Vec::new()]), |all, part| {
            let pairs = (all.len() * part.len() < MOST_SETS)
                .then(|| all.iter().flat_map(|a| part.iter().map(move |b| (a, b))))?;
            Some(
                pairs.map(|(a, b)| a.iter().chain(b).copied().collect::<BTreeSet<_>>().into_iter().collect()).collect(),
            )
        })
    }

    /// The lines that reach `reach` steps from their first cell.
    fn lines(&self, reach: usize) -> Option<Sets> {
        let line = |cell: usize, (down, right): (usize, isize)| {
            let step = |steps: usize| {
                let (r, c) =
                    (cell / self.cols + down * steps, (cell % self.cols).checked_add_signed(right * steps as isize)?);
                (r < self.rows && c < self.cols).then_some(r * self.cols + c)
            };
            (0..=reach).map(step).collect::<Option<Vec<_>>>()
        };
        let cells = Some(self.rows * self.cols).filter(|cells| cells.saturating_mul(reach + 1) < MOST_SETS)?;
        Some(
            (0..cells)
                .flat_map(|cell| [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().filter_map(move |step| line(cell, step)))
                .collect(),
        )
    }
}
