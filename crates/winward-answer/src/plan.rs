//! The record of the planner's choices: each method that it considered, and what became of it.

use std::time::Duration;

use winward_core::Limit;

/// One way to an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Method {
    /// Two trees in a switching game.
    Switching,
    /// Answering each move with its image.
    Mirror,
    /// Disjoint pairs of cells in a claim game.
    Pairing,
    /// Strategy stealing, in a claim game or by a spare move.
    Stealing,
    /// The Grundy values of one heap.
    Heap,
    /// The sum of a list's entries.
    Entries,
    /// The sum of a board's regions.
    Regions,
    /// The search for Hex.
    Hex,
    /// A dense table over a few counters.
    Counters,
    /// A theorem for all sizes.
    Theorem,
    /// Plain search, which suits any game.
    Search,
    /// The sum of the independent parts that the moves show.
    Parts,
    /// The search for games in which a player claims cells in order to hold a set.
    Sets,
    /// The search for boards on which the players have different moves, and whoever has none loses.
    Partisan,
}

impl Method {
    const NAMES: [(Self, &str); 14] = [
        (Self::Switching, "switching"),
        (Self::Mirror, "mirror"),
        (Self::Pairing, "pairing"),
        (Self::Stealing, "stealing"),
        (Self::Heap, "heap"),
        (Self::Entries, "entries"),
        (Self::Regions, "regions"),
        (Self::Hex, "hex"),
        (Self::Counters, "counters"),
        (Self::Theorem, "theorem"),
        (Self::Search, "search"),
        (Self::Parts, "parts"),
        (Self::Sets, "sets"),
        (Self::Partisan, "partisan"),
    ];

    /// Every method.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::NAMES.into_iter().map(|(method, _)| method)
    }

    /// Its name, in lower case.
    pub fn word(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

/// Why a method does not answer a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The rules lack the structure that the method needs.
    OtherFamily,
    /// They have it, but no argument was found for this position.
    NoArgument,
    /// The method does not give what was asked for.
    CannotGive(Want),
    /// The method needs Grundy values, which only impartial games in normal play have.
    NoGrundyValues,
    /// The game is played for points, which the method does not count.
    Points,
    /// A number does not fit in 64 bits.
    WideNumbers,
    /// The position is larger than the method can take.
    TooLarge,
    /// A horizon asks for a search.
    Horizon,
    /// The prover gave up, for this reason.
    Unproved(String),
}

/// A part of a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// A move that keeps the outcome.
    AMove,
    /// The outcome of each move.
    EachMove,
    /// The number of moves to the end.
    Remoteness,
    /// Grundy values.
    GrundyValues,
    /// The values of a partisan game.
    Values,
    /// The outcome of a sum in misère play.
    MisereSum,
    /// A table whose starts are not listed.
    WholeRanges,
    /// A strategy for all of the game.
    Strategy,
}

/// What became of a method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It gave the answer.
    Answered,
    /// It does not apply.
    Declined(Obstacle),
    /// A limit stopped it.
    Stopped(Limit),
    /// It was at work when another method answered.
    Overtaken,
    /// Another method answered before it began.
    NotNeeded,
    /// Another method was asked for.
    Excluded,
    /// It met an error in the rules, or a false hint.
    Failed,
}

/// One method's part in a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The method.
    pub method: Method,
    /// What became of it.
    pub fate: Fate,
    /// For how many questions. A table, for one, asks a question for each value of its params.
    pub questions: u64,
    /// How long it worked on those.
    pub time: Duration,
}

/// What might turn an unknown into an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// A longer time limit.
    MoreTime,
    /// A higher limit on memory.
    MoreMemory,
    /// Keeping the layers of a strong solve on disk.
    Save,
    /// A horizon, for numbers that may grow without end.
    SetHorizon,
    /// A horizon that lies further out, or none.
    WiderHorizon,
    /// Letting the planner choose the method.
    AnyMethod,
    /// Asking for the outcome alone, which is known.
    OutcomeAlone,
    /// A smaller start.
    SmallerStart,
    /// Giving the prover the formula that it did not find.
    Claim,
}

impl Remedy {
    /// What helps against `limit` where nothing more is known of the question.
    pub fn usual(limit: Limit) -> &'static [Self] {
        match limit {
            Limit::Time => &[Self::MoreTime, Self::SmallerStart],
            Limit::Memory => &[Self::MoreMemory, Self::SmallerStart],
            Limit::Horizon => &[Self::WiderHorizon],
            Limit::Size => &[Self::SmallerStart],
            Limit::Method => &[Self::AnyMethod],
            _ => &[],
        }
    }
}

/// The planner's record of one run.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// In the order of the methods. A method has a step for each fate that it met.
    pub steps: Vec<Step>,
    /// If something was left unknown, what might help, the likeliest first.
    pub remedies: Vec<Remedy>,
}

impl Plan {
    /// Notes what became of `method` in one more question.
    pub fn note(&mut self, method: Method, fate: Fate, time: Duration) {
        if let Some(step) = self.steps.iter_mut().find(|step| step.method == method && step.fate == fate) {
            step.questions += 1;
            step.time += time;
        } else {
            let place = self.steps.partition_point(|step| step.method <= method);
            self.steps.insert(place, Step { method, fate, questions: 1, time });
        }
    }
}
