"""The library's speed and size, beside Scid and pgn-extract.

Each program imports the same made-up games into an empty store, and exports them again. Zermelo
also does a tenth as many, to show how it scales, and is then asked questions. pgn-extract does only
the tenth: it is slow, and since it keeps nothing its speed does not depend on their number.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from bench.library.games import made_up_games
from bench.library.programs import Cost, PgnExtract, Program, Scid, Zermelo
from bench.library.questions import timed_questions
from bench.support.cli import at_least, new_parser, run_command
from movegen.errors import InputError
from movegen.files import replacing
from uci_engine.library import open_library, search


def _games_file(folder: Path, count: int, clocks: bool) -> Path:
    if not (path := folder / f"games-{count}{'-clocks' * clocks}.pgn").exists():
        with replacing(path) as draft, draft.open("wb") as file:
            file.writelines(made_up_games(count, clocks=clocks))
    return path


def _show(name: str, count: int, cost: Cost, size: int = 0) -> None:
    rates = f"{count / cost.wall:10,.0f} {cost.wall:8.2f} {cost.processor:9.2f}"
    stored = f"{size / count:12.0f}" * bool(size)
    print(f"{name:32} {rates} {cost.memory / 1e6:6.0f} {stored}".rstrip(), flush=True)


def _compare(entrants: list[tuple[Program, Path, int]], out: Path) -> None:
    """Each with its file, and the number of games in that."""
    for program, games, count in entrants:
        _show(f"{program.name}, import of {count:,}", count, program.take(games), program.size)
    for program, games, count in entrants:
        _show(f"{program.name}, export of {count:,}", count, program.give(games, out))
        if out.stat().st_size < games.stat().st_size / 2:
            raise InputError(f"{program.name} did not write the games")
        out.unlink()


def _run(arguments: argparse.Namespace) -> int:
    count, tenth = arguments.games, max(1, arguments.games // 10)
    with tempfile.TemporaryDirectory(dir=arguments.folder) as name:
        scratch = Path(name)
        files = [
            _games_file(arguments.folder or scratch, n, arguments.clocks) for n in (100, tenth)
        ]
        games = _games_file(arguments.folder or scratch, count, arguments.clocks)
        # Nothing is compiled while the clock runs.
        (first := Zermelo(scratch / "first")).take(files[0])
        first.give(files[0], scratch / "out.pgn")
        first.command("explore")

        print(f"{count:,} games of {games.stat().st_size / count:.0f} bytes each")
        heads = f"{'games/s':>10} {'wall, s':>8} {'processor':>9} {'MB':>6} {'bytes a game':>12}"
        print(f"{'':32} {heads}")
        ours = Zermelo(scratch / "ours")
        entrants: list[tuple[Program, Path, int]] = [
            (Zermelo(scratch / "small"), files[1], tenth),
            (ours, games, count),
        ]
        if not arguments.alone:
            fewer = min(count, Scid.most_games)
            shared = _games_file(arguments.folder or scratch, fewer, arguments.clocks)
            if fewer < count:
                entrants.append((Zermelo(scratch / "beside"), shared, fewer))
            entrants.append((Scid(scratch / "scid"), shared, fewer))
            entrants.append((PgnExtract(scratch / "extract"), files[1], tenth))
        _compare(entrants, scratch / "out.pgn")
        _show("Zermelo, the same import again", count, ours.take(games))
        _show("Zermelo, `explore` from cold", count, ours.command("explore", "--moves", "e4"))

        print(f"\n{'Milliseconds':32} {'median':>10} {'worst':>8} {'processor':>9} {'worst':>6}")
        with open_library(ours.folder) as library:
            if (total := search(library, limit=0).total) != count:
                raise InputError(f"the library has {total:,} games, and not {count:,}")
            for kind, tries in timed_questions(library):
                wall, processor = ([1000 * it for it in each] for each in zip(*tries, strict=True))
                times = f"{statistics.median(wall):10.1f} {max(wall):8.1f}"
                print(
                    f"{kind:32} {times} {statistics.median(processor):9.1f} {max(processor):6.1f}"
                )
    return 0


def main(argv: list[str] | None = None) -> int:
    parser = new_parser("bench.library", __doc__, "")
    add = parser.add_argument
    add("--games", type=at_least(1), default=100_000, help="%(default)s by default")
    add("--clocks", action="store_true", help="give every move a clock, as lichess does")
    add("--folder", type=Path, help="work here, and keep the made-up games for the next run")
    add("--alone", action="store_true", help="leave out Scid and pgn-extract")
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
