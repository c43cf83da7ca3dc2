"""A control's panels as one Altair chart, which holds every frame."""

from typing import Any

import altair as alt
import numpy as np
from numpy.typing import NDArray

from ..style import MUTED, TARGET
from .parts import Axis, Control, Panel

WIDTH = 720  # of the still version, in pixels
AXIS_ROOM = 62  # what a panel needs beside its plotting area


def specification(figure: Control) -> dict[str, Any]:
    """Return the Vega-Lite specification, with a parameter for each axis of frames."""
    data: dict[str, Any] = {}
    charts = [_panel(panel, len(figure.shape), data) for panel in figure.panels]
    columns = 2 if len(charts) == 4 else len(charts)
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
    return chart.to_dict(validate=False) | {"datasets": data}


def _panel(panel: Panel, axes: int, data: dict[str, Any]) -> alt.LayerChart:
    """Draw the layers' current frames, and add all their frames to `data`."""
    x = alt.X("x:Q", **_axis(panel.x, panel, "x"))
    y = alt.Y("y:Q", **_axis(panel.y, panel, "y"))
    shown = f"!(axis{axes - 1} < datum.since || axis{axes - 1} >= datum.until)"
    charts = []
    for points, mark in panel.layers:
        name, row, current = f"layer{len(data)}", {}, {}
        columns = np.broadcast_arrays(*np.atleast_1d(*points.values()))
        for key, values in zip(points, columns, strict=True):
            row[f"all_{key}"], index = _frames(values, axes)
            current[key] = f"datum.all_{key}{index}"
        data[name] = [row]
        base = [alt.Y2("base:Q")] if "base" in points else []
        marks: list[Any] = [{"clip": True} | mark]
        if mark["type"] == "text":  # a white outline keeps it legible over lines
            marks.insert(0, mark | {"stroke": "white", "strokeWidth": 3})
        charts += [
            alt.Chart(alt.NamedData(name), mark=each)
            .transform_calculate(**current)
            .transform_flatten(list(points))
            .transform_filter(shown)
            .encode(x, y, *base)
            for each in marks
        ]
    return alt.LayerChart(layer=charts, title=panel.title)


def _frames(values: NDArray[Any], axes: int) -> tuple[list[Any], str]:
    """Nest a list for each slider that moves `values`, and write Vega's index to it."""
    values = np.array(values, ndmin=axes + 1)
    moving = [axis for axis in range(axes) if np.diff(values, axis=axis).any()]
    values = values[*(slice(None) if axis in moving else 0 for axis in range(axes))]
    if values.dtype.kind == "f":
        values = np.char.mod("%.4g", values).astype(float)
    return values.tolist(), "".join(f"[axis{axis}]" for axis in moving)


def _axis(axis: Axis, panel: Panel, channel: str) -> dict[str, Any]:
    values: list[Any] = [layer.points[channel] for layer in panel.layers]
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
