"""Head the book with its title and author, and each chapter with its length."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from .cells import is_code, is_fold, is_prediction, tagged

# A slow reading, as of a textbook. These are estimates, and no class has timed them.
WORDS_A_MINUTE = 130
MINUTES = {"figure": 0.5, "formula": 0.5, "prediction": 1, "exercise": 4}


def name_book(app: Sphinx, config: Config) -> None:
    config.project = config.html_title
    if config.author:
        config.html_theme_options["footer_content_items"] = ["author.html"]


def retitle_welcome(app: Sphinx, docname: str, source: list[str]) -> None:
    if docname == app.config.root_doc:
        source[0] = re.sub(r"\A# .*", lambda _: f"# {app.config.html_title}", source[0])


def minutes_to_read(node: nodes.Node) -> float:
    """Estimate the time for what the site shows unfolded, up to the exercises."""
    if isinstance(node, nodes.Text):
        return len(node.split()) / WORDS_A_MINUTE
    if isinstance(node, nodes.figure | nodes.image):
        return MINUTES["figure"]
    if isinstance(node, nodes.math_block):
        return MINUTES["formula"]
    if is_fold(node) or isinstance(node, nodes.raw):
        return 0
    if isinstance(node, nodes.section) and node[0].astext().startswith("Exercise"):
        return 0
    parts = node.children
    if is_code(node):
        parts = [part for part in parts if "cell_input" not in part["classes"]]  # type: ignore[index]
    return (
        sum(map(minutes_to_read, parts)) + is_prediction(node) * MINUTES["prediction"]
    )


def add_line(app: Sphinx, doctree: nodes.document) -> None:
    """Under the title, name the book's author, or say how long a chapter takes."""
    if not (top := next(doctree.findall(nodes.section), None)):
        return
    line = ""
    if app.env.docname == app.config.root_doc:
        line = app.config.author
    elif re.match(r"\d+\. ", top[0].astext()):
        reading = max(5, 5 * round(minutes_to_read(top) / 5))
        exercises = len(tagged(doctree, "exercise")) * MINUTES["exercise"]
        line = f"About {reading} minutes to read"
        line += (
            f", and {5 * round(exercises / 5)} for the exercises." if exercises else "."
        )
    if line:
        top.insert(1, nodes.paragraph(text=line, classes=["byline"]))


def setup(app: Sphinx) -> None:
    app.connect("config-inited", name_book, priority=400)
    app.connect("source-read", retitle_welcome)
    app.connect("doctree-read", add_line, priority=480)  # once the cells are arranged
