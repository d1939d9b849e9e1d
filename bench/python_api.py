"""The Python API on one core, by processor time, each figure beside a peer in the same run.

`steps` needs the `peers` extra, and also measures pgx if that is installed. `calls` and `commands`
have no peer: they time the rest, on small and large inputs.
"""

import argparse
import io
import pickle
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import chess
import numpy as np
import psutil

from bench.support.cli import new_parser, run_command
from search.solver import Solver
from uci_engine import Engine, Limits, load_game, read_games, record_game, replay, write_games
from uci_engine.coach import Coach
from uci_engine.engine.benchmark import POSITIONS, run_benchmark
from uci_engine.env import Batch, Encoder, Opponent

_FENS, _FIRST_PLY, _LAST_PLY = 20_000, 10, 90
_SEARCHED_PLIES, _NODES = 60, 1000
_BATCH = 1024
_ROUNDS, _SECONDS_A_ROUND = 5, 0.2
_PEERS_NAMES = {"chess": "chess", "reversi": "othello", "connect4": "connect_four"}

Work = Callable[[], int]
"""Does some things, and returns how many."""


def _rates(*works: Work) -> list[float]:
    """Things a second. The works take turns, so that a change in the machine's load hits all."""

    def rate(work: Work) -> float:
        began, count = time.process_time(), 0
        while (spent := time.process_time() - began) < _SECONDS_A_ROUND:
            count += work()
        return count / spent

    for work in works:
        work()
    rounds = [list(map(rate, works)) for _ in range(_ROUNDS)]
    return list(map(statistics.median, zip(*rounds, strict=True)))


@cache
def _unrelated(game: str, count: int) -> list[str]:
    """One position from each of so many random games."""
    batch, texts, plies = Batch(game, count, seed=1), list[str](), _LAST_PLY - _FIRST_PLY
    for ply in range(_LAST_PLY):
        batch.step(batch.sample())
        if ply >= _FIRST_PLY:
            texts += (str(batch.position(row)) for row in range(ply - _FIRST_PLY, count, plies))
    return random.Random(1).sample(texts, len(texts))


def _evaluate() -> Iterator[str]:
    engine, fens = Engine(), _unrelated("chess", _FENS)
    few = fens[:1000]

    def singly() -> int:
        for fen in few:
            engine.set_position(fen)
            engine.evaluate()
        return len(few)

    many, read, single = _rates(
        lambda: len(engine.evaluate_many(fens, threads=1)),
        lambda: len(list(map(chess.Board, few))),
        singly,
    )
    yield f"evaluate_many: {many:,.0f}/s; python-chess reads {read:,.0f}/s; {many / read:.1f} x"
    yield f"set_position and evaluate: {single:,.0f}/s; {single / read:.1f} x"


def _search() -> Iterator[str]:
    """The positions are of games that go on from `bench`'s own."""
    engine, limits, fens = Engine(), Limits(nodes=_NODES), list[str]()
    positions = list(map(engine.game.position, POSITIONS))
    for _ in range(_SEARCHED_PLIES):
        fens += map(str, positions)
        lines = zip(positions, engine.search_many(positions, limits), strict=True)
        positions = [after for at, best in lines if not (after := at.play(best.pv[0])).result]
    benched = Engine()
    many, bench = _rates(
        lambda: sum(best.nodes for best in engine.search_many(fens, limits, threads=1)),
        lambda: int(run_benchmark(lambda line: None, engine=benched).split()[0]),
    )
    yield f"search_many: {many / 1e6:.2f} M nodes/s; bench {bench / 1e6:.2f}; {many / bench:.0%}"


def _our_steps(game: str) -> Work:
    batch = Batch(game, _BATCH, seed=1)

    def step() -> int:
        batch.step(batch.sample())
        return min(len(batch.mask), len(batch.observe()))

    return step


def _openspiels_steps(name: str) -> Work:
    """Its observers write into numpy arrays, which is its quickest way."""
    import pyspiel

    game, chance = pyspiel.load_game(name), random.Random(1)
    observer = import_module("open_spiel.python.observation").make_observation(game)
    states = [game.new_initial_state() for _ in range(_BATCH)]
    legal = [state.legal_actions() for state in states]
    views = np.zeros((_BATCH, observer.tensor.size), np.float32)

    def step() -> int:
        masks = np.zeros((_BATCH, game.num_distinct_actions()), np.bool_)
        for row, state in enumerate(states):
            state.apply_action(chance.choice(legal[row]))
            if state.is_terminal():
                state = states[row] = game.new_initial_state()
            legal[row] = state.legal_actions()
            observer.set_from(state, state.current_player())
            masks[row, legal[row]], views[row] = True, observer.tensor
        return _BATCH

    return step


def _pgxs_steps(name: str) -> Work:
    """The choice of actions is compiled with the step, and takes one random number a game."""
    jax, env = import_module("jax"), import_module("pgx").make(name)
    play = jax.vmap(import_module("pgx.experimental").auto_reset(env.step, env.init))

    def advance(state: Any, key: Any) -> Any:
        key, choosing, playing = jax.random.split(key, 3)
        counts = state.legal_action_mask.cumsum(1)
        drawn = jax.random.uniform(choosing, (_BATCH, 1)) * counts[:, -1:]
        return play(state, (counts > drawn).argmax(1), jax.random.split(playing, _BATCH)), key

    key, compiled = jax.random.PRNGKey(1), jax.jit(advance)
    carried = [jax.jit(jax.vmap(env.init))(jax.random.split(key, _BATCH)), key]

    def step() -> int:
        carried[:] = jax.block_until_ready(compiled(*carried))
        return _BATCH

    return step


def _steps() -> Iterator[str]:
    peers = {"OpenSpiel": _openspiels_steps} | ({"pgx": _pgxs_steps} if find_spec("pgx") else {})
    for game, theirs in _PEERS_NAMES.items():
        ours, *others = _rates(_our_steps(game), *(make(theirs) for make in peers.values()))
        listed = "; ".join(f"{peer} {rate:,.0f}" for peer, rate in zip(peers, others, strict=True))
        yield f"{game}: {ours:,.0f} steps/s; {listed}; {ours / max(others):.1f} x"


def _each_call() -> Iterator[tuple[str, Callable[[], object]]]:
    game, engine, fens = load_game("chess"), Engine(), _unrelated("chess", 1000)
    board, chance, shallow = chess.Board(), random.Random(1), Limits(depth=1)
    while board.ply() < 200:
        board.push(chance.choice(sorted(board.legal_moves, key=str)))
    moves, position = [move.uci() for move in board.move_stack], game.position(POSITIONS[1])
    record, text = record_game(moves), io.StringIO()
    write_games(text, [record] * 20)
    coach, encoder, boards = Coach(game), Encoder(game), list(map(chess.Board, fens))
    pawn, rated = Opponent(game, "Pawn"), Opponent(game, 1000)

    def search_afresh() -> None:
        engine.new_game()
        engine.search(shallow)

    calls: dict[str, Callable[[], object]] = {
        "load_game": lambda: load_game("chess"),
        "Engine": Engine,
        "set_option": lambda: engine.set_option("MultiPV", 1),
        "Game.position, a FEN": lambda: game.position(POSITIONS[1]),
        "Game.position, a chess.Board": lambda: game.position(board),
        "Position.play, SAN": lambda: position.play("Nxf7"),
        "Position.play, 200 moves": lambda: game.position().play(*moves),
        "Position.moves": lambda: game.position(POSITIONS[1]).moves,
        "a position's picture": position._repr_svg_,
        "pickling a position, and back": lambda: pickle.loads(pickle.dumps(position)),
        "pickling an engine, and back": lambda: pickle.loads(pickle.dumps(engine)),
        "search, depth 1": lambda: engine.search(shallow),
        "new_game and search, depth 1": search_afresh,
        "perft(1)": lambda: list(engine.perft(1)),
        "perft(4)": lambda: list(engine.perft(4)),
        "evaluate_many, one": lambda: engine.evaluate_many(fens[:1]),
        "evaluate_many, 1,000 chess.Boards": lambda: engine.evaluate_many(boards),
        "search_many, one, depth 1": lambda: engine.search_many(fens[:1], shallow),
        "search_many, 1,000, depth 1": lambda: engine.search_many(fens, shallow),
        "record_game, 200 moves": lambda: record_game(moves),
        "replay, 200 moves": lambda: list(replay(record)),
        "write_games, 20 of those": lambda: write_games(io.StringIO(), [record] * 20),
        "read_games, 20 of those": lambda: list(read_games(io.StringIO(text.getvalue()))),
        "Solver.solve, tic-tac-toe": lambda: Solver().solve(load_game("tictactoe").position()),
        "Coach": lambda: Coach(game),
        "Coach.grade": lambda: coach.grade(position, "e5f7"),
        "Batch of 1,024": lambda: Batch(game, _BATCH),
        "Encoder.mask and observe": lambda: (encoder.mask(position), encoder.observe(position)),
        "Opponent.action, Pawn": lambda: pawn.action(position),
        "Opponent.action, rated 1000": lambda: rated.action(position),
    }
    yield from calls.items()
    for name in ("checkers", "reversi", "connect4", "gomoku"):
        other, texts = Engine(name), _unrelated(name, 200)
        yield f"evaluate_many, 200 of {name}", partial(other.evaluate_many, texts)


def _calls() -> Iterator[str]:
    for name, call in _each_call():
        call()
        began, count = time.process_time(), 0
        while (spent := time.process_time() - began) < _SECONDS_A_ROUND / 2:
            call()
            count += 1
        yield f"{1e3 * spent / count:9.3f} ms  {name}"


def _commands() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "one.fen").write_text(POSITIONS[1])
        Path(folder, "200000.fen").write_text("\n".join(_unrelated("chess", _FENS) * 10))
        Path(folder, "2000.fen").write_text("\n".join(_unrelated("chess", _FENS)[:2000]))
        write_games(Path(folder, "short.pgn"), [record_game(["f3", "e5", "g4", "Qh4#"])])
        for command in (
            *("--version", "games", "solve tictactoe", "solve wolves", "review short.pgn"),
            *("evaluate one.fen", "evaluate 200000.fen", "evaluate 2000.fen --nodes 1000"),
        ):
            before, words = psutil.Process().cpu_times(), command.split()
            program = [sys.executable, "-P", "-m", "uci_engine", *words]
            subprocess.run(program, cwd=folder, capture_output=True, check=True)
            after = psutil.Process().cpu_times()
            yield f"{sum(after[2:4]) - sum(before[2:4]):6.2f} s  zermelo {command}"


_FIGURES: dict[str, Callable[[], Iterator[str]]] = {
    "evaluate": _evaluate,
    "search": _search,
    "steps": _steps,
    "calls": _calls,
    "commands": _commands,
}


def _run(arguments: argparse.Namespace) -> int:
    for figure in arguments.figures or _FIGURES:
        for line in _FIGURES[figure]():
            print(f"{figure:8} {line}", flush=True)
    return 0


def main(argv: list[str] | None = None) -> int:
    parser = new_parser("bench.python_api", __doc__, "Run it twice if anything has to be compiled.")
    parser.add_argument("figures", nargs="*", metavar="FIGURE", help=f"of {', '.join(_FIGURES)}")
    arguments = parser.parse_args(argv)
    for figure in set(arguments.figures) - set(_FIGURES):
        parser.error(f"unknown figure {figure!r}; there are {', '.join(_FIGURES)}")
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
