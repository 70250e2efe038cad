//! The built-in functions: their names and how they are called.

/// The direction in which `joins` looks for a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    /// Top to bottom.
    Down,
    /// Left to right.
    Across,
}

/// Which cells touch, for `joins`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cells {
    /// In four directions.
    Square,
    /// Also up to the right and down to the left.
    Hex,
}

impl Cells {
    /// The steps in row and column from a cell to those that touch it.
    pub fn steps(self) -> &'static [(isize, isize)] {
        let all = &[(0, 1), (0, -1), (1, 0), (-1, 0), (-1, 1), (1, -1)];
        if self == Self::Hex { all } else { &all[..4] }
    }
}

/// A built-in function.
///
/// In the tree, `min`, `max`, `gcd` and `xor` always have one argument, a list; `digits` and `grid` have all of theirs;
/// and `joins` has the board and the value, with its two words held here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the language reference describes each")]
pub enum Builtin {
    Abs,
    Adjacency,
    All,
    Any,
    BitColumns,
    BitCount,
    CompleteGraph,
    Count,
    CycleGraph,
    Digits,
    Divisors,
    EdgesOf,
    Factors,
    Flatten,
    FloorPhi,
    FloorSqrt,
    Gcd,
    Get,
    Grid,
    GridGraph,
    IndexOf,
    Indices,
    IsFibonacci,
    IsPower,
    IsPrime,
    IsSquare,
    Isqrt,
    Joins(Way, Cells),
    Len,
    Line,
    Max,
    Min,
    Neighbours,
    PathGraph,
    Permutations,
    Product,
    Reachable,
    Reversed,
    Sorted,
    Subsets,
    Sum,
    TrailingZeros,
    Unique,
    Without,
    Xor,
    Zeckendorf,
}

/// Each function with its name and its arguments.
const BUILTINS: [(Builtin, &str, &[&str]); 46] = [
    (Builtin::Abs, "abs", &["n"]),
    (Builtin::Adjacency, "adjacency", &["edges", "n"]),
    (Builtin::All, "all", &["booleans"]),
    (Builtin::Any, "any", &["booleans"]),
    (Builtin::BitColumns, "bit_columns", &["numbers"]),
    (Builtin::BitCount, "bit_count", &["n"]),
    (Builtin::CompleteGraph, "complete_graph", &["n"]),
    (Builtin::Count, "count", &["booleans"]),
    (Builtin::CycleGraph, "cycle_graph", &["n"]),
    (Builtin::Digits, "digits", &["n", "base"]),
    (Builtin::Divisors, "divisors", &["n"]),
    (Builtin::EdgesOf, "edges_of", &["graph"]),
    (Builtin::Factors, "factors", &["n"]),
    (Builtin::Flatten, "flatten", &["list"]),
    (Builtin::FloorPhi, "floor_phi", &["n"]),
    (Builtin::FloorSqrt, "floor_sqrt", &["k", "n"]),
    (Builtin::Gcd, "gcd", &["numbers"]),
    (Builtin::Get, "get", &["board", "r", "c", "outside"]),
    (Builtin::Grid, "grid", &["rows", "cols", "value"]),
    (Builtin::GridGraph, "grid_graph", &["rows", "cols"]),
    (Builtin::IndexOf, "index", &["list", "v"]),
    (Builtin::Indices, "indices", &["list"]),
    (Builtin::IsFibonacci, "is_fibonacci", &["n"]),
    (Builtin::IsPower, "is_power", &["n", "base"]),
    (Builtin::IsPrime, "is_prime", &["n"]),
    (Builtin::IsSquare, "is_square", &["n"]),
    (Builtin::Isqrt, "isqrt", &["n"]),
    (Builtin::Joins(Way::Down, Cells::Square), "joins", &["board", "v", "way", "cells"]),
    (Builtin::Len, "len", &["list"]),
    (Builtin::Line, "line", &["board", "v", "k"]),
    (Builtin::Max, "max", &["list"]),
    (Builtin::Min, "min", &["list"]),
    (Builtin::Neighbours, "neighbours", &["edges", "v"]),
    (Builtin::PathGraph, "path_graph", &["n"]),
    (Builtin::Permutations, "permutations", &["list"]),
    (Builtin::Product, "product", &["lists"]),
    (Builtin::Reachable, "reachable", &["edges", "v"]),
    (Builtin::Reversed, "reversed", &["list"]),
    (Builtin::Sorted, "sorted", &["list"]),
    (Builtin::Subsets, "subsets", &["list", "size"]),
    (Builtin::Sum, "sum", &["numbers"]),
    (Builtin::TrailingZeros, "trailing_zeros", &["n"]),
    (Builtin::Unique, "unique", &["list"]),
    (Builtin::Without, "without", &["list", "i"]),
    (Builtin::Xor, "xor", &["numbers"]),
    (Builtin::Zeckendorf, "zeckendorf", &["n"]),
];

impl Builtin {
    pub(crate) fn named(name: &str) -> Option<Self> {
        BUILTINS.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        BUILTINS.iter().map(|entry| entry.1)
    }

    /// Its name in the language.
    pub fn name(self) -> &'static str {
        self.entry().1
    }

    /// Whether a small argument can give a vast value.
    pub fn can_be_vast(self) -> bool {
        use Builtin::*;
        matches!(self, Adjacency | CompleteGraph | CycleGraph | GridGraph | PathGraph | Permutations | Subsets)
    }

    pub(crate) fn parameters(self) -> &'static [&'static str] {
        self.entry().2
    }

    fn entry(self) -> &'static (Self, &'static str, &'static [&'static str]) {
        let same = |entry: &&(Self, _, _)| std::mem::discriminant(&entry.0) == std::mem::discriminant(&self);
        BUILTINS.iter().find(same).expect("the table lists every built-in")
    }
}
