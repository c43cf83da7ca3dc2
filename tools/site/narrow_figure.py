"""Draw each Matplotlib figure a second time, for a phone, as a chapter runs.

This is an IPython extension, which ``in_kernel.py`` loads.
"""

import hashlib
import os
import sys
from base64 import b64decode
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.text import Text

FOLDER = "BOOK_NARROW_FIGURES"  # the environment variable that says where they go
# In inches. On a screen 375 pixels wide, 10-point text is then as large as a caption.
WIDTH, PANEL_HEIGHT, MOST_HEIGHT = 3.3, 2.05, 3.0


def narrow(figure: "Figure") -> None:
    """Rearrange `figure` as one narrow column of panels."""
    panels = [ax for ax in figure.axes if ax.get_subplotspec()]
    height = figure.get_figheight()
    if len({_place(ax)[1] for ax in panels}) > 1 and not figure.subfigs:
        height = PANEL_HEIGHT * _stack(figure, panels)
    elif len({_place(ax) for ax in panels}) == 1:
        height = min(height, MOST_HEIGHT)
    figure.set_size_inches(WIDTH, height)
    for ax in panels:
        for side in ("left", "center"):
            if title := ax.get_title(side):  # type: ignore[arg-type]
                ax.set_title(_wrapped(title, 34), loc=side)  # type: ignore[arg-type]
        _wrap(ax.xaxis.label, 36)
        _wrap(ax.yaxis.label, 24)
    for text in figure.texts:
        _wrap(text, 38)


def _place(ax: "Axes") -> tuple[int, int]:
    spec: Any = ax.get_subplotspec()
    return spec.rowspan.start, spec.colspan.start


def _stack(figure: "Figure", panels: list["Axes"]) -> int:
    """Put the panels under one another, each with its own labels; count them."""
    places = {ax: _place(ax) for ax in panels}
    # Where only the top row has titles, each column is one case, and stays together.
    titled = {places[ax][0] for ax in panels if ax.get_title("left") or ax.get_title()}
    order = sorted(set(places.values()), key=lambda p: p[::-1] if titled == {0} else p)
    grid = figure.add_gridspec(len(order), 1)
    for ax, (row, column) in places.items():
        for other, (other_row, other_column) in places.items():
            if other_row == row and ax.get_shared_y_axes().joined(ax, other):
                ax.set_ylabel(ax.get_ylabel() or other.get_ylabel())
                ax.tick_params(labelleft=True)
            if other_column == column and ax.get_shared_x_axes().joined(ax, other):
                ax.set_xlabel(ax.get_xlabel() or other.get_xlabel())
                ax.tick_params(labelbottom=True)
        ax.set_subplotspec(grid[order.index((row, column))])
    return len(order)


def _wrapped(text: str, letters: int) -> str:
    if "$" in text:  # a formula cannot be broken
        return text
    return "\n".join(fill(line, letters) for line in text.splitlines())


def _wrap(text: "Text", letters: int) -> None:
    text.set_text(_wrapped(text.get_text(), letters))


def save_narrow(figure: "Figure", wide: bytes, folder: Path) -> None:
    """Save a narrow copy, named by the digest of the wide picture."""
    import matplotlib.pyplot as plt
    from PIL import Image

    copy, png = deepcopy(figure), BytesIO()
    plt.close(copy)  # or pyplot would show it too
    narrow(copy)
    copy.savefig(png, dpi=210, bbox_inches="tight", pad_inches=0.05)
    folder.mkdir(parents=True, exist_ok=True)
    picture = Image.open(png).convert("RGB").quantize()
    picture.save(folder / f"{hashlib.sha256(wide).hexdigest()}.png")


def load_ipython_extension(shell: Any) -> None:
    format_output = shell.display_formatter.format

    def format_and_save(shown: Any, *args: Any, **options: Any) -> Any:
        forms, metadata = format_output(shown, *args, **options)
        if hasattr(shown, "savefig") and "image/png" in forms:
            wide = b64decode(forms["image/png"])
            save_narrow(shown, wide, Path(os.environ[FOLDER]))
        return forms, metadata

    shell.display_formatter.format = format_and_save

    def check_figure(message: dict[str, Any]) -> dict[str, Any]:
        """Fail if IPython no longer shows a figure by way of the method above."""
        forms = message["content"].get("data", {})
        if forms.get("text/plain", "").startswith("<Figure") and "image/png" in forms:
            name = hashlib.sha256(b64decode(forms["image/png"])).hexdigest()
            if not Path(os.environ[FOLDER], f"{name}.png").exists():
                print("narrow_figure.py did not see this figure.", file=sys.stderr)
        return message

    shell.display_pub.register_hook(check_figure)
