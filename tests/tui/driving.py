"""What a user does to the interface, on top of Textual's pilot."""

import asyncio
import shlex
import sys
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil

from uci_engine.tui.app import ZermeloApp
from uci_engine.tui.play import PlayScreen

# Seconds. With an empty cache, a wait may include compiling a game.
PATIENCE = 300


async def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the interface never got there"
        await asyncio.sleep(0.01)


async def reach(pilot, kind, other_than=None):
    """Wait for a screen of this kind."""
    app = pilot.app
    await until(lambda: isinstance(app.screen, kind) and app.screen is not other_than)
    await pilot.pause()
    return app.screen


@asynccontextmanager
async def running(storage, spec=None, size=(80, 24), **options):
    async with ZermeloApp(storage, spec, **options).run_test(
        size=size, notifications=True
    ) as pilot:
        await (reach(pilot, PlayScreen) if spec else pilot.pause())
        yield pilot


async def open_record(pilot, record):
    before = pilot.app.screen
    pilot.app.open_game(record, new=True)
    return await reach(pilot, PlayScreen, before)


async def click_cell(pilot, name):
    board = pilot.app.screen.board
    assert await pilot.click(board, board.offset_of(name)), f"{name} is off the board"


async def type_moves(pilot, *moves):
    for move in moves:
        await pilot.press(*move, "enter")


async def choose_from_menu(pilot, title, action):
    await pilot.click(f"#menu-{title}")
    menu = pilot.app.screen.query_one("OptionList")
    await pilot.click(menu, offset=(3, 1 + menu.get_option_index(action)))
    await pilot.pause()


def visible_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


def complaints(app):
    return " ".join(notification.message for notification in app._notifications)


def engines_running():
    def is_engine(process):
        with suppress(psutil.Error):
            return any("--game" in word or "scripted_engine" in word for word in process.cmdline())

    return any(map(is_engine, psutil.Process().children()))


def scripted_engine(behaviour):
    return shlex.join(
        [sys.executable, str(Path(__file__).with_name("scripted_engine.py")), behaviour]
    )
