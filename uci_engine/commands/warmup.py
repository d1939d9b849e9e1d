"""Compile ahead, so that no game has to wait for the compiler."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from movegen.jit import cache, shipped, target
from search.cores import usable_cores
from uci_engine.catalogue.compiling import kernels
from uci_engine.catalogue.registry import Game, all_games, load_game
from uci_engine.system.detached import start_detached


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="zermelo warmup", description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help="every game by default")
    parser.add_argument("--quiet", action="store_true", help="say nothing if all is compiled")
    arguments = parser.parse_args(argv)
    games = list(map(load_game, arguments.games)) or all_games()
    # What play needs comes first, as an engine may be waiting for it.
    needed = [k for optional in (False, True) for g in games for k in kernels(g, optional=optional)]
    if not arguments.games:
        from uci_engine.library import compiling

        needed += compiling.kernels()
    missing = {kernel.module: kernel for kernel in needed if not kernel.is_compiled}
    if not missing and arguments.quiet:
        return 0

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True, markup=False, highlight=False)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}"
    if missing and cache.is_writable():
        helper = nullcontext() if arguments.games or usable_cores() == 1 else _helper(games)
        with helper, Progress(*columns, console=console) as progress:
            task = progress.add_task("", total=len(missing))
            for module, kernel in missing.items():
                progress.update(task, description=f"compiling {module}")
                _ = kernel.address
                progress.update(task, advance=1, description="compiled")
    if not all(kernel.is_stored for kernel in missing.values()):
        advice = "set ZERMELO_CACHE_DIR to a folder that can"
        print(f"zermelo: {cache.folder()} cannot be written to; {advice}", file=sys.stderr)
        return 1
    if not arguments.quiet:
        console.print(f"Ready. {_whereabouts()}", soft_wrap=True)
    return 0


@contextmanager
def _helper(games: Sequence[Game]) -> Iterator[None]:
    """A second compiler, which starts from the last game. The cache's locks keep the two from
    repeating each other's work."""
    specs = [game.rules.spec for game in reversed(games)]
    with start_detached("uci_engine", "warmup", *specs) as process:
        try:
            yield
        finally:
            process.kill()


def _whereabouts() -> str:
    for build in shipped.builds():
        if shipped.FOLDER.is_dir() and build.processor == target.processor():
            return f"The code came compiled for {build.title}; any more goes in {cache.folder()}"
    return f"The compiled code is in {cache.folder()}"
