import pytest
from textual import events

from tests.tui.driving import (
    choose_from_menu,
    click_cell,
    complaints,
    engines_running,
    open_record,
    reach,
    running,
    scripted_engine,
    type_moves,
    until,
    visible_text,
)
from uci_engine.coach import Coach, Hint
from uci_engine.tui.dialogs import Ask, Choose, Confirm, Notice
from uci_engine.tui.panels import EvaluationBar
from uci_engine.tui.play import PlayScreen
from uci_engine.tui.record import HUMAN, GameRecord, Seat
from uci_engine.tui.storage import Storage

PROMOTION = "8/P6k/8/8/8/8/8/K7 w - - 0 1"


async def against_script(pilot, behaviour):
    pilot.app.storage.settings.engines["[b]Script"] = scripted_engine(behaviour)
    screen = await open_record(pilot, GameRecord("chess", (HUMAN, Seat("engine", "[b]Script"))))
    await type_moves(pilot, "e4")
    return screen


async def test_typing_undoing_and_browsing(storage):
    async with running(storage, "chess") as pilot:
        history = pilot.app.screen.history
        await type_moves(pilot, "e4", "e7e5", "nf3", "[b]")
        assert history.moves == ("e2e4", "e7e5", "g1f3")
        assert "illegal move '[b]'; the legal moves are Ba3" in complaints(pilot.app)
        await pilot.press("escape", "ctrl+z", "pageup")
        assert history.moves == ("e2e4",)
        await pilot.click("#redo")
        assert history.shown == 2
        await pilot.click("MoveList", offset=(7, 2))
        assert history.shown == 3
        await pilot.press("home")
        await type_moves(pilot, "d4")
        assert [ply.spelled for ply in history.plies] == ["d4"]


async def test_selection_shows_targets_without_colour(storage):
    async with running(storage, "chess") as pilot:
        await click_cell(pilot, "g1")
        await pilot.press("tab")
        assert "» ♞ «" in visible_text(pilot.app)
        assert visible_text(pilot.app).count("•") == 2
        await pilot.press("escape")
        assert "•" not in visible_text(pilot.app)
        await click_cell(pilot, "e4")
        await type_moves(pilot, "f6", "Qh5")
        assert "! ♚ !" in visible_text(pilot.app)
        assert "( ♛ )" in visible_text(pilot.app)


async def test_promotion_asks_and_a_flipped_board_takes_clicks(storage):
    async with running(storage) as pilot:
        screen = await open_record(pilot, GameRecord("chess", start=PROMOTION))
        upright = screen.board.offset_of("a8")
        await pilot.click("#flip")
        assert screen.board.offset_of("h1") == upright
        await click_cell(pilot, "a8")
        assert (await reach(pilot, Choose)).labels == ["Queen", "Rook", "Bishop", "Knight"]
        await pilot.press("down", "enter")
        assert screen.history.moves == ("a7a8r",)


async def test_an_ambiguous_jump_asks(storage):
    async with running(storage) as pilot:
        screen = await open_record(pilot, GameRecord("checkers", start="B:W6,7,14,15:B2"))
        await click_cell(pilot, "2")
        await click_cell(pilot, "18")
        assert len((await reach(pilot, Choose)).labels) == 2
        await pilot.press("enter")
        assert screen.history.moves in (("2x9x18",), ("2x11x18",))


async def test_a_forced_pass_is_offered(storage):
    async with running(storage) as pilot:
        moves = ("d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1")
        screen = await open_record(pilot, GameRecord("reversi", moves=moves))
        assert "must pass" in visible_text(pilot.app)
        await pilot.click("#pass")
        assert screen.history.moves == (*moves, "pass")


async def test_resigning_and_the_banner(storage):
    async with running(storage, "tictactoe") as pilot:
        screen = pilot.app.screen
        await type_moves(pilot, "b2")
        await choose_from_menu(pilot, "game", "resign")
        await reach(pilot, Confirm)
        await pilot.press("enter")
        await pilot.pause()
        assert "A win for X: O resigned." in visible_text(pilot.app)
        await pilot.click("#again")
        assert (await reach(pilot, PlayScreen, screen)).history.plies == []


async def test_the_game_outlives_the_program(storage):
    async with running(storage, "nim:piles=2-5") as pilot:
        await type_moves(pilot, "2:3")
        # Read while the first is still running, as after a crash.
        reopened = Storage(storage.folder)
        assert reopened.game_in_progress("nim").moves == ("2:3",)
    async with running(reopened, "nim") as pilot:
        history = pilot.app.screen.history
        assert (history.rules.spec, history.moves) == ("nim:piles=2-5", ("2:3",))


async def test_saving_and_opening(storage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "connect4.json").write_text("precious")
    async with running(storage, "connect4") as pilot:
        screen = pilot.app.screen
        await type_moves(pilot, "4", "3")
        await pilot.press("ctrl+s")
        await reach(pilot, Ask)
        await pilot.press("enter")
        await reach(pilot, Confirm)
        await pilot.press("escape")
        await reach(pilot, Ask)
        await pilot.press("g", "enter")
        await reach(pilot, PlayScreen)
        await type_moves(pilot, "1")
        await pilot.press("ctrl+o", "g", "enter")
        assert (await reach(pilot, PlayScreen, screen)).history.moves == ("4", "3")
    assert (tmp_path / "connect4.json").read_text() == "precious"


async def test_copying_and_pasting(storage):
    async with running(storage, "chess") as pilot:
        app, first = pilot.app, pilot.app.screen
        await type_moves(pilot, "e4")
        await pilot.press("f5")
        assert app.clipboard == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
        await pilot.press("f6")
        app.post_message(events.Paste(PROMOTION + "\r\n"))
        second = await reach(pilot, PlayScreen, first)
        assert str(second.history.position) == PROMOTION
        app.post_message(events.Paste("8/8/8/8/8/8/8/8 w - - 0 1"))
        assert "no king" in (await reach(pilot, Notice)).content.plain
        await pilot.press("escape")
        assert app.screen is second
        await pilot.press("f7")
        await pilot.click("#accept")
        assert (await reach(pilot, PlayScreen, second)).history.moves == ("e2e4",)


async def test_hint_best_move_and_grades(storage):
    storage.settings.grades = True
    async with running(storage) as pilot:
        screen = await open_record(pilot, GameRecord("nim:piles=2-5"))
        await pilot.press("?")
        await until(lambda: screen.board.hint)
        assert screen.board.hint == screen.scene.gestures["2:3"]
        await pilot.click("#best")
        await until(lambda: screen.history.moves == ("2:3",))
        await type_moves(pilot, "1:1", "2:2")
        plies = screen.history.plies
        await until(lambda: plies[0].comment and plies[2].comment)
        assert (plies[0].sign, plies[2].sign) == ("✓", "??")
        assert screen.query_one(EvaluationBar).outlook.label == "0-1"


async def test_a_grade_says_which_rule_its_proof_ignores(storage):
    storage.settings.grades = True
    async with running(storage) as pilot:
        screen = await open_record(pilot, GameRecord("checkers", start="B:WK32:BK1,K2:H70"))
        await type_moves(pilot, "1-5")
        await until(lambda: screen.history.plies and screen.history.plies[0].comment)
        assert "40 moves" in screen.history.plies[0].comment


async def test_zermelo_answers_and_undo_returns_to_the_person(storage):
    vars(storage.settings).update(mode="one", opponent=Seat("level", "Bishop"))
    async with running(storage, "connect4") as pilot:
        screen = pilot.app.screen
        await type_moves(pilot, "4")
        await until(lambda: screen.history.shown == 2)
        assert screen.cards[1].figures.startswith("d3 ")
        assert engines_running()
        await pilot.press("ctrl+z")
        assert (screen.history.shown, screen.turn) == (0, None)
    await until(lambda: not engines_running())


async def test_engines_play_each_other_to_the_end(storage):
    best = Seat("level", "Max")
    vars(storage.settings).update(mode="watch", opponent=best, rival=best)
    async with running(storage, "tictactoe") as pilot:
        await until(lambda: pilot.app.screen.history.result)
        assert pilot.app.screen.history.result.winner is None


async def test_keys_are_answered_while_an_outside_engine_thinks(storage):
    storage.settings.move_time = 600
    async with running(storage) as pilot:
        screen = await against_script(pilot, "waits")
        await pilot.press("ctrl+l")
        await until(lambda: "[/red]" in visible_text(pilot.app) and screen.cards[1].figures)
        await pilot.pause()
        for text in ("d7 -M3 2.5M n/s", "e5 Nf3", "[b]Script", "+M3"):
            assert text in visible_text(pilot.app)
        assert "\x1b" not in visible_text(pilot.app)
        assert screen.history.shown == 1
        await pilot.press("f4")
        await until(lambda: screen.history.moves == ("e2e4", "e7e5"))


@pytest.mark.parametrize(
    ("behaviour", "cause"), [("dies", "status 3"), ("cheats", "played the illegal move '[/]'")]
)
async def test_a_failing_engine_gives_a_message_and_keeps_the_game(storage, behaviour, cause):
    async with running(storage) as pilot:
        screen = await against_script(pilot, behaviour)
        assert cause in (await reach(pilot, Notice)).content.plain
        await pilot.press("escape")
        await choose_from_menu(pilot, "game", "players")
        await pilot.press("tab", "enter", "home", "enter")
        await pilot.click("#accept")
        await type_moves(pilot, "c5")
        assert screen.history.moves == ("e2e4", "c7c5")


async def test_a_large_window_shows_more_and_any_size_is_survived(storage):
    async with running(storage, size=(130, 42)) as pilot:
        screen = await against_script(pilot, "plays")
        await until(lambda: "< bestmove e7e5" in visible_text(pilot.app))
        large = screen.board.virtual_size
        for size in ((20, 5), (80, 24)):
            await pilot.resize_terminal(*size)
            await pilot.press("tab")
        assert screen.board.virtual_size.width < large.width
        assert "Engine lines" not in visible_text(pilot.app)


async def test_a_board_that_is_too_large_scrolls_to_the_cursor(storage):
    async with running(storage, "nim:piles=40") as pilot:
        screen = pilot.app.screen
        screen.board.pointer.cursor = "1.39"
        await pilot.press("right")
        await until(lambda: screen.board.scroll_offset.x > 0)
        await click_cell(pilot, "1.39")
        assert screen.history.moves == ("1:2",)


async def test_a_guest_can_name_no_file_and_no_program(storage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    storage.settings.engines["Fish"] = "/secret/fish"
    async with running(storage, "chess", guest=True) as pilot:
        app, downloads = pilot.app, []
        monkeypatch.setattr(app, "deliver_text", lambda file, **_: downloads.append(file.read()))
        await type_moves(pilot, "e4")
        await pilot.press("ctrl+o", "ctrl+s")
        await until(lambda: downloads)
        assert isinstance(app.screen, PlayScreen)
        assert "1. e4 *" in downloads[0]
        await pilot.press("ctrl+e")
        await pilot.pause()
        assert not app.screen.query("Input, #add, #remove")
        assert "Fish" in visible_text(app) and "secret" not in visible_text(app)


async def test_best_plays_the_hint_that_is_starred(storage, monkeypatch):
    hints = (Hint(move=move, exact=False, text=move) for move in ("a1", "b2"))
    monkeypatch.setattr(Coach, "hint", lambda *_, **__: next(hints))
    async with running(storage, "tictactoe") as pilot:
        screen = pilot.app.screen
        await pilot.press("?")
        await until(lambda: screen.hint_text)
        await pilot.press("!")
        await until(lambda: screen.history.moves)
        assert screen.history.moves == ("a1",)
