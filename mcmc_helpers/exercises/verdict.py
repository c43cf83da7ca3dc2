"""What a student is told about her answer."""

import json
from dataclasses import dataclass, field
from html import escape
from typing import Any


@dataclass(frozen=True)
class Verdict:
    """True for a right answer. A notebook shows its message.

    Attributes
    ----------
    key
        The exercise's key as plain data. It travels unseen with the cell's output,
        and the site makes a form of it.
    """

    right: bool
    message: str
    key: dict[str, Any] | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        colour = {"✓": "#009e73", "✗": "#d55e00"}.get(self.message[0], "#8c949e")
        style = f"border-left: 4px solid {colour}; padding: 0.3em 0.8em"
        key = f' data-key="{escape(json.dumps(self.key))}"' if self.key else ""
        return f'<p style="{style}"{key}>{escape(self.message)}</p>'


RIGHT = Verdict(True, "✓ Right.")
UNANSWERED = Verdict(False, "Not answered yet. Replace the dots and run the cell.")


def not_yet(hint: str) -> Verdict:
    return Verdict(False, f"✗ Not yet. {hint}")


def not_understood(form: str) -> Verdict:
    """Ask for another form of answer, without calling this one wrong."""
    return Verdict(False, f"Not understood. {form}")
