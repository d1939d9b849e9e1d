"""How long a large library takes to list a page of games, to search, and to open a game."""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bench.support.cli import at_least, new_parser, run_command
from uci_engine.catalogue.compiling import prepare
from uci_engine.catalogue.registry import DEFAULT_GAME, Game, load_game
from uci_engine.formats.record import Outcome, Record, line_of
from uci_engine.library.seats import HUMAN
from uci_engine.profile.profile import Profile
from uci_engine.system.workers import Workers
from uci_engine.table.state import State

_PLIES = 80
_DIFFERENT_GAMES = 50
_PLAYERS = 5000
_PAGE = 50
_TRIES = 9


def _random_moves(game: Game, chance: random.Random) -> list[str]:
    position, moves = game.position(), list[str]()
    while len(moves) < _PLIES and not position.result:
        moves.append(chance.choice(position.moves))
        position = position.play(moves[-1])
    return moves


def _fill(profile: Profile, game: Game, count: int, chance: random.Random) -> None:
    lines = [line_of(_random_moves(game, chance)) for _ in range(_DIFFERENT_GAMES)]
    with profile.library.transaction():
        for number in range(count):
            first, second = (f"Player{chance.randrange(_PLAYERS)}" for _ in range(2))
            tags = {"Event": f"Open {number // 200}", "Date": f"{1950 + number % 75}.01.01"}
            tags |= {"Round": str(number), "White": first, "Black": second}
            result = chance.choice(list(Outcome))
            profile.import_record(Record(game.rules.spec, None, chance.choice(lines), result, tags))


def _report(name: str, task: Callable[[], object]) -> None:
    times = []
    for _ in range(_TRIES):
        began = time.perf_counter()
        task()
        times.append(time.perf_counter() - began)
    print(f"{name:24} {statistics.median(times):8.4f} {max(times):8.4f}")


def _run(arguments: argparse.Namespace) -> int:
    game, count, chance = load_game(arguments.game), arguments.games, random.Random(1)
    prepare(game)
    with tempfile.TemporaryDirectory() as folder, closing(Workers()) as workers:
        with closing(Profile(Path(folder), workers)) as profile:
            _fill(profile, game, count, chance)
            print(f"{count} games of {game.rules.spec} in {profile.library.size / 1e6:.0f} MB")
        print(f"{'Seconds':24} {'median':>8} {'worst':>8}")
        _report("Open the library", lambda: Profile(Path(folder), workers).close())
        with closing(Profile(Path(folder), workers)) as profile:

            def open_game() -> None:
                view = profile.table(chance.randint(1, count)).join(lambda: None, grades=False)
                view.snapshot()
                view.leave()

            page = profile.library.page
            _report("The first page", lambda: page(limit=_PAGE))
            _report("The last page", lambda: page(offset=count - _PAGE, limit=_PAGE))
            _report("Games in progress", lambda: page(in_progress=True, limit=_PAGE))
            _report("Search for a player", lambda: page(f"player{chance.randrange(_PLAYERS)}"))
            _report("Search in vain", lambda: page("open nobody"))
            _report("Open a game", open_game)
        moves = max((_random_moves(game, chance) for _ in range(_TRIES)), key=len)
        sheet = State.new(game, (HUMAN, HUMAN), moves=moves).sheet
        _report(f"Replay {len(moves)} plies", lambda: State(sheet))
    return 0


def main(argv: list[str] | None = None) -> int:
    parser = new_parser("bench.library", __doc__, "")
    parser.add_argument("--games", type=at_least(1), default=100_000, help="100000 by default")
    parser.add_argument("--game", default=DEFAULT_GAME, help=f"{DEFAULT_GAME} by default")
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
