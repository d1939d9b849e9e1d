"""Visitors play every game on the web page while its server is killed and started again.

Each notes every move that it is shown, and looks for them all whenever it comes back to a game, and
again at the end. The exit status is 1 if one is lost.
"""

import argparse
import asyncio
import random
import sys
import tempfile
from collections.abc import Sequence
from typing import Any

import aiohttp
import psutil
from yarl import URL

from bench.support.cli import at_least, new_parser, parse_number, run_command
from bench.support.serving import hear, new_visitor, running_server
from movegen.errors import InputError
from uci_engine.catalogue.compiling import prepare
from uci_engine.catalogue.registry import game_names, load_game

_OPPONENTS = ("Pawn", "Knight", "Bishop")
_RETRY_SECONDS = 0.5
_PATIENCE_SECONDS = 120
"""A server that is up and silent for so long has hung."""

_Shown = set[tuple[int, int, str]]
"""Each move's node, its parent and its text."""


class _Visitor:
    def __init__(self, web: aiohttp.ClientSession, number: int, games: Sequence[str]) -> None:
        self.shown: dict[int, _Shown] = {}
        """By the game's id."""
        self.lost = 0
        self._web, self._games, self._chance = web, games, random.Random(number)
        self._unfinished: int | None = None

    async def play_on(self, pause: float) -> None:
        while True:
            try:
                await self._play_a_game(pause)
            except (aiohttp.ClientConnectionError, aiohttp.ClientPayloadError, ConnectionError):
                await asyncio.sleep(_RETRY_SECONDS)

    async def look_through_every_game(self) -> None:
        for id in self.shown:
            async with self._web.ws_connect(f"/ws/game/{id}") as socket:
                await self._sit_down(socket, id)
            await asyncio.sleep(0.05)  # Within a visitor's limit on requests.

    async def _play_a_game(self, pause: float) -> None:
        chance = self._chance
        if self._unfinished is None:
            seats = [{}, {"kind": "level", "name": chance.choice(_OPPONENTS)}]
            wish = {"game": chance.choice(self._games), "seats": chance.sample(seats, 2)}
            made = await self._web.post("/api/games", json=wish)
            self._unfinished = (await made.json())["id"]
        id = self._unfinished
        async with self._web.ws_connect(f"/ws/game/{id}") as socket:
            table = await self._sit_down(socket, id)
            while not table["outcome"]:
                cursor = table["cursor"]
                if table["playable"]:
                    await asyncio.sleep(chance.uniform(0, 2 * pause))
                    move = chance.choice(list(table["scene"]["gestures"]))
                    await socket.send_json({"type": "play", "move": move, "at": cursor})
                while table["cursor"] == cursor:
                    self.shown[id] |= await _next_moves(socket, table)
        self._unfinished = None

    async def _sit_down(self, socket: Any, id: int) -> dict[str, Any]:
        table: dict[str, Any] = {}
        while not (kept := await _next_moves(socket, table)):
            pass
        self.lost += len(self.shown.get(id, set()) - kept)
        self.shown[id] = kept
        return table


async def _next_moves(socket: Any, table: dict[str, Any]) -> _Shown:
    await asyncio.wait_for(hear(socket, table), _PATIENCE_SECONDS)
    return {(node["id"], node["parent"], node["move"]) for node in table.pop("nodes", ())}


async def _kill_in_play(server: psutil.Process, visitors: Sequence[_Visitor], wait: float) -> float:
    """The wait is counted from the first new move. Returns the server's megabytes at its end."""
    before = _moves(visitors)
    async with asyncio.timeout(_PATIENCE_SECONDS):
        while _moves(visitors) == before:
            await asyncio.sleep(_RETRY_SECONDS)
    await asyncio.sleep(wait)
    if server.status() == psutil.STATUS_ZOMBIE:
        raise InputError("the server ended by itself")
    megabytes = float(server.memory_info().rss / 1e6)
    server.kill()
    return megabytes


async def _soak(folder: str, arguments: argparse.Namespace) -> int:
    games, seconds = arguments.games, 60 * parse_number("--minutes", arguments.minutes)
    with running_server(folder) as (address, _):
        port = URL(address).port or 0
    sessions = [new_visitor(address) for _ in range(arguments.visitors)]
    visitors = [_Visitor(web, number, games) for number, web in enumerate(sessions)]
    try:
        async with asyncio.TaskGroup() as group:
            visits = [group.create_task(each.play_on(arguments.every)) for each in visitors]
            for kill in range(1, arguments.kills + 1):
                with running_server(folder, port) as (_, server):
                    megabytes = await _kill_in_play(server, visitors, seconds / arguments.kills)
                print(f"Kill {kill}, at {megabytes:.0f} MB: {_tally(visitors)}", flush=True)
            for visit in visits:
                visit.cancel()
        with running_server(folder, port):
            await asyncio.gather(*(each.look_through_every_game() for each in visitors))
    finally:
        await asyncio.gather(*(web.close() for web in sessions))
    print(f"At the end: {_tally(visitors)}")
    return int(any(each.lost for each in visitors))


def _moves(visitors: Sequence[_Visitor]) -> int:
    return sum(len(nodes) - 1 for each in visitors for nodes in each.shown.values())


def _tally(visitors: Sequence[_Visitor]) -> str:
    games, lost = sum(len(each.shown) for each in visitors), sum(each.lost for each in visitors)
    return f"{_moves(visitors)} moves shown in {games} games, {lost} lost"


def _run(arguments: argparse.Namespace) -> int:
    for game in arguments.games:
        prepare(load_game(game))
    try:
        with tempfile.TemporaryDirectory() as folder:
            return asyncio.run(_soak(folder, arguments))
    except* TimeoutError:
        raise InputError(f"the server was silent for {_PATIENCE_SECONDS} s") from None
    except* (InputError, aiohttp.ClientError) as errors:
        raise InputError(f"the soak stopped: {errors.exceptions[0]}") from None


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.web_soak", __doc__, "")
    add = parser.add_argument
    add("games", nargs="*", default=game_names(), metavar="GAME", help="all of them by default")
    add("--minutes", default="60", metavar="N", help="in all (60)")
    add("--kills", type=at_least(1), default=10, metavar="N", help="evenly spaced (10)")
    add("--visitors", type=at_least(1), default=50, metavar="N", help="at once (50)")
    add("--every", type=at_least(0), default=5, metavar="S", help="a visitor moves, on average (5)")
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
