"""What the report says, in a terminal, in a notebook and in a paper."""

import io
import re
from dataclasses import replace
from html import escape

import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup
from contents import ROOT

import mcmc_helpers as mh
from mcmc_audit.batch import Audit
from mcmc_audit.checks.judging import judge
from mcmc_audit.readers import as_fit
from mcmc_audit.report.outline import Table

DATA = ROOT / "book" / "data"


@pytest.fixture
def x(rng):
    yield rng.normal(size=(4, 1000))
    plt.close("all")


@pytest.fixture(scope="module")
def divergent():
    return mh.audit(mh.read_draws(DATA / "brms_vot.rds"))


def apart(x, by):
    return x + np.array([[by], [0], [0], [0]])


def words(report):
    return " ".join(str(report).split())


def page(report):
    return BeautifulSoup(report._repr_html_(), "html.parser")


def recorded(draws, **record):
    fit = as_fit(draws)
    return mh.Report(judge(replace(fit, record=replace(fit.record, **record))))


def test_a_pass_says_in_its_first_line_what_was_not_checked(x):
    report = mh.audit({"x": x})
    first = str(report).splitlines()[0]
    assert first.startswith("Passed: No problem found in 4 chains of 1,000 draws")
    assert "not checked" in first and "divergences" in first
    assert page(report).p.text == first
    assert re.search(r"not check\w* divergences", report.methods_paragraph())
    for text in (str(report), report._repr_html_(), report.methods_paragraph()):
        assert "converged" not in text


def test_the_verdict_comes_first_then_the_cause_the_code_and_the_effects(divergent):
    text, cause = words(divergent), divergent.causes[0]
    parts = ["problem", cause.evidence, cause.remedy, " ".join(cause.code.split())]
    parts += ["The effects", divergent.problems[0].seen]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)


def test_a_report_names_its_file_and_not_its_folder(divergent):
    for text in (str(divergent), divergent._repr_html_()):
        assert "brms_vot.rds" in text and str(DATA) not in text


def test_a_problem_without_a_cause_says_where_why_and_what_to_try(x):
    stuck = np.vstack([x[:3], np.zeros(1000)])
    report = mh.audit({"fine": x[::-1], "bad": stuck})
    advice = report.problems[0].advice
    for part in ("bad", advice.meaning, advice.remedy, advice.link.section):
        assert part in words(report) and part in page(report).text


def test_thousands_of_bad_quantities_stay_readable(rng):
    walks = rng.normal(size=(4, 100, 2050)).cumsum(axis=1)
    draws = {"r_word": walks[..., 50:]} | {f"b{i}": walks[..., i] for i in range(50)}
    report = mh.audit(draws)
    assert max(len(problem.parameters) for problem in report.problems) == 2050
    _, *lines = str(report).splitlines()
    assert len(lines) < 60 and max(map(len, lines)) < 80
    assert len(report.methods_paragraph()) < 1000
    assert len(report._repr_html_()) < 100_000


def test_the_methods_of_bare_draws_invent_nothing(x):
    text = mh.audit({"x": x, "one": x**0}).methods_paragraph()
    numbers = [f"{mh.rhat(x):.3f}", f"{mh.ess_bulk(x):,.0f}", f"{mh.ess_tail(x):,.0f}"]
    numbers.append(f"{mh.mcse_mean(x) / x.std(ddof=1):.1%}")
    assert all(number in text for number in numbers)
    assert not re.search("warmup|thinning|adapt_delta|fitted|no divergent", text)


def test_the_methods_of_a_brms_fit_give_its_settings():
    report = mh.audit(mh.read_draws(DATA / "brms_speakers.rds"))
    text = report.methods_paragraph()
    assert re.search(r"brms \d[\d.]+ \(rstan \d", text)
    for fact in ("4 chains", "1,000 warmup", "thinning", "adapt_delta = 0.8"):
        assert fact in text
    effects = report.table.loc[["b_Intercept", "b_aspirated"]]
    assert f"{(effects['mcse_mean'] / effects['sd']).max():.1%}" in text


@pytest.mark.parametrize("name", ["brms_speakers.rds", "brms_vot.rds"])
def test_the_methods_are_four_sentences_with_the_family_and_the_priors(name):
    text = mh.audit(mh.read_draws(DATA / name)).methods_paragraph()
    assert len(re.split(r"\. (?=[A-Z])", text)) == 4 and "lognormal family" in text
    assert "flat on the coefficient;" in text
    assert "student_t(3, 0, 2.5) on the group-level SD and sigma" in text


def test_the_methods_give_each_runs_settings_if_they_differ(x):
    same = recorded(x, warmup=500, thin=10).methods_paragraph()
    assert "500 warmup iterations per chain, keeping one draw in 10." in same
    text = recorded(x[:2], warmups=(500, 3000), thins=(10, 20)).methods_paragraph()
    assert "500 and 3,000 warmup" in text and "one draw in 10 and 20" in text


def test_the_methods_say_if_a_problem_lies_outside_the_stretch_compared(x):
    long = np.concatenate([x[2], x[3] + 5, x[0]])
    runs = [as_fit({"a": chain[None]}) for chain in (long, x[1])]
    findings = judge(replace(as_fit({"a": x[:2]}), whole_runs=runs))
    text = mh.Report(findings).methods_paragraph()
    assert "compared, the largest rank-normalized split R-hat was 1.00" in text
    ess = next(filter(None, (x.fact("ess_bulk") for x in findings.problems)))["worst"]
    assert f"low bulk ESS in the whole of run 1 ({ess:.0f})" in text
    assert [x["name"] for x in findings.outlook if x.name == "worst"] == ["a"]


def test_a_fit_of_the_prior_alone_is_called_that(x):
    report = recorded(x, prior_only=True, program="brms")
    assert "prior alone" in str(report).splitlines()[0]
    text = report.methods_paragraph()
    assert "prior alone" in text and "fitted" not in text


@pytest.mark.parametrize(
    ("verdict", "opening", "conclusion"),
    [
        ("passed", "Passed", "found no problem"),
        ("usable", "Usable", "judged the run usable"),
        ("unusable", "Not usable", "did not pass"),
    ],
)
def test_every_form_gives_the_same_verdict(x, verdict, opening, conclusion):
    draws = {"passed": x, "usable": 1 / x, "unusable": apart(x, 2)}[verdict]
    audit = Audit(["fit.nc"], findings=judge(as_fit(draws)))
    report = mh.Report(audit.findings)
    assert report.verdict == audit.data()["verdict"] == verdict
    assert report.passed == audit.data()["passed"] == (verdict == "passed")
    assert str(report).startswith(opening) and page(report).p.text.startswith(opening)
    assert audit.row().cells[0].startswith(opening.lower())
    assert conclusion in report.methods_paragraph()
    assert ("did not pass" in audit.paragraph()) == (verdict == "unusable")
    assert ("97.5%" in str(report)) == (verdict != "unusable")


def test_the_table_has_what_a_paper_reports_under_the_names_of_its_summary(rng):
    names = ["b_Intercept[1]", "b_Intercept[2]", "b_x", "b_disc_x", "bs_sz_1"]
    names += ["s_sz_1[1]", "sd_id__Intercept", "r_id[1,Intercept]", "lprior"]
    draws = dict(zip(names, rng.normal(size=(9, 4, 1000)), strict=True))
    fit = as_fit(draws).with_own({"ms": rng.normal(size=(4, 1000))})
    fit = replace(fit, record=replace(fit.record, program="brms"))
    blocks = Audit([], findings=judge(fit)).blocks(full=True)
    (table,) = (block for block in blocks if isinstance(block, Table))
    assert table.head == ["quantity", "mean", "SD", "2.5%", "97.5%", "P(>0)", "MCSE"]
    assert [row[0] for row in table.rows] == [
        *("ms", "x", "disc_x", "Intercept[1]", "Intercept[2]", "id: sd(Intercept)")
    ]


def test_the_methods_list_no_quantity_by_name(divergent):
    text = divergent.methods_paragraph()
    assert not any(name in text for name in divergent.table.index if "_" in name)


@pytest.mark.parametrize(
    ("flag", "said"),
    [
        (0, "no divergent"),
        (1, "4,000 transitions were divergent"),
        (np.nan, "not check"),
    ],
)
def test_the_methods_deny_divergences_only_on_a_clean_record(x, flag, said):
    text = mh.audit({"x": x, "divergent__": np.full(x.shape, flag)}).methods_paragraph()
    assert said in text
    assert ("no divergent" in text) == ("did not pass" not in text) == (flag == 0)


def test_the_methods_state_every_problem(x):
    report = mh.audit({"x": apart(x, 2), "lp__": x, "energy__": x.cumsum(axis=1)})
    assert len(report.problems) >= 4
    text = report.methods_paragraph().lower()
    assert all(problem.advice.title.lower() in text for problem in report.problems)


def test_a_borderline_excess_is_worded_as_that(rng):
    draws = apart(rng.normal(size=(4, 2000)), 0.36)
    assert 1.01 < mh.rhat(draws) < 1.02
    report = mh.audit(draws)
    assert report.verdict == "usable" and "just above" in report.methods_paragraph()
    assert "just above" not in mh.audit(apart(draws, 2)).methods_paragraph()


def test_imputations_get_a_row_each(x):
    report = recorded({"b": x + [[0], [0], [5], [5]]}, imputations=2)
    rows = [row.text for row in page(report).table.select("tbody tr")]
    assert report.passed and len(rows) == 2
    assert f"{mh.rhat(x[:2]):.3f}" in rows[0] and f"{mh.rhat(x[2:]):.3f}" in rows[1]
    assert "2 imputed data sets" in report.methods_paragraph()


@pytest.mark.parametrize("name", ["<b>vot</b>", r"$\nope_$", '_a"&', "*[a](b)*"])
def test_names_stay_text(x, name):
    report = mh.audit({name: apart(x, 2), f"{name}1": x**0, "divergent__": x > 2})
    assert name in page(report).text and not page(report).select("b, a")
    assert page(report).select_one(".mathjax_ignore .name").text == name
    assert not plt.get_fignums()
    svg = io.StringIO()
    with plt.rc_context({"svg.fonttype": "none"}):
        report.plot(1).savefig(svg, format="svg")
    assert f">{escape(name, quote=False)}</text>" in svg.getvalue()


def test_a_name_cannot_command_the_terminal(x):
    for draws in (x, apart(x, 2)):
        text = str(mh.audit({"a\x1b[2J": draws}))
        assert "\x1b" not in text and r"a\x1b" in text


@pytest.mark.filterwarnings("error")
def test_a_notebook_shows_a_chinese_name_without_a_warning(x):
    report = mh.audit({"声调": apart(x, 2)})
    assert page(report).select_one(".name").text == "声调"


def test_a_notebook_links_only_to_chapters_beside_it(divergent, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    link = divergent.causes[0].link
    assert not page(divergent).a and link.section in page(divergent).text
    (tmp_path / f"{link.chapter}.ipynb").touch()
    assert page(divergent).a["href"].startswith(f"{link.chapter}.ipynb#")


def test_the_plots_show_the_worst_quantities_and_the_divergences(x):
    flags = np.zeros(x.shape, dtype=bool)
    flags[1, 9] = True
    draws = {"fine": x, "bad": apart(x, 1), "worse": apart(x, 2), "divergent__": flags}
    report = mh.audit(draws)
    traces = report.plot(2).axes[::2]
    assert [ax.get_title("left") for ax in traces] == ["worse", "bad"]
    assert traces[0].lines[-1].get_xydata().tolist() == [[10, x[1, 9]]]
    names = page(report).select("figure")[-1].select(".lines .name")
    assert [name.text for name in names[:2]] == ["worse", "bad"]


def test_a_lone_chains_ranks_compare_its_halves():
    ranks = mh.audit(np.arange(1000.0)).plot(1).axes[1]
    counts = [patch.get_data().values.tolist() for patch in ranks.patches]
    assert counts == [[100] * 5 + [0] * 5, [0] * 5 + [100] * 5]


def test_a_run_with_nothing_to_plot_still_has_a_report(x):
    report = mh.audit(x * np.nan)
    assert "not finite" in page(report).text and not page(report).svg
    with pytest.raises(ValueError, match="finite"):
        report.plot()


def test_the_header_counts_the_quantities_as_the_problems_do(x):
    said = words(mh.audit({"mu": x, "lp__": np.sort(x), "divergent__": 0 * x}))
    assert "2 quantities, counting the log density (lp__)" in said
    assert "1 of 2 quantities" in said
