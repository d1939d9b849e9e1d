"""The game and the players that were last chosen, as far as they are still valid."""

from typing import Any

from movegen.errors import InputError
from movegen.rules import Rules
from uci_engine.registry import Game, load_game
from uci_engine.tui.notation import notation_of
from uci_engine.tui.preferences import engine_seats
from uci_engine.tui.record import HUMAN, GameRecord, Seat
from uci_engine.tui.storage import DEFAULT_OPPONENT, Settings


def new_record(game: Game, settings: Settings) -> GameRecord:
    """A new game between the players that were last chosen."""
    opponent, rival = chosen_engines(game.rules, settings)
    is_second = settings.side and not game.rules.is_solitaire
    seats = {
        "one": (opponent, HUMAN) if is_second else (HUMAN, opponent),
        "two": (HUMAN, HUMAN),
        "watch": (opponent, rival),
    }
    return GameRecord(game.rules.spec, seats[settings.mode], notation_of(game.rules).fresh_start())


def chosen_engines(rules: Rules[Any], settings: Settings) -> list[Seat]:
    outside = notation_of(rules).takes_outside_engines
    allowed = [seat for _, seat in engine_seats(settings, outside=outside)]
    chosen = settings.opponent, settings.rival
    return [seat if seat in allowed else DEFAULT_OPPONENT for seat in chosen]


def remembered_game(name: str, settings: Settings) -> Game:
    try:
        game = load_game(settings.specs.get(name, name))
    except InputError:
        return load_game(name)
    return game if game.rules.name == name else load_game(name)
