"""The book's sources in a real JupyterLab, with the settings that the wheel brings."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from zipfile import ZipFile

import nbformat
import pytest
from contents import ROOT
from playwright.sync_api import expect
from sample_book import CHAPTER

from tools.contents import pages

pytestmark = pytest.mark.weekly

OFFLINE = [
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.news_url=None",
]


@pytest.fixture
def book(tmp_path):
    """A copy of book/, since JupyterLab saves what it runs, and some sample cells."""
    folder = shutil.copytree(ROOT / "book", tmp_path / "book")
    notebook = nbformat.read(folder / "practice.ipynb", as_version=4)
    notebook.cells = [c for c in CHAPTER if re.search("^:::|```r", c.source)]
    nbformat.write(notebook, folder / "sample.ipynb")
    return folder


@pytest.fixture
def lab(book, tmp_path):
    """Start JupyterLab with no settings of a user's, and give its address and token."""
    building = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
    subprocess.run([*building, "-d", tmp_path], cwd=ROOT, check=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "wheel")
    own = tmp_path / "jupyter"
    settings = {
        "JUPYTER_CONFIG_PATH": next(tmp_path.glob("wheel/*.data/data/etc/jupyter")),
        "JUPYTER_CONFIG_DIR": own,
        "JUPYTER_DATA_DIR": own,
        "JUPYTER_RUNTIME_DIR": own,
        "IPYTHONDIR": own,
    }
    command = [sys.executable, "-m", "jupyterlab", book, "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--port=0", *OFFLINE]
    with subprocess.Popen(command, env=os.environ | settings) as server:
        try:
            # This page is written once the file that describes the server is whole.
            while not any(own.glob("jpserver-*-open.html")):
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.2)
            yield json.loads(next(own.glob("jpserver-*.json")).read_text("utf-8"))
        finally:
            server.terminate()


def test_the_book_reads_as_a_book_in_jupyterlab(browser, lab):
    with browser.new_context(viewport={"width": 1280, "height": 1600}) as context:
        page = context.new_page()
        page.route(lambda url: not url.startswith(lab["url"]), lambda r: r.abort())
        page.goto(f"{lab['url']}lab?token={lab['token']}")

        def open_file(name):
            page.locator(".jp-DirListing-item").get_by_text(name, exact=True).dblclick()
            return page.get_by_role("tabpanel", name=name)

        for path in [path for path in pages() if path.suffix == ".md"]:
            shown = open_file(path.name)
            title = path.read_text("utf-8").splitlines()[0].removeprefix("# ")
            expect(shown.get_by_role("heading", name=title).first).to_be_visible()
            for source in ("Unknown Directive", ":::", "|---", "automodule"):
                expect(shown).not_to_contain_text(source, use_inner_text=True)
        shown = open_file("package.md")
        expect(shown.get_by_role("cell", name="mh.rhat")).to_be_visible()

        def open_notebook(name):
            """Until its kernel is ready, a notebook ignores a request to run."""
            shown = open_file(name)
            expect(shown.get_by_role("button", name="Python 3")).to_be_visible()
            expect(page.get_by_role("contentinfo")).to_contain_text("| Idle")
            return shown

        shown = open_notebook("sample.ipynb")
        expect(shown.locator("aside", has_text="Which way?")).to_contain_text("Predict")
        listing = shown.locator(".myst pre", has_text="<- function(").first
        expect(listing).to_be_visible()
        expect(shown).not_to_contain_text(":::", use_inner_text=True)
        fold = shown.locator("details", has_text="Solution 1.1")
        expect(fold.get_by_text("The reasoning.")).to_be_hidden()
        fold.locator("summary").click()
        expect(fold.get_by_text("The reasoning.")).to_be_visible()

        open_file("teaching.md").get_by_role("link", name="audit page").click()
        note = page.get_by_role("tabpanel", name="audit-page.md")
        expect(note).to_contain_text("JupyterLab cannot open it")
        open_file("teaching.md").locator("a[href$='#Below-1']").click()
        opened = page.get_by_role("tabpanel", name="07-rhat.ipynb")
        expect(opened.get_by_role("heading", name="Below 1")).to_be_in_viewport()

        shown = open_notebook("practice.ipynb")
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        control = shown.locator("summary", has_text="Show the diagnosis").first
        expect(control).to_have_css("cursor", "pointer", timeout=45_000)
        expect(control).to_have_css("border-top-style", "solid")
        control.click()
        link = shown.get_by_role("link", name="Reread chapter").first
        chapter = int(link.inner_text().split()[-1])
        link.click()
        opened = page.get_by_role("tabpanel", name=f"{chapter:02}-")
        expect(opened.locator("h1").first).to_contain_text(f"{chapter}. ")
