"""Plots as inline SVG, with NumPy alone.

The data are drawn in a square that stretches to any width, while text is placed by
percentages and keeps its size. So one plot serves both a phone and a printed page.
"""

from html import escape

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.style import CHAINS, MUTED, TARGET

from .axis import Axis
from .panels import Panel, Plot
from .wording import listed

SIDE = 1000
# A screen could show no more than these, and they keep a supplement small.
MOST_POINTS, MOST_MARKS, MOST_CHAINS = 4000, 100, 50
UNSCALED = 'vector-effect="non-scaling-stroke"'
TRIANGLE = f'<path d="M-5-4H5L0 5z" fill="{TARGET}" stroke="white"/>'
KINDS = {"lines": "Lines", "points": "Points", "bars": "Bars"}


def figure(plot: Plot) -> str:
    rows = "".join(
        f'<div class="panels">{"".join(map(_panel, row))}</div>' for row in plot.rows
    )
    return (
        f'<figure><div class="plot">{rows}{_key(plot.rows[0][0])}</div>'
        f'<figcaption class="caption-text">{escape(plot.caption)}</figcaption></figure>'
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
    title, x_label = escape(panel.title + up.note), escape(panel.x_label + across.note)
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
        steps = np.diff([x[kept], y[kept]]).T.ravel().tolist()
        path = f"M{x[0]} {y[0]}l{' '.join(map(str, steps or [0, 0]))}".replace(
            " -", "-"
        )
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
        entries.append(
            (f'<path d="M-6 0H6" stroke="{colour}" stroke-width="4"/>', words)
        )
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
