"""What the search reports, and what it stores, is true wherever it is stopped."""

from itertools import pairwise, product

import numpy as np
import pytest

from search.alphabeta.table import LOWER, UPPER, TranspositionTable
from search.alphabeta.thread import SearchThread
from search.scores import SLOWEST_MATE, WON
from tests.chess_games import KIWIPETE
from tests.search.alphabeta.test_table import put
from uci_engine import Engine, Limits, load_game

WON_GAME = "4k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQk - 0 1"
"""Kiwipete with a rook more: full of captures, and nowhere near a score of 0."""


def small_engine(fen):
    engine = Engine()
    engine.set_option("Hash", 1)
    engine.set_position(fen)
    return engine


def searched_thread(game, position, table, nodes, depths=range(1, 60)):
    thread, stop_flag = SearchThread(), np.zeros(1, np.int64)
    thread.set_up(game.knowledge, position, table, stop_flag, nodes, ())
    list(thread.deepen(depths, 1, lambda line: None))
    return thread


def test_a_stopped_search_stores_no_unfinished_score():
    game = load_game("chess")
    for nodes in range(1000, 9000, 200):
        table = TranspositionTable(1)
        searched_thread(game, game.position(WON_GAME), table, nodes)
        data, check = table._words.reshape(-1, 2).T
        is_noisy_cut = (data >> 31 & 1 == 1) & (check >> 8 & 3 == LOWER) & (check & 255 > 0)
        assert is_noisy_cut.any()
        assert not (is_noisy_cut & (data >> 32 & 0xFFFF == 0)).any(), nodes


def test_a_search_cut_short_claims_no_quicker_loss_than_the_true_one():
    engine, claims = small_engine("r5rk/5p1p/R7/4B3/8/8/7P/7K b - - 1 1"), set()
    start = engine.position
    for nodes in (*range(1, 120), 5000):
        engine.new_game()
        engine.position = start
        engine.search(Limits(nodes=nodes), lambda info: claims.add((info.bound, info.mate)))
    assert {mate for bound, mate in claims if mate and bound == "exact"} == {-2}


@pytest.mark.parametrize("fen", ["8/K7/6R1/8/5k2/8/8/8 w - - 0 1", "8/8/8/4k3/8/8/8/KQ6 w - - 0 1"])
def test_a_mate_once_announced_gets_shorter(fen):
    engine, mates = Engine(), []
    engine.set_position(fen)
    while not engine.position.result:
        heard = []
        best = engine.search(Limits(nodes=60_000), heard.append)
        if not engine.position.mover:
            mates.append(best.mate or 999)
            within = [info.mate or 999 for info in heard]
            assert within == sorted(within, reverse=True)
        engine.position = engine.position.play(best.move)
    assert all(later < earlier or earlier == later == 999 for earlier, later in pairwise(mates))
    assert mates[-1] == 1


def test_stored_mates_never_grow_too_long_for_the_scale():
    game, table = load_game("connect4"), TranspositionTable(1)
    for moves in product("1234567", repeat=3):
        put(table.view, game.position().play(*moves).state.key, 0, -SLOWEST_MATE, 50, UPPER)
    searched_thread(game, game.position(), table, 10_000, range(1, 7))
    sizes = abs((table._words[::2] >> 32).astype(np.int16))
    assert not ((sizes >= WON) & (sizes < SLOWEST_MATE)).any()


def test_a_thread_stopped_after_failing_low_knows_that_its_move_is_worse():
    game = load_game("chess")
    stopped = (
        searched_thread(game, game.position(KIWIPETE), TranspositionTable(1), n)
        for n in range(500, 9000, 250)
    )
    assert any(thread.lines[0].ceiling < thread.lines[0].score for thread in stopped)
