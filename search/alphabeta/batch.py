"""Many short searches, each from nothing, with no Python between them.

The Python of `searcher.py` takes as long as a search of a few hundred nodes, and holds the GIL.
"""

import ctypes
import math
import time
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from eval.knowledge import Knowledge
from eval.scales import ReportedScore, SearchScore
from movegen.contract import Header, MoveList, legal_moves, next_slot, play
from movegen.jit import U64, Array, Record, Words, address_of, kernel, routine
from movegen.jit.calls import call_five
from movegen.jit.intrinsics import atomic_load, call, clear_bytes, copy_bytes
from movegen.many import position_at
from movegen.position import Position
from search.alphabeta.deepening import (
    Deepening,
    Line,
    advance,
    begin_iteration,
    begin_search,
    copy_line,
)
from search.alphabeta.hunting import Hunter, take_turn
from search.alphabeta.root import forget, prepare
from search.alphabeta.state import FRAMES_BEFORE_ROOT, Worker
from search.alphabeta.table import EXACT, TranspositionTable
from search.alphabeta.thread import SearchThread, hunt_key
from search.limits import Limits
from search.report import Info
from search.scores import MAX_PLY, moves_to_mate
from search.verdicts import info_at_end

_NO_LIMIT = 1 << 62


class _Task(Line):
    """What is given for a position, and what is found."""

    hunt_key: U64
    prober: int
    contempt: int
    first_key: int
    earlier_plies: int
    nodes: int
    table_hits: int


_TASK_BYTES, _HUNTER_BYTES = _Task.dtype.itemsize, Hunter.dtype.itemsize


class _Batch(Record):
    prepare: int
    """An address, like the next three. Calling by it saves compiling the search again."""
    take_turn: int
    deepening: int
    hunter: int
    table_bytes: int
    last_depth: int
    legal: MoveList


class Found(NamedTuple):
    lines: Array
    seconds: float


class BatchSearcher:
    """For one thread. Setting the word in `stop_flag` ends its work, which is then worthless."""

    def __init__(
        self,
        thread: SearchThread,
        knowledge: Knowledge,
        limits: Limits,
        table_bytes: int,
        stop_flag: Array,
    ) -> None:
        megabytes = math.ceil(table_bytes / 2**20)
        self._thread, self._table = thread, TranspositionTable(megabytes)
        self._knowledge = knowledge
        view, self._stop_flag = self._table.view, stop_flag
        view.slots = view.slots * table_bytes // (megabytes << 20)
        self._table.begin_search()
        nodes = _NO_LIMIT if limits.nodes is None else max(1, int(min(limits.nodes, _NO_LIMIT)))
        start = Position.start(knowledge.rules)
        self._thread.set_up(knowledge, start, self._table, stop_flag, nodes, ())
        self._batch = batch = _Batch.new()
        batch.prepare, batch.take_turn = prepare.address, take_turn.address
        batch.deepening, batch.hunter = thread.deepening.address, thread.hunter.address
        batch.table_bytes = table_bytes
        depth = MAX_PLY if limits.depth is None else limits.depth
        batch.last_depth = max(1, min(MAX_PLY - 1, depth))
        _ = search_all.address

    def search(
        self, states: Array, pasts: Sequence[tuple[int, ...]], contempt: ReportedScore
    ) -> Found:
        """`pasts` has each position's `earlier_keys`."""
        began, lines = time.perf_counter(), np.zeros(len(states), _Task.dtype)
        knowledge, probers = self._knowledge, list[Record | None]()
        for index, past in enumerate(pasts if knowledge.table.probe else ()):
            probers.append(knowledge.prober(position_at(knowledge.rules, states, index, past)))
        lines["prober"][: len(probers)] = [each.address if each else 0 for each in probers]
        for index in range(len(states) if contempt else 0):
            position = position_at(knowledge.rules, states, index, ())
            lines["contempt"][index] = knowledge.from_reported(position, contempt)
        keys = np.fromiter(chain.from_iterable(pasts), np.uint64)
        lines["earlier_plies"] = lengths = np.fromiter(map(len, pasts), np.int64)
        lines["first_key"] = lengths.cumsum() - lengths
        lines["hunt_key"] = list(map(hunt_key, states["key"].tolist(), pasts))
        places = address_of(states), address_of(lines)
        search_all(self._batch, self._thread.worker, *places, len(states), keys)
        return Found(lines, time.perf_counter() - began)


def infos_of(
    knowledge: Knowledge, states: Array, found: Found
) -> Iterator[tuple[Position, Info[SearchScore]]]:
    """Each position is good only until the next is asked for."""
    rules, lines, size = knowledge.rules, found.lines, states.itemsize
    root, *spares = (rules.state.new() for _ in range(3))
    first = address_of(states)
    pace = found.seconds / max(1, int(lines["nodes"].sum()))
    figures = lines[
        ["score", "bound", "depth", "seldepth", "nodes", "table_hits", "length"]
    ].tolist()
    codes = lines["moves"][:, : lines["length"].max(initial=0)].tolist()
    for index, (score, bound, depth, seldepth, nodes, hits, length) in enumerate(figures):
        ctypes.memmove(root.address, first + index * size, size)
        position, state, pv = Position(rules, root), root, list[str]()
        for ply, code in enumerate(codes[index][:length]):
            if ply:
                rules.play(state.address, spares[ply & 1].address, codes[index][ply - 1])
                state = spares[ply & 1]
            pv.append(rules.move_text(state, code))
        if not pv:
            yield position, info_at_end(position)
            continue
        info = Info(
            score=score,
            mate=moves_to_mate(score),
            bound="exact" if bound == EXACT else "lower",
            pv=tuple(pv),
            depth=depth,
            seldepth=seldepth,
            nodes=nodes,
            seconds=nodes * pace,
            tbhits=hits,
        )
        yield position, info


@kernel
def search_all(
    batch: _Batch, worker: Worker, states: int, tasks: int, count: int, keys: Words
) -> None:
    root, size = Header(worker.frames[FRAMES_BEFORE_ROOT].position), worker.rules.position_bytes
    for index in range(count):
        if atomic_load(worker.stop_flag):
            return
        copy_bytes(address_of(root), states + index * size, size)
        if not legal_moves(worker.rules, root, batch.legal):
            continue
        task = _Task(tasks + index * _TASK_BYTES)
        worker.earlier_plies, worker.hunt_key = task.earlier_plies, task.hunt_key
        worker.prober, worker.table_hits = task.prober, 0
        worker.draw_scores[root.mover] = -task.contempt
        worker.draw_scores[1 - root.mover] = task.contempt
        for ply in range(task.earlier_plies):
            worker.keys[ply] = keys[task.first_key + ply]
        best = Line(address_of(task))
        copy_line(best, _search(batch, worker, root))
        task.nodes, task.table_hits = worker.nodes, worker.table_hits
        task.length = _playable_plies(batch, worker, root, best)


@routine
def _search(batch: _Batch, worker: Worker, root: Header) -> Line:
    clear_bytes(worker.table.start, batch.table_bytes)
    clear_bytes(batch.hunter, _HUNTER_BYTES)
    forget(worker.history)
    state = Deepening(batch.deepening)
    begin_search(state, worker, call(batch.prepare, address_of(worker), address_of(root), 0))
    for depth in range(1, batch.last_depth + 1):
        begin_iteration(state, worker, depth, 1)
        while advance(state, worker):
            pass
        if worker.stopped:
            break
        call_five(batch.take_turn, batch.hunter, batch.deepening, address_of(worker), 0, 0)
    return state.lines[0]


@routine
def _playable_plies(batch: _Batch, worker: Worker, position: Header, line: Line) -> int:
    """As `Position.line`: as far as it is legal and the game lasts."""
    for ply in range(line.length):
        here, repeats, is_legal = worker.earlier_plies + ply, 0, False
        worker.keys[here] = position.key
        for earlier in range(max(0, here - position.reversible_plies), here):
            repeats += worker.keys[earlier] == position.key
        for index in range(legal_moves(worker.rules, position, batch.legal)):
            is_legal |= batch.legal.moves[index] == line.moves[ply]
        if not is_legal or (ply and (position.drawn or repeats >= 2)):
            return ply
        child = next_slot(worker.rules, position)
        play(worker.rules, position, child, line.moves[ply])
        position = child
    return line.length
