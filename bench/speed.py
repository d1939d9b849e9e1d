"""Chess speed, start-up and memory, each beside a peer in the same run. Use an idle machine."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack

import psutil

from bench.peers import ETHEREAL, STOCKFISH
from bench.support.cli import OUR_ENGINE, at_least, new_parser, run_command
from movegen.errors import InputError
from uci_engine.engine.benchmark import POSITIONS
from uci_engine.tournament import EngineClient, EngineSpec, Limits

_KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
_PERFTS = (("start", None, 6), ("Kiwipete", _KIWIPETE, 5))
_ZERMELO = (sys.executable, "-P", "-m", "uci_engine")
_HASH_MEGABYTES = 64
_SECONDS_A_POSITION = 0.4
_REPEATS = 5
_PATIENCE = 600.0
_MEMORY_GAME_NODES, _MEMORY_GAME_PLIES = 300, 80


def ethereal_speed() -> float:
    """Nodes a second on one thread."""
    return _search_speeds({"Ethereal": _ethereal()})["Ethereal"]


def _ours(options: Mapping[str, str] | None = None) -> EngineSpec:
    return EngineSpec(
        "Zermelo", OUR_ENGINE, options={"Hash": str(_HASH_MEGABYTES), **(options or {})}
    )


def _ethereal() -> EngineSpec:
    return EngineSpec("Ethereal", ETHEREAL.require(), options={"Hash": str(_HASH_MEGABYTES)})


def _search_speeds(specs: Mapping[str, EngineSpec]) -> dict[str, float]:
    """The engines take turns at each position, so that a change in the machine's load hits all."""
    nodes, seconds = dict.fromkeys(specs, 0.0), dict.fromkeys(specs, 0.0)
    with ExitStack() as stack:
        clients = {name: stack.enter_context(EngineClient(spec)) for name, spec in specs.items()}
        for fen in POSITIONS:
            for name, client in clients.items():
                client.new_game()
                client.go(fen, limits=Limits(move_time=_SECONDS_A_POSITION))
                reply = client.wait_for_move(_PATIENCE)
                if not (reply and reply.info.nodes and reply.info.nps):
                    raise InputError(f"{name} reported no speed")
                nodes[name] += reply.info.nodes
                seconds[name] += reply.info.nodes / reply.info.nps
    return {name: nodes[name] / seconds[name] for name in specs}


def _perft(arguments: argparse.Namespace) -> Iterator[str]:
    with EngineClient(_ours()) as ours, EngineClient(STOCKFISH.spec(Limits())) as theirs:
        for name, fen, depth in _PERFTS:
            times, counts = {ours: list[float](), theirs: list[float]()}, set()
            for client in (ours, theirs) * _REPEATS:
                started = time.perf_counter()
                counts.add(client.perft(fen, depth, _PATIENCE))
                times[client].append(time.perf_counter() - started)
            if len(counts) > 1:
                raise InputError(f"the counts for {name} differ: {sorted(counts)}")
            own, peer = (statistics.median(times[client]) for client in (ours, theirs))
            yield (
                f"{name}, depth {depth}: {own:.3f} s ({counts.pop() / own / 1e6:.0f} M leaves/s); "
                f"{theirs.identity} {peer:.3f} s; {peer / own:.2f} x"
            )


def _search(arguments: argparse.Namespace) -> Iterator[str]:
    ours = {"network": _ours(), "hand-written": _ours({"Use NNUE": "false"})}
    stockfish = EngineSpec("Stockfish", STOCKFISH.require(), options={"Hash": str(_HASH_MEGABYTES)})
    speeds = _search_speeds({**ours, "Stockfish": stockfish})
    peer = speeds["Stockfish"]
    for name in ours:
        own = speeds[name]
        yield f"{name}: {own / 1e6:.2f} M nodes/s; Stockfish {peer / 1e6:.2f}; {own / peer:.2f} x"


def _threads(arguments: argparse.Namespace) -> Iterator[str]:
    one, two = _search_speeds({count: _ours({"Threads": count}) for count in "12"}).values()
    yield f"two: {two / 1e6:.2f} M nodes/s; one {one / 1e6:.2f}; {two / one:.2f} x"


def _times_to(
    words: Sequence[str], command: Sequence[str], cache: str | None = None
) -> list[float]:
    """Seconds from launching an engine to each of some answers, on asking for one move."""
    environment = {**os.environ, "ZERMELO_CACHE_DIR": cache} if cache else None
    started, times = time.perf_counter(), []
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as engine:
        assert engine.stdin and engine.stdout
        print("uci\nisready\nposition startpos\ngo depth 1", file=engine.stdin, flush=True)
        for word in words:
            if not any(line.startswith(word) for line in engine.stdout):
                raise InputError(f"{command[0]} exited before {word}")
            times.append(time.perf_counter() - started)
        engine.communicate("quit\n")
    return times


def _start(arguments: argparse.Namespace) -> Iterator[str]:
    for name, command in (("Zermelo", _ZERMELO), ("Stockfish", [STOCKFISH.require()])):
        runs = [_times_to(("uciok", "bestmove"), command) for _ in range(_REPEATS)]
        greeting, move = map(statistics.median, zip(*runs, strict=True))
        yield f"{name}: uciok in {greeting:.2f} s, first move in {move:.2f} s"


def _compile(arguments: argparse.Namespace) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as cache:
        greeting, ready, move = _times_to(("uciok", "readyok", "bestmove"), _ZERMELO, cache)
    yield f"cold: uciok in {greeting:.2f} s, readyok in {ready:.1f} s, compiled in {move:.1f} s"


def _memory(arguments: argparse.Namespace) -> Iterator[str]:
    marks = {max(1, arguments.games // 10), max(1, arguments.games // 2), arguments.games}
    with EngineClient(_ours()) as client:
        children = psutil.Process().children()
        engine = next(child for child in children if "uci_engine" in child.cmdline())
        for game in range(1, arguments.games + 1):
            client.new_game()
            fen, moves = POSITIONS[game % len(POSITIONS)], list[str]()
            while len(moves) < _MEMORY_GAME_PLIES:
                client.go(fen, moves, Limits(nodes=_MEMORY_GAME_NODES + game))
                reply = client.wait_for_move(_PATIENCE)
                if not reply or reply.move == "(none)":
                    break
                moves.append(reply.move)
            if game in marks:
                beyond = engine.memory_info().rss / 2**20 - _HASH_MEGABYTES
                yield f"after {game} games: Hash + {beyond:.1f} MB"


_FIGURES: dict[str, Callable[[argparse.Namespace], Iterator[str]]] = {
    "perft": _perft,
    "search": _search,
    "threads": _threads,
    "start": _start,
    "compile": _compile,
    "memory": _memory,
}


def _run(arguments: argparse.Namespace) -> int:
    for figure in arguments.figures or _FIGURES:
        for line in _FIGURES[figure](arguments):
            print(f"{figure:8} {line}", flush=True)
    return 0


def main(argv: list[str] | None = None) -> int:
    epilog = "Debian builds its engines without popcnt, which flatters the ratios a little."
    parser = new_parser("bench.speed", __doc__, epilog)
    parser.add_argument("figures", nargs="*", metavar="FIGURE", help=f"of {', '.join(_FIGURES)}")
    parser.add_argument("--games", type=at_least(1), default=1000, help="for memory (1000)")
    arguments = parser.parse_args(argv)
    for figure in set(arguments.figures) - set(_FIGURES):
        parser.error(f"unknown figure {figure!r}; there are {', '.join(_FIGURES)}")
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
