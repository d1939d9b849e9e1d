"""The alpha-beta searcher: threads, the clock and reports.

With several threads it is Lazy SMP. All search the same root and share only the table; they drift
apart because they skip different depths, and each finds the others' results waiting for it.
"""

import os
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from copy import copy
from dataclasses import replace

import numpy as np

from eval.knowledge import Knowledge
from eval.scales import SearchScore
from movegen.position import Position
from search.alphabeta.table import EXACT, LOWER, UPPER, TranspositionTable
from search.alphabeta.thread import RootLine, SearchThread
from search.clock import effort
from search.limits import Control, Limits
from search.report import Bound, Info, Listener, Settings
from search.request import Request
from search.scores import MATE, MAX_PLY, SLOWEST_MATE, WON, moves_to_mate

_NO_LIMIT = 1 << 62
_MOST_TASKS = 1024
_BOUND_NAMES: dict[int, Bound] = {EXACT: "exact", LOWER: "lower", UPPER: "upper"}
_LONG_SEARCH_SECONDS = 3.0
"""From then on, bounds and the move being searched are reported too."""
_ROOT_MOVE_SECONDS = 0.1
_ONLY_MOVE_DEPTH = 4
_MATE_CONFIRMATION_DEPTH = 8
"""On a clock, a mate is played once the search is this much deeper than the mate is long."""
_VOTE_FLOOR = 10


class AlphaBeta:
    """A `Searcher`. Raises `MemoryError` if its table cannot be had."""

    def __init__(self, megabytes: int) -> None:
        self._table = TranspositionTable(megabytes)
        self._threads: list[SearchThread] = []
        self._pools: dict[int, ThreadPoolExecutor] = {}
        """By process: a forked child has none of its parent's threads."""
        self._is_used = False
        self._draw_shunner: int | None = None
        """The player for whom the table's draws score below 0."""

    @property
    def nodes(self) -> int:
        """So far in this search, or in all in the last one."""
        return sum(thread.worker.nodes for thread in self._threads)

    def clear(self) -> None:
        if self._is_used:
            self._table.clear()
            for thread in self._threads:
                thread.clear()
        self._is_used = False

    def search(
        self,
        knowledge: Knowledge,
        position: Position,
        limits: Limits,
        settings: Settings,
        control: Control,
        listener: Listener,
    ) -> Info[SearchScore]:
        if limits.mate is not None:
            # Composed mates turn on zugzwang, which the null move cannot see.
            knowledge = copy(knowledge)
            knowledge.margins = replace(knowledge.margins, null_move_depth=0)
        shunner = position.mover ^ (settings.contempt < 0) if settings.contempt else None
        if shunner != self._draw_shunner:
            self.clear()
        self._is_used, self._draw_shunner = True, shunner
        self._table.begin_search()
        del self._threads[settings.threads :]
        if os.getpid() not in self._pools:
            self._pools[os.getpid()] = ThreadPoolExecutor(_MOST_TASKS, "search")
        request = Request(position, limits, settings, control, listener)
        return _Run(self._table, self._threads, request).finish(knowledge, self._pools[os.getpid()])


class _Run:
    """One search. The caller's thread keeps the time while the pool's threads think."""

    def __init__(
        self, table: TranspositionTable, idle: list[SearchThread], request: Request
    ) -> None:
        """`idle` holds the threads of earlier searches, and is given any that this one makes."""
        self.table, self.idle, self.request = table, idle, request
        self.threads: list[SearchThread] = []
        """Those that have begun."""
        self.position, self.limits = request.position, request.limits
        self.control, self.multipv = request.control, request.settings.multipv
        self.stop_flag = np.zeros(1, np.int64)
        depth = MAX_PLY if self.limits.depth is None else self.limits.depth
        self.last_depth = max(1, min(MAX_PLY - 1, depth))
        self.is_satisfied = False
        """Enough has been done for the clock's purposes; a ponder hit may be answered at once."""
        self.completed: list[RootLine] = []
        self.reported: tuple[list[RootLine], Info] | None = None
        self.root_move: tuple[int, int, int] | None = None
        """The one that has been reported since the last lines were."""
        self.reporting = threading.Lock()

    def finish(self, knowledge: Knowledge, pool: ThreadPoolExecutor) -> Info:
        self._enlist(knowledge)
        tasks = []
        try:
            tasks.append(pool.submit(self._lead))
            if self.request.settings.threads > 1:
                tasks.append(pool.submit(self._start_helpers, knowledge, pool))
            for task in tasks:
                task.add_done_callback(lambda _: self.control.changed.set())
            # A lead that has used its share of the nodes waits for the helpers to use theirs.
            lead = self.threads[0].worker
            self._keep_time(
                lambda: tasks[0].done() and (tasks[-1].done() or lead.nodes < lead.node_limit)
            )
        finally:
            self.stop_flag[0] = 1
            wait(tasks)
        for task in tasks:
            task.result()

        lines = self.threads[0].lines
        if self.multipv == 1 and self.limits.depth is None:
            lines = [_vote([thread.lines[0] for thread in self.threads])]
        if self.completed and not self.reported and lines[0].bound != EXACT:
            self._report(self.completed)  # Some clients pass over a score that is only a bound.
        if self.reported and self.reported[0] == lines and not self.root_move:
            # Clients that collect the lines of the last depth must not get them twice.
            is_deepest = lines[-1].depth == self.limits.depth
            if is_deepest or self.reported[1].nodes == self.nodes:
                return self.reported[1]
        return self._report(lines)

    @property
    def nodes(self) -> int:
        return sum(thread.worker.nodes for thread in self.threads)

    def _keep_time(self, is_done: Callable[[], bool]) -> None:
        request, control = self.request, self.control
        while True:
            control.changed.clear()
            if is_done() or request.is_cut_off:
                return
            if self.is_satisfied and not control.pondering:
                return
            pause = 1.0  # Windows does not deliver Ctrl-C during an endless wait.
            if control.on_root_move and control.elapsed > _LONG_SEARCH_SECONDS:
                self._report_root_move(control.on_root_move)
                pause = _ROOT_MOVE_SECONDS
            control.changed.wait(min(request.seconds_left, pause))

    def _lead(self) -> None:
        thread, control = self.threads[0], self.control
        previous, stable_iterations = thread.lines[0], 0
        depths = range(1, self.last_depth + 1)
        for depth in thread.deepen(depths, self.multipv, self._report_bound):
            is_refuted = self.multipv == 1 and thread.hunt(self.limits.mate)
            self.completed = thread.lines
            if self.request.wants_each_depth:
                self._report(self.completed)
            best = self.completed[0]
            mate = moves_to_mate(best.score)
            if self.limits.mate:
                # With no mate to give, the score is still to be true: the mover may be getting one.
                is_judged = depth >= 2 * self.limits.mate + _MATE_CONFIRMATION_DEPTH
                if (mate and abs(mate) <= self.limits.mate) or (is_refuted and is_judged):
                    return
            stable_iterations = stable_iterations + 1 if best.moves[0] == previous.moves[0] else 0
            factor = effort(
                stable_iterations, thread.best_move_share(), previous.score - best.score
            )
            previous = best
            is_forced = thread.move_count == 1 and depth >= _ONLY_MOVE_DEPTH
            is_mate = depth >= MATE - abs(best.score) + _MATE_CONFIRMATION_DEPTH
            self.is_satisfied = self.limits.clock is not None and (
                is_forced or is_mate or control.elapsed > self.request.budget.soft * factor
            )
            if self.stop_flag[0] or (self.is_satisfied and not control.pondering):
                return

    def _enlist(self, knowledge: Knowledge) -> None:
        moves = self.request.moves
        if not moves and self.multipv > 1:
            moves = self.position.codes
        nodes = _NO_LIMIT if self.limits.nodes is None else min(self.limits.nodes, _NO_LIMIT)
        if len(self.idle) == len(self.threads):
            self.idle.append(SearchThread())
        settings, number = self.request.settings, len(self.threads)
        thread, share = self.idle[number], max(1, (nodes + number) // settings.threads)
        thread.set_up(knowledge, self.position, self.table, self.stop_flag, share, moves)
        thread.worker.draw_scores[:] = settings.contempt
        thread.worker.draw_scores[self.position.mover] = -settings.contempt
        self.threads.append(thread)

    def _start_helpers(self, knowledge: Knowledge, pool: ThreadPoolExecutor) -> None:
        """One by one, while the clock is watched: many new threads take seconds to make."""
        helpers: list[Future[None]] = []
        try:
            while len(self.threads) < self.request.settings.threads and not self.stop_flag[0]:
                self._enlist(knowledge)
                helpers.append(pool.submit(self._help, len(self.threads) - 1))
        except (MemoryError, RuntimeError):
            pass  # The system has room for no more, and those that have begun can do the search.
        finally:
            wait(helpers)
        for helper in helpers:
            helper.result()

    def _help(self, number: int) -> None:
        # Each helper skips one depth in every few, in a rhythm of its own.
        period = 3 + number // 2 % 4
        depths = [depth for depth in range(1, self.last_depth + 1) if (depth + number) % period]
        for _ in self.threads[number].deepen(depths, 1, lambda line: None):
            if self.stop_flag[0]:
                return

    def _report_bound(self, line: RootLine) -> None:
        if self.control.elapsed > _LONG_SEARCH_SECONDS and self.multipv == 1:
            self._report([line])

    def _report_root_move(self, listener: Callable[[int, str, int], None]) -> None:
        with self.reporting:
            depth, move, number = current = self.threads[0].root_move()
            if self.completed and current != self.root_move:
                self.root_move = current
                listener(depth, self.position.move_text(move), number)

    def _report(self, lines: list[RootLine]) -> Info:
        nodes, seconds, fullness = self.nodes, self.control.elapsed, self.table.fullness()
        infos = [
            Info(
                score=line.score,
                mate=moves_to_mate(line.score),
                bound=_BOUND_NAMES[line.bound],
                pv=tuple(self.position.line(line.moves)),
                depth=line.depth,
                seldepth=line.seldepth,
                multipv=number,
                nodes=nodes,
                seconds=seconds,
                hashfull=fullness,
                tbhits=sum(thread.worker.table_hits for thread in self.threads),
            )
            for number, line in enumerate(lines, 1)
        ]
        with self.reporting:
            self.reported, self.root_move = (lines, self.request.report(infos)), None
        return infos[0]


def _vote(lines: Sequence[RootLine]) -> RootLine:
    """The threads back their moves by depth and by score; a proved result needs no vote."""
    highest = max(lines, key=lambda line: line.score)
    lowest = min(lines, key=lambda line: line.score)
    if highest.score >= WON:
        return highest
    if lowest.score <= -SLOWEST_MATE:
        return max(lines, key=lambda line: line.depth)
    scores = [min(line.score, line.ceiling) for line in lines]
    votes = Counter[int]()
    for line, score in zip(lines, scores, strict=True):
        votes[line.moves[0]] += (score - min(scores) + _VOTE_FLOOR) * line.depth
    return max(lines, key=lambda line: (votes[line.moves[0]], line.depth, line.bound == EXACT))
