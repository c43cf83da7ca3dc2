"""A Sphinx extension that serves the R package from ``r/`` in the site.

A source package of R code alone is an archive and an index, so no R is needed.
``python -m tools.site.r_package FOLDER`` writes the same repository into a folder.
"""

import gzip
import hashlib
import io
import os
import re
import shutil
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from ..contents import ROOT

NAME = "mcmcaudit"
# How a listing writes the repository, and the class that marks such a listing.
PLACEHOLDER, MARK = "ADDRESS/r", "r-install"
# Only the browser knows where a copy of the site is served from.
OWN_ADDRESS = r"""
addEventListener("DOMContentLoaded", () => {
  if (!location.protocol.startsWith("http")) return;
  const here = new URL(document.documentElement.dataset.content_root + "r", location);
  for (const text of document.querySelectorAll(".r-install pre span"))
    if (/^".*\/r"$/.test(text.textContent))
      text.textContent = `"${here.origin}${here.pathname}"`;
});
"""


def address() -> str | None:
    """Return where GitHub Pages serves the site, if the build knows its repository.

    Pages redirects this address to a custom domain.
    """
    repository = os.environ.get("BOOK_REPOSITORY", "").rstrip("/").removesuffix(".git")
    if not (found := re.fullmatch(r"https://github\.com/([^/]+)/([^/]+)", repository)):
        return None
    host, name = f"{found[1].lower()}.github.io", found[2]
    return f"https://{host}" if name.lower() == host else f"https://{host}/{name}"


def audit_sources() -> dict[str, Path]:
    """Name the files of both Python packages, but for the book's machinery."""
    return {
        name.as_posix(): file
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
    files |= {f"inst/python/{k}": v.read_bytes() for k, v in audit_sources().items()}
    files["DESCRIPTION"] = description.encode()

    contrib = folder / "src" / "contrib"
    shutil.rmtree(contrib, ignore_errors=True)
    contrib.mkdir(parents=True)
    archive = contrib / f"{NAME}_{release}.tar.gz"
    archive.write_bytes(packed := _packed(files))
    fields = re.findall(r"(?m)^(?:Package|Version|Depends|Imports): .*\n", description)
    checksum = hashlib.md5(packed, usedforsecurity=False).hexdigest()
    index = f"{''.join(fields)}MD5sum: {checksum}\nNeedsCompilation: no\n"
    (contrib / "PACKAGES").write_text(index, "utf-8")
    return archive


def _packed(files: dict[str, bytes]) -> bytes:
    """Make the package's archive, the same bytes every time."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"{NAME}/{name}")
            # GNU tar warns of a file dated 1970.
            entry.size, entry.mtime = len(content), 10**9
            tar.addfile(entry, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), mtime=0)


def fill_in_address(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Put the site's address into each listing that installs the package."""
    for listing in doctree.findall(nodes.literal_block):
        if PLACEHOLDER in (code := listing.astext()):
            if site := address():
                code = code.replace(PLACEHOLDER, f"{site}/r")
            listing[:], listing.rawsource = [nodes.Text(code)], code
            listing["classes"].append(MARK)


def add_script(app: Sphinx, name: str, template: str, context: dict, _: object) -> None:
    if MARK in context.get("body", ""):
        app.add_js_file(None, body=OWN_ADDRESS)


def write_repository(app: Sphinx) -> list:
    """Write the site's folder. It is no page of Sphinx's, so none is returned."""
    write(Path(app.outdir, "r"))
    return []


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", fill_in_address)
    app.connect("html-page-context", add_script)
    app.connect("html-collect-pages", write_repository)


if __name__ == "__main__":
    print(write(Path(sys.argv[1])))
