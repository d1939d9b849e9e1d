"""Grade every move of every game in some files, and say why the bad ones were bad.

It reads PGN, PDN, GGF, saved games and bare lists of moves. Ctrl-C keeps the games that are done.
"""

import argparse
import io
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from movegen.errors import InputError, quoted
from uci_engine.catalogue.compiling import kernels
from uci_engine.catalogue.registry import DEFAULT_GAME, Game, load_game
from uci_engine.coach.analyst import Stopped
from uci_engine.coach.batch import ReviewedGame, review_file
from uci_engine.coach.coaching import counted
from uci_engine.coach.outputs import JsonOutput, Output, PgnOutput, PuzzleOutput, opened
from uci_engine.coach.page.output import PageOutput
from uci_engine.coach.player import PlayerTally
from uci_engine.coach.printing import game_line, game_lines, player_lines
from uci_engine.coach.reviewer import DEFAULT_NODES
from uci_engine.coach.selection import select
from uci_engine.commands.arguments import at_least
from uci_engine.engine.engine import Engine
from uci_engine.formats.games import scan_games
from uci_engine.formats.text import LARGEST_FILE, Skipped, Source, Upload, name_of, uploaded
from uci_engine.options import find_option
from uci_engine.system.streams import INTERRUPTED_STATUS, complain

_OUTPUTS: dict[str, type[Output]] = {
    "pgn": PgnOutput,
    "json": JsonOutput,
    "html": PageOutput,
    "puzzles": PuzzleOutput,
}


class Work(NamedTuple):
    reviews: Callable[..., Iterator[ReviewedGame | Skipped]]
    """It takes the `puzzles`, `threads`, `stop` and `on_progress` of `review_file`."""
    total: int
    games: Sequence[Game]
    """Those that are to be compiled first."""
    origin: str
    sources: Sequence[Source]


def main(argv: list[str]) -> int:
    arguments = _parser().parse_args(argv)
    game = arguments.game and load_game(arguments.game).rules.spec
    sources, options = list(map(_source, arguments.files)), engine_options(arguments)
    entries = (scan_games(it, game, arguments.encoding, on_doubt=tell_doubt) for it in sources)
    selection = select(chain.from_iterable(entries), arguments.player)

    def reviews(**rest: Any) -> Iterator[ReviewedGame | Skipped]:
        rest |= {"nodes": arguments.nodes, "options": options, "encoding": arguments.encoding}
        for source in sources:
            yield from review_file(source, game, player=selection, **rest)

    games = [load_game(selection.first)] if selection.first else []
    origin = ", ".join(map(name_of, sources))
    return conduct(arguments, Work(reviews, selection.games, games, origin, sources))


def conduct(arguments: argparse.Namespace, work: Work, afterword: Callable[[], str] = str) -> int:
    """With the options of `add_review_options`. Returns the exit status."""
    paths = {name: path for name in _OUTPUTS if (path := getattr(arguments, name))}
    _check_distinct(work.sources, paths)
    for game in work.games:
        _compile(game)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    with _stopping_on_interrupt() as stop:
        try:
            summary = _review(arguments, work, paths, stop)
        except Stopped:
            summary = ["Stopped before the first game was done. Nothing was written."]
    print("\n".join(summary) + afterword())
    return INTERRUPTED_STATUS if stop.is_set() else 0


def _review(
    arguments: argparse.Namespace, work: Work, paths: dict[str, Path], stop: threading.Event
) -> list[str]:
    """Returns the lines that sum it up. If no game is done it raises, and no file is touched."""
    tally, skipped, done, in_part, puzzles = PlayerTally(), list[Skipped](), 0, 0, 0
    with ExitStack() as stack:
        outputs = [stack.enter_context(opened(_OUTPUTS[name], paths[name])) for name in paths]
        with _Display(work.total, is_essential=not outputs) as display:
            for found in work.reviews(
                puzzles="puzzles" in paths,
                threads=arguments.threads,
                stop=stop,
                on_progress=display.show_move,
            ):
                display.show(found)
                if isinstance(found, Skipped):
                    skipped.append(found)
                    continue
                done, puzzles = done + 1, puzzles + len(found.puzzles)
                in_part += bool(found.left_out)
                tally.add(found)
                for output in outputs:
                    output.add(found)
        if not done:
            whose = f" of {quoted(arguments.player)}" if arguments.player else ""
            error = InputError(f"no game{whose} in {work.origin} could be reviewed")
            raise Stopped if stop.is_set() else error
        player, unreached = tally.review(), work.total - done - len(skipped)
        for output in outputs:
            output.end(skipped, player, unreached * stop.is_set())
    counts = [f"{counted(done, 'game')} reviewed"]
    counts += [f"{len(skipped)} skipped"] * bool(skipped)
    counts += [f"{unreached} not reached"] * (stop.is_set() and unreached > 0)
    counts += [counted(puzzles, "puzzle")] * ("puzzles" in paths)
    about_player = ["", *player_lines(player), ""] if player else []
    rest = f" Some moves of {counted(in_part, 'game')} were left out." * bool(in_part)
    return [*about_player, f"{'Stopped: ' * stop.is_set()}{', '.join(counts)}.{rest}"]


def tell_doubt(doubt: str) -> None:
    complain(f"{doubt} If that is wrong, name the right one, as in --encoding cp1251.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="zermelo review", description=__doc__)
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="or - for standard input")
    add("--game", metavar="GAME", help="the game, if the file does not say")
    add("--encoding", type=code_page, metavar="NAME", help="of text that is not Unicode (cp1252)")
    add("--player", metavar="NAME", help="review only this player's games, and sum them up")
    add_review_options(parser)
    return parser


def add_review_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--nodes", type=at_least(1), default=DEFAULT_NODES, metavar="N", help="a move (%(default)s)"
    )
    add("--threads", type=at_least(1), metavar="N", help="one for each core by default")
    add("--option", action="append", default=[], metavar="NAME=VALUE", help="such as SyzygyPath=P")
    add("--pgn", type=Path, metavar="F", help="write the games with marks and better lines")
    add("--json", type=Path, metavar="F", help="write every grade")
    add("--html", type=Path, metavar="F", help="write a page with a graph and a board")
    add("--puzzles", type=Path, metavar="F", help="write the missed chances as games, or as .json")


def engine_options(arguments: argparse.Namespace) -> dict[str, str]:
    """Only those that change what the engine knows of a game: `--nodes` decides how it searches."""
    options = {}
    for name, _, value in (setting.partition("=") for setting in arguments.option):
        engine = Engine(game := load_game(arguments.game or DEFAULT_GAME))
        engine.set_option(name := find_option(name, engine.options).name, value)
        is_read = any(part.reads(name) for part in game.manifest.configurers)
        if not is_read or engine.game.rules.spec != game.rules.spec:
            raise InputError(f"{name} has no part in a review; see --nodes, --threads and --game")
        options[name] = str(engine.option(name))
    return options


def code_page(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        cause = f"{quoted(name)} is not an encoding, such as cp1250, cp1251 or gbk"
        raise argparse.ArgumentTypeError(cause) from None
    return name


def _check_distinct(sources: Sequence[Source], outputs: dict[str, Path]) -> None:
    """Games that were skipped or left out would be lost from a file that was written over."""
    owners: dict[Path, str] = {}
    for name, path in outputs.items():
        is_read = any(_is_source(path, source) for source in sources)
        owner = "the file that is being reviewed" if is_read else None
        if owner := owner or owners.get(path.resolve()):
            raise InputError(f"--{name} would write over {owner}: {path}")
        owners[path.resolve()] = f"the file of --{name}"


def _is_source(path: Path, source: Source) -> bool:
    with suppress(OSError):
        if isinstance(source, Path):
            return path.samefile(source)
        # A pipe does not say where its bytes came from.
        is_as_long = path.is_file() and path.stat().st_size == len(source.data)
        return is_as_long and path.read_bytes() == source.data
    return False


def _source(file: str) -> Source:
    """The games are counted before they are reviewed, and a pipe can be read only once."""
    if file == "-":
        return uploaded("standard input", sys.stdin.buffer.read(LARGEST_FILE + 1))
    path = Path(file)
    if path.is_fifo() or path.is_char_device():
        with path.open("rb") as pipe:
            return Upload(file, pipe.read(LARGEST_FILE + 1))
    return path


def _compile(game: Game) -> None:
    """Here Ctrl-C can break in, as it could not on a worker's thread."""
    if missing := [kernel for kernel in kernels(game, coached=True) if not kernel.is_compiled]:
        complain(f"Compiling the engine for {game.rules.title}. This is needed only once.")
    for kernel in missing:
        _ = kernel.address


@contextmanager
def _stopping_on_interrupt() -> Iterator[threading.Event]:
    """An exception could come in the middle of writing a game. Closing the window, or shutting
    down, keeps the finished games too."""
    stop, numbers = threading.Event(), [signal.SIGINT, signal.SIGTERM]
    # Under `nohup` the review is meant to outlive the window.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    with ExitStack() as stack:
        for number in numbers:
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: stop.set()))
        yield stop


class _Display:
    """Each game's summary on standard output, above a bar on standard error. Unless it
    `is_essential`, the review goes on when nobody reads it any more."""

    def __init__(self, total: int, *, is_essential: bool) -> None:
        self._total, self._done = total, 0
        self._borne = () if is_essential else (OSError,)
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        self._bar = Progress(
            TextColumn("{task.description}"),
            BarColumn(),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("Starting", total=total)

    def __enter__(self) -> "_Display":
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            with suppress(*self._borne):
                self._bar.stop()

    def show_move(self, done: int, moves: int) -> None:
        game = f"Game {self._done + 1} of {self._total}"
        self._bar.update(self._task, description=game, completed=self._done + done / moves)
        if not (done or self._console.is_terminal):
            self._print(sys.stderr, game)

    def show(self, found: ReviewedGame | Skipped) -> None:
        self._done += 1
        if isinstance(found, Skipped):
            self._print(sys.stderr, f"Skipped {found}")
        elif found.side is None:
            self._print(sys.stdout, *game_lines(found), "")
        else:
            self._print(sys.stdout, game_line(found))

    def _print(self, stream: TextIO, *lines: str) -> None:
        with suppress(*self._borne):
            print(*lines, sep="\n", file=stream, flush=True)
