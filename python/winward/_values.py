"""Python's values to and from the rules language. Decimal has no limit on an integer's digits, unlike str and int."""

import json
import operator
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, SupportsIndex, TypeAlias

from ._errors import InputError

Setting: TypeAlias = "SupportsIndex | str | range | Iterable[Setting]"


def written(value: Any) -> str:
    """A setting as a constant expression. A string already is one."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, range):
        if value.step != 1:
            raise InputError(f"{value} has a step; give a list for a list, or keep some rows of a table with `where`")
        return f"({written(value.start)})..({written(value.stop - 1)})"
    if isinstance(value, SupportsIndex):
        return format(Decimal(operator.index(value)), "f")
    if isinstance(value, Iterable):
        return f"[{', '.join(map(written, value))}]"
    raise InputError(f"{value!r} is not a whole number, a boolean, a range or a list")


def read(text: str) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads(text, parse_int=lambda digits: int(Decimal(digits)))
    return fields
