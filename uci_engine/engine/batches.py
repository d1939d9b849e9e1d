"""Sharing many positions out among threads."""

import math
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Protocol, TypeVar

import numpy as np

from eval.knowledge import Knowledge
from eval.many import Evaluator
from eval.scales import ReportedScore, SearchScore
from movegen.errors import InputError
from movegen.jit import Array
from movegen.many import states_and_pasts, states_of
from movegen.position import AnyPosition, Position
from search.alphabeta.batch import BatchSearcher, Found, infos_of
from search.alphabeta.thread import SearchThread
from search.cores import usable_cores
from search.limits import Control, Limits
from search.report import Info
from uci_engine.engine.arguments import require_function, require_number

_POLL_SECONDS = 0.05
_EVALUATED_AT_ONCE, _PARSED_AT_ONCE = 4096, 512
"""The second is for positions that are read in Python."""
_EVALUATED_WITHOUT_THREADS = 500
_NODES_AT_ONCE, _MOST_SEARCHED_AT_ONCE = 100_000, 500
_SHARES_PER_THREAD = 4
_NODES_PER_SECOND, _NODES_AT_NO_DEPTH = 2_000_000, 32
"""A guess at a search's size, which doubles with each ply, is enough to size its table."""
_TABLE_BYTES_PER_NODE, _SMALLEST_TABLE = 128, 1 << 17

_Worker = TypeVar("_Worker")
_Answer = TypeVar("_Answer")
Progress = Callable[[int, int], object]
"""Hears how many positions are done, and how many there are."""


class Player(Protocol):
    def __call__(self, position: Position, limits: Limits, control: Control) -> Info[ReportedScore]:
        """Searches as if it had never searched before."""
        ...


@dataclass(frozen=True)
class Crew:
    threads: int | None
    """None is one for each core."""
    control: Control
    on_progress: Progress | None

    def __post_init__(self) -> None:
        require_number("threads", self.threads, whole=True)
        if self.threads is not None and self.threads < 1:
            raise InputError(f"threads must be 1 or more, not {self.threads}")
        require_function("on_progress is a function of two numbers", self.on_progress)

    def share(
        self,
        count: int,
        most_at_once: int,
        new_worker: Callable[[], _Worker],
        work: Callable[[_Worker, slice], _Answer],
        hurry: Callable[[], None] = lambda: None,
    ) -> Generator[tuple[slice, _Answer], None, None]:
        """Each part with its answer, in order, until the control is stopped. `hurry` ends the work
        that is under way when no more is wanted."""
        threads = self.threads or usable_cores()
        size = max(1, min(most_at_once, math.ceil(count / (threads * _SHARES_PER_THREAD))))
        parts = [slice(start, min(start + size, count)) for start in range(0, count, size)]
        idle = SimpleQueue[_Worker]()
        for _ in parts[:threads]:
            idle.put(new_worker())

        def do(part: slice) -> _Answer:
            worker = idle.get()
            try:
                return work(worker, part)
            finally:
                idle.put(worker)

        pool = ThreadPoolExecutor(threads, "batch")
        try:
            for part, future in [(part, pool.submit(do, part)) for part in parts]:
                # Windows does not deliver Ctrl-C during an endless wait.
                while not (self.control.stopped.is_set() or wait([future], _POLL_SECONDS).done):
                    pass
                if self.control.stopped.is_set():
                    return
                yield part, future.result()
                if self.on_progress:
                    self.on_progress(part.stop, count)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            hurry()
            pool.shutdown()


def evaluate_all(first: Evaluator, positions: Sequence[AnyPosition], crew: Crew) -> Array:
    knowledge, spare = first.knowledge, [first]
    rules, turn = knowledge.rules, threading.Lock()
    if len(positions) <= _EVALUATED_WITHOUT_THREADS and not crew.on_progress:
        return first.scores(states_of(rules, positions))

    def new_evaluator() -> Evaluator:
        return spare.pop() if spare else Evaluator(knowledge)

    def work(evaluator: Evaluator, part: slice) -> Array:
        return evaluator.scores(states_of(rules, positions[part], part.start, turn))

    sample = positions[0] if positions else None
    is_quick = isinstance(sample, Position) or (isinstance(sample, str) and rules.compiled_parser())
    size = _EVALUATED_AT_ONCE if is_quick else _PARSED_AT_ONCE
    parts = crew.share(len(positions), size, new_evaluator, work)
    return np.concatenate([np.zeros(0, np.int32), *(scores for _, scores in parts)])


def search_compiled(
    knowledge: Knowledge,
    positions: Sequence[AnyPosition],
    limits: Limits,
    megabytes: int,
    contempt: ReportedScore,
    crew: Crew,
    kept: list[SearchThread],
    complete: Callable[[Position, Info[SearchScore]], Info[ReportedScore]],
) -> list[Info[ReportedScore]]:
    """For plain alpha-beta, to a depth or a count of nodes. Threads' memory is slow to make, so it
    is taken from `kept`, and left there."""
    spare, stop_flag = list(kept), np.zeros(1, np.int64)
    states, pasts = states_and_pasts(knowledge.rules, positions)

    def new_searcher() -> BatchSearcher:
        if not spare:
            spare.append(SearchThread())
            kept.extend(spare)
        size = table_bytes(limits, megabytes)
        return BatchSearcher(spare.pop(), knowledge, limits, size, stop_flag)

    def work(searcher: BatchSearcher, part: slice) -> Found:
        return searcher.search(states[part], pasts[part], contempt)

    size = min(_MOST_SEARCHED_AT_ONCE, int(_NODES_AT_ONCE / likely_nodes(limits)))
    parts = crew.share(len(states), size, new_searcher, work, lambda: stop_flag.fill(1))
    with closing(parts):
        found = (each for part, lines in parts for each in infos_of(knowledge, states[part], lines))
        return [complete(position, info) for position, info in found]


def search_singly(
    asked: Sequence[tuple[Position, Limits]], new_player: Callable[[], Player], crew: Crew
) -> list[Info[ReportedScore]]:
    """For any options and limits."""
    running, is_over = dict[Player, Control](), threading.Event()

    def work(player: Player, part: slice) -> Info[ReportedScore]:
        control = running[player] = Control()
        if is_over.is_set():
            control.stop()
        position, limits = asked[part.start]
        return player(position, limits, control)

    def hurry() -> None:
        is_over.set()
        for control in list(running.values()):
            control.stop()

    return [info for _, info in crew.share(len(asked), 1, new_player, work, hurry)]


def table_bytes(limits: Limits, megabytes: int) -> int:
    """A table is cleared for every position, so it is no larger than the search can use."""
    wanted = max(_SMALLEST_TABLE, min(_TABLE_BYTES_PER_NODE * likely_nodes(limits), 1 << 40))
    return min(megabytes << 20, 1 << math.ceil(math.log2(wanted)))


def likely_nodes(limits: Limits) -> float:
    seconds = [limit for limit in (limits.movetime, limits.clock) if limit is not None]
    nodes = [_NODES_PER_SECOND * each for each in seconds]
    nodes += [] if limits.nodes is None else [limits.nodes]
    nodes += [] if limits.depth is None else [_NODES_AT_NO_DEPTH * 2.0 ** min(limits.depth, 64)]
    return max(1, min(nodes, default=math.inf))
