//! Lowering a position's validity, endings and moves.
//!
//! This is symbolic execution. A choice is spelt out or becomes a free variable, and a body is followed along every
//! *path*, each with the condition for taking it and the state that it has made. The conditions of the paths through
//! one body exclude one another, and each path that ends becomes a [`Branch`].
//!
//! Paths are never merged, so each `if` can double them, up to a cap. A `while` is followed only as long as its
//! condition is decided on the path.

use winward_automata::Stop;
use winward_automata::logic::{Formula, Logic, Term, Var};
use winward_core::Outcome;
use winward_lang::tree::{
    Clause, Comparison, Comprehension, Ending, Expr, ExprKind, Operator, Pattern, Statement, StatementKind, Variable,
    Winner,
};
use winward_lang::{Domain, Span};

use super::value::Member;
use super::{Abort, Lowered, Lowering, Place, Sym};

/// A constant range of choices up to this long gives a branch for each. A longer one gives a variable.
const UNROLL: u64 = 64;
/// The most branches of a position, and the most paths at one point of a body.
const MOST_BRANCHES: usize = 1 << 12;

/// Some of a rule's moves: one for all values of `vars` that make it legal.
#[derive(Clone, Debug)]
pub struct Branch {
    /// The index of the rule.
    pub rule: usize,
    /// Its choices.
    pub choices: Vec<Sym>,
    /// The free variables that the choices hold.
    pub vars: Vec<Var>,
    /// Where it is legal, endings aside.
    pub legal: Formula,
    /// What it leaves: one position, or the parts of a split.
    pub after: Vec<Place>,
    /// Whether the same player moves next.
    pub again: bool,
}

impl Branch {
    /// Before any choice is made.
    fn of_rule(rule: usize) -> Self {
        Self { rule, choices: Vec::new(), vars: Vec::new(), legal: Formula::TRUE, after: Vec::new(), again: false }
    }
}

/// All that can happen at a position.
#[derive(Clone, Debug)]
pub struct Expansion {
    /// Where the game has ended in a loss, a draw and a win for the player to move.
    pub ended: [Formula; 3],
    /// Where it has not.
    pub live: Formula,
    /// The moves, in order.
    pub branches: Vec<Branch>,
}

/// One way through a body, as far as it has been followed.
#[derive(Clone)]
struct Path {
    condition: Formula,
    state: Vec<Sym>,
    locals: Vec<Sym>,
    again: bool,
    /// For each part that a `split` leaves, the state variables that it sets, with their values.
    parts: Vec<Vec<(usize, Sym)>>,
}

/// A path divided by a condition. A side that is plainly impossible is missing.
struct Fork {
    taken: Option<Path>,
    passed: Option<Path>,
}

/// Whether it is `[x for x in LIST if ...]`, so that each choice is still one value of its variables.
fn is_a_filter(comprehension: &Comprehension) -> bool {
    let [Clause::For(Pattern::Local(slot), _), tests @ ..] = &comprehension.clauses[..] else { return false };
    matches!(comprehension.element.kind, ExprKind::Local(own) if own == *slot)
        && tests.iter().all(|test| matches!(test, Clause::If(_)))
}

/// Where `number` is one of the values of `domain`.
pub(super) fn in_domain(logic: &mut Logic, number: &Term, domain: &Domain) -> Formula {
    let mut conditions = Vec::from_iter(domain.least().map(|least| logic.at_most(least, number)));
    conditions.extend(domain.greatest().map(|most| logic.at_most(number, most)));
    if let Domain::Set(members) = domain {
        let cases: Vec<_> = members.iter().map(|&member| logic.equal(number, member)).collect();
        conditions.push(logic.any(cases));
    }
    logic.all(conditions)
}

impl<'a> Lowering<'a> {
    /// Where the position lies in the domains and meets each `require`.
    pub fn valid(&mut self) -> Result<Formula, Stop> {
        Ok(self.under(Formula::TRUE, |this| this.validity(false))?.unwrap_or(Formula::FALSE))
    }

    /// `after_a_move`, a number below 0 where no domain was declared is a fault.
    fn validity(&mut self, after_a_move: bool) -> Lowered<Formula> {
        let mut declared = Vec::new();
        let mut implied = Vec::new();
        let instance = self.instance;
        for ((value, domain), state) in
            self.place.state.clone().iter().zip(instance.domains()).zip(&instance.rules().states)
        {
            let list = if *domain == Domain::Unsigned { &mut implied } else { &mut declared };
            for leaf in value.leaves() {
                match leaf {
                    Sym::Num(number) => list.push(in_domain(self.logic, number, domain)),
                    Sym::Array(array) => list.push(self.array_in_domain(array, domain, state.span)?),
                    _ => {}
                }
            }
        }
        let declared = self.logic.all(declared);
        let implied = self.logic.all(implied);
        if after_a_move {
            let below_zero = self.logic.all([declared, !implied]);
            self.fault_if(below_zero)?;
        }
        let in_domains = self.logic.all([declared, implied]);
        let is_lenient = self.open.as_ref().is_some_and(|open| open.is_lenient);
        // What no move changes held before the move.
        let rules = instance.rules();
        let can_fail = |requirement: &&Expr| !(is_lenient || after_a_move && rules.lasts(requirement));
        let requirements = &Vec::from_iter(rules.requirements.iter().filter(can_fail));
        let meets = self.under(in_domains, |this| {
            this.with_locals(Vec::new(), |this| this.all_in_turn(requirements, |this, own| this.holds(own)))
        })?;
        Ok(self.logic.all([in_domains, meets.unwrap_or(Formula::FALSE)]))
    }

    /// The endings and moves.
    pub fn expand(&mut self) -> Result<Expansion, Stop> {
        let (mut expansion, late) = self.until_stuck()?;
        let possible: Vec<_> =
            expansion.branches.iter().map(|branch| self.logic.exists(&branch.vars, branch.legal)).collect();
        let stuck = !self.logic.any(possible);
        self.add_late_endings(late, stuck, &mut expansion)?;
        Ok(expansion)
    }

    /// The same where it cannot be said whether there is a move. The expansion takes it that there is, and the outcome is
    /// what a mover gets who has none, which must be the same everywhere.
    pub fn expand_unless_stuck(&mut self) -> Result<(Expansion, Outcome), Stop> {
        let (expansion, late) = self.until_stuck()?;
        let mut late_endings = |stuck: bool| {
            let mut endings = Expansion { ended: [Formula::FALSE; 3], live: Formula::TRUE, branches: Vec::new() };
            self.add_late_endings(late, stuck.into(), &mut endings).map(|()| endings)
        };
        let (if_stuck, otherwise) = (late_endings(true)?, late_endings(false)?);
        let outcome = Outcome::ALL.into_iter().find(|&outcome| if_stuck.ended[outcome as usize] == Formula::TRUE);
        match outcome.filter(|_| otherwise.live == Formula::TRUE) {
            Some(outcome) => Ok((expansion, outcome)),
            None => {
                Err(Stop::Inexpressible("an ending that reads `stuck` must be the last, and read nothing else".into()))
            }
        }
    }

    /// The moves, and the endings before the first that reads `stuck`. Also returns the other endings.
    fn until_stuck(&mut self) -> Result<(Expansion, &'a [Ending]), Stop> {
        let rules = self.instance.rules();
        if rules.is_for_points() {
            return Err(Stop::Inexpressible("automata cannot add up points".into()));
        }
        let mut expansion = Expansion { ended: [Formula::FALSE; 3], live: Formula::TRUE, branches: Vec::new() };
        // As in play, moves are looked for only once an ending reads `stuck`, and where no earlier one holds.
        let early = rules.endings.iter().take_while(|ending| !rules.reads(&ending.condition).stuck).count();
        for ending in &rules.endings[..early] {
            self.add_ending(ending, &mut expansion)?;
        }
        for rule in 0..rules.moves.len() {
            let outside_moves = self.window().map(|window| window.reach.clone());
            self.window().into_iter().for_each(|window| window.reach.accesses = Some(Vec::new()));
            let branches = self.branches_of(rule, expansion.live)?;
            expansion.branches.extend(branches);
            if expansion.branches.len() > MOST_BRANCHES {
                return Err(Stop::TooLarge);
            }
            self.window().zip(outside_moves).into_iter().for_each(|(window, reach)| window.reach = reach);
        }
        Ok((expansion, &rules.endings[early..]))
    }

    /// The branches of one rule. Where choices may count down, they do if that leaves simpler terms: what `t in 1..n` leaves
    /// of `n` is then a variable itself, which automata hide far more cheaply than a difference.
    fn branches_of(&mut self, rule: usize, live: Formula) -> Result<Vec<Branch>, Stop> {
        let lower = |this: &mut Self, counts_down: bool| {
            let (known, mut branches) = (this.faults.len(), Vec::new());
            this.counts_down = counts_down;
            let done = this.under(live, |this| this.choose(Branch::of_rule(rule), &mut branches));
            this.counts_down = false;
            done.map(|_| (branches, this.faults.split_off(known)))
        };
        let variables_left = |(branches, _): &(Vec<Branch>, _)| {
            let leaves =
                branches.iter().flat_map(|branch| &branch.after).flat_map(|place| &place.state).flat_map(Sym::leaves);
            leaves.map(|leaf| if let Sym::Num(term) = leaf { term.variables() } else { 0 }).sum::<usize>()
        };
        let mut best = lower(self, false)?;
        if self.may_count_down && best.0.iter().any(|branch| !branch.vars.is_empty()) {
            best = std::cmp::min_by_key(best, lower(self, true)?, variables_left);
        }
        self.faults.extend(best.1);
        Ok(best.0)
    }

    fn add_late_endings(&mut self, endings: &[Ending], stuck: Formula, expansion: &mut Expansion) -> Result<(), Stop> {
        self.stuck = Some(stuck);
        for ending in endings {
            self.add_ending(ending, expansion)?;
        }
        self.end_where(stuck, Outcome::Lose, expansion);
        Ok(())
    }

    /// The one move of `rule` with these choices, as a branch for each path. Endings are not asked.
    pub fn play(&mut self, rule: usize, choices: &[Sym]) -> Result<Vec<Branch>, Stop> {
        let declared = &self.instance.rules().moves[rule].choices;
        let mut branches = Vec::new();
        self.under(Formula::TRUE, |this| {
            let legal = this.all_in_turn(&Vec::from_iter(declared.iter().zip(choices)), |this, (choice, value)| {
                let list = this.value(&choice.list)?;
                this.set_local(choice.slot, (*value).clone());
                this.compare(Comparison::In, value, &list, choice.list.span)
            })?;
            let branch = Branch { choices: choices.to_vec(), legal, ..Branch::of_rule(rule) };
            Ok(this.under(legal, |this| this.add_paths(&branch, &mut branches))?)
        })?;
        Ok(branches)
    }

    fn add_ending(&mut self, ending: &Ending, expansion: &mut Expansion) -> Result<(), Stop> {
        let holds = self.under(expansion.live, |this| this.holds(&ending.condition))?;
        let outcome = match ending.winner {
            Winner::Nobody => Outcome::Draw,
            Winner::Mover => Outcome::Win,
            Winner::Fixed(player) if player == self.place.mover => Outcome::Win,
            Winner::Fixed(_) | Winner::Other => Outcome::Lose,
        };
        self.end_where(holds.unwrap_or(Formula::FALSE), outcome, expansion);
        Ok(())
    }

    /// Ends the game where it is still live and `holds`, with what is `outcome` in normal play.
    fn end_where(&mut self, holds: Formula, outcome: Outcome, expansion: &mut Expansion) {
        let outcome = if self.instance.is_misere() { outcome.flipped() } else { outcome };
        let first_to_hold = self.logic.all([expansion.live, holds]);
        let ended = &mut expansion.ended[outcome as usize];
        *ended = self.logic.any([*ended, first_to_hold]);
        expansion.live = self.logic.all([expansion.live, !holds]);
    }

    /// Makes the choices that `branch` still lacks, in each way.
    fn choose(&mut self, branch: Branch, branches: &mut Vec<Branch>) -> Lowered<()> {
        let rule = &self.instance.rules().moves[branch.rule];
        let Some(choice) = rule.choices.get(branch.choices.len()) else { return self.add_paths(&branch, branches) };
        for member in self.choosable(&choice.list)? {
            let mut longer = branch.clone();
            longer.choices.push(self.spelt_out(member.value.clone(), choice.list.span)?);
            longer.vars.extend(member.vars);
            longer.legal = self.logic.all([branch.legal, member.condition]);
            self.set_local(choice.slot, member.value);
            let reach = self.window().map(|window| window.reach.clone());
            self.under(member.condition, |this| this.choose(longer, branches))?;
            self.window().zip(reach).into_iter().for_each(|(window, reach)| window.reach = reach);
        }
        Ok(())
    }

    /// Follows the guard and body of a branch that has all its choices, and adds a branch for each path.
    fn add_paths(&mut self, branch: &Branch, branches: &mut Vec<Branch>) -> Lowered<()> {
        let rule = &self.instance.rules().moves[branch.rule];
        let condition = match &rule.guard {
            Some(guard) => self.holds(guard)?,
            None => Formula::TRUE,
        };
        for mut path in self.run(&rule.body, vec![self.path_from_here(condition)])? {
            let left = self.along(&mut path, |this, path| this.leave(path, rule.span))?;
            let Some((valid, after)) = left else { continue };
            let is_followed = self.window().map_or(Formula::TRUE, |window| window.reach.is_inside);
            let legal = self.logic.all([branch.legal, path.condition, valid, is_followed]);
            if legal != Formula::FALSE {
                branches.push(Branch { legal, after, again: path.again, ..branch.clone() });
            }
        }
        if branches.len() > MOST_BRANCHES { Err(Stop::TooLarge.into()) } else { Ok(()) }
    }

    fn path_from_here(&self, condition: Formula) -> Path {
        Path {
            condition,
            state: self.place.state.clone(),
            locals: self.locals.clone(),
            again: false,
            parts: Vec::new(),
        }
    }

    /// The state after each path through `body`, with its condition.
    pub(super) fn states_after(&mut self, body: &[Statement]) -> Lowered<Vec<(Formula, Vec<Sym>)>> {
        let paths = self.run(body, vec![self.path_from_here(Formula::TRUE)])?;
        Ok(paths.into_iter().map(|path| (path.condition, path.state)).collect())
    }

    /// The entries of a list of choices, as a set. So a filter on a list of any length is as good as a guard.
    fn choosable(&mut self, list: &Expr) -> Lowered<Vec<Member>> {
        match &list.kind {
            ExprKind::Comprehension(inner) if is_a_filter(inner) => {
                self.bindings(&inner.clauses, &inner.element, false)
            }
            ExprKind::Call(function, arguments) => {
                let arguments = self.values(arguments)?;
                let body = &self.instance.rules().functions[*function].body;
                self.with_locals(arguments, |this| this.choosable(body))
            }
            _ => self.value(list).and_then(|value| self.members(&value, UNROLL, list.span)),
        }
    }

    /// Where what `path` leaves is valid, and what that is.
    fn leave(&mut self, path: &Path, span: Span) -> Lowered<(Formula, Vec<Place>)> {
        let mover = if path.again { self.place.mover } else { self.place.mover.other() };
        let mut after = Vec::new();
        let parts = Vec::from_iter(0..path.parts.len().max(1));
        let valid = self.all_in_turn(&parts, |this, &part| {
            for (state, value) in path.parts.get(part).into_iter().flatten() {
                this.place.state[*state] = value.clone();
            }
            for (state, start) in this.instance.start().state.iter().enumerate() {
                // For as long as the path is followed, it holds the state from before the move.
                if let Sym::Array(before) = &path.state[state] {
                    match &this.place.state[state] {
                        Sym::Array(after) if after.dims == before.dims => continue,
                        _ => return Err(this.inexpressible(span)),
                    }
                }
                this.place.state[state] = this.spelt_out(this.place.state[state].clone(), span)?;
                this.fault_if((!this.place.state[state].has_shape_of(&Sym::of(start)?)).into())?;
            }
            after.push(Place { state: this.place.state.clone(), mover });
            this.validity(true)
        })?;
        Ok((valid, after))
    }

    /// Runs `work` with the state and locals of `path`, which keeps any changes to them.
    fn along<T>(
        &mut self,
        path: &mut Path,
        work: impl FnOnce(&mut Self, &mut Path) -> Lowered<T>,
    ) -> Lowered<Option<T>> {
        let swap = |this: &mut Self, path: &mut Path| {
            std::mem::swap(&mut this.place.state, &mut path.state);
            std::mem::swap(&mut this.locals, &mut path.locals);
        };
        swap(self, path);
        let result = self.under(path.condition, |this| work(this, path));
        swap(self, path);
        Ok(result?)
    }

    /// Divides `path` into the one on which `condition` holds and the one on which it does not.
    fn fork(&mut self, mut path: Path, condition: &Expr) -> Lowered<Fork> {
        let Some(holds) = self.along(&mut path, |this, _| this.holds(condition))? else {
            return Ok(Fork { taken: None, passed: None });
        };
        Ok(Fork { taken: self.narrowed(&path, holds), passed: self.narrowed(&path, !holds) })
    }

    /// The part of `path` on which `condition` holds, unless that is plainly none.
    fn narrowed(&mut self, path: &Path, condition: Formula) -> Option<Path> {
        let condition = self.logic.all([path.condition, condition]);
        (condition != Formula::FALSE).then(|| Path { condition, ..path.clone() })
    }

    /// The paths that `paths` become by the end of `body`.
    fn run(&mut self, body: &[Statement], mut paths: Vec<Path>) -> Lowered<Vec<Path>> {
        for statement in body {
            let mut next = Vec::new();
            for path in paths {
                next.extend(self.step(statement, path)?);
                if next.len() > MOST_BRANCHES {
                    return Err(Stop::TooLarge.into());
                }
            }
            paths = next;
        }
        Ok(paths)
    }

    /// The paths that `path` becomes by one statement. It is dropped if the statement is an error all along it.
    fn step(&mut self, statement: &Statement, mut path: Path) -> Lowered<Vec<Path>> {
        let span = statement.span;
        match &statement.kind {
            StatementKind::If { branches, otherwise } => self.run_if(branches, otherwise, path),
            StatementKind::While { condition, body } => self.run_while(condition, body, path),
            StatementKind::For { pattern, list, body } => self.run_for(pattern, list, body, path, span),
            simple => {
                let survives = self.along(&mut path, |this, path| this.simple_step(simple, path, span))?.is_some();
                Ok(if survives { vec![path] } else { Vec::new() })
            }
        }
    }

    fn run_if(
        &mut self,
        branches: &[(Expr, Vec<Statement>)],
        otherwise: &[Statement],
        path: Path,
    ) -> Lowered<Vec<Path>> {
        let mut done = Vec::new();
        let mut open = Some(path);
        for (condition, body) in branches {
            let Some(path) = open.take() else { break };
            let Fork { taken, passed } = self.fork(path, condition)?;
            done.extend(self.run(body, Vec::from_iter(taken))?);
            open = passed;
        }
        done.extend(self.run(otherwise, Vec::from_iter(open))?);
        Ok(done)
    }

    fn run_while(&mut self, condition: &Expr, body: &[Statement], path: Path) -> Lowered<Vec<Path>> {
        let mut done = Vec::new();
        let mut open = vec![path];
        while let Some(path) = open.pop() {
            match self.fork(path, condition)? {
                // How often the loop turns depends on the position, so there may be no end of paths.
                Fork { taken: Some(_), passed: Some(_) } => return Err(self.inexpressible(condition.span)),
                Fork { taken: Some(taken), .. } => open.extend(self.run(body, vec![taken])?),
                Fork { passed, .. } => done.extend(passed),
            }
        }
        Ok(done)
    }

    /// Unrolls the loop. An entry that is there only under a condition divides each path, as an `if` does.
    fn run_for(
        &mut self,
        pattern: &Pattern,
        list: &Expr,
        body: &[Statement],
        mut path: Path,
        span: Span,
    ) -> Lowered<Vec<Path>> {
        let entries = self.along(&mut path, |this, _| match this.value(list)? {
            Sym::Range(first, last) if this.open.is_some() && (&last - &first).as_constant().is_none() => {
                this.run_pointwise(pattern, [first, last], body, span).map(|()| Vec::new())
            }
            list => this.guarded(&list, span),
        })?;
        let Some(entries) = entries else { return Ok(Vec::new()) };
        let mut paths = vec![path];
        for (condition, entry) in entries {
            let mut skipping = Vec::new();
            let mut taken = Vec::new();
            for path in paths {
                skipping.extend(self.narrowed(&path, !condition));
                let Some(mut path) = self.narrowed(&path, condition) else { continue };
                if self.along(&mut path, |this, _| this.bind(pattern, entry.clone(), span))?.is_some() {
                    taken.push(path);
                }
            }
            self.spend(skipping.len())?;
            paths = skipping;
            paths.extend(self.run(body, taken)?);
        }
        Ok(paths)
    }

    /// A statement that holds no other.
    fn simple_step(&mut self, step: &StatementKind, path: &mut Path, span: Span) -> Lowered<()> {
        match step {
            StatementKind::Let { pattern, value } => {
                self.value(value).and_then(|value| self.bind(pattern, value, span))?
            }
            StatementKind::Split { states, parts } => {
                for part in parts {
                    path.parts.push(states.iter().copied().zip(self.values(part)?).collect());
                }
            }
            StatementKind::Assign { target, indices, operator, value } => {
                let old = self.variable(*target)?.clone();
                let indices: Vec<Term> = indices.iter().map(|index| self.number(index)).collect::<Lowered<_>>()?;
                let value = self.value(value)?;
                *self.variable(*target)? = self.updated(&old, &indices, *operator, &value, span)?;
            }
            StatementKind::Again => path.again = true,
            _ => return Err(self.inexpressible(span)),
        }
        Ok(())
    }

    fn variable(&mut self, variable: Variable) -> Lowered<&mut Sym> {
        match variable {
            Variable::State(index) => Ok(&mut self.place.state[index]),
            Variable::Local(slot) => self.locals.get_mut(slot).ok_or(Abort::Fault),
        }
    }

    /// `old` after an assignment at `indices`. Each entry becomes its new value where the index is its own.
    fn updated(
        &mut self,
        old: &Sym,
        indices: &[Term],
        operator: Option<Operator>,
        value: &Sym,
        span: Span,
    ) -> Lowered<Sym> {
        let Some((index, rest)) = indices.split_first() else {
            return operator.map_or(Ok(value.clone()), |operator| self.binary(operator, old, value, span));
        };
        if let Sym::Array(array) = old {
            return self.array_updated(array, indices, operator, value, span);
        }
        let entries = self.entries(old, span)?;
        self.not_negative(index)?;
        self.not_negative(&(Term::from(entries.len() as i64 - 1) - index))?;
        let mut updated = Vec::new();
        for (entry, at) in entries.iter().zip(0i64..) {
            let is_here = self.logic.equal(index, at);
            updated.push(match self.under(is_here, |this| this.updated(entry, rest, operator, value, span))? {
                Some(new) => self.either(is_here, &new, entry, span)?,
                None => entry.clone(),
            });
        }
        Ok(Sym::List(updated.into()))
    }
}
