"""Write the audit page, with the package, the runtime and some fits to try."""

import hashlib
import io
import shutil
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jinja2 import Template
from sphinx.application import Sphinx
from sphinx.util import logging

from mcmc_audit.report.html import stylesheet

from ..r_package import audit_sources
from .runtime import Unavailable, runtime

logger = logging.getLogger(__name__)

HERE = Path(__file__).parent
# A browser gives Python at most 4 GB, and a zipped fit takes several times its size.
LIMIT_MB = 500
EXAMPLES = {
    "A healthy brms fit": "brms_speakers.rds",
    "One with divergences": "brms_vot.rds",
    "One that is too short": "lexdec_short.rds",
    "Two BEAST runs": "beast_?.log",
}


class Book(NamedTuple):
    """What the page says of the book, and the names of the pages to link to."""

    title: str
    author: str
    home: str
    chapters: list[str]


def write_page(app: Sphinx) -> list:
    """Write the page's folder. It is no page of Sphinx's, so none is returned."""
    try:
        python = runtime()
    except (Unavailable, OSError) as error:
        logger.warning(f"The audit page's Python could not be fetched: {error}")
        python = None
    chapters = sorted(Path(name).name for name in app.env.found_docs)
    data, folder = Path(app.srcdir, "book", "data"), Path(app.outdir, "audit")
    home = f"../{app.config.root_doc}.html"
    book = Book(app.config.html_title, app.config.author, home, chapters)
    write(folder, python, data, book)
    return []


def write(folder: Path, python: Path | None, data: Path, book: Book) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "examples").mkdir(parents=True)
    if python:
        shutil.copytree(python, folder / python.name)

    examples = {label: sorted(data.glob(names)) for label, names in EXAMPLES.items()}
    for files in examples.values():
        for file in files:
            shutil.copyfile(file, folder / "examples" / file.name)

    style = stylesheet("document.css") + stylesheet()
    assets = {
        "package.zip": _package(),
        "page.css": style.encode() + (HERE / "page.css").read_bytes(),
        "page.js": (HERE / "page.js").read_bytes(),
        "worker.js": (HERE / "worker.js").read_bytes(),
    }
    for name, content in assets.items():
        (folder / name).write_bytes(content)
    template = Template((HERE / "index.html").read_text("utf-8"), autoescape=True)
    page = template.render(
        # So that no browser mixes the files of two builds.
        version=hashlib.sha256(b"".join(assets.values())).hexdigest()[:12],
        runtime=python.name if python else "runtime",
        examples={k: [file.name for file in v] for k, v in examples.items() if v},
        book=book,
        limit=LIMIT_MB,
    )
    (folder / "index.html").write_text(page, encoding="utf-8")


def _package() -> bytes:
    """Zip the package but for the book's machinery, the same bytes every time."""
    files = {"session.py": HERE / "session.py", **audit_sources()}
    zipped = io.BytesIO()
    with ZipFile(zipped, "w") as archive:
        for entry, file in files.items():
            archive.writestr(ZipInfo(entry), file.read_bytes(), ZIP_DEFLATED)
    return zipped.getvalue()
