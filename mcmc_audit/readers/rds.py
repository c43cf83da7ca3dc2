"""R's serialized objects, read as plain data. Nothing in the file is ever run.

The format is described in *R Internals*, under "Serialization Formats". An object is
a word of flags, then its contents, then its attributes. Most of a saved fit is byte
code and environments, which are passed over. Text is decoded on demand, and numbers
stay where they lie in the unzipped file.
"""

import codecs
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product, zip_longest
from math import prod
from typing import Any

import numpy as np

MAX_DEPTH = 200
MAX_BUILT = 2_000_000  # vectors and lists that are kept
MAX_PASSED = 20_000_000  # objects of any kind, each piece of text included

SYMBOL, PAIRLIST, CLOSURE, ENVIRONMENT, PROMISE, CALL = 1, 2, 3, 4, 5, 6
SPECIAL, BUILTIN, TEXT, LOGICAL, INTEGER, REAL, COMPLEX = 7, 8, 9, 10, 13, 14, 15
STRINGS, DOTS, LIST, EXPRESSION, BYTECODE, POINTER, WEAK = 16, 17, 19, 20, 21, 22, 23
RAW, S4, ALTREP, NULL, REFERENCE = 24, 25, 238, 254, 255
# Byte code has its own marks: cells with attributes, and cells that are shared.
WITH_ATTRIBUTES, SHARED_AGAIN, SHARED = (239, 240), 243, 244
BRANCHES = frozenset((CALL, PAIRLIST, *WITH_ATTRIBUTES))
NAMESPACES = (247, 248, 249)
# How many objects an object is made of, beside its tag and its attributes.
PARTS = {
    # The global, base and empty environments, a missing argument, and the like.
    **dict.fromkeys((241, 242, 250, 251, 252, 253, NULL, S4), 0),
    **dict.fromkeys((PAIRLIST, CLOSURE, PROMISE, CALL, DOTS), 2),
    ALTREP: 3,
}
# The same for those that are written only once, and then referred to by number.
PARTS_ONCE = {SYMBOL: 1, ENVIRONMENT: 4, POINTER: 2, WEAK: 0}
PARTS_ONCE |= dict.fromkeys(NAMESPACES, 0)
# The bytes in each element of a vector, or 0 if its elements are objects.
WIDTH = {LOGICAL: 4, INTEGER: 4, REAL: 8, COMPLEX: 16, STRINGS: 0, LIST: 0}
WIDTH |= {EXPRESSION: 0, RAW: 1, TEXT: 1, SPECIAL: 1, BUILTIN: 1}
HAS_ATTRIBUTES, HAS_TAG, LATIN1, UTF8 = 1 << 9, 1 << 10, 1 << 14, 1 << 15
# How many of those two an object has, by the byte that holds their flags.
FLAGGED = [(byte << 8 & (HAS_ATTRIBUTES | HAS_TAG)).bit_count() for byte in range(256)]
MARKS = {LATIN1: "latin-1", UTF8: "utf-8"}
# R on Windows wrote unmarked text in a code page before version 4.2.
CODE_PAGE = rb"(?i)(cp|windows-|iso-?8859-|euc-|gb|big|latin)[-\w]+"
NA_INTEGER, MINUS_ONE = -(2**31), 2**32 - 1
# A column of data may have a million pieces of text. This matches a thousand short
# ones at once: each has its flags, then its length and so many bytes, or NA's -1.
TEXTS = 1000
SIZED = b"|".join(rb"\x%02x.{%d}" % (size, size) for size in range(64))
MANY_TEXTS = rb"(?s)(?:...\x09(?:\x00\x00\x00(?:%b)|\xff{4})){%d}+" % (SIZED, TEXTS)
# The value of a stanfit's class attribute, which follows its compiled model.
STANFIT = (
    struct.pack(">4i", STRINGS | HAS_ATTRIBUTES, 1, 0x40000 | TEXT, 7) + b"stanfit"
)

_unsigned, _long = struct.Struct(">I").unpack_from, struct.Struct(">Q").unpack_from


class DamagedError(ValueError):
    """The bytes are not what R writes."""

    def __str__(self) -> str:
        return "this R file is damaged or cut off. Save or copy it again."


def check_limit(count: float, limit: int, what: str) -> None:
    """Refuse a file that would take too much memory or time."""
    if count > limit:
        raise ValueError(
            f"this R file is past the limit of {limit:,} {what}. Save the fit alone, "
            'with saveRDS(fit, "fit.rds"), and without its largest variables.'
        )


class RObject:
    """One of R's objects. Whatever is missing is an object of the kind NULL.

    `value` is an array for numbers, a list for lists, and the name for a symbol. For
    strings, calls and environments it is their place in `stream`, to be read on demand.
    """

    __slots__ = ("kind", "value", "stream", "attributes")

    def __init__(self, kind: int = NULL, value: Any = None, stream: Any = None) -> None:
        self.kind, self.value, self.stream = kind, value, stream
        self.attributes: dict[str, RObject] = {}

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

    @property
    def names(self) -> list[str]:
        return self.attr("names").strings()

    def elements(self) -> list["RObject"]:
        return self.value if self.kind in (LIST, PAIRLIST) else []

    def items(self) -> Iterator[tuple[str, "RObject"]]:
        if self.kind == ENVIRONMENT:
            for frame in self._opened().value:
                yield from frame.items()
        elif self.elements():
            yield from zip(self.names, self.value, strict=False)

    def size(self) -> int:
        """Count a vector's numbers, without making them."""
        return len(self.value) if self.kind in (LOGICAL, INTEGER, REAL) else 0

    def numbers(self) -> np.ndarray:
        """Return a vector's values, with NaN for NA; or none if it holds no numbers."""
        if isinstance(x := self.value, range):  # which takes a few bytes in the file
            self.stream.count(len(x))
            self.value = np.arange(x.start, x.stop, x.step, dtype=float)
        if self.kind in (LOGICAL, INTEGER):
            return np.where(self.value == NA_INTEGER, np.nan, self.value)
        return self.value if self.kind == REAL else np.empty(0)

    def matrix(self, axes: int = 1, stem: str = "") -> tuple[list[str], np.ndarray]:
        """Return a vector or an array as a matrix, with a label for each column.

        The first `axes` make the rows. The others give labels such as "s01,2" by
        their names, or else by `stem` and a number.
        """
        dim = self.attr("dim")
        shape = dim.numbers().tolist() if axes < dim.size() < 30 else [self.size(), 1]
        if not self.size():
            raise ValueError("it holds no draws. Save the whole run.")
        if prod(shape) != self.size() or any(size < 1 or size % 1 for size in shape):
            raise DamagedError
        sizes = [int(size) for size in shape[min(axes, len(shape) - 1) :]]
        given = self.attr("dimnames").elements()[axes : axes + len(sizes)]
        levels = [
            (names and names.strings()) or [f"{stem}{i + 1}" for i in range(size)]
            for size, names in zip_longest(sizes, given)
        ]
        if list(map(len, levels)) != sizes:
            raise DamagedError
        values = self.numbers().reshape(-1, *sizes, order="F").reshape(-1, prod(sizes))
        return list(map(",".join, product(*levels))), values

    def strings(self) -> list[str]:
        if self.kind != STRINGS:
            return []
        if isinstance(self.value, tuple):
            self.value = self.stream.strings(*self.value)
        elif isinstance(self.value, RObject):  # numbers that R has yet to convert
            check_limit(self.value.size(), MAX_BUILT, "names")
            self.value = [f"{x:.15g}" for x in self.value.numbers()]
        return self.value

    def scalar(self) -> str | float | None:
        """Return the one value of a vector that has just one."""
        values = [float(self.numbers()[0])] if self.size() == 1 else self.strings()
        return values[0] if len(values) == 1 else None

    def cells(self, kind: int = CALL) -> "RObject":
        """Return a call as a pairlist: the function, and then its arguments.

        The first cell of a promise holds the value that R has found for it.
        """
        return self.stream.cells(self.value) if self.kind == kind else NOTHING

    def environment(self) -> "RObject":
        """Return the environment in which a function was made."""
        return self.stream.tag(self.value) if self.kind == CLOSURE else NOTHING

    def _opened(self) -> "RObject":
        if self.kind == ENVIRONMENT and isinstance(self.value, int):
            self.value, self.attributes = self.stream.environment(self.value)
        return self


NOTHING = RObject()


def unserialize(data: bytes | bytearray, start: int = 0) -> RObject:
    """Read the object whose header begins at `start`.

    A brms fit's compiled model is a million objects, and passing over them would take
    longer than the whole audit. So we first leap to the class that follows it. That
    loses the table of references from there on, but a brms fit needs none of it, and
    after a leap that lands elsewhere the object does not end with the file.
    """
    with suppress(DamagedError):
        stream = Stream(data, leap=True)
        x = stream.whole(start)
        if not stream.leapt or (stream.at == len(data) and "brmsfit" in x.classes):
            return x
    return Stream(data).whole(start)


class Stream:
    """Builds the objects that a reader may want, and passes over the rest."""

    def __init__(self, data: bytes | bytearray, leap: bool = False) -> None:
        self.data, self.at, self.leap = data, 0, leap
        self.references: list[int] = []  # the places of what is written only once
        self.leapt = 0  # how many references were known at the leap
        self.built = self.passed = 0
        self.passed_over: dict[int, RObject] = {}
        self.encoding = "utf-8"  # of text that is not marked with its own

    def whole(self, start: int) -> RObject:
        """Read the header, and the one object after it."""
        with self._from(start + 2):
            version = self._word()
            self.at += 8  # the versions of R that wrote it and that can read it
            if version == 3:
                declared = self.data[self.at + 4 : self._pass(self._word())]
                if re.fullmatch(CODE_PAGE, declared):
                    self.encoding = codecs.lookup(declared.decode()).name
            elif version != 2:
                raise DamagedError
            return self._read(0)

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
            return self._pairlist(self._word(), 0)

    def tag(self, start: int) -> RObject:
        """Go back to a function, whose tag is its environment."""
        with self._from(start):
            return self._tag(self._word(), 0)

    def environment(self, start: int) -> tuple[list[RObject], dict[str, RObject]]:
        """Go back to an environment, for its variables and its attributes."""
        with self._from(start + 8):
            self._skip(1)
            frame, table = self._read(0), self._read(0)
            frames = [x for x in (frame, *table.elements()) if x.kind == PAIRLIST]
            return frames, self._attributes(0)

    def count(self, objects: int) -> None:
        """Count objects towards the limit on all of them."""
        self.passed += objects
        check_limit(self.passed, MAX_PASSED, "objects")

    @contextmanager
    def _from(self, at: int) -> Iterator[None]:
        self.at = at
        try:
            yield
        except (struct.error, LookupError, OverflowError) as error:
            raise DamagedError from error

    def _pass(self, size: int) -> int:
        """Move on by some bytes, if the file has that many, and return the place."""
        if size > len(self.data) - self.at:
            raise DamagedError
        self.at += size
        return self.at

    def _word(self) -> int:
        self.at += 4
        return _unsigned(self.data, self.at - 4)[0]

    def _length(self) -> int:
        size = self._word()
        return _long(self.data, self._pass(8) - 8)[0] if size == MINUS_ONE else size

    def _read(self, depth: int) -> RObject:
        """Build the next object."""
        self.built += 1
        check_limit(self.built, MAX_BUILT, "vectors and lists")
        check_limit(depth, MAX_DEPTH, "levels of lists within lists")
        start, flags = self.at, self._word()
        kind = flags & 255
        if kind in (REAL, INTEGER, LOGICAL):
            count, first = self._length(), self.at
            self._pass(count * WIDTH[kind])
            dtype = ">f8" if kind == REAL else ">i4"
            x = RObject(kind, np.frombuffer(self.data, dtype, count, first))
        elif kind == LIST:
            x = RObject(LIST, [self._read(depth + 1) for _ in range(self._length())])
        elif kind == STRINGS:
            count = self._length()
            x = RObject(STRINGS, (self.at, count), self)
            self._skip_texts(count)
        elif kind == S4:
            x = RObject(S4)
        elif kind == NULL:
            return NOTHING
        elif kind == REFERENCE:
            number = (flags >> 8) or self._word()
            lost = 0 < self.leapt < number
            return NOTHING if lost else self._passed_over(self.references[number - 1])
        elif kind == ALTREP:
            return self._compact(depth + 1)
        elif kind == PAIRLIST:
            return self._pairlist(flags, depth + 1)
        else:
            self.at = start
            self._skip(1, depth)
            return self._passed_over(start)
        if flags & HAS_ATTRIBUTES:
            x.attributes = self._attributes(depth + 1)
        return x

    def _attributes(self, depth: int) -> dict[str, RObject]:
        if (attributes := self._read(depth)).kind not in (PAIRLIST, NULL):
            raise DamagedError
        return dict(attributes.items())

    def _passed_over(self, start: int) -> RObject:
        if start not in self.passed_over:
            kind = self.data[start + 3]
            value = self.strings(start + 4, 1)[0] if kind == SYMBOL else start
            self.passed_over[start] = RObject(kind, value, self)
        return self.passed_over[start]

    def _tag(self, flags: int, depth: int) -> RObject:
        if flags & HAS_ATTRIBUTES:
            self._skip(1, depth)
        return self._read(depth) if flags & HAS_TAG else NOTHING

    def _pairlist(self, flags: int, depth: int) -> RObject:
        """Read cell after cell in a loop, since a pairlist may be of any length."""
        names, x = list[str](), RObject(PAIRLIST, [])
        x.attributes["names"] = RObject(STRINGS, names)
        while flags & 255 in (PAIRLIST, CALL, PROMISE):
            tag = self._tag(flags, depth)
            name = tag.value if tag.kind == SYMBOL else ""
            if self.leap and name == "stanmodel" and {"sim", "stan_args"} <= {*names}:
                self.leap = False
                if (landing := self.data.find(STANFIT, self.at) - 4) > self.at:
                    self.at, self.leapt = landing, len(self.references)
                    flags = PAIRLIST | HAS_TAG
                    continue
            names.append(name)
            x.value.append(self._read(depth))
            flags = self._word()
        if flags != NULL:  # the last cell points to something else than NULL
            self.at -= 4
            names.append("")
            x.value.append(self._read(depth))
        return x

    def _compact(self, depth: int) -> RObject:
        """Read a vector that R holds in short: a sequence, or a wrapped vector."""
        info, state = self._read(depth), self._read(depth)
        form = next((x.value for x in info.elements()[:1] if x.kind == SYMBOL), "")
        inner = (state.elements() or [NOTHING])[0]
        x = RObject(ALTREP, None, self)
        if form in ("compact_intseq", "compact_realseq") and state.size() == 3:
            count, first, step = state.numbers()
            if not (0 <= count < 2**53 and abs(first) < 2**53 and abs(step) == 1):
                raise DamagedError
            x.kind = REAL
            x.value = range(int(first), int(first + count * step), int(step))
        elif form == "deferred_string":
            x.kind, x.value = STRINGS, inner
        elif form.startswith("wrap_"):
            x.kind, x.value = inner.kind, inner.value
        x.attributes = self._attributes(depth)
        return x

    def _skip(self, objects: int, depth: int = 0) -> None:
        """Pass over some objects, noting only those that can be referred to later.

        An object's parts are objects too, so a count of those still to come takes the
        place of recursion.
        """
        data, at, steps = self.data, self.at, 0
        while objects and steps <= MAX_PASSED:
            kind, at, steps = data[at + 3], at + 4, steps + 1
            if kind == REFERENCE:
                # Its number may be too large to share a word with its kind.
                at += 0 if data[at - 2] or data[at - 3] or data[at - 4] else 4
                objects -= 1
                continue
            objects += FLAGGED[data[at - 2]] - 1
            if kind in PARTS:
                objects += PARTS[kind]
            elif kind in WIDTH:
                size, at = _unsigned(data, at)[0], at + 4
                if size == MINUS_ONE:  # the text NA, or the mark of a long vector
                    size, at = (0, at) if kind == TEXT else (_long(data, at)[0], at + 8)
                at += size * WIDTH[kind]
                objects += 0 if WIDTH[kind] else size
            elif kind == BYTECODE:
                self.at = at + 4
                self._skip_bytecode(depth + 1)
                at = self.at
            else:
                objects += PARTS_ONCE[kind]
                self.references.append(at - 4)
                check_limit(len(self.references), MAX_BUILT, "symbols and environments")
                if kind in NAMESPACES:  # a word, and then a vector of names
                    objects, at = objects + _unsigned(data, at + 4)[0], at + 8
                at += 4 * (kind == ENVIRONMENT)  # whether it is locked
        self.count(steps)
        self._pass(at - self.at)

    def _skip_texts(self, count: int) -> None:
        """Pass over the elements of a character vector."""
        while count >= TEXTS and (
            run := re.compile(MANY_TEXTS).match(self.data, self.at)
        ):
            self.at, self.passed, count = run.end(), self.passed + TEXTS, count - TEXTS
        self._skip(count)

    def _skip_bytecode(self, depth: int) -> None:
        """Pass over instructions and their constants, where calls are trees."""
        check_limit(depth, MAX_DEPTH, "levels of functions within functions")
        self._skip(1, depth)
        data, cells, at, steps = self.data, self._word(), self.at, 0
        while cells and steps <= MAX_PASSED:
            kind, at, cells, steps = data[at + 3], at + 4, cells - 1, steps + 1
            if kind == SHARED:
                kind, at = data[at + 7], at + 8
            if kind in BRANCHES:  # a tag, and two further cells
                cells += 2
            # What follows is an object, most often NULL or a symbol that is known.
            brief = data[at + 3] == NULL or (data[at + 3] == REFERENCE and data[at + 2])
            if kind == SHARED_AGAIN or (brief and kind not in WITH_ATTRIBUTES):
                at += 4
                continue
            self.at = at
            if kind == BYTECODE:
                self._skip_bytecode(depth + 1)
            else:
                self._skip(1 + (kind in WITH_ATTRIBUTES), depth)
            at = self.at
        self.at = at
        self.count(steps)
