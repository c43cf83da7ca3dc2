"""An axis of an SVG plot: its range, and round numbers to mark along it."""

import math

from mcmc_helpers._checks import Array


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
