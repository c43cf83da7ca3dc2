"""Run a program from ``tools/data/stan/`` and keep its CSV files in ``book/data/``.

Readers never need this, because the draws ship with the book. To remake them, get
CmdStan and a C++ compiler from conda-forge, and run a recipe with that environment
active. It sets ``CMDSTAN``, which is where CmdStanPy looks first::

    conda create -n stan -c conda-forge cmdstan
    conda run -n stan .venv/bin/python -m tools.data.RECIPE
"""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cmdstanpy import CmdStanModel

from . import DATA

PROGRAMS = Path(__file__).parent / "stan"
# In a header line such as "#   file = /tmp/run/data.json", the folders of the path.
FOLDERS = re.compile(r"^(#[^=\n]*= (?:--[\w-]+=)?).*[/\\]", flags=re.MULTILINE)


def sample(program: str, name: str, data: dict[str, Any], **options: Any) -> None:
    """Compile a program, and write its four chains as ``NAME_1.csv`` and so on.

    The files are CmdStan's own, to four significant figures, except that paths in
    their headers lose their folders. `options` go to ``CmdStanModel.sample``.
    """
    with TemporaryDirectory() as folder:
        source = shutil.copy(PROGRAMS / f"{program}.stan", folder)
        model = CmdStanModel(stan_file=source)
        fit = model.sample(data, chains=4, sig_figs=4, output_dir=folder, **options)
        for chain, file in enumerate(fit.csv_files, start=1):
            text = FOLDERS.sub(r"\1", Path(file).read_text("utf-8"))
            (DATA / f"{name}_{chain}.csv").write_text(text, "utf-8", newline="\n")
