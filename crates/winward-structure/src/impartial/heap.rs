//! Games on one heap. Their moves are guessed from the small heaps, and the guess is then proved for all heaps.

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
        let read = || {
            let Some(mut reader) = HeapReader::new(instance, budget)? else { return Ok(None) };
            let has_every_size = reader.has_every_size()?;
            if reader.is_nim_heap()? {
                return Ok(Some(Self { moves: None, has_every_size }));
            }
            Ok(reader.rules()?.map(|moves| Self { moves: Some(moves), has_every_size }))
        };
        let or_none = || match read() {
            Err(Stop::TooLarge | Stop::Inexpressible(_)) => Ok(None),
            other => other,
        };
        if instance.is_misere() { Ok(None) } else { once(&Facts::of(instance).heap, or_none).map(Option::as_ref) }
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
        let mut compiler =
            Compiler::new(logic, Space::new(Numeration::Base(2), budget, AUTOMATON_STEPS), Precision::default())?;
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
        let mut last = 40;
        while !self.compiler.has_approximated() {
            while options.len() <= last {
                let Some(listed) = listed(&interpreter, options.len())
                    .filter(|_| interpreter.steps() + (options.len() as u64) < GUESSING_STEPS)
                else {
                    return Ok(self.budget.check().map(|()| None)?);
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
        let mut compiler =
            Compiler::new(logic, Space::new(Numeration::Base(2), budget, AUTOMATON_STEPS), Precision::default())?;
        for branch in &branches {
            let mut open = leaves(&mut compiler.logic, branch, pair.map(|size| BigInt::from(size).into()))
                .unwrap_or(Formula::FALSE);
            while moves.len() < most
                && let Some(example) = compiler.example(open)?
            {
                let of = |track| BigInt::from(example.get(&track).cloned().unwrap_or_default());
                let choices = branch
                    .choices
                    .iter()
                    .map(|choice| value_at(choice, &of))
                    .collect::<Option<_>>()
                    .ok_or(Stop::TooLarge)?;
                moves.push(Move { rule: branch.rule, choices });
                let found: Vec<_> = branch.vars.iter().map(|&var| compiler.logic.equal(var, of(var.track()))).collect();
                let found = compiler.logic.all(found);
                open = compiler.logic.all([open, !found]);
            }
        }
        // A choice may hold more than free variables, so the interpreter has the last word.
        let interpreter = Interpreter::new(instance, budget);
        let is_right = |chosen: &Move| {
            interpreter.play(&heap_at(n), chosen).ok().flatten().and_then(|next| pair_of(&next))
                == Some(pair.map(|size| size as usize))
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

fn pair_of(next: &winward_lang::Successor) -> Option<[usize; 2]> {
    let size = |part: &Position| usize::try_from(part.state[0].as_int()?).ok();
    let a = size(&next.position)?;
    let b = next.further_parts.first().map_or(Some(0), size)?;
    Some([a.min(b), a.max(b)])
}

fn listed(interpreter: &Interpreter<'_>, n: usize) -> Option<BTreeSet<[usize; 2]>> {
    let position = heap_at(n as u64);
    if !interpreter.is_valid(&position).ok()? {
        return Some(BTreeSet::new());
    }
    match interpreter.expand(&position).ok()? {
        Expansion::Ended(_) => Some(BTreeSet::new()),
        Expansion::Moves(moves) => moves.iter().map(|next| pair_of(next).filter(|pair| pair[1] < n)).collect(),
    }
}

/// Reads the kinds of move off the last heaps, traces each back to where it begins, and lists what is left over.
fn guess(options: &[BTreeSet<[usize; 2]>]) -> Option<HeapRules> {
    let last = options.len() - 1;
    let since = |holds: &dyn Fn(usize) -> bool| (0..=last).rev().take_while(|&n| holds(n)).last();
    let mut by_take = BTreeMap::<usize, Vec<[usize; 2]>>::new();
    for n in [last - 1, last] {
        options[n]
            .iter()
            .filter(|[a, b]| a + b <= n)
            .for_each(|&[a, b]| by_take.entry(n - a - b).or_default().push([a, b]));
    }
    let mut rules = HeapRules::default();
    for (take, pairs) in by_take.into_iter().filter(|(_, pairs)| pairs.len() > last / 3) {
        let inner = pairs.iter().map(|pair| pair[0]).max()?;
        let least = (0..=inner).rev().take_while(|&a| pairs.iter().any(|pair| pair[0] == a)).last()?;
        let split = Split { take, least, gap: pairs.iter().map(|[a, b]| b - a).min()?, from: 0 };
        let from = since(&|n| split.smaller(n).all(|a| options[n].contains(&[a, n - take - a])))?;
        rules.splits.push(Split { from, ..split });
    }
    let by_splits: BTreeSet<_> = rules.options(last).collect();
    for &[aside, rest] in options[last].difference(&by_splits) {
        let amount = last - rest;
        let from = since(&|n| n >= amount && options[n].contains(&[aside.min(n - amount), aside.max(n - amount)]))?;
        rules.takes.push(Take { aside, amount, from });
    }
    let mut extras = Vec::new();
    for (heap, listed) in options.iter().enumerate() {
        extras.extend(listed.difference(&rules.options(heap).collect()).map(|&parts| Extra { heap, parts }));
    }
    rules.extras = extras;
    (rules.always_shrinks() && rules.extras.len() <= 200 && rules.takes.len() <= 200).then(|| rules.normalised())
}
