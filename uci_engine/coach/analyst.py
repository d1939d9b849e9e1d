"""What moves are worth, by a fixed amount of work, so that a question always has one answer."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

from eval.scales import SearchScore
from movegen.errors import InputError
from movegen.position import Position
from search.alphabeta import AlphaBeta
from search.limits import Control, Limits
from search.report import Info, Settings
from search.scores import WON
from search.solver import Solution, Solver, is_small
from search.verdicts import info_from_solution
from uci_engine.coach.coaching import Coaching, positions_along

_SEARCH_MEGABYTES = 8
_DEEPEST = 40
"""Plies. Once a result is in sight, each further depth costs more to report than to search."""
_CONFIRMING_EFFORT = 2
"""The solver's nodes for each of the search's, to confirm a win that the search has seen."""
_PROBING_EFFORT = 0.125
"""The same to look for one that it has not."""
_USUAL_MOVES = 30
"""With more, the solver's nodes cost more, and it gets fewer."""
_LARGE_LEAD = 0.3
_NODES_TO_LIST = 8_000_000
"""Enough to list all that follows from any position that is called small."""
_CONFIRMED_MOVES = 4
_LINE_PLIES = 8
_EXPECTED = {"win": 1.0, "draw": 0.5, "loss": 0.0}


class Stopped(Exception):
    """The work was stopped, and has no result."""


@dataclass(frozen=True, kw_only=True)
class Worth:
    """A line of play and its value, for the player who begins it."""

    line: tuple[str, ...]
    expected: float
    score: SearchScore
    """It also orders wins by their length or margin."""
    mate: int | None = None
    depth: int | None = None
    solution: Solution | None = None
    """Set if the value is proved."""

    @property
    def move(self) -> str:
        return self.line[0]

    @property
    def margin(self) -> int | None:
        return self.solution.margin if self.solution else None


class Analyst:
    """Its answers depend on nothing but the questions asked since `begin`."""

    def __init__(self, coaching: Coaching, proof_nodes: int, megabytes: int) -> None:
        self.coaching = coaching
        self.proof_nodes = proof_nodes
        """The most that the solver gets in a position that the game calls small."""
        self._searcher, self._solver = AlphaBeta(_SEARCH_MEGABYTES), Solver(megabytes)
        self._stop = threading.Event()
        self._has_listed = False
        self.caveats: tuple[str, ...] = ()
        """Those of the last proof that was set aside, since a draw by rule might come first."""

    def begin(self, position: Position, stop: threading.Event | None) -> None:
        spec = self.coaching.game.rules.spec
        if position.rules.spec != spec:
            raise InputError(f"the game is {spec}, not {position.rules.spec}")
        self._stop = stop or threading.Event()
        self._searcher.clear()
        self.caveats = ()
        # A list of every position gives the same answers however it was come by.
        if not (self._has_listed and self.proof_nodes >= _NODES_TO_LIST):
            self._solver.clear()

    def solve(self, position: Position, moves: Sequence[str] = ()) -> Worth | None:
        """The proved worth of the best of `moves`, or of all, if the position is small enough."""
        return self._prove(position, self.proof_nodes, moves) if is_small(position) else None

    def search(
        self, position: Position, nodes: int, moves: Sequence[str] = (), depth: int | None = None
    ) -> Worth:
        control = Control()
        control.stopped = self._stop
        limits = Limits(nodes=nodes, depth=depth or _DEEPEST, moves=tuple(moves))
        knowledge = self.coaching.game.knowledge
        info = self._searcher.search(knowledge, position, limits, Settings(), control, _ignore)
        self._check_stop()
        return Worth(
            line=info.pv,
            expected=self.coaching.expected_score(info.score),
            score=info.score,
            mate=self.coaching.mate(info.score),
            depth=info.depth or 1,
        )

    def confirm(
        self, position: Position, found: Worth, nodes: int, moves: Sequence[str] = ()
    ) -> Worth:
        """The solver's word on a short win or loss. The search may not have found the shortest, and
        with a large lead it prunes so much that it may have found none."""
        is_seen = 0 < abs(found.mate or 0) <= _CONFIRMED_MOVES
        is_likely = abs(found.expected - 0.5) >= _LARGE_LEAD and not position.rules.scored
        if found.solution or not (is_seen or is_likely):
            return found
        effort = _CONFIRMING_EFFORT if is_seen else _PROBING_EFFORT
        proved = self.prove_win(position, round(nodes * effort), moves)
        if not proved:
            return found
        return replace(proved, line=found.line) if proved.score == found.score else proved

    def prove_win(self, position: Position, nodes: int, moves: Sequence[str] = ()) -> Worth | None:
        """Either player's, in a position that is too large to solve unless the end is near."""
        width = max(_USUAL_MOVES, len(position.codes))
        return self._prove(position, nodes * _USUAL_MOVES // width, moves)

    def lengthen(self, position: Position, worth: Worth, nodes: int) -> Worth:
        """Play on from a short line, far enough to show what comes of it, and to a turn's end."""
        line, positions = list(worth.line), positions_along(position, worth.line)
        while not (end := positions[-1]).result and (
            len(line) <= _LINE_PLIES or end.mover == positions[-2].mover
        ):
            found = worth.solution and (self.solve(end) or self.prove_win(end, nodes))
            line.append((found or self.search(end, max(1, nodes // _LINE_PLIES))).move)
            positions.append(end.play(line[-1]))
        return replace(worth, line=tuple(line))

    def _prove(self, position: Position, nodes: int, moves: Sequence[str]) -> Worth | None:
        if position.result:  # The players went on from a draw that neither claimed.
            return None
        solution = self._solver.solve(position, nodes=nodes, moves=moves, stop=self._stop)
        self._has_listed = solution.census is not None
        self._check_stop()
        if solution.nodes > nodes:
            # How far it overran is a matter of timing, so nothing that it found may be used.
            self._solver.clear()
            return None
        if not solution.move:
            return None
        if not self.coaching.holds(position, solution):
            self.caveats = solution.caveats
            return None
        info = info_from_solution(solution) or Info(score=-WON)
        return Worth(
            line=(solution.move,),
            expected=_EXPECTED[solution.value],
            score=info.score,
            mate=self.coaching.mate(info.score),
            solution=solution,
        )

    def _check_stop(self) -> None:
        if self._stop.is_set():
            raise Stopped


def _ignore(info: Info) -> None:
    pass
