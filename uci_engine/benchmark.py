"""`bench`: a fixed search whose node count identifies the engine's behaviour."""

from collections.abc import Callable

from search.limits import Control, Limits
from uci_engine.engine import Engine

DEPTH = 12
_HASH_MEGABYTES = 16

# From the engine's own games: openings, middlegames and endings.
POSITIONS = (
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
)


def run_benchmark(
    say: Callable[[str], None],
    depth: int = DEPTH,
    engine: Engine | None = None,
    control: Control | None = None,
) -> str:
    """Say a line for each position, and return the line of totals."""
    engine, control = engine or Engine(), control or Control()
    engine.set_option("Hash", _HASH_MEGABYTES)
    engine.search(Limits(depth=1))
    nodes, seconds = 0, 0.0
    for number, fen in enumerate(POSITIONS, 1):
        if control.stopped.is_set():
            say("Stopped: the totals are of the positions above only.")
            break
        engine.new_game()
        engine.set_position(fen)
        info = engine.search(Limits(depth=depth))
        nodes, seconds = nodes + info.nodes, seconds + info.seconds
        say(f"{number:2}/{len(POSITIONS)} {info.move:5} {info.nodes:9}  {fen}")
    return f"{nodes} nodes {int(nodes / max(seconds, 1e-9))} nps"
