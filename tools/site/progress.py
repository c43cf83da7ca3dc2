"""Prepare the welcome page's map, on which ``progress.js`` shows what is solved."""

import json
from html import escape

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from .cells import html, tagged


def note_exercises(app: Sphinx, doctree: nodes.document) -> None:
    """Record the exercises that can be answered in this page."""
    keys = [cell["key"] for cell in tagged(doctree, "exercise") if cell["key"]]
    app.env.metadata[app.env.docname]["exercises"] = [
        {part: key[part] for part in ("id", "formerly") if part in key} for key in keys
    ]


def maps_in(doctree: nodes.document) -> list[nodes.table]:
    return [
        table for table in doctree.findall(nodes.table) if "map" in table["classes"]
    ]


def list_chapters(app: Sphinx, doctree: nodes.document) -> None:
    """Note each row's chapter, and leave out the rows of dropped ones."""
    for table in maps_in(doctree):
        body = next(table.findall(nodes.tbody))
        for row in list(body.findall(nodes.row)):
            if link := next(row.findall(addnodes.pending_xref), None):
                row["page"] = link["reftarget"]
            elif any("dropped" in n["classes"] for n in row.findall(nodes.inline)):
                body.remove(row)
        if not body.children:
            table.parent.remove(table)


def add_places(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html":
        return
    for row in doctree.findall(nodes.row):
        if names := app.env.metadata.get(row.get("page"), {}).get("exercises"):
            listed = escape(json.dumps(names))
            link = next(row.findall(nodes.reference))
            place = html(f'<span class="done" data-exercises="{listed}"></span>')
            link.parent.append(place)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", list_chapters, priority=450)
    app.connect("doctree-read", note_exercises, priority=600)
    app.connect("doctree-resolved", add_places)
