import pytest

from movegen.errors import InputError
from tests.uci_engine.table.playing import scripted_engine
from tests.uci_engine.tui.driving import (
    choose_from_menu,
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
from uci_engine.catalogue import compiling
from uci_engine.catalogue.registry import game_names, load_game
from uci_engine.library.seats import ADAPTIVE, HUMAN, Seat
from uci_engine.tui import app as application
from uci_engine.tui.dialogs import Notice
from uci_engine.tui.lobby import Lobby
from uci_engine.tui.play import PlayScreen
from uci_engine.tui.preferences import minutes_text, read_minutes
from uci_engine.tui.shell import BeginGame


async def test_every_game_is_listed_in_its_group(profile):
    async with running(profile, size=(80, 30)) as pilot:
        await until(lambda: "Being checked" not in visible_text(pilot.app))
        column = "\n".join(line[:24] for line in visible_text(pilot.app).splitlines())
        solved, unsolved = column.split("Not solved")
        assert all(load_game(name).rules.title in column for name in game_names())
        unsolved, variants = unsolved.split("Chess variants")
        assert "Nim" in solved and "Chess" in unsolved and "Atomic" in variants


@pytest.mark.slow
async def test_choices_change_the_badge_and_are_remembered(profile, open_profile):
    profile.change_settings(game="tictactoe")
    async with running(profile) as pilot:
        await shows(pilot, "Can be played perfectly")
        await pilot.click("#set-size")
        await pilot.press("end", "enter")
        await shows(pilot, "Too big to play perfectly")
        await pilot.click("#mode")
        await pilot.press("home", "enter", "tab", "enter", "down", "enter")
        await pilot.press("tab", "enter", "end", "up", "enter", "tab", *"3+2")
        await pilot.click("#play")
        screen = await reach(pilot, PlayScreen)
        assert screen.rules.settings["size"] == 15
        assert screen.shown.seats == (Seat("rating", "2900"), HUMAN)
        assert screen.shown.clocks.control == "180+2"
    settings = open_profile().settings
    assert (settings.specs["tictactoe"], settings.sides["tictactoe"]) == (screen.rules.spec, 1)
    assert settings.clock == "180+2"


@pytest.mark.parametrize(
    ("typed", "clock", "shown"),
    [("5 + 3", "300+3", "5+3"), ("1,5", "90", "1:30+0"), ("0:30|0.5", "30+0.5", "0:30+0.5")],
)
def test_a_clock_is_typed_in_minutes(typed, clock, shown):
    assert (read_minutes(typed), minutes_text(clock), read_minutes(shown)) == (clock, shown, clock)
    assert read_minutes(" ") == minutes_text("") == ""
    for bad in (f"-{typed}", f"{typed}+1+1", "9999"):
        with pytest.raises(InputError, match="clock is"):
            read_minutes(bad)


@pytest.mark.slow
async def test_the_opponent_at_your_level_follows_the_result(profile):
    profile.change_settings(game="connect4", mode="one")
    first = profile.rating("connect4")
    async with running(profile) as pilot:
        await click_text(pilot, "Zermelo Knight")
        await pilot.press(*["down"] * 5, "enter")
        await shows(pilot, f"Your level ({first})")
        await pilot.click("#play")
        screen = await reach(pilot, PlayScreen)
        await type_moves(pilot, "4")
        await pilot.press("ctrl+r", "enter")
        await until(lambda: screen.shown.outcome)
        lower = profile.rating("connect4")
        await pilot.press("f2")
        await shows(pilot, f"Zermelo {lower}")
        assert lower < first and profile.settings.opponent == ADAPTIVE


async def test_looking_at_another_game_does_not_forget_the_chess_engine(profile):
    fish = Seat("engine", "Fish")
    profile.change_settings(mode="one", engines={"Fish": "fish"}, opponent=fish)
    async with running(profile) as pilot:
        await shows(pilot, "Fish")
        await click_text(pilot, "Reversi")
        await shows(pilot, "Zermelo Knight")
        await click_text(pilot, "Chess")
        await shows(pilot, "Fish")


async def test_a_bad_parameter_is_explained_and_a_game_can_be_resumed(profile):
    profile.change_settings(game="nim")
    profile.new_game("nim", moves=["1:1"])
    async with running(profile) as pilot:
        await shows(pilot, "1-3-5-7")
        await pilot.click("#set-piles")
        await pilot.press("end", "x", "enter")
        assert "1-3-5-7x" in notices(pilot.app)
        pilot.app.clear_notifications()
        await pilot.pause()
        await pilot.click("#resume")
        assert moves(await reach(pilot, PlayScreen)) == ["1:1"]


async def test_a_newer_releases_files_are_named_and_cost_only_what_is_unknown(
    tmp_path, open_profile
):
    (tmp_path / "data").mkdir()
    path, text = tmp_path / "data" / "settings.json", '{"version": 2, "mode": "[b]", "game": "nim"}'
    path.write_text(text)
    async with running(open_profile()) as pilot:
        await until(lambda: "the setting mode cannot take that value" in notices(pilot.app))
        await shows(pilot, "─ Nim ─")
    assert path.read_text() == text


async def test_engines_are_checked_added_and_removed(profile, open_profile):
    async with running(profile) as pilot:
        await choose_from_menu(pilot, "settings", "engines")
        field = pilot.app.screen.query_one("Input")
        field.value = "no-such-engine"
        await pilot.press("enter")
        await shows(pilot, "was not found")
        field.value = scripted_engine("plays")
        await pilot.press("enter")
        await shows(pilot, "[bold]Script[/x]")
        assert open_profile().settings.engines == {"[bold]Script[/x]": scripted_engine("plays")}
        await pilot.pause()  # A long command wraps, which moves the buttons.
        assert await pilot.click("#remove")
        assert open_profile().settings.engines == {}


@pytest.mark.slow
async def test_preferences_are_checked_and_help_opens(profile, open_profile):
    async with running(profile) as pilot:
        await pilot.press("f9", "space")
        seconds = pilot.app.screen.query_one("#move_time")
        seconds.value = "nan"
        await pilot.click("#accept")
        await shows(pilot, "must be from 0.01 to 3600 seconds")
        assert not profile.settings.grades
        seconds.value = "2,5"
        seconds.focus()
        await pilot.press("enter")
        settings = open_profile().settings
        assert (settings.grades, settings.move_time) == (True, 2.5)
        await pilot.press("f1")
        await shows(pilot, "Move the cursor")
        await pilot.press("escape", "f10", "left", "end", "enter")
        assert "Ernst Zermelo" in (await reach(pilot, Notice)).content.plain


async def test_a_game_is_recorded_under_the_name_in_the_preferences(profile):
    async with running(profile) as pilot:
        await pilot.press("f9")
        pilot.app.screen.query_one("#name").focus()
        await pilot.press(*"Ann", "enter")
        pilot.app.post_message(BeginGame("nim", (HUMAN, Seat("level", "Pawn")), ""))
        await reach(pilot, PlayScreen)
        await type_moves(pilot, "4:1")
        await until(lambda: profile.library.page("Ann").entries)


async def test_compiling_shows_progress_and_can_be_cancelled_or_fail(profile, monkeypatch):
    for module in (application, compiling):
        monkeypatch.setattr(module, "is_ready", lambda game: False)
    async with running(profile) as pilot:
        for program in ("import time; time.sleep(600)", "raise SystemExit('disk full')"):
            monkeypatch.setattr(compiling, "OWN_ARGUMENTS", ("-c", program))
            pilot.app.post_message(BeginGame("nim", (HUMAN, HUMAN), ""))
            await shows(pilot, "disk full" if "disk" in program else "is being compiled")
            await pilot.press("escape")
            await reach(pilot, Lobby)
