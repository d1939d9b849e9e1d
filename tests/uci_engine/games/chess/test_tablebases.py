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


def last_lines(engine, limits):
    lines = {}
    engine.search(limits, lambda line: lines.update({line.multipv: line}))
    return [lines[number] for number in sorted(lines)]


@pytest.fixture
def results_only(tables, tmp_path):
    for path in tables.glob("*.rtbw"):
        shutil.copy(path, tmp_path)
    return tmp_path


def test_multipv_and_searchmoves_keep_the_lines_of_every_rank(tables):
    engine = engine_with([tables])
    engine.set_option("MultiPV", 5)
    engine.set_position("8/8/4k3/8/8/4K3/4P3/8 w - - 0 1")
    lines = last_lines(engine, Limits(depth=5))
    assert [line.score for line in lines] == [WON, WON, WON, 0, 0]
    assert {line.move for line in lines[:3]} == {"e3d4", "e3e4", "e3f4"}
    lines = last_lines(engine, Limits(depth=5, moves=("e3d2", "e3e4")))
    assert [(line.move, line.score) for line in lines] == [("e3e4", WON), ("e3d2", 0)]


@pytest.mark.parametrize("count, score", [(91, WON), (92, 0), (93, 0)])
def test_a_rounded_distance_claims_no_result_that_may_come_a_ply_late(tables, count, score):
    """Mate takes nine plies, and the table says eight or nine."""
    engine = engine_with([tables])
    engine.set_position(f"k7/8/2K5/8/8/8/8/2BB4 w - - {count} 120")
    best = engine.search(Limits(depth=1))
    assert best.score == score
    engine.position = engine.position.play(best.move)
    assert engine.search(Limits(depth=1)).score == -score


def test_results_alone_claim_a_win_only_from_a_fresh_count(results_only):
    engine = engine_with([results_only])
    engine.set_position(BISHOP_AND_KNIGHT.format(0))
    assert engine.search(Limits(depth=2)).score == WON
    engine.set_position(BISHOP_AND_KNIGHT.format(80))
    assert 0 < engine.search(Limits(depth=2)).score < WON
    engine.set_position(BISHOP_AND_KNIGHT.format(98))
    assert engine.search(Limits(depth=4)).score == 0
    engine.set_position("8/8/8/8/k7/8/6P1/7K w - - 98 1")
    best = engine.search(Limits(depth=2))
    assert best.move.startswith("g2") and best.score == WON


@pytest.mark.parametrize("folder", ["tables", "results_only"])
def test_the_fifty_move_rule_can_be_set_aside(request, folder):
    engine = engine_with([request.getfixturevalue(folder)])
    engine.set_option("Syzygy50MoveRule", False)
    engine.set_position(BISHOP_AND_KNIGHT.format(99))
    assert engine.search(Limits(depth=2)).score == WON


def test_a_move_that_lets_the_loser_repeat_is_no_win(tables):
    engine = engine_with([tables])
    there_and_back = ["a1a2", "e5e6", "a2a1", "e6e5"]
    engine.set_position(BISHOP_AND_KNIGHT.format(0), (there_and_back * 2)[:6])
    assert engine.search(Limits(depth=1, moves=("a2a1",))).score == 0
    assert engine.search(Limits(depth=1)).score == WON


def test_the_probe_limit_and_the_lower_levels_leave_the_tables_alone(tables):
    for name, value in (("SyzygyProbeLimit", 3), ("Level", "Knight")):
        engine = engine_with([tables])
        engine.set_option(name, value)
        engine.set_position(BISHOP_AND_KNIGHT.format(0))
        assert engine.search(Limits(depth=1)).tbhits == 0


def test_the_search_is_offered_tables_unless_distances_lead_to_mate(tables, results_only):
    def is_offered(folders, fen):
        game = engine_with(folders).game
        return game.knowledge.prober(game.position(fen)) is not None

    assert engine_with([tables]).game.knowledge.table.probe
    assert "probe" not in engine_with([]).game.knowledge.kernels()
    assert is_offered([tables], chess.STARTING_FEN) and not is_offered([], chess.STARTING_FEN)
    assert is_offered([results_only], BISHOP_AND_KNIGHT.format(0))
    assert not is_offered([tables], BISHOP_AND_KNIGHT.format(0))


@pytest.mark.parametrize("length", [0, 16, 100, 4112])
def test_a_damaged_table_is_reported_and_play_goes_on(tables, tmp_path, length):
    for name in ("KBvK.rtbw", "KNvK.rtbw"):
        shutil.copy(tables / name, tmp_path)
    (tmp_path / "KBNvK.rtbw").write_bytes((tables / "KBNvK.rtbw").read_bytes()[:length])
    notices = []
    engine = engine_with([tmp_path], notices)
    engine.set_position(BISHOP_AND_KNIGHT.format(0))
    assert engine.search(Limits(depth=3)).move
    assert "without a Syzygy table" in notices[-1]


def test_the_search_finds_its_way_into_a_won_table(tables):
    engine = engine_with([tables])
    engine.set_position("8/8/4k3/3p4/8/2R1K3/4P3/8 w - - 0 1")
    best = engine.search(Limits(depth=12))
    assert best.score >= WON
    assert best.tbhits > 10


@pytest.mark.parametrize("threads", [1, 3])
def test_the_search_sees_a_win_that_begins_with_a_capture_into_the_tables(tables, threads):
    engine = engine_with([tables])
    engine.set_option("Threads", threads)
    engine.set_position("8/8/4k3/8/3p4/3RK3/4P3/8 w - - 0 1")
    best = engine.search(Limits(depth=4))
    assert best.score >= WON and best.tbhits and best.move[2:] == "d4"
    engine.set_option("SyzygyProbeLimit", 0)
    best = engine.search(Limits(depth=4))
    assert best.score < WON and not best.tbhits
