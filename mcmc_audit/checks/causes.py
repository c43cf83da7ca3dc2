"""Name what most likely went wrong, from the draws and the sampler's statistics.

Each rule returns a cause only on evidence that the other causes do not give. If no rule
does, the cause is unclear: a confident wrong cause is worse than none.
"""

import numpy as np

from .. import model as roles
from ..report import advice, remedies
from ..report.dialects import WRITE_THE_MODEL
from ..report.wording import chain_numbers, counted, printable, quantities
from ._order import middle, worst_rows
from .funnel import funnel
from .length import chance_of, draws_needed, own_ess
from .measuring import ESS_PER_CHAIN, RHAT_LIMIT, Measured
from .problems import MIXING, tree_depths, tuning_draws
from .settling import unsettled_draws
from .verdict import Cause, Picture

# The problems that a cause can explain, and those that leave no evidence to trust.
SYMPTOMS = MIXING | {"divergences", "stuck", "ebfmi", "tree_depth", "warmup_left_in"}
SPOILERS = {"copies", "rounding"}
# Stan needs this much warmup to learn each parameter's scale in the usual way.
FULL_WARMUP = 150
# The families whose coefficients can run off to infinity.
SEPARABLE = (
    *("bernoulli", "binomial", "categorical", "multinomial", "cumulative", "ordinal"),
    *("sratio", "cratio", "acat", "poisson", "neg"),
)


def find_causes(run: Measured, kinds: set[str]) -> list[Cause]:
    """List the causes of these kinds of problem, likeliest first."""
    if not kinds & SYMPTOMS or kinds & SPOILERS or tuning_draws(run):
        return []
    if run.fit.shape[1] < 40 or np.isnan(run.ess_bulk).all():
        return []
    # A run that had no time to adapt shows the signs of every other cause as well.
    if cause := _unadapted(run):
        return [cause]
    # So does a coefficient that runs off: it drags the intercept and the SDs along.
    if cause := separation(run):
        return [cause]
    found = [_modes(run), _ridge(run, kinds)]
    if not any(found):
        found = [funnel(run, kinds), _drift(run)]
    # A funnel would look much the same, if its divergences were not there to see.
    if not any(found) and not kinds & (SYMPTOMS - MIXING | {"divergences_missing"}):
        found = [_too_short(run)]
    if not any(found):
        found = [_unadapted(run, for_want_of_another=True)]
    return [cause for cause in found if cause]


def _name(run: Measured, row: int) -> str:
    return printable(run.labels[row])


def _traces(run: Measured, row: int, caption: str) -> Picture:
    return Picture(caption, run.labels[row], run.quantity(row))


def _unadapted(run: Measured, for_want_of_another: bool = False) -> Cause | None:
    """Find a Hamiltonian sampler whose warmup was too short to tune it."""
    warmup, step = run.fit.record.warmup, run.fit.statistics.get("step_size")
    if warmup is None or warmup >= FULL_WARMUP or step is None:
        return None
    sizes = middle(step)
    drift = _drift(run)
    plain = drift or warmup < FULL_WARMUP / 3 or sizes.max() > 3 * sizes.min()
    if not (plain or for_want_of_another):
        return None
    evidence = (
        f"A warmup of {counted(warmup, 'iteration')} is too short to tune the sampler."
    )
    if sizes.max() > 2 * sizes.min():
        evidence += (
            f" The chains' step sizes ran from {sizes.min():.2g} to {sizes.max():.2g}."
        )
    (row,) = worst_rows(run.rhat, 1) or worst_rows(-run.ess_bulk, 1)
    return Cause(
        "short_warmup",
        "The warmup was too short",
        drift.parameters if drift else [run.labels[row]],
        f"{evidence} {drift.evidence}" if drift else evidence,
        drift.picture
        if drift
        else _traces(run, row, "The chains of an untuned sampler."),
        *remedies.longer_warmup(run.fit, 0),
    )


def _drift(run: Measured) -> Cause | None:
    """Find chains that were still on their way in when the kept draws began."""
    fit = run.fit
    density = [] if run.density is None else [run.density]
    strays = worst_rows(run.inflation, 3, run.far_start.any(axis=1))
    # A frozen stretch would pass for a way in.
    moving = run.finite & ~run.frozen.any(axis=1)
    rows = [*density, *strays, *worst_rows(run.rhat, 5)]
    early = {row: unsettled_draws(run.quantity(row)) for row in rows if moving[row]}
    early = {row: draws for row, draws in early.items() if draws.any()}
    # A Hamiltonian chain that is on its way in is also climbing the log density.
    climbs = not (density and fit.can_diverge) or run.density in early
    if not early or not (climbs or strays):
        return None
    row = next(iter(early))
    most = max(int(draws.max()) for draws in early.values())
    return Cause(
        "short_warmup",
        f"The {'warmup' if fit.record.burn_in is None else 'burn-in'} was too short",
        [run.labels[row] for row in early],
        f"In {chain_numbers(early[row] > 0)}, {_name(run, row)} was still drifting "
        "when the kept draws began. The run settled after about "
        f"{counted(most, 'draw')}.",
        _traces(run, row, "The first draws lie away from the later ones."),
        *remedies.longer_warmup(fit, most),
    )


def separation(run: Measured) -> Cause | None:
    """Find a coefficient that is far out on the logit scale, with no bound beyond."""
    record = run.fit.record
    if record.family is None:
        # Only a model with no residual SD can be on the logit or log scale.
        if any(name.lower().startswith("sigma") for name in run.fit.variables):
            return None
    elif not any(family in record.family.lower() for family in SEPARABLE):
        return None
    median = run.column("median")
    near, far = np.sort(
        [run.column(q) * np.sign(median) for q in ("q5", "q95")], axis=0
    )
    lopsided = (far - abs(median)) / (abs(median) - near)
    # Beyond 10, an odds ratio of 22,000, no data can tell one value from another.
    runs_off = (near > 1) & (far > 10) & (far > 2 * near)
    runs_off &= (lopsided > 1.4) | (far > 1e4) & (record.family is not None)
    runs_off &= roles.coefficients(run.fit)
    if not runs_off.any():
        return None
    names = run.named(runs_off, far)
    names.sort(key=lambda name: bool(roles.INTERCEPT.match(name)))
    row = run.labels.index(names[0])
    low, high = run.column("q5")[row], run.column("q95")[row]
    return Cause(
        "separation",
        "Separation: a predictor without exceptions",
        names,
        f"Nine draws in ten of {_name(run, row)} lay between {low:.3g} and "
        f"{high:.3g}. On a logit or log scale that is as good as infinite: the data "
        "bound it on one side only, "
        "as when one condition always has the same outcome.",
        _traces(run, row, "The coefficient runs off on one side."),
        *remedies.prior_for(run.fit, names),
    )


def _modes(run: Measured) -> Cause | None:
    """Find chains that each mix well alone, but in different places."""
    apart = {}
    for row in worst_rows(run.rhat, 20, run.rhat > 1.1):
        x = run.quantity(row)
        mixing = np.flatnonzero((own_ess(x) > 25) & (run.frozen[row] == 0))
        if len(mixing) < 2 or len(mixing) <= len(x) / 2:
            continue
        low, centre, high = (middle(x[mixing], p) for p in (0.16, 0.5, 0.84))
        order = centre.argsort()
        spread = (high - low)[order] / 2
        gaps = np.diff(centre[order]) / np.maximum(spread[1:], spread[:-1])
        if gaps.max() > 1.5:
            groups = np.split(mixing[order], np.flatnonzero(gaps > 1.5) + 1)
            apart[row] = gaps.max(), groups
    if not apart:
        return None
    rows = sorted(apart, key=lambda row: (row >= len(run.table), -apart[row][0]))
    x, chains = run.quantity(rows[0]), np.arange(run.fit.shape[0])
    digits = 3 + max(0, int(np.log10(abs(x).max() / np.ptp(x))))
    places = [
        f"near {middle(x[group].ravel()):,.{digits}g} in "
        f"{chain_numbers(np.isin(chains, group))}"
        for group in apart[rows[0]][1][:6]
    ]
    return Cause(
        "modes",
        "The chains found different modes",
        [run.labels[row] for row in rows],
        f"The chains mixed well alone, but in different places: {_name(run, rows[0])} "
        f"was {'; '.join(places)}.",
        _traces(run, rows[0], "Each chain stays in a mode of its own."),
        *remedies.one_mode(run.fit),
    )


def _ridge(run: Measured, kinds: set[str]) -> Cause | None:
    """Find two coefficients that move as one, in a sampler that labours."""
    fit, depth = run.fit, tree_depths(run)
    if depth is not None and "tree_depth" not in kinds and not np.mean(depth) >= 7:
        return None
    ess = run.ess_bulk[: len(run.table)]
    chosen = roles.population_level(fit) if fit.record.population else ess > 0
    if fit.record.program in WRITE_THE_MODEL and not remedies.uncentred(fit):
        # The sampler saw the intercept of the centred predictors, and not this one.
        chosen &= [not roles.INTERCEPT.match(label) for label in fit.labels]
    if depth is None:
        chosen &= ess < ESS_PER_CHAIN * fit.shape[0]
    rows = worst_rows(-ess, 100, chosen)
    if len(rows) < 2:
        return None
    x = np.array([run.quantity(row) for row in rows])
    x -= x.mean(axis=2, keepdims=True)  # chains in different modes are no ridge
    r = np.nan_to_num(np.triu(np.corrcoef(x.reshape(len(rows), -1)), 1))
    strength = abs(r)
    if not fit.record.population:
        # A quantity that is computed from another moves with it, and is no ridge.
        strength = np.where(r < 1e-12 - 1, 0, abs(r) if depth is not None else -r)
    i, j = np.unravel_index(strength.argmax(), r.shape)
    if strength[i, j] < 0.99:
        return None
    one, other = sorted((rows[i], rows[j]))
    digits = int(np.clip(1 - np.log10(1 - strength[i, j] + 1e-12), 3, 6))
    shown = np.trunc(r[i, j] * 10**digits) / 10**digits
    evidence = (
        f"{_name(run, one)} and {_name(run, other)} had a correlation of "
        f"{shown:.{digits}f}, so the data pin down only a combination of the two."
    )
    if depth is not None:
        evidence += (
            f" Trees grew to a mean depth of {np.nanmean(depth):.1f} to follow it."
        )
    names = [run.labels[one], run.labels[other]]
    caption = "The draws lie along a narrow ridge."
    return Cause(
        "ridge",
        "A ridge: two coefficients that the data cannot tell apart",
        names,
        evidence,
        Picture(caption, names[1], run.quantity(other), names[0], run.quantity(one)),
        *remedies.off_the_ridge(fit, names),
    )


def _too_short(run: Measured) -> Cause | None:
    """Find chains that differ no more than each one's own ESS would have them."""
    chains, draws = run.fit.shape
    ess = np.fmin(run.ess_bulk, run.ess_tail)
    assessed = int((ess > 0).sum())
    for row in worst_rows(run.rhat, 10, run.rhat > RHAT_LIMIT):
        own = np.nansum(own_ess(run.quantity(row)))
        # A chain that has not crossed its range a few times says nothing of its ESS,
        # and any short chain overstates it.
        if own < 3 * chains:
            return None
        if chance_of(run.rhat[row], own / 1.5, chains) < 0.001 / assessed:
            return None
    (row,) = worst_rows(-ess, 1)
    if ess[row] < ESS_PER_CHAIN * chains:  # show one that she knows, if it fails too
        known = np.append(~roles.bookkeeping(run.fit), False)[: len(ess)]
        known &= ess < ESS_PER_CHAIN * chains
        (row,) = worst_rows(-ess, 1, known) or [row]
    names = run.named((run.rhat > RHAT_LIMIT) | (ess < ESS_PER_CHAIN * chains), -ess)
    title, link = "The run is only too short", advice.LENGTH
    compared = "chains" if chains > 1 else "chain's halves"
    evidence = (
        f"The {compared} differed no more than chance would have them. The run moves "
        f"slowly: {counted(chains * draws, 'draw')} of {_name(run, row)} were worth "
        f"{ess[row]:,.0f} independent ones."
    )
    if ess[row] >= ESS_PER_CHAIN * chains:
        (row,) = worst_rows(run.rhat, 1)
        expected = chance_of(RHAT_LIMIT, ess[ess > 0], chains).sum()
        title, link = "Chance, in a run that is a little too short", advice.CHANCE
        evidence = (
            f"This is what chance does. Every ESS is high enough, and at these ESSs a "
            f"healthy run of {quantities(assessed)} has an R-hat above {RHAT_LIMIT} "
            + (
                f"in about {expected:,.0f} of them. This one had {len(names):,}."
                if expected >= 1
                else "now and then."
            )
        )
    return Cause(
        "too_short",
        title,
        names,
        evidence,
        _traces(run, row, "The chains cover the same range, and need more time in it."),
        *remedies.longer_run(run.fit, draws_needed(run)),
        link,
    )
