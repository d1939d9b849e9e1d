"""Opening, saving, copying and pasting."""

import pytest
from textual import events

from tests.uci_engine.tui.driving import click_text, moves, reach, running, shows, type_moves, until
from uci_engine.tui.dialogs import Ask, Choose, Confirm, Notice
from uci_engine.tui.library import LibraryDialog
from uci_engine.tui.play import PlayScreen

PROMOTION = "8/P6k/8/8/8/8/8/K7 w - - 0 1"
CLUB_NIGHT = "".join(
    f'[White "{name}"]\n\n1. {move} *\n\n'
    for name, move in (("Zoë", "e4"), ("Bad", "e5"), ("Cy", "d4"))
)


async def name_file(pilot, name):
    (await reach(pilot, Ask)).query_one("Input").value = name
    await pilot.press("enter")


@pytest.mark.slow
async def test_saving_and_opening(profile, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with running(profile, "connect4") as pilot:
        screen = pilot.app.screen
        (precious := tmp_path / profile.export(screen.table.id)[0]).write_text("precious")
        await type_moves(pilot, "4", "3")
        await pilot.press("ctrl+s")
        await reach(pilot, Ask)
        await pilot.press("enter")
        await reach(pilot, Confirm)
        await pilot.press("escape")
        await name_file(pilot, "g.JSON")
        await shows(pilot, "not saved as JSON")
        await name_file(pilot, "nowhere/g.pgn")
        await shows(pilot, "cannot write")
        await name_file(pilot, "g.pgn")
        await until((tmp_path / "g.pgn").exists)
        await reach(pilot, PlayScreen)
        await type_moves(pilot, "1")
        await pilot.press("ctrl+o")
        await name_file(pilot, "h.pgn")
        await shows(pilot, "there is no file 'h.pgn'")
        await name_file(pilot, '"g.pgn"')
        assert moves(await reach(pilot, PlayScreen, screen)) == ["4", "3"]
    assert precious.read_text() == "precious"
    assert "1. 4 3" in (tmp_path / "g.pgn").read_text()


@pytest.mark.slow
async def test_one_game_of_a_file_is_chosen_or_all_are_added(profile, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "club.pgn").write_text(CLUB_NIGHT, encoding="utf-16", newline="\r\n")
    async with running(profile) as pilot:
        await pilot.press("ctrl+o")
        await name_file(pilot, "club.pgn")
        assert (await reach(pilot, Choose)).labels == ["Zoë", "Bad", "Cy"]
        await click_text(pilot, "Bad")
        await shows(pilot, "club.pgn:7:")
        await pilot.press("escape")
        await click_text(pilot, "Cy")
        assert moves(await reach(pilot, PlayScreen)) == ["d2d4"]
        assert profile.library.page().total == 1

        await pilot.press("ctrl+o")
        await name_file(pilot, "club.pgn")
        await click_text(pilot, "Add all 3")
        await shows(pilot, "club.pgn:7:")
        await pilot.press("escape")
        await reach(pilot, LibraryDialog)
        await shows(pilot, "2 games")
        await pilot.click("#save")
        await name_file(pilot, "all.pgn")
        await until((tmp_path / "all.pgn").exists)
    assert (tmp_path / "all.pgn").read_text(encoding="utf-8").count("[White ") == 2


@pytest.mark.slow
async def test_copying_and_pasting(profile):
    async with running(profile, "chess") as pilot:
        app, first = pilot.app, pilot.app.screen
        app.post_message(events.Paste("e4\n"))
        await shows(pilot, "Move: e4")
        await pilot.press("enter", "f5")
        assert app.clipboard == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
        await pilot.press("f6")
        app.post_message(events.Paste(PROMOTION.replace("-", "\u2013") + "\r\n"))
        second = await reach(pilot, PlayScreen, first)
        assert second.shown.position == PROMOTION
        for text, cause in (("8/8/8/8/8/8/8/8 w - - 0 1", "no king"), ("1. e4 e4", "'e4'")):
            app.post_message(events.Paste(text))
            assert cause in (await reach(pilot, Notice)).content.plain
            await pilot.press("escape")
            assert app.screen is second
        await pilot.press("f7")
        await pilot.click("#accept")
        third = await reach(pilot, PlayScreen, second)
        assert moves(third) == ["e2e4"]
        app.post_message(events.Paste("B:W6,7,14,15:B2"))
        assert (await reach(pilot, PlayScreen, third)).rules.name == "checkers"


async def test_a_files_alphabet_is_asked_for_and_its_review_says_what_it_left_out(
    profile, tmp_path
):
    text = '[Variant "tictactoe"]\n[White "Иванов"]\n\n1. b2 a1 (1... b1) 2. c3 -- 3. a3 *'
    (tmp_path / "old.pgn").write_text(text, encoding="cp1251")
    async with running(profile) as pilot:
        await pilot.press("ctrl+o")
        await name_file(pilot, str(tmp_path / "old.pgn"))
        await shows(pilot, "Èâàíîâ")
        await click_text(pilot, "Cyrillic (Windows-1251)")
        assert (await reach(pilot, PlayScreen)).shown.seats[0].name == "Иванов"
        await pilot.press("ctrl+t")
        await shows(pilot, "comment.")
    assert profile.library.page().total == 1
