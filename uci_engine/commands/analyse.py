"""Search a position deeply, and keep the best lines in the library.

Lines that were kept, here or on a board, are shown at once and stand until the search goes deeper.
Scores are from player 1's side. Ctrl-C stops the search and prints the best that is known.
"""

import argparse
import json
import math
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from typing import Any

from eval.scales import ReportedScore
from movegen.errors import InputError
from movegen.position import Position
from search.cores import usable_cores
from search.limits import Control, Limits
from search.report import Info
from uci_engine.catalogue.registry import DEFAULT_GAME, Game, load_game
from uci_engine.commands.arguments import at_least, seconds
from uci_engine.engine.engine import Engine
from uci_engine.formats.notation import notation_of
from uci_engine.library.analyses import Analysis, Finding
from uci_engine.library.library import Library
from uci_engine.profile.profile import LIBRARY_FILE, default_folder
from uci_engine.system.streams import INTERRUPTED_STATUS
from uci_engine.table.lines import line_of

_JSON_VERSION = 1
_POLL_SECONDS = 0.02
_QUIET_SECONDS = 1.0
"""The first depths pass too quickly to be read, or to be worth storing one by one."""


def main(argv: list[str]) -> int:
    arguments = _parser().parse_args(argv)
    game = load_game(arguments.game)
    board = notation_of(game).board(start := game.position(arguments.position))
    moves = [board.enter(move) for move in " ".join(arguments.moves).replace(",", " ").split()]
    position = start.play(*moves)
    if position.result:
        raise InputError(f"the game is over: {position.result.reason}")

    with closing(Library(default_folder() / LIBRARY_FILE)) as library:
        analysis = Analysis(library, game, position)

        def described() -> list[dict[str, Any]]:
            return [
                _described(game, position, board.number, each, each in analysis.recalled)
                for each in analysis.findings[: arguments.lines]
            ]

        def show_progress() -> None:
            if not arguments.json:
                print(_table(described()), end="\n\n", file=sys.stderr, flush=True)

        is_interrupted = False
        if arguments.seconds:
            if analysis.recalled:
                show_progress()
            is_interrupted = _search(game, position, analysis, arguments, show_progress)
        if arguments.json:
            about = {"game": game.rules.spec, "position": str(position)}
            answer = {"version": _JSON_VERSION, **about, "mover": position.mover + 1}
            print(json.dumps(answer | {"lines": described()}, indent=2))
        else:
            print(_table(described()) or "No analysis of this position has been kept.", flush=True)
        analysis.keep()
    return INTERRUPTED_STATUS if is_interrupted else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="zermelo analyse", description=__doc__)
    add = parser.add_argument
    add("--game", default=DEFAULT_GAME, help="such as reversi; %(default)s by default")
    add(
        "--position",
        metavar="P",
        help="the start by default; write --position=P if P begins with -",
    )
    add("--moves", nargs="*", default=[], metavar="M", help="play these first: e2e4 or e4")
    add("--lines", type=at_least(1), default=1, metavar="N", help="the best N moves (%(default)s)")
    add(
        "--seconds",
        type=seconds,
        default=math.inf,
        metavar="S",
        help="no limit by default; 0 only shows what was kept",
    )
    add("--threads", type=at_least(1), default=usable_cores(), metavar="N", help="(%(default)s)")
    add("--megabytes", type=at_least(1), default=256, metavar="N", help="of hash (%(default)s)")
    add("--json", action="store_true", help="print one JSON object")
    return parser


def _search(
    game: Game,
    position: Position,
    analysis: Analysis,
    arguments: argparse.Namespace,
    on_progress: Callable[[], None],
) -> bool:
    """Whether it was interrupted. Its time counts from the first depth, so compiling takes none."""
    engine, control, lines = Engine(game), Control(), min(arguments.lines, len(position.codes))
    options = {"Hash": arguments.megabytes, "Threads": arguments.threads, "MultiPV": lines}
    for name, value in options.items():
        engine.set_option(name, value)
    engine.position = position
    began, shown = math.inf, analysis.findings

    def hear(info: Info[ReportedScore]) -> None:
        nonlocal began
        if analysis.hear(info, lines):
            began = min(began, time.monotonic())

    with ThreadPoolExecutor(1) as pool:
        search = pool.submit(engine.search, Limits(), hear, control)
        try:
            while not wait([search], _POLL_SECONDS).done:
                if (elapsed := time.monotonic() - began) >= arguments.seconds:
                    control.stop()
                elif elapsed >= _QUIET_SECONDS and analysis.findings != shown:
                    shown = analysis.findings
                    analysis.keep()
                    on_progress()
        except KeyboardInterrupt:
            return True
        finally:
            control.stop()
    search.result()
    return False


def _described(
    game: Game, position: Position, number: int, finding: Finding, is_kept: bool
) -> dict[str, Any]:
    line, sign = line_of(game, position, finding.report, number), -1 if position.mover else 1
    return {
        "move": finding.pv[0],
        "depth": finding.depth,
        "score": sign * finding.score if finding.mate is None else None,
        "mate": finding.mate and sign * finding.mate,
        "label": line.label,
        "pv": line.moves,
        "text": " ".join(line.numbered),
        "kept": is_kept,
    }


def _table(lines: list[dict[str, Any]]) -> str:
    return "\n".join(
        f"{it['label']:>7}  depth {it['depth']:<2}{' (kept)' * it['kept']}  {it['text']}"
        for it in lines
    )
