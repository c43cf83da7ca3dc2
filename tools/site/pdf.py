"""Typeset the book as _build/latex/book.pdf, and fail if a page is spoilt."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from .build import run_jupyter_book

FOLDER = Path("_build/latex")
SLACK = 5  # points by which a line may enter the margin, which is 72 wide


def faults(log: str) -> list[str]:
    """Return what TeX's log says was left out or ran off the page."""
    found = re.findall(r"^Missing character: .*|^.*Float too large.*", log, re.M)
    overfull = r"^(Overfull \\[hv]box \(([\d.]+)pt too .*\n?.*)"
    found += [
        text
        for text, points in re.findall(overfull, log, re.M)
        if float(points) > SLACK
    ]
    return list(dict.fromkeys(found))


def main() -> None:
    if not shutil.which("latexmk"):
        sys.exit("The PDF needs XeLaTeX and latexmk. See docs/publishing.md.")
    shutil.rmtree(FOLDER, ignore_errors=True)
    if cause := run_jupyter_book("--builder", "latex", "--all"):
        sys.exit(f"The PDF was not made.\n\n{cause}")
    typeset = ["latexmk", "-pdfxe", "-quiet", "-halt-on-error", "book.tex"]
    failed = subprocess.run(typeset, cwd=FOLDER, capture_output=True).returncode
    log = (FOLDER / "book.log").read_text(encoding="utf-8", errors="replace")
    if failed:
        sys.exit(f"{log[-2000:]}\nXeLaTeX failed. Its whole log is {FOLDER}/book.log.")
    if found := faults(log):
        sys.exit("\n".join([*found, f"Line numbers are those of {FOLDER}/book.tex."]))


if __name__ == "__main__":
    main()
