"""Serve the R package from ``r/`` in the site.

A source package of R code alone is an archive and an index, so no R is needed.
``python -m tools.site.r_package FOLDER`` writes the same repository into a folder.
"""

import io
import re
import shutil
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from ..contents import ROOT
from .download import repository
from .page import Page

NAME = "mcmcaudit"
PLACEHOLDER = "ADDRESS/r"  # how a listing writes the repository


def address() -> str | None:
    """Return where GitHub Pages serves the site, if the build knows its repository.

    Pages redirects this address to a custom domain.
    """
    if not (
        found := re.fullmatch(r"https://github\.com/([^/]+)/([^/]+)", repository())
    ):
        return None
    host, name = f"{found[1].lower()}.github.io", found[2]
    return f"https://{host}" if name.lower() == host else f"https://{host}/{name}"


def audit_sources() -> dict[str, bytes]:
    """Read the files of both Python packages, but for the book's machinery."""
    return {
        name.as_posix(): file.read_bytes()
        for file in sorted(ROOT.glob("mcmc_*/**/*"))
        if (name := file.relative_to(ROOT)).suffix in (".py", ".css")
        and name.parts[1] not in ("explore", "exercises")
    }


def write(folder: Path) -> Path:
    """Make `folder` a repository for ``install.packages``, and return its archive."""
    release = version("mcmc-helpers")
    description = (ROOT / "r" / "DESCRIPTION").read_text("utf-8")
    description = re.sub(r"(?m)^Version: .*", f"Version: {release}", description)
    if site := address():
        description += f"URL: {site}/\n"
    files = {
        path.relative_to(ROOT / "r").as_posix(): path.read_bytes()
        for pattern in ("NAMESPACE", "R/*.R", "man/*.Rd")
        for path in sorted((ROOT / "r").glob(pattern))
    }
    files |= {f"inst/python/{k}": v for k, v in audit_sources().items()}
    files["DESCRIPTION"] = description.encode()

    contrib = folder / "src" / "contrib"
    shutil.rmtree(contrib, ignore_errors=True)
    contrib.mkdir(parents=True)
    (contrib / "PACKAGES").write_text(f"{description}NeedsCompilation: no\n", "utf-8")
    archive = contrib / f"{NAME}_{release}.tar.gz"
    with tarfile.open(archive, "w:gz", format=tarfile.USTAR_FORMAT) as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"{NAME}/{name}")
            entry.size, entry.mtime = len(content), 10**9  # GNU tar warns of 1970
            tar.addfile(entry, io.BytesIO(content))
    return archive


def fill_in_address(page: Page) -> None:
    """Put the site's address into each listing that installs the package.

    Only a browser knows where a copy of the site is served from, so ``book.js`` has
    the last word.
    """
    for listing in page.tree.findall(nodes.literal_block):
        if PLACEHOLDER in (code := listing.astext()):
            if site := address():
                code = code.replace(PLACEHOLDER, f"{site}/r")
            listing[:], listing.rawsource = [nodes.Text(code)], code
            listing["classes"].append("r-install")


def write_repository(app: Sphinx) -> None:
    write(app.outdir / "r")


if __name__ == "__main__":
    print(write(Path(sys.argv[1])))
