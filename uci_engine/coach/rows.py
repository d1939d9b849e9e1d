"""Reasons for games that are won by a row: threats to complete one, and double threats."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from movegen.position import Position
from uci_engine.coach.coaching import Coaching, Reason, worded
from uci_engine.coach.variation import Idea, Variation

_PLAIN_PLIES = 10
"""A double threat that comes later is no longer the plain result of the first move."""


class Rows(NamedTuple):
    lines: Sequence[Sequence[int]]
    """From edge to edge, as indices into a scene's cells."""
    goal: int
    is_exact: bool = False
    """A longer row does not win."""


class _Stones:
    def __init__(self, rows: Rows, position: Position) -> None:
        scene = position.rules.scene(position.state)
        self.rows, self.position = rows, position
        self.names = [cell.name for cell in scene.cells]
        self.owners = [cell.piece.owner if cell.piece else None for cell in scene.cells]
        numbers = {name: cell for cell, name in enumerate(self.names)}
        self.moves = {numbers[it.target]: move for move, it in scene.gestures.items() if it.target}
        """By the cell that each fills."""

    def wins(self, player: int) -> set[int]:
        """The cells that would complete a row, whether or not they can be played yet."""
        return {cell for line in self.rows.lines for cell in self._completing(line, player)}

    def threats(self, player: int, cell: int) -> list[Sequence[int]]:
        """The lines through a cell on which the player threatens to win, at once or by making a row
        that can be completed in two places."""
        is_free = len(self.moves) == self.owners.count(None)
        return [
            line
            for line in self.rows.lines
            if cell in line
            and (
                any(it in self.moves for it in self._completing(line, player))
                or (
                    is_free
                    and any(
                        len([*self._completing(line, player, it)]) > 1
                        for it in line
                        if it in self.moves
                    )
                )
            )
        ]

    def _completing(self, line: Sequence[int], player: int, added: int = -1) -> Iterator[int]:
        stones = "".join("x" if it == added or self.owners[it] == player else "." for it in line)
        if stones.count("x") + 1 >= self.rows.goal:
            for place, cell in enumerate(line):
                before, after = stones[:place], stones[place + 1 :]
                row = len(line) - len(before.rstrip("x")) - len(after.lstrip("x"))
                is_enough = row == self.rows.goal or (
                    row > self.rows.goal and not self.rows.is_exact
                )
                if is_enough and self.owners[cell] is None and cell != added:
                    yield cell


class RowCoaching(Coaching):
    @cached_property
    def rows(self) -> Rows:
        raise NotImplementedError

    def winning_idea(self, line: Variation, player: int) -> Idea | None:
        plies = [ply for ply in line.plies_of(player) if ply <= _PLAIN_PLIES]
        if plies == [len(line)] == [2] and line.positions[-1].result:
            return self._overlooked(line)
        return next(filter(None, (self._double_threat(line, ply) for ply in plies)), None)

    def gaining_idea(self, line: Variation, player: int) -> Idea | None:
        return self._double_threat(line, 1)

    def observe(
        self, position: Position, played: Sequence[str], best: Sequence[str], loss: float
    ) -> Reason | None:
        ours, better = self.follow(position, played[:2]), self.follow(position, best[:1])
        for find in (self._double_threat, self._threat):
            # A reply that the best move allows as well is not what is wrong with this one.
            if len(ours) == 2 and played[1] not in best[1:2] and (idea := find(ours, 2)):
                words = "allows ", ours.quote(2, 2, idea.highlights("threat")), idea.remark
                return worded(
                    f"allows a {idea.theme}", *words, idea=idea, highlights=ours.drawn(idea, False)
                )
            if (idea := find(better, 1)) and not find(ours, 1):
                words = "misses ", better.quote(1, 1, idea.highlights("chance")), idea.remark
                drawn = better.drawn(idea, True)
                return worded(
                    f"misses a {idea.theme}", *words, idea=idea, missed=True, highlights=drawn
                )
        return None

    def _overlooked(self, line: Variation) -> Idea:
        """The reply wins at once."""
        start, after = (_Stones(self.rows, position) for position in line.positions[:2])
        cell = self._filled(after, line, 2)
        if cell in start.moves:
            return Idea("ignored threat", 2, was_threatened=True)
        return Idea(
            "opened square", 2, cause=f"the winning square {after.names[cell]} comes within reach"
        )

    def _double_threat(self, line: Variation, ply: int) -> Idea | None:
        if line.positions[ply].result:
            return None
        before, after = (_Stones(self.rows, it) for it in line.positions[ply - 1 : ply + 1])
        player, cell = before.position.mover, self._filled(before, line, ply)
        wins = after.wins(player)
        cells = sorted(wins & after.moves.keys())
        if len(cells) == 1:  # To block one may let the other be played.
            blocked = after.position.play(after.moves[cells[0]])
            cells += sorted(wins & _Stones(self.rows, blocked).moves.keys())
        if cells[1:]:
            names = [after.names[it] for it in cells]
            idea = Idea(
                "double threat", ply, f"a double threat at {names[0]} and {names[1]}", rings=names
            )
        elif (lines := after.threats(player, cell))[1:]:
            idea = Idea(
                "double threat",
                ply,
                "a double threat in two directions",
                arrows=_spans(after, lines, cell),
            )
        else:
            return None
        # The player's own stone can have helped only by making a cell playable.
        is_old = ply == 2 and len(before.moves) == before.owners.count(None)
        return idea._replace(was_threatened=is_old)

    def _threat(self, line: Variation, ply: int) -> Idea | None:
        before, after = (_Stones(self.rows, it) for it in line.positions[ply - 1 : ply + 1])
        cell = self._filled(before, line, ply)
        if not (lines := after.threats(before.position.mover, cell)):
            return None
        name = "a threat that has to be answered"
        return Idea("threat", ply, name, arrows=_spans(after, lines, cell))

    def _filled(self, before: _Stones, line: Variation, ply: int) -> int:
        move = before.position.move_text(line.code(ply))
        return next(cell for cell, it in before.moves.items() if it == move)


def _spans(stones: _Stones, lines: Sequence[Sequence[int]], cell: int) -> list[tuple[str, str]]:
    """On each line, the outermost of the stones that could share a row with this one."""
    spans = []
    for line in lines:
        near = [it for it in line if abs(line.index(it) - line.index(cell)) < stones.rows.goal]
        own = [stones.names[it] for it in near if stones.owners[it] == stones.owners[cell]]
        spans += [(own[0], own[-1])] * (len(own) > 1)
    return spans
