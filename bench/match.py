"""Play a match, a gauntlet or a round robin between UCI or UGI engines.

python -m bench.match --engine cmd=./engine.sh name=A --engine cmd=stockfish name=B \\
    --each tc=10+0.1 --pairs 50 --concurrency 2 --pgn games.pgn --json result.json
"""

import argparse
import contextlib
import re
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console

from bench.support.cli import (
    ENGINE_WORDS,
    INTERRUPTED_STATUS,
    at_least,
    new_parser,
    note_skipped,
    parse_engines,
    parse_rule,
    plain_console,
    run_command,
    shuffled,
)
from bench.support.progress import MatchProgress
from movegen.errors import InputError
from movegen.files import writing
from uci_engine.catalogue.registry import DEFAULT_GAME
from uci_engine.formats.text import Skipped
from uci_engine.tournament import (
    Adjudication,
    Director,
    DrawRule,
    Format,
    Outputs,
    ResignRule,
    Sprt,
    Tournament,
    choose_openings,
)
from uci_engine.tournament.balance import balanced_openings
from uci_engine.tournament.local import LineLogger
from uci_engine.tournament.openings import BOOK_PLIES, RANDOM_PLIES
from uci_engine.tournament.plot import check_plot, save_plot
from uci_engine.tournament.records import Opening

_DEFAULT_PAIRS = 50
_DEFAULT_SPRT_PAIRS = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    return run_command("bench.match", lambda: _play(arguments))


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("bench.match", __doc__, ENGINE_WORDS)
    words: dict[str, Any] = {"nargs": "+", "metavar": "KEY=VALUE"}

    add = parser.add_argument_group("players").add_argument
    add("--engine", action="append", required=True, help="an engine; two or more", **words)
    add("--each", action="extend", default=[], help="settings for every engine", **words)

    add = parser.add_argument_group("games").add_argument
    add("--game", default=DEFAULT_GAME, help="one of `zermelo games`, or a game's .py file (chess)")
    add("--chess960", action="store_true", help="play Chess960")
    add(
        "--tournament",
        choices=[Format.ROUND_ROBIN.value, Format.GAUNTLET.value],
        default=Format.ROUND_ROBIN.value,
        help="all play all, or the first plays the rest (round-robin)",
    )
    add(
        "--pairs",
        type=at_least(1),
        metavar="N",
        help=f"for every two engines ({_DEFAULT_PAIRS}; with --sprt, {_DEFAULT_SPRT_PAIRS})",
    )
    add(
        "--openings",
        type=Path,
        metavar="FILE",
        help="EPD, FEN, PGN, PDN or Polyglot; may be zipped",
    )
    add(
        "--book",
        metavar="NAME",
        help="chess: level (default), unbalanced; checkers: three-move",
    )
    add(
        "--plies",
        type=at_least(0),
        metavar="N",
        help=f"of a book at most ({BOOK_PLIES}), or of random moves ({RANDOM_PLIES})",
    )
    add("--balanced", action="store_true", help="level openings, in place of random ones")
    add("--order", choices=["random", "sequential"], default="random", help="of the openings")
    add("--seed", type=int, default=0, metavar="N", help="for the choice of openings (0)")

    add = parser.add_argument_group("stopping early").add_argument
    for flag, rule in (("--sprt", Sprt()), ("--draw", DrawRule()), ("--resign", ResignRule())):
        defaults = " ".join(f"{key}={value}".lower() for key, value in vars(rule).items())
        add(flag, nargs="*", metavar="KEY=VALUE", help=f"defaults: {defaults}")
    add("--maxmoves", type=at_least(1), metavar="N", help="draw after N moves each")
    add("--syzygy", "--tb", metavar="FOLDER", help="end games that these tablebases decide")

    add = parser.add_argument_group("running").add_argument
    add(
        "--concurrency", type=at_least(1), metavar="N", help="games at once (1; or all a cluster's)"
    )
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")
    add("--resume", action="store_true", help="carry on, or extend to more --pairs")

    add = parser.add_argument_group("output").add_argument
    add("--pgn", type=Path, metavar="FILE", help="the games")
    add("--json", type=Path, metavar="FILE", help="the figures")
    add("--plot", type=Path, metavar="FILE", help="Elo and LLR against games: .png, .svg or .pdf")
    add("--journal", type=Path, metavar="FILE", help="what --resume reads (PGN or JSON + .journal)")
    add("--log", type=Path, metavar="FILE", help="append every line to and from the engines")
    add("--event", default=Tournament.event, metavar="NAME", help="the PGN's Event tag")
    add("--quiet", action="store_true", help="print only faults and the final figures")
    return parser


def _play(arguments: argparse.Namespace) -> int:
    outputs = Outputs(arguments.pgn, arguments.json, arguments.journal, arguments.resume)
    _check_extra_outputs(arguments)
    skipped: list[Skipped] = []
    tournament = _tournament(arguments, outputs, skipped)
    console = plain_console()
    note_skipped(console, skipped)
    for note in _notes(tournament, arguments):
        console.print(f"Note: {note}", style="yellow", soft_wrap=True)

    status = 0
    with (
        _line_log(arguments.log, console) as log,
        MatchProgress(tournament, console, arguments.quiet) as shown,
    ):
        director = Director(
            tournament,
            outputs,
            concurrency=arguments.concurrency,
            scheduler=arguments.scheduler,
            listener=shown.on_event,
            watch_games=False,
            log=log,
        )
        try:
            director.run()
        except KeyboardInterrupt:
            status = INTERRUPTED_STATUS
    if arguments.plot and shown.standings:
        save_plot(arguments.plot, tournament, shown.standings)
    if status and shown.standings and outputs.journal_path:
        console.print("Stopped. Run the same command with --resume to carry on.")
    return status


def _tournament(
    arguments: argparse.Namespace, outputs: Outputs, skipped: list[Skipped]
) -> Tournament:
    engines = parse_engines(arguments.engine, arguments.each)
    sprt = parse_rule(Sprt, "--sprt", arguments.sprt)
    game = arguments.game.strip()
    if ".py" not in game.lower():
        game = game.lower()
    pairs = arguments.pairs or (_DEFAULT_SPRT_PAIRS if sprt else _DEFAULT_PAIRS)
    return Tournament(
        engines=engines,
        pairs=pairs,
        format=Format(arguments.tournament),
        game=game,
        adjudication=Adjudication(
            draw=parse_rule(DrawRule, "--draw", arguments.draw),
            resign=parse_rule(ResignRule, "--resign", arguments.resign),
            max_moves=arguments.maxmoves,
            syzygy=arguments.syzygy,
        ),
        sprt=sprt,
        event=arguments.event,
        openings=_openings(arguments, game, pairs, outputs, skipped),
    )


def _openings(
    arguments: argparse.Namespace, game: str, pairs: int, outputs: Outputs, skipped: list[Skipped]
) -> list[Opening]:
    if not arguments.balanced:
        return choose_openings(
            arguments.openings,
            shuffled(game) if arguments.chess960 else game,
            plies=arguments.plies,
            seed=arguments.seed,
            shuffle=arguments.order == "random",
            book=arguments.book,
            on_skip=skipped.append,
        )
    if arguments.openings or arguments.chess960 or arguments.book:
        raise InputError("--balanced makes its own openings; choose no others beside it")
    plies = RANDOM_PLIES if arguments.plies is None else arguments.plies
    # These depend on the number of pairs, and an extended match must keep those it began with.
    count = re.match(r"[1-9][0-9]{0,6}(?= )", str(outputs.earlier_settings().get("openings")))
    openings = balanced_openings(game, pairs, plies, arguments.seed)
    if count and len(openings) > int(count[0]):
        return balanced_openings(game, int(count[0]), plies, arguments.seed)
    return openings


def _check_extra_outputs(arguments: argparse.Namespace) -> None:
    """The director guards its own files; the plot and the log are this command's."""
    flags = ("openings", "pgn", "json", "journal", "plot", "log")
    paths = [path.resolve() for flag in flags if (path := getattr(arguments, flag))]
    for path in paths:
        if paths.count(path) > 1:
            raise InputError(f"{path} is given for two different files")
    if plot := arguments.plot:
        check_plot(plot)
        if plot.exists() and plot.stat().st_size and not arguments.resume:
            raise InputError(f"{plot} already exists and is not overwritten")
    if arguments.log and arguments.scheduler:
        raise InputError("--log sees only engines on this machine, not those of a cluster")


def _notes(tournament: Tournament, arguments: argparse.Namespace) -> Iterator[str]:
    different = len(set(tournament.openings))
    if different < tournament.pairs and (arguments.pairs or not tournament.sprt):
        yield (
            f"{tournament.pairs} pairs share {different} opening{'s' * (different > 1)}. "
            "If the engines repeat their games, the margin will be too small."
        )
    if arguments.plies is None and any(
        len(each.moves) == BOOK_PLIES for each in tournament.openings
    ):
        yield f"openings are cut at {BOOK_PLIES} plies; --plies sets another length."


@contextlib.contextmanager
def _line_log(path: Path | None, console: Console) -> Iterator[LineLogger | None]:
    if path is None:
        yield None
        return
    lock, began_at = threading.Lock(), time.perf_counter()

    def log(engine: str, line: str, sent: bool) -> None:
        with lock:
            if file.closed:
                return
            seconds = time.perf_counter() - began_at
            try:
                file.write(f"{seconds:.3f} {engine} {'<' if sent else '>'} {line}\n")
            except OSError as error:
                # This is an engine's reader thread. To raise here would forfeit its game.
                with contextlib.suppress(OSError):
                    file.close()
                note = f"Note: cannot write {path}: {error.strerror}. The match goes on unlogged."
                console.print(note, style="yellow", soft_wrap=True)

    with writing(path):
        file = path.open("a", buffering=1, encoding="utf-8", errors="replace")
    with file:
        yield log


if __name__ == "__main__":
    sys.exit(main())
