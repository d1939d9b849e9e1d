"""What a user does to the interface, on top of Textual's pilot."""

import asyncio
import time
from contextlib import asynccontextmanager

from tests.uci_engine.table.playing import PATIENCE, on_board
from uci_engine.tui.app import ZermeloApp
from uci_engine.tui.menus import DropDown
from uci_engine.tui.play import PlayScreen
from uci_engine.tui.shell import OpenGame


async def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the interface never got there"
        await asyncio.sleep(0.02)


async def reach(pilot, kind, other_than=None):
    """Wait for a screen of this kind."""
    app = pilot.app
    await until(lambda: isinstance(app.screen, kind) and app.screen is not other_than)
    await until(lambda: app.screen.is_mounted)
    await pilot.pause()
    return app.screen


async def shows(pilot, text):
    await until(lambda: text in visible_text(pilot.app))


@asynccontextmanager
async def running(profile, spec=None, size=(80, 24)):
    async with ZermeloApp(profile, spec).run_test(size=size, notifications=True) as pilot:
        await (reach(pilot, PlayScreen) if spec else pilot.pause())
        yield pilot


async def open_game(pilot, id):
    before = pilot.app.screen
    pilot.app.post_message(OpenGame(id))
    return await reach(pilot, PlayScreen, before)


async def begin(pilot, *arguments, **options):
    return await open_game(pilot, pilot.app.profile.new_game(*arguments, **options))


def moves(screen):
    """Those that are drawn on the board."""
    return on_board(screen.shown)


async def click_cell(pilot, name):
    board = pilot.app.screen.board
    assert await pilot.click(board, board.offset_of(name)), f"{name} is off the board"


async def click_text(pilot, text, times=1):
    await shows(pilot, text)
    lines = visible_text(pilot.app).splitlines()
    y = next(y for y, line in enumerate(lines) if text in line)
    await pilot.click(offset=(lines[y].index(text), y), times=times)


async def type_moves(pilot, *moves):
    for move in moves:
        await pilot.press(*move, "enter")


async def choose_from_menu(pilot, title, action):
    await pilot.click(f"#menu-{title}")
    menu = (await reach(pilot, DropDown)).query_one("OptionList")
    await pilot.click(menu, offset=(3, 1 + menu.get_option_index(action)))
    await pilot.pause()


def visible_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


def notices(app):
    return " ".join(notification.message for notification in app._notifications)
