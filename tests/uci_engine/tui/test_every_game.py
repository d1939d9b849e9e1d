"""Every registered game is played from its start to its end, at 80x24."""

import random
from copy import copy
from functools import cache

import pytest

from tests.uci_engine.tui.driving import begin, click_cell, reach, running, until, visible_text
from tests.uci_engine.tui.driving import moves as shown_moves
from uci_engine.catalogue.registry import game_names, load_game
from uci_engine.tui.dialogs import Choose
from uci_engine.tui.pointer import Pointer

# Random games of these would be long.
SMALLER = {"dots": "dots:rows=2,cols=3", "mancala": "mancala:pits=4,stones=2"}
KEYS = [
    ("tab", Pointer.cycle, (1,)),
    ("shift+tab", Pointer.cycle, (-1,)),
    ("left", Pointer.step, (-1, 0)),
    ("right", Pointer.step, (1, 0)),
    ("up", Pointer.step, (0, -1)),
    ("down", Pointer.step, (0, 1)),
]
SHORT_GAMES = {
    "chess": "f2f3 e7e5 g2g4 d8h4",
    "crazyhouse": "e2e4 f7f5 e4f5 g7g5 P@a3 a7a6 d1h5",
    "kingofthehill": "e2e3 a7a6 e1e2 a6a5 e2d3 a5a4 d3d4",
    "racingkings": "h2h3 a2a3 h3h4 a3a2 h4h5 a2a3 h5h6 a3a2 h6g7 a2a3 g7g8",
    "threecheck": "e2e4 e7e5 f1c4 a7a6 c4f7 e8f7 d1h5 f7e7 h5e5",
    "reversi": "e6 f4 e3 f6 g5 d6 e7 f5 c5",
    "gomoku": "h8 h9 i8 i9 j8 j9 k8 k9 l8",
    "oxo3d": "1a1 1b1 2b2 1c1 3c3 1d2 4d4",
}


@cache
def short_game(spec):
    if spec in SHORT_GAMES:
        return SHORT_GAMES[spec].split()
    dice, games = random.Random(1), []
    while sum(map(len, games)) < 1500:
        position, moves = load_game(spec).position(), []
        while not position.result:
            code = dice.choice(position.codes)
            moves.append(position.move_text(code))
            position = position.after(code)
        games.append(moves)
    return min(games, key=len)


def keys_to(pointer, name):
    """The fewest arrows and tabs that bring the cursor to a cell."""
    trial = copy(pointer)
    ways = {pointer.cursor: []}
    for cell in (reached := [pointer.cursor]):
        for key, action, arguments in KEYS:
            if name in ways:
                return ways[name]
            trial.cursor = cell
            action(trial, *arguments)
            if trial.cursor not in ways:
                ways[trial.cursor] = [*ways[cell], key]
                reached.append(trial.cursor)
    return ways[name]


async def by_keyboard(pilot, name):
    await pilot.press(*keys_to(pilot.app.screen.board.pointer, name), "space")


async def play_by_pointing(pilot, point, move):
    screen = pilot.app.screen
    gesture, before = screen.shown.scene.gestures[move], screen.shown.cursor
    if gesture.target is None:
        await pilot.press("space")
    for cell in filter(None, (gesture.origin, gesture.target)):
        await point(pilot, cell)
        if not screen.board.pointer.path:
            break
    if screen.board.pointer.now.stop:
        await point(pilot, gesture.target)
    await until(lambda: screen.shown.cursor != before or pilot.app.screen is not screen)
    if isinstance(pilot.app.screen, Choose):
        place = (await reach(pilot, Choose)).labels.index(gesture.label or move)
        await pilot.press(*["down"] * place, "enter")
        await until(lambda: screen.shown.cursor != before)


@pytest.mark.parametrize("name", game_names())
@pytest.mark.slow
async def test_played_to_the_end_by_mouse_and_by_keyboard(profile, name, monkeypatch):
    spec = SMALLER.get(name, name)
    moves = short_game(spec)
    async with running(profile) as pilot:
        for point in (click_cell, by_keyboard):
            screen = await begin(pilot, spec)
            # The pilot's naps, and painting during each of them, would add up to minutes.
            with monkeypatch.context() as patch, pilot.app.batch_update():
                patch.setattr("textual._wait.SLEEP_GRANULARITY", 0)
                patch.setattr("textual._wait.SLEEP_IDLE", 1)
                for number, move in enumerate(moves, 1):
                    await play_by_pointing(pilot, point, move)
                    assert shown_moves(screen) == moves[:number]
            screen.refresh(layout=True)
            await until(lambda: "New game" in visible_text(pilot.app))
            reason = load_game(spec).position().play(*moves).result.reason
            assert reason[:30] in visible_text(pilot.app).splitlines()[-1]
