"""What a control is made of: sliders, numbers, and panels of layers.

Whatever moves has one leading axis for each slider, with an entry for each of that
slider's values. As in NumPy's broadcasting, an axis that is missing or of length one
stands for all the values. If there are several runs, their axis comes before the
sliders'. A layer's last axis runs over its points.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import Array, generator
from ..style import DRAWS, TARGET

# How many runs a figure offers, so that no lesson rests on one seed.
RUNS = 6


@dataclass(frozen=True)
class Slider:
    name: str
    values: Sequence[float]
    opens_at: float

    @property
    def position(self) -> int:
        return self.values.index(self.opens_at)

    @property
    def texts(self) -> list[str]:
        return [f"{value:,g}".replace("-", "−") for value in self.values]


@dataclass(frozen=True)
class Number:
    name: str
    values: ArrayLike
    form: str = ".3f"


@dataclass(frozen=True)
class Axis:
    """A scale that stays fixed. By default its limits hold every frame."""

    name: str
    limits: tuple[float, float] | None = None
    log_ticks: Sequence[float] | None = None  # giving these makes it logarithmic


class Layer:
    """Points, and the Vega-Lite mark that draws them. `base` is where a fill ends."""

    def __init__(
        self, x: ArrayLike, y: ArrayLike, base: ArrayLike | None = None, **mark: Any
    ) -> None:
        self.points: dict[str, NDArray[Any]] = {}
        self.mark = mark
        self._add(x=x, y=y, base=base)

    def shown(self, since: ArrayLike, until: ArrayLike | None = None) -> "Layer":
        """Show each point from one position of the last slider until before another.

        So a line that grows is stored once, and not once for each frame.
        """
        self._add(since=since, until=until)
        return self

    def _add(self, **columns: ArrayLike | None) -> None:
        given = self.points | {k: v for k, v in columns.items() if v is not None}
        arrays = np.broadcast_arrays(*np.atleast_1d(*given.values()))
        self.points = dict(zip(given, arrays, strict=True))


@dataclass(frozen=True)
class Panel:
    title: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]


@dataclass(frozen=True, repr=False)
class Control:
    """Every frame of a figure. Nothing is drawn until it is displayed.

    A figure with a `story`, which has a sentence for each position of its one slider,
    can be played. Any other has `RUNS` runs, and a button goes from one to the next.
    """

    sliders: Sequence[Slider]
    numbers: Sequence[Number]
    panels: Sequence[Panel]
    story: Sequence[str] = ()

    @property
    def runs(self) -> int:
        return 1 if self.story else RUNS

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of runs, and of each slider's values."""
        return self.runs, *(len(slider.values) for slider in self.sliders)

    @property
    def still(self) -> tuple[int, ...]:
        """The frame that stands for the figure where nothing can move."""
        return 0, *(slider.position for slider in self.sliders)

    def texts(self, number: Number) -> NDArray[np.str_]:
        """Write out `number` for every frame."""
        write = np.vectorize(lambda x: format(x, number.form).replace("-", "−"))
        return write(np.broadcast_to(number.values, self.shape))

    def opening(self) -> tuple[str, str]:
        """State the still frame's setting, and the numbers there."""
        numbers = [f"{n.name}: {self.texts(n)[self.still]}" for n in self.numbers]
        if self.story:
            return self.story[self.still[-1]], "; ".join(numbers)
        settings = [f"{s.name}: {s.texts[s.position]}" for s in self.sliders]
        return "; ".join(settings), "; ".join(numbers)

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


def same_noise(rng: np.random.Generator, copies: int) -> list[np.random.Generator]:
    """Return generators that all give the same numbers, independent of `rng`'s.

    Frames made from them differ only by what the slider changes.
    """
    generator(rng, "spawn")
    (child,) = rng.spawn(1)
    return [deepcopy(child) for _ in range(copies)]


def normal_density(z: Array) -> Array:
    return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)


def line(x: ArrayLike, y: ArrayLike, color: str = DRAWS, width: float = 1.8) -> Layer:
    return Layer(x, y, type="line", color=color, strokeWidth=width, strokeJoin="round")


def spots(x: ArrayLike, y: ArrayLike, color: str, size: float, **mark: Any) -> Layer:
    return Layer(x, y, type="circle", color=color, size=size, **{"opacity": 1} | mark)


def dashed(x: ArrayLike, y: ArrayLike, color: str = TARGET) -> Layer:
    return Layer(x, y, type="line", color=color, strokeWidth=1.4, strokeDash=[5, 3])
