//! Translating the gains and the endings of a game for points.

use std::mem::offset_of;

use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use winward_core::{Outcome, Points};
use winward_lang::tree::{Comparison, Gain, Operator, Payoff, Winner};

use super::batch::ended;
use super::statement::Effect;
use super::symbol::Num;
use super::{Flow, Translator};
use crate::Call;

const GAINS: [Effect; 2] = [Effect::MoverGains, Effect::OtherGains];

impl Translator<'_> {
    pub(super) fn gain(&mut self, gain: &Gain) -> Flow<()> {
        let points = self.number(&gain.points)?;
        let is_for_mover = match gain.player {
            Winner::Fixed(player) => self.compare(Comparison::Equal, self.mover, player.number().into()),
            named => i64::from(named == Winner::Mover).into(),
        };
        let shares = [self.select(is_for_mover, points, 0.into()), self.select(is_for_mover, 0.into(), points)];
        for (effect, share) in GAINS.into_iter().zip(shares) {
            let slot = self.effect_slot(effect);
            let total = self.arithmetic(Operator::Add, self.number_in(slot)?, share)?;
            let can_be_negated = self.compare(Comparison::Greater, total, i64::MIN.into());
            self.require(can_be_negated)?;
            self.slots[slot] = total.narrowed(-i64::MAX, i64::MAX).into();
        }
        Ok(())
    }

    /// Stores the gains so far as entry `index` of the list in this field of the [`Call`], and returns them.
    pub(super) fn write_points(&mut self, field: usize, index: ir::Value) -> Flow<[Num; 2]> {
        let stride = self.bits(size_of::<Points>() as u64);
        let offset = self.code.ins().imul(index, stride);
        let list = self.field(field);
        let entry = self.code.ins().iadd(list, offset);
        let mut totals = [Num::from(0); 2];
        for (place, effect) in GAINS.into_iter().enumerate() {
            totals[place] = self.number_in(self.effect_slot(effect))?;
            if self.instance.is_misere() {
                totals[place] = self.arithmetic(Operator::Subtract, 0.into(), totals[place])?;
            }
            let total = self.register(totals[place]);
            self.code.ins().store(MemFlagsData::trusted(), total, entry, 8 * place as i32);
        }
        Ok(totals)
    }

    /// The position's ending. Moves are made before the payoffs if those read `stuck`, and otherwise only if none is due.
    pub(super) fn payoffs_and_moves(&mut self) -> Flow<Num> {
        let rules = self.instance.rules();
        let reads_stuck =
            |payoff: &Payoff| rules.reads(&payoff.condition).stuck || rules.reads(&payoff.gain.points).stuck;
        let made = rules.payoffs.iter().any(reads_stuck).then(|| self.all_moves()).transpose()?;
        let (is_due, ending) = self.pay()?;
        let result = self.branch(is_due, &[], &mut |this, is_due| {
            if is_due {
                return Ok(ending.into());
            }
            let stuck = made.map_or_else(|| this.all_moves(), Ok)?;
            Ok(this.select(stuck, ending, 0.into()).into())
        })?;
        Self::number_of(result)
    }

    /// Stores what the endings pay. Returns whether any holds, and the ending if play stops here.
    fn pay(&mut self) -> Flow<(Num, Num)> {
        let totals = GAINS.map(|effect| self.effect_slot(effect));
        let mut is_due = Num::from(0);
        for Payoff { gain, condition } in &self.instance.rules().payoffs {
            let holds = self.in_frame(Vec::new(), [condition], |this| this.number(condition))?;
            self.when(holds, &totals, &mut |this| this.in_frame(Vec::new(), [&gain.points], |this| this.gain(gain)))?;
            is_due = self.or(is_due, holds);
        }
        let [mover, other] = self.write_points(offset_of!(Call, payoffs), self.call.done)?;
        totals.into_iter().for_each(|slot| self.slots[slot] = 0.into());

        let [lose, draw, win] = Outcome::ALL.map(ended);
        let is_ahead = self.compare(Comparison::Greater, mover, other);
        let is_level = self.compare(Comparison::Equal, mover, other);
        let unless_ahead = self.select(is_level, draw, lose);
        Ok((is_due, self.select(is_ahead, win, unless_ahead)))
    }
}
