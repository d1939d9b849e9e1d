from tests.uci_engine.study.test_practice import ENGINE, LOST
from tests.uci_engine.tui.driving import (
    choose_from_menu,
    click_cell,
    click_text,
    running,
    shows,
    type_moves,
)
from uci_engine.library.seats import HUMAN


async def test_a_missed_chance_is_set_and_comes_back_if_it_is_failed(profile):
    async with running(profile) as pilot:
        await choose_from_menu(pilot, "study", "puzzles")
        await shows(pilot, "No puzzles yet")
        await pilot.press("escape")
        profile.new_game("tictactoe", (HUMAN, ENGINE), moves=LOST)
        await choose_from_menu(pilot, "study", "puzzles")
        await shows(pilot, "X to move. You played a2.")
        await type_moves(pilot, "c3")
        await shows(pilot, "That is not it")
        await click_cell(pilot, "a3")
        await shows(pilot, "Right: a3 a2")
        await click_text(pilot, "Show the move")
        await shows(pilot, "It comes back on")
        await click_text(pilot, "Next puzzle")
        await shows(pilot, "You are up to date")
