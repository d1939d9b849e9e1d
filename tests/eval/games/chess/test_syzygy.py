import os
import random
import shutil
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
import chess.syzygy
import psutil
import pytest

from eval.games.chess.syzygy.files import TableFile
from eval.games.chess.syzygy.folders import Tables, find_files
from eval.games.chess.syzygy.numbering import index_of, leading_file
from eval.games.chess.syzygy.parts import RESULTS, EndingTable, Part
from eval.games.chess.syzygy.probe import NO_DISTANCE, PLY, distance_of, probe, result_of
from eval.knowledge import NOT_IN_TABLES, TABLE_LOSS, TABLE_WIN
from movegen.games.chess.board import Board
from movegen.games.chess.rules import Chess
from movegen.jit import kernel
from search.scores import WON
from tests.mangling import TRIES
from uci_engine import Engine, Limits

RULES = Chess()
SAMPLES = 40
"""For each table. Raise it for a longer hunt."""
WDL, DTZ = b"\x71\xe8\x23\x5d", b"\xd7\x66\x0c\xa5"
QUEEN_MATES = "8/8/8/4k3/8/8/8/KQ6 w - - 0 1"


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "data/syzygy"


@pytest.fixture(scope="module")
def oracle(folder):
    with chess.syzygy.open_tablebase(folder) as tables:
        yield tables


def prober_for(folder, notice=pytest.fail, **settings):
    return Tables(find_files(str(folder), notice), notice, **settings).prober(RULES)


def state_of(board):
    return RULES.parse(board.fen())


def state(fen):
    return RULES.parse(fen)


def random_board(name, chance):
    """Either side may be White. The long diagonals have rules of their own, so get a good share."""
    first, second = name.split("v")
    symbols = first + second.lower()
    while True:
        board = chess.Board(None)
        squares = chance.choice(([*range(64)], [*range(0, 64, 9), *range(7, 57, 7), 10, 17, 46]))
        for symbol, square in zip(symbols, chance.sample(squares, len(symbols)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        board.turn = chance.random() < 0.5
        if board.is_valid():
            return chance.choice((board, board.mirror()))


def answers(board, prober):
    """The result, and the distance as python-chess writes it."""
    position = state_of(board)
    result = result_of(position, prober)
    if result in (0, NOT_IN_TABLES):
        return result, 0
    distance = distance_of(position, prober, result)
    return result, None if distance == NO_DISTANCE else max(1, distance // PLY) * (result // 2)


def check(board, prober, oracle):
    result, distance = answers(board, prober)
    assert result == oracle.probe_wdl(board), board.fen()
    # With en passant we read the distances a ply further on, where they are rounded the other way.
    assert abs(distance - oracle.probe_dtz(board)) <= board.has_legal_en_passant(), board.fen()


def test_every_table_agrees_with_python_chess(folder, oracle):
    chance, prober = random.Random(1), prober_for(folder)
    names = [path.stem for path in sorted(folder.glob("*.rtbw"))]
    assert len(names) == 35
    for name in names:
        for _ in range(SAMPLES):
            check(random_board(name, chance), prober, oracle)


def test_en_passant_agrees_with_python_chess(folder, oracle):
    chance, prober, changed = random.Random(2), prober_for(folder), 0
    for _ in range(SAMPLES * 10):
        board, file = chess.Board(None), chance.randrange(7)
        ours, theirs = chance.sample((32 + file, 33 + file), 2)
        for symbol, square in zip(
            "KkPp", [*chance.sample(range(64), 2), ours, theirs], strict=True
        ):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        board.ep_square = theirs + 8
        if board.is_valid():
            check(chance.choice((board, board.mirror())), prober, oracle)
            changed += oracle.probe_wdl(board) != oracle.probe_wdl(chess.Board(board.board_fen()))
    assert changed > 10


def test_an_odd_distance_is_within_a_ply_and_an_even_one_is_exact(folder):
    prober = prober_for(folder)
    # Mate takes nine plies here, and one there.
    assert distance_of(state("k7/8/2K5/8/8/8/8/2BB4 w - - 0 1"), prober, TABLE_WIN) == 9 * PLY - 1
    assert distance_of(state("k7/2P5/1K6/8/8/8/8/8 w - - 0 1"), prober, TABLE_WIN) == PLY
    assert distance_of(state("k1Q5/8/1K6/8/8/8/8/8 b - - 0 1"), prober, TABLE_LOSS) == 0


def test_the_search_is_answered_only_where_the_result_is_sure_and_worth_the_time(folder):
    def ask(fen, depth=1, **settings):
        return probe(state(fen), prober_for(folder, **settings), depth)

    rooks = "4k3/8/8/8/8/8/8/R3K2R w {} - {} 1"
    assert ask(rooks.format("-", 0)) == TABLE_WIN
    assert ask(rooks.format("-", 1)) == ask(rooks.format("K", 0)) == NOT_IN_TABLES
    assert ask(chess.STARTING_FEN) == ask(rooks.format("-", 0), most_pieces=3) == NOT_IN_TABLES
    assert ask(rooks.format("-", 0), 4, most_pieces=4, least_depth=5) == NOT_IN_TABLES
    assert ask(rooks.format("-", 0), 5, most_pieces=4, least_depth=5) == TABLE_WIN
    assert ask(QUEEN_MATES, most_pieces=4, least_depth=5) == TABLE_WIN
    assert ask(rooks.format("-", 0), least_depth=5) == TABLE_WIN


def write_table(path, body):
    path.write_bytes(body + bytes(-len(body) % 64 + 16))


def test_wins_that_the_fifty_move_rule_spoils_and_wide_distances(tmp_path):
    """No table of four pieces has either, so these say that king and queen take 1,101 plies."""
    pieces = b"\x00\x66\x55\xee\x00"
    write_table(tmp_path / "KQvK.rtbw", WDL + b"\x31" + pieces + b"\x80\x03\x80\x01")
    lists = struct.pack("<8H", 1, 7, 1, 8, 1, 500, 1, 9)
    write_table(tmp_path / "KQvK.rtbz", DTZ + b"\x30" + pieces + b"\x92\x00" + lists)
    white, prober = state(QUEEN_MATES), prober_for(tmp_path)
    assert probe(white, prober, 1) == 1
    assert probe(white, prober_for(tmp_path, counts_moves=False), 1) == TABLE_WIN
    with chess.syzygy.open_tablebase(tmp_path) as oracle:
        for board in (chess.Board(QUEEN_MATES), chess.Board(QUEEN_MATES.replace("w", "b"))):
            distance = distance_of(state_of(board), prober, oracle.probe_wdl(board))
            assert distance // PLY == abs(oracle.probe_dtz(board)) > 1100

    engine = Engine()
    engine.set_option("SyzygyPath", str(tmp_path))
    engine.set_position(QUEEN_MATES)
    assert engine.search(Limits(depth=1)).score == 0
    engine.set_option("Syzygy50MoveRule", False)
    assert engine.search(Limits(depth=1)).score == WON


@kernel
def index_in(table: EndingTable, board: Board, swap: int) -> int:
    file = leading_file(Part(table.parts[0, 0]), board, swap)
    return index_of(Part(table.parts[file, board.mover ^ swap]), board, swap)


def random_layout(name, chance):
    """The digits' places and the pieces' order, as a header would give them."""
    sides = zip(name.split("v"), (1, 9), strict=True)
    codes = ["PNBRQK".index(letter) + base for side, base in sides for letter in side]
    kinds = chance.sample(sorted(set(codes)), len(set(codes)))
    pawns = sorted({1, 9} & set(codes), key=codes.count)
    leaders = pawns or [code for code in kinds if codes.count(code) == 1][:3]
    order = leaders + [code for code in kinds if code not in leaders]
    groups = len(order) if pawns else len(order) - len(leaders) + 1
    places = chance.sample(range(groups), max(1, len(pawns)))
    return places + [code for code in order for _ in range(codes.count(code))]


LARGE_TABLES = """
    KRPvKR KPPvKP KNNvKP KQRvKQ KNNNvK KRRvKNN KPPPvKP KPPvKPP KRBvKRB
    KQQQQQvK KPPPPPvK KRBNvKQN KBBBvKNN KRPPvKRP KPPPvKPP KPPPPvKQ"""


@pytest.mark.parametrize("name", LARGE_TABLES.split())
def test_positions_of_up_to_seven_pieces_have_python_chesss_indices(name, tmp_path, monkeypatch):
    """The real tables are too large to keep, so these have only a header."""
    chance, (first, second) = random.Random(name), name.split("v")
    files, movers = 4 if "P" in name else 1, 1 + (first != second)
    body = WDL + bytes([movers - 1 | 2 * ("P" in name)])
    for _ in range(files):
        layouts = random_layout(name, chance), random_layout(name, chance)
        body += bytes(low | high << 4 for low, high in zip(*layouts, strict=True))
    path = tmp_path / f"{name}.rtbw"
    write_table(path, body + bytes(len(body) % 2) + b"\x80\x02" * files * movers)
    monkeypatch.setattr(chess.syzygy._Table, "decompress_pairs", lambda table, part, index: index)
    ours = TableFile(path, RESULTS)
    with chess.syzygy._WdlTable(str(path)) as theirs:
        for _ in range(SAMPLES):
            board = random_board(name, chance)
            swap = not board.turn if first == second else chess.syzygy.calc_key(board) != name
            index = index_in(ours.table, state_of(board), swap)
            assert index == theirs.probe_wdl_table(board) + 2, board.fen()


def test_threads_may_open_and_probe_the_same_tables_at_once(folder):
    chance, tables = random.Random(3), Tables(find_files(str(folder), pytest.fail), pytest.fail)
    boards = [random_board(path.stem, chance) for path in sorted(folder.glob("*.rtbw")) * 3]

    def ask_all(prober):
        return [answers(board, prober) for board in boards]

    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(ask_all, [tables.prober(RULES) for _ in range(8)]))
    assert found == [ask_all(prober_for(folder))] * 8


@pytest.mark.skipif(os.name == "nt", reason="Windows has no small limit on open files")
def test_tables_are_mapped_when_needed_and_hold_no_descriptors(folder, tmp_path):
    shutil.copy(folder / "KQvK.rtbw", tmp_path)
    shutil.copy(folder / "KRvK.rtbw", tmp_path)
    prober, process = prober_for(tmp_path), psutil.Process()
    assert result_of(state(QUEEN_MATES), prober) == TABLE_WIN
    assert not any(file.path.startswith(str(tmp_path)) for file in process.open_files())
    if psutil.LINUX:
        mapped = [Path(each.path) for each in process.memory_maps()]
        assert [path.name for path in mapped if path.parent == tmp_path] == ["KQvK.rtbw"]


def damaged(data, chance):
    """Mostly of a length that a table could have, or its length alone would give it away."""
    data = bytearray(data)
    if chance.random() < 0.15:
        return data[: chance.randrange(len(data) // 64 + 1) * 64 + chance.choice((0, 16, 16))]
    reach = min(len(data), chance.choice((40, 200, 2000, len(data))))
    for _ in range(chance.choice((1, 1, 3, 30))):
        at, length = chance.randrange(4, reach), chance.choice((1, 1, 2, 300))
        junk = chance.choice((bytes(length), b"\xff" * length, chance.randbytes(length)))
        data[at : at + length] = junk[: len(data) - at]
    return data


@pytest.mark.parametrize("file", ["KPvK.rtbw", "KPvK.rtbz", "KRvKR.rtbw", "KRvK.rtbz"])
def test_a_damaged_table_gives_possible_answers_or_none_and_one_notice(folder, tmp_path, file):
    chance, refusals = random.Random(file), 0
    boards = [random_board(Path(file).stem, chance) for _ in range(30)]
    states = list(map(state_of, boards))
    for attempt in range(TRIES):
        path = tmp_path / str(attempt) / file
        path.parent.mkdir()
        path.write_bytes(damaged((folder / file).read_bytes(), chance))
        notices = []
        prober = prober_for(f"{path.parent}{os.pathsep}{folder}", notices.append)
        for position in states:
            result = result_of(position, prober)
            assert TABLE_LOSS <= result <= NOT_IN_TABLES
            assert result != NOT_IN_TABLES or notices
            if result not in (0, NOT_IN_TABLES):
                assert distance_of(position, prober, result) >= NO_DISTANCE
        assert len(notices) <= 1 and all(str(path) in notice for notice in notices)
        refusals += len(notices)
    assert refusals > TRIES // 4
