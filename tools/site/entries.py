"""Give each glossary entry and each reference an anchor, and lead links to it.

A chapter links to the whole page, which works in JupyterLab too. The link's own
words, such as "Geyer (1992)" or "burn-in", say which entry is meant. In the same way,
a glossary entry's link to a chapter goes to where that chapter has the term in bold.
"""

import re
from pathlib import Path

import snowballstemmer
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import docname_join

LISTS = ("glossary", "references")
STEMMER = snowballstemmer.stemmer("english")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def entries(doctree: nodes.document) -> list[nodes.paragraph]:
    """Return the paragraphs that begin with a word in bold or with an author."""
    return [
        paragraph
        for paragraph in doctree.findall(nodes.paragraph)
        if isinstance(paragraph.parent, nodes.section) and name_of(paragraph)
    ]


def name_of(paragraph: nodes.paragraph) -> str:
    first = next((child for child in paragraph.children if child.astext()), None)
    if isinstance(first, nodes.strong):
        return first.astext()
    cited = re.match(r"([^,.]+), [A-Z]\.[^(]*\((\d{4})\)", paragraph.astext())
    return " ".join(cited.groups()) if cited else ""


def anchor_entries(app: Sphinx, doctree: nodes.document) -> None:
    if Path(app.env.docname).name not in LISTS:
        return
    known = app.env.metadata[app.env.docname]["entries"] = {}
    for entry in entries(doctree):
        anchor = nodes.make_id(name_of(entry))
        while anchor in doctree.ids:
            anchor += "-b"
        doctree.ids[anchor] = entry
        entry["ids"].append(anchor)
        entry["classes"].append("entry")
        known[anchor] = entry.astext()


def stem_of(term: str) -> str:
    """Return what the forms of a term share, such as "thin" for "Thinning."."""
    return "-".join(STEMMER.stemWords(re.findall(r"[^\W_]+", term.lower())))


def anchor_terms(app: Sphinx, doctree: nodes.document) -> None:
    """Give an anchor to the paragraph where a chapter first has each term in bold."""
    if Path(app.env.docname).name in LISTS:
        return
    known = app.env.metadata[app.env.docname]["terms"] = {}
    for term in doctree.findall(nodes.strong):
        stem, anchor = stem_of(term.astext()), nodes.make_id(f"term {term.astext()}")
        if stem not in known and isinstance(term.parent, nodes.paragraph):
            if not term.parent["ids"] and anchor not in doctree.ids:
                doctree.ids[anchor] = term.parent
                term.parent["ids"].append(anchor)
            if term.parent["ids"]:
                known[stem] = term.parent["ids"][0]
    for section in list(doctree.findall(nodes.section))[1:]:
        known.setdefault(stem_of(section[0].astext()), section["ids"][0])


def lead_to_terms(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html" or Path(docname).name != "glossary":
        return
    for entry in entries(doctree):
        bold = [term.astext() for term in entry.findall(nodes.strong)]
        stems = [stem_of(name) for term in bold for name in re.split("[(),]", term)]
        for link in entry.findall(nodes.reference):
            page = docname_join(docname, link.get("refuri", "").removesuffix(".html"))
            known = app.env.metadata.get(page, {}).get("terms", {})
            # The term itself, or else a longer one, as "bulk ESS" is for "bulk".
            places = [known[stem] for stem in stems if stem and stem in known]
            places += [known[k] for s in stems for k in known if f"-{s}-" in f"-{k}-"]
            if places:
                link["refuri"] += f"#{places[0]}"


def meant(words: str, known: dict[str, str]) -> str | None:
    """Return the anchor of the one entry that a link's words name."""
    if nodes.make_id(words) in known:
        return nodes.make_id(words)
    year, names = YEAR.search(words), re.findall(r"\b[^\Wa-z\d][\w'-]+", words)
    if not (year and names):
        return None
    fitting = []
    for anchor, text in known.items():
        authors, cited, _ = text.partition(f"({year[0]})")
        first_author = authors.partition(",")[0]
        if cited and names[0] in first_author and all(n in authors for n in names):
            fitting.append(anchor)
    return fitting[0] if len(fitting) == 1 else None


def lead_links(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html":
        return
    lists = {
        app.builder.get_relative_uri(docname, page): metadata["entries"]
        for page, metadata in app.env.metadata.items()
        if "entries" in metadata and page != docname
    }
    for link in doctree.findall(nodes.reference):
        if anchor := meant(link.astext(), lists.get(link.get("refuri"), {})):
            link["refuri"] += f"#{anchor}"


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", anchor_entries, priority=600)  # after the metadata
    app.connect("doctree-read", anchor_terms, priority=600)
    app.connect("doctree-resolved", lead_links)
    app.connect("doctree-resolved", lead_to_terms)
