"""When the search for mates runs, between alpha-beta's iterations, and for how long."""

from eval.knowledge import Knowledge
from search.alphabeta.deepening import RootLine, SearchThread
from search.alphabeta.mates import NO_MATE, OPEN, hunt
from search.scores import MATE, MAX_PLY, SLOWEST_MATE

_FIRST_DEPTH = 6
"""Scores from shallower searches are too rough to hunt by."""
_LONGEST_UNASKED = 41
_ASKED_SHARE, _DECIDED_SHARE, _DEADLOCK_SHARE = 3.0, 2.0, 1.0
"""Nodes for each of alpha-beta's."""
_GLANCE_SHARE, _GLANCE_NODES = 0.25, 2000
"""Any position gets this much, which finds a short row of checks that pruning would miss."""
_DEADLOCK_GROWTH = 1.8
"""Alpha-beta has little more to learn if it sees a draw, and its tree grows by less than this for
each ply. Then either side may have a mate that pruning hides."""
_GROWTH, _AMPLE_NODES = 1.6, 30_000_000
"""Alpha-beta runs through its depths at once where it sees only a draw. So a mate that was asked
for gets as many nodes as such a depth usually takes, up to a limit."""

_FOR, _AGAINST = 1, -1
"""The sign of the mover's score, if the mate is found."""


class Hunter:
    """Looks for a mate in `moves`, or without them for any mate, chiefly in decided positions."""

    def __init__(self, thread: SearchThread, knowledge: Knowledge, moves: int | None) -> None:
        self._thread, self._moves = thread, moves
        self._least_score = knowledge.margins.hunting_score
        is_possible = thread.worker.root.is_whole and not knowledge.rules.scored
        self._is_on = bool(is_possible and (moves or self._least_score))
        self._spent = {_FOR: 0, _AGAINST: 0}
        self._refuted_plies = {_FOR: 0, _AGAINST: 0}

    @property
    def has_refuted(self) -> bool:
        """Whether the mate that was asked for is now known not to exist."""
        return bool(self._moves and self._refuted_plies[_FOR] >= 2 * self._moves - 1)

    def take_turn(self, depth: int) -> None:
        """A mate that it finds becomes the thread's line."""
        if self._is_on:
            self._hunt(_FOR, depth)
            self._hunt(_AGAINST, depth)

    def _hunt(self, sign: int, depth: int) -> None:
        thread, worker = self._thread, self._thread.worker
        due = self._nodes_due(sign, depth)
        while self._spent[sign] < due and (plies := self._plies(sign)) > self._refuted_plies[sign]:
            if worker.stopped:
                return
            before = worker.nodes
            length = hunt(worker, sign == _FOR, plies, due - self._spent[sign])
            self._spent[sign] += worker.nodes - before
            if length == OPEN:
                return
            if length == NO_MATE:
                self._refuted_plies[sign] = plies
            else:
                thread.adopt(RootLine(thread.root_line(), sign * (MATE - length), depth, length))

    def _nodes_due(self, sign: int, depth: int) -> int:
        searched = self._thread.worker.nodes - sum(self._spent.values())
        score = sign * self._thread.lines[0].score
        if self._moves and sign == _FOR:
            return int(max(_ASKED_SHARE * searched, min(_GROWTH**depth, _AMPLE_NODES)))
        if depth >= _FIRST_DEPTH and score >= self._least_score:
            return int(_DECIDED_SHARE * searched)
        if depth >= _FIRST_DEPTH and score == 0 and searched < _DEADLOCK_GROWTH**depth:
            return int(_DEADLOCK_SHARE * searched)
        return int(min(_GLANCE_SHARE * searched, _GLANCE_NODES)) if sign == _FOR else 0

    def _plies(self, sign: int) -> int:
        """The longest mate that is worth finding."""
        score = sign * self._thread.lines[0].score
        known = MATE - score if score >= SLOWEST_MATE else MAX_PLY - 1
        if self._moves and sign == _FOR:
            return min(2 * self._moves - 1, MAX_PLY - 2) if known >= 2 * self._moves else 0
        return min(known - 1, _LONGEST_UNASKED)
