//! A formula about what a move leaves, as one about the position before it.

use winward_lang::Rules;
use winward_lang::tree::{MoveRule, StatementKind, Variable};

use super::varying::Varying;

fn is_in_a_word(symbol: char) -> bool {
    symbol.is_alphanumeric() || symbol == '_'
}

/// `text` with each name that `replacements` has put in place. A name may end in constant indices, and the longest that
/// matches counts. Each replacement says whether it needs brackets beside an operator.
pub(crate) fn substituted(text: &str, replacements: &[(String, String, bool)]) -> String {
    let mut result = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let matches = |(name, ..): &&(String, String, bool)| {
            rest.strip_prefix(name.as_str()).is_some_and(|after| !after.starts_with(is_in_a_word))
        };
        let (taken, piece) = match replacements.iter().filter(matches).max_by_key(|own| own.0.len()) {
            Some((name, new, needs_brackets)) => {
                let stands_alone =
                    result.trim_end().ends_with(['(', '[', ',']) && rest[name.len()..].starts_with([')', ']', ',']);
                (name.len(), if *needs_brackets && !stands_alone { format!("({new})") } else { new.clone() })
            }
            None => {
                let word = rest.find(|symbol| !is_in_a_word(symbol)).unwrap_or(rest.len()).max(first.len_utf8());
                (word, rest[..word].to_owned())
            }
        };
        result += &piece;
        rest = &rest[taken..];
    }
    result
}

/// The condition that some move of `rule` leaves a position at which `condition` holds, as far as its head and its
/// assignments say. The body must be a plain list of steps.
pub(crate) fn after_some_move(rules: &Rules, rule: &MoveRule, condition: &str) -> Option<String> {
    let text = |expr: &winward_lang::tree::Expr| rules.source.slice(expr.span).to_owned();
    let mut names = Varying::within(rules);
    names.taken.extend(rule.locals.iter().map(|local| local.name.clone()));
    let choices =
        rule.choices.iter().map(|choice| format!("for {} in {}", rule.locals[choice.slot].name, text(&choice.list)));
    let mut clauses: Vec<String> =
        choices.chain(rule.guard.iter().map(|guard| format!("if {}", text(guard)))).collect();
    let mut replacements: Vec<(String, String, bool)> = Vec::new();
    for statement in &rule.body {
        let (state, indices, operator, value) = match &statement.kind {
            StatementKind::Assign { target: Variable::State(state), indices, operator, value } => {
                (*state, indices, operator, value)
            }
            StatementKind::Again => continue,
            _ => return None,
        };
        let name = &rules.states[state].name;
        let place = names.unused("place");
        let old = if indices.is_empty() { name.clone() } else { format!("{name}[{place}]") };
        let value = text(value);
        let value = if value.chars().all(is_in_a_word) { value } else { format!("({value})") };
        let new = operator.map_or(value.clone(), |operator| format!("{old} {} {value}", operator.symbol()));
        let new = match &indices[..] {
            [] => new,
            [index] => format!("[{new} if {place} == {} else {old} for {place} in indices({name})]", text(index)),
            _ => return None,
        };
        let new = substituted(&new, &replacements);
        replacements.retain(|(earlier, ..)| earlier != name);
        replacements.push((name.clone(), new, indices.is_empty()));
    }
    // A generator needs a first `for`.
    if rule.choices.is_empty() {
        clauses.insert(0, format!("for {} in [0]", names.unused("once")));
    }
    Some(format!("any({} {})", substituted(condition, &replacements), clauses.join(" ")))
}
