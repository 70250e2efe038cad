//! The conditions of a theorem. Each is decided by looking for a position that breaks it.

use num_bigint::{BigInt, BigUint};
use winward_automata::logic::{Compiler, Formula, Logic, Precision, Relation, Term, Var};
use winward_automata::{Automaton, Numeration, Space, Stop};
use winward_core::{Budget, Measure, Outcome, Player};
use winward_lang::{Instance, Interpreter, Position, Value};
use winward_structure::symbolic::{
    Branch, Coordinates, Expansion, Family, FormulaAudit, Lowering, Place, Sym, Unfollowed,
};

/// The coordinates of a position at which a condition may fail. Where a test is only bounded, it need not.
pub type Example = Vec<BigUint>;

/// A label for each position.
#[derive(Clone, Copy, Debug)]
pub enum Labels {
    /// An automaton outputs it.
    Outputs(Relation),
    /// An automaton accepts it, after the coordinates of the state.
    Accepted(Relation),
}

/// The general position, with one player to move.
#[derive(Clone)]
pub struct Side {
    /// The position.
    pub place: Place,
    /// Where it is valid.
    pub valid: Formula,
    /// Its endings and moves.
    pub expansion: Expansion,
    fault: Formula,
}

/// One game's rules as formulas, in one numeration.
pub struct Checker<'a> {
    /// The game.
    pub instance: &'a Instance,
    /// The formulas, and their automata so far.
    pub compiler: Compiler,
    /// What the automata read.
    pub coordinates: Coordinates,
    /// A variable for each coordinate of the state, and then one for the turn. Their tracks count from 0.
    pub vars: Vec<Var>,
    /// Where those of the state are coordinates of something.
    pub proper: Formula,
    /// One for each player whose turn can be told apart.
    pub sides: Vec<Side>,
    budget: Budget,
}

impl<'a> Checker<'a> {
    /// Lowers the rules.
    pub fn new(
        instance: &'a Instance,
        numeration: Numeration,
        precision: Precision,
        steps: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        if instance.rules().has_split() || instance.start().state.iter().map(|value| value.size()).sum::<u64>() > 80 {
            return Err(Stop::Inexpressible("the state is too large for automata, or can split".into()));
        }
        let coordinates = Coordinates::new(instance);
        let mut logic = Logic::default();
        let (mut vars, state, proper) = coordinates.general(&mut logic);
        vars.push(logic.fresh());
        let side = |mover| {
            let place = Place { state: state.clone(), mover };
            let mut lowering = Lowering::new(instance, &mut logic, place.clone(), budget);
            let valid = lowering.valid()?;
            let in_validity = lowering.fault();
            let expansion = lowering.expand()?;
            let in_play = lowering.fault();
            let valid = logic.all([proper, valid]);
            let in_validity = logic.all([proper, in_validity]);
            let in_play = logic.all([valid, in_play]);
            Ok(Side { place, valid, expansion, fault: logic.any([in_validity, in_play]) })
        };
        let sides = coordinates.movers().into_iter().map(side).collect::<Result<_, Stop>>()?;
        let compiler = Compiler::new(logic, Space::new(numeration, budget, steps), precision)?;
        Ok(Self { instance, compiler, coordinates, vars, proper, sides, budget: budget.clone() })
    }

    /// Labels from an automaton over the coordinates.
    pub fn labels(&mut self, automaton: Automaton) -> Labels {
        Labels::Outputs(self.compiler.logic.relation(automaton))
    }

    /// Labels from a formula for Grundy values. Whether it is a natural number everywhere is for
    /// [`Checker::misstated`] to find.
    pub fn values(&mut self, formula: &winward_lang::Formula) -> Result<Labels, Stop> {
        let Sym::Num(value) = self.evaluate(formula, &self.sides[0].place.clone())?.0 else {
            return Err(Stop::TooLarge);
        };
        let logic = &mut self.compiler.logic;
        let label = logic.fresh();
        let value = logic.natural(&value);
        let graph = logic.equal(label, value);
        let vars = [&self.vars[..self.vars.len() - 1], &[label]].concat();
        Ok(Labels::Accepted(self.compiler.relation(graph, &vars)?))
    }

    /// A formula's value at `place`, and where it is an error.
    pub fn evaluate(&mut self, formula: &winward_lang::Formula, place: &Place) -> Result<(Sym, Formula), Stop> {
        let mut lowering = Lowering::new(self.instance, &mut self.compiler.logic, place.clone(), &self.budget);
        Ok((lowering.evaluate(&formula.expr)?, lowering.fault()))
    }

    /// Where `place` has the label `value`.
    pub fn is(&mut self, labels: Labels, place: &Place, value: &Term) -> Formula {
        let logic = &mut self.compiler.logic;
        let mut terms = self.coordinates.terms(logic, place);
        match labels {
            Labels::Accepted(relation) => {
                terms.push(value.clone());
                let parts = [logic.outputs(relation, &terms, 1), logic.at_most(0, value)];
                logic.all(parts)
            }
            Labels::Outputs(relation) => {
                let outputs: std::collections::BTreeSet<i64> =
                    logic.automaton(relation).outputs().iter().copied().collect();
                let case = |output: i64| match logic.equal(value, output) {
                    Formula::FALSE => Formula::FALSE,
                    is_value => {
                        let outputs = logic.outputs(relation, &terms, output);
                        logic.all([is_value, outputs])
                    }
                };
                let cases: Vec<_> = outputs.into_iter().map(case).collect();
                logic.any(cases)
            }
        }
    }

    /// Where `branch` is legal and leads to the label `value`.
    pub fn leads_to(&mut self, labels: Labels, branch: &Branch, value: &Term) -> Formula {
        let is = self.is(labels, &branch.after[0], value);
        self.compiler.logic.all([branch.legal, is])
    }

    /// Where some move leads to the label that `value` gives for it.
    pub fn some_move(&mut self, labels: Labels, side: &Side, value: impl Fn(&Branch) -> Term) -> Formula {
        let case = |branch: &Branch| {
            let leads = self.leads_to(labels, branch, &value(branch));
            self.compiler.logic.exists(&branch.vars, leads)
        };
        let cases: Vec<_> = side.expansion.branches.iter().map(case).collect();
        let some = self.compiler.logic.any(cases);
        self.compiler.logic.all([side.expansion.live, some])
    }

    /// Where the mover gets `outcome`, by an ending or by a move to a position so labelled.
    pub fn can_get(&mut self, labels: Labels, side: &Side, outcome: Outcome) -> Formula {
        let by_a_move = self
            .some_move(labels, side, |branch| (if branch.again { outcome } else { outcome.flipped() } as i64).into());
        self.compiler.logic.any([by_a_move, side.expansion.ended[outcome as usize]])
    }

    /// A position at which all of `parts` may hold.
    pub fn example(&mut self, mover: Player, parts: &[Formula]) -> Result<Option<Example>, Stop> {
        let all = self.compiler.logic.all(parts.iter().copied());
        Ok(self.compiler.example(all)?.map(|found| {
            let state =
                self.vars[..self.vars.len() - 1].iter().map(|var| found.get(&var.track()).cloned().unwrap_or_default());
            state.chain([(mover as u8).into()]).collect()
        }))
    }

    /// The first example of the failures that `failures` lists for some side. Each is a list of conditions.
    fn search(
        &mut self,
        mut failures: impl FnMut(&mut Self, &Side) -> Result<Vec<Vec<Formula>>, Stop>,
    ) -> Result<Option<Example>, Stop> {
        for side in self.sides.clone() {
            for failure in failures(self, &side)? {
                if let Some(example) = self.example(side.place.mover, &failure)? {
                    return Ok(Some(example));
                }
            }
        }
        Ok(None)
    }

    /// A position at which the rules are in error or, for Grundy values, leave the bounds of Sprague–Grundy theory.
    pub fn faulty(&mut self, measure: Measure) -> Result<Option<Example>, Stop> {
        let rules = self.instance.rules();
        if measure == Measure::Grundy && (!rules.is_impartial() || rules.has_again() || self.instance.is_misere()) {
            return Err(Stop::Inexpressible(
                "Grundy values need an impartial game in normal play, without `again`".into(),
            ));
        }
        self.search(|_, side| {
            let unlost = side.expansion.ended[1..]
                .iter()
                .filter(|_| measure == Measure::Grundy)
                .map(|&ended| vec![side.valid, ended]);
            Ok(unlost.chain([vec![side.fault]]).collect())
        })
    }

    /// A position with a move that does not lower the ranking.
    pub fn unranked(&mut self, ranking: &[Vec<i32>]) -> Result<Option<Example>, Stop> {
        let bounds = self.coordinates.bounds.clone();
        let is_bounded_below = |weights: &Vec<i32>| {
            weights.len() == bounds.len()
                && weights.iter().zip(&bounds).all(|(&weight, bound)| weight >= 0 || bound.is_some())
        };
        if ranking.len() > 100 || !ranking.iter().all(is_bounded_below) {
            return Err(Stop::Inexpressible(
                "a ranking needs a weight for each coordinate, negative only for a bounded one".into(),
            ));
        }
        self.search(|this, side| {
            let logic = &mut this.compiler.logic;
            let before = this.coordinates.terms(logic, &side.place);
            let failure = |branch: &Branch| {
                let after = this.coordinates.terms(logic, &branch.after[0]);
                let falls = ranking.iter().rev().fold(Formula::FALSE, |later, weights| {
                    let steps = weights
                        .iter()
                        .zip(before.iter().zip(&after))
                        .map(|(&weight, (old, new))| (old - new).times(&BigInt::from(weight)));
                    let drop = steps.fold(Term::from(0), |sum, step| sum + step);
                    let is_level = logic.equal(&drop, 0);
                    let falls = logic.less(0, &drop);
                    logic.select(is_level, later, falls)
                });
                vec![side.valid, side.expansion.live, branch.legal, !falls]
            };
            Ok(side.expansion.branches.iter().map(failure).collect())
        })
    }

    /// A position whose label does not follow from its ending or its successors.
    pub fn mislabelled(&mut self, labels: Labels, measure: Measure) -> Result<Option<Example>, Stop> {
        let values: Vec<Term> = match labels {
            Labels::Outputs(relation) => {
                let most = if measure == Measure::Grundy { 1 << 10 } else { Outcome::Win as i64 };
                let outputs = self.compiler.logic.automaton(relation).outputs();
                let largest =
                    outputs.iter().all(|output| (0..=most).contains(output)).then(|| outputs.iter().max()).flatten();
                (0..=*largest
                    .ok_or_else(|| Stop::Inexpressible("the automaton outputs something that is no label".into()))?)
                    .map(Term::from)
                    .collect()
            }
            Labels::Accepted(_) if measure == Measure::Grundy => vec![self.compiler.logic.fresh().into()],
            Labels::Accepted(_) => return Err(Stop::Inexpressible("outcomes need an automaton".into())),
        };
        self.search(|this, side| {
            if measure == Measure::Outcome {
                let [loses, draws, wins] = [0, 1, 2].map(|label| this.is(labels, &side.place, &label.into()));
                let [can_draw, can_win] =
                    [Outcome::Draw, Outcome::Win].map(|outcome| this.can_get(labels, side, outcome));
                let failures = [[!wins, can_win], [wins, !can_win], [loses, can_draw], [draws, !can_draw]];
                return Ok(failures.map(|[label, moves]| vec![side.valid, label, moves]).into());
            }
            // No move keeps the value, and some move reaches each smaller one.
            let mut failures = Vec::new();
            let more = this.compiler.logic.fresh();
            for value in &values {
                let reaches = this.some_move(labels, side, |_| value.clone());
                let is = this.is(labels, &side.place, value);
                let exceeds = this.is(labels, &side.place, &(value + more + 1));
                let exceeds = this.compiler.logic.exists(&[more], exceeds);
                failures.extend([vec![side.valid, is, reaches], vec![side.valid, exceeds, !reaches]]);
            }
            Ok(failures)
        })
    }

    /// Fails unless every start of `family` is sure to have the shape of the positions that the labels are about.
    pub fn has_one_shape(&mut self, family: &Family) -> Result<(), Stop> {
        // A single number has no shape, so how it is worked out need not be expressible.
        let states = self.instance.rules().states.iter().zip(&family.free);
        let wider =
            Family { free: states.map(|(state, &is_free)| is_free || state.ty.depth == 0).collect(), ..family.clone() };
        self.member(family, Player::First).or_else(|_| self.member(&wider, Player::First)).map(drop)
    }

    /// Fails if the rules as formulas, or `formulas` at the starts of `family`, differ from the interpreter's. The
    /// rules must have been shown to have no fault. Returns how many answers about play were compared.
    pub fn audit(&mut self, family: &Family, formulas: &[winward_lang::Formula]) -> Result<usize, Stop> {
        let mut members = Vec::new();
        for &mover in family.movers.iter().filter(|_| !formulas.is_empty()) {
            let (place, valid, fault) = self.member(family, mover)?;
            let mut values = place.state.clone();
            let mut is_sound = vec![valid, !fault];
            for formula in formulas {
                let (value, fault) = self.evaluate(formula, &place)?;
                values.push(value);
                is_sound.push(!fault);
            }
            members.push((mover, values, self.compiler.logic.all(is_sound)));
        }

        let Self { instance, compiler, coordinates, vars, sides, budget, .. } = self;
        let point_of = |position: &Position| {
            vars.iter().copied().zip(coordinates.of(position).into_iter().map(BigUint::from)).collect()
        };
        let mut audit = FormulaAudit { instance, compiler, point_of: &point_of };
        let starts = instance.rules().states.iter().map(|state| &state.start);
        let expressions: Vec<_> = formulas.iter().map(|formula| &formula.expr).chain(starts).collect();
        for (mover, values, applies) in members {
            let interpret = |judge: &Interpreter<'_>, general: &Position| match family
                .follow(judge, Position { mover, ..general.clone() })
            {
                Ok(start) => {
                    let stated = formulas.iter().map(|formula| judge.evaluate(formula, &start));
                    start.state.iter().cloned().map(Ok).chain(stated).collect()
                }
                Err(Unfollowed::Rules(error)) => Err(error),
                // The formulas give every start one shape, so any answer that differs from theirs will do.
                Err(Unfollowed::OtherShape(_)) => Ok(vec![Vec::<Value>::new().into(); general.state.len()]),
            };
            audit.audit_values(&values, applies, &expressions, interpret, budget)?;
        }
        let sides: Vec<_> = sides.iter().map(|side| (side.valid, &side.expansion)).collect();
        audit.audit_play(&sides, budget)
    }

    /// The position of `family` with `mover` to move; where it is valid; and where working it out is an error.
    pub fn member(&mut self, family: &Family, mover: Player) -> Result<(Place, Formula, Formula), Stop> {
        let logic = &mut self.compiler.logic;
        let (state, fault) = family.state(self.instance, logic, &self.sides[0].place.state, &self.budget)?;
        let place = Place { state, mover };
        let valid = Lowering::new(self.instance, logic, place.clone(), &self.budget).valid()?;
        Ok((place, logic.all([self.proper, valid]), logic.all([self.proper, fault])))
    }

    /// Where `formula` is wrong or in error, at the positions of `family` with `mover` to move. It says where the label
    /// is `outcome`, or else what the label is.
    pub fn misstatement(
        &mut self,
        labels: Labels,
        family: &Family,
        mover: Player,
        outcome: Option<Outcome>,
        formula: &winward_lang::Formula,
    ) -> Result<Formula, Stop> {
        let (place, valid, in_start) = self.member(family, mover)?;
        let (value, fault) = self.evaluate(formula, &place)?;
        let is_right = match (value, outcome) {
            (Sym::Bool(holds), Some(outcome)) => {
                let is = self.is(labels, &place, &(outcome as i64).into());
                self.compiler.logic.iff(holds, is)
            }
            (Sym::Num(value), None) => self.is(labels, &place, &value),
            _ => Formula::FALSE,
        };
        let logic = &mut self.compiler.logic;
        let is_wrong = logic.any([fault, !is_right]);
        let is_wrong = logic.all([valid, is_wrong]);
        Ok(logic.any([in_start, is_wrong]))
    }

    /// A position of `family` at which `formula` is wrong. Only the free coordinates of the example mean anything.
    pub fn misstated(
        &mut self,
        labels: Labels,
        family: &Family,
        outcome: Option<Outcome>,
        formula: &winward_lang::Formula,
    ) -> Result<Option<Example>, Stop> {
        for &mover in &family.movers {
            let wrong = self.misstatement(labels, family, mover, outcome, formula)?;
            if let Some(example) = self.example(mover, &[wrong])? {
                return Ok(Some(example));
            }
        }
        Ok(None)
    }
}
