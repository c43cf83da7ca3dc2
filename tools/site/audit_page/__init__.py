"""Write ``audit/index.html``, where the audit runs in a browser, with fits to try.

``page.js`` handles the controls, and ``worker.js`` runs ``session.py`` under Pyodide.
"""

import hashlib
import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from jinja2 import Template
from sphinx.application import Sphinx

from mcmc_audit.report.html import stylesheet

from .. import runtimes
from ..page import write
from ..r_package import audit_sources

HERE = Path(__file__).parent
# A browser gives Python at most 4 GB, and a zipped fit takes several times its size.
LIMIT_MB = 500
EXAMPLES = {
    "A healthy brms fit": "brms_speakers.rds",
    "One with divergences": "brms_vot.rds",
    "One that is too short": "lexdec_short.rds",
    "Two BEAST runs": "beast_?.log",
}


def write_page(app: Sphinx) -> None:
    shutil.rmtree(folder := app.outdir / "audit", ignore_errors=True)
    examples: dict[str, list[str]] = {}
    for label, pattern in EXAMPLES.items():
        for file in sorted(app.srcdir.glob(f"book/data/{pattern}")):
            write(folder / "examples" / file.name, file.read_bytes())
            examples.setdefault(label, []).append(file.name)

    own = {name: (HERE / name).read_bytes() for name in ("page.js", "worker.js")}
    style = stylesheet("document.css") + stylesheet()
    own["page.css"] = style.encode() + (HERE / "page.css").read_bytes()
    for name, content in own.items():
        write(folder / name, content)
    python = audit_sources() | {"session.py": (HERE / "session.py").read_bytes()}
    with ZipFile(folder / "package.zip", "w", ZIP_DEFLATED) as package:
        for name, content in python.items():
            package.writestr(name, content)

    template = Template((HERE / "index.html").read_text("utf-8"), autoescape=True)
    page = template.render(
        # So that no browser mixes the files of two builds.
        version=hashlib.sha256(b"".join((own | python).values())).hexdigest()[:12],
        runtime=runtimes.serve(runtimes.pyodide, folder),
        examples=examples,
        book=app.config,
        chapters=sorted(Path(name).name for name in app.env.found_docs),
        limit=LIMIT_MB,
    )
    write(folder / "index.html", page)
