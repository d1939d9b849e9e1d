"""`bench` with Stockfish's arguments: `bench HASH THREADS LIMIT POSITIONS KIND`.

POSITIONS is `default`, `current` or a file. KIND is `depth`, `nodes`, `movetime` or `perft`.
"""

import time
from collections.abc import Callable
from pathlib import Path

from movegen.errors import FileError, InputError, quoted
from movegen.position import Position
from search.limits import Control
from uci_engine.engine.benchmark import DEPTH, POSITIONS
from uci_engine.engine.engine import Engine
from uci_engine.formats.text import BadEntry, text_files
from uci_engine.protocols.lines import whole_number
from uci_engine.protocols.words import Go

_DEFAULTS = "16", "1", str(DEPTH), "default", "depth", "mixed"
_KINDS = "depth", "nodes", "movetime", "perft"


def run_custom_benchmark(
    arguments: str, current: Position, control: Control, say: Callable[[str], None]
) -> list[str]:
    """Say a line for each position, and return the lines of totals."""
    words = arguments.split()
    megabytes, threads, limit, source, kind, evaluation, *_ = *words, *_DEFAULTS[len(words) :]
    if kind not in _KINDS:
        raise InputError(f"bench is limited by {', '.join(_KINDS)}, not by {quoted(kind)}")
    amount = max(1, whole_number("bench's limit", limit))
    engine = Engine() if source == "default" else Engine(current.rules.spec)
    engine.set_option("Hash", megabytes)
    engine.set_option("Threads", threads)
    engine.set_option("Use NNUE", evaluation != "classical")
    positions = _positions(source, engine, current)
    engine.search(Go({"depth": 1}).limits(0))  # Loading is left out of the time.
    nodes, seconds = 0, 0.0
    for number, position in enumerate(positions, 1):
        if control.stopped.is_set():
            say("Stopped: the totals are of the positions above only.")
            break
        engine.new_game()
        engine.position, began_at = position, time.perf_counter()
        control.restart()
        if kind == "perft":
            counted = sum(count for _, count in engine.perft(amount, control))
        else:
            counted = engine.search(Go({kind: amount}).limits(0), control=control).nodes
        nodes, seconds = nodes + counted, seconds + time.perf_counter() - began_at
        say(f"{number:2}/{len(positions)} {counted:9}  {position}")
    speed = int(nodes / max(seconds, 1e-9))
    return [
        f"Total time (ms) : {round(1000 * seconds)}",
        f"Nodes searched  : {nodes}",
        f"Nodes/second    : {speed}",
        f"{nodes} nodes {speed} nps",
    ]


def _positions(source: str, engine: Engine, current: Position) -> list[Position]:
    if source in ("default", "current"):
        return list(map(engine.game.position, POSITIONS if source == "default" else [str(current)]))
    positions = []
    for file in text_files(Path(source)):
        for number, line in file.entries():
            text, _, moves = line.partition(" moves ")
            try:
                positions.append(engine.game.position(text).play(*moves.split()))
            except InputError as error:
                raise BadEntry(file.name, number, error) from None
    if not positions:
        raise FileError(f"there are no positions in {source}")
    return positions
