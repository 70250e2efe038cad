//! Expressions as terms, with the conditions under which each is an error.

use winward_lang::tree::{Builtin, Clause, Comparison, Comprehension, Expr, ExprKind, Operator, Pattern};

use super::reader::{Reader, Typed};
use crate::term::{Op, Term};

/// A comprehension's entries, or something for each of them.
struct Collected {
    entries: Typed,
    /// A list of truths, with a true one wherever working out the entries is an error.
    faults: Term,
    /// In order: 1 for each error, and 0 for each entry that ends a generator early.
    events: Term,
}

impl Reader<'_> {
    pub(super) fn term(&mut self, expr: &Expr) -> Term {
        self.value(expr).term
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Term {
        let number = self.term(expr);
        self.builder.as_condition(&number)
    }

    fn values(&mut self, exprs: &[Expr]) -> Vec<Typed> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Typed {
        let builder = self.builder;
        if !builder.step() {
            return Typed::number(Term::unknown());
        }
        match &expr.kind {
            ExprKind::Int(number) => Typed::number(Term::number(*number)),
            ExprKind::Huge(_) => {
                self.fault_if(Term::truth(true));
                Typed::number(Term::unknown())
            }
            ExprKind::Bool(holds) => Typed::number(Term::truth(*holds)),
            ExprKind::Constant(index) => {
                Typed { term: self.constants[*index].clone(), depth: self.rules.constants[*index].ty.depth }
            }
            ExprKind::State(index) => {
                Typed { term: self.frame.state[*index].clone(), depth: self.rules.states[*index].ty.depth }
            }
            ExprKind::Local(slot) => {
                self.frame.locals.get(*slot).cloned().flatten().unwrap_or_else(|| Typed::number(Term::unknown()))
            }
            ExprKind::Mover => Typed::number(Term::leaf(Op::Mover)),
            ExprKind::Other => Typed::number(builder.linear(3, [(Term::leaf(Op::Mover), -1)])),
            ExprKind::Stuck => Typed::number(Term::leaf(Op::Stuck)),
            ExprKind::List(entries) => {
                let entries = self.values(entries);
                let depth = entries.iter().map(|entry| entry.depth).max().unwrap_or(0) + 1;
                Typed { term: builder.list(entries.into_iter().map(|entry| entry.term)), depth }
            }
            ExprKind::Range(first, last) => {
                Typed { term: builder.range(&self.term(first), &self.term(last)), depth: 1 }
            }
            ExprKind::Negate(inner) => Typed::number(builder.linear(0, [(self.term(inner), -1)])),
            ExprKind::Not(inner) => Typed::number(builder.not(&self.term(inner))),
            ExprKind::Binary(operator, left, right) => {
                let left = self.value(left);
                let right = self.value(right);
                self.binary(*operator, left, right)
            }
            ExprKind::And(parts) => Typed::number(self.all_in_turn(parts, Self::condition)),
            ExprKind::Or(parts) => {
                Typed::number(builder.not(&self.all_in_turn(parts, |this, part| builder.not(&this.term(part)))))
            }
            ExprKind::Compare(first, rest) => Typed::number(self.chain(first, rest)),
            ExprKind::If(condition, then, otherwise) => self.conditional(condition, then, otherwise),
            ExprKind::Index(list, index) => {
                let list = self.value(list);
                let index = self.term(index);
                self.entry(&list, index)
            }
            ExprKind::Slice(list, from, to) => self.slice(list, from.as_deref(), to.as_deref()),
            ExprKind::Comprehension(inner) => self.comprehension(inner, None),
            ExprKind::Call(function, arguments) => self.call(*function, arguments),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments),
        }
    }

    /// Whether all hold. Each is evaluated only where those before it do.
    pub(super) fn all_in_turn<T>(&mut self, parts: &[T], mut holds: impl FnMut(&mut Self, &T) -> Term) -> Term {
        let outer = self.known.len();
        for part in parts {
            let (condition, fault) = self.with_fault(|this| holds(this, part));
            if !fault.is_false() {
                self.builder.spend(self.known.len() - outer);
                self.pass_on(self.builder.all(self.known[outer..].iter().cloned().chain([fault])));
            }
            self.known.push(condition);
            if self.builder.is_spent() || self.known.last().is_some_and(Term::is_false) {
                break;
            }
        }
        self.builder.all(self.known.split_off(outer))
    }

    fn chain(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> Term {
        let mut left = self.value(first);
        self.all_in_turn(rest, |this, (comparison, next)| {
            let before = std::mem::replace(&mut left, this.value(next));
            this.compare(*comparison, &before, &left)
        })
    }

    fn compare(&self, comparison: Comparison, left: &Typed, right: &Typed) -> Term {
        let builder = self.builder;
        let depth = left.depth.max(right.depth);
        let pair = || vec![left.term.clone(), right.term.clone()];
        let contains = || builder.build(Op::Contains(left.depth.max(right.depth.saturating_sub(1))), pair());
        let ordered = || match depth {
            0 => (left.term.clone(), right.term.clone()),
            _ => (builder.build(Op::Order, pair()), Term::number(0)),
        };
        match comparison {
            Comparison::In => contains(),
            Comparison::NotIn => builder.not(&contains()),
            Comparison::Equal => builder.same(depth, &left.term, &right.term),
            Comparison::NotEqual => builder.not(&builder.same(depth, &left.term, &right.term)),
            Comparison::Less | Comparison::AtMost | Comparison::Greater | Comparison::AtLeast => {
                let (a, b) = ordered();
                let (lesser, greater) = if comparison.holds(std::cmp::Ordering::Less) { (a, b) } else { (b, a) };
                match comparison.holds(std::cmp::Ordering::Equal) {
                    true => builder.at_most(&lesser, &greater),
                    false => builder.less(&lesser, &greater),
                }
            }
        }
    }

    fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Typed {
        let condition = self.condition(condition);
        if let Some(holds) = condition.as_number() {
            return self.value(if holds != 0 { then } else { otherwise });
        }
        let then = self.under(&condition, |this| this.value(then));
        let otherwise = self.under(&self.builder.not(&condition), |this| this.value(otherwise));
        Typed {
            term: self.builder.either(&condition, &then.term, &otherwise.term),
            depth: then.depth.max(otherwise.depth),
        }
    }

    pub(super) fn binary(&mut self, operator: Operator, left: Typed, right: Typed) -> Typed {
        use Operator::*;
        let builder = self.builder;
        let depth = left.depth.max(right.depth);
        let term = match operator {
            Add if depth > 0 => builder.build(Op::Concatenate, vec![left.term, right.term]),
            Multiply if left.depth > 0 => builder.build(Op::Repeat, vec![left.term, right.term]),
            Multiply if right.depth > 0 => builder.build(Op::Repeat, vec![right.term, left.term]),
            Add | Subtract | Multiply | BitAnd | BitOr | BitXor => {
                builder.arithmetic(operator, &left.term, &right.term)
            }
            Divide | Remainder => {
                self.fault_if(builder.is_zero(&right.term));
                builder.arithmetic(operator, &left.term, &right.term)
            }
            Power | ShiftLeft | ShiftRight => {
                self.fault_if(builder.is_negative(&right.term));
                builder.arithmetic(operator, &left.term, &right.term)
            }
        };
        Typed { term, depth }
    }

    pub(super) fn entry(&mut self, list: &Typed, index: Term) -> Typed {
        self.fault_if(self.builder.not(&self.builder.is_inside(&list.term, &index)));
        Typed { term: self.builder.index(&list.term, &[index]), depth: list.depth.saturating_sub(1) }
    }

    fn slice(&mut self, list: &Expr, from: Option<&Expr>, to: Option<&Expr>) -> Typed {
        let list = self.value(list);
        let from = from.map_or_else(|| Term::number(0), |from| self.term(from));
        let to = to.map_or_else(|| Term::number(i64::MAX), |to| self.term(to));
        for bound in [&from, &to].into_iter().filter(|bound| !bound.interval().is_at_least(0)) {
            self.fault_if(self.builder.is_negative(bound));
        }
        Typed { term: self.builder.build(Op::Slice, vec![list.term, from, to]), depth: list.depth }
    }

    fn call(&mut self, function: usize, arguments: &[Expr]) -> Typed {
        let arguments = self.values(arguments).into_iter().map(Some).collect();
        let outer = std::mem::replace(&mut self.frame.locals, arguments);
        let result = self.value(&self.rules.functions[function].body);
        self.frame.locals = outer;
        result
    }

    pub(super) fn set_local(&mut self, slot: usize, value: Typed) {
        let locals = &mut self.frame.locals;
        locals.resize(locals.len().max(slot + 1), None);
        locals[slot] = Some(value);
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Typed) {
        let builder = self.builder;
        match pattern {
            Pattern::Local(slot) => self.set_local(*slot, value),
            Pattern::Unpack(parts) => {
                self.fault_if(
                    builder.not(&builder.equal(&builder.len(&value.term), &Term::number(parts.len() as i64))),
                );
                for (part, place) in parts.iter().zip(0..) {
                    let term = builder.index(&value.term, &[Term::number(place)]);
                    self.bind(part, Typed { term, depth: value.depth.saturating_sub(1) });
                }
            }
        }
    }

    /// The entries. `all` and `any` stop at a generator's first entry that is `deciding`, and miss later errors.
    fn comprehension(&mut self, comprehension: &Comprehension, deciding: Option<bool>) -> Typed {
        let builder = self.builder;
        let deciding = deciding.filter(|_| comprehension.is_generator);
        let locals = self.frame.locals.clone();
        let Collected { entries, faults, events } =
            self.collect(&comprehension.clauses, &comprehension.element, deciding);
        self.frame.locals = locals;

        let mut fault = builder.builtin(Builtin::Any, &faults);
        if deciding.is_some() && !fault.is_false() {
            let events = builder.build(Op::Concatenate, vec![events, Term::constant(vec![0])]);
            fault = builder.all([fault, builder.index(&events, &[Term::number(0)])]);
        }
        self.pass_on(fault);
        entries
    }

    fn collect(&mut self, clauses: &[Clause], element: &Expr, deciding: Option<bool>) -> Collected {
        let builder = self.builder;
        let nothing = Term::constant(Vec::<i64>::new());
        let (inner, fault) = self.with_fault(|this| match clauses {
            [] => {
                let Typed { term, depth } = this.value(element);
                let events = match deciding {
                    Some(truth) => {
                        builder.either(&builder.equal(&term, &Term::truth(truth)), &Term::constant(vec![0]), &nothing)
                    }
                    None => nothing.clone(),
                };
                Collected {
                    entries: Typed { term: builder.list([term]), depth: depth + 1 },
                    faults: nothing.clone(),
                    events,
                }
            }
            [Clause::If(condition), rest @ ..] => {
                let condition = this.condition(condition);
                let inner = this.knowing(condition.clone(), |this| this.collect(rest, element, deciding));
                inner.map(|list| builder.either(&condition, list, &nothing))
            }
            [Clause::For(pattern, list), rest @ ..] => {
                let list = this.value(list);
                let (binder, entry) = this.bound(list.term.interval());
                let inner = this.knowing(this.membership(&entry, &list.term), |this| {
                    let entry = Typed { term: entry, depth: list.depth.saturating_sub(1) };
                    let ((), unpacking) = this.with_fault(|this| this.bind(pattern, entry));
                    let inner = this.collect(rest, element, deciding);
                    this.failing_first(inner, &unpacking)
                });
                inner.map(|each| builder.build(Op::Collect(binder), vec![list.term.clone(), each.clone()]))
            }
        });
        self.failing_first(inner, &fault)
    }

    /// `collected`, which is reached only where `fault` does not hold.
    fn failing_first(&self, collected: Collected, fault: &Term) -> Collected {
        let or_error = |list: &Term| self.builder.either(fault, &Term::constant(vec![1]), list);
        Collected { faults: or_error(&collected.faults), events: or_error(&collected.events), ..collected }
    }

    /// Every number inside `value`.
    pub(super) fn flattened(&mut self, value: &Typed) -> Term {
        if value.depth <= 1 {
            return value.term.clone();
        }
        let (binder, entry) = self.bound(value.term.interval());
        let inner = self.flattened(&Typed { term: entry, depth: value.depth - 1 });
        self.builder.build(Op::Collect(binder), vec![value.term.clone(), inner])
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> Typed {
        use Builtin::*;
        let builder = self.builder;
        let arguments = match (builtin, &arguments[0].kind) {
            (All | Any, ExprKind::Comprehension(inner)) => vec![self.comprehension(inner, Some(builtin == Any))],
            _ => self.values(arguments),
        };
        let terms: Vec<Term> = arguments.iter().map(|argument| argument.term.clone()).collect();
        let fault = self.outside_domain_of(builtin, &terms, arguments[0].depth);
        self.fault_if(fault);

        let first = &arguments[0];
        let as_written = || builder.build(Op::Builtin(builtin), terms.clone());
        let (term, depth) = match builtin {
            Count => (builder.builtin(Sum, &first.term), 0),
            Indices => (builder.range(&Term::number(0), &builder.plus(&builder.len(&first.term), -1)), 1),
            Flatten => (self.flattened(first), 1),
            Grid => {
                let repeated =
                    |entry, times: &Term| builder.build(Op::Repeat, vec![builder.list([entry]), times.clone()]);
                (repeated(repeated(terms[2].clone(), &terms[1]), &terms[0]), arguments[2].depth + 2)
            }
            Get => {
                let row = builder.index(&first.term, &terms[1..2]);
                let is_inside =
                    builder.all([builder.is_inside(&first.term, &terms[1]), builder.is_inside(&row, &terms[2])]);
                let depth = arguments[3].depth.max(first.depth.saturating_sub(2));
                (builder.either(&is_inside, &builder.index(&first.term, &terms[1..3]), &terms[3]), depth)
            }
            Abs | All | Any | BitCount | FloorPhi | Gcd | Isqrt | Len | Sum | TrailingZeros | Xor => (as_written(), 0),
            IsFibonacci | IsPower | IsPrime | IsSquare | Joins(..) | Line => (as_written(), 0),
            FloorSqrt | IndexOf => (as_written(), 0),
            Adjacency | CompleteGraph | CycleGraph | EdgesOf | GridGraph | PathGraph => (as_written(), 2),
            BitColumns | Digits | Divisors | Factors | Neighbours | Reachable | Zeckendorf => (as_written(), 1),
            Max | Min => (as_written(), first.depth.saturating_sub(1)),
            Reversed | Sorted | Unique | Without => (as_written(), first.depth),
            Product => (as_written(), first.depth.max(2)),
            Permutations | Subsets => (as_written(), first.depth + 1),
        };
        Typed { term, depth }
    }

    /// Where a built-in function has no value, overflow aside. `depth` is that of its first argument.
    fn outside_domain_of(&mut self, builtin: Builtin, arguments: &[Term], depth: u8) -> Term {
        use Builtin::*;
        let builder = self.builder;
        let first = &arguments[0];
        let two = Term::number(2);
        match builtin {
            Divisors | Factors | FloorSqrt | Isqrt | Zeckendorf => builder.is_negative(first),
            CompleteGraph | CycleGraph | PathGraph => builder.is_negative(first),
            Without => builder.not(&builder.is_inside(first, &arguments[1])),
            IndexOf => builder
                .not(&builder.build(Op::Contains(depth.saturating_sub(1)), vec![arguments[1].clone(), first.clone()])),
            // Only a graph that the params decide is followed.
            Adjacency | EdgesOf => match builder.build(Op::Builtin(builtin), arguments.to_vec()).as_constant() {
                Some(_) => Term::truth(false),
                None => Term::unknown(),
            },
            Digits => builder.any([builder.is_negative(first), builder.less(&arguments[1], &two)]),
            Subsets => builder.is_negative(&arguments[1]),
            Grid | GridGraph => builder.any([builder.is_negative(first), builder.is_negative(&arguments[1])]),
            Max | Min => builder.is_zero(&builder.len(first)),
            BitColumns => {
                let (binder, entry) = self.bound(first.interval());
                self.for_some(binder, first, builder.is_negative(&entry))
            }
            Neighbours | Reachable => {
                let (binder, edge) = self.bound(first.interval());
                self.for_some(binder, first, builder.not(&builder.equal(&builder.len(&edge), &two)))
            }
            Abs | All | Any | BitCount | Count | Flatten | FloorPhi | Gcd | Get | Indices | IsFibonacci | IsPower
            | IsPrime | IsSquare | Joins(..) | Len | Line | Permutations | Product | Reversed | Sorted | Sum
            | TrailingZeros | Unique | Xor => Term::truth(false),
        }
    }
}

impl Collected {
    fn map(self, change: impl Fn(&Term) -> Term) -> Self {
        let entries = Typed { term: change(&self.entries.term), depth: self.entries.depth };
        Self { entries, faults: change(&self.faults), events: change(&self.events) }
    }
}
