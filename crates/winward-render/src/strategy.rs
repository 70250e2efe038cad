//! Strategies in words.

use winward_answer::strategy::{Defeat, Recipe, Strategy};
use winward_core::{Outcome, Player};
use winward_lang::Rules;

use crate::claim::statement;
use crate::notation::{spell, spell_each};

/// The steps that the text shows. The JSON has them all.
const MOST_SHOWN: usize = 40;
/// The links of a tree that one step lists.
const LINKS_IN_A_STEP: usize = 8;

/// What a strategy achieves and how, in a sentence. `name` is that of a declared one.
pub fn summary(strategy: &Strategy, rules: &Rules, name: &str) -> String {
    let player = rules.player_name(strategy.player);
    let achieves = if strategy.guarantee == Outcome::Win { "wins" } else { "never loses" };
    let how = match &strategy.recipe {
        Recipe::Mirror(mirror) => return statement(mirror.claim()),
        Recipe::Trees(trees, _) => return statement(trees.claim()),
        Recipe::Declared(_) => return format!("Proved. With `{name}`, {player} {achieves}, whatever the replies."),
        Recipe::GrundyValues(_) => {
            let number = strategy.player.number();
            return format!(
                "Player {number} wins by always leaving parts whose Grundy values have the exclusive or 0."
            );
        }
        Recipe::Pairing(..) => "answer each move with its partner, and otherwise play anything".to_owned(),
        Recipe::Table(_) => "look each position up".to_owned(),
        Recipe::Formula(theorem, _) => match (&theorem.states.lose, &theorem.states.draw) {
            (Some(lose), Some(draw)) if strategy.guarantee == Outcome::Draw => {
                format!("always move to a position where `{lose}`, or failing that where `{draw}`")
            }
            (Some(lose), Some(_)) => format!("always move to a position where `{lose}`"),
            _ => {
                "always move to the position that the certificate's automaton labels worst for the opponent".to_owned()
            }
        },
    };
    format!("With this strategy, {player} {achieves}: {how}.")
}

/// Who can force what, where no strategy was found.
pub fn only_the_result(rules: &Rules, player: Player, guarantee: Outcome) -> String {
    let achieves = if guarantee == Outcome::Win { "wins" } else { "can hold a draw" };
    format!("Unknown. With best play {} {achieves}, but no strategy was found.", rules.player_name(player))
}

/// What a player needs besides the summary: the first move, pairs, trees, or the rows of a table.
pub fn steps(recipe: &Recipe) -> Vec<String> {
    match recipe {
        Recipe::Mirror(_) | Recipe::Declared(_) => Vec::new(),
        Recipe::Formula(_, first) | Recipe::GrundyValues(first) => {
            first.iter().map(|first| format!("Begin with {}.", spell(first))).collect()
        }
        Recipe::Pairing(_, pairs) => pairs.iter().map(|pair| spell_each(pair).join(" and ")).collect(),
        Recipe::Table(table) => table.moves.iter().map(|(at, chosen)| format!("at {at}: {chosen}")).collect(),
        Recipe::Trees(trees, links) => {
            let noun = if trees.cuts { "forest" } else { "tree" };
            let lines = links.iter().zip(1..).flat_map(|(links, number)| {
                links
                    .chunks(LINKS_IN_A_STEP)
                    .map(move |links| format!("{noun} {number}: {}", spell_each(links).join(" ")))
            });
            lines.collect()
        }
    }
}

/// How the strategy called `name` fails, after a play of so many moves.
pub fn defeat(name: &str, defeat: Defeat, moves: usize) -> String {
    let how = match defeat {
        _ if moves == 0 => "fails at the start.",
        Defeat::Loses => "loses to this play:",
        Defeat::HasNoMove => "has no move after this play:",
        Defeat::LosesEndlessPlay => "loses to endless play, which begins:",
    };
    format!("Refuted. `{name}` {how}")
}

/// The summary, then the play that beats the strategy or its first steps, and then the hints that it assumes.
pub fn to_text(summary: &str, line: &[String], steps: &[String], assumes: &[String]) -> String {
    let mut lines = vec![summary.to_owned()];
    if !line.is_empty() {
        lines.push(format!("  {}", line.join(" ")));
    }
    lines.extend(steps.iter().take(MOST_SHOWN).map(|step| format!("  {step}")));
    if steps.len() > MOST_SHOWN {
        lines.push(format!("  … and {} more, which --json lists", steps.len() - MOST_SHOWN));
    }
    let assumed = |hint| format!("That neither player can do better assumes `{hint}`, which held on every sample.");
    lines.extend(assumes.iter().map(assumed));
    lines.join("\n")
}
