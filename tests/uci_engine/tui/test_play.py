from types import SimpleNamespace

import pytest

from tests.uci_engine.table.playing import BISHOP, scripted_engine
from tests.uci_engine.tui.driving import (
    begin,
    choose_from_menu,
    click_cell,
    click_text,
    moves,
    notices,
    reach,
    running,
    shows,
    type_moves,
    until,
    visible_text,
)
from uci_engine.library.seats import HUMAN, Seat
from uci_engine.table import state
from uci_engine.tui import game_view
from uci_engine.tui.dialogs import Choose, Confirm, Notice
from uci_engine.tui.panels import EvaluationBar
from uci_engine.tui.play import PlayScreen

PROMOTION = "8/P6k/8/8/8/8/8/K7 w - - 0 1"


async def against_script(pilot, behaviour):
    pilot.app.profile.change_settings(engines={"[b]Script": scripted_engine(behaviour)})
    screen = await begin(pilot, "chess", (HUMAN, Seat("engine", "[b]Script")))
    await type_moves(pilot, "e4")
    return screen


async def test_typing_undoing_and_browsing(profile):
    async with running(profile, "chess") as pilot:
        screen = pilot.app.screen
        await type_moves(pilot, "e4", "e7e5", "nf3", "[b]")
        assert moves(screen) == ["e2e4", "e7e5", "g1f3"]
        assert "illegal move '[b]'" in notices(pilot.app)
        await pilot.press("escape", "ctrl+z", "pageup")
        assert moves(screen) == ["e2e4"]
        await pilot.click("#redo")
        assert len(moves(screen)) == 2
        await click_text(pilot, "Nf3")
        assert len(moves(screen)) == 3
        await pilot.press("home")
        await type_moves(pilot, "d4")
        await reach(pilot, Confirm)
        await pilot.press("enter")
        await shows(pilot, "1.▸d4")
        await shows(pilot, "└ 1.e4 e5 2.Nf3")


async def test_selection_shows_targets_without_colour_and_outlasts_a_grade(profile):
    async with running(profile, "chess") as pilot:
        await click_cell(pilot, "g1")
        await pilot.press("tab")
        pilot.app.screen.redraw()
        assert "» ♞ «" in visible_text(pilot.app)
        assert visible_text(pilot.app).count("•") == 2
        await pilot.press("escape")
        assert "•" not in visible_text(pilot.app)
        await click_cell(pilot, "e2")
        await click_cell(pilot, "e4")
        await type_moves(pilot, "f6", "Qh5")
        assert "! ♚ !" in visible_text(pilot.app)
        assert "( ♛ )" in visible_text(pilot.app)


async def test_promotions_and_ambiguous_jumps_ask_and_a_pass_is_offered(profile):
    async with running(profile) as pilot:
        screen = await begin(pilot, "chess", start=PROMOTION)
        upright = screen.board.offset_of("a8")
        await pilot.click("#flip")
        assert screen.board.offset_of("h1") == upright
        await click_cell(pilot, "a7")
        await click_cell(pilot, "a8")
        assert (await reach(pilot, Choose)).labels == ["Queen", "Rook", "Bishop", "Knight"]
        await pilot.press("down", "enter")
        assert moves(screen) == ["a7a8r"]

        screen = await begin(pilot, "checkers", start="B:W6,7,14,15:B2")
        await click_cell(pilot, "2")
        await click_cell(pilot, "18")
        assert len((await reach(pilot, Choose)).labels) == 2
        await pilot.press("enter")
        await until(lambda: moves(screen) in (["2x9x18"], ["2x11x18"]))

        played = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"]
        screen = await begin(pilot, "reversi", moves=played)
        assert "must pass" in visible_text(pilot.app)
        await pilot.click("#pass")
        assert moves(screen) == [*played, "pass"]


async def test_resigning_a_draw_and_a_rematch(profile):
    async with running(profile) as pilot:
        screen = await begin(pilot, "tictactoe", (Seat(name="Ann"), Seat(name="Bo")), moves=["b2"])
        await choose_from_menu(pilot, "game", "resign")
        await reach(pilot, Choose)
        await shows(pilot, "Who resigns?")
        await pilot.press("enter")
        await shows(pilot, "A win for O: X resigned.")
        await click_text(pilot, "New game")
        screen = await reach(pilot, PlayScreen, screen)
        await choose_from_menu(pilot, "game", "draw")
        await reach(pilot, Confirm)
        await pilot.press("enter")
        await shows(pilot, "Draw: by agreement.")
        await choose_from_menu(pilot, "game", "rematch")
        again = await reach(pilot, PlayScreen, screen)
        assert [seat.name for seat in again.shown.seats] == ["Bo", "Ann"]


async def test_the_clocks_run_pause_and_fall(profile, monkeypatch):
    now = SimpleNamespace(seconds=0.0)
    for module in (state, game_view):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: now.seconds))
    async with running(profile) as pilot:
        await begin(pilot, "chess", clock="60+2")
        await type_moves(pilot, "e4", "e5")
        now.seconds += 15
        await shows(pilot, "White 0:45")
        await pilot.click("#pause")
        now.seconds += 1000
        await click_text(pilot, "Resume")
        await type_moves(pilot, "Nf3")
        await shows(pilot, "White 0:47")
        now.seconds += 55.5
        await shows(pilot, "Black 0:04.5")
        now.seconds += 5
        await shows(pilot, "A win for White: Black ran out of time.")


async def test_hint_best_move_and_grades(profile):
    profile.change_settings(grades=True, evaluation=True)
    async with running(profile) as pilot:
        screen = await begin(pilot, "nim:piles=2-5")
        await pilot.press("?")
        await until(lambda: screen.board.hint)
        assert screen.board.hint == screen.shown.scene.gestures["2:3"]
        await pilot.press("f3")
        assert "2:3" in (await reach(pilot, Notice)).content.plain
        await pilot.press("escape")
        await pilot.click("#best")
        await until(lambda: moves(screen) == ["2:3"])
        assert screen.board.hint is None
        await type_moves(pilot, "1:1", "2:2")
        await shows(pilot, "2:3!")
        await shows(pilot, "2:2??")
        assert screen.query_one(EvaluationBar).outlook.share == 0


async def test_engines_play_each_other_to_the_end(profile):
    best = Seat("level", "Max")
    profile.change_settings(mode="watch", opponent=best, rival=best)
    async with running(profile, "tictactoe") as pilot:
        await shows(pilot, "Draw:")


async def test_keys_are_answered_while_an_outside_engine_thinks(profile):
    profile.change_settings(move_time=600, evaluation=True)
    async with running(profile) as pilot:
        screen = await against_script(pilot, "waits")
        await pilot.press("ctrl+l")
        for text in ("[/red]", "d7 -M3 2.5M n/s", "e5 Nf3", "[b]Script", "+M3"):
            await shows(pilot, text)
        assert "\x1b" not in visible_text(pilot.app)
        assert moves(screen) == ["e2e4"]
        await pilot.press("f4")
        await until(lambda: moves(screen) == ["e2e4", "e7e5"])


@pytest.mark.parametrize(
    ("behaviour", "cause"), [("dies", "status 3"), ("cheats", "played the illegal move '[/]'")]
)
async def test_a_failing_engine_gives_a_message_and_keeps_the_game(profile, behaviour, cause):
    async with running(profile) as pilot:
        screen = await against_script(pilot, behaviour)
        assert cause in (await reach(pilot, Notice)).content.plain
        await pilot.press("escape")
        await choose_from_menu(pilot, "game", "players")
        await pilot.press("tab", "enter", "home", "enter")
        await pilot.click("#accept")
        await type_moves(pilot, "c5")
        assert moves(screen) == ["e2e4", "c7c5"]


async def test_a_large_window_shows_more_and_any_size_is_survived(profile):
    async with running(profile, size=(130, 42)) as pilot:
        screen = await begin(pilot, "chess", (HUMAN, BISHOP), moves=["e2e4"])
        await shows(pilot, "< bestmove")
        large = screen.board.virtual_size
        await pilot.press("ctrl+t")
        for size in ((20, 5), (80, 24)):
            await pilot.resize_terminal(*size)
            await pilot.press("tab", "ctrl+d", "escape")
        await pilot.press("ctrl+t")
        assert screen.board.virtual_size.width < large.width
        assert "Engine lines" not in visible_text(pilot.app)


async def test_a_board_that_is_too_large_scrolls_to_the_cursor(profile):
    async with running(profile, "nim:piles=40") as pilot:
        screen = pilot.app.screen
        await until(lambda: screen.board.max_scroll_x > 0)
        screen.board.pointer.cursor = "1.39"
        await pilot.press("right")
        await until(lambda: screen.board.scroll_offset.x > 0)
        await click_cell(pilot, "1.39")
        assert moves(screen) == ["1:2"]


async def test_a_chain_of_hops_is_clicked_landing_by_landing(profile):
    async with running(profile) as pilot:
        screen = await begin(pilot, "halma", moves=["b1d3", "g8e6"])
        for cell in ("b2", "d2"):
            await click_cell(pilot, cell)
        await shows(pilot, "Hop on")
        await click_cell(pilot, "d4")
        await until(lambda: moves(screen)[2:] == ["b2d4"])


async def test_a_move_in_an_earlier_position_is_asked_about(profile):
    async with running(profile) as pilot:
        screen = await begin(pilot, "nim", moves=["1:1", "2:1"])
        await pilot.press("home", *"3:1", "enter")
        await shows(pilot, "2 later moves will become a variation")
        assert screen.shown.head == 2
        await pilot.press("enter")
        await until(lambda: moves(screen) == ["3:1"])
