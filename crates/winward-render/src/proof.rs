//! The sentences about all positions at once.

use winward_answer::proof::{Argument, Proved, Setback};
use winward_core::{Measure, Outcome};
use winward_lang::Value;
use winward_verify::every_size::Reason;

use crate::automaton::Listed;
use crate::notation::coordinate_names;
use crate::picture::Picture;
use crate::words::outcome_verb;

/// The first line about a theorem with this statement.
pub fn proved(statement: &str) -> String {
    format!("Proved. {statement}")
}

/// What stood in the way of a proof, as a clause.
pub fn setback(setback: &Setback) -> String {
    match setback {
        Setback::Limit(limit) => limit.to_string(),
        Setback::Prover(reason) => reason.clone(),
        Setback::NoPeriod(computed, limit) => format!("the first {computed} values prove no period, and then {limit}"),
        Setback::ClaimNotCompared => {
            "the values are periodic, but automata could not compare the claim with them".into()
        }
        Setback::Splits => "a game that splits is proved only by its Grundy values, which --grundy asks for, and with lists of one length".into(),
    }
}

/// The first line where nothing was proved, for this reason.
pub fn unknown(reason: &str) -> String {
    format!("Unknown: {reason}.")
}

/// Where a claim is wrong. `grundy` has the true value and the claimed one, if the claim was about those.
pub fn refuted(
    at: &[(String, Value)],
    outcome: Outcome,
    grundy: Option<(u64, &Value)>,
    chosen: Option<&str>,
) -> String {
    let at: Vec<String> = at.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let truth = match (grundy, chosen) {
        (Some((value, claimed)), _) => format!("the Grundy value is {value}, not {claimed}"),
        _ if outcome == Outcome::Lose => "the player to move loses, though the claim does not hold there".to_owned(),
        (None, Some(chosen)) => format!("the player to move {}, by {chosen}", outcome_verb(Some(outcome))),
        (None, None) => format!("the player to move {}", outcome_verb(Some(outcome))),
    };
    format!("Refuted. At {}, {truth}.", at.join(", "))
}

/// A formula in `measure` that fits a table.
pub fn conjectured_formula(formula: &str, measure: Measure, checked_to: u64, longest: Option<u64>) -> String {
    let lists = longest.map_or(String::new(), |longest| format!(", in lists of up to {longest} entries"));
    let subject = match measure {
        Measure::Grundy => "the Grundy value is",
        Measure::Outcome => "the player to move loses exactly when",
    };
    format!(
        "Conjecture, not proved: {subject} `{formula}`. It was checked where the numbers add up to at most {checked_to}{lists}."
    )
}

/// A period that the Grundy values so far have.
pub fn conjectured_period(period: u64, preperiod: u64, checked_to: u64) -> String {
    format!(
        "Conjecture, not proved: the Grundy values have period {period} from {preperiod} on. It was checked up to {checked_to}."
    )
}

/// The form that the theorems for some values of a param have in common.
pub fn common_form(formula: &str) -> String {
    format!("Conjecture, proved only for the values above: `{formula}`.")
}

/// The period along one of several numbers.
pub fn period_along(name: &str, period: u64, preperiod: u64) -> String {
    format!("Along {name} the values have period {period}, from {preperiod} on.")
}

/// The period of the Grundy values of one heap, where they grow by `saltus` with each.
pub fn saltus(period: u64, preperiod: u64, saltus: u64) -> String {
    format!("The values satisfy g(n + {period}) = g(n) + {saltus} for all n >= {preperiod}.")
}

/// The winning move, from the lines of a strategy.
pub fn reply(rules: &[String]) -> String {
    let lines: String = rules.iter().map(|rule| format!("\n    {rule}")).collect();
    format!("From each position that is won, this strategy wins:{lines}")
}

/// Why a theorem about every size holds.
pub fn reasons(reasons: &[Reason]) -> String {
    let clause = |reason: &Reason| match reason {
        Reason::Mirror { turn, swaps, opens } => {
            let who = if *opens { "the player to move makes the board symmetric, and then" } else { "the opponent" };
            let swapped = swaps.map_or(String::new(), |[a, b]| format!(", with {a} and {b} swapped"));
            Some(format!("{who} answers each move with its image under {}{swapped}", turn.words()))
        }
        Reason::Stealing { swap } => Some(format!(
            "there is no draw, and {} swaps the players, so a winning strategy of the opponent's could be stolen",
            swap.words()
        )),
        Reason::SpareMove => {
            Some("some move either wins or has a winning reply, which could have been played at once".to_owned())
        }
        Reason::NoMove => Some("there is no move at all".to_owned()),
        Reason::Solved(_) => None,
    };
    let mut clauses: Vec<String> = reasons.iter().filter_map(clause).collect();
    clauses.extend((clauses.len() < reasons.len()).then(|| "the board is one of a few that were searched".to_owned()));
    format!("That is because {}.", clauses.join("; or else "))
}

/// What introduces the table of an automaton.
pub fn only_an_automaton(table: &str) -> String {
    format!("No formula was found, only that automaton. {table}")
}

/// The Grundy value of a list of any length.
pub fn any_length(value: &str) -> String {
    format!(
        "The entries are independent games, so for any number of them the Grundy value is `{value}`, and the player to \
         move loses exactly when it is 0."
    )
}

/// What the coordinate with this index is called.
pub fn coordinate_name(proved: &Proved, index: usize) -> String {
    coordinate_names(&proved.game).swap_remove(index)
}

fn listed(proved: &Proved) -> Option<Listed> {
    let Argument::Theorem(theorem, ..) = &proved.argument else { return None };
    Listed::new(&proved.game, theorem)
}

/// The theorem's automaton as a table, if it has one.
pub fn automaton_table(proved: &Proved) -> Option<String> {
    Some(listed(proved)?.text())
}

/// The same as a picture, if it is small enough to draw.
pub fn automaton_picture(proved: &Proved) -> Option<Picture> {
    listed(proved)?.picture()
}
