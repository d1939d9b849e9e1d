"""Work on several cores, with the results in order and few of them waiting."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from search.cores import usable_cores

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


def in_order(
    work: Callable[[_Task], _Result], tasks: Iterable[_Task], threads: int | None = None
) -> Generator[_Result, None, None]:
    threads, waiting = threads or usable_cores(), deque[Future[_Result]]()
    pool = ThreadPoolExecutor(threads, "library")
    try:
        for task in tasks:
            waiting.append(pool.submit(work, task))
            while len(waiting) > threads or (waiting and waiting[0].done()):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
