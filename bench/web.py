"""How the web app feels and what it bears: the first page's weight, the time from a tap to the
drawn and the confirmed move, and many visitors playing at once. It starts a server of its own."""

import argparse
import asyncio
import random
import shutil
import sys
import tempfile
import time
from typing import Any

import aiohttp
import numpy as np
import psutil

from bench.support.cli import at_least, new_parser, run_command
from bench.support.serving import hear, new_visitor, running_server
from movegen.errors import InputError
from uci_engine.catalogue.compiling import prepare
from uci_engine.catalogue.registry import DEFAULT_GAME, load_game

_PHONE: dict[str, Any] = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
_SETTLING_MILLISECONDS = 400
# A task that is queued in an animation frame runs once that frame has been painted.
_STOPWATCH = """
const painted = (note) => requestAnimationFrame(() => setTimeout(note));
addEventListener("pointerup", ({ timeStamp }) => {
  const lap = (window.lap = { timeStamp });
  painted(() => (lap.drawn = performance.now() - timeStamp));
});
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    window.table = {};
    this.addEventListener("message", ({ data }) => {
      const { changes } = JSON.parse(data), { lap } = window;
      Object.assign(table, changes);
      if (!lap || !changes?.cursor) return;
      painted(() => (lap.confirmed ??= performance.now() - lap.timeStamp));
    });
  }
};
"""


def _report(name: str, milliseconds: list[float]) -> None:
    if milliseconds:
        median, high, worst = np.percentile(milliseconds, (50, 99, 100))
        print(f"{name:24} {len(milliseconds):6} {median:8.0f} {high:8.0f} {worst:8.0f}")


def _in_browser(address: str, game: str, taps: int) -> None:
    chromium = shutil.which("chromium")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        chromium = None
    if not chromium:
        raise InputError("taps need Chromium and the test extra; --taps 0 leaves them out")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        page = browser.new_context(base_url=address, **_PHONE).new_page()
        page.add_init_script(_STOPWATCH)
        page.goto("/")
        page.wait_for_selector(".card")
        page.wait_for_load_state("networkidle")
        sizes = page.evaluate("performance.getEntries().map((it) => it.transferSize ?? 0)")
        print(f"The first page: {sum(sizes) / 1000:.0f} kB\n")
        laps, chance = list[dict[str, float]](), random.Random(1)
        while len(laps) < taps:
            page.goto(f"/?game={game}")
            while len(laps) < taps and (lap := _tap(page, chance)):
                laps.append(lap)
        browser.close()
    _heading()
    _report("Tap to drawn", [lap["drawn"] for lap in laps])
    _report("Tap to confirmed", [lap["confirmed"] for lap in laps])


def _tap(page: Any, chance: random.Random) -> dict[str, float] | None:
    """Make one move against the usual opponent, unless the game is over."""
    page.wait_for_function("() => window.table?.outcome || document.querySelector('[data-live]')")
    page.wait_for_timeout(_SETTLING_MILLISECONDS)
    table = page.evaluate("table")
    if table["outcome"]:
        return None
    gesture = chance.choice(list(table["scene"]["gestures"].values()))
    for cell in filter(None, map(gesture.get, ("origin", "target"))):
        page.tap(f'[data-cell="{cell}"]')
    if page.locator(".prompt button").count() and ("label" in gesture or table["scene"]["hops"]):
        page.locator(".prompt button").first.tap()
    lap: dict[str, float] = page.wait_for_function("() => lap.confirmed && lap").json_value()
    return lap


def _heading() -> None:
    print(f"{'Milliseconds':24} {'moves':>6} {'median':>8} {'99%':>8} {'worst':>8}")


class _Crowd:
    """Visitors who each have a library of their own, and play at random against one level."""

    def __init__(self, address: str, arguments: argparse.Namespace) -> None:
        self.confirmations, self.replies = list[float](), list[float]()
        self._address, self._arguments = address, arguments
        self._seated = asyncio.Barrier(arguments.visitors + 1)

    async def run(self, server: psutil.Process) -> None:
        async with asyncio.TaskGroup() as group:
            visits = [group.create_task(self._visit(n)) for n in range(self._arguments.visitors)]
            await self._seated.wait()
            began, peak = sum(server.cpu_times()[:2]), 0
            while not all(visit.done() for visit in visits):
                peak = max(peak, server.memory_info().rss)
                await asyncio.sleep(0.5)
        spent = 1000 * (sum(server.cpu_times()[:2]) - began) / max(1, len(self.confirmations))
        _report("Move to confirmed", self.confirmations)
        _report("Move to reply", self.replies)
        print(f"\nThe server: at most {peak / 1e6:.0f} MB; {spent:.1f} ms of CPU a move and reply")

    async def _visit(self, number: int) -> None:
        arguments, chance = self._arguments, random.Random(number)
        wish = {"game": arguments.game, "seats": [{}, {"kind": "level", "name": arguments.level}]}
        turns: list[float] | None = None
        async with new_visitor(self._address) as web:
            if arguments.at_once:
                await web.patch("/api/settings", json={"pace": 0})
            while turns is None or turns:
                made = await (await web.post("/api/games", json=wish)).json()
                async with web.ws_connect(f"/ws/game/{made['id']}") as socket:
                    table: dict[str, Any] = {}
                    while not table:
                        await hear(socket, table)
                    if turns is None:
                        await self._seated.wait()
                        first = time.monotonic() + chance.uniform(0, arguments.every)
                        turns = [first + n * arguments.every for n in range(arguments.moves)]
                    while turns and not table["outcome"]:
                        await asyncio.sleep(turns.pop(0) - time.monotonic())
                        await self._move(
                            socket, table, chance.choice(list(table["scene"]["gestures"]))
                        )

    async def _move(self, socket: Any, table: dict[str, Any], move: str) -> None:
        cursor, began = table["cursor"], time.monotonic()
        await socket.send_json({"type": "play", "move": move})
        while table["cursor"] == cursor:
            await hear(socket, table)
        self.confirmations.append(1000 * (time.monotonic() - began))
        while not (table["playable"] or table["outcome"]):
            await hear(socket, table)
        self.replies.append(1000 * (time.monotonic() - began))


def _run(arguments: argparse.Namespace) -> int:
    prepare(load_game(arguments.game))
    with tempfile.TemporaryDirectory() as folder, running_server(folder) as (address, server):
        if arguments.taps:
            _in_browser(address, arguments.game, arguments.taps)
        else:
            _heading()
        try:
            asyncio.run(_Crowd(address, arguments).run(server))
        except* (InputError, aiohttp.ClientError) as errors:
            raise InputError(f"a visitor was refused: {errors.exceptions[0]}") from None
    return 0


def main(argv: list[str] | None = None) -> int:
    parser = new_parser("bench.web", __doc__, "")
    add = parser.add_argument
    add("--game", default=DEFAULT_GAME, help=f"{DEFAULT_GAME} by default")
    add("--taps", type=at_least(0), default=50, help="moves made in Chromium; 50 by default")
    add("--visitors", type=at_least(1), default=200, help="200 by default")
    add("--level", default="Bishop", help="their opponent; Bishop by default")
    add("--moves", type=at_least(1), default=20, help="that each one makes; 20 by default")
    add("--every", type=at_least(1), default=5, help="seconds between those; 5 by default")
    add("--at-once", action="store_true", help="without the pause that lets a reply be followed")
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
