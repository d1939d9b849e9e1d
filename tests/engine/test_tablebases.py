import os
import shutil

import chess
import chess.syzygy
import pytest

from search.scores import WON
from uci_engine import Engine, Limits

BISHOP_AND_KNIGHT = "8/8/8/4k3/8/8/8/KBN5 w - - {} 1"


@pytest.fixture
def tables(shared):
    return shared / "data/syzygy"


def engine_with(folders, notices=None):
    engine = Engine(on_notice=None if notices is None else notices.append)
    engine.set_option("SyzygyPath", os.pathsep.join(map(str, folders)))
    return engine


def test_moves_keep_the_tables_result(tables):
    engine, checked = engine_with(["no such folder", tables]), 0
    with chess.syzygy.open_tablebase(tables) as oracle:
        for line in (tables / "endgame.epd").read_text().splitlines()[::5]:
            board = chess.Board(" ".join(line.split()[:4]))
            result = oracle.get_wdl(board)
            if result is None or board.is_game_over():
                continue
            engine.set_position(board.fen())
            best = engine.search(Limits(depth=1))
            board.push_uci(best.move)
            assert -oracle.probe_wdl(board) == result
            assert best.tbhits and (best.mate or best.score == result // 2 * WON)
            checked += 1
    assert checked > 10


def test_a_win_is_completed_within_the_fifty_moves_with_almost_no_search(tables):
    engine, board = engine_with([tables]), chess.Board(BISHOP_AND_KNIGHT.format(30))
    while not board.is_game_over():
        engine.set_position(board.root().fen(), [move.uci() for move in board.move_stack])
        board.push_uci(engine.search(Limits(depth=1)).move)
    assert board.is_checkmate() and board.halfmove_clock <= 100


def test_a_win_that_would_take_too_long_is_a_draw(tables):
    engine = engine_with([tables])
    engine.set_position(BISHOP_AND_KNIGHT.format(80))
    assert engine.search(Limits(depth=2)).score == 0


@pytest.mark.parametrize("length", [0, 16, 100])
def test_a_damaged_table_is_reported_and_play_goes_on(tables, tmp_path, length):
    for name in ("KBvK.rtbw", "KNvK.rtbw"):
        shutil.copy(tables / name, tmp_path)
    (tmp_path / "KBNvK.rtbw").write_bytes((tables / "KBNvK.rtbw").read_bytes()[:length])
    notices = []
    engine = engine_with([tmp_path], notices)
    engine.set_position(BISHOP_AND_KNIGHT.format(0))
    assert engine.search(Limits(depth=3)).move
    assert "without a Syzygy table" in notices[-1]
