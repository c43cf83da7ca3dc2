"""A place in R's serialized bytes, and how to pass over objects without building them.

The format is described in *R Internals*, under "Serialization Formats". An object is
a word of flags, then its contents, then its attributes.
"""

import re
from struct import Struct

MAX_DEPTH = 200
MAX_BUILT = 2_000_000  # vectors and lists that are kept
MAX_PASSED = 20_000_000  # objects of any kind, each piece of text included

SYMBOL, PAIRLIST, CLOSURE, ENVIRONMENT, PROMISE, CALL = 1, 2, 3, 4, 5, 6
SPECIAL, BUILTIN, TEXT, LOGICAL, INTEGER, REAL, COMPLEX = 7, 8, 9, 10, 13, 14, 15
STRINGS, DOTS, LIST, EXPRESSION, BYTECODE, POINTER, WEAK = 16, 17, 19, 20, 21, 22, 23
RAW, S4, ALTREP, NULL, REFERENCE = 24, 25, 238, 254, 255
# Byte code has its own marks: cells with attributes, and cells that are shared.
WITH_ATTRIBUTES, SHARED_AGAIN, SHARED = (239, 240), 243, 244
# The global, base and empty environments, a missing argument, and the like.
SINGLETONS = frozenset((241, 242, 250, 251, 252, 253, NULL))
NAMESPACES = (247, 248, 249)
CELLS = frozenset((PAIRLIST, CLOSURE, PROMISE, CALL, DOTS))
WIDTH = {LOGICAL: 4, INTEGER: 4, REAL: 8, COMPLEX: 16, RAW: 1, TEXT: 1}
HAS_ATTRIBUTES, HAS_TAG, LATIN1, UTF8 = 1 << 9, 1 << 10, 1 << 14, 1 << 15
NA_INTEGER, MINUS_ONE = -(2**31), 2**32 - 1
VECTORS = frozenset((*WIDTH, STRINGS, LIST, EXPRESSION))
BRANCHES = frozenset((CALL, PAIRLIST, *WITH_ATTRIBUTES))
# How many of those two parts an object has, by the byte that holds their flags.
FLAGGED = [(byte << 8 & (HAS_ATTRIBUTES | HAS_TAG)).bit_count() for byte in range(256)]
# A column of data may have a million pieces of text. This matches a thousand short
# ones at once: each has its flags, then its length and so many bytes, or NA's -1.
TEXTS = 1000
SIZED = b"|".join(rb"\x%02x.{%d}" % (size, size) for size in range(64))
MANY_TEXTS = rb"(?s)(?:...\x09(?:\x00\x00\x00(?:%b)|\xff{4})){%d}+" % (SIZED, TEXTS)

_unsigned = Struct(">I").unpack_from
_word = Struct(">i").unpack_from
_long = Struct(">Q").unpack_from


class DamagedError(ValueError):
    """The bytes are not what R writes."""

    def __str__(self) -> str:
        return "this R file is damaged or cut off. Save or copy it again."


def past_limit(what: str) -> ValueError:
    """Return the refusal of a file that would take too much memory or time."""
    return ValueError(
        f"this R file is past the limit of {what}. Save the fit alone, with "
        'saveRDS(fit, "fit.rds"), and without its largest variables.'
    )


class Cursor:
    """A place in the bytes, and the table of the objects that R writes only once."""

    def __init__(self, data: bytes | bytearray, at: int) -> None:
        self.data, self.at = data, at
        self.references: list[int] = []  # their places
        self.passed = 0

    def word(self) -> int:
        self.at += 4
        return _word(self.data, self.at - 4)[0]

    def length(self) -> int:
        if (length := self.word()) == -1:  # a long vector
            self.at += 8
            return _long(self.data, self.at - 8)[0]
        return length

    def past(self, size: int) -> int:
        """Return the place `size` bytes on, if the file has that many."""
        if not 0 <= size <= len(self.data) - self.at:
            raise DamagedError
        return self.at + size

    def skip(self, objects: int, depth: int = 0) -> None:
        """Pass over some objects, noting only those that can be referred to later.

        An object's parts are objects too, so a count of those still to come takes the
        place of recursion.
        """
        data, at = self.data, self.at
        for steps in range(MAX_PASSED - self.passed):
            if not objects:
                self.at, self.passed = at, self.passed + steps
                if at > len(data):
                    raise DamagedError
                return
            kind, parts = data[at + 3], FLAGGED[data[at + 2]]
            at += 4
            objects -= 1
            if kind in SINGLETONS:
                continue
            if kind in CELLS:  # a value, and the next cell
                objects += parts + 2
            elif kind == REFERENCE:
                if not (data[at - 2] or data[at - 3] or data[at - 4]):
                    at += 4  # its number was too large to share a word with its kind
            elif kind in VECTORS:
                size = _unsigned(data, at)[0]
                at += 4
                if size == MINUS_ONE:  # the text NA, or the mark of a long vector
                    size, at = (0, at) if kind == TEXT else (_long(data, at)[0], at + 8)
                if kind in WIDTH:
                    at += size * WIDTH[kind]
                    objects += parts
                else:
                    objects += parts + size
            elif kind == BYTECODE:
                self.at = at + 4
                self._skip_bytecode(depth + 1)
                at, objects = self.at, objects + parts
            else:
                at, more = self._rare(kind, at, parts)
                objects += more
        raise past_limit(f"{MAX_PASSED:,} objects")

    def skip_texts(self, count: int) -> None:
        """Pass over the elements of a character vector."""
        while count >= TEXTS and (
            run := re.compile(MANY_TEXTS).match(self.data, self.at)
        ):
            self.at, self.passed, count = run.end(), self.passed + TEXTS, count - TEXTS
        self.skip(count)

    def _skip_bytecode(self, depth: int) -> None:
        """Pass over instructions and their constants, where calls are trees."""
        if depth > MAX_DEPTH:
            raise past_limit(f"{MAX_DEPTH} levels of functions within functions")
        data = self.data
        self.skip(1, depth)
        cells, at = _unsigned(data, self.at)[0], self.at + 4
        for steps in range(MAX_PASSED - self.passed):
            if not cells:
                self.passed += steps
                break
            kind = data[at + 3]
            at += 4
            cells -= 1
            if kind == SHARED:
                kind = data[at + 7]
                at += 8
            if kind == SHARED_AGAIN:
                at += 4
                continue
            if kind in BRANCHES:  # a tag, and two further cells
                cells += 2
            # What follows is an object, most often NULL or a symbol that is known.
            brief = data[at + 3] == NULL or (data[at + 3] == REFERENCE and data[at + 2])
            if brief and kind not in WITH_ATTRIBUTES:
                at += 4
                continue
            self.at = at
            if kind == BYTECODE:
                self._skip_bytecode(depth + 1)
            else:
                self.skip(1 + (kind in WITH_ATTRIBUTES), depth)
            at = self.at
        else:
            raise past_limit(f"{MAX_PASSED:,} objects")
        self.at = at

    def _rare(self, kind: int, at: int, attributes: int) -> tuple[int, int]:
        """Return where an object's parts begin, and how many there are."""
        if kind in (SYMBOL, ENVIRONMENT, POINTER, WEAK, *NAMESPACES):
            if len(self.references) > MAX_BUILT:
                raise past_limit(f"{MAX_BUILT:,} symbols and environments")
            self.references.append(at - 4)
        if kind == SYMBOL:
            return at, 1
        if kind == ENVIRONMENT:  # its parent, frame, hash table and attributes
            return at + 4, 4
        if kind == ALTREP:
            return at, 3
        if kind in (S4, WEAK, POINTER):
            return at, attributes + 2 * (kind == POINTER)
        if kind in NAMESPACES:
            return at + 8, _unsigned(self.data, at + 4)[0]
        if kind in (SPECIAL, BUILTIN):
            return at + 4 + _unsigned(self.data, at)[0], attributes
        raise DamagedError
