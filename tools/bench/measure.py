"""What a benchmark case is, how it is timed, and its row in the table."""

import time
import tracemalloc
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

type Call = Callable[[], object]

# A call is repeated for ENOUGH seconds, and three times if that fits in TOO_LONG.
# The least time counts, as the others include imports and interruptions.
ENOUGH, TOO_LONG = 0.3, 4
HEAD = f"| work | worst input | ours | peer | ratio | goal |\n{'|---' * 6}|"


@dataclass(frozen=True)
class Calls:
    """Our call, and the peers' calls that do the same work on the same input."""

    ours: Call
    peers: Mapping[str, Call] = field(default_factory=dict)


@dataclass(frozen=True)
class Case:
    """One piece of work on one input, which `prepare` builds only when asked."""

    work: str
    input: str
    prepare: Callable[[], Calls]
    goal: float


type Cases = Iterator[Case]


@dataclass(frozen=True)
class Result:
    case: Case
    seconds: float
    peer: str
    peer_seconds: float

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


def measure(case: Case) -> Result:
    """Time our call and every peer's, and keep the fastest peer."""
    calls = case.prepare()
    peers = {name: _least_seconds(call) for name, call in calls.peers.items()}
    peer = min(peers, key=peers.__getitem__)
    return Result(case, _least_seconds(calls.ours), peer, peers[peer])


def row(results: Sequence[Result]) -> str:
    """Describe one piece of work by its worst input, with the range of its ratios."""
    worst, *others = sorted(results, key=lambda result: result.ratio)
    ratio = f"{worst.ratio:.1f}x" + (f" (to {others[-1].ratio:.1f}x)" if others else "")
    times = [f"{worst.seconds:.3g} s", f"{worst.peer}, {worst.peer_seconds:.3g} s"]
    cells = [worst.case.work, worst.case.input, *times, ratio, f"{worst.case.goal}x"]
    return f"| {' | '.join(cells)} |"


def peak_bytes(call: Call) -> int:
    """Return the most that `call` held in objects and arrays, result included."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _least_seconds(call: Call) -> float:
    times: list[float] = []
    while sum(times) < (ENOUGH if len(times) >= 3 else TOO_LONG):
        before = time.perf_counter()
        call()
        times.append(time.perf_counter() - before)
    return min(times)
