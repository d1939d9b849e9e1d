from tests.tui.driving import (
    choose_from_menu,
    complaints,
    reach,
    running,
    scripted_engine,
    type_moves,
    until,
    visible_text,
)
from uci_engine.registry import game_names, load_game
from uci_engine.tui import app as application
from uci_engine.tui import compiling
from uci_engine.tui.compiling import Compiling
from uci_engine.tui.dialogs import Notice
from uci_engine.tui.lobby import Lobby
from uci_engine.tui.play import PlayScreen
from uci_engine.tui.record import HUMAN, GameRecord, Seat
from uci_engine.tui.storage import Storage


async def shows(pilot, text):
    await until(lambda: text in visible_text(pilot.app))


async def test_every_game_is_listed_in_its_group(storage):
    async with running(storage) as pilot:
        await until(lambda: "Being checked" not in visible_text(pilot.app))
        column = "\n".join(line[:24] for line in visible_text(pilot.app).splitlines())
        solved, unsolved = column.split("Not solved")
        assert all(load_game(name).rules.title in column for name in game_names())
        assert "Nim" in solved and "Chess" in unsolved


async def test_choices_change_the_badge_and_are_remembered(storage):
    storage.settings.game = "tictactoe"
    async with running(storage) as pilot:
        await shows(pilot, "Can be played perfectly")
        await pilot.click("#set-size")
        await pilot.press("end", "enter")
        await shows(pilot, "Too big to play perfectly")
        await pilot.click("#mode")
        await pilot.press("home", "enter", "tab", "enter", "down", "enter")
        await pilot.press("tab", "enter", "home", "enter")
        await pilot.click("#play")
        history = (await reach(pilot, PlayScreen)).history
        assert history.rules.settings["size"] == 15
        assert history.seats == (Seat("level", "Pawn"), HUMAN)
    settings = Storage(storage.folder).settings
    assert (settings.specs["tictactoe"], settings.side) == (history.rules.spec, 1)


async def test_a_bad_parameter_is_explained_and_a_game_can_be_resumed(storage):
    storage.settings.game = "nim"
    storage.keep("nim", GameRecord("nim", moves=("1:1",)))
    async with running(storage) as pilot:
        await shows(pilot, "1-3-5-7")
        await pilot.click("#set-piles")
        await pilot.press("end", "x", "enter")
        assert "1-3-5-7x" in complaints(pilot.app)
        pilot.app.clear_notifications()
        await pilot.pause()
        await pilot.click("#resume")
        assert (await reach(pilot, PlayScreen)).history.moves == ("1:1",)
        await type_moves(pilot, "2:1")
        await pilot.press("ctrl+g")
        await reach(pilot, Lobby)


async def test_damaged_settings_are_announced(storage):
    storage.folder.mkdir()
    (storage.folder / "settings.json").write_text("[bold]{")
    async with running(Storage(storage.folder)) as pilot:
        await until(lambda: "set aside" in complaints(pilot.app))


async def test_engines_are_checked_added_and_removed(storage):
    async with running(storage) as pilot:
        await choose_from_menu(pilot, "settings", "engines")
        field = pilot.app.screen.query_one("Input")
        field.value = "no-such-engine"
        await pilot.press("enter")
        await shows(pilot, "was not found")
        field.value = scripted_engine("plays")
        await pilot.press("enter")
        await shows(pilot, "[bold]Script[/x]")
        assert Storage(storage.folder).settings.engines == {
            "[bold]Script[/x]": scripted_engine("plays")
        }
        await pilot.click("#remove")
        assert Storage(storage.folder).settings.engines == {}


async def test_preferences_are_checked_and_help_opens(storage):
    async with running(storage) as pilot:
        await pilot.press("f9", "space")
        seconds = pilot.app.screen.query_one("#move_time")
        seconds.value = "nan"
        await pilot.click("#accept")
        await shows(pilot, "must be from 0.01 to 3600 seconds")
        assert not storage.settings.grades
        seconds.value = "2,5"
        seconds.focus()
        await pilot.press("enter")
        settings = Storage(storage.folder).settings
        assert (settings.grades, settings.move_time) == (True, 2.5)
        await pilot.press("f1")
        await shows(pilot, "Move the cursor")
        await pilot.press("escape", "f10", "left", "end", "enter")
        assert "Ernst Zermelo" in (await reach(pilot, Notice)).content.plain


async def test_compiling_shows_progress_and_can_be_cancelled_or_fail(storage, monkeypatch):
    monkeypatch.setattr(application, "is_ready", lambda game: False)
    async with running(storage) as pilot:
        for program in ("import time; time.sleep(600)", "raise SystemExit('disk full')"):
            monkeypatch.setattr(compiling, "OWN_ARGUMENTS", ("-c", program))
            pilot.app.open_game(GameRecord("nim"), new=True)
            await reach(pilot, Compiling)
            await shows(pilot, "disk full" if "disk" in program else "Getting Nim ready")
            await pilot.press("escape")
            await reach(pilot, Lobby)
