//! A position as a board to play on: with the pieces that were laid, the last move, and a place to point at for each move.

use std::f64::consts::FRAC_PI_2;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use winward_answer::{Move, Position};
use winward_core::{Budget, Player};
use winward_lang::Error;

use super::boards::colour;
use super::places::{Identity, Kind, Outline, Place};
use super::position::sketch;
use super::touch::{Change, is_a_block, touch};
use super::{GREY, Paint, Picture, Point, SNOW, Shape, WHITE};
use crate::notation::{spell, title};

/// A part of the board that can be pointed at or marked.
#[derive(Clone, Debug)]
pub struct Spot {
    /// Its edge, as the data of an SVG path.
    pub path: String,
    /// Its middle.
    pub centre: (f64, f64),
}

/// A legal move.
#[derive(Clone, Debug)]
pub struct Control {
    /// As the rules write it.
    pub spelling: String,
    /// As the board is labelled. No other move of the position has the same.
    pub name: String,
    /// The spots that a player points at to make it. Other moves may have the same.
    pub handles: Vec<usize>,
    /// The spots that it changes.
    pub changes: Vec<usize>,
}

/// A move that was made.
#[derive(Clone, Debug)]
pub struct Step {
    /// As the board is labelled.
    pub name: String,
    /// Who made it.
    pub mover: Player,
}

/// One position in a line of play.
#[derive(Clone, Debug, Default)]
pub struct Board {
    /// The position. Cells that one move has covered are drawn as one piece.
    pub picture: Picture,
    /// A size that holds the picture of each position in the line.
    pub frame: (f64, f64),
    /// What the indices of the other fields stand for.
    pub spots: Vec<Spot>,
    /// What the move before the position changed.
    pub last: Vec<usize>,
    /// Each move of the line.
    pub steps: Vec<Step>,
    spot_indices: FxHashMap<String, usize>,
}

impl Board {
    /// The board after the first `at` moves of `line`, which is played from `start`.
    pub fn new(start: &Position, line: &[(Move, Position)], at: usize, budget: &Budget) -> Result<Self, Error> {
        let mut picture = sketch(start, true, budget)?;
        let mut board = Self { frame: picture.size, picture: picture.clone(), ..Self::default() };
        let mut pieces: Vec<(Vec<Identity>, Player)> = Vec::new();
        let mut before = start;
        for (index, (made, after)) in line.iter().enumerate() {
            budget.check()?;
            let next = sketch(after, true, budget)?;
            let touch = touch(&picture.places, before, made, after, budget)?;
            if index < at {
                let cells: Vec<Identity> = touch.changes.iter().map(|change| change.place.identity).collect();
                pieces.retain(|(covered, _)| !covered.iter().any(|cell| cells.contains(cell)));
                if touch.changes.iter().all(|change| change.place.kind == Kind::Tile && change.fills()) {
                    let together = if is_a_block(&touch.changes) { cells.len() } else { 1 };
                    pieces.extend(cells.chunks(together).map(|cells| (cells.to_vec(), before.mover())));
                }
            }
            if index + 1 == at {
                board.last = board.mark(&touch.changes, &picture.places, &next.places);
                board.picture = next.clone();
            }
            board.steps.push(Step { name: touch.name, mover: before.mover() });
            board.frame = (board.frame.0.max(next.size.0), board.frame.1.max(next.size.1));
            (before, picture) = (after, next);
        }
        if start.single().is_some() {
            board.lay(&pieces);
        }
        board.picture.title = title(start.rules()).to_owned();
        Ok(board)
    }

    fn spot(&mut self, outline: &Outline) -> usize {
        *self.spot_indices.entry(outline.path()).or_insert_with_key(|path| {
            self.spots.push(Spot { path: path.clone(), centre: outline.centre() });
            self.spots.len() - 1
        })
    }

    /// The spots of `changes`. A piece that covers several cells is one.
    fn spots_of(&mut self, changes: &[Change<'_>]) -> Vec<usize> {
        let outlines = changes.iter().map(|change| &change.place.outline);
        if changes.iter().all(|change| change.place.kind == Kind::Tile) && is_a_block(changes) {
            return vec![self.spot(&Outline::around(outlines))];
        }
        outlines.map(|outline| self.spot(outline)).collect()
    }

    /// The spots of `changes` in the picture after them. What is gone is marked where it was, unless the rest has shifted.
    fn mark(&mut self, changes: &[Change<'_>], before: &[Place], after: &[Place]) -> Vec<usize> {
        let later: FxHashMap<_, _> = after.iter().map(|place| ((place.part, place.identity), place)).collect();
        let successor = |place: &Place| later.get(&(place.part, place.identity)).copied();
        let parts = |places: &[Place]| places.last().map(|place| place.part);
        let is_in_place = |place: &Place| successor(place).is_none_or(|later| later.outline == place.outline);
        if (after.is_empty() || parts(before) == parts(after)) && before.iter().all(is_in_place) {
            return self.spots_of(changes);
        }
        let kept = changes.iter().filter(|change| change.place.kind != Kind::Coin);
        kept.filter_map(|change| successor(change.place)).map(|place| self.spot(&place.outline)).collect()
    }

    /// Draws each of `pieces` over its cells. Those that no move has covered are grey.
    fn lay(&mut self, pieces: &[(Vec<Identity>, Player)]) {
        let covered = self.picture.places.iter().filter(|place| place.kind == Kind::Tile && place.content != 0);
        let mut covered: FxHashMap<Identity, Outline> =
            covered.map(|cell| (cell.identity, cell.outline.clone())).collect();
        for (cells, player) in pieces {
            let cells: Vec<Outline> = cells.iter().filter_map(|cell| covered.remove(cell)).collect();
            if !cells.is_empty() {
                draw_piece(&mut self.picture, &cells, *player);
            }
        }
        let blocked = self.picture.places.iter().filter_map(|place| covered.remove(&place.identity));
        for cell in Vec::from_iter(blocked) {
            let (low, high) = Outline::bounds([&cell]);
            self.picture.rectangle(low, (high.0 - low.0, high.1 - low.1), Paint::solid(GREY));
        }
    }

    /// The first `most` legal moves at `position`, which is the one that is drawn.
    pub fn controls(&mut self, position: &Position, most: usize, budget: &Budget) -> Result<Vec<Control>, Error> {
        let (controls, listing) = self.controls_so_far(position, most, budget);
        listing.map(|()| controls)
    }

    /// The same, with those that were found before an error or a limit.
    pub fn controls_so_far(
        &mut self,
        position: &Position,
        most: usize,
        budget: &Budget,
    ) -> (Vec<Control>, Result<(), Error>) {
        let places = self.picture.places.clone();
        let mut controls = Vec::new();
        let add = |made: Move, next: Position| {
            budget.check()?;
            let touch = touch(&places, position, &made, &next, budget)?;
            let handles = touch.handles.iter().map(|handle| self.spot(handle)).collect();
            let changes = self.spots_of(&touch.changes);
            controls.push(Control { spelling: spell(&made), name: touch.name, handles, changes });
            Ok::<_, Error>(if controls.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        };
        let listing = if most > 0 { position.each_move(budget, add).map(drop) } else { Ok(()) };
        let mut uses = FxHashMap::<String, usize>::default();
        for control in &controls {
            *uses.entry(control.name.clone()).or_default() += 1;
        }
        for control in controls.iter_mut().filter(|control| uses[&control.name] > 1) {
            control.name = format!("{}, {}", control.name, control.spelling);
        }
        (controls, listing)
    }

    /// The middle of the handles of each of `controls`, unless a finger could not tell that from another's.
    pub fn targets(&self, controls: &[Control]) -> Vec<Option<(f64, f64)>> {
        /// In pixels.
        const NEAREST: f64 = 8.0;
        let middle = |control: &Control| {
            let centres = control.handles.iter().map(|&handle| self.spots[handle].centre);
            let (x, y) = centres.reduce(|sum, centre| (sum.0 + centre.0, sum.1 + centre.1))?;
            Some((x / control.handles.len() as f64, y / control.handles.len() as f64))
        };
        let middles: Vec<Option<Point>> = controls.iter().map(middle).collect();
        let is_alone = |own: &Point| {
            middles.iter().flatten().filter(|other| (other.0 - own.0).hypot(other.1 - own.1) < NEAREST).count() == 1
        };
        middles.iter().map(|middle| middle.filter(is_alone)).collect()
    }
}

/// A tile with round corners over `cells`, with a pip in each and a bar between the two halves of a domino.
fn draw_piece(picture: &mut Picture, cells: &[Outline], player: Player) {
    const GAP: f64 = 2.5;
    const ROUNDING: f64 = 5.0;
    let (low, high) = Outline::bounds(cells);
    picture.rectangle(low, (high.0 - low.0, high.1 - low.1), Paint::outlined(WHITE, GREY));
    let inset = GAP + ROUNDING;
    let (left, top, right, bottom) = (low.0 + inset, low.1 + inset, high.0 - inset, high.1 - inset);
    let mut edge = Vec::new();
    for ((x, y), quarter) in [(right, bottom), (left, bottom), (left, top), (right, top)].into_iter().zip(0..) {
        let angles = (0..=4).map(|step| FRAC_PI_2 * (f64::from(quarter) + f64::from(step) / 4.0));
        edge.extend(angles.map(|angle| (x + ROUNDING * angle.cos(), y + ROUNDING * angle.sin())));
    }
    picture.shapes.push(Shape::Path(edge, true, Paint::solid(colour(player.number()))));
    for cell in cells {
        picture.circle(cell.centre(), 2.5, Paint::solid(SNOW));
    }
    if cells.len() == 2 {
        let (x, y) = ((left + right) / 2.0, (top + bottom) / 2.0);
        let bar = if right - left > bottom - top { [(x, top), (x, bottom)] } else { [(left, y), (right, y)] };
        picture.line(&bar, SNOW, 1.0);
    }
}
