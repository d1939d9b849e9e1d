"""One game under test: seeded random games of it, and a note of where the test has got to."""

import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from eval.knowledge import Knowledge
from movegen.contract import MoveList
from movegen.errors import GameError
from movegen.jit import Kernel
from movegen.position import Position
from uci_engine.catalogue.registry import Game, load_game

LONGEST_GAME = 2000
"""Plies, of random play."""
_PLIES_WANTED = 400
_MOST_GAMES = 12


class Breach(Exception):
    """A game has broken the contract. The message says how."""


def require(condition: object, breach: str) -> None:
    if not condition:
        raise Breach(breach)


@dataclass(frozen=True)
class Requirement:
    statement: str
    check: Callable[["Trial"], None]
    at_extremes: bool
    """Whether it is also checked with each parameter at the ends of its range."""


def requirement(
    statement: str, *, at_extremes: bool = True
) -> Callable[[Callable[["Trial"], None]], Requirement]:
    return lambda check: Requirement(statement, check, at_extremes)


class Trial:
    """`on_place` hears of each position, or text, before the game's code is given it. That code
    may crash the process, so afterwards would be too late."""

    def __init__(self, game: Game, on_place: Callable[[str], None] | None = None) -> None:
        self.game, self.rules, self.knowledge = game, game.rules, game.knowledge
        self._on_place = on_place

    def at(self, place: Position | str, move: int | None = None) -> None:
        if self._on_place:
            if isinstance(place, Position) and move is not None:
                place = f"{place}, with the move {place.move_text(move)}"
            self._on_place(str(place))

    def each(self, positions: Iterable[Position]) -> Iterator[Position]:
        for position in positions:
            self.at(position)
            yield position

    def after(self, position: Position, move: int) -> Position:
        self.at(position, move)
        return position.after(move)

    def random_game(
        self, position: Position, chance: random.Random, plies: int = LONGEST_GAME
    ) -> list[Position]:
        positions = [position]
        self.at(position)
        while not position.result and len(positions) <= plies:
            position = self.after(position, chance.choice(position.codes))
            positions.append(position)
            self.at(position)
        return positions

    @cached_property
    def games(self) -> list[list[Position]]:
        """A few hundred plies' worth of whole games."""
        chance, games = random.Random(self.rules.spec), list[list[Position]]()
        while len(games) < _MOST_GAMES and sum(map(len, games)) < _PLIES_WANTED:
            games.append(self.random_game(self.game.position(), chance))
        return games

    def sample(self, count: int) -> list[Position]:
        """Positions from all stages of those games, and every game's first and last."""
        inner = [position for positions in self.games for position in positions[1:-1]]
        chosen = random.Random(count).sample(inner, min(count, len(inner)))
        return [self.games[0][0], *chosen, *(positions[-1] for positions in self.games)]


def with_extremes(spec: str) -> list[str]:
    """The game as it is given, and then with each parameter at either end of what it accepts."""
    rules = load_game(spec).rules
    given = {p.name: v for p in rules.parameters if (v := rules.settings[p.name]) != p.default}
    specs = [rules.spec]
    for parameter in rules.parameters:
        for value in (parameter.accepts[0], parameter.accepts[-1]) if parameter.accepts else ():
            settings = ",".join(f"{k}={v}" for k, v in {**given, parameter.name: value}.items())
            # One parameter may rule out another's extreme, as a board does a longer line.
            with suppress(GameError):
                specs.append(load_game(f"{rules.name}:{settings}").rules.spec)
    return list(dict.fromkeys(specs))


def listed(entry: Kernel | None, position: Position) -> list[int]:
    """The moves that one of a game's optional generators gives."""
    moves = MoveList.new()
    return list(moves.moves[: entry(position.state, moves)].tolist()) if entry else []


def candidates(knowledge: Knowledge, position: Position) -> list[int]:
    """The moves that the search would try."""
    quiet = knowledge.quiet_moves or position.rules.legal_moves
    return listed(knowledge.noisy_moves, position) + listed(quiet, position)


def require_alike(trial: Trial, first: Position, second: Position, second_is: str) -> None:
    """In all that the search can learn of them, but for their past."""

    def observed(position: Position) -> dict[str, object]:
        state, is_over = position.state, not position.codes
        return {
            "text": str(position),
            "key": state.key,
            "structure_keys": state.structure_keys.tolist(),
            "mover": state.mover,
            "threatened": bool(not is_over and state.threatened),
            "legal moves": sorted(position.codes),
            "value": trial.rules.outcome(state) if is_over else trial.knowledge.score(position),
        }

    for (name, one), other in zip(observed(first).items(), observed(second).values(), strict=True):
        require(one == other, f"{name}: {one}, but {other} {second_is}")
