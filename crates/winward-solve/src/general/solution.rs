//! What an engine found.

pub use winward_core::Counts;
use winward_core::{Game, Limit, Outcome};

/// What is known of one position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The outcome for the player to move, if it is known.
    pub outcome: Option<Outcome>,
    /// The number of moves to the end when the winner hurries and the loser delays. A draw and a win by endless play
    /// have none, and a search does not find it.
    pub remoteness: Option<u64>,
}

impl Verdict {
    /// That of a value on [`winward_tiers::Scale::Outcomes`].
    #[doc(hidden)]
    pub fn of_value(value: i64) -> Self {
        let (outcome, remoteness) = winward_tiers::read_outcome(value);
        Self { outcome: Some(outcome), remoteness }
    }
}

/// The general engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Layer by layer, where every move lowers the game's height by one of a few steps.
    Layers,
    /// In order of height, where every move lowers it.
    Sweep,
    /// Backwards through the stored graph of moves, for any game.
    Graph,
    /// Depth first, for as long as the answer is not sure.
    Search,
    /// Tier by tier, where no move raises the height, with retrograde analysis inside each tier.
    Tiers,
}

impl Engine {
    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Layers => "layers",
            Self::Sweep => "sweep",
            Self::Graph => "graph",
            Self::Search => "search",
            Self::Tiers => "tiers",
        }
    }
}

/// An engine's table.
pub(crate) trait Verdicts: Send + Sync {
    /// What is known of a canonical position.
    fn verdict(&self, game: &dyn Game, position: &[u64]) -> Verdict;

    /// Its positions end to end, if it keeps them in one list.
    fn keys(&self) -> &[u64] {
        &[]
    }
}

/// The values of the positions that an engine met.
pub struct Solution {
    engine: Engine,
    tables: Vec<Box<dyn Verdicts>>,
    counts: Option<Counts>,
    limit: Option<Limit>,
}

impl Solution {
    pub(crate) fn new(
        engine: Engine,
        table: impl Verdicts + 'static,
        counts: Option<Counts>,
        limit: Option<Limit>,
    ) -> Self {
        Self { engine, tables: vec![Box::new(table)], counts, limit }
    }

    pub(crate) fn unknown(engine: Engine, limit: Limit) -> Self {
        Self { engine, tables: Vec::new(), counts: None, limit: Some(limit) }
    }

    pub(crate) fn with_limit(self, limit: Limit) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Asks `other` about whatever this solution does not know.
    pub(crate) fn backed_by(mut self, other: Self) -> Self {
        self.tables.extend(other.tables);
        self
    }

    /// What is known of `position` in `game`, which must be the game that was solved.
    pub fn verdict(&self, game: &dyn Game, position: &[u64]) -> Verdict {
        let mut key = smallvec::SmallVec::<[u64; 4]>::from_slice(position);
        game.canonical(&mut key);
        self.tables
            .iter()
            .map(|table| table.verdict(game, &key))
            .find(|verdict| verdict.outcome.is_some())
            .unwrap_or_default()
    }

    /// The positions that the sweep or the graph listed, end to end.
    pub(crate) fn keys(&self) -> &[u64] {
        self.tables.first().map_or(&[], |table| table.keys())
    }

    /// The engine that ran.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The outcomes of all reachable positions, if all were listed. Equivalent positions count once.
    pub fn counts(&self) -> Option<Counts> {
        self.counts
    }

    /// What kept some position from being explored, if anything did.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }
}

impl std::fmt::Debug for Solution {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Solution");
        fields
            .field("engine", &self.engine)
            .field("counts", &self.counts)
            .field("limit", &self.limit)
            .finish_non_exhaustive()
    }
}
