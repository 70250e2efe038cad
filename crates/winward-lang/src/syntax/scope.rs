//! Which names are in scope, and what they stand for.

use rustc_hash::FxHashMap;
use winward_core::Player;

use super::call::TEXT_FUNCTIONS;
use super::habits;
use super::parser::{Parsed, Parser, Reported};
use crate::suggest::most_alike;
use crate::tree::{Builtin, Global, Local, Type};
use crate::{Rules, Span, nearest};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Global(Global),
    Function(usize),
    Player(Player),
    Local(usize),
    /// The function whose body is being read.
    Unfinished,
    /// A name whose declaration had an error. Its uses add no further message.
    Broken,
}

#[derive(Default)]
pub(super) struct Scope {
    meanings: FxHashMap<String, Meaning>,
    /// Every local of the present declaration, by slot.
    pub(super) locals: Vec<Local>,
    /// The slots that are in scope, oldest first.
    visible: Vec<usize>,
    /// Slots that outlived their `if`, because each branch bound them. Their names may be declared afresh.
    pub(super) lingering: Vec<usize>,
    /// The slots that earlier branches of the enclosing `if` bound, for a `let` of the same name to share.
    pub(super) siblings: Vec<usize>,
}

impl Scope {
    pub(super) fn of(rules: &Rules) -> Self {
        let globals = rules.globals.iter().map(|&global| (rules.global(global).0, Meaning::Global(global)));
        let functions = rules.functions.iter().enumerate().map(|(index, f)| (&*f.name, Meaning::Function(index)));
        let players = rules.players.iter().flatten().zip([Player::First, Player::Second]);
        let all = globals.chain(functions).chain(players.map(|(name, player)| (&**name, Meaning::Player(player))));
        Self { meanings: all.map(|(name, meaning)| (name.to_owned(), meaning)).collect(), ..Self::default() }
    }

    pub(super) fn get(&self, name: &str) -> Option<Meaning> {
        self.meanings.get(name).copied()
    }

    pub(super) fn set(&mut self, name: &str, meaning: Meaning) {
        self.meanings.insert(name.to_owned(), meaning);
    }

    /// Makes `name`, unless it means something, one whose uses add no further message. An error must have been reported.
    pub(super) fn excuse(&mut self, name: &str) {
        self.meanings.entry(name.to_owned()).or_insert(Meaning::Broken);
    }

    /// A mark to which [`Scope::leave`] returns.
    pub(super) fn mark(&self) -> usize {
        self.visible.len()
    }

    /// Ends the locals that were bound since `mark`, and returns their slots.
    pub(super) fn leave(&mut self, mark: usize) -> Vec<usize> {
        let ended = self.visible.split_off(mark);
        for &slot in &ended {
            self.meanings.remove(&self.locals[slot].name);
        }
        ended
    }

    pub(super) fn reveal(&mut self, slot: usize) {
        self.meanings.insert(self.locals[slot].name.clone(), Meaning::Local(slot));
        self.visible.push(slot);
    }

    /// Ends a declaration, and returns its locals.
    pub(super) fn finish(&mut self) -> Vec<Local> {
        self.leave(0);
        self.lingering.clear();
        self.siblings.clear();
        std::mem::take(&mut self.locals)
    }
}

impl Parser<'_> {
    /// Fails if `name` is taken.
    pub(super) fn ensure_free(&mut self, name: &str, span: Span) -> Parsed<()> {
        let kind = match self.scope.get(name) {
            None | Some(Meaning::Broken) => return Ok(()),
            Some(Meaning::Local(slot)) if name == "_" || self.scope.lingering.contains(&slot) => return Ok(()),
            Some(Meaning::Local(_)) => "a name in this declaration",
            Some(Meaning::Global(Global::State(_))) => "a part of the state",
            Some(Meaning::Global(Global::Constant(_))) => "a constant",
            Some(Meaning::Function(_) | Meaning::Unfinished) => "a function",
            Some(Meaning::Player(_)) => "a player",
        };
        Err(self.fail_with(span, format!("`{name}` is already {kind}"), "choose another name"))
    }

    /// Brings a new local into scope, and returns its slot.
    pub(super) fn bind(&mut self, name: &str, span: Span, is_let: bool) -> Parsed<usize> {
        self.ensure_free(name, span)?;
        let scope = &mut self.scope;
        let shared = scope.siblings.iter().find(|&&slot| is_let && name != "_" && scope.locals[slot].name == name);
        let slot = shared.copied().unwrap_or(scope.locals.len());
        match scope.locals.get_mut(slot) {
            Some(local) => local.mutable = true,
            None => scope.locals.push(Local { name: name.to_owned(), ty: Type::NUMBER, mutable: false }),
        }
        scope.reveal(slot);
        Ok(slot)
    }

    /// Reports a call of what is no function, with the functions that come nearest.
    pub(super) fn unknown_function(&mut self, name: &str, span: Span) -> Reported {
        let nearest: Vec<String> =
            most_alike(name, Builtin::names().chain(TEXT_FUNCTIONS)).map(|near| format!("`{near}`")).collect();
        let help = format!("the nearest built-in functions are {}; or define it above, with `def`", nearest.join(", "));
        self.unknown(name, span, &help)
    }

    /// Reports a name that is not in scope, with the likeliest remedy. Each name is reported once.
    pub(super) fn unknown(&mut self, name: &str, span: Span, otherwise: &str) -> Reported {
        let known = self.scope.meanings.iter().filter(|(_, meaning)| **meaning != Meaning::Broken);
        let known = known.map(|(name, _)| name.as_str());
        let words = Builtin::names().chain(["mover", "other", "stuck", "first", "second", "true", "false", "again"]);
        let help = if let Some(habit) = habits::unknown_name(name) {
            habit.to_owned()
        } else if self.scope.locals.iter().any(|local| local.name == name) {
            format!("the earlier `{name}` ended with its own block; declare it before that block")
        } else if let Some(near) = nearest(name, known).or(nearest(name, words.map(|word| word as &str))) {
            format!("did you mean `{near}`?")
        } else {
            otherwise.to_owned()
        };
        self.scope.excuse(name);
        self.fail_with(span, format!("unknown name `{name}`"), help)
    }
}
