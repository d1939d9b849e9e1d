"""The games on offer, and getting each one compiled before it is needed."""

import asyncio
import logging
import threading
from contextlib import suppress
from typing import Any, TypedDict

from movegen.errors import InputError
from movegen.position import Position
from movegen.rules import Parameter
from uci_engine.catalogue.compiling import is_ready, prepare, prepare_listing
from uci_engine.catalogue.registry import Game, all_games
from uci_engine.coach.advice import plays_perfectly
from uci_engine.drawing.scenes import GestureJson, SceneJson, gesture_json, picture_of
from uci_engine.formats.notation import notation_of
from uci_engine.table.opponents import takes_outside_engines

_log = logging.getLogger(__name__)


class ParameterJson(TypedDict):
    name: str
    label: str
    meaning: str
    default: str
    choices: list[tuple[str, str]]


class GameJson(TypedDict):
    name: str
    spec: str
    title: str
    tagline: str
    family: str
    roles: tuple[str, str]
    rules: list[str]
    solvability: str
    solved: bool
    takes_engines: bool
    parameters: list[ParameterJson]
    scene: SceneJson
    last: GestureJson | None


class Catalogue:
    """Compilers run as processes, so the server goes on answering. For its own thread."""

    def __init__(self) -> None:
        self._stop = threading.Event()
        self._preparing: dict[str, asyncio.Task[None]] = {}
        self._games = asyncio.create_task(asyncio.to_thread(self._describe_all))

    async def games(self) -> list[GameJson]:
        return await asyncio.shield(self._games)

    async def prepare(self, game: Game) -> None:
        """Raises `InputError` if the game cannot be compiled; it is then tried again next time."""
        name = game.rules.name
        if name not in self._preparing:
            work = asyncio.to_thread(prepare, game, self._stop)
            self._preparing[name] = asyncio.create_task(work)
        try:
            await asyncio.shield(self._preparing[name])
        except InputError:
            self._preparing.pop(name, None)
            raise

    async def is_ready(self, game: Game) -> bool:
        task = self._preparing.get(game.rules.name)
        return bool(task and task.done()) or await asyncio.to_thread(is_ready, game)

    async def close(self) -> None:
        self._stop.set()
        await asyncio.gather(self._games, *self._preparing.values(), return_exceptions=True)

    def _describe_all(self) -> list[GameJson]:
        games = all_games(_log.warning)
        prepare_listing(games, self._stop)
        return [] if self._stop.is_set() else describe_games(games)


def describe_games(games: list[Game]) -> list[GameJson]:
    described = []
    for game in games:
        try:
            described.append(describe(game))
        except Exception as error:  # One faulty game from outside must not hide the rest.
            _log.warning("%s is left out: %s", game.rules.name, error)
    return described


def describe(game: Game) -> GameJson:
    rules, (before, moves) = game.rules, _example(game)
    last = rules.scene(before.state).gestures.get(moves[-1]) if moves else None
    return {
        "name": rules.name,
        "spec": rules.spec,
        "title": rules.heading,
        "tagline": rules.tagline,
        "family": game.manifest.family,
        "roles": rules.players,
        "rules": rules.how_to_play.strip().splitlines(),
        "solvability": rules.solvability,
        "solved": plays_perfectly(game),
        "takes_engines": takes_outside_engines(game),
        "parameters": [_parameter(parameter) for parameter in rules.parameters],
        "scene": picture_of(before.play(*moves)),
        "last": gesture_json(last),
    }


def _example(game: Game) -> tuple[Position, list[str]]:
    """The position before the example's last move, and that move. A variant in which the example
    is no game in progress is pictured at its start."""
    start, moves = notation_of(game).fresh_start(), game.rules.example.split()
    with suppress(InputError):
        if (
            start is None
            and not (before := game.position().play(*moves[:-1])).play(*moves[-1:]).result
        ):
            return before, moves[-1:]
    return game.position(start), []


def _parameter(parameter: Parameter) -> ParameterJson:
    values: list[Any] = list(parameter.accepts or ())
    words = parameter.words or values
    return {
        "name": parameter.name,
        "label": parameter.label or parameter.meaning,
        "meaning": parameter.meaning,
        "default": "" if parameter.default is None else str(parameter.default),
        "choices": [(str(value), str(word)) for value, word in zip(values, words, strict=False)],
    }
