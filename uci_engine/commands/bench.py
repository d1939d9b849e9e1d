"""Search fixed positions to a fixed depth. The node count is the same on every machine."""

import argparse

from search.scores import MAX_PLY
from uci_engine.engine.benchmark import DEPTH, run_benchmark
from uci_engine.engine.engine import Engine


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="zermelo bench", description=__doc__)
    parser.add_argument(
        "depth", nargs="?", type=int, choices=range(1, MAX_PLY), default=DEPTH, metavar="DEPTH"
    )
    parser.add_argument("--classical", action="store_true", help="use the hand-written evaluation")
    arguments = parser.parse_args(argv)
    engine = Engine()
    engine.set_option("Use NNUE", not arguments.classical)
    print(run_benchmark(print, arguments.depth, engine))
    return 0
