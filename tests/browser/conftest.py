"""Serve the built site on this machine, and open it in headless Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright
from sample_book import CHAPTER, REPOSITORY, build, write_book
from visiting import SITE, Visit, served

from tools.site.serve import chromium

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]

expect.set_options(timeout=30_000)  # the default, 5 s, is short on a busy machine


@pytest.fixture(scope="session")
def address():
    """The built site's address."""
    assert (SITE / "index.html").exists(), "There is no site. Run `make book` first."
    with served(SITE.as_uri()) as root:
        yield root


@pytest.fixture(scope="session")
def browser():
    # With none on the PATH, Playwright uses its own copy or says how to get one.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=QUIET)


@pytest.fixture
def visit(browser, request):
    """Return a function that opens one page of the site in a new window."""

    def open_page(name, screen="desktop", theme="light", root=None, **options):
        root = root or request.getfixturevalue("address")
        return Visit(browser, root, name, screen, theme, **options)

    yield open_page
    for context in browser.contexts:
        context.close()


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The sample book's address on the disk, built with every button there can be."""
    root = tmp_path_factory.mktemp("sample")
    write_book(root, CHAPTER)
    (root / "made.pdf").write_text("the PDF")
    build(root, BOOK_REPOSITORY=REPOSITORY, BOOK_PDF=str(root / "made.pdf"))
    return f"{(root / '_build/html').as_uri()}/"
