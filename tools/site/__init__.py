"""The book's own Sphinx extensions. ``_config.yml`` loads this package."""

from sphinx.application import Sphinx

EXTENSIONS = (
    "execution",
    "links",
    "titles",
    "cells",
    "answers",
    "r_in_page",
    "outputs",
    "questions",
    "folds",
    "formulas",
    "printouts",
    "progress",
    "download",
    "controls",
    "narrow",
    "buttons",
    "reference",
    "entries",
    "search",
    "slides",
    "paper",
    "audit_page",
    "r_package",
)


def setup(app: Sphinx) -> None:
    for name in EXTENSIONS:
        app.setup_extension(f"{__name__}.{name}")
