"""A control's panels as one Altair chart, which holds every frame."""

from typing import Any

import altair as alt
import numpy as np
from numpy.typing import NDArray

from ..style import MUTED, TARGET
from .parts import Axis, Control, Layer, Panel

WIDTH = 720  # of the still version, in pixels
AXIS_ROOM = 62  # what a panel needs beside its plotting area


def specification(figure: Control) -> dict[str, Any]:
    """Return the Vega-Lite specification, with a parameter for each axis of frames."""
    panels, axes = figure.panels, len(figure.shape)
    charts = [_panel(panel, p, axes) for p, panel in enumerate(panels)]
    columns = 2 if len(panels) == 4 else len(panels)
    chart = (
        alt.concat(*charts, columns=columns, spacing=14)
        .add_params(*(alt.param(f"axis{a}", at) for a, at in enumerate(figure.still)))
        .configure(
            background="white",
            font="Arial, Liberation Sans, sans-serif",
            aria=False,
            padding=4,
        )
        .configure_view(
            stroke=None,
            continuousWidth=WIDTH // columns - AXIS_ROOM,
            continuousHeight=190,
        )
        .configure_axis(
            grid=False,
            domainColor=MUTED,
            tickColor=MUTED,
            tickCount=4,
            labelFontSize=12,
            titleFontSize=12,
            titleFontWeight="normal",
        )
        .configure_axisY(minExtent=30, labelFlush=True)
        .configure_axisX(tickCount=3)
        .configure_text(fontSize=12)
        .configure_title(
            anchor="start",
            frame="group",
            color=TARGET,
            fontSize=13,
            fontWeight="normal",
        )
    )
    # The frames go in last, because Altair would inspect them number by number.
    return chart.to_dict(validate=False) | {
        "datasets": {
            f"layer{p}_{i}": _frames(layer)
            for p, panel in enumerate(panels)
            for i, layer in enumerate(panel.layers)
        }
    }


def _fixed(layer: Layer) -> dict[str, str]:
    """Write out, once, the coordinates that are the same in every frame."""
    rows = {k: v.reshape(-1, v.shape[-1]) for k, v in layer.points.items()}
    return {k: str(_rounded(v[0])) for k, v in rows.items() if (v == v[0]).all()}


def _frames(layer: Layer) -> list[dict[str, Any]]:
    """List a layer's frames, each with its index along the leading axes."""
    fixed = _fixed(layer)
    moving = [name for name in layer.points if name not in fixed]
    return [
        {"at": list(at)} | {name: _rounded(layer.points[name][at]) for name in moving}
        for at in np.ndindex(layer.points["x"].shape[:-1])
    ]


def _rounded(values: NDArray[Any]) -> list[float]:
    if values.dtype.kind == "i":
        return values.tolist()
    return [float(f"{value:.4g}") for value in values]


def _is_current(layer: Layer, axes: int) -> str:
    """Write the Vega expression that picks the frame for the sliders' positions."""
    shape = layer.points["x"].shape[:-1]
    tests = [
        f"datum.at[{axis}] == axis{axis + axes - len(shape)}"
        for axis, size in enumerate(shape)
        if size > 1
    ]
    return " && ".join(tests) or "true"


def _is_shown(layer: Layer, axes: int) -> str:
    """Write the Vega expression that picks the points for the last slider."""
    tests = {"since": "<=", "until": ">"}
    shown = [f"datum.{k} {tests[k]} axis{axes - 1}" for k in tests if k in layer.points]
    return " && ".join(shown) or "true"


def _panel(panel: Panel, number: int, axes: int) -> alt.LayerChart:
    x = alt.X("x:Q", **_axis(panel.x, panel, "x"))
    y = alt.Y("y:Q", **_axis(panel.y, panel, "y"))
    charts = []
    for i, layer in enumerate(panel.layers):
        base = [alt.Y2("base:Q")] if "base" in layer.points else []
        marks: list[Any] = [{"clip": True} | layer.mark]
        if layer.mark["type"] == "text":  # a white outline keeps it legible over lines
            marks.insert(0, layer.mark | {"stroke": "white", "strokeWidth": 3})
        charts += [
            alt.Chart(alt.NamedData(f"layer{number}_{i}"), mark=mark)
            .transform_filter(_is_current(layer, axes))
            .transform_calculate(**_fixed(layer))
            .transform_flatten(list(layer.points))
            .transform_filter(_is_shown(layer, axes))
            .encode(x, y, *base)
            for mark in marks
        ]
    return alt.LayerChart(layer=charts, title=panel.title)


def _axis(axis: Axis, panel: Panel, channel: str) -> dict[str, Any]:
    values = [layer.points[channel] for layer in panel.layers]
    limits = axis.limits or (min(map(np.min, values)), max(map(np.max, values)))
    scale = {"domain": list(map(float, limits)), "nice": not axis.limits}
    if channel == "x":
        scale["padding"] = 6  # room for a dot at either end
    ticks: dict[str, Any] = {"title": axis.name, "format": ",~r"}
    if axis.log_ticks:
        scale["type"] = "log"
        ticks |= {"values": list(axis.log_ticks), "tickCount": len(axis.log_ticks)}
    else:
        scale["zero"] = False
    return {"scale": scale, "axis": ticks}
