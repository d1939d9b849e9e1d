"""`zermelo play`, which chooses a view: the terminal or a browser."""

import argparse
import sys
from contextlib import closing

from movegen.errors import InputError
from uci_engine.catalogue.registry import load_game

_HIGHEST_PORT = 65535
_THREAD_SLICE = 0.0005
"""Seconds. The screen waits this long for a busy thread dozens of times in answering one key."""


def main(argv: list[str]) -> int:
    parser = _parser()
    arguments = parser.parse_args(argv)
    if not arguments.web and (arguments.host or arguments.port is not None or arguments.trusted):
        parser.error("--host, --port and --trust-visitors need --web")
    if arguments.port is not None and not 0 <= arguments.port <= _HIGHEST_PORT:
        parser.error(f"--port must be from 0 to {_HIGHEST_PORT}")
    try:
        spec = None if arguments.game is None else load_game(arguments.game).rules.spec
    except InputError as error:
        parser.error(str(error))

    if arguments.web:
        from uci_engine.web.server import serve

        return serve(spec, arguments.host, arguments.port, trusted=arguments.trusted)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        parser.error("the interface needs a terminal; use --web to play in a browser")
    return run(arguments.game)


def run(spec: str | None) -> int:
    from uci_engine.profile.profile import Profile, default_folder
    from uci_engine.system.workers import Workers
    from uci_engine.tui.app import ZermeloApp

    sys.setswitchinterval(_THREAD_SLICE)
    with closing(Workers()) as workers, closing(Profile(default_folder(), workers)) as profile:
        app = ZermeloApp(profile, spec)
        app.run()
    return app.return_code or 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="zermelo play", description="Play any of the games, or watch a tournament."
    )
    add = parser.add_argument
    add("game", nargs="?", metavar="GAME", help="go straight to a game, such as mancala:pits=4")
    add("--web", action="store_true", help="serve the interface to a browser")
    add("--port", type=int, metavar="N", help="8000 by default; 0 takes any that is free")
    add("--host", metavar="ADDRESS", help="where to listen; by default 127.0.0.1")
    add(
        "--trust-visitors",
        action="store_true",
        dest="trusted",
        help="let whoever opens the page run programs and read and write files on this computer",
    )
    return parser
