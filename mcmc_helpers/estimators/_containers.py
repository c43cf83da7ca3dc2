"""Draws in memory, whatever holds them, as named arrays in ArviZ's groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from .._checks import chains_of

AXES = ("chain", "draw")
# The groups whose draws are read. Of any other, only the attributes are.
GROUPS = ("posterior", "sample_stats", "warmup_posterior", "warmup_sample_stats")
# The attribute that holds a variable's own name, if a DataTree does not allow it.
NAME = "original_name"


class Variable(NamedTuple):
    """A (chain, draw, ...) array, and the labels along its further axes."""

    values: np.ndarray
    levels: Sequence[Sequence[Any]] = ()

    def labels(self, name: str) -> list[str]:
        if self.values.ndim == 2:
            return [name]
        indices = product(*(self.levels or map(range, self.values.shape[2:])))
        return [f"{name}[{','.join(map(str, each))}]" for each in indices]


@dataclass(frozen=True)
class Group:
    """A group's variables, the names of any that were left out, and its attributes."""

    variables: dict[str, Variable] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)
    attributes: dict[str, Any] = field(default_factory=dict)


def groups_of(draws: Any) -> dict[str, Group]:
    """Read an array, a dict, a sampler's run, or one of xarray's or ArviZ's objects.

    The result has a "posterior". A tree's own attributes are in the group "".
    """
    paths = draws if isinstance(draws, list | tuple) and draws else [draws]
    if all(isinstance(path, str | PathLike) for path in paths):
        names = ", ".join(repr(str(path)) for path in paths[:4])
        raise ValueError(f"Read the file first, with read_draws({names}).")

    if nodes := nodes_of(draws):
        return {name: _group(name, node) for name, node in nodes.items()}
    groups = {}
    if hasattr(draws, "acceptance_rate") and hasattr(draws, "draws"):  # a Run
        if hasattr(draws, "divergent"):
            groups["sample_stats"] = Group({"diverging": Variable(draws.divergent)})
        draws = {"theta": draws.draws}
    elif not isinstance(draws, Mapping):
        draws = {"x": draws}
    variables = {str(name): _variable(str(name), x, x) for name, x in draws.items()}
    return groups | {"posterior": Group(variables)}


def nodes_of(draws: Any) -> dict[str, Any]:
    """Return the groups of a labelled container as they are; of any other, none."""
    if not (_is_tree(draws) or hasattr(type(draws), "groups")):  # ArviZ 0.x has these
        if hasattr(type(draws), "to_dataset"):  # a DataArray
            return {"posterior": draws.to_dataset(name=draws.name or "x")}
        return {"posterior": draws} if hasattr(draws, "data_vars") else {}

    children = draws.children if _is_tree(draws) else draws.groups()
    if "posterior" in children:
        return {"": draws} | {name: draws[name] for name in children}
    if not getattr(draws, "data_vars", None):
        raise ValueError(
            f"This {type(draws).__name__} has no posterior group, only "
            f"{list(children)}. Pass a fit's draws, or one of those groups."
        )
    if draws.parent is None:
        return {"posterior": draws}
    if draws.name == "posterior":
        return nodes_of(draws.parent)
    nodes = {"": draws.parent, "posterior": draws}
    if draws.name == "warmup_posterior" and "warmup_sample_stats" in draws.siblings:
        nodes["sample_stats"] = draws.siblings["warmup_sample_stats"]
    return nodes


def check_one_run(variables: Mapping[str, Variable]) -> None:
    """Refuse variables that are none, or that differ in their chains or draws."""
    if not variables:
        raise ValueError(
            "these draws hold no variables, or no parameters beside the sampler's "
            "record. Give at least one."
        )
    first, (values, _) = next(iter(variables.items()))
    shape = values.shape[:2]
    for name, (values, _) in variables.items():
        if values.shape[:2] != shape:
            raise ValueError(
                f"{name} has (chain, draw) = {values.shape[:2]}, but {first} has "
                f"{shape}. Pass variables from one run."
            )


def _is_tree(draws: Any) -> bool:
    # Ask the class, since a Dataset or a table may have a variable called "children".
    return hasattr(type(draws), "children")


def _group(group: str, node: Any) -> Group:
    attributes = dict(getattr(node, "attrs", {}))
    if group not in GROUPS:
        return Group(attributes=attributes)
    dataset = node.to_dataset() if _is_tree(node) else node
    variables, others = {}, []
    for key in dataset.data_vars:
        # A bare variable is far cheaper to fetch, which tells when there are thousands.
        x = dataset.variables[key]
        name = str(x.attrs.get(NAME, key))
        drawn = group.endswith("posterior") or "draw" in x.dims
        if drawn and x.dtype.kind in "biuf" and x.size:
            x = x if x.dims[:2] == AXES else dataset[key]
            variables[name] = _variable(name, x, dataset)
        else:
            others.append(name)
    return Group(variables, others, attributes)


def _variable(name: str, x: Any, owner: Any) -> Variable:
    """Return draws with the labels of their further axes, if their owner has any."""
    values = chains_of(x, name)
    if not hasattr(owner, "coords"):
        return Variable(values)
    return Variable(values, [owner[dim].values for dim in x.dims if dim not in AXES])
