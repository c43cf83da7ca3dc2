"""Count the syllables and milliseconds of each utterance in the CantoMap corpus.

This writes ``book/data/cantomap.csv`` and the corpus's licence beside it. The corpus
ships inside PyCantonese, which nothing else needs, so give it its own environment::

    uv run --no-project --with pycantonese==5.0.0 python -m tools.data.cantomap
"""

import csv
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pycantonese

from . import DATA

CORPUS = Path(pycantonese.__file__).parent / "data" / "cantomap"

# Giver and follower. The only other code, XXE, is the experimenter's.
ROLES = {"XXG": "G", "XXF": "F"}


def measure(utterance: Any) -> dict[str, int]:
    """Return an utterance's size, and two flags that say when to distrust it."""
    start, end = utterance.time_marks
    words = [token.word for token in utterance.tokens]
    jyutping = "".join(token.jyutping or "" for token in utterance.tokens)
    return {
        "syllables": len(re.findall("[1-6]", jyutping)),  # each has one tone digit
        "ms": end - start,
        "pause": int(any("#" in word for word in words)),
        # A word such as "ok" takes time, but has no Jyutping to count.
        "latin": int(any(re.search("[A-Za-z]", word) for word in words)),
    }


def rows() -> Iterator[dict[str, str | int]]:
    """Yield a row for every utterance of a giver or a follower."""
    corpus = pycantonese.cantomap()
    files = zip(corpus.file_paths, corpus.utterances(by_file=True), strict=True)
    for path, utterances in files:
        # Names begin with the two participants' numbers: "Subjects-11_12__...".
        dyad = Path(path).name.removeprefix("Subjects-").split("__")[0]
        for utterance in utterances:
            if role := ROLES.get(utterance.participant):
                yield {"dyad": dyad, "role": role, **measure(utterance)}


def main() -> None:
    table = list(rows())
    with (DATA / "cantomap.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(table)
    shutil.copyfile(CORPUS / "LICENSE.txt", DATA / "cantomap-LICENSE.txt")


if __name__ == "__main__":
    main()
