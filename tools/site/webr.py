"""R for the browser: the parts of webR that the listings need, with its licence."""

import shutil
from pathlib import Path

from .runtimes import cached, unpack_from_npm

WEBR = {
    "webr@0.6.1": "f9b59c8e179f2348110d74c6422f672912ada2df27ce32a902bfb4f3610de89b"
}
# Its own editor and tests, builds for Node, R's manuals, and other packages' map data.
LEFT_OUT = (
    *("repl", "tests", "webR", "*.map", "*.ts", "webr.cjs", "webr.mjs"),
    *("doc.*", "help.*", "html.*", "demo.*", "gdal.*", "proj.*", "udunits.*"),
)


def runtime() -> Path:
    """Return the folder of the runtime's files, making it first if need be."""
    return cached("webr", [Path(__file__)], _make)


def _make(scratch: Path) -> Path:
    package, made = unpack_from_npm(WEBR, scratch), scratch / "made"
    shutil.copytree(package / "dist", made, ignore=shutil.ignore_patterns(*LEFT_OUT))
    shutil.copyfile(package / "LICENSE.md", made / "LICENSE.txt")
    return made
