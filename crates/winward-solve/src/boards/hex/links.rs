//! Virtual connections, by Anshelevich's AND and OR rules.
//!
//! A *full* link joins its ends even if the opponent moves first, and a *semi* link if its owner does. Its *carrier*
//! is the set of empty cells that it needs. Every link here has a chain or a border at one end: between two empty
//! cells only adjacency and bridges are used, which loses few links and saves most of the time.
//!
//! The search (H-search) starts from the cells next to each chain, and closes them under two rules:
//!
//! - AND: two links that share an end, with disjoint carriers, make one. Two full links make a full one through a
//!   chain, and a semi one through an empty cell. A semi and a full link make a semi one through a chain.
//! - OR: semi links between the same ends whose carriers have no cell in common make a full link.
//!
//! Every link that is kept is real, so the limits below can lose a win but never invent one. They bound what is kept
//! for a pair of ends, so memory grows as the chains times the cells.

use super::board::{Board, Stones};
use super::set::Set;

/// The most full links and semi links that are kept for one pair of ends.
const MOST_FULLS: usize = 8;
const MOST_SEMIS: usize = 16;
/// How many earlier semi links the OR rule may join to a new one.
const DEEPEST_UNION: usize = 3;
/// Semi links are carried on through another chain only from this many chains, which bounds the work on a large board.
const MOST_SOURCES: usize = 99;

/// The room for the links of each kind in a [`Pair`].
const FULL_ROOM: usize = 12;
const SEMI_ROOM: usize = 24;

/// What one side's links between its borders show.
pub enum Verdict<const N: usize> {
    /// The side wins, and needs only these cells.
    Wins(Set<N>),
    /// The side wins if the opponent plays outside `must_play`, and needs only `carrier` for that.
    Threatens { must_play: Set<N>, carrier: Set<N> },
}

/// The carriers of the links between two ends. None contains another of its kind.
#[derive(Clone)]
struct Pair<const N: usize> {
    /// How much of `full` and of `semi` is in use.
    fulls: usize,
    semis: usize,
    /// How many of the full links have been through the AND rule. They come first.
    combined: usize,
    /// The cells that all the semi links need.
    shared: Set<N>,
    full: [Set<N>; FULL_ROOM],
    semi: [Set<N>; SEMI_ROOM],
}

impl<const N: usize> Pair<N> {
    const EMPTY: Self = Self {
        fulls: 0,
        semis: 0,
        combined: 0,
        shared: Set::ALL,
        full: [Set::NONE; FULL_ROOM],
        semi: [Set::NONE; SEMI_ROOM],
    };

    /// Forgets the links, without the cost of writing over them.
    #[inline]
    fn clear(&mut self) {
        self.fulls = 0;
        self.semis = 0;
        self.combined = 0;
        self.shared = Set::ALL;
    }

    /// Whether a full link makes any link with this carrier needless.
    fn covers(&self, carrier: Set<N>) -> bool {
        self.full[..self.fulls].iter().any(|known| known.within(carrier))
    }
}

#[derive(Clone, Copy)]
struct Link<const N: usize> {
    chain: usize,
    end: usize,
    carrier: Set<N>,
    full: bool,
}

/// The links of one side. One is kept for each thread and reused.
///
/// Ends are numbered as cells, and chain `i` as `cells + i`. Chains 0 and 1 hold the borders.
pub struct Links<const N: usize> {
    cells: usize,
    ends: usize,
    empty: Set<N>,
    /// The empty cells next to each chain.
    pub liberties: Vec<Set<N>>,
    /// The empty cells that have a full link to each chain.
    pub reach: Vec<Set<N>>,
    /// By chain and then by end: see [`Links::place`].
    pairs: Vec<Pair<N>>,
    /// For each empty cell, the empty cells a bridge away, with the bridge's carrier.
    bridges: Vec<Vec<(usize, Set<N>)>>,
    /// Every link in the order found, for the AND rule to work through.
    queue: Vec<Link<N>>,
    /// The carriers of the semi links between the borders.
    threats: Vec<Set<N>>,
    moves_first: bool,
    /// The smallest carrier found that wins the game.
    won: Option<Set<N>>,
}

impl<const N: usize> Links<N> {
    pub fn new(board: &Board<N>) -> Self {
        Self {
            cells: board.cells,
            ends: 0,
            empty: Set::NONE,
            liberties: Vec::new(),
            reach: Vec::new(),
            pairs: Vec::new(),
            bridges: vec![Vec::new(); board.cells],
            queue: Vec::new(),
            threats: Vec::new(),
            moves_first: false,
            won: None,
        }
    }

    /// Finds the links of `side`, which has not yet joined its borders.
    pub fn search(&mut self, board: &Board<N>, stones: Stones<N>, side: usize, moves_first: bool) -> Verdict<N> {
        self.start(board, stones, side);
        self.moves_first = moves_first;
        let mut next = 0;
        while self.won.is_none()
            && let Some(&link) = self.queue.get(next)
        {
            next += 1;
            self.combine(&board.touching[side], link);
        }
        match self.won {
            Some(carrier) => Verdict::Wins(carrier),
            None => self.weigh_threats(),
        }
    }

    /// Intersects the threats, greedily. If no cell stops them all, they win.
    fn weigh_threats(&self) -> Verdict<N> {
        // Few and small threats make a small proof, which refutes more moves higher up.
        let mut must_play = self.empty;
        let mut carrier = Set::NONE;
        loop {
            let useful = self.threats.iter().filter(|&&threat| !must_play.within(threat));
            let cost = |threat: &&Set<N>| (**threat & must_play).len() + (**threat - carrier).len();
            let Some(&threat) = useful.min_by_key(cost) else { break };
            must_play &= threat;
            carrier |= threat;
        }
        if must_play.is_empty() { Verdict::Wins(carrier) } else { Verdict::Threatens { must_play, carrier } }
    }

    /// Forgets the last position, and queues the links of each chain to the cells next to it.
    fn start(&mut self, board: &Board<N>, stones: Stones<N>, side: usize) {
        self.empty = board.all() - stones.0[0] - stones.0[1];
        self.find_chains(board, stones, side);
        self.find_bridges(&board.touching[side]);
        let chains = self.liberties.len();
        self.ends = self.cells + chains;
        self.reach.clear();
        self.reach.resize(chains, Set::NONE);
        if self.pairs.len() < chains * self.ends {
            self.pairs.resize(chains * self.ends, Pair::EMPTY);
        }
        for pair in &mut self.pairs[..chains * self.ends] {
            pair.clear();
        }
        self.queue.clear();
        self.threats.clear();
        self.won = None;
        for chain in 0..chains {
            for cell in self.liberties[chain].iter() {
                self.add_full(chain, cell, Set::NONE);
            }
        }
    }

    /// Lists the liberties of each chain, those of the borders first.
    #[inline]
    fn find_chains(&mut self, board: &Board<N>, stones: Stones<N>, side: usize) {
        self.liberties.clear();
        let mut own = stones.of(side) | board.borders();
        while let Some(seed) = (own & board.borders()).first().or(own.first()) {
            let (chain, around) = board.chain(side, own, seed);
            own -= chain;
            self.liberties.push(around & self.empty);
        }
    }

    /// A bridge joins two empty cells that do not touch, and have two empty neighbours in common.
    #[inline]
    fn find_bridges(&mut self, touching: &[Set<N>]) {
        for cell in self.empty.iter() {
            let around = touching[cell] & self.empty;
            // The cells that touch one of those around, and those that touch two.
            let mut once = Set::NONE;
            let mut twice = Set::NONE;
            for next in around.iter() {
                twice |= once & touching[next];
                once |= touching[next];
            }
            let bridges = &mut self.bridges[cell];
            bridges.clear();
            for far in ((twice & self.empty) - around - Set::one(cell)).iter() {
                let carrier = (around & touching[far]).iter().take(2).collect();
                bridges.push((far, carrier));
            }
        }
    }

    /// Whether the links at `place` join the two borders, which are chains 0 and 1.
    #[inline]
    fn joins_borders(&self, place: usize) -> bool {
        place == self.cells + 1
    }

    /// Where the links between `chain` and `end` are kept. Two chains share one place.
    #[inline]
    fn place(&self, chain: usize, end: usize) -> usize {
        if end >= self.cells && end - self.cells < chain {
            (end - self.cells) * self.ends + self.cells + chain
        } else {
            chain * self.ends + end
        }
    }

    /// The AND rule, for a new link and those that came before it.
    fn combine(&mut self, touching: &[Set<N>], link: Link<N>) {
        if !self.take_up(link) {
            return;
        }
        let Link { chain, end, carrier, full } = link;
        if end >= self.cells {
            self.extend(chain, end - self.cells, carrier, full);
            self.extend(end - self.cells, chain, carrier, full);
        } else {
            // A semi link that ends at a cell is never queued.
            self.combine_at_cell(touching, chain, end, carrier);
        }
    }

    /// Whether a queued link is still kept, since a smaller one may have replaced it. A full one then counts as combined.
    #[inline]
    fn take_up(&mut self, link: Link<N>) -> bool {
        let place = self.place(link.chain, link.end);
        let pair = &mut self.pairs[place];
        if !link.full {
            return !pair.covers(link.carrier) && pair.semi[..pair.semis].contains(&link.carrier);
        }
        let Some(at) = pair.full[..pair.fulls].iter().position(|&known| known == link.carrier) else { return false };
        pair.full.swap(at, pair.combined);
        pair.combined += 1;
        true
    }

    /// The AND rule for a full link from `chain` to the empty cell `end`. Playing there leads on to a neighbour, over a
    /// bridge, or to another chain that reaches the cell.
    #[inline]
    fn combine_at_cell(&mut self, touching: &[Set<N>], chain: usize, end: usize, carrier: Set<N>) {
        let with_end = carrier | Set::one(end);
        for next in ((touching[end] & self.empty) - carrier - self.liberties[chain]).iter() {
            self.add_semi(chain, next, with_end);
        }
        for at in 0..self.bridges[end].len() {
            let (far, bridge) = self.bridges[end][at];
            if !carrier.meets(bridge | Set::one(far)) {
                self.add_semi(chain, far, with_end | bridge);
            }
        }
        for other in (0..self.liberties.len()).filter(|&other| other != chain) {
            let meeting = other * self.ends + end;
            for at in 0..self.pairs[meeting].combined {
                let second = self.pairs[meeting].full[at];
                if !second.meets(carrier) {
                    self.add_semi(chain, self.cells + other, with_end | second);
                }
            }
            // No link runs through a border.
            if chain >= 2 {
                self.prolong(other, chain, end, carrier, with_end);
            }
        }
    }

    /// Joins each link from `from` to the chain `middle` with a full link from there to `end`.
    fn prolong(&mut self, from: usize, middle: usize, end: usize, carrier: Set<N>, needed: Set<N>) {
        let before = self.place(from, self.cells + middle);
        for at in 0..self.pairs[before].combined {
            let first = self.pairs[before].full[at];
            if !first.meets(needed) {
                self.add_full(from, end, first | carrier);
            }
        }
        if from < MOST_SOURCES {
            for at in 0..self.pairs[before].semis {
                let first = self.pairs[before].semi[at];
                if !first.meets(needed) {
                    self.add_semi(from, end, first | carrier);
                }
            }
        }
    }

    /// Joins a link from `from` to the chain `middle` with each full link that leaves `middle`.
    fn extend(&mut self, from: usize, middle: usize, carrier: Set<N>, full: bool) {
        if middle < 2 || (!full && from >= MOST_SOURCES) {
            return;
        }
        let cells = self.cells;
        let far_cells = self.reach[middle] - carrier - self.liberties[from];
        let other_chains = (0..self.liberties.len()).filter(|&chain| chain != from && chain != middle);
        for end in far_cells.iter().chain(other_chains.map(|chain| cells + chain)) {
            let onward = self.place(middle, end);
            for at in 0..self.pairs[onward].combined {
                let second = self.pairs[onward].full[at];
                if second.meets(carrier) {
                    continue;
                }
                if full {
                    self.add_full(from, end, carrier | second);
                } else {
                    self.add_semi(from, end, carrier | second);
                }
            }
        }
    }

    /// Keeps and queues a full link, unless a known one needs less or there is no room.
    fn add_full(&mut self, chain: usize, end: usize, carrier: Set<N>) {
        let place = self.place(chain, end);
        if self.joins_borders(place) {
            return self.win(carrier);
        }
        let pair = &mut self.pairs[place];
        if pair.covers(carrier) {
            return;
        }
        // Drop the links that need more than this one. If any goes, that makes room.
        let mut kept = 0;
        let mut combined = 0;
        for at in 0..pair.fulls {
            if !carrier.within(pair.full[at]) {
                pair.full[kept] = pair.full[at];
                kept += 1;
                combined += usize::from(at < pair.combined);
            }
        }
        if kept >= MOST_FULLS {
            return;
        }
        pair.full[kept] = carrier;
        pair.fulls = kept + 1;
        pair.combined = combined;
        pair.semis = drop_supersets(&mut pair.semi[..pair.semis], carrier);
        if end < self.cells {
            self.reach[chain] |= Set::one(end);
        }
        self.queue.push(Link { chain, end, carrier, full: true });
    }

    fn win(&mut self, carrier: Set<N>) {
        if self.won.is_none_or(|known| carrier.len() < known.len()) {
            self.won = Some(carrier);
        }
    }

    /// Adds a semi link, unless a known link needs less. Only that test is inlined.
    #[inline]
    fn add_semi(&mut self, chain: usize, end: usize, carrier: Set<N>) {
        let place = self.place(chain, end);
        let pair = &self.pairs[place];
        if !pair.covers(carrier) && !pair.semi[..pair.semis].iter().any(|known| known.within(carrier)) {
            self.add_new_semi(place, Link { chain, end, carrier, full: false });
        }
    }

    fn add_new_semi(&mut self, place: usize, link: Link<N>) {
        let carrier = link.carrier;
        if self.joins_borders(place) {
            if self.moves_first {
                return self.win(carrier);
            }
            self.threats.push(carrier);
        }
        let pair = &mut self.pairs[place];
        let earlier = drop_supersets(&mut pair.semi[..pair.semis], carrier);
        pair.semis = earlier;
        if earlier < MOST_SEMIS {
            pair.semi[earlier] = carrier;
            pair.semis += 1;
            if link.end >= self.cells {
                self.queue.push(link);
            }
        }
        pair.shared &= carrier;
        // While some cell is in every semi link, no union of them can be full.
        if pair.shared.is_empty() {
            let semis = pair.semi;
            self.unite(place, link, &semis[..earlier], carrier, carrier, DEEPEST_UNION);
        }
    }

    /// The OR rule: semi links with no cell in common make a full link. Adds up to `more` of `semis` to the union.
    fn unite(&mut self, place: usize, link: Link<N>, semis: &[Set<N>], shared: Set<N>, union: Set<N>, more: usize) {
        // Some further link must avoid each shared cell, so it is enough to branch on those that avoid one.
        let Some(cell) = shared.first() else { return self.add_full(link.chain, link.end, union) };
        for &semi in semis.iter().filter(|semi| !semi.has(cell)) {
            if (more > 1 || !shared.meets(semi)) && !self.pairs[place].covers(union | semi) {
                self.unite(place, link, semis, shared & semi, union | semi, more - 1);
            }
        }
    }
}

/// Moves the sets that do not contain `small` to the front, and counts them.
fn drop_supersets<const N: usize>(sets: &mut [Set<N>], small: Set<N>) -> usize {
    let mut kept = 0;
    for at in 0..sets.len() {
        sets[kept] = sets[at];
        kept += usize::from(!small.within(sets[at]));
    }
    kept
}
