"""Results. Their attributes are the fields that the command line prints as JSON; one that was not found is None."""

import re
from dataclasses import dataclass
from html import escape
from typing import Any

from ._values import read


def sentences_html(text: str) -> str:
    return re.sub(r"`([^`]*)`", r"<code>\1</code>", escape(text))


def table_html(rows: list[list[str]]) -> str:
    def line(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return "<table>" + line(rows[0], "th") + "".join(line(row, "td") for row in rows[1:]) + "</table>"


class Result:
    limit: str | None
    """What left a part of the question open: "time", "memory", "horizon" or "size"."""

    def __init__(self, fields: str, text: str, certificate: str | None = None) -> None:
        self.fields = read(fields)
        """All the fields, as a dictionary."""
        self.certificate = certificate
        """The proof as JSON, for `winward.verify`, if there is one."""
        self._text = text
        declared = [name for kind in type(self).__mro__ for name in getattr(kind, "__annotations__", {})]
        for name, value in (dict.fromkeys(declared) | self.fields).items():
            setattr(self, name, value)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f'<div style="white-space: pre-wrap">{sentences_html(self._text)}</div>'


class Answer(Result):
    """Who wins one position."""

    outcome: str
    """For the player to move: "win", "lose", "draw" or "unknown"."""
    move: str | None
    margin: int | None
    """In a game for points, how far ahead the player to move ends."""
    totals: list[int] | None
    basis: str | None
    engine: str | None
    moves: list[dict[str, Any]] | None
    best: list[str] | None
    grundy: int | None
    value: str | None
    """Conway's value, as text. `Game.value` gives one to work with."""
    temperature: str | None
    mean: str | None
    stops: list[str] | None
    atomic_weight: str | None
    genus: str | None
    smith: str | None
    remoteness: int | None
    positions: int | None
    counts: dict[str, int] | None
    conjecture: dict[str, Any] | None
    """Where the outcome is unknown: a pattern that fits the smaller starts, and is not proved."""
    assumes: list[str]


class Proof(Result):
    """The answer for all positions; for a range of a param, one in `rows` for each value."""

    status: str | None
    """One of "proved", "refuted" and "unknown"."""
    lose: str | None
    draw: str | None
    grundy: str | None
    period: int | None
    preperiod: int | None
    saltus: int | None
    reply: list[str] | None
    counterexample: dict[str, Any] | None
    conjecture: dict[str, Any] | None
    reason: str | None
    at: dict[str, int] | None
    rows: "list[Proof] | None"


class Quotient(Result):
    """The misère quotient of a heap game."""

    status: str
    """It is "proved" for all heaps, "partial" for those that were asked for, or "unknown" beyond those that were reached."""
    order: int
    generators: list[str]
    relations: list[str]
    lost: list[str]
    heaps: list[str]
    period: int | None
    preperiod: int | None


class Strategy(Result):
    """A strategy and what it is worth."""

    status: str
    player: int | None
    guarantee: str | None
    kind: str | None
    steps: list[str]
    line: list[str] | None
    assumes: list[str]


class Check(Result):
    """What checking the rules found."""

    impartial: bool
    finite: bool | None
    cycle: list[str] | None


class Explanation(Result):
    """The argument for an answer, in words."""

    title: str
    blocks: list[dict[str, Any]]

    def __init__(self, fields: str, text: str, markdown: str, latex: str, html: str) -> None:
        super().__init__(fields, text)
        self.markdown, self.latex, self.html = markdown, latex, html

    def _repr_html_(self) -> str:
        def shown(block: dict[str, Any]) -> str:
            if "list" in block:
                return "<ul>" + "".join(f"<li>{sentences_html(item)}</li>" for item in block["list"]) + "</ul>"
            if "heading" in block:
                return f"<h5>{sentences_html(block['paragraph'])}</h5>"
            if "table" in block:
                return table_html(block["table"])
            return f"<p>{block.get('svg') or sentences_html(block['paragraph'])}</p>"

        return f"<h4>{escape(self.title)}</h4>" + "".join(map(shown, self.blocks))


class Tree(Result):
    """A game graph."""

    nodes: list[dict[str, Any]]

    def __init__(self, fields: str, text: str, svg: str, latex: str, dot: str) -> None:
        super().__init__(fields, text)
        self.svg, self.latex, self.dot = svg, latex, dot

    def _repr_html_(self) -> str:
        return self.svg


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawing, as a whole SVG file and a whole LaTeX file."""

    svg: str
    latex: str

    def _repr_svg_(self) -> str:
        return self.svg
