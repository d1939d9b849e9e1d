"""Rate Zermelo, one of its levels or any UCI engine against Stockfish.

Stockfish's UCI_Elo moves towards an even score. An engine that outgrows that range goes on against
engines whose ratings are known.
"""

import argparse
import dataclasses
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil
from rich.console import Console
from rich.text import Text

from bench.peers import PEERS, STOCKFISH
from bench.support.cli import (
    ENGINE_WORDS,
    INTERRUPTED_STATUS,
    OUR_ENGINE,
    at_least,
    new_parser,
    note_skipped,
    parse_engine,
    parse_number,
    plain_console,
    run_command,
)
from bench.support.progress import game_line
from bench.support.rating import Ladder, Rating, fit_rating, samples_of
from movegen.errors import InputError
from search.cores import usable_cores
from uci_engine.formats.text import Skipped
from uci_engine.tournament import (
    Director,
    EngineClient,
    EngineSpec,
    Format,
    GameEnded,
    Limits,
    Outputs,
    Standings,
    TimeControl,
    Tournament,
    TournamentStarted,
    choose_openings,
)
from uci_engine.tournament.events import Event
from uci_engine.tournament.report import forfeit_counts, forfeit_lines
from uci_engine.tournament.storage import check_json_output, write_json

_RESULT_VERSION = 1
_ELO_BETWEEN_RUNGS = 50
_MOST_PAIRS = 100_000
_MOST_GAMES_AT_ONCE = 8


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    return run_command("bench.elo", lambda: _rate(arguments))


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("bench.elo", __doc__, ENGINE_WORDS)
    add = parser.add_argument
    add("--level", metavar="LEVEL", help="Pawn, Knight, Bishop, Rook, Queen or Max")
    add("--engine", nargs="+", default=[], metavar="KEY=VALUE", help="settings; cmd= for another")
    add("--stockfish", metavar="PATH", help="if it is not on PATH or in Debian's games directory")
    add(
        "--anchor",
        action="extend",
        nargs="+",
        metavar="COMMAND=RATING",
        help="an opponent beyond Stockfish's range (Glaurung 2.2 and Ethereal 12, if installed)",
    )
    add("--tc", default="5+0.05", help="the time control (5+0.05)")
    length = parser.add_mutually_exclusive_group().add_argument
    length("--minutes", default="10", metavar="M", help="begin no pair after this long (10)")
    length("--pairs", type=at_least(1), metavar="N", help="play exactly this many pairs")
    add("--start", type=int, metavar="ELO", help="a first guess (the middle of the range)")
    add("--concurrency", type=at_least(1), metavar="N", help="games at once (one for each core)")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")
    add("--openings", type=Path, metavar="FILE", help="instead of the built-in ones")
    add("--seed", type=int, default=0, metavar="N", help="for the choice of openings (0)")
    add("--pgn", type=Path, metavar="FILE", help="write the games")
    add("--json", type=Path, metavar="FILE", help="write the rating")
    add("--resume", action="store_true", help="add to the games in these files")
    return parser


def _rate(arguments: argparse.Namespace) -> int:
    minutes = parse_number("--minutes", arguments.minutes)
    if minutes <= 0:
        raise InputError("--minutes must be above 0")
    tournament, ladder = _set_up(arguments)
    journal = Outputs(arguments.pgn, arguments.json).journal_path
    if arguments.json:
        if arguments.pgn and arguments.json.resolve() == arguments.pgn.resolve():
            raise InputError("the PGN and the JSON must be different files")
        check_json_output(arguments.json, tournament.description if arguments.resume else None)

    console = plain_console()
    climb = _Climb(tournament, ladder, console, None if arguments.pairs else 60 * minutes)
    length = f"{2 * arguments.pairs} games" if arguments.pairs else f"about {minutes:g} minutes"
    console.print(
        f"Rating {tournament.names[0]} at {arguments.tc} for {length}. "
        f"This Stockfish's UCI_Elo runs from {ladder.bottom:g} to {ladder.top:g}."
    )
    director = Director(
        tournament,
        Outputs(arguments.pgn, None, journal, arguments.resume),
        concurrency=arguments.concurrency or (None if arguments.scheduler else _cores(arguments)),
        scheduler=arguments.scheduler,
        listener=climb.on_event,
        watch_games=False,
        pick_opponent=climb.pick_opponent,
    )
    try:
        director.run()
    except KeyboardInterrupt:
        return INTERRUPTED_STATUS
    finally:
        if climb.standings:
            climb.print_result(climb.standings)
            if arguments.json:
                write_json(arguments.json, climb.result(climb.standings))
    return 0


def _set_up(arguments: argparse.Namespace) -> tuple[Tournament, Ladder]:
    limits = Limits(TimeControl.parse(arguments.tc))
    level = [f"option.Level={arguments.level}"] if arguments.level else []
    engine = parse_engine([f"cmd={OUR_ENGINE}", f"tc={arguments.tc}", *arguments.engine, *level])
    if arguments.level:
        engine = dataclasses.replace(engine, name=f"{engine.name} ({arguments.level.title()})")
    rungs = _stockfish_rungs(arguments.stockfish, limits)
    if arguments.anchor:
        anchors = [_anchor(text, limits) for text in arguments.anchor]
    else:
        anchors = _installed_anchors(limits)
    skipped: list[Skipped] = []
    openings = choose_openings(arguments.openings, seed=arguments.seed, on_skip=skipped.append)
    note_skipped(plain_console(), skipped)
    tournament = Tournament(
        engines=[engine, *(spec for spec, _ in rungs + anchors)],
        openings=openings,
        pairs=arguments.pairs or _MOST_PAIRS,
        format=Format.LADDER,
        event="Zermelo rating",
    )
    middle = (rungs[0][1] + rungs[-1][1]) / 2
    return tournament, Ladder(
        rungs={index: rating for index, (_, rating) in enumerate(rungs, 1)},
        anchors={index: rating for index, (_, rating) in enumerate(anchors, 1 + len(rungs))},
        first_guess=middle if arguments.start is None else min(max(arguments.start, 0), 4000),
    )


def _stockfish_rungs(command: str | None, limits: Limits) -> list[tuple[EngineSpec, float]]:
    command = command or STOCKFISH.find()
    if command is None:
        raise InputError(
            "Stockfish was not found. Install it with `sudo apt install stockfish`, with "
            "`brew install stockfish` or from stockfishchess.org; if it is not on PATH, "
            "give --stockfish PATH"
        )
    with EngineClient(EngineSpec("Stockfish", command)) as stockfish:
        scale = stockfish.options.get("uci_elo")
    if scale is None or scale.minimum is None or scale.maximum is None:
        raise InputError(f"{stockfish.identity} has no UCI_Elo; Stockfish 11 and later do")

    def rung(elo: int) -> EngineSpec:
        options = {"UCI_LimitStrength": "true", "UCI_Elo": str(elo)}
        return EngineSpec(f"{stockfish.identity} at {elo}", command, limits, options)

    ratings = [*range(scale.minimum, scale.maximum, _ELO_BETWEEN_RUNGS), scale.maximum]
    return [(rung(elo), elo) for elo in ratings]


def _anchor(text: str, limits: Limits) -> tuple[EngineSpec, float]:
    command, _, number = text.rpartition("=")
    if not command:
        raise InputError(f"an anchor is COMMAND=RATING, as in ethereal-chess=3391: {text!r}")
    rating = parse_number(f"the rating of {command}", number)
    if not 0 < rating < 5000:
        raise InputError(f"the rating of {command} must lie between 0 and 5000")
    name = Path(command).name
    options = next((peer.options for peer in PEERS if peer.program == name), {})
    return EngineSpec(f"{name} ({rating:g})", command, limits, options), rating


def _installed_anchors(limits: Limits) -> list[tuple[EngineSpec, float]]:
    anchors = []
    for peer in PEERS:
        if peer.rating and (path := peer.find()):
            with EngineClient(EngineSpec(peer.program, path)) as engine:
                # A rating belongs to one version.
                if engine.identity.startswith(peer.rated_version):
                    anchors.append(_anchor(f"{path}={peer.rating}", limits))
    return anchors


def _cores(arguments: argparse.Namespace) -> int:
    if (arguments.level or "").lower() == "queen":
        # This level searches on every core.
        return 1
    return min(psutil.cpu_count(logical=False) or 1, usable_cores(), _MOST_GAMES_AT_ONCE)


class _Climb:
    """Picks each opponent until the time is up, and reports the way up the ladder."""

    def __init__(
        self, tournament: Tournament, ladder: Ladder, console: Console, seconds: float | None
    ) -> None:
        self.standings: Standings | None = None
        self._tournament = tournament
        self._ladder = ladder
        self._console = console
        self._seconds = seconds
        self._began_at = 0.0
        self._announced_top = False

    def pick_opponent(self, standings: Standings) -> int | None:
        if self._seconds and time.monotonic() > self._began_at + self._seconds:
            return None
        return self._ladder.next_opponent(standings)

    def on_event(self, event: Event) -> None:
        if isinstance(event, TournamentStarted):
            self.standings, self._began_at = event.standings, time.monotonic()
        elif isinstance(event, GameEnded):
            self.standings = event.standings
            line = game_line(event.record, self._tournament)
            if (rating := self._best_rating(event.standings)[1].value) is not None:
                line += Text(f"  so far {rating:.0f}", "dim")
            self._console.print(line, soft_wrap=True)
            if not self._announced_top and self._ladder.is_past_the_top(event.standings):
                self._announced_top = True
                self._console.print(self._past_the_top(), style="bold", soft_wrap=True)

    def print_result(self, standings: Standings) -> None:
        ladder, say = self._ladder, self._console.print
        say()
        for name, _, points, games in self._opponents(standings):
            say(f"{points:6g}/{games:<4} against {name}")
        for line in forfeit_lines(self._tournament, standings):
            say(line)
        scale, rating = self._best_rating(standings)
        if scale == "anchors":
            say("The games against Stockfish showed only that it is past the top of that range.")
        elif rating.value is not None and not ladder.bottom <= round(rating.value) <= ladder.top:
            say(f"This is extrapolated: UCI_Elo runs from {ladder.bottom:g} to {ladder.top:g}.")
        against = "rated engines" if scale == "anchors" else "Stockfish's UCI_Elo"
        name = self._tournament.names[0]
        say(f"{name}: {rating}, from {rating.games} games against {against}", style="bold")

    def result(self, standings: Standings) -> dict[str, Any]:
        ladder = self._ladder
        scale, rating = self._best_rating(standings)
        fields = ("name", "rating", "points", "games")
        return {
            "version": _RESULT_VERSION,
            "engine": self._tournament.names[0],
            "rating": rating.value,
            "low": rating.low,
            "high": rating.high,
            "games": rating.games,
            "scale": scale,
            "stockfish_range": [ladder.bottom, ladder.top],
            "stockfish": vars(fit_rating(samples_of(standings, ladder.rungs))),
            "anchors": vars(fit_rating(samples_of(standings, ladder.anchors))),
            "opponents": [
                dict(zip(fields, row, strict=True)) for row in self._opponents(standings)
            ],
            "forfeits": forfeit_counts(self._tournament, standings),
            "settings": self._tournament.description,
        }

    def _best_rating(self, standings: Standings) -> tuple[str, Rating]:
        # The two scales were calibrated apart, so their games are not pooled.
        anchored = samples_of(standings, self._ladder.anchors)
        if anchored and self._ladder.is_past_the_top(standings):
            return "anchors", fit_rating(anchored)
        return "stockfish", fit_rating(samples_of(standings, self._ladder.rungs))

    def _opponents(self, standings: Standings) -> list[tuple[str, float, float, int]]:
        return [
            (self._tournament.names[index], rating, tally.points, tally.games)
            for index, rating in (self._ladder.rungs | self._ladder.anchors).items()
            if (tally := standings.between(0, index)).games
        ]

    def _past_the_top(self) -> str:
        news = f"Past the top of Stockfish's range, {self._ladder.top:g}."
        if names := [self._tournament.names[index] for index in self._ladder.anchors]:
            return f"{news} Going on against rated engines: {', '.join(names)}."
        return f"{news} For a better figure add a rated engine: --anchor ethereal-chess=3391."


if __name__ == "__main__":
    sys.exit(main())
