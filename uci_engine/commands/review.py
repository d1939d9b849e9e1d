"""Grade every move of every game in a file, and say why the bad ones were bad.

It reads PGN, PDN, saved games and bare lists of moves. Ctrl-C keeps the games that are done.
"""

import argparse
import io
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from movegen.errors import InputError, quoted
from uci_engine.coach.analyst import kernels
from uci_engine.coach.batch import ReviewedGame, review_file, survey
from uci_engine.coach.coaching import counted
from uci_engine.coach.outputs import JsonOutput, Output, PgnOutput, PuzzleOutput, opened
from uci_engine.coach.page.output import PageOutput
from uci_engine.coach.player import PlayerTally
from uci_engine.coach.printing import game_line, game_lines, player_lines
from uci_engine.coach.reviewer import DEFAULT_NODES
from uci_engine.formats.text import LARGEST_FILE, Skipped, Source, Upload, uploaded
from uci_engine.registry import Game, load_game
from uci_engine.streams import INTERRUPTED_STATUS, complain

_OUTPUTS: dict[str, type[Output]] = {
    "pgn": PgnOutput,
    "json": JsonOutput,
    "html": PageOutput,
    "puzzles": PuzzleOutput,
}


def main(argv: list[str]) -> int:
    arguments = _parser().parse_args(argv)
    paths = {name: path for name in _OUTPUTS if (path := getattr(arguments, name))}
    _check_distinct(arguments.file, paths)
    game = arguments.game and load_game(arguments.game).rules.spec
    source = _source(arguments.file)
    total, first = survey(source, game, arguments.player)
    if first:
        _compile(first)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")

    tally, skipped, done, puzzles = PlayerTally(), list[Skipped](), 0, 0
    with _stopping_on_interrupt() as stop, ExitStack() as stack:
        outputs = [stack.enter_context(opened(_OUTPUTS[name], paths[name])) for name in paths]
        with _Display(total, is_essential=not outputs) as display:
            for found in review_file(
                source,
                game,
                nodes=arguments.nodes,
                player=arguments.player,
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
                tally.add(found)
                for output in outputs:
                    output.add(found)
        player = tally.review()
        for output in outputs:
            output.end(skipped, player)
    if player:
        print("", *player_lines(player), "", sep="\n")
    counts = [f"{counted(done, 'game')} reviewed"]
    counts += [f"{len(skipped)} skipped"] * bool(skipped)
    counts += [counted(puzzles, "puzzle")] * ("puzzles" in paths)
    print(f"{'Stopped: ' * stop.is_set()}{', '.join(counts)}.")
    if not (done or stop.is_set()):
        whose = f" of {quoted(arguments.player)}" if arguments.player else ""
        raise InputError(f"no game{whose} in {arguments.file} could be reviewed")
    return INTERRUPTED_STATUS if stop.is_set() else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="zermelo review", description=__doc__)
    add = parser.add_argument
    add("file", metavar="FILE", help="or - for standard input")
    add("--game", metavar="GAME", help="the game, if the file does not say")
    add("--nodes", type=_positive, default=DEFAULT_NODES, metavar="N", help="a move (%(default)s)")
    add("--threads", type=_positive, metavar="N", help="one for each core by default")
    add("--player", metavar="NAME", help="review only this player's games, and sum them up")
    add("--pgn", type=Path, metavar="F", help="write the games with marks and better lines")
    add("--json", type=Path, metavar="F", help="write every grade")
    add(
        "--html",
        type=Path,
        metavar="F",
        help="write a page with a graph and a board to step through",
    )
    add("--puzzles", type=Path, metavar="F", help="write the missed chances as games, or as .json")
    return parser


def _positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 10**12):
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number from 1 up")
    return int(text)


def _check_distinct(file: str, outputs: dict[str, Path]) -> None:
    """Games that were skipped or left out would be lost from a file that was written over."""
    owners = {Path(file).resolve(): "the file that is being reviewed"}
    for name, path in outputs.items():
        if owner := owners.get(path.resolve()):
            raise InputError(f"--{name} would write over {owner}: {path}")
        owners[path.resolve()] = f"the file of --{name}"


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
    if missing := [kernel for kernel in kernels(game) if not kernel.is_compiled]:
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
