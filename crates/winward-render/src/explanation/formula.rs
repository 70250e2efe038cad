//! A formula in words.

use winward_lang::tree::{Builtin, Comparison, Expr, ExprKind, Operator, Type};
use winward_lang::{Formula, Rules};

use crate::words::one_of;

/// Words for a longer formula are harder to read than it is.
const LONGEST: usize = 160;

/// The condition `text` as a clause, unless some part of it has no plain wording.
pub(super) fn in_words(rules: &Rules, text: &str) -> Option<String> {
    let formula = rules.formula("the formula", text, Type::BOOLEAN).ok().filter(|_| text.len() <= LONGEST)?;
    Wording(&formula).condition(&formula.expr, true)
}

/// The same in words if it can be, and otherwise as it is.
pub(super) fn clause(rules: &Rules, text: &str) -> String {
    in_words(rules, text).unwrap_or_else(|| format!("`{text}`"))
}

struct Wording<'a>(&'a Formula);

impl Wording<'_> {
    fn condition(&self, expr: &Expr, is_outermost: bool) -> Option<String> {
        let each = |parts: &[Expr]| parts.iter().map(|part| self.condition(part, false)).collect::<Option<Vec<_>>>();
        let is_joined = |part: &Expr| matches!(part.kind, ExprKind::And(_) | ExprKind::Or(_));
        Some(match &expr.kind {
            ExprKind::And(parts) if !parts.iter().any(is_joined) => each(parts)?.join(" and "),
            ExprKind::Or(parts) if is_outermost => each(parts)?.join(", or "),
            ExprKind::Compare(left, rest) if let [(comparison, right)] = &rest[..] => {
                self.comparison(left, *comparison, right)?
            }
            ExprKind::Builtin(Builtin::IsFibonacci, only) => format!("{} is a Fibonacci number", self.number(&only[0])),
            ExprKind::Builtin(Builtin::IsPower, both) => {
                format!("{} is a power of {}", self.number(&both[0]), self.number(&both[1]))
            }
            _ => return None,
        })
    }

    fn comparison(&self, left: &Expr, comparison: Comparison, right: &Expr) -> Option<String> {
        let is_positive = matches!(comparison, Comparison::Equal | Comparison::In);
        let not = if is_positive { "" } else { "not " };
        let members = match (comparison, &right.kind) {
            (Comparison::In | Comparison::NotIn, ExprKind::List(all)) => {
                one_of(&all.iter().map(|own| self.number(own)).collect::<Vec<_>>())
            }
            (Comparison::In | Comparison::NotIn, ExprKind::Range(first, last)) => {
                format!("from {} to {}", self.number(first), self.number(last))
            }
            (Comparison::In | Comparison::NotIn, _) => return None,
            _ => self.number(right),
        };
        let relation = match comparison {
            Comparison::Less => "less than ",
            Comparison::AtMost => "at most ",
            Comparison::Greater => "more than ",
            Comparison::AtLeast => "at least ",
            _ => not,
        };
        Some(match (&left.kind, &right.kind) {
            (ExprKind::Mover, _) if relation == not => format!("{members} is {not}to move"),
            (ExprKind::Binary(Operator::Remainder, number, divisor), &ExprKind::Int(remainder)) if relation == not => {
                let number = self.number(number);
                match (&divisor.kind, remainder) {
                    (ExprKind::Int(2), 0 | 1) => {
                        format!("{number} is {}", if (remainder == 0) == is_positive { "even" } else { "odd" })
                    }
                    (_, 0) => format!("{number} is {not}a multiple of {}", self.number(divisor)),
                    _ => format!("{number} is {not}{remainder} more than a multiple of {}", self.number(divisor)),
                }
            }
            _ => format!("{} is {relation}{members}", self.number(left)),
        })
    }

    fn number(&self, expr: &Expr) -> String {
        let text = self.0.source.slice(expr.span);
        let of_a_list = |words: &str, list: &Expr| match &list.kind {
            ExprKind::List(all) => {
                format!("{words} {}", crate::words::listed(&all.iter().map(|own| self.number(own)).collect::<Vec<_>>()))
            }
            _ => format!("{words} {}", self.number(list)),
        };
        match &expr.kind {
            ExprKind::Int(_) => text.to_owned(),
            ExprKind::Binary(Operator::Remainder, number, divisor) => {
                format!("the remainder of {} on division by {}", self.number(number), self.number(divisor))
            }
            ExprKind::Builtin(builtin, arguments) => match (builtin, &arguments[0]) {
                (Builtin::Sum, list) => of_a_list("the total of", list),
                (Builtin::Max, list) => of_a_list("the greatest of", list),
                (Builtin::Min, list) => of_a_list("the least of", list),
                (Builtin::Xor, list) => of_a_list("the nim-sum of", list),
                (Builtin::TrailingZeros, number) => {
                    format!("the number of times that 2 divides {}", self.number(number))
                }
                (Builtin::BitCount, number) => {
                    format!("the number of ones in the binary form of {}", self.number(number))
                }
                (Builtin::FloorPhi, number) => {
                    format!("the whole part of the golden ratio times {}", self.number(number))
                }
                _ => format!("`{text}`"),
            },
            _ => format!("`{}`", winward_lang::unbracketed(text)),
        }
    }
}
