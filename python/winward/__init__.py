"""Solves two-player games of perfect information from a few lines of rules.

>>> import winward
>>> winward.load("nim", piles=[3, 4, 5]).solve().outcome
'win'
"""

from ._errors import Error, FalseError, InputError, LimitError
from ._game import Game, games, load, parse, verify
from ._limits import Limits
from ._results import Answer, Check, Explanation, Picture, Proof, Strategy, Tree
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
    "Strategy",
    "Table",
    "Tree",
    "games",
    "load",
    "parse",
    "verify",
]
