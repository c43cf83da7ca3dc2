"""A table from R gives the same draws however it was saved, or says what is wrong."""

import csv
import io
import re

import numpy as np
import pytest

import mcmc_helpers as mh
from mcmc_audit.readers import as_fit, files

PARAMETERS = ["b_ʃ", "r_speaker[s01,Intercept]", "r_speaker[s02,Intercept]"]
NAMES = [*PARAMETERS, "lp__", ".chain", ".iteration", ".draw", "divergent__"]
# Twelve draws a chain, so that sorting .iteration as text would show.
DRAWS = np.random.default_rng(1).normal(size=(2, 12, 3))
ROWS = [
    [*DRAWS[c, s].tolist(), -7.5, c + 1, s + 1, 12 * c + s + 1, int((c, s) == (1, 4))]
    for c in range(2)
    for s in range(12)
]


def saved(names=NAMES, rows=ROWS, sep=",", dec=".", quoting=csv.QUOTE_MINIMAL):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=sep, quoting=quoting, lineterminator="\n")
    writer.writerow(names)
    writer.writerows([str(cell).replace(".", dec) for cell in row] for row in rows)
    return file.getvalue()


def numbered(label):
    return [[label.format(i + 1), *row] for i, row in enumerate(ROWS)]


def with_column(name, values):
    rows = [[*row, value] for row, value in zip(ROWS, values, strict=True)]
    return saved([*NAMES, name], rows)


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "fit.csv").write_bytes(text.encode())
        return mh.read_draws(tmp_path / "fit.csv")

    return read


CLEAN = saved()
HEAD, BODY = CLEAN.split("\n", 1)
SAME = {
    "readr": CLEAN,
    "write.csv": saved(["", *NAMES], numbered("{}")),
    "write.csv2": saved(["", *NAMES], numbered("{}"), ";", ","),
    "write.table": saved(NAMES, numbered("{}"), " "),
    "quote = FALSE": CLEAN.replace('"', ""),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "quoted decimal commas": saved(dec=","),
    "semicolons and points": saved(sep=";"),
    "tabs": saved(sep="\t"),
    "tabs and decimal commas": saved(sep="\t", dec=","),
    "spaces after commas": saved(sep="|", quoting=csv.QUOTE_ALL).replace("|", ", "),
    "row names as text": saved(["", *NAMES], numbered("draw {}")),
    "row names as decimals": saved(["", *NAMES], numbered("{}.0")),
    "row names read back by R": saved(["X", *NAMES], numbered("{}")),
    "row names read back by readr": saved(["...1", *NAMES], numbered("{}")),
    "merged with nuts_params": with_column("Chain", [row[4] for row in ROWS]),
    "shuffled": saved(rows=[ROWS[i] for i in np.random.default_rng(1).permutation(24)]),
    "thinned": saved(rows=[[*r[:5], 5 * r[5], *r[6:]] for r in ROWS]),
    "TRUE and FALSE": saved(rows=[[*r[:7], str(r[7] == 1).upper()] for r in ROWS]),
    "capitals": saved([*PARAMETERS, *map(str.upper, NAMES[3:])]),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,,,,,\n\n"),
    "title": "Draws from fit.chains.rds\n\n" + CLEAN,
    "sep line": "sep=;\n" + saved(sep=";", dec=","),
    "remarks": with_column("Remarks", ["checked", ""] * 12),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "rows end in a separator": HEAD + "\n" + BODY.replace("\n", ",\n"),
}


@pytest.mark.parametrize("way", SAME)
def test_every_way_of_saving_gives_the_same_draws(read, way):
    fit = read(SAME[way])
    assert list(mh.summary(fit).index) == PARAMETERS
    assert np.array_equal(fit["posterior/b_ʃ"], DRAWS[..., 0])
    assert np.array_equal(fit["posterior/r_speaker"][..., 0], DRAWS[..., 1:])
    assert set(fit["sample_stats"].data_vars) == {"lp", "diverging"}
    assert np.argwhere(fit["sample_stats/diverging"].values).tolist() == [[1, 4]]


@pytest.mark.parametrize("name", ["X", "V1", "Chain"])
def test_a_parameter_named_like_a_counter_is_kept(read, name):
    fit = read(with_column(name, DRAWS[..., 0].ravel()))
    assert np.array_equal(fit["posterior"][name], DRAWS[..., 0])


@pytest.mark.parametrize(
    "name", ["r_speaker[s03,days]", "r_speaker[s,3,Intercept]", "r_speaker", "draw"]
)
def test_a_name_that_fits_no_array_loses_no_column(read, name):
    means = mh.summary(read(with_column(name, [9] * 24)))["mean"]
    assert sorted(means) == pytest.approx(sorted([*DRAWS.mean(axis=(0, 1)), 9]))


def test_a_comma_in_a_name_is_not_taken_for_the_separator(read):
    fit = read("poly(x,2);.chain;.iteration\n0,5;1;1\n")
    assert fit["posterior"]["poly(x,2)"].item() == 0.5


@pytest.mark.parametrize(("sep", "dec"), [(",", "."), (";", ",")])
def test_rs_special_and_tiny_values(read, sep, dec):
    cells = ["NA", "NaN", "Inf", "-Inf", "1.5e-300", "0." + "0" * 20 + "123"]
    rows = [[cell, 1, i] for i, cell in enumerate(cells)]
    fit = read(saved(["x", ".chain", ".iteration"], rows, sep, dec))
    expected = [np.nan, np.nan, np.inf, -np.inf, 1.5e-300, 1.23e-21]
    np.testing.assert_equal(fit["posterior/x"].values[0], expected)


def test_a_missing_divergence_flag_is_not_taken_for_none(read):
    fit = read(saved(rows=[[*ROWS[0][:7], "NA"], *ROWS[1:]]))
    assert "divergences_missing" in [p.kind for p in mh.audit(fit).problems]


def test_rows_in_several_batches_stay_in_order(read):
    rows = "".join(f"{i},1,{i}\n" for i in range(50_003))
    fit = read("x,.chain,.iteration\n" + rows)
    assert np.array_equal(fit["posterior/x"][0], np.arange(50_003))


REFUSED = {
    "no .chain column": CLEAN.replace(".chain", "chain"),
    "no .iteration column": CLEAN.replace(".iteration", "step"),
    "no rows": HEAD,
    "no parameters": saved(NAMES[3:], [row[3:] for row in ROWS]),
    "chain 2 has 11 draws and chain 1 has 12": saved(rows=ROWS[:-1]),
    "same .chain and .iteration": saved(rows=ROWS + ROWS),
    "has gaps": saved(rows=[row for row in ROWS if row[5] != 5]),
    "whole numbers": CLEAN.replace("-7.5,2,", "-7.5,NA,"),
    "line 25 fills 4 columns, not 8": CLEAN[: CLEAN.rindex("7.5")],
    "line 25 has an empty cell": CLEAN[:-2],
    "line 25 fills 9 columns, not 8": CLEAN[:-1] + ",3\n",
    "line 26 has 'b_ʃ', not a number": CLEAN + CLEAN,
    "line 2 has '#NAME?'": CLEAN.replace("-7.5", "#NAME?"),
    "decimal mark seems to be ','": saved(sep=";", dec=",").replace("-7,5", "1.234"),
    "2 columns are called 'b_ʃ'": with_column("b_ʃ", [1] * 24),
    "column 9 has values but no name": with_column("", DRAWS[..., 0].ravel()),
    "line 2 has 'no'": with_column("divergent", ["no"] * 24),
    "line 2 has '2,001.5'": with_column("total", ["2,001.5"] * 24),
    "have weights": with_column(".log_weight", [0] * 24),
    "variational": with_column("lp_approx__", [0] * 24),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_faulty_table_is_refused_with_its_name_and_the_cause(read, cause):
    with pytest.raises(ValueError, match=rf"fit\.csv: .*{re.escape(cause)}"):
        read(REFUSED[cause])


def test_a_table_past_the_size_limit_is_refused_before_it_is_parsed(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_VALUES", 24 * 8)
    assert read(CLEAN)["posterior/b_ʃ"].size == 24
    monkeypatch.setattr(files, "MAX_VALUES", 24 * 8 - 1)
    with pytest.raises(ValueError, match="size limit"):
        read(CLEAN.replace("-7.5", "unparsable"))


@pytest.mark.parametrize("quoting", ["quoted", "bare"])
def test_names_with_intervals_and_slashes_are_kept(read, quoting):
    names = ["r_age[[20,30),Intercept]", "r_age[(30,40],Intercept]", "b_f1/f2"]
    text = saved([*names, *NAMES[3:]])
    fit = read(text if quoting == "quoted" else text.replace('"', ""))
    assert list(mh.summary(fit).index) == names
    assert fit["posterior/r_age"].shape == (2, 12, 2, 1)


@pytest.mark.parametrize("way", [{}, {"sep": ";", "dec": ","}, {"dec": ","}])
@pytest.mark.parametrize("digits", [4, 6])
def test_the_digits_of_the_file_are_recorded(read, digits, way):
    rows = [[f"{cell * 1e-7:.{digits}g}" for cell in r[:3]] + r[3:] for r in ROWS]
    assert as_fit(read(saved(rows=rows, **way))).record.digits == digits


def test_running_out_of_memory_is_not_blamed_on_the_file(read, monkeypatch):
    def exhausted(*args, **options):
        raise MemoryError

    monkeypatch.setattr(np, "loadtxt", exhausted)
    with pytest.raises(MemoryError):
        read(CLEAN)
