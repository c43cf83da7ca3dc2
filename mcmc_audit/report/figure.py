"""The same plots as `svg`, drawn by Matplotlib."""

from typing import TYPE_CHECKING

import numpy as np

from mcmc_helpers.style import CHAINS, TARGET, as_text

from .panels import Panel, Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def draw(figure: "Figure", plot: Plot) -> None:
    rows, columns = len(plot.rows), len(plot.rows[0])
    figure.set_size_inches(7, 0.6 + 1.6 * rows if columns > 1 else 2.8)
    figure.set_layout_engine("constrained")
    ratios = [2, 1][:columns]
    axes = figure.subplots(rows, columns, squeeze=False, width_ratios=ratios)
    panels = [panel for row in plot.rows for panel in row]
    for ax, panel in zip(axes.flat, panels, strict=True):
        _panel(ax, panel)
    for ax in axes[:-1].flat:
        ax.set_xlabel("")
    if axes[0, 0].get_legend_handles_labels()[0]:
        axes[0, 0].legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)


def _panel(ax: "Axes", panel: Panel) -> None:
    for chain, (x, y) in enumerate(zip(panel.x, panel.y, strict=True)):
        colour = CHAINS[chain % len(CHAINS)]
        if panel.kind == "lines":
            ax.plot(x, y, color=colour, linewidth=0.7)
        elif panel.kind == "points":
            ax.plot(x, y, ".", color=colour, markersize=3, alpha=0.5)
        else:
            edges = np.append(x, 2 * x[-1] - x[-2]) - (x[1] - x[0]) / 2
            ax.stairs(y, edges, fill=True, color=colour)
    if panel.level is not None:
        ax.axhline(panel.level, color=TARGET, linestyle="--", linewidth=1)
    if panel.marked is not None and panel.marked.any():
        x, y = panel.x[panel.marked], panel.y[panel.marked]
        ax.plot(x, y, "v", label="divergent", color=TARGET, mec="white", markersize=8)
    if panel.kind != "points":
        ax.locator_params(axis="x", integer=True)
    ax.set_title(as_text(panel.title), loc="left")
    ax.set_xlabel(as_text(panel.x_label))
