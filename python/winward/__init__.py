"""Solves two-player games of perfect information from a few lines of rules.

>>> import winward
>>> winward.load("nim", piles=[3, 4, 5]).solve().outcome
'win'
"""

from ._conway import Value
from ._errors import Error, FalseError, InputError, LimitError
from ._game import Game, games, load, parse, verify
from ._limits import Limits
from ._results import Answer, Check, Explanation, Picture, Proof, Quotient, Strategy, Tree
from ._table import Table

__all__ = [
    "Answer",
    "Check",
    "Error",
    "Explanation",
    "FalseError",
    "Game",
    "InputError",
    "LimitError",
    "Limits",
    "Picture",
    "Proof",
    "Quotient",
    "Strategy",
    "Table",
    "Tree",
    "Value",
    "games",
    "load",
    "parse",
    "verify",
]
