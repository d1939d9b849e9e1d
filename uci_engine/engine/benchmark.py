"""`bench`: a fixed search whose node count identifies the engine's behaviour."""

from collections.abc import Callable

from search.limits import Control, Limits
from uci_engine.engine.engine import Engine

DEPTH = 12
HASH_MEGABYTES = 16

# The start, Kiwipete, and positions from every stage of the engine's own games.
POSITIONS = (
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "r1bqk2r/pp1nbpp1/3ppn1p/2p5/1PPP4/P1N1PN2/5PPP/R1BQKB1R w KQkq - 1 8",
    "r1q1kb1r/pbpp1ppp/2n1pn2/1p6/1P1P1P2/2P3PP/P3PKB1/RNBQ2NR w kq - 5 10",
    "r1b2rk1/p1q1bppp/n1p1pn2/3p4/1p3P2/2NPPN2/PPPBB1PP/R2Q1RK1 w - - 0 12",
    "rn1q1rk1/5ppp/2pb1nb1/p3p3/Np6/1P3PPP/P2BPK2/2R1QBNR w - - 1 14",
    "2kr1b1r/1pp1qpp1/p6p/3p1b1n/3P3P/n1N2N2/1P2BPPB/1R1Q1RK1 w - - 0 16",
    "3q1k1r/5p1p/3b1np1/1B1p1b2/P2Q4/1r1N1P2/3P2PP/RN2K1R1 w Q - 4 19",
    "4k2r/3pbpp1/4pn1p/3bP3/5P2/1QPP2PP/1P3R2/2B1KBq1 w k - 1 22",
    "3q1rk1/1rp2pp1/R3p2p/1p1pP3/3P1P2/1P1P4/R5PP/4Q1K1 w - - 7 25",
    "2rr2k1/p1n4p/1p1bp3/3q1p2/1P1P1P2/P1Q2NP1/4R2P/2R3K1 w - - 10 29",
    "2r3k1/1b5p/1p3p1q/p2p2n1/P2Pr2P/1PPN4/1B3Q2/4R1RK w - - 3 33",
    "8/6k1/5p2/1pq4p/5P2/PP1Q2P1/8/1K6 w - - 1 37",
    "8/2R3p1/r3k3/P3p1p1/8/6PP/4PK2/8 w - - 13 43",
    "6k1/2R5/8/B7/2bp4/8/4n3/6K1 w - - 2 49",
    "6k1/8/6p1/2p1P1Pp/5Q1P/3p1K2/3P4/3q4 w - - 6 56",
)


def run_benchmark(
    say: Callable[[str], None],
    depth: int = DEPTH,
    engine: Engine | None = None,
    control: Control | None = None,
) -> str:
    """Say a line for each position, and return the line of totals."""
    engine, control = engine or Engine(), control or Control()
    engine.set_option("Hash", HASH_MEGABYTES)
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
