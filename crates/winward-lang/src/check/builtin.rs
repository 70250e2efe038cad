//! The types of the built-in functions.

use super::Checker;
use super::unify::Ty;
use crate::tree::{Builtin, Expr};

impl Checker<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> Ty {
        use Builtin::*;
        let number = Ty::NUMBER;
        let boolean = Ty::BOOLEAN;
        let some = self.types.fresh();
        let numbers = number.listed();
        let list = some.listed();
        let grid = some.listed().listed();
        let (parameters, result): (&[Ty], Ty) = match builtin {
            Abs | BitCount | FloorPhi | Isqrt | TrailingZeros => (&[number], number),
            IsFibonacci | IsPrime | IsSquare => (&[number], boolean),
            IsPower => (&[number, number], boolean),
            Divisors | Factors | Zeckendorf => (&[number], numbers),
            FloorSqrt => (&[number, number], number),
            CompleteGraph | CycleGraph | PathGraph => (&[number], numbers.listed()),
            GridGraph => (&[number, number], numbers.listed()),
            Adjacency => (&[numbers.listed(), number], numbers.listed()),
            EdgesOf => (&[numbers.listed()], numbers.listed()),
            Digits => (&[number, number], numbers),
            All | Any => (&[boolean.listed()], boolean),
            Count => (&[boolean.listed()], number),
            Gcd | Xor => (&[numbers], number),
            BitColumns => (&[numbers], numbers),
            Neighbours | Reachable => (&[numbers.listed(), number], numbers),
            Len => (&[list], number),
            Indices => (&[list], numbers),
            Max | Min => (&[list], some),
            Reversed | Sorted | Unique => (&[list], list),
            Without => (&[list, number], list),
            IndexOf => (&[list, some], number),
            Permutations => (&[list], grid),
            Product => (&[grid], grid),
            Subsets => (&[list, number], grid),
            Grid => (&[number, number, some], grid),
            Get => (&[grid, number, number, some], some),
            Line => (&[grid, some, number], boolean),
            Joins(..) => (&[grid, some], boolean),
            Sum | Flatten => {
                let entry = self.entry_of(&arguments[0]);
                let entry = self.types.resolved(entry);
                if builtin == Flatten {
                    return if entry.is_open() { list } else { entry.at_depth(1) };
                }
                // As in Python, a sum of booleans counts them.
                if entry.depth > 0 {
                    let help = "to add up every number inside, write `sum(flatten(…))`".to_owned();
                    self.fail(arguments[0].span, "`sum` adds numbers, not lists", Some(help));
                }
                return number;
            }
        };
        for (argument, &ty) in arguments.iter().zip(parameters) {
            self.expect(argument, ty);
        }
        result
    }
}
