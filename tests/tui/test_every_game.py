"""Every registered game is played from its start to its end, at 80x24."""

import random
from functools import cache

import pytest

from tests.tui.driving import click_cell, open_record, running, visible_text
from uci_engine.registry import game_names, load_game
from uci_engine.tui.dialogs import Choose
from uci_engine.tui.record import GameRecord

# Random games of these would be long.
SMALLER = {"dots": "dots:rows=2,cols=3", "mancala": "mancala:pits=4,stones=2"}
SHORT_GAMES = {
    "chess": "f2f3 e7e5 g2g4 d8h4",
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


async def by_keyboard(pilot, name):
    """Tab goes only to cells where something can be done; the arrows are for long lists of them."""
    pointer = pilot.app.screen.board.pointer
    goal = pointer.cells[name]
    for _ in pointer.cells:
        here = pointer.cells[pointer.cursor]
        if here is goal:
            break
        across = "right" if goal.x > here.x else "left"
        arrow = across if here.y == goal.y else "down" if goal.y > here.y else "up"
        near = abs(goal.x - here.x) + abs(goal.y - here.y) <= 2
        if len(pointer.live) > 12 or (near and here.x == goal.x):
            await pilot.press(arrow)
        else:
            await pilot.press("tab" if (goal.y, goal.x) > (here.y, here.x) else "shift+tab")
    assert pointer.cursor == name
    await pilot.press("space")


@pytest.mark.parametrize("name", game_names())
async def test_played_to_the_end_by_mouse_and_by_keyboard(storage, name):
    spec = SMALLER.get(name, name)
    moves = short_game(spec)
    async with running(storage) as pilot:
        for point in (click_cell, by_keyboard):
            screen = await open_record(pilot, GameRecord(spec))
            for number, move in enumerate(moves, 1):
                gesture = screen.scene.gestures[move]
                if gesture.target is None:
                    await (pilot.click("#pass") if point is click_cell else pilot.press("space"))
                for cell in filter(None, (gesture.origin, gesture.target)):
                    if screen.history.shown < number:
                        await point(pilot, cell)
                if isinstance(pilot.app.screen, Choose):
                    place = pilot.app.screen.labels.index(gesture.label or move)
                    await pilot.press(*["down"] * place, "enter")
                assert screen.history.moves == tuple(moves[:number])
            await pilot.pause()
            banner = visible_text(pilot.app).splitlines()[-1]
            assert load_game(spec).position().play(*moves).result.reason[:30] in banner
            assert "New game" in banner
