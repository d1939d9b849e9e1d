"""One thread's search, as Python drives it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field

import numpy as np

from eval.knowledge import Knowledge
from movegen.jit import Array, address_of, aligned_zeros
from movegen.position import Position
from search.alphabeta.deepening import Deepening, advance, begin_iteration, begin_search
from search.alphabeta.hunting import Hunter, take_turn
from search.alphabeta.root import forget, prepare
from search.alphabeta.specialised import root_search
from search.alphabeta.state import RANKED, Worker
from search.alphabeta.table import EXACT, TranspositionTable
from search.scores import INFINITE, MAX_PLY


@dataclass(frozen=True)
class RootLine:
    """A copy of one of the `Line`s in `deepening.py`."""

    moves: tuple[int, ...]
    score: int
    depth: int = 0
    seldepth: int = 0
    bound: int = EXACT
    ceiling: int = field(default=INFINITE, compare=False)


def hunt_key(key: int, earlier_keys: Sequence[int]) -> int:
    return hash((key, *earlier_keys)) % (1 << 63)


class SearchThread:
    """A worker's memory, and the loop that drives it. Its history lasts from move to move."""

    def __init__(self) -> None:
        self.worker, self.deepening, self.hunter = Worker.new(), Deepening.new(), Hunter.new()
        self._root = self.worker.root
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
        worker.hunt_key = hunt_key(position.state.key, position.earlier_keys)
        type(position.state)(address_of(self._positions)).assign(position.state)
        evaluation = prepare(worker, address_of(self._positions))
        if moves:
            place = {move: index for index, move in enumerate(root.moves[: root.count].tolist())}
            root.count, root.is_whole = len(moves), set(moves) >= set(place)
            root.moves[: root.count] = sorted(moves, key=lambda move: place.get(move, len(place)))
            root.nodes[: root.count] = 0
        begin_search(self.deepening, worker, evaluation)
        self.hunter.clear()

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
        self.deepening.search_root = root_search(knowledge).address
        self._knowledge, self._margins = knowledge, margins

    @property
    def lines(self) -> list[RootLine]:
        """The best so far, best first."""
        return [
            RootLine(tuple(moves[:length].tolist()), *figures)
            for *figures, length, moves in self.deepening.lines[: self.deepening.count].tolist()
        ]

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
        state, worker = self.deepening, self.worker
        for depth in depths:
            begin_iteration(state, worker, depth, line_count)
            while advance(state, worker):
                line = state.outside
                moves = tuple(line.moves[: line.length].tolist())
                on_bound(RootLine(moves, line.score, line.depth, line.seldepth, line.bound))
            if worker.stopped:
                return
            yield depth

    def hunt(self, asked: int | None) -> bool:
        """Give the search for mates its turn, after an iteration of one line. Returns whether the
        mate in the `asked` number of moves is now known not to exist."""
        moves = max(0, min(asked or 0, 2 * MAX_PLY))
        return bool(take_turn(self.hunter, self.deepening, self.worker, moves))
