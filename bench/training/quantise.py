"""Turn a chess run's latest checkpoint into a network file, for the option EvalFile."""

import argparse
import sys
from pathlib import Path

from bench.support.cli import new_parser, run_command
from bench.training.chess.grouping import regrouped
from bench.training.chess.samples import FEATURES
from bench.training.model import network_at


def _run(arguments: argparse.Namespace) -> int:
    regrouped(network_at(arguments.run, FEATURES)).save(arguments.out)
    print(f"{arguments.out}: {arguments.out.stat().st_size:,} bytes")
    return 0


def main(argv: list[str] | None = None) -> int:
    parser = new_parser("bench.training.quantise", __doc__, "")
    parser.add_argument("run", type=Path, help="a folder from bench.training.train")
    parser.add_argument("out", type=Path, help="the network file to write")
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
