"""Files that hold no draws get one line: the file, the cause and what to do."""

import gzip

import pytest

import mcmc_helpers as mh
from mcmc_audit.readers import files

TABLE = "café,.chain,.iteration\n0.5,1,1\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("fit.csv", b"", "empty. Check"),
        ("fit.csv", b"\xef\xbb\xbf\r\n,,\r\n", "empty. Check"),
        ("fit.xlsx", b"PK\3\4\0\0", "workbook's table of draws as CSV"),
        ("fit.csv", TABLE.encode("cp1252"), "not UTF-8.*CSV UTF-8"),
        ("fit.csv", TABLE.encode("utf-16"), "not UTF-8.*CSV UTF-8"),
        ("paper.pdf", b"%PDF-1.7\n\xe2\0", "a PDF.*saveRDS"),
        ("fit.qs2", b"\x0b\x0e\x0a\xc1\1\0", "qs2. Read it in R.*saveRDS"),
        ("model.R", "# café\nfit <- brm(y ~ x)\n".encode("cp1252"), "not a saved fit"),
        ("plot.png", b"\x89PNG\r\n\x1a\n\0\0", "not a saved fit"),
        ("fit.csv.gz", gzip.compress(TABLE.encode(), mtime=0)[:-9], "cut off.*again"),
        ("fit.csv", b"speaker,vot\ns01,17.9\n", r"no \.chain column.*saveRDS"),
        ("fit.csv", b"lp__,mu\n-7,0.5\n", "CmdStan's files as it wrote them"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message(tmp_path, name, content, message):
    path = tmp_path / name
    path.write_bytes(content)
    with pytest.raises(ValueError, match=message) as error:
        mh.read_draws(path)
    assert str(error.value).startswith(f"{path}: ") and "\n" not in str(error.value)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(ValueError, match=r"fit\.csv: there is no such file"):
        mh.read_draws(tmp_path / "fit.csv")
    with pytest.raises(ValueError, match="this is a folder"):
        mh.read_draws(tmp_path)


@pytest.mark.parametrize("arguments", [(), (["a.csv", "b.csv"],)])
def test_anything_but_names_gets_the_right_call(arguments):
    with pytest.raises(ValueError, match=r"read_draws\(\*names\)"):
        mh.read_draws(*arguments)


def test_two_tables_are_never_pooled(tmp_path):
    first, second = tmp_path / "a.csv", tmp_path / "b.csv"
    first.write_text(TABLE, "utf-8")
    second.write_text(TABLE.replace("0.5,1", "0.7,2"), "utf-8")
    with pytest.raises(ValueError, match="cannot be pooled"):
        mh.read_draws(first, second)
    with pytest.raises(ValueError, match="given twice"):
        mh.read_draws(first, first)


@pytest.mark.parametrize(("name", "pack"), [("a.csv", bytes), ("a.gz", gzip.compress)])
def test_the_size_limit_counts_unzipped_bytes(tmp_path, monkeypatch, name, pack):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    (tmp_path / name).write_bytes(pack(TABLE.encode() + b"0.5,1,1\n" * 200))
    with pytest.raises(ValueError, match="size limit.*log_lik"):
        mh.read_draws(tmp_path / name)


def test_a_star_before_one_name_does_no_harm(tmp_path):
    (tmp_path / "fit.csv").write_text(TABLE, "utf-8")
    assert mh.read_draws(*str(tmp_path / "fit.csv"))["posterior/café"].item() == 0.5
    with pytest.raises(ValueError, match=r"fti\.csv: there is no such file"):
        mh.read_draws(*"fti.csv")
