"""Matches and tournaments between UCI or UGI engines.

    limits = Limits(TimeControl.parse("10+0.1"))
    engines = [EngineSpec("A", "./engine.sh", limits), EngineSpec("B", "stockfish", limits)]
    standings = Director(Tournament(engines, choose_openings(), pairs=50), concurrency=2).run()
    print(standings.between(0, 1).estimate)

The names exported here are the library's interface. Its modules are internal.
"""

from movegen.errors import InputError as TournamentError
from uci_engine.client import Allowance as Limits
from uci_engine.client import (
    Clock,
    EngineClient,
    EngineFailure,
    EngineSpec,
    Interrupted,
    TimeControl,
)
from uci_engine.tournament.adjudication import Adjudication, DrawRule, ResignRule
from uci_engine.tournament.director import Director
from uci_engine.tournament.events import (
    GameEnded,
    GameStarted,
    MovePlayed,
    TournamentStarted,
)
from uci_engine.tournament.openings import choose_openings
from uci_engine.tournament.records import Opening
from uci_engine.tournament.report import render, summary
from uci_engine.tournament.settings import Format, Tournament
from uci_engine.tournament.standings import Standings
from uci_engine.tournament.statistics import Sprt, estimate
from uci_engine.tournament.storage import Outputs

__all__ = [
    "Adjudication",
    "Clock",
    "Director",
    "DrawRule",
    "EngineClient",
    "EngineFailure",
    "EngineSpec",
    "Format",
    "GameEnded",
    "GameStarted",
    "Interrupted",
    "Limits",
    "MovePlayed",
    "Opening",
    "Outputs",
    "ResignRule",
    "Sprt",
    "Standings",
    "TimeControl",
    "Tournament",
    "TournamentError",
    "TournamentStarted",
    "choose_openings",
    "estimate",
    "render",
    "summary",
]
