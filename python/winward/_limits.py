"""Limits and switches."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """What each question may use. A limit can leave an answer unknown, but never changes one."""

    time: float | None = None
    """Seconds."""
    memory: int | None = None
    """Bytes; by default three quarters of what is free."""
    threads: int | None = None
    horizon: int | None = None
    """Positions that hold a number of greater magnitude are left unexplored."""
    symmetry: bool = True
    interpret: bool = False
    save: str | os.PathLike[str] | None = None
    """A folder in which `solve` and `table` keep their work, and from which they go on."""
