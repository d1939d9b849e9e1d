import threading
import time

import chess
import pytest

from eval.games.chess.knowledge import ChessKnowledge
from movegen.games.chess.rules import Chess
from movegen.jit import target
from search.alphabeta import searcher
from search.alphabeta.root import search_root
from search.alphabeta.searcher import _vote
from search.alphabeta.specialised import root_search
from search.alphabeta.thread import RootLine, SearchThread
from search.scores import MATE, WON
from tests.chess_games import KIWIPETE, random_game
from uci_engine import Control, Engine, Limits


def search(fen=None, moves="", options=(), **limits):
    engine, infos = Engine(), []
    for name, value in dict(options).items():
        engine.set_option(name, value)
    engine.set_position(fen, moves.split())
    return engine.search(Limits(**limits), infos.append), infos


@pytest.mark.parametrize(
    ("fen", "mate"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", 1),
        ("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1", 3),
        ("7k/8/5K2/8/8/8/8/R7 b - - 0 1", -2),
    ],
)
@pytest.mark.parametrize("threads", [1, 3])
def test_mates_have_their_length_and_a_line_that_ends_in_mate(fen, mate, threads):
    best, _ = search(fen, options={"Threads": threads}, depth=16)
    assert best.mate == mate
    board = chess.Board(fen)
    for move in best.pv:
        board.push_uci(move)
    assert board.is_checkmate()


@pytest.mark.parametrize(
    ("fen", "move", "mate"),
    [
        ("6k1/5p2/p5np/4B3/3P4/1PP1q3/P3r1QP/6RK w - - 0 1", "g2a8", 3),
        ("r1b2r1k/pp4pp/3p4/3B4/8/1QN3Pn/PP3q1P/R3R2K b - - 0 1", "f2g1", 3),
        ("rnbqr2k/pppp1Qpp/8/b2NN3/2B1n3/8/PPPP1PPP/R1B1K2R w KQ - 0 1", "f7g8", 4),
    ],
)
def test_checks_are_not_pruned_after_a_queen_sacrifice(fen, move, mate):
    best, _ = search(fen, nodes=20_000)
    assert (best.move, best.mate) == (move, mate)


def test_a_rook_mates_and_claims_no_mate_beyond_the_fifty_moves():
    engine = Engine()
    engine.set_position("8/K7/6R1/8/5k2/8/8/8 w - - 0 1")
    while not engine.position.result:
        best = engine.search(Limits(nodes=100_000))
        assert abs(best.score) < WON or abs(best.mate) <= 50
        engine.position = engine.position.play(best.move)
    assert engine.position.result.winner == 0


def test_a_search_for_mate_stops_on_finding_it_and_gives_up_without_one():
    found, _ = search("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1", mate=3)
    missed, _ = search("8/8/4k3/8/8/4K3/4P3/8 w - - 0 1", mate=1)
    assert (found.mate, missed.mate) == (3, None)
    assert found.depth < 10


@pytest.mark.parametrize("limits", [{"mate": 2}, {"nodes": 5_000_000}])
def test_a_mate_by_zugzwang_is_found_although_a_piece_could_pass(limits):
    best, _ = search("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", **limits)
    assert (best.move, best.mate) == ("a1a6", 2)


def test_it_sees_through_zugzwang():
    best, _ = search("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1", nodes=300_000)
    assert best.move == "a1b1"
    assert best.score > 250  # Any other move draws, a pawn up.


def test_a_losing_side_takes_the_repetition_that_the_game_offers():
    best, _ = search(
        "6k1/8/8/8/8/8/1Q6/K7 w - - 0 1", "b2c2 g8h8 c2b2 h8g8 b2c2 g8h8 c2b2", depth=8
    )
    assert (best.move, best.score) == ("h8g8", 0)


@pytest.mark.parametrize("nodes", [1, 77, 20000])
def test_a_node_limit_is_kept_and_repeats_exactly(nodes):
    first, second = (search(KIWIPETE, nodes=nodes)[0] for _ in range(2))
    assert first.nodes <= nodes + 2
    assert first.move
    assert (first.pv, first.score, first.nodes) == (second.pv, second.score, second.nodes)


def test_the_table_is_kept_between_moves_and_cleared_for_a_new_game():
    # From depth 6, what the table holds earns extensions, which may cost more than it saves.
    engine = Engine()
    cold, warm = (engine.search(Limits(depth=5)).nodes for _ in range(2))
    engine.new_game()
    assert warm < cold == engine.search(Limits(depth=5)).nodes


def test_multipv_lines_are_distinct_and_in_order():
    best, infos = search(KIWIPETE, options={"MultiPV": 4}, depth=7)
    lines = infos[-4:]
    assert [info.multipv for info in lines] == [1, 2, 3, 4]
    assert len({info.move for info in lines}) == 4
    assert [info.score for info in lines] == sorted((info.score for info in lines), reverse=True)
    assert lines[0] == best


def test_only_the_named_moves_are_searched():
    assert search(KIWIPETE, depth=5)[0].move not in ("a2a3", "e1g1")
    engine = Engine()
    engine.set_position(KIWIPETE)
    assert engine.search(Limits(depth=5, moves=("a2a3", "O-O"))).move in ("a2a3", "e1g1")


@pytest.mark.parametrize("threads", [1, 2])
def test_every_search_of_a_random_position_names_a_legal_move(threads):
    engine = Engine("chess:chess960=true")
    engine.set_option("Threads", threads)
    for seed in range(4):
        for _, board in random_game(seed, 50):
            engine.set_position(board.fen())
            best = engine.search(Limits(nodes=1500))
            assert bool(best.pv) == any(board.legal_moves)
            line = chess.Board(board.fen(), chess960=True)
            for move in best.pv:
                line.push_uci(move)


def test_stop_ends_a_search_before_or_after_it_begins():
    engine, stopped = Engine(), Control()
    stopped.stop()
    assert engine.search(Limits(), control=stopped).move
    threading.Timer(0.05, engine.stop).start()
    assert engine.search(Limits()).move


def test_a_listeners_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        Engine().search(Limits(), lambda info: 1 / 0)


def test_threads_vote():
    deep, agreed, also = RootLine((1,), 20, 12), RootLine((2,), 20, 11), RootLine((2, 5), 20, 10)
    assert _vote([deep, agreed]) is deep
    assert _vote([deep, agreed, also]) is agreed
    assert _vote([deep, agreed, RootLine((3,), MATE - 5, 6)]).moves == (3,)
    assert _vote([RootLine((1,), 20, 12, ceiling=-50), agreed]) is agreed


def test_the_search_that_is_compiled_for_chess_does_what_the_shared_one_does(monkeypatch):
    own, _ = search(KIWIPETE, depth=10)
    assert (root_search(ChessKnowledge(Chess())) is search_root) == target.BOUNDS_CHECKS
    monkeypatch.setattr(ChessKnowledge, "has_own_search", False)
    shared, _ = search(KIWIPETE, depth=10)
    assert (own.nodes, own.score, own.pv) == (shared.nodes, shared.score, shared.pv)


def test_a_search_does_not_wait_for_all_of_its_threads_to_be_made(monkeypatch):
    made, engine, control = [], Engine(), Control()

    class Counted(SearchThread):
        def __init__(self):
            super().__init__()
            made.append(self)
            if len(made) == 3:
                control.stop()
                time.sleep(0.3)

    monkeypatch.setattr(searcher, "SearchThread", Counted)
    engine.set_option("Threads", 64)
    assert engine.search(Limits(), control=control).move
    assert len(made) < 32
