"""The statistical bugs that `tools.checks.mutants` plants in the package."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Bug:
    """Replace `old` by `new` in `module`. Then `chapter` and `tests` must both fail."""

    name: str
    module: str
    old: str
    new: str
    chapter: str
    tests: str


def bugs_in(module: str, tests: str, *rows: tuple[str, str, str, str]) -> list[Bug]:
    """Make a bug from each row of name, chapter, old text and new text."""
    return [Bug(name, module, old, new, ch, tests) for name, ch, old, new in rows]


# fmt: off
BUGS = [
    *bugs_in(
        "mcmc_helpers/sampling/ar1.py", "package/test_ar1.py",
        ("AR(1): the square-root factor left out", "03",
         "*= sd * np.sqrt(1 - rho**2)", "*= sd"),
        ("AR(1): 1 - rho in place of 1 - rho squared", "05",
         "np.sqrt(1 - rho**2)", "np.sqrt(1 - rho)"),
        ("AR(1): the sign of rho", "10", "[1, -rho]", "[1, rho]"),
        ("AR(1): the start ignored", "04", "if start is None:", "if True:"),
        ("AR(1): every chain starts at the mean", "03",
         "mu + sd * rng.standard_normal(shape)", "mu + np.zeros(shape)"),
        ("AR(1): the variance used for the SD", "05",
         "*= sd * np.sqrt", "*= sd**2 * np.sqrt"),
    ),
    *bugs_in(
        "mcmc_helpers/sampling/r_generator.py", "package/test_ar1.py",
        ("R's generator: one uniform for each normal", "03",
         "ndtri(joined)", "ndtri(uniform[::2])"),
    ),
    *bugs_in(
        "mcmc_helpers/estimators/acf.py", "package/test_series.py",
        ("ACF: the lag off by one", "08",
         "autocovariance(deviations, lags)",
         "autocovariance(deviations, lags + 1)[:, 1:]"),
        ("ACF: the mean not subtracted", "08",
         "deviations, _ = centre(block.x)", "deviations = block.x"),
        ("ACF: each lag divided by its own number of pairs", "08",
         "/ (m * n)", "/ (m * (n - np.arange(lags)))"),
        ("ACF: the chain's end wraps round to its beginning", "08",
         "(n + lags - 1) // k", "(n - 1) // k"),
        ("running mean: the count off by one", "03",
         "np.arange(1.0, draws.shape[1] + 1)", "np.arange(2.0, draws.shape[1] + 2)"),
        ("ACF: divided by lag 1 and not lag 0", "17",
         "covariance / covariance[:, :1]", "covariance / covariance[:, 1:2]"),
    ),
    *bugs_in(
        "mcmc_helpers/estimators/ess.py", "package/test_estimator_values.py",
        ("ESS: the number of draws returned", "09", "m * n / tau", "m * n + 0 * tau"),
        ("ESS: off by a factor of two", "09", "m * n / tau", "2 * m * n / tau"),
        ("ESS: capped at the number of draws", "09", "1 / math.log10(m * n)", "1"),
        ("ESS: disagreement between chains ignored", "09",
         "(n - 1) / n * within + between / n", "within"),
        ("ESS: rising pairs not lowered", "09",
         "np.maximum(falling, 0)", "np.where(falling > 0, pairs[:, :-1], 0)"),
        ("bulk ESS: no ranks", "09", "normal_scores(split(chains))", "split(chains)"),
        ("tail ESS: the better tail taken", "09",
         "np.minimum(ess_below", "np.maximum(ess_below"),
        ("tail ESS: only the lower tail", "09", "(ordered, 0.95)", "(ordered, 0.05)"),
        ("ESS: only one chain's draws counted", "15",
         "return m * n / tau", "return 2 * n / tau"),
    ),
    *bugs_in(
        "mcmc_helpers/estimators/mcse.py", "package/test_estimator_values.py",
        ("MCSE of the mean: from the raw count", "03",
         "np.sqrt(effective_size(split(chains)))", "np.sqrt(chains[0].size)"),
        ("MCSE of the SD: the factor of two left out", "09",
         "(2 * np.sqrt(variance))", "np.sqrt(variance)"),
        ("MCSE of a quantile: the interval not halved", "09",
         "(high - low) / 2", "(high - low)"),
    ),
    *bugs_in(
        "mcmc_helpers/estimators/rhat.py", "package/test_estimator_values.py",
        ("R-hat: no splitting", "07",
         "classic_rhat(split(chains))", "classic_rhat(chains)"),
        ("rank R-hat: the halves of each chain joined again", "07",
         "classic_rhat(normal_scores(halves))", "classic_rhat(normal_scores(chains))"),
        ("R-hat: no ranks", "07",
         "classic_rhat(normal_scores(halves))", "classic_rhat(halves)"),
        ("R-hat: no folding", "07", "np.maximum(bulk, tails)", "bulk"),
        ("R-hat: the square root left out", "07",
         "np.sqrt(total / within)", "total / within"),
        ("R-hat: B without its factor N", "07", "between = n * ", "between = "),
    ),
    *bugs_in(
        "mcmc_helpers/estimators/pareto.py", "package/test_pareto.py",
        ("Pareto k: the sign of the shape", "09",
         "np.fmax(*tail_shapes(chains).T)", "-np.fmax(*tail_shapes(chains).T)"),
        ("Pareto k: the lighter tail taken", "09",
         "np.fmax(*tail_shapes", "np.fmin(*tail_shapes"),
        ("Pareto k: only the right tail", "16",
         "np.fmax(*tail_shapes(chains).T)", "tail_shapes(chains)[:, 1]"),
    ),
    *bugs_in(
        "mcmc_helpers/estimators/summary.py", "package/test_summary.py",
        ("summary: the variance reported as the SD", "05", "block.sd,", "block.sd**2,"),
        ("summary: the 2.5% quantile reported as the 5%", "09", "[0.05,", "[0.025,"),
        ("summary: bulk and tail ESS swapped", "15",
         "[effective_size(scores), tail,", "[tail, effective_size(scores),"),
    ),
    *bugs_in(
        "mcmc_helpers/sampling/metropolis.py", "package/test_metropolis.py",
        ("Metropolis: rejected draws dropped", "06",
         "    return path, accepted",
         "    rows = [np.resize(np.flatnonzero(a), steps) for a in accepted.T]\n"
         "    return path[np.transpose(rows), np.arange(len(state))], accepted"),
        ("Metropolis: rejected proposals recorded", "06",
         "path[s] = state", "path[s] = proposal"),
        ("Metropolis: the acceptance ratio upside down", "06",
         "log_proposal - log_p", "log_p - log_proposal"),
        ("Metropolis: the current density not updated", "06",
         "np.copyto(log_p, log_proposal, where=accept)", "pass"),
        ("Metropolis: the burn-in kept", "06", "range(0, burn_in, batch)", "()"),
        ("Metropolis: the step size taken for a variance", "06",
         "jumps = scale *", "jumps = np.sqrt(scale) *"),
        ("Metropolis: the acceptance ratio squared", "16",
         "log_proposal - log_p", "2 * (log_proposal - log_p)"),
    ),
    *bugs_in(
        "mcmc_helpers/sampling/hmc.py", "package/test_hmc.py",
        ("HMC: a leapfrog half-step missing", "11",
         "        p = p + half * slope\n    return", "    return"),
        ("HMC: every proposal accepted", "11",
         "rng.random(len(state)) < chance", "np.isfinite(error)"),
        ("HMC: the energy of motion left out", "11",
         "log_p - log_q + kinetic_gain", "log_p - log_q"),
        ("HMC: the warmup kept", "11",
         "draws=kept,", "draws=np.concatenate([early, kept], axis=1)[:, :draws],"),
        ("HMC: the variance used for the scale", "11",
         "window.std(axis=1)", "window.var(axis=1)"),
        ("HMC: divergences not flagged", "11", "error > DIVERGENCE", "error < -np.inf"),
    ),
    *bugs_in(
        "mcmc_helpers/sampling/warmup.py", "package/test_hmc.py",
        ("warmup: the step size tuned for the rejection rate", "11",
         "self.target - acceptance", "1 - self.target - acceptance"),
    ),
    *bugs_in(
        "mcmc_audit/readers/stan_csv.py", "audit/test_read_cmdstan.py",
        ("reader: Stan's saved warmup kept", "11",
         ".after_warmup(warmup)", ""),
    ),
    *bugs_in(
        "mcmc_audit/readers/r_fits.py", "audit/test_read_r.py",
        ("reader: half of brms's warmup kept", "04",
         "(rows - kept)", "((rows - kept) // 2)"),
    ),
    *bugs_in(
        "mcmc_audit/readers/logs.py", "audit/test_read_logs.py",
        ("reader: BEAST's burn-in kept", "17",
         "rows_dropped(min(lengths), burn_in or 0)", "0"),
    ),
    *bugs_in(
        "mcmc_audit/checks/problems.py", "audit/test_audit.py",
        ("audit: divergences ignored", "14", "int(run.divergent.sum()):", "0:"),
    ),
    *bugs_in(
        "mcmc_audit/checks/measurements.py", "audit/test_audit.py",
        ("audit: the ESS limit not multiplied by the number of chains", "14",
         "ESS, limits.ESS_PER_CHAIN * chains)", "ESS, limits.ESS_PER_CHAIN)"),
        ("audit: E-BFMI from the energies and not their steps", "14",
         "np.diff(energy, axis=1) ** 2", "energy**2"),
    ),
    *bugs_in(
        "mcmc_audit/checks/limits.py", "audit/test_audit.py",
        ("audit: the R-hat limit of 1.1", "14",
         "RHAT_LIMIT = 1.01", "RHAT_LIMIT = 1.1"),
    ),
    *bugs_in(
        "mcmc_audit/checks/problems.py", "audit/test_audit_hidden_faults.py",
        ("audit: the log density's R-hat not judged", "14",
         "above = run.rhat > limits.RHAT_LIMIT",
         'above = (run.rhat > limits.RHAT_LIMIT) & (np.array(run.labels) != "lp__")'),
    ),
    *bugs_in(
        "mcmc_audit/checks/limits.py", "audit/test_audit_hidden_faults.py",
        ("audit: no tail is too heavy", "14",
         "K_CLEARLY = 0.35, 0.75", "K_CLEARLY = 0.35, 75"),
    ),
    *bugs_in(
        "mcmc_audit/checks/causes.py", "audit/test_audit_causes.py",
        ("audit: the wrong end of the funnel", "14",
         '"gathered_below" if lean < 0', '"gathered_below" if lean > 0'),
    ),
    *bugs_in(
        "mcmc_audit/fit.py", "audit/test_read_logs.py",
        ("reader: a log's burn-in kept", "17", "int(rows * share + 1e-9)", "0"),
    ),
    *bugs_in(
        "mcmc_audit/checks/digits.py", "audit/test_digits.py",
        ("audit: a digit too few", "09",
         "math.log10(4 * mcse)", "math.log10(40 * mcse)"),
    ),
]
# fmt: on
