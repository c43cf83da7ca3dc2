"""pyproject.toml, requirements.lock and environment.yml must tell one story."""

import tomllib

import pytest
import yaml
from contents import ROOT
from packaging.requirements import Requirement

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
EXTRAS = PROJECT["project"]["optional-dependencies"]
DEPENDENCIES = sum(EXTRAS.values(), PROJECT["project"]["dependencies"])
GROUPS = {
    name: [line for line in group if isinstance(line, str)]  # not included groups
    for name, group in PROJECT["dependency-groups"].items()
}


def by_name(lines):
    return {wanted.name: wanted.specifier for wanted in map(Requirement, lines)}


@pytest.fixture
def locked():
    lines = (ROOT / "requirements.lock").read_text(encoding="utf-8").splitlines()
    return {name: pin.version for name, (pin,) in by_name(lines).items()}


@pytest.fixture
def conda():
    text = (ROOT / "environment.yml").read_text(encoding="utf-8")
    *entries, rest = yaml.safe_load(text)["dependencies"]
    # In conda, "=4" means any 4.x, and matplotlib-base is Matplotlib without Qt.
    entries = [
        entry if "==" in entry or "=" not in entry else entry.replace("=", "==") + ".*"
        for entry in entries
    ]
    return by_name(entry.replace("-base", "") for entry in entries + rest["pip"])


def test_the_lock_meets_every_requirement(locked):
    for name, wanted in by_name(sum(GROUPS.values(), DEPENDENCIES)).items():
        assert wanted.contains(locked[name], prereleases=True), name


def test_conda_has_what_it_takes_to_run_build_and_test(conda):
    groups = [
        GROUPS[name] for name in GROUPS.keys() - {"peers", "browser", "tidy", "lint"}
    ]
    assert set(conda) == {"python", *by_name(sum(groups, DEPENDENCIES))}


def test_conda_has_the_locked_versions(conda, locked):
    python = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
    assert conda.pop("python") == f"=={python}.*"
    for name, wanted in conda.items():
        assert wanted.contains(locked[name], prereleases=True), name
    for name in by_name(DEPENDENCIES):
        assert conda[name] == f"=={locked[name]}"
