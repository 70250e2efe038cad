"""The exceptions."""

import json
from typing import Any


class Error(Exception):
    """A question got no answer. The text is the whole diagnostic."""

    def __init__(self, text: str, details: str = "{}") -> None:
        super().__init__(text)
        self.diagnostics: list[dict[str, Any]] = json.loads(details).get("diagnostics", [])
        """Each fault, with its message, line, column, notes and help."""


class InputError(Error, ValueError):
    """The rules, a setting or a file is at fault."""


class FalseError(Error):
    """A declared hint or a certificate is false."""


class LimitError(Error):
    """A limit was reached before anything was known."""
