"""The parser of R's format: any bytes give a fit or a refusal, in bounded memory."""

import gzip
import lzma
import struct
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmc_audit.readers import fits_in, fits_in_bytes, r_objects, rds, read_fit
from mcmc_audit.readers.files import FileError, opened
from mcmc_helpers import ar1

SAMPLES = Path(__file__).parent / "formats"


def peak_bytes(call):
    """Return the most that `call` held in objects and arrays, result included."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def words(*numbers):
    return struct.pack(f">{len(numbers)}i", *numbers)


HEADER = b"X\n" + words(2, 0, 0)
NULL = words(254)


def text(word):
    return words(0x40009, len(word)) + word.encode()


def r(value, **attributes):
    """Write a value as R does: a str, an array, or a list or dict of written values."""
    if isinstance(value, dict):
        attributes["names"] = r(tuple(value))
        value = list(value.values())
    if isinstance(value, str | tuple):
        value = (value,) if isinstance(value, str) else value
        kind, body = 16, words(len(value)) + b"".join(map(text, value))
    elif isinstance(value, list):
        kind, body = 19, words(len(value)) + b"".join(value)
    elif value is None:  # an S4 object
        kind, body = 25, b""
    else:
        kind, body = 14, words(np.size(value)) + np.asarray(value, ">f8").tobytes()
    cells = [words(0x402, 1) + text(k.rstrip("_")) + v for k, v in attributes.items()]
    return (
        words(kind | 0x200 * bool(cells)) + body + b"".join(cells) + NULL * bool(cells)
    )


def stanfit(draws, warmup=0, extra=0):
    """A stanfit of (chain, column, row) draws, whose statistics have `extra` rows."""
    chains, columns, rows = draws.shape
    flags = r({"divergent__": r(np.arange(extra + rows) < extra + warmup + 1)})
    sim = {
        "samples": r([r(list(map(r, chain)), sampler_params=flags) for chain in draws]),
        "fnames_oi": r(tuple(f"b[{i + 1}]" for i in range(columns))),
        "n_save": r(np.full(chains, rows)),
        "warmup2": r(np.full(chains, warmup)),
    }
    return r(None, mode=r(0.0), sim=r(sim), class_=r("stanfit"))


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "fit.rds").write_bytes(content)
        return read_fit(tmp_path / "fit.rds")

    return read


def test_statistics_may_have_warmup_that_the_draws_lack(read, rng):
    draws = rng.normal(size=(2, 3, 10))
    fit = read(HEADER + stanfit(draws, extra=6))
    assert np.array_equal(fit.arrays[0], draws.transpose(0, 2, 1))
    assert fit.statistics["diverging"].sum(axis=1).tolist() == [1, 1]


@pytest.mark.parametrize("on_trust", [1 << 27, 1 << 20])
def test_memory_is_in_proportion_to_the_draws(read, monkeypatch, on_trust):
    monkeypatch.setattr(r_objects, "ON_TRUST", on_trust)
    draws = np.ones((4, 250, 2000))
    content = HEADER + stanfit(draws, warmup=1000)
    zipped = gzip.compress(content, 1)
    assert peak_bytes(lambda: read(zipped)) < len(content) + 3 * draws.nbytes / 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (r({"vot": r(1.0)}, class_=r("data.frame")), "a data frame, not a fit"),
        (r(None, class_=r("glmerMod")), "an lme4 fit"),
        (r([], class_=r(("glm", "lm"))), "a glm fit"),
        (r([], class_=r("inla")), 'class "inla"'),
        (r(np.ones(4), dim=r(np.array([2, 2]))), "does not say where its chains are"),
        (r([r("a")]), "a list with no fit"),
        (r(None, mode=r(2.0), class_=r("stanfit")), "holds no draws"),
        (r({"algorithm": r("pathfinder")}, class_=r("brmsfit")), "Pathfinder"),
        (r({"algorithm": r("optimizing")}, class_=r("stanreg")), "optimizer"),
        (r([], class_=r("CmdStanLaplace")), "Laplace"),
        (r([], class_=r("CmdStanMCMC")), "save_object"),
        (r([r(np.ones(3)), r(np.ones(4))], class_=r("mcmc.list")), "unequal length"),
        (words(19, 1) * 5000 + NULL, "200 levels"),
        (words(0x403) + NULL * 2 + words(21, 0) * 5000, "200 levels"),
        (words(14, 2**31 - 1), "damaged"),
        (words(19, -1, 2**20, 0), "damaged"),
        (words(0x7FF), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_what_the_object_is(read, content, message):
    with pytest.raises(ValueError, match=rf"fit\.rds: .*{message}"):
        read(HEADER + content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"A\n3\n263427\n", "ascii = TRUE"),
        (b"version https://git-lfs", "not a file that R saved"),
        (gzip.compress(HEADER + r("a"))[:-9], "cut off"),
        (lzma.compress(HEADER + r("a"))[:30] + b"\0" * 40, "damaged"),
        (
            b"RDX2\n" + HEADER + words(0x402, 1) + text("vot") + r(1.0) + NULL,
            "workspace holds no fit: vot is a plain R value",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_what_the_file_is(read, content, message):
    with pytest.raises(ValueError, match=rf"fit\.rds: .*{message}"):
        read(content)


def test_the_limit_on_unzipped_size_is_applied_before_memory_is_taken(
    read, monkeypatch
):
    monkeypatch.setattr(r_objects, "ON_TRUST", 1 << 20)
    monkeypatch.setattr(r_objects, "MAX_UNZIPPED", 30_000_000)
    bomb = gzip.compress(HEADER + r(np.zeros(4_000_000)), 1)

    def refused():
        with pytest.raises(ValueError, match="limit.*when unzipped"):
            read(bomb)

    assert peak_bytes(refused) < 8_000_000


@pytest.mark.parametrize(("limit", "kind"), [("MAX_BUILT", 19), ("MAX_PASSED", 20)])
def test_the_number_of_objects_is_limited(read, monkeypatch, limit, kind):
    monkeypatch.setattr(rds, limit, 100)
    with pytest.raises(ValueError, match="past the limit of 100 "):
        read(HEADER + words(kind, 200) + NULL * 200)


@pytest.mark.parametrize(
    ("deviances", "rho", "names"),
    [
        ((300, 300, 300), 0, [None]),
        ((300, 304, 300), 0, ["[[1]] and [[3]]", "[[2]]"]),
        ((300, 304, 308), 0, ["[[1]]", "[[2]]", "[[3]]"]),
        # These may be chains of one analysis that have not met.
        ((300, 304, 300), 0.995, [None]),
        ((np.nan, np.nan), 0, [None]),
    ],
)
def test_mcmcglmm_runs_on_other_data_are_told_by_deviance(deviances, rho, names, rng):
    def run(deviance):
        parts = {
            "Sol": r(rng.normal(size=1000)),
            "VCV": r(ar1(1000, rho=rho, rng=rng)),
            "Deviance": r(rng.normal(deviance, 4, 1000)),
        }
        return r(parts, class_=r("MCMCglmm"))

    found = fits_in_bytes(HEADER + r(list(map(run, deviances))))
    assert [name for name, _ in found] == names


def coda(*draws):
    return r(np.array(draws), class_=r("mcmc"))


def function_holding(fit):
    """A closure, whose environment has the global one for its parent."""
    frame = words(0x402, 1) + text("m") + fit + NULL
    return words(0x403, 4, 0, 253) + frame + NULL * 4


@pytest.mark.parametrize(
    ("holder", "name"),
    [
        (lambda fit: r(1.0, model=fit), "$b (attribute model)"),
        (function_holding, "$b (its environment)$m"),
    ],
)
def test_a_fit_in_an_attribute_or_a_function_is_found_unless_it_is_a_copy(holder, name):
    def first_draws(held):
        found = fits_in_bytes(HEADER + r({"b": holder(held), "a": coda(1, 2)}))
        return {name: read().quantity(0)[0, 0] for name, read in found}

    assert first_draws(coda(3, 4)) == {name: 3, "$a": 1}
    assert first_draws(coda(1, 2)) == {"$a": 1}


def test_sequences_that_r_holds_in_short_count_towards_the_limit(read):
    info = words(2, 1) + text("compact_intseq") + NULL
    column = words(238) + info + r(np.array([3e7, 1, 1])) + NULL
    with pytest.raises(ValueError, match="limit of 20,000,000 objects"):
        read(HEADER + r([r({"x": column})], class_=r(("draws_list", "draws"))))


def unzipped(name):
    with opened(SAMPLES / name) as file:
        return file.read()


def test_a_leap_past_the_compiled_model_changes_nothing(read, monkeypatch):
    data = unzipped("brm_multiple.rds")
    assert rds.unserialize(data).attr("names").stream.leapt
    expected = read(data).record
    # A class name within the model, where a leap would land too early.
    decoy = data.replace(
        b"\0\0\0\x10\0\0\0\1" + text("anon_model"), r("stanfit", a=NULL)[:23] + NULL
    )
    assert decoy.count(rds.STANFIT) > 1
    assert read(decoy).record == expected
    monkeypatch.setattr(rds, "STANFIT", b"found nowhere")
    assert read(data).record == expected


STEMS = "brms_cmdstanr cmdstanr draws_df draws_rvars draws_matrix mcmcglmm stanfit"
STEMS += " containers"
FUZZED = {stem: unzipped(f"{stem}.rds") for stem in STEMS.split()}
UNREADABLE = ("$partly_read", "$ulam[[2]]")
ODD_WORDS = [0, 1, 2, 4, 6, 13, 14, 16, 19, 21, 238, 254, 511, 0x402, -1, 2**31 - 1]


@pytest.mark.parametrize("name", FUZZED)
@given(data=st.data())
def test_any_damage_gives_a_fit_or_a_refusal(tmp_path_factory, name, data):
    content = bytearray(FUZZED[name])
    places = st.integers(0, len(content) - 1)
    for at in data.draw(st.lists(places, min_size=1, max_size=3)):
        new = data.draw(st.sampled_from(ODD_WORDS).map(words) | st.binary(max_size=4))
        content[at : at + 4] = new
    path = tmp_path_factory.getbasetemp() / "fuzzed.rds"
    path.write_bytes(content)
    try:
        found = fits_in(path)
        fits = [read() for label, read in found if label not in UNREADABLE]
    except FileError:
        return
    assert fits and all(x.shape[:2] == fit.shape for fit in fits for x in fit.arrays)


def test_a_file_cut_off_anywhere_is_refused(read):
    data = unzipped("several.RData")
    for end in [*range(1, len(data), 997), len(data) - 1]:
        with pytest.raises(FileError):
            read(data[:end])


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("CP1250", "cp1250"), ("UTF-8", "utf-8"), ("ANSI_X3.4-1968", "utf-8")],
)
def test_unmarked_text_is_in_the_encoding_that_the_file_declares(
    read, declared, encoding
):
    name = "b_řeč".encode(encoding)
    names = r([NULL, words(16, 1, 9, len(name)) + name])
    chain = r(np.ones(3), dim=r(np.array([3, 1])), dimnames=names, class_=r("mcmc"))
    header = b"X\n" + words(3, 0, 0, len(declared)) + declared.encode()
    assert read(header + chain).labels == ["b_řeč"]


@pytest.mark.parametrize("odd", ["", "x" * 63, "x" * 64, "\t\0\0\0\1"])
def test_a_long_vector_of_text_is_passed_over_exactly(odd):
    column = (*map(str, range(1500)), odd, *map(str, range(1700)))
    x = rds.unserialize(HEADER + r({"word": r(column), "after": r(7.0)}))
    assert (x["word"].strings(), x["after"].scalar()) == (list(column), 7)
