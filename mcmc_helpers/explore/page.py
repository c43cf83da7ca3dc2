"""A control as HTML with sliders, and as a still picture."""

import json
from base64 import b64encode
from functools import cache
from html import escape
from importlib.resources import files
from io import BytesIO
from textwrap import wrap
from typing import Any

import vl_convert
from PIL import Image

from .chart import AXIS_ROOM, WIDTH, specification
from .parts import Control

# What follows this mark makes a notebook's output complete in itself. The site cuts
# it off, and serves the picture and the scripts as files.
NOTEBOOK_ONLY = "<!-- explore: notebook only -->"


def mime_bundle(figure: Control) -> dict[str, str]:
    """Return the control in each form that Jupyter may choose from."""
    spec = specification(figure)
    png = b64encode(still(figure, spec)).decode()
    # An untrusted notebook shows the HTML without its scripts, leaving the picture.
    html = (
        f"{markup(figure, spec)}{NOTEBOOK_ONLY}"
        f'<img src="data:image/png;base64,{png}" width="{WIDTH}" '
        f'alt="{escape(repr(figure))}">'
        f"<style>{stylesheet()}</style><script>{script()}</script>"
    )
    return {"text/html": html, "image/png": png}


def still(figure: Control, spec: dict[str, Any]) -> bytes:
    """Draw the opening frame as a PNG, under its setting and its numbers."""
    setting, numbers = figure.opening()
    title = {
        "text": wrap(setting, 95),
        "subtitle": numbers,
        "fontWeight": "bold",
        "subtitleFontSize": 13,
        "offset": 12,
    }
    png = vl_convert.vegalite_to_png(spec | {"title": title}, scale=2)
    # With a palette it takes a quarter of the room.
    with BytesIO() as smaller:
        Image.open(BytesIO(png)).convert("RGB").quantize().save(smaller, "png")
        return smaller.getvalue()


def markup(figure: Control, spec: dict[str, Any]) -> str:
    """Return an element that stays empty until the script fills it from its data."""
    data = {
        "spec": spec,
        "axisRoom": AXIS_ROOM,
        "still": figure.still,
        "story": figure.story,
        "runs": figure.shape[0],
        "sliders": [[escape(s.name), s.texts.tolist()] for s in figure.sliders],
        "numbers": [[escape(n.name), n.texts.tolist()] for n in figure.numbers],
    }
    # With no "<" in it, nothing in the data can end the script element.
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    text = text.replace("<", r"\u003c")
    return f'<div class="explore"><script type="application/json">{text}</script></div>'


@cache
def script() -> str:
    """Return Vega, and the code that connects it to the sliders."""
    ours = files(__package__).joinpath("page.js").read_text(encoding="utf-8")
    # Inside a function, Vega's short names cannot clash with those of the page. It
    # runs only once, since two copies would give their SVG elements the same ids.
    return (
        f"if (!window.startControls) (() => {{{vl_convert.javascript_bundle(ours)}\n"
        "})(); startControls();"
    )


def stylesheet() -> str:
    """Return the rules that lay a control out, on screen and on paper."""
    return files(__package__).joinpath("page.css").read_text(encoding="utf-8")
