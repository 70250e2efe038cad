//! A board with an argument drawn on it: a letter on each pair, the links of two trees, or the axis of a mirror.

use std::collections::BTreeMap;

use winward_lang::tree::{ExprKind, Style};
use winward_lang::{Instance, Value};
use winward_structure::boards::Turn;

use super::boards::{self, CELL, Entries, Rows};
use super::position::{downward_player, rows};
use super::{GREEN, GREY, INK, Paint, Picture, Point, RED};
use crate::notation::{cells, holder, holds_marks, laid_out, title};

/// What is drawn on a board. Cells are numbered through the state, grids row by row.
#[derive(Default)]
pub(crate) struct Marks {
    pub(crate) labels: BTreeMap<usize, String>,
    /// The player whose links the labelled cells would be, on a board of links. Those of A get a colour of their own.
    pub(crate) links_of: Option<i64>,
    pub(crate) turn: Option<Turn>,
    /// The length of the rows into which a flat list is cut.
    pub(crate) width: Option<usize>,
}

/// A, B, C and so on, and then pairs of those. X and O are the players' marks.
pub(crate) fn letters(index: usize) -> String {
    super::places::lettered(index, b"ABCDEFGHJKLMNPQRSTUVWYZ")
}

/// Each list and grid of the start that has a mark, and the same as text. Nothing if one is too large.
pub(crate) fn marked(game: &Instance, marks: &Marks) -> Option<(Picture, String)> {
    let mut by_state: BTreeMap<usize, BTreeMap<usize, &String>> = BTreeMap::new();
    for (&cell, label) in &marks.labels {
        let (state, place) = holder(game, cell)?;
        by_state.entry(state).or_default().insert(place, label);
    }
    if by_state.is_empty() {
        by_state.insert(game.rules().states.iter().position(|state| state.ty.depth > 0)?, BTreeMap::new());
    }
    let mut picture = Picture { title: title(game.rules()).to_owned(), ..Picture::default() };
    let mut texts = Vec::new();
    for (state, labels) in by_state {
        let board = Board::new(game, state, marks.width)?;
        picture.append(&board.picture(&labels, marks));
        texts.push(format!("{}:\n{}", game.rules().states[state].name, board.text(&labels)?));
    }
    Some((picture, texts.join("\n")))
}

struct Board<'a> {
    game: &'a Instance,
    state: usize,
    rows: Rows,
    style: Style,
    /// The cells of a flat list go by their indices, and not by letters and numbers.
    is_flat: bool,
}

impl<'a> Board<'a> {
    fn new(game: &'a Instance, state: usize, width: Option<usize>) -> Option<Self> {
        const LONGEST_ROW: usize = 26;
        let is_flat = game.rules().states[state].ty.depth < 2;
        let mut rows = rows(&game.start().state[state]);
        if is_flat {
            rows = rows[0].chunks(width.unwrap_or(LONGEST_ROW).max(1)).map(<[i64]>::to_vec).collect();
        }
        let shows_it = |show: &&winward_lang::tree::Show| {
            matches!(show.arguments[0].kind, ExprKind::State(own) if own == state)
                && matches!(show.style, Style::Grid | Style::Hex | Style::Links | Style::Dominoes)
        };
        let style = game.rules().shows.iter().find(shows_it).map_or(Style::Grid, |show| show.style);
        (!rows.is_empty() && rows.iter().all(|row| row.len() <= LONGEST_ROW)).then_some(Self {
            game,
            state,
            rows,
            style,
            is_flat,
        })
    }

    /// The row and the column of each cell.
    fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        self.rows.iter().enumerate().flat_map(|(r, row)| (0..row.len()).map(move |c| (r, c)))
    }

    fn centre(&self, (r, c): (usize, usize)) -> Point {
        let centre = if self.style == Style::Hex { boards::hexagon_centre } else { boards::square_centre };
        centre(r, c, !self.is_flat)
    }

    fn picture(&self, labels: &BTreeMap<usize, &String>, marks: &Marks) -> Picture {
        let has_pieces = holds_marks(self.game, self.state) || self.game.rules().states[self.state].ty.boolean;
        let entries = if has_pieces { Entries::Pieces } else { Entries::Numbers };
        let board = match self.style {
            Style::Hex => boards::hexagons(&self.rows, downward_player(self.game), !self.is_flat),
            style => boards::squares(&self.rows, style, entries, !self.is_flat),
        };
        let (mut links, mut writing) = (Picture::default(), Picture::default());
        if let Some(turn) = marks.turn {
            self.draw_axis(&mut writing, turn);
        }
        for (index, place) in self.places().enumerate() {
            let (x, y) = self.centre(place);
            if self.is_flat {
                writing.text((x - 0.3 * CELL, y - 0.32 * CELL), index, 8.0, GREY);
            }
            let Some(&label) = labels.get(&index) else { continue };
            if let Some(owner) = marks.links_of.filter(|_| self.style == Style::Links) {
                let colour = if *label == letters(0) { GREEN } else { RED };
                links.line(&boards::link_ends(&self.rows, place, (x, y), owner), colour, 2.5);
                links.circle((x, y), 8.0, Paint::outlined(super::WHITE, colour));
                writing.text((x, y), label, 11.0, INK);
            } else if self.rows[place.0][place.1] == 0 {
                writing.text((x, y), label, 15.0, INK);
            } else {
                writing.text((x + 0.3 * CELL, y + 0.3 * CELL), label, 10.0, INK);
            }
        }
        // The links go under the posts.
        links.place(&board, (0.0, 0.0), 1.0);
        links.place(&writing, (0.0, 0.0), 1.0);
        links
    }

    /// The line that a reflection keeps, or the centre of a half turn.
    fn draw_axis(&self, picture: &mut Picture, turn: Turn) {
        let half = CELL / 2.0;
        let (first, last) = (self.centre((0, 0)), self.centre((self.rows.len() - 1, self.rows[0].len().max(1) - 1)));
        let (left, top, right, bottom) = (first.0 - half, first.1 - half, last.0 + half, last.1 + half);
        let middle = ((left + right) / 2.0, (top + bottom) / 2.0);
        let ends = match turn {
            Turn::HalfTurn => return picture.circle(middle, 4.0, Paint::solid(RED)),
            _ if self.style == Style::Hex => return,
            Turn::Identity => return,
            Turn::LeftRight => [(middle.0, top), (middle.0, bottom)],
            Turn::TopBottom => [(left, middle.1), (right, middle.1)],
            Turn::Diagonal => [(left, top), (right, bottom)],
            Turn::OtherDiagonal => [(left, bottom), (right, top)],
        };
        picture.line(&ends, RED, 2.0);
    }

    fn text(&self, labels: &BTreeMap<usize, &String>) -> Option<String> {
        let grid = Value::from(self.rows.iter().cloned().map(Value::from).collect::<Vec<_>>());
        let mut cells = cells(&grid, holds_marks(self.game, self.state))?;
        for (index, (r, c)) in self.places().enumerate() {
            if let Some(label) = labels.get(&index) {
                cells[r][c] = if self.rows[r][c] == 0 { label.to_string() } else { format!("{}:{label}", cells[r][c]) };
            }
        }
        match self.is_flat {
            true => Some(cells.iter().map(|row| format!("  {}", row.join(" "))).collect::<Vec<_>>().join("\n")),
            false => laid_out(&cells, self.style == Style::Hex),
        }
    }
}
