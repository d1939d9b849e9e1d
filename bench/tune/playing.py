"""Keeping this machine's threads, or a Dask cluster's, busy with a run's pairs."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any

from bench.tune.engines import engine_pairs
from bench.tune.games import Conditions, Values, play_pair
from bench.tune.runs import Run
from movegen.errors import InputError
from uci_engine.tournament.cluster import connect
from uci_engine.tournament.records import Opening

_POLL_SECONDS = 1.0
"""Windows does not deliver Ctrl-C during an endless wait."""

_Pool = tuple[Callable[[int, Opening, Values, Values], Any], Callable[[], int]]
"""How to start a pair, and how many can be played at once."""


def play(
    run: Run, openings: Sequence[Opening], concurrency: int | None, scheduler: str | None
) -> Generator[None, None, None]:
    """Yields as each pair is counted. They count in the order in which they began, since taking
    the quick ones first would bias an SPRT, and so that a checkpoint has no gaps."""
    pool: AbstractContextManager[_Pool]
    if run.request.engine:
        pool = engine_pairs(run, openings, concurrency, scheduler)
    elif scheduler:
        pool = _cluster(run.request.conditions, scheduler)
    else:
        pool = _threads(run.request.conditions, concurrency or 1)
    with pool as (submit, capacity):
        started: deque[Any] = deque()
        while not run.is_over:
            room = concurrency if scheduler and concurrency else _with_spares(capacity())
            for number in range(run.played + len(started), min(run.played + room, run.pairs)):
                opening = openings[number % len(openings)]
                started.append(submit(number, opening, *run.players(number)))
            if _ends_soon(started[0]):
                run.learn(started.popleft().result())
                yield


def _ends_soon(pair: Any) -> bool:
    """Dask's own `result(timeout)` fails if the result comes just as the time runs out."""
    ended = threading.Event()
    pair.add_done_callback(lambda _: ended.set())
    return ended.wait(_POLL_SECONDS)


def _with_spares(threads: int) -> int:
    """The threads go on to later pairs while a long one holds up the count."""
    return 2 * threads - 1


@contextmanager
def _threads(conditions: Conditions, count: int) -> Iterator[_Pool]:
    abandon = threading.Event()
    with ThreadPoolExecutor(count) as pool:
        try:
            job: Callable[..., Any] = partial(play_pair, conditions, abandon=abandon)
            yield lambda _, *pair: pool.submit(job, *pair), lambda: count
        finally:
            abandon.set()


@contextmanager
def _cluster(conditions: Conditions, address: str) -> Iterator[_Pool]:
    def capacity() -> int:
        # Workers come and go. With none left, one pair waits for the next to join.
        return max(1, sum(client.nthreads().values()))

    client = connect(address)
    from distributed import KilledWorker

    try:
        yield lambda _, *pair: client.submit(play_pair, conditions, *pair, pure=False), capacity
    except (CancelledError, KilledWorker, OSError) as error:
        raise InputError(f"the cluster at {address} failed: {error}") from None
    finally:
        client.close()
