"""Plots as inline SVG, with NumPy alone.

The data are drawn in a square that stretches to any width, while text is placed by
percentages and keeps its size. So one plot serves both a phone and a printed page.
"""

import math
from collections.abc import Sequence
from html import escape
from typing import Literal, NamedTuple

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators.acf import acf
from mcmc_helpers.estimators.ranks import rank_histogram
from mcmc_helpers.style import CHAINS, MUTED, TARGET

from .explanation import Picture
from .outline import Trace, Traces
from .wording import listed, printable

SIDE, BINS, LAGS = 1000, 10, 40
# A screen could show no more than these, and they keep a supplement small.
MOST_POINTS, MOST_MARKS, MOST_CHAINS = 4000, 100, 50
UNSCALED = 'vector-effect="non-scaling-stroke"'
TRIANGLE = f'<path d="M-5-4H5L0 5z" fill="{TARGET}" stroke="white"/>'
KINDS = {"lines": "Lines", "points": "Points", "bars": "Bars"}


class Panel(NamedTuple):
    """The (chain, point) values `y`, which the title names, against `x`.

    The points that are `marked` were divergent, and `level` is where a healthy run
    would lie.
    """

    kind: Literal["lines", "points", "bars"]
    title: str
    x_label: str
    x: Array
    y: Array
    marked: np.ndarray | None = None
    level: float | None = None


class Axis:
    """The range of some finite `values`, with a `margin` as a share of it.

    Attributes
    ----------
    ticks
        Short labels, by their places between 0 and 1.
    note
        What was done to the values to keep the labels short, if anything.

    Examples
    --------
    >>> import numpy as np
    >>> Axis(np.array([0.0, 200.0])).ticks
    {0.0: '0', 0.25: '50', 0.5: '100', 0.75: '150', 1.0: '200'}
    >>> Axis(1e9 + np.array([0.0, 1.0])).note
    ' (minus 1000000000)'
    """

    def __init__(self, values: Array, margin: float = 0, least_step: float = 0):
        low, high = float(values.min()), float(values.max())
        self._offset, self._unit, changes = 0.0, 1.0, []
        if 0 < high - low < abs(low) / 1e4:
            self._offset = round(low, -math.floor(math.log10(high - low)))
            changes.append(f"minus {self._offset:.15g}")
        size = max(abs(low - self._offset), abs(high - self._offset))
        if size and not 1e-3 < size < 1e6:
            self._unit = 10.0 ** max(math.floor(math.log10(size)), -300)
            changes.append(f"in units of {self._unit:g}")
        self.note = f" ({', '.join(changes)})" if changes else ""

        low, high = ((end - self._offset) / self._unit for end in (low, high))
        room = (high - low) * margin if high > low else max(abs(low) / 10, 1)
        self._low, self._span = low - room, high - low + 2 * room
        rough = max(self._span / 5, least_step)
        power = 10.0 ** math.floor(math.log10(rough))
        step = min(k * power for k in (1, 2, 5, 10) if k * power >= rough)
        marks = range(math.ceil(self._low / step), math.floor((high + room) / step) + 1)
        self.ticks = {
            (k * step - self._low) / self._span: f"{k * step:z.7g}" for k in marks
        }

    def place(self, values: Array) -> Array:
        """Return how far along the axis each value lies, from 0 to 1."""
        return ((values - self._offset) / self._unit - self._low) / self._span


def figure(block: Picture | Traces) -> str:
    """Draw the evidence for a cause, or the chains of some quantities."""
    if isinstance(block, Picture):
        caption, title, y, x_label, x, marked = block
        if x is None:
            return _figure(caption, [[_lines(Trace(title, y, marked), x_label)]])
        return _figure(caption, [[Panel("points", title, x_label, x, y, marked)]])
    caption = (
        "In a healthy run the traces overlap, and each chain's ranks lie level with "
        "the dashed line."
    )
    if not block.autocorrelation:
        rows = [[_lines(trace), _ranks(trace)] for trace in block.traces]
        return _figure(f"The quantities that most need a look. {caption}", rows)
    rows = []
    for trace in block.traces:
        rows += [[_lines(trace)], [_ranks(trace), _autocorrelation(trace)]]
    return _figure(f"{caption} Its autocorrelation soon falls to zero.", rows)


def _lines(trace: Trace, x_label: str = "draw") -> Panel:
    steps = np.broadcast_to(np.arange(1.0, trace.draws.shape[1] + 1), trace.draws.shape)
    return Panel("lines", trace.name, x_label, steps, trace.draws, trace.divergent)


def _ranks(trace: Trace) -> Panel:
    x = trace.compared
    across = "chain" if len(x) == len(trace.draws) else "half of the chain"
    # Each chain's histogram stands around its number, with a gap before the next.
    places = np.arange(1, len(x) + 1)[:, None] + np.linspace(-0.38, 0.38, BINS)
    counts = rank_histogram(x, BINS).astype(float)
    return Panel("bars", "its ranks", across, places, counts, level=x.shape[1] / BINS)


def _autocorrelation(trace: Trace) -> Panel:
    rho = acf(trace.draws, min(LAGS, trace.draws.shape[1] - 1))
    lags = np.broadcast_to(np.arange(rho.shape[1], dtype=float), rho.shape)
    return Panel("lines", "autocorrelation", "lag", lags, rho, level=0)


def _figure(caption: str, rows: Sequence[Sequence[Panel]]) -> str:
    panels = "".join(
        f'<div class="panels">{"".join(map(_panel, row))}</div>' for row in rows
    )
    return (
        f'<figure><div class="plot">{panels}{_key(rows[0][0])}</div>'
        f'<figcaption class="caption-text">{escape(caption)}</figcaption></figure>'
    )


def _panel(panel: Panel) -> str:
    finite = np.isfinite(panel.x) & np.isfinite(panel.y)
    if not finite.any():
        return ""
    xs, ys = panel.x[finite], panel.y[finite]
    if panel.level is not None:
        ys = np.append(ys, [0, panel.level])
    if panel.kind == "bars":
        xs = np.append(xs, [0.55, len(panel.x) + 0.45])
    across = Axis(xs, 0.03) if panel.kind == "points" else Axis(xs, least_step=1)
    up = Axis(ys, 0.04)
    x, y = across.place(panel.x), 1 - up.place(panel.y)

    floor = 1 - float(up.place(np.array(0.0))) if panel.kind == "bars" else 1
    data = [
        _chain(panel.kind, x[c, kept], y[c, kept], floor, c, len(x))
        for c, kept in enumerate(finite[:MOST_CHAINS])
        if kept.any()
    ]
    over = _axes(across, up)
    if panel.level is not None:
        at = f"{1 - up.place(np.array(panel.level)):.1%}"
        over += f'<line x2="100%" y1="{at}" y2="{at}" stroke="{TARGET}" '
        over += 'stroke-dasharray="4 3"/>'
    if panel.marked is not None:
        marks = np.column_stack([x[panel.marked & finite], y[panel.marked & finite]])
        over += "".join(
            f'<svg class="mark" x="{a:.1%}" y="{b:.1%}">{TRIANGLE}</svg>'
            for a, b in marks[_evenly(len(marks), MOST_MARKS)]
        )
    title = escape(printable(panel.title) + up.note)
    x_label = escape(printable(panel.x_label) + across.note)
    alt = f"{KINDS[panel.kind]} in a colour for each chain: {title} against {x_label}"
    return (
        f'<div class="panel {panel.kind}"><div class="name">{title}</div>'
        f'<svg role="img" aria-label="{alt}" width="100%" height="120">'
        f'<svg viewBox="0 0 {SIDE} {SIDE}" preserveAspectRatio="none">{"".join(data)}'
        f'</svg>{over}</svg><div class="across">{x_label}</div></div>'
    )


def _chain(kind: str, x: Array, y: Array, floor: float, chain: int, of: int) -> str:
    colour = CHAINS[chain % len(CHAINS)]
    x, y = np.rint(x * SIDE).astype(int), np.rint(y * SIDE).astype(int)
    if kind == "bars":
        half = (x[-1] - x[0]) / (len(x) - 1) / 2
        tops = "".join(f"V{b}H{a + half:.1f}" for a, b in zip(x, y, strict=True))
        base = round(floor * SIDE)
        return f'<path d="M{x[0] - half:.1f} {base}{tops}V{base}z" fill="{colour}"/>'
    most = max(MOST_POINTS // of, 100)
    if kind == "points":
        kept = _evenly(len(x), most)
        path = "".join(f"M{a} {b}h0" for a, b in zip(x[kept], y[kept], strict=True))
        look = 'stroke-width="3.5" stroke-linecap="round" stroke-opacity=".55"'
    else:
        kept = _extremes(y, most)
        steps = np.diff([x[kept], y[kept]]).T.ravel().tolist() or [0, 0]
        path = f"M{x[0]} {y[0]}l{' '.join(map(str, steps))}".replace(" -", "-")
        look = f'stroke-width="{0.8 if len(x) > 200 else 1.5}" stroke-opacity=".85"'
        look += ' stroke-linejoin="round"'
    return f'<path d="{path}" fill="none" stroke="{colour}" {look} {UNSCALED}/>'


def _extremes(y: Array, most: int) -> np.ndarray:
    """Keep each stretch's lowest and highest draw, so that no spike is lost."""
    if len(y) <= most:
        return np.arange(len(y))
    kept = {0, len(y) - 1}
    for stretch in np.array_split(np.arange(len(y)), most // 2):
        kept |= {stretch[y[stretch].argmin()], stretch[y[stretch].argmax()]}
    return np.array(sorted(kept))


def _evenly(size: int, most: int) -> np.ndarray:
    return np.linspace(0, size - 1, min(size, most)).astype(int)


def _axes(across: Axis, up: Axis) -> str:
    lines = ['y2="100%"', 'y1="100%" y2="100%" x2="100%"']
    labels = []
    for place, label in across.ticks.items():
        at = f"{place:.1%}"
        lines.append(f'x1="{at}" x2="{at}" y1="100%" y2="103%"')
        labels.append((f'x="{at}" y="100%" dy="17" text-anchor="middle"', label))
    for place, label in up.ticks.items():
        at = f"{1 - place:.1%}"
        lines.append(f'x1="-3" y1="{at}" y2="{at}"')
        labels.append((f'x="-6" y="{at}" dy="4" text-anchor="end"', label))
    return (
        f'<g stroke="{MUTED}">{"".join(f"<line {line}/>" for line in lines)}</g>'
        + "".join(f"<text {at}>{text.replace('-', '−')}</text>" for at, text in labels)
    )


def _key(panel: Panel) -> str:
    chains, entries = len(panel.y), []
    for first, colour in enumerate(CHAINS[:chains] if chains > 1 else (), 1):
        numbers = [str(n) for n in range(first, chains + 1, len(CHAINS))]
        words = f"chain {first}"
        if numbers[1:]:
            words = f"chains {listed(numbers)}"
        if numbers[2:]:
            words = f"chains {numbers[0]}, {numbers[1]} and so on"
        sign = f'<path d="M-6 0H6" stroke="{colour}" stroke-width="4"/>'
        entries.append((sign, words))
    if panel.marked is not None and (marks := int(panel.marked.sum())):
        some = f" ({MOST_MARKS} of {marks:,} shown)" if marks > MOST_MARKS else ""
        entries.append((TRIANGLE, f"divergent{some}"))
    key = "".join(
        '<span><svg aria-hidden="true" viewBox="-6 -6 12 12" width="12" height="12">'
        f"{sign}</svg> {words}</span> "
        for sign, words in entries
    )
    if chains > MOST_CHAINS:
        key += f"<span>(the first {MOST_CHAINS} of {chains:,} chains)</span>"
    return f'<div class="key">{key}</div>'
