"""The examples and links in the repository's own pages work."""

import re

import pytest
from contents import ROOT

PAGES = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"]
PAGES += [f"docs/{path.name}" for path in sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "CONTRIBUTING.md"])
def test_the_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    for code in re.findall("```python(.*?)```", (ROOT / page).read_text("utf-8"), re.S):
        exec(code, names)


def test_links_reach_a_file():
    targets = [
        (ROOT / page).parent / target
        for page in PAGES
        for target in re.findall(
            r'(?:\]\(|src=")(?!http)([^)#"]+)',
            re.sub("`[^`\n]+`", "", (ROOT / page).read_text("utf-8")),
        )
    ]
    assert targets and not [path for path in targets if not path.exists()]
