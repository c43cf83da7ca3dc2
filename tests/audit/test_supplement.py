"""The one HTML file for a reviewer: all of the audit, and nothing of the author's."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from bs4 import BeautifulSoup
from contents import ROOT

import mcmc_helpers as mh
from mcmc_audit.batch import Audit
from mcmc_audit.checks.judging import judge
from mcmc_audit.cli import main
from mcmc_audit.fit import Variable
from mcmc_audit.readers import as_fit, read_fit
from mcmc_audit.report.supplement import document

DATA = ROOT / "book" / "data"


def parsed(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@pytest.fixture
def fit(tmp_path):
    (tmp_path / "private").mkdir()
    return shutil.copy(DATA / "brms_vot.rds", tmp_path / "private")


def test_it_has_the_whole_audit_and_needs_no_other_file(fit, tmp_path):
    report = mh.audit(mh.read_draws(fit))
    report.to_html(tmp_path / "out.html")
    page = parsed(tmp_path / "out.html")
    for part in (str(report).splitlines()[0], report.causes[0].evidence):
        assert part in page.text
    assert page.select_one(".methods").text == report.methods_paragraph()
    assert report.digits["text_mean"]["b_aspirated"] in page.table.text
    assert "Do not report" in page.text and len(page.select("figure svg[role=img]")) > 2
    assert not page.select("script, link, img, [src], [href]")
    assert "url(" not in page.style.text


def test_chapters_are_links_once_the_book_has_an_address(fit, tmp_path):
    report = mh.audit(mh.read_draws(fit))
    report.to_html(tmp_path / "out.html", book="https://example.org/mcmc/")
    address = f"https://example.org/mcmc/{report.causes[0].link.address}"
    assert parsed(tmp_path / "out.html").a["href"] == address


def test_it_holds_no_folder_and_nothing_from_an_unread_file(fit, tmp_path):
    data = tmp_path / "private" / "data.csv"
    data.write_text("x,.chain,.iteration\nMaria,1,1\n")
    assert main([fit, str(data), "--html", str(tmp_path / "out.html")]) == 2
    html = (tmp_path / "out.html").read_text("utf-8")
    assert "private" not in html and "Maria" not in html
    rows = parsed(tmp_path / "out.html").table.select("tbody th")
    assert [row.text for row in rows] == ["brms_vot.rds", "data.csv"]


@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("r_speaker[{},Intercept]", "brms"),
        ("b[(Intercept) id:{}]", "rstanarm"),
        ("1|speaker[{}]", "Bambi"),
        ("speaker.{}", "MCMCglmm"),
        ("offset[{}]", "PyMC"),
        ("b_child[{}]", "Stan"),
        ("child:{}", "coda"),
        ("age({})", "coda"),
        ("r_child.{}.Intercept.", "coda"),
    ],
)
def test_it_names_no_participant(rng, tmp_path, name, program):
    names = [name.format("Maria_K."), name.format("O'Neil"), "speaker", "beta"]
    walks = rng.normal(size=(4, 4, 500)).cumsum(axis=-1)
    walks[2:] = rng.normal(size=(2, 4, 500))
    fit = as_fit(dict(zip(names, walks, strict=True)))
    report = mh.Report(judge(replace(fit, record=replace(fit.record, program=program))))
    report.to_html(tmp_path / "out.html")
    html = (tmp_path / "out.html").read_text("utf-8")
    assert "Maria" in report._repr_html_() and "[no. 1]" in html
    assert "Maria" not in html and "Neil" not in html


def test_a_grouping_factors_levels_are_numbered_wherever_they_would_show(rng):
    fit = read_fit(DATA / "brms_vot.rds")
    values, levels = fit.variables["r_speaker"]
    names = [["Naima", "Ethan", "Violet", "Lily"], *levels[1:]]
    walks = Variable(rng.normal(size=values.shape).cumsum(axis=1), names)
    fit = replace(fit, variables=fit.variables | {"r_speaker": walks})
    fit = fit.with_own({"(Intercept) > 0[Naima]": rng.normal(size=fit.shape)})
    audit = Audit(["fit.rds"], findings=judge(fit))
    assert any(name in audit.html() for name in names[0])
    html = document([audit.section()], numbered=True)
    assert "r_speaker[no. " in html and not any(name in html for name in names[0])


def test_it_says_which_words_from_the_data_remain(tmp_path, capsys):
    path = ROOT / "tests/audit/fits/empty_cell.rds"
    main([str(path), "--html", str(tmp_path / "out.html")])
    said = capsys.readouterr().err
    assert said.endswith("levels: cond (a, b and c); stress (full and weak).\n")
    assert said.partition(". ")[2].strip() in parsed(tmp_path / "out.html").footer.text


def test_the_names_in_a_list_of_fits_are_numbered(fit):
    fit = read_fit(fit)
    record = replace(fit.record, name="fits$Naima", place="fits[[2]]")
    read = Audit(["all.RData"], record.name, judge(replace(fit, record=record)))
    unread = Audit(["all.RData"], "fits$Ethan", error="fits$Ethan has no draws")
    html = document([read.section(), unread.section()], numbered=True)
    assert "fits[[2]]" in html and "Naima" not in html and "Ethan" not in html


@pytest.mark.parametrize("how", ["itself", "link", "hard link", "named as a page"])
def test_it_never_replaces_an_input(fit, tmp_path, how, capsys):
    source = target = tmp_path / "private" / "brms_vot.rds"
    if how == "named as a page":
        source = target = source.rename(source.with_suffix(".html"))
    elif how != "itself":
        target = tmp_path / "out.html"
        (target.symlink_to if how == "link" else target.hardlink_to)(source)
    assert main([str(source), "--html", str(target)]) == 2
    assert "name" in capsys.readouterr().err
    with pytest.raises(ValueError, match="name"):
        mh.audit(mh.read_draws(source)).to_html(source)
    assert source.read_bytes() == (DATA / "brms_vot.rds").read_bytes()


def test_a_forgotten_name_does_not_cost_the_first_fit(fit, tmp_path):
    # As in: mcmc-audit --html models/*.rds
    assert main(["--html", fit, str(DATA / "brms_speakers.rds")]) == 2
    assert mh.read_draws(fit)["posterior"].sizes["chain"] == 4


def test_a_full_disk_leaves_the_last_supplement_whole(
    fit, tmp_path, monkeypatch, capsys
):
    target = tmp_path / "out.html"
    target.write_text("the last one")

    def full(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(type(target), "write_bytes", full)
        assert main([fit, "--html", str(target)]) == 2
    assert "No space left" in capsys.readouterr().err
    assert target.read_text() == "the last one" and len(list(tmp_path.iterdir())) == 2
    assert main([fit, "--html", str(target)]) == 1 and parsed(target).svg


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_extreme_units_and_odd_runs_can_be_written(rng, tmp_path, scale):
    x = rng.normal(size=(4, 200)) * scale
    for draws in (x, x[:1], x[:, :1], x[:, :3], x * 0, np.where(x > 0, np.inf, x), x.T):
        mh.audit(draws).to_html(tmp_path / "out.html")
        assert "nan" not in str(parsed(tmp_path / "out.html").select("figure"))
