"""Build the checkers endgame tables now. An engine that lacks them runs this in the background."""

import argparse
import sys
from contextlib import suppress
from functools import partial

import psutil
from rich.console import Console
from rich.progress import track

from eval.games.checkers.endings import store
from eval.games.checkers.endings.retrograde import solve_slice
from uci_engine.system.streams import run_command

_LOW_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser("python -m uci_engine.games.checkers.build", None, __doc__)
    parser.add_argument("--idle", action="store_true", help="give way to all other programs")
    if parser.parse_args(argv).idle:
        with suppress(psutil.Error):
            psutil.Process().nice(_LOW_PRIORITY)
    console = Console(stderr=True, markup=False, highlight=False)
    store.load_or_build(track=partial(track, description="Endings", console=console))
    _ = solve_slice.address  # Play needs it too, even if the tables were there.
    console.print(f"Ready. The tables are in {store.path_of()}", soft_wrap=True)
    return 0


if __name__ == "__main__":
    sys.exit(run_command("zermelo", lambda: main(sys.argv[1:])))
