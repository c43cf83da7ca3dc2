"""Run BEAST 1, BEAST 2 and MrBayes briefly, and keep their logs as they wrote them.

The data are made up, and the logs go to tests/audit/formats/. It needs
Debian's beast-mcmc, beast2-mcmc and mrbayes. Run: python -m tools.data.log_samples
"""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

OUT = Path(__file__).parents[2] / "tests" / "audit" / "formats"

MRBAYES = """#NEXUS
begin data; dimensions ntax=4 nchar=8; format datatype=restriction;
matrix
a 11001010
b 11001001
c 00111001
d 00110111
; end;
begin mrbayes; set autoclose=yes seed=1 swapseed=1;
mcmc ngen=400 samplefreq=10 nchains=1 filename=mrbayes; end;
"""
BEAST1 = """<beast>
<distributionLikelihood id="dated">
  <distribution><normalDistributionModel>
    <mean><parameter id="age" value="1"/></mean><stdev><parameter value="1"/></stdev>
  </normalDistributionModel></distribution>
  <data><parameter value="5"/></data>
</distributionLikelihood>
<operators id="operators">
  <randomWalkOperator windowSize="2" weight="1"><parameter idref="age"/>
  </randomWalkOperator>
</operators>
<mcmc chainLength="400">
  <joint id="joint">
    <prior id="prior">
      <distributionLikelihood idref="dated"/>
    </prior>
  </joint>
  <operators idref="operators"/>
  <log logEvery="10" fileName="beast1.log">
    <joint idref="joint"/><prior idref="prior"/><parameter idref="age"/>
  </log>
</mcmc></beast>
"""
BEAST2 = """<beast version="2.7" namespace="beast.base.inference:beast.base.core:
beast.base.inference.parameter:beast.base.inference.operator:
beast.base.inference.distribution">
<run spec="MCMC" chainLength="400">
  <state><stateNode id="age" spec="RealParameter" value="1"/></state>
  <distribution id="posterior" spec="CompoundDistribution">
    <distribution id="prior" spec="Prior" x="@age">
      <distr spec="Normal" mean="5" sigma="1"/>
    </distribution>
  </distribution>
  <operator spec="RealRandomWalkOperator" parameter="@age" windowSize="2" weight="1"/>
  <logger spec="Logger" fileName="beast2.log" logEvery="10" model="@posterior">
    <log idref="posterior"/><log idref="prior"/><log idref="age"/>
  </logger>
</run></beast>
""".replace(":\n", ":")
RUNS = [
    (["mb", "in.nex"], MRBAYES, ["mrbayes.run1.p", "mrbayes.run2.p"]),
    (["beast-mcmc", "-java", "-seed", "1", "in.xml"], BEAST1, ["beast1.log"]),
    (["beast2-mcmc", "-java", "-seed", "1", "in.xml"], BEAST2, ["beast2.log"]),
]


def main() -> None:
    """Run each program in a folder of its own."""
    for command, text, logs in RUNS:
        with TemporaryDirectory() as folder:
            Path(folder, command[-1]).write_text(text)
            subprocess.run(command, cwd=folder, check=True, stdin=subprocess.DEVNULL)
            for log in logs:
                shutil.copy(Path(folder, log), OUT)


if __name__ == "__main__":
    main()
