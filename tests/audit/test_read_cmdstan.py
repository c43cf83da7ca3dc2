"""CmdStan's files: every number lands in its place, and a broken run is refused."""

import gzip
from math import ceil

import numpy as np
import pytest

import mcmc_helpers as mh
from mcmc_audit.readers import as_fit, group_files

SAMPLER = "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__"
SETTINGS = """\
# stan_version_major = 2
# stan_version_minor = 39
# stan_version_patch = 0
# model = vot_model
# method = sample (Default)
#   sample
#     num_samples = {kept}
#     num_warmup = {warmup}
#     save_warmup = {save}
#     thin = {thin}
#     algorithm = hmc (Default)
#         engine = nuts (Default)
#             max_depth = 3
# id = {chain}
# data
#   file = /run{chain}/vot.json
# output
#   file = vot_{chain}.csv
"""


def text_of(chain, kept=6, warmup=4, save="false", thin=1):
    """One chain. Its mu is 100 * chain + the iteration, negated during warmup."""

    def rows(iterations, sign):
        return "".join(
            f"-7.5,0.9,0.5,2,3,{int(sign < 0 or s == chain)},8.5,"
            f"{sign * (100 * chain + s)},11,21,12,22,13,23\n"
            for s in range(0, iterations, thin)
        )

    return (
        SETTINGS.format(chain=chain, kept=kept, warmup=warmup, save=save, thin=thin)
        + f"{SAMPLER},mu,z.1.1,z.2.1,z.1.2,z.2.2,z.1.3,z.2.3\n"
        + (rows(warmup, -1) if save in ("true", "1") else "")
        + "# Adaptation terminated\n# Step size = 0.5\n"
        + rows(kept, 1)
        + "# \n#  Elapsed Time: 0.1 seconds (Warm-up)\n"
    )


@pytest.fixture
def read(tmp_path):
    def read(*texts):
        paths = [tmp_path / f"vot_{i}.csv" for i in range(1, len(texts) + 1)]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        return mh.read_draws(*paths)

    return read


@pytest.mark.parametrize("save", ["true", "1"])
@pytest.mark.parametrize(
    ("warmup", "kept", "thin"), [(4, 6, 1), (6, 9, 3), (7, 10, 3), (1, 7, 5)]
)
def test_saved_warmup_is_kept_apart(read, save, warmup, kept, thin):
    fit = read(*(text_of(c, kept, warmup, save, thin) for c in (1, 2)))
    start = np.array([[100], [200]])
    assert np.array_equal(fit["posterior/mu"], start + np.arange(0, kept, thin))
    assert np.array_equal(
        fit["warmup_posterior/mu"], -start - np.arange(0, warmup, thin)
    )
    assert fit["warmup_sample_stats/diverging"].sum() == 2 * ceil(warmup / thin)
    assert fit["sample_stats/diverging"].sum() == (2 if thin == 1 else 0)
    assert mh.summary(fit).loc["mu", "q5"] >= 100


@pytest.mark.parametrize("save", ["false (Default)", "0 (Default)"])
def test_without_saved_warmup_every_row_is_kept(read, save):
    fit = read(text_of(1, save=save))
    assert set(fit.children) == {"posterior", "sample_stats"}
    assert fit["posterior/mu"].values.tolist() == [[100, 101, 102, 103, 104, 105]]


def test_sampler_columns_get_arvizs_names_and_are_no_parameters(read):
    fit = read(text_of(1), text_of(2))
    assert list(fit["posterior"].data_vars) == ["mu", "z"]
    first = {k: v.values[0, 0] for k, v in fit["sample_stats"].data_vars.items()}
    assert first == dict(
        lp=-7.5,
        acceptance_rate=0.9,
        step_size=0.5,
        tree_depth=2,
        n_steps=3,
        diverging=False,
        energy=8.5,
        reached_max_treedepth=False,
    )
    assert fit["sample_stats/diverging"].dtype == bool
    assert np.argwhere(fit["sample_stats/diverging"].values).tolist() == [
        [0, 1],
        [1, 2],
    ]


def test_a_matrix_keeps_stans_indices(read):
    fit = read(text_of(1))
    assert fit["posterior/z"].values[0, 0].tolist() == [[11, 12, 13], [21, 22, 23]]
    assert mh.summary(fit).loc["z[2,1]", "mean"] == 21


def test_inf_and_nan_are_read_as_such(read):
    fit = read(text_of(1).replace("100,11,21,12,22,13", "100,inf,-inf,nan,-nan,+inf"))
    np.testing.assert_equal(
        fit["posterior/z"].values[0, 0],
        [[np.inf, np.nan, np.inf], [-np.inf, np.nan, 23]],
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace(SAMPLER, SAMPLER.upper()),
    ],
    ids=["CRLF", "BOM", "empty rows", "capitals"],
)
def test_harmless_changes_change_nothing(read, change):
    text = text_of(1, save="true")
    assert read(change(text)).identical(read(text))


def test_a_zipped_file_is_unzipped(read, tmp_path):
    (tmp_path / "vot.csv.gz").write_bytes(gzip.compress(text_of(1).encode()))
    assert mh.read_draws(tmp_path / "vot.csv.gz").identical(read(text_of(1)))


def test_the_headers_settings_reach_the_report(read):
    texts = [text_of(c, thin=2).replace("0.5,2,3", "0.5,3,7", 1) for c in (1, 2)]
    report = mh.audit(read(*texts))
    for setting in ("Stan 2.39.0", "4 warmup", "one draw in 2"):
        assert setting in report.methods_paragraph()
    assert "6 transitions, 2 hit the maximum" in report.problems[-1].seen
    assert any("thinned" in note for note in report.notes)


def test_a_run_cut_off_anywhere_is_refused(read):
    text = text_of(1, kept=2, warmup=1, save="true")
    for end in range(text.index("# id"), text.index("# \n")):
        with pytest.raises(ValueError, match=r"vot_1\.csv: .*cut off"):
            read(text[:end])


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (text_of(1), "same file is given twice"),
        (text_of(2, kept=5), "unequal length"),
        (text_of(2).replace(",mu,", ",nu,"), "different models"),
        (text_of(2).replace("vot_model", "f0_model"), "model is f0_model"),
        (text_of(2).replace("vot.json", "f0.json"), "data is .*f0.json"),
        (text_of(2, warmup=9), "num_warmup is 9"),
        (text_of(2, save="true").replace("= true", "= false"), "10 rows.*promises 6"),
        (text_of(2).replace(",201,", ",oops,"), "line 23 has 'oops'.*'mu'"),
        (text_of(2).replace(",201,", ",2\0\0,"), "line 23 is damaged"),
        (SETTINGS, "cut off before its first draw"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_a_chain_that_does_not_belong_is_refused_by_name(read, second, cause):
    with pytest.raises(ValueError, match=rf"vot_2\.csv: .*{cause}"):
        read(text_of(1), second)


@pytest.mark.parametrize("method", ["optimize", "variational", "pathfinder", "laplace"])
def test_other_methods_are_refused(read, method):
    with pytest.raises(ValueError, match=f"{method} method.*sample method"):
        read(text_of(1).replace("sample (Default)", method))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace("\n", ",,\n"),
        lambda text: "My VOT model\n" + text,
        lambda text: text.replace("lp__", "Lp"),
        lambda text: text.replace("num_warmup", "warmup"),
    ],
    ids=["semicolons", "tabs", "padded", "title", "renamed", "no warmup length"],
)
def test_a_file_saved_from_a_spreadsheet_is_refused_as_such(read, change):
    with pytest.raises(ValueError, match="not as CmdStan writes them.*spreadsheet"):
        read(change(text_of(1)))


def test_the_size_limit_is_applied_from_the_headers_alone(read, monkeypatch):
    with pytest.raises(ValueError, match="size limit"):
        read(text_of(1).replace("num_samples = 6", "num_samples = 20000000"))
    monkeypatch.setattr("mcmc_audit.readers.files.MAX_VALUES", 6 * 14)
    assert read(text_of(1))["posterior/mu"].size == 6
    with pytest.raises(ValueError, match="size limit"):
        read(text_of(1), text_of(2))


@pytest.mark.parametrize(
    "data",
    [
        ("/tmp/Rtmpa/standata-1f2e3d4c.json", "/tmp/Rtmpb/standata-9a8b7c6d5.json"),
        ("/tmp/tmpab_1cd2e/x1y2z3_4.json", "/tmp/tmp9f8g7h6i/qrstuvwx.json"),
    ],
)
def test_chains_from_two_cluster_jobs_are_one_run(read, data):
    texts = [
        text_of(c).replace(f"/run{c}/vot.json", name).replace(f"id = {c}", "id = 1")
        for c, name in enumerate(data, 1)
    ]
    assert read(*texts)["posterior/mu"].shape == (2, 6)


@pytest.mark.parametrize(("files", "promised"), [(1, 2), (2, 2), (3, 4)])
def test_the_headers_say_how_many_chains_each_job_ran(read, files, promised):
    job = "# num_chains = 2\n# id"
    fit = read(*(text_of(c).replace("# id", job) for c in range(1, files + 1)))
    assert as_fit(fit).record.chains_promised == promised


def test_a_fixed_param_run_is_refused(read):
    with pytest.raises(ValueError, match="fixed_param.*not MCMC"):
        read(text_of(1).replace("hmc (Default)", "fixed_param"))


RANDOM = ("/tmp/Rtmpa/standata-1f2e3d4c.json", "/tmp/Rtmpa/standata-9a8b7c6d5.json")


@pytest.mark.parametrize(
    ("data", "seeds", "ids", "sizes"),
    [
        (("english/data.json", "dutch/data.json"), "11", (1,), [1, 1]),
        (("vot/task1/data.json", "vot/task2/data.json"), "12", (1,), [1, 1]),
        (("vot/job_1/data.json", "vot/job_2/data.json"), "12", (1,), [2]),
        (("data.json", "./data.json"), "12", (1,), [2]),
        (RANDOM, "12", (1,), [2]),
        (RANDOM, "11", (1, 2, 3, 4), [4, 4]),
        (("data.json", "data.json"), "12", (1, 2), [2, 2]),
        (("data.json", "data.json"), "11", (1, 2), [2, 2]),
    ],
)
def test_other_data_and_jobs_of_several_chains_stay_apart(
    tmp_path, data, seeds, ids, sizes
):
    for job, name, seed in zip("ab", data, seeds, strict=True):
        for chain in ids:
            text = text_of(chain).replace(
                f"/run{chain}/vot.json", f"{name}\n# seed = {seed}"
            )
            (tmp_path / f"{job}_{chain}.csv").write_text(text)
    groups = group_files(sorted(tmp_path.iterdir(), key=lambda path: path.name[2]))
    assert list(map(len, groups)) == sizes
    assert len(groups) == 1 or all(len({p.name[0] for p in x}) == 1 for x in groups)
