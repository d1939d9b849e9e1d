"""The `zermelo` command."""

import argparse
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from uci_engine import __version__
from uci_engine.catalogue.registry import DEFAULT_GAME, load_game, options_for
from uci_engine.options import Value, find_option
from uci_engine.protocols.openers import GOMOCUP
from uci_engine.system.streams import run_command, take_input

_COMMANDS = {
    "play": ("uci_engine.commands.play", "play on a board, in the terminal or a browser"),
    "games": ("uci_engine.commands.games", "list the games and their parameters"),
    "solve": ("uci_engine.commands.solve", "find the exact value of a position and of each move"),
    "analyse": ("uci_engine.commands.analyse", "search a position deeply, and keep the lines"),
    "evaluate": ("uci_engine.commands.evaluate", "evaluate or search every position of a file"),
    "review": ("uci_engine.commands.review", "grade every move of the games in a file"),
    "repertoire": ("uci_engine.commands.repertoire", "check a repertoire, or set games beside it"),
    "library": ("uci_engine.commands.library", "import, search and explore any number of games"),
    "check-game": ("uci_engine.commands.check_game", "test that a new game keeps the contract"),
    "warmup": ("uci_engine.commands.warmup", "compile ahead"),
    "bench": ("uci_engine.commands.bench", "measure the search's speed"),
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    return run_command("zermelo", lambda: _run(argv))


def pbrain() -> int:
    """`pbrain-zermelo`. Gomocup's managers know an engine's protocol by the start of its name."""
    return run_command("pbrain-zermelo", lambda: _speak(_parser().parse_args(), GOMOCUP))


def _run(argv: list[str]) -> int:
    if argv and argv[0] in _COMMANDS:
        return int(import_module(_COMMANDS[argv[0]][0]).main(argv[1:]))
    return _speak(_parser().parse_args(argv))


def _parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:12}{summary}" for name, (_, summary) in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="zermelo",
        usage="%(prog)s [--game GAME] [--option NAME=VALUE] | COMMAND [--help] ...",
        description="A chess and board-game engine. With no command, it speaks\n"
        "UCI, UGI, Gomocup, NBoard or GTP, as the first line chooses.",
        epilog=f"commands:\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--game", help="such as mancala or tictactoe:size=4")
    parser.add_argument(
        "--option", action="append", default=[], metavar="NAME=VALUE", help="such as Level=Rook"
    )
    parser.add_argument("--version", action="version", version=f"Zermelo {__version__}")
    return parser


def _speak(arguments: argparse.Namespace, protocol: str | None = None) -> NoReturn:
    from uci_engine.protocols.conversation import converse

    # The engine does no linear algebra, and numpy's idle threads would slow its start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    options = _options(arguments)

    def talk() -> int:
        with suppress(KeyboardInterrupt):
            converse(options, take_input(), sys.stdout.buffer, protocol)
        return 0

    # A normal exit would wait for, or crash, a thread that is compiling.
    os._exit(run_command("zermelo", talk))


def _options(arguments: argparse.Namespace) -> dict[str, Value]:
    game = DEFAULT_GAME if arguments.game is None else arguments.game
    if game != DEFAULT_GAME:
        load_game(game)  # A mistake is best told now, but `uci` should not wait for the usual game.
    options: dict[str, Value] = {} if arguments.game is None else {"Game": game}
    for setting in arguments.option:
        name, _, value = setting.partition("=")
        option = find_option(name, options_for(game))
        options[option.name] = option.read(value)
    return options
