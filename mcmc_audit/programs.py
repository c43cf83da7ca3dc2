"""What is known of each program that makes draws."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Program:
    """The ways of one program.

    Attributes
    ----------
    name
        As its makers write it; "" if the program is unknown.
    fits_models
        False for a package that only holds draws, and for an unknown program.
    writes_model
        Whether it writes the model from a formula, and so centres the predictors and
        non-centres the group-level effects by itself.
    trees
        Whether it samples phylogenies, and logs each run with its burn-in left in.
    hamiltonian
        Whether its usual sampler is Hamiltonian; None if that cannot be told.
    stan, in_r
        Whether Stan does its sampling, and whether it is called from R.
    one_chain_a_fit
        Whether a second chain takes a second call.
    acceptance_setting
        Its name for the target acceptance rate.
    default_depth
        Its usual limit on tree depth.
    update, data_argument
        The R call that fits the model again, with ``{fit}`` and ``{arguments}`` to be
        filled in, or None; and that call's argument for other data.
    sets_priors
        Whether that call takes ``set_prior()``, and every sampler setting in a list.
    """

    name: str = ""
    fits_models: bool = True
    writes_model: bool = False
    trees: bool = False
    hamiltonian: bool | None = None
    stan: bool = False
    in_r: bool = False
    one_chain_a_fit: bool = False
    acceptance_setting: str = "the target acceptance rate"
    default_depth: int = 10
    update: str | None = None
    data_argument: str = "data"
    sets_priors: bool = False


UNKNOWN = Program(fits_models=False)
STAN = Program("Stan", hamiltonian=True, stan=True, acceptance_setting="adapt_delta")
_AROUND_STAN = replace(
    STAN, in_r=True, writes_model=True, update="{fit} <- update({fit}, {arguments})"
)
BRMS = replace(_AROUND_STAN, name="brms", data_argument="newdata", sets_priors=True)
RSTANARM = replace(_AROUND_STAN, name="rstanarm", default_depth=15)
MCMCGLMM = Program("MCMCglmm", hamiltonian=False, in_r=True, one_chain_a_fit=True)
PYMC = Program("PyMC", hamiltonian=True, acceptance_setting="target_accept")
BAMBI = replace(PYMC, name="Bambi", writes_model=True)

_ALL = (
    *(STAN, BRMS, RSTANARM, MCMCGLMM, PYMC, BAMBI),
    *(replace(STAN, name=name) for name in ("CmdStan", "CmdStanPy", "PyStan")),
    *(replace(STAN, name=name, in_r=True) for name in ("rstan", "cmdstanr")),
    replace(PYMC, name="nutpie"),
    Program("NumPyro", hamiltonian=True, acceptance_setting="target_accept_prob"),
    *(Program(name, hamiltonian=True) for name in ("Pyro", "BlackJAX")),
    *(
        Program(name, trees=True, hamiltonian=False, one_chain_a_fit=True)
        for name in ("BEAST", "MrBayes", "RevBayes", "BayesTraits")
    ),
    Program("JAGS", hamiltonian=False, in_r=True),
    Program("coda", fits_models=False, in_r=True),
)
PROGRAMS = {each.name.lower(): each for each in _ALL} | {"pymc3": PYMC}


def program_named(name: str | None) -> Program:
    """Look a program up, in any case. One that is not listed keeps its name.

    >>> program_named("pymc3").name, program_named("emcee").name
    ('PyMC', 'emcee')
    """
    return PROGRAMS.get(name.lower(), Program(name)) if name else UNKNOWN
