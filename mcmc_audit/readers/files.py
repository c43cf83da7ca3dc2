"""What kind of file is this, is it small enough, and what are its lines?"""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from importlib import import_module
from itertools import islice
from math import prod
from pathlib import Path
from typing import IO

MAX_BYTES = 4_000_000_000
MAX_VALUES = 250_000_000  # 2 GB of memory; twelve times 4 x 1,000 x 5,000
MAX_LINE = 50_000_000
TOP = 20  # how many lines are looked at to tell how a file is laid out

SAVE = 'save the fit in R with saveRDS(fit, "fit.rds"), and give that file'
SHRINK = "Save it without its largest variables, such as log_lik or predictions."
TOO_LARGE = (
    f"the run is past the size limit of {MAX_BYTES // 10**9} GB or "
    f"{MAX_VALUES // 10**6} million numbers. {SHRINK}"
)
NOT_UTF8 = (
    'this is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8"; in R, give '
    'write.csv the argument fileEncoding = "UTF-8".'
)

PACKERS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
# What is most often given by mistake, by how it begins.
MISTAKES = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "this is a document, a workbook or a zip "
    "archive. Unzip an archive, and save a workbook's table of draws as CSV UTF-8.",
    rb"\x0b\x0e\x0a": f"this is from R's package qs or qs2. Read it in R, {SAVE}.",
    rb"[AB]\r?\n[23\2\3]|RD[AB]\d|\x28\xb5\x2f": "this was saved with ascii = TRUE, "
    'zstd or another option that we cannot read. Use plain saveRDS(fit, "fit.rds").',
    rb"%PDF": f"this is a PDF, which holds no draws. Please {SAVE}.",
    rb"(?i)(\xef\xbb\xbf)?\s*#NEXUS": "this is a NEXUS file, of trees or of data. Give "
    "the run's numbers, which are in BEAST's .log file or MrBayes's .p files.",
    rb"\xff\xfe|\xfe\xff": NOT_UTF8,
}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".txt"}
TABLE_HEADER = r"(?i)(?<!\w)\.chain\b"
LOG_HEADER = r'(?i)[\s,;"]*(state|sample|gen|iteration)"? *[\t,;|]'

type Line = tuple[int, str]


class Format(Enum):
    STAN_CSV = auto()
    LOG = auto()
    TABLE = auto()
    NETCDF = auto()
    R = auto()


class FileError(ValueError):
    """A file that cannot be read as draws. The message begins with its name."""


@contextmanager
def blaming(path: Path, name: str | None = None) -> Iterator[None]:
    """Put a file's name, and that of a fit within it, before any refusal."""
    try:
        yield
    except FileError:
        raise
    except PermissionError as error:
        raise FileError(f"{path}: {error.strerror}. Check its permissions.") from error
    except ValueError as error:
        within = f"in {name}, " if name else ""
        raise FileError(f"{path}: {within}{error}") from error


def check_size(*lengths: int) -> None:
    """Refuse an array of this shape if it would hold too many numbers."""
    if prod(lengths) > MAX_VALUES:
        raise ValueError(TOO_LARGE)


def format_of(path: Path) -> Format:
    """Tell the format from how the file begins, or refuse the file."""
    if path.is_dir():
        raise ValueError("this is a folder. Give the files that are in it.")
    if not path.is_file():
        raise ValueError(
            f"there is no such file. Check the name; we are in {Path.cwd()}."
        )
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(TOO_LARGE)
    with opened(path) as file:
        start = file.read(1000)

    if start.startswith((b"\x89HDF", b"CDF\x01", b"CDF\x02")):
        return Format.NETCDF
    if start.startswith((b"X\n\0", b"RDX2\nX\n", b"RDX3\nX\n")):
        return Format.R
    for beginning, message in MISTAKES.items():
        if re.match(beginning, start):
            raise ValueError(message)
    if start and path.suffix.lower() in (".rds", ".rda", ".rdata"):
        raise ValueError(f"this is not a file that R saved. Please {SAVE}.")
    named_as_text = not TABLE_SUFFIXES.isdisjoint(map(str.lower, path.suffixes))
    if (named_as_text or b"\0" not in start) and (kind := _format_of_text(path)):
        return kind
    if named_as_text:  # the reader of tables says what this one lacks
        return Format.TABLE
    raise ValueError(
        "this is not a saved fit, a sampler's output or a table of draws. Give the "
        f"files that the sampler wrote, or {SAVE}."
    )


def _format_of_text(path: Path) -> Format | None:
    top = [text for _, text in islice(lines_of(path), TOP)]
    if not top:
        raise ValueError("the file is empty. Check that the run has finished.")
    if any(re.match(r'"?#\s*(stan_version|num_samples)', text) for text in top):
        return Format.STAN_CSV
    if top[0].startswith("Options:"):  # BayesTraits lists them above its column names
        return Format.LOG
    # BEAST 2 may repeat its whole model in comments above the column names.
    top = [text for _, text in islice(uncommented(lines_of(path)), TOP)]
    if any(re.search(TABLE_HEADER, text) for text in top):
        return Format.TABLE
    return Format.LOG if any(re.match(LOG_HEADER, text) for text in top) else None


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, through gzip, bzip2 or xz if it begins as theirs do."""
    with path.open("rb") as file:
        start = file.peek(5)
        name = next((PACKERS[m] for m in PACKERS if start.startswith(m)), None)
        packer = import_module(name) if name else None
        damage = (OSError, EOFError, zlib.error, getattr(packer, "LZMAError", OSError))
        try:
            yield packer.open(file) if packer else file
        except damage as error:
            raise ValueError(
                f"the file is damaged or cut off ({error}). Save or copy it again."
            ) from error


def lines_of(path: Path) -> Iterator[Line]:
    """Yield the number and text of each line that has anything in its cells.

    A byte that is not UTF-8 becomes U+FFFD, which does no harm in a comment.
    """
    size = 0
    with opened(path) as raw, io.TextIOWrapper(raw, "utf-8-sig", "replace") as file:
        for number, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
            size += len(text)
            if size > MAX_BYTES or len(text) == MAX_LINE:
                raise ValueError(TOO_LARGE)
            if "\0" in text:  # a crash leaves these
                raise ValueError(
                    f"line {number} is damaged, or is not UTF-8 text. Save or copy "
                    "the file again."
                )
            if text.lstrip(' \t\n,;"'):
                yield number, text


def uncommented(lines: Iterator[Line]) -> Iterator[Line]:
    """Leave out the lines that begin with #."""
    return (line for line in lines if not line[1].startswith(("#", '"#')))
