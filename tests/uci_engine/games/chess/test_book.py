import struct

import chess
import chess.polyglot
import pytest

from uci_engine import Engine, Limits
from uci_engine.games.chess.book import BUILT_IN_BOOK

CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"


def engine_with(book, notices=None):
    engine = Engine(on_notice=None if notices is None else notices.append)
    engine.set_option("OwnBook", True)
    engine.set_option("BookFile", str(book))
    return engine


def test_the_built_in_book_varies_the_opening_but_only_when_asked():
    engine, moves = engine_with(""), set()
    for seed in range(1, 30):
        engine.set_option("Seed", seed)
        best = engine.search(Limits(depth=5))
        assert best.nodes == 0
        moves.add(best.move)
    with chess.polyglot.open_reader(BUILT_IN_BOOK) as reader:
        assert moves == {entry.move.uci() for entry in reader.find_all(chess.Board())}
    assert len(moves) > 1
    assert Engine().search(Limits(depth=5)).nodes > 0


def test_analysis_ignores_the_book_at_any_level():
    engine = engine_with("")
    engine.set_option("Level", "Bishop")
    assert engine.search(Limits()).depth == 3


def test_a_public_book(shared):
    engine = engine_with(shared / "data/books/lasker-trap.bin")
    engine.set_position(None, ["d2d4", "d7d5", "c2c4"])
    assert engine.search(Limits(depth=5)).pv == ("e7e5",)


def test_castling_is_translated_and_junk_entries_are_passed_over(tmp_path):
    key = chess.polyglot.zobrist_hash(chess.Board(CASTLING))
    moves = (chess.E1 << 6 | chess.H1, chess.A2 << 6 | chess.A4, 0xFFFF)
    (tmp_path / "book.bin").write_bytes(b"".join(struct.pack(">QHHI", key, m, 1, 0) for m in moves))
    engine = engine_with(tmp_path / "book.bin")
    engine.set_position(CASTLING)
    assert engine.search(Limits(depth=5)).pv == ("e1g1",)


PINNED_PAWN = ["e2e4", "e7e5", "f2f4", "e5f4", "e4e5", "d8e7", "g1f3", "d7d5"]


def test_the_key_counts_an_en_passant_capture_that_a_pin_forbids(tmp_path):
    board = chess.Board()
    for move in PINNED_PAWN:
        board.push_uci(move)
    without = chess.polyglot.zobrist_hash(chess.Board(board.fen(en_passant="legal")))
    key = without ^ chess.polyglot.POLYGLOT_RANDOM_ARRAY[772 + chess.square_file(chess.D6)]
    entries = sorted([(key, chess.A2 << 6 | chess.A3), (without, chess.H2 << 6 | chess.H3)])
    (tmp_path / "book.bin").write_bytes(b"".join(struct.pack(">QHHI", *e, 1, 0) for e in entries))
    engine = engine_with(tmp_path / "book.bin")
    for text, moves, expected in (
        (None, PINNED_PAWN, "a2a3"),
        (board.fen(en_passant="fen"), [], "a2a3"),
        (None, [*PINNED_PAWN, "f3g1", "b8c6", "g1f3", "c6b8"], "h2h3"),
    ):
        engine.set_position(text, moves)
        assert engine.search(Limits(depth=1)).pv == (expected,)


@pytest.mark.parametrize(
    "contents", [None, b"", b"not sixteen bytes", b"1. e4 e5 2. Nf3 " + b" " * 16]
)
def test_a_missing_or_damaged_book_is_reported_once_and_play_goes_on(tmp_path, contents):
    if contents is not None:
        (tmp_path / "book.bin").write_bytes(contents)
    notices = []
    engine = engine_with(tmp_path / "book.bin", notices)
    assert [engine.search(Limits(depth=3)).depth for _ in range(2)] == [3, 3]
    assert len(notices) == 1 and "book.bin" in notices[0]
