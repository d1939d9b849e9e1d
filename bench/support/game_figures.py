"""The figures of `bench.games`: how each is measured, and what it must reach."""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice, pairwise

from bench.peers import RHINO, mobility
from bench.peers.openspiel import MctsOpponent, Mirror, has_game
from bench.support.cli import OUR_ENGINE
from movegen.errors import InputError
from movegen.position import Position, Result
from uci_engine import Engine, Limits
from uci_engine.catalogue.compiling import prepare
from uci_engine.catalogue.registry import load_game
from uci_engine.client import Allowance
from uci_engine.tournament import Director, EngineSpec, Tournament
from uci_engine.tournament.balance import random_line
from uci_engine.tournament.records import Opening

GAMES = (
    *("chess", "checkers", "reversi", "connect4", "mancala"),
    *("gomoku", "tictactoe", "oxo3d", "dots", "domineering"),
)
LEVELS = ("Pawn", "Knight", "Bishop", "Rook")

_STAND_INS = {
    ("mcts", "mancala"): "mancala:capture=nonempty",
    ("levels", "tictactoe"): "tictactoe:size=9",
    ("speed", "tictactoe"): "tictactoe:size=9",
}
"""OpenSpiel has only that capture rule, and 3x3 is too small to rank players or to time."""
_OPENING_PLIES = 3
"""Enough that players who never vary seldom repeat a game in a match."""
_NODES_A_SEARCH = 400_000
_TIMED_SEARCHES = 10
_MOST_TIMED_GAMES = 5

_COMPILE = """
import sys, time
from uci_engine.catalogue.registry import load_game
from uci_engine.catalogue.compiling import kernels
for kernel in kernels(load_game(sys.argv[1])):
    if not kernel.module.startswith(("search.", "movegen.perft")):
        kernel.address
print(time.process_time())
"""
"""Compiles what a game's first use does, but for the code that all games share."""

Player = Callable[[Position], str]


@dataclass(frozen=True)
class Target:
    """Shares of the points. Scores come in pairs: ours moving first, then moving second."""

    share: float = 0.0
    exceed: bool = False
    moving_first: float = 0.0
    moving_second: float = 0.0
    unbeaten: bool = False

    def is_met(self, scores: Sequence[float]) -> bool:
        return (
            (share_of(scores) > self.share if self.exceed else share_of(scores) >= self.share)
            and share_of(scores[::2]) >= self.moving_first
            and share_of(scores[1::2]) >= self.moving_second
            and not (self.unbeaten and 0 in scores)
        )

    def __str__(self) -> str:
        demands = {
            "no loss": self.unbeaten,
            f"{'over ' * self.exceed}{self.share:.0%}": self.share,
            f"{self.moving_first:.0%} first": self.moving_first,
            f"{self.moving_second:.0%} second": self.moving_second,
        }
        return " and ".join(text for text, applies in demands.items() if applies)


_MCTS_TARGETS = {
    "tictactoe": Target(unbeaten=True),
    "checkers": Target(0.7, unbeaten=True),
    "mancala:capture=nonempty": Target(moving_first=0.95, moving_second=0.4),
}


@dataclass(frozen=True)
class Match:
    figure: str
    game: str
    label: str
    target: Target
    play_pair: Callable[[float, int], Sequence[float]]
    """From the seconds a move and a seed to our scores in one game with each colour."""
    games: int = 100
    seconds: float = 0.1


@dataclass(frozen=True)
class Measurement:
    figure: str
    game: str
    label: str
    measure: Callable[[], float]
    unit: str
    limit: float
    is_ceiling: bool = False

    def is_met(self, value: float) -> bool:
        return value <= self.limit if self.is_ceiling else value >= self.limit


def share_of(scores: Sequence[float]) -> float:
    return sum(scores) / len(scores)


def figures_of(figure: str, spec: str) -> Iterator[Match | Measurement]:
    """What one of `FIGURES` asks of one game, which may be nothing."""
    return FIGURES[figure](_STAND_INS.get((figure, spec), spec))


def _score(result: Result, our_side: int) -> float:
    return 0.5 if result.winner is None else float(result.winner == our_side)


def _player(spec: str, seconds: float, seed: int, level: str = "Max") -> Player:
    """Our engine, for one game."""
    engine = _engine(spec, level)
    engine.new_game()
    engine.set_option("Seed", str(seed))

    def choose(position: Position) -> str:
        engine.position = position
        return engine.search(Limits(movetime=seconds)).pv[0]

    return choose


@lru_cache(maxsize=2)
def _engine(spec: str, level: str) -> Engine:
    """Kept through a match, since fresh tables cost more than a weak level's whole game."""
    prepare(load_game(spec))  # Before any clock runs.
    engine = Engine(spec)
    engine.set_option("Level", level)
    return engine


def _opening(spec: str, seed: int) -> Position:
    game = load_game(spec)
    return game.position().play(*random_line(game, _OPENING_PLIES, random.Random(seed)))


def _play_pair(
    spec: str, seed: int, ours: Callable[[], Player], theirs: Callable[[], Player]
) -> list[float]:
    scores = []
    for our_side in (0, 1):
        position, players = _opening(spec, seed), {our_side: ours(), 1 - our_side: theirs()}
        while not position.result:
            position = position.play(players[position.mover](position))
        scores.append(_score(position.result, our_side))
    return scores


def _against_mcts(spec: str) -> Iterator[Match]:
    # Its rollouts vary the games, and a random opening could be lost before they began.
    def play_pair(seconds: float, seed: int) -> list[float]:
        scores, opponent = [], MctsOpponent(seconds, seed)
        for our_side in (0, 1):
            mirror, ours = Mirror(rules), _player(spec, seconds, seed)
            while not mirror.result:
                is_our_turn = mirror.position.mover == our_side
                mirror.play(ours(mirror.position) if is_our_turn else opponent.choose(mirror))
            scores.append(_score(mirror.result, our_side))
        return scores

    rules = load_game(spec).rules
    if has_game(rules):
        target = _MCTS_TARGETS.get(spec, Target(0.9))
        yield Match("mcts", spec, "against OpenSpiel's MCTS", target, play_pair)


def _against_rhino(spec: str) -> Iterator[Match]:
    def play_pair(seconds: float, seed: int) -> list[float]:
        # It ignores clocks, and at its top level can take ten seconds over one move.
        rhino = replace(RHINO.spec(Allowance(move_time=600)), arguments=("-l", "5"))
        ours = EngineSpec("Zermelo", OUR_ENGINE, Allowance(move_time=seconds, margin=60))
        opening = Opening(None, tuple(random_line(load_game(spec), 4, random.Random(seed))))
        match = Tournament([ours, rhino], [opening], pairs=1, game=spec)
        tally = Director(match).run().between(0, 1)
        # This target does not ask which colour scored what.
        return [1.0] * tally.wins + [0.5] * tally.draws + [0.0] * tally.losses

    if spec == "reversi":
        yield Match("rhino", spec, "against gtp-rhino's top level", Target(0.5), play_pair, 20, 1.0)


def _against_mobility(spec: str) -> Iterator[Match]:
    def play_pair(seconds: float, seed: int) -> list[float]:
        ours = partial(_player, spec, seconds, seed)
        return _play_pair(spec, seed, ours, lambda: mobility.choose)

    if load_game(spec).rules.name == "domineering":
        yield Match("mobility", spec, "against a depth-4 mobility counter", Target(0.8), play_pair)


def _levels(spec: str) -> Iterator[Match]:
    def play_pair(higher: str, lower: str, seconds: float, seed: int) -> list[float]:
        player = partial(_player, spec, seconds, seed)
        return _play_pair(spec, seed, partial(player, higher), partial(player, lower))

    for lower, higher in pairwise(LEVELS):
        pair = partial(play_pair, higher, lower)
        yield Match("levels", spec, f"{higher} against {lower}", Target(0.5, exceed=True), pair)


def _timed_searches(spec: str) -> Iterator[tuple[int, float]]:
    """The nodes and processor time of each search in self-play, until a result is in sight."""
    prepare(load_game(spec))
    for seed in range(_MOST_TIMED_GAMES):
        engine = Engine(spec)
        engine.position = _opening(spec, seed)
        while not engine.position.result:
            started = time.process_time()
            found = engine.search(Limits(nodes=_NODES_A_SEARCH))
            yield found.nodes, time.process_time() - started
            if found.mate is not None:
                break
            engine.position = engine.position.play(found.pv[0])


def _speed(spec: str) -> Iterator[Measurement]:
    def measure() -> float:
        nodes, seconds = zip(*islice(_timed_searches(spec), _TIMED_SEARCHES), strict=True)
        # Windows counts processor time in steps of 16 ms, more than the smallest games need.
        return float(sum(nodes) / max(sum(seconds), 1e-3) / 1e6)

    floor = 0.5 if spec == "gomoku" else 2.0
    yield Measurement("speed", spec, "search on one thread", measure, "M nodes/s", floor)


def _compile_time(spec: str) -> Iterator[Measurement]:
    def measure() -> float:
        with tempfile.TemporaryDirectory() as empty:
            run = subprocess.run(
                [sys.executable, "-P", "-c", _COMPILE, spec],
                env=os.environ | {"ZERMELO_CACHE_DIR": empty},
                capture_output=True,
                text=True,
            )
        if run.returncode:
            raise InputError(f"compiling {spec} failed: {run.stderr.strip()}")
        return float(run.stdout)

    yield Measurement("compile", spec, "first use", measure, "s", 10.0, is_ceiling=True)


FIGURES: dict[str, Callable[[str], Iterator[Match | Measurement]]] = {
    "speed": _speed,
    "compile": _compile_time,
    "mobility": _against_mobility,
    "levels": _levels,
    "mcts": _against_mcts,
    "rhino": _against_rhino,
}
"""The quickest first."""
