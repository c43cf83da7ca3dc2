"""Which of many files belong together, as the chains of one run."""

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from pathlib import Path

from .files import Format, format_of


def group_files(paths: Iterable[str | os.PathLike[str]]) -> list[list[Path]]:
    """Sort files into runs, in the order in which they first appear.

    Only their headers are read. A file that holds a whole run is a group of its own,
    and so is one that cannot be read: reading that group gives the reason.
    """
    files = [Path(os.path.expanduser(path)) for path in paths]
    runs = [_run_of(file) for file in files]
    sizes = Counter(runs)
    groups: dict[Hashable, list[Path]] = defaultdict(list)
    for place, (file, (model, job)) in enumerate(zip(files, runs, strict=True)):
        # MrBayes jobs of several runs are analyses apart; single runs need each other.
        key = (model, job if sizes[model, job] > 1 else None)
        groups[place if model is None else key].append(file)
    return list(groups.values())


def _run_of(file: Path) -> tuple[Hashable, str | None]:
    try:
        kind = format_of(file)
        if kind == Format.STAN_CSV:
            from . import stan_csv

            return stan_csv.run_of(file), None
        if kind == Format.LOG:
            from . import logs

            return logs.run_of(file)
    except ValueError:
        pass
    return None, None
