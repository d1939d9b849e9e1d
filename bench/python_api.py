"""The Python API on one core, by processor time, each figure beside a peer in the same run.

`steps` needs the `peers` extra, and also measures pgx if that is installed. `calls` and `commands`
have no peer: they time the rest, on small and large inputs.
"""

import argparse
import io
import os
import pickle
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from subprocess import PIPE
from typing import Any

import chess
import numpy as np
import psutil

from bench.support.cli import new_parser, run_command
from bench.training.selfplay import read_self_play
from bench.training.selfplay.mcts import play_itself
from search.solver import Solver
from uci_engine import (
    Engine,
    InputError,
    Limits,
    Record,
    load_game,
    read_games,
    record_game,
    replay,
    write_games,
)
from uci_engine.coach import Coach, Reviewer
from uci_engine.engine.benchmark import DEPTH, HASH_MEGABYTES, POSITIONS
from uci_engine.env import Batch, Encoder, Opponent, aec
from uci_engine.tournament import choose_openings

_FENS, _FIRST_PLY, _LAST_PLY = 20_000, 10, 90
_SEARCHED_PLIES, _NODES = 60, 1000
_BATCH = 1024
_ROUNDS, _SECONDS_A_ROUND = 5, 0.2
_PEERS_NAMES = {"chess": "chess", "reversi": "othello", "connect4": "connect_four"}

# Another release runs this too, so it uses only what every release has.
_SINGLY = """
import sys, time
from uci_engine import Engine
engine, fens = Engine(), sys.stdin.readline().strip().split(",")
for _ in sys.stdin:
    began = time.process_time()
    for fen in fens:
        engine.set_position(fen)
        engine.evaluate()
    print(len(fens) / (time.process_time() - began), flush=True)
"""

Work = Callable[[], int]
"""Does some things, and returns how many."""
Meter = Callable[[], float]
"""Measures one round, in things a second."""


def _rate(work: Work) -> float:
    began, count = time.process_time(), 0
    while (spent := time.process_time() - began) < _SECONDS_A_ROUND:
        count += work()
    return count / spent


def _medians(*meters: Meter) -> list[float]:
    """They take turns, so that a change in the machine's load hits all. The first round loads."""
    _, *rounds = ([meter() for meter in meters] for _ in range(1 + _ROUNDS))
    return list(map(statistics.median, zip(*rounds, strict=True)))


def _rates(*works: Work) -> list[float]:
    return _medians(*(partial(_rate, work) for work in works))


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
    many, read = _rates(
        lambda: len(engine.evaluate_many(fens, threads=1)),
        lambda: len(list(map(chess.Board, fens[:1000]))),
    )
    yield f"evaluate_many: {many:,.0f}/s; python-chess reads {read:,.0f}/s; {many / read:.1f} x"


@contextmanager
def _singly_in(checkout: Path) -> Iterator[Meter]:
    def meter() -> float:
        assert process.stdin and process.stdout
        print(file=process.stdin, flush=True)
        if not (answer := process.stdout.readline()):
            raise InputError(f"the engine in {checkout} did not run")
        return float(answer)

    if not (checkout / "uci_engine").is_dir():
        raise InputError(f"{checkout} is not a checkout of Zermelo")
    command = [sys.executable, "-c", _SINGLY]
    with subprocess.Popen(command, cwd=checkout, stdin=PIPE, stdout=PIPE, text=True) as process:
        print(*_unrelated("chess", _FENS)[:2000], sep=",", file=process.stdin)
        yield meter


def _singly(earlier: Path | None = None) -> Iterator[str]:
    checkouts = filter(None, [Path(__file__).parents[1], earlier])
    with ExitStack() as stack:
        ours, *others = _medians(*(stack.enter_context(_singly_in(it)) for it in checkouts))
    beside = "".join(f"; earlier {rate:,.0f}/s; {ours / rate:.1f} x" for rate in others)
    yield f"set_position and evaluate: {ours:,.0f}/s{beside}"


def _bench_rate(engine: Engine) -> float:
    """As `zermelo bench`, which leaves out the clearing of the table, but by processor time."""
    nodes, spent = 0, 0.0
    for fen in POSITIONS:
        engine.new_game()
        engine.set_position(fen)
        began = time.process_time()
        nodes += engine.search(Limits(depth=DEPTH)).nodes
        spent += time.process_time() - began
    return nodes / spent


def _search() -> Iterator[str]:
    engine, limits, fens = Engine(), Limits(nodes=_NODES), list[str]()
    engine.set_option("Hash", HASH_MEGABYTES)
    positions = list(map(engine.game.position, POSITIONS))
    for _ in range(_SEARCHED_PLIES):
        fens += map(str, positions)
        lines = zip(positions, engine.search_many(positions, limits), strict=True)
        positions = [after for at, best in lines if not (after := at.play(best.pv[0])).result]

    def search(texts: list[str]) -> int:
        return sum(best.nodes for best in engine.search_many(texts, limits, threads=1))

    sets = {"games that go on from bench's": fens, "random games": _unrelated("chess", 500)}
    meters = (partial(_rate, partial(search, texts)) for texts in sets.values())
    bench, *rates = _medians(partial(_bench_rate, engine), *meters)
    for name, rate in zip(sets, rates, strict=True):
        speeds = f"{rate / 1e6:.2f} M nodes/s; bench {bench / 1e6:.2f}; {rate / bench:.0%}"
        yield f"search_many, of {name}: {speeds}"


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


def _each_call(folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    game, engine, fens = load_game("chess"), Engine(), _unrelated("chess", 1000)
    board, chance, shallow = chess.Board(), random.Random(1), Limits(depth=1)
    while board.ply() < 200:
        board.push(chance.choice(sorted(board.legal_moves, key=str)))
    moves, position = [move.uci() for move in board.move_stack], game.position(POSITIONS[1])
    record, text = record_game(moves), io.StringIO()
    write_games(text, [record] * 20)
    coach, encoder, boards = Coach(game), Encoder(game), list(map(chess.Board, fens))
    pawn, rated = Opponent(game, "Pawn"), Opponent(game, 1000)
    positions, reviewer, batch = list(map(game.position, fens)), Reviewer(game), Batch(game, _BATCH)
    env, lone, played = aec(game), Batch(game, 1), folder / "played.npz"
    play_itself(game.knowledge, list(range(20)), simulations=2, varied_plies=0).save(
        played, "chess"
    )
    examples = read_self_play(played)

    def step_in_pettingzoo() -> None:
        env.reset()
        env.step(env.last()[0]["action_mask"].argmax())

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
        "evaluate_many, 1,000 Positions": lambda: engine.evaluate_many(positions),
        "search_many, 1,000 chess.Boards, depth 1": lambda: engine.search_many(boards, shallow),
        "search_many, one, depth 1": lambda: engine.search_many(fens[:1], shallow),
        "search_many, 1,000, depth 1": lambda: engine.search_many(fens, shallow),
        "record_game, 200 moves": lambda: record_game(moves),
        "replay, 200 moves": lambda: list(replay(record)),
        "write_games, 20 of those": lambda: write_games(io.StringIO(), [record] * 20),
        "read_games, 20 of those": lambda: list(read_games(io.StringIO(text.getvalue()))),
        "Solver.solve, tic-tac-toe": lambda: Solver().solve(load_game("tictactoe").position()),
        "Coach": lambda: Coach(game),
        "Coach.grade": lambda: coach.grade(position, "e5f7"),
        "Reviewer.review_game, 4 moves": lambda: reviewer.review_game(game.position(), moves[:4]),
        "choose_openings": choose_openings,
        "Batch of 1,024": lambda: Batch(game, _BATCH),
        "Batch.reset, 1,024 FENs": lambda: batch.reset([POSITIONS[1]] * _BATCH),
        "Batch.position": lambda: batch.position(0),
        "Batch.step, one game": lambda: lone.step(lone.sample()),
        "pickling a batch of 1,024, and back": lambda: pickle.loads(pickle.dumps(batch)),
        "aec": lambda: aec(game),
        "aec: reset, last and step": step_in_pettingzoo,
        "read_self_play, 20 games": lambda: read_self_play(played),
        "SelfPlay, 256 examples": lambda: examples[:256],
        "Encoder.mask and observe": lambda: (encoder.mask(position), encoder.observe(position)),
        "Opponent.action, Pawn": lambda: pawn.action(position),
        "Opponent.action, rated 1000": lambda: rated.action(position),
    }
    yield from calls.items()
    for name in ("checkers", "reversi", "connect4", "gomoku"):
        other, texts = Engine(name), _unrelated(name, 200)
        yield f"evaluate_many, 200 of {name}", partial(other.evaluate_many, texts)


def _calls() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, call in _each_call(Path(folder)):
            call()
            began, count = time.process_time(), 0
            while (spent := time.process_time() - began) < _SECONDS_A_ROUND / 2:
                call()
                count += 1
            yield f"{1e3 * spent / count:9.3f} ms  {name}"


def _random_games(count: int) -> Iterator[Record]:
    chance, start = random.Random(1), load_game("chess").position()
    for _ in range(count):
        position, moves = start, list[str]()
        while len(moves) < _LAST_PLY and not position.result:
            moves.append(position.move_text(code := chance.choice(position.codes)))
            position = position.after(code)
        yield record_game(moves, tags={"White": "Ann"})


def _commands() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "one.fen").write_text(POSITIONS[1])
        Path(folder, "200000.fen").write_text("\n".join(_unrelated("chess", _FENS) * 10))
        Path(folder, "2000.fen").write_text("\n".join(_unrelated("chess", _FENS)[:2000]))
        write_games(Path(folder, "short.pgn"), [record_game(["f3", "e5", "g4", "Qh4#"])])
        write_games(Path(folder, "500.pgn"), _random_games(500))
        own_library = os.environ | {"ZERMELO_DATA_DIR": folder}
        for command in (
            *("--version", "games", "solve tictactoe", "solve wolves", "review short.pgn"),
            *("evaluate one.fen", "evaluate 200000.fen", "evaluate 2000.fen --nodes 1000"),
            *("analyse --seconds 0.1", "library import short.pgn", "library import 500.pgn"),
            *("library search", "library explore", "library book --out book.bin"),
            *("repertoire compare short.pgn --side first --player Ann", "warmup chess", "bench"),
            "check-game nim",
        ):
            before, words = psutil.Process().cpu_times(), command.split()
            program = [sys.executable, "-P", "-m", "uci_engine", *words]
            subprocess.run(program, cwd=folder, env=own_library, capture_output=True, check=True)
            after = psutil.Process().cpu_times()
            yield f"{sum(after[2:4]) - sum(before[2:4]):6.2f} s  zermelo {command}"


_FIGURES: dict[str, Callable[[], Iterator[str]]] = {
    "evaluate": _evaluate,
    "singly": _singly,
    "search": _search,
    "steps": _steps,
    "calls": _calls,
    "commands": _commands,
}


def _run(arguments: argparse.Namespace) -> int:
    figures = _FIGURES | {"singly": partial(_singly, arguments.earlier)}
    for figure in arguments.figures or figures:
        for line in figures[figure]():
            print(f"{figure:8} {line}", flush=True)
    return 0


def main(argv: list[str] | None = None) -> int:
    parser = new_parser("bench.python_api", __doc__, "Run it twice if anything has to be compiled.")
    parser.add_argument("figures", nargs="*", metavar="FIGURE", help=f"of {', '.join(_FIGURES)}")
    parser.add_argument(
        "--earlier", type=Path, metavar="FOLDER", help="a checkout to set beside `singly`"
    )
    arguments = parser.parse_args(argv)
    for figure in set(arguments.figures) - set(_FIGURES):
        parser.error(f"unknown figure {figure!r}; there are {', '.join(_FIGURES)}")
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
