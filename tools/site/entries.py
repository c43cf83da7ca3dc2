"""Give each glossary entry and each reference an anchor, and lead links to it.

A chapter links to the whole page, which works in JupyterLab too. The link's own
words, such as "Geyer (1992)" or "burn-in", say which entry is meant. In the same way,
a glossary entry's link to a chapter goes to where that chapter has the term in bold.
"""

import re

import snowballstemmer
from docutils import nodes

from .page import Page, find

LISTS = ("glossary", "references")
STEMMER = snowballstemmer.stemmer("english")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def name_of(paragraph: nodes.paragraph) -> str:
    """Return the word in bold, or the author and year, that an entry begins with."""
    first = next((child for child in paragraph.children if child.astext()), None)
    if isinstance(first, nodes.strong):
        return first.astext()
    cited = re.match(r"([^,.]+), [A-Z]\.[^(]*\((\d{4})\)", paragraph.astext())
    return " ".join(cited.groups()) if cited else ""


def anchor_entries(doctree: nodes.document) -> dict[str, str]:
    """Give each entry of a list an anchor, and return their texts by those."""
    known = {}
    for entry in doctree.findall(nodes.paragraph):
        if isinstance(entry.parent, nodes.section) and (name := name_of(entry)):
            anchor = nodes.make_id(name)
            while anchor in doctree.ids:
                anchor += "-b"
            doctree.ids[anchor] = entry
            entry["ids"].append(anchor)
            entry["classes"].append("entry")
            known[anchor] = entry.astext()
    return known


def stem_of(term: str) -> str:
    """Return what the forms of a term share, such as "thin" for "Thinning."."""
    return "-".join(STEMMER.stemWords(re.findall(r"[^\W_]+", term.lower())))


def anchor_terms(doctree: nodes.document) -> dict[str, str]:
    """Anchor the paragraphs that first have a term in bold. Return anchors by stem."""
    known: dict[str, str] = {}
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
    return known


def anchor(page: Page) -> None:
    if page.path.stem in LISTS:
        page.notes["entries"] = anchor_entries(page.tree)
    else:
        page.notes["terms"] = anchor_terms(page.tree)


def defined(entry: nodes.Element, known: dict[str, str]) -> str | None:
    """Return the anchor at which a chapter has one of a glossary entry's terms."""
    bold = [term.astext() for term in entry.findall(nodes.strong)]
    stems = [stem_of(name) for term in bold for name in re.split("[(),]", term)]
    # The term itself, or else a longer one, as "bulk ESS" is for "bulk".
    places = [known[stem] for stem in stems if stem and stem in known]
    places += [known[k] for s in stems for k in known if f"-{s}-" in f"-{k}-"]
    return places[0] if places else None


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


def lead_links(page: Page) -> None:
    for link in page.tree.findall(nodes.reference):
        if place := meant(link.astext(), page.notes_at(link).get("entries", {})):
            link["refuri"] += f"#{place}"
    if page.path.stem == "glossary":
        for entry in find(page.tree, nodes.paragraph, "entry"):
            for link in entry.findall(nodes.reference):
                if place := defined(entry, page.notes_at(link).get("terms", {})):
                    link["refuri"] += f"#{place}"
