"""Run BEAST 2 twice on the cognates of 36 European languages, for chapter 17.

The cognates are IE-CoR's. Clone the repository ``lexibank/iecor`` from GitHub, check
out ``v1.2``, install Debian's ``beast2-mcmc``, and run (three minutes)::

    python -m tools.data.language_trees path/to/iecor/cldf

For each run this writes BEAST's log and trees, taken every 5,000 steps. For the first
it also writes a log taken every 100 steps, and LogAnalyser's table.
"""

import argparse
import gzip
import resource
import subprocess
import tempfile
from pathlib import Path
from string import Template

import pandas as pd

from . import DATA

ANALYSIS = Path(__file__).parent / "beast" / "cognates.xml"
STEPS, EVERY, DENSE = 5_000_000, 5000, 100
JARS = "/usr/share/beast2-mcmc/*"


def cognate_matrix(cldf: Path) -> pd.DataFrame:
    """Return 1 where a language has a cognate set, 0 where not, and ? if unknown."""
    languages = pd.read_csv(cldf / "languages.csv", index_col="ID")
    living = languages[
        languages["Clade"].str.contains("Germanic|Italic|Slavic;Slavic")
        & ~languages["historical"]
        & ~languages["Name"].str.contains(":")  # such as "German: Bernese"
    ]
    words = (
        pd.read_csv(cldf / "cognates.csv")
        .join(pd.read_csv(cldf / "forms.csv", index_col="ID"), "Form_ID", rsuffix="_")
        .join(living["ascii_name"], "Language_ID", how="inner")
    )
    sets = [words["Parameter_ID"], words["Cognateset_ID"]]
    has = pd.crosstab(words["ascii_name"], sets) > 0
    meaning_known = has.T.groupby(level="Parameter_ID").transform("any").T
    return has.astype(int).astype(str).where(meaning_known, "?")


def run_beast(matrix: pd.DataFrame, seed: int, folder: Path) -> float:
    """Run the analysis in `folder`, and return its cost in seconds of CPU time."""
    sequences = "\n".join(
        f'<sequence taxon="{name}" value="0{"".join(row)}"/>'
        for name, row in matrix.iterrows()
    )
    xml = Template(ANALYSIS.read_text()).substitute(
        sequences=sequences, steps=STEPS, every=EVERY, dense=DENSE
    )
    (folder / "run.xml").write_text(xml)
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    command = ["beast2-mcmc", "-seed", str(seed), "-overwrite", "run.xml"]
    subprocess.run(command, cwd=folder, check=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def read_log(path: Path) -> pd.DataFrame:
    """Read a log, leaving out the comments in which BEAST repeats its input."""
    return pd.read_csv(path, sep="\t", comment="#").dropna(axis=1, how="all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cldf", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="run 2 takes the next")
    parser.add_argument("--out", type=Path, default=DATA)
    options = parser.parse_args()
    matrix = cognate_matrix(options.cldf)
    meanings = matrix.columns.get_level_values(0).nunique()

    costs = []
    for run in (1, 2):
        with tempfile.TemporaryDirectory() as name:
            folder, seed = Path(name), options.seed + run - 1
            seconds = run_beast(matrix, seed, folder)
            costs.append((run, seed, meanings, matrix.shape[1], round(seconds)))
            log = options.out / f"beast_{run}.log"
            read_log(folder / "run.log").to_csv(
                log, sep="\t", index=False, float_format="%.7g"
            )
            trees = gzip.compress((folder / "run.trees").read_bytes(), mtime=0)
            log.with_suffix(".trees.gz").write_bytes(trees)
            if run == 1:
                dense = read_log(folder / "dense.log").set_index("Sample")
                dense = dense[["posterior", "tree.height"]]
                dense.round({"posterior": 1, "tree.height": 5}).to_csv(
                    options.out / "beast_1_dense.csv.gz"
                )
                analyser = ["java", "-cp", JARS, "beastfx.app.tools.LogAnalyser"]
                table = subprocess.check_output([*analyser, "-b", "10", str(log)])
                (options.out / "beast_1_loganalyser.txt").write_bytes(table)
    columns = ["run", "seed", "meanings", "cognate_sets", "cpu_seconds"]
    pd.DataFrame(costs, columns=columns).to_csv(
        options.out / "beast_runs.csv", index=False
    )


if __name__ == "__main__":
    main()
