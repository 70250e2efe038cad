//! What one move changes in a picture, where a player points to make it, and what it is called there.
//!
//! The position is drawn before and after the move, and the places whose contents differ are its *changes*. Their kind
//! decides which of them are its *handles*, the ones to point at: the first coin that goes, both ends of a jump, all of a
//! domino. No rule is read, so it suits any rules that are drawn.
//!
//! This is a guess at what a player means, and no answer rests on it: a move is always played and judged by its spelling.
//! Where the changes tell nothing, the move has no handles, and the page gives it a button.

use rustc_hash::FxHashMap;
use winward_answer::{Move, Position};
use winward_core::Budget;
use winward_lang::{Error, Value};

use super::places::{Identity, Kind, Outline, Place, column_letters};
use super::position::of_part;
use crate::notation::spell;

/// A place as it was before a move, and what it holds after it.
#[derive(Clone, Copy)]
pub(super) struct Change<'a> {
    pub(super) place: &'a Place,
    pub(super) after: i64,
}

impl Change<'_> {
    pub(super) fn fills(&self) -> bool {
        self.place.content == 0
    }

    fn empties(&self) -> bool {
        self.after == 0
    }
}

/// One move as it shows in the picture.
pub(super) struct Touch<'a> {
    pub(super) changes: Vec<Change<'a>>,
    /// What a player points at, in any order. A move that changes nothing that is drawn has none.
    pub(super) handles: Vec<Outline>,
    pub(super) name: String,
}

/// A move, with the places of the part that it is made in.
struct Scene<'a> {
    places: Vec<&'a Place>,
    made: &'a Move,
    mover: i64,
}

/// `places` are those of the picture of `before`.
pub(super) fn touch<'a>(
    places: &'a [Place],
    before: &Position,
    made: &'a Move,
    after: &Position,
    budget: &Budget,
) -> Result<Touch<'a>, Error> {
    let part = made.part.unwrap_or(0);
    let places = places.iter().filter(|place| place.part == part).collect();
    let scene = Scene { places, made, mover: before.mover().number() };
    let left = after.parts()[part..=part + after.parts().len() - before.parts().len()].iter();
    let left: Vec<Vec<Place>> =
        left.map(|part| Ok(of_part(part, true, budget)?.places)).collect::<Result<_, Error>>()?;
    Ok(match &left[..] {
        [only] => scene.compare(only),
        pieces => scene.split(pieces),
    })
}

fn heap_sizes<'a>(places: impl IntoIterator<Item = &'a Place>) -> Vec<i64> {
    places.into_iter().filter(|place| place.kind == Kind::Heap).map(|heap| heap.content).collect()
}

impl<'a> Scene<'a> {
    fn choices(&self) -> &[Value] {
        self.made.chosen.plain().map_or(&[], |chosen| &chosen.choices)
    }

    /// The rule's name, and then `words`.
    fn name(&self, words: &str) -> String {
        let spelt = spell(self.made);
        format!("{} {words}", spelt.split('(').next().unwrap_or_default())
    }

    fn pointing_at(&self, handles: &[Change<'_>], changes: Vec<Change<'a>>) -> Touch<'a> {
        let handles = handles.iter().map(|handle| handle.place.outline.clone()).collect();
        Touch { changes, handles, name: spell(self.made) }
    }

    /// The coins that are drawn of those with these numbers in `heap`.
    fn coins(&self, heap: &Place, numbers: std::ops::Range<i64>) -> Vec<Change<'a>> {
        let is_in_heap = |coin: &Place| coin.identity.drawing == heap.identity.drawing && coin.row() == heap.row();
        let coins = self.places.iter().filter(|coin| coin.kind == Kind::Coin && is_in_heap(coin));
        coins.filter(|coin| numbers.contains(&coin.column())).map(|&place| Change { place, after: 0 }).collect()
    }

    /// A heap is cut: the player points at the coins that go from between the pieces, or else at the first of the second.
    fn split(&self, pieces: &[Vec<Place>]) -> Touch<'a> {
        let heaps: Vec<&Place> = self.places.iter().copied().filter(|place| place.kind == Kind::Heap).collect();
        let sizes = heap_sizes(pieces.iter().flatten());
        let (&[heap], &[first, second]) = (&heaps[..], &sizes[..]) else { return self.pointing_at(&[], Vec::new()) };
        let gone = self.coins(heap, first..heap.content.saturating_sub(second));
        if gone.is_empty() {
            let second_piece = self.coins(heap, first..heap.content);
            let cut = self.coins(heap, first..first.saturating_add(1));
            return self.pointing_at(&cut, second_piece);
        }
        self.pointing_at(&gone.clone(), gone)
    }

    fn compare(&self, later: &[Place]) -> Touch<'a> {
        let contents: FxHashMap<Identity, i64> = later.iter().map(|place| (place.identity, place.content)).collect();
        // Where heaps come or go, those of the same number are not the same heap.
        let keeps_heaps = heap_sizes(self.places.iter().copied()).len() == heap_sizes(later).len();
        let is_compared = |place: &&&Place| place.kind != Kind::Coin && (keeps_heaps || place.kind != Kind::Heap);
        let change = |&place: &&'a Place| Change { place, after: contents.get(&place.identity).copied().unwrap_or(0) };
        let mut changes: Vec<Change<'a>> = self.places.iter().filter(is_compared).map(change).collect();
        changes.retain(|change| change.after != change.place.content);
        let Some(first) = changes.first().map(|change| change.place) else { return self.pointing_at(&[], changes) };
        changes.retain(|change| change.place.identity.drawing == first.identity.drawing);
        let is_drawn_with_it =
            |place: &&Place| place.identity.drawing == first.identity.drawing && place.kind != Kind::Coin;
        let earlier: Vec<&Place> = self.places.iter().copied().filter(is_drawn_with_it).collect();
        let later: Vec<i64> = later.iter().filter(is_drawn_with_it).map(|place| place.content).collect();
        let stays = |change: &Change<'_>| contents.contains_key(&change.place.identity);
        if earlier.len() != later.len() && changes.iter().any(stays) {
            return self.closing_up(&earlier, &later);
        }
        match first.kind {
            Kind::Heap | Kind::Coin => self.on_heaps(&self.before_sorting(&earlier, later).unwrap_or(changes)),
            Kind::Cell | Kind::Tile => self.on_cells(changes),
            Kind::Seat => {
                changes.retain(|change| change.after & !change.place.content != 0);
                self.labelled(&changes.clone(), changes)
            }
            Kind::Item(_) => {
                let is_chosen = |change: &&Change<'_>| matches!(change.place.kind, Kind::Item(index) if self.choices().contains(&Value::Int(index as i64)));
                let chosen: Vec<Change<'a>> = changes.iter().filter(is_chosen).copied().collect();
                self.labelled(&if chosen.is_empty() { changes[..1].to_vec() } else { chosen }, changes)
            }
            Kind::Chocolate | Kind::Line => self.labelled(&[changes[0]], changes),
        }
    }

    /// A list has changed its length, so its entries have left their places. If all that happened is that some in a row went,
    /// the player points at the first of those. Otherwise no place is the move's.
    fn closing_up(&self, earlier: &[&'a Place], later: &[i64]) -> Touch<'a> {
        let count = earlier.len().saturating_sub(later.len());
        let explains = |&first: &usize| {
            let kept = earlier[..first].iter().chain(&earlier[first + count..]);
            kept.map(|place| place.content).eq(later.iter().copied())
        };
        // Among equal entries, the one that the move names is meant.
        let is_named = |first: &usize| self.choices().contains(&Value::Int(*first as i64));
        let first = (0..=earlier.len() - count).filter(explains).min_by_key(|first| !is_named(first));
        let gone = first.map_or(&[][..], |first| &earlier[first..first + count]);
        let gone: Vec<Change<'a>> = gone.iter().map(|&place| Change { place, after: 0 }).collect();
        self.labelled(&Vec::from_iter(gone.first().copied()), gone)
    }

    /// The one change that the move's choices name, as a heap and an amount, if the heaps were put in another order after it.
    fn before_sorting(&self, heaps: &[&'a Place], mut later: Vec<i64>) -> Option<Vec<Change<'a>>> {
        let [a, b] = self.choices() else { return None };
        let (a, b) = (a.as_int()?, b.as_int()?);
        later.sort_unstable();
        [(a, b), (b, a)].into_iter().find_map(|(row, taken)| {
            let &place = heaps.iter().find(|heap| heap.row() == row && taken > 0)?;
            let after = place.content.checked_sub(taken)?;
            let mut sizes: Vec<i64> =
                heaps.iter().map(|heap| if heap.row() == row { after } else { heap.content }).collect();
            sizes.sort_unstable();
            (sizes == later).then(|| vec![Change { place, after }])
        })
    }

    /// The player points at the first coin that goes from each heap.
    fn on_heaps(&self, heaps: &[Change<'a>]) -> Touch<'a> {
        let lowered = || heaps.iter().filter(|heap| heap.after < heap.place.content);
        let firsts: Vec<_> = lowered().flat_map(|heap| self.coins(heap.place, heap.after..heap.after + 1)).collect();
        let gone = lowered().flat_map(|heap| self.coins(heap.place, heap.after..heap.place.content)).collect();
        let mut touch = self.pointing_at(&firsts, gone);
        if firsts.len() < lowered().count() {
            touch.handles.clear();
        }
        if let [Change { place: heap, after }] = heaps
            && let Some(taken) = heap.content.checked_sub(*after).filter(|&taken| taken > 0 && !heap.label.is_empty())
            && [[heap.row(), taken], [taken, heap.row()]].iter().any(|pair| self.choices() == pair.map(Value::Int))
        {
            touch.name = self.name(&format!("{taken} from {}", heap.label));
        }
        touch
    }

    fn on_cells(&self, changes: Vec<Change<'a>>) -> Touch<'a> {
        let those = |is_wanted: &dyn Fn(&Change<'_>) -> bool| -> Vec<Change<'a>> {
            changes.iter().filter(|change| is_wanted(change)).copied().collect()
        };
        let filled = those(&|change| change.fills());
        if filled.len() == changes.len() && is_a_block(&filled) {
            return self.placing(changes);
        }
        // A piece that moves is pointed at where it was and where it lands, whatever it captures or turns over.
        let own = those(&|change| change.empties() && change.place.content == self.mover);
        let from = if own.is_empty() && filled.is_empty() { those(&|change| change.empties()) } else { own };
        let to = if filled.is_empty() { those(&|change| !change.empties()) } else { filled };
        self.labelled(&[from, to].concat(), changes)
    }

    /// A piece that covers all of `cells` is one thing to point at; and so is a column, if the move names no more than that.
    fn placing(&self, cells: Vec<Change<'a>>) -> Touch<'a> {
        let first = cells[0].place;
        let is_in_column =
            |cell: &&Place| cell.identity.drawing == first.identity.drawing && cell.column() == first.column();
        let column: Vec<&Place> = self.places.iter().copied().filter(is_in_column).collect();
        // On the top row, the number of a column is also that of a cell.
        let rests_on_the_rest = column.iter().all(|cell| (cell.content != 0) == (cell.row() > first.row()));
        let is_dropped = cells.len() == 1 && column.len() > 1 && rests_on_the_rest;
        let is_dropped = is_dropped && self.choices() == [Value::Int(first.column())];
        let covered = if is_dropped { column } else { cells.iter().map(|cell| cell.place).collect() };
        let outline = match &covered[..] {
            [only] => only.outline.clone(),
            several => Outline::around(several.iter().map(|cell| &cell.outline)),
        };
        let mut ends = vec![cells[0], cells[cells.len() - 1]];
        ends.truncate(cells.len());
        let mut touch = Touch { handles: vec![outline], ..self.labelled(&ends, cells) };
        if is_dropped {
            touch.name = self.name(&column_letters(first.column() as usize));
        }
        touch
    }

    /// Names the move by the labels of `handles`. Two account for a direction or a distance too; after one, each number among
    /// the move's choices that it does not account for follows.
    fn labelled(&self, handles: &[Change<'_>], changes: Vec<Change<'a>>) -> Touch<'a> {
        let touch = self.pointing_at(handles, changes);
        if handles.is_empty() || handles.iter().any(|handle| handle.place.label.is_empty()) {
            return touch;
        }
        let mut words = handles.iter().map(|handle| &*handle.place.label).collect::<Vec<_>>().join("–");
        if let [only] = handles {
            let mut told = self.numbers_of(only.place);
            for number in self.choices().iter().filter_map(Value::as_int) {
                match told.iter().position(|&own| own == number) {
                    Some(index) => drop(told.swap_remove(index)),
                    None => words += &format!(" ({number})"),
                }
            }
        }
        Touch { name: self.name(&words), ..touch }
    }

    /// The numbers by which rules may know `place`.
    fn numbers_of(&self, place: &Place) -> Vec<i64> {
        let in_drawing = self.places.iter().filter(|other| other.identity.drawing == place.identity.drawing);
        match place.kind {
            Kind::Item(index) => vec![index as i64],
            Kind::Cell | Kind::Tile if self.choices().len() == 1 => {
                let index = in_drawing.take_while(|other| other.identity != place.identity).count();
                vec![index as i64, place.column()]
            }
            _ => vec![place.row(), place.column()],
        }
    }
}

/// Whether `cells`, which come row by row, are one cell or all of a rectangle.
pub(super) fn is_a_block(cells: &[Change<'_>]) -> bool {
    let (Some(first), Some(last)) = (cells.first(), cells.last()) else { return false };
    let (rows, columns) = (first.place.row()..=last.place.row(), first.place.column()..=last.place.column());
    cells.iter().all(|cell| columns.contains(&cell.place.column())) && rows.count() * columns.count() == cells.len()
}
