"""Head the book with its title and author, and each chapter with its length."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from .cells import is_code, is_fold, is_prediction, tagged
from .page import Page

# A slow reading, as of a textbook. These are estimates, and no class has timed them.
WORDS_A_MINUTE = 130
MINUTES = {"figure": 0.5, "formula": 0.5, "prediction": 1, "exercise": 4}


def name_book(app: Sphinx, config: Config) -> None:
    config.project = config.html_title
    if config.author:
        config.html_theme_options["footer_content_items"] = ["author.html"]


def retitle(page: Page, source: str) -> str:
    """Head the welcome page with the book's title."""
    if page.name != page.app.config.root_doc:
        return source
    return re.sub(r"\A# .*", lambda _: f"# {page.app.config.html_title}", source)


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


def add_line(page: Page) -> None:
    """Under the title, name the book's author, or say how long a chapter takes."""
    if not (top := next(page.tree.findall(nodes.section), None)):
        return
    line = ""
    if page.name == page.app.config.root_doc:
        line = page.app.config.author
    elif re.match(r"\d+\. ", top[0].astext()):
        reading = max(5, 5 * round(minutes_to_read(top) / 5))
        exercises = 5 * round(len(tagged(top, "exercise")) * MINUTES["exercise"] / 5)
        line = f"About {reading} minutes to read"
        line += f", and {exercises} for the exercises." if exercises else "."
    if line:
        top.insert(1, nodes.paragraph(text=line, classes=["byline"]))
