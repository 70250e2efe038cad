"""A game at a position, and the questions that can be put to it."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from . import _native
from ._conway import Value
from ._errors import InputError
from ._limits import Limits
from ._results import Answer, Check, Explanation, Picture, Proof, Quotient, Strategy, Tree
from ._table import OUTCOMES, Table
from ._values import Setting, read, written


def _flags(**flags: bool) -> list[str]:
    return [name for name, is_set in flags.items() if is_set]


@dataclass(frozen=True, repr=False, eq=False)
class Game:
    """Rules, their settings, and the moves made so far. It never changes: each method returns something new.

    Make one with `load` or `parse`. Games add with `+`, also to a `Value`.
    """

    _parts: tuple[tuple[_native.Rules, Mapping[str, str]], ...]
    _misere: bool = False
    _turn: int = 1
    history: tuple[str, ...] = ()
    """The moves made so far."""
    limits: Limits = Limits()

    def _setup(self) -> _native.Setup:
        parts = [(rules, list(settings.items())) for rules, settings in self._parts]
        return _native.Setup(parts, self._misere, self._turn, " ".join(self.history))

    def _position(self) -> dict[str, Any]:
        return read(self._setup().position(self.limits)[0])

    @property
    def title(self) -> str:
        """The title; for a sum, those of its games."""
        return " + ".join(rules.about()[0] for rules, _ in self._parts)

    @property
    def rules(self) -> str:
        """The text of the rules; for a sum, those of the first game."""
        return self._parts[0][0].about()[2]

    def set(self, /, **settings: Setting) -> "Game":
        """Sets params and start values; in a sum, those of the last game."""
        *earlier, (rules, old) = self._parts
        new = {name: value for name, value in old.items() if name not in settings}
        return replace(
            self, _parts=(*earlier, (rules, new | {name: written(value) for name, value in settings.items()}))
        )

    def misere(self, misere: bool = True) -> "Game":
        """Swaps the winner of every ending."""
        return replace(self, _misere=misere)

    def turn(self, player: int) -> "Game":
        """Lets player 1 or 2 start."""
        return replace(self, _turn=player)

    def limited(self, **limits: Any) -> "Game":
        """Changes some of the `Limits`, as in `game.limited(time=10)`."""
        return replace(self, limits=replace(self.limits, **limits))

    def __add__(self, other: "Game | Value") -> "Game":
        if isinstance(other, Value):
            other = Game(((other._native.rules(self.limits), {}),))
        if not isinstance(other, Game):
            return NotImplemented
        if self.history or other.history or self._misere or other._misere:
            raise InputError("add games first, and then play moves in the sum or make it misère")
        return replace(self, _parts=self._parts + other._parts)

    @property
    def parts(self) -> list[dict[str, Any]]:
        """The state of each part of a sum."""
        return list(self._position()["parts"])

    @property
    def state(self) -> dict[str, Any]:
        """The value of each state variable. A sum has `parts` instead."""
        first, *others = self.parts
        if others:
            raise InputError("this position is a sum; read its `parts`")
        return first

    @property
    def mover(self) -> int:
        """The player to move: 1 or 2."""
        return int(self._position()["mover"])

    @property
    def points(self) -> list[int] | None:
        """In a game for points, those of player 1 and of player 2 so far."""
        points: list[int] | None = self._position()["points"]
        return points

    @property
    def ending(self) -> str | None:
        """The outcome for the player to move if the game is over, and otherwise None."""
        ending: str | None = self._position()["ending"]
        return ending

    def moves(self) -> list[str]:
        """The legal moves, in order."""
        return self._setup().moves(self.limits)

    def play(self, *moves: str) -> "Game":
        """The game after these moves, such as "take(3)"."""
        after = replace(self, history=self.history + moves)
        after._position()
        return after

    def solve(
        self,
        *,
        moves: bool = False,
        grundy: bool = False,
        value: bool = False,
        smith: bool = False,
        remoteness: bool = False,
        all: bool = False,
        certificate: bool = False,
    ) -> Answer:
        """Who wins. Each flag asks for more, as on the command line."""
        flags = _flags(moves=moves, grundy=grundy, remoteness=remoteness, all=all, certificate=certificate)
        return Answer(*self._setup().solve(flags + _flags(value=value, smith=smith), self.limits))

    def value(self) -> Value:
        """Conway's value. Raises `LimitError` if it is not found."""
        return Value(self._setup().value(self.limits), self.limits)

    def quotient(self, to: int | None = None) -> Quotient:
        """The misère quotient of the heaps up to `to`, or else of all."""
        return Quotient(*self._setup().quotient(to, self.limits))

    def table(
        self,
        /,
        *,
        moves: bool = False,
        grundy: bool = False,
        remoteness: bool = False,
        with_values: bool = False,
        where: str | None = None,
        only: str | None = None,
        summary: bool = False,
        add_up: str | None = None,
        **ranges: Setting,
    ) -> Table:
        """Solves many starts, as in `table(n=range(100))` or `table(piles=[range(8), range(8)])`.

        `add_up` is the command line's `--sum`, and `with_values` its `--value`, so that a game's own `sum` or `value`
        can still be given a range.
        """
        if only not in (None, *OUTCOMES):
            raise InputError(f"`only` is one of {', '.join(OUTCOMES)}")
        flags, outcome = (
            _flags(moves=moves, grundy=grundy, remoteness=remoteness, value=with_values, summary=summary),
            OUTCOMES.index(only) if only else None,
        )
        columns = flags + _flags(margin=self._parts[0][0].is_for_points())
        return Table(self.set(**ranges)._setup().table(flags, where, outcome, add_up, self.limits), columns)

    def prove(
        self,
        claim: str | None = None,
        *,
        grundy: bool = False,
        free: str | Iterable[str] = (),
        where: str | None = None,
        any_length: bool = False,
    ) -> Proof:
        """Finds and proves the pattern for all sizes, or decides `claim`.

        `free` names the params and start values that vary, and `where` keeps the theorem to some of them.
        """
        scope = ([free] if isinstance(free, str) else list(free), where, any_length)
        whole, *each = (Proof(*reply) for reply in self._setup().prove(claim, grundy, scope, self.limits))
        if "rows" not in whole.fields:
            return each[0]
        for proof, row in zip(each, whole.fields["rows"], strict=True):
            proof.at = row["at"]
        whole.rows = each
        return whole

    def strategy(self, name: str | None = None, *, certificate: bool = False) -> Strategy:
        """Checks the declared strategy `name` against every reply, or finds one, which comes with its certificate."""
        return Strategy(*self._setup().strategy(name, certificate, self.limits))

    def check(self) -> Check:
        """Checks the rules and their hints, and whether all play ends."""
        return Check(*self._setup().check(self.limits))

    def explain(
        self,
        *,
        grundy: bool = False,
        theorem: bool = False,
        backwards: bool = False,
        value: bool = False,
        free: str | Iterable[str] = (),
        where: str | None = None,
    ) -> Explanation:
        """The solution in words; by Grundy values, by a theorem, from the end or by values, if so asked.

        With `free` or `where`, it is about the family that `prove` would take.
        """
        approach = next(iter(_flags(grundy=grundy, theorem=theorem, backwards=backwards, value=value)), "best")
        scope = ([free] if isinstance(free, str) else list(free), where)
        return Explanation(*self._setup().explain(approach, scope, self.limits))

    def tree(self, *, depth: int | None = None, strategy: bool = False, value: bool = False) -> Tree:
        """The game graph, or with `strategy` the winner's moves alone. With `value`, each position shows its own."""
        return Tree(*self._setup().tree(depth, strategy, value, self.limits))

    def picture(self) -> Picture:
        """The position, drawn."""
        return Picture(*self._setup().picture(self.limits))

    def __repr__(self) -> str:
        try:
            return f"{self.title}\n{self._setup().position(self.limits)[1]}"
        except InputError:
            # Ranges and very large numbers make a game that can be asked about but has no one position.
            return self.title

    def _repr_svg_(self) -> str | None:
        try:
            return self.picture().svg
        except InputError:
            return None


def load(game: str | os.PathLike[str], /, **settings: Setting) -> Game:
    """A game from a path, a bundled name or an octal code, with any params and start values."""
    return Game(((_native.Rules(os.fspath(game), None, Limits()), {}),)).set(**settings)


def parse(text: str, /, **settings: Setting) -> Game:
    """A game from the text of its rules."""
    return Game(((_native.Rules("rules", text, Limits()), {}),)).set(**settings)


def games() -> list[str]:
    """The names of the bundled games."""
    return _native.games()


def verify(certificate: str | os.PathLike[str], limits: Limits | None = None) -> str:
    """Checks a certificate, given as its JSON or a path, and returns its statement. Raises `FalseError` if it fails."""
    is_json = isinstance(certificate, str) and certificate.lstrip().startswith("{")
    return _native.verify(str(certificate) if is_json else Path(certificate).read_text("utf-8-sig"), limits or Limits())
