from tests.uci_engine.tui.driving import (
    begin,
    choose_from_menu,
    click_cell,
    click_text,
    notices,
    reach,
    running,
    shows,
    type_moves,
    until,
)
from uci_engine.formats.text import pasted
from uci_engine.study.chapters import read_chapters
from uci_engine.tui.repertoire import DrillDialog


async def test_a_line_is_added_drilled_and_left(profile):
    async with running(profile) as pilot:
        await begin(pilot, "chess", moves=["e2e4", "c7c5", "g1f3", "d7d6"], analysis=True)
        await choose_from_menu(pilot, "study", "add_to_repertoire")
        await click_text(pilot, "A new one, as Black")
        await until(lambda: "Added 4 moves to “Chess as Black”" in notices(pilot.app))
        pilot.app.clear_notifications()
        await choose_from_menu(pilot, "study", "repertoires")
        await click_text(pilot, "Chess as Black")
        await click_text(pilot, "Drill it (0 due, 2 new)")
        await reach(pilot, DrillDialog)
        await shows(pilot, "0 due, 2 new. 1. e4")
        await click_cell(pilot, "c7")
        await click_cell(pilot, "c5")
        await shows(pilot, "1... c5 is right.")
        await type_moves(pilot, "e6")
        await shows(pilot, "That is not your move here")
        await click_text(pilot, "Show the move")
        await shows(pilot, "Your move is 2... d6.")
        await type_moves(pilot, "d6")
        await shows(pilot, "You are up to date")
        await pilot.press("escape")
        await begin(pilot, "chess", moves=["e2e4", "g7g5", "d2d4", "f7f6"])
        await type_moves(pilot, "Qh5")
        await until(lambda: "Black left “Chess as Black” with 1... g5." in notices(pilot.app))


async def test_a_file_is_imported_and_saved(profile, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.pgn").write_text("1. e4 c5 (1... e5 2. Ke3) 2. Nf3 *")
    async with running(profile) as pilot:
        await choose_from_menu(pilot, "study", "repertoires")
        await click_text(pilot, "Import a file")
        await shows(pilot, "A PGN with variations")
        await type_moves(pilot, "a.pgn")
        await click_text(pilot, "Black")
        await shows(pilot, "illegal move 'Ke3'")
        await pilot.press("escape")
        await choose_from_menu(pilot, "study", "repertoires")
        await shows(pilot, "Import a file")
        await pilot.press("enter")
        await click_text(pilot, "Save it as a file")
        await shows(pilot, "The name of the file")
        await type_moves(pilot, "b.pgn")
        await until((tmp_path / "b.pgn").exists)
    assert '[Orientation "black"]' in (tmp_path / "b.pgn").read_text()


async def test_it_is_checked_and_set_beside_ones_games(profile):
    profile.change_settings(name="Ann")
    for round, date in enumerate(("2026.01.01", "2026.10.01")):
        profile.import_games(f'[White "Ann"]\n[Date "{date}"]\n\n1. e4 c5 2. a{round + 3} 1-0')
    profile.repertoires.keep(read_chapters(pasted("1. e4 e5 2. Ba6 *")), None, "Open", 0)
    async with running(profile) as pilot:
        for use, typed, findings in (
            ("Check it", [], ["Ba6 is a blunder", "1. e4 c5  (2 games, 100%)"]),
            ("See where", ["2026-09"], ["The opponent left first: 1 game, scoring 100%"]),
        ):
            await choose_from_menu(pilot, "study", "repertoires")
            await shows(pilot, "Import a file")
            await pilot.press("enter")
            await click_text(pilot, use)
            if typed:
                await shows(pilot, "From which date")
                await type_moves(pilot, *typed)
            for text in findings:
                await shows(pilot, text)
            await pilot.press("escape")
