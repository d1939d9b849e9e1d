"""Fit the chances that UCI_ShowWDL reports to games that bench.match has saved as PGN."""

import argparse
import sys
from pathlib import Path

import numpy as np

from bench.support.cli import new_parser, run_command
from bench.training.chess.outcomes import fit, observations
from movegen.errors import InputError


def _run(arguments: argparse.Namespace) -> int:
    rows = [row for path in arguments.pgn for row in observations(path, arguments.player)]
    if not rows:
        raise InputError("the games have no scored moves by such a player")
    model = fit(*np.array(rows).T)
    print(f"From {len(rows):,} positions, for eval/games/chess/chances.py:")
    print(f"FITTED = {tuple(round(float(value), 1) for value in model)}")
    return 0


def main(argv: list[str] | None = None) -> int:
    parser = new_parser("bench.training.wdl", __doc__, "")
    parser.add_argument("pgn", type=Path, nargs="+")
    parser.add_argument("--player", default="", help="use only names that contain this")
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
