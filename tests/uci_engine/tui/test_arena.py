import pytest

from tests.uci_engine.table.playing import engines_running, scripted_engine
from tests.uci_engine.tui.driving import (
    choose_from_menu,
    click_text,
    notices,
    reach,
    running,
    shows,
    until,
    visible_text,
)
from uci_engine.tui.arena import Arena
from uci_engine.tui.dialogs import Ask, Choose, Notice
from uci_engine.tui.library import LibraryDialog
from uci_engine.tui.lobby import Lobby
from uci_engine.tui.play import PlayScreen
from uci_engine.tui.tournament_setup import TournamentSetup


async def begin(pilot):
    await pilot.press("f8")
    await reach(pilot, TournamentSetup)
    await pilot.click("#accept")


async def find_tournament(pilot, text):
    await pilot.press("ctrl+d")
    await reach(pilot, LibraryDialog)
    await pilot.press("tab", "enter", "end", "up", "enter")
    await click_text(pilot, text, times=2)


@pytest.mark.slow
async def test_a_match_is_played_saved_and_found_again(
    profile, open_profile, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    profile.change_settings(game="tictactoe", entrants=["Zermelo Pawn", "Zermelo 1500"], pairs=2)
    async with running(profile) as pilot:
        await begin(pilot)
        await shows(pilot, "Zermelo Pawn vs Zermelo 1500")
        await pilot.press("escape")
        first = (await reach(pilot, Arena)).shown.standings[0]
        assert (first.wins + first.draws + first.losses, sum(first.pentanomial)) == (4, 2)
        await shows(pilot, "LL…WW " + " ".join(map(str, first.pentanomial)))
        await shows(pilot, "is over, after 4 games")

    async with running(open_profile()) as pilot:
        await find_tournament(pilot, "Zermelo Pawn, Zermelo 1500")
        await shows(pilot, "Zermelo Pawn vs Zermelo 1500")
        await pilot.press("escape")
        await reach(pilot, Arena)
        await pilot.click("#save_games")
        await reach(pilot, Ask)
        await pilot.press("enter")
        await until((tmp_path / "tournament.pgn").exists)
        await pilot.click("#library")
        await shows(pilot, "This tournament")
        await click_text(pilot, "Zermelo 1500 – Zermelo Pawn", times=2)
        assert (await reach(pilot, PlayScreen)).shown.outcome
    assert (tmp_path / "tournament.pgn").read_text().count("[Event ") == 4


@pytest.mark.slow
async def test_adjudicating_leaving_coming_back_and_stopping(profile):
    engines = dict.fromkeys(["[i]One", "Two"], scripted_engine("waits"))
    profile.change_settings(engines=engines, entrants=list(engines), time_control="9000")
    async with running(profile) as pilot:
        await begin(pilot)
        arena = await reach(pilot, Arena)
        await until(lambda: arena.offers("adjudicate"))
        await pilot.press("ctrl+a")
        assert (await reach(pilot, Choose)).labels == ["[i]One wins", "Draw", "Two wins"]
        await pilot.press("enter")
        await shows(pilot, "1. [i]One 1-0 Two")
        await pilot.click("#choose_game")
        await reach(pilot, Lobby)
        assert "The tournament goes on" in notices(pilot.app)
        await find_tournament(pilot, "running")
        arena = await reach(pilot, Arena)
        await pilot.press("escape")
        await reach(pilot, Notice)
        assert (arena.shown.state, arena.shown.standings[0].wins) == ("stopped", 1)
        await pilot.press("enter")
        await choose_from_menu(pilot, "tournament", "resume")
        await shows(pilot, "Game 2 of 10")
        arena.live.stop()
    await until(lambda: not engines_running())


async def test_bad_settings_and_missing_engines_are_explained(profile):
    engines = {"Gone": "no-such-engine", "Here": scripted_engine("plays")}
    profile.change_settings(engines=engines, entrants=list(engines), time_control="soon")
    async with running(profile) as pilot:
        await begin(pilot)
        await pilot.pause()
        assert "'soon' is not a time control" in visible_text(pilot.app)
        clock = pilot.app.screen.query_one("#clock")
        clock.value = "1+0.1"
        clock.focus()
        await pilot.press("enter")
        assert "was not found" in (await reach(pilot, Notice)).content.plain
