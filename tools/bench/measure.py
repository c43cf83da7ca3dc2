"""What a benchmark case is, how it is timed, and its row in the table."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

type Call = Callable[[], object]
type Calls = tuple[Call, Call]  # ours and the peer's, which do the same work
type Cases = Iterator[Case]

# A call is repeated for ENOUGH seconds, and three times if that fits in TOO_LONG.
# The least time counts, as the others include imports and interruptions.
ENOUGH, TOO_LONG = 0.3, 4
HEAD = f"| work | worst input | ours | peer | ratio | goal |\n{'|---' * 6}|"


@dataclass(frozen=True)
class Case:
    """One piece of work on one input, which `prepare` builds only when asked."""

    work: str
    input: str
    peer: str
    goal: float
    prepare: Callable[[], Calls]


def least_seconds(call: Call) -> float:
    times: list[float] = []
    while sum(times) < (ENOUGH if len(times) >= 3 else TOO_LONG):
        before = time.perf_counter()
        call()
        times.append(time.perf_counter() - before)
    return min(times)


def row(cases: Sequence[Case], seconds: Callable[..., float] = least_seconds) -> str:
    """Time one piece of work, and describe it by its worst input and its best ratio."""
    results = []
    for case in cases:
        ours, peer = map(seconds, case.prepare())
        results.append((peer / ours, case.input, ours, peer))
    (worst, given, ours, peer), *others = sorted(results)
    ratio = f"{worst:.1f}x" + (f" (to {others[-1][0]:.1f}x)" if others else "")
    times = f"{ours:.3g} s | {case.peer}, {peer:.3g} s"
    return f"| {case.work} | {given} | {times} | {ratio} | {case.goal}x |"
