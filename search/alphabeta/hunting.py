"""When the search for mates runs, between alpha-beta's iterations, and for how long."""

from eval.knowledge import Knowledge
from search.alphabeta.deepening import RootLine, SearchThread
from search.alphabeta.mates import NO_MATE, OPEN, hunt
from search.scores import MATE, MAX_PLY, SLOWEST_MATE

_FIRST_DEPTH = 6
"""Scores from shallower searches are too rough to hunt by."""
_LONGEST_UNASKED = 41
_ASKED_SHARE, _UNASKED_SHARE = 3.0, 1.0
"""Nodes for each of alpha-beta's."""
_GLANCE_SHARE, _GLANCE_NODES = 0.25, 2000
"""Any position gets this much, which finds a short row of checks that pruning would miss."""
_GROWTH, _AMPLE_NODES = 1.6, 30_000_000
"""Alpha-beta runs through its depths at once where it sees only a draw. So a mate that was asked
for gets as many nodes as such a depth usually takes, up to a limit."""


class Hunter:
    """Looks for a mate in `moves`, or without them for any mate, chiefly in won positions."""

    def __init__(self, thread: SearchThread, knowledge: Knowledge, moves: int | None) -> None:
        self._thread, self._moves = thread, moves
        self._least_score = knowledge.margins.hunting_score
        is_possible = thread.worker.root.is_whole and not knowledge.rules.scored
        self._is_on = bool(is_possible and (moves or self._least_score))
        self._spent = self._refuted_plies = 0

    @property
    def has_refuted(self) -> bool:
        """Whether the mate that was asked for is now known not to exist."""
        return bool(self._moves and self._refuted_plies >= 2 * self._moves - 1)

    def take_turn(self, depth: int) -> None:
        """A mate that it finds becomes the thread's line."""
        thread, worker = self._thread, self._thread.worker
        due = self._nodes_due(depth)
        while self._spent < due and (plies := self._plies()) > self._refuted_plies:
            if worker.stopped:
                return
            before = worker.nodes
            length = hunt(worker, plies, due - self._spent)
            self._spent += worker.nodes - before
            if length == OPEN:
                return
            if length == NO_MATE:
                self._refuted_plies = plies
            else:
                thread.adopt(RootLine(thread.root_line(), MATE - length, depth, length))

    def _nodes_due(self, depth: int) -> int:
        if not self._is_on:
            return 0
        searched = self._thread.worker.nodes - self._spent
        if self._moves:
            return int(max(_ASKED_SHARE * searched, min(_GROWTH**depth, _AMPLE_NODES)))
        if depth >= _FIRST_DEPTH and self._thread.lines[0].score >= self._least_score:
            return int(_UNASKED_SHARE * searched)
        return int(min(_GLANCE_SHARE * searched, _GLANCE_NODES))

    def _plies(self) -> int:
        """The longest mate that is worth finding."""
        score = self._thread.lines[0].score
        known = MATE - score if score >= SLOWEST_MATE else MAX_PLY - 1
        if self._moves:
            return min(2 * self._moves - 1, MAX_PLY - 2) if known >= 2 * self._moves else 0
        return min(known - 1, _LONGEST_UNASKED)
