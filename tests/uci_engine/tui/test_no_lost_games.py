"""Nothing that can be clicked stalls the program, or loses any part of a game."""

import io
from contextlib import closing

import chess.pgn
import pytest
from textual import events

from tests.uci_engine.table.playing import BISHOP, engines_running, scripted_engine
from tests.uci_engine.tui.driving import (
    begin,
    choose_from_menu,
    click_cell,
    click_text,
    moves,
    notices,
    open_game,
    reach,
    running,
    shows,
    type_moves,
    until,
    visible_text,
)
from uci_engine.library.seats import HUMAN, Seat
from uci_engine.profile.profile import Profile
from uci_engine.tui.dialogs import Ask, Confirm, Notice
from uci_engine.tui.library import LibraryDialog
from uci_engine.tui.lobby import Lobby
from uci_engine.tui.play import PlayScreen

ANNOTATED = """[Event "Paris Opera"]
[Site "Paris"]
[Date "1858.11.02"]
[Round "?"]
[White "Morphy"]
[Black "Duke, Count"]
[Result "1-0"]
[ECO "C41"]

{Before} 1. e4 $1 {[%clk 0:05:00]} e5 (1... c5 {Sicilian} 2. Nf3 (2. c3)) 2. Nf3 {a} d6 1-0
"""


@pytest.mark.parametrize("way", ["toolbar", "menu", "key"])
@pytest.mark.slow
async def test_games_leads_to_the_lobby_and_leaves_no_process(profile, way):
    profile.change_settings(engines={"Script": scripted_engine("waits")}, move_time=600)
    async with running(profile) as pilot:
        screen = await begin(pilot, "chess", (HUMAN, Seat("engine", "Script")), moves=["e2e4"])
        await until(lambda: screen.shown.reports[1])
        assert engines_running()
        if way == "menu":
            await choose_from_menu(pilot, "game", "choose_game")
        else:
            await (pilot.click("#choose_game") if way == "toolbar" else pilot.press("ctrl+g"))
        await reach(pilot, Lobby)
        await until(lambda: not engines_running())
        await shows(pilot, "Resume")
        await pilot.click("#resume")
        assert moves(await reach(pilot, PlayScreen)) == ["e2e4"]


async def test_the_engine_answers_a_move_that_is_taken_back_and_made_again(profile):
    profile.change_settings(mode="one", opponent=BISHOP, evaluation=True)
    async with running(profile, "connect4") as pilot:
        screen = pilot.app.screen
        for _ in range(2):
            await click_cell(pilot, "d1")
            await until(lambda: len(moves(screen)) == 2)
            assert screen.cards[1].figures.startswith("d3 ")
            await pilot.click("#undo")
            assert moves(screen) == []


async def test_a_resumed_game_has_its_grades_and_the_coach_is_not_waited_for(profile, open_profile):
    profile.change_settings(grades=True)
    async with running(profile, "nim:piles=2-5") as pilot:
        await type_moves(pilot, "2:1")
        await shows(pilot, "2:1??")
        await pilot.press("f9", "space")
        await pilot.click("#accept")
        await type_moves(pilot, "1:1")
        # Opened while the first is still running, as after a crash.
        later = open_profile()
    later.change_settings(grades=True)
    async with running(later, "nim") as pilot:
        screen = pilot.app.screen
        assert (screen.rules.spec, moves(screen)) == ("nim:piles=2-5", ["2:1", "1:1"])
        assert "2:1??" in visible_text(pilot.app)
        await shows(pilot, "1:1??")
        assert "Looking at" not in visible_text(pilot.app)


@pytest.mark.slow
async def test_play_new_and_a_paste_keep_the_unfinished_game_and_say_so(profile):
    profile.change_settings(game="chess")
    async with running(profile, "chess") as pilot:
        app, screen = pilot.app, pilot.app.screen
        await type_moves(pilot, "e4")
        app.post_message(events.Paste("4k3/8/8/8/8/8/8/4K2R w K - 0 1\r\n"))
        screen = await reach(pilot, PlayScreen, screen)
        assert "unfinished game is in the library" in notices(app)
        await type_moves(pilot, "Rh2")
        await pilot.press("f2")
        await reach(pilot, Confirm)
        await pilot.press("enter")
        await reach(pilot, PlayScreen, screen)
        await type_moves(pilot, "d4")
        await pilot.press("ctrl+g")
        await shows(pilot, "Resume")
        await pilot.click("#play")
        assert moves(await reach(pilot, PlayScreen)) == []
        assert "unfinished game is still in the library" in notices(app)
    kept = [
        profile.record(each.id).main_line for each in profile.library.page(in_progress=True).entries
    ]
    assert kept == [["d2d4"], ["h1h2"], ["e2e4"]]


async def test_a_second_window_overwrites_nothing(profile, open_profile):
    async with running(profile, "tictactoe") as first:
        await type_moves(first, "b2")
        async with running(open_profile(), "tictactoe") as second:
            await type_moves(second, "a1")
            await second.press("f2", "enter")
            await until(lambda: second.app.page.shown.cursor == 0)
            await second.pause()
            await type_moves(second, "c3")
        await until(lambda: moves(first.app.screen) == ["b2", "a1"])
        await type_moves(first, "a2")
    kept = [profile.record(each.id).main_line for each in profile.library.page().entries]
    assert kept == [["b2", "a1", "a2"], ["c3"]]


async def test_a_click_in_a_loaded_game_is_a_variation_and_saving_keeps_it_all(profile, tmp_path):
    async with running(profile) as pilot:
        screen = await open_game(pilot, *profile.import_games(ANNOTATED).ids)
        await pilot.press("pageup", "pageup")
        await click_cell(pilot, "d2")
        await click_cell(pilot, "d4")
        await shows(pilot, "A variation.")
        await pilot.press("escape", "end")
        assert moves(screen) == ["e2e4", "e7e5", "g1f3", "d7d6"]
        await pilot.press("ctrl+s")
        (await reach(pilot, Ask)).query_one("Input").value = str(tmp_path / "saved.pgn")
        await pilot.press("enter")
        await until((tmp_path / "saved.pgn").exists)
    texts = ANNOTATED, (tmp_path / "saved.pgn").read_text()
    original, saved = (chess.pgn.read_game(io.StringIO(text)) for text in texts)
    original.next().next().add_variation(chess.Move.from_uci("d2d4"))
    assert str(saved) == str(original)


@pytest.mark.slow
async def test_a_finished_game_is_found_again_and_can_be_deleted(profile):
    async with running(profile) as pilot:
        seats = Seat(name="[b]Ann"), Seat(name="Bo")
        await begin(pilot, "tictactoe", seats, moves=["a1", "a2", "b1", "b2"])
        await type_moves(pilot, "c1")
        await pilot.press("ctrl+g")
        profile.import_games("".join(f'[White "Other {n}"]\n\n1. e4 *\n\n' for n in range(150)))
        await click_text(pilot, "Library")
        await shows(pilot, "151 games")
        await pilot.press(*["pagedown"] * 10)
        await shows(pilot, "[b]Ann – Bo")
        await pilot.press(*"ANN")
        await shows(pilot, "1 game ")
        await pilot.press("enter")
        await shows(pilot, "A win for X")
        await pilot.press("ctrl+d", *"ann")
        await shows(pilot, "1 game ")
        await pilot.click("#delete")
        await reach(pilot, Confirm)
        await pilot.press("enter")
        await shows(pilot, "0 games")
        await pilot.press("escape")
        await reach(pilot, Lobby)
        assert profile.library.page().total == 150
        await pilot.press("ctrl+d")
        (await reach(pilot, LibraryDialog)).query_one("#kind").value = "deleted"
        await shows(pilot, "1 item")
        await click_text(pilot, "Bring back")
        await shows(pilot, "A win for X")


async def test_a_library_that_stores_nothing_is_a_lasting_notice(tmp_path, workers):
    (tmp_path / "file").touch()
    with closing(Profile(tmp_path / "file" / "data", workers)) as profile:
        async with running(profile) as pilot:
            await reach(pilot, Notice)
            await pilot.press("enter")
            await begin(pilot, "nim")
            await shows(pilot, "Games are not being stored")


async def test_a_finished_game_is_not_taken_up_by_its_name_nor_an_older_one(profile):
    profile.new_game("nim:piles=2", moves=["1:1"])
    profile.new_game("nim:piles=2", moves=["1:2"])
    async with running(profile, "nim") as pilot:
        assert moves(pilot.app.screen) == []
