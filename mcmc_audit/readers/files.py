"""What kind of file is this, is it small enough, and what are its lines?"""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from importlib import import_module
from itertools import islice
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
UNKNOWN = (
    "this is not a saved fit, a sampler's output or a table of draws. Give the files "
    f"that the sampler wrote, or {SAVE}."
)

# How files begin.
PACKERS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
NETCDF = (b"\x89HDF", b"CDF\x01", b"CDF\x02")
R_OBJECT = (b"X\n\0", b"RDX2\n", b"RDX3\n")
# What is most often given by mistake.
OTHERS = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "this is a document, a workbook or a zip "
    "archive. Unzip an archive, and save a workbook's table of draws as CSV UTF-8.",
    (b"\x0b\x0e\x0a",): f"this is from R's package qs or qs2. Read it in R, {SAVE}.",
    (b"%PDF",): f"this is a PDF, which holds no draws. Please {SAVE}.",
    (b"\xff\xfe", b"\xfe\xff"): NOT_UTF8,
}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".txt"}
TABLE_HEADER = re.compile(r"(?<!\w)\.chain\b", re.IGNORECASE)
LOG_HEADER = re.compile(r'(?i)[\s,;"]*(state|sample|gen|iteration)"? *[\t,;|]')

type Line = tuple[int, str]


class FileError(ValueError):
    """A file that cannot be read as draws. The message begins with its name."""

    def __init__(self, path: Path, message: str) -> None:
        super().__init__(path, message)

    def __str__(self) -> str:
        return "{}: {}".format(*self.args)


@contextmanager
def blaming(path: Path, name: str | None = None) -> Iterator[None]:
    """Put a file's name, and that of a fit within it, before any refusal."""
    try:
        yield
    except FileError:
        raise
    except ValueError as error:
        raise FileError(path, f"in {name}, {error}" if name else str(error)) from error


class Format(Enum):
    STAN_CSV = auto()
    LOG = auto()
    TABLE = auto()
    NETCDF = auto()
    R = auto()


def format_of(path: Path) -> Format:
    """Tell the format from how the file begins, or refuse the file."""
    try:
        if path.is_dir():
            raise FileError(path, "this is a folder. Give the files that are in it.")
        if not path.is_file():
            raise FileError(
                path, f"there is no such file. Check the name; we are in {Path.cwd()}."
            )
        if path.stat().st_size > MAX_BYTES:
            raise FileError(path, TOO_LARGE)
        path.open("rb").close()
    except OSError as error:
        raise FileError(
            path, f"{error.strerror}. Check its name and permissions."
        ) from error
    with opened(path) as file:
        start = file.read(1000)

    if start.startswith(NETCDF):
        return Format.NETCDF
    named_by_r = path.suffix.lower() in (".rds", ".rda", ".rdata")
    if start.startswith(R_OBJECT) or (start and named_by_r):
        return Format.R
    for beginning, message in OTHERS.items():
        if start.startswith(beginning):
            raise FileError(path, message)
    named_as_text = not TABLE_SUFFIXES.isdisjoint(map(str.lower, path.suffixes))
    if b"\0" in start and not named_as_text:
        raise FileError(path, UNKNOWN)
    top = [text for _, text in islice(lines_of(path), TOP)]
    if not top:
        raise FileError(
            path, "the file is empty. Check that the run or the export has finished."
        )
    if any(re.match(r'"?#\s*(stan_version|num_samples)', text) for text in top):
        return Format.STAN_CSV
    if top[0].lstrip().upper().startswith("#NEXUS"):
        raise FileError(
            path,
            "this is a NEXUS file, of trees or of data. Give the run's numbers, which "
            "are in BEAST's .log file or MrBayes's .p files.",
        )
    if top[0].startswith("Options:"):  # BayesTraits lists them above its column names
        return Format.LOG
    # BEAST 2 may repeat its whole model in comments above the column names.
    top = [text for _, text in islice(uncommented(lines_of(path)), TOP)]
    if any(map(TABLE_HEADER.search, top)):
        return Format.TABLE
    if any(map(LOG_HEADER.match, top)):
        return Format.LOG
    if named_as_text:  # the reader of tables says what this one lacks
        return Format.TABLE
    raise FileError(path, UNKNOWN)


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, through gzip, bzip2 or xz if it begins as theirs do."""
    damage = [OSError, EOFError, zlib.error]
    try:
        with path.open("rb") as file:
            start = file.peek(5)
            name = next((PACKERS[m] for m in PACKERS if start.startswith(m)), None)
            if name is None:
                yield file
                return
            packer = import_module(name)
            damage.append(getattr(packer, "LZMAError", OSError))
            with packer.open(file) as unzipped:
                yield unzipped
    except tuple(damage) as error:
        raise FileError(
            path, f"the file is damaged or cut off ({error}). Save or copy it again."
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
                raise FileError(path, TOO_LARGE)
            if "\0" in text:  # a crash leaves these
                raise FileError(
                    path,
                    f"line {number} is damaged, or is not UTF-8 text. Save or copy "
                    "the file again.",
                )
            if text.lstrip(' \t\n,;"'):
                yield number, text


def uncommented(lines: Iterator[Line]) -> Iterator[Line]:
    """Leave out the lines that begin with #."""
    return (line for line in lines if not line[1].startswith(("#", '"#')))
