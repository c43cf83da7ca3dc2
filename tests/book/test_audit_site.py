"""How the audit page is built and served. ``tests/browser`` tries the page itself."""

import hashlib
from threading import Thread
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from contents import ROOT
from docutils import nodes
from sphinx import addnodes

from tools.site import audit_page, links, runtimes
from tools.site.audit_page.compile import repack
from tools.site.page import Page
from tools.site.runtimes import Unavailable, verified
from tools.site.serve import server

BOOK = SimpleNamespace(html_title="Sampling <in> Phonetics", author="A. Lecturer")


@pytest.fixture
def page(tmp_path, monkeypatch):
    """The page of a book that has one of the examples, written without its runtime."""
    (tmp_path / "book/data").mkdir(parents=True)
    (tmp_path / "book/data/brms_vot.rds").write_bytes(b"a fit")
    monkeypatch.setattr(runtimes, "serve", lambda *_: "")
    env = SimpleNamespace(found_docs=[])
    app = SimpleNamespace(srcdir=tmp_path, outdir=tmp_path, config=BOOK, env=env)
    audit_page.write_page(app)
    return BeautifulSoup((tmp_path / "audit/index.html").read_bytes(), "html.parser")


def test_only_the_pinned_archives_are_accepted(tmp_path):
    pins = {"a==1": hashlib.sha256(b"pinned").hexdigest()}
    with pytest.raises(Unavailable):
        verified(tmp_path, pins)
    (tmp_path / "a.whl").write_bytes(b"pinned")
    assert verified(tmp_path, pins) == [tmp_path / "a.whl"]
    (tmp_path / "a.whl").write_bytes(b"changed")
    with pytest.raises(Unavailable, match="a.whl"):
        verified(tmp_path, pins)


def test_the_page_offers_only_the_examples_that_the_book_still_has(page, tmp_path):
    assert [b["data-files"] for b in page.select("#examples button")] == [
        "brms_vot.rds"
    ]
    assert (tmp_path / "audit/examples/brms_vot.rds").read_bytes() == b"a fit"
    assert (
        len(page.select("input[type=file][multiple]")) == len(page.select("input")) == 1
    )


def test_the_page_has_the_books_title_and_author(page):
    assert page.header.text == f"{BOOK.html_title}, by {BOOK.author}"
    assert BOOK.html_title in page.title.text and "Linguists" not in str(page)


def test_a_patch_that_no_longer_applies_stops_the_build(tmp_path):
    wheel, packed = tmp_path / "a.whl", tmp_path / "packed.zip"
    with ZipFile(wheel, "w") as archive:
        archive.writestr("a.txt", "ascii")
    repack([wheel], packed, {"a.txt": (b"ascii", b"utf-8")})
    assert ZipFile(packed).read("a.txt") == b"utf-8"
    for mends in ({"a.txt": (b"latin", b"utf-8")}, {"moved.txt": (b"ascii", b"")}):
        with pytest.raises(ValueError, match="no longer applies"):
            repack([wheel], packed, mends)


def test_the_page_gets_the_packages_own_source(page, tmp_path):
    name = "mcmc_helpers/estimators/rhat.py"
    with ZipFile(tmp_path / "audit/package.zip") as package:
        assert package.read(name) == (ROOT / name).read_bytes()


@pytest.mark.parametrize(("builder", "left"), [("html", 1), ("latex", 0)])
def test_a_link_to_the_page_is_plain_text_on_paper(builder, left):
    target = {"reftarget": "../audit/index.html"}
    text = nodes.paragraph(
        "", "", addnodes.pending_xref("", nodes.Text("it"), **target)
    )
    app = SimpleNamespace(builder=SimpleNamespace(format=builder))
    links.settle(Page(app, "book/one", text))
    assert text.astext() == "it" and not list(text.findall(addnodes.pending_xref))
    assert len(list(text.findall(nodes.reference))) == left


def test_the_site_is_served_to_this_machine_alone(tmp_path):
    (tmp_path / "python.wasm").touch()
    with server(tmp_path, 0) as site:
        host, port = site.socket.getsockname()
        assert host == "127.0.0.1"
        Thread(target=site.handle_request).start()
        direct = build_opener(ProxyHandler({}))
        with direct.open(f"http://{host}:{port}/python.wasm") as answer:
            assert answer.headers["Content-Type"] == "application/wasm"
