"""Reuse a chapter's outputs only while nothing that made them has changed.

MyST-NB's cache looks at a notebook's own code and nothing else. So the cache is
kept in a folder named after everything else that the code can depend on.
"""

import hashlib
import shutil
import sys
from importlib.metadata import distributions
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

# What a chapter may import or read.
INPUTS = (
    "mcmc_audit/**/*",
    "mcmc_helpers/**/*",
    "book/*.py",
    "book/data/**/*",
    "tools/data/stan/*",
    "tools/site/narrow_figure.py",
)


def fingerprint(root: Path) -> str:
    """Digest the code and data under `root`, Python, and the installed libraries."""
    libraries = sorted({f"{found.name} {found.version}" for found in distributions()})
    digest = hashlib.sha256(repr([sys.version, libraries]).encode())
    for pattern in INPUTS:
        for path in sorted(root.glob(pattern)):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.relative_to(root).as_posix().encode())
                digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def choose_cache(app: Sphinx, config: Config) -> None:
    """Point MyST-NB at the cache for the present inputs, and delete any other."""
    cache = Path(app.outdir).parent / "executed" / fingerprint(Path(app.srcdir))
    if not cache.exists() and cache.parent.exists():
        shutil.rmtree(cache.parent)
    config.nb_execution_cache_path = str(cache)


def every_page(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> set[str]:
    """Have Sphinx read all pages again, since it would skip an unchanged notebook."""
    return env.found_docs


def setup(app: Sphinx) -> None:
    app.connect("config-inited", choose_cache)
    app.connect("env-get-outdated", every_page)
