"""Are the chains independent? Look for stretches of draws that echo one another.

With a quantity's chains laid end to end, a shared seed, a shifted copy, a replayed
stretch and swapped axes all look the same: the series matches itself at a distant lag.
"""

from collections.abc import Iterator

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._blocks import Block

from . import limits
from .limits import FEW_CHAINS, MANY_REPEATS, MEMORY, MOST_CHAINS, MOST_DRAWS

# A quantity's row, and the chains at the two ends of each of its matches.
type Echo = tuple[int, np.ndarray, np.ndarray]


def echoes(block: Block, chance: float) -> tuple[np.ndarray, np.ndarray]:
    """Say which chains follow another, and which replay their own draws.

    Independent chains give each quantity an echo with probability under `chance`.
    """
    follows, replays = np.zeros((2, *block.x.shape[:2]), dtype=bool)
    if block.x.shape[-1] < 4:
        return follows, replays
    for row, one, other in (*_alike(_ups(block.x), chance), *_repeated(block)):
        own = one == other
        if own.mean() > 0.5:
            replays[row, one[own]] = True
        else:
            follows[row, one[~own]] = follows[row, other[~own]] = True
    return follows, replays


def echoes_in_pairs(x: Array, chance: float) -> np.ndarray:
    """Say which of one quantity's chains follow another, trying each pair alone."""
    follows = np.zeros(len(x), dtype=bool)
    if not FEW_CHAINS < len(x) <= MOST_CHAINS or x.shape[1] < 2 * MEMORY:
        return follows
    ups = _ups(x[:, -MOST_DRAWS:]).astype(float)
    length = 2 * ups.shape[1]
    spectra = np.fft.rfft([ups, ups**2], length)
    for one in range(1, len(x)):
        sums, squares = np.fft.irfft(spectra[:, [one]] * spectra[:, :one].conj())
        # The sums at all lags show how much the chains' memory adds to their variance.
        memory = np.fmax((sums**2).sum(axis=1) / squares.sum(axis=1), 1)
        limit = _beyond_chance(
            memory[:, None] * abs(squares), chance / length / len(x) ** 2
        )
        found = (abs(sums) > limit).any(axis=1)
        follows[:one] |= found
        follows[one] = found.any()
    return follows


def _ups(x: Array) -> np.ndarray:
    """Keep only whether each step went up or down.

    That forgets skew, heavy tails and slow drift, which all give matches of their own.
    """
    ups = np.zeros(x.shape, dtype=np.float32)
    ups[..., 1:] = np.sign(np.diff(x))
    ups[..., 1:] -= ups[..., 1:].mean(axis=-1, keepdims=True)
    return ups


def _beyond_chance(variance: Array, chance: float) -> Array:
    """Bernstein's bound on a sum of terms of size 2, which holds for rare moves too."""
    rarity = np.log(2 / chance)
    return 2 * rarity / 3 + np.sqrt((2 * rarity / 3) ** 2 + 2 * variance * rarity)


def _alike(ups: np.ndarray, chance: float) -> Iterator[Echo]:
    """Find steps that go the same way, or opposite ways, too often at some lag."""
    quantities, chains, draws = ups.shape
    size = chains * draws
    if size < 4 * MEMORY:
        return
    grain = 2 ** (size.bit_length() - 4)  # lengths with small factors transform fast
    length = -(-size // grain) * grain
    spectrum = np.fft.rfft(ups.reshape(quantities, size), length)
    sums = abs(np.fft.irfft(spectrum * spectrum.conj(), length)[:, : length // 2 + 1])

    # Bartlett's formula gives the variance of a distant sum from the near ones.
    near, far = sums[:, : MEMORY + 1].astype(float), sums[:, MEMORY + 1 :]
    variance = (2 * np.vecdot(near, near) - near[:, 0] ** 2) / size
    limit = _beyond_chance(variance, chance / length)
    # A chain that swings to and fro has a longer memory, but one that fades.
    peak = far.max(axis=1)
    peak[peak < limits.FADING * near[:, MEMORY // 2 :].max(axis=1)] = 0
    # Among many chains a match between two is faint, so a lower peak is followed up.
    faint = min(limits.FAINT_PEAK, limits.FAINT_CHAINS / chains)
    for row in np.flatnonzero(peak > faint * limit):
        lag = MEMORY + 1 + int(far[row].argmax())
        pairs, sums, squares = _by_pair(ups[row], lag, length)
        squares *= variance[row] * size / near[row, 0] ** 2
        found = sums > _beyond_chance(squares, chance / length / chains)
        if peak[row] > limit[row]:
            found |= sums > sums.max() / 2
        if found.any():
            yield int(row), pairs[found] // chains, pairs[found] % chains

    # Side by side, two chains can be compared without the noise of all the others.
    if 1 < chains <= draws:
        pairs = abs(ups @ ups.transpose(0, 2, 1))
        own = np.einsum("qcc->qc", pairs).astype(float)
        share = own / own.sum(axis=1, keepdims=True)
        spread = chains * variance[:, None, None] * share[:, None] * share[..., None]
        alike = np.triu(pairs > _beyond_chance(spread, chance / chains**2), 1)
        for row in np.flatnonzero(alike.any(axis=(1, 2))):
            one, other = np.nonzero(alike[row])
            yield int(row), one, other


def _by_pair(ups: np.ndarray, lag: int, length: int) -> tuple[np.ndarray, Array, Array]:
    """Sum the products at this lag, and their squares, for each pair of chains."""
    chains, draws = ups.shape
    here = np.arange(ups.size)
    there = (here + lag) % length
    here, there = here[there < ups.size], there[there < ups.size]
    pair = here // draws * chains + there // draws
    starts = np.flatnonzero(np.diff(pair, prepend=-1))
    products = ups.take(here).astype(float) * ups.take(there)
    sums, squares = np.add.reduceat([products, products**2], starts, axis=1)
    return pair[starts], abs(sums), squares


def _repeated(block: Block) -> Iterator[Echo]:
    """Find exact repeats, which give away a stretch too short for `_alike` to see."""
    x, places = block.halves.ravel(), block.ranking.places
    size, draws = places.shape[1], 2 * block.halves.shape[-1]
    arrives = np.append(False, x[1:] != x[:-1])
    arrives[-1] = False
    # Only a quantity of many values can be told from chance by its ties.
    distinct = np.count_nonzero(np.diff(block.ranking.values), axis=1)
    moves = arrives.reshape(-1, size).sum(axis=1)
    places = places[limits.RETURNS * distinct >= moves].ravel()
    places = places[arrives[places]]
    values = x[places]
    tied = np.flatnonzero(values[1:] == values[:-1])
    first, second = np.sort([places[tied], places[tied + 1]], axis=0)
    for way in (1, -1):  # forwards, then backwards
        same = (x[first - 1] == x[second - way]) & (x[first + 1] == x[second + way])
        same &= first // size == second // size
        (rows, a), b = np.divmod(first[same], size), second[same] % size
        _, lag, repeats = np.unique(
            2 * size * rows + b - way * a, return_inverse=True, return_counts=True
        )
        many = repeats[lag] >= MANY_REPEATS
        for row in set(rows[many].tolist()):
            ours = many & (rows == row)
            yield row, a[ours] // draws, b[ours] // draws
