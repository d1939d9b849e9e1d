from tests.tui.driving import engines_running, reach, running, scripted_engine, until, visible_text
from uci_engine.tui.arena import Arena
from uci_engine.tui.dialogs import Ask, Choose, Notice
from uci_engine.tui.tournament_setup import TournamentSetup


async def begin(pilot):
    await pilot.press("f8")
    await reach(pilot, TournamentSetup)
    await pilot.click("#accept")


async def test_a_match_is_played_counted_and_saved(storage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    entrants = ["Zermelo Pawn", "Zermelo Bishop"]
    vars(storage.settings).update(game="tictactoe", entrants=entrants, pairs=2)
    async with running(storage) as pilot:
        await begin(pilot)
        await reach(pilot, Notice)
        assert "Zermelo Pawn vs Zermelo Bishop" in visible_text(pilot.app)
        await pilot.press("escape")
        arena = await reach(pilot, Arena)
        tally, text = arena.standings.total(0), visible_text(pilot.app)
        assert (tally.games, tally.pairs) == (4, 2)
        assert "LL…WW " + " ".join(map(str, tally.pentanomial)) in text
        assert "is over, after 4 games" in text
        await pilot.click("#save_games")
        await reach(pilot, Ask)
        await pilot.press("enter")
        await until((tmp_path / "tournament.pgn").exists)
    assert (tmp_path / "tournament.pgn").read_text().count("[Event ") == 4


async def test_adjudicating_by_hand_and_stopping(storage):
    engines = dict.fromkeys(["[i]One", "Two"], scripted_engine("waits"))
    vars(storage.settings).update(engines=engines, entrants=list(engines), time_control="9000")
    async with running(storage) as pilot:
        await begin(pilot)
        arena = await reach(pilot, Arena)
        await until(lambda: arena.current)
        await pilot.press("ctrl+g", "ctrl+a")
        assert (await reach(pilot, Choose)).labels == ["[i]One wins", "Draw", "Two wins"]
        await pilot.press("enter")
        await until(lambda: "1. [i]One 1-0 Two" in visible_text(pilot.app) and arena.current)
        await pilot.press("escape")
        await reach(pilot, Notice)
        assert (arena.running, arena.standings.games, arena.standings.total(0).wins) == (
            False,
            1,
            1,
        )
    await until(lambda: not engines_running())


async def test_bad_settings_and_missing_engines_are_explained(storage):
    engines = {"Gone": "no-such-engine", "Here": scripted_engine("plays")}
    vars(storage.settings).update(engines=engines, entrants=list(engines), time_control="soon")
    async with running(storage) as pilot:
        await begin(pilot)
        await pilot.pause()
        assert "'soon' is not a time control" in visible_text(pilot.app)
        clock = pilot.app.screen.query_one("#clock")
        clock.value = "1+0.1"
        clock.focus()
        await pilot.press("enter")
        assert "was not found" in (await reach(pilot, Notice)).content.plain
