"""Find the exact value of a position and of each of its moves.

Values are for the player to move. Ctrl-C stops the work and prints what has been proved so far.
"""

import argparse
import json
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from typing import Any

from movegen.position import Position
from search.solver import DEFAULT_MEGABYTES, METHODS, Progress, Solution, Solver
from uci_engine.catalogue.registry import load_game
from uci_engine.commands.arguments import seconds
from uci_engine.system.streams import INTERRUPTED_STATUS

_JSON_VERSION = 1
_POLL_SECONDS = 0.1
_LOG_SECONDS = 5.0
"""Between lines of progress, where they cannot overwrite one another."""

_STRENGTHS = {
    "ultra-weak": "the value alone; the move keeps it, but may not be the best",
    "weak": "best play from this position",
    "strong": "best play from every position that this one leads to",
}
_METHOD_NAMES = {"alphabeta": "alpha-beta", "retrograde": "retrograde analysis"}


def main(argv: list[str]) -> int:
    arguments = _parser().parse_args(argv)
    moves = " ".join(arguments.moves).replace(",", " ").split()
    position = load_game(arguments.game).position(arguments.position).play(*moves)
    stop = threading.Event()
    with _progress_display() as on_progress, ThreadPoolExecutor(1) as pool:
        solve = partial(
            Solver(arguments.megabytes).solve,
            seconds=arguments.seconds,
            every_move=not arguments.best_only,
            value_only=arguments.value_only,
            method=arguments.method,
        )
        future = pool.submit(solve, position, stop=stop, on_progress=on_progress)
        try:
            while not wait([future], _POLL_SECONDS).done:
                pass
        except KeyboardInterrupt:
            stop.set()
        solution = future.result()
    if arguments.json:
        print(json.dumps(_as_json(position, solution), indent=2))
    else:
        print("\n".join(_as_lines(position, solution)))
    return INTERRUPTED_STATUS if stop.is_set() else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="zermelo solve", description=__doc__)
    add = parser.add_argument
    add("game", metavar="GAME", help="such as wolves or mancala:pits=4; see `zermelo games`")
    add(
        "--position",
        metavar="P",
        help="the start by default; write --position=P if P begins with -",
    )
    add("--moves", nargs="*", default=[], metavar="M", help="play these first")
    add(
        "--seconds",
        type=seconds,
        metavar="S",
        help="then give what is proved; no limit by default",
    )
    add("--megabytes", type=int, default=DEFAULT_MEGABYTES, metavar="N", help="(%(default)s)")
    add("--method", choices=METHODS, help="by default, the one that suits the position")
    add("--best-only", action="store_true", help="leave out the table of moves")
    add("--value-only", action="store_true", help="leave out distances and margins")
    add("--json", action="store_true", help="print one JSON object")
    return parser


@contextmanager
def _progress_display() -> Iterator[Callable[[Progress], None]]:
    """One line on standard error: redrawn at a terminal, and added now and then elsewhere."""
    at_terminal, width, next_log = sys.stderr.isatty(), 0, _LOG_SECONDS

    def show(progress: Progress) -> None:
        nonlocal width, next_log
        line = f"{progress.seconds:.0f} s, {progress.nodes:,} nodes: {progress.doing}"
        if at_terminal:
            width = max(width, len(line))
            print(line.ljust(width), end="\r", file=sys.stderr, flush=True)
        elif progress.seconds >= next_log:
            next_log += _LOG_SECONDS
            print(line, file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            print(" " * width, end="\r", file=sys.stderr, flush=True)


def _as_json(position: Position, solution: Solution) -> dict[str, Any]:
    about = {"game": position.rules.spec, "position": str(position), "mover": position.mover + 1}
    answer = {"version": _JSON_VERSION, **about, **asdict(solution)}
    if solution.census:
        answer["census"]["positions"] = solution.census.positions
    return answer


def _as_lines(position: Position, solution: Solution) -> list[str]:
    facts = {
        "Position": str(position),
        "Value": f"{solution.summary} for {position.rules.players[position.mover]}, to move",
    }
    if solution.move and solution.strength:
        facts["Move"] = solution.move
        facts["Proved"] = f"{solution.strength}: {_STRENGTHS[solution.strength]}"
    if census := solution.census:
        counts = f"{census.won:,} won, {census.drawn:,} drawn, {census.lost:,} lost for the mover"
        facts["Positions"] = f"{census.positions:,}: {counts}"
    if solution.method:
        effort = f"{solution.nodes:,} nodes in {solution.seconds:.2f} s"
        facts["Method"] = f"{_METHOD_NAMES[solution.method]}, {effort}"
    lines = [f"{name:11}{fact}" for name, fact in facts.items()] + list(solution.notes)
    if any(move.is_proved for move in solution.moves):
        lines += ["", *(f"{move.move:10} {move.summary}" for move in solution.moves)]
    return lines
