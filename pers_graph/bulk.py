"""What jobs on millions of rows need from Python itself."""

import gc
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

Start = Callable[[Callable[[], object]], None]
LAZY_THRESHOLDS = (200_000, 3, 3)


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """At its usual pace, the garbage collector takes half the time of a job that makes small lists in batches."""
    usual = gc.get_threshold()
    gc.set_threshold(*LAZY_THRESHOLDS)
    try:
        yield
    finally:
        if usual != LAZY_THRESHOLDS:  # Otherwise another job is under way, and will put it back.
            gc.set_threshold(*usual)


@contextmanager
def in_background(at_once: int = 1) -> Iterator[Start]:
    """Yield a function that starts a call in another thread, first waiting for room. All are done on leaving."""
    pending: deque[Future[object]] = deque()
    with ThreadPoolExecutor(at_once) as threads:

        def start(work: Callable[[], object]) -> None:
            if len(pending) == at_once:
                pending.popleft().result()
            pending.append(threads.submit(work))

        yield start
        for future in pending:
            future.result()
