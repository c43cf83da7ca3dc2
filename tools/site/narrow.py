"""Give a phone the narrow form of each figure, which ``narrow_figure.py`` draws."""

import shutil
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from .execution import digest, folder_of


def offer(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Put each picture that has a narrow form in a ``<picture>`` with it."""
    if app.builder.format != "html":
        return
    root = Path(app.srcdir)
    folder = folder_of(root, Path(app.env.doc2path(docname))) / "narrow"
    for image in list(doctree.findall(nodes.image)):
        source = folder / f"{digest(root / image['uri'])}.png"
        if source.is_file():
            target = Path(app.outdir, "_images", "narrow", source.name)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
            page = app.builder.get_target_uri(docname)
            address = relative_uri(page, f"_images/narrow/{source.name}")
            opening = (
                '<picture><source media="screen and (max-width: 520px)" '
                f'srcset="{address}">'
            )
            around = [nodes.raw(text=t, format="html") for t in (opening, "</picture>")]
            image.parent.replace(image, [around[0], image.deepcopy(), around[1]])


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", offer)
