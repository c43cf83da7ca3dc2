"""``mcmc-audit`` prints the notebook's report, and its exit code gives the verdict."""

import gc
import io
import json
import os
import subprocess
import sys
import weakref

import numpy as np
import pytest
from contents import ROOT

import mcmc_helpers as mh
from mcmc_audit import batch
from mcmc_audit.cli import main

DATA = ROOT / "book" / "data"
HEALTHY, DIVERGENT = str(DATA / "brms_speakers.rds"), str(DATA / "brms_vot.rds")
NO_FIT = str(DATA / "brms_vot_data.csv")
PROGRAM = "import sys; from mcmc_audit.cli import main; code = main()"


def files(pattern):
    return sorted(map(str, DATA.glob(pattern)))


def process(*arguments, then="", **options):
    command = [sys.executable, "-c", f"{PROGRAM}\n{then}\nsys.exit(code)", *arguments]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(command, cwd=ROOT, text=True, **options)


def as_json(capsys, *arguments):
    main(["--json", *map(str, arguments)])
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


@pytest.mark.parametrize(
    ("pattern", "code"),
    [
        ("brms_speakers.rds", 0),
        ("brms_vot.rds", 1),
        ("brms_vot_refit.csv.gz", 0),
        ("speakers-centred_?.csv", 1),
        ("speech-rate-stan_1.csv", 1),
    ],
)
def test_the_report_and_the_exit_code(capsys, pattern, code):
    report = mh.audit(mh.read_draws(*files(pattern)))
    assert main(files(pattern)) == code
    assert capsys.readouterr() == (f"{report}\n", "")
    assert main(["--methods", *files(pattern)]) == code
    assert capsys.readouterr().out == f"{report}\n\n{report.methods_paragraph()}\n"


def test_saved_warmup_stays_out_of_the_report(tmp_path, capsys):
    path = tmp_path / "chain.csv"
    path.write_text(
        "# num_samples = 3\n# num_warmup = 3\n# save_warmup = true\n# thin = 2\n"
        "lp__,divergent__,mu\n-9,1,inf\n-9,1,inf\n-1,0,0.1\n-2,0,0.2\n"
    )
    (fit,) = as_json(capsys, path)
    assert (fit["chains"], fit["draws"], fit["divergences"]) == (1, 2, 0)


def test_an_unreadable_file_gives_2_and_one_line(capsys):
    assert main([NO_FIT]) == 2
    out, err = capsys.readouterr()
    assert (
        not out and err.startswith(f"mcmc-audit: {NO_FIT}: ") and err.count("\n") == 1
    )


def test_many_fits_get_a_row_each_then_the_details_of_those_with_problems(capsys):
    assert main([NO_FIT, HEALTHY, *files("speakers-centred_?.csv"), DIVERGENT]) == 2
    out, err = capsys.readouterr()
    table, details = out.split("\n\n", 1)
    _, *rows = table.splitlines()
    names = ["brms_vot_data.csv", "brms_speakers.rds", "speakers-centred_1.csv"]
    assert [row.split()[0] for row in rows] == [*names, "brms_vot.rds"]
    assert "passed" in rows[1] and "not usable" in rows[3]
    assert "brms_speakers" not in details
    assert str(mh.audit(mh.read_draws(DIVERGENT))) in details and NO_FIT in err
    assert main([HEALTHY, DIVERGENT]) == main([DIVERGENT, HEALTHY]) == 1


def table_of_draws(path, rng, mean):
    chains, steps = np.indices((4, 1000)).reshape(2, -1) + 1
    rows = np.column_stack([rng.normal(mean, size=4000), chains, steps])
    np.savetxt(path, rows, "%.8g", ",", header="mu,.chain,.iteration", comments="")
    return str(path)


@pytest.mark.parametrize(("mean", "said"), [(0, "means agree"), (0.5, "disagree")])
def test_like_runs_are_said_to_be_apart_and_whether_they_agree(
    tmp_path, rng, capsys, mean, said
):
    paths = [table_of_draws(tmp_path / "english.csv", rng, 0)]
    paths.append(table_of_draws(tmp_path / "dutch.csv", rng, mean))
    *runs, other = as_json(capsys, *paths, HEALTHY)
    assert len(runs) == 2 and "apart" not in str(other["notes"])
    assert all("kept apart" in x["notes"][-1] and said in x["notes"][-1] for x in runs)
    main([*paths, "--html", str(tmp_path / "out.html")])
    assert said in " ".join(capsys.readouterr().out.split())
    assert said in (tmp_path / "out.html").read_text("utf-8")


def test_a_pattern_that_the_shell_left_alone_is_expanded(capsys):
    (fit,) = as_json(capsys, DATA / "speakers-centred_*.csv")
    assert fit["files"] == files("speakers-centred_*.csv") and fit["chains"] == 4


def test_each_fit_in_a_workspace_gets_its_own_verdict(capsys):
    workspace = ROOT / "tests/audit/formats/several.RData"
    names = [fit["name"] for fit in as_json(capsys, workspace)]
    main([str(workspace)])
    table = capsys.readouterr().out.split("\n\n")[0].splitlines()
    assert len(names) > 1 and [row.split()[0] for row in table[1:]] == names


def test_a_burn_in_that_does_not_apply_is_not_passed_over_in_silence(capsys):
    assert main([HEALTHY, "--burn-in", "0.5"]) == 0
    out, err = capsys.readouterr()
    assert "1,000 draws" in out and "not applied" in err


def test_a_terminal_sees_progress(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    main([HEALTHY, DIVERGENT])
    assert "2 of 2" in terminal.getvalue()


def test_one_fit_is_in_memory_at_a_time(monkeypatch, tmp_path):
    fits, alive, judge = [], [], batch.judge

    def watched(fit):
        alive.append(sum(earlier() is not None for earlier in fits))
        fits.append(weakref.ref(fit))
        return judge(fit)

    monkeypatch.setattr(batch, "judge", watched)
    gc.disable()  # they must go at once, not at some later collection
    try:
        main([DIVERGENT, HEALTHY, "--html", str(tmp_path / "out.html")])
    finally:
        gc.enable()
    assert alive == [0, 0]


def test_json_has_an_object_for_each_fit(capsys):
    chains = files("speakers-centred_?.csv")
    healthy, unread, stan, brms = as_json(capsys, HEALTHY, NO_FIT, *chains, DIVERGENT)
    assert unread.keys() == {"files", "error"} and stan["files"] == chains
    assert (healthy["verdict"], brms["verdict"]) == ("passed", "unusable")
    assert healthy["passed"] is True and healthy["problems"] == healthy["causes"] == []
    draws = mh.read_draws(DIVERGENT)
    report = mh.audit(draws)
    assert (brms["passed"], brms["chains"], brms["draws"]) == (False, 4, 1000)
    assert brms["divergences"] == draws["sample_stats"]["diverging"].sum() > 0
    for key in ("problems", "causes"):
        kinds = [each.kind for each in getattr(report, key)]
        assert [each["kind"] for each in brms[key]] == kinds


def test_json_is_strict_where_a_number_is_undefined_or_infinite(tmp_path, capsys):
    path = tmp_path / "fit.csv"
    rows = [f"{c},NA,{c},{i}" for c in (1, 2) for i in range(1, 21)]
    path.write_text("\n".join(["stuck,gone,.chain,.iteration", *rows]))
    (fit,) = as_json(capsys, path)
    assert fit["divergences"] is None and fit["max_rhat"] is None


def test_burn_in_sets_the_share_that_is_dropped(tmp_path, capsys, rng):
    path = tmp_path / "run.log"
    rows = np.column_stack([np.arange(200) * 1000, rng.normal(size=(200, 2))])
    head = "Sample\tposterior\tTreeHeight"
    np.savetxt(path, rows, ["%d", "%f", "%f"], "\t", header=head, comments="")
    options = [[], ["--burn-in", "0.5"], ["--burn-in", "25%"]]
    assert [as_json(capsys, path, *o)[0]["draws"] for o in options] == [180, 100, 150]


@pytest.mark.parametrize("share", ["10", "1", "nan", "half"])
def test_a_burn_in_that_is_no_share_is_refused(capsys, share):
    with pytest.raises(SystemExit, match="2"):
        main([HEALTHY, "--burn-in", share])
    assert "0.25" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("error", "said"), [(MemoryError, "memory"), (KeyError, "Key")]
)
def test_a_failure_of_the_audit_is_no_verdict(monkeypatch, capsys, error, said):
    judge = batch.judge

    def failing(fit):
        if fit.record.files == ("brms_vot.rds",):
            raise error
        return judge(fit)

    monkeypatch.setattr(batch, "judge", failing)
    assert main([DIVERGENT, HEALTHY]) == 2
    out, err = capsys.readouterr()
    assert said in err and "passed" in out


def test_a_closed_pipe_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = process(DIVERGENT, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
def test_a_full_disk_is_no_verdict():
    with open("/dev/full", "w") as full:
        done = process(DIVERGENT, stdout=full)
        assert process(NO_FIT, stderr=full).returncode == 2
    assert done.returncode == 2 and done.stderr.count("\n") == 1


def test_no_file_gives_the_usage(capsys):
    with pytest.raises(SystemExit, match="2"):
        main([])
    assert "usage: mcmc-audit" in capsys.readouterr().err


def test_a_terminal_without_ipa_still_gets_the_report(tmp_path):
    path = tmp_path / "fit.csv"
    path.write_text("b_ʃ,.chain,.iteration\nNA,1,1\n", "utf-8")
    done = process(path, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (1, "")
    assert r"b_\u0283" in done.stdout


def test_from_a_file_to_its_report_needs_only_numpy(tmp_path):
    given = [DIVERGENT, *files("speakers-centred_?.csv"), *files("brms_vot.csv.gz")]
    listing = "print(*{name.split('.')[0] for name in sys.modules}, file=sys.stderr)"
    done = process(*given, "--json", "--html", tmp_path / "out.html", then=listing)
    loaded = set(done.stderr.splitlines()[-1].split()) - sys.stdlib_module_names
    libraries = {name for name in loaded if not name.startswith("_")}
    assert done.returncode == 1 and libraries == {"mcmc_audit", "mcmc_helpers", "numpy"}
