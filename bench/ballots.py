"""List every opening of a few plies that our own search does not find lost.

The defaults make the three-move openings that come with checkers. Lines that lead to the same
position are listed once, and the same settings give the same file on any machine.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import track

from bench.support.cli import at_least, new_parser, run_command
from movegen.errors import InputError
from movegen.files import write_file
from movegen.position import Position
from search.limits import Limits
from uci_engine.engine.engine import Engine
from uci_engine.formats.positions import BOOK_HEADER
from uci_engine.tournament.storage import check_writable

_MOST_POSITIONS = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.ballots", __doc__, "")
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="where to write")
    add("--game", default="checkers", help="(%(default)s)")
    add("--plies", type=at_least(1), default=3, metavar="N", help="the length of each (3)")
    add("--nodes", type=at_least(1), default=400_000, metavar="N", help="to judge each (400000)")
    add("--lost", type=at_least(1), default=60, metavar="SCORE", help="a lead that wins (60)")
    add("--replace", action="store_true", help="overwrite FILE")
    arguments = parser.parse_args(argv)
    return run_command("bench.ballots", lambda: _write(arguments))


def every_opening(start: Position, plies: int) -> dict[Position, tuple[str, ...]]:
    """Each unfinished position after so many plies, with the first line that leads to it."""
    lines: dict[Position, tuple[str, ...]] = {start: ()}
    for _ in range(plies):
        longer: dict[Position, tuple[str, ...]] = {}
        for position, line in lines.items():
            for code in position.codes:
                if not (child := position.after(code)).result:
                    longer.setdefault(child, (*line, position.move_text(code)))
            if len(longer) > _MOST_POSITIONS:
                raise InputError(f"there are over {_MOST_POSITIONS:,} openings of {plies} plies")
        lines = longer
    return lines


def _write(arguments: argparse.Namespace) -> int:
    path = arguments.file
    check_writable(path)
    if path.exists() and not arguments.replace:
        raise InputError(f"{path} already exists; --replace overwrites it")
    engine, kept = Engine(arguments.game), []
    engine.set_option("Hash", 16)
    lines = every_opening(engine.position, arguments.plies)
    for position in track(lines, "Openings", console=Console(stderr=True)):
        engine.new_game()
        engine.position = position
        if abs(engine.search(Limits(nodes=arguments.nodes)).score) < arguments.lost:
            kept.append(f"moves {' '.join(lines[position])}")
    if not kept:
        raise InputError(
            f"no opening of {arguments.plies} plies is within {arguments.lost} of level"
        )
    settings = (f"--{name} {getattr(arguments, name)}" for name in ("plies", "nodes", "lost"))
    recipe = f"# By bench.ballots: --game {engine.game.rules.spec} {' '.join(settings)}"
    write_file(path, "\n".join([BOOK_HEADER, recipe, *sorted(kept), ""]))
    print(f"Wrote {len(kept)} of {len(lines)} openings to {path}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
