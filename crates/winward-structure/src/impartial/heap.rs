//! Games on one heap. Their moves are guessed from the small heaps, and the guess is then proved for all heaps.
//!
//! The rules are lowered to one formula: "some move from heap `n` leaves the heaps `a <= b`". The interpreter lists the
//! moves of the first heaps, and takes, splits and a few extra moves are read off those. Automata then decide whether
//! that guess and the formula agree for every `n`. If not, they name a heap, and the guess is made again from twice as
//! many. So the guessing may be careless: only what the automata have confirmed is returned.
//!
//! The interpreter's steps and those of each operation on automata are capped, and running out means no fact.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use winward_automata::logic::{Compiler, Formula, Logic, Point, Precision, Term, Var};
use winward_automata::{Numeration, Space, Stop};
use winward_core::heap::{Extra, HeapRules, Split, Take};
use winward_core::{Budget, Outcome, Player};
use winward_lang::tree::Type;
use winward_lang::{Expansion, Instance, Interpreter, Move, Position, Value};

use crate::facts::{Facts, once};
use crate::symbolic::{Branch, FormulaAudit, Lowering, Place, Sym};

/// The interpreter's steps that guessing may take, and the steps of one operation on automata.
const GUESSING_STEPS: u64 = 300_000;
const AUTOMATON_STEPS: usize = 1 << 19;

/// The last heap from which the first guess is made.
const FIRST_GUESS: usize = 40;
/// A guess with more takes than this, or more extra moves, is given up.
const MOST_LISTED: usize = 200;

/// What each move of one heap leaves: the smaller and the larger heap, with 0 for a missing one.
type Options = BTreeSet<[usize; 2]>;

/// Compiles formulas about heaps.
fn compiler_for(logic: Logic, budget: &Budget) -> Result<Compiler, Stop> {
    Compiler::new(logic, Space::new(Numeration::Base(2), budget, AUTOMATON_STEPS), Precision::default())
}

/// The position with a heap of `n`.
pub fn heap_at(n: u64) -> Position {
    Position { state: vec![Value::Int(n as i64)], mover: Player::First }
}

/// The point at which `size` is the heap of `position`.
pub fn heap_point(size: Var, position: &Position) -> Point {
    position.state[0].as_int().map(|heap| (size, heap.unsigned_abs().into())).into_iter().collect()
}

/// A game on one heap whose moves are known for every size.
#[derive(Clone, Debug)]
pub struct HeapGame {
    /// The moves; none if a move may leave any smaller heap and nothing else, so that a heap's size is its value.
    pub moves: Option<HeapRules>,
    /// Whether every size from 0 up is a valid heap.
    pub has_every_size: bool,
}

impl HeapGame {
    /// The game, if it is of this family and in normal play.
    pub fn new<'a>(instance: &'a Instance, budget: &Budget) -> Result<Option<&'a Self>, Stop> {
        if instance.is_misere() {
            return Ok(None);
        }
        // What automata cannot decide is remembered as no fact, but a limit is not.
        let read = || match Self::read(instance, budget) {
            Err(Stop::TooLarge | Stop::Inexpressible(_)) => Ok(None),
            other => other,
        };
        once(&Facts::of(instance).heap, read).map(Option::as_ref)
    }

    fn read(instance: &Instance, budget: &Budget) -> Result<Option<Self>, Stop> {
        let Some(mut reader) = HeapReader::new(instance, budget)? else { return Ok(None) };
        let has_every_size = reader.has_every_size()?;
        if reader.is_nim_heap()? {
            return Ok(Some(Self { moves: None, has_every_size }));
        }
        Ok(reader.rules()?.map(|moves| Self { moves: Some(moves), has_every_size }))
    }
}

/// Decides statements about the moves of a game whose state is one heap.
pub struct HeapReader<'a> {
    instance: &'a Instance,
    budget: &'a Budget,
    compiler: Compiler,
    /// A heap, and the smaller and the larger of the two that a move leaves; a missing one is 0.
    vars: [Var; 3],
    /// Whether some move does that.
    leaves: Formula,
    valid: Formula,
}

impl<'a> HeapReader<'a> {
    /// Nothing unless the game is impartial and in normal play, has no error, no extra turn and only lost endings, and
    /// each move leaves at most two heaps.
    pub fn new(instance: &'a Instance, budget: &'a Budget) -> Result<Option<Self>, Stop> {
        let rules = instance.rules();
        let is_heap = matches!(&rules.states[..], [only] if only.ty == Type::NUMBER)
            && instance.domains()[0].least().is_some_and(|least| least >= 0);
        if !is_heap || !rules.is_impartial() || rules.has_again() || instance.is_misere() {
            return Ok(None);
        }
        let mut logic = Logic::default();
        let vars = [(); 3].map(|()| logic.fresh());
        let mut lowering = Lowering::new(instance, &mut logic, place(vars[0].into()), budget);
        let valid = lowering.valid()?;
        let expansion = lowering.expand()?;
        let fault = lowering.fault();
        let mut cases = Vec::new();
        for branch in &expansion.branches {
            let Some(leaves) = leaves(&mut logic, branch, [vars[1].into(), vars[2].into()]) else { return Ok(None) };
            cases.push(logic.exists(&branch.vars, leaves));
        }
        let parts = [valid, expansion.live, logic.any(cases), logic.at_most(vars[1], vars[2])];
        let leaves = logic.all(parts);
        let irregular =
            logic.any([fault, expansion.ended[Outcome::Draw as usize], expansion.ended[Outcome::Win as usize]]);
        let irregular = logic.all([valid, irregular]);
        let mut compiler = compiler_for(logic, budget)?;
        if compiler.example(irregular)?.is_some() {
            return Ok(None);
        }
        let point_of = |position: &Position| heap_point(vars[0], position);
        FormulaAudit { instance, compiler: &mut compiler, point_of: &point_of }
            .audit_play(&[(valid, &expansion)], budget)?;
        Ok(Some(Self { instance, budget, compiler, vars, leaves, valid }))
    }

    /// Whether every size from 0 up is a valid heap.
    pub fn has_every_size(&mut self) -> Result<bool, Stop> {
        Ok(self.compiler.example(!self.valid)?.is_none())
    }

    /// Whether a move can leave any smaller heap, and nothing else. The heap's size is then its value.
    fn is_nim_heap(&mut self) -> Result<bool, Stop> {
        let logic = &mut self.compiler.logic;
        let [n, a, b] = self.vars;
        let parts = [logic.equal(a, 0), logic.less(b, n)];
        let stated = logic.all(parts);
        Ok(self.differs_at(stated)?.is_none())
    }

    /// A heap at which `stated` may differ from what the moves leave.
    fn differs_at(&mut self, stated: Formula) -> Result<Option<usize>, Stop> {
        let agree = self.compiler.logic.iff(stated, self.leaves);
        let heap = |example: BTreeMap<_, num_bigint::BigUint>| {
            example.get(&self.vars[0].track()).map_or(0, |n| n.to_usize().unwrap_or(usize::MAX))
        };
        Ok(self.compiler.example(!agree)?.map(heap))
    }

    /// A heap whose moves may not be those that `rules` give it; none if they are right for every heap.
    pub fn misfit(&mut self, rules: &HeapRules) -> Result<Option<usize>, Stop> {
        let logic = &mut self.compiler.logic;
        let [n, a, b] = self.vars;
        let whole = |number: usize| Term::from(BigInt::from(number));
        let mut cases = Vec::new();
        for take in &rules.takes {
            let parts = [
                logic.at_most(whole(take.from), n),
                same_pair(logic, [whole(take.aside), Term::from(n) - whole(take.amount)], [a.into(), b.into()]),
            ];
            cases.push(logic.all(parts));
        }
        for split in &rules.splits {
            let sizes = [
                logic.at_most(whole(split.from), n),
                logic.at_most(whole(split.least), a),
                logic.at_most(whole(split.gap) + a, b),
            ];
            let total = logic.equal(whole(split.take) + a + b, n);
            cases.push(logic.all(sizes.into_iter().chain([total])));
        }
        for extra in &rules.extras {
            let parts =
                [logic.equal(whole(extra.heap), n), same_pair(logic, extra.parts.map(whole), [a.into(), b.into()])];
            cases.push(logic.all(parts));
        }
        let parts = [logic.any(cases), logic.at_most(a, b)];
        let stated = logic.all(parts);
        self.differs_at(stated)
    }

    /// The moves of every heap, if a finite list describes them.
    fn rules(&mut self) -> Result<Option<HeapRules>, Stop> {
        let interpreter = Interpreter::new(self.instance, self.budget);
        let mut options = Vec::new();
        let mut last = FIRST_GUESS;
        // Once a formula is only bounded, a misfit may be the bound's fault, and guessing again would not help.
        while !self.compiler.has_approximated() {
            while options.len() <= last {
                let listed = options_of(&interpreter, options.len());
                let is_affordable = interpreter.steps() + (options.len() as u64) < GUESSING_STEPS;
                let Some(listed) = listed.filter(|_| is_affordable) else {
                    // The interpreter may have failed because the budget ran out, which must not pass for "no fact".
                    self.budget.check()?;
                    return Ok(None);
                };
                options.push(listed);
            }
            let Some(guess) = guess(&options) else { break };
            match self.misfit(&guess)? {
                None => return Ok(Some(HeapRules { complete: true, ..guess })),
                Some(heap) => last = heap.max(last).saturating_mul(2),
            }
        }
        Ok(None)
    }

    /// Up to `most` moves from heap `n` that leave `pair`, in order, however many other moves there are.
    pub fn moves_to(
        instance: &Instance,
        n: u64,
        pair: [u64; 2],
        most: usize,
        budget: &Budget,
    ) -> Result<Vec<Move>, Stop> {
        let mut logic = Logic::default();
        let mut moves = Vec::new();
        let branches = Lowering::new(instance, &mut logic, place(BigInt::from(n).into()), budget).expand()?.branches;
        let mut compiler = compiler_for(logic, budget)?;
        for branch in &branches {
            let mut open = leaves(&mut compiler.logic, branch, pair.map(|size| BigInt::from(size).into()))
                .unwrap_or(Formula::FALSE);
            while moves.len() < most
                && let Some(example) = compiler.example(open)?
            {
                let of = |track| BigInt::from(example.get(&track).cloned().unwrap_or_default());
                let choices: Option<Vec<Value>> = branch.choices.iter().map(|choice| value_at(choice, &of)).collect();
                let choices = choices.ok_or(Stop::TooLarge)?;
                moves.push(Move { rule: branch.rule, choices });
                // Rule this move out, and ask for another.
                let found: Vec<_> = branch.vars.iter().map(|&var| compiler.logic.equal(var, of(var.track()))).collect();
                let found = compiler.logic.all(found);
                open = compiler.logic.all([open, !found]);
            }
        }
        // A choice may hold more than free variables, so the interpreter has the last word.
        let interpreter = Interpreter::new(instance, budget);
        let is_right = |chosen: &Move| {
            interpreter.play(&heap_at(n), chosen).ok().flatten().and_then(|next| pair_of(&next)) == Some(pair)
        };
        if !moves.iter().all(is_right) {
            return Err(Stop::TooLarge);
        }
        moves.sort();
        moves.dedup();
        Ok(moves)
    }
}

fn value_at(choice: &Sym, of: &impl Fn(winward_automata::Track) -> BigInt) -> Option<Value> {
    match choice {
        Sym::Num(term) => term.at(of).to_i64().map(Value::Int),
        Sym::List(entries) => entries.iter().map(|entry| value_at(entry, of)).collect(),
        other => other.constant(),
    }
}

fn place(n: Term) -> Place {
    Place { state: vec![Sym::Num(n)], mover: Player::First }
}

/// Where the two pairs are equal, in either order.
fn same_pair(logic: &mut Logic, [a, b]: [Term; 2], [x, y]: [Term; 2]) -> Formula {
    let orders = [(&x, &y), (&y, &x)].map(|(x, y)| {
        let both = [logic.equal(&a, x), logic.equal(&b, y)];
        logic.all(both)
    });
    logic.any(orders)
}

/// Where `branch` is legal and leaves `pair`, of which the first is not the greater.
fn leaves(logic: &mut Logic, branch: &Branch, pair: [Term; 2]) -> Option<Formula> {
    let size = |part: &Place| if let Sym::Num(size) = &part.state[0] { Some(size.clone()) } else { None };
    let is_pair = match &branch.after[..] {
        [only] => {
            let both = [logic.equal(&pair[0], 0), logic.equal(&pair[1], size(only)?)];
            logic.all(both)
        }
        [first, second] => same_pair(logic, [size(first)?, size(second)?], pair),
        _ => return None,
    };
    Some(logic.all([branch.legal, is_pair]))
}

/// The smaller and the larger heap that a move leaves.
fn pair_of(next: &winward_lang::Successor) -> Option<[u64; 2]> {
    let size = |part: &Position| u64::try_from(part.state[0].as_int()?).ok();
    let a = size(&next.position)?;
    let b = next.further_parts.first().map_or(Some(0), size)?;
    Some([a.min(b), a.max(b)])
}

/// The options of heap `n`, unless it has an error or a move that leaves a heap as large.
fn options_of(interpreter: &Interpreter<'_>, n: usize) -> Option<Options> {
    let position = heap_at(n as u64);
    if !interpreter.is_valid(&position).ok()? {
        return Some(BTreeSet::new());
    }
    match interpreter.expand(&position).ok()? {
        Expansion::Ended(_) => Some(BTreeSet::new()),
        Expansion::Moves(moves) => {
            let smaller = |next| pair_of(next).filter(|pair| pair[1] < n as u64);
            moves.iter().map(|next| Some(smaller(next)?.map(|size| size as usize))).collect()
        }
    }
}

/// Reads the kinds of move off the last heaps, traces each back to where it begins, and lists what is left over.
fn guess(options: &[Options]) -> Option<HeapRules> {
    let mut rules = HeapRules { splits: guess_splits(options)?, ..HeapRules::default() };
    rules.takes = guess_takes(options, &rules)?;
    let mut extras = Vec::new();
    for (heap, listed) in options.iter().enumerate() {
        let explained: Options = rules.options(heap).collect();
        extras.extend(listed.difference(&explained).map(|&parts| Extra { heap, parts }));
    }
    rules.extras = extras;
    let is_plausible = rules.always_shrinks() && rules.extras.len() <= MOST_LISTED && rules.takes.len() <= MOST_LISTED;
    is_plausible.then(|| rules.normalised())
}

/// The least number from which `holds` is true all the way up to `last`.
fn holds_since(last: usize, holds: impl Fn(usize) -> bool) -> Option<usize> {
    (0..=last).rev().take_while(|&n| holds(n)).last()
}

/// A split shows as many options that all take the same amount.
fn guess_splits(options: &[Options]) -> Option<Vec<Split>> {
    let last = options.len() - 1;
    // Two heaps are read, so that what is left to split is even for one of them, and shows the least gap.
    let mut by_take = BTreeMap::<usize, Vec<[usize; 2]>>::new();
    for n in [last - 1, last] {
        for &[a, b] in options[n].iter().filter(|[a, b]| a + b <= n) {
            by_take.entry(n - a - b).or_default().push([a, b]);
        }
    }
    let mut splits = Vec::new();
    for (take, pairs) in by_take.into_iter().filter(|(_, pairs)| pairs.len() > last / 3) {
        let inner = pairs.iter().map(|pair| pair[0]).max()?;
        let least = holds_since(inner, |a| pairs.iter().any(|pair| pair[0] == a))?;
        let gap = pairs.iter().map(|[a, b]| b - a).min()?;
        let split = Split { take, least, gap, from: 0 };
        let from = holds_since(last, |n| split.smaller(n).all(|a| options[n].contains(&[a, n - take - a])))?;
        splits.push(Split { from, ..split });
    }
    Some(splits)
}

/// Each option of the last heap that the splits of `rules` do not explain is taken for a take.
fn guess_takes(options: &[Options], rules: &HeapRules) -> Option<Vec<Take>> {
    let last = options.len() - 1;
    let explained: Options = rules.options(last).collect();
    let mut takes = Vec::new();
    for &[aside, rest] in options[last].difference(&explained) {
        let amount = last - rest;
        let has_take = |n: usize| n >= amount && options[n].contains(&[aside.min(n - amount), aside.max(n - amount)]);
        takes.push(Take { aside, amount, from: holds_since(last, has_take)? });
    }
    Some(takes)
}
