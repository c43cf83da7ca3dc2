"""What a figure with controls is made of: sliders, numbers, and panels to draw on.

Whatever moves has one leading axis for each slider, with an entry for each of that
slider's values. As in NumPy's broadcasting, an axis that is missing or of length one
stands for all the values. If there are several runs, their axis comes before the
sliders'. The last axis of what is drawn runs over its points.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import Array, generator
from ..style import DRAWS, TARGET

# How many runs a figure offers, so that no lesson rests on one seed.
RUNS = 6


class Readout(NamedTuple):
    """A slider's values or a number's, and each of them as it is written."""

    name: str
    values: Any
    texts: NDArray[np.str_]


class Axis(NamedTuple):
    """A scale that stays fixed. By default its limits hold every frame."""

    name: str
    limits: tuple[float, float] | None = None
    log_ticks: Sequence[float] | None = None  # giving these makes it logarithmic


class Layer(NamedTuple):
    """Points, and the Vega-Lite mark that draws them."""

    points: dict[str, ArrayLike]
    mark: dict[str, Any]

    def shown(self, since: ArrayLike, until: ArrayLike = 10**6) -> None:
        """Show each point from one position of the last slider until before another.

        So a line that grows is stored once, and not once for each frame.
        """
        self.points.update(since=since, until=until)


@dataclass(frozen=True)
class Panel:
    """A pair of axes. Keyword arguments to its methods go to Vega-Lite's mark."""

    title: str
    x: Axis
    y: Axis
    layers: list[Layer] = field(default_factory=list)

    def draw(self, kind: str, x: ArrayLike, y: ArrayLike, **mark: Any) -> Layer:
        """Add any of Vega-Lite's marks. A rule or an area reaches down to `base`."""
        base = {"base": mark.pop("base")} if "base" in mark else {}
        layer = Layer({"x": x, "y": y} | base, {"type": kind, "color": DRAWS} | mark)
        self.layers.append(layer)
        return layer

    def line(
        self, x: ArrayLike, y: ArrayLike, color: str = DRAWS, width: float = 1.8
    ) -> Layer:
        return self.draw(
            "line", x, y, color=color, strokeWidth=width, strokeJoin="round"
        )

    def dashed(self, x: ArrayLike, y: ArrayLike, color: str = TARGET) -> None:
        self.draw("line", x, y, color=color, strokeWidth=1.4, strokeDash=[5, 3])

    def spots(self, x: ArrayLike, y: ArrayLike, size: float, **mark: Any) -> Layer:
        return self.draw("circle", x, y, size=size, **{"opacity": 1} | mark)

    def dot(self, x: ArrayLike, y: ArrayLike, color: str = DRAWS) -> None:
        """Mark one point in each frame, so `x` and `y` have no axis of points."""
        x, y = np.expand_dims(x, -1), np.expand_dims(y, -1)
        self.spots(x, y, 90, color=color, clip=False)

    def label(self, x: float, y: ArrayLike, text: str, **mark: Any) -> None:
        """Write just above one point in each frame."""
        mark = {"color": TARGET, "align": "right", "dy": -9, "clip": False} | mark
        self.draw("text", x, np.expand_dims(y, -1), text=text, **mark)

    def histogram(self, edges: Array, heights: Array) -> None:
        # A step starts at each edge, so the last edge needs a height too.
        heights = np.insert(heights, heights.shape[-1], 0, axis=-1)
        self.draw("area", edges, heights, base=0, interpolate="step-after", opacity=0.5)


class Control:
    """Every frame of a figure. Nothing is drawn until it is displayed.

    Attributes
    ----------
    story
        A sentence for each position of its one slider, if the figure can be played.
    shape
        The number of runs, and of each slider's values.
    still
        The frame that stands for the figure where nothing can move.
    """

    def __init__(self, runs: int = RUNS) -> None:
        self.sliders: list[Readout] = []
        self.numbers: list[Readout] = []
        self.panels: list[Panel] = []
        self.story: list[str] = []
        self.shape, self.still = [runs], [0]

    def slider(self, name: str, values: Sequence[float], opens_at: float) -> None:
        self.sliders.append(Readout(name, values, written(values, ",g")))
        self.shape.append(len(values))
        self.still.append(values.index(opens_at))

    def number(self, name: str, values: ArrayLike, form: str = ".3f") -> None:
        """Show a number above the panels. The sliders must all be there by now."""
        texts = np.broadcast_to(written(values, form), self.shape)
        self.numbers.append(Readout(name, values, texts))

    def panel(self, title: str, x: Axis, y: Axis) -> Panel:
        self.panels.append(Panel(title, x, y))
        return self.panels[-1]

    def opening(self) -> tuple[str, str]:
        """State the still frame's setting, and the numbers there."""
        positions = zip(self.sliders, self.still[1:], strict=True)
        setting = "; ".join(f"{s.name}: {s.texts[at]}" for s, at in positions)
        numbers = "; ".join(f"{n.name}: {n.texts[*self.still]}" for n in self.numbers)
        return self.story[self.still[1]] if self.story else setting, numbers

    def __repr__(self) -> str:
        if self.story:
            return "A sampler to play step by step. {} ({})".format(*self.opening())
        return "A figure with sliders. At {} it shows {}.".format(*self.opening())

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        # Altair takes a second to load, which only a display should pay for.
        try:
            from .page import mime_bundle
        except ModuleNotFoundError as error:
            raise ImportError(
                f"The figures with sliders need {error.name}. In the book's folder, "
                'run: pip install ".[notebooks]"'
            ) from None

        return mime_bundle(self)


def written(values: ArrayLike, form: str) -> NDArray[np.str_]:
    return np.vectorize(lambda x: format(x, form).replace("-", "−"))(values)


def own_noise(rng: np.random.Generator) -> np.random.Generator:
    """Return an independent generator, leaving `rng`'s numbers as they are."""
    generator(rng, "spawn")
    return rng.spawn(1)[0]


def normal_density(z: Array) -> Array:
    return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
