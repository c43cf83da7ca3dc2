"""A verdict as plain data, for scripts to read as JSON."""

import math
from typing import Any

from ..checks.digits import digits
from ..checks.verdict import Verdict
from .choosing import reported_rows
from .methods import methods_paragraph
from .worst import worst

EXTREMES = {
    "max_rhat": "rhat",
    "min_ess_bulk": "ess_bulk",
    "min_ess_tail": "ess_tail",
    "min_ebfmi": "ebfmi",
    "divergences": "divergences",
    "tree_depth_hits": "tree_depth",
}


def as_data(verdict: Verdict) -> dict[str, Any]:
    """Give only what strict JSON can hold: what is undefined or infinite is None."""
    run = verdict.run
    values = {kind: diagnostic.value for kind, diagnostic in worst(run).items()}
    rows = reported_rows(run)
    return {
        "verdict": verdict.verdict,
        "passed": not verdict.problems,
        "chains": run.fit.shape[0],
        "draws": run.fit.shape[1],
        "quantities": len(run.fit.labels),
        "imputations": run.fit.record.imputations,
        **{key: _number(values.get(kind, math.nan)) for key, kind in EXTREMES.items()},
        "unchecked": verdict.unchecked,
        "problems": [
            {
                "kind": problem.kind,
                "marginal": bool(problem.marginal),
                "seen": problem.seen,
                "parameters": list(problem.parameters),
                "remedy": problem.advice.remedy,
                "code": problem.advice.code,
                "section": problem.advice.link.address,
            }
            for problem in verdict.problems
        ],
        "causes": [
            {
                "kind": cause.kind,
                "evidence": cause.evidence,
                "parameters": list(cause.parameters),
                "remedy": cause.remedy,
                "code": cause.code,
                "section": cause.link.address,
            }
            for cause in verdict.causes
        ],
        "effects_reached": verdict.reached,
        "notes": verdict.outlook + verdict.notes,
        "digits": {
            run.labels[row]: {
                name: {"value": _number(value), "mcse": _number(mcse), "text": text}
                for name, (value, mcse, text) in estimates.items()
            }
            for row, estimates in zip(rows, digits(run, rows), strict=True)
        },
        "methods": methods_paragraph(verdict),
    }


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None
