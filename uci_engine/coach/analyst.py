"""What moves are worth, by a fixed amount of work, so that a question always has one answer."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from eval.knowledge import Knowledge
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
_FOLLOWING_SHARE = 8
"""Each search that lengthens a line gets one part in so many of the nodes."""
_TRUSTED_PLIES = 3
"""Of the line of such a search."""
_RIVAL_PLIES, _RIVAL_MARGIN = 2, 50
"""A move so early in a line, and within such a score of the best, may well be played instead."""
_MOST_RIVALS, _LEAD_PER_MARGIN = 2, 4
"""A thorough look takes so many at a ply, and widens the margin by one part in so many of the
lead: a player who is far ahead has many ways to win."""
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
        limits = Limits(nodes=nodes, depth=depth or _DEEPEST, moves=tuple(moves))
        info = self._search(self.coaching.game.knowledge, position, limits)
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
        line = self._lengthened(position, worth.line, nodes, bool(worth.solution))
        return replace(worth, line=line)

    def _lengthened(
        self, position: Position, start: Sequence[str], nodes: int, is_proved: bool = False
    ) -> tuple[str, ...]:
        line, positions = list(start), positions_along(position, start)
        while not (end := positions[-1]).result and (
            len(line) <= self.coaching.followed_plies or end.mover == positions[-2].mover
        ):
            found = is_proved and (self.solve(end) or self.prove_win(end, nodes))
            moves = (found or self.search(end, max(1, nodes // _FOLLOWING_SHARE))).line[
                :_TRUSTED_PLIES
            ]
            line += moves
            positions += positions_along(end, moves)[1:]
        return tuple(line)

    def rival_lines(
        self, position: Position, line: Sequence[str], nodes: int, is_thorough: bool
    ) -> Iterator[Sequence[str]]:
        """Other ways in which play may well go on from a line's first move: by a reply or an answer
        that is about as good as the line's, and as the game's other evaluation would have it."""
        for ply, reached in enumerate(positions_along(position, line[:_RIVAL_PLIES])[1:], 1):
            if reached.result:  # It may be a draw that nobody claimed, which a search would take.
                return
            for moves in self._rivals(
                reached, line[ply : ply + 1], max(1, nodes // 3), is_thorough
            ):
                yield self._lengthened(position, (*line[:ply], *moves), nodes)
        # The table's scores would be the other evaluation's.
        self._searcher.clear()
        moves, end = [line[0]], position.play(line[0])
        while not end.result and len(moves) <= self.coaching.followed_plies:
            limits = Limits(nodes=max(1, nodes), depth=_DEEPEST)
            found = self._search(self.coaching.game.knowledge.casual(), end, limits)
            moves += found.pv[:_TRUSTED_PLIES]
            end, nodes = end.play(*found.pv[:_TRUSTED_PLIES]), nodes * 2 // 3
        self._searcher.clear()
        yield moves

    def _rivals(
        self, position: Position, chosen: Sequence[str], nodes: int, is_thorough: bool
    ) -> Iterator[Sequence[str]]:
        """The lines of the best moves besides the chosen one, while they are about as good."""
        others, bar = [move for move in position.moves if move not in chosen], None
        for _ in range(min(len(others), _MOST_RIVALS if is_thorough else 1)):
            rival = self.search(position, nodes, others)
            if bar is None:
                own = self.search(position, nodes, chosen, rival.depth).score
                bar = own - _RIVAL_MARGIN - is_thorough * abs(own) // _LEAD_PER_MARGIN
            if rival.score < bar:
                return
            yield rival.line
            others.remove(rival.move)

    def _search(
        self, knowledge: Knowledge, position: Position, limits: Limits
    ) -> Info[SearchScore]:
        control = Control()
        control.stopped = self._stop
        info = self._searcher.search(knowledge, position, limits, Settings(), control, _ignore)
        self._check_stop()
        return info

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
