"""R's serialized objects, read as plain data. Nothing in the file is ever run.

Most of a saved fit is byte code and environments, which are passed over. Text is
decoded on demand, and numbers stay where they lie in the unzipped file.
"""

import codecs
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .rds_bytes import (
    ALTREP,
    CALL,
    ENVIRONMENT,
    HAS_ATTRIBUTES,
    HAS_TAG,
    INTEGER,
    LATIN1,
    LIST,
    LOGICAL,
    MAX_BUILT,
    MAX_DEPTH,
    MAX_PASSED,
    NA_INTEGER,
    NULL,
    PAIRLIST,
    PROMISE,
    REAL,
    REFERENCE,
    S4,
    STRINGS,
    SYMBOL,
    TEXT,
    UTF8,
    WIDTH,
    Cursor,
    DamagedError,
    past_limit,
)

MARKS = {LATIN1: "latin-1", UTF8: "utf-8"}
# The value of a stanfit's class attribute, which follows its compiled model.
STANFIT = (
    struct.pack(">4i", STRINGS | HAS_ATTRIBUTES, 1, 0x40000 | TEXT, 7) + b"stanfit"
)


@dataclass(eq=False, slots=True)
class RObject:
    """One of R's objects. Whatever is missing is an object of the kind NULL.

    `value` is an array for numbers, a list for lists, and the name for a symbol. For
    strings, calls and environments it is their place in `stream`, to be read on demand.
    """

    kind: int = NULL
    value: Any = None
    attributes: dict[str, "RObject"] = field(default_factory=dict)
    stream: Any = None

    def __bool__(self) -> bool:
        return self.kind != NULL

    def __getitem__(self, name: str) -> "RObject":
        """Return an element by its exact name, as ``x[[name]]`` does."""
        return next((x for key, x in self.items() if key == name), NOTHING)

    def attr(self, name: str) -> "RObject":
        """Return an attribute, or the slot of an S4 object."""
        return self._opened().attributes.get(name, NOTHING)

    @property
    def classes(self) -> list[str]:
        return self.attr("class").strings()

    def elements(self) -> list["RObject"]:
        return self.value if self.kind in (LIST, PAIRLIST) else []

    def items(self) -> Iterator[tuple[str, "RObject"]]:
        if self.kind == ENVIRONMENT:
            for frame in self._opened().value:
                yield from frame.items()
        elif self.elements():
            yield from zip(self.attr("names").strings(), self.value, strict=False)

    def numbers(self) -> np.ndarray:
        """Return a vector's values, with NaN for NA; or none if it holds no numbers."""
        if self.kind == REAL and not isinstance(self.value, range):
            return self.value
        if isinstance(self.value, range):
            if len(self.value) > MAX_PASSED:
                raise past_limit(f"{MAX_PASSED:,} numbers in a sequence")
            return np.arange(self.value.start, self.value.stop, self.value.step) + 0.0
        if self.kind in (LOGICAL, INTEGER):
            return np.where(self.value == NA_INTEGER, np.nan, self.value)
        return np.empty(0)

    def size(self) -> int:
        """Count a vector's numbers, without making them."""
        return len(self.value) if self.kind in (LOGICAL, INTEGER, REAL) else 0

    def strings(self) -> list[str]:
        if self.kind != STRINGS:
            return []
        if isinstance(self.value, tuple):
            self.value = self.stream.strings(*self.value)
        elif isinstance(self.value, RObject):  # numbers that R has yet to convert
            if self.value.size() > MAX_BUILT:
                raise past_limit(f"{MAX_BUILT:,} names")
            self.value = [f"{x:.15g}" for x in self.value.numbers()]
        return self.value

    def scalar(self) -> str | float | None:
        """Return the one value of a vector that has just one."""
        values = [float(self.numbers()[0])] if self.size() == 1 else self.strings()
        return values[0] if len(values) == 1 else None

    def call(self) -> "RObject":
        """Return a call as a pairlist: the function, and then its arguments."""
        return self.stream.cells(self.value) if self.kind == CALL else NOTHING

    def forced(self) -> "RObject":
        """Return the value that R has found for a promise; anything else as it is."""
        return self.stream.cells(self.value).value[0] if self.kind == PROMISE else self

    def _opened(self) -> "RObject":
        if self.kind == ENVIRONMENT and isinstance(self.value, int):
            self.value, self.attributes = self.stream.environment(self.value)
        return self


NOTHING = RObject()


def _named(attributes: RObject) -> dict[str, RObject]:
    if attributes.kind not in (PAIRLIST, NULL):
        raise DamagedError
    return dict(attributes.items())


def _codec(declared: bytes | bytearray) -> str:
    """Name the writer's code page if it had one, as R on Windows did before 4.2."""
    name = declared.decode("ascii", "replace")
    with suppress(LookupError, ValueError):
        if re.fullmatch(r"(?i)(cp|windows-|iso-?8859-|euc-|gb|big|latin).+", name):
            return codecs.lookup(name).name
    return "utf-8"


def unserialize(data: bytes | bytearray, start: int = 0) -> RObject:
    """Read the object whose header begins at `start`.

    A brms fit's compiled model is a million objects, and passing over them would take
    longer than the whole audit. So we first leap to the class that follows it. That
    loses the table of references from there on, but a brms fit needs none of it, and
    after a leap that lands elsewhere the object does not end with the file.
    """
    with suppress(DamagedError):
        stream = Stream(data, start, leap=True)
        x = stream.whole()
        if not stream.leapt or (stream.at == len(data) and "brmsfit" in x.classes):
            return x
    return Stream(data, start).whole()


class Stream(Cursor):
    """Builds the objects that a reader may want, and passes over the rest."""

    def __init__(self, data: bytes | bytearray, at: int, leap: bool = False) -> None:
        super().__init__(data, at)
        self.leap = leap
        self.leapt = 0  # how many references were known at the leap
        self.built = 0
        self.passed_over: dict[int, RObject] = {}
        self.encoding = "utf-8"  # of text that is not marked with its own

    def whole(self) -> RObject:
        """Read the header, and the one object after it."""
        with self._from(self.at + 2):
            version = self.word()
            self.at += 8  # the versions of R that wrote it and that can read it
            if version == 3:
                size = self.word()
                self.encoding = _codec(self.data[self.at : self.past(size)])
                self.at += size
            elif version != 2:
                raise DamagedError
            return self.read(0)

    @contextmanager
    def _from(self, at: int) -> Iterator[None]:
        self.at = at
        try:
            yield
        except (struct.error, IndexError, OverflowError) as error:
            raise DamagedError from error

    def read(self, depth: int) -> RObject:
        """Build the next object."""
        self._count(depth)
        start, flags = self.at, self.word()
        kind = flags & 255
        if kind in (REAL, INTEGER, LOGICAL):
            count, first = self.length(), self.at
            self.at = self.past(count * WIDTH[kind])
            dtype = ">f8" if kind == REAL else ">i4"
            x = RObject(kind, np.frombuffer(self.data, dtype, count, first))
        elif kind == LIST:
            self.past(4 * (count := self.length()))
            x = RObject(LIST, [self.read(depth + 1) for _ in range(count)])
        elif kind == STRINGS:
            self.past(8 * (count := self.length()))
            x = RObject(STRINGS, (self.at, count), stream=self)
            self.skip_texts(count)
        elif kind == S4:
            x = RObject(S4)
        else:
            return self._read_other(start, flags, depth)
        if flags & HAS_ATTRIBUTES:
            x.attributes = _named(self.read(depth + 1))
        return x

    def _read_other(self, start: int, flags: int, depth: int) -> RObject:
        kind = flags & 255
        if kind == NULL:
            return NOTHING
        if kind == REFERENCE:
            return self._referred((flags >> 8) or self.word())
        if kind == ALTREP:
            return self._compact(depth + 1)
        if kind == PAIRLIST:
            return self._pairlist(flags, depth + 1)
        self.at = start
        self.skip(1, depth)
        return self._passed_over(start)

    def _count(self, depth: int) -> None:
        self.built += 1
        if depth > MAX_DEPTH:
            raise past_limit(f"{MAX_DEPTH} levels of lists within lists")
        if self.built > MAX_BUILT:
            raise past_limit(f"{MAX_BUILT:,} vectors and lists")

    def _passed_over(self, start: int) -> RObject:
        if start in self.passed_over:
            return self.passed_over[start]
        kind = self.data[start + 3]
        value = self.strings(start + 4, 1)[0] if kind == SYMBOL else start
        return self.passed_over.setdefault(start, RObject(kind, value, stream=self))

    def _referred(self, number: int) -> RObject:
        if 0 < self.leapt < number:
            return NOTHING
        if not 0 < number <= len(self.references):
            raise DamagedError
        return self._passed_over(self.references[number - 1])

    def _pairlist(self, flags: int, depth: int) -> RObject:
        """Read cell after cell in a loop, since a pairlist may be of any length."""
        names: list[str] = []
        values = []
        while flags & 255 in (PAIRLIST, CALL, PROMISE):
            if flags & HAS_ATTRIBUTES:
                self.skip(1, depth)
            tag = self.read(depth) if flags & HAS_TAG else NOTHING
            name = tag.value if tag.kind == SYMBOL else ""
            if self.leap and name == "stanmodel" and {"sim", "stan_args"} <= {*names}:
                self.leap = False
                landing = self.data.find(STANFIT, self.at) - 8
                if landing > self.at:
                    self.at, self.leapt = landing + 4, len(self.references)
                    flags = PAIRLIST | HAS_TAG
                    continue
            names.append(name)
            values.append(self.read(depth))
            flags = self.word()
        if flags != NULL:  # the last cell points to something else than NULL
            self.at -= 4
            names.append("")
            values.append(self.read(depth))
        return RObject(PAIRLIST, values, {"names": RObject(STRINGS, names)})

    def _compact(self, depth: int) -> RObject:
        """Read a vector that R holds in short: a sequence, or a wrapped vector."""
        info, state, attributes = (self.read(depth) for _ in range(3))
        form = next((x.value for x in info.elements()[:1] if x.kind == SYMBOL), "")
        inner = (state.elements() or [NOTHING])[0]
        x = RObject(ALTREP)
        if form in ("compact_intseq", "compact_realseq") and state.size() == 3:
            count, first, step = state.numbers()
            if not (0 <= count < 2**53 and abs(first) < 2**53 and abs(step) == 1):
                raise DamagedError
            x = RObject(REAL, range(int(first), int(first + count * step), int(step)))
        elif form == "deferred_string":
            x = RObject(STRINGS, inner)
        elif form.startswith("wrap_"):
            x = RObject(inner.kind, inner.value, stream=self)
        x.attributes = _named(attributes)
        return x

    def strings(self, at: int, count: int) -> list[str]:
        """Decode pieces of text that have been passed over already."""
        texts = []
        for _ in range(count):
            if self.data[at + 3 : at + 4] != bytes([TEXT]) or at + 8 > len(self.data):
                raise DamagedError
            flags, size = struct.unpack_from(">ii", self.data, at)
            raw = self.data[at + 8 : (at := at + 8 + max(size, 0))]
            encoding = MARKS.get(flags & (LATIN1 | UTF8), self.encoding)
            texts.append("NA" if size < 0 else raw.decode(encoding, "backslashreplace"))
        return texts

    def cells(self, start: int) -> RObject:
        """Go back to a call that was passed over, and read its top level."""
        with self._from(start):
            return self._pairlist(self.word(), 0)

    def environment(self, start: int) -> tuple[list[RObject], dict[str, RObject]]:
        """Go back to an environment, for its variables and its attributes."""
        with self._from(start + 8):
            self.skip(1)
            frame, table, attributes = (self.read(0) for _ in range(3))
        frames = [x for x in (frame, *table.elements()) if x.kind == PAIRLIST]
        return frames, _named(attributes)
