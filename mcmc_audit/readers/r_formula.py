"""A model's formula, from the call that R stores back to the text that was typed."""

from .rds import RObject
from .rds_bytes import CALL, LOGICAL, MAX_DEPTH, STRINGS, SYMBOL

TIGHT = {":", "^", "$", "::", "/"}
SPACED = {"~", "+", "-", "*", "|", "||", "==", "!=", "<", ">", "<=", ">=", "&", "%in%"}
MAX_PARTS = 2000


def deparse(formula: RObject) -> str | None:
    """Write a formula as R does. Give None for anything else, or one too long."""
    if formula.kind != CALL:
        return None
    try:
        return _text(formula, 0, [])
    except (ValueError, RecursionError):
        return None


def _text(x: RObject, depth: int, seen: list[RObject]) -> str:
    seen.append(x)
    if depth > MAX_DEPTH or len(seen) > MAX_PARTS:
        raise ValueError("too long to print")
    if x.kind == SYMBOL:
        return x.value
    if x.kind != CALL:
        return _constant(x)

    parts = [(name, _text(part, depth + 1, seen)) for name, part in x.call().items()]
    function, arguments = parts[0][1], [text for _, text in parts[1:]]
    if function in TIGHT | SPACED and len(arguments) == 2:
        return (function if function in TIGHT else f" {function} ").join(arguments)
    if function in ("~", "-", "+", "!") and len(arguments) == 1:
        return function + arguments[0]
    listed = ", ".join(f"{name} = {text}" if name else text for name, text in parts[1:])
    if function == "[" and arguments:
        return f"{arguments[0]}[{', '.join(arguments[1:])}]"
    return f"{function.removeprefix('(')}({listed})"


def _constant(x: RObject) -> str:
    # A longer value, put there by do.call, may be her data: it is not for a report.
    if (value := x.scalar()) is None:
        return "..." if x else "NULL"
    if x.kind == STRINGS:
        return f'"{value}"'
    if value != value:
        return "NA"
    return ("FALSE", "TRUE")[bool(value)] if x.kind == LOGICAL else f"{value:.15g}"
