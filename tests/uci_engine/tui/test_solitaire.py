"""A game for one player has no opponent anywhere in the interface."""

from tests.uci_engine.tui.driving import (
    begin,
    choose_from_menu,
    reach,
    running,
    shows,
    type_moves,
    until,
    visible_text,
)
from uci_engine.catalogue.registry import load_game
from uci_engine.library.seats import HUMAN, Seat
from uci_engine.tui.play import PlayScreen
from uci_engine.tui.preferences import Players
from uci_engine.tui.tournament_setup import TournamentSetup

SPEC = "halma:players=1"


async def test_no_side_is_chosen_and_no_tournament_is_offered(profile):
    profile.change_settings(
        game="halma", specs={"halma": SPEC}, mode="one", sides={"halma": 1}, clock="60"
    )
    async with running(profile) as pilot:
        await until(lambda: pilot.app.screen.game)
        await pilot.pause()
        assert "You are" not in visible_text(pilot.app)
        await pilot.click("#play")
        shown = (await reach(pilot, PlayScreen)).shown
        assert (shown.seats, shown.clocks) == ((HUMAN, HUMAN), None)
        await pilot.press("f8")
        await reach(pilot, TournamentSetup)
        assert SPEC not in visible_text(pilot.app)


async def test_one_card_numbered_turns_and_no_resigning(profile):
    game = load_game(SPEC)
    *moves, last = game.knowledge.plan(game.position())
    async with running(profile) as pilot:
        screen = await begin(pilot, SPEC, (HUMAN, Seat("level", "Pawn")), moves=moves)
        await shows(pilot, f"{len(moves)}.▸{moves[-1]}")
        assert "White" not in visible_text(pilot.app)
        assert not screen.offers("resign")
        await type_moves(pilot, last)
        await shows(pilot, f"Camp filled in {len(moves) + 1} turns.")
        await choose_from_menu(pilot, "game", "players")
        await reach(pilot, Players)
        await pilot.press("enter", "down", "enter")
        await pilot.click("#accept")
        await until(lambda: screen.shown.seats == (Seat("level", "Pawn"),) * 2)
