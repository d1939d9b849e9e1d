"""Syzygy tables at the root: they rank the moves, and the search chooses among the best."""

from collections.abc import Callable, Mapping
from typing import Any

from eval.games.chess.knowledge import ClassicalKnowledge
from eval.games.chess.syzygy.folders import Tables, find_files, largest_table
from eval.games.chess.syzygy.probe import NO_DISTANCE, PLY, distance_of, result_of
from eval.knowledge import NOT_IN_TABLES, TABLE_DRAW, TABLE_WIN
from eval.nnue.learned import plain_of
from movegen.games.chess.play import FIFTY_MOVES
from movegen.position import Position
from search.scores import WON
from uci_engine.engine.oracles import Query, Rank, Ranking

_SHARE_OF_BUDGET = 0.6
_GRACE_SECONDS = 0.005
"""Tables that are in memory answer within this, which even a stopped search can wait for."""

# Counts are in half plies, as distances are.
_LAST_COUNT = FIFTY_MOVES * PLY
_UNHURRIED_COUNT = 60 * PLY
"""While a win's next capture or pawn move would come within this count, any winning move will do,
and the search picks a natural one."""
_BEYOND_ANY_COUNT = 1 << 20

_DRAW = Rank(0, 0)
_MATE = Rank(_BEYOND_ANY_COUNT + 1, WON)


class Tablebases:
    """The tables themselves belong to the knowledge, since the search probes them too."""

    def __init__(self, options: Mapping[str, Any], notice: Callable[[str], None]) -> None:
        if options["SyzygyPath"]:
            paths = find_files(options["SyzygyPath"], notice)
            notice(f"found {len(paths)} Syzygy files, for up to {largest_table(paths)} pieces")

    def consult(self, query: Query) -> Ranking | None:
        """The moves' ranks, if the tables hold the position and answer in time."""
        knowledge = plain_of(query.knowledge)
        if isinstance(knowledge, ClassicalKnowledge) and knowledge.tables:
            return _Ranker(knowledge.tables, query).ranking() if query.level.is_serious else None
        return None


class _Ranker:
    def __init__(self, tables: Tables, query: Query) -> None:
        self._query, self._root = query, query.position
        self._prober, self._counts_moves = tables.prober(self._root.rules), tables.counts_moves
        self._grace_ends = query.control.elapsed + _GRACE_SECONDS
        self._root_result = result_of(self._root.state, self._prober)
        keys = (*self._root.earlier_keys, self._root.state.key)
        self._has_repeated = len(set(keys)) < len(keys)

    def ranking(self) -> Ranking | None:
        if self._root_result == NOT_IN_TABLES:
            return None
        # Results come first, since they are the quicker to read and are some use by themselves.
        outcomes = {}
        for code in self._query.codes:
            child = self._root.after(code)
            reply = result_of(child.state, self._prober)
            if reply == NOT_IN_TABLES or self._is_out_of_time():
                return None
            outcomes[self._root.move_text(code)] = child, -reply
        ranks = {move: self._rank(child, result) for move, (child, result) in outcomes.items()}
        return Ranking(ranks, len(ranks))

    def _is_out_of_time(self) -> bool:
        control, seconds = self._query.control, self._query.budget.hard * _SHARE_OF_BUDGET
        is_late = control.stopped.is_set() or control.clock_used > seconds
        return is_late and control.elapsed > self._grace_ends

    def _rank(self, child: Position, result: int) -> Rank:
        """A win ranks by how soon it restarts the fifty-move count, and a loss by how late."""
        if result > 0 and not child.codes:
            return _MATE
        if result == TABLE_DRAW or self._is_drawn(child, result):
            return _DRAW
        sign, is_spoilt = 1 if result > 0 else -1, abs(result) < TABLE_WIN
        count = self._count_at_restart(child, result)
        score: int | None
        if count is not None:
            score = 0 if self._counts_moves and count > _LAST_COUNT else sign * WON
        elif is_spoilt:
            count, score = _BEYOND_ANY_COUNT - 1, 0 if self._counts_moves else sign * WON
        else:
            # Only from a fresh count is a result sure to come in time. Else the search must judge.
            is_fresh = not self._root.state.reversible_plies and result == self._root_result
            count, score = (
                _LAST_COUNT + 1,
                sign * WON if is_fresh or not self._counts_moves else None,
            )
        if result > 0 and self._may_dawdle(count):
            count = 0
        return Rank(sign * (_BEYOND_ANY_COUNT - count), score)

    def _is_drawn(self, child: Position, result: int) -> bool:
        """By the rules at once, or by a repetition with the loser's reply."""
        if _is_third_time(child) or (child.state.drawn and self._counts_moves):
            return True
        replies = child.codes if result > 0 and self._has_repeated else ()
        return any(_is_third_time(child.after(reply)) for reply in replies)

    def _count_at_restart(self, child: Position, result: int) -> int | None:
        """A rounded distance makes it odd, and so the later ply is the one that must be in time."""
        plies = child.state.reversible_plies
        if not plies:
            return 0 if abs(result) == TABLE_WIN else _LAST_COUNT + PLY
        if self._is_out_of_time():
            return None
        distance = distance_of(child.state, self._prober, -result)
        return None if distance == NO_DISTANCE else plies * PLY + distance

    def _may_dawdle(self, count: int) -> bool:
        if self._query.limits.mate is not None:
            return count <= _LAST_COUNT  # The quickest mate need not capture soonest.
        return count <= _UNHURRIED_COUNT and not self._has_repeated


def _is_third_time(position: Position) -> bool:
    return position.earlier_keys.count(position.state.key) >= 2
