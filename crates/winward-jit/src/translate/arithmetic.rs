//! Numbers and booleans, with their bounds.
//!
//! This is interval arithmetic: each result gets bounds from those of its operands. A comparison that the bounds decide
//! is a constant, and an operation that cannot overflow within them has no check.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use winward_lang::numbers;
use winward_lang::tree::{Comparison, Operator};

use super::symbol::Num;
use super::{Flow, Stop, Translator};
use crate::arena::Service;

impl Translator<'_> {
    /// The number in a register, which a constant is given now.
    pub(super) fn register(&mut self, num: Num) -> ir::Value {
        num.register.unwrap_or_else(|| self.code.ins().iconst(I64, num.least))
    }

    pub(super) fn bits(&mut self, bits: u64) -> ir::Value {
        self.code.ins().iconst(I64, bits as i64)
    }

    fn registers(&mut self, a: Num, b: Num) -> (ir::Value, ir::Value) {
        (self.register(a), self.register(b))
    }

    /// A boolean from an instruction's flag.
    pub(super) fn flag(&mut self, flag: ir::Value) -> Num {
        Num::within(self.code.ins().uextend(I64, flag), 0, 1)
    }

    pub(super) fn not(&mut self, a: Num) -> Num {
        self.compare(Comparison::Equal, a, 0.into())
    }

    pub(super) fn and(&mut self, a: Num, b: Num) -> Num {
        match (a.constant(), b.constant()) {
            (Some(0), _) | (_, Some(0)) => 0.into(),
            (Some(_), _) => b,
            (_, Some(_)) => a,
            _ => {
                let (a, b) = self.registers(a, b);
                Num::within(self.code.ins().band(a, b), 0, 1)
            }
        }
    }

    pub(super) fn or(&mut self, a: Num, b: Num) -> Num {
        match (a.constant(), b.constant()) {
            (Some(0), _) => b,
            (_, Some(0)) => a,
            (Some(_), _) | (_, Some(_)) => 1.into(),
            _ => {
                let (a, b) = self.registers(a, b);
                Num::within(self.code.ins().bor(a, b), 0, 1)
            }
        }
    }

    pub(super) fn select(&mut self, condition: Num, a: Num, b: Num) -> Num {
        match condition.register {
            Some(condition) if a != b => {
                let (x, y) = self.registers(a, b);
                Num::within(self.code.ins().select(condition, x, y), a.least.min(b.least), a.most.max(b.most))
            }
            _ if condition.least == 0 => b,
            _ => a,
        }
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: Num, b: Num) -> Num {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let possible =
            [(Less, a.least < b.most), (Equal, a.least <= b.most && b.least <= a.most), (Greater, a.most > b.least)];
        let may_be = |result: bool| {
            possible.iter().any(|&(order, is_possible)| is_possible && comparison.holds(order) == result)
        };
        if !may_be(true) || !may_be(false) {
            return i64::from(may_be(true)).into();
        }
        let condition = match comparison {
            Comparison::Equal | Comparison::In => IntCC::Equal,
            Comparison::NotEqual | Comparison::NotIn => IntCC::NotEqual,
            Comparison::Less => IntCC::SignedLessThan,
            Comparison::AtMost => IntCC::SignedLessThanOrEqual,
            Comparison::Greater => IntCC::SignedGreaterThan,
            Comparison::AtLeast => IntCC::SignedGreaterThanOrEqual,
        };
        let (x, y) = self.registers(a, b);
        let flag = self.code.ins().icmp(condition, x, y);
        let holds = self.flag(flag);
        if condition == IntCC::Equal {
            self.notes.compared(holds, a, b);
        }
        holds
    }

    pub(super) fn between(&mut self, least: Num, a: Num, most: Num) -> Num {
        let above = self.compare(Comparison::AtLeast, a, least);
        let below = self.compare(Comparison::AtMost, a, most);
        self.and(above, below)
    }

    /// The lesser of two numbers, or the greater.
    pub(super) fn extreme(&mut self, greater: bool, a: Num, b: Num) -> Num {
        let a_wins = self.compare(if greater { Comparison::AtLeast } else { Comparison::AtMost }, a, b);
        let pick = if greater { i64::max } else { i64::min };
        self.select(a_wins, a, b).narrowed(pick(a.least, b.least), pick(a.most, b.most))
    }

    pub(super) fn abs(&mut self, a: Num) -> Flow<Num> {
        if a.least >= 0 {
            return Ok(a);
        }
        let negated = self.arithmetic(Operator::Subtract, 0.into(), a)?;
        Ok(self.extreme(true, a, negated).narrowed(0, i64::MAX))
    }

    pub(super) fn arithmetic(&mut self, operator: Operator, a: Num, b: Num) -> Flow<Num> {
        use Operator::*;
        match (operator, a.constant(), b.constant()) {
            (_, Some(a), Some(b)) => numbers::apply(operator, a, b).map(Num::from).map_err(|_| Stop::Decline),
            (Add | Subtract | BitOr | BitXor, _, Some(0)) | (Multiply | Divide | Power, _, Some(1)) => Ok(a),
            (Add | BitOr | BitXor, Some(0), _) | (Multiply, Some(1), _) => Ok(b),
            (Add | Subtract | Multiply, ..) => self.ring(operator, a, b),
            (BitAnd | BitOr | BitXor, ..) => Ok(self.bitwise(operator, a, b)),
            (Divide | Remainder, ..) => self.division(operator == Divide, a, b),
            (Power, _, Some(2)) => self.ring(Multiply, a, a),
            (Power, Some(2), _) => self.arithmetic(ShiftLeft, 1.into(), b),
            (Power, ..) => self.serve(Service::Power, &[a, b]),
            (ShiftLeft | ShiftRight, ..) => self.shift(operator == ShiftLeft, a, b),
        }
    }

    /// A sum, difference or product. Each is monotone in either operand alone, so its extremes lie at the corners.
    fn ring(&mut self, operator: Operator, a: Num, b: Num) -> Flow<Num> {
        let corners =
            [(a.least, b.least), (a.least, b.most), (a.most, b.least), (a.most, b.most)].map(|(a, b)| match operator {
                Operator::Add => i128::from(a) + i128::from(b),
                Operator::Subtract => i128::from(a) - i128::from(b),
                _ => i128::from(a) * i128::from(b),
            });
        let clamped = corners.map(|corner| corner.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        let (x, y) = self.registers(a, b);
        let emit = self.code.ins();
        let result = if corners == clamped.map(i128::from) {
            match operator {
                Operator::Add => emit.iadd(x, y),
                Operator::Subtract => emit.isub(x, y),
                _ => emit.imul(x, y),
            }
        } else {
            let (result, overflow) = match operator {
                Operator::Add => emit.sadd_overflow(x, y),
                Operator::Subtract => emit.ssub_overflow(x, y),
                _ => emit.smul_overflow(x, y),
            };
            let overflow = self.flag(overflow);
            self.decline_if(overflow)?;
            result
        };
        let least = clamped.into_iter().fold(i64::MAX, i64::min);
        let most = clamped.into_iter().fold(i64::MIN, i64::max);
        Ok(Num::within(result, least, most))
    }

    fn bitwise(&mut self, operator: Operator, a: Num, b: Num) -> Num {
        let (x, y) = self.registers(a, b);
        let result = match operator {
            Operator::BitAnd => self.code.ins().band(x, y),
            Operator::BitOr => self.code.ins().bor(x, y),
            _ => self.code.ins().bxor(x, y),
        };
        match [a, b].into_iter().filter(|num| num.least >= 0).map(|num| num.most).min() {
            Some(most) if operator == Operator::BitAnd => Num::within(result, 0, most),
            _ if a.least >= 0 && b.least >= 0 => {
                Num::within(result, 0, (u64::MAX >> (a.most | b.most | 1).leading_zeros()) as i64)
            }
            _ => Num::any(result),
        }
    }

    /// A quotient or a remainder. Only a positive divisor is worth code of its own.
    fn division(&mut self, quotient: bool, a: Num, b: Num) -> Flow<Num> {
        let service = if quotient { Service::Divide } else { Service::Remainder };
        if b.most <= 0 {
            return self.serve(service, &[a, b]);
        }
        let is_positive = self.compare(Comparison::Greater, b, 0.into());
        let result = self.branch(is_positive, &[], &mut |this, is_positive| {
            if is_positive {
                return Ok(this.by_positive(quotient, a, b.narrowed(1, i64::MAX)).into());
            }
            Ok(this.serve(service, &[a, b])?.into())
        })?;
        Self::number_of(result)
    }

    fn by_positive(&mut self, quotient: bool, a: Num, b: Num) -> Num {
        let (x, mut y) = self.registers(a, b);
        if b.register.is_some() {
            // Bounds need not hold in code that the rules do not reach, and there too a division must not trap.
            let one = self.bits(1);
            y = self.code.ins().umax(y, one);
        }
        // For a negative dividend, the floor of x / y is !(!x / y).
        let sign = if a.least < 0 { self.code.ins().sshr_imm_u(x, 63) } else { self.bits(0) };
        let magnitude = self.code.ins().bxor(x, sign);
        let truncated = self.code.ins().udiv(magnitude, y);
        let floor = self.code.ins().bxor(truncated, sign);
        if quotient {
            let corner = |a: i64, pick: fn(i64, i64) -> i64| pick(a.div_euclid(b.least), a.div_euclid(b.most));
            return Num::within(floor, corner(a.least, i64::min), corner(a.most, i64::max));
        }
        let whole = self.code.ins().imul(floor, y);
        Num::within(self.code.ins().isub(x, whole), 0, if a.least < 0 { b.most - 1 } else { a.most.min(b.most - 1) })
    }

    /// Up to 62 places, `1 << b` is positive, so a left shift is a product and shares its check for overflow.
    fn shift(&mut self, left: bool, a: Num, b: Num) -> Flow<Num> {
        let is_small = self.between(0.into(), b, 62.into());
        let result = self.branch(is_small, &[], &mut |this, is_small| {
            if !is_small {
                return Ok(this.serve(if left { Service::ShiftLeft } else { Service::ShiftRight }, &[a, b])?.into());
            }
            let b = b.narrowed(0, 62);
            let (x, y) = this.registers(if left { 1.into() } else { a }, b);
            if left {
                let factor = Num::within(this.code.ins().ishl(x, y), 1 << b.least, 1 << b.most);
                return Ok(this.arithmetic(Operator::Multiply, a, factor)?.into());
            }
            Ok(Num::within(this.code.ins().sshr(x, y), a.least.min(0), a.most.max(0)).into())
        })?;
        Self::number_of(result)
    }
}
