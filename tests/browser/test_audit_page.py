"""The audit page gives the command's report, and keeps her files to itself."""

import gzip
import lzma
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pprint import pformat
from threading import Thread

import numpy as np
import pytest
import xarray as xr
from auditing import PATIENCE, AuditPage, command, squeezed
from bs4 import BeautifulSoup
from contents import ROOT
from playwright.sync_api import expect
from visiting import SITE

import mcmc_helpers as mh
from mcmc_audit.cli import main
from tools.site.audit_page import LIMIT_MB

DATA, FORMATS = ROOT / "book/data", ROOT / "tests/audit/formats"
HEALTHY, DIVERGENT = DATA / "brms_speakers.rds", DATA / "brms_vot.rds"
STALL = "window.Worker = class { postMessage() {} terminate() {} }"


@pytest.fixture(scope="module")
def window(browser, address):
    """One page for all the tests, since Python takes seconds to load."""
    seen = AuditPage(
        browser, address, permissions=["clipboard-read", "clipboard-write"]
    )
    yield seen
    seen.page.context.close()


@pytest.fixture
def audit(window):
    window.clear()
    yield window
    assert window.errors == window.outside == []


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder of simulated files, and others that were changed or damaged."""
    folder, rng = tmp_path_factory.mktemp("made"), np.random.default_rng(1)
    for run in (1, 2):
        draws = rng.normal(size=(1000, 2))
        draws[:300] += np.linspace(-20, 0, 300)[:, None]  # 30% is burn-in
        rows = np.column_stack([np.arange(1000) * 1000, draws])
        layout = {"header": "Sample\tposterior\tTreeHeight", "comments": ""}
        np.savetxt(folder / f"beast_{run}.log", rows, "%.10g", "\t", **layout)
    fit = mh.read_draws(DIVERGENT)
    vowels = xr.DataArray(rng.normal(size=(4, 1000, 2)), dims=("chain", "draw", "母音"))
    fit["posterior"]["σ"] = vowels.assign_coords({"母音": ["ə", "ɪ"]})
    fit.to_netcdf(folder / "plain.nc")
    zipped = {g: {v: {"zlib": True} for v in fit[g].data_vars} for g in fit.groups}
    fit.to_netcdf(folder / "zipped.nc", encoding=zipped)
    (folder / "xz.rds").write_bytes(
        lzma.compress(gzip.decompress(HEALTHY.read_bytes()))
    )
    (folder / "cut.rds").write_bytes(HEALTHY.read_bytes()[:5000])
    (folder / "cut.nc").write_bytes((folder / "plain.nc").read_bytes()[:5000])
    (folder / "empty.csv").touch()
    for file in (HEALTHY, DIVERGENT, *DATA.glob("speakers-centred_?.csv")):
        shutil.copy(file, folder)
    return folder


@pytest.mark.parametrize(
    ("folder", "pattern"),
    [
        (DATA, "brms_speakers.rds"),
        (DATA, "brms_vot.rds"),
        (DATA, "brms_vot.csv.gz"),
        (DATA, "speakers-centred_?.csv"),
        (FORMATS, "brm_multiple.rds"),
        (FORMATS, "rstanarm.rds"),
        (FORMATS, "coda.rds"),
        (FORMATS, "workspace.RData"),
        (FORMATS, "rstan_?.csv"),
        (None, "xz.rds"),
        (DATA, "beast_?.log"),
        (FORMATS, "beast1.log"),
        (FORMATS, "mrbayes.run?.p"),
        (None, "plain.nc"),
        (None, "zipped.nc"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_format_gets_the_commands_words_and_numbers(audit, made, folder, pattern):
    files = sorted((folder or made).glob(pattern))
    audit.drop(*files)
    (shown,) = audit.fits()
    said = command(*files)
    assert "found" in said[0] and len(said) > 3
    assert [paragraph for paragraph in said if paragraph not in shown] == []


@pytest.mark.parametrize("name", ["cut.rds", "cut.nc", "empty.csv"])
def test_a_damaged_file_gets_the_commands_message(audit, made, name):
    audit.drop(made / name)
    (message,) = command(made / name)
    assert message in audit.fits()[0]
    expect(audit.page.locator("#download")).to_be_hidden()


def test_several_fits_at_once_and_their_supplement(audit, made, tmp_path):
    chains = sorted(made.glob("speakers-centred_?.csv"))
    runs = [[made / HEALTHY.name], [made / "cut.rds"], chains, [made / DIVERGENT.name]]
    files = [file for run in runs for file in run]
    audit.drop(*files)
    for run, shown in zip(runs, audit.fits(), strict=True):
        assert all(paragraph in shown for paragraph in command(*run))
    audit.report.locator("table").first.get_by_role("button").last.press("Enter")
    expect(audit.report.locator("h2").last).to_be_focused()

    with audit.page.expect_download() as download:
        audit.page.locator("#download").press("Enter")
    main([*map(str, files), "--html", str(tmp_path / "own.html")])
    ours, commands = (
        BeautifulSoup(path.read_text("utf-8"), "html.parser").body.text
        for path in (download.value.path(), tmp_path / "own.html")
    )
    assert ours == commands
    expect(audit.page.locator("#words")).to_be_in_viewport()


def test_an_oversized_file_is_refused_before_python_has_loaded(
    browser, address, tmp_path
):
    with (tmp_path / "huge.rds").open("wb") as file:
        file.truncate(LIMIT_MB * 10**6 + 1)
    seen = AuditPage(browser, address, script=STALL)
    seen.drop(tmp_path / "huge.rds")
    expect(seen.report).to_contain_text(f"{LIMIT_MB} MB")
    expect(seen.report).to_contain_text('mcmc-audit "huge.rds"')
    seen.page.context.close()


def test_an_oversized_file_does_not_stop_the_others(audit, tmp_path):
    with (tmp_path / "huge.rds").open("wb") as file:
        file.truncate(LIMIT_MB * 10**6 + 1)
    audit.drop(tmp_path / "huge.rds", HEALTHY)
    refused, healthy = audit.fits()
    assert "toolarge" in refused and command(HEALTHY)[0] in healthy
    expect(audit.report.locator("table").first).to_contain_text("huge.rds")


def test_a_file_can_be_dragged_anywhere_onto_the_page(audit):
    audit.page.evaluate("""async () => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["x,.chain,.iteration\\n1,1,1\\n"], "a.csv"));
        document.querySelector("h1").dispatchEvent(
            new DragEvent("drop", {dataTransfer, bubbles: true}));
    }""")
    audit.finish()
    expect(audit.report).to_contain_text("1 chain of 1 draw")


def test_names_stay_text_and_a_dropped_file_is_never_run(audit, tmp_path, rng):
    name = "<img src=x onerror=alert(1)>声调"
    axes, path = ("chain", "draw"), tmp_path / "<b>fit.nc"
    draws = xr.Dataset({name: (axes, rng.normal(size=(4, 200)).cumsum(axis=1))})
    xr.DataTree.from_dict({"posterior": draws}).to_netcdf(path)
    # h5netcdf and the reader both look for a module of this name.
    (tmp_path / "h5py.py").write_text("raise SystemExit")
    audit.drop(path, tmp_path / "h5py.py")
    audit.report.get_by_label("Quantity").select_option(label=name)
    audit.finish()
    expect(audit.report.locator(".quantity .name").first).to_have_text(name)
    expect(audit.report.locator("h2").first).to_have_text(path.name)
    expect(audit.report.locator("img, b")).to_have_count(0)


def test_the_examples_are_healthy_and_broken(audit):
    verdicts = set()
    for button in audit.page.locator("#examples button").all():
        button.press("Enter")
        audit.finish()
        files = [DATA / name for name in button.get_attribute("data-files").split()]
        (shown,) = audit.fits()  # one example takes the place of another
        assert command(*files)[0] in shown
        verdicts.add(audit.report.locator(".passed, .failed").get_attribute("class"))
    assert verdicts >= {"passed", "failed"}
    audit.add(FORMATS / "coda.rds")
    assert audit.titles() == ["coda.rds"]


def test_on_a_phone_an_example_is_seen_to_be_loading(browser, address):
    seen = AuditPage(browser, address, script=STALL)
    seen.change_to("phone", "light")
    seen.page.locator("#examples button").first.click()
    expect(seen.status).to_contain_text("Loading Python, which")
    expect(seen.page.locator("progress")).to_be_in_viewport()
    seen.page.locator("#cancel").click()
    expect(seen.status).to_have_text("Cancelled.")
    assert seen.errors == []
    seen.page.context.close()


def test_chains_dropped_one_by_one_add_up_to_a_run(audit):
    chains = sorted(DATA.glob("speakers-centred_?.csv"))
    audit.drop(chains[2], chains[3])
    expect(audit.report).to_contain_text("not here: 1 and 2")
    for chain in chains[:2]:
        audit.add(chain)
    (shown,) = audit.fits()
    assert all(paragraph in shown for paragraph in command(*chains))

    audit.page.get_by_role("button", name=f"Remove {chains[0].name}").click()
    audit.finish()
    (shown,) = audit.fits()
    assert "3chains" in shown
    audit.clear()
    assert audit.fits() == []
    expect(audit.page.locator("#download")).to_be_hidden()


def test_a_file_replaces_its_namesake_and_no_other(audit, tmp_path):
    audit.drop(FORMATS / "coda.rds", shutil.copy(DIVERGENT, tmp_path / "fit.rds"))
    audit.add(shutil.copy(HEALTHY, tmp_path / "fit.rds"))
    assert audit.titles() == ["coda.rds", "fit.rds"]
    assert command(HEALTHY)[0] in audit.fits()[1]
    expect(audit.page.locator("#overview tbody tr")).to_have_count(2)


def test_the_line_that_installs_the_r_package_has_the_sites_address(audit, address):
    expect(audit.page.locator("#install")).to_contain_text(f'c("{address}r", ')


def test_any_quantity_of_any_fit_can_be_plotted(audit):
    audit.drop(DIVERGENT, HEALTHY)
    first = audit.report.locator(".fit").first  # its draws must be read again
    first.get_by_label("Quantity").select_option(label="sigma")
    audit.finish()
    titles = first.locator(".quantity .name")
    expect(titles).to_have_text(["sigma", "its ranks", "autocorrelation"])
    divergences = mh.read_draws(DIVERGENT)["sample_stats"]["diverging"].sum()
    expect(first.locator(".quantity .mark")).to_have_count(int(divergences))


def test_a_file_that_changed_since_its_drop_is_not_mistaken_for_it(audit, tmp_path):
    fit = shutil.copy(DIVERGENT, tmp_path)
    audit.drop(fit, HEALTHY)
    shutil.copy(HEALTHY, fit)
    audit.report.get_by_label("Quantity").first.select_option(label="sigma")
    audit.finish()
    expect(audit.report.locator(".quantity").first).to_contain_text("drop it again")


def test_the_paragraph_and_code_can_be_copied_and_links_lead_to_the_book(audit):
    audit.drop(DIVERGENT)
    audit.report.get_by_role("button", name="Copy the paragraph").press("Enter")
    expect(audit.report.locator(".methods + .copy")).to_have_text("Copied")
    copied = audit.page.evaluate("navigator.clipboard.readText()")
    assert squeezed(copied) == command(DIVERGENT)[-1]

    report = mh.audit(mh.read_draws(DIVERGENT))
    audit.report.get_by_role("button", name="Copy the code").press("Enter")
    expect(audit.report.locator("pre + .copy")).to_have_text("Copied")
    assert (
        audit.page.evaluate("navigator.clipboard.readText()") == report.causes[0].code
    )

    links = [report.causes[0].link, report.problems[0].advice.link]
    for link in links:
        found = audit.report.locator(f'a[href="../{link.address}"][target=_blank]')
        page = SITE / "book" / f"{link.chapter}.html"
        assert bool(found.count()) == page.exists()  # a dropped chapter is only named
        assert not page.exists() or f'id="{link.anchor}"' in page.read_text("utf-8")


def test_moving_the_burn_in_changes_the_verdict(audit, made):
    logs = sorted(made.glob("beast_?.log"))
    audit.drop(*logs)
    expect(audit.report.locator(".failed")).to_be_visible()
    expect(audit.report).to_contain_text("slider")
    expect(audit.report).not_to_contain_text("--burn-in")
    slider = audit.report.get_by_label("Burn-in")
    slider.fill("39")
    slider.press("ArrowRight")
    audit.finish()
    expect(audit.report.locator(".passed")).to_contain_text("600 draws")
    said = command(*logs, options=["--burn-in", "0.4"])
    assert all(paragraph in audit.fits()[0] for paragraph in said)


@pytest.mark.weekly
def test_cancelling_keeps_what_is_finished_and_the_page_goes_on_working(audit):
    audit.page.locator("input[type=file]").set_input_files([DIVERGENT] * 200)
    expect(audit.report.locator(".fit").nth(1)).to_be_attached(timeout=PATIENCE)
    audit.page.locator("#cancel").press("Enter")
    expect(audit.status).to_contain_text("Cancelled")
    finished = len(audit.fits())
    assert 2 <= finished < 200
    expect(audit.page.locator("#dropped li")).to_have_count(finished)

    audit.add(HEALTHY)
    assert len(audit.fits()) == finished + 1 and command(HEALTHY)[0] in audit.fits()[-1]
    with audit.page.expect_download() as download:
        audit.page.locator("#download").press("Enter")
    saved = BeautifulSoup(download.value.path().read_text("utf-8"), "html.parser")
    assert len(saved.select(".fit")) == finished + 1


@pytest.mark.weekly
def test_the_end_of_a_long_audit_does_not_move_what_is_being_read(audit):
    audit.page.locator("input[type=file]").set_input_files([DIVERGENT] * 12)
    paragraph = audit.report.locator(".methods").first
    paragraph.evaluate("element => element.scrollIntoView({block: 'center'})")
    before = paragraph.bounding_box()["y"]
    expect(audit.page.locator("#overview")).to_be_empty()
    audit.finish()
    expect(audit.page.locator("#overview tbody tr")).to_have_count(12)
    assert paragraph.bounding_box()["y"] == pytest.approx(before, abs=2)


def test_it_suits_a_phone_the_dark_and_a_screen_reader(audit, made):
    audit.drop(DIVERGENT, made / "cut.rds", *made.glob("beast_?.log"))
    for fold in audit.page.locator("summary").all():
        fold.click()
    for screen, theme in (("phone", "dark"), ("desktop", "light")):
        audit.change_to(screen, theme)
        problems = audit.problems()
        assert not problems, pformat(problems)


class Mock(BaseHTTPRequestHandler):
    """Another site, which would welcome any request."""

    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(200)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Content-Type", "text/javascript")
        self.end_headers()

    def log_message(self, *_):
        pass


REACH = """async address => {
    const ways = [
        () => fetch(address),
        () => import(address),
        async () => {
            const request = new XMLHttpRequest();
            request.open("GET", address, false);
            request.send();
        },
    ];
    return Promise.all(ways.map(way => way().then(() => true, () => false)));
}"""


def test_neither_the_page_nor_its_worker_can_reach_another_site(browser, address):
    # This window filters no request itself, so only the page's policy can stop one.
    page = browser.new_page()
    with ThreadingHTTPServer(("127.0.0.1", 0), Mock) as mock:
        mock.asked = []
        Thread(target=mock.serve_forever, daemon=True).start()
        other = f"http://127.0.0.1:{mock.server_port}/"
        page.goto(f"{address}audit/page.css")  # a document with no policy
        assert page.evaluate(REACH, f"{other}allowed") == [True] * 3
        with page.expect_worker() as worker:
            page.goto(f"{address}audit/index.html")
        for place in (page, worker.value):
            assert place.evaluate(REACH, f"{other}leak") == [False] * 3
        assert worker.value.evaluate("url => fetch(url).then(r => r.ok)", address)
        mock.shutdown()
    page.close()
    assert set(mock.asked) == {"/allowed"}


def test_from_the_disk_it_says_how_to_serve_it(browser, address):
    seen = AuditPage(browser, f"{SITE.as_uri()}/")
    expect(seen.page.get_by_text("make serve")).to_be_visible()
    assert seen.errors == [] and not seen.page.workers
    seen.page.context.close()


def test_it_weighs_under_15_mb_and_no_chapter_loads_it(address):
    files = [file for file in (SITE / "audit").rglob("*") if file.is_file()]
    loaded = [file for file in files if file.parent.name != "examples"]
    assert 5e6 < sum(len(gzip.compress(file.read_bytes(), 1)) for file in loaded) < 15e6
    for page in SITE.glob("book/*.html"):
        assert "audit/pyodide" not in page.read_text("utf-8")
