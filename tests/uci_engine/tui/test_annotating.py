"""The coach's reasons on the board and played out, marks, tags, and the variants' boards."""

import pytest
from textual import events
from textual.widgets import Input

from tests.uci_engine.tui.driving import (
    begin,
    choose_from_menu,
    click_text,
    moves,
    reach,
    running,
    shows,
    until,
    visible_text,
)
from uci_engine.tui.dialogs import Ask, Choose
from uci_engine.tui.play import PlayScreen

MATE = ["e2e4", "e7e5", "f1c4", "b8c6", "d1h5", "g8f6", "h5f7"]


@pytest.mark.slow
async def test_a_reason_is_drawn_and_its_lines_are_played_out(profile):
    async with running(profile) as pilot:
        screen = await begin(pilot, "chess", moves=MATE)
        await pilot.press("ctrl+t", "pageup")
        await shows(pilot, "×")
        await pilot.press("ctrl+b")
        better, following = (await reach(pilot, Choose)).labels
        assert following == "What follows: 4. Qxf7#" and better.startswith("Better: 3… ")
        line = screen.shown.moves[6].better.moves
        await pilot.press("enter")
        await until(lambda: moves(screen) == [*MATE[:5], line[0]])
        await pilot.press("end")
        assert moves(screen) == [*MATE[:5], *line] and len(screen.shown.main_line) == 7


async def test_a_move_is_marked_and_a_tag_edited(profile):
    async with running(profile) as pilot:
        screen = await begin(pilot, "tictactoe", moves=["b2"])
        await choose_from_menu(pilot, "study", "mark")
        await click_text(pilot, "Interesting move")
        await shows(pilot, "b2!?")
        await choose_from_menu(pilot, "study", "retag")
        await click_text(pilot, "Date:")
        box = (await reach(pilot, Ask)).query_one(Input)
        box.value = "Boxing Day"
        await pilot.press("enter")
        await shows(pilot, "A date is year")
        box.value = "2026-12-26"
        await pilot.press("enter")
        await reach(pilot, PlayScreen)
    text = profile.export(screen.table.id)[1]
    assert '[Date "2026.12.26"]' in text and "b2 $5" in text


@pytest.mark.slow
async def test_pockets_goals_and_explosions(profile):
    async with running(profile) as pilot:
        screen = await begin(pilot, "crazyhouse", start="4k3/8/8/8/8/8/8/4K3[NNNq] w - - 0 1")
        board = screen.board
        pocket, square = (board.region.offset + board.offset_of(it) for it in ("N@", "c3"))
        assert "♞ 3" in visible_text(pilot.app).splitlines()[pocket.y]
        for kind, (x, y) in (
            (events.MouseDown, pocket),
            (events.MouseMove, square),
            (events.MouseUp, square),
        ):
            await pilot.app.on_event(kind(None, x, y, 0, 0, 1, False, False, False))
        await until(lambda: moves(screen) == ["N@c3"])

        await begin(pilot, "kingofthehill")
        assert visible_text(pilot.app).count("⚑") == 4
        await begin(pilot, "atomic", moves=["g1f3", "a7a6", "f3e5", "a6a5", "e5f7"])
        assert visible_text(pilot.app).count("✶") == 4
