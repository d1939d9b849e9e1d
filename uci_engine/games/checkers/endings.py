"""The endgame tables in play. Above five pieces the search probes them. From there on they rank the
moves, and the search chooses among the best."""

import os
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from functools import cache
from typing import Any, Generic, TypeVar

from eval.games.checkers.endings import store
from eval.games.checkers.endings.retrograde import Slice, solve_slice, solved_slice, value_in
from eval.games.checkers.endings.tables import Tables, result_of
from eval.knowledge import NOT_IN_TABLES, Knowledge
from movegen.games.checkers import QUIET_PLIES_TO_DRAW
from movegen.position import Position
from search.scores import WON
from uci_engine.engine.oracles import Query, Rank, Ranking
from uci_engine.system.detached import start_detached

_Result = TypeVar("_Result")

_WANTED_PIECES = 16
"""From here a search may reach the tables, so they are fetched."""
_LOADING_SHARE, _SLICE_SHARE = 0.1, 0.5
"""Of a move's time: how long it waits for the file when it first asks, and for distances."""
_LONGEST_WAIT, _POLL_SECONDS = 1.0, 0.005
_LEAST_SLICE_SECONDS = 0.002
"""With a smaller share, the clock is too low to have another thread competing for the processor."""

_UNHURRIED_COUNT = 24
"""While a win would restart the count by this many plies, any winning move will do, and the search
picks a natural one. The quickest way to restart it is often to give a piece away."""
_BEYOND_ANY_COUNT = 1000


class _Errand(Generic[_Result]):
    """Work that goes on in the background for as many moves as it takes."""

    def __init__(self, work: Callable[[], _Result]) -> None:
        self.result: _Result | None = None
        self._work = work
        self._start()

    @property
    def is_done(self) -> threading.Event:
        # A forked child lacks the thread, and so begins unfinished work again.
        if self._process != os.getpid() and not self._is_done.is_set():
            self._start()
        return self._is_done

    def _start(self) -> None:
        self._process, self._is_done = os.getpid(), threading.Event()
        threading.Thread(target=self._run, name="endings", daemon=True).start()

    def _run(self) -> None:
        with suppress(MemoryError):
            self.result = self._work()
        self._is_done.set()

    def wait(self, query: Query, share: float) -> None:
        deadline = time.perf_counter() + min(query.seconds(share), _LONGEST_WAIT)
        while (left := deadline - time.perf_counter()) > 0 and not query.control.stopped.is_set():
            if self.is_done.wait(min(left, _POLL_SECONDS)):
                return


def _fetch() -> Tables | None:
    """Building and compiling are left to another process, which finishes even if this one quits."""
    tables = store.load() if solve_slice.is_compiled else None
    if not tables:
        with suppress(OSError):
            start_detached("uci_engine.games.checkers.build", "--idle").wait()
        tables = store.load()
    return tables if tables and solve_slice.address else None


@cache
def _fetching() -> _Errand[Tables | None]:
    """All the engines in a process share one copy."""
    return _Errand(_fetch)


class Endings:
    def __init__(self, options: Mapping[str, Any], notice: Callable[[str], None]) -> None:
        self._notice, self._is_on = notice, options["Checkers Tables"]
        self._has_asked = False
        self._probing: tuple[Knowledge, Knowledge] | None = None
        self._solving: tuple[object, _Errand[Slice]] | None = None

    def consult(self, query: Query) -> Ranking | Knowledge | None:
        # A search to a depth or a count of nodes must not depend on whether the tables are ready.
        is_by_time = (query.limits.is_timed or query.is_analysis) and query.limits.mate is None
        board = query.position.state
        is_near = int(board.pieces.sum()).bit_count() <= _WANTED_PIECES
        if not (self._is_on and query.level.is_serious and is_by_time and is_near):
            return None
        if not (tables := self._tables(query)):
            return None
        if result_of(board, tables) == NOT_IN_TABLES:
            return self._knowledge_with(tables, query.knowledge)
        return rank_moves(query.position, query.codes, tables, self._slice(tables, query))

    def _tables(self, query: Query) -> Tables | None:
        errand = _fetching()
        if not self._has_asked:
            self._has_asked = True
            errand.wait(query, _LOADING_SHARE)
        if errand.is_done.is_set() and not errand.result:
            self._is_on = False
            self._notice(f"playing on without endgame tables: {store.path_of()} could not be made")
        return errand.result

    def _knowledge_with(self, tables: Tables, plain: Knowledge) -> Knowledge:
        # The search keeps its caches for as long as it is given the same object.
        if not self._probing or self._probing[0] is not plain:
            self._probing = plain, copy(plain)
            vars(self._probing[1])["prober"] = lambda root: tables
        return self._probing[1]

    def _slice(self, tables: Tables, query: Query) -> Slice | None:
        """The file has only results, since distances are quick to work out again when needed."""
        board = query.position.state
        key = [(own & ~board.kings, own.bit_count()) for own in board.pieces.tolist()]
        if not self._solving or self._solving[0] != key:
            # A slice cannot be cut short, so fast moves would leave a heap of them running.
            if self._solving:
                self._solving[1].wait(query, _SLICE_SHARE)
            is_busy = self._solving and not self._solving[1].is_done.is_set()
            if is_busy or query.seconds(_SLICE_SHARE) < _LEAST_SLICE_SECONDS:
                return None
            self._solving = key, _Errand(lambda: solved_slice(tables, board))
        self._solving[1].wait(query, _SLICE_SHARE)
        return self._solving[1].result


def rank_moves(root: Position, codes: list[int], tables: Tables, part: Slice | None) -> Ranking:
    """A win ranks by how soon it restarts the count towards the 40-move rule, and a loss by how
    late. Without the root's slice, a king's step is known only by its result."""
    keys = (*root.earlier_keys, root.state.key)
    has_repeated = len(set(keys)) < len(keys)

    def rank(child: Position) -> Rank:
        reply = result_of(child.state, tables)
        sign = (reply < 0) - (reply > 0)
        ends = [child, *map(child.after, child.codes)] if has_repeated and sign > 0 else [child]
        if not sign or any(end.result and end.result.winner is None for end in ends):
            return Rank(0, 0)
        count = child.state.reversible_plies
        if count and not part:
            return Rank(sign)
        count += abs(value_in(part, child.state)) - 1 if count else 0
        score = sign * WON if count <= QUIET_PLIES_TO_DRAW else 0
        may_dawdle = sign > 0 and count <= _UNHURRIED_COUNT and not has_repeated
        return Rank(sign * (_BEYOND_ANY_COUNT - (0 if may_dawdle else count)), score)

    return Ranking({root.move_text(code): rank(root.after(code)) for code in codes}, len(codes))
