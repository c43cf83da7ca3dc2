"""Draws in memory: arrays, dicts, our samplers' runs, and ArviZ's objects."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

from mcmc_helpers._checks import chains_of

from ..fit import Fit, Variable
from ..record import Record
from .door import assemble
from .groups import GROUPS, NAME, Group, from_groups, is_wanted

AXES = ("chain", "draw")
# The posterior group's encoding, which is never saved, has its files' names here.
FILES = "files"


def as_fit(draws: Any, *, keep_all: bool = False) -> Fit:
    """Turn whatever a user hands over into a `Fit`.

    With `keep_all`, a statistic that stands among the quantities, such as a dict's
    ``lp__``, stays among them too.
    """
    if isinstance(draws, Fit):
        return draws
    paths = draws if isinstance(draws, list | tuple) and draws else [draws]
    if all(isinstance(path, str | PathLike) for path in paths):
        names = ", ".join(repr(str(path)) for path in paths[:4])
        raise ValueError(f"Read the file first, with read_draws({names}).")

    if _is_tree(draws) or hasattr(type(draws), "groups"):
        return _from_tree(draws, keep_all)
    if hasattr(draws, "to_dataset"):  # a DataArray
        draws, keep_all = draws.to_dataset(name=draws.name or "x"), True
    if hasattr(draws, "data_vars"):  # a Dataset
        return from_groups(
            {"posterior": _group("posterior", draws)}, [], {}, keep_all=keep_all
        )

    recorded = {}
    if hasattr(draws, "acceptance_rate") and hasattr(draws, "draws"):  # a Run
        if hasattr(draws, "divergent"):
            recorded["diverging"] = draws.divergent
        draws = {"theta": draws.draws}
    elif not isinstance(draws, Mapping):
        draws = {"x": draws}
    variables = {str(name): _variable(str(name), x, x) for name, x in draws.items()}
    return assemble(variables, recorded, Record(), keep_all=keep_all)


def _is_tree(draws: Any) -> bool:
    # Ask the class, since a Dataset or a table may have a variable called "children".
    return hasattr(type(draws), "children")


def _from_tree(tree: Any, keep_all: bool) -> Fit:
    """Read a DataTree, one of its groups, or the InferenceData of ArviZ 0.x."""
    prefix = ""
    children = tree.children if _is_tree(tree) else tree.groups()
    if "posterior" in children:
        nodes = {name: tree[name] for name in children}
    elif not getattr(tree, "data_vars", None):
        raise ValueError(
            f"This {type(tree).__name__} has no posterior group, only "
            f"{list(children)}. Pass a fit's draws, or one of those groups."
        )
    elif tree.parent is not None and tree.name in ("posterior", "warmup_posterior"):
        nodes, prefix = dict(tree.parent.children), tree.name.removesuffix("posterior")
    else:
        nodes = {"posterior": tree}

    groups = {
        name: _group(name, node.to_dataset() if _is_tree(node) else node)
        for name in GROUPS
        if (node := nodes.get(prefix + name)) is not None
    }
    above = getattr(getattr(tree, "parent", None) or tree, "attrs", {})
    fit = from_groups(groups, list(nodes), above, keep_all=keep_all)
    files = nodes[f"{prefix}posterior"].encoding.get(FILES, ())
    return replace(fit, record=replace(fit.record, files=files))


def _group(group: str, dataset: Any) -> Group:
    variables, others = {}, []
    for key in dataset.data_vars:
        # A bare variable is far cheaper to fetch, which tells when there are thousands.
        x = dataset.variables[key]
        name = str(x.attrs.get(NAME, key))
        if is_wanted(group, name, x.dtype, x.size):
            x = x if x.dims[:2] == AXES else dataset[key]
            variables[name] = _variable(name, x, dataset)
        else:
            others.append(name)
    return Group(variables, others, dict(dataset.attrs))


def _variable(name: str, x: Any, owner: Any) -> Variable:
    """Return draws with the labels of their further axes, if their owner has any."""
    values = chains_of(x, name)
    if not hasattr(owner, "coords"):
        return Variable(values)
    return Variable(values, [owner[dim].values for dim in x.dims if dim not in AXES])
