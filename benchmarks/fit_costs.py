"""Time and memory of competing fits, measured so that other work on the machine matters little."""

import time
import tracemalloc
from collections.abc import Callable

from threadpoolctl import threadpool_limits


def least_times(*fits: Callable[[], object], repeats: int = 9) -> list[float]:
    """The least CPU seconds of each fit on one thread, over repeats in which they take turns."""
    least = [float("inf")] * len(fits)
    for fit in fits:
        fit()  # loads every library that the thread limit must reach
    with threadpool_limits(1):
        for _ in range(repeats):
            for i, fit in enumerate(fits):
                start = time.process_time()
                fit()
                least[i] = min(least[i], time.process_time() - start)
    return least


def peak_memory(fit: Callable[[], object]) -> int:
    """The most bytes of Python objects and NumPy arrays that the fit holds at once."""
    tracemalloc.start()
    fit()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
