"""A game for one player has no opponent anywhere in the interface."""

from tests.tui.driving import (
    choose_from_menu,
    open_record,
    reach,
    running,
    type_moves,
    until,
    visible_text,
)
from uci_engine.registry import load_game
from uci_engine.tui.dialogs import Choose
from uci_engine.tui.play import PlayScreen
from uci_engine.tui.record import HUMAN, GameRecord, Seat
from uci_engine.tui.tournament_setup import TournamentSetup

SPEC = "halma:players=1"


async def test_no_side_is_chosen_and_no_tournament_is_offered(storage):
    vars(storage.settings).update(game="halma", specs={"halma": SPEC}, mode="one", side=1)
    async with running(storage) as pilot:
        await until(lambda: pilot.app.screen.game)
        await pilot.pause()
        assert "You are" not in visible_text(pilot.app)
        await pilot.click("#play")
        assert (await reach(pilot, PlayScreen)).history.seats == (HUMAN, HUMAN)
        await pilot.press("f8")
        await reach(pilot, TournamentSetup)
        assert SPEC not in visible_text(pilot.app)


async def test_one_card_numbered_turns_and_no_resigning(storage):
    game = load_game(SPEC)
    *moves, last = game.knowledge.plan(game.position())
    record = GameRecord(SPEC, (HUMAN, Seat("level", "Pawn")), moves=tuple(moves))
    async with running(storage) as pilot:
        screen = await open_record(pilot, record)
        await until(lambda: f"{len(moves)}.▸{moves[-1]}" in visible_text(pilot.app))
        assert "White" not in visible_text(pilot.app)
        assert not screen.offers("resign")
        await type_moves(pilot, last)
        await until(lambda: f"Camp filled in {len(moves) + 1} turns." in visible_text(pilot.app))
        await choose_from_menu(pilot, "game", "players")
        await reach(pilot, Choose)
        await pilot.press("down", "enter")
        await until(lambda: screen.history.seats == (Seat("level", "Pawn"),) * 2)
