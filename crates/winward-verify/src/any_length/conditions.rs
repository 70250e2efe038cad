//! The conditions that make the labels of a list of any length true.

use winward_automata::logic::{Formula, Logic};
use winward_automata::{Automaton, Stop};
use winward_core::{Measure, Outcome};

use super::summaries::Summaries;
use super::windows::{Move, View, Windows};
use crate::{Rejection, ensure};

/// Where a move wins, by the labels.
fn wins(logic: &mut Logic, own: &Move) -> Formula {
    logic.equal(&own.label, i64::from(own.again))
}

impl Windows<'_> {
    pub(super) fn establish(&mut self, measure: Measure) -> Result<(), Rejection> {
        let summaries = &self.summaries()?;
        let sides = std::mem::take(&mut self.views);
        let mut is_faultless = self.nowhere(summaries, &sides, |_, view| view.faults.clone())?;
        for fault in self.faults_of_products.clone() {
            is_faultless &= self.compiler.example(fault)?.is_none();
        }
        ensure(is_faultless, "the rules or the formula may have an error at some position")?;

        let mut is_ranked = false;
        for order in 0..3 {
            is_ranked = is_ranked || self.no_move(summaries, &sides, |_, _, own| !own.lowers[order])?;
        }
        ensure(is_ranked, "no ranking was found to show that play ends")?;

        let ends_as_labelled = self.nowhere(summaries, &sides, |logic, view| {
            let is_lost = logic.equal(&view.label, 0);
            let may_be_won = if measure == Measure::Outcome { !is_lost } else { Formula::FALSE };
            let [lost, drawn, won] = view.ended;
            [[lost, !is_lost], [drawn, drawn], [won, !may_be_won]]
                .map(|[ended, wrongly]| logic.all([view.valid, ended, wrongly]))
                .into()
        })?;
        ensure(ends_as_labelled, "an ending may differ from the formula")?;
        match measure {
            Measure::Outcome => self.has_true_outcomes(summaries, &sides),
            Measure::Grundy => self.has_true_values(summaries, &sides),
        }
    }

    fn has_true_outcomes(&mut self, summaries: &Summaries, sides: &[Vec<View>]) -> Result<(), Rejection> {
        let wins_from_a_loss = |logic: &mut Logic, view: &View, own: &Move| {
            let both = [logic.equal(&view.label, 0), wins(logic, own)];
            logic.all(both)
        };
        ensure(
            self.no_move(summaries, sides, wins_from_a_loss)?,
            "a position that is said to be lost may have a winning move",
        )?;
        for views in sides {
            let is_lost = self.compiler.logic.equal(&views[0].label, 0);
            let mut barren = self.barren(summaries, views, wins)?;
            match views[0].if_stuck {
                Outcome::Lose => {}
                Outcome::Draw => return Err(Rejection::invalid("a player who is stuck draws")),
                Outcome::Win => {
                    let stuck = self.barren(summaries, views, |_, _| Formula::TRUE)?;
                    ensure(self.misses(&stuck[0], is_lost)?, "a position that is said to be lost may have no move")?;
                    barren[0] = self.with_a_move(summaries, views, &barren)?;
                }
            }
            ensure(self.misses(&barren[0], !is_lost)?, "a position that is said to be won may have no winning move")?;
        }
        Ok(())
    }

    fn has_true_values(&mut self, summaries: &Summaries, sides: &[Vec<View>]) -> Result<(), Rejection> {
        let (rules, views) = (self.instance.rules(), &sides[0]);
        let is_normal = rules.is_impartial()
            && !rules.has_again()
            && !self.instance.is_misere()
            && views[0].if_stuck == Outcome::Lose;
        ensure(is_normal, "Grundy values need an impartial game in normal play, without `again`")?;
        let keeps_the_value = |logic: &mut Logic, view: &View, own: &Move| logic.equal(&view.label, &own.label);
        ensure(self.no_move(summaries, sides, keeps_the_value)?, "a move may keep the Grundy value")?;
        let aim = self.compiler.logic.fresh();
        let barren = self.barren(summaries, views, |logic, own| logic.equal(&own.label, aim))?;
        let is_smaller = self.compiler.logic.less(aim, &views[0].label);
        ensure(self.misses(&barren[0], is_smaller)?, "a smaller Grundy value may be out of reach")
    }

    /// Whether `condition` holds nowhere in `set`.
    fn misses(&mut self, set: &Automaton, condition: Formula) -> Result<bool, Stop> {
        let condition = self.may(condition)?;
        let space = self.compiler.space();
        Ok(space.example(&space.and(set, &condition)?)?.is_none())
    }

    /// Whether none of the `failures` of any view holds, with a summary outside that some list has.
    fn nowhere(
        &mut self,
        summaries: &Summaries,
        sides: &[Vec<View>],
        failures: impl Fn(&mut Logic, &View) -> Vec<Formula>,
    ) -> Result<bool, Stop> {
        for (size, view) in sides.iter().flat_map(|views| views.iter().enumerate()) {
            let possible = summaries.possible(size)?;
            for failure in failures(&mut self.compiler.logic, view) {
                if !self.misses(&possible, failure)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether no legal move of any position is `such`.
    fn no_move(
        &mut self,
        summaries: &Summaries,
        sides: &[Vec<View>],
        such: impl Fn(&mut Logic, &View, &Move) -> Formula,
    ) -> Result<bool, Stop> {
        self.nowhere(summaries, sides, |logic, view| vec![some_move(logic, view, |logic, own| such(logic, view, own))])
    }

    /// For each size, a set that holds every window of every position that is not over and has no move that is `such`.
    fn barren(
        &mut self,
        summaries: &Summaries,
        views: &[View],
        such: impl Fn(&mut Logic, &Move) -> Formula,
    ) -> Result<Vec<Automaton>, Stop> {
        let space = &summaries.space;
        let mut barren: Vec<Automaton> = Vec::new();
        for (size, view) in views.iter().enumerate().rev() {
            let has_one = some_move(&mut self.compiler.logic, view, &such);
            let has_none = self.compiler.logic.all([view.valid, view.live, !has_one]);
            let mut own = space.and(&self.may(has_none)?, &summaries.possible(size)?)?;
            if let Some(larger) = barren.first() {
                let slot = self.window().slots[size];
                let extending = summaries.extending_to(larger, size, slot)?;
                // Each place outside holds an entry that does, and those entries make up the summary.
                let is_outside = self.is_outside(size)?;
                let has_no_entry = space.and(&is_outside, &space.not(&summaries.hidden(&extending, &[slot.entry])?))?;
                own = space.and(&own, &space.not(&summaries.hidden(&has_no_entry, &[slot.index])?))?;
                own = space.and(&own, &summaries.made_of(&extending, size, slot)?)?;
            }
            barren.insert(0, own);
        }
        Ok(barren)
    }

    /// Where the slot after the first `size` is at a place of the list that none of those has.
    fn is_outside(&mut self, size: usize) -> Result<Automaton, Stop> {
        let (slots, length) = (self.window().slots.clone(), self.window().length);
        let logic = &mut self.compiler.logic;
        let mut conditions: Vec<Formula> =
            slots[..size].iter().map(|other| !logic.equal(other.index, slots[size].index)).collect();
        conditions.push(logic.less(slots[size].index, length));
        let is_outside = logic.all(conditions);
        self.compiler.surely(is_outside)
    }

    /// A set that holds the summary of each position that has a move, and all of whose windows are `barren`.
    fn with_a_move(&mut self, summaries: &Summaries, views: &[View], barren: &[Automaton]) -> Result<Automaton, Stop> {
        let space = &summaries.space;
        let mut found = space.constant(0);
        for (size, view) in views.iter().enumerate().rev() {
            if size + 1 < views.len() {
                let slot = self.window().slots[size];
                found = summaries.hidden(&summaries.extending_to(&found, size, slot)?, &[slot.index, slot.entry])?;
            }
            let has_one = some_move(&mut self.compiler.logic, view, |_, _| Formula::TRUE);
            found =
                space.and(&space.combine(&found, &self.may(has_one)?, |larger, own| larger | own)?, &barren[size])?;
        }
        Ok(found)
    }
}

/// Where the position is valid and not over, and some legal move in the window is `such`.
fn some_move(logic: &mut Logic, view: &View, such: impl Fn(&mut Logic, &Move) -> Formula) -> Formula {
    let mut cases = Vec::new();
    for own in &view.moves {
        let conditions = [own.legal, such(logic, own)];
        let both = logic.all(conditions);
        cases.push(logic.exists(&own.vars, both));
    }
    let some = logic.any(cases);
    logic.all([view.valid, view.live, some])
}
