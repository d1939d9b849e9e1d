"""Every registered game, and seeded random games of each, for the tests that run over them all."""

import random
from contextlib import suppress
from functools import cache

from movegen.contract import MoveList
from movegen.errors import GameError
from movegen.position import Position
from search.alphabeta import AlphaBeta
from search.limits import Control, Limits
from search.report import Settings
from uci_engine.registry import game_names, load_game

LONGEST_GAME = 2000
_PLIES_WANTED = 400
_MOST_GAMES = 12

game = cache(load_game)


def _with_extremes(name):
    """The game as it comes, and then with each parameter at either end of what it accepts."""
    specs = [name]
    for parameter in game(name).rules.parameters:
        for value in (parameter.accepts[0], parameter.accepts[-1]) if parameter.accepts else ():
            # One parameter may rule out another's extreme, as a board does a longer line.
            with suppress(GameError):
                specs.append(game(f"{name}:{parameter.name}={value}").rules.spec)
    return dict.fromkeys(specs)


NAMES = game_names()
SPECS = [spec for name in NAMES for spec in _with_extremes(name)]


def random_game(position, chance, plies=LONGEST_GAME):
    positions = [position]
    while not position.result and len(positions) <= plies:
        position = position.after(chance.choice(position.codes))
        positions.append(position)
    return positions


@cache
def random_games(spec):
    """A few hundred plies' worth of whole games."""
    chance, games = random.Random(spec), []
    while len(games) < _MOST_GAMES and sum(map(len, games)) < _PLIES_WANTED:
        games.append(random_game(Position.start(game(spec).rules), chance))
    return games


def sample(spec, count):
    """Positions from all stages of those games, and every game's first and last."""
    games = random_games(spec)
    inner = [position for positions in games for position in positions[1:-1]]
    chosen = random.Random(count).sample(inner, min(count, len(inner)))
    return [games[0][0], *chosen, *(positions[-1] for positions in games)]


def listed(entry, position):
    """The moves that one of a game's optional generators gives."""
    moves = MoveList.new()
    return moves.moves[: entry(position.state, moves)].tolist() if entry else []


def candidates(knowledge, position):
    quiet = knowledge.quiet_moves or position.rules.legal_moves
    return listed(knowledge.noisy_moves, position) + listed(quiet, position)


def searched(knowledge, position, **limits):
    """What a new searcher makes of a position."""
    arguments = Limits(**limits), Settings(), Control(), lambda info: None
    return AlphaBeta(1).search(knowledge, position, *arguments)
