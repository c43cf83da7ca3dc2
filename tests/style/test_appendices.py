"""The appendices stay true to the chapters and the data."""

import re
from fnmatch import fnmatch
from functools import cache

import nbformat
import pytest
from contents import NOTEBOOKS, ROOT, code_rows, tagged

import mcmc_helpers as mh
from mcmc_helpers import explore
from tools.contents import slug

BOOK = ROOT / "book"
CHAPTERS = [f"{name[5:]}.ipynb" for name in NOTEBOOKS if name[5].isdigit()]
APPENDICES = ["teaching.md", "glossary.md", "r-to-python.md", "references.md"]
APPENDICES += ["warnings.md", "welcome.md"]
LINK = re.compile(r"\]\((?!http|\.\./audit/)([^)# ]*)#?([^) ]*)")
BOLD = re.compile(r"\*\*(.+?)\*\*")


@cache
def text(name):
    """Return a page's Markdown, which for a notebook is that of its text cells."""
    if name.endswith(".md"):
        return (BOOK / name).read_text(encoding="utf-8")
    cells = nbformat.read(BOOK / name, as_version=4).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def prose(name):
    """Return a page without its code, where asterisks and hashes mean other things."""
    return re.sub(r"```.*?```|`[^`\n]*`", "", text(name), flags=re.DOTALL)


def headings(name):
    return re.findall(r"^#+ (.+)", prose(name), flags=re.MULTILINE)


@pytest.mark.parametrize("page", APPENDICES)
def test_links_reach_a_page_and_a_heading(page):
    for target, anchor in LINK.findall(text(page)):
        anchors = [slug(heading) for heading in headings(target or page)]
        anchors += re.findall('<span id="(.+?)"', text(target or page))
        assert not anchor or slug(anchor) in anchors, f"{target} lacks {anchor}"


# The lecturer's page


def teaching_section(heading):
    return text("teaching.md").split(f"# {heading}\n")[1].split("\n#")[0]


def linked_chapters(markdown):
    return re.findall(r"\]\((\d\d-[\w-]+\.ipynb)", markdown)


def test_every_chapter_has_a_goal():
    assert linked_chapters(teaching_section("Goals")) == CHAPTERS


def test_the_listed_sliders_are_the_books():
    with_sliders = [f"{n[5:]}.ipynb" for n in NOTEBOOKS if tagged(n, "explore")]
    assert linked_chapters(teaching_section("Sliders")) == with_sliders


def test_the_plans_name_real_sections_and_exercises():
    plans = text("teaching.md").split("## Plans")[1].split("\n## ")[0]
    real = [heading for chapter in CHAPTERS for heading in headings(chapter)]
    assert set(re.findall('"(.+?)"', plans)) - {"slides", "one lecture"} <= set(real)
    exercises = re.findall(r"Exercise ([\d.]+):", "\n".join(real))
    assert set(re.findall(r"\d+\.\d", plans)) <= set(exercises)


def test_the_plans_link_every_deck():
    decks = re.findall(r'\(([\w-]+)\.ipynb "slides"\)', text("teaching.md"))
    assert set(decks) == {name[5:] for name in NOTEBOOKS if tagged(name, "slide")}


# The glossary

# Bold for emphasis or as a label, and not to define a term.
NOT_TERMS = {
    "a region never reached",
    "algorithm",
    "assertion",
    "bias from the start",
    "cure",
    "diagnosis",
    "model",
    "proof",
    "simplify the model",
    "symptom",
    "tabulate the data",
    "variance from dependence",
    "we allow five standard errors",
}


def headword(term):
    """Reduce "Leapfrog steps." and "leapfrog step" to the same thing."""
    return term.lower().rstrip(".").removesuffix("s").removesuffix(" at lag $t$")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_terms_in_bold_are_in_the_glossary(chapter):
    known = {
        headword(term) for term in [*BOLD.findall(text("glossary.md")), *NOT_TERMS]
    }
    # Questions, whole sentences, answers such as "(b)." and numbers are bold too.
    terms = [t for t in BOLD.findall(prose(chapter)) if not re.search(r"[.?:\d]$", t)]
    assert [term for term in terms if headword(term) not in known] == []


def test_each_glossary_link_has_a_place_where_its_chapter_defines_the_term():
    """The build leads a link to the term in bold, unless the link names a heading."""
    entries = [line for line in text("glossary.md").splitlines() if line[:2] == "**"]
    assert entries
    astray = []
    for entry in entries:
        terms = set(map(headword, BOLD.findall(entry)))
        assert linked_chapters(entry), entry
        for chapter, anchor in LINK.findall(entry):
            used = any(term in text(chapter).lower() for term in terms)
            bold = terms & set(map(headword, BOLD.findall(prose(chapter))))
            if not (used if anchor else bold):
                astray.append((BOLD.findall(entry)[0], chapter))
    assert astray == []


# The references

NAME = r"[A-Z][^\W\d]+"
CITATION = re.compile(
    rf"({NAME})(?:(?:, {NAME})* and {NAME}| et al\.)?,? \(?((?:19|20)\d\d)[)\]]"
)


def test_the_references_list_the_works_that_each_chapter_cites():
    cited = {
        (author, year, chapter)
        for chapter in CHAPTERS
        for author, year in CITATION.findall(prose(chapter))
    }
    works = text("references.md").split("## Software")[0]
    entries = re.findall(rf"^({NAME}), .*?\((\d{{4}})\)(.*)", works, flags=re.MULTILINE)
    listed = {
        (author, year, chapter)
        for author, year, rest in entries
        for chapter in linked_chapters(rest)
    }
    assert cited
    assert cited == listed


# The data


def test_each_data_file_is_described_with_its_recipe():
    rows = [row for row in code_rows(text("data/README.md")) if "." in row[0][0]]
    files = {path.name for path in (BOOK / "data").glob("[!.]*")} - {"README.md"}
    described = set()
    for patterns, *_, (recipe,) in rows:
        assert (ROOT / recipe).is_file()
        for pattern in patterns:
            matches = {name for name in files if fnmatch(name, pattern)}
            assert matches, f"{pattern} is described, but is not there"
            described |= matches
    assert described == files


# The package's page


def test_the_packages_tables_name_all_that_is_public():
    for prefix, module in [("mh", mh), ("explore", explore)]:
        named = re.findall(rf"`{prefix}\.(\w+)`", text("package.md"))
        assert set(named) == set(module.__all__)
