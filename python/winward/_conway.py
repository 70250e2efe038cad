"""Conway's values."""

from fractions import Fraction
from functools import cached_property
from html import escape
from typing import Any, TypeAlias

from . import _native
from ._limits import Limits
from ._results import Picture
from ._values import read

Operand: TypeAlias = "Value | int | Fraction"


class Value:
    """What a game is worth in any sum: its canonical form. Player 1 is Left.

    Values add, subtract and compare, also with whole numbers and with fractions over a power of two. Two that are
    confused are neither equal nor in any order.

    >>> Value("{3|1}") + Value("{3|1}") == 4
    True
    """

    def __init__(self, value: "Operand | str | _native.Value", limits: Limits | None = None) -> None:
        self._limits = limits or Limits()
        if isinstance(value, Value):
            value = value._native
        self._native: _native.Value = (
            value if isinstance(value, _native.Value) else _native.Value(str(value), self._limits)
        )

    @cached_property
    def fields(self) -> dict[str, Any]:
        """The fields that `winward solve --value --json` adds."""
        return read(self._native.fields())

    @property
    def outcome_class(self) -> str:
        """Who wins: "L" or "R" whoever starts, or else the "N"ext or the "P"revious player."""
        return str(self.fields["class"])

    @property
    def temperature(self) -> Fraction:
        """For a number it is -1 over the denominator."""
        return Fraction(self.fields["temperature"])

    @property
    def mean(self) -> Fraction:
        """What each of many copies is worth."""
        return Fraction(self.fields["mean"])

    @property
    def stops(self) -> tuple[Fraction, Fraction]:
        """The number at which play stops if Left starts, and if Right does."""
        left, right = self.fields["stops"]
        return Fraction(left), Fraction(right)

    @property
    def atomic_weight(self) -> "Value | None":
        """None unless it is all small."""
        weight = self.fields["atomic_weight"]
        return None if weight is None else Value(weight, self._limits)

    def thermograph(self) -> Picture:
        """The thermograph, drawn."""
        return Picture(*self._native.thermograph())

    def is_confused_with(self, other: Operand) -> bool:
        """Whether the player who starts wins the difference."""
        return self._compare(other) is None

    def _compare(self, other: Operand) -> int | None:
        return self._native.compare(Value(other)._native, self._limits)

    def _stands(self, other: object, *signs: int) -> Any:
        return self._compare(other) in signs if isinstance(other, Value | int | Fraction) else NotImplemented

    def __add__(self, other: Operand) -> "Value":
        if not isinstance(other, Value | int | Fraction):
            return NotImplemented
        return Value(self._native.plus(Value(other)._native, self._limits), self._limits)

    __radd__ = __add__

    def __neg__(self) -> "Value":
        return Value(self._native.negative(self._limits), self._limits)

    def __sub__(self, other: Operand) -> "Value":
        return self + -other

    def __rsub__(self, other: Operand) -> "Value":
        return -self + other

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Value):
            return self._native == other._native
        return self.temperature < 0 and self.mean == other

    def __hash__(self) -> int:
        # A number is equal to Python's own, so it must hash like that.
        return hash(self.mean if self.temperature < 0 else self._native)

    def __lt__(self, other: Operand) -> Any:
        return self._stands(other, -1)

    def __le__(self, other: Operand) -> Any:
        return self._stands(other, -1, 0)

    def __gt__(self, other: Operand) -> Any:
        return self._stands(other, 1)

    def __ge__(self, other: Operand) -> Any:
        return self._stands(other, 0, 1)

    def __str__(self) -> str:
        return str(self.fields["value"])

    def __repr__(self) -> str:
        return f"Value({str(self)!r})"

    def _repr_html_(self) -> str:
        return f"<p><code>{escape(str(self))}</code></p>{self.thermograph().svg}"
