"""Many fast games of Zermelo against itself, watching for forfeits and for memory that grows.

In a tenth of the chess games one side has two threads, in a tenth it ponders, and with --tables,
in a tenth it has those. The exit status is 1 if any game is forfeited.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from bench.support.cli import (
    ENGINE_WORDS,
    OUR_ENGINE,
    at_least,
    new_parser,
    parse_engine,
    run_command,
)
from uci_engine.catalogue.registry import game_names
from uci_engine.tournament import Director, GameEnded, Outputs, Tournament, choose_openings
from uci_engine.tournament.events import Event
from uci_engine.tournament.report import forfeit_lines

_CHESS_GAMES, _OTHER_GAMES = 2000, 200
_CHESS_VARIETIES = {"threads": "option.Threads=2", "ponder": "ponder"}
_SETTLING_SHARE = 0.2
"""Memory is first read this far into a match, by when the tables have been touched."""


class _Memory(NamedTuple):
    """Resident megabytes."""

    director: float
    largest_engine: float

    @classmethod
    def now(cls) -> "_Memory":
        director, engines = psutil.Process(), [0]
        for child in director.children():
            with suppress(psutil.Error):
                engines.append(child.memory_info().rss)
        return cls(director.memory_info().rss / 2**20, max(engines) / 2**20)


def _matches(
    game: str, games: int | None, tables: Path | None
) -> Iterator[tuple[str, int, list[str]]]:
    """For each its name, its pairs and what sets its first engine apart."""
    pairs = ((games or (_CHESS_GAMES if game == "chess" else _OTHER_GAMES)) + 1) // 2
    if game == "chess" and (tenth := pairs // 10):
        with_tables = {"tables": f"option.SyzygyPath={tables}"} if tables else {}
        for name, word in (_CHESS_VARIETIES | with_tables).items():
            pairs -= tenth
            yield f"chess-{name}", tenth, [word]
    yield game, pairs, []


def _soak(name: str, tournament: Tournament, arguments: argparse.Namespace) -> bool:
    readings = list[_Memory]()
    settled_at = _SETTLING_SHARE * tournament.total_games

    def read_memory(event: Event) -> None:
        if isinstance(event, GameEnded) and event.standings.games >= settled_at:
            readings[1:] = [_Memory.now()]

    pgn = arguments.out and arguments.out / f"{name}.pgn"
    standings = Director(
        tournament,
        Outputs(pgn, resume=pgn.exists()) if pgn else None,
        concurrency=arguments.concurrency,
        listener=read_memory,
        watch_games=False,
    ).run()
    report = f"{name:14} {standings.games} games, {sum(standings.forfeits.values())} forfeited"
    if readings:
        first, last = readings[0], readings[-1]
        report += f"; largest engine {first.largest_engine:.0f} to {last.largest_engine:.0f} MB"
        report += f", director {first.director:.0f} to {last.director:.0f} MB"
    print(report, *forfeit_lines(tournament, standings), sep="\n", flush=True)
    return not standings.forfeits


def _run(arguments: argparse.Namespace) -> int:
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)
    shared, passed = [f"cmd={OUR_ENGINE}", *arguments.each], []
    for game in arguments.names or game_names():
        openings = choose_openings(game=game)
        for name, pairs, words in _matches(game, arguments.games, arguments.tables):
            engines = [parse_engine([*shared, *own]) for own in ([*words, "name=A"], ["name=B"])]
            passed.append(_soak(name, Tournament(engines, openings, pairs, game=game), arguments))
    return 0 if all(passed) else 1


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.soak", __doc__, ENGINE_WORDS)
    add = parser.add_argument
    add("names", nargs="*", metavar="GAME", help="all of them by default")
    add("--games", type=at_least(2), help=f"of each ({_CHESS_GAMES} of chess, else {_OTHER_GAMES})")
    add("--each", nargs="+", default=["tc=1+0.01"], metavar="KEY=VALUE", help="(tc=1+0.01)")
    add("--tables", type=Path, metavar="FOLDER", help="of Syzygy endgame tables")
    add("--concurrency", type=at_least(1), metavar="N", help="games at once (1)")
    add("--out", type=Path, metavar="FOLDER", help="keep the games here, and resume from them")
    arguments = parser.parse_args(argv)
    for name in set(arguments.names) - set(game_names()):
        parser.error(f"unknown game {name!r}; there are {', '.join(game_names())}")
    if arguments.tables and not any(arguments.tables.glob("*.rtbw")):
        parser.error(f"{arguments.tables} has no Syzygy tables")
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
