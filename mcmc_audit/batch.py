"""Audit files so that whatever goes wrong with one fit spares the others."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .checks.judging import judge
from .checks.verdict import Verdict
from .readers import Fit, fits_in
from .readers.files import SHRINK
from .report.wording import printable


class Source(NamedTuple):
    """The files of a run and, if they hold several fits, the name of one."""

    files: Sequence[str]
    name: str | None = None

    def __str__(self) -> str:
        """Name the fit by its first file.

        >>> print(Source(["vot_1.csv", "vot_2.csv"]), Source(["all.RData"], "m1"))
        vot_1.csv and 1 more m1 in all.RData
        """
        first, *rest = self.files or ["The run"]
        files = first + (f" and {len(rest):,} more" if rest else "")
        return printable(f"{self.name} in {files}" if self.name else files)

    def without_folders(self) -> "Source":
        return self._replace(files=[Path(file).name for file in self.files])


def attempts[T](
    files: Sequence[str],
    burn_in: float | None,
    keep: Callable[[Source, Verdict | str], T],
) -> Iterator[T]:
    """Hand `keep` the verdict on each fit in one run's files, or why there is none.

    Unless `keep` holds on to them, the draws are let go before the next fit is read.
    """

    def judged(source: Source, read: Callable[[], Fit]) -> T:
        return keep(source, judge(read()))

    found = guarded(files, partial(fits_in, *files, burn_in=burn_in))
    if isinstance(found, str):
        yield keep(Source(files), found)
        return
    for name, read in found:
        source = Source(files, name)
        kept = guarded(files, partial(judged, source, read))
        yield keep(source, kept) if isinstance(kept, str) else kept


def guarded[T](files: Sequence[str], work: Callable[[], T]) -> T | str:
    """Return the result of some work on `files`, or else the reason why it failed."""
    try:
        return work()
    except ValueError as error:
        reason = str(error)
    except MemoryError:
        reason = f"the run does not fit in this computer's memory. {SHRINK}"
    except ImportError as error:  # in a web page, for netCDF of a rarer kind
        reason = (
            f"reading it needs {error.name}, which is not at hand here. Install the "
            "book's package with pip install . and give the file to mcmc-audit."
        )
    except Exception as error:  # Python's own exit code, 1, would mean "problems found"
        reason = f"the audit could not finish ({type(error).__name__}: {error})."
    if not any(Path(file).name in reason for file in files):
        reason = f"{files[0]}: {reason}"
    return "\n".join(map(printable, reason.split("\n")))
