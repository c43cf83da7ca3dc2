"""Build the site, quietly. If that fails, keep the last good site, and say why.

With chapters' numbers or names, build those pages alone, into _build/preview. With
--pdf, typeset the book as _build/latex/book.pdf, and fail if a page is spoilt.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from ..contents import ROOT, pages, pages_called
from .execution import ChapterError, digest, place_of, version_of

JUPYTER_BOOK = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
STRICT = ["--warningiserror", "--nitpick", "--keep-going"]
# What any page may depend on, beside its own source and outputs.
MACHINERY = (
    "_config.yml",
    "_toc.yml",
    "requirements.lock",
    "tools/site/**/*.*",
    "book/_static/**/*.*",
    "mcmc_helpers/explore/page.*",
    "mcmc_helpers/exercises/keys.py",
)
CELL = re.compile(r"^(\S+\.ipynb):(\d+)\d{4}:")  # MyST-NB gives a cell 10,000 lines
SLACK = 5  # points by which a line of the PDF may enter the margin, which is 72 wide


def machinery(listed: list[Path]) -> str:
    files = sorted(path for pattern in MACHINERY for path in ROOT.glob(pattern))
    digests = [digest(path) for path in files if "__pycache__" not in path.parts]
    versions = [*map(version_of, ("sphinx", "myst-nb", "sphinx-book-theme"))]
    settings = [os.environ.get(name, "") for name in ("BOOK_PDF", "BOOK_REPOSITORY")]
    return hashlib.sha256(
        repr([digests, versions, settings, listed]).encode()
    ).hexdigest()


def cause_in(log: str) -> str:
    """Return what matters of a failed build's log, with cells as a person counts."""

    def place(found: re.Match[str]) -> str:
        cells = json.loads((ROOT / found[1]).read_bytes())["cells"]
        return f"{found[1]}, {place_of(cells, int(found[2]) - 1)}:"

    log = re.sub(r"\x1b\[[\d;]*m", "", log).replace(f"{ROOT}{os.sep}", "")
    # Jupyter Book ends on tracebacks of its own, which are kept in the log.
    log = log.partition("Traceback (most recent call last)")[0].strip() or log
    log = log.rpartition(f"{ChapterError.category}:\n")[2]
    return "\n".join(CELL.sub(place, line) for line in log.splitlines())


def run_jupyter_book(*options: str | Path) -> str:
    """Run Jupyter Book, and return the cause if it fails."""
    command = [*JUPYTER_BOOK, "build", ROOT, "--quiet", *STRICT, *options]
    log = ROOT / "_build" / "build.log"
    log.parent.mkdir(exist_ok=True)
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as p,
    ):
        for line in p.stdout or []:
            if line.startswith(("Ran ", "book/")):  # our own, among its banners
                print(line, end="", flush=True)
    return cause_in(log.read_text()) or "See _build/build.log." if p.returncode else ""


def build(names: list[str]) -> bool:
    site = ROOT / "_build" / ("preview" if names else "html")
    listed = list(dict.fromkeys([pages()[0], *pages_called(names)]))
    # Sphinx reads only the pages that changed, so it gets a new folder for new code.
    work = ROOT / "_build" / "work" / site.name / machinery(listed)[:12]
    if not work.exists():
        shutil.rmtree(work.parent, ignore_errors=True)
        work.mkdir(parents=True)
    options: list[str | Path] = ["--path-output", work]
    if names:
        first, *rest = (path.relative_to(ROOT).as_posix() for path in listed)
        part = {"caption": "Preview", "chapters": [{"file": name} for name in rest]}
        toc = {"format": "jb-book", "root": first, "parts": [part]}
        (work / "toc.yml").write_text(json.dumps(toc))
        options += ["--toc", work / "toc.yml"]
    if cause := run_jupyter_book(*options):
        shutil.rmtree(work)  # or a page's warning would not be given again
        kept = " The last good one is still there." if site.exists() else ""
        print(f"The site was not built.{kept}\n\n{cause}", file=sys.stderr, flush=True)
        return False
    shutil.rmtree(site, ignore_errors=True)
    shutil.copytree(work / "_build" / "html", site)
    print(f"Built {(site / 'index.html').relative_to(ROOT)}.", flush=True)
    return True


def tex_faults(log: str) -> list[str]:
    """Return what TeX's log says was left out or ran off the page."""
    found = re.findall(r"^Missing character: .*|^.*Float too large.*", log, re.M)
    overfull = r"^(Overfull \\[hv]box \(([\d.]+)pt too .*\n?.*)"
    found += [
        text
        for text, points in re.findall(overfull, log, re.M)
        if float(points) > SLACK
    ]
    return list(dict.fromkeys(found))


def typeset() -> str | None:
    """Make the PDF, and return the cause if that fails."""
    if not shutil.which("latexmk"):
        return "The PDF needs XeLaTeX and latexmk. See docs/publishing.md."
    shutil.rmtree(folder := ROOT / "_build" / "latex", ignore_errors=True)
    if cause := run_jupyter_book("--builder", "latex", "--all"):
        return f"The PDF was not made.\n\n{cause}"
    command = ["latexmk", "-pdfxe", "-quiet", "-halt-on-error", "book.tex"]
    failed = subprocess.run(command, cwd=folder, capture_output=True).returncode
    log = (folder / "book.log").read_text(encoding="utf-8", errors="replace")
    if failed:
        return f"{log[-2000:]}\nXeLaTeX failed. Its whole log is _build/latex/book.log."
    if found := tex_faults(log):
        return "\n".join([*found, "Line numbers are those of _build/latex/book.tex."])
    return None


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", help="such as 07, or warnings")
    parser.add_argument("--pdf", action="store_true")
    asked = parser.parse_args()
    sys.exit(typeset() if asked.pdf else not build(asked.chapters))
