"""Tables of many starts."""

import csv
import importlib
import io
from functools import cached_property
from typing import Any

from . import _native
from ._results import Picture, table_html
from ._values import read

OUTCOMES = ["lose", "draw", "win"]
ROWS_SHOWN = 60


class Table:
    """The answers for a range of starts."""

    def __init__(self, native: _native.Table, asked: list[str]) -> None:
        self._native, self._asked = native, asked
        summary = read(native.written("json", 0))
        self.counts: dict[str, int] = summary["counts"]
        self.max_grundy: int | None = summary.get("max_grundy")
        self.grundy_counts: list[int] | None = summary.get("grundy_counts")
        self.hottest: dict[str, Any] | None = summary.get("hottest")
        self.sum: int | None = summary.get("sum")
        self.assumes: list[str] = summary["assumes"]
        self.limit: str | None = summary["limit"]

    def __len__(self) -> int:
        return len(self._native)

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """Each row, with `at`, `outcome` and whatever else was asked for."""
        return list(read(self._native.written("json", None)).get("rows", []))

    def columns(self) -> dict[str, memoryview]:
        """Each range and each numeric result as one buffer of 64-bit integers.

        An outcome is 0, 1 or 2 for a loss, a draw or a win. What is missing is -1, or for a margin -2**63. A range
        that is called like a result gets the prefix "at ".
        """
        *ranges, outcome, grundy, remoteness, margin = self._native.columns()
        results = [outcome, *(column for column in (grundy, remoteness, margin) if column[0] in self._asked)]
        named = [(f"at {name}" if name in dict(results) else name, data) for name, data in ranges]
        return {name: memoryview(data).cast("q") for name, data in named + results}

    def to_numpy(self) -> Any:
        """The columns as a NumPy record array."""
        numpy, columns = importlib.import_module("numpy"), self.columns()
        return numpy.rec.fromarrays([numpy.asarray(column) for column in columns.values()], names=list(columns))

    def to_pandas(self) -> Any:
        """A pandas data frame, with outcomes as words and NA for what is missing."""
        pandas = importlib.import_module("pandas")
        frame = pandas.DataFrame(self.to_numpy())
        frame["outcome"] = pandas.Categorical.from_codes(frame["outcome"], OUTCOMES)
        for name in {"grundy", "remoteness"}.intersection(self._asked):
            frame[name] = frame[name].astype("Int64").mask(frame[name] < 0)
        if "margin" in self._asked:
            frame["margin"] = frame["margin"].astype("Int64").mask(frame["margin"] == -(2**63))
        if "moves" in self._asked:
            frame["best"] = [row["best"] for row in self.rows]
        return frame

    def to_csv(self) -> str:
        """The rows as CSV."""
        return self._native.written("csv", None)

    def to_bfile(self) -> str:
        """The rows as an OEIS b-file."""
        return self._native.written("bfile", None)

    def plot(self) -> Picture:
        """A strip or a scatter for one range, and a grid for two."""
        return Picture(self._native.written("svg", None), self._native.written("tex", None))

    def _cut(self) -> str:
        return f"The first {ROWS_SHOWN} of {len(self)} rows." if len(self) > ROWS_SHOWN else ""

    def __repr__(self) -> str:
        return f"{self._native.written('text', ROWS_SHOWN)}\n{self._cut()}".rstrip()

    def _repr_html_(self) -> str:
        return table_html(list(csv.reader(io.StringIO(self._native.written("csv", ROWS_SHOWN))))) + self._cut()
