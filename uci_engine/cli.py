"""The `zermelo` command."""

import argparse
import os
import sys
from importlib import import_module

from movegen.errors import InputError
from uci_engine import __version__

_INTERRUPTED = 130

_COMMANDS = {
    "play": ("uci_engine.tui.command", "play on a board, in the terminal or a browser"),
    "games": ("uci_engine.commands.games", "list the games and their parameters"),
    "solve": ("uci_engine.commands.solve", "find the exact value of a position and of each move"),
    "warmup": ("uci_engine.commands.warmup", "compile ahead"),
    "bench": ("uci_engine.commands.bench", "measure the search's speed"),
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    try:
        if argv and argv[0] in _COMMANDS:
            return int(import_module(_COMMANDS[argv[0]][0]).main(argv[1:]))
        return _speak(_parser().parse_args(argv).game)
    except InputError as error:
        print(f"zermelo: error: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader, `head` perhaps, has all that it wants. Python must not try to flush the rest.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:8}{summary}" for name, (_, summary) in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="zermelo",
        usage="%(prog)s [--game GAME] | COMMAND [--help] ...",
        description="A chess and board-game engine. With no command, it speaks UCI or UGI.",
        epilog=f"commands:\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--game", default="chess", help="such as mancala or tictactoe:size=4")
    parser.add_argument("--version", action="version", version=f"Zermelo {__version__}")
    return parser


def _speak(game: str) -> int:
    from uci_engine.protocols.session import Session
    from uci_engine.registry import load_game

    # The engine does no linear algebra, and numpy's idle threads would slow its start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if game != "chess":
        load_game(game)
    Session(game, sys.stdin.buffer, sys.stdout.buffer).run()
    # All output is flushed. A normal exit would wait for, or crash, a thread that is compiling.
    os._exit(0)
