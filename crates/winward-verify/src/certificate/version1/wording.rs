//! The sentences of version 1, which stored its claim in English. They are frozen: a change to any word would reject
//! true certificates. They serve only to check such files, and nothing else may use them.

use winward_core::Measure;
use winward_structure::boards::Turn;

use crate::Claim;
use crate::claim::{Cell, Fixed, Guarantee, NoDraw, Role, Scope, Shape, Source, Symmetry, Values};

/// The two ways in which version 1 may word a claim.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// With its whole scope.
    Scoped,
    /// With nothing that comes from the game: no conditions, and cells by their numbers.
    Bare,
}

pub(super) fn sentence(claim: &Claim, form: Form) -> String {
    match claim {
        Claim::Values(values) => values_sentence(values, form),
        // No file of this version has one, so no sentence is its own.
        Claim::Quotient { .. } => format!("{claim:?}"),
        Claim::Period { scope, period, preperiod, skips_sizes, besides } => {
            let opening = match conditions(scope, form) {
                Some(conditions) => format!("Where {conditions}, the"),
                None => "The".to_owned(),
            };
            let mut text = format!(
                "{opening} Grundy values satisfy g(n + {period}) = g(n) for all n >= {preperiod}, and no smaller \
                 period or earlier start will do."
            );
            if *skips_sizes {
                text += " Here g(n) is 0 if n is no valid heap.";
            }
            if let Some(values) = besides {
                text += &format!(" {}", values_sentence(values, form));
            }
            text
        }
        Claim::Mirror { opening, symmetry, width, swaps } => {
            let mut image = symmetry_phrase(symmetry, form);
            if let Some(width) = width {
                image += &format!(", read in rows of {width}");
            }
            if let Some([a, b]) = swaps {
                image += &format!(", with {a} and {b} swapped");
            }
            format!("{} answers each move with its image under {image}.", answerer(opening.as_deref()))
        }
        Claim::Stealing { swap, no_draw } => {
            let theorem = match no_draw {
                NoDraw::HexTheorem => "the Hex theorem",
                NoDraw::PlanarDuality => "the duality of paths and cuts in a planar graph",
            };
            format!(
                "The player to move wins, though no move is named. By {theorem} there is no draw, so by Zermelo's \
                 theorem one player can force a win. Since {} swaps the players, the opponent's strategy could be \
                 stolen.",
                turn_phrase(*swap)
            )
        }
        Claim::SpareMove { spare } => format!(
            "The player to move wins, though no move is named. By Zermelo's theorem {spare} either wins or has a \
             winning reply, and what any reply leaves can be reached in one move now."
        ),
        Claim::Pairing(guarantees) => {
            let sentence = |own| format!("{} by answering each cell with its partner.", guarantee_clause(own));
            guarantees.iter().map(sentence).collect::<Vec<_>>().join(" ")
        }
        Claim::Trees { opening, winner } => {
            let how = match winner {
                Role::Joiner => "each cut of one of two spanning trees with the link of the other that mends it",
                Role::Cutter => {
                    "each link taken from one of two forests by cutting the cycle or the path that it completes in \
                     the other"
                }
            };
            format!("{} answers {how}.", answerer(opening.as_deref()))
        }
        Claim::StrategyTable(own) => format!("{} by following the certificate's table.", guarantee_clause(own)),
    }
}

fn values_sentence(values: &Values, form: Form) -> String {
    let mut clauses = Vec::new();
    if values.lose.is_none() && values.grundy.is_none() {
        let measure = match values.measure {
            Measure::Outcome => "outcome",
            Measure::Grundy => "Grundy value",
        };
        let source = match values.source {
            Source::Automaton => "the certificate's automaton",
            Source::List => "the certificate's list",
            Source::Period | Source::Formula => "those values",
        };
        clauses.push(format!("the {measure} is given by {source}"));
    }
    if let Some(lose) = &values.lose {
        clauses.push(format!("the player to move loses exactly when `{lose}`"));
    }
    match values.draw.as_deref() {
        Some("false") => clauses.push("there is no draw".to_owned()),
        Some(draw) => clauses.push(format!("it is a draw exactly when `{draw}`")),
        None => {}
    }
    if let Some(grundy) = &values.grundy {
        clauses.push(format!("the Grundy value is `{grundy}`"));
    }
    format!("{}, {}.", scope_phrase(&values.scope, form), clauses.join(", and "))
}

fn scope_phrase(scope: &Scope, form: Form) -> String {
    match (&scope.free, conditions(scope, form)) {
        (None, None) => "In every valid position".to_owned(),
        (None, Some(conditions)) => format!("In every valid position where {conditions}"),
        (Some(free), None) => format!("For every valid start with any {}", free.join(", ")),
        (Some(free), Some(conditions)) => {
            format!("For every valid start with any {}, where {conditions}", free.join(", "))
        }
    }
}

/// All that the scope holds fixed, if there is anything.
fn conditions(scope: &Scope, form: Form) -> Option<String> {
    if form == Form::Bare {
        return None;
    }
    let mut conditions: Vec<String> = scope.fixed.iter().map(fixed_clause).collect();
    if let Some(mover) = &scope.mover {
        let name = mover.name.clone().unwrap_or_else(|| format!("player {}", mover.player));
        conditions.push(format!("{name} is to move"));
    }
    if scope.misere {
        conditions.push("play is misère".to_owned());
    }
    let last = conditions.pop()?;
    Some(if conditions.is_empty() { last } else { format!("{} and {last}", conditions.join(", ")) })
}

fn fixed_clause(fixed: &Fixed) -> String {
    match fixed {
        Fixed::Param { name, value } | Fixed::Start { name, value } => format!("`{name} = {value}`"),
        Fixed::Shape { name, shape } => match shape {
            Shape::Entries(1) => format!("`{name}` has 1 entry"),
            Shape::Entries(count) => format!("`{name}` has {count} entries"),
            Shape::Grid { rows: 1, columns } => format!("`{name}` has 1 row of {columns}"),
            Shape::Grid { rows, columns } => format!("`{name}` has {rows} rows of {columns}"),
            Shape::Like(value) => format!("`{name}` has the shape of `{value}`"),
        },
    }
}

fn symmetry_phrase(symmetry: &Symmetry, form: Form) -> String {
    match symmetry {
        Symmetry::Turn(turn) => turn_phrase(*turn).to_owned(),
        Symmetry::Exchange { pairs, more } => {
            let pair = |[a, b]: &[Cell; 2]| format!("{} with {}", cell_name(a, form), cell_name(b, form));
            let named: Vec<String> = pairs.iter().map(pair).collect();
            let rest = if *more > 0 { format!(", and {more} more pairs") } else { String::new() };
            format!("the exchange of {}{rest}", named.join(", "))
        }
    }
}

fn cell_name(cell: &Cell, form: Form) -> String {
    match (&cell.name, form) {
        (Some(name), Form::Scoped) => format!("`{name}`"),
        _ => format!("cell {}", cell.number),
    }
}

/// Who wins by answering, up to the verb: the player to move after an opening, and otherwise the opponent.
fn answerer(opening: Option<&str>) -> String {
    match opening {
        Some(opening) => format!("The player to move wins: she plays {opening}, and then"),
        None => "The player to move loses: the opponent".to_owned(),
    }
}

fn guarantee_clause(Guarantee { player, wins }: &Guarantee) -> String {
    format!("Player {player} {}", if *wins { "wins" } else { "does not lose" })
}

fn turn_phrase(turn: Turn) -> &'static str {
    match turn {
        Turn::Identity => "leaving the board as it is",
        Turn::HalfTurn => "a half turn of the board",
        Turn::LeftRight => "reflection from left to right",
        Turn::TopBottom => "reflection from top to bottom",
        Turn::Diagonal => "reflection in the main diagonal",
        Turn::OtherDiagonal => "reflection in the other diagonal",
    }
}
