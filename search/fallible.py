"""Choosing a move as a level does: with a person's blind spots, and not always the same one."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from eval.knowledge import Knowledge
from eval.scales import SearchScore
from movegen.contract import NOISY, MoveList
from movegen.jit import kept_property
from movegen.position import Position
from movegen.scene import Scene
from search.levels import Eyesight, Level, chance_in
from search.limits import Control, Limits
from search.report import Info, Listener, Searcher, Settings
from search.scores import WON

_RIVALS = 4
"""The most moves that a level chooses among."""
_OPENING_MOVES = 4
_OPENING_TOLERANCE = 3
"""Times the level's own."""
_ALARM = 150
"""A threat to win this much is noticed."""
_SHORT_MOVE = 2
"""Cells."""
_OBSCURITY_PER_CELL = 0.15
_BACKWARD_OBSCURITY = 0.7
"""A move of obscurity 1 is as likely to be seen as both of two plain moves."""
_FUMBLED_MOVES = 6
"""Looked at by a player to whom nothing sensible has come to mind."""
_PRIZE = 400
"""A capture of this worth is made at once, where the search might give a check first."""
_IMPATIENCE = 400
"""What a player with no attention would give up to do so, in a level game."""

_Search = Callable[[Sequence[int], int | None, Listener], Info]
"""From the moves, a depth or None for the level's limits, and a listener, to the best line."""


class Fallible:
    """Stands between the engine and its searcher, for one game."""

    def __init__(self) -> None:
        self._opening_keys: set[int] = set()

    def search(
        self,
        level: Level,
        searcher: Searcher,
        knowledge: Knowledge,
        position: Position,
        limits: Limits,
        settings: Settings,
        control: Control,
        listener: Listener,
    ) -> Info[SearchScore]:
        """As `Searcher.search`. Whoever asks for several lines or for a mate gets the plain one."""
        if settings.multipv > 1 or limits.mate or not (level.eyesight or level.tolerance):
            return searcher.search(knowledge, position, limits, settings, control, listener)
        moves = list(map(position.parse_move, limits.moves)) or _candidates(knowledge, position)
        chance = chance_in(position, settings.seed, "choice")

        def search(among: Sequence[int], depth: int | None, on_line: Listener) -> Info:
            asked = replace(limits, moves=tuple(map(position.move_text, among)))
            asked = replace(asked, depth=depth, nodes=None) if depth else asked
            lines = replace(settings, multipv=1 if level.eyesight else _RIVALS)
            return searcher.search(knowledge, position, asked, lines, control, on_line)

        if level.eyesight:
            allowed = moves if limits.moves else position.codes
            look = _Look(level.eyesight, knowledge, position, chance)
            return look.choose(moves, allowed, search, listener)
        if len(self._opening_keys) < _OPENING_MOVES:
            self._opening_keys.add(position.state.key)
        is_opening = position.state.key in self._opening_keys
        tolerance = level.tolerance * (_OPENING_TOLERANCE if is_opening else 1)
        return _among_equals(moves, tolerance, chance, search, listener)


def _among_equals(
    moves: list[int], tolerance: int, chance: random.Random, search: _Search, listener: Listener
) -> Info:
    lines: dict[int, Info] = {}

    def hear(line: Info) -> None:
        lines[line.multipv] = line
        if line.multipv == 1:
            listener(line)

    best = search(moves, None, hear)
    least = best.score - (0 if abs(best.score) >= WON else tolerance)
    rivals = [
        line
        for line in lines.values()
        if line.score >= least and line.depth >= best.depth - 1 and line.move != best.move
    ]
    chosen = chance.choice([best, *rivals])
    if chosen is not best:
        listener(chosen := replace(chosen, multipv=1))
    return chosen


class _Look:
    """One look at the board. The search's horizon hides deep replies, and its quiescence shows the
    captures and checks beyond, so all that is left to decide is which moves come to mind."""

    def __init__(
        self, eyesight: Eyesight, knowledge: Knowledge, position: Position, chance: random.Random
    ) -> None:
        self._eyesight, self._knowledge = eyesight, knowledge
        self._position, self._chance = position, chance

    def choose(
        self, moves: list[int], allowed: list[int], search: _Search, listener: Listener
    ) -> Info:
        chance = self._chance
        seen = [move for move in moves if self._notices(move)]
        seen = seen or chance.sample(allowed, min(len(allowed), _FUMBLED_MOVES))
        if chance.random() < self._eyesight.haste:
            return search([max(seen, key=self._appeal)], 1, listener)

        glance = search(seen, 1, _ignore)
        # A line that runs past the glance's one ply does so by a capture or a threat.
        is_sharp = len(glance.pv) > 1 or glance.score <= -WON
        if is_sharp and len(seen) < len(moves) and chance.random() < self._eyesight.alertness:
            wider = search(moves, 1, _ignore)
            if wider.score >= glance.score + _ALARM:
                glance, seen = wider, [*seen, self._position.parse_move(wider.pv[0])]
        thought = search(seen, None, listener)
        # At depth 1 the nodes may have run out before every move was tried once.
        chosen = self._preferring_a_prize(thought if thought.depth > 1 else glance, seen, search)
        if chosen is not thought:
            listener(chosen)
        return chosen

    def _preferring_a_prize(self, best: Info, seen: list[int], search: _Search) -> Info:
        """People take what hangs, unless they see something clearly better."""
        prize = max((move for move in seen if move & NOISY), key=self._appeal, default=None)
        if prize is None or abs(best.score) >= WON:
            return best
        if self._appeal(prize) < self._appeal(self._position.parse_move(best.pv[0])) + _PRIZE:
            return best
        taken = search([prize], max(1, best.depth), _ignore)
        # The more one-sided the game, the less a difference matters.
        slack = (1 - self._eyesight.attention) * (_IMPATIENCE + abs(best.score) / 2)
        return taken if taken.score >= best.score - slack else best

    def _notices(self, move: int) -> bool:
        eyesight, roll = self._eyesight, self._chance.random()
        if roll < eyesight.attention**3:  # No move is so obscure as to need a closer look.
            return True
        after = self._position.after(move)
        is_sharp = move & NOISY or self._position.state.threatened or after.state.threatened
        is_striking = is_sharp or after.state.over or not after.codes
        plain = eyesight.alertness if is_striking else eyesight.attention
        return roll < plain and (plain == 1 or roll < math.pow(plain, 1 + self._obscurity(move)))

    def _obscurity(self, move: int) -> float:
        """From 0 to 2."""
        gesture = self._scene.gestures[self._position.move_text(move)]
        if not (gesture.origin and gesture.target):
            return 0
        (x, y), (to_x, to_y) = self._places[gesture.origin], self._places[gesture.target]
        length = max(abs(to_x - x), abs(to_y - y))
        near = self._scene.near_player
        is_backward = near is not None and (to_y > y if near == self._position.mover else to_y < y)
        obscurity = _OBSCURITY_PER_CELL * max(0, length - _SHORT_MOVE)
        return min(2, obscurity + _BACKWARD_OBSCURITY * is_backward)

    @kept_property
    def _scene(self) -> Scene:
        return self._position.rules.scene(self._position.state)

    @kept_property
    def _places(self) -> dict[str, tuple[int, int]]:
        return {cell.name: (cell.x, cell.y) for cell in self._scene.cells}

    def _appeal(self, move: int) -> float:
        """How good the board looks straight after a move."""
        after, mover = self._position.after(move), self._position.mover
        if result := after.result:
            return 0 if result.winner is None else WON if result.winner == mover else -WON
        return self._knowledge.score(after) * (1 if after.mover == mover else -1)


def _candidates(knowledge: Knowledge, position: Position) -> list[int]:
    """The moves that the game thinks worth searching."""
    moves, listed = list[int](), MoveList.new()
    for entry in (knowledge.noisy_moves, knowledge.quiet_moves or position.rules.legal_moves):
        moves += listed.moves[: entry(position.state, listed)].tolist() if entry else []
    return list(dict.fromkeys(moves)) or position.codes


def _ignore(info: Info) -> None:
    pass
