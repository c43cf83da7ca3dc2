"""BEAST's and MrBayes's logs, and which of many files are one run."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import mcmc_helpers as mh
from mcmc_audit.readers import as_fit, group_files, read_fit

# tools/data/log_samples.py made the logs.
SAMPLES = Path(__file__).parent / "formats"


def log(rows, every=10, start=0):
    """A log whose age is its step, so that each row shows where it came from."""
    steps = range(start, start + rows * every, every)
    return "Sample\tposterior\tage\n" + "".join(f"{s}\t-7.5\t{s}.5\n" for s in steps)


@pytest.fixture
def read(tmp_path):
    def read(*texts, **options):
        paths = [tmp_path / f"run{i + 1}.log" for i in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        return read_fit(*paths, **options)

    return read


@pytest.mark.parametrize(
    ("files", "program", "header", "density"),
    [
        ("beast1.log", "BEAST", "state", [1]),
        ("beast2.log", "BEAST", "Sample", [1]),
        ("mrbayes.run1.p mrbayes.run2.p", "MrBayes", "Gen", [1, 2]),
    ],
)
def test_what_the_programs_write(files, program, header, density):
    paths = [SAMPLES / name for name in files.split()]
    fit = read_fit(*paths)
    names, *rows = (header + paths[-1].read_text().split(f"\n{header}")[1]).splitlines()
    values = np.loadtxt(rows)
    assert fit.labels == names.split()[1:]
    assert np.array_equal(np.array(fit.arrays)[:, -1].T, values[4:, 1:])
    assert np.array_equal(np.array(fit.warmup.arrays)[:, -1].T, values[:4, 1:])
    assert np.array_equal(fit.statistics["lp"][-1], values[4:, density].sum(axis=1))
    record = fit.record
    assert (record.program, record.burn_in, fit.can_diverge) == (program, 0.1, False)
    assert (record.warmup, record.thin) == (40, 10)
    # BEAST logs its log density, so that is not counted twice.
    assert len(fit.with_lp().labels) == len(fit.labels) + len(density) - 1


@pytest.mark.parametrize(("share", "dropped"), [(0, 0), (0.29, 29), (0.999, 99)])
def test_burn_in_is_a_share_rounded_down(read, share, dropped):
    assert read(log(100), burn_in=share).quantity(1)[0, 0] == 10 * dropped + 0.5


@pytest.mark.parametrize("share", [10, 1, -0.1, "0.1", np.nan])
def test_a_burn_in_that_is_no_share_is_refused(read, share):
    with pytest.raises(ValueError, match="share.*0.25"):
        read(log(100), burn_in=share)


def test_unequal_runs_are_compared_on_their_last_draws(read):
    fit = read(log(300), log(100))
    assert fit.quantity(1)[:, [0, -1]].tolist() == [[2100.5, 2990.5], [100.5, 990.5]]
    assert fit.warmup.quantity(1)[:, -1].tolist() == [2090.5, 90.5]
    assert fit.record.lengths == (300, 100)


@pytest.mark.parametrize("cut", [1, 3, 12])
def test_a_line_that_is_still_being_written_is_left_out(read, cut):
    fit = read(log(30)[:-cut])
    assert fit.record.unfinished and fit.quantity(1)[0, -1] == 280.5


HEAD, BODY = log(30).split("\n", 1)
SAME = {
    "rows end in a tab": log(30).replace("\n", "\t\n"),
    "only the names do": f"{HEAD}\t\n{BODY}",
    "Windows": "\ufeff" + log(30).replace("\n", "\r\n"),
    "a long model": "#<input/>\n" * 2000 + log(30),
    "title and empty rows": "Bai, first run\n" + log(30).replace("\n", "\n\t\t\n"),
    "commas": log(30).replace("\t", ","),
    "decimal commas": log(30).replace("\t", ";").replace(".", ","),
    "resumed": log(15) + log(16, start=140).split("\n", 1)[1],
    "a column of words": f"{HEAD}\troot\n" + BODY.replace("\n", "\tYunnan\n"),
}


@pytest.mark.parametrize("way", SAME)
def test_every_way_of_saving_gives_the_same_draws(read, way):
    fit = read(SAME[way])
    assert fit.labels == ["posterior", "age"]
    assert fit.quantity(1).tolist() == [list(np.arange(30.5, 300, 10))]
    assert fit.record.skipped == ("root",) * ("root" in SAME[way])


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (log(30).replace("age", "rate"), "different columns"),
        (log(30, every=20), "every 20 and 10 steps"),
        (log(30) + BODY, "from 290 back to 0"),
        (log(30).replace("250.5", "oops"), "line 27 has 'oops'"),
        (log(1), "hardly any rows"),
        ("#NEXUS\nbegin trees;\n", r"trees.*\.log"),
        ((SAMPLES / "rstan_1.csv").read_text(), "different programs"),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
def test_a_log_that_does_not_belong_is_refused_by_name(read, second, cause):
    with pytest.raises(ValueError, match=rf"run2\.log: .*{cause}"):
        read(log(40), second)


def test_a_table_of_observations_is_no_log(tmp_path):
    (tmp_path / "vot.csv").write_text("sample,vot\n1,17.9\n2,20.1\n3,16.2\n")
    with pytest.raises(ValueError, match="not a log"):
        mh.read_draws(tmp_path / "vot.csv")


def test_files_are_sorted_into_runs(tmp_path):
    for path in SAMPLES.iterdir():
        shutil.copy(path, tmp_path)
    for i in (1, 2):
        chain = (SAMPLES / f"rstan_{i}.csv").read_text()
        (tmp_path / f"refit_{i}.csv").write_text(
            chain.replace("delta=0.8", "delta=0.9")
        )
        run = (SAMPLES / f"mrbayes.run{i}.p").read_text()
        (tmp_path / f"other{i}.p").write_text(run.replace("ID: ", "ID: 1"))
    (tmp_path / "damaged.csv").write_bytes(b"\xff\0")
    runs = [
        "rstan_1.csv rstan_2.csv",
        "refit_1.csv refit_2.csv",
        "mrbayes.run1.p mrbayes.run2.p",
        "other1.p other2.p",
        *("beast1.log", "beast2.log", "brms.rds", "coda.rds"),
        *("damaged.csv", "missing.csv"),
    ]
    mixed = [run.split()[0] for run in runs] + [run.split()[1] for run in runs[:4]]
    groups = group_files(tmp_path / name for name in mixed)
    assert [" ".join(path.name for path in group) for group in groups] == runs


def test_a_published_log_gives_loganalysers_means(reference):
    table = mh.summary(mh.read_draws(reference / "beast/dravidian.log.gz"))
    lines = (reference / "beast/dravidian.loganalyser.txt").read_text().splitlines()
    for name, mean, *_ in map(str.split, lines[1:11]):
        # LogAnalyser writes eight characters, so the last digit may be off by one.
        last = 10.0 ** -len(mean.partition(".")[2])
        assert table.loc[name, "mean"] == pytest.approx(float(mean), abs=last)


@pytest.mark.parametrize(
    ("comment", "version"),
    [
        ("# BEAST v1.10.4 Prerelease #bc6cbd9", "1.10.4"),
        ("# BEAST X v10.5.0\n# /opt/BEAST 1.8.4/in.xml", "10.5.0"),
        ("#Generated by BEAST 2.7.6", "2.7.6"),
        ("[MrBayes v3.2.7]", "3.2.7"),
        ('#<?xml version="1.0"?><input spec="beast.core.Distribution">', None),
    ],
)
def test_a_version_is_taken_from_a_comment(tmp_path, comment, version):
    (tmp_path / "a.log").write_text(f"{comment}\n{log(20)}")
    assert read_fit(tmp_path / "a.log").record.version == version


def test_a_long_run_is_kept_whole_beside_a_short_one(read, tmp_path):
    fit = read(log(300), log(100))
    tree = mh.read_draws(*sorted(tmp_path.iterdir()))
    tree.to_netcdf(tmp_path / "fit.nc")
    for each in (fit, as_fit(tree), read_fit(tmp_path / "fit.nc")):
        ends = [run.quantity(1)[0, [0, -1]].tolist() for run in each.whole_runs]
        assert ends == [[300.5, 2990.5], [100.5, 990.5]]
    assert not as_fit(tree.isel(draw=slice(5, None))).whole_runs
    assert not read(log(100), log(100, start=10)).whole_runs


def test_the_interval_is_that_of_the_kept_rows(read):
    resumed = log(30) + log(300, every=100, start=390).split("\n", 1)[1]
    assert read(resumed).record.thin == 100
    assert read(resumed, burn_in=0).record.thin is None


def test_a_latin_1_byte_in_a_comment_does_no_harm(tmp_path):
    (tmp_path / "a.log").write_bytes(f"# Sámi\n{log(30)}".encode("latin-1"))
    assert read_fit(tmp_path / "a.log").shape == (1, 27)


def test_logs_that_state_different_models_stay_apart(read, tmp_path):
    first = (SAMPLES / "beast2.log").read_text()
    other_start = first.replace('Parameter">1.0<', 'Parameter">9.0<')
    with pytest.raises(ValueError, match="run3.log: .*different models or data"):
        read(first, other_start, first.replace('value="5.0"', 'value="50.0"'))
    assert list(map(len, group_files(sorted(tmp_path.iterdir())))) == [2, 1]


def test_revbayes_may_join_its_runs_in_one_file(read):
    rows = (f"{s}\t{s % 2}\t-7.5\t{s}.5\t(a:1,b:1);\n" for s in range(40))
    fit = read("Iteration\tReplicate_ID\tPosterior\tage\ttree\n" + "".join(rows))
    assert (fit.program.name, fit.labels) == ("RevBayes", ["Posterior", "age"])
    assert fit.quantity(1)[:, :2].tolist() == [[4.5, 6.5], [5.5, 7.5]]
    assert (fit.record.skipped, fit.record.thin) == (("tree",), None)


@pytest.mark.parametrize("since", [3, 30])
def test_a_revbayes_vector_that_changes_length_is_named_as_the_cause(read, since):
    times = ["\t0.5" * (1 + (s >= since)) for s in range(40)]
    rows = "".join(f"{s}\t-7.5{each}\t{s}.5\n" for s, each in enumerate(times))
    with pytest.raises(ValueError, match=f"line {since + 2} .* vector changes length"):
        read(f"Iteration\tPosterior\ttimes[1]\trate\n{rows}")


def test_bayestraits_has_dropped_its_burn_in(read):
    options = "Options:\nSeed:   77\nBurn in:   500\n" + "Cores:   1\n" * 30
    rows = "".join(f"{s}\t-7.5\t3\t{s}.5\t\n" for s in range(600, 2600, 100))
    text = f"{options}Iteration\tLh\tTree No\tq01\t\n{rows}"
    fit = read(text)
    assert (fit.program.name, fit.labels) == ("BayesTraits", ["Lh", "q01"])
    assert (fit.shape, fit.record.warmup, fit.record.seeds) == ((1, 20), 500, ("77",))
    assert read(text, burn_in=0.5).shape == (1, 10)
    with pytest.raises(ValueError, match="maximum likelihood"):
        read("Options:\nTree No\tLh\tq01\t\n1\t-7.5\t2.5\t\n")
