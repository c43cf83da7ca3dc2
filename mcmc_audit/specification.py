"""The model and the data, as a saved fit states them and before any interpretation.

None of this is part of the `Record`, so none of it is saved with the draws.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np


class Prior(NamedTuple):
    """A row of brms's table of priors. `text` is "" where none was set."""

    text: str
    kind: str
    coef: str = ""
    group: str = ""
    resp: str = ""
    dpar: str = ""
    nlpar: str = ""


class Formula(NamedTuple):
    """The formula of one parameter of the response's distribution.

    That of the mean has neither `dpar` nor `nlpar`.
    """

    text: str
    resp: str = ""
    dpar: str = ""
    nlpar: str = ""


class Family(NamedTuple):
    """The distribution of one response.

    `links` has the link of each of its parameters, under "" for the mean. `fixed`
    names those that were set to a value, and `categories` the outcomes, if any.
    """

    name: str
    links: Mapping[str, str]
    resp: str = ""
    fixed: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()


class Column(NamedTuple):
    """A column of the data, with NaN for what is missing.

    A factor's `values` count its `levels` from 0. `contrasts` has its coding by the
    ending of each coefficient's name, with a value for each level; if it is empty,
    the coding is R's default, by treatment. `parts` names a matrix's columns.
    """

    values: np.ndarray
    levels: Sequence[str] = ()
    contrasts: Mapping[str, np.ndarray] = {}
    parts: Sequence[str] = ()


class Data(Mapping[str, Column]):
    """The data's columns, each of which is decoded only when it is first asked for."""

    def __init__(self, decoders: Mapping[str, Callable[[], Column]]) -> None:
        self._decoders, self._decoded = decoders, dict[str, Column]()

    def __getitem__(self, name: str) -> Column:
        if name not in self._decoded:
            self._decoded[name] = self._decoders[name]()
        return self._decoded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._decoders

    def __iter__(self) -> Iterator[str]:
        return iter(self._decoders)

    def __len__(self) -> int:
        return len(self._decoders)


@dataclass(frozen=True, eq=False)
class Specification:
    """What a fit from R holds of its model. For most other sources it is empty."""

    formulas: Sequence[Formula] = ()
    families: Sequence[Family] = ()
    priors: Sequence[Prior] = ()
    special_groups: Collection[str] = ()  # with gr(cov =), gr(by =) or mm()
    data: Mapping[str, Column] = field(default_factory=dict, repr=False)
