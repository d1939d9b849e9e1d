"""One thread's search: iterative deepening, aspiration windows and MultiPV."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace

import numpy as np

from eval.knowledge import Knowledge
from movegen.jit import Array, address_of, aligned_zeros
from movegen.position import Position
from search.alphabeta.root import bring_forward, forget, prepare, sort_by_work
from search.alphabeta.specialised import root_search
from search.alphabeta.state import FRAME_BYTES, FRAMES_BEFORE_ROOT, RANKED, Frame, Worker
from search.alphabeta.table import EXACT, LOWER, NO_BOUND, UPPER, TranspositionTable
from search.scores import INFINITE, MAX_PLY, WON

FIRST_ASPIRATION_DEPTH = 4
WINDOW_GROWTH = 1.5
WINDOW_PER_SCORE = 40
"""Large scores are less steady: the window is wider by one for each this many units."""
MOST_DEPTH_WAIVED = 3


@dataclass(frozen=True)
class RootLine:
    moves: tuple[int, ...]
    score: int
    depth: int = 0
    seldepth: int = 0
    bound: int = EXACT
    ceiling: int = field(default=INFINITE, compare=False)
    """The most that its move is worth, by a deeper search that was stopped."""


class SearchThread:
    """A worker's memory, and the loop that drives it. Its history lasts from move to move."""

    def __init__(self) -> None:
        self.worker = Worker.new()
        self.lines: list[RootLine] = []
        """The best lines so far, best first."""
        self._root = self.worker.root
        self._frame = Frame(address_of(self.worker.frames) + FRAMES_BEFORE_ROOT * FRAME_BYTES)
        self._knowledge: Knowledge | None = None
        self._margins = Knowledge.margins

    def clear(self) -> None:
        forget(self.worker.history)

    def set_up(
        self,
        knowledge: Knowledge,
        position: Position,
        table: TranspositionTable,
        stop_flag: Array,
        node_limit: int,
        moves: Sequence[int],
    ) -> None:
        """`moves` are those to choose among; if there are none, the game chooses."""
        worker, root = self.worker, self._root
        if knowledge is not self._knowledge or knowledge.margins is not self._margins:
            self._take_up(knowledge)
        worker.table.assign(table.view)
        self._prober = knowledge.prober(position)
        worker.prober, worker.table_hits = self._prober.address if self._prober else 0, 0
        worker.stop_flag, worker.node_limit = address_of(stop_flag), node_limit
        worker.earlier_plies = len(position.earlier_keys)
        worker.keys[: worker.earlier_plies] = position.earlier_keys
        worker.hunt_key = hash((int(position.state.key), *position.earlier_keys)) % (1 << 63)
        type(position.state)(address_of(self._positions)).assign(position.state)
        evaluation = prepare(worker, address_of(self._positions))
        if moves:
            place = {move: index for index, move in enumerate(root.moves[: root.count].tolist())}
            root.count, root.is_whole = len(moves), set(moves) >= set(place)
            root.moves[: root.count] = sorted(moves, key=lambda move: place.get(move, len(place)))
            root.nodes[: root.count] = 0
        self.lines = [RootLine((int(root.moves[0]),), evaluation)]

    def _take_up(self, knowledge: Knowledge) -> None:
        worker, margins = self.worker, knowledge.margins
        worker.rules.assign(knowledge.rules.table)
        worker.knowledge.assign(knowledge.table)
        for name, value in asdict(margins).items():
            setattr(worker.margins, name, value)
        logs = np.log(np.arange(RANKED).clip(1))
        worker.reductions = margins.reduction_base + margins.reduction_scale * np.outer(logs, logs)
        self._positions = aligned_zeros(MAX_PLY + 1, knowledge.rules.state.dtype)
        self._workspace = knowledge.workspace()
        worker.workspace = self._workspace.address if self._workspace else 0
        self._search_root = root_search(knowledge)
        self._knowledge, self._margins = knowledge, margins

    @property
    def move_count(self) -> int:
        return self._root.count

    def root_move(self) -> tuple[int, int, int]:
        """For another thread: the depth, the move being searched, and its place from 1."""
        index = max(0, min(self._root.current, self.move_count - 1))
        return self.worker.root_depth, int(self._root.moves[index]), index + 1

    def best_move_share(self) -> float:
        """How much of the work has gone into the best move."""
        nodes = self._root.nodes[: self.move_count].tolist()
        return float(nodes[0] / max(1, sum(nodes)))

    def deepen(
        self, depths: Sequence[int], line_count: int, on_bound: Callable[[RootLine], None]
    ) -> Iterator[int]:
        """Search to each depth in turn, and yield it when done. `on_bound` hears of the best line
        falling outside its window."""
        for depth in depths:
            self.worker.root_depth, self.worker.seldepth = depth, 0
            earlier, found = self.lines, list[RootLine]()
            for index in range(min(line_count, self.move_count)):
                previous = earlier[min(index, len(earlier) - 1)]
                if line := self._aspire(index, depth, previous, on_bound):
                    found.append(self._keeping_wins(line, previous, index))
                if self.worker.stopped:
                    started = {line.moves[0] for line in found}
                    rest = [line for line in earlier if line.moves[0] not in started]
                    self.lines = (found + rest)[: max(len(earlier), len(found))]
                    return
            self.lines = sorted(found, key=lambda line: -line.score)
            self._order_root()
            yield depth

    def _keeping_wins(self, line: RootLine, previous: RootLine, index: int) -> RootLine:
        """A deeper search can prune away a win that a shallower one proved."""
        if index or previous.score < WON or line.score >= previous.score:
            return line
        bring_forward(self._root, previous.moves[0], 0)
        return replace(previous, depth=line.depth, seldepth=line.seldepth)

    def adopt(self, line: RootLine) -> None:
        """Take as the best a line that was found in some other way."""
        self.lines = [line]
        bring_forward(self._root, line.moves[0], 0)

    def root_line(self) -> tuple[int, ...]:
        return tuple(self._frame.line[: self._frame.line_length].tolist())

    def _aspire(
        self, index: int, depth: int, previous: RootLine, on_bound: Callable[[RootLine], None]
    ) -> RootLine | None:
        """Search with a narrow window round the last score, widening it until the score fits.

        If stopped, returns the latest line that raised alpha, or else the one before, if it is the
        best line, with what has been learned against it.
        """
        root, window = self._root, self._margins.aspiration_window
        alpha, beta = -INFINITE, INFINITE
        if window and depth >= FIRST_ASPIRATION_DEPTH and abs(previous.score) < WON:
            window += abs(previous.score) // WINDOW_PER_SCORE
            alpha, beta = previous.score - window, previous.score + window
        line, waived = None, 0
        while True:
            self._search_root(self.worker, index, alpha, beta, max(1, depth - waived))
            score, bound = root.score, root.bound
            if bound not in (NO_BOUND, UPPER):
                moves = self.root_line()
                found = RootLine(moves, score, depth, self.worker.seldepth, bound)
                if not (self.worker.stopped and score <= -WON):
                    line = found
                elif moves[0] != previous.moves[0] or not previous.depth:
                    # The moves not yet searched may hold out longer, or even escape.
                    line = replace(found, bound=LOWER)
            if -INFINITE < score < (line or previous).score and (line or index == 0):
                line = replace(line or previous, ceiling=score)
            if bound == EXACT or self.worker.stopped:
                return line
            if bound == LOWER:
                # The move is better than thought; a shallower search is enough to learn how much.
                beta = min(score + window, INFINITE) if score < WON else INFINITE
                waived = min(waived + 1, MOST_DEPTH_WAIVED) if score < WON else 0
            else:
                beta = (alpha + beta) // 2 + 1
                alpha, waived = score - window if score > -WON else -INFINITE, 0
            if index == 0:
                on_bound(replace(line or previous, score=score, depth=depth, bound=bound))
            window = int(window * WINDOW_GROWTH) + 1

    def _order_root(self) -> None:
        """The lines' moves first; then the others by the work that refuting them has taken."""
        for place, line in enumerate(self.lines):
            bring_forward(self._root, line.moves[0], place)
        sort_by_work(self._root, len(self.lines))
