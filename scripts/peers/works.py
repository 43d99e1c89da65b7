"""What libraries are timed on, how each job is counted, and the one way in which a library call is timed."""

import statistics
import time
from collections.abc import Callable

# Operations (sgemm) or bytes (the rest) of each job, for vectors of n floats or matrices of n x n.
AMOUNTS: dict[str, Callable[[int], int]] = {
    "sgemm": lambda n: 2 * n**3,
    "gemv": lambda n: 4 * (n * n + 2 * n),
    "transpose": lambda n: 8 * n * n,
    "sum": lambda n: 4 * n,
    "scan": lambda n: 8 * n,
    "dot": lambda n: 8 * n,
    "copy": lambda n: 8 * n,
}


def rate(work: str, n: int, call: Callable[[], object], finish: Callable[[], None]) -> float:
    """GB/s or GFLOP/s: the median of seven batches of about 0.1 s on the host's clock.

    A call can launch several kernels, so no one event covers it; a batch hides the cost of launching.
    """

    def seconds_per_call(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        finish()
        return (time.perf_counter() - start) / calls

    seconds_per_call(1)
    calls = max(1, round(0.1 / seconds_per_call(1)))
    return AMOUNTS[work](n) / statistics.median(seconds_per_call(calls) for _ in range(7)) / 1e9
